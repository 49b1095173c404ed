//! Where light probes stand.

use glam::{DVec3, UVec3};
use twinpass_frame::Probes;

use super::halves;

/// A surface reads the probes this share of their least spacing out from itself. More would hide
/// what is near, and less would let a probe behind a wall show through it.
const LIFT_SPACINGS: f64 = 0.25;

/// Probes in rows along the axes. Beyond them, the nearest serve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProbeGrid {
    /// The position of the one with the least coordinates.
    pub first: DVec3,
    /// From each to the next along each axis; above zero.
    pub spacing_m: DVec3,
    /// How many there are along each axis; at least one.
    pub counts: [u32; 3],
}

impl ProbeGrid {
    /// Each probe's position: x runs fastest, then z, then y.
    pub fn positions(&self) -> impl Iterator<Item = DVec3> + use<> {
        let Self { first, spacing_m, counts: [across, up, deep] } = *self;
        (0..across * up * deep).map(move |number| {
            let place = UVec3::new(number % across, number / across / deep, number / across % deep);
            first + place.as_dvec3() * spacing_m
        })
    }

    /// The texture of these probes, given in the order of their [`positions`](Self::positions). Each
    /// has a row for red, green and blue, whose dot product with `(normal, 1)` is irradiance over π.
    pub fn probes(&self, rows: &[[[f32; 4]; 3]]) -> Probes {
        let layer = |colour: usize| rows.iter().map(move |probe| halves(probe[colour]));
        Probes { counts: self.counts, texels: (0..3).flat_map(layer).collect() }
    }

    pub(super) fn lift_m(&self) -> f64 {
        LIFT_SPACINGS * self.spacing_m.min_element()
    }
}
