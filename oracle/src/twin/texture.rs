//! A texture and its sampler, for a twin to read.

use twinpass_maths::lanes::Bits;
use twinpass_maths::sampling::{self, Filter, Sampler, Wrap};
use twinpass_maths::vector;
use twinpass_raster::convert;
use wgpu::{AddressMode, FilterMode, MipmapFilterMode};

use super::maths::{Vec2, Vec4, clamp, vec2};
use crate::{Error, Texels};

/// A 2D texture with the sampler that filters it, in the built-in adapter's arithmetic.
#[derive(Clone, Debug)]
pub struct Texture {
    levels: Levels,
    sampler: Sampler,
    /// The least and the greatest level of detail.
    lod: [f32; 2],
}

#[derive(Clone, Debug)]
struct Levels(Vec<Texels>);

impl Texture {
    /// `levels` are the mip levels, the largest first: from [`Texels::from_bytes`], or an earlier
    /// pass's [output](crate::Capture::output).
    ///
    /// # Errors
    ///
    /// If the levels aren't a mip chain, or the sampler is anisotropic, compares or has a border.
    pub fn new(levels: &[Texels], sampler: &wgpu::SamplerDescriptor) -> Result<Self, Error> {
        let refuse = |cause: &str| Error::Usage(format!("a twin's texture {cause}"));
        let first = levels.first().ok_or_else(|| refuse("needs at least one level"))?;
        for (number, level) in (0..).zip(levels) {
            let size @ [width, height] = first.size().map(|it| it.unbounded_shr(number).max(1));
            if (level.size(), level.format(), level.layers()) != (size, first.format(), 1) {
                let format = first.format();
                return Err(refuse(&format!(
                    "needs one layer of {width}x{height} {format:?} as level {number}, not {level:?}"
                )));
            }
        }
        if sampler.anisotropy_clamp > 1 || sampler.compare.is_some() {
            return Err(refuse("has no anisotropy or comparison: build those from `load`"));
        }
        let wrap = |mode| match mode {
            AddressMode::Repeat => Ok(Wrap::Repeat),
            AddressMode::MirrorRepeat => Ok(Wrap::Mirror),
            AddressMode::ClampToEdge => Ok(Wrap::Clamp),
            AddressMode::ClampToBorder => Err(refuse("has no border colour")),
        };
        let filter = |is_linear| if is_linear { Filter::Linear } else { Filter::Nearest };
        Ok(Self {
            levels: Levels(levels.into()),
            lod: [sampler.lod_min_clamp, sampler.lod_max_clamp],
            sampler: Sampler {
                wrap: [wrap(sampler.address_mode_u)?, wrap(sampler.address_mode_v)?],
                magnify: filter(sampler.mag_filter == FilterMode::Linear),
                minify: filter(sampler.min_filter == FilterMode::Linear),
                mips: Some(filter(sampler.mipmap_filter == MipmapFilterMode::Linear)),
            },
        })
    }

    /// WGSL's `textureLoad`. Out of range, it gives zeros. An integer comes as its bits.
    pub fn load(&self, [x, y]: [i32; 2], level: u32) -> Vec4 {
        self.levels.at([x, y].map(i32::cast_unsigned), level)
    }

    /// WGSL's `textureSampleLevel`.
    pub fn sample_level(&self, uv: Vec2, lod: f32) -> Vec4 {
        let lod = clamp(lod, self.lod[0], self.lod[1]);
        sampling::sample(&self.levels, Bits(self.sampler.to_bits()), uv, lod)
    }

    /// WGSL's `textureSampleGrad`.
    pub fn sample_grad(&self, uv: Vec2, dx: Vec2, dy: Vec2) -> Vec4 {
        self.sample_level(uv, sampling::level_of_detail(&self.levels, dx, dy))
    }
}

impl Levels {
    fn at(&self, [x, y]: [u32; 2], level: u32) -> Vec4 {
        match self.0.get(level as usize).map(Texels::picture) {
            Some(picture) if x < picture.size[0] && y < picture.size[1] => {
                let texel = picture.texel(y as usize * picture.size[0] as usize + x as usize);
                convert::decode(picture.format, texel.words.map(Bits))
            }
            _ => Vec4::all(0.0),
        }
    }
}

impl sampling::Texels<f32> for Levels {
    fn size(&self) -> vector::Vec2<Bits> {
        let [width, height] = self.0[0].size();
        vec2(Bits(width), Bits(height))
    }

    fn levels(&self) -> Bits {
        Bits(self.0.len() as u32)
    }

    fn load(&self, Bits(x): Bits, Bits(y): Bits, Bits(level): Bits) -> Vec4 {
        self.at([x, y], level)
    }
}
