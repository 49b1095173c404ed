//! The way back up the bloom pyramid.

use twinpass_frame::passes::Pass;
use twinpass_frame::uniforms::View;
use twinpass_maths::vector::{Vec3, Vec4};
use twinpass_raster::{Fragment, Image, Lane};

use crate::Inputs;
use crate::taps::{Taps, Texel};

/// A picture of the next level, filtered bilinearly at a texel of this one. That is the transpose
/// of `shrink`'s filter, so it too neither makes light nor loses it.
#[inline(always)]
pub(crate) fn enlarged<F: Lane>(picture: &Taps, at: Texel<F>) -> Vec4<F> {
    let (Texel([x, y]), near @ Texel([near_x, near_y])) = (at, at.coarser(1));
    let (far_x, far_y) = (near_x + ((x & 1) << 1) - 1, near_y + ((y & 1) << 1) - 1);
    let sides = picture.tap::<F>(Texel([far_x, near_y])) + picture.tap(Texel([near_x, far_y]));
    let far = picture.tap::<F>(Texel([far_x, far_y]));
    (picture.tap(near) * F::splat(9.0) + sides * F::splat(3.0) + far) * F::splat(0.0625)
}

/// One level of one pane, with the mean of those that are coarser.
pub(crate) struct Level<'a> {
    own: &'a Image,
    coarser: Taps<'a>,
    /// How many those are.
    count: f32,
}

impl<'a> Level<'a> {
    pub fn new(pass: &Pass, view: &View, inputs: &Inputs<'a>) -> Self {
        Self {
            own: inputs.source(pass.sources[0]),
            coarser: Taps::new(inputs.source(pass.sources[1]), view, pass.level() + 1),
            count: view.display.bloom_levels.saturating_sub(pass.level()) as f32,
        }
    }

    /// The mean of this level and the coarser ones. Equal light in each octave of radius makes a
    /// halo that falls off as the inverse square.
    #[inline(always)]
    pub fn joined<F: Lane>(&self, fragment: &Fragment<F>) -> Vec3<F> {
        let here = F::texel(self.own, fragment.pixel).xyz();
        let beyond = enlarged(&self.coarser, Texel::of(fragment)).xyz();
        let count = F::splat(self.count);
        here + (beyond - here) * (count / (count + 1.0))
    }
}
