//! The checks that every leg's output must pass by itself, since twins can share a mistake.

mod lights;
mod lossless;
mod shadows;
mod skinning;
mod visibility;

use twinpass_frame::Frame;
use twinpass_frame::passes::Attachment;
use twinpass_scene::{Planner, Shot};

use super::capture::Capture;
use super::faults::Planted;
use super::legs::Legs;
use super::{Check, Leg};
use crate::Error;
use crate::picture::Picture;

/// One view on one leg, for a law to examine.
pub(super) struct Trial<'a> {
    /// The scene as it was given, with no fault planted: the truth.
    pub truth: &'a Planner<'a>,
    pub shot: &'a Shot,
    /// What the leg was given.
    pub frame: &'a Frame,
    /// What it made of that.
    pub capture: &'a Capture,
    pub leg: Leg,
    pub planted: &'a Planted<'a>,
    pub legs: &'a mut Legs,
}

impl Trial<'_> {
    /// The frame that the leg would be given for another shot, with any fault planted.
    pub fn plan(&self, shot: &Shot) -> Frame {
        self.planted.frame(shot, self.leg)
    }

    /// Those of the `wanted` attachments that `frame` has, from the passes that they depend on.
    pub fn draw(&mut self, frame: &Frame, wanted: &[Attachment]) -> Result<Capture, Error> {
        let mut capture = self.legs.capture(self.leg, frame, wanted)?;
        self.planted.edit_capture(self.leg, &mut capture);
        Ok(capture)
    }
}

/// What one check found.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    name: &'static str,
    enforced: bool,
    count: usize,
    first: Option<[u32; 2]>,
}

impl Finding {
    /// The check `name`, broken at these texels.
    pub fn at(name: &'static str, texels: impl IntoIterator<Item = [u32; 2]>) -> Self {
        let mut texels = texels.into_iter().peekable();
        Self { name, enforced: true, first: texels.peek().copied(), count: texels.count() }
    }

    /// The same, at these places of `picture` in reading order.
    pub fn within(name: &'static str, picture: &Picture, places: Vec<usize>) -> Self {
        Self::at(name, places.into_iter().map(|place| picture.pixel(place)))
    }

    fn only_reported(self) -> Self {
        Self { enforced: false, ..self }
    }

    fn check(&self, view: usize, leg: Leg) -> Check {
        let &Self { name, enforced, count, first } = self;
        Check { name, value: count as u64, ok: count == 0 || !enforced, enforced, view, leg, first }
    }
}

/// Gives nothing for a view that it doesn't apply to.
type Law = fn(&mut Trial) -> Result<Option<Finding>, Error>;

/// What a law's verdict depends on, which says where it must run.
#[derive(Clone, Copy)]
enum Needs {
    /// Only the capture. A leg whose capture equals the reference's gets the same verdict.
    Capture,
    /// Whole frames more. They test the planner that all legs share, so the reference draws them
    /// for every view, and the other legs for the first.
    Frames,
    /// A little more work of the leg's own.
    Leg,
}

const LAWS: &[(Law, Needs)] = &[
    (visibility::prepass_agreement, Needs::Capture),
    (visibility::holes, Needs::Capture),
    (visibility::see_through, Needs::Capture),
    (visibility::finite, Needs::Capture),
    (lossless::origin_invariance, Needs::Frames),
    (lossless::culling, Needs::Frames),
    (lossless::instancing, Needs::Frames),
    (shadows::truth, Needs::Capture),
    (shadows::stability, Needs::Frames),
    (shadows::seams, Needs::Capture),
    (lights::scissor_lossless, Needs::Frames),
    (lights::sum, Needs::Capture),
    (skinning::truth, Needs::Leg),
];

/// What each law found on one leg.
pub(super) struct Verdicts(Vec<Option<Finding>>);

impl Verdicts {
    /// Runs the laws. `twin` is the reference's verdicts, if its capture was the same.
    pub fn of(mut trial: Trial, is_first_view: bool, twin: Option<&Self>) -> Result<Self, Error> {
        let redraws = is_first_view || trial.leg == Leg::Reference;
        let verdict = |(number, &(law, needs)): (usize, &(Law, Needs))| match (needs, twin) {
            (Needs::Capture, Some(twin)) => Ok(twin.0[number].clone()),
            (Needs::Frames, _) if !redraws => Ok(None),
            _ => law(&mut trial),
        };
        LAWS.iter().enumerate().map(verdict).collect::<Result<_, _>>().map(Self)
    }

    pub fn checks(&self, view: usize, leg: Leg) -> Vec<Check> {
        self.0.iter().flatten().map(|finding| finding.check(view, leg)).collect()
    }
}
