//! A piece of a mesh that lies flat without folding over itself.

use glam::{UVec2, Vec2, Vec3};

use super::flat::Flat;

/// How many times farther apart two points may be in the world than they are in a chart.
const MOST_STRETCH: f32 = 4.0;
/// A chart is tried for clashes at no more than this many texels each way.
const TRIAL_SIDE: f32 = 1024.0;
/// How many of its edges a chart is tried upright against.
const TRIED_EDGES: usize = 16;

pub struct Chart {
    /// Their numbers in the mesh.
    pub triangles: Vec<u32>,
    /// Their corners, in metres, from zero to `size_m`.
    pub corners: Vec<[Vec2; 3]>,
    pub size_m: Vec2,
}

impl Chart {
    /// `triangles` as they are seen along `normal`, turned to fit a small box that is wider than
    /// it is tall. `solid` has the corners of each of the mesh's triangles.
    pub fn projected(triangles: Vec<u32>, solid: &[[Vec3; 3]], normal: Vec3) -> Self {
        let ((right, down), origin) =
            (normal.any_orthonormal_pair(), solid[triangles[0] as usize][0]);
        let project = |it: Vec3| Vec2::new((it - origin).dot(right), (it - origin).dot(down));
        let mut corners =
            Vec::from_iter(triangles.iter().map(|&it| solid[it as usize].map(project)));

        let mut edges = Vec::from_iter(corners.iter().flat_map(|&[a, b, c]| [b - a, c - b, a - c]));
        edges.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let spread = edges.iter().step_by(edges.len().div_ceil(TRIED_EDGES));
        let turns = spread.map(|it| Vec2::new(it.x, -it.y).normalize_or(Vec2::X));
        let area = |turn: Vec2| extent(&corners, turn).1.element_product();
        let tried = turns.map(|turn| (turn, area(turn))).min_by(|a, b| a.1.total_cmp(&b.1));
        let turn = tried.map_or(Vec2::X, |it| it.0);
        let size_m = extent(&corners, turn).1;
        let turn = if size_m.x < size_m.y { turn.perp() } else { turn };

        let (low, size_m) = extent(&corners, turn);
        corners.as_flattened_mut().iter_mut().for_each(|it| *it = turn.rotate(*it) - low);
        Self { triangles, corners, size_m }
    }

    /// Whether, at this density, any texel is within `reach` of two places that are far apart in
    /// the world, and so would give each the other's light.
    pub fn clashes(&self, solid: &[[Vec3; 3]], texels_per_m: f32, reach: f32) -> bool {
        let scale = texels_per_m.min(TRIAL_SIDE / self.size_m.max_element());
        let counts: UVec2 = (self.size_m * scale).ceil().as_uvec2() + 1;
        let mut claims = vec![None; counts.element_product() as usize];
        self.triangles.iter().zip(&self.corners).any(|(&triangle, corners)| {
            let (flat, [a, b, c]) = (Flat(corners.map(|it| it * scale)), solid[triangle as usize]);
            let mut clashes = false;
            flat.cover((counts, 1.0), reach, |texel, (weights, _)| {
                let in_world = (a + (b - a) * weights.y + (c - a) * weights.z) * scale;
                let in_chart = flat.at(weights);
                let (first_in_world, first_in_chart) =
                    *claims[texel].get_or_insert((in_world, in_chart));
                let allowed = MOST_STRETCH * in_chart.distance(first_in_chart) + 0.25;
                clashes |= in_world.distance(first_in_world) > allowed;
            });
            clashes
        })
    }
}

/// The least corner and the size of the box round `corners`, once they are turned.
fn extent(corners: &[[Vec2; 3]], turn: Vec2) -> (Vec2, Vec2) {
    let turned = corners.as_flattened().iter().map(|&it| turn.rotate(it));
    let (low, high) = turned
        .fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)));
    (low, high - low)
}
