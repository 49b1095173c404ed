//! Saved states: what opens, and what is refused.

use std::sync::Arc;

use twinpass_world::{Chance, Controls, Flaw, RestoreError, Scenario, World};
use xxhash_rust::xxh3::xxh3_64;

use crate::support::*;

const HEADER_BYTES: usize = 28;

/// A little of everything: debris, a wreck, rounds and events.
fn busy() -> World {
    let mut world = World::new(&skirmish(3, 5)).unwrap();
    world.step(&[steer(0, Controls { fire: true, ..Controls::default() }), damage(1, BODY, 100.0)]);
    run(&mut world, 20);
    world.step(&[damage(2, LEFT_WING, 30.0)]);
    world
}

/// The bytes with a checksum that fits them.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = xxh3_64(&bytes[HEADER_BYTES..]);
    bytes[20..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_restored_world_looks_as_the_saved_one_did_whatever_the_seed() {
    let world = busy();
    let reseeded = Arc::new(Scenario { seed: 99, ..Scenario::clone(world.scenario()) });
    let restored = World::restore(&reseeded, &world.save()).unwrap();
    let look = |it: &World| (it.hash(), it.ship(2), it.debris(), it.rounds(), it.events().to_vec());
    assert_eq!(look(&restored), look(&world));
    assert_eq!(restored.save(), world.save());
}

#[test]
fn a_save_of_version_1_opens() {
    let world = busy();
    let restored = World::restore(world.scenario(), include_bytes!("../fixtures/version-1.save"));
    assert_eq!(restored.unwrap().hash(), world.hash());
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let (world, bytes) = (busy(), busy().save());
    let flaw = |bytes: &[u8]| match World::restore(world.scenario(), bytes) {
        Err(RestoreError::Flawed(flaw)) => flaw,
        other => panic!("{other:?}"),
    };
    for at in 0..bytes.len() {
        assert!(matches!(flaw(&bytes[..at]), Flaw::Truncated { .. }), "cut at {at}");
        let mut changed = bytes.clone();
        changed[at] ^= 0x10;
        match (at, flaw(&changed)) {
            (0..8, Flaw::Foreign) | (8..12, Flaw::Later { known: 1, .. }) => {}
            (12..20, Flaw::Truncated { .. }) | (12.., Flaw::Damaged) => {}
            other => panic!("{other:?}"),
        }
    }
    assert_eq!(flaw(&[&bytes[..], &[0]].concat()), Flaw::Damaged);
}

#[test]
fn a_save_is_tied_to_its_rules_and_its_scenario() {
    let (world, mut bytes) = (busy(), busy().save());
    let mut other = Scenario::clone(world.scenario());
    Arc::make_mut(&mut other.ships[2].ship).guns[1].damage += 1.0;
    assert_eq!(World::restore(&Arc::new(other), &bytes).unwrap_err(), RestoreError::OtherScenario);
    bytes[HEADER_BYTES] = 77;
    let error = World::restore(world.scenario(), &resealed(bytes)).unwrap_err();
    assert_eq!(error, RestoreError::OtherRules(77));
}

/// This is also what shows that the invariants can fail.
#[test]
fn a_wrong_state_under_a_right_checksum_is_refused_or_playable() {
    let (world, mut chance) = (busy(), Chance::new(4));
    let mut reasons = std::collections::BTreeSet::new();
    for at in HEADER_BYTES..world.save().len() {
        let mut bytes = world.save();
        bytes[at] = chance.bits() as u8;
        match World::restore(world.scenario(), &resealed(bytes)) {
            Ok(mut restored) => (0..6).for_each(|_| restored.play()),
            Err(error) => _ = reasons.insert(error.to_string()),
        }
    }
    assert!(reasons.len() >= 15, "{reasons:#?}");
}
