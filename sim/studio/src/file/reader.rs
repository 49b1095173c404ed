//! Reads the body of a bake file. A checksum is no proof of good faith, so everything that a pass
//! would index by or rely on is checked.

use std::sync::Arc;

use twinpass_frame::uniforms::Influence;
use twinpass_frame::{Bake, Deform, Map, Material, Mesh, Rigging, Sampler, Slot, Texture};
use twinpass_scene::crowd::{BakedClip, Character, Reel, followed, unpack_vertex};
use twinpass_scene::{Detail, Level};

use super::cursor::{Cursor, Result};
use super::{FILTERS, MIPS, WRAPS};
use crate::limits::{self, REACH};

/// The full one and the light one.
const MOST_LEVELS: usize = 2;
/// Eight weights, each rounded to an `f32`, sum to 1 within half of this.
const WEIGHT_TOLERANCE: f64 = f32::EPSILON as f64 * 8.0;

pub fn characters(body: &[u8]) -> Result<Vec<Arc<Character>>> {
    let file = &mut Cursor { rest: body, element: String::new() };
    let most = limits::CHARACTERS.most as usize;
    let textures = table(file, "texture", most * Slot::ALL.len(), texture)?;
    let bakes = table(file, "bake", most * MOST_LEVELS, bake)?;
    let characters = table(file, "character", most, |file| character(file, &textures, &bakes))?;
    file.element = "the list of characters".into();
    file.require(!characters.is_empty(), "is empty")?;
    file.require(file.rest.is_empty(), "has bytes after it")?;
    Ok(characters)
}

fn table<T>(
    file: &mut Cursor,
    kind: &str,
    most: usize,
    read: impl Fn(&mut Cursor) -> Result<T>,
) -> Result<Vec<Arc<T>>> {
    file.element = format!("the list of {kind}s");
    let count = file.count()?;
    file.require(count <= most, "is too long")?;
    let item = |number| {
        file.element = format!("{kind} {number}");
        read(file).map(Arc::new)
    };
    (0..count).map(item).collect()
}

fn texture(file: &mut Cursor) -> Result<Texture> {
    let size: [u32; 2] = file.take()?;
    limits::PICTURE_SIDE.check(size[0].max(size[1]))?;
    file.require(!size.contains(&0), "is empty")?;
    let texels = file.list()?;
    let expected: u32 = Texture::level_sizes(size).map(|[width, height]| width * height).sum();
    file.require(texels.len() == expected as usize, "hasn't the texels that its size needs")?;
    Ok(Texture { size, texels })
}

fn bake(file: &mut Cursor) -> Result<Bake> {
    let bake = if file.flag()? { Bake::Vertices(file.list()?) } else { Bake::Bones(file.list()?) };
    limits::BAKED_BYTES.check(bake.bytes().len())?;
    match &bake {
        Bake::Bones(bones) => file.within(REACH, bones)?,
        Bake::Vertices(vertices) => {
            let is_finite = |&it| unpack_vertex(it).iter().all(|vector| vector.is_finite());
            file.require(vertices.iter().all(is_finite), "has a vertex that isn't finite")?;
        }
    }
    Ok(bake)
}

fn character(
    file: &mut Cursor,
    textures: &[Arc<Texture>],
    bakes: &[Arc<Bake>],
) -> Result<Character> {
    let (name, reel) = (file.text()?, reel(file)?);
    let material = Arc::new(material(file, textures)?);
    let count = file.count()?;
    file.require((1..=MOST_LEVELS).contains(&count), "has neither one level nor two")?;
    let levels = (0..count).map(|_| level(file, bakes, &reel)).collect::<Result<_>>()?;
    Ok(Character::new(name, Detail { levels, light: count - 1 }, material, reel))
}

fn reel(file: &mut Cursor) -> Result<Reel> {
    let (interpolated, count) = (file.flag()?, file.count()?);
    file.require(count > 0, "has no clips")?;
    let (mut clips, mut all_frames) = (Vec::new(), 0);
    for _ in 0..count {
        let (name, duration_s, frames) = (file.text()?, file.double()?, file.take::<u32>()?);
        let lasts = duration_s.is_normal() && duration_s > 0.0;
        let is_sound = if frames == 1 { duration_s == 0.0 } else { frames > 1 && lasts };
        file.require(is_sound, "has a clip whose length doesn't suit its frames")?;
        all_frames += u64::from(frames);
        limits::FRAMES.check(all_frames)?;
        clips.push(BakedClip { name, duration_s, frames });
    }
    Ok(Reel { clips, interpolated })
}

