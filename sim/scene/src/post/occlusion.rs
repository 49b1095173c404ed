//! Screen-space ambient occlusion.

use std::f64::consts::PI;

use glam::Vec4;
use twinpass_frame::uniforms::Obscurance;
use twinpass_frame::{Frame, Sight};

use super::Quality;

/// The sphere's radius on screen is at most this share of its pane's shorter side. Any larger, and
/// its few samples would show, and would miss the cache.
const MOST_SHARE_OF_PANE: f32 = 0.1;

/// Darkens ambient light in creases and corners, and where things meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occlusion {
    /// How far from a surface others still shade it.
    pub radius_m: f32,
    /// At 1, a crease loses the share of its sky that it hides: a right angle loses half.
    pub strength: f32,
}

impl Default for Occlusion {
    fn default() -> Self {
        Self { radius_m: 0.6, strength: 1.25 }
    }
}

impl Occlusion {
    /// # Errors
    /// If a field is out of its range, which the message gives.
    pub fn check(&self) -> Result<(), String> {
        super::ranges::within("radius_m", self.radius_m, 1e-4..=1e4)?;
        super::ranges::within("strength", self.strength, 0.0..=8.0)
    }

    /// Switches it on in `frame`.
    pub(crate) fn plan(&self, quality: Quality, frame: &mut Frame) {
        frame.effects.occlusion = true;
        let pairs = match quality {
            Quality::Low => 4,
            Quality::Medium => 6,
            Quality::High => 10,
        };
        for Sight { view, area, .. } in frame.panes.iter_mut().map(|pane| &mut pane.sight) {
            let focal_px = Vec4::from(view.ray_from_pixel[0]).length_recip();
            view.obscurance = Obscurance {
                turns: turns(),
                focal_px,
                px_per_depth: self.radius_m * focal_px / view.near_m,
                most_px: area.size[0].min(area.size[1]) as f32 * MOST_SHARE_OF_PANE,
                strength: self.strength,
                padding: [0; 3],
                pairs,
            };
        }
    }
}

/// Four patterns that share out each ring's angles and its area, in Bayer's order.
fn turns() -> [[f32; 4]; 4] {
    [0.0, 2.0, 3.0, 1.0].map(|quarter: f64| {
        let (sine, cosine) = libm::sincos((quarter + 0.25) * PI / 4.0);
        [cosine, sine, (quarter + 0.5) / 4.0, 0.0].map(|it| it as f32)
    })
}
