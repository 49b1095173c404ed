//! Choosing which texels of a texture to read.

use std::ops::Range;

use twinpass_picture::Format;
use wgpu::TextureAspect;

use crate::{Error, texels};

/// Nothing larger is read at once: 4 GiB, as 32-bit words.
const MAX_WORDS: usize = 1 << 30;

/// A part of a texture, for [`Gpu::read`](crate::Gpu::read).
///
/// ```no_run
/// # fn test(gpu: &twinpass::Gpu, shadow_maps: &wgpu::Texture) -> Result<(), twinpass::Error> {
/// let second_cascade = gpu.read(twinpass::Part::of(shadow_maps).layer(1))?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Part<'a> {
    pub(super) texture: &'a wgpu::Texture,
    mip_level: u32,
    layer: Option<u32>,
    stencil: bool,
}

impl<'a> Part<'a> {
    /// Every layer and sample of the first mip level. Of depth and stencil, the depth.
    pub fn of(texture: &'a wgpu::Texture) -> Self {
        Self { texture, mip_level: 0, layer: None, stencil: false }
    }

    /// This mip level instead.
    pub fn mip(self, mip_level: u32) -> Self {
        Self { mip_level, ..self }
    }

    /// Only this array layer, face of a cube, or slice of a 3D texture.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// The stencil instead of the depth.
    pub fn stencil(self) -> Self {
        Self { stencil: true, ..self }
    }

    /// What it comes to, if the texture has it.
    pub(super) fn planes(self) -> Result<Planes<'a>, Error> {
        let Self { texture, mip_level, layer, stencil } = self;
        let (stored, levels) = (texture.format(), texture.mip_level_count());
        let refuse = |cause: String| {
            let (width, height) = (texture.width(), texture.height());
            Error::Usage(format!("a {width}x{height} {stored:?} texture {cause}"))
        };
        if mip_level >= levels {
            return Err(refuse(format!(
                "has no mip level {mip_level}: its last is {}",
                levels - 1
            )));
        }
        let size = texture.size().mip_level_size(mip_level, texture.dimension());
        let layers = match (layer, size.depth_or_array_layers) {
            (None, count) => 0..count,
            (Some(layer), count) if layer < count => layer..layer + 1,
            (Some(layer), count) => {
                return Err(refuse(format!("has no layer {layer}: its last is {}", count - 1)));
            }
        };
        let aspect = match stencil {
            true => TextureAspect::StencilOnly,
            false if stored.has_depth_aspect() => TextureAspect::DepthOnly,
            false => TextureAspect::All,
        };
        let format = texels::format_of(stored, aspect).ok_or_else(|| {
            refuse(
                if stencil { "has no stencil" } else { "has planes, which can't be read" }.into(),
            )
        })?;
        let size = [size.width, size.height];
        let planes = Planes { texture, mip_level, layers, aspect, format, size };
        if planes.words() > MAX_WORDS {
            return Err(refuse("is above the limit of 4 GiB: read it a layer at a time".into()));
        }
        Ok(planes)
    }
}

impl<'a> From<&'a wgpu::Texture> for Part<'a> {
    fn from(texture: &'a wgpu::Texture) -> Self {
        Self::of(texture)
    }
}

/// A part that exists: a flat picture for each sample of each layer.
#[derive(Clone)]
pub(super) struct Planes<'a> {
    pub texture: &'a wgpu::Texture,
    pub mip_level: u32,
    pub layers: Range<u32>,
    pub aspect: TextureAspect,
    /// How the texels are held once they are read.
    pub format: Format,
    /// The size of each.
    pub size: [u32; 2],
}

impl Planes<'_> {
    pub fn count(&self) -> u32 {
        self.layers.len() as u32 * self.texture.sample_count()
    }

    pub fn words(&self) -> usize {
        let factors = [self.size[0], self.size[1], self.count()];
        factors.iter().fold(self.format.words(), |words, &it| words.saturating_mul(it as usize))
    }

    /// Whether a copy to a buffer is allowed, and gives texels.
    pub fn can_be_copied(&self) -> bool {
        let stored = self.texture.format();
        self.texture.sample_count() == 1
            && !stored.is_compressed()
            && stored.block_copy_size(Some(self.aspect)).is_some()
    }
}
