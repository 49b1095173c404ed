//! The fighters with levels of detail, and with shadows that the renderer casts.

use glam::dcamera::rh::view::look_at_affine3;
use glam::{DAffine3, DVec3, dvec3};
use twinpass_scene::{Camera, Scene, Shadows};

use super::fighter::Squadron;
use super::{DAYLIGHT, buildings, buttes, ground};
use crate::kit::pose;

/// Each fighter's position and its yaw, pitch and roll.
type Formation = [([f64; 3], [f64; 3]); 6];

/// Where the first camera stands, and what it looks at.
const EYE: DVec3 = dvec3(68.0, 19.0, 72.0);
const TARGET: DVec3 = dvec3(27.0, 6.0, 22.0);

/// From 8 m to 200 m from the eye. The second shades the third.
const SPREAD: Formation = [
    ([62.2, 15.0, 61.1], [-8.0, -5.0, -16.0]),
    ([30.0, 21.0, 44.0], [-6.0, -6.0, -24.0]),
    ([14.5, 8.0, 48.5], [-3.0, -5.0, -14.0]),
    ([44.0, 23.0, -8.0], [-9.0, -6.0, -30.0]),
    ([-38.0, 42.0, -12.0], [4.0, -6.0, -26.0]),
    ([18.0, 44.0, -130.5], [6.0, -4.0, -32.0]),
];

/// In the eye's own space: three pairs, nose on and turned in, so that all are close and in view.
const NEAR: Formation = [
    ([-7.6, 4.8, -19.0], [16.0, 16.0, 0.0]),
    ([7.6, 4.8, -19.0], [-16.0, 16.0, 0.0]),
    ([-7.6, -0.6, -18.0], [16.0, 14.0, 0.0]),
    ([7.6, -0.6, -18.0], [-16.0, 14.0, 0.0]),
    ([-7.6, -5.6, -18.0], [16.0, -4.0, 0.0]),
    ([7.6, -5.6, -18.0], [-16.0, -4.0, 0.0]),
];

/// A low pass over the desert base.
pub fn sortie() -> Scene {
    let (mut scene, (buildings, (buttes, ground))) = rayon::join(spread, || {
        let land = || rayon::join(buttes::object, || ground::object(None));
        rayon::join(|| buildings::objects(None), land)
    });
    scene.objects.extend(buildings.into_iter().chain([buttes, ground]));
    scene.cameras.push(Camera::looking_at(dvec3(40.0, 33.0, 74.0), dvec3(19.0, 13.0, 46.0), 42.0));
    scene
}

/// The six fighters of the `sortie` scene and nothing else, from 8 m to 200 m away.
pub fn spread() -> Scene {
    fighters(DAffine3::IDENTITY, SPREAD)
}

/// The same six under the same camera and sun, but all close to it.
pub fn near() -> Scene {
    fighters(look_at_affine3(EYE, TARGET, DVec3::Y).inverse(), NEAR)
}

fn fighters(world_from_formation: DAffine3, formation: Formation) -> Scene {
    let places =
        formation.map(|(position, attitude)| world_from_formation * pose(position, attitude));
    let mut scene = Scene {
        objects: Squadron::new(None).flying(places),
        cameras: vec![Camera::looking_at(EYE, TARGET, 55.0)],
        daylight: DAYLIGHT,
        shadows: Some(Shadows { reach_m: 270.0, growth: 3.2, ..Shadows::default() }),
        ..Scene::default()
    };
    scene.add_detail();
    scene
}
