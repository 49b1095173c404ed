//! Furnaces, form factors and other closed forms.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DVec3, Vec3, Vec4};
use rstest::rstest;
use twinpass_frame::{Map, Material, Mesh, Slot};
use twinpass_scene::light::{Light, Shape};
use twinpass_scene::{Scene, mip_mapped};
use twinpass_studio::light::Options;

use super::support::*;

const TINT: Vec3 = Vec3::new(0.75, 0.5, 0.25);

/// Lambert's formula: the share of what a floor sees at `point` that a [`panel`] fills.
fn form_factor(point: Vec3, panel: &Mesh) -> f32 {
    let corners =
        [0, 1, 3, 2].map(|it| (Vec3::from(panel.positions[it]) - point).as_dvec3().normalize());
    let edge = |at: usize| {
        let (from, to) = (corners[at], corners[(at + 1) % 4]);
        libm::acos(from.dot(to)) * from.cross(to).normalize().y
    };
    (0..4).map(edge).sum::<f64>().abs() as f32 / TAU
}

/// The channel that is farthest from `expected`, as a share of it.
fn error(found: Vec4, expected: Vec3) -> f32 {
    (found.truncate() / expected - 1.0).abs().max_element()
}

/// The errors over a square of the floor, which is the first object.
fn floor_errors(scene: &Scene, half_m: f32, expected: impl Fn(Vec3) -> Vec3) -> Vec<f32> {
    let corner = Vec3::new(half_m, 0.0, half_m);
    spread(-corner, corner).into_iter().map(|it| error(at(scene, 0, it), expected(it))).collect()
}

#[test]
fn white_things_vanish_in_a_furnace() {
    let white = || Material { double_sided: true, ..matte(Vec3::ONE) };
    let wall = panel(Vec3::new(0.0, 0.0, -1.2), Vec3::X, Vec3::Y);
    let shelf = block(Vec3::new(0.0, -1.5, 0.0), Vec3::new(1.5, 0.2, 1.0));
    let scene = scene([ball(1.0), wall, shelf].map(|it| (it, white())), 0.5);
    let scene = baked(scene, Options { bounces: 64, rays: 8, ..COARSE });
    let texels = (0..3).flat_map(|it| all_over(&scene, it));
    assert_within(0.002, texels.map(|it| error(it.1, Vec3::splat(0.5))));
}

#[rstest]
fn a_glowing_room_sums_its_series(#[values(0, 1, 3, 64)] bounces: u32) {
    let room = block(Vec3::ZERO, -Vec3::new(1.0, 0.75, 0.5));
    // The sky outside is bright, so that a leak would show.
    let scene = scene([(room, Material { emission: [1.0; 3], ..matte(TINT) })], 1000.0);
    let scene = baked(scene, Options { bounces, rays: 256, texels_per_m: Some(4.0), ..COARSE });
    let expected = (0..bounces).fold(Vec3::ONE, |sum, _| 1.0 + TINT * sum);
    let texels = all_over(&scene, 0);
    assert_within(0.05, texels.iter().map(|it| error(it.1, expected)));
    assert_within(
        0.01,
        [error(texels.iter().map(|it| it.1).sum::<Vec4>() / texels.len() as f32, expected)],
    );
    let inside = probes(&scene, Vec3::X).into_iter().filter(|it| it.0.y < 0.75);
    assert_within(0.05, inside.map(|it| error(it.1.extend(0.0), expected)));
}

#[rstest]
#[case::wide(1.0)]
#[case::too_small_to_hit_by_chance(0.01)]
fn a_glowing_panel_gives_its_form_factor(#[case] half_m: f32) {
    let lamp = panel(Vec3::new(0.2, 1.0, 0.0), Vec3::X * half_m, Vec3::Z * half_m / 2.0);
    let radiance = TINT / (half_m * half_m);
    let glowing = Material { emission: radiance.into(), ..black() };
    let scene = scene([(floor(1.5), black()), (lamp.clone(), glowing)], 0.0);
    let scene = baked(scene, Options { rays: 256, ..COARSE });
    assert_within(0.04, floor_errors(&scene, 1.0, |it| radiance * form_factor(it, &lamp)));
}

#[rstest]
fn a_lit_wall_bleeds_its_colour_by_its_form_factor(#[values(true, false)] by_sun: bool) {
    let wall = panel(Vec3::new(0.0, 1.0, -1.25), Vec3::X * 1.5, Vec3::Y);
    let mut scene = scene([(floor(1.25), black()), (wall.clone(), matte(TINT))], 0.0);
    let to_light = DVec3::new(0.0, 0.6, 0.8);
    if by_sun {
        (scene.daylight.sun_direction, scene.daylight.sun_colour) = (to_light * 3.0, [5.0; 3]);
    } else {
        let shape = Shape::Directional;
        scene.lights.push(Light { forward: -to_light, shape, intensity: 5.0, ..Light::default() });
    }
    let radiance = TINT * 5.0 * 0.8 / PI;
    let errors = |rays| {
        let scene = baked(scene.clone(), Options { rays, ..COARSE });
        floor_errors(&scene, 0.75, |it| radiance * form_factor(it, &wall))
    };
    assert_within(0.01, errors(4096));
    // One hit more or less in 32 is a fifth of the light here, so this much needs the denoiser.
    assert_within(0.1, errors(32));
}

