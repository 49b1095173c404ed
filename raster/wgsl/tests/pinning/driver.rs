//! Just enough wgpu to run one shader and read its result back.

use std::borrow::Cow;
use std::sync::LazyLock;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use twinpass_wgsl::{PinOptions, pin};
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

/// The width and height of every target.
pub const SIDE: u32 = 64;
/// How many pixels, or compute invocations, each run has.
pub const PIXELS: usize = (SIDE * SIDE) as usize;

/// A vertex shader whose first three vertices cover the target, counter-clockwise.
pub const FULL_SCREEN: &str = "
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.5, 1.0);
    }";

/// The four channels of a pixel, as bits.
pub type Pixel = [u32; 4];

/// lavapipe, the driver on which pinning is exact.
pub struct Driver {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

/// What is bound in group 0, from binding 0 on.
pub enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
}

/// A draw of the entry point `vertex` and a fragment entry point.
pub struct Draw<'a> {
    pub fragment: &'a str,
    pub constants: &'a [(&'a str, f64)],
    pub topology: wgpu::PrimitiveTopology,
    pub vertices: u32,
    /// `Rgba32Uint` or `Depth32Float`. Either is cleared to zero.
    pub target: TextureFormat,
}

impl Default for Draw<'_> {
    fn default() -> Self {
        Self {
            fragment: "fragment",
            constants: &[],
            topology: wgpu::PrimitiveTopology::TriangleList,
            vertices: 3,
            target: TextureFormat::Rgba32Uint,
        }
    }
}

