//! Pinning a user's own WGSL.

use std::borrow::Cow;

use twinpass_device::pinned;
use twinpass_wgsl::PinOptions;

use crate::Error;

/// Rewrites a shader so that a driver has no choice in its arithmetic or its texture filtering. On
/// lavapipe it then computes the very bits that the original does on the built-in adapter.
///
/// A replay pins for itself. This is for a renderer that runs the pinned shader directly.
///
/// ```
/// let pinned = twinpass::pin("@fragment fn main(@location(0) x: f32) -> @location(0) f32 {
///     return exp2(x);
/// }")?;
/// let gpu = twinpass::Gpu::builtin();
/// let descriptor = wgpu::ShaderModuleDescriptor { label: None, source: pinned.source() };
/// let module = gpu.device().create_shader_module(descriptor);
/// # Ok::<(), twinpass::Error>(())
/// ```
///
/// # Errors
///
/// If the shader is invalid, or uses something whose result would still be the driver's own, such
/// as a comparison sample or a cube map. The message quotes the line.
pub fn pin(wgsl: &str) -> Result<Pinned, Error> {
    let wgsl = wgsl.strip_prefix('\u{feff}').unwrap_or(wgsl);
    let refuse = |message: String| Error::Input(message.trim_end().into());
    let module =
        naga::front::wgsl::parse_str(wgsl).map_err(|error| refuse(error.emit_to_string(wgsl)))?;
    let options = PinOptions::default();
    match twinpass_wgsl::pin(&module, &options) {
        Ok(_) => Ok(Pinned { module, options }),
        Err(twinpass_wgsl::PinError::Invalid(error)) => Err(refuse(error.emit_to_string(wgsl))),
        Err(error) => {
            let number = error.span().map(|span| span.location(wgsl).line_number as usize);
            let line = number.and_then(|number| Some((number, wgsl.lines().nth(number - 1)?)));
            let quote = line.map(|(number, text)| format!("\n  line {number}: {}", text.trim()));
            Err(refuse(format!("{error}{}", quote.unwrap_or_default())))
        }
    }
}

/// A shader that can be pinned, and the three changes that it then asks of its pipeline.
///
/// | Shipped | Pinned |
/// |---|---|
/// | A sampler | [`Pinned::sampler`], as a binding of [`Pinned::SAMPLER_TYPE`] |
/// | An sRGB view | A view that is not sRGB, named to [`Pinned::srgb_texture`] |
/// | `Device::create_render_pipeline` | [`Pinned::render_pipeline`] |
#[derive(Clone, Debug)]
#[must_use]
pub struct Pinned {
    /// As it was written.
    module: naga::Module,
    options: PinOptions,
}

impl Pinned {
    /// What a layout has where the shader declares a sampler: a uniform buffer.
    pub const SAMPLER_TYPE: wgpu::BindingType = pinned::SAMPLER_TYPE;

    /// Makes the shader decode the texture at this binding from sRGB.
    pub fn srgb_texture(mut self, group: u32, binding: u32) -> Self {
        self.options.srgb_textures.push(naga::ResourceBinding { group, binding });
        self
    }

    /// The pinned shader, for `Device::create_shader_module`.
    pub fn source(&self) -> wgpu::ShaderSource<'static> {
        let module = twinpass_wgsl::pin(&self.module, &self.options);
        wgpu::ShaderSource::Naga(Cow::Owned(module.expect("no option makes pinning fail")))
    }

    /// The buffer to bind in place of such a sampler.
    ///
    /// # Errors
    ///
    /// If it compares, is anisotropic, has a border, or clamps the level of detail.
    pub fn sampler(
        device: &wgpu::Device,
        descriptor: &wgpu::SamplerDescriptor,
    ) -> Result<wgpu::Buffer, Error> {
        let sampler = pinned::sampler(descriptor);
        let sampler = sampler.map_err(|what| Error::Usage(format!("cannot pin {what}")))?;
        Ok(pinned::sampler_buffer(device, sampler))
    }

    /// A pipeline of pinned shaders, which cull triangles in place of the driver.
    pub fn render_pipeline(
        device: &wgpu::Device,
        descriptor: &wgpu::RenderPipelineDescriptor,
    ) -> wgpu::RenderPipeline {
        pinned::render_pipeline(device, descriptor.clone())
    }
}
