//! From linear HDR to a picture: the blended layer over the lit image, exposure, a filmic curve,
//! then gamma.

use twinpass_frame::Frame;
use twinpass_frame::constants::{OPAQUE, SRGB_KNEE};
use twinpass_frame::passes::{BLENDED, Pass, RADIANCE};
use twinpass_frame::uniforms::View;
use twinpass_maths::lanes::Real;
use twinpass_maths::portable::pow;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Draw, Fragment, Image, Lane};

use crate::screen::{self, Screen};
use crate::{Inputs, componentwise};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Tonemap<'a>>>> {
    let (hdr, blended) = (inputs.source(RADIANCE), inputs.optional(BLENDED));
    screen::whole(pass, frame, |view| Tonemap { view, hdr, blended })
}

pub(crate) struct Tonemap<'a> {
    view: &'a View,
    hdr: &'a Image,
    blended: Option<&'a Image>,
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
    fn fragment<F: Lane>(&self, &Fragment { pixel, .. }: &Fragment<F>) -> Vec4<F> {
        let mut radiance = F::texel(self.hdr, pixel).xyz();
        if let Some(blended) = self.blended {
            let layer = F::texel(blended, pixel);
            radiance = radiance * (F::splat(1.0) - layer.w) + layer.xyz();
        }
        let exposed = radiance * F::splat(self.view.exposure);
        componentwise!(exposed, |part| gamma(filmic(part))).extend(F::splat(OPAQUE))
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
