//! What a bake can be asked for, and why it may be refused.

use std::ops::RangeInclusive;

use twinpass_scene::baked::SunFrame;

use super::limits::{REACH_M, TEXELS_PER_M};
use crate::OverLimit;

/// How finely to bake light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The lightmap's density, from 0.001 to 2,000. With none, as high as fits the atlas.
    pub texels_per_m: Option<f64>,
    /// The most that the atlas may be each way, from 16 to 4,096 texels.
    pub side: u32,
    /// The paths from each texel, from 1 to 65,536. A power of two is the least noisy.
    pub rays: u32,
    /// How many surfaces light may reflect from, up to 64. At 0 only the sky and what glows count.
    pub bounces: u32,
    /// The most that probes are apart, from a micrometre to 1,000 km. With none, there are about 4,000.
    pub probe_spacing_m: Option<f64>,
    /// The width and height of the map that shades moving things, from 16 to 4,096 texels.
    pub sun_map_side: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            texels_per_m: None,
            side: 1024,
            rays: 64,
            bounces: 8,
            probe_spacing_m: None,
            sun_map_side: 1024,
        }
    }
}

/// Why light can't be baked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LightError {
    /// An option is out of its range.
    #[error("{what} is {value}; it must be from {} to {}", range.start(), range.end())]
    Option {
        /// Which.
        what: &'static str,
        /// What it was.
        value: f64,
        /// What it may be.
        range: RangeInclusive<f64>,
    },
    /// The scene is too large.
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    /// The object of this number is too far away, or its place is no number.
    #[error(
        "object {0} reaches over {REACH_M} m from the scene's anchor; move it or scale it down"
    )]
    TooFar(usize),
    /// Nothing stands still.
    #[error("it has nothing to bake: all of it is animated, simulated, pliant or blended")]
    NothingStatic,
}

impl Options {
    /// # Errors
    /// The first option that is out of its range.
    pub fn check(&self) -> Result<(), LightError> {
        let sides = f64::from(SunFrame::LEAST_SIDE)..=4096.0;
        let options = [
            ("the count of texels to a metre", self.texels_per_m, 1e-3..=TEXELS_PER_M),
            ("the atlas's side", Some(self.side.into()), sides.clone()),
            ("the count of rays", Some(self.rays.into()), 1.0..=65536.0),
            ("the count of bounces", Some(self.bounces.into()), 0.0..=64.0),
            ("the probes' spacing", self.probe_spacing_m, 1e-6..=1e6),
            ("the sun map's side", Some(self.sun_map_side.into()), sides),
        ];
        options.into_iter().try_for_each(|(what, value, range)| match value {
            Some(value) if !range.contains(&value) => {
                Err(LightError::Option { what, value, range })
            }
            _ => Ok(()),
        })
    }
}
