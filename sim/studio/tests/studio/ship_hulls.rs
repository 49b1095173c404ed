//! Hulls, judged by brute force and against closed forms.

use std::f32::consts::PI;

use glam::{DVec3, Quat, Vec3, vec3};
use parry3d::shape::{ConvexPolyhedron, Shape};
use rstest::rstest;
use twinpass_studio::ship::hull;

const TILT: Quat = Quat::from_xyzw(0.1, 0.5, -0.5, 0.7);

/// Points all over a sphere of unit radius, along a spiral.
fn ball(count: u32) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |number| {
        let height = 1.0 - 2.0 * (number as f32 + 0.5) / count as f32;
        let (sine, cosine) = libm::sincosf(number as f32 * 2.399_963);
        (vec3(sine, 0.0, cosine) * (1.0 - height * height).sqrt()).with_y(height)
    })
}

fn volume_m3(corners: &[Vec3]) -> f32 {
    ConvexPolyhedron::from_convex_hull(corners).unwrap().mass_properties(1.0).mass()
}

/// How far any of `points` lies beyond a plane through three corners that has no corner beyond it.
fn overhang_m(corners: &[Vec3], points: &[Vec3]) -> f64 {
    let reach = |all: &[Vec3], way: DVec3| {
        all.iter().map(|it| it.as_dvec3().dot(way)).fold(f64::MIN, f64::max)
    };
    let mut most = f64::MIN;
    for (place, a) in corners.iter().map(|it| it.as_dvec3()).enumerate() {
        for (b, c) in
            corners[..place].iter().flat_map(|b| corners[..place].iter().map(move |c| (b, c)))
        {
            let Some(way) = (b.as_dvec3() - a).cross(c.as_dvec3() - a).try_normalize() else {
                continue;
            };
            if reach(corners, way) - a.dot(way) < 1e-9 {
                most = most.max(reach(points, way) - a.dot(way));
            }
        }
    }
    most
}

#[rstest]
#[case::ball([1.0, 1.0, 1.0])]
#[case::wing([6.0, 0.1, 2.0])]
#[case::rod([0.05, 0.05, 4.0])]
#[case::disc([3.0, 0.0, 1.0])]
#[case::line([0.0, 0.0, 2.0])]
#[case::point([0.0, 0.0, 0.0])]
fn a_hull_encloses_its_points_and_has_a_volume(
    #[case] radii: [f32; 3],
    #[values(Quat::IDENTITY, TILT)] tilt: Quat,
) {
    let points = Vec::from_iter(ball(3000).map(|it| tilt * (it * Vec3::from(radii)) + 2.0));
    let corners = hull(points.iter().copied());
    assert!((4..=64).contains(&corners.len()), "{}", corners.len());
    let overhang_m = overhang_m(&corners, &points);
    assert!((-0.01..=1e-6).contains(&overhang_m), "{overhang_m}");
    let (volume_m3, ellipsoid_m3) =
        (volume_m3(&corners), 4.0 / 3.0 * PI * radii.iter().product::<f32>());
    assert!(volume_m3 > ellipsoid_m3, "{volume_m3}");
    assert!(ellipsoid_m3 == 0.0 || volume_m3 < 1.35 * ellipsoid_m3, "{}", volume_m3 / ellipsoid_m3);
}

#[test]
fn a_tilted_box_is_its_own_hull() {
    let points =
        ball(500).flat_map(|it| [it.signum(), it]).map(|it| TILT * (it * vec3(3.0, 0.5, 1.0)));
    let corners = hull(points);
    let on_box =
        |corner: &Vec3| (TILT.inverse() * *corner / vec3(3.0, 0.5, 1.0)).abs().max_element();
    assert!(corners.iter().map(on_box).all(|it| (1.0..1.002).contains(&it)), "{corners:?}");
    assert!((volume_m3(&corners) / 12.0 - 1.0).abs() < 0.005);
}

#[test]
fn what_is_not_finite_is_no_point() {
    assert!(hull([Vec3::NAN, Vec3::INFINITY]).is_empty());
    assert_eq!(hull(ball(9).chain([Vec3::NAN])), hull(ball(9)));
}
