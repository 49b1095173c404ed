//! One level up the bloom pyramid.

use twinpass_frame::Frame;
use twinpass_frame::constants::OPAQUE;
use twinpass_frame::passes::Pass;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Draw, Fragment, Lane};

use crate::Inputs;
use crate::pyramid::Level;
use crate::screen::{self, Screen};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Spread<'a>>>> {
    screen::panes(pass, frame, |view| Spread(Level::new(pass, view, inputs)))
}

pub(crate) struct Spread<'a>(Level<'a>);

impl screen::Shader for Spread<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        self.0.joined(fragment).extend(F::splat(OPAQUE))
    }
}
