//! Beside a silhouette most pairs of samples span two surfaces and say nothing, which would leave a
//! bright halo. This grows what is known of the same surface into those gaps.

use twinpass_frame::Frame;
use twinpass_frame::passes::{DEPTH, OBSCURANCE, Pass};
use twinpass_frame::uniforms::{DEPTH_SCALE, ENOUGH_TRUST, LEAST_TOTAL_WEIGHT};
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec2, Vec4, vec2, vec4};
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::Inputs;
use crate::likeness::likeness;
use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Dilate<'a>>>> {
    let (depth, solid, level) = (inputs.image(DEPTH), inputs.image(OBSCURANCE), pass.level());
    screen::panes(pass, frame, |view| Dilate {
        depth,
        solid,
        pane: Taps::new(solid, view, level),
        level,
    })
}

pub(crate) struct Dilate<'a> {
    depth: &'a Image,
    solid: &'a Image,
    pane: Taps<'a>,
    level: u32,
}

impl Dilate<'_> {
    #[inline(always)]
    fn depth_of<F: Lane>(&self, texel: Texel<F>) -> F {
        F::load_texel(self.depth, texel.finer(self.level).0).x
    }

    /// What the surface at this depth has found around a texel. The step is even, so that every tap
    /// has the same pattern of samples.
    #[inline(always)]
    fn around<F: Lane>(&self, texel: Texel<F>, depth: F) -> Vec2<F> {
        let mut sum = Vec2::splat([0.0; 2]);
        for down in [-4, 0, 4] {
            for across in [-4, 0, 4] {
                let at = self.pane.inside(texel.moved([across, down]));
                let found = F::load_texel(self.solid, at);
                sum =
                    sum + vec2(found.x, found.y) * likeness(self.depth_of(Texel::<F>(at)) / depth);
            }
        }
        sum
    }
}

impl screen::Shader for Dilate<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let (texel, own) = (Texel::of(fragment), F::texel(self.solid, fragment.pixel));
        let (depth, mut found) = (self.depth_of(texel), vec2(own.x, own.y));
        let lacks_trust = found.y.lt(F::splat(ENOUGH_TRUST));
        if lacks_trust.any() {
            let borrowed = self.around(texel, depth) * (F::splat(ENOUGH_TRUST) - found.y);
            found = Vec2::select(lacks_trust, found + borrowed, found);
        }
        let solid = found.x / found.y.max(F::splat(LEAST_TOTAL_WEIGHT));
        vec4(solid, depth * DEPTH_SCALE, F::splat(0.0), F::splat(0.0))
    }
}
