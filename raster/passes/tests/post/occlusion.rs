//! Ambient occlusion, on depths that are worked out for planes.

use glam::{DVec3, dvec3};
use rstest::rstest;
use twinpass_frame::passes::{DEPTH, DILATED, OBSCURANCE, OPENNESS};
use twinpass_frame::uniforms::FLAT_SHARE;
use twinpass_scene::post::{Occlusion, Post, Quality};

use crate::support::{Bench, CAMERA};

const SIZE: [u32; 2] = [241, 241];
/// At this distance the sphere's radius is 17 pixels.
const DISTANCE_M: f64 = 10.0;

fn post(quality: Quality) -> Post {
    let occlusion = Some(Occlusion { radius_m: 0.6, strength: 1.0 });
    Post { quality, occlusion, ..Post::default() }
}

/// Runs the three passes on what `nearness` gives each ray that goes a metre forward: the
/// reciprocal of the distance at which it hits.
fn shade(mut bench: Bench, nearness: impl Fn(DVec3) -> f64) -> Bench {
    let sights = Vec::from_iter(bench.frame.panes.iter().map(|it| (it.sight.area, it.sight.view)));
    bench.paint(DEPTH, |pixel| {
        let Some((_, view)) = sights.iter().find(|(area, _)| area.contains(pixel)) else {
            return [0.0; 4];
        };
        let [across, down, corner] =
            view.ray_from_pixel.map(|[x, y, z, _]| dvec3(x.into(), y.into(), z.into()));
        let [x, y] = pixel.map(|it| f64::from(it) + 0.5);
        [(nearness(across * x + down * y + corner).max(0.0) * CAMERA.near_m) as f32; 4]
    });
    bench.run(OBSCURANCE, OPENNESS);
    bench
}

/// A plane through the point straight ahead at [`DISTANCE_M`].
fn plane(normal: DVec3, ray: DVec3) -> f64 {
    normal.dot(ray) / normal.dot(DVec3::NEG_Z * DISTANCE_M)
}

/// Two planes that meet there in a line along X or Y, at this angle.
fn groove(angle_deg: f64, across: DVec3, ray: DVec3) -> f64 {
    let slope = 1.0 / libm::tan(angle_deg.to_radians() / 2.0);
    let [a, b] = [slope, -slope].map(|it| plane(DVec3::Z + across * it, ray));
    if angle_deg < 180.0 { a.max(b) } else { a.min(b) }
}

fn lost(bench: &Bench, pixel: [u32; 2]) -> f32 {
    1.0 - bench.texel(OPENNESS, pixel)[0]
}

#[rstest]
fn a_plane_at_any_tilt_gets_none_up_to_its_horizon_and_the_borders(
    #[values(DVec3::Z, dvec3(0.7, -0.4, 1.0), dvec3(-2.0, 0.0, 1.0), dvec3(0.1, 12.0, 1.0))]
    normal: DVec3,
    #[values((Quality::Low, 1), (Quality::High, 3))] (quality, panes): (Quality, usize),
) {
    let bench = shade(Bench::split(post(quality), [161, 121], panes), |ray| plane(normal, ray));
    let darkened = |pixel: &[u32; 2]| {
        bench.frame.panes.iter().any(|it| it.sight.area.contains(*pixel))
            && lost(&bench, *pixel) != 0.0
    };
    let pixels = (0..121).flat_map(|y| (0..161).map(move |x| [x, y]));
    assert_eq!(Vec::from_iter(pixels.filter(darkened).take(4)), [[0; 2]; 0]);
}

/// A wedge of air of angle θ leaves `1 − θ/π` of the half sphere solid.
#[rstest]
fn a_crease_hides_the_share_that_its_angle_says(
    #[values(120.0, 150.0)] angle_deg: f64,
    #[values(DVec3::X, DVec3::Y)] across: DVec3,
    #[values(Quality::Medium, Quality::High)] quality: Quality,
) {
    let bench = shade(Bench::new(post(quality), SIZE), |ray| groove(angle_deg, across, ray));
    let along = if across == DVec3::X { [60, 61] } else { [61, 60] };
    // Only two of the four patterns lie on the crease itself.
    let solid = (bench.texel(DILATED, [60, 60])[0] + bench.texel(DILATED, along)[0]) / 2.0;
    let expected = 1.0 - angle_deg as f32 / 180.0 - FLAT_SHARE;
    assert!((solid - expected).abs() < 0.1 * expected, "{solid}, not {expected}");

    // It fades away on both sides, and is gone beyond the radius and the blur.
    let at = |offset: u32| if across == DVec3::X { [offset, 120] } else { [120, offset] };
    let profile = [98, 112, 116, 120, 124, 128, 142].map(|offset| lost(&bench, at(offset)));
    assert!(profile[..4].is_sorted() && profile[3..].iter().rev().is_sorted(), "{profile:?}");
    assert!(profile[3] > 0.75 * expected && profile[3] < expected, "{profile:?}");
    assert_eq!([profile[0], profile[6]], [0.0; 2]);
}

