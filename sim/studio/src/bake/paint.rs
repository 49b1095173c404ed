//! Makes one material of many.
//!
//! Base colour factors go into the vertex colours. A slot in which the materials agree is kept as
//! it is, and any other is repainted into an [`Atlas`], with each material's factors folded in.

use std::ops::Range;
use std::sync::Arc;

use twinpass_frame::{Attributes, Material, Slot};

use super::Defect;
use super::atlas::{Atlas, Curves};
use crate::limits;

/// The cut-off that differing ones are scaled to, and that blending is replaced by.
const CUTOFF: f32 = 0.5;

/// A run of vertices that one material covers.
pub struct Coat<'a> {
    pub material: &'a Arc<Material>,
    pub vertices: Range<usize>,
}

/// One material that looks on `attributes`, as they are left, as each coat did on its own.
pub fn unify(
    coats: &[Coat],
    attributes: &mut [Attributes],
    warnings: &mut Vec<String>,
) -> Result<Arc<Material>, Defect> {
    let (materials, wearers) = distinct(coats)?;
    let any = |has: fn(&Material) -> bool| materials.iter().any(|it| has(it));
    if any(|it| it.blended) {
        warnings.push("its blended parts are masked instead, since a crowd isn't sorted".into());
    }
    let first = materials[0];
    if materials.len() == 1 {
        let alpha_cutoff = cutoff(first);
        return Ok(Arc::new(Material { blended: false, alpha_cutoff, ..first.clone() }));
    }
    if any(|it| it.unlit) && any(|it| !it.unlit) {
        warnings.push("its unlit parts are lit, since one material can't be both".into());
    }

    let mut merged = Material {
        base_colour: [1.0; 4],
        alpha_cutoff: any(|it| cutoff(it).is_some()).then_some(CUTOFF),
        blended: false,
        toksvig: any(|it| it.toksvig),
        double_sided: any(|it| it.double_sided),
        unlit: !any(|it| !it.unlit),
        ..first.clone()
    };
    for (coat, &wearer) in coats.iter().zip(&wearers) {
        tint(&mut attributes[coat.vertices.clone()], materials[wearer]);
    }

    let (slots, uv_set) = repainted(&materials);
    if !slots.is_empty() {
        let runs = Vec::from_iter(coats.iter().map(|it| it.vertices.clone()).zip(wearers));
        let atlas = Atlas::new(&materials, &slots, &runs, attributes, warnings);
        atlas.chart(&runs, attributes, uv_set);
        let brightest = materials.iter().flat_map(|it| it.emission).fold(0.0, f32::max);
        for slot in slots {
            let curves = |material: &Material| curves(material, slot, brightest);
            merged.maps[slot as usize] = Some(atlas.map(slot, uv_set, curves));
            match slot {
                Slot::BaseColour => {}
                Slot::MetalRoughness => (merged.metal, merged.roughness) = (1.0, 1.0),
                Slot::Normal => merged.normal_scale = 1.0,
                Slot::Occlusion => merged.occlusion_strength = 1.0,
                Slot::Emission => merged.emission = [brightest; 3],
            }
        }
    }
    Ok(Arc::new(merged))
}

/// Each different material, and the number among them of each coat's.
fn distinct<'a>(coats: &[Coat<'a>]) -> Result<(Vec<&'a Material>, Vec<usize>), Defect> {
    let (mut materials, mut wearers) = (Vec::<&Material>::new(), Vec::new());
    for Coat { material, .. } in coats {
        // Addresses first, since comparing materials compares their pictures.
        let known = materials.iter().position(|&it| std::ptr::eq(it, &***material));
        let known = known.or_else(|| materials.iter().position(|&it| *it == ***material));
        wearers.push(known.unwrap_or(materials.len()));
        if known.is_none() {
            materials.push(material);
            limits::MATERIALS.check(materials.len())?;
        }
    }
    Ok((materials, wearers))
}

/// The coverage below which a material is to be cut away, if any is.
fn cutoff(material: &Material) -> Option<f32> {
    if material.blended { Some(CUTOFF) } else { material.alpha_cutoff.filter(|&it| it > 0.0) }
}

fn tint(attributes: &mut [Attributes], material: &Material) {
    for Attributes { colour, .. } in attributes {
        *colour = std::array::from_fn(|channel| colour[channel] * material.base_colour[channel]);
        colour[3] = cutoff(material).map_or(1.0, |own| colour[3] * (CUTOFF / own.max(1e-6)));
    }
}

/// The slots that go into the atlas, and the set of coordinates that no other slot needs.
fn repainted(materials: &[&Material]) -> (Vec<Slot>, usize) {
    let first = materials[0];
    let is_shared = |slot: Slot| {
        let agrees = |it: &&Material| {
            it.map(slot) == first.map(slot) && factors(it, slot) == factors(first, slot)
        };
        materials.iter().all(agrees)
    };
    let (shared, own): (Vec<_>, Vec<_>) = Slot::ALL.into_iter().partition(|&it| is_shared(it));
    let is_free =
        |set: &usize| shared.iter().filter_map(|&it| first.map(it)).all(|it| it.uv_set != *set);
    match [1, 0].into_iter().find(is_free) {
        Some(uv_set) => (own, uv_set),
        None if own.is_empty() => (own, 0),
        None => (
            Slot::ALL
                .into_iter()
                .filter(|it| own.contains(it) || first.map(*it).is_some())
                .collect(),
            0,
        ),
    }
}

/// The numbers that change how a slot looks, but for those that vertex colours take.
fn factors(material: &Material, slot: Slot) -> [f32; 3] {
    let if_mapped = |factor: f32| [material.map(slot).map_or(0.0, |_| factor); 3];
    match slot {
        Slot::BaseColour => if_mapped(cutoff(material).is_some().into()),
        Slot::MetalRoughness => [material.metal, material.roughness, 0.0],
        Slot::Normal => if_mapped(material.normal_scale),
        Slot::Occlusion => if_mapped(material.occlusion_strength),
        Slot::Emission => material.emission,
    }
}

/// What each byte of a material's map in `slot` becomes, once its factors are folded in.
fn curves(material: &Material, slot: Slot, brightest: f32) -> Curves {
    let fold = |channel: usize, value: f32| match (slot, channel) {
        (Slot::BaseColour, 3) if cutoff(material).is_none() => 1.0,
        (Slot::MetalRoughness, 1) => value * material.roughness,
        (Slot::MetalRoughness, 2) => value * material.metal,
        (Slot::Normal, 0 | 1) => 0.5 + (value - 0.5) * material.normal_scale,
        (Slot::Occlusion, 0) => 1.0 + (value - 1.0) * material.occlusion_strength,
        (Slot::Emission, 0..3) if brightest > 0.0 => {
            encoded(decoded(value) * material.emission[channel] / brightest)
        }
        _ => value,
    };
    let byte = |channel, byte: usize| (fold(channel, byte as f32 / 255.0) * 255.0).round() as u8;
    std::array::from_fn(|channel| std::array::from_fn(|it| byte(channel, it)))
}

fn decoded(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { libm::powf((srgb + 0.055) / 1.055, 2.4) }
}

fn encoded(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 }
}
