//! Adaptive exposure, against a sort of the meter's texels and the closed form of its decay.

use twinpass_frame::Frame;
use twinpass_frame::passes::{EXPOSURE, METER, METER_LEVEL};
use twinpass_frame::uniforms::{BIN_STOPS, FIRST_BIN_STOPS};
use twinpass_scene::post::{Exposure, Post};
use twinpass_scene::{Planner, Scene, Shot};

use super::{Finding, Trial};
use crate::Error;
use crate::harness::Leg;
use crate::harness::capture::Capture;

/// Each of 256 bins may be 2 last places of all the squares out, in a mean of a hundredth of them,
/// and the sum may add a last place of 256 bins at each step. That is 0.014 of a bin, or under this.
const ALLOWED_STOPS: f64 = 1.0 / 512.0;

/// The frames through which an exposure is carried, and the time between them.
const FRAMES: u32 = 4;
const FRAME_S: f32 = 1.0 / 30.0;
/// Room for four panes.
const SKY_SIZE: [u32; 2] = [32, 16];

/// The panes whose exposure isn't what the scene's settings give at this moment.
pub(super) fn truth(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    Ok(Eye::of(trial.truth.scene()).map(|eye| {
        let elapsed_s = f64::from(eye.settings.head_start_s) + trial.shot.moment.seconds();
        let wrong = eye.wrong_panes(trial.frame, trial.capture, eye.own_stops, elapsed_s);
        Finding::at(EXPOSURE, wrong)
    }))
}

/// The panes that go wrong when an exposure is carried from frame to frame: from above its range
/// towards the bottom, and from below it towards the top. A key beyond any luminance leads it there
/// whatever the picture, so only the sky is drawn.
pub(super) fn adaptation(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let Some(eye) = Eye::of(trial.truth.scene()) else { return Ok(None) };
    let ([least, most], beyond) = (eye.range_stops(), -f64::from(FIRST_BIN_STOPS) + 1.0);
    let mut wrong = Vec::new();
    for (start_stops, key_stops) in [(most + 1.0, least - beyond), (least - 1.0, most + beyond)] {
        let settings = Exposure { key: libm::exp2(key_stops) as f32, ..eye.settings };
        let post = Post { exposure: Some(settings), ..Post::default() };
        let sky = Scene { daylight: trial.truth.scene().daylight, post, ..Scene::default() };
        let mut frame = Planner::new(&sky).frame(&Shot::new(&trial.shot.cameras, SKY_SIZE));
        frame.adapt_exposure(&vec![libm::exp2(start_stops) as f32; frame.panes.len()], FRAME_S);
        let (last, elapsed_s) = (play(trial, &mut frame)?, f64::from(FRAMES) * f64::from(FRAME_S));
        wrong.extend(Eye { settings, ..eye }.wrong_panes(&frame, &last, start_stops, elapsed_s));
    }
    Ok(Some(Finding::at(EXPOSURE, wrong)))
}

/// The last of [`FRAMES`], each of which goes on from the one before.
fn play(trial: &mut Trial, frame: &mut Frame) -> Result<Capture, Error> {
    let mut capture = trial.draw(frame, &[METER, EXPOSURE])?;
    for _ in 1..FRAMES {
        // The wgpu renderer is told nothing: it must have kept the exposure on its device.
        match trial.leg {
            Leg::Reference => frame.adapt_exposure(&scales(&capture), FRAME_S),
            leg => trial.legs.renderer(leg)?.1.carry_exposure(FRAME_S),
        }
        capture = trial.draw(frame, &[METER, EXPOSURE])?;
    }
    Ok(capture)
}

fn scales(capture: &Capture) -> Vec<f32> {
    capture[EXPOSURE].words.iter().copied().map(f32::from_bits).collect()
}

/// A scene's adaptive exposure, in `f64`.
struct Eye {
    settings: Exposure,
    /// The daylight's own exposure.
    own_stops: f64,
}

impl Eye {
    fn of(scene: &Scene) -> Option<Self> {
        let own = scene.daylight.exposure.max(twinpass_frame::constants::TINY);
        Some(Self { settings: scene.post.exposure?, own_stops: libm::log2(own.into()) })
    }

    fn range_stops(&self) -> [f64; 2] {
        let Exposure { most_down_stops, most_up_stops, .. } = self.settings;
        [-most_down_stops, most_up_stops].map(|step| self.own_stops + f64::from(step))
    }

    /// The texels of [`EXPOSURE`] that aren't where this long would take them from `start_stops`.
    fn wrong_panes(
        &self,
        frame: &Frame,
        capture: &Capture,
        start_stops: f64,
        elapsed_s: f64,
    ) -> Vec<[u32; 2]> {
        let (meter, mut wrong) = (&capture[METER], Vec::new());
        for (number, (pane, scale)) in (0..).zip(frame.panes.iter().zip(scales(capture))) {
            let [left, top, right, bottom] =
                pane.sight.view.bounds[METER_LEVEL as usize].map(|it| it as usize);
            let rows = (top..=bottom).map(|row| row * meter.size[0] as usize);
            let places = rows.flat_map(|first| first + left..=first + right);
            let bins = places.map(|place| meter.texel(place).words[0] as u8).collect();
            let expected = self.adapted(start_stops, self.sought_stops(bins), elapsed_s);
            let holds = (libm::log2(scale.into()) - expected).abs() <= ALLOWED_STOPS;
            wrong.extend((!holds).then_some([0, number]));
        }
        wrong
    }

    fn sought_stops(&self, mut bins: Vec<u8>) -> f64 {
        bins.sort_unstable();
        let Exposure { dark_share, bright_share, key, .. } = self.settings;
        let [first, last] =
            [dark_share, 1.0 - bright_share].map(|it| f64::from(it) * bins.len() as f64);
        // A square that straddles either end counts for its part.
        let part = |rank: f64| (rank + 1.0).clamp(first, last) - rank.clamp(first, last);
        let sum: f64 = (0..).zip(bins).map(|(at, bin)| part(at.into()) * f64::from(bin)).sum();
        let mean_stops = sum / (last - first) * f64::from(BIN_STOPS) + f64::from(FIRST_BIN_STOPS);
        let [least, most] = self.range_stops();
        (libm::log2(key.into()) - mean_stops).clamp(least, most)
    }

    fn adapted(&self, start_stops: f64, sought_stops: f64, elapsed_s: f64) -> f64 {
        let Exposure { down_half_life_s: down, up_half_life_s: up, .. } = self.settings;
        let half_life_s = f64::from(if start_stops > sought_stops { down } else { up });
        sought_stops + (start_stops - sought_stops) * libm::exp2(-elapsed_s / half_life_s)
    }
}
