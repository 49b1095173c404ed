//! Replays hold when nothing has changed, name what has, and refuse damage.

use std::collections::BTreeMap;
use std::sync::Arc;

use rstest::rstest;
use twinpass_world::replay::{Difference, Divergence, Recorder, Replay, ReplayError, Source};
use twinpass_world::{Chance, Controls, Entity, Field, Flaw, Order, RULES, Scenario, World};

use crate::support::{LEFT_WING, damage, skirmish, steer};

fn record(scenario: &Arc<Scenario>, ticks: u64) -> Vec<u8> {
    let mut world = World::new(scenario).unwrap();
    let mut recorder = Recorder::new(Source::File("../scenes/duel é.toml".into()), &world);
    for tick in 1..=ticks {
        let inputs = scenario.inputs_at(tick);
        world.step(&inputs);
        recorder.record(&inputs, &world).unwrap();
    }
    recorder.finish()
}

fn rerun(replay: &Replay, scenario: &Arc<Scenario>) -> Result<(), Divergence> {
    replay.rerun(&mut World::new(scenario).unwrap())
}

fn edited(scenario: &Scenario, edit: impl FnOnce(&mut Scenario)) -> Arc<Scenario> {
    let mut scenario = scenario.clone();
    edit(&mut scenario);
    Arc::new(scenario)
}

/// Two ships, one of which is steered and then loses a part.
fn duel() -> Arc<Scenario> {
    let controls = Controls { throttle: 90, pitch: -40, yaw: 7, roll: 100, fire: true };
    let inputs = [(3, steer(1, controls)), (9, damage(1, LEFT_WING, 1e6))];
    let orders = inputs.map(|(tick, input)| Order { tick, input });
    edited(&skirmish(2, 7), |it| it.orders = orders.into())
}

/// The first tick at which two matches differ, and all that does, from both worlds side by side.
fn truth(scenarios: [&Arc<Scenario>; 2], ticks: u64) -> Option<(u64, Vec<Difference>)> {
    let mut worlds = scenarios.map(|it| World::new(it).unwrap());
    while worlds[0].hash() == worlds[1].hash() {
        if worlds[0].tick() == ticks {
            return None;
        }
        worlds.iter_mut().for_each(World::play);
    }
    let mut entities = BTreeMap::<_, [Vec<(Field, u64)>; 2]>::new();
    for (side, world) in worlds.iter().enumerate() {
        world.fields(|field, hash| {
            let order = (field.entity == Entity::World, field.entity);
            entities.entry(order).or_default()[side].push((field, hash));
        });
    }
    let differences = entities.into_iter().flat_map(|((_, entity), sides)| match &sides {
        [_, rerun] if rerun.is_empty() => vec![Difference::Missing(entity)],
        [recorded, _] if recorded.is_empty() => vec![Difference::Extra(entity)],
        [recorded, rerun] => {
            let differing = recorded.iter().zip(rerun).filter(|(a, b)| a != b);
            differing.map(|(&(field, _), _)| Difference::Value(field)).collect()
        }
    });
    Some((worlds[0].tick(), differences.collect()))
}

#[test]
fn a_replay_plays_its_own_inputs() {
    let replay = Replay::decode(&record(&duel(), 300)).unwrap();
    assert_eq!(rerun(&replay, &edited(&duel(), |it| it.orders.clear())), Ok(()));
    assert!(replay.inputs().eq((1..=300).map(|tick| duel().inputs_at(tick))));
    assert_eq!((replay.ticks(), replay.heading().seed, replay.heading().rules), (300, 7, RULES));
    assert_eq!(replay.heading().source, Source::File("../scenes/duel é.toml".into()));
    assert_eq!(Replay::decode(&record(&duel(), 0)).unwrap().ticks(), 0);
}

#[test]
fn a_ship_that_is_gone_or_new_is_named() {
    let three = skirmish(3, 1);
    let two = edited(&three, |it| it.ships.truncate(2));
    for (recorded, played, expected) in [
        (&three, &two, Difference::Missing(Entity::Ship(2))),
        (&two, &three, Difference::Extra(Entity::Ship(2))),
    ] {
        let found = rerun(&Replay::decode(&record(recorded, 5)).unwrap(), played).unwrap_err();
        assert_eq!((found.tick, found.differences[0]), (0, expected));
    }
}

