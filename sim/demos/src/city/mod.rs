//! A lakeside town on a summer evening, seen from the meadow above it.
//!
//! North is −Z. A canal runs north along x = 0, from the foot of the hill to the lake.

mod country;
mod distance;
mod facades;
mod furniture;
mod houses;
mod land;
mod landmarks;
mod meadow;
mod piece;
mod plan;
mod roofs;
mod streets;
mod trees;
mod vehicles;

use glam::{DVec3, Vec2, dvec3, vec2};
use twinpass_scene::{Camera, Daylight, Scene, Shadows, Wind};

use trees::Trees;

const DAYLIGHT: Daylight = Daylight {
    sun_direction: dvec3(-0.9, 0.37, 0.27),
    sun_colour: [7.6, 5.3, 2.9],
    zenith_colour: [0.15, 0.35, 0.86],
    horizon_colour: [0.8, 0.86, 1.02],
    ground_colour: [0.34, 0.26, 0.17],
    exposure: 0.54,
};

/// Where the first camera stands on the hill.
const LOOKOUT: Vec2 = vec2(-52.0, 130.0);
/// Street pieces that share a square of this side become one mesh.
const MERGED_M: f64 = 110.0;

pub fn scene() -> Scene {
    let trees = Trees::new();
    let ((houses, mut scene), (plants, land)) = rayon::join(
        || rayon::join(houses::objects, || town(&trees)),
        || rayon::join(meadow::objects, || [land::objects(), distance::objects()]),
    );
    scene.objects.extend(houses.into_iter().chain(country::objects(&trees)).chain(plants));
    scene.objects.extend(land.into_iter().flatten());

    let lookout = (land::on_ground(LOOKOUT).as_dvec3() + DVec3::Y * 1.9).to_array();
    Scene {
        cameras: vec![
            camera(lookout, [8.0, -6.0, -120.0], 42.0),
            camera([10.3, 1.9, -118.4], [14.0, 4.6, -170.0], 50.0),
        ],
        splits: vec![vec![
            camera([-67.0, 2.4, -27.5], [-45.0, 2.6, -36.0], 44.0),
            camera([-30.0, 9.0, -450.0], [50.0, 12.0, -330.0], 30.0),
        ]],
        daylight: DAYLIGHT,
        shadows: Some(Shadows { reach_m: 440.0, growth: 4.0, side: 1280, ..Shadows::default() }),
        wind: Wind { velocity_m_s: dvec3(3.5, 0.0, -1.2) },
        ..scene
    }
}

/// All that stands in the streets, with levels of detail, and the streets themselves, merged.
fn town(trees: &Trees) -> Scene {
    let objects = [furniture::objects(trees), vehicles::objects(), landmarks::objects()].concat();
    let mut scene = Scene { objects, ..Scene::default() };
    scene.add_detail();
    scene.objects.extend(streets::objects());
    scene.merge(MERGED_M, |object| object.detail.is_none());
    scene
}

fn camera(position: [f64; 3], target: [f64; 3], field_of_view_deg: f64) -> Camera {
    Camera { near_m: 0.3, ..Camera::looking_at(position.into(), target.into(), field_of_view_deg) }
}
