//! Fitting, against brute force.

use glam::{DQuat, Vec4, dvec3};

use super::*;

const PANE: Area = Area { origin: [0; 2], size: [640, 360] };
const SUN: DVec3 = dvec3(-0.45, 0.7, 0.55);
const TOWN: Bounds = Bounds { low: dvec3(-900.0, -1.0, -700.0), high: dvec3(800.0, 40.0, 1100.0) };

fn camera(field_of_view_deg: f64) -> Camera {
    Camera::looking_at(dvec3(31.0, 7.0, -12.0), dvec3(2.0, 1.0, 9.0), field_of_view_deg)
}

/// The column, row and depth of a position that is relative to the camera.
fn on_map(lookup: &Lookup, position: DVec3) -> DVec3 {
    lookup.map_from_world.map(|row| Vec4::from(row).as_dvec4().dot(position.extend(1.0))).into()
}

fn texel_m(lookup: &Lookup) -> f64 {
    Vec4::from(lookup.map_from_world[0]).truncate().as_dvec3().length().recip()
}

/// Whether a filter at `place` reads only this cascade, and is between its near and far planes.
fn is_served(lookup: &Lookup, place: DVec3) -> bool {
    let within = place.truncate() - DVec2::from(lookup.first.map(f64::from));
    let has_room =
        within.min_element() > 2.0 && within.max_element() < f64::from(lookup.side) - 2.0;
    has_room && place.z > 0.0 && place.z < 1.0
}

/// `steps` numbers from 0 to 1.
fn shares(steps: u32) -> impl Iterator<Item = f64> + Clone {
    (0..steps).map(move |step| f64::from(step) / f64::from(steps - 1))
}

fn grid(steps: u32) -> impl Iterator<Item = DVec3> {
    shares(steps).flat_map(move |x| {
        shares(steps).flat_map(move |y| shares(steps).map(move |z| dvec3(x, y, z)))
    })
}

#[test]
fn each_cascade_holds_all_that_is_in_view_at_its_distances() {
    let everywhere = Bounds::of([DVec3::splat(-1e4), DVec3::splat(1e4)]);
    for (field_of_view_deg, size) in [(20.0, [640, 360]), (60.0, [100, 900]), (150.0, [1, 1])] {
        let (camera, pane) = (camera(field_of_view_deg), Area { size, ..PANE });
        let shadows = Shadows { cascades: 4, ..Shadows::default() };
        let fit = shadows.fit(&camera, pane, 0, SUN, everywhere);
        let right = camera.forward.cross(DVec3::Y).normalize();
        let size = DVec2::from(size.map(f64::from));
        let half = size / size.min_element() * libm::tan(camera.field_of_view_rad / 2.0);
        let mut start_m = 0.0;
        for lookup in &fit.lookup.cascades {
            let end_m = f64::from(lookup.end_m);
            for at in grid(7) {
                let aside = (at.truncate() * 2.0 - 1.0) * half;
                let ray = camera.forward + right * aside.x + right.cross(camera.forward) * aside.y;
                let position = ray.normalize() * (start_m + (end_m - start_m) * at.z);
                assert!(is_served(lookup, on_map(lookup, position)), "{position} of {lookup:?}");
            }
            start_m = end_m - 1.0 / f64::from(lookup.fade_per_m);
        }
    }
}

#[test]
fn casters_land_where_receivers_look() {
    let (camera, position) = (camera(60.0), dvec3(25.0, 3.0, -8.0));
    let fit = Shadows::default().fit(&camera, PANE, 2, SUN, TOWN);
    assert_eq!(fit.cascades.len(), 3);
    for ((cascade, lookup), column) in fit.cascades.iter().zip(&fit.lookup.cascades).zip(0..) {
        assert_eq!(cascade.area, Area { origin: [1024 * column, 2048], size: [1024; 2] });
        let clip = cascade.clip_from_world.project_point3(position - cascade.origin);
        let middle = dvec3(1024.0 * f64::from(column) + 512.0, 2560.0, 0.0);
        let drawn = middle + clip * dvec3(512.0, -512.0, 1.0);
        let missed = (drawn - on_map(lookup, position - camera.position)).abs();
        assert!(missed.max_element() < 1e-3 && missed.z < 1e-6, "{missed}");
    }
}

