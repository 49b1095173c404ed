//! A merged material looks at each vertex as that vertex's own did.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};
use twinpass_frame::{Attributes, Map, Material, Slot, Wrap};
use twinpass_scene::mip_mapped;
use twinpass_studio::Baking;

use crate::rigs::*;

/// Texel centres of a 4×4 picture, within it and beyond it.
const CORNERS: [[f32; 2]; 4] = [[0.125, 0.375], [1.625, 0.125], [-0.375, 0.875], [0.875, 2.375]];

/// A 4×4 picture whose texels all differ.
pub fn picture(seed: u8, slot: Slot) -> Map {
    let pixels = Vec::from_iter((0..16).map(|it| [seed + 9 * it, 250 - 13 * it, seed, 15 * it]));
    Map::new(Arc::new(mip_mapped([4, 4], &pixels, slot)))
}

fn textured(seed: u8, slot: Slot) -> Material {
    Material::default().with_map(slot, picture(seed, slot))
}

/// One square for each material, baked.
fn merged(materials: &[Material]) -> Baking {
    let mut square = strip(2, 1.0);
    for (attributes, uv) in square.attributes.iter_mut().zip(CORNERS) {
        attributes.uv = [uv, [uv[1], uv[0]]];
    }
    let mut rig = arm();
    rig.parts = materials.iter().map(|it| part(ELBOW, square.clone(), None, it.clone())).collect();
    baked(rig, ways()[0])
}

/// The nearest texel of a slot, or white; and its colour as light, if the slot is sRGB.
fn texel(material: &Material, slot: Slot, attributes: &Attributes) -> [f32; 4] {
    let Some(map) = material.map(slot) else { return [1.0; 4] };
    let uv = Vec2::from(attributes.uv[map.uv_set]).extend(1.0);
    let wrapped = [0, 1].map(|axis| {
        match (map.sampler.wrap[axis], Vec3::from(map.transform[axis]).dot(uv)) {
            (Wrap::Repeat, it) => it.rem_euclid(1.0),
            (Wrap::Mirror, it) => 1.0 - (it.rem_euclid(2.0) - 1.0).abs(),
            (Wrap::Clamp, it) => it.clamp(0.0, 0.9999),
        }
    });
    let size = UVec2::from(map.texture.size);
    let at = (Vec2::from(wrapped) * size.as_vec2()).as_uvec2();
    let mut texel = map.texture.texels[(at.y * size.x + at.x) as usize]
        .to_le_bytes()
        .map(|it| f32::from(it) / 255.0);
    for it in texel.iter_mut().take(3).filter(|_| matches!(slot, Slot::BaseColour | Slot::Emission))
    {
        *it = if *it <= 0.04045 { *it / 12.92 } else { libm::powf((*it + 0.055) / 1.055, 2.4) };
    }
    texel
}

/// Colour, whether it is cut away, metal, roughness, emission, occlusion and the normal's tilt.
fn look(it: &Material, attributes: &Attributes) -> Vec<f32> {
    let [base, finish, normal, shade, glow] = Slot::ALL.map(|slot| texel(it, slot, attributes));
    let colour = [0, 1, 2, 3].map(|at| it.base_colour[at] * attributes.colour[at] * base[at]);
    let is_cut = it.alpha_cutoff.is_some_and(|cutoff| colour[3] < cutoff);
    let mut look = vec![colour[0], colour[1], colour[2], is_cut.into()];
    look.extend([it.metal * finish[2], it.roughness * finish[1]]);
    look.extend([0, 1, 2].map(|at| it.emission[at] * glow[at] / 4.0));
    look.push(1.0 + (shade[0] - 1.0) * it.occlusion_strength);
    look.push(it.map(Slot::Normal).map_or(0.0, |_| (2.0 * normal[0] - 1.0) * it.normal_scale));
    look
}

