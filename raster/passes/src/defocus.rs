//! Lays what is out of focus over the sharp picture.

use twinpass_frame::Frame;
use twinpass_frame::constants::OPAQUE;
use twinpass_frame::passes::{BOKEH, DEPTH, Pass, RADIANCE, REACH_LEVEL, VICINITY};
use twinpass_frame::uniforms::{MEAN_LIFT, Optics, SHARP_RADIUS};
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec3, Vec4};
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::Inputs;
use crate::confusion::{blurriness, circle};
use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Defocus<'a>>>> {
    screen::panes(pass, frame, |view| Defocus {
        optics: &view.optics,
        radiance: inputs.source(RADIANCE),
        depth: inputs.image(DEPTH),
        bokeh: Taps::new(inputs.image(BOKEH), view, 1),
        vicinity: Taps::new(inputs.image(VICINITY), view, REACH_LEVEL),
    })
}

pub(crate) struct Defocus<'a> {
    optics: &'a Optics,
    radiance: &'a Image,
    depth: &'a Image,
    bokeh: Taps<'a>,
    vicinity: Taps<'a>,
}

impl Defocus<'_> {
    /// The bokeh layer, filtered bilinearly.
    #[inline(always)]
    fn layer_at<F: Lane>(&self, pixel: Texel<F>) -> Vec4<F> {
        let (Texel([x, y]), near @ Texel([near_x, near_y])) = (pixel, pixel.coarser(1));
        let (far_x, far_y) = (near_x + (x & 1) * 2 - 1, near_y + (y & 1) * 2 - 1);
        let sides = self.bokeh.tap::<F>(Texel([far_x, near_y]))
            + self.bokeh.tap::<F>(Texel([near_x, far_y]));
        self.bokeh.tap(near) * F::splat(0.5625)
            + sides * F::splat(0.1875)
            + self.bokeh.tap::<F>(Texel([far_x, far_y])) * F::splat(0.0625)
    }

    /// The layer has holes for sharp things, a little larger than they are. A blurred pixel in one
    /// fills it from the layer's edge, and shows itself only if there is nothing else.
    #[inline(always)]
    fn defocused<F: Lane>(&self, sharp: Vec3<F>, fragment: &Fragment<F>) -> Vec3<F> {
        let (layer, one) = (self.layer_at(Texel::of(fragment)), F::splat(1.0));
        let blurred = blurriness(circle(self.optics, F::texel(self.depth, fragment.pixel).x));
        let kept = (one - layer.w) * (one - blurred).max(F::splat(0.001));
        (layer.xyz() + sharp * kept) * (F::splat(MEAN_LIFT) / (layer.w + kept))
    }
}

impl screen::Shader for Defocus<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let mut light = F::texel(self.radiance, fragment.pixel).xyz();
        let radius = self.vicinity.tap(Texel::of(fragment).coarser(REACH_LEVEL)).z;
        let blurs = radius.gt(F::splat(SHARP_RADIUS));
        if blurs.any() {
            light = Vec3::select(blurs, self.defocused(light, fragment), light);
        }
        light.extend(F::splat(OPAQUE))
    }
}
