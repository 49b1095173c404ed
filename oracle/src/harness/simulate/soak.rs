//! Plays many seeded random matches, and gives the seed of any that goes wrong.

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use twinpass_world::{Breach, Chance, Scenario, TICKS_PER_SECOND};

use super::{Tally, check_ticks, seeded, start, why_idle};
use crate::Error;
use crate::harness::{Target, settings};

/// The most ships in a random match.
const MOST_SHIPS: u64 = 16;

/// How many matches are played side by side. A soak ends with the first batch that has a failure,
/// so it finds the same ones at any thread count.
const BATCH: u64 = 64;

/// How to soak. The default is one match of half a minute, from seed 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SoakOptions {
    /// How many to play: at least 1.
    pub matches: u64,
    /// The first match's seed. Each after it has the next.
    pub seed: u64,
    /// The length of each: from 1 to 1,000,000.
    pub ticks: u64,
    /// Whether to plant a fault in each, a step made twice, to show that a soak can fail.
    pub canary: bool,
}

impl Default for SoakOptions {
    fn default() -> Self {
        Self { matches: 1, seed: 0, ticks: 30 * TICKS_PER_SECOND, canary: false }
    }
}

/// How a soak went. Its text form is what the command prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Soaked {
    /// Whether every match held.
    pub ok: bool,
    /// How many were played: fewer than were asked for, if one failed early on.
    pub matches: u64,
    /// The first one's seed.
    pub seed: u64,
    /// The length of each.
    pub ticks: u64,
    /// What happened in all of them.
    #[serde(flatten)]
    pub tally: Tally,
    /// In the order of their seeds.
    pub failures: Vec<SoakFailure>,
}

/// A match that went wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SoakFailure {
    /// Its seed.
    pub seed: u64,
    /// When.
    pub tick: u64,
    /// What.
    pub problem: String,
    /// The command that plays it again, ready to paste into a shell.
    pub rerun: String,
}

/// Plays matches with random inputs, under invariants and across saves and restores. They are of
/// `target`, or with none, skirmishes of from 2 to 16 built-in ships.
///
/// # Errors
/// If an option is out of range, or nothing in the target is simulated.
pub fn soak(target: Option<&Target>, options: &SoakOptions) -> Result<Soaked, Error> {
    let &SoakOptions { matches, seed, ticks, .. } = options;
    check_ticks(ticks)?;
    if matches == 0 || ticks == 0 {
        return Err(Error::Usage("a soak needs at least one match, of at least one tick".into()));
    }
    let types = match target {
        Some(target) => {
            why_idle(target).map_or(Ok(()), |why| Err(Error::Usage(why)))?;
            start(target, target.scenario()).map(|_| Vec::new())?
        }
        None => vec![twinpass_demos::sniper(), twinpass_demos::gunship()],
    };
    let scenario = |seed| match target {
        Some(target) => seeded(target, seed),
        None => {
            let ships = 2 + Chance::new(!seed).below(MOST_SHIPS - 1);
            Arc::new(Scenario::skirmish(&types, ships as usize, seed))
        }
    };

    let (mut played, mut tally, mut failures) = (0, Tally::default(), Vec::new());
    while played < matches && failures.is_empty() {
        let count = BATCH.min(matches - played);
        let seeds = Vec::from_iter((played..played + count).map(|it| seed.wrapping_add(it)));
        let outcomes: Vec<_> = seeds.par_iter().map(|&it| play(&scenario(it), options)).collect();
        for (seed, (counted, breach)) in seeds.into_iter().zip(outcomes) {
            tally.add(counted);
            failures.extend(breach.map(|Breach { tick, problem }| SoakFailure {
                seed,
                tick,
                problem,
                rerun: rerun(target, seed, options),
            }));
        }
        played += count;
    }
    Ok(Soaked { ok: failures.is_empty(), matches: played, seed, ticks, tally, failures })
}

fn play(scenario: &Arc<Scenario>, options: &SoakOptions) -> (Tally, Option<Breach>) {
    let canary_tick = options.canary.then(|| 1 + scenario.seed % options.ticks);
    let mut tally = Tally::default();
    let outcome = twinpass_world::soak(scenario, options.ticks, |world, inputs| {
        world.step(inputs);
        tally.count(world.events());
        if Some(world.tick()) == canary_tick {
            world.step(inputs);
        }
    });
    (tally, outcome.err())
}

fn rerun(target: Option<&Target>, seed: u64, options: &SoakOptions) -> String {
    let target = target.map(|it| format!(" {}", settings::target_word(it.name())));
    let (target, ticks) = (target.unwrap_or_default(), options.ticks);
    let canary = if options.canary { " --canary" } else { "" };
    format!("{} sim{target} --soak 1 --seed {seed} --ticks {ticks}{canary}", settings::program())
}

impl fmt::Display for Soaked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { matches, seed, ticks, tally, failures, .. } = self;
        for SoakFailure { seed, tick, problem, rerun } in failures {
            writeln!(f, "seed {seed}: at tick {tick}, {problem}\n  rerun: {rerun}")?;
        }
        let (verdict, held) =
            (if self.ok { "ok" } else { "FAILED" }, matches - failures.len() as u64);
        writeln!(
            f,
            "{verdict}: {held} of {matches} matches held, of {ticks} ticks from seed {seed} on"
        )?;
        write!(f, "  {tally}")
    }
}
