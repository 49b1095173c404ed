//! Six fighters, low over a desert base in the late afternoon.

mod airframe;
mod fighter;
mod livery;
mod skin;

use glam::{DVec3, dvec3};
use twinpass_scene::{Camera, Scene};

use crate::kit::pose;
use fighter::Squadron;

pub fn scene() -> Scene {
    let places = std::array::from_fn(|index| pose([-20.0 * index as f64, 0.0, 0.0], [0.0; 3]));
    let eyes = [dvec3(14.0, 8.0, 16.0), dvec3(12.0, 6.0, -18.0), dvec3(14.0, -6.0, 14.0)];
    let cameras = eyes.map(|eye| Camera::looking_at(eye, DVec3::ZERO, 30.0)).to_vec();
    Scene { objects: Squadron::new().flying(places), cameras, ..Scene::default() }
}

/// The six fighters of the `ships` scene and nothing else, at full detail. All are wholly in view
/// of the one camera, and together they cover over 36% of a 16:9 picture.
pub fn bench() -> Scene {
    // Two rows fly towards each other with their backs to the camera, nested as closely as fits.
    let places = std::array::from_fn(|index| {
        let (column, row) = ((index % 3) as f64 - 1.0, (index / 3) as f64 * 2.0 - 1.0);
        let position = [15.6 * column + 1.0 * row, -6.9 * row, 2.0 * row + column];
        pose(position, [0.0; 3])
            * pose([0.0; 3], [0.0, 0.0, 90.0 * row])
            * pose([0.0; 3], [0.0, 84.0, 0.0])
    });
    let cameras = vec![Camera::looking_at(dvec3(0.0, 0.0, 110.0), DVec3::ZERO, 16.4)];
    Scene { objects: Squadron::new().flying(places), cameras, ..Scene::default() }
}
