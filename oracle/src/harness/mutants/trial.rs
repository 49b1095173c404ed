//! Tries one mutant on one view, and does only the part of `verify` that it can change.
//!
//! Each leg's renderer holds the unaltered frame. A pass runs again if it calls the altered code or
//! reads something that has changed, and only what then differs is judged.

use std::collections::HashMap;

use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, Depth, PASSES, Pass};
use twinpass_gpu::{Compiled, Shaders};
use twinpass_picture::Picture;

use super::checks::Checks;
use super::reach::Reach;
use super::{Cause, Kill, Mutant};
use crate::Error;
use crate::harness::capture::Capture;
use crate::harness::compare::{self, Judge};
use crate::harness::laws::{self, Trial};
use crate::harness::legs::Legs;
use crate::harness::takes::Take;
use crate::harness::{Harness, Leg, Target};

/// A mutant that is being hunted.
pub(super) struct Quarry<'a> {
    pub mutant: &'a Mutant,
    pub kills: Vec<Kill>,
    pub survives: Vec<Leg>,
    unaltered: &'a Shaders,
    /// Kept while it lives, since a driver takes longer to compile a pass than to run it.
    pipelines: Vec<(Leg, &'static Pass, Compiled)>,
}

impl<'a> Quarry<'a> {
    pub fn new(mutant: &'a Mutant, unaltered: &'a Shaders, legs: &[Leg]) -> Self {
        Self { mutant, kills: Vec::new(), survives: legs.into(), unaltered, pipelines: Vec::new() }
    }

    pub fn is_alive(&self) -> bool {
        !self.survives.is_empty()
    }

    /// Keeps the first kill on each leg.
    pub fn record(&mut self, kill: Kill) {
        if let Some(place) = self.survives.iter().position(|&it| it == kill.leg) {
            self.survives.remove(place);
            self.kills.push(kill);
        }
        if !self.is_alive() {
            self.forget_pipelines();
        }
    }

    pub fn forget_pipelines(&mut self) {
        self.pipelines.clear();
    }

    /// Does `work` while `passes` of this leg have its shaders.
    fn planted<T>(
        &mut self,
        legs: &mut Legs,
        leg: Leg,
        passes: &[&'static Pass],
        work: impl FnOnce(&mut Legs) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.exchange(legs, leg, passes)?;
        let result = work(legs);
        self.exchange(legs, leg, passes)?;
        result
    }

    fn exchange(
        &mut self,
        legs: &mut Legs,
        leg: Leg,
        passes: &[&'static Pass],
    ) -> Result<(), Error> {
        let (_, renderer) = legs.renderer(leg)?;
        for &pass in passes {
            let place = self.pipelines.iter().position(|it| (it.0, it.1) == (leg, pass));
            if place.is_none() {
                let compiled = renderer.compile(pass, &self.mutant.apply(self.unaltered));
                self.pipelines.push((leg, pass, compiled.map_err(Error::input)?));
            }
            let place = place.unwrap_or(self.pipelines.len() - 1);
            renderer.exchange(&mut self.pipelines[place].2);
        }
        Ok(())
    }
}

/// One view, with all that its trials share.
pub(super) struct Sitting<'a> {
    pub target: &'a Target,
    pub take: &'a Take<'a>,
    frame: Frame,
    /// One for each pass of the list.
    reaches: Vec<Reach>,
    checks: Checks,
    /// The builtin leg's, then the shipped leg's if that runs.
    unaltered: Vec<Unaltered>,
    judge: Option<Judge>,
    /// What the judge expects of each group of passes, by its first, given the unaltered inputs.
    expected: HashMap<&'static str, Vec<(Attachment, Picture)>>,
}

/// What one leg draws with no mutant.
struct Unaltered {
    capture: Capture,
    /// The bits of the passes whose attachments in the renderer may now hold something else.
    spoilt: u64,
}

/// What a mutant has changed so far.
#[derive(Default)]
struct Changes {
    attachments: Vec<Attachment>,
    /// Every attachment, once any differs.
    capture: Option<Capture>,
}

impl<'a> Sitting<'a> {
    pub fn new(target: &'a Target, take: &'a Take<'a>, modules: &[naga::Module]) -> Self {
        let frame = take.planted.frame(take.shot, Leg::Reference);
        let reach = |(pass, module)| Reach::in_frame(pass, module, &frame);
        Self {
            target,
            take,
            reaches: PASSES.iter().zip(modules).map(reach).collect(),
            checks: Checks::new(take, &frame, modules),
            frame,
            unaltered: Vec::new(),
            judge: None,
            expected: HashMap::new(),
        }
    }

    /// Whether anything that `verify` draws for this view can run the altered code.
    pub fn reaches(&self, mutant: &Mutant) -> bool {
        self.first_pass(mutant).is_some() || !self.checks.redrawn(mutant).is_empty()
    }

    /// The place in the list of the first pass that can.
    pub fn first_pass(&self, mutant: &Mutant) -> Option<usize> {
        self.reaches.iter().position(|it| it.holds(mutant))
    }

