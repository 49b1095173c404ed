//! Convex, watertight solids that float round a torus. No background may show through any of them,
//! and some must show through the torus.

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
        solid(solids::sphere(0.9, 32), plain(0xd42a2a, 0.0, 0.22), [-3.1, 0.75, 0.5], [0.0; 3]),
        solid(die, plain(0x1f6fd0, 0.0, 0.35), [3.0, -0.7, 0.9], [33.0, 24.0, 12.0]),
        solid(solids::gem(9), plain(0x4fe0a8, 0.6, 0.3), [2.1, 1.35, -1.7], [10.0, 22.0, -18.0]),
        solid(cone, plain(0xf29b1d, 0.0, 0.4), [-1.2, -1.35, 2.2], [0.0, -12.0, 20.0]),
        solid(drum, plain(0xf7b79b, 1.0, 0.35), [-1.9, -1.1, -2.2], [40.0, 55.0, 0.0]),
        solid(solids::cube(1.0), plain(0x8a4fd6, 0.0, 0.5), [0.5, 1.7, 2.2], [20.0, 35.0, 40.0]),
        object(solids::torus(1.0, 0.36), gold, pose([0.0; 3], [15.0, 58.0, 0.0])),
    ];
    let eyes = [
        dvec3(-1.3, 1.9, 11.6),
        dvec3(8.3, 6.1, 6.4),
        dvec3(-3.1, 1.3, -11.5),
        dvec3(-9.6, -3.4, 6.3),
    ];
    let cameras = eyes.map(|eye| Camera::looking_at(eye, DVec3::ZERO, 32.0)).to_vec();
    Scene { objects, cameras, ..Scene::default() }
}
