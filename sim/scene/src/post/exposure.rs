//! Exposure that adapts to what each pane shows.

use twinpass_frame::Frame;
use twinpass_frame::constants::TINY;
use twinpass_frame::uniforms::Eye;

use super::ranges::within;
use crate::Moment;

/// The least share of the squares that the mean can be taken over.
const NARROWEST_SHARE: f32 = 0.01;

/// An eye that adapts to the picture's mean luminance. It starts from the daylight's own exposure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exposure {
    /// What the geometric mean of the luminance is exposed to, before the tone map.
    pub key: f32,
    /// The share of the picture, from the darkest up, that the mean leaves out.
    pub dark_share: f32,
    /// The same from the brightest down, so that a lamp or a glint doesn't dim the rest.
    pub bright_share: f32,
    /// How far it may fall below the daylight's exposure.
    pub most_down_stops: f32,
    /// How far it may rise above that, so that night still looks dark.
    pub most_up_stops: f32,
    /// How long it takes to go half of the way down, in stops, after stepping into the light.
    pub down_half_life_s: f32,
    /// The same on the way up, which an eye does more slowly.
    pub up_half_life_s: f32,
    /// How long it has already been adapting at tick 0.
    pub head_start_s: f32,
}

impl Default for Exposure {
    fn default() -> Self {
        Self {
            key: 0.2,
            dark_share: 0.3,
            bright_share: 0.05,
            most_down_stops: 4.0,
            most_up_stops: 2.0,
            down_half_life_s: 0.25,
            up_half_life_s: 0.6,
            head_start_s: 1.0,
        }
    }
}

impl Exposure {
    /// # Errors
    /// If a field is out of its range, which the message gives.
    pub fn check(&self) -> Result<(), String> {
        within("key", self.key, 1e-3..=1e3)?;
        within("dark_share", self.dark_share, 0.0..=1.0)?;
        within("bright_share", self.bright_share, 0.0..=1.0)?;
        let left_out = self.dark_share + self.bright_share;
        within("dark_share + bright_share", left_out, 0.0..=1.0 - NARROWEST_SHARE)?;
        within("most_down_stops", self.most_down_stops, 0.0..=32.0)?;
        within("most_up_stops", self.most_up_stops, 0.0..=32.0)?;
        within("down_half_life_s", self.down_half_life_s, 1e-3..=1e3)?;
        within("up_half_life_s", self.up_half_life_s, 1e-3..=1e3)?;
        within("head_start_s", self.head_start_s, 0.0..=1e6)
    }

    /// Switches it on in `frame`. With no earlier frame to go on from, the eye has been looking at
    /// this very picture since the start.
    pub(crate) fn plan(&self, moment: &Moment, frame: &mut Frame) {
        frame.effects.exposure = true;
        for view in frame.panes.iter_mut().map(|pane| &mut pane.sight.view) {
            let last = view.exposure.max(TINY);
            let last_stops = libm::log2f(last);
            view.eye = Eye {
                shares: [self.dark_share, 1.0 - self.bright_share],
                range_stops: [last_stops - self.most_down_stops, last_stops + self.most_up_stops],
                half_lives_s: [self.down_half_life_s, self.up_half_life_s],
                key_stops: libm::log2f(self.key),
                last,
                padding: [0; 3],
                elapsed_s: self.head_start_s + moment.seconds() as f32,
            };
        }
    }
}
