//! The recent past of a world, so that a shot can be judged as its shooter saw it.

use std::collections::VecDeque;

use glam::DVec3;

use crate::{Hit, World};

/// A world's state at each of its last few ticks.
#[derive(Clone)]
pub struct History {
    depth_ticks: u64,
    /// At rising ticks.
    states: VecDeque<World>,
}

/// A tick that is forgotten, or has not come yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("tick {tick} is not in the history, which runs from {oldest} to {newest}")]
pub struct OutOfReach {
    /// The tick that was asked for.
    pub tick: u64,
    /// The first that is kept.
    pub oldest: u64,
    /// The last.
    pub newest: u64,
}

impl History {
    /// Starts at `world`. It will reach back by `depth_ticks`, once that many have passed.
    pub fn new(world: &World, depth_ticks: u64) -> Self {
        Self { depth_ticks, states: [world.clone()].into() }
    }

    /// Keeps the state that `world` has now. If it was set back, what came after is forgotten.
    pub fn keep(&mut self, world: &World) {
        let kept = world.tick().saturating_sub(self.depth_ticks)..world.tick();
        self.states.retain(|state| kept.contains(&state.tick()));
        self.states.push_back(world.clone());
    }

    /// The world as it was at `tick`.
    ///
    /// # Errors
    /// If that tick is not kept.
    pub fn at(&self, tick: u64) -> Result<&World, OutOfReach> {
        let [oldest, newest] = [0, self.states.len() - 1].map(|it| self.states[it].tick());
        let found = self.states.binary_search_by_key(&tick, World::tick);
        found.map(|it| &self.states[it]).map_err(|_| OutOfReach { tick, oldest, newest })
    }

    /// What [`World::hit_test`] gave, or would have given, at `tick`.
    ///
    /// # Errors
    /// If that tick is not kept.
    pub fn hit_test(
        &self,
        tick: u64,
        shooter: usize,
        from: DVec3,
        to: DVec3,
    ) -> Result<Option<Hit>, OutOfReach> {
        Ok(self.at(tick)?.hit_test(shooter, from, to))
    }
}
