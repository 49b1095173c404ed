//! Moves a pane's exposure towards the one that shows its mean luminance at the key. All of it is in
//! stops, where n steps of one tick come to the same as one step of n.

use twinpass_frame::Frame;
use twinpass_frame::passes::{BINS, HISTOGRAM, METER_LEVEL, Pass};
use twinpass_frame::uniforms::{BIN_STOPS, FIRST_BIN_STOPS, View};
use twinpass_maths::lanes::Word;
use twinpass_maths::vector::{Vec2, Vec4};
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::screen::{self, Screen};
use crate::{Inputs, componentwise};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Exposure<'a>>>> {
    screen::panes(pass, frame, |view| Exposure { view, histogram: inputs.image(HISTOGRAM) })
}

pub(crate) struct Exposure<'a> {
    view: &'a View,
    histogram: &'a Image,
}

impl Exposure<'_> {
    /// The mean bin of the squares that rank between the eye's two shares. It is the sum, over the
    /// bins, of the share of those squares that lies above each.
    #[inline(always)]
    fn mean_bin<F: Lane>(&self) -> F {
        let [left, top, right, bottom] = self.view.bounds[METER_LEVEL as usize];
        let squares = (right - left + 1) * (bottom - top + 1);
        let ranks = Vec2::splat(self.view.eye.shares) * F::splat(squares as f32);
        let [mut rank, mut above] = [F::splat(0.0); 2];
        for bin in 0..BINS {
            let at = [Word::splat(bin), Word::splat(self.view.pane)];
            rank = rank + F::load_texel(self.histogram, at).x;
            above = above + (ranks.y - rank.clamp(ranks.x, ranks.y));
        }
        above / (ranks.y - ranks.x)
    }

    #[inline(always)]
    fn adapted<F: Lane>(&self, sought_stops: F) -> F {
        let (eye, zero) = (&self.view.eye, F::splat(0.0));
        let excess = F::splat(eye.last).log2() - sought_stops;
        let halvings = Vec2::all(F::splat(-eye.elapsed_s)) / Vec2::splat(eye.half_lives_s);
        let left = componentwise!(halvings, |part| part.exp2());
        sought_stops + excess.max(zero) * left.x + excess.min(zero) * left.y
    }
}

impl screen::Shader for Exposure<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, _: &Fragment<F>) -> Vec4<F> {
        let mean_stops = self.mean_bin::<F>() * BIN_STOPS + FIRST_BIN_STOPS;
        let (eye, range) = (&self.view.eye, Vec2::splat(self.view.eye.range_stops));
        let sought_stops = (F::splat(eye.key_stops) - mean_stops).clamp(range.x, range.y);
        Vec4::all(self.adapted(sought_stops).exp2())
    }
}
