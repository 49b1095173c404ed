//! Reading a texture with a compute shader, where a copy is not allowed.
//!
//! A load widens each channel to 32 bits and loses nothing, so narrowing it again gives the stored
//! bits. Only where two patterns stand for one value, as −128 and −127 do, may it give the other.

use std::array::from_fn;

use twinpass_maths::format::{Encoding, Format};
use twinpass_maths::lanes::{Bits, Quad};
use twinpass_raster::{Rules, convert};
use wgpu::{BufferUsages, TextureDimension, TextureUsages, TextureViewDimension};

use super::{BAND_BYTES, Driver, Planes};
use crate::Error;

/// Four channels of 32 bits.
const LOADED_BYTES: u32 = 16;
/// The label of a reading pass. It begins as wgpu's own do, so that a capture leaves it out too.
const READ_BACK: &str = "(wgpu internal) Twinpass read-back";

impl Driver {
    pub(super) fn load(&self, planes: &Planes) -> Result<Vec<u32>, Error> {
        let &Planes { texture, mip_level, aspect, format, size: [width, height], .. } = planes;
        let (dimension, source) = shader(planes);
        let pipeline = self.reader(&source);
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            aspect,
            base_mip_level: mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        });
        let rows = (BAND_BYTES / (LOADED_BYTES * width)).min(height);
        let size = u64::from(LOADED_BYTES * width * rows);
        let loaded = self.scratch(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let band = self.scratch(16, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        let resources = [
            wgpu::BindingResource::TextureView(&view),
            loaded.as_entire_binding(),
            band.as_entire_binding(),
        ];

        let (mut words, samples) = (Vec::with_capacity(planes.words()), texture.sample_count());
        for plane in planes.layers.start * samples..planes.layers.end * samples {
            for top in (0..height).step_by(rows as usize) {
                let rows = rows.min(height - top);
                self.queue.write_buffer(&band, 0, bytemuck::bytes_of(&[width, rows, top, plane]));
                self.dispatch(&pipeline, &resources, [width.div_ceil(8), rows.div_ceil(8)]);
                let texels: Vec<[u32; 4]> =
                    bytemuck::pod_collect_to_vec(&self.copy_bytes(&loaded)?);
                let fours = texels[..(width * rows) as usize].chunks(4);
                words.extend(fours.flat_map(|four| narrow(format, four)));
            }
        }
        Ok(words)
    }

    pub(super) fn reader(&self, source: &str) -> wgpu::ComputePipeline {
        let (label, source) = (Some(READ_BACK), wgpu::ShaderSource::Wgsl(source.into()));
        let module =
            &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// Submits one dispatch, with `resources` bound in order.
    pub(super) fn dispatch(
        &self,
        pipeline: &wgpu::ComputePipeline,
        resources: &[wgpu::BindingResource],
        [across, down]: [u32; 2],
    ) {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: &Vec<_> = &(0..).zip(resources.iter().cloned()).map(entry).collect();
        let (label, layout) = (Some(READ_BACK), &pipeline.get_bind_group_layout(0));
        let group =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(across, down, 1);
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
        "struct Band {{ size: vec2u, top: u32, plane: u32 }}
        @group(0) @binding(0) var source: texture_{kind};
        @group(0) @binding(1) var<storage, read_write> loaded: array<vec4<{scalar}>>;
        @group(0) @binding(2) var<uniform> band: Band;

        @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let at = vec2(id.x, band.top + id.y);
            if all(id.xy < band.size) {{
                loaded[id.y * band.size.x + id.x] = vec4<{scalar}>(textureLoad(source, {place}{level}));
            }}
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
