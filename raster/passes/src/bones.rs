//! Linear blend skinning and the reading of bakes, for the skinning pass and the vertex stage alike.

use std::mem::offset_of;

use twinpass_frame::uniforms::Influence;
use twinpass_maths::lanes::{Mask, Real, each};
use twinpass_maths::portable::from_f16;
use twinpass_maths::vector::{Vec3, Vec4, vec3};
use twinpass_raster::{Field, Index, Lane};

use crate::direction::unit;

/// The part of a vertex that a skeleton moves.
#[derive(Clone, Copy)]
pub(crate) struct Point<F> {
    pub position: Vec3<F>,
    pub normal: Vec3<F>,
    pub tangent: Vec4<F>,
}

/// An affine map, by rows.
pub(crate) type Bone<F> = [Vec4<F>; 3];

/// Two frames of a bake.
#[derive(Clone, Copy)]
pub(crate) struct Frames<F: Lane> {
    /// The first record of each.
    pub first: [Index<F>; 2],
    /// The weight of the second.
    pub blend: F,
}

/// The weighted sum of a vertex's bones.
#[inline(always)]
pub(crate) fn blended_bone<F: Lane>(
    influences: &[Influence],
    vertex: Index<F>,
    bone_of: impl Fn(Index<F>) -> Bone<F>,
) -> Bone<F> {
    let (mut sum, mut listed) = ([Vec4::splat([0.0; 4]); 3], F::Mask::splat(true));
    // Four slots at a time, since few vertices have a fifth.
    for skipped_bytes in [0, 16] {
        let joints = Field::<4>::new(influences, offset_of!(Influence, joints) + skipped_bytes);
        let weights = Field::<4>::new(influences, offset_of!(Influence, weights) + skipped_bytes);
        let joints = joints.gather::<F::Stored>(vertex);
        let weights = F::floats(weights.gather::<F::Stored>(vertex));
        for (&joint, &weight) in joints.iter().zip(&weights) {
            listed = listed & !weight.eq(F::splat(0.0));
            if !listed.any() {
                return sum;
            }
            for (sum, row) in sum.iter_mut().zip(bone_of(joint)) {
                *sum = Vec4::select(listed, *sum + row * weight, *sum);
            }
        }
    }
    sum
}

/// A normal is turned by the cofactors, which keeps it square to the surface under any scale and
/// needs no division.
#[inline(always)]
pub(crate) fn skinned<F: Real>([x, y, z]: Bone<F>, rest: Point<F>) -> Point<F> {
    let place = rest.position.extend(F::splat(1.0));
    let (a, b, c) = (x.xyz(), y.xyz(), z.xyz());
    let (normal, tangent) = (rest.normal, rest.tangent.xyz());
    Point {
        position: vec3(x.dot(place), y.dot(place), z.dot(place)),
        normal: unit(vec3(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal))),
        tangent: unit(vec3(a.dot(tangent), b.dot(tangent), c.dot(tangent))).extend(rest.tangent.w),
    }
}

/// One of a buffer of bones.
#[inline(always)]
pub(crate) fn bone_at<F: Lane>(bones: &[twinpass_frame::Bone], record: Index<F>) -> Bone<F> {
    let floats = F::floats(Field::<12>::whole(bones).gather::<F::Stored>(record));
    each(
        #[inline(always)]
        |row| crate::read(&floats, 4 * row),
    )
}

/// A joint's bone, between two frames. The second isn't read if it has no weight.
#[inline(always)]
pub(crate) fn baked_bone<F: Lane>(
    bake: &[twinpass_frame::Bone],
    frames: Frames<F>,
    joint: Index<F>,
) -> Bone<F> {
    let before = bone_at::<F>(bake, frames.first[0] + joint);
    let between = !frames.blend.eq(F::splat(0.0));
    if !between.any() {
        return before;
    }
    let after = bone_at::<F>(bake, frames.first[1] + joint);
    each(
        #[inline(always)]
        |row| Vec4::select(between, before[row].mix(after[row], frames.blend), before[row]),
    )
}

/// One of a bake of vertices: a position, then a normal.
#[inline(always)]
fn vertex_at<F: Lane>(bake: &[[u32; 3]], record: Index<F>) -> [Vec3<F>; 2] {
    let words = Field::<3>::whole(bake).gather::<F::Stored>(record);
    let [x, y, z, across, up, along] = each(
        #[inline(always)]
        |half| F::from_stored(from_f16(words[half / 2] >> (half as u32 % 2 * 16) & 0xffff)),
    );
    [vec3(x, y, z), vec3(across, up, along)]
}

/// A vertex between two frames. A bake holds no tangent, so the one at rest is made square to the
/// normal.
#[inline(always)]
pub(crate) fn baked_point<F: Lane>(
    bake: &[[u32; 3]],
    frames: Frames<F>,
    vertex: Index<F>,
    rest: Point<F>,
) -> Point<F> {
    let before = vertex_at::<F>(bake, frames.first[0] + vertex);
    let after = vertex_at::<F>(bake, frames.first[1] + vertex);
    let normal = unit(before[1].mix(after[1], frames.blend));
    let tangent = unit(rest.tangent.xyz() - normal * normal.dot(rest.tangent.xyz()));
    Point {
        position: before[0].mix(after[0], frames.blend),
        normal,
        tangent: tangent.extend(rest.tangent.w),
    }
}
