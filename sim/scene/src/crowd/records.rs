//! The records of a bake, and the numbers that they stand for.

use glam::{DAffine3, DVec3};
use half::f16;
use twinpass_frame::Bone;
use twinpass_frame::uniforms::Influence;

/// A bone, in `f64`.
pub fn widened(bone: &Bone) -> DAffine3 {
    let column = |column: usize| bone.map(|row| f64::from(row[column]));
    DAffine3::from_cols_array_2d(&std::array::from_fn(column))
}

/// Each joint that a vertex follows, and its weight.
pub fn followed(influence: &Influence) -> impl Iterator<Item = (usize, f64)> {
    let pairs = influence.joints.into_iter().zip(influence.weights);
    pairs.take_while(|&(_, weight)| weight != 0.0).map(|(it, weight)| (it as usize, weight.into()))
}

/// A position and a normal, as a record of [`Bake::Vertices`](twinpass_frame::Bake::Vertices).
/// What would be a denormal half float is zero, since a driver may read it as either.
pub fn pack_vertex([position, normal]: [DVec3; 2]) -> [u32; 3] {
    // By way of `f32`, since `half` rounds an `f64` twice on some processors and once on others.
    let narrow = |number: f64| match f16::from_f32(number as f32) {
        half if half.to_f32().abs() < f16::MIN_POSITIVE.to_f32() => 0,
        half => u32::from(half.to_bits()),
    };
    let halves = [position, normal].map(|it| it.to_array().map(narrow));
    let halves = halves.as_flattened();
    std::array::from_fn(|word| halves[2 * word] | halves[2 * word + 1] << 16)
}

/// The position and the normal that [`pack_vertex`] stored.
pub fn unpack_vertex(record: [u32; 3]) -> [DVec3; 2] {
    let half = |at: usize| f16::from_bits((record[at / 2] >> (at % 2 * 16)) as u16).to_f64();
    [0, 3].map(|first| DVec3::new(half(first), half(first + 1), half(first + 2)))
}
