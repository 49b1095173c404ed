//! Plays a replay file again, and says where and why it goes another way.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use twinpass_world::replay::{self as recorded, Replay};
use twinpass_world::{Entity, RULES, Scenario};

use super::{seeded, source, start};
use crate::Error;
use crate::harness::Target;

/// The most differences that are printed after the first.
const MOST_PRINTED: usize = 6;

/// How a replay went. Its text form is what the command prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Replayed {
    /// Whether every tick had its recorded hash.
    pub ok: bool,
    /// The replay file.
    pub file: String,
    /// The name of the target that it was played on.
    pub target: String,
    /// The recorded seed.
    pub seed: u64,
    /// How many steps were recorded.
    pub ticks: u64,
    /// The hash of the last state that was reached, in 16 hexadecimal digits.
    pub hash: String,
    /// Where it went another way, if it did.
    pub divergence: Option<Divergence>,
    /// One line for each thing that is known to have changed since it was recorded.
    pub changes: Vec<String>,
}

/// The first tick that is not as it was recorded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// Its number. Tick 0 is the state before any step.
    pub tick: u64,
    /// What certainly differs at it: ships, debris, rounds and walkers, and then the world itself.
    pub differences: Vec<Difference>,
    /// Whether nothing else does. That is known when at most twelve fields differ.
    pub complete: bool,
}

/// One field that is not as it was recorded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// What has it: `ship 3`, `debris 7`, `round 120`, `walker 9` or `world`.
    pub entity: String,
    /// A ship's name in its scene.
    pub name: Option<String>,
    /// The field, or `existence` if only one of the two runs has the entity.
    pub field: &'static str,
    #[serde(skip)]
    remark: &'static str,
}

/// Reruns the replay `file` with its recorded seed and inputs, on `target` or else on the one that
/// it names. A target that has changed since is played all the same, to find what that changes.
///
/// # Errors
/// If the file is damaged, truncated or from a later release, or the target can't be opened.
pub fn replay(file: &Path, target: Option<&Target>) -> Result<Replayed, Error> {
    let replay = Replay::read(file).map_err(|cause| Error::file(file, cause))?;
    let target = match target {
        Some(target) => target,
        None => &source::open(&replay.heading().source, file)?,
    };
    let scenario = seeded(target, replay.heading().seed);
    let mut world = start(target, &scenario)?;
    let divergence = replay.rerun(&mut world).err().map(|found| Divergence {
        tick: found.tick,
        differences: found.differences.iter().map(|&it| Difference::new(it, &scenario)).collect(),
        complete: found.is_complete,
    });
    Ok(Replayed {
        ok: divergence.is_none(),
        file: file.display().to_string(),
        target: target.name().into(),
        seed: scenario.seed,
        ticks: replay.ticks(),
        hash: format!("{:016x}", world.hash()),
        divergence,
        changes: changes(&replay, target),
    })
}

fn changes(replay: &Replay, target: &Target) -> Vec<String> {
    let (heading, scenario, name) = (replay.heading(), target.scenario(), target.name());
    let mut changes = Vec::new();
    if heading.rules != RULES {
        let rules = heading.rules;
        changes.push(format!("it was recorded under rules {rules}, and this release has {RULES}"));
    }
    if heading.fingerprint != scenario.fingerprint() {
        changes.push(format!("`{name}`, or a file that it uses, has changed since the recording"));
    }
    let mut steps = (1..).zip(replay.inputs());
    if let Some((tick, _)) = steps.find(|(tick, inputs)| *inputs != scenario.inputs_at(*tick)) {
        changes.push(format!("`{name}` has other inputs at tick {tick}; the recorded ones count"));
    }
    changes
}

impl Difference {
    fn new(difference: recorded::Difference, scenario: &Scenario) -> Self {
        let field = difference.field();
        let (entity, spawn) = match field.entity {
            Entity::World => ("world".into(), None),
            Entity::Ship(number) => (format!("ship {number}"), scenario.ships.get(number as usize)),
            Entity::Debris(number) => (format!("debris {number}"), None),
            Entity::Round(number) => (format!("round {number}"), None),
            Entity::Walker(number) => (format!("walker {number}"), None),
        };
        let remark = match difference {
            recorded::Difference::Value(_) => "",
            recorded::Difference::Missing(_) => " (only the recording has it)",
            recorded::Difference::Extra(_) => " (the recording doesn't have it)",
        };
        Self { entity, name: spawn.map(|it| it.name.clone()), field: field.name, remark }
    }
}

impl fmt::Display for Replayed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, target, seed, ticks, hash, .. } = self;
        let verdict = if self.ok { "ok" } else { "DIVERGED" };
        write!(f, "{file}: {verdict} ({target}, {ticks} ticks from seed {seed})")?;
        match &self.divergence {
            None => write!(f, "\n  every tick has its recorded hash; the last is {hash}")?,
            Some(divergence) => write!(f, "\n  {divergence}")?,
        }
        if !self.ok && self.changes.is_empty() {
            write!(f, "\n  no change was found in the target or the rules: suspect this build")?;
        }
        self.changes.iter().try_for_each(|change| write!(f, "\n  note: {change}"))
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "first at tick {}: ", self.tick)?;
        let Some((first, rest)) = self.differences.split_first() else {
            return write!(f, "in a field that the replay holds too little to name");
        };
        write!(f, "{first}")?;
        rest.iter().take(MOST_PRINTED).try_for_each(|it| write!(f, "\n    also {it}"))?;
        match (rest.len().saturating_sub(MOST_PRINTED), self.complete) {
            (0, true) => Ok(()),
            (0, false) => write!(f, "\n    and more"),
            (more, true) => write!(f, "\n    and {more} more"),
            (more, false) => write!(f, "\n    and at least {more} more"),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.entity)?;
        if let Some(name) = &self.name {
            write!(f, " {name:?}")?;
        }
        write!(f, ", field `{}`{}", self.field, self.remark)
    }
}
