//! Baked crowds: a battle of a thousand before a castle, and a troupe that shows each kind of bake.
//!
//! A character is [`form`]s, put on a [`skeleton`] by the [`tailor`] and given its [`moves`]. That
//! makes a rig like one from a model file, and the studio bakes it as it would bake that.

mod armoury;
mod battle;
mod body;
mod cast;
mod castle;
mod form;
mod land;
mod moves;
mod skeleton;
mod tailor;
#[cfg(test)]
mod tests;
mod wardrobe;

use glam::dvec3;
use rayon::prelude::*;
use twinpass_scene::crowd::{Crowd, Member};
use twinpass_scene::{Camera, Daylight, Scene, Shadows};
use twinpass_studio::{Options, bake};

pub use self::cast::Kind;
pub use self::moves::Move;
use crate::kit::solids::panel;
use crate::kit::{object, plain, pose};

const DAYLIGHT: Daylight = Daylight {
    sun_direction: dvec3(0.74, 0.56, 0.4),
    sun_colour: [5.0, 4.1, 3.0],
    zenith_colour: [0.1, 0.26, 0.72],
    horizon_colour: [0.52, 0.66, 0.9],
    ground_colour: [0.2, 0.2, 0.11],
    exposure: 0.72,
};

/// A thousand characters of ten kinds, in two builds, which share two bakes between them.
pub fn scene() -> Scene {
    let (baking, (mut objects, castle)) = rayon::join(
        || {
            bake(
                &Kind::ALL.par_iter().map(|it| it.subject()).collect::<Vec<_>>(),
                &Options::default(),
            )
        },
        || (land::objects(), castle::objects(pose([-14.0, 0.0, -66.0], [14.0, 0.0, 0.0]))),
    );
    objects.extend(castle);
    let (characters, everybody) =
        (baking.expect("the cast is within limits").characters, battle::muster());
    let crowds = Kind::ALL.into_iter().zip(characters).map(|(kind, character)| {
        let members = everybody.iter().filter(|it| it.0 == kind).map(|it| it.1).collect();
        Crowd { character, members }
    });
    Scene {
        objects,
        crowds: crowds.collect(),
        cameras: vec![
            Camera::looking_at(dvec3(1.0, 6.2, 32.4), dvec3(-0.5, 1.5, 0.0), 44.0),
            Camera::looking_at(dvec3(1.2, 1.8, 26.6), dvec3(-0.6, 1.55, 17.5), 36.0),
        ],
        daylight: DAYLIGHT,
        // Two cascades of ten kinds make twenty draws, as many as the camera's two levels do.
        shadows: Some(Shadows {
            cascades: 2,
            reach_m: 130.0,
            growth: 4.0,
            side: 1536,
            sink_errors: 1.0,
            ..Shadows::default()
        }),
        ..Scene::default()
    }
}

/// One character, baked three ways at so low a rate that they differ: from the left, its bones
/// interpolated, its bones not, and its vertices. The row behind is far enough for the light level.
pub fn troupe() -> Scene {
    let (subject, bones) =
        ([Kind::Spearman.subject()], Options { frames_per_second: 5.0, ..Options::default() });
    let ways =
        [bones, Options { interpolated: false, ..bones }, Options { per_vertex: true, ..bones }];
    let crowds = ways.into_par_iter().zip([-1.0, 0.0, 1.0]).map(|(options, side)| {
        let member = |position, doing: Move| Member {
            world_from_model: pose(position, [28.0, 0.0, 0.0]),
            clip: doing as usize,
            start_s: 0.33,
            rate: 1.0,
        };
        let near = member([1.7 * side, 0.0, 0.0], Move::Fight);
        let far = member([6.0 + 13.0 * side, 0.0, -40.0], Move::Run);
        let mut baking = bake(&subject, &options).expect("a spearman is within limits");
        Crowd { character: baking.characters.remove(0), members: vec![near, far] }
    });
    let floor = pose([0.0, 0.0, -20.0], [0.0, -90.0, 0.0]);
    Scene {
        objects: vec![object(panel([56.0, 50.0], [1, 1]), plain(0x8c9464, 0.0, 1.0), floor)],
        crowds: crowds.collect(),
        cameras: vec![Camera::looking_at(dvec3(0.0, 2.0, 5.6), dvec3(0.0, 1.25, 0.0), 34.0)],
        daylight: DAYLIGHT,
        shadows: Some(Shadows {
            cascades: 2,
            reach_m: 60.0,
            growth: 6.0,
            side: 512,
            sink_errors: 1.0,
            ..Shadows::default()
        }),
        ..Scene::default()
    }
}
