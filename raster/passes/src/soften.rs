//! Blurs the obscurance within each surface, and brings it to full size. Even and odd taps weigh the
//! same along each axis, so the 2×2 pattern of samples cancels.

use twinpass_frame::Frame;
use twinpass_frame::passes::{DEPTH, DILATED, Pass};
use twinpass_frame::uniforms::{DEPTH_SCALE, LEAST_TOTAL_WEIGHT};
use twinpass_maths::lanes::{Mask, Real};
use twinpass_maths::vector::{Vec4, vec2};
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::Inputs;
use crate::likeness::likeness;
use crate::obscurance::float;
use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Soften<'a>>>> {
    screen::panes(pass, frame, |view| Soften {
        depth: inputs.image(DEPTH),
        dilated: Taps::new(inputs.image(DILATED), view, 1),
        strength: view.obscurance.strength,
    })
}

pub(crate) struct Soften<'a> {
    depth: &'a Image,
    dilated: Taps<'a>,
    strength: f32,
}

/// The weight of a tap this many texels away, for a pixel on this side of its texel: −1 or 1.
#[inline(always)]
fn tent<F: Real>(step: i32, side: F) -> F {
    if step == 0 { F::splat(0.5) } else { F::splat(0.25) + side * (step as f32 * 0.125) }
}

impl Soften<'_> {
    #[inline(always)]
    fn blurred<F: Lane>(&self, pixel: Texel<F>, depth: F) -> F {
        let Texel([x, y]) = pixel;
        let side = vec2(float::<F>((x & 1) * 2 - 1), float::<F>((y & 1) * 2 - 1));
        let per_depth = (depth * DEPTH_SCALE).recip();
        let [mut solid, mut total] = [F::splat(0.0); 2];
        for down in -1..2 {
            for across in -1..2 {
                let found = self.dilated.tap(pixel.coarser(1).moved([across, down]));
                let weight =
                    tent(across, side.x) * tent(down, side.y) * likeness(found.y * per_depth);
                solid = solid + found.x * weight;
                total = total + weight;
            }
        }
        solid / total.max(F::splat(LEAST_TOTAL_WEIGHT))
    }
}

impl screen::Shader for Soften<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let (depth, mut open) = (F::texel(self.depth, fragment.pixel).x, F::splat(1.0));
        let drawn = depth.gt(F::splat(0.0));
        if drawn.any() {
            let lost = self.blurred(Texel::of(fragment), depth) * self.strength;
            open = F::select(drawn, open - lost, open);
        }
        Vec4::all(open)
    }
}
