//! Devices to draw on, and two ways to judge a picture: against lavapipe's, and against a golden.

use wgpu::TextureUsages;

/// The width and height of every picture. A row is a whole number of wgpu's 256-byte units.
pub const SIZE: [u32; 2] = [320, 240];

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A device with WebGPU's default features and limits.
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn builtin() -> Self {
        Self::find(&twinpass::instance(), "Twinpass").unwrap()
    }

    /// `None`, with a note that the test is skipped, on a machine without lavapipe.
    pub fn lavapipe() -> Option<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let found = Self::find(&instance, "llvmpipe");
        if found.is_none() {
            eprintln!("skipped: this test needs lavapipe");
        }
        found
    }

    fn find(instance: &wgpu::Instance, name: &str) -> Option<Self> {
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        let adapter = adapters.iter().find(|adapter| adapter.get_info().name.contains(name))?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        Some(Self { device, queue })
    }

    /// What `draw` leaves in a new texture.
    pub fn picture(&self, draw: impl FnOnce(&wgpu::TextureView)) -> Picture {
        let [width, height] = SIZE;
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::STORAGE_BINDING
                | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        draw(&texture.create_view(&Default::default()));

        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(4 * width * height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            size,
        );
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., Result::unwrap);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        Picture(buffer.get_mapped_range(..).unwrap().to_vec())
    }
}

/// Texels of [`FORMAT`], in reading order.
pub struct Picture(Vec<u8>);

impl Picture {
    /// The greatest difference in any channel of any texel, out of 255.
    pub fn distance(&self, other: &Self) -> u8 {
        self.0.iter().zip(&other.0).map(|(&ours, &theirs)| ours.abs_diff(theirs)).max().unwrap()
    }

    /// The committed lock file fixes the encoder, so equal texels give equal bytes.
    pub fn png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, SIZE[0], SIZE[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(&self.0).unwrap();
        bytes
    }
}

/// Holds a renderer's picture of `text` to its golden, and to within `bound` of lavapipe's. To show
/// that the bound is tight enough, the picture must break it once the last glyph is left out.
pub fn check<D: FnMut(&str) -> Picture>(name: &str, text: &str, bound: u8, renderer: fn(Gpu) -> D) {
    let mut draw = renderer(Gpu::builtin());
    let ours = draw(text);
    if let Some(lavapipe) = Gpu::lavapipe() {
        let theirs = renderer(lavapipe)(text);
        let (whole, lacking) =
            (ours.distance(&theirs), draw(&text[..text.len() - 1]).distance(&theirs));
        eprintln!("{name}: {whole}/255 from lavapipe, and {lacking}/255 without one glyph");
        assert!(whole <= bound, "a texel is {whole}/255 from lavapipe's");
        assert!(lacking > bound, "a missing glyph moves no texel by more than {lacking}/255");
    }
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../goldens");
    settings.set_prepend_module_to_snapshot(false);
    settings.bind(|| insta::assert_binary_snapshot!(&format!("{name}.png"), ours.png()));
}
