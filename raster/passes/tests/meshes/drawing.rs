//! The shadow pass, the prepass and the G-buffer pass, on each kind of deformed mesh.

use std::sync::Arc;

use rstest::rstest;
use twinpass_frame::passes::{DEPTH, OBJECT_ID, SHADOW_MAP};
use twinpass_frame::uniforms::Object;
use twinpass_frame::{Bake, Deform, Draw, Material, Mesh, Skin};
use twinpass_maths::portable::to_f16;

use crate::support::{
    JOINTS, SIDE, bones, draw, frame, noise, object, posed, render, rigging, sheet, skin,
};

fn covered(words: &[u32]) -> u32 {
    words.iter().filter(|&&word| word != 0).count() as u32
}

/// Three instances in one draw, against a rigid draw for each of where its vertices should be.
#[rstest]
fn a_deformed_draw_lands_where_its_vertices_were_moved(#[values(1, 2, 3, 4)] kind: u32) {
    let mesh = sheet(6);
    let (rigging, vertices) = (Arc::new(rigging(&mesh, 0)), mesh.positions.len() as u32);
    let baked_vertex = |at: usize| {
        let rest = mesh.positions[at % vertices as usize];
        let [x, y, z] = [0, 1, 2].map(|axis| to_f16(rest[axis] + 0.05 * noise(3 * at + axis)).0);
        [x | y << 16, z, 0x3c00_0000]
    };
    let baked_vertices = Bake::Vertices((0..4 * vertices as usize).map(baked_vertex).collect());
    let (deform, records) = match kind {
        1 => (Deform::Swaying, 0),
        2 => (Deform::Skinned(rigging), vertices),
        3 => (Deform::Bones(rigging, Bake::Bones(bones(4 * JOINTS)).into()), JOINTS),
        _ => (Deform::Vertices(baked_vertices.into()), vertices),
    };

    let (mut objects, mut skins, mut rigid) = (vec![object(9)], Vec::new(), Vec::new());
    for at in 0..3 {
        let (first, blend) = ([at * records, 3 * records], 0.3 * at as f32);
        let mut instance =
            Object { first, blend, sway: [0.9, 0.0, 0.2 * at as f32], ..object(at + 1) };
        instance.world_from_model[3][0] = 0.4 * (at as f32 - 1.0);
        let bones = bones(3 * JOINTS).split_off((at * JOINTS) as usize);
        let skin = Skin { bones, first, blend, ..skin(mesh.clone(), deform.clone()) };
        let swayed =
            |it: &[f32; 3]| [0, 1, 2].map(|axis| it[axis] + instance.sway[axis] * (it[1] * it[1]));
        let positions = match deform {
            Deform::Swaying => mesh.positions.iter().map(swayed).collect(),
            _ => posed(&skin)[0].iter().map(|&[x, y, z, _]| [x, y, z]).collect(),
        };
        rigid.push(draw(Mesh { positions, ..mesh.clone() }.into(), Deform::Rigid, at + 1..at + 2));
        objects.push(instance);
        skins.push(Skin { first_vertex: at * vertices, ..skin });
    }

    let wanted = [SHADOW_MAP, DEPTH, OBJECT_ID];
    let expected = render(&frame(objects.clone(), rigid, Vec::new()), wanted);
    let actual = render(&frame(objects, vec![draw(mesh.into(), deform, 1..4)], skins), wanted);
    assert!(actual == expected, "it differs from the rigid draws");
    let [_, depths, ids] = actual;
    assert!((1..4).all(|id| ids.contains(&id)) && !ids.contains(&9));
    assert_eq!(covered(&ids), covered(&depths));
}

#[test]
fn a_back_face_casts_but_is_not_seen() {
    let turned = Draw { mirrored: true, ..draw(sheet(1).into(), Deform::Rigid, 0..1) };
    let [map, depths] =
        render(&frame(vec![object(1)], vec![turned], Vec::new()), [SHADOW_MAP, DEPTH]);
    assert_eq!((covered(&map), covered(&depths)), (SIDE * SIDE / 4, 0));
}

#[test]
fn a_mask_cuts_the_same_half_from_every_pass() {
    let mut mesh = sheet(1);
    for (attributes, position) in mesh.attributes.iter_mut().zip(&mesh.positions) {
        attributes.colour[3] = position[0] + 0.5;
    }
    let material = Material { alpha_cutoff: Some(0.5), ..Material::default() }.into();
    let masked = Draw { material, ..draw(mesh.into(), Deform::Rigid, 0..1) };
    let frame = frame(vec![object(1)], vec![masked], Vec::new());
    for words in render(&frame, [SHADOW_MAP, DEPTH, OBJECT_ID]) {
        assert_eq!(covered(&words), SIDE * SIDE / 8);
        assert_ne!(words[(SIDE / 2 * (SIDE + 1)) as usize], 0);
    }
}
