//! The hook that turns the real renderer into the pinned leg.

use twinpass_device::pinned;
use twinpass_frame::Sampler;
use twinpass_gpu::{Hook, SamplerBinding};
use twinpass_wgsl::PinOptions;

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

    fn pipeline(
        &self,
        device: &wgpu::Device,
        descriptor: wgpu::RenderPipelineDescriptor,
    ) -> wgpu::RenderPipeline {
        pinned::render_pipeline(device, descriptor)
    }

    fn view(&self, texture: &wgpu::Texture) -> wgpu::TextureView {
        let format = Some(texture.format().remove_srgb_suffix());
        texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() })
    }

    fn sampler_type(&self) -> wgpu::BindingType {
        pinned::SAMPLER_TYPE
    }

    fn sampler(&self, device: &wgpu::Device, sampler: Sampler) -> SamplerBinding {
        SamplerBinding::Uniform(pinned::sampler_buffer(device, sampler))
    }
}