#[test]
fn a_moving_camera_moves_each_map_by_whole_texels() {
    let fit = |camera: &Camera| Shadows::default().fit(camera, PANE, 0, SUN, TOWN).lookup.cascades;
    let first = camera(60.0);
    for step in (1..50).map(f64::from) {
        let moved = Camera {
            position: first.position + dvec3(0.013, 0.002, -0.007) * step * step,
            forward: DQuat::from_rotation_y(0.37 * step) * first.forward,
            ..first
        };
        for (before, after) in fit(&first).iter().zip(&fit(&moved)).take(3) {
            let shift = on_map(after, -moved.position) - on_map(before, -first.position);
            assert!((shift - shift.round()).truncate().length() < 1e-3, "{shift}");
            assert_eq!((texel_m(before), before.end_m), (texel_m(after), after.end_m));
        }
    }
}

#[test]
fn the_prism_meets_the_world_where_brute_force_says() {
    let (sun_from_world, middle) = (sun_from_world(SUN), DVec2::new(3.0, -2.0));
    let world = Bounds::of([dvec3(-20.0, 0.0, -20.0), dvec3(20.0, 6.0, 20.0)]);
    let points = grid(121).map(|at| sun_from_world * (world.low + (world.high - world.low) * at));
    let inside =
        Bounds::of(points.filter(|it| (it.truncate() - middle).abs().max_element() <= 5.0));

    let [low_m, high_m] = prism::heights_m(sun_from_world, middle, 5.0, world).unwrap();
    // The grid's points are a third of a metre apart, and the whole box spans 44 m of height.
    assert!((0.0..0.4).contains(&(inside.low.z - low_m)), "{low_m} for {inside:?}");
    assert!((0.0..0.4).contains(&(high_m - inside.high.z)), "{high_m} for {inside:?}");
    assert_eq!(prism::heights_m(sun_from_world, DVec2::splat(99.0), 5.0, world), None);
}

#[test]
fn a_model_of_any_size_fills_its_map() {
    for size_m in [1e-3, 1.0, 5e3] {
        let model = Bounds::of([dvec3(2.0, 0.0, -1.0) * size_m, dvec3(3.0, 0.6, -0.2) * size_m]);
        let camera = Camera::looking_at(DVec3::splat(5.0 * size_m), model.centre(), 35.0);
        let fit = Shadows::for_model(model).fit(&camera, PANE, 0, SUN, model);
        let lookup = &fit.lookup.cascades[0];
        let corners = model.corners().map(|corner| on_map(lookup, corner - camera.position));
        assert_eq!(fit.lookup.count, 1);
        assert!(corners.iter().all(|&corner| is_served(lookup, corner)));
        assert!(Bounds::of(corners).half_size().max_element() > 0.82 * 512.0);
        assert!(f64::from(lookup.end_m) > 100.0 * size_m);
    }
}

#[test]
fn a_cascade_that_holds_the_world_is_the_last() {
    let yard = Bounds::of([dvec3(0.0, 0.0, -15.0), dvec3(30.0, 5.0, 15.0)]);
    let lookup = Shadows::default().fit(&camera(60.0), PANE, 0, SUN, yard).lookup;
    assert_eq!((lookup.count, lookup.cascades[1].end_m), (2, 120.0));
}

#[test]
fn nothing_degenerate_gives_a_nan_or_too_large_a_map() {
    let flat = Bounds { high: TOWN.high.with_y(TOWN.low.y), ..TOWN };
    let all = |value: f64, count: u32| Shadows {
        cascades: count,
        reach_m: value,
        growth: value,
        side: count,
        bias_m: value,
        lift_texels: value,
        sink_errors: value,
    };
    let settings = [
        Shadows::default(),
        Shadows::for_model(Bounds::EMPTY),
        all(0.0, 0),
        all(f64::NAN, 5),
        all(f64::INFINITY, u32::MAX),
    ];
    for shadows in settings {
        for world in [Bounds::EMPTY, Bounds::of([DVec3::ONE]), flat, TOWN] {
            for sun in [DVec3::Y, DVec3::NEG_Y, DVec3::X, DVec3::ZERO, SUN] {
                let fit = shadows.fit(&camera(60.0), Area { size: [1; 2], ..PANE }, 3, sun, world);
                let numbers: &[f32] = bytemuck::cast_slice(&fit.lookup.cascades);
                assert!(numbers.iter().all(|it| it.is_finite()), "{shadows:?} {world:?} {sun}");
                assert!((1..=MAX_CASCADES).contains(&fit.cascades.len()));
                for Cascade { area, origin, clip_from_world } in fit.cascades {
                    assert!(origin.is_finite() && clip_from_world.as_mat4().is_finite());
                    assert!(area.end().iter().all(|&end| end <= 8192));
                }
            }
        }
    }
}