/// Changes one thing of the ships from `first` on.
fn tamper(scenario: &mut Scenario, what: u64, first: usize, by: f32) {
    for spawn in &mut scenario.ships[first..] {
        let ship = Arc::make_mut(&mut spawn.ship);
        match what {
            0 => spawn.position.x += f64::from(by),
            1 => ship.parts[1].health += by,
            2 => ship.handling.turn_deg_s[0] += by,
            3 => ship.guns[0].speed_m_s += by,
            4 => ship.guns[0].damage += by,
            5 => ship.guns[0].range_m *= 0.9,
            6 => ship.guns[0].reload_ticks += 1,
            _ => scenario.gravity_m_s2.y -= f64::from(by),
        }
    }
}

#[test]
fn what_is_named_is_what_differs() {
    const TICKS: u64 = 600;
    let scenario = skirmish(20, 3);
    let replay = Replay::decode(&record(&scenario, TICKS)).unwrap();
    let (mut chance, mut complete, mut partial, mut late) = (Chance::new(0), 0, 0, 0);
    for trial in 0..80 {
        let (first, by) = (chance.below(20) as usize, chance.within(0.01..2.0) as f32);
        let changed = edited(&scenario, |it| tamper(it, trial % 8, first, by));
        let (found, truth) = (rerun(&replay, &changed).err(), truth([&scenario, &changed], TICKS));
        assert_eq!(found.as_ref().map(|it| it.tick), truth.as_ref().map(|it| it.0), "{trial}");
        let Some((found, (tick, truth))) = found.zip(truth) else { continue };
        let has_only_values = truth.iter().all(|it| matches!(it, Difference::Value(_)));
        assert!(!has_only_values || found.is_complete == (truth.len() <= 12), "{trial}: {truth:?}");
        if found.is_complete {
            assert_eq!(found.differences, truth, "{trial}");
            complete += 1;
        } else {
            assert!(!found.differences.is_empty(), "{trial}");
            assert!(found.differences.iter().all(|it| truth.contains(it)), "{trial}: {found:?}");
            partial += 1;
        }
        late += usize::from(tick > 10);
    }
    assert!(complete >= 30 && partial >= 5 && late >= 20, "{complete}, {partial}, {late}");
}

#[test]
fn every_cut_and_every_flipped_byte_is_refused() {
    let bytes = record(&duel(), 12);
    for at in 0..bytes.len() {
        let cut = Replay::decode(&bytes[..at]);
        assert!(matches!(cut, Err(ReplayError::Flawed(Flaw::Truncated { .. }))), "{at}: {cut:?}");
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(matches!(Replay::decode(&flipped), Err(ReplayError::Flawed(_))), "{at}");
    }
}

#[test]
fn nonsense_with_a_true_checksum_does_not_panic() {
    let (bytes, world) = (record(&duel(), 12), World::new(&duel()).unwrap());
    let (mut chance, mut malformed, mut diverged) = (Chance::new(0), 0, 0);
    for _ in 0..2000 {
        let mut bytes = bytes.clone();
        let (header, body) = bytes.split_at_mut(28);
        for _ in 0..=chance.below(3) {
            body[chance.below(body.len() as u64) as usize] = chance.bits() as u8;
        }
        header[20..].copy_from_slice(&xxhash_rust::xxh3::xxh3_64(body).to_le_bytes());
        match Replay::decode(&bytes) {
            Ok(replay) => diverged += usize::from(replay.rerun(&mut world.clone()).is_err()),
            Err(error) => malformed += usize::from(matches!(error, ReplayError::Malformed(_))),
        }
    }
    assert!(malformed > 50 && diverged > 50, "{malformed}, {diverged}");
}

#[rstest]
#[case(|it: &mut Vec<u8>| it.clear(), "truncated, at 0 bytes")]
#[case(|it: &mut Vec<u8>| it.truncate(100), "truncated, at 100 bytes")]
#[case(|it: &mut Vec<u8>| it.push(0), "damaged")]
#[case(|it: &mut Vec<u8>| it[8] = 2, "version 2 of the format")]
#[case(|it: &mut Vec<u8>| it[19] = 0xff, "truncated")]
#[case(|it: &mut Vec<u8>| it.retain(|&byte| byte != b'\r'), "as if it were text")]
fn a_bad_file_is_refused_for_what_it_is(#[case] spoil: fn(&mut Vec<u8>), #[case] phrase: &str) {
    let (file, mut bytes) = (tempfile::NamedTempFile::new().unwrap(), record(&duel(), 3));
    spoil(&mut bytes);
    std::fs::write(&file, bytes).unwrap();
    let message = Replay::read(file.path()).unwrap_err().to_string();
    assert!(message.contains(phrase), "{message}");
}
