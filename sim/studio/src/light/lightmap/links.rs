//! Which texels may share light: neighbours in the world that face alike and see each other. Links
//! cross the seams between charts and between objects, and never cross a wall.

use std::collections::HashMap;

use glam::{IVec2, IVec3, UVec2};
use rayon::prelude::*;

use super::{Surfel, Texels};
use crate::light::trace::{Ray, World};

/// How far a link may reach across a seam.
const SEAM_TEXELS: f32 = 1.25;
/// How many links a texel seeks across seams.
const SEAM_LINKS: usize = 3;
/// How many texels of one cell it considers, which bounds the work among many tiny charts.
const CANDIDATES: usize = 32;
/// Neighbours in a plot that are farther apart in the world belong to different islands.
const APART_TEXELS: f32 = 3.0;
/// A sight line runs this far above both ends, to clear the bulge of a curved surface.
const LIFT_TEXELS: f32 = 0.125;
/// The square of the angle between two normals at which a link has half its weight.
const HALF_TURN_RAD2: f32 = 0.008;
/// The cosine of the widest angle that a link spans.
const LEAST_FACING: f32 = 0.7;

/// For each surfel, its neighbours and the weight of each. Both ends give a link the same weight.
pub struct Links {
    starts: Vec<u32>,
    ends: Vec<(u32, f32)>,
}

impl Links {
    pub fn new(texels: &Texels, world: &World, texels_per_m: f32) -> Self {
        let surfels = &texels.surfels;
        let onward = [IVec2::X, IVec2::new(-1, 1), IVec2::Y, IVec2::ONE];
        let numbers = 0..surfels.len() as u32;
        let within_plots = numbers.into_par_iter().flat_map_iter(|from| {
            onward.into_iter().filter_map(move |step| Some([from, texels.beside(from, step)?]))
        });
        let mut pairs = seams(texels, SEAM_TEXELS / texels_per_m);
        pairs.par_extend(within_plots);
        let weighed = pairs.into_par_iter().filter_map(|[a, b]| {
            Some(([a, b], weight(&surfels[a as usize], &surfels[b as usize], world)?))
        });
        let weighed: Vec<_> = weighed.collect();

        let mut starts = vec![0; surfels.len() + 1];
        weighed.iter().flat_map(|it| it.0).for_each(|it| starts[it as usize + 1] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let (mut next, mut ends) = (starts.clone(), vec![(0, 0.0); 2 * weighed.len()]);
        for ([a, b], weight) in weighed {
            for (from, to) in [(a as usize, b), (b as usize, a)] {
                ends[next[from] as usize] = (to, weight);
                next[from] += 1;
            }
        }
        Self { starts, ends }
    }

    pub fn of(&self, surfel: usize) -> &[(u32, f32)] {
        &self.ends[self.starts[surfel] as usize..self.starts[surfel + 1] as usize]
    }
}

fn weight(a: &Surfel, b: &Surfel, world: &World) -> Option<f32> {
    let (texel_m, facing) = (a.texel_m.max(b.texel_m), a.site.normal.dot(b.site.normal));
    let lifted = |it: &Surfel| it.site.point + it.site.face * (LIFT_TEXELS * texel_m);
    let (from, to) = (lifted(a), lifted(b));
    let is_link = facing > LEAST_FACING
        && from.distance(to) < APART_TEXELS * texel_m
        && !world.blocks(Ray::between(from, to));
    is_link.then(|| (1.0 + 2.0 * (1.0 - facing).max(0.0) / HALF_TURN_RAD2).recip())
}

/// Pairs of surfels on the rims of charts that are within `reach_m`, each pair once.
fn seams(texels: &Texels, reach_m: f32) -> Vec<[u32; 2]> {
    let surfel = |number: u32| &texels.surfels[number as usize];
    let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    let is_on_rim = |&it: &u32| steps.iter().any(|&step| texels.beside(it, step).is_none());
    let rim = Vec::from_iter((0..texels.surfels.len() as u32).filter(is_on_rim));
    // Cells are twice the reach, so the eight nearest hold all that is within it.
    let place = |it: u32| surfel(it).site.point / (2.0 * reach_m);
    let mut cells = HashMap::<IVec3, Vec<u32>>::new();
    rim.iter().for_each(|&it| cells.entry(place(it).floor().as_ivec3()).or_default().push(it));

    let nearest = |&from: &u32| {
        let (here, first) = (surfel(from), (place(from) - 0.5).floor().as_ivec3());
        let around =
            (0..8).map(|it| first.wrapping_add(IVec3::new(it & 1, (it >> 1) & 1, it >> 2)));
        let candidates =
            around.filter_map(|it| cells.get(&it)).flat_map(|it| it.iter().take(CANDIDATES));
        let mut found = Vec::from_iter(candidates.filter_map(|&to| {
            let there = surfel(to);
            let apart: UVec2 = here.texel.max(there.texel) - here.texel.min(there.texel);
            let distance_m = here.site.point.distance(there.site.point);
            let is_across = (here.plot != there.plot || apart.max_element() > 2)
                && distance_m < reach_m
                && here.site.normal.dot(there.site.normal) > LEAST_FACING;
            is_across.then_some((distance_m.to_bits(), to))
        }));
        found.sort_unstable();
        found.into_iter().take(SEAM_LINKS).map(move |(_, to)| [from.min(to), from.max(to)])
    };
    let mut pairs: Vec<_> = rim.par_iter().flat_map_iter(nearest).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
