//! Convex, watertight solids that float round a torus. No background may show through any of them,
//! and some must show through the torus. No camera sees one shape in front of another.

use glam::{DVec3, dvec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::{Camera, Object, Scene};

use crate::kit::loft::Loft;
use crate::kit::{object, plain, pose, solids};

pub fn scene() -> Scene {
    let solid = |mesh: Mesh, material: Material, position, attitude_deg| Object {
        solid: true,
        ..object(mesh, material, pose(position, attitude_deg))
    };
    let lathe = |profile: &[[f32; 2]], bevel_m| Loft::lathe(profile, bevel_m).sheet(0.07).mesh();
    let die = Loft::block([1.4; 3], 0.22).at([0.0, -0.7, 0.0]).sheet(0.1).mesh();
    let cone = lathe(&[[1.0, 0.0], [-0.7, 0.85], [-0.7, 0.0]], 0.05);
    let drum = lathe(&[[0.7, 0.0], [0.7, 0.62], [-0.7, 0.62], [-0.7, 0.0]], 0.08);
    let gold = plain(0xffd27a, 1.0, 0.3);
    let objects = vec![
        solid(solids::sphere(0.9, 32), plain(0xd42a2a, 0.0, 0.22), [-3.7, 0.9, 0.1], [0.0; 3]),
        solid(die, plain(0x1f6fd0, 0.0, 0.35), [3.7, -1.1, -0.1], [33.0, 24.0, 12.0]),
        solid(solids::gem(9), plain(0x4fe0a8, 0.6, 0.3), [2.9, 1.7, 0.0], [10.0, 22.0, -18.0]),
        solid(cone, plain(0xf29b1d, 0.0, 0.4), [-2.7, -1.75, 0.0], [0.0, -12.0, 20.0]),
        solid(drum, plain(0xf7b79b, 1.0, 0.35), [0.9, -2.5, 0.0], [40.0, 55.0, 0.0]),
        solid(solids::cube(1.0), plain(0x8a4fd6, 0.0, 0.5), [-1.0, 2.5, 0.0], [20.0, 35.0, 40.0]),
        object(solids::torus(1.0, 0.36), gold, pose([0.0; 3], [8.0, 74.0, 0.0])),
    ];
    let eyes = [
        dvec3(-1.9, 2.3, 17.6),
        dvec3(8.3, 5.1, 15.1),
        dvec3(-7.1, 4.3, -16.0),
        dvec3(-9.6, -4.4, 14.7),
    ];
    let cameras = eyes.map(|eye| Camera::looking_at(eye, DVec3::ZERO, 24.0)).to_vec();
    Scene { objects, cameras, ..Scene::default() }
}
