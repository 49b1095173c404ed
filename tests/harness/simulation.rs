//! A long fight has the same hash at every tick however it is run, and old replays still play.

use std::path::Path;
use std::sync::Arc;

use twinpass::harness::{self, SimOptions, Target};
use twinpass_demos::Demo;
use twinpass_world::replay::{Recorder, Replay, Source};
use twinpass_world::{RULES, World};

const TICKS: u64 = 10_000;

/// A prime, so that saves fall at every phase of reloading and of pilots' thinking.
const SAVE_TICKS: u64 = 499;

fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn the_dogfight_is_the_same_at_any_thread_count_and_across_saves() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("dogfight.replay");
    let mut options = SimOptions::default();
    (options.ticks, options.record) = (TICKS, Some(file.clone()));
    let target = with_threads(1, || Target::open("dogfight").unwrap());
    let recorded = with_threads(1, || harness::simulate(&target, &options).unwrap());
    assert!(recorded.tally.hits >= 1000 && recorded.tally.parts_lost >= 50, "{recorded}");
    assert!(recorded.file_bytes < Some(300 * TICKS), "{recorded}");

    let replayed = with_threads(2, || harness::replay(&file, Some(&target)).unwrap());
    assert!(replayed.ok && replayed.hash == recorded.hash, "{replayed}");

    // The scene is generated again, since its hulls must not depend on the thread count either.
    with_threads(7, || {
        let scenario = Arc::new(Demo::named("dogfight").unwrap().scenario());
        let mut world = World::new(&scenario).unwrap();
        let mut recorder = Recorder::new(Source::BuiltIn("dogfight".into()), &world);
        for tick in 1..=TICKS {
            let inputs = scenario.inputs_at(tick);
            world.step(&inputs);
            if tick % SAVE_TICKS == 0 {
                world = World::restore(&scenario, &world.save()).unwrap();
            }
            recorder.record(&inputs, &world).unwrap();
        }
        assert!(recorder.finish() == std::fs::read(&file).unwrap(), "some tick's hash differs");
    });
}

#[test]
fn a_replay_of_version_1_still_plays() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/replay-1");
    let file = folder.join("duel.replay");
    let replayed = harness::replay(&file, None).unwrap();
    assert_eq!((replayed.seed, replayed.ticks), (5, 20));
    let replay = Replay::read(&file).unwrap();
    assert_eq!(replay.inputs().flatten().count(), 2);
    // Its hashes hold for as long as the rules do.
    assert!(replayed.ok || replay.heading().rules < RULES, "{replayed}");
}
