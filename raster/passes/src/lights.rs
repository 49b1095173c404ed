//! One light, added to the pixels under its scissor rectangle. A pixel that it doesn't reach is
//! discarded, and as little of the G-buffer is read as will tell.

use twinpass_frame::Frame;
use twinpass_frame::passes::{BASE_COLOUR, DEPTH, MATERIAL, NORMAL, Pass};
use twinpass_frame::uniforms::Light;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec3, Vec4, vec2};
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::Inputs;
use crate::brdf::surface;
use crate::direction::unit;
use crate::punctual::{Arrival, Punctual, arrive, offset_to};
use crate::screen::{self, Screen};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Lights<'a>>>> {
    screen::lamps(pass, frame, |view, light| Lights {
        punctual: Punctual::new(frame, view),
        light,
        depth: inputs.image(DEPTH),
        base_colour: inputs.image(BASE_COLOUR),
        normal: inputs.image(NORMAL),
        material: inputs.image(MATERIAL),
    })
}

pub(crate) struct Lights<'a> {
    punctual: Punctual<'a>,
    light: &'a Light,
    depth: &'a Image,
    base_colour: &'a Image,
    normal: &'a Image,
    material: &'a Image,
}

impl screen::Patch for Lights<'_> {
    #[inline(always)]
    fn patch<F: Lane>(&self, fragment: &Fragment<F>) -> (Vec4<F>, F::Mask) {
        let (&Fragment { position, pixel, .. }, light, zero) =
            (fragment, self.light, F::splat(0.0));
        let depth = F::texel(self.depth, pixel).x;
        let point = self.punctual.point_seen(vec2(position.x, position.y), depth);
        let offset = offset_to(light.position, point);
        let near = depth.gt(zero) & offset.dot(offset).lt(F::splat(light.reach_m2));
        if near.any() {
            let arrival = arrive(light, offset);
            let reached = near & arrival.falloff.gt(zero);
            if reached.any() {
                let normal = F::texel(self.normal, pixel);
                let lit = reached & (normal.xyz().dot(arrival.to_light) * normal.w).gt(zero);
                if lit.any() {
                    return (self.shade(pixel, normal.xyz(), arrival, point).extend(zero), lit);
                }
            }
        }
        (Vec4::all(zero), Mask::splat(false))
    }
}

impl Lights<'_> {
    #[inline(always)]
    fn shade<F: Lane>(
        &self,
        pixel: F::Pixel,
        normal: Vec3<F>,
        arrival: Arrival<F>,
        point: Vec3<F>,
    ) -> Vec3<F> {
        let base = F::texel(self.base_colour, pixel);
        let material = F::texel(self.material, pixel);
        let here = surface(unit(normal), base.xyz() * base.xyz(), material.x, material.y);
        self.punctual.lamplight(self.light, arrival, here, point)
    }
}
