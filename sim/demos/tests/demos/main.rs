//! The built-in scenes and ships. They take seconds to generate, so all tests share one copy.

mod dogfight;
mod scenes;
mod ships;
mod sizes;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use twinpass_demos::{DEMOS, ships_bench};
use twinpass_scene::Scene;
use twinpass_world::{Scenario, World};

const MESHES_PER_FIGHTER: usize = 8;

static SCENARIOS: LazyLock<BTreeMap<&str, Arc<Scenario>>> =
    LazyLock::new(|| DEMOS.iter().map(|demo| (demo.name, Arc::new(demo.scenario()))).collect());

/// Each as it looks at its first tick, and the bench's.
static SCENES: LazyLock<BTreeMap<&str, Scene>> = LazyLock::new(|| {
    let scenes = SCENARIOS.iter().map(|(&name, scenario)| (name, opening(scenario)));
    scenes.chain([("bench", ships_bench())]).collect()
});

fn opening(scenario: &Arc<Scenario>) -> Scene {
    World::new(scenario).unwrap().present().scene
}
