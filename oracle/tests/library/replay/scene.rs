//! The frame that is replayed: the passes of `scene.wgsl`, and what they draw.

use std::ops::Range;

use twinpass::Gpu;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, CompareFunction, PrimitiveTopology, TextureFormat, TextureUsages};

use crate::support::{descriptor, texture};

pub const SIZE: [u32; 2] = [128, 96];

/// Some indices, and the instances of them.
type Mesh = (Range<u32>, Range<u32>);

const GROUND: Mesh = (0..6, 0..1);
/// It lies in the plane of the ground, so the two fight.
const DECAL: Mesh = (6..12, 0..1);
const CARD: Mesh = (12..18, 0..1);
const RINGS: u32 = 12;
const SPHERE: Range<u32> = 18..18 + 6 * RINGS * RINGS;
const SPHERES: Mesh = (SPHERE, 1..6);
const BUBBLES: Mesh = (SPHERE, 5..8);

/// One draw, and its pipeline.
#[derive(Clone)]
struct Draw {
    entry_points: (&'static str, Option<&'static str>),
    mesh: Mesh,
    bindings: &'static [u32],
    primitive: wgpu::PrimitiveState,
    depth: (CompareFunction, bool),
    stencil: wgpu::StencilState,
    bias: wgpu::DepthBiasState,
    blend: Option<wgpu::BlendState>,
    scissor: Option<[u32; 4]>,
}

/// What a pass draws into, each with whether to clear it.
#[derive(Default)]
struct Targets<'a> {
    colours: &'a [(&'a wgpu::Texture, bool)],
    resolve: Option<&'a wgpu::Texture>,
    depth: Option<(&'a wgpu::Texture, bool)>,
}

struct Renderer<'a> {
    gpu: &'a Gpu,
    module: wgpu::ShaderModule,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// By binding.
    resources: [BindingResource<'a>; 7],
}

/// Draws the frame, from this many radians round the scene.
pub fn draw(gpu: &Gpu, angle: f32) {
    let (device, (vertices, indices)) = (gpu.device(), meshes());
    let buffer = |label, contents: &[u8], usage| {
        let label = Some(label);
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage })
    };
    let camera = [libm::cosf(angle), libm::sinf(angle), 0.936, 0.352];
    let camera = buffer("camera", bytemuck::cast_slice(&camera), wgpu::BufferUsages::UNIFORM);
    let places = buffer("places", &[0; 128], wgpu::BufferUsages::STORAGE);
    let shadow = texture(gpu, "shadow", TextureFormat::Depth32Float, [128; 2]);
    let [depth, hdr, id, colour, resolved] = [
        ("depth", TextureFormat::Depth32Float),
        ("hdr", TextureFormat::Rgba16Float),
        ("id", TextureFormat::R32Uint),
        ("colour", TextureFormat::Rgba8Unorm),
        ("resolved", TextureFormat::Rgba8Unorm),
    ]
    .map(|(label, format)| texture(gpu, label, format, SIZE));
    let [samples, sample_depth] =
        [("samples", TextureFormat::Rgba8Unorm), ("tests", TextureFormat::Depth32FloatStencil8)]
            .map(|(label, format)| {
                let plain = descriptor(format, SIZE, TextureUsages::RENDER_ATTACHMENT);
                let label = Some(label);
                device.create_texture(&wgpu::TextureDescriptor { label, sample_count: 4, ..plain })
            });
    let views = [&pattern(gpu), &shadow, &hdr].map(|it| it.create_view(&Default::default()));
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    let renderer = Renderer {
        gpu,
        module: device.create_shader_module(wgpu::include_wgsl!("scene.wgsl")),
        vertices: buffer("vertices", bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
        indices: buffer("indices", bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX),
        resources: [
            camera.as_entire_binding(),
            places.as_entire_binding(),
            BindingResource::TextureView(&views[0]),
            BindingResource::Sampler(&sampler),
            BindingResource::TextureView(&views[1]),
            BindingResource::TextureView(&views[2]),
            places.as_entire_binding(),
        ],
    };

    renderer.place();
    let bias = wgpu::DepthBiasState { constant: 65536, slope_scale: 2.0, clamp: 0.05 };
    let caster = Draw { entry_points: ("caster", None), bindings: &[1], bias, ..Draw::of(SPHERES) };
    let only = |depth| Targets { depth: Some((depth, true)), ..Targets::default() };
    renderer.pass("shadow", only(&shadow), &[caster]);

    let entry_points = ("vertex", Some("cut_out"));
    let card = Draw { entry_points, bindings: &[0, 1, 2, 3], ..Draw::of(CARD) };
    let solid = [GROUND, DECAL, SPHERES].map(Draw::of);
    renderer.pass("prepass", only(&depth), &[&solid[..], std::slice::from_ref(&card)].concat());

    let lit = [&solid[..], &[card]].concat().into_iter().map(|draw| Draw {
        entry_points: ("vertex", Some("light")),
        bindings: &[0, 1, 2, 3, 4],
        depth: (CompareFunction::Equal, false),
        ..draw
    });
    let over = |colours| Targets { colours, resolve: None, depth: Some((&depth, false)) };
    let (lit_colours, blended_colours) = ([(&hdr, true), (&id, true)], [(&hdr, false)]);
    renderer.pass("lighting", over(&lit_colours), &lit.collect::<Vec<_>>());

    let bubbles = Draw {
        entry_points: ("vertex", Some("glass")),
        primitive: Default::default(),
        depth: (CompareFunction::Less, false),
        blend: Some(wgpu::BlendState::ALPHA_BLENDING),
        scissor: Some([0, 8, SIZE[0] - 30, SIZE[1] - 8]),
        ..Draw::of(BUBBLES)
    };
    renderer.pass("glass", over(&blended_colours), &[bubbles]);

    let entry_points = ("screen", Some("tone_map"));
    let primitive = Default::default();
    let screen = Draw { entry_points, bindings: &[5], primitive, ..Draw::of((0..3, 0..1)) };
    renderer.pass(
        "tone map",
        Targets { colours: &[(&colour, true)], ..Default::default() },
        &[screen],
    );

    let (colours, depth) = (&[(&samples, true)], Some((&sample_depth, true)));
    renderer.pass("smooth", Targets { colours, resolve: Some(&resolved), depth }, &stencilled());
}

