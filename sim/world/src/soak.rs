//! Plays a match with random inputs, and holds every step to what must always be true.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::{Action, Chance, Controls, Event, Field, Input, Scenario, ShipState, World};

/// How often, on average, a match is saved and restored.
const SAVE_TICKS: u64 = 100;

/// Keeps the inputs from following the same stream of chance as the match itself.
const INPUT_STREAM: u64 = u64::from_le_bytes(*b"soak ins");

/// The first thing that went wrong in a match.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at tick {tick}, {problem}")]
pub struct Breach {
    /// When.
    pub tick: u64,
    /// What.
    pub problem: String,
}

/// Plays `ticks` of `scenario`, with its orders and with inputs drawn from its seed, some of them
/// nonsense. `step` is [`World::step`], with whatever the caller wants to count or to plant.
///
/// # Errors
/// If the world breaks an invariant of its own, parts are not accounted for, a copy that is saved
/// and restored now and then goes another way, or anything panics.
pub fn soak(
    scenario: &Arc<Scenario>,
    ticks: u64,
    mut step: impl FnMut(&mut World, &[Input]),
) -> Result<(), Breach> {
    let mut tick = 0;
    let play = || {
        let mut chance = Chance::new(scenario.seed ^ INPUT_STREAM);
        let mut world = World::new(scenario).map_err(|invalid| invalid.to_string())?;
        let mut twin = restored(&world)?;
        while tick < ticks {
            tick += 1;
            let mut inputs = scenario.inputs_at(tick);
            inputs.extend(random_inputs(scenario, &mut chance));
            let before = Vec::from_iter((0..scenario.ships.len()).map(|ship| world.ship(ship)));
            step(&mut world, &inputs);
            twin.step(&inputs);
            audit(&world, tick, &before)?;
            compare(&world, &twin)?;
            if chance.one_in(SAVE_TICKS) {
                twin = restored(&world)?;
            }
        }
        Ok(())
    };
    let outcome = catch_unwind(AssertUnwindSafe(play)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied());
        Err(format!("it panicked: {}", message.unwrap_or("no message")))
    });
    outcome.map_err(|problem| Breach { tick, problem })
}

/// Every third ship is flown at random, which leaves the rest to their pilots. Any may be harmed.
fn random_inputs(scenario: &Scenario, chance: &mut Chance) -> Vec<Input> {
    let mut inputs = Vec::new();
    for (ship, spawn) in (0..).zip(&scenario.ships) {
        if ship % 3 == 2 && chance.one_in(20) {
            let [pitch, yaw, roll] = [(); 3].map(|()| (chance.below(201) as i16 - 100) as i8);
            let (throttle, fire) = (chance.below(101) as u8, chance.one_in(2));
            let controls = Controls { throttle, pitch, yaw, roll, fire };
            inputs.push(Input { ship, action: Action::Steer(controls) });
        }
        if chance.one_in(300) {
            let part = chance.below(spawn.ship.parts.len() as u64) as u16;
            let amount =
                spawn.ship.parts[usize::from(part)].health * chance.within(0.0..1.5) as f32;
            inputs.push(Input { ship, action: Action::Damage { part, amount } });
        }
    }
    if chance.one_in(100) {
        inputs.push(nonsense(scenario, chance));
    }
    inputs
}

/// An input whose ship, part, amount or controls may well be out of range.
fn nonsense(scenario: &Scenario, chance: &mut Chance) -> Input {
    const AMOUNTS: [f32; 6] = [f32::NAN, f32::INFINITY, -1.0, 0.0, f32::MIN_POSITIVE, f32::MAX];
    let [throttle, pitch, yaw, roll, part, amount, ..] = chance.bits().to_le_bytes();
    let number = chance.below(scenario.ships.len() as u64 + 2) as u16;
    if chance.one_in(2) {
        let [pitch, yaw, roll] = [pitch, yaw, roll].map(u8::cast_signed);
        let action = Action::Steer(Controls { throttle, pitch, yaw, roll, fire: true });
        return Input { ship: number / 3 * 3 + 2, action };
    }
    let amount = AMOUNTS[usize::from(amount) % AMOUNTS.len()];
    Input { ship: number, action: Action::Damage { part: u16::from(part % 32), amount } }
}

fn restored(world: &World) -> Result<World, String> {
    let twin = World::restore(world.scenario(), &world.save());
    let twin = twin.map_err(|error| format!("its save can't be restored: {error}"))?;
    compare(world, &twin).map(|()| twin)
}

fn compare(world: &World, twin: &World) -> Result<(), String> {
    if world.hash() == twin.hash() {
        return Ok(());
    }
    let [ours, theirs] = [world, twin].map(|world| {
        let mut fields = Vec::new();
        world.fields(|field, hash| fields.push((field, hash)));
        fields
    });
    Err(match ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs) {
        Some(((Field { entity, name }, _), _)) => {
            format!("a restored copy differs in the `{name}` of {entity:?}")
        }
        None => "a restored copy has other entities".into(),
    })
}

/// Checks the step to `tick` by what can be seen from outside, given each ship as it was `before`.
fn audit(world: &World, tick: u64, before: &[ShipState]) -> Result<(), String> {
    if world.tick() != tick {
        return Err(format!("the world says that it is at tick {}", world.tick()));
    }
    world.broken_invariant().map_or(Ok(()), Err)?;
    let born = Vec::from_iter(world.debris().into_iter().filter(|it| it.born_at == tick));
    for (ship, before) in before.iter().enumerate() {
        let after = world.ship(ship);
        let pieces = || born.iter().filter(|piece| piece.ship == ship);
        if pieces().any(|piece| piece.world_from_ship != after.world_from_ship) {
            return Err(format!("debris was born away from ship {ship}"));
        }
        let is_new = world.events().contains(&Event::Respawned { ship });
        for (part, (was, is)) in before.parts.iter().zip(&after.parts).enumerate() {
            let has_left = is.lost_at.is_some() && (is_new || was.lost_at.is_none());
            let told = world.events().iter().filter(|it| **it == Event::PartLost { ship, part });
            let falling = pieces().filter(|piece| piece.parts.contains(&part));
            let has_returned = was.lost_at.is_some() && is.lost_at != was.lost_at;
            let problem = if !is_new && (is.health > was.health || has_returned) {
                "was mended with no respawn"
            } else if told.count() != usize::from(has_left) {
                "has not one event for each time that it left"
            } else if falling.count() != usize::from(has_left) {
                "has not one piece of debris for each time that it left"
            } else {
                continue;
            };
            return Err(format!("part {part} of ship {ship} {problem}"));
        }
    }
    Ok(())
}
