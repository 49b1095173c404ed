//! Learns a driver's [`Rules`] from one small draw, by trying each set of them on the same one.

use twinpass_maths::format::Format;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::Vec4;
use twinpass_picture::Picture;
use twinpass_raster::{
    Compare, Draw, Fragment, Image, Interface, Lane, Planes, Program, Rounding, Rules, State,
    Target, Targets, Vertex,
};

use super::Driver;
use crate::Error;

/// What a driver does, as far as a probe can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Profile {
    /// The nearest rules.
    pub rules: Rules,
    /// The same, but with the other rounding for each store that those didn't predict exactly.
    pub or_else: Rules,
    /// SwiftShader reads the depth of each of several samples as far left of the centre as it lies
    /// to the right. No specification allows that, so it goes by name and isn't probed.
    pub mirrors_samples: bool,
}

const SIZE: [u32; 2] = [256; 2];
/// Each triangle has a cell of this many pixels each way to itself.
const CELL: u32 = 8;

const SHADER: &str = "
    struct Varyings { @builtin(position) position: vec4f, @location(0) @interpolate(flat) colour: vec4f }
    struct Targets { @location(0) half: vec4f, @location(1) narrow: vec4f }

    @vertex fn vertex(@location(0) position: vec4f, @location(1) colour: vec4f) -> Varyings {
        return Varyings(position, colour);
    }
    @fragment fn fragment(in: Varyings) -> Targets {
        return Targets(in.colour, in.colour);
    }";

/// The twin of [`SHADER`]. A vertex is a position and a colour.
struct Flat<'a>(&'a [[f32; 8]]);

impl Program for Flat<'_> {
    fn interface(&self) -> Interface {
        Interface { flat: 4, ..Interface::default() }
    }

    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        let [x, y, z, w, ..] = F::fetch(self.0, vertex.index);
        [x, y, z, w].into()
    }

    fn varyings<F: Lane>(&self, vertex: Vertex<F>, varyings: &mut [F]) {
        varyings.copy_from_slice(&F::fetch(self.0, vertex.index)[4..]);
    }

    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask {
        colours.fill(std::array::from_fn::<_, 4, _>(|part| fragment.varyings[part]).into());
        Mask::splat(true)
    }
}

pub(super) fn profile(driver: &Driver) -> Result<Profile, Error> {
    let packed = driver.device.features().contains(wgpu::Features::RG11B10UFLOAT_RENDERABLE);
    let narrow = if packed { Format::Rg11b10Ufloat } else { Format::Rgba16Float };
    let (vertices, formats) = (vertices(), [Format::Depth32Float, Format::Rgba16Float, narrow]);
    let actual = draw_on(driver, &vertices, formats)?;
    let predict = |rules| draw_by(rules, &vertices, formats);
    let depths =
        |pictures: &[Picture; 3]| bytemuck::cast_slice::<_, f32>(&pictures[0].words).to_vec();

    // A pixel on the wrong side of an edge costs as much as the whole range of depth.
    let error = |rules: &Rules| {
        let errors = depths(&predict(*rules))
            .into_iter()
            .zip(depths(&actual))
            .map(|(a, b)| f64::from(a - b).abs());
        errors.sum::<f64>().to_bits()
    };
    let choices = (4..=8).rev().flat_map(|subpixel_bits| {
        [Planes::Unsnapped, Planes::Snapped].map(|planes| Rules {
            subpixel_bits,
            planes,
            ..Rules::default()
        })
    });
    let geometry = choices.min_by_key(error).unwrap_or_default();

    let roundings = [Rounding::TowardZero, Rounding::Nearest];
    let predictions = roundings.map(|it| predict(Rules { half: it, packed_float: it, ..geometry }));
    let [(half, or_half), (packed_float, or_packed)] = [1, 2].map(|target| {
        let misses = predictions.each_ref().map(|predicted| {
            let both_covered =
                |&&index: &&usize| predicted[0].words[index] != 0 && actual[0].words[index] != 0;
            predicted[target].differences(&actual[target]).iter().filter(both_covered).count()
        });
        let best = usize::from(misses[1] < misses[0]);
        (roundings[best], roundings[if misses[best] == 0 { best } else { 1 - best }])
    });
    Ok(Profile {
        rules: Rules { half, packed_float, ..geometry },
        or_else: Rules { half: or_half, packed_float: or_packed, ..geometry },
        mirrors_samples: driver.name.contains("SwiftShader"),
    })
}

/// One random triangle in each cell, with a random depth and colour at each corner.
fn vertices() -> Vec<[f32; 8]> {
    let cells = SIZE[0] / CELL;
    let vertex = |index: u32| {
        let random = |part: u32| {
            (xxhash_rust::xxh3::xxh3_64(&(8 * index + part).to_le_bytes()) >> 40) as f32
                / (1 << 24) as f32
        };
        let place = |cell: u32, part| (cell as f32 + random(part)) / cells as f32 * 2.0 - 1.0;
        let [x, y] = [place(index / 3 % cells, 0), place(index / 3 / cells, 1)];
        let [z, red, green, blue, alpha] = [2, 3, 4, 5, 6].map(|part| 0.1 + 0.8 * random(part));
        [x, y, z, 1.0, red, green, blue, alpha]
    };
    (0..3 * cells * cells).map(vertex).collect()
}

fn draw_by(rules: Rules, vertices: &[[f32; 8]], formats: [Format; 3]) -> [Picture; 3] {
    let mut images = formats.map(|format| Image::new(format, SIZE));
    let [depth, half, narrow] = images.each_mut().map(|image| Target { image, clear: None });
    let mut state = State::new(SIZE);
    (state.depth.compare, state.depth.write) = (Compare::Greater, true);
    let indices: Vec<_> = (0..vertices.len() as u32).collect();
    let draw = Draw { program: Flat(vertices), indices: &indices, instances: 0..1, state };
    twinpass_raster::draw_plainly(
        rules,
        Targets { depth: Some(depth), colours: vec![half, narrow] },
        &[draw],
    );
    images.each_ref().map(Picture::from)
}

fn draw_on(
    driver: &Driver,
    vertices: &[[f32; 8]],
    formats: [Format; 3],
) -> Result<[Picture; 3], Error> {
    use wgpu::TextureFormat::{Depth32Float, Rg11b10Ufloat, Rgba16Float};
    let device = &driver.device;
    let narrow = if formats[2] == Format::Rg11b10Ufloat { Rg11b10Ufloat } else { Rgba16Float };
    let views = [Depth32Float, Rgba16Float, narrow].map(|format| driver.target(format, SIZE));
    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let module =
        &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("probe"), source });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("probe"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<[f32; 8]>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4],
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(Rgba16Float.into()), Some(narrow.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: size_of_val(vertices) as u64,
        usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    driver.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(vertices));

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[&views[1], &views[2]].map(|view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })
        }),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &views[0],
            depth_ops: Some(Default::default()),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_vertex_buffer(0, buffer.slice(..));
    pass.draw(0..vertices.len() as u32, 0..1);
    drop(pass);
    driver.queue.submit([encoder.finish()]);

    let [depth, half, narrow] = views.map(|view| driver.read(view.texture()));
    Ok([depth?, half?, narrow?])
}
