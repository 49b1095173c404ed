//! The smallest scenes that show the planted NaNs. As they stand here, both are sound.

use glam::{DAffine3, DVec3, dvec3};
use twinpass_scene::post::{Bloom, Post, Quality};
use twinpass_scene::{Camera, Daylight, Scene};

use crate::kit::{object, plain, solids};

const DARK: Daylight = Daylight {
    sun_direction: DVec3::Z,
    sun_colour: [0.0; 3],
    zenith_colour: [0.0; 3],
    horizon_colour: [0.0; 3],
    ground_colour: [0.0; 3],
    exposure: 1.0,
};

/// A mirror with the sun behind the camera. The lens is so long that the middle pixels' halfway
/// vectors round to the normal itself.
pub fn mirror() -> Scene {
    let glass = solids::panel([0.3, 0.18], [1, 1]);
    Scene {
        objects: vec![object(glass, plain(0xf0e0c0, 1.0, 0.0), DAffine3::IDENTITY)],
        cameras: vec![Camera::looking_at(dvec3(0.0, 0.0, 4.0), DVec3::ZERO, 3.0)],
        daylight: Daylight { sun_colour: [0.004; 3], ..DARK },
        post: Post { quality: Quality::Low, bloom: Some(Bloom::default()), ..Post::default() },
        ..Scene::default()
    }
}

/// A speck with no normal, in the dark. It covers one pixel, at 640×360 and at half that.
pub fn speck() -> Scene {
    const PIXEL_M: f64 = 1.0 / 360.0;
    let mut mesh = solids::panel([0.8 * PIXEL_M as f32; 2], [1, 1]);
    mesh.attributes.iter_mut().for_each(|vertex| vertex.normal = [0.0; 3]);
    let place = DAffine3::from_translation(dvec3(0.75, -0.75, 0.0) * PIXEL_M);
    let field_of_view_deg = 2.0 * libm::atan(0.5).to_degrees();
    Scene {
        objects: vec![object(mesh, plain(0x808080, 0.0, 0.5), place)],
        cameras: vec![Camera::looking_at(DVec3::Z, DVec3::ZERO, field_of_view_deg)],
        daylight: DARK,
        ..Scene::default()
    }
}
