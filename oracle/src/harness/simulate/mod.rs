//! Plays a target's match without drawing it, and records it.

mod replay;
mod soak;
mod source;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use twinpass_picture::files;
use twinpass_world::limits::LAST_TICK;
use twinpass_world::replay::{Recorder, is_replay};
use twinpass_world::{Event, Hit, Scenario, Struck, TICKS_PER_SECOND, World};

pub use self::replay::{Difference, Divergence, Replayed, replay};
pub use self::soak::{SoakFailure, SoakOptions, Soaked, soak};
use super::Target;
use crate::Error;

/// How to play. The default is ten seconds from the target's own seed, with nothing written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SimOptions {
    /// How many steps to make, at 60 a second: at most 1,000,000.
    pub ticks: u64,
    /// A seed in place of the target's.
    pub seed: Option<u64>,
    /// The replay file to write.
    pub record: Option<PathBuf>,
}

impl Default for SimOptions {
    fn default() -> Self {
        Self { ticks: 10 * TICKS_PER_SECOND, seed: None, record: None }
    }
}

/// How a match went. Its text form is what the command prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Simulated {
    /// The target's name.
    pub target: String,
    /// The seed that it was played from.
    pub seed: u64,
    /// How many steps were made.
    pub ticks: u64,
    /// What happened in them.
    #[serde(flatten)]
    pub tally: Tally,
    /// The hash of the last state, in 16 hexadecimal digits.
    pub hash: String,
    /// The replay file, if one was written.
    pub file: Option<String>,
    /// Its size.
    pub file_bytes: Option<u64>,
    /// One line for each thing in the target that is not as it says.
    pub warnings: Vec<String>,
}

/// How much fighting there was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The rounds that were fired.
    pub rounds: u64,
    /// Those that struck a ship.
    pub hits: u64,
    /// The parts that left a ship, counting those that only hung on another.
    pub parts_lost: u64,
    /// The times that a ship was wrecked.
    pub wrecks: u64,
}

/// Plays `target` with its own timed inputs. A replay is written whole or not at all.
///
/// # Errors
/// If there are too many ticks, or the replay can't be written or would replace another kind of file.
pub fn simulate(target: &Target, options: &SimOptions) -> Result<Simulated, Error> {
    check_ticks(options.ticks)?;
    let scenario = seeded(target, options.seed.unwrap_or(target.scenario().seed));
    let mut world = start(target, &scenario)?;
    let mut recording = None;
    if let Some(file) = &options.record {
        check_replaceable(file)?;
        recording = Some((file, Recorder::new(source::of(target, file)?, &world)));
    }

    let mut tally = Tally::default();
    for tick in 1..=options.ticks {
        let inputs = scenario.inputs_at(tick);
        world.step(&inputs);
        tally.count(world.events());
        if let Some((file, recorder)) = &mut recording {
            let refuse = |cause| Error::file(file, format!("at tick {tick}: {cause}"));
            recorder.record(&inputs, &world).map_err(refuse)?;
        }
    }
    let written = recording.map(|(file, recorder)| {
        let bytes = recorder.finish();
        files::write(file, &bytes).map(|()| (file.display().to_string(), bytes.len() as u64))
    });
    let (file, file_bytes) = written.transpose()?.unzip();

    let mut warnings = target.warnings().to_vec();
    warnings.extend(why_idle(target));
    let (target, seed, ticks) = (target.name().into(), scenario.seed, options.ticks);
    let hash = format!("{:016x}", world.hash());
    Ok(Simulated { target, seed, ticks, tally, hash, file, file_bytes, warnings })
}

impl Tally {
    pub(super) fn count(&mut self, events: &[Event]) {
        for event in events {
            match event {
                Event::Fired { .. } => self.rounds += 1,
                Event::Hit { hit: Hit { struck: Struck::Part { .. }, .. }, .. } => self.hits += 1,
                Event::PartLost { .. } => self.parts_lost += 1,
                Event::Wrecked { .. } => self.wrecks += 1,
                _ => {}
            }
        }
    }

    fn add(&mut self, other: Self) {
        self.rounds += other.rounds;
        self.hits += other.hits;
        self.parts_lost += other.parts_lost;
        self.wrecks += other.wrecks;
    }
}

fn check_ticks(ticks: u64) -> Result<(), Error> {
    let refuse = || Error::Usage(format!("{ticks} ticks are too many; the most is {LAST_TICK}"));
    (ticks <= LAST_TICK).then_some(()).ok_or_else(refuse)
}

fn seeded(target: &Target, seed: u64) -> Arc<Scenario> {
    Arc::new(Scenario { seed, ..Scenario::clone(target.scenario()) })
}

fn start(target: &Target, scenario: &Arc<Scenario>) -> Result<World, Error> {
    World::new(scenario).map_err(|invalid| Error::file(target.name().as_ref(), invalid))
}

/// Says so, if nothing in `target` is simulated.
fn why_idle(target: &Target) -> Option<String> {
    target
        .scenario()
        .is_idle()
        .then(|| format!("`{}` has no ships or walkers to simulate", target.name()))
}

/// Lets only an earlier replay be replaced, and so never a scene, a ship or a model.
fn check_replaceable(file: &Path) -> Result<(), Error> {
    // Through a symbolic link, it is the file that would change.
    let real = file.canonicalize().unwrap_or_else(|_| file.into());
    match real.metadata() {
        Ok(it) if it.is_dir() => Err(Error::file(file, "this is a folder; name a file in it")),
        Ok(it) if it.is_file() && it.len() > 0 && !is_replay(&real) => {
            Err(Error::file(file, "this is not a replay, so it is kept; choose another name"))
        }
        _ => Ok(()),
    }
}

impl fmt::Display for Simulated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { target, seed, ticks, tally, hash, .. } = self;
        write!(f, "{target}: {ticks} ticks from seed {seed}\n  {tally}\n  state hash {hash}")?;
        match self.file.as_ref().zip(self.file_bytes) {
            Some((file, bytes)) => write!(f, "\nwrote {file} ({bytes} bytes)"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rounds, hits, parts_lost, wrecks } = self;
        write!(f, "{rounds} rounds, {hits} hits, {parts_lost} parts lost, {wrecks} wrecks")
    }
}
