//! Gives a device's texture the bits of a frozen one.
//!
//! WebGPU has no copy into float depth or into samples, so depth, stencil and samples are drawn.

use std::collections::BTreeSet;

use twinpass_maths::format::Format;
use wgpu::{TextureFormat, TextureSampleType, TextureUsages};

use crate::texel::{Aspect, Corner, Part, Texture, TextureDescriptor, texel_format};

/// Whether such a texture is filled by drawing, and not by copying.
pub(super) fn is_drawn(descriptor: &TextureDescriptor) -> bool {
    descriptor.samples > 1 || descriptor.format.is_depth_stencil_format()
}

/// `to` is new, and so already zeros.
pub(super) fn texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    from: &Texture,
    to: &wgpu::Texture,
) {
    let TextureDescriptor { levels, samples, format, .. } = from.descriptor;
    for aspect in Aspect::ALL {
        let Some(held) = texel_format(format, aspect) else { continue };
        let parts = (0..levels).map(|level| Part::level(from, aspect, level));
        if !is_drawn(&from.descriptor) {
            parts.for_each(|part| copy(queue, &part, held, to));
            continue;
        }
        let pictures = parts.flat_map(|part| part.each());
        let pictures: Vec<_> = pictures.filter(|it| it.words().iter().any(|&it| it != 0)).collect();
        for sample in (0..samples).filter(|_| !pictures.is_empty()) {
            let painter = Painter::new(device, to, aspect, sample);
            pictures.iter().for_each(|picture| painter.paint(queue, picture, held));
        }
    }
}

fn copy(queue: &wgpu::Queue, part: &Part, held: Format, to: &wgpu::Texture) {
    let (texture, level) = (part.texture, part.level);
    let size = to.size().mip_level_size(level, to.dimension()).physical_size(to.format());
    if !to.format().is_compressed() {
        return write(queue, to, level, size, &narrow(&part.words(), held));
    }
    let layout = tight(to.format(), size);
    let [pitch, rows] = [layout.bytes_per_row, layout.rows_per_image].map(|it| it.unwrap_or(0));
    let mut blocks = vec![0; pitch as usize * rows as usize * part.layers.len()];
    let corner = Corner { aspect: part.aspect, level, origin: [0; 3] };
    let extent = [size.width, size.height, size.depth_or_array_layers];
    texture.download(corner, extent, &mut blocks, layout);
    write(queue, to, level, size, &blocks);
}

/// Texels as a device lays them out, with no word to itself for one of fewer than four bytes.
fn narrow(words: &[u32], format: Format) -> Vec<u8> {
    match format.bytes() {
        bytes @ ..4 => {
            words.iter().flat_map(|it| it.to_le_bytes().into_iter().take(bytes)).collect()
        }
        _ => bytemuck::cast_slice(words).to_vec(),
    }
}

fn write(
    queue: &wgpu::Queue,
    to: &wgpu::Texture,
    mip_level: u32,
    size: wgpu::Extent3d,
    bytes: &[u8],
) {
    let place = wgpu::TexelCopyTextureInfo { mip_level, ..to.as_image_copy() };
    queue.write_texture(place, bytes, tight(to.format(), size), size);
}

/// Rows with nothing between them.
fn tight(format: TextureFormat, size: wgpu::Extent3d) -> wgpu::TexelCopyBufferLayout {
    let (across, down) = format.block_dimensions();
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: format.block_copy_size(None).map(|bytes| size.width / across * bytes),
        rows_per_image: Some(size.height / down),
    }
}

/// Draws one sample of one aspect of a texture, from a plain picture.
struct Painter<'a> {
    device: &'a wgpu::Device,
    to: &'a wgpu::Texture,
    sample: u32,
    /// That of the plain picture.
    format: TextureFormat,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
}

