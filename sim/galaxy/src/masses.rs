//! The initial mass function, and the band of it that each layer holds.
//!
//! It is Kroupa's: stars are born in numbers that go as the mass to the power −1.3 up to half a
//! sun, and −2.3 above that.

use std::sync::LazyLock;

use crate::dice::lerp;
use crate::id::LAYERS;

/// The borders of the layers' bands. The heavier stars are, the rarer, so they get larger sectors.
pub const BORDERS_SUNS: [f64; LAYERS as usize + 1] =
    [0.08, KNEE_SUNS, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 120.0];

const KNEE_SUNS: f64 = 0.5;

/// One layer's masses. Within it, the count of heavier stars is linear in `(mass / knee)^-slope`.
struct Band {
    slope: f64,
    /// That power at each end.
    ends: [f64; 2],
}

static BANDS: LazyLock<[Band; LAYERS as usize]> = LazyLock::new(|| {
    std::array::from_fn(|layer| {
        let slope = if layer == 0 { 0.3 } else { 1.3 };
        Band {
            slope,
            ends: [0, 1].map(|end| libm::pow(BORDERS_SUNS[layer + end] / KNEE_SUNS, -slope)),
        }
    })
});

impl Band {
    fn stars(&self) -> f64 {
        (self.ends[0] - self.ends[1]) / self.slope
    }
}

/// Of the stars in this layer and those below it, the share that are in this one.
pub fn share_of(layer: u32) -> f64 {
    let bands = &BANDS[..=layer as usize];
    bands[layer as usize].stars() / bands.iter().map(Band::stars).sum::<f64>()
}

/// The mass that `rank` of a layer's stars are lighter than.
pub fn birth_suns(layer: u32, rank: f64) -> f64 {
    let Band { slope, ends: [light, heavy] } = BANDS[layer as usize];
    KNEE_SUNS * libm::pow(lerp(light, heavy, rank), -1.0 / slope)
}

/// The layer whose band is nearest to a mass.
pub fn layer_of(birth_suns: f64) -> u32 {
    BORDERS_SUNS[1..LAYERS as usize].partition_point(|&border| border <= birth_suns) as u32
}
