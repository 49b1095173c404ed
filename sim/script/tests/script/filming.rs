//! Cameras, captures, lights and checks.

use glam::{DVec3, dvec3};
use rstest::rstest;
use twinpass_scene::light::Shape;
use twinpass_scene::{Bounds, Daylight};
use twinpass_world::CameraKey;

use crate::support::{read, scenario};

#[rstest]
fn a_scene_with_no_camera_is_framed(
    #[values([640, 360], [100, 400])] size: [u32; 2],
    #[values([0.01, 0.02, 0.01], [900.0, 1.0, 30.0])] size_m: [f64; 3],
) {
    let scenario = scenario(&format!(
        "size = {size:?}
        shapes.a = {{ kind = 'box', size_m = {size_m:?} }}
        instances = [{{ of = 'a', position = [50, 0, 0] }}]"
    ));
    let CameraKey { position, target, field_of_view_deg, .. } = scenario.cameras[0].keys[0];
    let forward = (target - position).normalize();
    let right = forward.cross(DVec3::Y).normalize();
    let focal_px =
        f64::from(size[0].min(size[1])) / libm::tan(field_of_view_deg.to_radians() / 2.0);
    let spread = |corner: DVec3| {
        let ray = (corner - position) * focal_px / (corner - position).dot(forward);
        let shares = [(right, size[0]), (right.cross(forward), size[1])];
        shares.map(|(axis, pixels)| ray.dot(axis).abs() / f64::from(pixels))
    };
    let corners = Bounds::of([DVec3::X * 50.0]).widened(DVec3::from(size_m) / 2.0).corners();
    let widest = corners.into_iter().flat_map(spread).fold(0.0, f64::max);
    assert!((0.85..0.95).contains(&widest), "{widest}");
}

#[test]
fn a_scene_with_ships_and_no_camera_follows_the_first() {
    let scenario = scenario("ships = [{ type = 'dart.ship.toml', position = [0, 500, 0] }]");
    let camera = &scenario.cameras[0];
    assert_eq!((camera.follows, camera.keys[0].target), (Some(0), DVec3::ZERO));
    assert!((4.0..30.0).contains(&-camera.keys[0].position.z), "{camera:?}");
}

#[test]
fn a_key_keeps_what_it_does_not_give() {
    let cameras = scenario(
        "[[cameras]]
        target = [1, 0, 0]
        keys = [{ tick = 5, position = [0, 0, 9], field_of_view_deg = 20 }, { tick = 8, target = [2, 0, 0] }]",
    )
    .cameras;
    let first =
        CameraKey { tick: 5, position: DVec3::Z * 9.0, target: DVec3::X, field_of_view_deg: 20.0 };
    assert_eq!(cameras[0].keys, [first, CameraKey { tick: 8, target: DVec3::X * 2.0, ..first }]);
}

#[test]
fn views_go_by_tick_and_then_by_camera() {
    let captures =
        scenario("capture.ticks = [9, 3, 9]\ncameras = [{}, { ticks = [5, 3] }]").captures;
    let views = Vec::from_iter(captures.iter().map(|it| (it.tick, it.camera)));
    assert_eq!(views, [(3, 0), (3, 1), (5, 1), (9, 0)]);
}

#[test]
fn the_default_is_a_clear_afternoon_with_shadows() {
    let stage = scenario("").stage;
    assert_eq!((stage.daylight, stage.shadows.is_some()), (Daylight::default(), true));
    assert_eq!(scenario("shadows.enabled = false").stage.shadows, None);
}

#[test]
fn a_light_that_is_aimed_is_a_spot() {
    let lights = scenario(
        "lights = [
            { position = [0, 4, 0] },
            { position = [[3, 4, 0], [-3, 4, 0]], target = [0, 0, 0], cone_deg = [0, 90] },
        ]",
    )
    .stage
    .lights;
    let spot = Shape::Spot { inner_rad: 0.0, outer_rad: std::f64::consts::FRAC_PI_2 };
    assert_eq!(Vec::from_iter(lights.iter().map(|it| it.shape)), [Shape::Point, spot, spot]);
    assert_eq!(lights[2].forward, dvec3(3.0, -4.0, 0.0));
}

#[rstest]
#[case("", None, "")]
#[case("require = ['finite']", None, "finite")]
#[case("skip = ['finite']", Some("holes light-sum"), "")]
#[case("only = ['finite']\nrequire = ['holes']", Some("holes finite"), "holes finite")]
fn checks_are_chosen(#[case] table: &str, #[case] run: Option<&str>, #[case] required: &str) {
    let script = read(&format!("[checks]\n{table}")).unwrap();
    assert_eq!(script.checks.map(|it| it.join(" ")).as_deref(), run);
    assert_eq!(script.required_checks.join(" "), required);
}
