//! Faults in how a part that is shot off is shown.

use twinpass_scene::Object;
use twinpass_world::{TICK_S, World};

use super::{Edit, Recipe};

pub(super) const DEBRIS_MISSING: Recipe = Recipe {
    name: "debris-missing",
    scene: "shed-wing",
    about: "A part is hidden on its ship, and never falls",
    edits: &[Edit::Debris(|debris, _| drop(debris.pop()))],
};

pub(super) const DEBRIS_COARSE: Recipe = Recipe {
    name: "debris-coarse",
    scene: "shed-wing",
    about: "Debris is drawn at another level of detail than its ship",
    edits: &[Edit::Debris(|debris, _| debris.iter_mut().for_each(keep_lightest_level))],
};

pub(super) const DEBRIS_AHEAD: Recipe = Recipe {
    name: "debris-ahead",
    scene: "shed-wing",
    about: "Debris has already moved in the tick that it breaks away",
    edits: &[Edit::Debris(move_a_tick_on)],
};

fn keep_lightest_level(object: &mut Object) {
    if let Some(lightest) = object.detail.take().as_ref().and_then(|it| it.levels.last()) {
        object.mesh = lightest.mesh.clone();
    }
}

/// All of it moves as the newest piece does.
#[expect(clippy::ptr_arg, reason = "other edits change the length")]
fn move_a_tick_on(debris: &mut Vec<Object>, world: &World) {
    let Some(newest) = world.debris().into_iter().max_by_key(|it| it.born_at) else { return };
    let step_m = newest.velocity_m_s * TICK_S;
    debris.iter_mut().for_each(|object| object.world_from_model.translation += step_m);
}
