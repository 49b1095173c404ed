//! The renderer: uploads a frame, then encodes the pass list.

use std::collections::HashMap;

use twinpass_frame::constants::SCREEN_TRIANGLE;
use twinpass_frame::passes::{self, Attachment, Depth, FINAL, Formats, Geometry, PASSES, Pass};
use twinpass_frame::{Frame, uniforms};

use crate::assets::{self, Assets, Buffers};
use crate::interface::{self, Binding};
use crate::pipelines::{Pipelines, Variant};
use crate::{Error, Hook, Shaders, Shipped, texture_format};

/// How to build a [`Renderer`].
pub struct Options {
    /// The format of the views that it will draw into. Not sRGB: the tone map encodes gamma.
    pub target_format: wgpu::TextureFormat,
    /// The WGSL.
    pub shaders: Shaders,
    /// Makes its shaders, pipelines, views and samplers.
    pub hook: Box<dyn Hook>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target_format: texture_format(FINAL.format),
            shaders: Shaders::default(),
            hook: Box::new(Shipped),
        }
    }
}

/// Draws frames on one device. It needs no feature, and only wgpu's default limits.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    hook: Box<dyn Hook>,
    formats: Formats,
    pipelines: Vec<Pipelines>,
    assets: Assets,
    screen_triangle: wgpu::Buffer,
    /// Every attachment but the last, which is the caller's target.
    attachments: HashMap<Attachment, wgpu::TextureView>,
    size: [u32; 2],
    /// Each pass's group 0, for the prepared frame.
    groups: Vec<wgpu::BindGroup>,
    draws: Vec<PreparedDraw>,
}

struct PreparedDraw {
    variant: Variant,
    buffers: Buffers,
    material: wgpu::BindGroup,
    object_offset: u32,
    indices: u32,
}

