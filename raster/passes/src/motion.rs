//! Motion blur: spreads each pixel evenly along its streak, by gathering along the longest in reach.
//!
//! A nearer pixel comes with its own streak, and covers this one. Any other shows only for as long
//! as this one has moved out of the way, so it comes with this one's streak.

use twinpass_frame::Frame;
use twinpass_frame::constants::OPAQUE;
use twinpass_frame::passes::{DEPTH, Pass, RADIANCE, REACH_LEVEL, VELOCITY, VICINITY};
use twinpass_frame::uniforms::{MEAN_LIFT, View};
use twinpass_maths::lanes::{Exact, Mask, Real};
use twinpass_maths::vector::{Vec2, Vec3, Vec4};
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};
use crate::travel::{sky_travel, xy};
use crate::{Inputs, componentwise};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Motion<'a>>>> {
    screen::panes(pass, frame, |view| Motion {
        view,
        radiance: inputs.source(RADIANCE),
        depth: inputs.image(DEPTH),
        velocity: inputs.image(VELOCITY),
        vicinity: Taps::new(inputs.image(VICINITY), view, REACH_LEVEL),
    })
}

pub(crate) struct Motion<'a> {
    view: &'a View,
    radiance: &'a Image,
    depth: &'a Image,
    velocity: &'a Image,
    vicinity: Taps<'a>,
}

/// How far from the middle of its stretch of the streak each tap lies, in stretches. A 2×2 ordered
/// dither turns ghosts into grain.
#[inline(always)]
fn jitter<F: Lane>(Texel([x, y]): Texel<F>) -> F {
    F::from_stored(Exact::from_int(((x ^ y) & 1) * 2 + (y & 1))) * 0.25 - 0.375
}

/// The share of a streak that lies in the stretch from `start` on, given how many it spans each way.
/// The pixel itself stands for the middle one, so a streak that stays in that moves nothing.
#[inline(always)]
fn share<F: Real>(stretches: F, start: F) -> F {
    (stretches - start).saturate() / (stretches * 2.0).max(F::splat(1.0))
}

impl Motion<'_> {
    #[inline(always)]
    fn streaked<F: Lane>(
        &self,
        still: Vec3<F>,
        fragment: &Fragment<F>,
        streak: Vec2<F>,
    ) -> Vec3<F> {
        let (optics, position) = (&self.view.optics, xy(fragment.position));
        let (zero, one) = (F::splat(0.0), F::splat(1.0));
        let [radiances, depths, velocities] =
            [self.radiance, self.depth, self.velocity].map(|it| Taps::new(it, self.view, 0));
        let depth = F::texel(self.depth, fragment.pixel).x;
        let drawn = xy(F::texel(self.velocity, fragment.pixel));
        let own = Vec2::select(depth.eq(zero), sky_travel(optics, position), drawn);
        // No stretch is shorter than a pixel, and one of just that length needs no dither.
        let stretches = streak.length().min(F::splat(optics.most_stretches));
        let (per_px, stride) = (stretches / streak.length(), streak / stretches);
        let phase = jitter(Texel::of(fragment)) * (one - per_px);
        // Weighted radiance, then the weight.
        let mut sum = Vec4::all(zero);
        for number in 1..=optics.most_stretches as i32 {
            let start = F::splat(number as f32 - 0.5);
            let within = start.lt(stretches);
            if !within.any() {
                break;
            }
            for side in [-1, 1] {
                let place = position + stride * (F::splat((number * side) as f32) + phase);
                let at = componentwise!(place, |part| part.whole());
                let (is_nearer, mut moved) = (depths.tap_at(at).x.gt(depth), own);
                if is_nearer.any() {
                    moved = Vec2::select(is_nearer, xy(velocities.tap_at(at)), own);
                }
                let spanned = (moved.length() * (per_px * optics.streak_share)).min(stretches);
                let light = radiances.tap_at(at).xyz().extend(one) * share(spanned, start);
                sum = Vec4::select(within, sum + light, sum);
            }
        }
        (sum.xyz() + still * (one - sum.w).max(zero)) * (F::splat(MEAN_LIFT) / sum.w.max(one))
    }
}

impl screen::Shader for Motion<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let mut light = F::texel(self.radiance, fragment.pixel).xyz();
        let streak = xy(self.vicinity.tap(Texel::of(fragment).coarser(REACH_LEVEL)));
        // A shorter one stays within its pixel.
        let blurs = streak.length().gt(F::splat(0.5));
        if blurs.any() {
            light = Vec3::select(blurs, self.streaked(light, fragment, streak), light);
        }
        light.extend(F::splat(OPAQUE))
    }
}
