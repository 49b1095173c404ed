//! `shadow-stability`: when only the camera moves, a receiver finds the same heights in the map.
//!
//! The harness's check asks the scene's triangles whether rounding could flip a texel. Here there
//! are none to ask, so the maps' own neighbourhoods answer, and only where the two grids coincide.

use twinpass_picture::Format;

use super::{Depth, Finding};

/// A depth is rounded afresh when the near and far planes move, by much less than this.
pub(crate) const SAME_HEIGHT_TEXELS: f64 = 1.0 / 16.0;
/// Grids this close coincide. An `f32` matrix is good to that, 100,000 texels from the origin.
const SAME_PLACE_TEXELS: f64 = 1.0 / 32.0;

/// One cascade of a directional light's shadow map, and the matrix that it was drawn with.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ShadowMap<'a> {
    depth: Depth<'a>,
    clip_from_world: [[f32; 4]; 4],
    origin: [u32; 2],
    size: [u32; 2],
}

impl<'a> ShadowMap<'a> {
    /// `clip_from_world` is orthographic, and given by columns as WGSL has it.
    pub fn new(depth: Depth<'a>, clip_from_world: [[f32; 4]; 4]) -> Self {
        Self { depth, clip_from_world, origin: [0; 2], size: depth.texels.size() }
    }

    /// The cascade is only this viewport of an atlas.
    pub fn within(self, origin: [u32; 2], size: [u32; 2]) -> Self {
        Self { origin, size, ..self }
    }
}

/// The texels of the map `before` whose place in the world has another height `after`: those that
/// make a shadow's edge crawl. Draw the two with the camera moved or turned, and nothing else.
///
/// Where the two grids coincide, an edge may still flip a texel by rounding, so a change is found
/// only on a smooth surface, or in a patch at least three texels across.
///
/// # Panics
///
/// If a matrix is not orthographic, a map has layers, a viewport overhangs its map, or the two
/// have no place in common.
#[track_caller]
pub fn shadow_stability(before: ShadowMap, after: ShadowMap) -> Finding {
    let (old, new) = (Chart::new(before), Chart::new(after));
    let new_from_old = new.map_from_world.after(&old.world_from_map);
    let old_from_new = old.map_from_world.after(&new.world_from_map);
    let [texel_width, _, depth_range] = old.world_from_map.lengths();
    let same_depth = SAME_HEIGHT_TEXELS * texel_width / depth_range
        + old.depth_step
        + new.depth_step * new.world_from_map.lengths()[2] / depth_range;

    let (mut found, mut overlaps) = (Vec::new(), false);
    for [x, y] in (0..before.size[1]).flat_map(|y| (0..before.size[0]).map(move |x| [x, y])) {
        let (here, centre) = ([x, y].map(i64::from), [x, y].map(|it| f64::from(it) + 0.5));
        let [across, down, _] = new_from_old.apply([centre[0], centre[1], old.depth(here)]);
        let there = [across, down].map(|it| it.floor() as i64);
        if !new.has(there) {
            continue;
        }
        overlaps = true;
        // Heights are compared as the old map's depths, within the range that both maps hold.
        let as_old = |depth| old_from_new.apply([across, down, depth])[2];
        let ends = [0.0, 1.0].map(|it| as_old(it).clamp(0.0, 1.0));
        let shared = |depth: f64| depth.clamp(ends[0].min(ends[1]), ends[0].max(ends[1]));
        let was = Patch::around(here, |it| shared(old.depth(it)));
        let is = Patch::around(there, |it| shared(as_old(new.depth(it))));

        let coincide = [across, down].iter().all(|it| (it.fract() - 0.5).abs() < SAME_PLACE_TEXELS);
        let changed = (was.centre() - is.centre()).abs() > same_depth;
        if changed && !(coincide && was.may_round_to(&is, same_depth)) {
            found.push(old.index(here));
        }
    }
    assert!(
        overlaps,
        "shadow-stability: the two maps have no place in common: move the camera less"
    );
    let what = "another height once the camera has moved";
    Finding::new("shadow-stability", what, before.depth.texels, found)
}

/// A map, with its place in the world. Its own coordinates are texels of the viewport, and depth.
struct Chart<'a> {
    map: ShadowMap<'a>,
    /// The whole atlas, with the far plane where nothing was drawn.
    depths: Vec<f64>,
    /// How coarsely depth is stored.
    depth_step: f64,
    map_from_world: Affine,
    world_from_map: Affine,
}

