use std::collections::BTreeSet;
use std::f32::consts::TAU;

use glam::{DVec3, Vec3, vec3};
use twinpass_frame::Attributes;

use super::*;

/// A grid of `side` by `side` quads over the unit square, moved to where `shape` says.
fn sheet(side: u32, shape: impl Fn(f32, f32) -> Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for (row, column) in (0..=side).flat_map(|row| (0..=side).map(move |it| (row, it))) {
        let (at, [u, v]) = (row * (side + 1) + column, [column, row].map(|it| it as f32));
        let [u, v] = [u / side as f32, v / side as f32];
        mesh.positions.push((shape(u, v) + 0.0).into());
        mesh.attributes.push(Attributes { uv: [[u, v]; 2], ..Attributes::default() });
        if row < side && column < side {
            mesh.indices.extend([0, side + 1, 1, 1, side + 1, side + 2].map(|step| at + step));
        }
    }
    mesh
}

/// Open on all four sides.
fn hills(side: u32) -> Mesh {
    sheet(side, |u, v| vec3(u, 0.05 * libm::sinf(7.0 * u + 1.0) * libm::cosf(9.0 * v * u), v))
}

/// Closed, with a seam each way where its texture coordinates go from 1 back to 0.
fn ring(side: u32) -> Mesh {
    sheet(side, |u, v| {
        let [(x, z), (y, out)] = [u, v].map(|turns| libm::sincosf(turns % 1.0 * TAU));
        vec3(x * (3.0 + out), y * (1.0 + 0.3 * x), z * (3.0 + out))
    })
}

fn lighter_levels(mesh: &Mesh) -> Vec<Level> {
    let mut detail = Detail::new(Arc::new(mesh.clone()), |_| Deform::Rigid);
    assert!(detail.levels.len() >= 3, "{detail:?}");
    detail.levels.split_off(1)
}

fn triangles(mesh: &Mesh) -> Vec<[DVec3; 3]> {
    let corner = |index: u32| Vec3::from(mesh.positions[index as usize]).as_dvec3();
    mesh.indices.as_chunks().0.iter().map(|triangle| triangle.map(corner)).collect()
}

/// The edges, by position, that no triangle runs back along.
fn border(mesh: &Mesh) -> BTreeSet<[[u64; 3]; 2]> {
    let bits = |triangle: [DVec3; 3]| triangle.map(|it| it.to_array().map(f64::to_bits));
    let edges =
        triangles(mesh).into_iter().map(bits).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges = BTreeSet::from_iter(edges);
    edges.iter().copied().filter(|&[from, to]| !edges.contains(&[to, from])).collect()
}

/// The farthest from `to` of 91 points on each triangle of `from`, by trying every triangle.
fn farthest(from: &Mesh, to: &Mesh) -> f64 {
    let distance = |point: DVec3, &[a, b, c]: &[DVec3; 3]| {
        let to_edge = |from: DVec3, to: DVec3| {
            let along = (point - from).dot(to - from) / from.distance_squared(to);
            point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
        };
        let axes = glam::DMat3::from_cols(b - a, c - a, (b - a).cross(c - a).normalize());
        match (axes.inverse() * (point - a)).to_array() {
            [u, v, height] if u >= 0.0 && v >= 0.0 && u + v <= 1.0 => height.abs(),
            _ => to_edge(a, b).min(to_edge(b, c)).min(to_edge(c, a)),
        }
    };
    let (mut to, mut greatest) = (triangles(to), 0.0);
    for [a, b, c] in triangles(from) {
        to.sort_by_cached_key(|it| it[0].distance_squared(a).to_bits());
        for (i, j) in (0..=12).flat_map(|i| (0..=12 - i).map(move |j| (i, j))) {
            let point = a + ((b - a) * f64::from(i) + (c - a) * f64::from(j)) / 12.0;
            if to.iter().all(|it| distance(point, it) > greatest) {
                greatest = to.iter().map(|it| distance(point, it)).fold(f64::MAX, f64::min);
            }
        }
    }
    greatest
}

#[test]
fn the_stated_error_covers_the_true_one_and_is_near_it() {
    for mesh in [hills(24), hills(31), ring(24), ring(33)] {
        for Level { mesh: lighter, error, .. } in lighter_levels(&mesh) {
            let truth = farthest(&mesh, &lighter).max(farthest(&lighter, &mesh)) as f32;
            assert!((truth..1.5 * truth).contains(&error), "{lighter:?}: {error} for {truth}");
        }
    }
}

