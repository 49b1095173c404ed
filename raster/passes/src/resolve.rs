//! One radiance from a pixel's samples, with the sky in those that nothing covers.

use twinpass_frame::Frame;
use twinpass_frame::constants::{MAX_RADIANCE, OPAQUE};
use twinpass_frame::passes::Pass;
use twinpass_frame::uniforms::View;
use twinpass_maths::lanes::Real;
use twinpass_maths::vector::{Vec3, Vec4, transform3, vec3};
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::Inputs;
use crate::brdf::capped;
use crate::screen::{self, Screen};
use crate::sky::background;
use crate::taps::Texel;

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Resolve<'a>>>> {
    let (samples, count) = (inputs.source(pass.sources[0]), pass.source_samples());
    screen::panes(pass, frame, |view| Resolve { view, samples, count })
}

pub(crate) struct Resolve<'a> {
    view: &'a View,
    samples: &'a Image,
    count: u32,
}

impl Resolve<'_> {
    /// In a plain mean, one sample far above white whitens the pixel and the edge is as jagged as
    /// ever. This takes the mean under Reinhard's curve instead, and then undoes the curve.
    #[inline(always)]
    fn weight<F: Real>(&self, light: Vec3<F>) -> F {
        F::splat(1.0) / (light.x.max(light.y).max(light.z) * self.view.exposure + 1.0)
    }

    #[inline(always)]
    fn sample<F: Lane>(&self, fragment: &Fragment<F>, number: u32) -> Vec4<F> {
        if self.count == 1 {
            return F::texel(self.samples, fragment.pixel);
        }
        let step = [number % 2, number / 2].map(u32::cast_signed);
        F::load_texel(self.samples, Texel::of(fragment).finer(1).moved(step).0)
    }
}

impl screen::Shader for Resolve<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let (position, one) = (fragment.position, F::splat(1.0));
        let ray =
            transform3(&self.view.ray_from_pixel, vec3(position.x, position.y, one)).normalize();
        let sky = capped(background(self.view, ray), F::splat(MAX_RADIANCE));
        let mut sum = Vec4::splat([0.0; 4]);
        for number in 0..self.count {
            let texel = self.sample(fragment, number);
            let light = texel.xyz() + sky * (one - texel.w);
            sum = sum + light.extend(one) * self.weight(light);
        }
        vec3(sum.x / sum.w, sum.y / sum.w, sum.z / sum.w).extend(F::splat(OPAQUE))
    }
}
