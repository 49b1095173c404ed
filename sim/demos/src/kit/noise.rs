//! Hashes and value noise, for weathering and for landscapes.

use glam::{FloatExt, Vec2};

/// A number in [0, 1) that depends on nothing but the cell.
pub fn hash(x: i32, y: i32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77);
    bits = (bits ^ bits >> 15).wrapping_add(0x6a09_e667).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// The unit cell that holds `x`, and how far through it `x` lies.
pub fn cell(x: f32) -> (i32, f32) {
    // `floor` is a library call on baseline x86-64, and this runs dozens of times a texel.
    let truncated = x as i32;
    let index = truncated - i32::from(x < truncated as f32);
    (index, x - index as f32)
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lesser.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    eased(((x - from) / (to - from)).clamp(0.0, 1.0))
}

fn eased(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

/// Smooth noise in [0, 1), with features about one unit across.
pub fn noise(at: Vec2) -> f32 {
    let ((x, across), (y, down)) = (cell(at.x), cell(at.y));
    let row = |y| hash(x, y).lerp(hash(x + 1, y), eased(across));
    row(y).lerp(row(y + 1), eased(down))
}

/// Octaves of [`noise`], each half as large and half as strong as the last. Its mean is a half.
pub fn fractal(mut at: Vec2, octaves: u32) -> f32 {
    let (mut sum, mut weight) = (0.5, 0.6);
    for _ in 0..octaves {
        sum += weight * (noise(at) - 0.5);
        // Turning each octave keeps their grids from lining up.
        at = Vec2::new(1.6, 1.2).rotate(at) + 7.3;
        weight *= 0.5;
    }
    sum
}