impl Driver {
    /// `None`, with a note that the test is skipped, on a machine without lavapipe.
    pub fn get() -> Option<&'static Self> {
        static DRIVER: LazyLock<Option<Driver>> = LazyLock::new(Driver::open);
        if DRIVER.is_none() {
            eprintln!("skipped: this test needs lavapipe");
        }
        DRIVER.as_ref()
    }

    fn open() -> Option<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN));
        let adapter = adapters.into_iter().find(|a| a.get_info().name.contains("llvmpipe"))?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        Some(Self { device, queue })
    }

    /// A buffer that serves as a uniform or as storage.
    pub fn buffer<T: bytemuck::Pod>(&self, contents: &[T]) -> Resource {
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let contents = bytemuck::cast_slice(contents);
        let descriptor = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
        Resource::Buffer(self.device.create_buffer_init(&descriptor))
    }

    /// A 2D texture, or an array if it has several layers. `texels` holds a layer at a time.
    pub fn texture<T: bytemuck::Pod>(
        &self,
        format: TextureFormat,
        size: [u32; 3],
        levels: u32,
        texels: &[T],
    ) -> Resource {
        let descriptor = describe(format, size, levels, TextureUsages::TEXTURE_BINDING);
        let (order, bytes) = (TextureDataOrder::LayerMajor, bytemuck::cast_slice(texels));
        let texture = self.device.create_texture_with_data(&self.queue, &descriptor, order, bytes);
        Resource::Texture(texture.create_view(&Default::default()))
    }

    /// Runs the entry point `compute`, in groups of [`SIDE`], and reads the last resource back.
    pub fn compute(&self, module: naga::Module, resources: &[Resource]) -> Vec<Pixel> {
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.shader(module),
            entry_point: Some("compute"),
            compilation_options: Default::default(),
            cache: None,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &self.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
        pass.dispatch_workgroups(SIDE, 1, 1);
        drop(pass);
        let Some(Resource::Buffer(output)) = resources.last() else { panic!("nothing to read") };
        let words = self.read(encoder, output.size(), |encoder, staging| {
            encoder.copy_buffer_to_buffer(output, 0, staging, 0, None);
        });
        words.as_chunks().0.to_vec()
    }

    /// The pixels in reading order. A depth comes in all four channels.
    pub fn draw(&self, module: naga::Module, resources: &[Resource], draw: &Draw) -> Vec<Pixel> {
        let pipeline = self.pipeline(&self.shader(module), draw);
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let target = self.device.create_texture(&describe(draw.target, [SIDE, SIDE, 1], 1, usage));
        let (view, is_depth) =
            (&target.create_view(&Default::default()), draw.target.has_depth_aspect());

        let ops = Default::default();
        let colour =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let depth_ops = Some(Default::default());
        let depth = wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: (!is_depth).then_some(Some(colour)).as_slice(),
            depth_stencil_attachment: is_depth.then_some(depth),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        if !resources.is_empty() {
            pass.set_bind_group(0, &self.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
        }
        pass.draw(0..draw.vertices, 0..1);
        drop(pass);

        let channels = u32::from(draw.target.components());
        let row_bytes = SIDE * 4 * channels;
        let words = self.read(encoder, (row_bytes * SIDE).into(), |encoder, buffer| {
            let bytes_per_row = Some(row_bytes);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
            let staging = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(target.as_image_copy(), staging, target.size());
        });
        let pixel = |words: &[u32]| std::array::from_fn(|channel| words[channel % words.len()]);
        words.chunks(channels as usize).map(pixel).collect()
    }

    fn shader(&self, module: naga::Module) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    fn pipeline(&self, module: &wgpu::ShaderModule, draw: &Draw) -> wgpu::RenderPipeline {
        let is_depth = draw.target.has_depth_aspect();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState { topology: draw.topology, ..Default::default() },
            depth_stencil: is_depth.then(|| wgpu::DepthStencilState {
                format: draw.target,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Greater),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(draw.fragment),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: draw.constants,
                    ..Default::default()
                },
                targets: (!is_depth).then(|| Some(draw.target.into())).as_slice(),
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    fn bind(&self, layout: &wgpu::BindGroupLayout, resources: &[Resource]) -> wgpu::BindGroup {
        let entries = resources.iter().zip(0..).map(|(resource, binding)| {
            let resource = match resource {
                Resource::Buffer(buffer) => buffer.as_entire_binding(),
                Resource::Texture(view) => BindingResource::TextureView(view),
            };
            wgpu::BindGroupEntry { binding, resource }
        });
        let entries = &entries.collect::<Vec<_>>();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    /// Submits `encoder`, and returns what `copy` then puts in a staging buffer.
    fn read(
        &self,
        mut encoder: wgpu::CommandEncoder,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Vec<u32> {
        let staging = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        copy(&mut encoder, &staging);
        self.queue.submit([encoder.finish()]);
        // Another test's poll may be the one that runs the callback.
        let (sender, mapped) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        mapped.recv().unwrap().unwrap();
        bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).unwrap())
    }
}

fn describe(
    format: TextureFormat,
    [width, height, depth_or_array_layers]: [u32; 3],
    mip_level_count: u32,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

/// Panics with naga's own report.
pub fn parse(source: &str) -> naga::Module {
    naga::front::wgsl::parse_str(source).unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)))
}

/// Parses, pins and validates, with sRGB textures at these bindings of group 0.
pub fn pinned(source: &str, srgb_bindings: &[u32]) -> naga::Module {
    let binding = |&binding| naga::ResourceBinding { group: 0, binding };
    let options = PinOptions { srgb_textures: srgb_bindings.iter().map(binding).collect() };
    let module = pin(&parse(source), &options).unwrap();
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
    module
}

/// The first pixel that differs, if any does, and a report. One NaN is as good as another.
pub fn difference(found: &[Pixel], expected: &[[f32; 4]]) -> Option<(usize, String)> {
    assert_eq!(found.len(), expected.len());
    let bits = |x: f32| if x.is_nan() { u32::MAX } else { x.to_bits() };
    let found = |index: usize| found[index].map(f32::from_bits);
    let mut differing =
        (0..expected.len()).filter(|&i| found(i).map(bits) != expected[i].map(bits));
    let first = differing.next()?;
    let (count, found, expected) = (differing.count() + 1, found(first), expected[first]);
    Some((first, format!("{count} pixels differ; the first is {found:?}, not {expected:?}")))
}

/// A seeded stream of numbers.
pub struct Random(pub u64);

impl Random {
    pub fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 32) as u32
    }

    /// Evenly spread over [−1, 1].
    pub fn signed(&mut self) -> f32 {
        self.word() as i32 as f32 / i32::MAX as f32
    }
}
