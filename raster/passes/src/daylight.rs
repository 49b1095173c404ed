//! A sun, and a sky that both diffuses and reflects, on one surface.

use twinpass_frame::uniforms::View;
use twinpass_maths::lanes::Real;
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec3, vec3};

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
    let sun = reflectance(surface, xyz(view.sun_direction), -ray) * xyz(view.sun_colour);
    sun * share + ambient(view, surface, ray) * openness
}

#[inline(always)]
fn ambient<F: Real>(view: &View, surface: Surface<F>, ray: Vec3<F>) -> Vec3<F> {
    // A rough surface sees a blurred sky, and gains less at a graze.
    let height = ray.reflect(surface.normal).y;
    let mirrored = sky_radiance(view, height).mix(sky_irradiance(view, height), surface.roughness);
    let f90 = componentwise!(surface.f0, |part| part.max(F::splat(1.0) - surface.roughness));
    let reflected = fresnel(surface.f0, f90, (-surface.normal.dot(ray)).saturate());
    let diffused = surface.diffuse * sky_irradiance(view, surface.normal.y);
    vec3(
        mix(diffused.x, mirrored.x, reflected.x),
        mix(diffused.y, mirrored.y, reflected.y),
        mix(diffused.z, mirrored.z, reflected.z),
    )
}
