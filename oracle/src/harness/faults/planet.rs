//! Faults of a planet's ground.

use std::sync::Arc;

use twinpass_scene::Scene;
use twinpass_scene::ground::{Ground, Tile};

use super::{Edit, Recipe};

pub(super) const DF64_FOLDED: Recipe = Recipe {
    name: "df64-folded",
    scene: "earth-patch",
    about: "The driver's compiler cancels the error term of a double-float sum",
    edits: &[
        Edit::Shader {
            stem: "double",
            sound: "bitcast<f32>(bitcast<u32>(value) | zero)",
            faulty: "value",
        },
        Edit::LeftToTheDriver,
    ],
};

pub(super) const PATCH_UNSTITCHED: Recipe = Recipe {
    name: "patch-unstitched",
    scene: "earth-patch",
    about: "A patch keeps all its vertices along an edge with a coarser one",
    edits: &[Edit::Scene(|scene| {
        edit(scene, |ground| {
            ground.tiles.iter_mut().for_each(|tile| tile.mesh = Tile::mesh(|_| false))
        })
    })],
};

pub(super) const GROUND_SUNK: Recipe = Recipe {
    name: "ground-sunk",
    scene: "earth-patch",
    about: "The ground is drawn 2 mm below where bodies stand on it",
    edits: &[Edit::Plan(|frame, planner, _| {
        let is_tile = |id| matches!(planner.source(id), Some(twinpass_scene::Source::Tile(_)));
        frame
            .objects
            .iter_mut()
            .filter(|it| is_tile(it.id))
            .for_each(|it| it.world_from_model[3][1] -= 0.002);
    })],
};

fn edit(scene: &mut Scene, change: impl FnOnce(&mut Ground)) -> bool {
    scene.ground.as_mut().map(Arc::make_mut).map(change).is_some()
}
