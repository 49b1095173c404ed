//! The market at sunset, through a camera with every effect on. A wizard stands in focus, a knight
//! and a crowd run by, and a thrown pumpkin tumbles past the lanterns.

use glam::{DAffine3, DVec3, dvec3};
use twinpass_scene::animation::Figure;
use twinpass_scene::crowd::{Crowd, Member};
use twinpass_scene::light::Light;
use twinpass_scene::post::{DepthOfField, Exposure, Post, Preset};
use twinpass_scene::{Camera, Daylight, Scene};
use twinpass_studio::{Options, bake};

use crate::crowd::{Kind, Move};
use crate::kit::{object, plain, pose, rgb, solids};
use crate::lights;

/// The sun sinks at the street's open end, behind the first camera's shoulder.
const SUNSET: Daylight = Daylight {
    sun_direction: dvec3(0.3, 0.46, 0.84),
    sun_colour: [2.0, 1.15, 0.5],
    zenith_colour: [0.045, 0.08, 0.24],
    horizon_colour: [0.2, 0.15, 0.26],
    ground_colour: [0.08, 0.055, 0.045],
    exposure: 0.8,
};
/// By day few of the market's lamps are lit: one in this many.
const LAMPS_TO_ONE: usize = 11;
/// How far a runner goes in a tick.
const STRIDE_M: f64 = 0.11;

pub fn scene() -> Scene {
    let mut scene = lights::scene();
    scene.lights = scene.lights.into_iter().step_by(LAMPS_TO_ONE).collect();
    // The houses keep the sun from the street, so the wizard gets a key light and a rim light.
    for (position, hex) in [(dvec3(1.3, 2.3, 7.6), 0xffd0a0), (dvec3(-1.6, 2.4, 4.9), 0x90d0ff)] {
        let light = Light::point(position, rgb(hex).into(), 14.0);
        scene.lights.push(Light { range_m: Some(6.0), ..light });
    }
    scene.daylight = SUNSET;
    let lens = DepthOfField { focal_length_mm: 85.0, f_number: 1.2, focus_m: None };
    let eye = Exposure { key: 0.13, ..Exposure::default() };
    scene.post =
        Post { depth_of_field: Some(lens), exposure: Some(eye), ..Preset::Campaign.into() };

    scene.figures = vec![
        figure(Kind::Wizard, Move::Cheer, pose([-0.25, 0.0, 6.0], [28.0, 0.0, 0.0]), 0.3),
        figure(Kind::Knight, Move::Fight, pose([1.75, 0.0, 4.4], [-40.0, 0.0, 0.0]), 0.42),
    ];
    add_runners(&mut scene);
    throw_a_pumpkin(&mut scene);
    add_cameras(&mut scene);
    scene
}

fn figure(kind: Kind, doing: Move, world_from_model: DAffine3, start_s: f64) -> Figure {
    Figure { rig: kind.subject().rig, world_from_model, plays: vec![doing as usize], start_s }
}

fn add_runners(scene: &mut Scene) {
    let baking = bake(&[Kind::Goblin.subject()], &Options::default());
    let character = baking.expect("a goblin is within limits").characters.remove(0);
    let runners = |ticks_ago: f64| {
        let runner = |([x, z], start_s): ([f64; 2], f64)| Member {
            world_from_model: pose([x, 0.0, z], [-80.0, 0.0, 0.0])
                * DAffine3::from_translation(DVec3::NEG_Z * STRIDE_M * ticks_ago)
                * DAffine3::from_scale(DVec3::splat(Kind::Goblin.scale())),
            clip: Move::Run as usize,
            start_s,
            rate: 1.0,
        };
        [([-1.7, 4.6], 0.2), ([-1.5, 2.2], 0.45), ([0.7, 1.6], 0.33)].map(runner).to_vec()
    };
    scene.past.crowds.insert(scene.crowds.len(), runners(1.0));
    scene.crowds.push(Crowd { character, members: runners(0.0) });
}

fn throw_a_pumpkin(scene: &mut Scene) {
    let squashed = DAffine3::from_scale(dvec3(1.0, 0.8, 1.0));
    let [now, earlier] = [
        pose([0.85, 1.85, 5.7], [0.0, 0.0, 30.0]) * squashed,
        pose([1.05, 1.79, 5.66], [0.0, 0.0, 12.0]) * squashed,
    ];
    scene.past.objects.insert(scene.objects.len(), earlier);
    scene.objects.push(object(solids::sphere(0.11, 6), plain(0xf07818, 0.0, 0.4), now));
}

/// A slow dolly; then a split screen, in which one player whips round and the other runs.
fn add_cameras(scene: &mut Scene) {
    let camera = |eye: [f64; 3], target: [f64; 3], field_of_view_deg| {
        Camera::looking_at(eye.into(), target.into(), field_of_view_deg)
    };
    scene.cameras = vec![camera([0.6, 1.4, 9.5], [0.1, 1.5, 6.0], 38.0)];
    scene.splits = vec![vec![
        camera([-0.8, 2.9, -6.0], [0.3, 3.4, 4.0], 50.0),
        camera([-0.9, 0.9, 7.8], [-3.0, 1.0, 5.0], 50.0),
    ]];
    scene.past.views = vec![
        vec![camera([0.603, 1.4, 9.51], [0.1, 1.5, 6.0], 38.0)],
        vec![
            camera([-0.8, 2.9, -6.0], [1.3, 3.2, 4.0], 50.0),
            camera([-0.8, 0.9, 7.95], [-2.9, 1.0, 5.15], 50.0),
        ],
    ];
}
