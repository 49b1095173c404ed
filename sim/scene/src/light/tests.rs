//! Lamps against closed forms and brute force.

use glam::{DQuat, Mat3, Vec2, Vec3, Vec4, dvec3};

use super::*;
use crate::{Camera, Scene};

/// A pane that is off-centre both ways.
const AREA: Area = Area { origin: [37, 90], size: [96, 54] };
const NEAR_M: f64 = 0.25;

/// A camera at the origin with a right angle of view, whose pane is [`AREA`].
fn view(forward: DVec3) -> View {
    let camera = Camera { near_m: NEAR_M, ..Camera::looking_at(DVec3::ZERO, forward, 90.0) };
    let mut view = Scene::default().frame(&camera, AREA.size).panes[0].sight.view;
    let [across, down, corner] = view.ray_from_pixel.map(Vec4::from);
    let [x, y] = AREA.origin.map(|it| it as f32);
    view.ray_from_pixel[2] = (corner - across * x - down * y).into();
    view
}

fn lamp(light: Light, tick: u64) -> Lamp {
    light.lamp(&Moment { tick, clip: None }, &view(DVec3::NEG_Z), AREA)
}

fn ball(position: DVec3, range_m: f64) -> Light {
    Light { position, range_m: Some(range_m), threshold: 0.0, ..Light::default() }
}

/// Whether the ray meets what `light` reaches, beyond the near plane. Between any two crossings of
/// the sphere, the cone or the plane, the ray is all inside or all outside.
fn meets(light: &Light, ray: DVec3) -> bool {
    let (centre, axis, range_m) = (light.position, light.axes()[2], light.range_m.unwrap());
    let cosine = match light.shape {
        Shape::Spot { outer_rad, .. } => libm::cos(outer_rad),
        _ => -1.0,
    };
    let roots =
        |a: f64, b: f64, c: f64| [-1.0, 1.0].map(|it| (b + it * (b * b - a * c).sqrt()) / a);
    let [rr, rc, cc] = [ray.dot(ray), ray.dot(centre), centre.dot(centre)];
    let (ra, ca, square) = (ray.dot(axis), centre.dot(axis), cosine * cosine);
    let sphere = roots(rr, rc, cc - range_m * range_m);
    let cone = roots(ra * ra - square * rr, ra * ca - square * rc, ca * ca - square * cc);
    let mut cuts = [&sphere[..], &cone, &[NEAR_M]].concat();
    cuts.retain(|&depth_m| depth_m >= NEAR_M);
    cuts.sort_by(f64::total_cmp);
    cuts.windows(2).any(|pair| {
        let offset = ray * pair[0].midpoint(pair[1]) - centre;
        offset.length() < range_m && offset.normalize().dot(axis) >= cosine
    })
}

#[test]
fn scissors_hold_every_pixel_that_is_reached_and_few_more() {
    let mut draws = (0u32..).map(|it| xxhash_rust::xxh3::xxh3_64(&it.to_le_bytes()) as f64);
    let mut random = || draws.next().unwrap() / u64::MAX as f64;
    let (mut crossing, mut holding, mut pixels) = (0, 0, [[0; 2]; 2]);
    for case in 0..1200 {
        let [forward, position, target] =
            [(); 3].map(|_| dvec3(random(), random(), random()) * 8.0 - 4.0);
        let point = ball(position + forward.normalize() * 2.0, 0.2 + 3.0 * random());
        let is_spot = case % 2 == 1;
        let light = if is_spot { point.aimed(target, [0.0, 90.0 * random()]) } else { point };
        let view = view(forward);
        let scissor = light.lamp(&Moment::default(), &view, AREA).scissor;

        let [across, down, corner] = view.ray_from_pixel.map(|it| Vec4::from(it).truncate());
        let ray_from_pixel = Mat3::from_cols(across, down, corner).as_dmat3();
        let (mut low, mut high) = (AREA.end(), AREA.origin);
        for y in AREA.origin[1]..AREA.end()[1] {
            for x in AREA.origin[0]..AREA.end()[0] {
                if meets(
                    &light,
                    ray_from_pixel * dvec3(f64::from(x) + 0.5, f64::from(y) + 0.5, 1.0),
                ) {
                    assert!(scissor.contains([x, y]), "{light:?} reaches {x}, {y}: {scissor:?}");
                    (low, high) =
                        ([low[0].min(x), low[1].min(y)], [high[0].max(x + 1), high[1].max(y + 1)]);
                }
            }
        }
        assert!(
            AREA.contains(scissor.origin) && (0..2).all(|it| scissor.end()[it] <= AREA.end()[it])
        );
        let needed = high[0].saturating_sub(low[0]) * high[1].saturating_sub(low[1]);
        pixels[usize::from(is_spot)][0] += u64::from(needed);
        pixels[usize::from(is_spot)][1] += scissor.pixels();
        let (range_m, depth_m) = (light.range_m.unwrap(), light.position.dot(forward.normalize()));
        crossing += u32::from((depth_m - NEAR_M).abs() < range_m);
        holding += u32::from(light.position.length() < range_m);
    }
    assert!(
        crossing > 300 && holding > 50,
        "{crossing} cross the near plane, {holding} hold the eye"
    );
    // The excess is where a pane cuts off a corner of the outline.
    assert!(pixels.iter().all(|&[needed, drawn]| drawn < needed * 5 / 4), "{pixels:?}");
}

