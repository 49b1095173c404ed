//! Where a cascade's texels lie in the sun's space, as its frame tells receivers.

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4, Vec2, Vec4, dvec2};
use rayon::prelude::*;
use twinpass_frame::uniforms::Lookup;
use twinpass_picture::Picture;

use super::triangle::Triangle;

/// The filter is a tent that falls to nothing this far from its middle, along each axis.
pub(super) const TENT_TEXELS: f64 = 2.0;

/// One cascade.
pub(super) struct Chart {
    pub lookup: Lookup,
    /// To a column, a row and a depth.
    pub map_from_sun: DAffine3,
    pub sun_from_map: DAffine3,
    pub texel_m: f64,
}

impl Chart {
    /// `eye`, in the sun's space, is what the lookup's positions are relative to.
    pub fn new(lookup: &Lookup, sun_from_world: DMat3, eye: DVec3) -> Self {
        let [x, y, z] = lookup.map_from_world.map(|row| Vec4::from(row).as_dvec4());
        let map_from_world = DAffine3::from_mat4(DMat4::from_cols(x, y, z, DVec4::W).transpose());
        let map_from_sun = map_from_world
            * DAffine3::from_mat3(sun_from_world.transpose())
            * DAffine3::from_translation(-eye);
        let texel_m = x.truncate().length().recip();
        Self { lookup: *lookup, map_from_sun, sun_from_map: map_from_sun.inverse(), texel_m }
    }

    pub fn end_m(&self) -> f64 {
        self.lookup.end_m.into()
    }

    /// Those of its texels at whose centre `holds` is true, in reading order.
    pub fn texels(&self, holds: impl Fn(DVec2) -> bool + Sync) -> Vec<[u32; 2]> {
        let ([left, top], side) = (self.lookup.first.map(|it| it as u32), self.lookup.side as u32);
        let is_found = |&[x, y]: &[u32; 2]| holds(dvec2(x.into(), y.into()) + 0.5);
        let row = |y| Vec::from_iter((left..left + side).map(|x| [x, y]).filter(is_found));
        (top..top + side).into_par_iter().flat_map_iter(row).collect()
    }

    /// The centres of the sixteen texels under a filter at `place` on the map, the outermost first.
    pub fn taps(place: DVec2) -> [DVec2; 16] {
        const OFFSETS: [f64; 4] = [-1.0, 2.0, 0.0, 1.0];
        const ORDER: [usize; 16] = [0, 5, 1, 4, 2, 7, 8, 13, 3, 6, 9, 12, 10, 11, 14, 15];
        let before = (place - 0.5).floor() + 0.5;
        ORDER.map(|tap| before + dvec2(OFFSETS[tap % 4], OFFSETS[tap / 4]))
    }

    /// Every triangle that a rasterizer may make of this one, once it has clipped it to the box.
    /// Both they and it are measured from `origin`.
    pub fn pieces(&self, triangle: Triangle, origin: DVec3) -> Vec<Triangle> {
        let low = Vec2::from(self.lookup.first).as_dvec2().extend(0.0);
        let high = (low + f64::from(self.lookup.side)).with_z(1.0);
        let mut corners = triangle.0.to_vec();
        for (wall, sign, axis) in (0..3).flat_map(|axis| [(low, 1.0, axis), (high, -1.0, axis)]) {
            let room = |at| sign * (self.map_from_sun.transform_point3(origin + at) - wall)[axis];
            let kept = |at: usize| {
                let (from, to) = (corners[at], corners[(at + 1) % corners.len()]);
                let crossing = from.lerp(to, room(from) / (room(from) - room(to)));
                let crosses = (room(from) < 0.0) != (room(to) < 0.0);
                [(room(from) >= 0.0).then_some(from), crosses.then_some(crossing)]
            };
            corners = (0..corners.len()).flat_map(kept).flatten().collect();
        }
        let pairs = (0..corners.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let triples = pairs.flat_map(|(a, b)| (0..b).map(move |c| [a, b, c]));
        triples.map(|triple| Triangle(triple.map(|at| corners[at]))).collect()
    }

    /// The depth that `map` holds at `place`, if that is in this cascade.
    #[inline]
    pub fn depth(&self, map: &Picture, place: DVec2) -> Option<f64> {
        let within = place - Vec2::from(self.lookup.first).as_dvec2();
        let is_inside =
            within.min_element() >= 0.0 && within.max_element() < self.lookup.side.into();
        let at = || (place.y as u32 * map.size[0] + place.x as u32) as usize;
        is_inside.then(|| f32::from_bits(map.words[at()]).into())
    }
}
