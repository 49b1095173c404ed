//! Boxes that hold a character throughout each clip.
//!
//! A posed vertex is a weighted mean of where each of its bones puts it in each of two frames. So
//! it lies in any box that holds all of those, between frames as well as at them.

use glam::DVec3;
use twinpass_frame::{Bake, Bone, Mesh, Rigging};

use super::{Reel, followed, unpack_vertex, widened};
use crate::{Bounds, Detail, Level};

/// Room for posing in `f32`, with weights that don't quite sum to 1, as a share of a sum's terms.
const SLACK: f64 = 1.0 / 65536.0;

/// For each of the reel's clips, a box round every level in every frame.
pub(super) fn of_clips(detail: &Detail, reel: &Reel) -> Vec<Bounds> {
    let mut clips = vec![Bounds::EMPTY; reel.clips.len()];
    for level in &detail.levels {
        for ((clip, _), frame) in reel.times_s().zip(of_frames(level, reel)) {
            clips[clip] = clips[clip].union(frame);
        }
    }
    clips
}

/// The greatest magnitude of each coordinate in a box.
pub(super) fn magnitude(bounds: Bounds) -> DVec3 {
    bounds.low.abs().max(bounds.high.abs())
}

fn of_frames(Level { mesh, deform, .. }: &Level, reel: &Reel) -> Vec<Bounds> {
    let records = reel.records_per_frame(deform);
    match &**deform.bake().expect("a character's levels are baked") {
        Bake::Bones(bones) => {
            let rigging = deform.rigging().expect("baked bones come with a rigging");
            let followers = followers(mesh, rigging, records);
            bones.chunks(records).map(|frame| skinned(&followers, frame)).collect()
        }
        Bake::Vertices(vertices) => {
            assert_eq!(records, mesh.positions.len(), "a frame holds each vertex once");
            let frames = vertices.chunks(records);
            let boxes = frames.map(|it| Bounds::of(it.iter().map(|&it| unpack_vertex(it)[0])));
            boxes.map(|it| it.widened(magnitude(it) * SLACK)).collect()
        }
    }
}

/// For each bone, the box round the vertices that follow it.
fn followers(mesh: &Mesh, rigging: &Rigging, bones: usize) -> Vec<Bounds> {
    let mut boxes = vec![Bounds::EMPTY; bones];
    for (&position, influence) in mesh.positions.iter().zip(&rigging.influences) {
        let point = Bounds::of_positions(&[position]);
        followed(influence).for_each(|(bone, _)| boxes[bone] = boxes[bone].union(point));
    }
    boxes
}

fn skinned(followers: &[Bounds], bones: &[Bone]) -> Bounds {
    let used = followers.iter().zip(bones).filter(|(rest, _)| !rest.is_empty());
    let posed = used.map(|(&rest, bone)| {
        let bone = widened(bone);
        let terms = bone.matrix3.abs() * magnitude(rest) + bone.translation.abs();
        rest.transformed(bone).widened(terms * SLACK)
    });
    posed.fold(Bounds::EMPTY, Bounds::union)
}
