//! Samplers, in the reference sampler's terms.

use twinpass_maths::sampling::{self, Filter, Wrap};
use twinpass_raster::Compare;

use crate::wgt::{self, AddressMode, CompareFunction, FilterMode, MipmapFilterMode};

/// How a texture is filtered. A shader passes it on to a [`Bound`](super::Bound) texture.
#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    pub(super) wrap: [Wrap; 3],
    pub(super) magnify: Filter,
    pub(super) minify: Filter,
    pub(super) mips: Filter,
    /// The least and the greatest level of detail.
    pub(super) lod: [f32; 2],
    pub(super) compare: Compare,
    /// The most samples that are taken along a pixel's footprint.
    pub(super) anisotropy: u16,
}

impl Sampler {
    pub fn new(descriptor: &wgt::SamplerDescriptor<()>) -> Self {
        let wrap = |mode| match mode {
            AddressMode::Repeat => Wrap::Repeat,
            AddressMode::MirrorRepeat => Wrap::Mirror,
            AddressMode::ClampToEdge => Wrap::Clamp,
            AddressMode::ClampToBorder => unreachable!("the adapter offers no border colours"),
        };
        let filter = |linear| if linear { Filter::Linear } else { Filter::Nearest };
        Self {
            wrap: [descriptor.address_mode_u, descriptor.address_mode_v, descriptor.address_mode_w]
                .map(wrap),
            magnify: filter(descriptor.mag_filter == FilterMode::Linear),
            minify: filter(descriptor.min_filter == FilterMode::Linear),
            mips: filter(descriptor.mipmap_filter == MipmapFilterMode::Linear),
            lod: [descriptor.lod_min_clamp, descriptor.lod_max_clamp],
            compare: descriptor.compare.map_or(Compare::Never, compare),
            anisotropy: descriptor.anisotropy_clamp,
        }
    }

    /// What makes this sampler. Only its shader knows whether it `compares`.
    pub fn descriptor<L: Default>(&self, compares: bool) -> wgt::SamplerDescriptor<L> {
        use CompareFunction::*;
        let [address_mode_u, address_mode_v, address_mode_w] = self.wrap.map(|wrap| match wrap {
            Wrap::Repeat => AddressMode::Repeat,
            Wrap::Mirror => AddressMode::MirrorRepeat,
            Wrap::Clamp => AddressMode::ClampToEdge,
        });
        let [mag_filter, min_filter] = [self.magnify, self.minify].map(|filter| match filter {
            Filter::Nearest => FilterMode::Nearest,
            Filter::Linear => FilterMode::Linear,
        });
        let functions = [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always];
        wgt::SamplerDescriptor {
            label: L::default(),
            address_mode_u,
            address_mode_v,
            address_mode_w,
            mag_filter,
            min_filter,
            mipmap_filter: match self.mips {
                Filter::Nearest => MipmapFilterMode::Nearest,
                Filter::Linear => MipmapFilterMode::Linear,
            },
            lod_min_clamp: self.lod[0],
            lod_max_clamp: self.lod[1],
            compare: functions.into_iter().find(|&it| compares && compare(it) == self.compare),
            anisotropy_clamp: self.anisotropy,
            border_color: None,
        }
    }

    /// Whether it ever mixes texels.
    pub fn filters(&self) -> bool {
        [self.magnify, self.minify, self.mips].contains(&Filter::Linear)
    }

    /// The reference sampler that does just the same to a texture of up to this many levels, or
    /// else what no such sampler does.
    pub fn exactly(&self, levels: u32) -> Result<sampling::Sampler, &'static str> {
        match self.lod {
            _ if self.anisotropy > 1 => Err("anisotropic filtering: set `anisotropy_clamp` to 1"),
            [0.0, 0.0] => {
                Ok(sampling::Sampler { minify: self.magnify, mips: None, ..self.plain() })
            }
            [0.0, most] if most >= (levels - 1) as f32 => Ok(self.plain()),
            _ => Err("a sampler that clamps the level of detail: leave the levels out of the view"),
        }
    }

    /// What a pinned shader takes in its place, for a texture of up to this many levels, or else
    /// what about it can't be pinned.
    pub fn pinned(&self, levels: u32) -> Result<[u32; 4], &'static str> {
        let passes = |reference: f32, texel| self.compare.test(reference, texel);
        Ok(twinpass_wgsl::sampler_words(self.exactly(levels)?, self.wrap[2], passes))
    }

    /// The part that the reference sampler knows.
    #[inline(always)]
    pub(super) fn plain(&self) -> sampling::Sampler {
        let Self { wrap: [u, v, _], magnify, minify, mips, .. } = *self;
        sampling::Sampler { wrap: [u, v], magnify, minify, mips: Some(mips) }
    }
}

/// The rasterizer's name for a comparison.
pub fn compare(function: CompareFunction) -> Compare {
    match function {
        CompareFunction::Never => Compare::Never,
        CompareFunction::Less => Compare::Less,
        CompareFunction::Equal => Compare::Equal,
        CompareFunction::LessEqual => Compare::LessEqual,
        CompareFunction::Greater => Compare::Greater,
        CompareFunction::NotEqual => Compare::NotEqual,
        CompareFunction::GreaterEqual => Compare::GreaterEqual,
        CompareFunction::Always => Compare::Always,
    }
}