    /// Draws the view on each leg, and refuses shaders that are wrong already.
    pub fn draw_unaltered(&mut self, harness: &mut Harness, legs: &[Leg]) -> Result<(), Error> {
        let reference = harness.legs.capture_all(Leg::Reference, &self.frame)?;
        let capture = harness.legs.capture_all(Leg::Builtin, &self.frame)?;
        if let Some(cause) = first_difference(&reference, &capture) {
            return Err(self.fails_unaltered(harness, Leg::Builtin, &cause));
        }
        self.unaltered = vec![Unaltered { capture, spoilt: 0 }];
        if legs.contains(&Leg::Shipped) {
            let capture = harness.legs.capture_all(Leg::Shipped, &self.frame)?;
            self.unaltered.push(Unaltered { capture, spoilt: 0 });
            let (driver, renderer) = harness.legs.renderer(Leg::Shipped)?;
            self.judge =
                Some(Judge::new(harness.settings.simd, driver.profile()?, renderer.formats()));
        }
        Ok(())
    }

    /// Why this leg fails with `quarry`, if it does. The builtin leg must be tried first: it stops
    /// an endless loop, where a driver would hang.
    pub fn attempt(
        &mut self,
        harness: &mut Harness,
        quarry: &mut Quarry,
        leg: Leg,
    ) -> Result<Option<Cause>, Error> {
        let reached = Vec::from_iter(self.reaches.iter().filter(|it| it.holds(quarry.mutant)));
        let altered: u64 = reached.iter().map(|it| it.pass.bit()).sum();
        let guards_the_driver = leg == Leg::Builtin
            && quarry.survives.contains(&Leg::Shipped)
            && reached.iter().any(|it| it.has_loop);
        if !quarry.survives.contains(&leg) && !guards_the_driver {
            return Ok(None);
        }

        let (mut changes, mut cause) = (Changes::default(), None);
        for group in &compare::groups(&self.frame) {
            let is_past_them = altered < group[0].bit();
            if is_past_them && (changes.attachments.is_empty() || cause.is_some()) {
                break;
            }
            for &pass in group {
                self.run(&mut harness.legs, quarry, leg, pass, altered, &mut changes)?;
            }
            let Some(actual) = changes.capture.as_ref().filter(|_| cause.is_none()) else {
                continue;
            };
            if leg == Leg::Builtin {
                cause = first_difference(&self.unaltered[0].capture, actual);
            } else if group.iter().any(|pass| altered & pass.bit() != 0) {
                cause = self.hear(harness, group, actual, &changes.attachments)?;
            }
            if cause.is_some() && !guards_the_driver {
                break;
            }
        }
        match cause {
            None if quarry.survives.contains(&leg) => self.check(harness, quarry, leg, &changes),
            _ => Ok(cause),
        }
    }

    /// Runs one pass unless the renderer holds its result, and notes what that changes.
    fn run(
        &mut self,
        legs: &mut Legs,
        quarry: &mut Quarry,
        leg: Leg,
        pass: &'static Pass,
        altered: u64,
        changes: &mut Changes,
    ) -> Result<(), Error> {
        let (frame, unaltered) =
            (&self.frame, &mut self.unaltered[usize::from(leg == Leg::Shipped)]);
        let is_altered = altered & pass.bit() != 0;
        let may_change = is_altered || reads_any(frame, pass, &changes.attachments);
        if !may_change && unaltered.spoilt & pass.bit() == 0 {
            return Ok(());
        }
        if is_altered {
            clear_buffers(legs, leg, frame, pass)?;
        }
        let wanted = Vec::from_iter(pass.outputs().filter(|_| may_change));
        let planted = if is_altered { &[pass][..] } else { &[] };
        let drawn =
            quarry.planted(legs, leg, planted, |legs| legs.run(leg, frame, &[pass], &wanted))?;
        unaltered.spoilt &= !pass.bit();
        for (attachment, picture) in drawn.iter().filter(|&(it, new)| unaltered.capture[it] != *new)
        {
            unaltered.spoilt |= pass.bit();
            changes.attachments.push(attachment);
            changes.capture.get_or_insert_with(|| unaltered.capture.clone())[attachment]
                .clone_from(picture);
        }
        Ok(())
    }

