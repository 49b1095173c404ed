//! Faults in where triangles land, and in which are drawn.

use std::sync::Arc;

use twinpass_frame::passes::{BASE_COLOUR, OBJECT_ID};
use twinpass_frame::{Draw, Frame};
use twinpass_scene::Scene;

use super::{Edit, Recipe};
use crate::harness::capture::Capture;

pub(super) const PREPASS_REORDERED: Recipe = Recipe {
    name: "prepass-reordered",
    scene: "tilted-shape",
    about: "The prepass multiplies its matrices in another order",
    edits: &[Edit::Shader {
        stem: "prepass",
        sound: "clip_position(deformed_position(in.position, ids), ids)",
        faulty: "(view.clip_from_world * objects[ids.instance].world_from_model) \
            * vec4(deformed_position(in.position, ids), 1.0)",
    }],
};

pub(super) const PREPASS_NO_DISCARD: Recipe = Recipe {
    name: "prepass-no-discard",
    scene: "masked-quad",
    about: "Only the G-buffer pass applies the alpha cut-off",
    edits: &[Edit::Shader { stem: "prepass", sound: "discard;", faulty: "" }],
};

pub(super) const T_JUNCTION: Recipe = Recipe {
    name: "t-junction",
    scene: "seam",
    about: "A vertex lies on an edge that it isn't part of",
    edits: &[Edit::Scene(pass_a_vertex_by)],
};

pub(super) const MIRRORED_WINDING: Recipe = Recipe {
    name: "mirrored-winding",
    scene: "mirrored-triangle",
    about: "A negative scale doesn't flip the winding",
    edits: &[Edit::Renderer(|frame| opaque_draws(frame).for_each(|draw| draw.mirrored = false))],
};

pub(super) const F32_WORLD: Recipe = Recipe {
    name: "f32-world",
    scene: "cube",
    about: "Positions are rounded to f32 before the camera is subtracted",
    edits: &[
        Edit::Scene(|scene| {
            scene.positions_mut().for_each(|it| *it = it.as_vec3().as_dvec3());
            true
        }),
        Edit::Plan(|frame, planner, shot| {
            let mut shot = shot.clone();
            shot.cameras.iter_mut().for_each(|it| it.position = it.position.as_vec3().as_dvec3());
            *frame = planner.frame(&shot);
        }),
    ],
};

pub(super) const EDGE_GARBAGE: Recipe = Recipe {
    name: "edge-garbage",
    scene: "closed-shapes",
    about: "The shipped leg has a wrong colour on silhouettes only",
    edits: &[Edit::Shipped(spoil_silhouettes)],
};

pub(super) const INSTANCE_DROPPED: Recipe = Recipe {
    name: "instance-dropped",
    scene: "cubes-afar",
    about: "A batch loses its first instance",
    edits: &[Edit::Plan(|frame, _, _| {
        let batches = opaque_draws(frame).filter(|draw| draw.objects.len() > 1);
        batches.for_each(|draw| draw.objects.start += 1);
    })],
};

fn opaque_draws(frame: &mut Frame) -> impl Iterator<Item = &mut Draw> {
    frame.panes.iter_mut().flat_map(|pane| &mut pane.sight.draws)
}

/// The left column's two quads become one, which passes the middle vertex by.
fn pass_a_vertex_by(scene: &mut Scene) -> bool {
    let is_seam = |indices: &[u32]| indices.starts_with(&[0, 3, 1, 1, 3, 4, 3, 6, 4, 4, 6, 7]);
    let Some(panel) = scene.objects.iter_mut().find(|it| is_seam(&it.mesh.indices)) else {
        return false;
    };
    Arc::make_mut(&mut panel.mesh).indices.splice(..12, [0, 6, 1, 1, 6, 7]);
    true
}

fn spoil_silhouettes(capture: &mut Capture) {
    let (Some(ids), Some(colours)) =
        (capture.get(OBJECT_ID).cloned(), capture.get_mut(BASE_COLOUR))
    else {
        return;
    };
    let width = ids.size[0] as usize;
    for (ids, colours) in ids.words.chunks(width).zip(colours.words.chunks_mut(width)) {
        for (pair, colour) in ids.windows(2).zip(colours) {
            if pair[0] != pair[1] {
                *colour ^= 0x0040_4040;
            }
        }
    }
}
