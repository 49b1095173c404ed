//! One level down the bloom pyramid. The filter is 1, 3, 3, 1 each way: every finer texel gives the
//! same weight in all, so a glint keeps its light as it moves, and doesn't flicker.

use twinpass_frame::Frame;
use twinpass_frame::constants::OPAQUE;
use twinpass_frame::passes::Pass;
use twinpass_maths::lanes::Real;
use twinpass_maths::vector::{Vec3, Vec4};
use twinpass_raster::{Draw, Fragment, Lane, outlined};

use crate::Inputs;
use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Shrink<'a>>>> {
    let finer = inputs.source(pass.sources[0]);
    screen::panes(pass, frame, |view| Shrink { finer: Taps::new(finer, view, pass.level() - 1) })
}

pub(crate) struct Shrink<'a> {
    finer: Taps<'a>,
}

#[inline(always)]
fn weighed<F: Real>(a: Vec3<F>, b: Vec3<F>, c: Vec3<F>, d: Vec3<F>) -> Vec3<F> {
    ((a + d) + (b + c) * F::splat(3.0)) * F::splat(0.125)
}

impl Shrink<'_> {
    #[inline(always)]
    fn row<F: Lane>(&self, at: Texel<F>) -> Vec3<F> {
        outlined!(F, {
            weighed(
                self.finer.tap(at.moved([-1, 0])).xyz(),
                self.finer.tap(at).xyz(),
                self.finer.tap(at.moved([1, 0])).xyz(),
                self.finer.tap(at.moved([2, 0])).xyz(),
            )
        })
    }
}

impl screen::Shader for Shrink<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let at = Texel::of(fragment).finer(1);
        let light = weighed(
            self.row(at.moved([0, -1])),
            self.row(at),
            self.row(at.moved([0, 1])),
            self.row(at.moved([0, 2])),
        );
        light.extend(F::splat(OPAQUE))
    }
}
