//! The sun map: the static world's shadows, for whatever has no lightmap to hold them.

use glam::{DMat3, DVec2, DVec3, DVec4};
use rayon::prelude::*;
use twinpass_frame::SunMap;
use twinpass_frame::uniforms::Lookup;

use crate::Bounds;

/// The empty texels on each side. A filter that is clamped to the map reads only those, so all is
/// lit beyond it.
const MARGIN_TEXELS: u32 = 4;

/// A square that faces the sun, over all that is static.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SunFrame {
    /// Of unit length.
    pub towards_sun: DVec3,
    /// The square's middle, which is above every static surface. Heights are measured from it.
    pub centre: DVec3,
    /// The width of a texel; above zero.
    pub texel_m: f64,
    /// The width and height, in texels.
    pub side: u32,
}

impl SunFrame {
    /// The fewest texels that a side may have.
    pub const LEAST_SIDE: u32 = 4 * MARGIN_TEXELS;
    /// How far a receiver is lifted along its normal, as a cascade does by default.
    pub const LIFT_TEXELS: f64 = 1.25;
    /// How far it is moved towards the sun.
    pub const BIAS_TEXELS: f64 = 0.25;

    /// The square of `side` texels that holds `points`, as the sun sees them.
    pub fn round(points: impl IntoIterator<Item = DVec3>, towards_sun: DVec3, side: u32) -> Self {
        let (towards_sun, side) = (towards_sun.normalize_or(DVec3::Y), side.max(Self::LEAST_SIDE));
        let world_from_sun = axes(towards_sun);
        let outline = Bounds::of(points.into_iter().map(|it| world_from_sun.transpose() * it));
        let outline = if outline.is_empty() { Bounds::of([DVec3::ZERO]) } else { outline };
        let width_m = (outline.high - outline.low).truncate().max_element().max(1e-6);
        let texel_m = width_m / f64::from(side - 2 * MARGIN_TEXELS);
        let centre = world_from_sun * outline.centre().with_z(outline.high.z + texel_m);
        Self { towards_sun, centre, texel_m, side }
    }

    /// Makes the map, in parallel. `first_hit_m` is given a ray's origin and its direction, of unit
    /// length, and says how far it goes to the first static surface, whichever way that faces.
    pub fn trace(&self, first_hit_m: impl Fn(DVec3, DVec3) -> Option<f64> + Sync) -> SunMap {
        let (world_from_sun, side) = (axes(self.towards_sun), self.side);
        let height_m = |texel: u32| {
            let place = DVec2::new((texel % side).into(), (texel / side).into());
            let offset = (place + 0.5 - f64::from(side) / 2.0) * self.texel_m;
            let origin = self.centre + world_from_sun * offset.extend(0.0);
            first_hit_m(origin, -self.towards_sun).map_or(SunMap::NOTHING, |far_m| -far_m as f32)
        };
        SunMap { side, heights_m: (0..side * side).into_par_iter().map(height_m).collect() }
    }

    /// How a receiver reads the map, given its position relative to `eye`.
    pub fn lookup(&self, eye: DVec3) -> Lookup {
        let DMat3 { x_axis, y_axis, z_axis } = axes(self.towards_sun);
        let row = |axis: DVec3| axis.extend(axis.dot(eye - self.centre));
        let middle = DVec4::W * (f64::from(self.side) / 2.0);
        let [across, down] = [x_axis, y_axis].map(|axis| row(axis) / self.texel_m + middle);
        Lookup {
            map_from_world: [across, down, row(z_axis)].map(|row| row.as_vec4().to_array()),
            first: [0.0; 2],
            side: self.side as f32,
            slope_m: (self.texel_m * self.texel_m) as f32,
            end_m: 0.0,
            fade_per_m: 0.0,
            lift_m: (Self::LIFT_TEXELS * self.texel_m) as f32,
            bias_m: (Self::BIAS_TEXELS * self.texel_m) as f32,
        }
    }
}

/// The directions of the map's columns, its rows and its heights.
fn axes(towards_sun: DVec3) -> DMat3 {
    let level = DVec3::Y.cross(towards_sun).normalize_or(DVec3::X);
    DMat3::from_cols(level, towards_sun.cross(level), towards_sun)
}
