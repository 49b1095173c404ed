//! The smallest scene that shows each planted shadow fault. As they stand here, all are sound.

use glam::{DAffine3, DVec3, dvec3};
use twinpass_frame::Material;
use twinpass_scene::{Camera, Daylight, Object, Scene, Shadows};

use crate::kit::finish::{Finish, painted};
use crate::kit::marks::repeat;
use crate::kit::{object, plain, pose, rgb, solids};

/// Wider than any cascade here, so that none closes in on the world.
const GROUND_M: f32 = 400.0;
const SAND: u32 = 0xcdbb98;

/// The shadow of a flagpole runs from the first cascade, across both borders, into the last.
pub fn pole() -> Scene {
    let flag = painted([64; 2], 1.0, |uv| {
        let is_hole = (repeat(uv.x - 0.25, 0.5) * 1.5).abs() + (uv.y - 0.5).abs() < 0.3;
        Finish { coverage: if is_hole { 0.0 } else { 1.0 }, ..Finish::paint(rgb(0xd1452e), 0.7) }
    });
    let flag = Material { alpha_cutoff: Some(0.5), double_sided: true, ..flag };
    let objects = [
        level(0.0, SAND),
        block([0.5, 0.2, 0.5], [0.0, 0.1, 0.0], 0x8d8f94),
        block([0.09, 3.0, 0.09], [0.0, 1.5, 0.0], 0xe9e6df),
        object(
            solids::sphere(0.1, 8),
            plain(0xe0b040, 1.0, 0.35),
            pose([0.0, 3.08, 0.0], [0.0; 3]),
        ),
        object(solids::panel([1.5, 1.0], [1, 1]), flag, pose([0.79, 2.42, 0.0], [0.0; 3])),
    ];
    let camera = Camera::looking_at(dvec3(0.9, 2.1, 3.9), dvec3(1.0, 1.3, -1.0), 55.0);
    let shadows = Shadows { reach_m: 24.0, growth: 2.0, side: 512, ..Shadows::default() };
    scene(objects, camera, dvec3(-0.42, 0.45, 1.0), shadows)
}

/// The roof reaches past the shadows' end, so within that no pixel may be lit.
pub fn roof() -> Scene {
    let roof = block([GROUND_M.into(), 3.0, GROUND_M.into()], [0.0, 5.5, 0.0], 0xb9bec6);
    let mut objects = vec![level(0.0, SAND), roof];
    let column = block([0.6, 4.0, 0.6], [0.0, 2.0, 0.0], 0xc4623d);
    let places = (0..25).map(|it| dvec3(f64::from(it % 5), 0.0, -f64::from(it / 5)) * 6.0);
    objects.extend(places.map(|place| moved(&column, place)));
    let camera = Camera::looking_at(dvec3(-6.0, 2.6, 3.0), dvec3(-1.0, 1.2, -2.0), 60.0);
    scene(objects, camera, dvec3(-0.3, 1.0, 0.25), coarse(60.0))
}

/// The camera sees the box's shadow fall round a ball, and never the box.
pub fn box_behind() -> Scene {
    let ball = pose([1.3, 0.5, -1.2], [0.0; 3]);
    let objects = [
        level(0.0, SAND),
        block([2.0, 6.0, 2.0], [-2.4, 3.0, 7.5], 0x4a7fd1),
        object(solids::sphere(0.5, 16), plain(0xd9572b, 0.0, 0.4), ball),
    ];
    let camera = Camera::looking_at(dvec3(0.0, 2.2, 4.0), dvec3(0.0, 0.2, -1.0), 45.0);
    scene(objects, camera, dvec3(-0.27, 0.65, 1.0), coarse(24.0))
}

/// Each plane's corners lie far beyond every cascade's near and far planes. The upper one ends
/// ahead of the camera, and the sun comes in there.
pub fn stacked_planes() -> Scene {
    let canopy = moved(&level(3.0, 0x7f9fc0), DVec3::Z * (f64::from(GROUND_M) / 2.0 - 6.0));
    let objects = [level(0.0, SAND), canopy, block([1.0; 3], [1.5, 0.5, -9.5], 0xd9572b)];
    let camera = Camera::looking_at(dvec3(0.0, 1.7, 2.0), dvec3(1.0, 0.9, -6.0), 50.0);
    scene(objects, camera, dvec3(-0.6, 1.0, 0.3), coarse(30.0))
}

/// Cubes of 1 m, of one mesh and one paint, at 4, 10 and 24 m. Cascades end at 6.4, 16 and 40 m.
pub fn cubes_afar() -> Scene {
    let cube = block([1.0; 3], [0.0, 0.5, 0.0], 0x4a7fd1);
    let cubes = [dvec3(-1.9, 0.0, -3.3), dvec3(-0.6, 0.0, -9.7), dvec3(4.0, 0.0, -23.5)];
    let objects = cubes.map(|place| moved(&cube, place)).into_iter().chain([level(0.0, SAND)]);
    let camera = Camera::looking_at(dvec3(0.0, 2.6, 0.0), dvec3(-0.4, 0.0, -7.0), 46.0);
    let shadows = Shadows { reach_m: 40.0, growth: 2.5, side: 512, ..Shadows::default() };
    scene(objects, camera, dvec3(-1.0, 0.62, -0.2), shadows)
}

/// A wide, level square at this height, seen from both sides.
fn level(height_m: f64, colour: u32) -> Object {
    let paint = Material { double_sided: true, ..plain(colour, 0.0, 0.9) };
    let place = pose([0.0, height_m, 0.0], [0.0, -90.0, 0.0]);
    object(solids::panel([GROUND_M; 2], [1, 1]), paint, place)
}

fn block(size_m: [f64; 3], centre: [f64; 3], colour: u32) -> Object {
    let place = pose(centre, [0.0; 3]) * DAffine3::from_scale(size_m.into());
    object(solids::cube(1.0), plain(colour, 0.0, 0.55), place)
}

fn moved(object: &Object, by: DVec3) -> Object {
    let world_from_model = DAffine3::from_translation(by) * object.world_from_model;
    Object { world_from_model, ..object.clone() }
}

fn coarse(reach_m: f64) -> Shadows {
    Shadows { reach_m, growth: 2.0, side: 256, ..Shadows::default() }
}

fn scene(
    objects: impl IntoIterator<Item = Object>,
    camera: Camera,
    sun_direction: DVec3,
    shadows: Shadows,
) -> Scene {
    Scene {
        objects: Vec::from_iter(objects),
        cameras: vec![camera],
        daylight: Daylight { sun_direction, ..Daylight::default() },
        shadows: Some(shadows),
        ..Scene::default()
    }
}
