//! One point, spot or directional light on one surface, as in glTF's `KHR_lights_punctual`.

use twinpass_frame::constants::{MAX_RADIANCE, TINY};
use twinpass_frame::uniforms::{Light, MAX_FALLOFF, View};
use twinpass_frame::{Format, Frame, Slides};
use twinpass_maths::lanes::Real;
use twinpass_maths::portable::inverse_sqrt;
use twinpass_maths::vector::{Vec2, Vec3, Vec4, transform3, vec2, vec3};
use twinpass_raster::{Lane, Texture};

use crate::brdf::{Surface, capped, reflectance};
use crate::direction::unit;
use crate::sky::xyz;

/// How a light arrives at a point.
#[derive(Clone, Copy)]
pub(crate) struct Arrival<F> {
    pub to_light: Vec3<F>,
    /// 1 for a directional light.
    distance_m: F,
    /// The irradiance over the light's colour. Where it isn't above zero, nothing is shaded.
    pub falloff: F,
}

/// What the lights of one pane share.
pub(crate) struct Punctual<'a> {
    pub view: &'a View,
    slides: Texture<'a>,
}

/// From `point` to the light at `position`.
#[inline(always)]
pub(crate) fn offset_to<F: Real>(position: [f32; 4], point: Vec3<F>) -> Vec3<F> {
    xyz(position) - point * F::splat(position[3])
}

#[inline(always)]
pub(crate) fn arrive<F: Real>(light: &Light, offset: Vec3<F>) -> Arrival<F> {
    let distance_m2 = offset.dot(offset);
    let nearness = inverse_sqrt(distance_m2 + TINY);
    let to_light = offset * nearness;
    let spent = distance_m2 * light.inverse_range_m2;
    let window = (F::splat(1.0) - spent * spent).saturate();
    let cosine = Vec3::splat(light.backward).dot(to_light);
    let cone = ((cosine - light.outer_cosine) * light.cone_scale).saturate();
    let falloff = (nearness * nearness).min(F::splat(MAX_FALLOFF)) * window * (cone * cone);
    // From nothing at the cut-off to all at twice that, so that it leaves no ring.
    let falloff = falloff.min((falloff - light.cutoff) * 2.0);
    Arrival { to_light, distance_m: distance_m2 * nearness, falloff }
}

#[inline(always)]
fn has_slide(light: &Light) -> bool {
    light.slide != 0
}

impl<'a> Punctual<'a> {
    /// With no slides in the frame, a light projects white.
    pub fn new(frame: &'a Frame, view: &'a View) -> Self {
        let (size, layers, texels) = match &frame.slides {
            Some(slides) => (slides.size, slides.layers().len() as u32, &slides.texels[..]),
            None => ([1; 2], 1, &[u32::MAX][..]),
        };
        Self { view, slides: Texture::new(Format::Rgba8UnormSrgb, size, layers, texels) }
    }

    /// The world position of what is seen at a pixel's centre and at this depth.
    #[inline(always)]
    pub fn point_seen<F: Real>(&self, centre: Vec2<F>, depth: F) -> Vec3<F> {
        let ray = transform3(&self.view.ray_from_pixel, vec3(centre.x, centre.y, F::splat(1.0)));
        ray * (F::splat(self.view.near_m) / depth)
    }

    /// The colour that the light's slide lets through to `point`.
    #[inline(always)]
    fn projected<F: Lane>(&self, light: &Light, point: Vec3<F>, distance_m: F) -> Vec3<F> {
        let (rows, at) = (light.slide_from_world, point.extend(F::splat(1.0)));
        let divisor = Vec4::splat(rows[2]).dot(at).abs() + distance_m * light.slide_bend + TINY;
        let uv = vec2(Vec4::splat(rows[0]).dot(at), Vec4::splat(rows[1]).dot(at)) / divisor
            + Vec2::splat(light.slide_centre);
        F::sample_layer(&self.slides, Slides::SAMPLER, uv, light.slide - 1).xyz()
    }

    /// What `surface` sends to the eye. No light takes more than its share of the most that a pixel
    /// holds, so their sum is finite in a half float however it is rounded.
    #[inline(always)]
    pub fn lamplight<F: Lane>(
        &self,
        light: &Light,
        arrival: Arrival<F>,
        surface: Surface<F>,
        point: Vec3<F>,
    ) -> Vec3<F> {
        let mut irradiance = Vec3::splat(light.colour) * arrival.falloff;
        if has_slide(light) {
            irradiance = irradiance * self.projected(light, point, arrival.distance_m);
        }
        let radiance = reflectance(surface, arrival.to_light, unit(-point)) * irradiance;
        capped(radiance, F::splat(MAX_RADIANCE) / self.view.light_count as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bulb() -> Light {
        Light { outer_cosine: -2.0, cone_scale: 1.0, ..bytemuck::Zeroable::zeroed() }
    }

    fn falloff(light: Light, offset: [f32; 3]) -> f32 {
        arrive(&light, Vec3::<f32>::from(offset)).falloff
    }

    #[test]
    fn falloff_is_the_inverse_square_in_gltfs_window() {
        assert_eq!(falloff(bulb(), [0.0, 2.0, 0.0]), 0.25);
        let ranged = Light { inverse_range_m2: 1.0 / 16.0, ..bulb() };
        assert_eq!(falloff(ranged, [0.0, 2.0, 0.0]), 0.25 * 15.0 / 16.0);
        assert_eq!(falloff(ranged, [4.0, 0.0, 0.0]), 0.0);
        assert_eq!(falloff(bulb(), [0.0; 3]), MAX_FALLOFF);
    }

    #[test]
    fn a_cone_fades_as_the_square_of_its_cosine() {
        let spot =
            Light { backward: [0.0, 1.0, 0.0], outer_cosine: 0.4, cone_scale: 2.5, ..bulb() };
        let [inside, halfway, outside] =
            [[0.0, 1.0, 0.0], [0.8, 0.6, 0.0], [0.0, 0.28, 0.96]].map(|it| falloff(spot, it));
        assert_eq!((inside, outside), (1.0, 0.0));
        assert!((halfway - 0.25).abs() < 1e-6, "{halfway}");
    }

    #[test]
    fn the_cutoff_fades_in_without_a_step_and_is_gone_at_twice_its_value() {
        let light = Light { cutoff: 1.0 / 64.0, ..bulb() };
        let at = |distance_m: f32| falloff(light, [distance_m, 0.0, 0.0]);
        assert_eq!((at(8.0), at(4.0)), (0.0, 1.0 / 16.0));
        assert!(at(8.01) < 0.0 && (0.0..1e-4).contains(&at(7.99)));
        assert_eq!(at(5.6), falloff(bulb(), [5.6, 0.0, 0.0]));
    }

    #[test]
    fn a_directional_light_is_the_same_everywhere() {
        let offset = offset_to([0.0, 0.6, 0.8, 0.0], vec3(1e5f32, -7.0, 3.0));
        let arrival = arrive(&Light { cutoff: 0.1, ..bulb() }, offset);
        assert_eq!((arrival.to_light, arrival.falloff), (vec3(0.0, 0.6, 0.8), 1.0));
    }
}
