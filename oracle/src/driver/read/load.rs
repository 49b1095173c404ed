//! Reading a texture with a shader, where a copy is not allowed.
//!
//! It is a fragment shader, since SwiftShader decodes compressed texels only for a draw.
//!
//! A load widens each channel to 32 bits and loses nothing, so narrowing it again gives the stored
//! bits. Only where two patterns stand for one value, as −128 and −127 do, may it give the other.

use std::array::from_fn;

use twinpass_maths::format::{Encoding, Format};
use twinpass_maths::lanes::{Bits, Quad};
use twinpass_raster::{Rules, convert};
use wgpu::{BufferUsages, TextureDimension, TextureUsages, TextureViewDimension};

use super::{BAND_BYTES, Driver, LABEL, Planes};
use crate::Error;

/// Four channels of 32 bits.
const LOADED: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
const LOADED_BYTES: u32 = 16;

impl Driver {
    pub(super) fn load(&self, planes: &Planes) -> Result<Vec<u32>, Error> {
        let &Planes { texture, mip_level, aspect, format, size: [width, height], .. } = planes;
        let (dimension, source) = shader(planes);
        let pipeline = self.loader(&source);
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            aspect,
            base_mip_level: mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        });
        let rows = (BAND_BYTES / (LOADED_BYTES * width)).min(height);
        let target = self.target(LOADED, [width, rows]);
        let band = self.scratch(16, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        let resources = [wgpu::BindingResource::TextureView(&view), band.as_entire_binding()];
        let group = self.bind(&pipeline.get_bind_group_layout(0), &resources);

        let (mut words, samples) = (Vec::with_capacity(planes.words()), texture.sample_count());
        for plane in planes.layers.start * samples..planes.layers.end * samples {
            for top in (0..height).step_by(rows as usize) {
                let rows = rows.min(height - top);
                self.queue.write_buffer(&band, 0, bytemuck::bytes_of(&[top, plane]));
                self.draw_rows(&pipeline, &group, &target, rows);
                let loaded = self.read(target.texture())?.words;
                let fours = loaded.as_chunks().0[..(width * rows) as usize].chunks(4);
                words.extend(fours.flat_map(|four| narrow(format, four)));
            }
        }
        Ok(words)
    }

    fn loader(&self, source: &str) -> wgpu::RenderPipeline {
        let module = &self.module(source);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: LABEL,
            layout: None,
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
                targets: &[Some(LOADED.into())],
            }),
            depth_stencil: None,
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Submits a draw over the first `rows` of `view`.
    fn draw_rows(
        &self,
        pipeline: &wgpu::RenderPipeline,
        group: &wgpu::BindGroup,
        view: &wgpu::TextureView,
        rows: u32,
    ) {
        let ops = Default::default();
        let target =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: LABEL,
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.set_scissor_rect(0, 0, view.texture().width(), rows);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }
}

/// The view to bind, and a shader that loads one band of one plane from it.
fn shader(planes: &Planes) -> (TextureViewDimension, String) {
    use TextureViewDimension::{D1, D2, D2Array, D3};
    let (texture, format) = (planes.texture, planes.format);
    let is_multisampled = texture.sample_count() > 1;
    let (dimension, shape, place) = match texture.dimension() {
        _ if is_multisampled => (D2, "multisampled_2d", "at, i32(band.plane)"),
        TextureDimension::D1 => (D1, "1d", "at.x"),
        TextureDimension::D2 => (D2Array, "2d_array", "at, band.plane"),
        TextureDimension::D3 => (D3, "3d", "vec3(at, band.plane)"),
    };
    let scalar = match format.channels()[0].encoding {
        Encoding::Uint | Encoding::SmallUint(_) => "u32",
        Encoding::Sint | Encoding::SmallSint(_) => "i32",
        _ => "f32",
    };
    let is_sampled = texture.usage().contains(TextureUsages::TEXTURE_BINDING);
    let kind = match format {
        _ if !is_sampled => format!("storage_{shape}<{format:?}, read>").to_lowercase(),
        Format::Depth16Unorm | Format::Depth32Float => format!("depth_{shape}"),
        _ => format!("{shape}<{scalar}>"),
    };
    let level = if is_sampled && !is_multisampled { ", 0" } else { "" };
    let source = format!(
        "struct Band {{ top: u32, plane: u32 }}
        @group(0) @binding(0) var source: texture_{kind};
        @group(0) @binding(1) var<uniform> band: Band;

        @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            return vec4(f32(index & 1) * 4.0 - 1.0, f32(index & 2) * 2.0 - 1.0, 0.0, 1.0);
        }}
        @fragment fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4u {{
            let at = vec2u(position.xy) + vec2(0, band.top);
            return bitcast<vec4u>(vec4<{scalar}>(textureLoad(source, {place}{level})));
        }}"
    );
    (dimension, source)
}

/// The words of up to four loaded texels.
fn narrow(format: Format, loaded: &[[u32; 4]]) -> impl Iterator<Item = u32> {
    let channel = |part: usize| {
        Quad(from_fn(|lane| loaded.get(lane).map_or(0.0, |it| f32::from_bits(it[part]))))
    };
    let words = convert::encode::<Quad>(format, Rules::default(), [0, 1, 2, 3].map(channel).into());
    let texel =
        move |lane: usize| words.map(|it: Quad<Bits>| it.0[lane]).into_iter().take(format.words());
    (0..loaded.len()).flat_map(texel).map(|Bits(word)| word)
}
