//! Chooses a character's light level.

use glam::Vec3;
use twinpass_frame::Mesh;
use twinpass_scene::animation::Rig;
use twinpass_scene::crowd::{Reel, followed, posed_error};
use twinpass_scene::{Bounds, Simplified, simplify};
use xxhash_rust::xxh3::xxh3_64;

use super::frames;
use super::merge::Merged;

/// The shares of the triangles that are tried, in turn.
const SHARES: [f32; 3] = [0.15, 0.3, 0.5];
/// A level that keeps more of them than this isn't worth a draw of its own.
const MOST_SHARE: f32 = 0.8;
/// The farthest that it may stray, as a share of the character's size. Its shadow is sunk for that.
const MOST_ERROR: f64 = 0.05;
/// How many frames its error is measured in.
const SAMPLES: usize = 23;
/// How much a bone tints its vertices. On people this halves the error of a level once it bends.
const TINT: f32 = 2.5;

/// The lightest level that stays near the full mesh through the clips, if any does. Only its
/// triangles, its sources and its error are of use.
pub fn level(rig: &Rig, reel: &Reel, merged: &Merged) -> Option<Simplified> {
    let mesh = tinted(merged);
    let size = 2.0 * Bounds::of_positions(&mesh.positions).half_size().max_element();
    let is_near = |light: &Simplified| f64::from(light.error) <= size * MOST_ERROR;
    let is_light = |light: &Simplified| {
        light.mesh.indices.len() as f32 <= mesh.indices.len() as f32 * MOST_SHARE
    };
    let posed = |light: Simplified| {
        let poses = frames::sampled(rig, reel, SAMPLES).map(|posture| {
            frames::points(rig, &posture, &merged.origins)
                .map(|it| it.position.as_vec3().into())
                .collect()
        });
        Simplified { error: posed_error(&light, poses), ..light }
    };
    let levels = SHARES.into_iter().map(|share| simplify(&mesh, share));
    levels.take_while(is_light).filter(is_near).map(posed).find(is_near)
}

/// The mesh at rest, where all its parts are in one space, with each bone's vertices in a tint of
/// their own. Simplifying keeps changes of colour, so it then keeps the rings where limbs bend.
fn tinted(Merged { at_rest, influences, .. }: &Merged) -> Mesh {
    let tint = |(pivot, weight): (usize, f64)| {
        let [red, green, blue, ..] = xxh3_64(&(pivot as u32).to_le_bytes()).to_le_bytes();
        Vec3::from([red, green, blue].map(f32::from)) * (weight as f32 * TINT / 255.0)
    };
    let mut mesh = at_rest.clone();
    for (attributes, influence) in mesh.attributes.iter_mut().zip(influences) {
        let colour =
            Vec3::from_slice(&attributes.colour) + followed(influence).map(tint).sum::<Vec3>();
        colour.write_to_slice(&mut attributes.colour);
    }
    mesh
}
