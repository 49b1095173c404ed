//! What a pipeline must change, on any device, to run a shader that [`twinpass_wgsl::pin`] rewrote.

use twinpass_maths::sampling;
use twinpass_wgsl::{CULL_CONSTANT, CULL_ENTRY_POINT, Cull};

use crate::texel::Sampler;

/// The most levels that a texture has.
const MAX_LEVELS: u32 = twinpass_raster::MAX_SIZE.ilog2() + 1;

/// What a layout has where the shader declared a sampler.
pub const SAMPLER_TYPE: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};

/// The pipeline, culling by discarding, since lavapipe's own culling loses slivers beside a clipped
/// triangle.
pub fn render_pipeline(
    device: &wgpu::Device,
    descriptor: wgpu::RenderPipelineDescriptor,
) -> wgpu::RenderPipeline {
    let cull = match descriptor.primitive.cull_mode {
        None => return device.create_render_pipeline(&descriptor),
        Some(wgpu::Face::Front) => Cull::Front,
        Some(wgpu::Face::Back) => Cull::Back,
    };
    let mut fragment = descriptor.fragment.clone().unwrap_or(wgpu::FragmentState {
        module: descriptor.vertex.module,
        entry_point: Some(CULL_ENTRY_POINT),
        compilation_options: Default::default(),
        targets: &[],
    });
    let constants =
        [fragment.compilation_options.constants, &[(CULL_CONSTANT, f64::from(cull as u32))]]
            .concat();
    fragment.compilation_options.constants = &constants;
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        primitive: wgpu::PrimitiveState { cull_mode: None, ..descriptor.primitive },
        fragment: Some(fragment),
        ..descriptor
    })
}

/// The view to bind where the shader declared this one. No shader can load from a cube.
pub fn view_dimension(declared: wgpu::TextureViewDimension) -> wgpu::TextureViewDimension {
    use wgpu::TextureViewDimension::{Cube, CubeArray, D2Array};
    if matches!(declared, Cube | CubeArray) { D2Array } else { declared }
}

/// What to bind in place of a reference sampler.
pub fn sampler_buffer(device: &wgpu::Device, sampler: sampling::Sampler) -> wgpu::Buffer {
    uniform(device, [sampler.to_bits(), 0, 0, 0])
}

/// What to bind in place of one of wgpu's samplers, or else what about it can't be pinned.
pub fn sampler(
    device: &wgpu::Device,
    descriptor: &wgpu::SamplerDescriptor,
) -> Result<wgpu::Buffer, &'static str> {
    let modes = [descriptor.address_mode_u, descriptor.address_mode_v, descriptor.address_mode_w];
    if modes.contains(&wgpu::AddressMode::ClampToBorder) {
        return Err("a border colour: clamp to the edge");
    }
    Ok(uniform(device, Sampler::new(&descriptor.map_label(|_| ())).pinned(MAX_LEVELS)?))
}

/// A buffer of [`twinpass_wgsl::sampler_words`].
pub(crate) fn uniform(device: &wgpu::Device, words: [u32; 4]) -> wgpu::Buffer {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("pinned sampler"),
        size: size_of_val(&words) as u64,
        usage: wgpu::BufferUsages::UNIFORM,
        mapped_at_creation: true,
    });
    // On a lost device there is nothing to map.
    if let Ok(mut mapped) = buffer.get_mapped_range_mut(..) {
        mapped.copy_from_slice(bytemuck::bytes_of(&words));
        drop(mapped);
        buffer.unmap();
    }
    buffer
}