fn material(file: &mut Cursor, textures: &[Arc<Texture>]) -> Result<Material> {
    let (base_colour, emission) = (file.finite()?, file.finite()?);
    let [metal, roughness, normal_scale, occlusion_strength] = file.finite()?;
    let mut material = Material {
        base_colour,
        emission,
        metal,
        roughness,
        normal_scale,
        occlusion_strength,
        alpha_cutoff: file.optional(Cursor::finite)?,
        toksvig: file.flag()?,
        double_sided: file.flag()?,
        unlit: file.flag()?,
        ..Material::default()
    };
    for slot in &mut material.maps {
        *slot = file.optional(|file| map(file, textures))?;
    }
    Ok(material)
}

fn map(file: &mut Cursor, textures: &[Arc<Texture>]) -> Result<Map> {
    Ok(Map {
        texture: file.pick(textures)?,
        sampler: Sampler {
            wrap: [file.pick(&WRAPS)?, file.pick(&WRAPS)?],
            magnify: file.pick(&FILTERS)?,
            minify: file.pick(&FILTERS)?,
            mips: file.pick(&MIPS)?,
        },
        uv_set: file.pick(&[0, 1])?,
        transform: file.finite()?,
    })
}

fn level(file: &mut Cursor, bakes: &[Arc<Bake>], reel: &Reel) -> Result<Level> {
    let (bake, error, mesh) = (file.pick(bakes)?, file.finite::<f32>()?, mesh(file)?);
    file.require(error >= 0.0, "has a level whose error is negative")?;
    let (influences, vertices): (Vec<Influence>, _) = (file.list()?, mesh.positions.len());
    let deform = match &*bake {
        Bake::Bones(bones) => {
            let per_frame = bones.len() / reel.frames();
            file.require(
                bones.len() == per_frame * reel.frames(),
                "has other frames than its bake",
            )?;
            limits::BONES.check(per_frame)?;
            file.require(influences.len() == vertices, "hasn't one set of weights to a vertex")?;
            let has_bones = |it: &Influence| it.joints.iter().all(|&it| (it as usize) < per_frame);
            file.require(influences.iter().all(has_bones), "follows a bone that its bake lacks")?;
            file.require(influences.iter().all(is_normalised), "has weights that don't sum to 1")?;
            Deform::Bones(Arc::new(Rigging { influences, morphs: Vec::new() }), bake)
        }
        Bake::Vertices(records) => {
            let expected = vertices as u64 * reel.frames() as u64;
            file.require(records.len() as u64 == expected, "has other frames than its bake")?;
            file.require(influences.is_empty(), "has weights but no bones")?;
            Deform::Vertices(bake)
        }
    };
    Ok(Level { mesh: Arc::new(mesh), deform, error })
}

fn mesh(file: &mut Cursor) -> Result<Mesh> {
    let mesh = Mesh { positions: file.list()?, attributes: file.list()?, indices: file.list()? };
    let (vertices, (triangles, rest)) = (mesh.positions.len(), mesh.indices.as_chunks::<3>());
    limits::VERTICES.check(vertices)?;
    limits::TRIANGLES.check(triangles.len())?;
    file.require(mesh.attributes.len() == vertices, "hasn't one set of attributes to a vertex")?;
    file.require(!triangles.is_empty() && rest.is_empty(), "has no whole number of triangles")?;
    let has_corners = mesh.indices.iter().all(|&index| (index as usize) < vertices);
    file.require(has_corners, "has a triangle on a vertex that isn't there")?;
    file.within(REACH, &mesh.positions)?;
    file.within(f32::MAX, &mesh.attributes)?;
    Ok(mesh)
}

fn is_normalised(influence: &Influence) -> bool {
    let sum: f64 = followed(influence).map(|(_, weight)| weight).sum();
    influence.weights.is_sorted_by(|a, b| a >= b)
        && influence.weights.iter().all(|&weight| weight >= 0.0)
        && (sum - 1.0).abs() <= WEIGHT_TOLERANCE
}
