//! Spreads each texel evenly over its circle of confusion, by gathering from every texel in reach.
//!
//! A nearer texel comes with its own circle, and covers this one. Any other shows only as far as
//! this one is itself spread out of the way, so it comes with this one's circle.

use twinpass_frame::Frame;
use twinpass_frame::constants::PI;
use twinpass_frame::passes::{FOCUS, Pass, REACH_LEVEL, VICINITY};
use twinpass_frame::uniforms::MEAN_LIFT;
use twinpass_maths::lanes::{Mask, Real};
use twinpass_maths::portable::mix;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Draw, Fragment, Lane};

use crate::Inputs;
use crate::confusion::blurriness;
use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Bokeh<'a>>>> {
    screen::panes(pass, frame, |view| Bokeh {
        focus: Taps::new(inputs.image(FOCUS), view, 1),
        vicinity: Taps::new(inputs.image(VICINITY), view, REACH_LEVEL),
        farthest: view.optics.largest_radius.ceil() as i32,
    })
}

pub(crate) struct Bokeh<'a> {
    focus: Taps<'a>,
    vicinity: Taps<'a>,
    /// No tile's reach takes in a texel beyond this. It ends the loops for lanes that can't tell.
    farthest: i32,
}

/// What a disc gives to a texel at `away` from its centre. Its rim fades over one texel, which adds
/// a twelfth to the square of its radius.
#[inline(always)]
fn share<F: Real>(radius: F, away: F) -> F {
    (radius + 0.5 - away).saturate() / (radius * radius * PI + PI / 12.0)
}

impl screen::Shader for Bokeh<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let (texel, zero, one) = (Texel::of(fragment), F::splat(0.0), F::splat(1.0));
        let centre = self.focus.tap(texel);
        let reach = self.vicinity.tap(texel.coarser(REACH_LEVEL - 1)).z + 0.5;
        // Weighted radiance, then the weight.
        let mut front = Vec4::all(zero);
        let mut back = centre.xyz().extend(one) * share(centre.w.abs(), zero);
        // One quarter of the disc, turned four times.
        for y in 0..=self.farthest {
            for x in 1..=self.farthest {
                let square = F::splat((x * x + y * y) as f32);
                let within = square.lt(reach * reach);
                if !within.any() {
                    break;
                }
                let (away, mut offset) = (square.sqrt(), [x, y]);
                for _ in 0..4 {
                    let other = self.focus.tap(texel.moved(offset));
                    let light = other.xyz().extend(one) * share(other.w.min(centre.w).abs(), away);
                    let is_nearer = other.w.lt(centre.w);
                    front = Vec4::select(within & is_nearer, front + light, front);
                    back = Vec4::select(within & !is_nearer, back + light, back);
                    offset = [-offset[1], offset[0]];
                }
            }
        }
        let (covered, blurred) = (front.w.min(one), blurriness(centre.w));
        let light =
            front.xyz() / front.w.max(one) + back.xyz() * ((one - covered) * blurred / back.w);
        (light * F::splat(MEAN_LIFT)).extend(mix(covered, one, blurred))
    }
}
