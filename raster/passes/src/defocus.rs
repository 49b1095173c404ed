//! Lays what is out of focus over the sharp picture.

use twinpass_frame::Frame;
use twinpass_frame::constants::OPAQUE;
use twinpass_frame::passes::{BOKEH, DEPTH, Pass, RADIANCE, REACH_LEVEL, VICINITY};
use twinpass_frame::uniforms::{MEAN_LIFT, Optics, SHARP_RADIUS};
use twinpass_maths::lanes::Mask;
use twinpass_maths::portable::mix;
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
    /// The bokeh layer is filtered bilinearly, and has holes for sharp things. So that their edges
    /// keep the full size's detail, a blurred pixel takes the solid texels and a sharp one the rest,
    /// if it can.
    #[inline(always)]
    fn defocused<F: Lane>(&self, sharp: Vec3<F>, fragment: &Fragment<F>) -> Vec3<F> {
        let (pixel @ Texel([x, y]), one) = (Texel::of(fragment), F::splat(1.0));
        let blurred = blurriness(circle(self.optics, F::texel(self.depth, fragment.pixel).x));
        let Texel([column, row]) = pixel.coarser(1);
        let towards = [(x & 1) * 2 - 1, (y & 1) * 2 - 1];
        // Weighted radiance, then the weight.
        let mut sum = Vec4::splat([0.0; 4]);
        for part in 0..4u32 {
            let (across, down) = (part % 2, part / 2);
            let at = Texel([column + towards[0] * across, row + towards[1] * down]);
            let layer = self.bokeh.tap::<F>(at);
            let solid = (layer.w * 16.0 - 15.0).saturate();
            let likeness = mix(one - blurred, blurred, solid).max(F::splat(1e-5));
            let weight = likeness * ((3 - across * 2) * (3 - down * 2)) as f32;
            sum = sum + (layer.xyz() + sharp * (one - layer.w)).extend(one) * weight;
        }
        sum.xyz() * (F::splat(MEAN_LIFT) / sum.w)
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
