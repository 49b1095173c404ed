//! The sun's shadows, as a distance field and as a map of heights.

use glam::{DAffine3, DVec3, Vec2, Vec3};
use rstest::rstest;
use twinpass_frame::{Material, SunMap};
use twinpass_scene::baked::Role;
use twinpass_studio::light::Options;

use super::support::*;

const QUICK: Options = Options { rays: 1, bounces: 0, ..COARSE };
const TEXEL_M: f32 = 1.0 / 8.0;

#[rstest]
fn a_straight_edge_is_kept_to_a_fiftieth_of_a_texel(
    #[values(0.0, 0.1, 0.8, 2.0)] angle_rad: f32,
    #[values(1.0, -1.0)] mirror: f64,
) {
    let Vec2 { x, y: z } = Vec2::from_angle(angle_rad);
    let (to_light, along) = (Vec3::new(x, 0.0, z), Vec3::new(-z, 0.0, x));
    // Its shadow's edge passes through the origin. It faces away from the sun, and still casts.
    let to_sun = Vec3::new(0.3, 1.0, -0.4);
    let roof = panel(to_sun - to_light * 4.0, to_light * 4.0, along * 4.0);
    let mut scene = scene([(floor(1.03), black()), (roof, black())], 1.0);
    scene.objects[0].world_from_model = DAffine3::from_scale(DVec3::new(mirror, 1.0, 1.0));
    scene.daylight.sun_direction = to_sun.as_dvec3();
    let scene = baked(scene, QUICK);

    let near = spread(Vec3::new(-0.3, 0.0, -0.7), Vec3::new(0.3, 0.0, 0.7)).into_iter();
    let near = near.map(|it| to_light * it.x + along * it.z);
    assert_within(0.02, near.map(|it| (at(&scene, 0, it).w - it.dot(to_light)) / TEXEL_M));
    let on_the_rim = along * 1.03 / along.abs().max_element();
    assert_within(0.15, [on_the_rim, -on_the_rim].map(|it| at(&scene, 0, it).w / TEXEL_M));
    assert_eq!([1.0, -1.0].map(|it| at(&scene, 0, to_light * it).w / TEXEL_M), [4.0, -4.0]);
}

#[test]
fn a_ball_casts_a_circle_and_shades_its_own_underside() {
    let mut scene = scene([(floor(2.0), black()), (ball(1.0), black())], 1.0);
    scene.objects[1].world_from_model = DAffine3::from_translation(DVec3::Y * 2.0);
    let scene = baked(scene, QUICK);
    let near = spread(Vec3::new(-1.3, 0.0, -1.3), Vec3::new(1.3, 0.0, 1.3)).into_iter();
    let near = near.filter(|it| (it.length() - 1.0).abs() < 0.3);
    assert_within(0.08, near.map(|it| (at(&scene, 0, it).w - (it.length() - 1.0)) / TEXEL_M));
    for (point, value) in
        all_over(&scene, 1).into_iter().filter(|it| (it.0.y - 2.0).abs() > TEXEL_M)
    {
        assert_eq!(value.w > 0.0, point.y > 2.0, "{point}");
    }
}

#[test]
fn no_shade_runs_along_the_foot_of_a_sunlit_wall() {
    for x in [0.0, 0.02, 0.05, 0.1] {
        let wall = block(Vec3::new(x - 0.5, 0.9, 0.0), Vec3::new(0.5, 1.0, 2.0));
        let mut scene = scene([(floor(1.0), black()), (wall, black())], 1.0);
        scene.daylight.sun_direction = DVec3::new(1.0, 1.0, 0.0);
        let scene = baked(scene, QUICK);
        let half_penumbra_m = scene.baked.as_ref().unwrap().penumbra_m as f32 / 2.0;
        let distance_m = at(&scene, 0, Vec3::X * x).w;
        assert!(distance_m >= half_penumbra_m, "{distance_m} at {x}");
    }
}

#[test]
fn only_what_is_fixed_has_its_shadow_baked() {
    let roof = |x: f32| panel(Vec3::new(x, 1.0, 0.0), Vec3::X * 0.5, Vec3::NEG_Z * 2.0);
    let glass = Material { blended: true, ..black() };
    let roofs = [(roof(-1.5), black()), (roof(0.0), black()), (roof(1.5), glass)];
    let mut scene = scene([(floor(2.0), black())].into_iter().chain(roofs), 1.0);
    scene.objects[2].pliancy = 0.1;
    let scene = baked(scene, Options { sun_map_side: 72, ..COARSE });
    let baked = scene.baked.as_ref().unwrap();
    assert_eq!(baked.roles[2..], [Role::Moving; 2]);
    let [fixed, swaying, blended] = [-1.5, 0.0, 1.5].map(|x| at(&scene, 0, Vec3::X * x));
    assert!(fixed.w < 0.0 && swaying.w > 0.0 && blended.w > 0.0);
    // A tree still hides the sky, and glass doesn't.
    assert!(swaying.x < 0.65 && blended.x > 0.85, "{swaying} {blended}");

    let share_at = |height_m: f64| {
        let is_at = |it: &&f32| (f64::from(**it) + baked.sun.centre.y - height_m).abs() < 1e-4;
        baked.maps.sun_map.heights_m.iter().filter(is_at).count() as f64 / (64.0 * 64.0)
    };
    assert_eq!([share_at(1.0), share_at(0.0)], [0.25, 0.75]);
    assert_eq!(baked.maps.sun_map.heights_m[0], SunMap::NOTHING);
}
