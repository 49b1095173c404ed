//! Takes one view after another, and tries on each the mutants that are still alive.
//!
//! In that order a scene is generated, planned, uploaded and drawn unaltered only once, and the
//! large scenes meet only the few mutants that the small ones have left.

use std::cmp::Reverse;

use super::trial::{Quarry, Sitting};
use super::{Cause, Fate, Kill, Mutants, Progress, Score, Tally};
use crate::Error;
use crate::harness::settings::{program, target_word};
use crate::harness::takes::Take;
use crate::harness::{Adapter, Harness, Leg, Settings, Target};

impl Mutants {
    /// Tries each on the views of `targets` until it has failed on each of `legs`, which are
    /// [`Leg::Builtin`], [`Leg::Shipped`] or both. No golden is read, and no file is written.
    ///
    /// # Errors
    /// If a target or a leg can't be run, or fails with no mutant.
    pub fn hunt(
        &self,
        targets: impl IntoIterator<Item = Result<Target, Error>>,
        legs: &[Leg],
        mut progress: impl FnMut(&Progress),
    ) -> Result<Score, Error> {
        let (mut hunt, mut names) = (Hunt::new(self, legs)?, Vec::new());
        let mut targets = targets.into_iter();
        while hunt.quarries.iter().any(Quarry::is_alive)
            && let Some(target) = targets.next().transpose()?
        {
            let cues = target.cues(&self.settings)?;
            target.film(&cues, &self.settings, |take| hunt.view(&target, take, &mut progress))?;
            names.push(target.name);
        }
        let is_every_scene = names == Self::scenes();
        Ok(hunt.score(if is_every_scene { &[] } else { &names }))
    }
}

struct Hunt<'a> {
    mutants: &'a Mutants,
    legs: Vec<Leg>,
    harness: Harness,
    quarries: Vec<Quarry<'a>>,
}

impl<'a> Hunt<'a> {
    fn new(mutants: &'a Mutants, asked: &[Leg]) -> Result<Self, Error> {
        let legs = Vec::from_iter(
            [Leg::Builtin, Leg::Shipped].into_iter().filter(|it| asked.contains(it)),
        );
        if asked.is_empty() || asked.iter().any(|it| !legs.contains(it)) {
            return Err(Error::Usage("mutants run on the legs builtin and shipped".into()));
        }
        let mut settings = mutants.settings.clone();
        if !legs.contains(&Leg::Shipped) {
            settings = Settings { adapter: Adapter::None, ..settings };
        }
        let mut harness = Harness::new(settings)?;
        legs.iter().try_for_each(|&leg| harness.legs.renderer(leg).map(drop))?;
        let quarries = mutants.mutants.iter().map(|it| Quarry::new(it, &mutants.shaders, &legs));
        Ok(Self { mutants, quarries: quarries.collect(), legs, harness })
    }

    fn view(
        &mut self,
        target: &Target,
        take: &Take,
        progress: &mut impl FnMut(&Progress),
    ) -> Result<(), Error> {
        let mut sitting = Sitting::new(target, take, &self.mutants.modules);
        let is_due = |it: &Quarry| it.is_alive() && sitting.reaches(it.mutant);
        let mut due =
            Vec::from_iter((0..self.quarries.len()).filter(|&it| is_due(&self.quarries[it])));
        if due.is_empty() {
            return Ok(());
        }
        // From the last pass back, so that what one mutant spoils is seldom read by the next.
        due.sort_by_cached_key(|&it| Reverse(sitting.first_pass(self.quarries[it].mutant)));
        sitting.draw_unaltered(&mut self.harness, &self.legs)?;

        for (tried, &place) in (1..).zip(&due) {
            for leg in [Leg::Builtin, Leg::Shipped] {
                self.attempt(&mut sitting, place, leg)?;
            }
            let (target, view, legs) = (&*target.name, take.view, &self.tallies());
            progress(&Progress { target, view, tried, to_try: due.len(), legs });
        }
        Ok(())
    }

    fn attempt(&mut self, sitting: &mut Sitting, place: usize, leg: Leg) -> Result<(), Error> {
        let quarry = &mut self.quarries[place];
        let (target, view) = (sitting.target, sitting.take.view);
        let kill = |leg, cause| Kill { leg, target: target.name.clone(), view, cause };
        match sitting.attempt(&mut self.harness, quarry, leg) {
            Ok(None) => {}
            Ok(Some(cause)) => quarry.record(kill(leg, cause)),
            Err(Error::Driver { adapter, message }) => {
                // What never ends on the built-in adapter would hang a driver, so it gets no further.
                for leg in [leg, Leg::Shipped] {
                    quarry.record(kill(leg, Cause::Stopped(format!("{adapter}: {message}"))));
                }
                self.quarries.iter_mut().for_each(Quarry::forget_pipelines);
                self.harness = Harness::new(self.harness.settings.clone())?;
                sitting.draw_unaltered(&mut self.harness, &self.legs)?;
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn tallies(&self) -> Vec<Tally> {
        let tally = |&leg| {
            let kills = || self.quarries.iter().flat_map(|it| &it.kills).filter(|it| it.leg == leg);
            let stopped = kills().filter(|it| matches!(it.cause, Cause::Stopped(_))).count();
            Tally { leg, killed: kills().count(), stopped, mutants: self.quarries.len() }
        };
        self.legs.iter().map(tally).collect()
    }

    fn score(self, targets: &[String]) -> Score {
        let (legs, settings) = (self.tallies(), &self.mutants.settings);
        let targets: String = targets.iter().map(|it| format!(" {}", target_word(it))).collect();
        let fate = |Quarry { mutant, mut kills, survives, .. }| {
            let on = if let [leg] = survives[..] { format!(" --on {leg}") } else { String::new() };
            let command = format!("{} mutants{targets} --only {}{on}", program(), mutant.id);
            kills.sort_by_key(|it| it.leg != Leg::Builtin);
            Fate {
                mutant: mutant.clone(),
                kills,
                survives,
                rerun: settings.repeat(command, settings.view),
            }
        };
        let adapter = self.harness.adapter().map(String::from);
        Score { adapter, legs, mutants: self.quarries.into_iter().map(fate).collect() }
    }
}
