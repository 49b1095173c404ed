//! Light functions: animated pictures that multiply a light's colour.

use std::f64::consts::TAU;

use glam::{DVec2, DVec4};
use twinpass_frame::uniforms;

use super::{Light, Shape};

/// A flip-book of the scene's [`Slides`](twinpass_frame::Slides), which repeat in both directions.
///
/// A spot projects it in perspective. A point light spreads it over each hemisphere, before and
/// behind. A directional light lays it across its rays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Function {
    /// The first slide.
    pub first: u32,
    /// How many it shows in turn, from that one on.
    pub count: u32,
    /// How fast it turns to the next.
    pub slides_per_s: f64,
    /// How many times a slide fits across the cone or the hemisphere, or in a metre of a
    /// directional light.
    pub repeats: f64,
    /// How fast it spins, clockwise as seen from the light.
    pub turns_per_s: f64,
    /// How many of its own widths and heights it moves in a second, to its right and down.
    pub scroll_per_s: [f64; 2],
}

/// A flat slide can't cover a right angle from its axis. Beyond this one, 75°, it repeats.
const MAX_FIELD_RAD: f64 = 75f64.to_radians();

impl Function {
    /// One slide, at rest.
    pub fn still(slide: u32) -> Self {
        Self {
            first: slide,
            count: 1,
            slides_per_s: 0.0,
            repeats: 1.0,
            turns_per_s: 0.0,
            scroll_per_s: [0.0; 2],
        }
    }

    pub(super) fn moves(&self) -> bool {
        self.count > 1 && self.slides_per_s != 0.0
            || self.turns_per_s != 0.0
            || self.scroll_per_s != [0.0; 2]
    }

    /// Fills in the slide of `uniform`. Whole turns and whole slides are dropped in `f64`, so that
    /// a late tick is as precise as the first.
    pub(super) fn project(&self, light: &Light, seconds: f64, uniform: &mut uniforms::Light) {
        let [right, up, forward] = light.axes();
        let (sine, cosine) = libm::sincos((self.turns_per_s * seconds).fract() * TAU);
        let (across, down) = (right * cosine - up * sine, -up * cosine - right * sine);
        let (width, bend) = match light.shape {
            Shape::Point => (2.0, 1.0),
            Shape::Spot { outer_rad, .. } => {
                (2.0 * libm::tan(outer_rad.clamp(1e-6, MAX_FIELD_RAD)), 0.0)
            }
            Shape::Directional => (1.0, 0.0),
        };
        let scale = self.repeats / width;
        let mut rows =
            [across * scale, down * scale, forward].map(|it| it.extend(-it.dot(light.position)));
        if light.shape == Shape::Directional {
            rows = [rows[0].with_w(rows[0].w.fract()), rows[1].with_w(rows[1].w.fract()), DVec4::W];
        }
        let page = (self.slides_per_s * seconds).floor().rem_euclid(self.count.max(1).into());
        let scroll = (DVec2::from(self.scroll_per_s) * seconds).fract();

        uniform.slide = self.first.saturating_add(page as u32).min(u16::MAX.into()) + 1;
        uniform.slide_from_world = rows.map(|row| row.as_vec4().to_array());
        uniform.slide_centre = (0.5 - scroll).as_vec2().to_array();
        uniform.slide_bend = bend;
    }
}
