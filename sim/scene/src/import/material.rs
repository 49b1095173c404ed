//! Reads materials. Their pictures are decoded later and all at once, so each is first a draft.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use twinpass_frame::{Filter, Map, Material, Sampler, Slot, Wrap};

use super::error::{Result, Within, finite, refuse};
use super::images::{Picture, Textures};
use super::omissions::Topics;
use super::schema::{self, AlphaMode, Document, Id, TextureInfo, TextureTransform, Whole, numbers};

/// How much clear glass lets through once it is blended. The rest shows its tint and highlights.
const MOST_TRANSMITTED: f32 = 0.75;

/// The materials that are drawn. `None` stands for glTF's default one.
pub struct Materials<'a> {
    document: &'a Document,
    drafts: BTreeMap<Option<Id>, Draft>,
    topics: Topics,
}

/// What a material needs of a mesh.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Needs {
    /// For each of a vertex's two sets of coordinates, the `TEXCOORD_n` that a map reads there.
    pub uv_sets: [Option<usize>; 2],
    /// Which of the two the normal map reads, if there is one.
    pub normal_map: Option<usize>,
}

#[derive(Default)]
struct Draft {
    factors: Material,
    maps: Vec<DraftMap>,
    needs: Needs,
}

struct DraftMap {
    slot: Slot,
    picture: Picture,
    sampler: Sampler,
    uv_set: usize,
    transform: [[f32; 3]; 2],
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document) -> Self {
        let drafts = BTreeMap::from([(None, Draft::default())]);
        Self { document, drafts, topics: Topics::default() }
    }

    /// Notes that a material is drawn, and reads it if this is the first time.
    pub fn request(&mut self, id: Option<Id>) -> Result<Needs> {
        if let Some(new) = id.filter(|_| !self.drafts.contains_key(&id)) {
            let materials = &self.document.materials;
            let mut warn = |topic| self.topics.note(topic, new);
            let draft = draft(self.document, &materials[new], &mut warn);
            self.drafts.insert(id, draft.within(|| materials.label(new))?);
        }
        Ok(self.drafts[&id].needs)
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.topics.warnings(&self.document.materials)
    }

    pub fn pictures(&self) -> BTreeSet<Picture> {
        self.drafts.values().flat_map(|draft| &draft.maps).map(|map| map.picture).collect()
    }

    pub fn finish(self, textures: &Textures) -> BTreeMap<Option<Id>, Arc<Material>> {
        let with_map = |material: Material, draft: DraftMap| {
            let DraftMap { slot, picture, sampler, uv_set, transform } = draft;
            let texture = textures[&picture].clone();
            material.with_map(slot, Map { texture, sampler, uv_set, transform })
        };
        let finish = |draft: Draft| Arc::new(draft.maps.into_iter().fold(draft.factors, with_map));
        self.drafts.into_iter().map(|(id, draft)| (id, finish(draft))).collect()
    }
}

fn draft(
    document: &Document,
    material: &schema::Material,
    warn: &mut impl FnMut(String),
) -> Result<Draft> {
    let mut draft = Draft { factors: factors(material, warn)?, ..Draft::default() };
    let slots = Slot::ALL.into_iter().zip(material.textures());
    let given: Vec<_> =
        slots.filter_map(|(slot, (name, info))| Some((slot, name, info?))).collect();
    let uv_sets = choose_uv_sets(given.iter().map(|(_, _, info)| uv_set(info)));

    for (slot, name, info) in given {
        let texture = &document.textures[info.index];
        let Some(image) = texture.source else {
            warn(format!("{name} is left out, as it has no PNG or JPEG source"));
            continue;
        };
        let wanted = uv_set(info);
        let Some(uv_set) = uv_sets.iter().position(|&set| set == Some(wanted)) else {
            warn(format!("{name} is left out, as TEXCOORD_{wanted} would be a third UV set"));
            continue;
        };
        let sampler = texture.sampler.map_or(Ok(Sampler::default()), |id| {
            sampler(&document.samplers[id]).within(|| document.samplers.label(id))
        });
        draft.maps.push(DraftMap {
            slot,
            picture: Picture::new(image, slot),
            sampler: sampler.within(|| name)?,
            uv_set,
            transform: transform(&info.extensions.transform).within(|| name)?,
        });
        draft.needs.uv_sets[uv_set] = Some(wanted);
        if slot == Slot::Normal {
            draft.needs.normal_map = Some(uv_set);
        }
    }
    Ok(draft)
}

fn uv_set(info: &TextureInfo) -> usize {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord).0
}

/// The first two sets that are wanted. Sets 0 and 1 keep their own places.
fn choose_uv_sets(mut wanted: impl Iterator<Item = usize>) -> [Option<usize>; 2] {
    let first = wanted.next();
    let second = wanted.find(|&set| Some(set) != first);
    if first == Some(1) || second == Some(0) { [second, first] } else { [first, second] }
}

