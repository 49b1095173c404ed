//! The picture at half the size, with each texel's circle of confusion. That is the circle of its
//! nearest pixel, so nothing sharp is spread with what lies behind it.

use twinpass_frame::Frame;
use twinpass_frame::passes::{DEPTH, Pass, RADIANCE};
use twinpass_frame::uniforms::Optics;
use twinpass_maths::vector::{Vec3, Vec4};
use twinpass_raster::{Draw, Fragment, Lane};

use crate::Inputs;
use crate::confusion::circle;
use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Focus<'a>>>> {
    screen::panes(pass, frame, |view| Focus {
        optics: &view.optics,
        radiance: Taps::new(inputs.source(RADIANCE), view, 0),
        depth: Taps::new(inputs.image(DEPTH), view, 0),
    })
}

pub(crate) struct Focus<'a> {
    optics: &'a Optics,
    radiance: Taps<'a>,
    depth: Taps<'a>,
}

impl screen::Shader for Focus<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let corner = Texel::of(fragment).finer(1);
        let (mut sum, mut nearest) = (Vec3::splat([0.0; 3]), F::splat(0.0));
        for part in 0..4 {
            let at = corner.moved([part % 2, part / 2]);
            sum = sum + self.radiance.tap(at).xyz();
            nearest = nearest.max(self.depth.tap(at).x);
        }
        (sum * F::splat(0.25)).extend(circle(self.optics, nearest))
    }
}
