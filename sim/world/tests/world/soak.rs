//! A soak passes the real world, and fails one that is meddled with.

use rstest::rstest;
use twinpass_world::{Action, Breach, Event, Input, World, soak};

use crate::support::{BODY, LEFT_WING, damage, skirmish};

#[test]
fn random_matches_hold() {
    let (mut steered, mut nonsense, mut respawns) = (0, 0, 0);
    for seed in 0..6 {
        let outcome = soak(&skirmish(3 + seed as usize, seed), 1200, |world, inputs| {
            world.step(inputs);
            let count = |is: fn(Action) -> bool| inputs.iter().filter(|it| is(it.action)).count();
            steered += count(|it| matches!(it, Action::Steer(_)));
            nonsense += count(|it| matches!(it, Action::Damage { amount, .. } if amount.is_nan()));
            let events = world.events().iter();
            respawns += events.filter(|it| matches!(it, Event::Respawned { .. })).count();
        });
        assert_eq!(outcome, Ok(()), "seed {seed}");
    }
    assert!(steered > 100 && nonsense > 0 && respawns > 0, "{steered}, {nonsense}, {respawns}");
}

/// Stands for state that a save leaves out.
fn with_a_hidden_input(world: &mut World, inputs: &[Input]) {
    world.step(&[inputs, &[damage(1, BODY, 0.01)]].concat());
}

fn twice(world: &mut World, inputs: &[Input]) {
    (0..2).for_each(|_| world.step(inputs));
}

/// Swaps the world for one in which a part was lost earlier, with no event now.
fn losing_a_part_unseen(world: &mut World, _: &[Input]) {
    let tick = world.tick();
    *world = World::new(world.scenario()).unwrap();
    world.step(&[damage(1, LEFT_WING, 1e6)]);
    (0..tick).for_each(|_| world.play());
}

fn panicking(_: &mut World, _: &[Input]) {
    panic!("planted");
}

#[rstest]
#[case(with_a_hidden_input, "differs in the `health` of Ship(1)")]
#[case(twice, "it is at tick 6")]
#[case(losing_a_part_unseen, "part 1 of ship 1 has not one event")]
#[case(panicking, "it panicked: planted")]
fn a_planted_fault_is_caught_at_its_tick(
    #[case] fault: fn(&mut World, &[Input]),
    #[case] phrase: &str,
) {
    let outcome = soak(&skirmish(2, 1), 20, |world, inputs| match world.tick() {
        4 => fault(world, inputs),
        _ => world.step(inputs),
    });
    let Breach { tick, problem } = outcome.unwrap_err();
    assert!(tick == 5 && problem.contains(phrase), "at tick {tick}, {problem}");
}

#[test]
fn a_ship_that_mends_itself_is_caught() {
    let scenario = skirmish(2, 1);
    let mut unharmed = World::new(&scenario).unwrap();
    let outcome = soak(&scenario, 2000, |world, inputs| {
        let was_harmed = world.ship(0).parts != unharmed.ship(0).parts;
        world.step(inputs);
        unharmed.play();
        if was_harmed {
            *world = unharmed.clone();
        }
    });
    let problem = outcome.unwrap_err().problem;
    assert!(problem.contains("of ship 0 was mended"), "{problem}");
}
