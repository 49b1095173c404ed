//! Faults in how cascades are fitted, drawn and read.

use std::collections::BTreeSet;

use glam::{Mat4, Vec2, Vec3, Vec4};
use twinpass_frame::uniforms::Lookup;
use twinpass_frame::{Draw, Frame, Pane, Sight};
use twinpass_scene::{Planner, Shot};

use super::{Edit, Recipe};

pub(super) const CASCADE_UNSNAPPED: Recipe = Recipe {
    name: "cascade-unsnapped",
    scene: "pole",
    about: "A cascade follows the camera by fractions of a texel",
    edits: &[Edit::Plan(|frame, _, _| {
        for (lookup, sight) in frame.panes.iter_mut().flat_map(cascades) {
            let camera = Vec2::new(lookup.map_from_world[0][3], lookup.map_from_world[1][3]);
            refit(lookup, sight, 1.0, camera.round() - camera);
        }
    })],
};

pub(super) const CASCADE_BREATHING: Recipe = Recipe {
    name: "cascade-breathing",
    scene: "pole",
    about: "A cascade's extent changes as the camera turns",
    edits: &[Edit::Plan(|frame, _, shot| {
        for (pane, camera) in frame.panes.iter_mut().zip(&shot.cameras) {
            // The box round a square that turns with the camera.
            let growth = camera.forward.with_y(0.0).normalize().abs().element_sum() as f32;
            cascades(pane).for_each(|(it, sight)| refit(it, sight, growth, Vec2::ZERO));
        }
    })],
};

pub(super) const CASCADE_GAP: Recipe = Recipe {
    name: "cascade-gap",
    scene: "roof",
    about: "Each cascade's box falls short, and part of the view lies in none",
    edits: &[Edit::Plan(|frame, _, _| {
        for (_, Sight { area, view, .. }) in frame.panes.iter_mut().flat_map(cascades) {
            // Three quarters of the box are left each way, on the texels that they had.
            area.origin = [0, 1].map(|axis| area.origin[axis] + area.size[axis] / 4);
            area.size = area.size.map(|side| side - side / 4);
            reproject(&mut view.clip_from_world, 4.0 / 3.0, Vec2::new(-1.0, 1.0) / 3.0);
        }
    })],
};

pub(super) const CASCADE_UNBLENDED: Recipe = Recipe {
    name: "cascade-unblended",
    scene: "pole",
    about: "One cascade gives way to the next all at once",
    edits: &[Edit::Plan(|frame, _, _| {
        let lookups = frame.panes.iter_mut().flat_map(cascades);
        lookups.for_each(|(lookup, _)| lookup.fade_per_m = 1e6 / lookup.end_m);
    })],
};

pub(super) const CASTER_CULLED: Recipe = Recipe {
    name: "caster-culled",
    scene: "box-behind",
    about: "Casters are culled by the camera's frustum",
    edits: &[Edit::Plan(cast_only_what_is_seen)],
};

pub(super) const CASTER_CLAMPED: Recipe = Recipe {
    name: "caster-clamped",
    scene: "stacked-planes",
    about: "A caster's depth is clamped to the sun's near plane at each vertex",
    edits: &[Edit::Shader {
        stem: "shadow",
        sound: "clip_position(deformed_position(in.position, ids), ids)",
        faulty: "min(clip_position(deformed_position(in.position, ids), ids), vec4(1e30, 1e30, 1.0, 1.0))",
    }],
};

pub(super) const BIAS_METRES: Recipe = Recipe {
    name: "bias-metres",
    scene: "cubes-afar",
    about: "A bias in normalised depth comes to metres in a far cascade",
    edits: &[Edit::Plan(|frame, _, _| {
        for (lookup, _) in frame.panes.iter_mut().flat_map(cascades) {
            lookup.bias_m = 0.04 / Vec3::from_slice(&lookup.map_from_world[2]).length();
        }
    })],
};

fn cascades(pane: &mut Pane) -> impl Iterator<Item = (&mut Lookup, &mut Sight)> {
    pane.sight.view.shadows.cascades.iter_mut().zip(&mut pane.cascades)
}

/// Widens a cascade about its middle, then moves its picture, for casters and receivers alike.
fn refit(lookup: &mut Lookup, sight: &mut Sight, growth: f32, shift_texels: Vec2) {
    let middle = Vec2::from(lookup.first) + lookup.side / 2.0;
    let offset = middle - middle / growth + shift_texels;
    for (row, offset) in lookup.map_from_world.iter_mut().zip(offset.to_array()) {
        *row = (Vec4::from(*row) / growth + Vec4::W * offset).into();
    }
    lookup.lift_m *= growth;
    lookup.slope_m *= growth * growth;
    let shift = shift_texels * Vec2::new(2.0, -2.0) / lookup.side;
    reproject(&mut sight.view.clip_from_world, growth.recip(), shift);
}

fn reproject(clip_from_world: &mut [[f32; 4]; 4], scale: f32, shift: Vec2) {
    let change =
        Mat4::from_translation(shift.extend(0.0)) * Mat4::from_scale(Vec3::new(scale, scale, 1.0));
    *clip_from_world = (change * Mat4::from_cols_array_2d(clip_from_world)).to_cols_array_2d();
}

fn cast_only_what_is_seen(frame: &mut Frame, _: &Planner, _: &Shot) {
    let id = |object: u32| frame.objects[object as usize].id;
    for Pane { sight, cascades, .. } in &mut frame.panes {
        let seen: BTreeSet<_> =
            sight.draws.iter().flat_map(|it| it.objects.clone()).map(id).collect();
        let kept = |draw: &Draw| {
            let objects = draw.objects.clone().filter(|&object| seen.contains(&id(object)));
            objects.map(|it| Draw { objects: it..it + 1, ..draw.clone() }).collect::<Vec<_>>()
        };
        cascades.iter_mut().for_each(|it| it.draws = it.draws.iter().flat_map(kept).collect());
    }
}