/// The floor comes nearly four radii towards the camera within the sphere's outline, yet hides nothing.
#[test]
fn a_floor_that_is_seen_at_a_graze_is_shaded_by_the_wall_on_it() {
    let (sine, cosine) = libm::sincos(15_f64.to_radians());
    let (floor, wall) = (dvec3(0.0, cosine, sine), dvec3(0.0, -sine, cosine));
    let corner = |ray| plane(floor, ray).max(plane(wall, ray));
    let bench = shade(Bench::new(post(Quality::High), SIZE), corner);
    // One texel onto the floor, which is nearly half a radius from the wall. A cap of height h
    // holds h²(3 − h)/4 of a sphere, and as much of its upper half.
    let [x, y] = [60, 61];
    let solid = (bench.texel(DILATED, [x, y])[0] + bench.texel(DILATED, [x + 1, y])[0]) / 2.0;
    let height = 1.0 - 2.0 / 17.1 / sine as f32;
    let expected = height * height * (3.0 - height) / 4.0 - FLAT_SHARE;
    assert!((solid - expected).abs() < 0.1 * expected, "{solid}, not {expected}");
}

#[test]
fn a_ridge_gets_none() {
    let bench = shade(Bench::new(post(Quality::Medium), SIZE), |ray| groove(240.0, DVec3::X, ray));
    assert!(bench.texels(OPENNESS).iter().all(|it| it[0] == 1.0));
}

/// A post far in front of a crease that runs behind it.
fn post_before_a_crease(ray: DVec3) -> f64 {
    if (0.0..0.1).contains(&ray.x) { 2.0 / DISTANCE_M } else { groove(120.0, DVec3::Y, ray) }
}

#[test]
fn what_is_far_in_front_leaves_no_halo_and_takes_no_shade() {
    let bench = shade(Bench::new(post(Quality::High), SIZE), post_before_a_crease);
    let in_the_open = lost(&bench, [60, 120]);
    for x in 100..120 {
        assert_eq!(lost(&bench, [x, 60]), 0.0, "a dark halo at {x}");
        let beside = lost(&bench, [x, 120]);
        assert!(beside > 0.9 * in_the_open, "a bright halo at {x}: {beside} for {in_the_open}");
    }
    assert!((121..149).all(|x| lost(&bench, [x, 120]) == 0.0), "the blur crosses a silhouette");
}

#[test]
fn a_gap_is_filled_from_its_own_surface_alone() {
    let mut bench = Bench::new(post(Quality::Low), [64, 16]);
    bench.paint(DEPTH, |[x, _]| [if x < 32 { 0.01 } else { 0.02 }; 4]);
    bench.paint(OBSCURANCE, |[x, _]| match x {
        ..13 => [0.4, 1.0, 0.0, 0.0],
        13..16 => [0.0; 4],
        _ => [0.8, 1.0, 0.0, 0.0],
    });
    bench.run(DILATED, DILATED);
    for x in 0..32 {
        let (solid, expected) = (bench.texel(DILATED, [x, 4])[0], if x < 16 { 0.4 } else { 0.8 });
        assert!((solid - expected).abs() < 1e-3, "{solid} at {x}");
    }
}

#[test]
fn the_blur_cancels_the_pattern_of_samples() {
    let mut bench = Bench::new(post(Quality::Low), [32, 32]);
    bench.paint(DEPTH, |_| [1.0 / 64.0; 4]);
    let pattern = [[0.0, 0.5], [0.125, 0.375]];
    bench.paint(DILATED, |[x, y]| [pattern[y as usize % 2][x as usize % 2], 512.0, 0.0, 0.0]);
    bench.run(OPENNESS, OPENNESS);
    for pixel in (2..30).flat_map(|y| (2..30).map(move |x| [x, y])) {
        assert!((lost(&bench, pixel) - 0.25).abs() < 0.5 / 255.0, "at {pixel:?}");
    }
}

#[rstest]
fn the_smallest_pictures_get_none(#[values([1, 1], [2, 2], [3, 1], [5, 3])] size: [u32; 2]) {
    let bench = shade(Bench::split(post(Quality::High), size, 4), |ray| plane(DVec3::Z, ray));
    assert!(bench.frame.panes.iter().all(|it| lost(&bench, it.sight.area.origin) == 0.0));
}

#[test]
fn a_setting_out_of_range_is_named() {
    assert_eq!(Occlusion::default().check(), Ok(()));
    let error = Occlusion { strength: f32::NAN, ..Occlusion::default() }.check().unwrap_err();
    assert_eq!(error, "`strength` is NaN, but must be from 0 to 8");
}