impl Renderer {
    /// Compiles the shaders. With `RG11B10UFLOAT_RENDERABLE`, the lit image takes half the memory.
    ///
    /// # Errors
    /// If a shader doesn't compile, or the target format is sRGB.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        options: Options,
    ) -> Result<Self, Error> {
        let Options { target_format, shaders, hook } = options;
        if target_format.is_srgb() {
            return Err(Error::SrgbTarget(target_format));
        }
        let packed = device.features().contains(wgpu::Features::RG11B10UFLOAT_RENDERABLE);
        let formats = if packed { Formats::Listed } else { Formats::WithoutRg11b10 };
        let format = |&it| if it == FINAL { target_format } else { texture_format(formats.of(it)) };
        let assets = Assets::new(device, &*hook);
        let pipelines = PASSES.iter().map(|pass| {
            let colours = pass.colours.iter().map(format);
            Pipelines::new(device, (&shaders, &*hook), pass, &assets.material_layout, colours)
        });
        Ok(Self {
            pipelines: pipelines.collect::<Result<_, _>>()?,
            screen_triangle: assets::buffer(device, wgpu::BufferUsages::VERTEX, &SCREEN_TRIANGLE)?,
            device: device.clone(),
            queue: queue.clone(),
            hook,
            formats,
            assets,
            attachments: HashMap::new(),
            size: [0; 2],
            groups: Vec::new(),
            draws: Vec::new(),
        })
    }

    /// Draws `frame` into `target`, which is of its size, and submits the work.
    ///
    /// # Errors
    /// If the frame is beyond the device's limits.
    pub fn render(&mut self, frame: &Frame, target: &wgpu::TextureView) -> Result<(), Error> {
        self.prepare(frame)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        PASSES.iter().for_each(|pass| self.encode(pass, &mut encoder, target));
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// The first half of [`render`](Self::render): uploads `frame`, and makes what it needs.
    ///
    /// # Errors
    /// If the frame is beyond the device's limits.
    pub fn prepare(&mut self, frame: &Frame) -> Result<(), Error> {
        self.resize(frame.size)?;
        let (device, hook) = (&self.device, &*self.hook);
        let alignment = device.limits().min_uniform_buffer_offset_alignment as usize;
        let stride = size_of::<uniforms::Object>().next_multiple_of(alignment);
        let mut objects = vec![0; stride * frame.draws.len().max(1)];

        self.draws.clear();
        let uploaded = self.assets.upload((device, &self.queue), hook, frame)?;
        for (index, (draw, (buffers, material))) in frame.draws.iter().zip(uploaded).enumerate() {
            let object = bytemuck::bytes_of(&draw.object);
            objects[index * stride..][..object.len()].copy_from_slice(object);
            let (object_offset, indices) =
                ((index * stride) as u32, draw.mesh.indices.len() as u32);
            if indices > 0 {
                self.draws.push(PreparedDraw {
                    variant: draw.into(),
                    buffers,
                    material,
                    object_offset,
                    indices,
                });
            }
        }
        let view = assets::buffer(device, wgpu::BufferUsages::UNIFORM, &[frame.view])?;
        let objects = assets::buffer(device, wgpu::BufferUsages::UNIFORM, &objects)?;

        self.groups.clear();
        for pipelines in &mut self.pipelines {
            match pipelines.pass.geometry {
                Geometry::Screen => pipelines.prepare(device, hook, Variant::default()),
                Geometry::Meshes => {
                    self.draws.iter().for_each(|it| pipelines.prepare(device, hook, it.variant))
                }
            }
            let resources =
                interface::pass_group(pipelines.pass).into_iter().map(|binding| match binding {
                    Binding::Input(input) => {
                        wgpu::BindingResource::TextureView(&self.attachments[&input])
                    }
                    Binding::Object => wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer: &objects,
                        offset: 0,
                        size: wgpu::BufferSize::new(size_of::<uniforms::Object>() as u64),
                    }),
                    _ => view.as_entire_binding(),
                });
            self.groups.push(interface::bind_group(device, &pipelines.group_layout, resources));
        }
        Ok(())
    }

    /// The second half of [`render`](Self::render): records one pass of the prepared frame.
    ///
    /// # Panics
    /// If no frame has been prepared.
    pub fn encode(
        &self,
        pass: &Pass,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) {
        let mut prepared = self.pipelines.iter().zip(&self.groups);
        let (pipelines, group) =
            prepared.find(|(it, _)| it.pass == pass).expect("a frame is prepared");
        let colour = |attachment| {
            Some(wgpu::RenderPassColorAttachment {
                view: self.attachments.get(attachment).unwrap_or(target),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })
        };
        let load = if matches!(pass.depth, Depth::Write(_)) {
            wgpu::LoadOp::Clear(0.0)
        } else {
            wgpu::LoadOp::Load
        };
        let mut recorder = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(pass.name),
            color_attachments: &pass.colours.iter().map(colour).collect::<Vec<_>>(),
            depth_stencil_attachment: pass.depth.attachment().map(|depth| {
                wgpu::RenderPassDepthStencilAttachment {
                    view: &self.attachments[&depth],
                    depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
                    stencil_ops: None,
                }
            }),
            ..Default::default()
        });
        match pass.geometry {
            Geometry::Screen => {
                recorder.set_pipeline(pipelines.get(Variant::default()));
                recorder.set_bind_group(0, group, &[]);
                recorder.set_vertex_buffer(0, self.screen_triangle.slice(..));
                recorder.draw(0..3, 0..1);
            }
            Geometry::Meshes => {
                for draw in &self.draws {
                    recorder.set_pipeline(pipelines.get(draw.variant));
                    recorder.set_bind_group(0, group, &[draw.object_offset]);
                    recorder.set_bind_group(1, &draw.material, &[]);
                    recorder.set_vertex_buffer(0, draw.buffers.positions.slice(..));
                    recorder.set_vertex_buffer(1, draw.buffers.attributes.slice(..));
                    recorder.set_index_buffer(
                        draw.buffers.indices.slice(..),
                        wgpu::IndexFormat::Uint32,
                    );
                    recorder.draw_indexed(0..draw.indices, 0, 0..1);
                }
            }
        }
    }

    /// The formats that its attachments have on this device.
    pub fn formats(&self) -> Formats {
        self.formats
    }

    /// An attachment of the last frame, which can be sampled or copied. `None` for the final
    /// picture, which went to the caller's target.
    pub fn attachment(&self, attachment: Attachment) -> Option<&wgpu::Texture> {
        self.attachments.get(&attachment).map(wgpu::TextureView::texture)
    }

    fn resize(&mut self, size @ [width, height]: [u32; 2]) -> Result<(), Error> {
        if size == self.size {
            return Ok(());
        }
        let limit = self.device.limits().max_texture_dimension_2d;
        Error::check("the frame's longer side", width.max(height).into(), limit.into())?;
        self.size = size;
        self.groups.clear();
        self.attachments.clear();
        for attachment in passes::attachments().filter(|&it| it != FINAL) {
            let texture = self.device.create_texture(&wgpu::TextureDescriptor {
                label: Some(&attachment.to_string()),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: texture_format(self.formats.of(attachment)),
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                    | wgpu::TextureUsages::TEXTURE_BINDING
                    | wgpu::TextureUsages::COPY_SRC,
                view_formats: &[],
            });
            self.attachments.insert(attachment, texture.create_view(&Default::default()));
        }
        Ok(())
    }
}
