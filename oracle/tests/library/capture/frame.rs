//! A small frame that does a little of everything that a capture must follow.

use twinpass::Gpu;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{BindingResource, BufferUsages, LoadOp, StoreOp, TextureFormat, TextureUsages};

use crate::support;

pub const WGSL: &str = include_str!("frame.wgsl");
const SIZE: [u32; 2] = [32, 24];
const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH_STENCIL: TextureFormat = TextureFormat::Depth24PlusStencil8;

/// What a test may change.
#[derive(Clone)]
pub struct Frame {
    pub wgsl: String,
    pub spread: f32,
    /// The second object's.
    pub alpha: f32,
    pub paint: u8,
    pub glow: f32,
    pub gain: f64,
    pub anisotropy: u16,
    pub scissor_width: u32,
    pub blend: Option<wgpu::BlendState>,
}

/// What can be read once it is drawn. None has `COPY_SRC` but the first.
pub struct Drawn {
    pub picture: wgpu::Texture,
    pub pyramid: wgpu::Texture,
    pub shadows: wgpu::Texture,
    pub noise: wgpu::Texture,
    pub corners: wgpu::Buffer,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            wgsl: WGSL.into(),
            spread: 0.9,
            alpha: 0.5,
            paint: 7,
            glow: 0.125,
            gain: 0.75,
            anisotropy: 1,
            scissor_width: 30,
            blend: Some(wgpu::BlendState::ALPHA_BLENDING),
        }
    }
}

impl Frame {
    /// Makes everything afresh, and draws it in four submissions.
    pub fn draw(&self, gpu: &Gpu) -> Drawn {
        let (label, source) = (Some("frame.wgsl"), wgpu::ShaderSource::Wgsl((&self.wgsl).into()));
        let module =
            gpu.device().create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let kit = Kit { gpu, module, frame: self };
        let drawn = TextureUsages::RENDER_ATTACHMENT;
        let out = Drawn {
            picture: kit.texture(
                "picture",
                COLOUR,
                SIZE,
                [1, 1, 1],
                drawn | TextureUsages::COPY_SRC,
            ),
            pyramid: kit.texture(
                "pyramid",
                COLOUR,
                SIZE,
                [1, 3, 1],
                drawn | TextureUsages::COPY_DST,
            ),
            shadows: kit.texture("shadows", TextureFormat::Depth16Unorm, [16; 2], [2, 1, 1], drawn),
            noise: kit.texture("noise", COLOUR, [3; 2], [2, 1, 1], TextureUsages::STORAGE_BINDING),
            corners: kit.buffer("corners", &[0; 48], BufferUsages::STORAGE | BufferUsages::VERTEX),
        };
        let arguments = kit.buffer("", &[0; 20], BufferUsages::STORAGE | BufferUsages::INDIRECT);
        let objects =
            kit.buffer("objects", &[0; 512], BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        kit.grow(&out, &arguments);
        gpu.queue().write_buffer(&objects, 0, bytemuck::bytes_of(&[0.0, 0.0, 0.5, 1f32]));
        kit.shadows(&out, &objects);
        gpu.queue().write_buffer(&objects, 256, bytemuck::bytes_of(&[0.2, 0.1, 0.45, self.alpha]));
        kit.scene(&out, &objects, &arguments);
        kit.pyramid(&out);
        out
    }
}

struct Kit<'a> {
    gpu: &'a Gpu,
    module: wgpu::ShaderModule,
    frame: &'a Frame,
}

