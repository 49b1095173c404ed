//! A material's second paint, laid where its motif says.

use twinpass_frame::Motif;
use twinpass_frame::uniforms::{
    AXIS_BIAS, BLOTCH_RATE, FRAC_1_SQRT_2, GOLDEN_RATIO, JOINT_WIDTH, OCTAVE, Paint, WAVER_RATE,
};
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec2, Vec3, vec2};
use twinpass_raster::{Lane, outlined};

use crate::componentwise;
use crate::surface::Finish;
use crate::waves::{blotches, lines, lost, octaves, wave};

/// Where a pixel lies on its mesh at rest, in model space.
pub(crate) struct Spot<F> {
    pub position: Vec3<F>,
    /// Of any length.
    pub normal: Vec3<F>,
    /// How far the position moves along each axis, from one pixel to the next.
    pub blur: Vec3<F>,
}

#[inline(always)]
pub(crate) fn spot_at<F: Lane>(position: Vec3<F>, normal: Vec3<F>) -> Spot<F> {
    let blur = componentwise!(position, |part| {
        let [across, down] = part.derivatives();
        across.abs().max(down.abs())
    });
    Spot { position, normal, blur }
}

#[inline(always)]
pub(crate) fn widest<F: Lane>(blur: Vec3<F>) -> F {
    blur.x.max(blur.y).max(blur.z)
}

/// The two components that lie across the axis that `normal` is nearest to. Up is kept up.
#[inline(always)]
fn flattened<F: Lane>(Vec3 { x, y, z }: Vec3<F>, normal: Vec3<F>) -> Vec2<F> {
    let facing = componentwise!(normal, |part| part.abs());
    let upright = Vec2::select((facing.z * AXIS_BIAS).lt(facing.x), vec2(z, y), vec2(x, y));
    Vec2::select(facing.x.max(facing.z).lt(facing.y * AXIS_BIAS), vec2(x, z), upright)
}

/// 1 from each even number to the next odd one, and 0 in between.
#[inline(always)]
fn alternate<F: Lane>(at: F, blur: F) -> F {
    lines(at * 0.5 - 0.25, 0.5, blur * 0.5)
}

#[inline(always)]
pub(crate) fn either<F: Lane>(one: F, other: F) -> F {
    mix(one, F::splat(1.0), other)
}

#[inline(always)]
fn checker<F: Lane>(at: Vec2<F>, blur: Vec2<F>) -> F {
    let column = alternate(at.x, blur.x);
    mix(column, F::splat(1.0) - column, alternate(at.y, blur.y))
}

#[inline(always)]
fn grid<F: Lane>(at: Vec2<F>, blur: Vec2<F>) -> F {
    either(lines(at.x, JOINT_WIDTH, blur.x), lines(at.y, JOINT_WIDTH, blur.y))
}

/// A brick is half as tall as it is wide, and each course is half a brick along from the last.
#[inline(always)]
fn bricks<F: Lane>(at: Vec2<F>, blur: Vec2<F>) -> F {
    let odd = lines(at.x, JOINT_WIDTH, blur.x);
    let even = lines(at.x + 0.5, JOINT_WIDTH, blur.x);
    let ends = mix(odd, even, alternate(at.y * 2.0, blur.y * 2.0));
    either(ends, lines(at.y * 2.0, 2.0 * JOINT_WIDTH, blur.y * 2.0))
}

#[inline(always)]
fn stripes<F: Lane>(at: Vec3<F>, blur: Vec3<F>) -> F {
    alternate((at.x + at.y + at.z) * FRAC_1_SQRT_2, (blur.x + blur.y + blur.z) * FRAC_1_SQRT_2)
}

#[inline(always)]
fn noise<F: Lane>(at: Vec3<F>, blur: F) -> F {
    (blotches(octaves(at * F::splat(BLOTCH_RATE), blur * BLOTCH_RATE)) + 0.5).saturate()
}

#[inline(always)]
fn layer<F: Lane>(height: F, blur: F, rate: f32) -> F {
    wave(height * rate) * (F::splat(1.0) - lost(blur * rate))
}

#[inline(always)]
fn strata<F: Lane>(at: Vec3<F>, blur: Vec3<F>) -> F {
    let waver = blotches(octaves(at * F::splat(WAVER_RATE), widest(blur) * WAVER_RATE));
    let height = at.y + waver * 0.5;
    let thick = layer(height, blur.y, 0.5);
    let thin = layer(height, blur.y, GOLDEN_RATIO) + layer(height, blur.y, OCTAVE) * 0.5;
    (thick * 0.375 + thin * 0.25 + 0.5).saturate()
}

/// The share of a pixel that has the second paint.
#[inline(always)]
fn motif<F: Lane>(paint: &Paint, spot: &Spot<F>) -> F {
    let rate = F::splat(paint.motifs_per_m);
    let (at, blur) = (spot.position * rate, spot.blur * rate);
    if paint.motif == Motif::Stripes.number() {
        return stripes(at, blur);
    }
    if paint.motif == Motif::Noise.number() {
        return noise(at, widest(blur));
    }
    if paint.motif == Motif::Strata.number() {
        return strata(at, blur);
    }
    let (flat_at, flat_blur) = (flattened(at, spot.normal), flattened(blur, spot.normal));
    if paint.motif == Motif::Checker.number() {
        return checker(flat_at, flat_blur);
    }
    if paint.motif == Motif::Grid.number() {
        return grid(flat_at, flat_blur);
    }
    bricks(flat_at, flat_blur)
}

#[inline(always)]
pub(crate) fn patterned<F: Lane>(paint: &Paint, under: Finish<F>, spot: &Spot<F>) -> Finish<F> {
    let cover = outlined!(F, motif(paint, spot));
    Finish {
        base: under.base.xyz().mix(Vec3::splat(paint.pattern_colour), cover).extend(under.base.w),
        roughness: mix(under.roughness, F::splat(paint.pattern_roughness), cover),
        ..under
    }
}
