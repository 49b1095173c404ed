//! Deferred lighting in linear HDR: a sun, and a sky that both diffuses and reflects.

use twinpass_frame::constants::{MAX_RADIANCE, OPAQUE};
use twinpass_frame::uniforms::View;
use twinpass_maths::lanes::Mask;
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec3, Vec4, transform3, vec3};
use twinpass_raster::{Fragment, Image, Lane};

use crate::brdf::{Surface, fresnel, reflectance, surface};
use crate::direction::unit;
use crate::sky::{background, sky_irradiance, sky_radiance, xyz};
use crate::{componentwise, screen};

pub(crate) struct Lighting<'a> {
    pub view: &'a View,
    pub depth: &'a Image,
    pub base_colour: &'a Image,
    pub normal: &'a Image,
    pub material: &'a Image,
    pub emission: &'a Image,
}

impl Lighting<'_> {
    #[inline(always)]
    fn ambient<F: Lane>(&self, surface: Surface<F>, ray: Vec3<F>) -> Vec3<F> {
        // A rough surface sees a blurred sky, and gains less at a graze.
        let (view, height) = (self.view, ray.reflect(surface.normal).y);
        let mirrored =
            sky_radiance(view, height).mix(sky_irradiance(view, height), surface.roughness);
        let f90 = componentwise!(surface.f0, |part| part.max(F::splat(1.0) - surface.roughness));
        let reflected = fresnel(surface.f0, f90, (-surface.normal.dot(ray)).saturate());
        let diffused = surface.diffuse * sky_irradiance(view, surface.normal.y);
        vec3(
            mix(diffused.x, mirrored.x, reflected.x),
            mix(diffused.y, mirrored.y, reflected.y),
            mix(diffused.z, mirrored.z, reflected.z),
        )
    }

    #[inline(always)]
    fn shade<F: Lane>(&self, pixel: F::Pixel, ray: Vec3<F>) -> Vec3<F> {
        let base = F::texel(self.base_colour, pixel);
        let normal = F::texel(self.normal, pixel);
        let material = F::texel(self.material, pixel);
        let emission = F::texel(self.emission, pixel);

        let (view, albedo) = (self.view, base.xyz() * base.xyz());
        let here = surface(unit(normal.xyz()), albedo, material.x, material.y);
        let sun = reflectance(here, xyz(view.sun_direction), -ray) * xyz(view.sun_colour);
        albedo.mix(sun + self.ambient(here, ray) * base.w, normal.w) + emission.xyz()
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
        // In this order a NaN stays one, for the `finite` check to find.
        componentwise!(radiance, |part| F::splat(MAX_RADIANCE).min(part)).extend(F::splat(OPAQUE))
    }
}
