//! Sorts a scene's things into batches when it is loaded. Things of one batch can share a draw.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use twinpass_frame::uniforms::Paint;
use twinpass_frame::{Deform, Material, Mesh, Texture};
use xxhash_rust::xxh3::Xxh3;

use crate::{Bounds, Detail, Level, Moment, Object, Scene};

/// One shape in one paint.
#[derive(Debug)]
pub(super) struct Batch {
    pub detail: Arc<Detail>,
    pub material: Arc<Material>,
    /// Round the mesh at rest.
    pub bounds: Bounds,
}

#[derive(Debug, Default)]
pub(super) struct Batches {
    /// In the order of each one's first member.
    pub list: Vec<Batch>,
    /// Each thing's place in that list, in the order of their ids.
    pub numbers: Vec<u32>,
}

#[derive(PartialEq, Eq, Hash)]
enum Form {
    /// An object's mesh is known by its contents, so that copies made apart still batch.
    Mesh { hash: u128, levels: usize, sways: bool },
    /// What is rigged is known by its address.
    Rigged(usize),
}

impl Batches {
    pub fn new(scene: &Scene) -> Self {
        let (mut batches, mut known) = (Self::default(), HashMap::new());
        let (mut meshes, mut materials, mut textures) = Default::default();
        let mut add = |form, material: &Arc<Material>, detail: &dyn Fn() -> Arc<Detail>| {
            let paint = hash_once(&mut materials, material, |it| hash_material(it, &mut textures));
            batches.numbers.push(*known.entry((form, paint)).or_insert_with(|| {
                let detail = detail();
                let bounds = Bounds::of_positions(&detail.levels[0].mesh.positions);
                batches.list.push(Batch { detail, material: material.clone(), bounds });
                batches.list.len() as u32 - 1
            }));
        };
        for object in &scene.objects {
            let form = Form::Mesh {
                hash: hash_once(&mut meshes, &object.mesh, hash_mesh),
                levels: object.detail.as_ref().map_or(1, |detail| detail.levels.len()),
                sways: object.pliancy != 0.0,
            };
            add(form, &object.material, &|| Arc::new(detail_of(object)));
        }
        let rigged = |detail: &Arc<Detail>| Form::Rigged(Arc::as_ptr(detail).addr());
        // Kept until the end, so that no address is used twice.
        let poses: Vec<_> = scene.figures.iter().map(|it| it.pose(&Moment::default())).collect();
        for part in poses.iter().flat_map(|pose| &pose.parts) {
            add(rigged(&part.detail), &part.material, &|| part.detail.clone());
        }
        for crowd in &scene.crowds {
            let (detail, material) = (&crowd.character.detail, &crowd.character.material);
            crowd.members.iter().for_each(|_| add(rigged(detail), material, &|| detail.clone()));
        }
        // No two tiles are alike, so their maps needn't be hashed.
        for tile in scene.ground.iter().flat_map(|ground| &ground.tiles) {
            let detail = Arc::new(Detail::single(tile.mesh.clone(), Deform::Terrain));
            batches.numbers.push(batches.list.len() as u32);
            batches.list.push(Batch {
                detail,
                material: tile.material.clone(),
                bounds: tile.bounds,
            });
        }
        batches
    }
}

fn detail_of(object: &Object) -> Detail {
    let deform = if object.pliancy == 0.0 { Deform::Rigid } else { Deform::Swaying };
    let Some(Detail { levels, light }) = object.detail.as_deref() else {
        return Detail::single(object.mesh.clone(), deform);
    };
    let levels = levels.iter().map(|level| Level { deform: deform.clone(), ..level.clone() });
    Detail { levels: levels.collect(), light: *light }
}

fn hash_once<T>(
    known: &mut HashMap<usize, u128>,
    asset: &Arc<T>,
    hash: impl FnOnce(&T) -> u128,
) -> u128 {
    *known.entry(Arc::as_ptr(asset).addr()).or_insert_with(|| hash(asset))
}

fn digest(parts: impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    parts.hash(&mut hasher);
    hasher.digest128()
}

fn hash_mesh(Mesh { positions, attributes, indices }: &Mesh) -> u128 {
    let floats: [&[u8]; 2] = [bytemuck::cast_slice(positions), bytemuck::cast_slice(attributes)];
    digest((floats, indices))
}

fn hash_material(material: &Material, textures: &mut HashMap<usize, u128>) -> u128 {
    let maps = material.maps.each_ref().map(|map| {
        let hash = |Texture { size, texels }: &Texture| digest((size, texels));
        map.as_ref().map(|map| (hash_once(textures, &map.texture, hash), map.sampler))
    });
    let state = (material.alpha_cutoff.is_some(), material.blended, material.double_sided);
    digest((bytemuck::bytes_of(&Paint::from(material)), state, maps))
}
