//! Building blocks of a few triangles each, for things that a scene repeats by the thousand.

use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4, vec3};
use twinpass_frame::Mesh;

use super::circle;
use super::mesh::{faceted, tinted};

/// A box between two corners.
pub fn cuboid([left, bottom, back]: [f32; 3], [right, top, front]: [f32; 3]) -> Mesh {
    let corners = [[left, front], [right, front], [right, back], [left, back]];
    slab(&corners.map(|[x, z]| vec3(x, top, z)), top - bottom)
}

/// A convex `face` that looks upwards, thickened straight down.
pub fn slab(face: &[Vec3], thickness_m: f32) -> Mesh {
    let below = |corner: &Vec3| corner - Vec3::Y * thickness_m;
    let edges = face.iter().zip(face.iter().cycle().skip(1));
    let sides = edges.map(|(from, to)| vec![below(from), below(to), *to, *from]);
    faceted([face.to_vec(), face.iter().rev().map(below).collect()].into_iter().chain(sides))
}

/// `profile` turned about the Y axis in flat `sides`, one of which faces +Z. It runs up the
/// outside, as pairs of a height and the distance to a side's middle.
pub fn prism(sides: usize, profile: &[[f32; 2]]) -> Mesh {
    let corner = |side: usize, [y, out]: [f32; 2]| {
        let round = circle(((side + sides - 1) % sides) as f32 / sides as f32 + 0.5 / sides as f32);
        let plan = round * (out / circle(0.5 / sides as f32).x);
        vec3(plan.y, y, plan.x)
    };
    let face = |side: usize, low: [f32; 2], high: [f32; 2]| {
        let (left, right) = (|at| corner(side, at), |at| corner(side + 1, at));
        match (low[1], high[1]) {
            (0.0, _) => vec![right(high), left(high), left(low)],
            (_, 0.0) => vec![left(low), right(low), left(high)],
            _ => vec![left(low), right(low), right(high), left(high)],
        }
    };
    faceted(profile.windows(2).flat_map(|it| (0..sides).map(|side| face(side, it[0], it[1]))))
}

/// An open tube of four sides between two points, with a radius at each.
pub fn strut(from: Vec3, to: Vec3, [first_m, last_m]: [f32; 2]) -> Mesh {
    let turn = glam::Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
    let tube = prism(4, &[[0.0, first_m], [from.distance(to), last_m]]);
    tube.placed(Affine3A::from_rotation_translation(turn, from))
}

/// Edits that read well in a chain.
pub trait Block: Sized {
    /// Sent through a map that doesn't mirror.
    #[must_use]
    fn placed(self, map: Affine3A) -> Self;

    /// With every vertex of one colour.
    #[must_use]
    fn coloured(self, colour: Vec3) -> Self;

    /// With its first texture coordinates sent through a map that neither turns nor mirrors.
    #[must_use]
    fn charted(self, map: Affine2) -> Self;

    /// Moved by `offset_m`.
    #[must_use]
    fn at(self, offset_m: [f32; 3]) -> Self {
        self.placed(Affine3A::from_translation(offset_m.into()))
    }

    /// Turned about the Y axis: a quarter turn takes +Z to +X.
    #[must_use]
    fn turned(self, turns: f32) -> Self {
        self.placed(Affine3A::from_rotation_y(turns * std::f32::consts::TAU))
    }
}

impl Block for Mesh {
    fn placed(mut self, map: Affine3A) -> Self {
        let for_normals = map.matrix3.inverse().transpose();
        for (position, it) in self.positions.iter_mut().zip(&mut self.attributes) {
            let tangent = Vec4::from(it.tangent);
            *position = map.transform_point3((*position).into()).into();
            it.normal = (for_normals * Vec3::from(it.normal)).normalize().into();
            it.tangent = (map.matrix3 * tangent.truncate()).normalize().extend(tangent.w).into();
        }
        self
    }

    fn coloured(self, colour: Vec3) -> Self {
        tinted(self, |_, _| colour)
    }

    fn charted(mut self, map: Affine2) -> Self {
        for it in &mut self.attributes {
            it.uv[0] = map.transform_point2(Vec2::from(it.uv[0])).into();
        }
        self
    }
}

/// `mesh` with the normal that `normal` gives for each position and old normal.
pub fn softened(mut mesh: Mesh, normal: impl Fn(Vec3, Vec3) -> Vec3) -> Mesh {
    for (&position, it) in mesh.positions.iter().zip(&mut mesh.attributes) {
        let (normal, tangent) = (normal(position.into(), it.normal.into()).normalize(), it.tangent);
        let flattened = Vec4::from(tangent).truncate().reject_from_normalized(normal);
        it.normal = normal.into();
        it.tangent =
            flattened.normalize_or(normal.any_orthonormal_vector()).extend(tangent[3]).into();
    }
    mesh
}
