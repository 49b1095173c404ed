//! What a camera's lens and shutter do: depth of field and motion blur.

use twinpass_frame::passes::REACH_LEVEL;
use twinpass_frame::uniforms::Optics;
use twinpass_frame::{Area, Frame, Sight};

use super::ranges::within;
use super::{Post, Quality};

/// [`Camera::looking_at`](crate::Camera::looking_at) puts its target at this depth.
const TARGET_DEPTH: f32 = 0.01;
/// A streak goes at most this share of its pane's shorter side each way, within these limits.
const LONGEST_STREAK: f32 = 1.0 / 24.0;
const LONGEST_STREAK_PX: [f32; 2] = [8.0, 96.0];

/// Smears what moves across the picture while the shutter is open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotionBlur {
    /// At 360 the shutter is open for a whole tick, centred on the frame's instant.
    pub shutter_deg: f32,
}

/// Spreads each point out of focus into the disc that a thin lens makes of it.
///
/// The camera keeps its field of view, so the focal length chooses the size of the sensor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthOfField {
    /// The lens's own.
    pub focal_length_mm: f32,
    /// The focal length over the aperture's diameter.
    pub f_number: f32,
    /// The distance to the plane of focus. With none, that passes through what each camera looks
    /// at, which is a hundred times as far as its near plane.
    pub focus_m: Option<f32>,
}

impl Default for MotionBlur {
    /// A film camera's.
    fn default() -> Self {
        Self { shutter_deg: 180.0 }
    }
}

impl Default for DepthOfField {
    /// A fast normal lens, wide open.
    fn default() -> Self {
        Self { focal_length_mm: 50.0, f_number: 1.4, focus_m: None }
    }
}

impl MotionBlur {
    /// # Errors
    /// If a field is out of its range, which the message gives.
    pub fn check(&self) -> Result<(), String> {
        within("shutter_deg", self.shutter_deg, 0.0..=360.0)
    }

    fn set(self, optics: &mut Optics, quality: Quality) {
        let taps_each_way = match quality {
            Quality::Low => 4.0,
            Quality::Medium => 7.0,
            Quality::High => 12.0,
        };
        optics.streak_share = self.shutter_deg / 720.0;
        optics.most_stretches = taps_each_way + 0.5;
    }
}

impl DepthOfField {
    /// # Errors
    /// If a field is out of its range, which the message gives.
    pub fn check(&self) -> Result<(), String> {
        within("focal_length_mm", self.focal_length_mm, 1.0..=10_000.0)?;
        within("f_number", self.f_number, 0.5..=256.0)?;
        self.focus_m.map_or(Ok(()), |focus_m| within("focus_m", focus_m, 1e-3..=1e9))
    }

    /// On a sensor at `v` behind an aperture `A`, a point at `d` makes a disc `A·v·|1/focus − 1/d|`
    /// across. In pixels, `v` is `focal_px`; and `1/d` is depth over the near distance.
    fn set(self, optics: &mut Optics, quality: Quality, focal_px: f32, near_m: f32) {
        let aperture_m = self.focal_length_mm / 1000.0 / self.f_number;
        let largest_diameter_px = match quality {
            Quality::Low => 16.0,
            Quality::Medium => 28.0,
            Quality::High => 40.0,
        };
        // A radius in texels of half the size is a quarter of the diameter in pixels.
        optics.radius_per_depth = aperture_m * focal_px / near_m / 4.0;
        optics.largest_radius = largest_diameter_px / 4.0;
        optics.focus_depth = self.focus_m.map_or(TARGET_DEPTH, |focus_m| near_m / focus_m);
    }
}

impl Post {
    /// Switches on whichever of the two it has. Nothing in `frame` has moved yet.
    pub(crate) fn plan_lens(&self, frame: &mut Frame) {
        let Self { motion_blur, depth_of_field, quality, .. } = *self;
        if motion_blur.is_none() && depth_of_field.is_none() {
            return;
        }
        frame.effects.motion_blur = motion_blur.is_some();
        frame.effects.depth_of_field = depth_of_field.is_some();
        for Sight { view, area, .. } in frame.panes.iter_mut().map(|pane| &mut pane.sight) {
            let (Area { origin, size }, optics) = (*area, &mut view.optics);
            optics.half_size_px = size.map(|side| side as f32 / 2.0);
            optics.centre_px = [0, 1].map(|axis| origin[axis] as f32 + optics.half_size_px[axis]);
            optics.longest_streak_px = (size[0].min(size[1]) as f32 * LONGEST_STREAK)
                .clamp(LONGEST_STREAK_PX[0], LONGEST_STREAK_PX[1]);

            let mut reach_px = 0.0;
            if let Some(shutter) = motion_blur {
                shutter.set(optics, quality);
                reach_px = optics.longest_streak_px;
            }
            if let Some(lens) = depth_of_field {
                let focal_px = glam::Vec4::from(view.ray_from_pixel[0]).length_recip();
                lens.set(optics, quality, focal_px, view.near_m);
                reach_px = reach_px.max(2.0 * optics.largest_radius);
            }
            optics.tiles = (reach_px / (1 << REACH_LEVEL) as f32).ceil() as i32;
        }
    }
}