/// Spheres that mark the stencil, and then the ground and a wire frame where they didn't.
fn stencilled() -> [Draw; 3] {
    let draw = |mesh, compare, pass_op| {
        let face = wgpu::StencilFaceState { compare, pass_op, ..Default::default() };
        let stencil =
            wgpu::StencilState { front: face, back: face, read_mask: 255, write_mask: 255 };
        Draw { entry_points: ("vertex", Some("plain")), stencil, ..Draw::of(mesh) }
    };
    let unmarked = |mesh| draw(mesh, CompareFunction::Equal, wgpu::StencilOperation::Keep);
    let topology = PrimitiveTopology::LineList;
    [
        draw(SPHERES, CompareFunction::Always, wgpu::StencilOperation::IncrementClamp),
        unmarked(GROUND),
        Draw {
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            ..unmarked(CARD)
        },
    ]
}

impl Draw {
    /// Its depth alone.
    fn of(mesh: Mesh) -> Self {
        let cull_mode = (mesh.0 == SPHERE).then_some(wgpu::Face::Back);
        Self {
            entry_points: ("vertex", None),
            mesh,
            bindings: &[0, 1],
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth: (CompareFunction::Less, true),
            stencil: Default::default(),
            bias: Default::default(),
            blend: None,
            scissor: None,
        }
    }
}

