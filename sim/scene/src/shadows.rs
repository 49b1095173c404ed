//! The sun's shadows: what a scene asks for, and the cascades that are fitted to a camera.
//!
//! A cascade serves a range of distances from the camera. Its map is a square round the sphere that
//! holds that part of the view. The sphere's size doesn't depend on where the camera stands or
//! looks, and the square moves by whole texels, so a still caster always covers the same texels.

mod prism;
#[cfg(test)]
mod tests;

use bytemuck::Zeroable;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};
use twinpass_frame::Area;
use twinpass_frame::uniforms::{self, Lookup, MAX_CASCADES};

use crate::{Bounds, Camera};

/// Four cascades across and four panes down must fit a texture of 8,192 texels.
const SIDES: [u32; 2] = [32, 2048];
/// Between these, the square of a distance is an ordinary `f32`.
const REACHES_M: [f64; 2] = [1e-6, 1e12];
/// At 1.25 or more, each cascade has a stretch of its own between its two blends.
const GROWTHS: [f64; 2] = [1.25, 100.0];
const MOST_LIFT_TEXELS: f64 = 4.0;
const MOST_SINK_ERRORS: f64 = 100.0;
/// What a map keeps beyond its receivers, on every side: the filter's two texels, the half that
/// snapping may take, and the greatest lift.
const MARGIN_TEXELS: f64 = 2.5 + MOST_LIFT_TEXELS;
/// A map that is fitted to the world grows in steps, this many to each doubling, so that a world
/// whose bounds move a little keeps its texels.
const STEPS_PER_DOUBLING: f64 = 4.0;

/// How the sun casts shadows. A value outside its range counts as the nearest within it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadows {
    /// How many cascades a pane has, from 1 to 4. One that holds the whole world is the last.
    pub cascades: u32,
    /// The distance from the camera at which shadows have faded out.
    pub reach_m: f64,
    /// How many times farther each cascade reaches than the one before, from 1.25 to 100.
    pub growth: f64,
    /// The width and height of a cascade's map, from 32 to 2,048 texels.
    pub side: u32,
    /// How far a receiver is moved towards the sun, which is the same in every cascade.
    pub bias_m: f64,
    /// How far it is lifted along its normal, in the width that a texel has in the world, up to 4.
    /// It covers what the surface does within the filter that its normal doesn't foretell.
    pub lift_texels: f64,
    /// How far a light level is moved away from the sun, in multiples of its error, up to 100. At
    /// 1.5 even its worst bulge stays under the full mesh, wherever the sun is over 42° above that.
    /// More would part shadows from their casters' feet.
    pub sink_errors: f64,
}

/// A pane's cascades.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// How receivers read them.
    pub lookup: uniforms::Shadows,
    /// How casters are drawn into them, nearest first.
    pub cascades: Vec<Cascade>,
}

/// One square of the shadow map, and the box that it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cascade {
    /// Its texels.
    pub area: Area,
    /// Where its casters are measured from, relative to the anchor. It is near the box, and moves
    /// only when the box has gone its own width.
    pub origin: DVec3,
    /// From positions relative to that origin. It is affine, and depth grows towards the sun.
    pub clip_from_world: DMat4,
}

impl Default for Shadows {
    /// For a scene of people and buildings: cascades end at 13, 40 and 120 m.
    fn default() -> Self {
        Self {
            cascades: 3,
            reach_m: 120.0,
            growth: 3.0,
            side: 1024,
            bias_m: 0.01,
            lift_texels: 1.25,
            sink_errors: 1.5,
        }
    }
}

impl Shadows {
    /// A cascade gives way to the next over this last share of the distance to its end.
    pub const BLEND: f64 = 0.15;

    /// For a model of any size that is seen from outside: one cascade, which closes in on the
    /// world's bounds.
    pub fn for_model(bounds: Bounds) -> Self {
        let size_m = if bounds.is_empty() { 1.0 } else { bounds.high.distance(bounds.low) };
        Self { cascades: 1, reach_m: size_m * 1e3, bias_m: size_m * 5e-4, ..Self::default() }
    }

