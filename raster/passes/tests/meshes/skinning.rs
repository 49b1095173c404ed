//! The skinning pass against glTF's formula in `f64`, and against closed forms.

use std::array::from_fn;
use std::sync::Arc;

use twinpass_frame::{Attributes, Bake, Deform, Skin};

use crate::support::{JOINTS, bones, posed, rigging, sheet, skin};

#[track_caller]
fn assert_near<const N: usize>(actual: [f32; 4], expected: [f64; N]) {
    let near = actual.iter().zip(expected).all(|(&a, b)| (f64::from(a) - b).abs() < 1e-6);
    assert!(near, "{actual:?}, not {expected:?}");
}

#[test]
fn a_position_is_morphed_and_then_summed_over_up_to_eight_bones() {
    let mesh = sheet(40);
    let (rigging, vertices) = (Arc::new(rigging(&mesh, 3)), mesh.positions.len());
    let skin = Skin {
        morph_weights: vec![0.7, 0.0, -0.4],
        ..skin(mesh, Deform::Skinned(rigging.clone()))
    };
    let [positions, ..] = posed(&skin);
    for (vertex, influence) in rigging.influences.iter().enumerate() {
        let morphed: [f64; 3] = from_fn(|axis| {
            let deltas = rigging.morphs[vertex..].iter().step_by(vertices).zip(&skin.morph_weights);
            let deltas =
                deltas.map(|(morph, &weight)| f64::from(morph.position[axis]) * f64::from(weight));
            f64::from(skin.mesh.positions[vertex][axis]) + deltas.sum::<f64>()
        });
        let expected: [f64; 3] = from_fn(|axis| {
            let term = |(joint, weight): (u32, f32)| {
                let [a, b, c, d] = skin.bones[joint as usize][axis].map(f64::from);
                f64::from(weight) * (a * morphed[0] + b * morphed[1] + c * morphed[2] + d)
            };
            influence.joints.into_iter().zip(influence.weights).map(term).sum()
        });
        assert_near(positions[vertex], expected);
    }
}

/// The plane x + y = 0, stretched to twice its width and then turned a quarter about z.
#[test]
fn a_normal_stays_square_to_a_stretched_surface() {
    let (mut mesh, half) = (sheet(2), std::f32::consts::FRAC_1_SQRT_2);
    let (normal, tangent) = ([half, half, 0.0], [half, -half, 0.0, -1.0]);
    mesh.attributes.fill(Attributes { normal, tangent, ..Attributes::default() });
    let deform = Deform::Skinned(rigging(&mesh, 0).into());
    let bone = [[0.0, -1.0, 0.0, 5.0], [2.0, 0.0, 0.0, 6.0], [0.0, 0.0, 1.0, 7.0]];
    let [_, normals, tangents] =
        posed(&Skin { bones: vec![bone; JOINTS as usize], ..skin(mesh, deform) });
    let fifth = 0.2_f64.sqrt();
    for (normal, tangent) in normals.into_iter().zip(tangents) {
        assert_near(normal, [-2.0 * fifth, fifth, 0.0, 0.0]);
        assert_near(tangent, [fifth, 2.0 * fifth, 0.0, -1.0]);
    }
}

#[test]
fn between_two_frames_of_bones_a_vertex_is_between_its_two_poses() {
    let (mesh, baked) = (sheet(5), bones(3 * JOINTS));
    let rigging = Arc::new(rigging(&mesh, 0));
    let [before, after] = [2, 1].map(|frame| {
        let bones = baked[frame * JOINTS as usize..].to_vec();
        posed(&Skin { bones, ..skin(mesh.clone(), Deform::Skinned(rigging.clone())) })
    });
    let still = Skin {
        first: [2 * JOINTS, JOINTS],
        ..skin(mesh, Deform::Bones(rigging, Bake::Bones(baked).into()))
    };
    assert_eq!(posed(&still), before);
    let [between, ..] = posed(&Skin { blend: 0.25, ..still });
    for (vertex, position) in between.into_iter().enumerate() {
        let [before, after] = [&before, &after].map(|it| it[0][vertex].map(f64::from));
        assert_near::<4>(position, from_fn(|axis| 0.75 * before[axis] + 0.25 * after[axis]));
    }
}

#[test]
fn a_bake_of_vertices_holds_a_position_and_a_normal_in_half_floats() {
    // (1, 2, −3) facing along x, then (5, 2, 1) facing along y.
    let frames = [[0x4000_3c00, 0x3c00_c200, 0], [0x4000_4500, 0x0000_3c00, 0x3c00]];
    let bake = Bake::Vertices(frames.into_iter().flat_map(|it| [it; 4]).collect());
    let skin = Skin { first: [0, 4], blend: 0.5, ..skin(sheet(1), Deform::Vertices(bake.into())) };
    let ([positions, normals, tangents], half) = (posed(&skin), std::f64::consts::FRAC_1_SQRT_2);
    assert_eq!(positions, [[3.0, 2.0, -1.0, 1.0]; 4]);
    assert_near(normals[3], [half, half, 0.0]);
    assert_near(tangents[3], [half, -half, 0.0, 1.0]);
}
