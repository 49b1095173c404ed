//! The yard: flagstones, and a curtain wall with two towers and a gate.

use glam::{DVec3, Vec3, dvec3, vec3};
use twinpass_frame::{Material, Motif};
use twinpass_scene::convex::Convex;
use twinpass_scene::{Daylight, Object, Scene, Shadows};

use crate::kit::plain;
use crate::patterns::{stood, two_tone};

const DUSK: Daylight = Daylight {
    sun_direction: dvec3(0.72, 0.36, 0.6),
    sun_colour: [4.2, 2.5, 1.3],
    zenith_colour: [0.09, 0.15, 0.42],
    horizon_colour: [0.62, 0.42, 0.4],
    ground_colour: [0.12, 0.09, 0.08],
    exposure: 0.75,
};
const WALL_Z_M: f64 = -14.0;
const WALL_HEIGHT_M: f64 = 4.8;

/// What is drawn, and the corners of what stops a stone.
pub fn stage() -> (Scene, Vec<Vec<DVec3>>) {
    let masonry = two_tone([0xb0a490, 0x645c54], 0.9, Motif::Bricks, 1.2);
    let flags = two_tone([0x94908c, 0x504c48], 0.8, Motif::Bricks, 1.6);
    let wall = Convex::cuboid(vec3(60.0, WALL_HEIGHT_M as f32, 2.0));
    let mut objects = vec![
        stood(Convex::cuboid(vec3(60.0, 4.0, 40.0)), flags, [0.0, -2.0, 0.0], 0.0),
        stood(wall, masonry.clone(), [0.0, WALL_HEIGHT_M / 2.0, WALL_Z_M], 0.0),
    ];
    let obstacles = objects.iter().map(corners).collect();

    let merlon = stood(Convex::cuboid(vec3(1.2, 1.2, 0.6)), masonry.clone(), [0.0; 3], 0.0);
    objects.extend((-10..=7).map(|number| {
        let mut merlon = merlon.clone();
        merlon.world_from_model.translation =
            dvec3(2.4 * f64::from(number), WALL_HEIGHT_M + 0.3, WALL_Z_M + 0.75);
        merlon
    }));
    objects.extend([-13.0, 6.5].into_iter().flat_map(|x| tower(x, &masonry)));
    let oak = two_tone([0x6c4424, 0x24180e], 0.7, Motif::Grid, 0.6);
    objects.push(stood(Convex::cuboid(vec3(3.6, 3.6, 0.4)), oak, [-4.0, 1.8, WALL_Z_M + 1.0], 0.0));

    let shadows =
        Shadows { cascades: 1, reach_m: 30.0, side: 1024, sink_errors: 1.0, ..Shadows::default() };
    (Scene { objects, daylight: DUSK, shadows: Some(shadows), ..Scene::default() }, obstacles)
}

/// A round tower under a slate roof, with a banner.
fn tower(x: f64, masonry: &Material) -> [Object; 3] {
    let banner = two_tone([0x3058ac, 0xf0c848], 0.9, Motif::Stripes, 0.5);
    [
        stood(Convex::cylinder(2.4, 6.4), masonry.clone(), [x, 3.2, WALL_Z_M], 0.0),
        stood(Convex::cone(2.9, 3.4), plain(0x384c7c, 0.0, 0.55), [x, 8.1, WALL_Z_M], 0.0),
        stood(Convex::cuboid(vec3(1.2, 3.0, 0.1)), banner, [x, 4.4, WALL_Z_M + 2.45], 0.0),
    ]
}

fn corners(Object { mesh, world_from_model, .. }: &Object) -> Vec<DVec3> {
    let placed = |&it: &[f32; 3]| world_from_model.transform_point3(Vec3::from(it).as_dvec3());
    mesh.positions.iter().map(placed).collect()
}
