//! Points and lines.

use glam::Vec3;
use serde_json::json;
use twinpass_frame::Mesh;

use crate::model::*;

const SQUARE: [[f32; 3]; 4] = [[0.0; 3], [8.0, 0.0, 0.0], [8.0, 8.0, 0.0], [0.0, 8.0, 0.0]];

/// The middles of the two ends of each solid.
fn ends(mesh: &Mesh) -> Vec<[f32; 3]> {
    let middle = |ring: &[[f32; 3]]| ring.iter().map(|&it| Vec3::from(it)).sum::<Vec3>() / 3.0;
    mesh.positions.chunks(3).map(|ring| middle(ring).round().into()).collect()
}

#[test]
fn each_mode_joins_its_own_vertices() {
    let check = |mode: u32, expected: &[usize]| {
        let mesh = Model::of(&SQUARE).primitive("mode", mode).mesh();
        assert_eq!(ends(&mesh), Vec::from_iter(expected.iter().map(|&at| SQUARE[at])));
    };
    check(0, &[0, 0, 1, 1, 2, 2, 3, 3]);
    check(1, &[0, 1, 2, 3]);
    check(2, &[0, 1, 1, 2, 2, 3, 3, 0]);
    check(3, &[0, 1, 1, 2, 2, 3]);
}

#[test]
fn each_solid_is_closed_and_faces_out() {
    for mode in [0, 1] {
        let mesh = Model::of(&SQUARE[1..3]).primitive("mode", mode).mesh();
        let (triangles, centre) = (&mesh.indices.as_chunks::<3>().0[..8], &mesh.positions[..6]);
        let centre = centre.iter().map(|&it| Vec3::from(it)).sum::<Vec3>() / 6.0;
        let edges =
            Vec::from_iter(triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]));
        assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))));
        for triangle in triangles {
            let [a, b, c] = triangle.map(|at| Vec3::from(mesh.positions[at as usize]));
            assert!((b - a).cross(c - a).dot(a - centre) > 0.0, "{triangle:?} in mode {mode}");
        }
    }
}

#[test]
fn a_line_is_as_thick_whatever_its_node_scales_it_by() {
    let nodes = json!([{"mesh": 0, "scale": [40, 40, 40]}, {"mesh": 0}]);
    let model = Model::of(&SQUARE[..2]).primitive("mode", 1).set("/nodes", nodes);
    for object in model.set("/scenes/0/nodes", [0, 1]).import().scene.objects {
        let corner =
            object.world_from_model.as_affine3a().transform_point3(object.mesh.positions[0].into());
        assert_near(&[corner.with_x(0.0).length()], &[1.0]);
    }
}

#[test]
fn they_are_lit_only_if_they_have_normals() {
    let model = Model::of(&SQUARE).primitive("mode", 0);
    assert!(model.paint().unlit);
    let model = model.attribute("NORMAL", F32, &[[0.0f32, 1.0, 0.0]; 4]);
    assert!(!model.paint().unlit && model.mesh().attributes.iter().all(|it| it.normal[1] == 1.0));
}
