//! The checks that every leg's output must pass by itself.

use glam::DVec3;
use twinpass_frame::Frame;
use twinpass_frame::passes::{DEPTH, OBJECT_ID};
use twinpass_scene::{Camera, Scene};

use super::capture::Capture;
use super::{Check, Leg};
use crate::checks::{self, Visibility};

/// A scene is moved this far along each axis to check that nothing depends on the origin.
const FAR_M: f64 = 1e6;

/// Where to move a scene for `origin-invariance`: away from the camera's own side of the origin,
/// so that no coordinate is large already.
pub(super) fn far_offset(camera: &Camera) -> DVec3 {
    camera.position.signum() * -FAR_M
}

/// Whether two frames of one scene hold the same bits, so that a renderer can't tell them apart.
pub(super) fn is_same(a: &Frame, b: &Frame) -> bool {
    let same_draw = |(a, b): (&twinpass_frame::Draw, &twinpass_frame::Draw)| {
        bytemuck::bytes_of(&a.object) == bytemuck::bytes_of(&b.object) && a.mirrored == b.mirrored
    };
    bytemuck::bytes_of(&a.view) == bytemuck::bytes_of(&b.view)
        && a.draws.iter().zip(&b.draws).all(same_draw)
}

/// Checks `capture`. `moved` is the same view with the scene far from the origin.
pub(super) fn check(
    scene: &Scene,
    (view, leg): (usize, Leg),
    capture: &Capture,
    moved: &Capture,
) -> Vec<Check> {
    let visibility = Visibility { depth: &capture[DEPTH], ids: &capture[OBJECT_ID] };
    let is_solid = |id: u32| scene.objects.get(id as usize - 1).is_some_and(|object| object.solid);
    let check = |name, enforced: bool, found: Vec<usize>| Check {
        name,
        value: found.len() as u64,
        ok: found.is_empty() || !enforced,
        enforced,
        view,
        leg,
        first: found.first().map(|&index| visibility.ids.pixel(index)),
    };

    let mut checks = vec![check("prepass-agreement", true, visibility.prepass_disagreements())];
    let solids = scene.objects.iter().filter(|object| object.solid).count();
    if solids > 0 {
        checks.push(check("holes", true, visibility.holes(is_solid)));
    }
    if solids < scene.objects.len() {
        let name = if solids > 0 { "see-through" } else { "holes" };
        checks.push(check(name, false, visibility.enclosed_background(|id| !is_solid(id))));
    }
    checks.push(check(
        "finite",
        true,
        capture.iter().flat_map(|(_, it)| checks::not_finite(it)).collect(),
    ));
    let changed =
        capture.iter().flat_map(|(attachment, picture)| picture.differences(&moved[attachment]));
    checks.push(check("origin-invariance", true, changed.collect()));
    checks
}