impl Renderer<'_> {
    fn place(&self) {
        let device = self.gpu.device();
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        let label = Some("place");
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label, ..Default::default() });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &self.group(&pipeline.get_bind_group_layout(0), &[0, 6]), &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        self.gpu.queue().submit([encoder.finish()]);
    }

    fn pass(&self, label: &str, targets: Targets, draws: &[Draw]) {
        fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
            let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
            wgpu::Operations { load, store: wgpu::StoreOp::Store }
        }
        let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
        let colours: Vec<_> =
            targets.colours.iter().map(|&(it, clear)| (view(it), clear)).collect();
        let (resolve, depth) =
            (targets.resolve.map(view), targets.depth.map(|it| (view(it.0), it.1)));
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &Vec::from_iter(colours.iter().map(|(view, clear)| {
                Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: None,
                    resolve_target: resolve.as_ref(),
                    ops: operations(clear.then_some(wgpu::Color::TRANSPARENT)),
                })
            })),
            depth_stencil_attachment: depth.as_ref().map(|(view, clear)| {
                let has_stencil = view.texture().format().has_stencil_aspect();
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(operations(clear.then_some(1.0))),
                    stencil_ops: has_stencil.then(|| operations(Some(0))),
                }
            }),
            ..Default::default()
        });
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for draw in draws {
            let pipeline = self.pipeline(&targets, draw);
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(
                0,
                &self.group(&pipeline.get_bind_group_layout(0), draw.bindings),
                &[],
            );
            if let Some([x, y, width, height]) = draw.scissor {
                pass.set_scissor_rect(x, y, width, height);
            }
            pass.draw_indexed(draw.mesh.0.clone(), 0, draw.mesh.1.clone());
        }
        drop(pass);
        self.gpu.queue().submit([encoder.finish()]);
    }

    fn pipeline(&self, targets: &Targets, draw: &Draw) -> wgpu::RenderPipeline {
        let (module, (vertex, fragment)) = (&self.module, draw.entry_points);
        let colours = &Vec::from_iter(targets.colours.iter().map(|(texture, _)| {
            Some(wgpu::ColorTargetState { blend: draw.blend, ..texture.format().into() })
        }));
        let count = if targets.resolve.is_some() { 4 } else { 1 };
        self.gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment.or(Some(vertex)),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: 32,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
                })],
            },
            fragment: fragment.map(|_| wgpu::FragmentState {
                module,
                entry_point: fragment,
                compilation_options: Default::default(),
                targets: colours,
            }),
            depth_stencil: targets.depth.map(|(texture, _)| wgpu::DepthStencilState {
                format: texture.format(),
                depth_compare: Some(draw.depth.0),
                depth_write_enabled: Some(draw.depth.1),
                stencil: draw.stencil.clone(),
                bias: draw.bias,
            }),
            primitive: draw.primitive,
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }

    fn group(&self, layout: &wgpu::BindGroupLayout, bindings: &[u32]) -> wgpu::BindGroup {
        let entries = &Vec::from_iter(bindings.iter().map(|&binding| wgpu::BindGroupEntry {
            binding,
            resource: self.resources[binding as usize].clone(),
        }));
        self.gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries,
        })
    }
}

/// A vertex is a position, a normal and texture coordinates.
fn meshes() -> (Vec<[f32; 8]>, Vec<u32>) {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    let mut grid = |cells: u32, vertex: &dyn Fn(f32, f32) -> [f32; 8]| {
        let (first, side) = (vertices.len() as u32, cells + 1);
        let share = |step: u32| step as f32 / cells as f32;
        vertices.extend((0..side * side).map(|it| vertex(share(it % side), share(it / side))));
        for corner in (0..cells * cells).map(|it| first + it / cells * side + it % cells) {
            indices.extend([0, 1, side, side, 1, side + 1].map(|it| corner + it));
        }
    };
    grid(1, &|u, v| [24.0 * u - 12.0, 0.0, 24.0 * v - 12.0, 0.0, 1.0, 0.0, 8.0 * u, 8.0 * v]);
    grid(1, &|u, v| [u - 0.5, 0.0, v + 1.1, 0.0, 1.0, 0.0, u, v]);
    grid(1, &|u, v| [1.6 * u - 0.8, 0.7 + v, 0.3 * v, 0.0, 0.0, 1.0, u, v]);
    grid(RINGS, &|u, v| {
        let (round, down) = (u * std::f32::consts::TAU, v * std::f32::consts::PI);
        let (radius, y) = (libm::sinf(down), libm::cosf(down));
        let (x, z) = (radius * libm::cosf(round), radius * libm::sinf(round));
        [x, y, z, x, y, z, 2.0 * u, v]
    });
    (vertices, indices)
}

/// A chequer board with all its mip levels, whose alpha has round holes.
fn pattern(gpu: &Gpu) -> wgpu::Texture {
    let texel = |x: u32, y: u32| {
        let from_hole = (x % 16).abs_diff(8).pow(2) + (y % 16).abs_diff(8).pow(2);
        let [red, green] = if (x / 8 + y / 8).is_multiple_of(2) { [230, 200] } else { [90, 40] };
        [red, green, 60 + 4 * x, (6 * from_hole).min(255)]
    };
    let mut bytes = Vec::new();
    for (side, box_side) in (0..6).map(|level| (32 >> level, 1 << level)) {
        for [x, y] in (0..side * side).map(|it| [it % side * box_side, it / side * box_side]) {
            let area =
                || (0..box_side * box_side).map(|it| texel(x + it % box_side, y + it / box_side));
            let mean = |channel: usize| area().map(|it| it[channel]).sum::<u32>() / box_side.pow(2);
            bytes.extend([0, 1, 2, 3].map(|channel| mean(channel) as u8));
        }
    }
    let plain = descriptor(TextureFormat::Rgba8Unorm, [32; 2], TextureUsages::TEXTURE_BINDING);
    let descriptor =
        wgpu::TextureDescriptor { label: Some("pattern"), mip_level_count: 6, ..plain };
    gpu.device().create_texture_with_data(gpu.queue(), &descriptor, Default::default(), &bytes)
}
