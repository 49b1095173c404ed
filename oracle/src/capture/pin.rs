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
/// as `f16` arithmetic or a subgroup sum. The message quotes the line.
pub fn pin(wgsl: &str) -> Result<Pinned, Error> {
    let wgsl = wgsl.strip_prefix('\u{feff}').unwrap_or(wgsl);
    let refuse = |message: String| Error::Input(message.trim_end().into());
    let module =
        naga::front::wgsl::parse_str(wgsl).map_err(|error| refuse(error.emit_to_string(wgsl)))?;
    let options = PinOptions::default();
    match twinpass_wgsl::pin(&module, &options) {
        Ok(_) => Ok(Pinned { module, options, depth16_textures: Vec::new() }),
        Err(twinpass_wgsl::PinError::Invalid(error)) => Err(refuse(error.emit_to_string(wgsl))),
        Err(error) => {
            let number = error.span().map(|span| span.location(wgsl).line_number as usize);
            let line = number.and_then(|number| Some((number, wgsl.lines().nth(number - 1)?)));
            let quote = line.map(|(number, text)| format!("\n  line {number}: {}", text.trim()));
            Err(refuse(format!("{error}{}", quote.unwrap_or_default())))
        }
    }
}

/// A shader that can be pinned, and the changes that it then asks of its pipeline.
///
/// | Shipped | Pinned |
/// |---|---|
/// | A sampler | [`Pinned::sampler`], as a binding of [`Pinned::SAMPLER_TYPE`] |
/// | An sRGB view | A view that is not sRGB, named to [`Pinned::srgb_texture`] |
/// | A `Cube` or `CubeArray` view | A `D2Array` view of the same layers, in the layout too |
/// | A `Depth16Unorm` view that is compared with | The same, named to [`Pinned::depth16_texture`] |
/// | `Device::create_render_pipeline` | [`Pinned::render_pipeline`] |
#[derive(Clone, Debug)]
#[must_use]
pub struct Pinned {
    /// As it was written.
    module: naga::Module,
    options: PinOptions,
    depth16_textures: Vec<naga::ResourceBinding>,
}

impl Pinned {
    /// What a layout has where the shader declares a sampler: a uniform buffer.
    pub const SAMPLER_TYPE: wgpu::BindingType = pinned::SAMPLER_TYPE;

    /// Makes the shader decode the texture at this binding from sRGB.
    pub fn srgb_texture(mut self, group: u32, binding: u32) -> Self {
        self.options.srgb_textures.push(naga::ResourceBinding { group, binding });
        self
    }

    /// Makes the shader clamp to [0, 1] what it compares with the texture at this binding, as a
    /// sampler does for `Depth16Unorm`.
    pub fn depth16_texture(mut self, group: u32, binding: u32) -> Self {
        self.depth16_textures.push(naga::ResourceBinding { group, binding });
        self
    }

    /// The pinned shader, for `Device::create_shader_module`.
    pub fn source(&self) -> wgpu::ShaderSource<'static> {
        let module =
            twinpass_wgsl::pin_with_depth16(&self.module, &self.options, &self.depth16_textures);
        wgpu::ShaderSource::Naga(Cow::Owned(module.expect("no option makes pinning fail")))
    }

    /// The buffer to bind in place of such a sampler.
    ///
    /// # Errors
    ///
    /// If it is anisotropic, has a border, or clamps the level of detail.
    pub fn sampler(
        device: &wgpu::Device,
        descriptor: &wgpu::SamplerDescriptor,
    ) -> Result<wgpu::Buffer, Error> {
        pinned::sampler(device, descriptor)
            .map_err(|what| Error::Usage(format!("cannot pin {what}")))
    }

    /// A pipeline of pinned shaders, which cull triangles in place of the driver.
    pub fn render_pipeline(
        device: &wgpu::Device,
        descriptor: &wgpu::RenderPipelineDescriptor,
    ) -> wgpu::RenderPipeline {
        pinned::render_pipeline(device, descriptor.clone())
    }
}