#[test]
fn a_strut_that_is_lost_is_measured_between_its_ends() {
    let plates = [0.0, 2.0].map(|y| [[0.0, y, 0.0], [0.1, y, 0.0], [0.0, y, 0.1]]);
    let (positions, indices) = (plates.as_flattened(), [0, 1, 2, 3, 4, 5, 0, 1, 3]);
    let [full, lighter] = [9, 6].map(|count| Surface::new(positions, &indices[..count]));
    assert!((1.0..=1.25).contains(&full.distance_to(&lighter)));
}

#[test]
fn borders_stay_where_they_are() {
    let mesh = hills(40);
    assert_eq!(border(&mesh).len(), 4 * 40);
    for level in lighter_levels(&mesh) {
        assert_eq!(border(&level.mesh), border(&mesh));
    }
}

#[test]
fn seams_stay_shut_and_no_triangle_crosses_one() {
    for Level { mesh, .. } in lighter_levels(&ring(64)) {
        assert!(border(&mesh).is_empty(), "{mesh:?} has opened");
        // The chart still covers the unit square once, which it wouldn't with a corner misplaced.
        let twice_area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|it| Vec2::from(mesh.attributes[it as usize].uv[0]));
            (b - a).perp_dot(c - a).abs()
        };
        let area = mesh.indices.as_chunks().0.iter().map(twice_area).sum::<f32>() / 2.0;
        assert!((area - 1.0).abs() < 0.01, "{mesh:?} covers {area} of its texture");
    }
}

#[test]
fn levels_have_their_shares_and_a_tenth_casts_the_shadow() {
    let detail = Detail::new(Arc::new(ring(100)), |_| Deform::Rigid);
    assert_eq!((detail.levels.len(), detail.light), (4, 2));
    for (level, aim) in detail.levels.iter().zip([20_000, 6_000, 2_000, 600]) {
        assert!((aim * 9 / 10..=aim).contains(&(level.mesh.indices.len() / 3)), "{level:?}");
    }
}

#[test]
fn a_level_that_strays_far_casts_no_shadow() {
    let Detail { levels, light } = Detail::new(Arc::new(ring(24)), |_| Deform::Rigid);
    let most = MOST_LIGHT_ERROR * 8.0;
    assert!(light < 2 && levels[light].error <= most && levels[light + 1].error > most);
}

#[test]
fn a_painted_line_on_a_flat_sheet_is_kept() {
    let mut mesh = sheet(32, |u, v| vec3(u, 0.0, v));
    let is_on_line = |position: &[f32; 3]| position[0] == 0.5;
    for (position, attributes) in mesh.positions.iter().zip(&mut mesh.attributes) {
        attributes.colour[0] = f32::from(is_on_line(position));
    }
    let red_area = |mesh: &Mesh| -> f32 {
        let red = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|it| Vec3::from(mesh.positions[it as usize]));
            let reds = triangle.iter().map(|&it| mesh.attributes[it as usize].colour[0]);
            (b - a).cross(c - a).length() * reds.sum::<f32>() / 6.0
        };
        mesh.indices.as_chunks().0.iter().map(red).sum()
    };
    let lighter = simplify(&mesh, 0.15).mesh;
    assert!(lighter.indices.len() * 6 < mesh.indices.len());
    assert!((red_area(&lighter) - 1.0 / 32.0).abs() < 1e-4, "{}", red_area(&lighter));
}

#[test]
fn sources_name_the_vertices_that_are_kept() {
    let mesh = ring(24);
    let Simplified { mesh: lighter, sources, .. } = simplify(&mesh, 0.3);
    let kept =
        sources.iter().map(|&it| (mesh.positions[it as usize], mesh.attributes[it as usize]));
    assert!(kept.eq(lighter.positions.into_iter().zip(lighter.attributes)));
    assert_eq!(BTreeSet::from_iter(lighter.indices).len(), sources.len());
}

#[test]
fn a_mesh_with_no_area_is_left_whole() {
    for mesh in [Mesh::default(), sheet(16, |_, _| Vec3::ONE)] {
        let lighter = simplify(&mesh, 0.1);
        assert_eq!(
            (lighter.mesh.indices.is_empty(), lighter.error),
            (mesh.indices.is_empty(), 0.0)
        );
    }
}
