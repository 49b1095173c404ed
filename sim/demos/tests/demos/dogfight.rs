//! The dogfight shows what it is there to show.

use twinpass_world::{Action, Event, Struck, World};

use crate::SCENARIOS;

#[test]
fn its_captures_are_before_at_and_after_rounds_take_a_wing_and_an_engine() {
    let scenario = &SCENARIOS["dogfight"];
    assert!(scenario.orders.iter().all(|it| matches!(it.input.action, Action::Steer(_))));
    let ticks = Vec::from_iter(scenario.captures.iter().map(|capture| capture.tick));
    let &[before, wing, engine, after] = &ticks[..] else { panic!("{ticks:?}") };
    assert!(before < wing && wing < engine && engine < after);

    let mut world = World::new(scenario).unwrap();
    (0..after).for_each(|_| world.play());
    let (state, ship) = (world.ship(0), &scenario.ships[0].ship);
    let lost_at = |name| state.parts[ship.part(name).unwrap()].lost_at;
    assert_eq!(["left-wing", "left-engine"].map(lost_at), [Some(wing), Some(engine)]);
    assert_eq!(["left-missiles", "left-fin"].map(lost_at), [Some(wing), Some(engine)]);
    assert!(state.parts.iter().all(|part| part.lost_at.is_none_or(|tick| tick > before)));
    assert!(state.burning_since.is_some() && state.wrecked_at.is_none());
}

#[test]
fn it_is_still_being_fought_after_10_000_ticks() {
    let mut world = World::new(&SCENARIOS["dogfight"]).unwrap();
    for half in ["first", "second"] {
        let (mut hits, mut parts) = (0, 0);
        for _ in 0..5_000 {
            world.play();
            for event in world.events() {
                match event {
                    Event::Hit { hit, .. } if matches!(hit.struck, Struck::Part { .. }) => {
                        hits += 1
                    }
                    Event::PartLost { .. } => parts += 1,
                    _ => {}
                }
            }
        }
        assert!(hits >= 500 && parts >= 25, "{hits} hits and {parts} parts in the {half} half");
    }
}
