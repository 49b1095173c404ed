//! The sun's shadow on a plot, as the signed distance to its edge.
//!
//! Rays from the lattice find the cells that the edge crosses, bisection finds where, and marching
//! squares join those points. A straight edge then stays straight under a bilinear lookup, at any
//! angle and far below a texel.

use glam::{UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::lattice::{Lattice, PER_TEXEL, Spot, places};
use crate::light::layout::flat::along;
use crate::light::trace::{Ray, World};

/// Distances stop growing here.
pub const RANGE_TEXELS: f32 = 4.0;
/// Each halves what is left of half a texel.
const BISECTIONS: u32 = 5;
/// A shorter piece of the edge doesn't tell which way it runs.
const LEAST_TEXELS: f32 = 0.15;
/// Neighbours that are farther apart in the world belong to different islands of a mesh's own layout.
const APART_TEXELS: f32 = 3.0;

/// A straight piece of the shadow's edge.
struct Piece {
    ends: [Vec2; 2],
    /// Across it, of unit length.
    to_light: Vec2,
}

struct Survey<'a> {
    lattice: &'a Lattice<'a>,
    world: &'a World<'a>,
    to_sun: Vec3,
    /// For each point of the lattice that has a spot.
    is_lit: Vec<Option<bool>>,
}

/// For each texel that has a spot, in reading order, the distance in texels: negative in shade.
pub fn field(lattice: &Lattice, world: &World, to_sun: Vec3) -> Vec<Option<f32>> {
    let mut survey = Survey { lattice, world, to_sun, is_lit: Vec::new() };
    let points = Vec::from_iter(places(lattice.counts));
    let shines = |&point| Some(survey.shines_on(lattice.spot(world, point)?));
    survey.is_lit = points.par_iter().map(shines).collect();
    let is_lit = |&point| Some(survey.lit(point)? || survey.is_just_buried(point));
    survey.is_lit = points.par_iter().map(is_lit).collect();
    let pieces: Vec<Piece> = points.par_iter().flat_map_iter(|&it| survey.pieces(it)).collect();

    let size = lattice.plot.size;
    let spots =
        Vec::from_iter(places(size).map(|it| Some(lattice.spot(world, it * PER_TEXEL)?.place)));
    let mut nearest = vec![(RANGE_TEXELS, Vec2::ZERO); spots.len()];
    for Piece { ends: [from, to], to_light } in pieces {
        let first = (from.min(to) - RANGE_TEXELS - 1.0).as_uvec2();
        let end = (from.max(to) + RANGE_TEXELS + 2.0).as_uvec2().min(size);
        for texel in places(end.saturating_sub(first)).map(|it| first + it) {
            let at = (texel.y * size.x + texel.x) as usize;
            let Some(place) = spots[at] else { continue };
            let distance = place.distance(from.lerp(to, along(from - place, to - place)));
            if distance < nearest[at].0 {
                nearest[at] = (distance, to_light);
            }
        }
    }
    let texels = places(size).zip(spots).zip(nearest);
    let signed = texels.map(|((texel, place), (distance, to_light))| {
        let here = if survey.lit(texel * PER_TEXEL)? { distance } else { -distance };
        // A texel beyond the chart's rim carries the slope on, so the edge meets the rim unbent.
        let beyond = to_light.dot(texel.as_vec2() + 0.5 - place?);
        Some((here + beyond).clamp(-RANGE_TEXELS, RANGE_TEXELS))
    });
    signed.collect()
}

impl Survey<'_> {
    fn shines_on(&self, Spot { site, .. }: Spot) -> bool {
        site.face.dot(self.to_sun) > 0.0
            && !self.world.fixed_blocks(Ray::endless(site.point, self.to_sun))
    }

    fn lit(&self, point: UVec2) -> Option<bool> {
        let counts = self.lattice.counts;
        point.cmplt(counts).all().then(|| self.is_lit[(point.y * counts.x + point.x) as usize])?
    }

    /// The spots of two points, if they are neighbours in the world too.
    fn pair(&self, points: [UVec2; 2]) -> Option<[Spot; 2]> {
        let [a, b] = points.map(|it| self.lattice.spot(self.world, it));
        let (a, b) = a.zip(b)?;
        let apart_m = APART_TEXELS * self.lattice.plot.texel_m;
        (a.site.point.distance(b.site.point) < apart_m).then_some([a, b])
    }

    /// Whether a dark point is inside a solid, within a texel of a lit one. It then counts as lit,
    /// or half a penumbra would run along the foot of every wall.
    fn is_just_buried(&self, point: UVec2) -> bool {
        let steps = (1..=PER_TEXEL).flat_map(|far| [UVec2::X * far, UVec2::Y * far]);
        let neighbours = steps.flat_map(|step| [point.wrapping_sub(step), point + step]);
        neighbours.filter(|&it| self.lit(it) == Some(true)).any(|lit| {
            let ray =
                self.pair([point, lit]).map(|[a, b]| Ray::between(a.site.point, b.site.point));
            let hit = ray.and_then(|it| self.world.nearest_fixed(it));
            hit.is_some_and(|it| self.world.is_inside(&it))
        })
    }

    /// The edge within the cell whose first corner is `point`.
    fn pieces(&self, point: UVec2) -> Vec<Piece> {
        let corners = [point, point + UVec2::X, point + 1, point + UVec2::Y];
        let sides =
            (0..4).filter_map(|side| self.crossing([corners[side], corners[(side + 1) % 4]]));
        let crossings = Vec::from_iter(sides);
        let piece = |pair: &[(Vec2, Vec2)]| {
            let ((from, first), (to, last)) = (pair[0], pair[pair.len() - 1]);
            let (across, lightwards) = ((to - from).perp(), first + last);
            let is_long = across.length() > LEAST_TEXELS;
            let to_light = if is_long { across * across.dot(lightwards) } else { lightwards };
            Piece { ends: [from, to], to_light: to_light.normalize_or_zero() }
        };
        crossings.chunks(2).map(piece).collect()
    }

    /// Where the edge passes between two points, if it does, and the way from the dark to the lit.
    fn crossing(&self, [a, b]: [UVec2; 2]) -> Option<(Vec2, Vec2)> {
        let [dark, lit] = match (self.lit(a)?, self.lit(b)?) {
            (false, true) => self.pair([a, b])?,
            (true, false) => self.pair([b, a])?,
            _ => return None,
        };
        let mut ends = [dark.place, lit.place];
        for _ in 0..BISECTIONS {
            let middle = ends[0].midpoint(ends[1]);
            let spot = self.lattice.spot_near(self.world, middle, [dark.triangle, lit.triangle]);
            ends[usize::from(self.shines_on(spot))] = middle;
        }
        Some((ends[0].midpoint(ends[1]), lit.place - dark.place))
    }
}
