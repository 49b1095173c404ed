//! How a surface reflects light: Lambert beneath a GGX microfacet layer.

use twinpass_frame::constants::{DIELECTRIC_F0, MIN_ROUGHNESS, PI};
use twinpass_maths::lanes::Real;
use twinpass_maths::portable::mix;
use twinpass_maths::vector::Vec3;

use crate::componentwise;
use crate::direction::unit;

#[derive(Clone, Copy)]
pub(crate) struct Surface<F> {
    pub normal: Vec3<F>,
    /// The albedo of the diffuse layer, which a metal lacks.
    pub diffuse: Vec3<F>,
    /// The specular reflectance head-on.
    pub f0: Vec3<F>,
    /// Perceptual: the square root of GGX's α.
    pub roughness: F,
}

#[inline(always)]
pub(crate) fn surface<F: Real>(
    normal: Vec3<F>,
    albedo: Vec3<F>,
    metal: F,
    roughness: F,
) -> Surface<F> {
    Surface {
        normal,
        diffuse: albedo * (F::splat(1.0) - metal),
        f0: Vec3::splat([DIELECTRIC_F0; 3]).mix(albedo, metal),
        roughness: roughness.max(F::splat(MIN_ROUGHNESS)),
    }
}

/// The density of facets that face halfway between the light and the eye (Walter et al. 2007).
#[inline(always)]
fn distribution<F: Real>(n_dot_h: F, alpha: F) -> F {
    let spread = n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0;
    alpha * alpha / (spread * spread * PI)
}

/// Schlick's geometry term with k = α / 2, over the BRDF's 4 (n·l)(n·v).
#[inline(always)]
fn visibility<F: Real>(n_dot_l: F, n_dot_v: F, alpha: F) -> F {
    let (k, one) = (alpha * 0.5, F::splat(1.0));
    F::splat(0.25) / (mix(n_dot_l, one, k) * mix(n_dot_v, one, k))
}

/// Schlick's Fresnel term, from `f0` head-on to `f90` at a graze.
#[inline(always)]
pub(crate) fn fresnel<F: Real>(f0: Vec3<F>, f90: Vec3<F>, cosine: F) -> Vec3<F> {
    let graze = F::splat(1.0) - cosine;
    f0.mix(f90, (graze * graze) * (graze * graze) * graze)
}

/// The radiance towards the eye for each unit of irradiance from a distant light.
#[inline(always)]
pub(crate) fn reflectance<F: Real>(
    surface: Surface<F>,
    to_light: Vec3<F>,
    to_eye: Vec3<F>,
) -> Vec3<F> {
    let halfway = unit(to_light + to_eye);
    let n_dot_l = surface.normal.dot(to_light).saturate();
    let n_dot_v = surface.normal.dot(to_eye).saturate();
    let n_dot_h = surface.normal.dot(halfway).saturate();
    let (alpha, white) = (surface.roughness * surface.roughness, Vec3::splat([1.0; 3]));

    let reflected = fresnel(surface.f0, white, to_eye.dot(halfway).saturate());
    let specular = distribution(n_dot_h, alpha) * visibility(n_dot_l, n_dot_v, alpha);
    (surface.diffuse * F::splat(1.0 / PI) * (white - reflected) + reflected * specular) * n_dot_l
}

