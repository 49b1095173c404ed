//! Convex shapes are closed and convex, and have the volumes that geometry gives them.

use std::collections::BTreeSet;
use std::f64::consts::{PI, TAU};

use glam::{DVec3, Quat, Vec3, vec3};
use twinpass_scene::convex::Convex;

/// Checks that `shape` is watertight, that no face has one of `inside` in front of it, and that its
/// normals point out. Gives its volume.
fn checked_volume(Convex { mesh, corners }: &Convex, inside: &[Vec3]) -> f64 {
    let position = |index: u32| Vec3::from(mesh.positions[index as usize]);
    let (mut edges, mut volume) = (BTreeSet::new(), 0.0);
    for &triangle in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| position(index).to_array().map(f32::to_bits));
        assert!([(a, b), (b, c), (c, a)].into_iter().all(|edge| edges.insert(edge)));
        let [a, b, c] = triangle.map(|index| position(index).as_dvec3());
        let front = (b - a).cross(c - a).normalize();
        assert!(corners.iter().chain(inside).all(|it| front.dot(it.as_dvec3() - a) < 1e-4));
        for it in triangle.map(|index| mesh.attributes[index as usize]) {
            let (normal, tangent) = (Vec3::from(it.normal), Vec3::from_slice(&it.tangent));
            assert!(normal.as_dvec3().dot(front) > 0.98 && normal.is_normalized());
            assert!(tangent.is_normalized() && tangent.dot(normal).abs() < 1e-5);
        }
        volume += a.dot(b.cross(c)) / 6.0;
    }
    assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))));
    // Euler's formula, for triangles.
    assert_eq!(mesh.indices.len() / 3, 2 * corners.len() - 4);
    volume
}

/// Points spread evenly over a unit sphere.
fn spiral(count: u32) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |number| {
        let y = (2.0 * f64::from(number) + 1.0) / f64::from(count) - 1.0;
        let (sine, cosine) = libm::sincos(f64::from(number) * 2.399_963);
        (DVec3::new(sine, 0.0, cosine) * (1.0 - y * y).sqrt() + DVec3::Y * y).as_vec3()
    })
}

#[test]
fn each_shape_has_its_volume() {
    let (size, disc_m2) = (vec3(2.0, 3.0, 5.0), 16.0 * libm::sin(TAU / 32.0) * 4.0);
    let cases = [
        (Convex::cuboid(size), 30.0, 1e-9),
        (Convex::wedge(size), 15.0, 1e-9),
        (Convex::cylinder(2.0, 3.0), disc_m2 * 3.0, 1e-6),
        (Convex::cone(2.0, 3.0), disc_m2, 1e-6),
        (Convex::sphere(2.0), 4.0 / 3.0 * PI * 8.0, 0.02),
    ];
    for (shape, expected, share) in cases {
        let volume = checked_volume(&shape, &[]);
        assert!((volume / expected - 1.0).abs() < share, "{volume}, not {expected}");
    }
}

#[test]
fn a_hull_keeps_the_outer_points_and_no_others() {
    let points = Vec::from_iter(spiral(200).map(|it| it * 0.9).chain(spiral(300)));
    let hull = Convex::hull(&points).unwrap();
    checked_volume(&hull, &points);
    assert_eq!(hull.corners.len(), 300);
}

#[test]
fn repeated_points_and_those_on_faces_and_edges_add_nothing() {
    let lattice =
        (0..250).map(|it| vec3((it % 5) as f32, (it / 5 % 5) as f32, (it / 25 % 5) as f32));
    let points = Vec::from_iter(lattice.map(|it| it * vec3(1.0, 0.01, 2.0) + vec3(90.0, 0.0, 0.0)));
    let hull = Convex::hull(&points).unwrap();
    assert!((checked_volume(&hull, &points) - 1.28).abs() < 1e-5);
    assert_eq!(hull.corners.len(), 8);
}

#[test]
fn points_with_no_volume_have_no_hull() {
    let tilt = Quat::from_axis_angle(vec3(0.6, 0.0, 0.8), 0.7);
    let plane = Vec::from_iter(spiral(50).map(|it| tilt * it.with_y(0.0)));
    let line = Vec::from_iter(spiral(50).map(|it| Vec3::splat(it.y)));
    let spoilt = |bad| Vec::from_iter(spiral(50).chain([Vec3::splat(bad)]));
    for points in [vec![], vec![Vec3::ONE; 9], line, plane, spoilt(f32::NAN), spoilt(f32::INFINITY)]
    {
        assert_eq!(Convex::hull(&points), None);
    }
}
