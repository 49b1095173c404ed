//! `baked-shadows`: any light that a bake lets through needs a ray that passes the static world, and
//! any shade a ray that doesn't, from as near as a texel of the bake can place it.

#[cfg(test)]
mod tests;

use std::f64::consts::{PI, SQRT_2};

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3};
use twinpass_scene::Shape;
use twinpass_scene::baked::{BakedLight, Role, SunFrame};

use super::casters::{Casters, Facet};
use super::chart::{Chart, TENT_TEXELS};
use super::tree::Shaft;
use super::{Receiver, Sun};

/// A bilinear sample reads texels up to √2 away, and one whose centre is off its surface, or buried
/// in another, stands for a point up to one more from there.
const FIELD_TEXELS: f64 = SQRT_2 + 1.0;
/// The sun map's filter, from where its receiver is lifted to.
const SUN_MAP_TEXELS: f64 = SQRT_2 * TENT_TEXELS + SunFrame::LIFT_TEXELS;
/// What stands less than this share of the reach off a surface is the surface itself.
const CLEARANCE: f64 = 1.0 / 64.0;
/// How many rays search a disc for light. Most searches end at the first.
const RAYS: u32 = 512;

/// What doesn't move, and how finely its shadows are baked.
pub(super) struct Statics<'a> {
    casters: Casters<'a>,
    sun_map: Chart,
    /// For each id less one, how far from a point its baked share may have been found.
    reaches_m: Vec<f64>,
}

impl<'a> Statics<'a> {
    pub fn new(sun: &Sun, baked: &BakedLight, shapes: &'a [Shape<'a>]) -> Self {
        let probed_m = SUN_MAP_TEXELS * baked.sun.texel_m;
        let reach_m = |shape: &Shape| match baked.role(shape.id) {
            Role::Mapped(area) => {
                let front_m = FIELD_TEXELS * texel_m(shape, area.size) + baked.penumbra_m / 2.0;
                if shape.material.double_sided { front_m.max(probed_m) } else { front_m }
            }
            Role::Probed | Role::Moving => probed_m,
        };
        Self {
            casters: Casters::of(sun, shapes.iter().filter(|it| baked.is_static(it.id))),
            sun_map: Chart::new(&baked.sun.lookup(DVec3::ZERO), sun.sun_from_world, DVec3::ZERO),
            reaches_m: shapes.iter().map(reach_m).collect(),
        }
    }

    /// Whether no rays account for the receiver's baked share.
    pub fn is_wrong(&self, receiver: &Receiver) -> bool {
        let reach_m = self.reaches_m.get((receiver.id as usize).wrapping_sub(1));
        // The sun lights nothing that faces away, whatever its share.
        let Some(&reach_m) = reach_m.filter(|_| receiver.normal.z >= Receiver::EDGE_ON) else {
            return false;
        };
        let share = receiver.baked_share;
        share > Receiver::STEP && !self.has_light(receiver, reach_m)
            || share < 1.0 - Receiver::STEP && !self.has_shade(receiver, reach_m)
    }

    /// A baker may read a mask at any level, so only what has none is sure to stop a ray.
    fn has_light(&self, receiver: &Receiver, reach_m: f64) -> bool {
        // From the disc's high side, or from a wall that rises beside it.
        let rise = receiver.slope().length() + 1.0;
        let is_clear = |offset: DVec2| {
            let lift_m = rise * (offset.length() + CLEARANCE * reach_m);
            let shaft = Shaft { foot: receiver.position + offset.extend(lift_m), radius_m: 0.0 };
            let stops = |it: Facet| !it.is_masked() && it.seen_from(shaft.foot).hit().is_some();
            !self.casters.any(shaft, |caster| caster.full().any(shaft, stops))
        };
        let spiral = (0..RAYS).map(f64::from).map(|ray| {
            let (sine, cosine) = libm::sincos(ray * PI * (3.0 - 5f64.sqrt()));
            DVec2::new(cosine, sine) * (reach_m * (ray / f64::from(RAYS)).sqrt())
        });
        let taps = self.taps(receiver).filter(|offset| offset.length() <= reach_m);
        spiral.chain(taps).any(is_clear)
    }

    /// Whether a surface stands over the disc, or curves out of the sun beside it.
    fn has_shade(&self, receiver: &Receiver, reach_m: f64) -> bool {
        let (&Receiver { position, normal, .. }, slope) = (receiver, receiver.slope());
        let floor = position + DVec3::Z * (CLEARANCE * reach_m);
        let lowest = position - DVec3::Z * (reach_m * slope.length().max(1.0));
        let shaft = Shaft { foot: lowest, radius_m: reach_m };
        let shades = |facet: Facet| {
            let turns_away = || facet.normal().z <= 0.0 && facet.normal().dot(normal) > 0.0;
            facet.seen_from(floor).over(slope).rises_within(reach_m)
                || turns_away() && facet.seen_from(lowest).rises_within(reach_m)
        };
        self.casters.any(shaft, |caster| caster.full().any(shaft, shades))
    }

    /// The way from the receiver to each ray that the sun map's filter reads, which may have passed
    /// through a gap that the spiral misses.
    fn taps(&self, receiver: &Receiver) -> impl Iterator<Item = DVec2> {
        let Chart { map_from_sun, sun_from_map, lookup, .. } = self.sun_map;
        let lifted = receiver.position + receiver.normal * f64::from(lookup.lift_m);
        let taps = Chart::taps(map_from_sun.transform_point3(lifted).truncate());
        let position = receiver.position;
        taps.into_iter()
            .map(move |tap| (sun_from_map.transform_point3(tap.extend(0.0)) - position).truncate())
    }
}

/// The most of an edge of `shape` that one texel of its lightmap spans.
fn texel_m(shape: &Shape, texels: [u32; 2]) -> f64 {
    let mesh = &shape.detail.levels[0].mesh;
    let position = |at: u32| Vec3::from(mesh.positions[at as usize]).as_dvec3();
    let place = |at: u32| Vec2::from(mesh.attributes[at as usize].uv[1]).as_dvec2();
    let span_m = |[from, to]: [u32; 2]| {
        let length_m = (shape.anchor_from_model.matrix3 * (position(to) - position(from))).length();
        length_m / ((place(to) - place(from)) * UVec2::from(texels).as_dvec2()).length().max(1.0)
    };
    let edges = mesh.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    edges.map(span_m).fold(0.0, f64::max)
}