    /// How far to move a caster away from the sun, if it may lie `error_m` from its full mesh.
    pub fn sink_m(&self, error_m: f64) -> f64 {
        self.clamped().sink_errors * error_m
    }

    /// These settings, each within its range. NaN counts as the least.
    #[must_use]
    pub fn clamped(self) -> Self {
        let within = |value: f64, [least, most]: [f64; 2]| value.max(least).min(most);
        Self {
            cascades: self.cascades.clamp(1, MAX_CASCADES as u32),
            reach_m: within(self.reach_m, REACHES_M),
            growth: within(self.growth, GROWTHS),
            side: self.side.clamp(SIDES[0], SIDES[1]),
            bias_m: within(self.bias_m, [0.0, REACHES_M[1]]),
            lift_texels: within(self.lift_texels, [0.0, MOST_LIFT_TEXELS]),
            sink_errors: within(self.sink_errors, [0.0, MOST_SINK_ERRORS]),
        }
    }

    /// The cascades of the pane that `camera` draws, in that `row` of the map. The camera's position
    /// and `world`, which holds all that casts or receives, are relative to the anchor.
    pub fn fit(
        &self,
        camera: &Camera,
        pane: Area,
        row: u32,
        towards_sun: DVec3,
        world: Bounds,
    ) -> Fit {
        let (settings, sun_from_world) = (self.clamped(), sun_from_world(towards_sun));
        let world = if world.is_empty() { Bounds::of([DVec3::ZERO]) } else { world };
        let outline = Bounds::of(world.corners().map(|corner| sun_from_world * corner));
        let whole_world = Disc::round(outline);

        let mut fit = Fit { lookup: Zeroable::zeroed(), cascades: Vec::new() };
        let mut start_m = 0.0;
        for column in 0..settings.cascades {
            let mut end_m = settings.end_m(column);
            let (ahead_m, radius_m) = sphere(camera, pane, start_m, end_m);
            let centre = sun_from_world * (camera.position + camera.forward * ahead_m);
            let mut disc = Disc { centre, radius_m, lowest_m: centre.z - radius_m };
            let holds_world = whole_world.radius_m <= radius_m;
            if holds_world {
                (disc, end_m) = (whole_world, settings.reach_m);
            }
            let origin = [column, row].map(|place| place * settings.side);
            let area = Area { origin, size: [settings.side; 2] };
            let map = Map::new(area, sun_from_world, disc, world);
            fit.lookup.cascades[column as usize] = map.lookup(&settings, camera.position, end_m);
            fit.cascades.push(map.cascade());
            fit.lookup.count += 1;
            if holds_world {
                break;
            }
            start_m = end_m * (1.0 - Self::BLEND);
        }
        fit
    }

    fn end_m(&self, cascade: u32) -> f64 {
        (cascade + 1..self.cascades).fold(self.reach_m, |end_m, _| end_m / self.growth)
    }
}

/// The sun's space: `x` is level, `y` runs up the map, and `z`, the height, points at the sun.
fn sun_from_world(towards_sun: DVec3) -> DMat3 {
    let z = towards_sun.normalize_or(DVec3::Y);
    let x = DVec3::Y.cross(z).normalize_or(DVec3::X);
    DMat3::from_cols(x, z.cross(x), z).transpose()
}

/// The least sphere round what any roll of the pane shows between two distances from the camera:
/// how far ahead its centre is, and its radius.
fn sphere(camera: &Camera, pane: Area, start_m: f64, end_m: f64) -> (f64, f64) {
    let size = DVec2::from(pane.size.map(|side| f64::from(side.max(1))));
    let tangent = libm::tan(camera.field_of_view_rad / 2.0) * size.length() / size.min_element();
    let to_corner = DVec2::new(1.0, tangent).normalize_or(DVec2::Y);
    // It passes through the far corners, and the near ones too unless that would take more.
    let ahead_m = ((start_m + end_m) / (2.0 * to_corner.x)).min(end_m * to_corner.x);
    (ahead_m, (to_corner * end_m).distance(DVec2::new(ahead_m, 0.0)))
}

