//! A showroom of every material feature: a row of exhibits, three rows of balls that run through
//! the roughnesses, and a wall of pictures that run through the samplers.

mod exhibits;
mod gallery;
mod room;

use glam::dvec3;
use twinpass_scene::{Camera, Daylight, Scene};

pub fn scene() -> Scene {
    let daylight = Daylight { sun_direction: dvec3(-0.5, 0.75, 0.55), ..Daylight::default() };
    let mut objects = exhibits::objects();
    objects.extend(gallery::objects());
    objects.extend(room::around(&objects, &daylight));
    let cameras = vec![
        Camera::looking_at(dvec3(0.3, 7.6, 12.2), dvec3(0.0, 0.8, -0.2), 28.0),
        Camera::looking_at(dvec3(-5.6, 3.5, 9.0), dvec3(-0.5, 0.75, 0.3), 32.0),
    ];
    Scene { objects, cameras, daylight, ..Scene::default() }
}
