//! The blended layer over the lit image, so that the effects that follow see both.

use twinpass_frame::Frame;
use twinpass_frame::constants::OPAQUE;
use twinpass_frame::passes::{BLENDED, Pass, RADIANCE};
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::Inputs;
use crate::layer::under;
use crate::screen::{self, Screen};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Composite<'a>>>> {
    let (radiance, blended) = (inputs.source(RADIANCE), inputs.image(BLENDED));
    screen::panes(pass, frame, |_| Composite { radiance, blended })
}

pub(crate) struct Composite<'a> {
    radiance: &'a Image,
    blended: &'a Image,
}

impl screen::Shader for Composite<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, &Fragment { pixel, .. }: &Fragment<F>) -> Vec4<F> {
        let light = under(F::texel(self.radiance, pixel).xyz(), F::texel(self.blended, pixel));
        light.extend(F::splat(OPAQUE))
    }
}
