//! A courtyard whose light is baked. Its red wall and its blue one tint all that is near them, and
//! people stroll in and out of the shadows of its arcade and its pergola.

mod building;
mod garden;
mod paints;

use glam::{DVec2, DVec3, dvec2, dvec3};
use rayon::prelude::*;
use twinpass_scene::{Daylight, Scene, Shadows, Wind};
use twinpass_studio::light;
use twinpass_world::{Band, CameraKey, CameraPath, Capture, Gait, Scenario};

use crate::crowd::{Kind, Move};

const AFTERNOON: Daylight = Daylight {
    sun_direction: dvec3(-0.52, 0.6, 0.61),
    sun_colour: [5.2, 4.5, 3.5],
    zenith_colour: [0.13, 0.28, 0.68],
    horizon_colour: [0.56, 0.66, 0.8],
    ground_colour: [0.26, 0.21, 0.16],
    exposure: 0.72,
};

/// Coarse, since the scene is baked each time that it is loaded.
const BAKE: light::Options = light::Options {
    texels_per_m: Some(7.0),
    side: 512,
    rays: 32,
    bounces: 4,
    probe_spacing_m: Some(1.2),
    sun_map_side: 512,
};

/// Who strolls, how many of them, and the middle and half the size of their rectangle.
const STROLLERS: [(Kind, u32, DVec3, DVec2); 2] = [
    (Kind::Herald, 4, dvec3(-1.6, 0.0, -1.0), dvec2(2.6, 2.4)),
    (Kind::Wizard, 3, dvec3(2.8, 0.0, -6.3), dvec2(3.0, 0.4)),
];

/// Each camera's position, its target and its field of view; then the tick that it captures.
const VIEWS: [(DVec3, DVec3, f64, u64); 2] = [
    (dvec3(-4.6, 1.75, 6.6), dvec3(1.4, 2.0, -5.0), 50.0, 90),
    (dvec3(-3.6, 1.6, -6.7), dvec3(7.0, 1.6, -4.4), 54.0, 240),
];

pub fn scenario() -> Scenario {
    let (stage, bands) = rayon::join(stage, bands);
    let path = |(position, target, field_of_view_deg, _)| CameraPath {
        keys: vec![CameraKey { tick: 0, position, target, field_of_view_deg }],
        follows: None,
    };
    Scenario {
        stage,
        seed: 5,
        bands,
        cameras: VIEWS.map(path).into(),
        captures: (0..).zip(VIEWS).map(|(camera, (.., tick))| Capture { tick, camera }).collect(),
        ..Scenario::default()
    }
}

fn stage() -> Scene {
    let shadows =
        Shadows { cascades: 2, reach_m: 24.0, growth: 2.5, side: 640, ..Shadows::default() };
    let mut stage = Scene {
        objects: [building::objects(), garden::objects()].concat(),
        daylight: AFTERNOON,
        shadows: Some(Shadows { sink_errors: 1.0, ..shadows }),
        wind: Wind { velocity_m_s: dvec3(1.5, 0.0, -0.6) },
        ..Scene::default()
    };
    let baking = light::bake(&stage, &BAKE).expect("the courtyard is within limits");
    baking.apply(&mut stage).expect("nothing has changed since");
    // Outside the bake it costs no texels, and the nearest probes light it.
    stage.objects.push(building::belfry());
    stage
}

fn bands() -> Vec<Band> {
    let subjects: Vec<_> = STROLLERS.par_iter().map(|(kind, ..)| kind.subject()).collect();
    let baking = twinpass_studio::bake(&subjects, &Default::default());
    let characters = baking.expect("the cast is within limits").characters;
    let walk = Move::Walk as usize;
    let bands = characters.into_iter().zip(STROLLERS);
    bands
        .map(|(character, (_, count, centre, half_size_m))| Band {
            count,
            centre,
            half_size_m,
            idle_clip: Move::Idle as usize,
            walk: Gait { clip: walk, speed_m_s: character.stride_speed_m_s(walk) },
            run: None,
            prop: None,
            character,
        })
        .collect()
}