#[track_caller]
fn check(materials: &[Material]) -> Arc<Material> {
    let baking = merged(materials);
    assert_eq!(baking.warnings, [""; 0]);
    let character = &baking.characters[0];
    for (vertex, attributes) in character.detail.levels[0].mesh.attributes.iter().enumerate() {
        let uv = CORNERS[vertex % 4];
        let own = Attributes { uv: [uv, [uv[1], uv[0]]], ..Attributes::default() };
        let (found, expected) =
            (look(&character.material, attributes), look(&materials[vertex / 4], &own));
        let is_near = found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.01);
        assert!(is_near, "vertex {vertex}: {found:?} is not {expected:?}");
    }
    character.material.clone()
}

#[test]
fn colours_go_into_the_vertices_and_a_shared_picture_is_kept() {
    let first = textured(10, Slot::BaseColour);
    let merged =
        check(&[first.clone(), Material { base_colour: [0.2, 0.4, 0.6, 1.0], ..first.clone() }]);
    assert_eq!(*merged, first);
}

#[test]
fn other_factors_go_into_a_palette() {
    let shiny = Material { metal: 0.9, roughness: 0.2, ..Material::default() };
    let glowing = Material { metal: 0.0, emission: [4.0, 1.0, 0.0], ..Material::default() };
    let merged = check(&[shiny, glowing, Material::default()]);
    assert_eq!(merged.maps.each_ref().map(Option::is_some), [false, true, false, false, true]);
}

#[test]
fn pictures_go_into_an_atlas_with_their_wraps_transforms_and_factors() {
    let mut turned = picture(90, Slot::BaseColour);
    (turned.transform, turned.uv_set) = ([[0.0, 1.0, 0.25], [-1.0, 0.0, 0.0]], 1);
    turned.sampler.wrap = [Wrap::Mirror, Wrap::Clamp];
    check(&[
        textured(10, Slot::BaseColour).with_map(Slot::Normal, picture(3, Slot::Normal)),
        Material::default().with_map(Slot::BaseColour, turned),
        Material { metal: 0.5, roughness: 0.7, ..textured(40, Slot::MetalRoughness) },
        Material { emission: [1.0, 3.0, 2.0], ..textured(70, Slot::Emission) },
        Material { occlusion_strength: 0.5, ..textured(20, Slot::Occlusion) },
        Material { normal_scale: 0.5, ..textured(60, Slot::Normal) },
        Material::default(),
    ]);
}

#[test]
fn each_mask_keeps_its_cut_off_and_an_opaque_part_is_never_cut() {
    let masked = |cutoff| Material { alpha_cutoff: cutoff, ..textured(10, Slot::BaseColour) };
    check(&[masked(Some(0.2)), masked(Some(0.8)), masked(None)]);
}

#[test]
fn shared_maps_on_both_sets_of_coordinates_leave_the_atlas_none_and_are_warned_of() {
    let second = Map { uv_set: 1, ..picture(20, Slot::Occlusion) };
    let both = textured(10, Slot::BaseColour).with_map(Slot::Occlusion, second);
    check(&[both.clone(), Material { base_colour: [0.5; 4], ..both.clone() }]);
    let warnings = merged(&[both.clone(), Material { metal: 0.0, ..both }]).warnings;
    assert!(warnings[0].contains("two sets of coordinates"), "{warnings:?}");
}

#[test]
fn what_one_material_cannot_be_is_warned_of() {
    let mut tiled = picture(10, Slot::BaseColour);
    tiled.transform[0][0] = 1e30;
    let cases = [
        (Material { blended: true, ..Material::default() }, "blended"),
        (Material { unlit: true, ..Material::default() }, "unlit"),
        (Material::default().with_map(Slot::BaseColour, tiled), "scaled down"),
    ];
    for (material, expected) in cases {
        let baking = merged(&[material, Material::default()]);
        assert!(
            matches!(&baking.warnings[..], [it] if it.contains(expected)),
            "{:?}",
            baking.warnings
        );
        assert!(!baking.characters[0].material.blended);
    }
}
