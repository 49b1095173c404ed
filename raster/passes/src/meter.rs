//! The histogram's bin for each square of pixels, from four of them. Rounding the logarithm is left
//! to the store, so that the pass which counts has nothing but whole numbers to deal with.

use twinpass_frame::Frame;
use twinpass_frame::constants::TINY;
use twinpass_frame::passes::{METER_LEVEL, Pass, RADIANCE};
use twinpass_frame::uniforms::{BIN_STOPS, FIRST_BIN_STOPS};
use twinpass_maths::vector::{Vec3, Vec4};
use twinpass_raster::{Draw, Fragment, Lane};

use crate::Inputs;
use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Meter<'a>>>> {
    screen::panes(pass, frame, |view| Meter(Taps::new(inputs.source(RADIANCE), view, 0)))
}

pub(crate) struct Meter<'a>(Taps<'a>);

impl screen::Shader for Meter<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let corner = Texel::of(fragment).finer(METER_LEVEL);
        // A rotated grid, so that each tap has a row and a column of its own.
        let mut sum = self.0.tap(corner.moved([3, 1])).xyz();
        for step in [[7, 3], [1, 5], [5, 7]] {
            sum = sum + self.0.tap(corner.moved(step)).xyz();
        }
        let luminance = (sum * F::splat(0.25)).dot(Vec3::splat([0.2126, 0.7152, 0.0722]));
        Vec4::all(((luminance + TINY).log2() - FIRST_BIN_STOPS) / (BIN_STOPS * 255.0))
    }
}
