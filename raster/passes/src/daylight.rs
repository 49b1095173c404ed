//! A sun, and a sky that both diffuses and reflects, on one surface.

use twinpass_frame::constants::TINY;
use twinpass_frame::uniforms::View;
use twinpass_maths::lanes::Real;
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec3, vec3};
use twinpass_raster::{Lane, outlined};

use crate::brdf::{Surface, fresnel, reflectance};
use crate::componentwise;
use crate::sky::{sky_irradiance, sky_radiance, xyz};

/// What `surface` sends back along `ray`, under this share of the sun and this much of the sky.
#[inline(always)]
pub(crate) fn daylight<F: Real>(
    view: &View,
    surface: Surface<F>,
    ray: Vec3<F>,
    share: F,
    openness: F,
) -> Vec3<F> {
    let irradiance = sky_irradiance(view, surface.normal.y);
    let around = ambient(surface, ray, irradiance, mirrored_sky(view, surface, ray));
    sunshine(view, surface, ray) * share + around * openness
}

/// The same, with a baked `irradiance` in place of the sky's. A bake knows no reflections, so the
/// surface mirrors as much of the sky as the bake found, and evenly whatever it found beyond that.
#[inline(always)]
pub(crate) fn baked_daylight<F: Lane>(
    view: &View,
    surface: Surface<F>,
    ray: Vec3<F>,
    share: F,
    openness: F,
    irradiance: Vec3<F>,
) -> Vec3<F> {
    outlined!(F, {
        let open = sky_irradiance(view, surface.normal.y);
        let of_sky =
            vec3(irradiance.x.min(open.x), irradiance.y.min(open.y), irradiance.z.min(open.z));
        let mirrored = mirrored_sky(view, surface, ray) * (of_sky / (open + F::splat(TINY)))
            + (irradiance - of_sky);
        sunshine(view, surface, ray) * share
            + ambient(surface, ray, irradiance, mirrored) * openness
    })
}

#[inline(always)]
fn sunshine<F: Real>(view: &View, surface: Surface<F>, ray: Vec3<F>) -> Vec3<F> {
    reflectance(surface, xyz(view.sun_direction), -ray) * xyz(view.sun_colour)
}

/// A rough surface sees a blurred sky.
#[inline(always)]
fn mirrored_sky<F: Real>(view: &View, surface: Surface<F>, ray: Vec3<F>) -> Vec3<F> {
    let height = ray.reflect(surface.normal).y;
    sky_radiance(view, height).mix(sky_irradiance(view, height), surface.roughness)
}

/// It also gains less at a graze.
#[inline(always)]
fn ambient<F: Real>(
    surface: Surface<F>,
    ray: Vec3<F>,
    irradiance: Vec3<F>,
    mirrored: Vec3<F>,
) -> Vec3<F> {
    let f90 = componentwise!(surface.f0, |part| part.max(F::splat(1.0) - surface.roughness));
    let reflected = fresnel(surface.f0, f90, (-surface.normal.dot(ray)).saturate());
    let diffused = surface.diffuse * irradiance;
    vec3(
        mix(diffused.x, mirrored.x, reflected.x),
        mix(diffused.y, mirrored.y, reflected.y),
        mix(diffused.z, mirrored.z, reflected.z),
    )
}
