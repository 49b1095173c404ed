//! From linear HDR to a picture: the blended layer and the lens's glare over the lit image,
//! exposure under a vignette, a filmic curve, gamma, then the grade.

use twinpass_frame::Frame;
use twinpass_frame::constants::{OPAQUE, SRGB_KNEE};
use twinpass_frame::passes::{Attachment, BLENDED, EXPOSURE, GLARE, Pass, RADIANCE};
use twinpass_frame::uniforms::Display;
use twinpass_maths::lanes::{Real, Word};
use twinpass_maths::portable::pow;
use twinpass_maths::vector::{Vec2, Vec4, vec2};
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::grade::Grade;
use crate::layer::under;
use crate::pyramid::enlarged;
use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};
use crate::{Inputs, componentwise};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Tonemap<'a>>>> {
    let table = frame.table(pass).map_or(&[][..], |it| &it.0);
    screen::whole(pass, frame, |view| {
        // No pass runs in a margin's view.
        let read = |it: Attachment| inputs.optional(it).filter(|_| view.passes != [0; 4]);
        Tonemap {
            display: view.display,
            radiance: inputs.source(RADIANCE),
            blended: read(BLENDED),
            glare: (view.display.bloom_levels != 0)
                .then(|| Taps::new(inputs.image(GLARE), view, 1)),
            exposure: view.exposure,
            adapted: read(EXPOSURE).map(|it| (it, view.pane)),
            grade: Grade::new(&view.display, table),
        }
    })
}

pub(crate) struct Tonemap<'a> {
    display: Display,
    radiance: &'a Image,
    /// Unless `composite` has laid it on already.
    blended: Option<&'a Image>,
    glare: Option<Taps<'a>>,
    exposure: f32,
    /// What stands in for that, and the pane's row of it.
    adapted: Option<(&'a Image, u32)>,
    grade: Grade<'a>,
}

/// The share of light that reaches a pixel: the fourth power of the cosine of its ray's angle.
#[inline(always)]
fn vignette<F: Real>(display: &Display, position: Vec2<F>) -> F {
    let offset = position - Vec2::splat(display.centre);
    let secant_squared = offset.dot(offset) * display.vignette + 1.0;
    (secant_squared * secant_squared).recip()
}

/// Narkowicz's rational fit of the ACES curve.
#[inline(always)]
fn filmic<F: Real>(x: F) -> F {
    (x * (x * 2.51 + 0.03) / (x * (x * 2.43 + 0.59) + 0.14)).saturate()
}

/// The sRGB curve.
#[inline(always)]
fn gamma<F: Real>(linear: F) -> F {
    // WGSL divides two literals in double precision.
    let exponent = F::splat((1.0 / 2.4_f64) as f32);
    (linear * 12.92).min(pow(linear.max(F::splat(SRGB_KNEE)), exponent) * 1.055 - 0.055)
}

impl screen::Shader for Tonemap<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let &Fragment { position, pixel, .. } = fragment;
        let mut light = F::texel(self.radiance, pixel).xyz();
        if let Some(blended) = self.blended {
            light = under(light, F::texel(blended, pixel));
        }
        if let Some(glare) = &self.glare {
            light = under(light, enlarged(glare, Texel::of(fragment)));
        }
        let exposure = match self.adapted {
            Some((scale, row)) => F::load_texel(scale, [Word::splat(0), Word::splat(row)]).x,
            None => F::splat(self.exposure),
        };
        let exposed = light * (exposure * vignette(&self.display, vec2(position.x, position.y)));
        let encoded = componentwise!(exposed, |part| gamma(filmic(part)));
        self.grade.graded(encoded).extend(F::splat(OPAQUE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gamma_inverts_the_srgb_curve_at_every_byte() {
        for byte in 0..=255 {
            let encoded = f64::from(byte) / 255.0;
            let curve = libm::pow((encoded + 0.055) / 1.055, 2.4);
            let linear = if encoded <= 0.04045 { encoded / 12.92 } else { curve };
            assert!((f64::from(gamma(linear as f32)) - encoded).abs() < 1e-6, "at {byte}");
        }
    }

    #[test]
    fn the_film_rises_from_black_to_white() {
        let curve: Vec<f32> = (0..=1000).map(|step| filmic(step as f32 / 100.0)).collect();
        assert!(curve.is_sorted());
        assert_eq!((curve[0], curve[1000], filmic(64000.0)), (0.0, 1.0, 1.0));
        assert!((curve[100] - 2.54 / 3.16).abs() < 1e-6);
    }
}
