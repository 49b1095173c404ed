//! Which point of a surface stands for each point of a plot.

use glam::{UVec2, Vec2};

use crate::light::layout::Plot;
use crate::light::layout::flat::REACH_TEXELS;
use crate::light::trace::{Site, World};

/// Points to a texel along each axis. Every other one is a texel's centre.
pub const PER_TEXEL: u32 = 2;
/// How far a point is kept from its triangle's edges. On an edge it could lie in the plane of the
/// next wall, and see both sides of it.
const INSET_TEXELS: f32 = 0.02;

pub struct Lattice<'a> {
    pub plot: &'a Plot,
    pub counts: UVec2,
    /// In reading order, the nearest of the plot's triangles, if one is in reach.
    nearest: Vec<Option<u32>>,
}

/// A point of a surface.
#[derive(Clone, Copy)]
pub struct Spot {
    /// Its place among the plot's triangles.
    pub triangle: u32,
    /// Where it lies in the plot, in texels.
    pub place: Vec2,
    pub site: Site,
}

impl<'a> Lattice<'a> {
    pub fn new(plot: &'a Plot) -> Self {
        let counts = (plot.size - 1) * PER_TEXEL + 1;
        let mut best = vec![(None, f32::INFINITY); counts.element_product() as usize];
        for (triangle, (_, flat)) in (0..).zip(&plot.triangles) {
            flat.cover((counts, PER_TEXEL as f32), REACH_TEXELS, |point, (_, distance)| {
                if distance < best[point].1 {
                    best[point] = (Some(triangle), distance);
                }
            });
        }
        Self { plot, counts, nearest: best.into_iter().map(|it| it.0).collect() }
    }

    /// The spot that is nearest to a point of the lattice, if any is in reach.
    pub fn spot(&self, world: &World, point: UVec2) -> Option<Spot> {
        let triangle = self.nearest[(point.y * self.counts.x + point.x) as usize]?;
        Some(self.spot_near(world, point.as_vec2() / PER_TEXEL as f32 + 0.5, [triangle; 2]))
    }

    /// The spot of either triangle that is nearest to `place`.
    pub fn spot_near(&self, world: &World, place: Vec2, [first, second]: [u32; 2]) -> Spot {
        let nearest = |it: u32| (it, self.plot.triangles[it as usize].1.nearest(place));
        let mut best = nearest(first);
        if second != first {
            best = std::cmp::min_by(best, nearest(second), |a, b| a.1.1.total_cmp(&b.1.1));
        }
        let (triangle, (weights, _)) = best;
        let (number, flat) = self.plot.triangles[triangle as usize];
        let weights = flat.inset(weights, INSET_TEXELS);
        let site = world.site_on(self.plot.object, number, weights);
        Spot { triangle, place: flat.at(weights), site }
    }
}

/// Each place of a grid of this size, in reading order.
pub fn places(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}
