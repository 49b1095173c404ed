//! Each vertex of a patch goes from the cube to the sphere, and is raised by the noise graph. It
//! depends only on its point of the cube, so patches that share one agree to the bit.

use twinpass_frame::uniforms::{CUBE_STEP, Globe, Layer, PATCH_SIDE, Patch};
use twinpass_maths::lanes::Word;
use twinpass_maths::precise::Precise;

use super::graph::{affine, graph, square, steps};

/// A point of the ground, on the planet's axes.
#[derive(Clone, Copy, Debug)]
pub struct Vertex<N> {
    /// From the globe's origin.
    pub position: [N; 3],
    /// The direction from the planet's centre.
    pub up: [N; 3],
    /// Above the sphere.
    pub height_m: N,
}

#[inline(always)]
fn times<N: Precise>([x, y, z]: [N; 3], factor: N) -> [N; 3] {
    [x * factor, y * factor, z * factor]
}

/// One over the root of a number from 1 to 3, by Newton's method from a line that is within 9% of it.
#[inline(always)]
fn inverse_root<N: Precise>(value: N) -> N {
    let mut root = affine(value, -0.2, 1.13);
    for _ in 0..4 {
        root = root * affine(root * root * value, -0.5, 1.5);
    }
    root
}

#[inline(always)]
fn up_at<N: Precise>([x, y, z]: [N::Word; 3]) -> [N; 3] {
    let cube = [steps(x, CUBE_STEP), steps(y, CUBE_STEP), steps(z, CUBE_STEP)];
    times(cube, inverse_root(square(cube)))
}

#[inline(always)]
fn of_globe<N: Precise>(globe: &Globe, part: usize) -> N {
    N::real(globe.high_m[part]) + N::real(globe.low_m[part])
}

/// Far ground is flat, and needs no graph.
#[inline(always)]
fn height_at<N: Precise>(globe: &Globe, layers: &[Layer], up: [N; 3], level: [N; 3]) -> N {
    let relief = affine(square(level), -globe.fade_gain, globe.fade_bias).saturated();
    if !relief.is_positive() {
        return N::real(0.0);
    }
    let (floor_m, (height_m, _)) = (N::real(globe.floor_m), graph::<N, N>(layers, up));
    ((floor_m + (height_m - floor_m).positive()) * relief).if_positive(relief)
}

/// The point of the cube that has this number in a patch.
#[inline(always)]
pub fn point<W: Word>(patch: &Patch, number: W) -> [W; 3] {
    // A division, which is exact for numbers as small as a patch's.
    let row = (number * (1_u32 << 20).div_ceil(PATCH_SIDE)) >> 20;
    let column = number - row * PATCH_SIDE;
    twinpass_maths::lanes::each(
        #[inline(always)]
        |axis| {
            column * patch.across[axis] as u32
                + row * patch.down[axis] as u32
                + patch.corner[axis] as u32
        },
    )
}

/// The ground over a point of the cube.
#[inline(always)]
pub fn vertex<N: Precise>(globe: &Globe, layers: &[Layer], point: [N::Word; 3]) -> Vertex<N> {
    let up = up_at::<N>(point);
    let [x, y, z] = times(up, of_globe(globe, 3));
    let level = [x - of_globe(globe, 0), y - of_globe(globe, 1), z - of_globe(globe, 2)];
    let height_m = height_at(globe, layers, up, level);
    let rise = times(up, height_m);
    Vertex { position: [level[0] + rise[0], level[1] + rise[1], level[2] + rise[2]], up, height_m }
}
