//! The faces of a cube map, as the Vulkan specification's "Cube Map Face Selection" has them.

use twinpass_maths::lanes::{Exact, Word};
use twinpass_maths::vector::{Vec2, Vec3, vec2, vec3};

/// One face for each lane.
#[derive(Clone, Copy)]
pub struct Face<F: Exact> {
    faces_y: F::Mask,
    faces_z: F::Mask,
    /// 1 or −1, along that axis.
    sign: F,
}

impl<F: Exact> Face<F> {
    /// The face that `direction` meets. On an edge, z wins over y, and y over x.
    #[inline(always)]
    pub fn towards(direction: Vec3<F>) -> Self {
        let Vec3 { x, y, z } = direction;
        let faces_z = z.abs().ge(x.abs()) & z.abs().ge(y.abs());
        let faces_y = !faces_z & y.abs().ge(x.abs());
        let major = F::select(faces_z, z, F::select(faces_y, y, x));
        let sign = F::select(major.lt(F::splat(0.0)), F::splat(-1.0), F::splat(1.0));
        Self { faces_y, faces_z, sign }
    }

    /// Its place among the cube's six layers.
    #[inline(always)]
    pub fn layer(self) -> F::Word {
        let (two, four, zero) = (F::Word::splat(2), F::Word::splat(4), F::Word::splat(0));
        F::Word::select(self.faces_z, four, F::Word::select(self.faces_y, two, zero))
            + (self.sign.to_bits() >> 31)
    }

    /// Where `direction` meets it, from 0 to 1 along its rows and its columns.
    #[inline(always)]
    pub fn coordinates(self, direction: Vec3<F>) -> Vec2<F> {
        let Vec3 { x, y, z } = self.own(direction);
        vec2((x / z * 0.5 + 0.5).saturate(), (y / z * 0.5 + 0.5).saturate())
    }

    /// How far those coordinates move when `direction` moves by a small `step`.
    #[inline(always)]
    pub fn derivative(self, direction: Vec3<F>, step: Vec3<F>) -> Vec3<F> {
        let (at, step) = (self.own(direction), self.own(step));
        let moved = (step - at * (step.z / at.z)) / (at.z * 2.0);
        vec3(moved.x, moved.y, F::splat(0.0))
    }

    /// The column, row and layer of a texel that may lie one step over the edge of this face,
    /// which is `side` texels wide. Past a corner it is one of the three that meet there.
    #[inline(always)]
    pub fn across_edges(self, [x, y]: [F; 2], side: F) -> [F::Word; 3] {
        // In half texels from the cube's centre every coordinate is an integer, so this is exact.
        let last = side - 1.0;
        let centre = self.world(vec3(x * 2.0 - last, y * 2.0 - last, side));
        let face = Self::towards(centre);
        let at = (face.own(centre) + last) * F::splat(0.5);
        let (x, y) = (at.x.clamp(F::splat(0.0), last), at.y.clamp(F::splat(0.0), last));
        [x.to_int(), y.to_int(), face.layer()]
    }

    /// A vector's parts along the face's rows, down its columns, and out of the cube.
    #[inline(always)]
    fn own(self, Vec3 { x, y, z }: Vec3<F>) -> Vec3<F> {
        let sign = self.sign;
        self.pick([
            vec3(-z * sign, -y, x * sign),
            vec3(x, z * sign, y * sign),
            vec3(x * sign, -y, z * sign),
        ])
    }

    /// The inverse of [`own`](Self::own).
    #[inline(always)]
    fn world(self, Vec3 { x, y, z }: Vec3<F>) -> Vec3<F> {
        let (sign, out) = (self.sign, z * self.sign);
        self.pick([vec3(out, -y, -x * sign), vec3(x, out, y * sign), vec3(x * sign, -y, out)])
    }

    #[inline(always)]
    fn pick(self, [x, y, z]: [Vec3<F>; 3]) -> Vec3<F> {
        Vec3::select(self.faces_z, z, Vec3::select(self.faces_y, y, x))
    }
}
