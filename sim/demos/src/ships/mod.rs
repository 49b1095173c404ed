//! Six fighters, low over a desert base in the afternoon.
//!
//! The base is centred on the origin, and the fighters follow its runway along +Z. Every shadow
//! is baked, for the one sun of [`DAYLIGHT`].

mod airframe;
mod buildings;
mod buttes;
mod facades;
mod fighter;
mod ground;
mod livery;
mod skin;

use glam::{DVec3, dvec3};
use twinpass_scene::{Camera, Daylight, Scene};

use crate::kit::mesh::world_triangles;
use crate::kit::pose;
use fighter::Squadron;

const DAYLIGHT: Daylight = Daylight {
    sun_direction: dvec3(0.78, 0.6, 0.08),
    sun_colour: [4.3, 3.6, 2.7],
    zenith_colour: [0.08, 0.22, 0.6],
    horizon_colour: [0.6, 0.68, 0.8],
    ground_colour: [0.36, 0.24, 0.15],
    exposure: 0.7,
};

/// Each fighter's position and its yaw, pitch and roll, leader first. All are turned much as the
/// leader is, since they share its shadows.
const FORMATION: [([f64; 3], [f64; 3]); 6] = [
    ([46.0, 25.0, 50.0], [-3.0, -3.0, -14.0]),
    ([48.0, 30.5, 16.0], [-1.0, -4.0, -18.0]),
    ([12.0, 27.5, 40.0], [-5.0, -4.0, -12.0]),
    ([44.0, 12.0, -8.0], [0.0, -5.0, -10.0]),
    ([6.0, 37.0, 8.0], [-4.0, -3.0, -20.0]),
    ([24.0, 41.0, -28.0], [-2.0, -4.0, -16.0]),
];

pub fn scene() -> Scene {
    let places = FORMATION.map(|(position, attitude_deg)| pose(position, attitude_deg));
    let (squadron, (buildings, buttes)) = rayon::join(
        || Squadron::new(&DAYLIGHT, places[0]),
        || (buildings::objects(), buttes::object()),
    );
    let mut casters = world_triangles(&buildings);
    casters.extend(places.into_iter().flat_map(|place| squadron.casters(place)));

    let mut objects = squadron.flying(places);
    objects.extend(buildings.into_iter().chain([buttes, ground::object(&casters)]));
    let cameras = vec![
        Camera::looking_at(dvec3(60.0, 31.5, 69.0), dvec3(45.0, 27.3, 49.0), 38.0),
        Camera::looking_at(dvec3(63.0, 36.0, -4.0), dvec3(42.0, 29.0, 20.0), 42.0),
        Camera::looking_at(dvec3(82.0, 5.0, 72.0), dvec3(30.0, 25.0, 22.0), 40.0),
    ];
    Scene { objects, cameras, daylight: DAYLIGHT }
}

/// The six fighters of the `ships` scene and nothing else, at full detail. All are wholly in view
/// of the one camera, and together they cover over 36% of a 16:9 picture.
pub fn bench() -> Scene {
    // Two rows fly in opposite directions with their backs to the camera, each nose over a tail.
    let places = std::array::from_fn(|index| {
        let (column, row) = ((index % 3) as f64 - 1.0, (index / 3) as f64 * 2.0 - 1.0);
        let position = [15.6 * column + 0.4 * row, -6.9 * row, -1.6 * row * column];
        pose(position, [0.0, 0.0, 90.0 * row]) * pose([0.0; 3], [0.0, 87.0, 0.0])
    });
    let cameras = vec![Camera::looking_at(dvec3(0.0, 0.0, 110.0), DVec3::ZERO, 16.4)];
    let daylight = Daylight { sun_direction: dvec3(0.0, 0.4, 1.0), ..Daylight::default() };
    Scene { objects: Squadron::new(&daylight, places[0]).flying(places), cameras, daylight }
}