    /// A texel of `group` that the judge can't explain on the shipped leg, and can with no mutant.
    fn hear(
        &mut self,
        harness: &Harness,
        group: &[&Pass],
        actual: &Capture,
        changed: &[Attachment],
    ) -> Result<Option<Cause>, Error> {
        let Self { frame, unaltered, judge: Some(judge), expected, .. } = self else {
            return Ok(None);
        };
        let unaltered = &unaltered[1].capture;
        // A texel that is as it was, in a pass whose inputs are too, has the verdict that it had.
        let has_other_inputs = reads_any(frame, group[0], changed);
        let mut is_new = vec![has_other_inputs; unaltered[first_output(group)].len()];
        for attachment in group.iter().flat_map(|pass| pass.outputs()) {
            let places = unaltered[attachment].differences(&actual[attachment]);
            places.into_iter().for_each(|place| is_new[place] = true);
        }
        if !is_new.contains(&true) {
            return Ok(None);
        }

        judge.follow(group, frame, actual);
        let own = has_other_inputs.then(|| judge.expected(group, frame));
        let mut usual = |judge: &mut Judge| {
            expected.remove(group[0].name).unwrap_or_else(|| judge.expected(group, frame))
        };
        let mut pictures = own.unwrap_or_else(|| usual(judge));
        let found = judge.find_unexplained(group, frame, &pictures, actual, |it| is_new[it]);
        if has_other_inputs {
            judge.follow(group, frame, unaltered);
            pictures = usual(judge);
        }
        let found_before = found.and_then(|(_, place)| {
            judge.find_unexplained(group, frame, &pictures, unaltered, |it| it == place)
        });
        expected.insert(group[0].name, pictures);
        match found_before {
            Some(it) => Err(self.fails_unaltered(harness, Leg::Shipped, &texel(actual, it))),
            None => Ok(found.map(|it| texel(actual, it))),
        }
    }

    /// A check that is broken with `quarry`, and holds without it.
    fn check(
        &mut self,
        harness: &mut Harness,
        quarry: &mut Quarry,
        leg: Leg,
        changes: &Changes,
    ) -> Result<Option<Cause>, Error> {
        let (mutant, unaltered) =
            (quarry.mutant, &mut self.unaltered[usize::from(leg == Leg::Shipped)]);
        let &Take { truth, planted, shot, breaks, terms, .. } = self.take;
        let is_due =
            |name: &str| terms.runs(name) && self.checks.is_due(name, mutant, &changes.attachments);
        let first_broken = |legs: &mut Legs, capture: &Capture, chosen: &dyn Fn(&str) -> bool| {
            let frame = &self.frame;
            laws::first_broken(
                Trial {
                    truth,
                    shot,
                    breaks,
                    world: self.take.world,
                    frame,
                    capture,
                    leg,
                    planted,
                    legs,
                },
                chosen,
            )
        };
        let capture = changes.capture.as_ref().unwrap_or(&unaltered.capture);
        let (passes, spoilt) = (self.checks.redrawn(mutant), self.checks.spoil(is_due));
        unaltered.spoilt |= spoilt;
        for pass in passes.iter().filter(|it| spoilt & it.bit() != 0) {
            clear_buffers(&mut harness.legs, leg, &self.frame, pass)?;
        }
        let broken = quarry.planted(&mut harness.legs, leg, &passes, |legs| {
            first_broken(legs, capture, &is_due)
        })?;
        let Some(name) = broken else { return Ok(None) };
        match first_broken(&mut harness.legs, &unaltered.capture, &|it| it == name)? {
            Some(_) => Err(self.fails_unaltered(harness, leg, &Cause::Check(name))),
            None => Ok(Some(Cause::Check(name))),
        }
    }

    fn fails_unaltered(&self, harness: &Harness, leg: Leg, cause: &Cause) -> Error {
        let rerun = harness.settings.rerun(&self.target.name, Some(self.take.view));
        self.target.refusal(format!(
            "the {leg} leg fails with no mutant, so it would kill them all: {cause}. See `{rerun}`"
        ))
    }
}

/// Nothing clears a compute pass's buffers. An element that a mutant fails to write must be zero,
/// as in a new renderer, and not the right answer of an earlier run.
fn clear_buffers(legs: &mut Legs, leg: Leg, frame: &Frame, pass: &Pass) -> Result<(), Error> {
    if pass.outputs().any(Attachment::is_buffer) {
        let (driver, renderer) = legs.renderer(leg)?;
        renderer.prepare(frame).map_err(Error::input)?;
        let mut encoder = driver.device.create_command_encoder(&Default::default());
        for buffer in pass.outputs().filter_map(|it| renderer.buffer(it)) {
            encoder.clear_buffer(buffer, 0, None);
        }
        driver.queue.submit([encoder.finish()]);
    }
    Ok(())
}

fn reads_any(frame: &Frame, pass: &Pass, attachments: &[Attachment]) -> bool {
    let tested = pass.depth.attachment().filter(|_| !matches!(pass.depth, Depth::Write(_)));
    frame.inputs(pass).chain(tested).any(|it| attachments.contains(&it))
}

fn first_output(group: &[&Pass]) -> Attachment {
    group[0].outputs().next().expect("a pass writes something")
}

fn first_difference(expected: &Capture, actual: &Capture) -> Option<Cause> {
    let first = |(it, picture)| Some((it, *expected[it].differences(picture).first()?));
    actual.iter().find_map(first).map(|it| texel(actual, it))
}

fn texel(capture: &Capture, (attachment, place): (Attachment, usize)) -> Cause {
    let pixel = capture[attachment].pixel(place);
    Cause::Texel { pass: attachment.pass, attachment: attachment.name, pixel }
}
