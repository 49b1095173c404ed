//! A showroom of materials.

use glam::{DVec3, dvec3};
use twinpass_scene::{Camera, Scene};

use crate::kit::{object, plain, pose, solids};

pub fn scene() -> Scene {
    let ball = |index: i32| {
        let material = plain(0xd9a441, (index / 5) as f32, (index % 5) as f32 / 4.0);
        let position = [f64::from(index % 5) - 2.0, f64::from(index / 5) - 0.5, 0.0];
        object(solids::sphere(0.45, 20), material, pose(position, [0.0; 3]))
    };
    let eyes = [dvec3(0.3, 1.0, 6.0), dvec3(-4.0, 1.0, 4.0)];
    let cameras = eyes.map(|eye| Camera::looking_at(eye, DVec3::ZERO, 35.0)).to_vec();
    Scene { objects: (0..10).map(ball).collect(), cameras, ..Scene::default() }
}
