//! Six fighters, low over a desert base in the afternoon; and the ships that the simulation flies.
//!
//! The base is centred on the origin, and the fighters follow its runway along +Z. In [`scene`]
//! every shadow is baked, for the one sun of [`DAYLIGHT`]. In [`sortie`] the renderer casts them.

mod airframe;
mod assembly;
mod buildings;
mod buttes;
mod facades;
mod fighter;
mod ground;
mod gunship;
mod livery;
mod range;
mod shapes;
mod skin;
mod sniper;
mod sorties;

use glam::{DVec3, dvec3};
use twinpass_scene::{Camera, Daylight, Scene};

use crate::kit::mesh::world_triangles;
use crate::kit::pose;
use fighter::Squadron;
pub use gunship::gunship;
pub use range::range;
pub use sniper::{sniper, sniper_remeshed, snipers};
pub use sorties::{near, sortie, spread};

const DAYLIGHT: Daylight = Daylight {
    sun_direction: dvec3(0.8, 0.56, -0.1),
    sun_colour: [4.3, 3.6, 2.7],
    zenith_colour: [0.1, 0.25, 0.66],
    horizon_colour: [0.42, 0.56, 0.8],
    ground_colour: [0.36, 0.24, 0.15],
    exposure: 0.7,
};

/// Each fighter's position and its yaw, pitch and roll, leader first. All are turned much as the
/// leader is, since they share its shadows.
const FORMATION: [([f64; 3], [f64; 3]); 6] = [
    ([52.6, 21.0, 53.4], [-6.0, -7.0, -30.0]),
    ([53.0, 33.0, 16.6], [-12.0, -8.0, -40.0]),
    ([17.1, 32.6, 38.6], [-4.0, -8.0, -38.0]),
    ([52.0, 11.5, 1.2], [-10.0, -7.0, -24.0]),
    ([6.0, 45.5, -6.0], [-8.0, -8.0, -42.0]),
    ([14.0, 6.0, 38.0], [0.0, -7.0, -18.0]),
];

pub fn scene() -> Scene {
    let places = FORMATION.map(|(position, attitude_deg)| pose(position, attitude_deg));
    let (squadron, (buildings, buttes)) = rayon::join(
        || Squadron::baked(&DAYLIGHT, places[0]),
        || (buildings::objects(Some(&DAYLIGHT)), buttes::object()),
    );
    let mut casters = world_triangles(&buildings);
    casters.extend(places.into_iter().flat_map(|place| squadron.casters(place)));

    let mut objects = squadron.flying(places);
    objects.extend(buildings.into_iter().chain([buttes, ground::object(Some(&casters))]));
    let cameras = vec![
        Camera::looking_at(dvec3(66.0, 24.0, 72.0), dvec3(51.7, 22.9, 51.5), 38.0),
        Camera::looking_at(dvec3(66.0, 38.0, -8.0), dvec3(47.0, 30.0, 21.0), 40.0),
        Camera::looking_at(dvec3(70.0, 5.0, 88.0), dvec3(30.0, 20.5, 28.0), 38.0),
    ];
    Scene { objects, cameras, daylight: DAYLIGHT, ..Scene::default() }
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
    let objects = Squadron::baked(&daylight, places[0]).flying(places);
    Scene { objects, cameras, daylight, ..Scene::default() }
}
