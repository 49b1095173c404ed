//! What holds of every state that a match can reach.

use super::pilot::Plan;
use super::state::{Craft, Debris, Round};
use super::{DEBRIS_TICKS, World};
use crate::check::check_controls;
use crate::physics::{Body, Path};
use crate::{Event, Hit, Pilot, Spawn, Struck, limits};

/// Nothing, or what should hold and doesn't.
type Held = Result<(), &'static str>;

/// No body gets near these, and beyond them `f32` overflows in rapier.
const FASTEST: f64 = 1e7;
const FURTHEST_M: f64 = 1e15;

impl World {
    /// What is wrong with its state, if anything is. Only a bug or a forged save makes it so.
    pub fn broken_invariant(&self) -> Option<String> {
        let state = &self.state;
        let named =
            |what: &str, number: u32, held: Held| Some(format!("{what} {number}: {}", held.err()?));
        let mut ships = (0..).zip(state.ships.iter().zip(&self.scenario.ships));
        (self.holds_of_whole().err().map(str::to_owned))
            .or_else(|| {
                ships.find_map(|(number, (craft, spawn))| {
                    named("ship", number, self.holds_of_ship(craft, spawn))
                })
            })
            .or_else(|| {
                state.debris.iter().find_map(|it| named("debris", it.id, self.holds_of_debris(it)))
            })
            .or_else(|| {
                state.rounds.iter().find_map(|it| named("round", it.id, self.holds_of_round(it)))
            })
            .or_else(|| state.walkers.broken_invariant(&self.scenario))
    }

    fn holds_of_whole(&self) -> Held {
        let state = &self.state;
        hold(state.tick < 1 << 62, "the tick is out of range")?;
        hold(state.ships.len() == self.scenario.ships.len(), "the ships are not the scenario's")?;
        hold(state.debris.len() <= limits::DEBRIS, "there is too much debris")?;
        hold(state.debris.is_sorted_by_key(|it| it.born_at), "the debris is out of order")?;
        hold(state.rounds.len() <= limits::ROUNDS, "there are too many rounds")?;
        hold(state.events.iter().all(|it| self.is_possible(it)), "an event names what isn't there")
    }

    fn holds_of_ship(&self, craft: &Craft, spawn: &Spawn) -> Held {
        let ship = &spawn.ship;
        holds_of_body(&craft.body)?;
        hold(craft.parts.len() == ship.parts.len(), "its parts are not its type's")?;
        hold(craft.loaded_at.len() == ship.guns.len(), "its guns are not its type's")?;
        hold(check_controls(craft.controls).is_ok(), "its controls are out of range")?;
        hold(craft.has(0), "it has lost its first part")?;
        for (state, part) in craft.parts.iter().zip(&ship.parts) {
            hold((0.0..=part.health).contains(&state.health), "a part's health is out of range")?;
            if let (Some(parent), None) = (part.parent, state.lost_at) {
                hold(state.health > 0.0, "it still has a part with no health")?;
                hold(craft.has(parent), "it still has a part that hung on a lost one")?;
            }
        }
        let can_fly = craft.parts[0].health > 0.0 && craft.engines_left(ship) > 0.0;
        hold(craft.is_flying() == can_fly, "it is a wreck without cause, or flies when it can't")?;
        hold(can_fly || craft.burning_since.is_some(), "it is a wreck that doesn't burn")?;
        let may_rest = !can_fly || matches!(spawn.pilot, Pilot::Lander(_));
        hold(may_rest || !craft.body.is_at_rest(), "it flies, yet is at rest")?;
        let losses = craft.parts.iter().map(|it| it.lost_at);
        let mut times = losses.chain([craft.burning_since, craft.wrecked_at]).flatten();
        hold(times.all(|it| it <= self.state.tick), "it was damaged in the future")?;
        let is_plan_possible = match (craft.mind.plan, &spawn.pilot) {
            (Plan::None, _) => true,
            (Plan::Chase(quarry), _) => usize::from(quarry) < self.state.ships.len(),
            (Plan::Extend(direction), _) => direction.is_finite(),
            (Plan::Visit(point), pilot) => {
                matches!(pilot, Pilot::Patrol(it) if (point as usize) < it.len())
            }
        };
        hold(is_plan_possible, "its pilot is bound for what isn't there")
    }

    fn holds_of_debris(&self, debris: &Debris) -> Held {
        holds_of_body(&debris.body)?;
        let ship =
            &self.scenario.ships.get(usize::from(debris.ship)).ok_or("it is from no ship")?.ship;
        let broken = debris.parts().next().ok_or("it has no parts")?;
        let is_its_own =
            |part| (1..ship.parts.len()).contains(&part) && ship.hangs_on(part, broken);
        hold(debris.parts().all(is_its_own), "it has a part that didn't hang on its first")?;
        hold(debris.parts.is_sorted_by(|a, b| a < b), "its parts are out of order")?;
        let age = self.state.tick.checked_sub(debris.born_at).ok_or("it is from the future")?;
        hold(age < DEBRIS_TICKS, "it has outlived its time")?;
        if age == 0 {
            let craft = &self.state.ships[usize::from(debris.ship)];
            hold(debris.parts().all(|part| !craft.has(part)), "its ship has the same part")?;
            hold(debris.body.pose == craft.body.pose, "it broke off away from its ship")?;
        }
        Ok(())
    }

    fn holds_of_round(&self, round: &Round) -> Held {
        hold(usize::from(round.shooter) < self.state.ships.len(), "no ship fired it")?;
        hold(round.position.length() < FURTHEST_M, "its position is out of range")?;
        hold(round.velocity_m_s.length() < FURTHEST_M, "its velocity is out of range")?;
        hold((0.0..=f32::MAX).contains(&round.damage), "its damage is out of range")?;
        let is_live = round.ticks_left > 0.0 && round.ticks_left <= limits::ROUND_TICKS.into();
        hold(is_live, "its time left is out of range")?;
        let here = Path { from: round.position, to: round.position };
        hold(self.setup.obstacles.first_along(here, 0.0).is_none(), "it is inside an obstacle")
    }

    fn is_possible(&self, event: &Event) -> bool {
        let kind = |ship: usize| self.scenario.ships.get(ship).map(|it| &it.ship);
        let has_part = |ship, part| kind(ship).is_some_and(|it| part < it.parts.len());
        match *event {
            Event::Fired { ship, gun } => kind(ship).is_some_and(|it| gun < it.guns.len()),
            Event::Hit { shooter, hit: Hit { struck, point } } => {
                let is_there =
                    !matches!(struck, Struck::Part { ship, part } if !has_part(ship, part));
                kind(shooter).is_some() && is_there && point.is_finite()
            }
            Event::PartLost { ship, part } => has_part(ship, part),
            Event::Wrecked { ship } | Event::Respawned { ship } => kind(ship).is_some(),
            Event::Crash { point } => point.is_finite(),
        }
    }
}

fn holds_of_body(body: &Body) -> Held {
    hold(body.pose.position.length() < FURTHEST_M, "its position is out of range")?;
    hold((body.pose.rotation.length() - 1.0).abs() < 1e-9, "its rotation is not one")?;
    hold(body.velocity_m_s.length() < FASTEST, "its velocity is out of range")?;
    hold(body.spin_rad_s.length() < FASTEST, "its spin is out of range")
}

fn hold(holds: bool, otherwise: &'static str) -> Held {
    if holds { Ok(()) } else { Err(otherwise) }
}