/// `radiance`, or `most` where it is more. In this order a NaN stays one, for the `finite` check.
#[inline(always)]
pub(crate) fn capped<F: Real>(radiance: Vec3<F>, most: F) -> Vec3<F> {
    componentwise!(radiance, |part| most.min(part))
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_PI_2, PI, TAU};

    use rstest::rstest;
    use twinpass_maths::vector::vec3;

    use super::*;

    const UP: Vec3<f32> = vec3(0.0, 0.0, 1.0);

    fn direction(polar: f64, azimuth: f64) -> Vec3<f32> {
        let ((sine, z), (y, x)) = (libm::sincos(polar), libm::sincos(azimuth));
        vec3(sine * x, sine * y, z).map(|part| part as f32)
    }

    /// The integral over the upper hemisphere, by the midpoint rule.
    fn integral(integrand: impl Fn(Vec3<f32>) -> f32) -> f64 {
        let (rings, spokes) = (600, 120);
        let (polar_step, azimuth_step) = (FRAC_PI_2 / f64::from(rings), TAU / f64::from(spokes));
        let cells = (0..rings).flat_map(|ring| (0..spokes).map(move |spoke| (ring, spoke)));
        cells
            .map(|(ring, spoke)| {
                let polar = (f64::from(ring) + 0.5) * polar_step;
                let value = integrand(direction(polar, (f64::from(spoke) + 0.5) * azimuth_step));
                f64::from(value) * libm::sin(polar) * polar_step * azimuth_step
            })
            .sum()
    }

    #[track_caller]
    fn assert_near(actual: f64, expected: f64, relative: f64) {
        assert!((actual / expected - 1.0).abs() < relative, "{actual} should be {expected}");
    }

    /// Head-on, D = 1/(πα²), G = 1 and F = F₀.
    #[rstest]
    fn head_on_matches_the_closed_form(
        #[values(0.0, 0.5, 1.0)] metal: f64,
        #[values(0.25, 0.5, 1.0)] roughness: f64,
    ) {
        let (albedo, alpha) = (0.75, roughness * roughness);
        let f0 = 0.04 + (albedo - 0.04) * metal;
        let expected = albedo * (1.0 - metal) * (1.0 - f0) / PI + f0 / (4.0 * PI * alpha * alpha);
        let here = surface(UP, Vec3::all(albedo as f32), metal as f32, roughness as f32);
        assert_near(reflectance(here, UP, UP).x.into(), expected, 1e-4);
    }

    /// Mirrored at 60° with α = 1: D = 1/π, G = (2/3)², F = F₀ + (1 − F₀)/32.
    #[test]
    fn a_mirrored_pair_matches_the_closed_form() {
        let (to_light, to_eye) = (direction(PI / 3.0, 0.0), direction(PI / 3.0, PI));
        let expected = (1.0 / PI) * (4.0 / 9.0) * (0.5 + 0.5 / 32.0) / (4.0 * 0.5 * 0.5) * 0.5;
        let metal = surface(UP, Vec3::all(0.5), 1.0, 1.0);
        assert_near(reflectance(metal, to_light, to_eye).y.into(), expected, 1e-5);
    }

    #[rstest]
    fn the_facets_project_to_the_surface(#[values(0.1, 0.3, 1.0)] alpha: f32) {
        assert_near(integral(|facet| distribution(facet.z, alpha) * facet.z), 1.0, 1e-3);
    }

    /// A white metal with α = 1, seen head-on, returns ∫ μ / (1 + μ) dμ = 1 − ln 2.
    #[test]
    fn the_roughest_white_metal_has_its_known_albedo() {
        let metal = surface(UP, Vec3::all(1.0), 1.0, 1.0);
        assert_near(integral(|light| reflectance(metal, light, UP).x), 1.0 - libm::log(2.0), 1e-3);
    }

    #[rstest]
    fn light_and_eye_can_swap(#[values(0.2, 0.6)] roughness: f32, #[values(0.0, 1.0)] metal: f32) {
        let here = surface(UP, Vec3::all(0.6), metal, roughness);
        let (a, b) = (direction(0.4, 0.3), direction(1.1, 2.9));
        let brdf = |light: Vec3<f32>, eye| f64::from(reflectance(here, light, eye).z / light.z);
        assert_near(brdf(a, b), brdf(b, a), 1e-5);
    }

    #[test]
    fn a_mirror_is_finite_and_a_light_below_gives_nothing() {
        let mirror = surface(UP, Vec3::all(1.0), 1.0, 0.0);
        assert!(reflectance(mirror, UP, UP).x < twinpass_frame::constants::MAX_RADIANCE);
        assert_eq!(reflectance(mirror, -UP, UP), Vec3::all(0.0));
    }
}
