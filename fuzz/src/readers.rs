//! The targets that are files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use twinpass_galaxy::{Catalogue, Galaxy};
use twinpass_picture::lossless;
use twinpass_scene::post::Lut;
use twinpass_scene::{Moment, Planner, Scene, Shot};
use twinpass_store::{Contents, Files};
use twinpass_studio::light::Baking;
use twinpass_world::replay::Replay;
use twinpass_world::{Scenario, World};

use crate::sealing::{rechunked, resealed};

/// A crowd's bake, or a light file.
pub fn bake(bytes: &[u8], _: &Path) -> bool {
    let bytes = resealed(bytes, 4);
    let staged = twinpass_studio::decode(&bytes).map(|it| plan(&twinpass_studio::stage(&it)));
    staged.is_ok() | Baking::decode(&bytes).is_ok()
}

pub fn catalogue(bytes: &[u8], _: &Path) -> bool {
    static GALAXY: OnceLock<Galaxy> = OnceLock::new();
    let galaxy = Catalogue::parse(&String::from_utf8_lossy(bytes))
        .and_then(|it| GALAXY.get_or_init(|| Galaxy::new(0, None)).clone().with_catalogue(it));
    let Ok(galaxy) = galaxy else { return false };
    if let Some(id) = galaxy.find("Sirius") {
        galaxy.system(id).expect("a star that is found has a system");
    }
    true
}

pub fn cube(bytes: &[u8], folder: &Path) -> bool {
    Lut::read(&saved(bytes, folder, "input.cube")).is_ok()
}

/// Either form of glTF. A GLB file is tried as it is, and then with its lengths mended.
pub fn gltf(bytes: &[u8], folder: &Path) -> bool {
    let import = |bytes: &[u8]| {
        twinpass_scene::import(&saved(bytes, folder, "input.gltf"))
            .map(|it| plan(&it.scene))
            .is_ok()
    };
    import(bytes) || rechunked(bytes).is_some_and(|it| it != bytes && import(&it))
}

/// A golden's text or its picture, or a report that proposes some.
pub fn golden(bytes: &[u8], _: &Path) -> bool {
    let files = Files::from_iter([("a.snap".into(), bytes.into())]);
    let is_text = files.contents("a").is_ok_and(|it| !matches!(it, Contents::Damaged(_)));
    twinpass_store::compare("a", "a", &files, &Files::default());
    is_text | lossless::decode(bytes).is_ok() | twinpass_store::extract(bytes).is_ok()
}

/// A replay of the seed `duel.toml`, or a state that was saved from it.
pub fn replay(bytes: &[u8], folder: &Path) -> bool {
    static DUEL: OnceLock<Arc<Scenario>> = OnceLock::new();
    let duel = DUEL.get_or_init(|| {
        let path = saved(include_bytes!("../seeds/scene/duel.toml"), folder, "duel.toml");
        Arc::new(twinpass_script::read(&path, &[]).expect("the seed is valid").scenario)
    });
    let bytes = resealed(bytes, 8);
    let replayed = Replay::decode(&bytes).map(|replay| {
        let world = || World::new(duel).expect("the seed is valid");
        _ = replay.rerun(&mut world());
        // A rerun stops where the hashes part, which is before any mutated input has had its effect.
        let mut world = world();
        replay.inputs().take(40).for_each(|inputs| world.step(&inputs));
    });
    replayed.is_ok() | World::restore(duel, &bytes).map(play).is_ok()
}

pub fn scene(bytes: &[u8], folder: &Path) -> bool {
    let script = twinpass_script::read(&saved(bytes, folder, "input.toml"), &["holes", "finite"]);
    script.is_ok_and(|it| World::new(&Arc::new(it.scenario)).map(play).is_ok())
}

/// A ship file, which is then flown.
pub fn ship(bytes: &[u8], folder: &Path) -> bool {
    let Ok(ship) = twinpass_studio::ship::read(&saved(bytes, folder, "input.ship.toml")) else {
        return false;
    };
    plan(&twinpass_studio::ship::stage(&ship));
    let duel = include_str!("../seeds/scene/duel.toml").replace("toy.ship", "input.ship");
    scene(duel.as_bytes(), folder);
    true
}

fn saved(bytes: &[u8], folder: &Path, name: &str) -> PathBuf {
    let path = folder.join(name);
    std::fs::write(&path, bytes).expect("the folder can be written to");
    path
}

fn play(mut world: World) {
    (0..10).for_each(|_| world.play());
    plan(&world.present().scene);
}

fn plan(scene: &Scene) {
    if let Some(shot) = scene.shot(0, [64, 48]) {
        Planner::new(scene).frame(&Shot { moment: Moment { tick: 7, clip: None }, ..shot });
    }
}
