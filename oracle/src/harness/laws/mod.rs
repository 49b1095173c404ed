//! The checks that every leg's output must pass by itself, since twins can share a mistake.

mod exposure;
mod forward;
mod lights;
mod lossless;
mod parts;
mod planet;
mod shadows;
mod skinning;
mod visibility;

use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, OBJECT_ID};
use twinpass_picture::Picture;
use twinpass_scene::{Planner, Shot};
use twinpass_world::{Break, World};

use super::capture::Capture;
use super::faults::Planted;
use super::legs::Legs;
use super::takes::Take;
use super::{Check, Leg};
use crate::Error;

/// One view on one leg, for a law to examine.
pub(super) struct Trial<'a> {
    /// The scene as it was given, with no fault planted: the truth.
    pub truth: &'a Planner<'a>,
    pub shot: &'a Shot,
    /// The ships that lost a part at this very tick.
    pub breaks: &'a [Break],
    /// What is shown, if it is played.
    pub world: Option<&'a World>,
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
    enforced: bool,
    count: usize,
    /// The first attachment in which it found any, and those texels.
    first: Option<(Attachment, Vec<[u32; 2]>)>,
}

impl Finding {
    /// A check that is broken at these texels of `attachment`.
    pub fn at(attachment: Attachment, texels: impl IntoIterator<Item = [u32; 2]>) -> Self {
        Self::across([(attachment, Vec::from_iter(texels))])
    }

    /// The same, in several attachments.
    pub fn across(texels: impl IntoIterator<Item = (Attachment, Vec<[u32; 2]>)>) -> Self {
        let mut found = texels.into_iter().filter(|(_, texels)| !texels.is_empty()).peekable();
        let first = found.peek().cloned();
        Self { enforced: true, first, count: found.map(|(_, texels)| texels.len()).sum() }
    }

    /// The same, at these places of the object ids in reading order.
    pub fn within(ids: &Picture, places: Vec<usize>) -> Self {
        Self::at(OBJECT_ID, places.into_iter().map(|place| ids.pixel(place)))
    }

    fn only_reported(self) -> Self {
        Self { enforced: false, ..self }
    }

    fn check(&self, name: &'static str, view: usize, leg: Leg) -> Check {
        let &Self { enforced, count, .. } = self;
        let first = self.first.as_ref().map(|(_, texels)| texels[0]);
        let (value, ok) = (count as u64, count == 0 || !enforced);
        Check { name, value, budget: None, ok, enforced, view, leg, first }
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

const LAWS: &[(&str, Law, Needs)] = &[
    ("prepass-agreement", visibility::prepass_agreement, Needs::Capture),
    ("holes", visibility::holes, Needs::Capture),
    ("see-through", visibility::see_through, Needs::Capture),
    ("finite", visibility::finite, Needs::Capture),
    ("origin-invariance", lossless::origin_invariance, Needs::Frames),
    ("culling-lossless", lossless::culling, Needs::Frames),
    ("instancing-lossless", lossless::instancing, Needs::Frames),
    ("aliasing-lossless", lossless::aliasing, Needs::Frames),
    ("shadow-truth", shadows::truth, Needs::Capture),
    ("shadow-stability", shadows::stability, Needs::Frames),
    ("cascade-seams", shadows::seams, Needs::Capture),
    ("baked-shadows", shadows::baked, Needs::Capture),
    ("shadow-merge", shadows::merge, Needs::Capture),
    ("scissor-lossless", lights::scissor_lossless, Needs::Frames),
    ("light-sum", lights::sum, Needs::Capture),
    ("forward-agreement", forward::agreement, Needs::Frames),
    ("skinning-truth", skinning::truth, Needs::Leg),
    ("part-conservation", parts::conservation, Needs::Leg),
    ("exposure-truth", exposure::truth, Needs::Capture),
    ("exposure-adaptation", exposure::adaptation, Needs::Leg),
    ("planet-precision", planet::precision, Needs::Capture),
    ("native-precision", planet::native_precision, Needs::Frames),
    ("ground-agreement", planet::agreement, Needs::Capture),
];

/// The name of each check that a scene file can choose.
pub(super) fn names() -> Vec<&'static str> {
    LAWS.iter().map(|&(name, ..)| name).collect()
}

/// The first of the `chosen` laws that is broken, of those that don't test the planner.
pub(super) fn first_broken(
    mut trial: Trial,
    chosen: impl Fn(&str) -> bool,
) -> Result<Option<&'static str>, Error> {
    for &(name, law, needs) in LAWS {
        let applies = !matches!(needs, Needs::Frames) && chosen(name);
        if applies && law(&mut trial)?.is_some_and(|it| !it.check(name, 0, trial.leg).ok) {
            return Ok(Some(name));
        }
    }
    Ok(None)
}

/// What each law found on one leg.
#[derive(Default)]
pub(super) struct Verdicts(Vec<Option<Finding>>);

impl Verdicts {
    /// Runs the laws that `take` asks for. `twin` is the reference's verdicts, if its capture was
    /// the same.
    pub fn of(mut trial: Trial, take: &Take, twin: Option<&Self>) -> Result<Self, Error> {
        let redraws = take.is_first || trial.leg == Leg::Reference;
        let verdicts =
            LAWS.iter().enumerate().map(|(at, &(name, law, needs))| match (needs, twin) {
                _ if !take.terms.runs(name) => Ok(None),
                (Needs::Capture, Some(twin)) => Ok(twin.0[at].clone()),
                (Needs::Frames, _) if !redraws => Ok(None),
                _ => law(&mut trial),
            });
        verdicts.collect::<Result<_, _>>().map(Self)
    }

    pub fn checks(&self, view: usize, leg: Leg) -> Vec<Check> {
        let named = self.0.iter().zip(LAWS);
        named.filter_map(|(it, (name, ..))| Some(it.as_ref()?.check(name, view, leg))).collect()
    }

    /// Where the check of this name found its first texels, and those texels.
    pub fn found_by(&self, name: &str) -> Option<&(Attachment, Vec<[u32; 2]>)> {
        self.0[LAWS.iter().position(|it| it.0 == name)?].as_ref()?.first.as_ref()
    }
}