impl Kit<'_> {
    /// One dispatch decides the size of the next, and the arguments of a draw.
    fn grow(&self, out: &Drawn, arguments: &wgpu::Buffer) {
        let launch =
            self.buffer("launch", &[0; 12], BufferUsages::STORAGE | BufferUsages::INDIRECT);
        let spread = self.buffer("", &self.frame.spread.to_le_bytes(), BufferUsages::UNIFORM);
        let noise = out.noise.create_view(&Default::default());
        let [plan, grow] = ["plan", "grow"].map(|entry_point| {
            self.gpu.device().create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        self.submit(&|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&plan);
            let bound = [(8, launch.as_entire_binding()), (9, arguments.as_entire_binding())];
            pass.set_bind_group(0, &self.group(plan.get_bind_group_layout(0), &bound), &[]);
            pass.dispatch_workgroups(1, 1, 1);
            pass.set_pipeline(&grow);
            let bound = [
                (7, out.corners.as_entire_binding()),
                (10, BindingResource::TextureView(&noise)),
                (11, spread.as_entire_binding()),
            ];
            pass.set_bind_group(0, &self.group(grow.get_bind_group_layout(0), &bound), &[]);
            pass.dispatch_workgroups_indirect(&launch, 0);
        });
    }

    /// Two layers, of which the first is left empty.
    fn shadows(&self, out: &Drawn, objects: &wgpu::Buffer) {
        let pipeline = self.pipeline("place", None, Some(depth(out.shadows.format())), 1);
        let group = self.group(pipeline.get_bind_group_layout(0), &[(0, object(objects, 0))]);
        self.submit(&|encoder| {
            for layer in 0..2 {
                let view = &part(&out.shadows, 0, layer);
                let (depth_ops, stencil_ops) = (Some(ops(LoadOp::Clear(1.0), true)), None);
                let both = wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops };
                let mut pass = begin(encoder, "shadow", None, Some(both));
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &group, &[]);
                pass.set_vertex_buffer(0, out.corners.slice(..));
                pass.draw(0..3, 0..layer);
            }
        });
    }

    /// An indirect draw into samples, and then a bundle that blends over it where the stencil is set.
    fn scene(&self, out: &Drawn, objects: &wgpu::Buffer, arguments: &wgpu::Buffer) {
        let [colour, both] = [("samples", COLOUR), ("z", DEPTH_STENCIL)].map(|(label, format)| {
            part(
                &self.texture(label, format, SIZE, [1, 1, 4], TextureUsages::RENDER_ATTACHMENT),
                0,
                0,
            )
        });
        let indices = self.buffer("", bytemuck::bytes_of(&[0u16, 1, 2, 0]), BufferUsages::INDEX);
        let face = wgpu::StencilFaceState {
            pass_op: wgpu::StencilOperation::Replace,
            ..Default::default()
        };
        let base = self.pipeline("place", Some("base"), Some(stencilled(face)), 4);
        let group = self.group(base.get_bind_group_layout(0), &[(0, object(objects, 0))]);
        let (bundle, picture) = (self.bundle(out, objects), part(&out.picture, 0, 0));
        let attachments = |first: bool| {
            let colour = wgpu::RenderPassColorAttachment {
                view: &colour,
                depth_slice: None,
                resolve_target: (!first).then_some(&picture),
                ops: ops(
                    if first { LoadOp::Clear(wgpu::Color::BLUE) } else { LoadOp::Load },
                    first,
                ),
            };
            let both = wgpu::RenderPassDepthStencilAttachment {
                view: &both,
                depth_ops: Some(ops(if first { LoadOp::Clear(1.0) } else { LoadOp::Load }, first)),
                stencil_ops: Some(ops(if first { LoadOp::Clear(2) } else { LoadOp::Load }, first)),
            };
            (Some(colour), Some(both))
        };
        self.submit(&|encoder| {
            let (colour, both) = attachments(true);
            let mut pass = begin(encoder, "base", colour, both);
            pass.set_pipeline(&base);
            pass.set_bind_group(0, &group, &[]);
            pass.set_stencil_reference(0);
            pass.set_scissor_rect(1, 2, self.frame.scissor_width, 20);
            pass.set_vertex_buffer(0, out.corners.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
            pass.draw_indexed_indirect(arguments, 0);
            drop(pass);
            let (colour, both) = attachments(false);
            begin(encoder, "", colour, both).execute_bundles([&bundle]);
        });
    }

    fn bundle(&self, out: &Drawn, objects: &wgpu::Buffer) -> wgpu::RenderBundle {
        let texels: Vec<_> =
            (0..84 * 4).map(|at| (at as u8).wrapping_mul(self.frame.paint)).collect();
        let [paint, blocks] = [
            ("paint", TextureFormat::Rgba8UnormSrgb, 3, &texels[..]),
            (
                "blocks",
                TextureFormat::Bc1RgbaUnorm,
                1,
                &[0x1f, 0xf8, 0xe0, 0x07, 0x1b, 0xe4, 0x4e, 0xb1].repeat(4),
            ),
        ]
        .map(|(label, format, mip_level_count, bytes)| {
            let plain = support::descriptor(format, [8; 2], TextureUsages::TEXTURE_BINDING);
            let descriptor =
                wgpu::TextureDescriptor { label: Some(label), mip_level_count, ..plain };
            let (device, order) = (self.gpu.device(), TextureDataOrder::LayerMajor);
            device.create_texture_with_data(self.gpu.queue(), &descriptor, order, bytes)
        });
        let views = [&paint, &out.shadows, &out.noise, &blocks]
            .map(|it| it.create_view(&Default::default()));
        let sampler = self.sampler(self.frame.anisotropy);
        let mut bound = vec![(0, object(objects, 256)), (2, BindingResource::Sampler(&sampler))];
        bound.extend([1, 3, 4, 5].into_iter().zip(views.iter().map(BindingResource::TextureView)));

        let face =
            wgpu::StencilFaceState { compare: wgpu::CompareFunction::Equal, ..Default::default() };
        let shade = self.pipeline("place", Some("shade"), Some(stencilled(face)), 4);
        let group = self.group(shade.get_bind_group_layout(0), &bound);
        let mut bundle =
            self.gpu.device().create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
                color_formats: &[Some(COLOUR)],
                depth_stencil: Some(wgpu::RenderBundleDepthStencil {
                    format: DEPTH_STENCIL,
                    depth_read_only: false,
                    stencil_read_only: false,
                }),
                sample_count: 4,
                ..Default::default()
            });
        bundle.set_pipeline(&shade);
        bundle.set_bind_group(0, &group, &[]);
        bundle.set_immediates(0, &self.frame.glow.to_le_bytes());
        bundle.set_vertex_buffer(0, out.corners.slice(..));
        bundle.draw(0..3, 0..1);
        bundle.finish(&Default::default())
    }

    /// Copies the picture, and makes each level from the one before, counting fragments.
    fn pyramid(&self, out: &Drawn) {
        let tally = self.buffer("tally", &[0; 4], BufferUsages::STORAGE);
        let (halve, sampler) = (self.pipeline("cover", Some("halve"), None, 1), self.sampler(1));
        self.submit(&|encoder| {
            let [from, to] = [&out.picture, &out.pyramid].map(wgpu::Texture::as_image_copy);
            encoder.copy_texture_to_texture(from, to, out.picture.size());
            for level in 1..3 {
                let [source, view] = &[level - 1, level].map(|level| part(&out.pyramid, level, 0));
                let bound = [
                    (1, BindingResource::TextureView(source)),
                    (2, BindingResource::Sampler(&sampler)),
                    (6, tally.as_entire_binding()),
                ];
                let ops = ops(LoadOp::Load, true);
                let colour = wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: None,
                    resolve_target: None,
                    ops,
                };
                let mut pass = begin(encoder, "halve", Some(colour), None);
                pass.set_pipeline(&halve);
                pass.set_bind_group(0, &self.group(halve.get_bind_group_layout(0), &bound), &[]);
                pass.draw(0..3, 0..1);
            }
        });
    }

    fn submit(&self, record: &dyn Fn(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        record(&mut encoder);
        self.gpu.queue().submit([encoder.finish()]);
    }

    /// It takes the label of its fragment stage.
    fn pipeline(
        &self,
        vertex: &str,
        fragment: Option<&str>,
        depth_stencil: Option<wgpu::DepthStencilState>,
        count: u32,
    ) -> wgpu::RenderPipeline {
        let corners = [Some(wgpu::VertexBufferLayout {
            array_stride: 16,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4],
        })];
        let blend = self.frame.blend.filter(|_| fragment == Some("shade"));
        let targets = [Some(wgpu::ColorTargetState { blend, ..COLOUR.into() })];
        let constants = &[("gain", self.frame.gain)];
        self.gpu.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment,
            layout: None,
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: if vertex == "place" { &corners } else { &[] },
            },
            fragment: fragment.map(|_| wgpu::FragmentState {
                module: &self.module,
                entry_point: fragment,
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants,
                    ..Default::default()
                },
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                cull_mode: Some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil,
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }

    fn group(
        &self,
        layout: wgpu::BindGroupLayout,
        bound: &[(u32, BindingResource)],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &bound.iter().cloned().map(entry).collect::<Vec<_>>();
        self.gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries,
        })
    }

    fn texture(
        &self,
        label: &str,
        format: TextureFormat,
        size: [u32; 2],
        [layers, mip_level_count, sample_count]: [u32; 3],
        usage: TextureUsages,
    ) -> wgpu::Texture {
        let plain = support::descriptor(format, size, usage | TextureUsages::TEXTURE_BINDING);
        let size = wgpu::Extent3d { depth_or_array_layers: layers, ..plain.size };
        let label = Some(label);
        let descriptor =
            wgpu::TextureDescriptor { label, size, mip_level_count, sample_count, ..plain };
        self.gpu.device().create_texture(&descriptor)
    }

    fn buffer(&self, label: &str, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        let descriptor = wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage };
        self.gpu.device().create_buffer_init(&descriptor)
    }

    fn sampler(&self, anisotropy_clamp: u16) -> wgpu::Sampler {
        self.gpu.device().create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::MirrorRepeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            anisotropy_clamp,
            ..Default::default()
        })
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    colour: Option<wgpu::RenderPassColorAttachment>,
    depth_stencil_attachment: Option<wgpu::RenderPassDepthStencilAttachment>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &Vec::from_iter(colour.map(Some)),
        depth_stencil_attachment,
        ..Default::default()
    })
}

fn ops<T>(load: LoadOp<T>, stored: bool) -> wgpu::Operations<T> {
    wgpu::Operations { load, store: if stored { StoreOp::Store } else { StoreOp::Discard } }
}

fn part(texture: &wgpu::Texture, base_mip_level: u32, base_array_layer: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level,
        mip_level_count: Some(1),
        base_array_layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

fn object(buffer: &wgpu::Buffer, offset: u64) -> BindingResource<'_> {
    BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size: wgpu::BufferSize::new(16) })
}

fn depth(format: TextureFormat) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::Less),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

fn stencilled(face: wgpu::StencilFaceState) -> wgpu::DepthStencilState {
    let stencil = wgpu::StencilState { front: face, back: face, read_mask: 255, write_mask: 255 };
    wgpu::DepthStencilState { stencil, ..depth(DEPTH_STENCIL) }
}
