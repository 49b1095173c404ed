//! Deferred lighting in linear HDR: daylight, what the lights pass added up, and emission.

use twinpass_frame::Frame;
use twinpass_frame::constants::{MAX_RADIANCE, OPAQUE};
use twinpass_frame::passes::{
    BAKED_LIGHT, BASE_COLOUR, DEPTH, EMISSION, EVEN_LIGHTS, MATERIAL, NORMAL, ODD_LIGHTS, OPENNESS,
    Pass, SUNLIGHT,
};
use twinpass_frame::uniforms::View;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec3, Vec4, transform3, vec3};
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::Inputs;
use crate::brdf::{capped, surface};
use crate::daylight::{baked_daylight, daylight};
use crate::direction::unit;
use crate::openness::openness;
use crate::screen::{self, Screen};
use crate::sky::background;

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Lighting<'a>>>> {
    screen::panes(pass, frame, |view| Lighting {
        view,
        depth: inputs.image(DEPTH),
        base_colour: inputs.image(BASE_COLOUR),
        normal: inputs.image(NORMAL),
        material: inputs.image(MATERIAL),
        emission: inputs.image(EMISSION),
        baked: inputs.optional(BAKED_LIGHT),
        openness: inputs.optional(OPENNESS),
        sunlight: inputs.optional(SUNLIGHT),
        lights: inputs.optional(EVEN_LIGHTS).zip(inputs.optional(ODD_LIGHTS)),
    })
}

pub(crate) struct Lighting<'a> {
    view: &'a View,
    depth: &'a Image,
    base_colour: &'a Image,
    normal: &'a Image,
    material: &'a Image,
    emission: &'a Image,
    baked: Option<&'a Image>,
    openness: Option<&'a Image>,
    sunlight: Option<&'a Image>,
    lights: Option<(&'a Image, &'a Image)>,
}

impl Lighting<'_> {
    #[inline(always)]
    fn shade<F: Lane>(&self, pixel: F::Pixel, ray: Vec3<F>) -> Vec3<F> {
        let base = F::texel(self.base_colour, pixel);
        let normal = F::texel(self.normal, pixel);
        let material = F::texel(self.material, pixel);
        let emission = F::texel(self.emission, pixel);
        let mut share = emission.w;
        if let Some(sunlight) = self.sunlight {
            share = F::texel(sunlight, pixel).x.min(share);
        }

        let albedo = base.xyz() * base.xyz();
        let here = surface(unit(normal.xyz()), albedo, material.x, material.y);
        let open = base.w * openness::<F>(self.openness, pixel);
        let mut reflected = match self.baked {
            Some(baked) => {
                baked_daylight(self.view, here, ray, share, open, F::texel(baked, pixel).xyz())
            }
            None => daylight(self.view, here, ray, share, open),
        };
        if let Some((even, odd)) = self.lights {
            reflected = reflected + (F::texel(even, pixel).xyz() + F::texel(odd, pixel).xyz());
        }
        albedo.mix(reflected, normal.w) + emission.xyz()
    }
}

impl screen::Shader for Lighting<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, &Fragment { position, pixel, .. }: &Fragment<F>) -> Vec4<F> {
        let centre = vec3(position.x, position.y, F::splat(1.0));
        let ray = transform3(&self.view.ray_from_pixel, centre).normalize();
        let mut radiance = background(self.view, ray);
        let drawn = F::texel(self.depth, pixel).x.gt(F::splat(0.0));
        if drawn.any() {
            radiance = Vec3::select(drawn, self.shade(pixel, ray), radiance);
        }
        capped(radiance, F::splat(MAX_RADIANCE)).extend(F::splat(OPAQUE))
    }
}