/// Where a cascade's receivers are, in the sun's space.
#[derive(Clone, Copy)]
struct Disc {
    centre: DVec3,
    /// How far they may be from the centre, along either of the map's axes.
    radius_m: f64,
    /// The least height that one may have.
    lowest_m: f64,
}

impl Disc {
    fn round(outline: Bounds) -> Self {
        let radius_m = outline.half_size().truncate().max_element().max(REACHES_M[0]);
        let steps = (libm::log2(radius_m) * STEPS_PER_DOUBLING).ceil();
        let radius_m = libm::exp2(steps / STEPS_PER_DOUBLING);
        Self { centre: outline.centre(), radius_m, lowest_m: outline.low.z }
    }
}

/// A cascade's box, in the sun's space.
struct Map {
    area: Area,
    sun_from_world: DMat3,
    texel_m: f64,
    /// The middle of the far plane: a whole number of texels from the anchor, along both axes.
    base: DVec3,
    /// From the far plane to the near one.
    depth_m: f64,
}

impl Map {
    fn new(area: Area, sun_from_world: DMat3, disc: Disc, world: Bounds) -> Self {
        let half_side = f64::from(area.size[0]) / 2.0;
        let texel_m = disc.radius_m / (half_side - MARGIN_TEXELS);
        let middle = (disc.centre.truncate() / texel_m).round() * texel_m;

        let heights_m = prism::heights_m(sun_from_world, middle, half_side * texel_m, world);
        let [low_m, high_m] = heights_m.unwrap_or([disc.centre.z; 2]);
        // What lies under every receiver shadows none of them.
        let low_m = low_m.max(disc.lowest_m).min(high_m);
        let margin_m = MARGIN_TEXELS * texel_m;
        let (base, depth_m) = (middle.extend(low_m - margin_m), high_m - low_m + 2.0 * margin_m);
        Self { area, sun_from_world, texel_m, base, depth_m }
    }

    fn width_m(&self) -> f64 {
        f64::from(self.area.size[0]) * self.texel_m
    }

    /// From positions relative to `origin`, to `x` and `y` from the box's middle, times `scale`,
    /// and depth.
    fn rows(&self, origin: DVec3, scale: DVec2) -> [DVec4; 3] {
        let offset = self.sun_from_world * origin - self.base;
        let scale = scale.extend(1.0 / self.depth_m);
        [0, 1, 2].map(|axis| self.sun_from_world.row(axis).extend(offset[axis]) * scale[axis])
    }

    fn cascade(&self) -> Cascade {
        // While the origin stays, a vertex is rounded alike up to the last step, the map's offset.
        let stepped = (self.base / self.width_m()).round() * self.width_m();
        let origin = self.sun_from_world.transpose() * stepped;
        let [x, y, z] = self.rows(origin, DVec2::splat(2.0 / self.width_m()));
        let clip_from_world = DMat4::from_cols(x, y, z, DVec4::W).transpose();
        Cascade { area: self.area, origin, clip_from_world }
    }

    fn lookup(&self, settings: &Shadows, eye: DVec3, end_m: f64) -> Lookup {
        let first = DVec2::from(self.area.origin.map(f64::from));
        let middle = first + f64::from(settings.side) / 2.0;
        let [x, y, z] = self.rows(eye, DVec2::new(1.0, -1.0) / self.texel_m);
        let rows = [x + DVec4::W * middle.x, y + DVec4::W * middle.y, z];
        Lookup {
            map_from_world: rows.map(|row| row.as_vec4().to_array()),
            first: first.as_vec2().to_array(),
            side: settings.side as f32,
            slope_m: (self.texel_m * self.texel_m / self.depth_m) as f32,
            end_m: end_m as f32,
            fade_per_m: (1.0 / (end_m * Shadows::BLEND)) as f32,
            lift_m: (settings.lift_texels * self.texel_m) as f32,
            bias_m: settings.bias_m as f32,
        }
    }
}
