//! The seam through which a caller may change how shaders, pipelines, views and samplers are made.

use twinpass_frame::{Filter, Sampler, Wrap};

/// Makes the objects that decide a renderer's arithmetic. Each default does the ordinary thing.
pub trait Hook: Send + Sync {
    /// Rewrites a valid module. `srgb_textures` are the bindings that hold sRGB texels.
    ///
    /// # Errors
    /// The place in the source that can't be rewritten, and why.
    fn shader(
        &self,
        module: naga::Module,
        _srgb_textures: &[naga::ResourceBinding],
    ) -> Result<naga::Module, (naga::Span, String)> {
        Ok(module)
    }

    /// Creates a pipeline.
    fn pipeline(
        &self,
        device: &wgpu::Device,
        descriptor: wgpu::RenderPipelineDescriptor,
    ) -> wgpu::RenderPipeline {
        device.create_render_pipeline(&descriptor)
    }

    /// Creates a compute pipeline.
    fn compute_pipeline(
        &self,
        device: &wgpu::Device,
        descriptor: wgpu::ComputePipelineDescriptor,
    ) -> wgpu::ComputePipeline {
        device.create_compute_pipeline(&descriptor)
    }

    /// Views a material's texture, or the array of slides, which has at least two layers. An sRGB
    /// one may also be viewed as `Rgba8Unorm`.
    fn view(&self, texture: &wgpu::Texture) -> wgpu::TextureView {
        texture.create_view(&wgpu::TextureViewDescriptor::default())
    }

    /// The kind of thing that [`sampler`](Self::sampler) gives.
    fn sampler_type(&self) -> wgpu::BindingType {
        wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)
    }

    /// Creates what is bound where a shader declares a sampler.
    fn sampler(&self, device: &wgpu::Device, sampler: Sampler) -> SamplerBinding {
        let filter = |filter| match filter {
            Filter::Nearest => wgpu::FilterMode::Nearest,
            Filter::Linear => wgpu::FilterMode::Linear,
        };
        let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        });
        let (mipmap_filter, lod_max_clamp) = match sampler.mips {
            Some(Filter::Linear) => (wgpu::MipmapFilterMode::Linear, 32.0),
            Some(Filter::Nearest) => (wgpu::MipmapFilterMode::Nearest, 32.0),
            // Below a half only the first level is read; above zero, minifying is still noticed.
            None => (wgpu::MipmapFilterMode::Nearest, 0.25),
        };
        SamplerBinding::Sampler(device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: filter(sampler.magnify),
            min_filter: filter(sampler.minify),
            mipmap_filter,
            lod_max_clamp,
            ..Default::default()
        }))
    }
}

/// The hook that changes nothing.
#[derive(Clone, Copy, Debug)]
pub struct Shipped;

impl Hook for Shipped {}

/// What stands for a sampler in a bind group.
#[derive(Clone, Debug)]
pub enum SamplerBinding {
    /// The driver filters.
    Sampler(wgpu::Sampler),
    /// The shader filters, and reads the sampler's state from here.
    Uniform(wgpu::Buffer),
}

impl SamplerBinding {
    pub(crate) fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
            Self::Uniform(buffer) => buffer.as_entire_binding(),
        }
    }
}