fn factors(material: &schema::Material, warn: &mut impl FnMut(String)) -> Result<Material> {
    let surface = &material.pbr_metallic_roughness;
    let mut clamped = BTreeSet::new();
    let mut within = |value: f64, name: &'static str, most: f32| -> Result<f32> {
        let value = finite(value, name)?;
        if !(0.0..=most).contains(&value) {
            clamped.insert(name);
        }
        Ok(value.clamp(0.0, most))
    };

    let mut base_colour = [0.0; 4];
    let given = numbers(&surface.base_color_factor, "baseColorFactor", [1.0; 4])?;
    for (channel, value) in base_colour.iter_mut().zip(given) {
        *channel = within(value, "baseColorFactor", 1.0)?;
    }
    let mut emission = [0.0; 3];
    let strength = material.extensions.emission.emissive_strength.unwrap_or(1.0);
    let strength = f64::from(within(strength, "emissiveStrength", f32::MAX)?);
    let given = numbers(&material.emissive_factor, "emissiveFactor", [0.0; 3])?;
    for (channel, value) in emission.iter_mut().zip(given) {
        *channel = within(value * strength, "emissiveFactor", f32::MAX)?;
    }
    let cutoff = within(material.alpha_cutoff.unwrap_or(0.5), "alphaCutoff", f32::MAX)?;
    let transmission = &material.extensions.transmission;
    let clear = within(transmission.transmission_factor.unwrap_or(0.0), "transmissionFactor", 1.0)?;
    if clear > 0.0 {
        warn("transmission (KHR_materials_transmission) is drawn as alpha blending".into());
        let mapped = if transmission.transmission_texture.is_some() { 0.5 } else { 1.0 };
        let coverage = if material.alpha_mode == AlphaMode::Opaque { 1.0 } else { base_colour[3] };
        base_colour[3] = coverage * (1.0 - MOST_TRANSMITTED * mapped * clear);
    }
    let blended = clear > 0.0 || material.alpha_mode == AlphaMode::Blend;
    let normal_scale = material.normal_texture.as_ref().and_then(|it| it.scale);
    let occlusion = material.occlusion_texture.as_ref().and_then(|it| it.strength);
    let factors = Material {
        base_colour,
        metal: within(surface.metallic_factor.unwrap_or(1.0), "metallicFactor", 1.0)?,
        roughness: within(surface.roughness_factor.unwrap_or(1.0), "roughnessFactor", 1.0)?,
        emission,
        normal_scale: finite(normal_scale.unwrap_or(1.0), "normalTexture's scale")?,
        occlusion_strength: within(occlusion.unwrap_or(1.0), "occlusionTexture's strength", 1.0)?,
        alpha_cutoff: (material.alpha_mode == AlphaMode::Mask && !blended).then_some(cutoff),
        blended,
        double_sided: material.double_sided,
        unlit: material.extensions.unlit.is_some(),
        ..Material::default()
    };
    clamped.into_iter().for_each(|name| warn(format!("{name} is out of range, and is clamped")));
    Ok(factors)
}

/// Scales, then rotates, then offsets. With `v` pointing down, the picture turns clockwise.
fn transform(given: &TextureTransform) -> Result<[[f32; 3]; 2]> {
    let [right, down] = numbers(&given.offset, "offset", [0.0; 2])?;
    let [wide, high] = numbers(&given.scale, "scale", [1.0; 2])?;
    let rotation_rad = given.rotation.unwrap_or(0.0);
    finite(rotation_rad, "rotation")?;
    let (sine, cosine) = libm::sincos(rotation_rad);
    let rows = [[cosine * wide, sine * high, right], [-sine * wide, cosine * high, down]];
    Ok(rows.map(|row| row.map(|number| number as f32)))
}

/// glTF takes its codes from OpenGL.
fn sampler(given: &schema::Sampler) -> Result<Sampler> {
    use Filter::{Linear, Nearest};
    let code = |given: Option<Whole>| given.map(|Whole(code)| code);
    let wrap = |given, name| -> Result<Wrap> {
        match code(given) {
            Some(10497) | None => Ok(Wrap::Repeat),
            Some(33071) => Ok(Wrap::Clamp),
            Some(33648) => Ok(Wrap::Mirror),
            Some(other) => refuse!("{other} isn't a value of {name}"),
        }
    };
    let magnify = match code(given.mag_filter) {
        Some(9728) => Nearest,
        Some(9729) | None => Linear,
        Some(other) => refuse!("{other} isn't a value of magFilter"),
    };
    let (minify, mips) = match code(given.min_filter) {
        Some(9728) => (Nearest, None),
        Some(9729) => (Linear, None),
        Some(9984) => (Nearest, Some(Nearest)),
        Some(9985) => (Linear, Some(Nearest)),
        Some(9986) => (Nearest, Some(Linear)),
        Some(9987) | None => (Linear, Some(Linear)),
        Some(other) => refuse!("{other} isn't a value of minFilter"),
    };
    let wrap = [wrap(given.wrap_s, "wrapS")?, wrap(given.wrap_t, "wrapT")?];
    Ok(Sampler { wrap, magnify, minify, mips })
}
