//! The share of the sun that reaches each pixel's surface. The sky has it all.

use twinpass_frame::Frame;
use twinpass_frame::passes::{BAKED_LIGHT, DEPTH, NORMAL, Pass, SHADOW_MAP};
use twinpass_frame::uniforms::View;
use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::{Vec4, transform3, vec3};
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::Inputs;
use crate::cascades::sun_share;
use crate::direction::unit;
use crate::screen::{self, Screen};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Sunlight<'a>>>> {
    let [depth, normal] = [DEPTH, NORMAL].map(|input| inputs.image(input));
    let [map, baked] = [SHADOW_MAP, BAKED_LIGHT].map(|input| inputs.optional(input));
    screen::panes(pass, frame, |view| Sunlight { view, depth, normal, map, baked })
}

pub(crate) struct Sunlight<'a> {
    view: &'a View,
    depth: &'a Image,
    normal: &'a Image,
    map: Option<&'a Image>,
    baked: Option<&'a Image>,
}

impl screen::Shader for Sunlight<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, &Fragment { position, pixel, .. }: &Fragment<F>) -> Vec4<F> {
        let (view, depth) = (self.view, F::texel(self.depth, pixel).x);
        let mut share = F::splat(1.0);
        let drawn = depth.gt(F::splat(0.0));
        if drawn.any() {
            let ray = transform3(&view.ray_from_pixel, vec3(position.x, position.y, F::splat(1.0)));
            let normal = unit(F::texel(self.normal, pixel).xyz());
            let mut found = match self.map {
                Some(map) => sun_share(view, map, ray * (F::splat(view.near_m) / depth), normal),
                None => share,
            };
            if let Some(baked) = self.baked {
                // The lesser and not the product: where both shadows fall, the sun is hidden only once.
                found = found.min(F::texel(baked, pixel).w);
            }
            share = F::select(drawn, found, share);
        }
        Vec4::all(share)
    }
}
