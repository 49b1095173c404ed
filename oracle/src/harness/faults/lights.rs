//! Faults in where lights are drawn, and in how they add up.

use glam::{Mat4, Vec4};
use twinpass_frame::{Area, Format, Frame, Lamp, Sight};
use twinpass_scene::Shot;

use super::{Edit, Recipe};

pub(super) const SCISSOR_NEAR: Recipe = Recipe {
    name: "scissor-near",
    scene: "lamp-room",
    about: "A light's rectangle is wrong once its sphere crosses the near plane",
    edits: &[Edit::Plan(|frame, _, shot| recut(frame, shot, heedless_of_the_near_plane))],
};

pub(super) const SCISSOR_VIEWPORT: Recipe = Recipe {
    name: "scissor-viewport",
    scene: "lamp-room",
    about: "A light's rectangle ignores the viewport's origin",
    edits: &[Edit::Plan(|frame, _, shot| recut(frame, shot, heedless_of_the_origin))],
};

pub(super) const LIGHTS_TRUNCATED: Recipe = Recipe {
    name: "lights-truncated",
    scene: "lit-wall",
    about: "Lights are blended into an 11-bit float target",
    edits: &[Edit::Plan(|frame, _, _| frame.light_format = Format::Rg11b10Ufloat)],
};

/// Replaces each scissor, if there are any, by the part of its pane that `span` gives on each axis.
fn recut(frame: &mut Frame, shot: &Shot, span: fn(&Lamp, &Sight, usize) -> [u32; 2]) {
    for pane in frame.panes.iter_mut().filter(|_| shot.optimisations.scissors) {
        let area = pane.sight.area;
        for lamp in &mut pane.lamps {
            let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
                span(lamp, &pane.sight, axis)
                    .map(|it| it.clamp(area.origin[axis], area.end()[axis]))
            });
            let size = [right.saturating_sub(left), bottom.saturating_sub(top)];
            lamp.scissor = Area { origin: [left, top], size };
        }
    }
}

fn sound(lamp: &Lamp, axis: usize) -> [u32; 2] {
    [lamp.scissor.origin[axis], lamp.scissor.end()[axis]]
}

/// Divides the centre and the radius by the centre's depth, which turns the rectangle inside out
/// once that is behind the camera.
fn heedless_of_the_near_plane(
    lamp: &Lamp,
    Sight { area, view, .. }: &Sight,
    axis: usize,
) -> [u32; 2] {
    let clip_from_world = Mat4::from_cols_array_2d(&view.clip_from_world);
    let (position, radius_m) = (Vec4::from(lamp.light.position), lamp.light.reach_m2.sqrt());
    let centre = clip_from_world * position;
    if position.w == 0.0 || centre.w - radius_m > view.near_m {
        return sound(lamp, axis);
    }
    let (middle, radius) =
        ([centre.x, -centre.y][axis], radius_m * clip_from_world.row(axis).length());
    [middle - radius, middle + radius].map(|edge| {
        (area.origin[axis] as f32 + (edge / centre.w + 1.0) * area.size[axis] as f32 / 2.0) as u32
    })
}

fn heedless_of_the_origin(lamp: &Lamp, sight: &Sight, axis: usize) -> [u32; 2] {
    sound(lamp, axis).map(|edge| edge - sight.area.origin[axis])
}