/// From 5 m, a sphere of radius 3 spans a slope of ±3/4, which is ±20.25 pixels.
#[test]
fn a_sphere_ahead_gets_the_square_of_its_tangents() {
    let scissor = lamp(ball(DVec3::NEG_Z * 5.0, 3.0), 0).scissor;
    assert_eq!(scissor, Area { origin: [37 + 48 - 21, 90 + 27 - 21], size: [42; 2] });
}

#[test]
fn a_light_behind_the_camera_gets_what_it_puts_through_the_near_plane() {
    let pixels = |range_m| lamp(ball(DVec3::Z, range_m), 0).scissor.pixels();
    // The plane cuts a disc of radius 0.1 m from the second, which is ±10.8 pixels.
    assert_eq!([1.24, 1.5725f64.sqrt(), 2.0].map(pixels), [0, 22 * 22, AREA.pixels()]);
}

#[test]
fn the_threshold_ends_a_light_that_has_no_range() {
    let light = Light { threshold: 0.125, ..Light::point(DVec3::ZERO, [0.1, 0.5, 0.2], 4.0) };
    assert_eq!(lamp(light, 0).light.reach_m2, 16.0);
    // At a squared distance of 12, a range of 24½ leaves (1 − ¼) / 12 = 1/16.
    let ranged = lamp(Light { range_m: Some(24f64.sqrt()), ..light }, 0).light;
    assert!((ranged.reach_m2 - 12.0).abs() < 1e-5, "{ranged:?}");
    assert_eq!(lamp(Light { threshold: 0.0, ..light }, 0).scissor, AREA);
    assert_eq!(lamp(Light { intensity: 0.0, ..light }, 0).scissor.pixels(), 0);
}

#[test]
fn absurd_lights_give_finite_uniforms() {
    let sound = Light { function: Some(Function::still(u32::MAX)), ..Light::default() };
    for light in [
        Light { intensity: f32::MAX, colour: [2.0, -1.0, f32::NAN], ..sound },
        Light { intensity: 0.0, threshold: 0.0, range_m: Some(0.0), ..sound },
        Light { range_m: Some(1e300), forward: DVec3::ZERO, up: DVec3::ZERO, ..sound },
        sound.aimed(DVec3::Y, [0.0; 2]),
        sound.aimed(DVec3::Y, [200.0, 100.0]),
    ] {
        let floats: [f32; 32] = bytemuck::cast(lamp(light, u64::MAX).light);
        assert!(floats.iter().all(|it| it.is_finite()), "{light:?} gave {floats:?}");
    }
}

#[test]
fn a_transform_turns_a_light_and_keeps_its_range() {
    let turn = DQuat::from_rotation_y(90f64.to_radians());
    let map = DAffine3::from_scale_rotation_translation(DVec3::splat(3.0), turn, DVec3::Y);
    let light = Light { shape: Shape::Directional, ..ball(DVec3::X, 2.0) }.transformed(map);
    assert!(light.position.abs_diff_eq(dvec3(0.0, 1.0, -3.0), 1e-12) && light.range_m == Some(2.0));
    let Lamp { light, scissor } = lamp(light, 0);
    assert!(Vec4::from(light.position).abs_diff_eq(Vec4::X, 1e-6) && scissor == AREA);
}

/// The slide and the coordinates that a shader finds at `point`.
fn projected(light: Light, tick: u64, point: [f32; 3]) -> (u32, Vec2) {
    let (light, point) = (lamp(light, tick).light, Vec3::from(point));
    let [u, v, divisor] = light.slide_from_world.map(|row| Vec4::from(row).dot(point.extend(1.0)));
    let divisor =
        divisor.abs() + light.slide_bend * point.distance(Vec3::from_slice(&light.position));
    (light.slide - 1, Vec2::new(u, v) / divisor + Vec2::from(light.slide_centre))
}

#[test]
fn a_slide_spans_the_cone_and_flips_spins_and_scrolls() {
    let still = Function::still(4);
    let with = |function| Light { function: Some(function), ..ball(DVec3::X, 9.0) };
    let spot = |function| with(function).aimed(dvec3(1.0, 0.0, -1.0), [0.0, 45.0]);
    let sun = |function| Light { shape: Shape::Directional, ..with(function) };
    let (top, right) = ([1.0, 2.0, -2.0], [3.0, 0.0, -2.0]);
    let book = Function { count: 3, slides_per_s: 2.0, ..still };
    let cases = [
        (spot(still), 0, top, 4, [0.5, 0.0]),
        (spot(still), 0, right, 4, [1.0, 0.5]),
        (spot(book), 89, top, 6, [0.5, 0.0]),
        (spot(book), 90, top, 4, [0.5, 0.0]),
        // A quarter turn brings the top of the slide to the right, however late.
        (spot(Function { turns_per_s: 0.25, ..still }), 60 + (240 << 30), right, 4, [0.5, 0.0]),
        (spot(Function { scroll_per_s: [0.25, 0.0], ..still }), 60, right, 4, [0.75, 0.5]),
        (with(still), 0, [1.0, 5.0, 0.0], 4, [0.5, 0.0]),
        (sun(Function { repeats: 0.25, ..still }), 0, right, 4, [1.0, 0.5]),
    ];
    for (light, tick, point, slide, uv) in cases {
        let found = projected(light, tick, point);
        assert!(
            found.0 == slide && found.1.abs_diff_eq(uv.into(), 1e-5),
            "{light:?} gave {found:?}"
        );
        assert_eq!(light.moves(), tick > 0);
    }
}
