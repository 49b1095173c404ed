//! One long, chaotic match, with one committed hash for every machine, profile and thread count.

use std::collections::BTreeSet;

use glam::DVec3;
use rayon::prelude::*;
use twinpass_world::{Chance, Entity, Event, Scenario, Struck, World};
use xxhash_rust::xxh3::Xxh3;

use crate::support::*;

const TICKS: u64 = 10_000;
/// The hash of every tick's hash. If the rules are meant to change, raise `RULES` with it.
const CHAIN: u64 = 0xe792_cb70_3260_5ead;

#[derive(Debug, PartialEq)]
struct Outcome {
    chain: u64,
    hits: usize,
    parts_lost: usize,
}

/// Plays the match, and goes on from a saved copy at each of these ticks.
fn play(mut is_restored_at: impl FnMut(u64) -> bool) -> Outcome {
    let scenario = skirmish(12, 7);
    let mut world = World::new(&scenario).unwrap();
    let (mut chain, mut hits, mut parts_lost) = (Xxh3::new(), 0, 0);
    for tick in 1..=TICKS {
        for event in run(&mut world, 1) {
            hits += usize::from(
                matches!(event, Event::Hit { hit, .. } if matches!(hit.struck, Struck::Part { .. })),
            );
            parts_lost += usize::from(matches!(event, Event::PartLost { .. }));
        }
        if is_restored_at(tick) {
            world = World::restore(&scenario, &world.save()).unwrap();
        }
        chain.update(&world.hash().to_le_bytes());
    }
    Outcome { chain: chain.digest(), hits, parts_lost }
}

#[test]
fn ten_thousand_ticks_give_the_committed_hashes() {
    let outcome = play(|_| false);
    assert!(outcome.hits >= 1000 && outcome.parts_lost >= 50, "{outcome:?}");
    assert_eq!(outcome.chain, CHAIN, "{:#018x}: {outcome:?}", outcome.chain);
}

#[test]
fn saving_and_restoring_changes_none_of_them() {
    let mut chance = Chance::new(1);
    assert_eq!(play(|_| chance.one_in(40)).chain, CHAIN);
}

/// A step uses no threads of its own, so this is to catch state that is shared between worlds.
#[test]
fn nor_does_playing_on_several_threads_at_once() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let chains: Vec<u64> =
        pool.install(|| (0..2).into_par_iter().map(|_| play(|_| false).chain).collect());
    assert_eq!(chains, [CHAIN; 2]);
}

fn hash_after(scenario: Scenario, ticks: u64) -> u64 {
    let mut world = start(scenario);
    run(&mut world, ticks);
    world.hash()
}

#[test]
fn the_seed_decides_the_match() {
    let ships = |seed| {
        let mut world = start(Scenario { seed, ..Scenario::clone(&skirmish(6, 1)) });
        run(&mut world, 900);
        Vec::from_iter((0..6).map(|it| world.ship(it)))
    };
    assert_ne!(ships(1), ships(2));
}

#[test]
fn moving_a_scene_with_its_anchor_changes_no_bit() {
    let far = DVec3::new(4e9, -2e9, 1e9);
    let moved = |by: DVec3| {
        let mut scenario = Scenario::clone(&skirmish(8, 3));
        let places = scenario.ships.iter_mut().map(|it| &mut it.position);
        let places = places.chain(scenario.obstacles.iter_mut().flatten());
        for place in places.chain([&mut scenario.arena.centre, &mut scenario.stage.anchor]) {
            *place = place.round() + by;
        }
        scenario
    };
    assert_eq!(hash_after(moved(far), 1200), hash_after(moved(DVec3::ZERO), 1200));
}

#[test]
fn one_changed_value_changes_one_field() {
    let fields = |world: &World| {
        let mut fields = BTreeSet::new();
        world.fields(|field, hash| assert!(fields.insert((field.entity, field.name, hash))));
        fields
    };
    let mut world = World::new(&skirmish(4, 1)).unwrap();
    let mut scratched = world.clone();
    world.step(&[]);
    scratched.step(&[damage(2, FIN, 1e-3)]);
    let changed =
        Vec::from_iter(fields(&world).difference(&fields(&scratched)).map(|it| (it.0, it.1)));
    assert_eq!(changed, [(Entity::Ship(2), "health")]);
    assert_ne!(world.hash(), scratched.hash());
}
