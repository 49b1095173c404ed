//! A planet's air: the sunlight that it scatters once towards the eye, and what it lets through.
//! Lengths are in the planet's radii.

use twinpass_frame::Frame;
use twinpass_frame::constants::{MAX_RADIANCE, OPAQUE, TINY};
use twinpass_frame::passes::{DEPTH, Pass, RADIANCE};
use twinpass_frame::uniforms::{AIR_STEPS, View};
use twinpass_maths::lanes::{Mask, Real};
use twinpass_maths::vector::{Vec3, Vec4, transform3, vec3};
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::brdf::capped;
use crate::screen::{self, Screen};
use crate::{Inputs, componentwise};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Atmosphere<'a>>>> {
    let (depth, radiance) = (inputs.image(DEPTH), inputs.source(RADIANCE));
    screen::panes(pass, frame, |view| Atmosphere { view, depth, radiance })
}

pub(crate) struct Atmosphere<'a> {
    view: &'a View,
    depth: &'a Image,
    radiance: &'a Image,
}

/// Nearly e⁻ᵈᵉᵖᵗʰ, with a longer tail that stands for light which is scattered more than once.
#[inline(always)]
fn let_through<F: Real>(depth: Vec3<F>) -> Vec3<F> {
    componentwise!(depth, |part| ((part * 0.5 + 1.0) * part + 1.0).recip())
}

/// The share of the sun that reaches air of this density, where its height has this sine.
#[inline(always)]
fn sun_reaching<F: Real>(view: &View, density: F, sine: F, extinction: Vec3<F>) -> Vec3<F> {
    let above = density * view.planet.depth / (sine.max(F::splat(0.0)) + 0.04);
    let twilight = (sine * 8.0 + 1.0).saturate();
    let_through(extinction * above) * (twilight * twilight)
}

/// Of the light that air takes from a beam, what it sends on at an angle with this cosine.
#[inline(always)]
fn scattered<F: Real>(view: &View, cosine: F, extinction: Vec3<F>) -> Vec3<F> {
    let by_gas = Vec3::splat(view.planet.gas) * (cosine * cosine * 0.06 + 0.14);
    let by_haze = (F::splat(0.035) / (F::splat(1.1) - cosine) + 0.08) * view.planet.haze;
    (by_gas + by_haze) / (extinction + F::splat(TINY)) * Vec4::splat(view.sun_colour).xyz()
}

/// The sun's disc, and its glare.
#[inline(always)]
fn space<F: Real>(view: &View, cosine: F) -> Vec3<F> {
    let nearness = F::splat(0.0001) / (F::splat(1.00002) - cosine.min(F::splat(1.0)));
    Vec4::splat(view.sun_colour).xyz() * (nearness * nearness)
}

impl screen::Shader for Atmosphere<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, &Fragment { position, pixel, .. }: &Fragment<F>) -> Vec4<F> {
        let (view, air, zero, one) = (self.view, &self.view.planet, F::splat(0.0), F::splat(1.0));
        let (centre, sun) = (Vec3::splat(air.centre), Vec4::splat(view.sun_direction).xyz());
        let sight = transform3(&view.ray_from_pixel, vec3(position.x, position.y, one));
        let ray = sight.normalize();
        let cosine = ray.dot(sun);

        // How far along the ray it passes the centre, and leaves the air or meets something.
        let nearest = ray.dot(centre);
        let reach = (nearest * nearest - air.altitude + air.top).max(zero).sqrt();
        let (mut end, mut behind) = ((nearest + reach).max(zero), space(view, cosine));
        let depth = F::texel(self.depth, pixel).x;
        let drawn = depth.gt(zero);
        if drawn.any() {
            let mut met =
                end.min(sight.length() * (F::splat(view.near_m) * air.radii_per_m) / depth);
            // From outside the air, coarse patches sag under the sphere by enough to show.
            if air.altitude > air.top {
                met = met.min(nearest - (nearest * nearest - air.altitude).max(zero).sqrt());
            }
            end = F::select(drawn, met, end);
            behind = Vec3::select(drawn, F::texel(self.radiance, pixel).xyz(), behind);
        }
        let start = (nearest - reach).max(zero);
        let stride = (end - start).max(zero) / AIR_STEPS as f32;

        let (extinction, centre_sunwards) =
            (Vec3::splat(air.gas) + F::splat(air.haze), centre.dot(sun));
        let (mut light, mut through) = (Vec3::all(zero), Vec3::all(one));
        for step in 0..AIR_STEPS {
            let along = stride * (step as f32 + 0.5) + start;
            let altitude = ((along - nearest * 2.0) * along + air.altitude).max(zero);
            let density = (-altitude.min(F::splat(air.top)) * air.thinning).exp2();
            let kept = let_through(extinction * (density * stride));
            let sunlit = sun_reaching(view, density, along * cosine - centre_sunwards, extinction);
            light = light + through * (Vec3::all(one) - kept) * sunlit;
            through = through * kept;
        }
        let radiance = behind * through + light * scattered(view, cosine, extinction);
        capped(radiance, F::splat(MAX_RADIANCE)).extend(F::splat(OPAQUE))
    }
}
