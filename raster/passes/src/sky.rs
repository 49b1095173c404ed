//! A sky that fades from its horizon up to the zenith and down to the ground.

use twinpass_frame::uniforms::View;
use twinpass_maths::lanes::Real;
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec3, Vec4};

/// A padded uniform's first three components, in every lane.
#[inline(always)]
pub(crate) fn xyz<F: Real>(padded: [f32; 4]) -> Vec3<F> {
    Vec4::splat(padded).xyz()
}

/// What arrives from a direction of this height, the sun apart.
#[inline(always)]
pub(crate) fn sky_radiance<F: Real>(view: &View, height: F) -> Vec3<F> {
    let (level, above) = (F::splat(1.0) - height.abs(), height.gt(F::splat(0.0)));
    let pole = Vec3::select(above, xyz(view.zenith_colour), Vec3::splat(view.ground_colour));
    pole.mix(xyz(view.horizon_colour), level * level * level)
}

/// The cosine-weighted mean of [`sky_radiance`] round a normal of this height. It is exact for a
/// wall and for a floor, and fitted between.
#[inline(always)]
pub(crate) fn sky_irradiance<F: Real>(view: &View, height: F) -> Vec3<F> {
    let upward = height * mix(F::splat(0.65), F::splat(0.5), height * height) + 0.5;
    let poles = Vec3::splat(view.ground_colour).mix(xyz(view.zenith_colour), upward);
    poles.mix(xyz(view.horizon_colour), mix(F::splat(0.307), F::splat(0.1), height * height))
}

/// The sky as the camera sees it, with a halo round the sun.
#[inline(always)]
pub(crate) fn background<F: Real>(view: &View, ray: Vec3<F>) -> Vec3<F> {
    let halo = F::splat(0.003) / (F::splat(1.01) - ray.dot(xyz(view.sun_direction)));
    sky_radiance(view, ray.y) + xyz(view.sun_colour) * halo
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{PI, TAU};

    use bytemuck::Zeroable;
    use rstest::rstest;

    use super::*;

    /// With each part of the sky in a channel of its own, this compares their shares of the light.
    #[rstest]
    #[case::floor(1.0, 0.001)]
    #[case::roof(0.6, 0.03)]
    #[case::wall(0.0, 0.001)]
    #[case::overhang(-0.4, 0.03)]
    fn irradiance_is_the_mean_of_radiance(#[case] height: f64, #[case] tolerance: f64) {
        let view = View {
            zenith_colour: [1.0, 0.0, 0.0, 0.0],
            horizon_colour: [0.0, 1.0, 0.0, 0.0],
            ground_colour: [0.0, 0.0, 1.0],
            ..View::zeroed()
        };
        let (steps, mut mean) = (400, [0.0; 3]);
        for cell in 0..steps * steps {
            let middle = |index: u32| (f64::from(index) + 0.5) / f64::from(steps);
            let (y, azimuth) = (2.0 * middle(cell / steps) - 1.0, TAU * middle(cell % steps));
            let sideways = ((1.0 - y * y) * (1.0 - height * height)).sqrt() * libm::cos(azimuth);
            let weight =
                (y * height + sideways).max(0.0) / PI * (2.0 * TAU) / f64::from(steps * steps);
            for (sum, part) in mean.iter_mut().zip(sky_radiance(&view, y as f32).to_array()) {
                *sum += f64::from(part) * weight;
            }
        }
        for (fitted, exact) in sky_irradiance(&view, height as f32).to_array().into_iter().zip(mean)
        {
            assert!((f64::from(fitted) - exact).abs() < tolerance, "{fitted} should be {exact}");
        }
    }
}