impl<'a> Chart<'a> {
    #[track_caller]
    fn new(map: ShadowMap<'a>) -> Self {
        let ShadowMap { depth, clip_from_world: columns, origin, size } = map;
        let (texels, row) = (depth.texels, |row: usize| columns.map(|it| f64::from(it[row])));
        let fits = |axis: usize| {
            size[axis] > 0 && origin[axis].saturating_add(size[axis]) <= texels.size()[axis]
        };
        assert!(texels.layers() == 1, "shadow-stability: give it one cascade, by `Texels::layer`");
        assert!(
            fits(0) && fits(1),
            "shadow-stability: a viewport of {size:?} at {origin:?} is not within a map of {:?}",
            texels.size()
        );
        let [half_width, half_height] = size.map(|side| f64::from(side) / 2.0);
        let map_from_clip = Affine([
            [half_width, 0.0, 0.0, half_width],
            [0.0, -half_height, 0.0, half_height],
            [0.0, 0.0, 1.0, 0.0],
        ]);
        let map_from_world = map_from_clip.after(&Affine([0, 1, 2].map(row)));
        let world_from_map = map_from_world.inverse();
        assert!(
            row(3) == [0.0, 0.0, 0.0, 1.0]
                && world_from_map.0.as_flattened().iter().all(|it| it.is_finite()),
            "shadow-stability: {columns:?} are not the columns of an orthographic projection"
        );
        let far = if depth.is_reversed { 0.0 } else { 1.0 };
        let depth_step = match texels.picture().format {
            Format::Depth16Unorm | Format::R16Unorm => 1.0 / 65_535.0,
            Format::R16Float | Format::Rg16Float | Format::Rgba16Float => 1.0 / 2048.0,
            // A few roundings of an `f32` near 1.
            _ => 2.0 * f64::from(f32::EPSILON),
        };
        let depths = depth.values().map(|it| it.unwrap_or(far)).collect();
        Self { map, depths, depth_step, map_from_world, world_from_map }
    }

    fn has(&self, texel: [i64; 2]) -> bool {
        (0..2).all(|axis| (0..self.map.size[axis].into()).contains(&texel[axis]))
    }

    /// The place in the atlas of the viewport's nearest texel.
    fn index(&self, texel: [i64; 2]) -> usize {
        let ShadowMap { depth, origin, size, .. } = self.map;
        let [x, y] = [0, 1].map(|axis| {
            origin[axis] as usize + texel[axis].clamp(0, i64::from(size[axis]) - 1) as usize
        });
        y * depth.texels.size()[0] as usize + x
    }

    fn depth(&self, texel: [i64; 2]) -> f64 {
        self.depths[self.index(texel)]
    }
}

/// The depths of a texel and its eight neighbours, in reading order.
struct Patch([f64; 9]);

impl Patch {
    fn around([x, y]: [i64; 2], depth: impl Fn([i64; 2]) -> f64) -> Self {
        Self(std::array::from_fn(|at| depth([x + at as i64 % 3 - 1, y + at as i64 / 3 - 1])))
    }

    fn centre(&self) -> f64 {
        self.0[4]
    }

    /// Whether the same triangles, on the same grid, may give this centre once and `other`'s next.
    fn may_round_to(&self, other: &Self, slack: f64) -> bool {
        if self.is_flat(slack) && other.is_flat(slack) {
            let slope = ((self.0[5] - self.0[3]).abs() + (self.0[7] - self.0[1]).abs()) / 2.0;
            return (self.centre() - other.centre()).abs() <= slack + slope * SAME_PLACE_TEXELS;
        }
        self.spans(other.centre(), slack) || other.spans(self.centre(), slack)
    }

    fn is_flat(&self, slack: f64) -> bool {
        (0..4).all(|at| (self.0[at] + self.0[8 - at] - 2.0 * self.centre()).abs() <= slack)
    }

    fn spans(&self, depth: f64, slack: f64) -> bool {
        self.0.iter().any(|&it| it <= depth + slack) && self.0.iter().any(|&it| it >= depth - slack)
    }
}

/// The first three rows of a matrix whose last is (0, 0, 0, 1).
struct Affine([[f64; 4]; 3]);

impl Affine {
    fn apply(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        self.0.map(|row| row[0] * x + row[1] * y + row[2] * z + row[3])
    }

    fn after(&self, first: &Self) -> Self {
        Self(self.0.map(|row| {
            let product =
                |column: usize| (0..3).map(|at| row[at] * first.0[at][column]).sum::<f64>();
            [product(0), product(1), product(2), product(3) + row[3]]
        }))
    }

    /// By cofactors. One that has no inverse gives numbers that aren't finite.
    fn inverse(&self) -> Self {
        let at = |row: usize, column: usize| self.0[row % 3][column % 3];
        let cofactor = |row: usize, column: usize| {
            at(row + 1, column + 1) * at(row + 2, column + 2)
                - at(row + 1, column + 2) * at(row + 2, column + 1)
        };
        let determinant: f64 = (0..3).map(|column| at(0, column) * cofactor(0, column)).sum();
        Self([0, 1, 2].map(|row| {
            let [x, y, z] = [0, 1, 2].map(|column| cofactor(column, row) / determinant);
            [x, y, z, -(x * self.0[0][3] + y * self.0[1][3] + z * self.0[2][3])]
        }))
    }

    /// How long each axis becomes.
    fn lengths(&self) -> [f64; 3] {
        [0, 1, 2]
            .map(|column| self.0.iter().map(|row| row[column] * row[column]).sum::<f64>().sqrt())
    }
}
