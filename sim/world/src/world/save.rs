//! A world as bytes.

use std::sync::Arc;

use super::state::State;
use super::{RULES, World};
use crate::digest::stored;
use crate::envelope::Envelope;
use crate::physics::Bulk;
use crate::setup::Setup;
use crate::{Flaw, Invalid, Scenario};

/// Its body is the version of the rules, the scenario's fingerprint and the state, in postcard.
const SAVE: Envelope = Envelope { magic: *b"\x89SAVE\r\n\x1a", version: 1 };

/// Why saved bytes can't become a world.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RestoreError {
    /// The bytes aren't a whole saved state.
    #[error("cannot restore the saved state: {0}")]
    Flawed(#[from] Flaw),
    /// It was played under another version of the rules.
    #[error("the state was saved under version {0} of the rules, and this release plays {RULES}")]
    OtherRules(u32),
    /// It is of another scenario.
    #[error("the state was saved from another scenario; restore it with the same ships and scene")]
    OtherScenario,
    /// It is whole, but no match could reach it.
    #[error("the saved state is impossible: {0}")]
    Impossible(String),
    /// The scenario can't be played.
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

impl World {
    /// All of its state. [`restore`](Self::restore) continues from that, bit for bit.
    pub fn save(&self) -> Vec<u8> {
        SAVE.seal(&stored(&(RULES, self.setup.fingerprint, &self.state)))
    }

    /// The world that was saved from this scenario. The seed comes from the bytes.
    ///
    /// # Errors
    /// If they are damaged, or from another scenario or other rules.
    pub fn restore(scenario: &Arc<Scenario>, bytes: &[u8]) -> Result<Self, RestoreError> {
        let malformed = |_| RestoreError::Impossible("it is not laid out as a state is".into());
        let ((rules, fingerprint), rest): ((u32, u64), _) =
            postcard::take_from_bytes(SAVE.open(bytes)?).map_err(malformed)?;
        if rules != RULES {
            return Err(RestoreError::OtherRules(rules));
        }
        let setup = Arc::new(Setup::new(scenario)?);
        if fingerprint != setup.fingerprint {
            return Err(RestoreError::OtherScenario);
        }
        let state: State = postcard::from_bytes(rest).map_err(malformed)?;
        let mut world = Self { scenario: scenario.clone(), setup, state };
        if let Some(invariant) = world.broken_invariant() {
            return Err(RestoreError::Impossible(invariant));
        }
        for (craft, solids) in world.state.ships.iter_mut().zip(&world.setup.solids) {
            craft.body.bulk = Bulk::new(solids, craft.parts_left().collect());
        }
        for debris in &mut world.state.debris {
            let solids = &world.setup.solids[usize::from(debris.ship)];
            debris.body.bulk = Bulk::new(solids, debris.parts().collect());
        }
        world.ready_patches();
        Ok(world)
    }
}
