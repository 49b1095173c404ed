//! A planet's ground, as the passes get it.

use std::sync::Arc;

use crate::uniforms::{Globe, Layer, Patch};
use crate::{Filter, Sampler, Texture, Wrap};

/// What the terrain pass generates.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// The planet's size, and where positions are measured from.
    pub globe: Globe,
    /// Its noise graph, in order. There is at least one layer.
    pub layers: Arc<[Layer]>,
    /// The vertices of each follow those of the last.
    pub patches: Vec<Patch>,
}

/// Makes a material a patch's, for a draw with [`Deform::Terrain`](crate::Deform::Terrain). Its maps then hold:
///
/// | Slot | Holds |
/// |---|---|
/// | Base colour | The colour; then 1 on land, and 0 on water |
/// | Normal | The normal, on the planet's own axes |
/// | Occlusion | The share of the sky, the share of the sun, how rocky it is, and the height |
/// | Emission | The light that comes up from within ice or lava |
#[derive(Clone, Debug, PartialEq)]
pub struct Soil {
    /// Sixteen Wang tiles, if it is near enough for them to show. A texel has the tone of rock, that
    /// of loose ground, and a slope across and down, each about a half.
    pub tiles: Option<Arc<Texture>>,
    /// The heights that 0 and 1 stand for in its map, in the thickness of one stratum.
    pub strata: [f32; 2],
}

impl Soil {
    /// How the tiles are read. They lie in their atlas as they might on the ground, so it can wrap.
    pub const SAMPLER: Sampler = Sampler {
        wrap: [Wrap::Repeat; 2],
        magnify: Filter::Linear,
        minify: Filter::Linear,
        mips: None,
    };
}
