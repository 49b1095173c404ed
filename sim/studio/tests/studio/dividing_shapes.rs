//! Small models that can be cut into triangles at any fineness.

use glam::{DAffine3, Vec3, vec3};

use crate::dividing_copies::Parted;

impl Parted {
    pub fn add(&mut self, part: u32, corners: [Vec3; 3]) {
        self.add_mesh(part, &corners.map(Into::into), &[0, 1, 2], DAffine3::IDENTITY);
    }

    /// With a box, whose faces are grids of `steps` a side.
    pub fn block(self, part: u32, centre: [f32; 3], half_size: [f32; 3], steps: u32) -> Self {
        self.cube(part, steps, |it| Vec3::from(centre) + it * Vec3::from(half_size))
    }

    /// With an ellipsoid.
    pub fn ball(self, part: u32, centre: [f32; 3], radii: [f32; 3], steps: u32) -> Self {
        self.cube(part, steps, |it| Vec3::from(centre) + it.normalize() * Vec3::from(radii))
    }

    /// With each triangle in the part that `choose` gives for its present part and its centroid,
    /// or gone if there is none.
    pub fn recut(&self, choose: impl Fn(u32, Vec3) -> Option<u32>) -> Self {
        let mut recut = Self::default();
        for (part, [a, b, c]) in self.triangles() {
            if let Some(part) = choose(part, (a + b + c) / 3.0) {
                recut.add(part, [a, b, c]);
            }
        }
        recut
    }

    /// With every triangle halved at its longest edge, until none is over `share` of the length.
    pub fn halved(&self, share: f64) -> Self {
        let (longest, mut halved) = ((share * self.length()) as f32, Self::default());
        let mut open = Vec::from_iter(self.triangles());
        while let Some((part, [a, b, c])) = open.pop() {
            let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
            let base = |[a, b, _]: &[Vec3; 3]| a.distance(*b);
            let [a, b, c] = turns.max_by(|one, other| base(one).total_cmp(&base(other))).unwrap();
            if a.distance(b) <= longest {
                halved.add(part, [a, b, c]);
            } else {
                open.extend([(part, [a, a.midpoint(b), c]), (part, [a.midpoint(b), b, c])]);
            }
        }
        halved
    }

    fn cube(mut self, part: u32, steps: u32, place: impl Fn(Vec3) -> Vec3) -> Self {
        let along = |step: u32| (2.0 * step as f32 - steps as f32) / steps as f32;
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [out, u, v] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
            let corner = |i, j| place((out + u * along(i)) * sign + v * along(j));
            for (i, j) in (0..steps).flat_map(|i| (0..steps).map(move |j| (i, j))) {
                self.add(part, [corner(i, j), corner(i + 1, j), corner(i + 1, j + 1)]);
                self.add(part, [corner(i, j), corner(i + 1, j + 1), corner(i, j + 1)]);
            }
        }
        self
    }
}

/// A body (0), two wings (1, 2) and a fin (3), as shells that cross.
pub fn glider(steps: u32) -> Parted {
    Parted::default()
        .ball(0, [0.0; 3], [0.8, 0.7, 5.0], steps)
        .ball(1, [2.2, 0.0, 0.5], [2.2, 0.15, 1.0], steps)
        .ball(2, [-2.2, 0.0, 0.5], [2.2, 0.15, 1.0], steps)
        .ball(3, [0.0, 0.9, -3.8], [0.1, 1.0, 0.5], steps)
}

/// One shell, 10 long, whose front half is part 1.
pub fn hull(steps: u32) -> Parted {
    let taper = |it: Vec3| it * vec3(1.0 - 0.08 * it.z, 1.0 + 0.3 * it.x, 1.0);
    let ball = Parted::default().ball(0, [0.0; 3], [1.5, 1.0, 5.0], steps);
    ball.warped(|it| taper(it) + Vec3::Y * 0.03 * it.z * it.z)
        .recut(|_, it| Some((it.z > 0.0).into()))
}
