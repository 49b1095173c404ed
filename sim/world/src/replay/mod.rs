//! Recording a match, and playing it again to find where it goes another way.

mod file;
mod syndrome;
mod witness;

use serde::{Deserialize, Serialize};

pub use self::file::{Replay, ReplayError, is_replay};
pub use self::witness::Difference;
use self::witness::{Roster, Witness};
use crate::{Input, RULES, World};

/// What a recorded match started from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    /// Where its scenario is to be found.
    pub source: Source,
    /// The seed, which need not be the scenario's own.
    pub seed: u64,
    /// The [`RULES`] that it was played by.
    pub rules: u32,
    /// The scenario's fingerprint, which shows whether that has changed since.
    pub fingerprint: u64,
}

/// Where a scenario comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// The built-in scene of this name.
    BuiltIn(String),
    /// A file, from the replay's folder, with `/` between the components.
    File(String),
}

/// One tick of a recording. The first is of the state before any step, and has no inputs.
#[derive(Debug, Serialize, Deserialize)]
struct Entry {
    inputs: Vec<Input>,
    /// As bytes, since a number this large would be stored in ten.
    hash: [u8; 8],
    witness: Witness,
}

/// Writes a match down as it is played.
#[derive(Debug)]
pub struct Recorder {
    body: Vec<u8>,
    roster: Roster,
}

impl Recorder {
    /// Starts with `world`, which a rerun must start with too: as a rule, a new one.
    pub fn new(source: Source, world: &World) -> Self {
        let (seed, fingerprint) = (world.scenario().seed, world.scenario().fingerprint());
        let mut recorder = Self { body: Vec::new(), roster: Roster::default() };
        recorder.append(&Heading { source, seed, rules: RULES, fingerprint });
        recorder.note(&[], world);
        recorder
    }

    /// Adds the step that `world` has just made with `inputs`.
    ///
    /// # Errors
    /// If the replay has become too large to open.
    pub fn record(&mut self, inputs: &[Input], world: &World) -> Result<(), ReplayError> {
        self.note(inputs, world);
        file::check_size(self.body.len() as u64)
    }

    /// The bytes of the replay file.
    pub fn finish(self) -> Vec<u8> {
        file::ENVELOPE.seal(&self.body)
    }

    fn note(&mut self, inputs: &[Input], world: &World) {
        let witness = Witness::new(world, &self.roster);
        self.roster.follow(&witness);
        self.append(&Entry { inputs: inputs.into(), hash: world.hash().to_le_bytes(), witness });
    }

    fn append(&mut self, value: &impl Serialize) {
        self.body.extend(crate::digest::stored(value));
    }
}

/// Where a rerun first left its recording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// The first tick whose hash differs.
    pub tick: u64,
    /// What certainly differs at that tick: ships, debris, rounds and walkers, each by number, and
    /// then the world's own fields. Less than once in 8,000 divergences, nothing can be named.
    pub differences: Vec<Difference>,
    /// Whether nothing else does. That is known when at most twelve fields differ.
    pub is_complete: bool,
}

impl Replay {
    /// Steps `world` with the recorded inputs, to the last tick or the first that diverges.
    ///
    /// # Errors
    /// If one diverges.
    pub fn rerun(&self, world: &mut World) -> Result<(), Divergence> {
        let mut roster = Roster::default();
        for (number, Entry { inputs, hash, witness }) in self.entries().enumerate() {
            if number > 0 {
                world.step(&inputs);
            }
            roster.follow(&witness);
            if world.hash().to_le_bytes() != hash {
                let (differences, is_complete) = witness.compare(&roster, world);
                return Err(Divergence { tick: world.tick(), differences, is_complete });
            }
        }
        Ok(())
    }

    /// The inputs of each step in turn.
    pub fn inputs(&self) -> impl Iterator<Item = Vec<Input>> {
        self.entries().skip(1).map(|entry| entry.inputs)
    }
}