#[test]
fn a_lamp_in_a_hollow_ball_lights_it_by_bouncing_alone() {
    let mut scene = scene([(ball(-2.0), matte(TINT))], 0.0);
    scene.lights.push(Light::point(DVec3::ZERO, [1.0; 3], 8.0));
    let scene = baked(scene, Options { texels_per_m: Some(4.0), bounces: 1, ..COARSE });
    // Its facets are up to 1% nearer than its radius.
    let expected = TINT * 8.0 / 4.0 / PI * 1.01;
    assert_within(0.01, all_over(&scene, 0).iter().map(|it| error(it.1, expected)));
}

#[test]
fn the_sky_lights_a_ball_without_seams_and_a_probe_by_its_harmonics() {
    let mut scene = scene([(ball(1.0), black())], 0.0);
    // The sky is then 1 − (1 − y)³ above the horizon, and black below.
    scene.daylight.zenith_colour = [1.0; 3];
    let truth = |normal: Vec3| {
        let light = |at: u32| {
            let (y, (x, z)) = ((at as f32 + 0.5) / 2048.0, libm::sincosf(at as f32 * 2.399_963));
            let direction = Vec3::new(x, 0.0, z) * (1.0 - y * y).sqrt() + Vec3::Y * y;
            (1.0 - (1.0 - y) * (1.0 - y) * (1.0 - y)) * direction.dot(normal).max(0.0)
        };
        (0..2048).map(light).sum::<f32>() / 1024.0
    };
    let lit = baked(scene.clone(), Options { texels_per_m: Some(12.0), ..COARSE });
    assert_within(0.04, all_over(&lit, 0).iter().map(|it| it.1.x - truth(it.0.normalize())));

    scene.objects[0].mesh = Arc::new(floor(1e-3));
    let lit = baked(scene, Options { rays: 256, ..COARSE });
    let [up, down, east, west] =
        [Vec3::Y, -Vec3::Y, Vec3::X, -Vec3::X].map(|it| probes(&lit, it)[0].1.x);
    assert_within(0.005, [up - down - 0.9, east - west, east - (0.9 + 4.0 * truth(Vec3::X)) / 6.0]);
}

#[test]
fn a_map_colours_what_it_reflects_and_a_mask_lets_the_rest_through() {
    let pixels = [[188, 255, 0, 255], [255, 255, 255, 0]];
    let map = Map::new(Arc::new(mip_mapped([2, 1], &pixels, Slot::BaseColour)));
    let paint =
        Material { alpha_cutoff: Some(0.5), ..matte(Vec3::ONE) }.with_map(Slot::BaseColour, map);
    let wall = panel(Vec3::new(0.0, 1.0, -1.25), Vec3::X * 2.0, Vec3::Y);
    let kept = panel(Vec3::new(-1.0, 1.0, -1.25), Vec3::X, Vec3::Y);
    let mut scene = scene([(floor(1.25), black()), (wall, paint)], 0.0);
    // The wall reflects no blue, and the sky has nothing else.
    let day = &mut scene.daylight;
    [day.zenith_colour, day.horizon_colour, day.ground_colour] = [[0.0, 0.0, 1.0]; 3];
    (day.sun_direction, day.sun_colour) = (DVec3::Z, [PI; 3]);
    let scene = baked(scene, Options { rays: 2048, ..COARSE });
    let expected = |it| Vec3::Z + Vec3::new(0.503, 1.0, -1.0) * form_factor(it, &kept);
    assert_within(0.03, floor_errors(&scene, 0.5, expected));
}

#[test]
fn no_light_crosses_a_wall() {
    let room = |x: f32| block(Vec3::new(x, 1.0, 0.0), -Vec3::new(0.98, 1.05, 0.95));
    let glowing = Material { emission: [100.0; 3], ..black() };
    let rooms = [(floor(2.0), matte(TINT)), (room(-1.0), glowing), (room(1.0), matte(TINT))];
    let scene = baked(scene(rooms, 0.0), COARSE);
    // Past the one texel that a lookup reaches across.
    let dark = spread(Vec3::new(0.15, 0.0, -0.8), Vec3::new(1.8, 0.0, 0.8));
    assert_within(0.0, dark.into_iter().map(|it| at(&scene, 0, it).x));
    assert_within(0.0, all_over(&scene, 2).iter().map(|it| it.1.x));
    assert!(at(&scene, 0, Vec3::NEG_X).x > 90.0);
}

#[test]
fn what_is_buried_takes_the_light_beside_it() {
    let white = || matte(Vec3::ONE);
    let pillar = block(Vec3::new(0.03, 1.0, 0.02), Vec3::new(0.7, 1.1, 0.7));
    let scene = scene([(floor(1.5), white()), (pillar, white())], 1.0);
    let scene = baked(scene, Options { bounces: 64, probe_spacing_m: Some(1.0), ..COARSE });
    let foot = spread(Vec3::new(0.731, 0.0, -0.6), Vec3::new(0.9, 0.0, 0.6));
    assert_within(0.01, foot.into_iter().map(|it| at(&scene, 0, it).x - 1.0));
    let probes = probes(&scene, Vec3::Y);
    assert!(probes.iter().any(|it| it.0.x.abs() < 0.5 && it.0.z.abs() < 0.5 && it.0.y < 2.0));
    assert_within(0.01, probes.iter().map(|it| it.1.x - 1.0));
}
