//! A match in play.

mod damage;
mod fields;
mod flight;
mod invariants;
mod landing;
mod motion;
mod pilot;
mod rounds;
mod save;
mod state;

use std::sync::Arc;

pub use self::save::RestoreError;
use self::state::{Craft, State};
use crate::setup::Setup;
use crate::{
    Action, Chance, DebrisState, Event, Input, Invalid, RoundState, Scenario, ShipState, Walkers,
};

/// The version of the rules. It rises whenever the same inputs would lead to another state.
pub const RULES: u32 = 1;
/// The rate of the fixed tick.
pub const TICKS_PER_SECOND: u64 = 60;
/// The length of a tick.
pub const TICK_S: f64 = 1.0 / TICKS_PER_SECOND as f64;
/// The age at which debris vanishes.
pub const DEBRIS_TICKS: u64 = 20 * TICKS_PER_SECOND;

/// A scenario at one tick. A clone shares all that never changes, so it is cheap.
#[derive(Clone)]
pub struct World {
    scenario: Arc<Scenario>,
    setup: Arc<Setup>,
    state: State,
}

impl World {
    /// The scenario at tick 0.
    ///
    /// # Errors
    /// As [`Scenario::check`].
    pub fn new(scenario: &Arc<Scenario>) -> Result<Self, Invalid> {
        let setup = Arc::new(Setup::new(scenario)?);
        let mut chance = Chance::new(scenario.seed);
        let state = State {
            tick: 0,
            ships: (0..scenario.ships.len()).map(|it| Craft::new(scenario, &setup, it)).collect(),
            debris: Vec::new(),
            rounds: Vec::new(),
            debris_made: 0,
            rounds_fired: 0,
            walkers: Walkers::new(scenario, &mut chance),
            chance,
            events: Vec::new(),
        };
        let world = Self { scenario: scenario.clone(), setup, state };
        world.ready_patches();
        Ok(world)
    }

    /// Takes one step with the scenario's own orders for it.
    pub fn play(&mut self) {
        self.step(&self.scenario.inputs_at(self.state.tick + 1));
    }

    /// Takes one step with exactly these inputs, in order. One that is out of range, or names what
    /// isn't there, is ignored.
    pub fn step(&mut self, inputs: &[Input]) {
        self.state.tick += 1;
        self.state.events.clear();
        inputs.iter().for_each(|&input| self.obey(input));
        self.run_pilots();
        self.fire_guns();
        let before: Vec<_> = self.state.bodies().map(|body| body.pose).collect();
        self.move_bodies();
        self.sweep_rounds(&before);
        // Parts leave last, so that the tick ends with new debris exactly where its ship is.
        self.break_ships();
        self.clear_away();
        self.ready_patches();
        let State { walkers, tick, chance, events, .. } = &mut self.state;
        walkers.step(&self.scenario, *tick, chance, events);
    }

    /// What it was made from.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    /// How many steps it has taken.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// What happened in the last step, in order.
    pub fn events(&self) -> &[Event] {
        &self.state.events
    }

    /// The ship of this number.
    ///
    /// # Panics
    /// If the scenario has none.
    pub fn ship(&self, number: usize) -> ShipState {
        let craft = &self.state.ships[number];
        ShipState {
            world_from_ship: craft.body.pose.matrix(self.scenario.stage.anchor),
            velocity_m_s: craft.body.velocity_m_s,
            controls: craft.controls,
            parts: craft.parts.clone(),
            burning_since: craft.burning_since,
            wrecked_at: craft.wrecked_at,
        }
    }

    /// All debris, oldest first.
    pub fn debris(&self) -> Vec<DebrisState> {
        let states = self.state.debris.iter().map(|debris| DebrisState {
            ship: debris.ship.into(),
            parts: debris.parts().collect(),
            world_from_ship: debris.body.pose.matrix(self.scenario.stage.anchor),
            velocity_m_s: debris.body.velocity_m_s,
            born_at: debris.born_at,
        });
        states.collect()
    }

    /// All rounds in flight, oldest first.
    pub fn rounds(&self) -> Vec<RoundState> {
        let states = self.state.rounds.iter().map(|round| RoundState {
            shooter: round.shooter.into(),
            position: self.scenario.stage.anchor + round.position,
            velocity_m_s: round.velocity_m_s,
        });
        states.collect()
    }

    /// The members of the scenario's bands.
    pub fn walkers(&self) -> &Walkers {
        &self.state.walkers
    }

    fn obey(&mut self, input: Input) {
        if self.scenario.check_input(input).is_err() {
            return;
        }
        let craft = &mut self.state.ships[usize::from(input.ship)];
        match input.action {
            Action::Steer(controls) => (craft.controls, craft.is_steered) = (controls, true),
            Action::Damage { part, amount } => craft.harm(part.into(), amount),
        }
    }
}

impl std::fmt::Debug for World {
    /// Leaves out the scenario, whose meshes would fill the screen.
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "World {{ tick: {}, hash: {:016x} }}", self.tick(), self.hash())
    }
}

impl Scenario {
    /// Whether it has nothing to simulate.
    pub fn is_idle(&self) -> bool {
        self.ships.is_empty() && self.bands.is_empty()
    }

    /// The inputs of its orders for the step that ends at this tick.
    pub fn inputs_at(&self, tick: u64) -> Vec<Input> {
        let due = &self.orders[self.orders.partition_point(|order| order.tick < tick)..];
        due.iter().take_while(|order| order.tick == tick).map(|order| order.input).collect()
    }
}
