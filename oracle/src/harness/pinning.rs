//! The hook that turns the real renderer into the pinned leg.

use twinpass_frame::Sampler;
use twinpass_gpu::{Hook, SamplerBinding};
use twinpass_wgsl::{CULL_CONSTANT, CULL_ENTRY_POINT, Cull, PinOptions};
use wgpu::util::DeviceExt;

pub(super) struct Pinning;

impl Hook for Pinning {
    fn shader(
        &self,
        module: naga::Module,
        srgb_textures: &[naga::ResourceBinding],
    ) -> Result<naga::Module, (naga::Span, String)> {
        twinpass_wgsl::pin(&module, &PinOptions { srgb_textures: srgb_textures.into() })
            .map_err(|error| (error.span().unwrap_or_default(), error.to_string()))
    }

    /// Culls by discarding, since lavapipe's own culling loses slivers beside a clipped triangle.
    fn pipeline(
        &self,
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

    fn view(&self, texture: &wgpu::Texture) -> wgpu::TextureView {
        let format = Some(texture.format().remove_srgb_suffix());
        texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() })
    }

    fn sampler_type(&self) -> wgpu::BindingType {
        wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        }
    }

    fn sampler(&self, device: &wgpu::Device, sampler: Sampler) -> SamplerBinding {
        SamplerBinding::Uniform(device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("pinned sampler"),
            contents: bytemuck::bytes_of(&[sampler.to_bits(), 0, 0, 0]),
            usage: wgpu::BufferUsages::UNIFORM,
        }))
    }
}
