//! The grid of probes that lights whatever has no lightmap.

use glam::{DVec3, Mat4, UVec3, Vec3, Vec4};
use rayon::prelude::*;
use twinpass_frame::Probes;
use twinpass_scene::Bounds;
use twinpass_scene::baked::ProbeGrid;

use super::trace::{Run, Site, Tracer};
use super::{limits, pad};

/// About how many there are, unless a spacing is given.
const USUAL_COUNT: u64 = 4096;
/// A probe is inside something if more than this share of its paths say so.
const BURIED_SHARE: f32 = 0.2;
/// The paths along each of its six axes, over those of a texel. No neighbour smooths a probe.
const EFFORT: u32 = 2;

/// A probe in the middle of each cell of `bounds`, so that none lies in a floor or an outer wall,
/// and a storey more above. They are `spacing_m` apart at most, if the limits allow.
pub fn grid(bounds: Bounds, spacing_m: Option<f64>) -> ProbeGrid {
    let bounds = if bounds.is_empty() { Bounds::of([DVec3::ZERO]) } else { bounds };
    let size_m = bounds.high - bounds.low;
    let most = if spacing_m.is_some() { limits::PROBES.most } else { USUAL_COUNT };
    let usual_m = if size_m.max_element() > 0.0 { size_m.max_element() / 64.0 } else { 1.0 };
    let mut step_m = spacing_m.unwrap_or(usual_m);
    loop {
        let cells = (size_m / step_m).ceil().max(DVec3::ONE);
        let (counts, side) = (cells + DVec3::Y, limits::SIDE.most as f64);
        if counts.element_product() <= most as f64 && counts.x.max(counts.y * counts.z) <= side {
            // A thin world still has whole cells: above it, or to both sides.
            let spacing_m = (size_m / cells).max(DVec3::splat(step_m / 2.0));
            let start = (bounds.centre() - spacing_m * cells / 2.0).with_y(bounds.low.y);
            let (first, counts) = (start + spacing_m / 2.0, counts.as_uvec3().into());
            return ProbeGrid { first, spacing_m, counts };
        }
        step_m *= 1.05;
    }
}

pub fn bake(grid: &ProbeGrid, tracer: &Tracer, paths: u32) -> Probes {
    let points = Vec::from_iter(grid.positions().map(|it| (it - tracer.world.centre).as_vec3()));
    let own: Vec<_> = points.par_iter().map(|&it| probe(it, tracer, paths * EFFORT)).collect();
    let mut probes = Vec::from_iter(own.iter().map(|&(it, is_buried)| (!is_buried).then_some(it)));
    let [across, up, deep] = grid.counts;
    pad::spread(&mut probes, UVec3::new(across, deep, up), u32::MAX, |_| 1.0);

    let rows = probes
        .iter()
        .zip(own)
        .map(|(it, (own, _))| [0, 1, 2].map(|colour| it.unwrap_or(own).row(colour).to_array()));
    grid.probes(&Vec::from_iter(rows))
}

/// The matrix that takes `(normal, 1)` to the light there, and whether the point is buried. It is
/// fitted to the light on the six faces of a cube: half the difference along each axis is exactly
/// the first band of spherical harmonics.
fn probe(point: Vec3, tracer: &Tracer, paths: u32) -> (Mat4, bool) {
    let (mut columns, mut inside) = ([Vec4::ZERO; 4], 0.0);
    for (axis, direction) in Vec3::AXES.into_iter().enumerate() {
        for side in [1.0, -1.0] {
            let site = Site { point, normal: direction * side, face: direction * side };
            // Every probe follows the same paths, so that a thing which moves past them doesn't flicker.
            let estimate = tracer.gather(site, Run::new(1, [0; 2], paths));
            columns[axis] += estimate.radiance.extend(0.0) * (side / 2.0);
            columns[3] += estimate.radiance.extend(0.0) / 6.0;
            inside += estimate.inside / 6.0;
        }
    }
    (Mat4::from_cols(columns[0], columns[1], columns[2], columns[3]), inside > BURIED_SHARE)
}
