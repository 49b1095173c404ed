//! Triangles laid flat in a lightmap, and the points of a lattice that each lies near.

use glam::{UVec2, Vec2, Vec3};

/// A bilinear lookup reads texels whose centres are less than this far away along each axis.
pub const REACH_TEXELS: f32 = 1.0;

/// Its corners, in texels.
#[derive(Clone, Copy)]
pub struct Flat(pub [Vec2; 3]);

impl Flat {
    /// Twice its area, negative if it runs the other way.
    pub fn span(self) -> f32 {
        let [a, b, c] = self.0;
        (b - a).perp_dot(c - a)
    }

    pub fn at(self, weights: Vec3) -> Vec2 {
        let [a, b, c] = self.0;
        a + (b - a) * weights.y + (c - a) * weights.z
    }

    /// The weights of its nearest point to `point`, and the square of the distance.
    pub fn nearest(self, point: Vec2) -> (Vec3, f32) {
        let [a, b, c] = [self.0[0] - point, self.0[1] - point, self.0[2] - point];
        let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = areas / areas.element_sum();
        if weights.cmpge(Vec3::ZERO).all() && weights.is_finite() {
            return (weights, 0.0);
        }
        let edge = |corner: usize, from, to| {
            let along = along(from, to);
            let weights = Vec3::AXES[corner].lerp(Vec3::AXES[(corner + 1) % 3], along);
            (weights, from.lerp(to, along).length_squared())
        };
        let nearer = |a: (Vec3, f32), b: (Vec3, f32)| if b.1 < a.1 { b } else { a };
        nearer(nearer(edge(0, a, b), edge(1, b, c)), edge(2, c, a))
    }

    /// `weights`, moved about `texels` in from each edge that is nearer.
    pub fn inset(self, weights: Vec3, texels: f32) -> Vec3 {
        let [a, b, c] = self.0;
        let lengths = Vec3::new(b.distance(c), c.distance(a), a.distance(b));
        // Past the centre of the inscribed circle there is no more room.
        let least = lengths * (texels / self.span().abs()).min(lengths.element_sum().recip());
        let spare = (weights - least).max(Vec3::ZERO);
        let inset = least + spare * ((1.0 - least.element_sum()) / spare.element_sum());
        if inset.is_finite() { inset } else { weights }
    }

    /// Visits each point within `reach` of it along both axes, and some others, of a lattice that
    /// has `per_texel` points to a texel from the first texel's centre, and `counts` in all. Each
    /// comes with its number in reading order and its [`nearest`](Self::nearest).
    pub fn cover(
        self,
        (counts, per_texel): (UVec2, f32),
        reach: f32,
        mut visit: impl FnMut(usize, (Vec3, f32)),
    ) {
        let [a, b, c] = self.0;
        let index = |texels: Vec2| (texels - 0.5) * per_texel;
        let first = (index(a.min(b).min(c) - reach).floor() + 1.0).as_uvec2();
        let end = index(a.max(b).max(c) + reach).ceil().as_uvec2().min(counts);
        for y in first.y..end.y {
            for x in first.x..end.x {
                let nearest = self.nearest(UVec2::new(x, y).as_vec2() / per_texel + 0.5);
                if nearest.1 <= 2.0 * reach * reach {
                    visit(y as usize * counts.x as usize + x as usize, nearest);
                }
            }
        }
    }
}

/// How far along a segment it is nearest to the origin, from 0 to 1.
pub fn along(from: Vec2, to: Vec2) -> f32 {
    let along = from.dot(from - to) / from.distance_squared(to);
    if along > 0.0 { along.min(1.0) } else { 0.0 }
}