impl<'a> Painter<'a> {
    fn new(device: &'a wgpu::Device, to: &'a wgpu::Texture, aspect: Aspect, sample: u32) -> Self {
        let (label, target) = (Some("fill"), to.format().remove_srgb_suffix());
        let format = match aspect {
            Aspect::Colour => target,
            Aspect::Depth => TextureFormat::R32Float,
            Aspect::Stencil => TextureFormat::R8Uint,
        };
        let (sample_type, scalar) = match format.sample_type(None, None) {
            Some(TextureSampleType::Uint) => (TextureSampleType::Uint, "u32"),
            Some(TextureSampleType::Sint) => (TextureSampleType::Sint, "i32"),
            _ => (TextureSampleType::Float { filterable: false }, "f32"),
        };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::FRAGMENT,
                ty: wgpu::BindingType::Texture {
                    sample_type,
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled: false,
                },
                count: None,
            }],
        });
        let source = wgpu::ShaderSource::Wgsl(shader(aspect, scalar).into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let colours = [Some(target.into())];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size: 0,
            })),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: if aspect == Aspect::Colour { &colours } else { &[] },
            }),
            primitive: Default::default(),
            depth_stencil: (aspect != Aspect::Colour).then(|| replacing(target, aspect)),
            multisample: wgpu::MultisampleState {
                count: to.sample_count(),
                mask: 1 << sample,
                alpha_to_coverage_enabled: false,
            },
            multiview_mask: None,
            cache: None,
        });
        Self { device, to, sample, format, layout, pipeline }
    }

    fn paint(&self, queue: &wgpu::Queue, picture: &Part, held: Format) {
        let (all, format) = (picture.words(), self.to.format());
        let length = all.len() / self.to.sample_count() as usize;
        let words = &all[self.sample as usize * length..][..length];
        let group = self.source(queue, picture.size(), words, held);
        let view = &self.to.create_view(&wgpu::TextureViewDescriptor {
            format: Some(format.remove_srgb_suffix()),
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_mip_level: picture.level,
            mip_level_count: Some(1),
            base_array_layer: picture.layers.start,
            array_layer_count: Some(1),
            ..Default::default()
        });
        let is_colour = picture.aspect == Aspect::Colour;
        let colours = [Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: kept(),
        })];
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("fill"),
            color_attachments: if is_colour { &colours } else { &[] },
            depth_stencil_attachment: (!is_colour).then(|| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: format.has_depth_aspect().then(kept),
                    stencil_ops: format.has_stencil_aspect().then(kept),
                }
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        // A shader can't write stencil, so each value has a draw that discards the other texels.
        let values: BTreeSet<u32> = match picture.aspect {
            Aspect::Stencil => words.iter().copied().collect(),
            _ => [0].into(),
        };
        for value in values {
            pass.set_stencil_reference(value);
            pass.draw(0..3, value..value + 1);
        }
        drop(pass);
        queue.submit([encoder.finish()]);
    }

    /// Binds a plain picture of `words`.
    fn source(
        &self,
        queue: &wgpu::Queue,
        [width, height]: [u32; 2],
        words: &[u32],
        held: Format,
    ) -> wgpu::BindGroup {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("fill"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: self.format,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let widened = |&word: &u32| (word as f32 / f32::from(u16::MAX)).to_le_bytes();
        let bytes = match held {
            Format::Depth16Unorm => words.iter().flat_map(widened).collect(),
            _ => narrow(words, held),
        };
        write(queue, &texture, 0, size, &bytes);
        let view = texture.create_view(&Default::default());
        let resource = wgpu::BindingResource::TextureView(&view);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("fill"),
            layout: &self.layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
        })
    }
}

fn kept<T>() -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store }
}

/// Every fragment replaces this aspect, and leaves the other alone.
fn replacing(format: TextureFormat, aspect: Aspect) -> wgpu::DepthStencilState {
    let face = wgpu::StencilFaceState {
        pass_op: wgpu::StencilOperation::Replace,
        ..wgpu::StencilFaceState::IGNORE
    };
    let stencil = wgpu::StencilState { front: face, back: face, read_mask: 0xff, write_mask: 0xff };
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: format.has_depth_aspect().then_some(aspect == Aspect::Depth),
        depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
        stencil: if aspect == Aspect::Stencil { stencil } else { Default::default() },
        bias: Default::default(),
    }
}

fn shader(aspect: Aspect, scalar: &str) -> String {
    let (result, body) = match aspect {
        Aspect::Colour => (format!("-> @location(0) vec4<{scalar}>"), "return texel;"),
        Aspect::Depth => ("-> @builtin(frag_depth) f32".into(), "return texel.x;"),
        Aspect::Stencil => (String::new(), "if texel.x != point.value { discard; }"),
    };
    format!(
        "@group(0) @binding(0) var source: texture_2d<{scalar}>;
        struct Point {{ @builtin(position) at: vec4f, @location(0) @interpolate(flat) value: u32 }}

        @vertex fn cover(@builtin(vertex_index) i: u32, @builtin(instance_index) value: u32) -> Point {{
            return Point(vec4(vec2f(vec2(i & 1, i >> 1)) * 4 - 1, 0, 1), value);
        }}

        @fragment fn paint(point: Point) {result} {{
            let texel = textureLoad(source, vec2i(point.at.xy), 0);
            {body}
        }}"
    )
}
