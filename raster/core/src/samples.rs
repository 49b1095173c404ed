//! Four samples to a pixel: where they lie, and how a target holds them.
//!
//! A multisampled target is an ordinary image of twice the width and height. One sample of the
//! standard pattern falls in each quarter of its pixel, so that image is the picture itself,
//! magnified; a pixel's samples are one quad of it, and a quad's are one block.

use crate::Rules;

/// Each sample's place in eighths of a pixel, right of its centre and below it.
pub const EIGHTHS: [[i32; 2]; 4] = [[-1, -3], [3, -1], [-3, 1], [1, 3]];

/// Where a sample lies from its pixel's centre, in pixels.
#[inline(always)]
pub fn offset(sample: usize) -> [f32; 2] {
    let [right, down] = EIGHTHS[sample];
    [right as f32 / 8.0, down as f32 / 8.0]
}

/// The texel that holds one sample of a pixel.
#[inline(always)]
pub fn texel([column, row]: [u32; 2], sample: usize) -> [u32; 2] {
    [2 * column + sample as u32 % 2, 2 * row + sample as u32 / 2]
}

/// The pixel and the sample that a texel holds.
#[inline(always)]
pub fn held_by([column, row]: [u32; 2]) -> ([u32; 2], usize) {
    ([column / 2, row / 2], (row % 2 * 2 + column % 2) as usize)
}

/// The same as [`offset`], in sub-pixel steps.
#[inline(always)]
pub(crate) fn steps(rules: Rules, sample: usize) -> [i32; 2] {
    let [right, down] = EIGHTHS[sample];
    [(right << rules.subpixel_bits) / 8, (down << rules.subpixel_bits) / 8]
}

/// The most sub-pixel steps that a sample lies from the centre, along either axis.
#[inline(always)]
pub(crate) fn reach(rules: Rules) -> u32 {
    steps(rules, 0)[1].unsigned_abs()
}
