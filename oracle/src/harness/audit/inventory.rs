//! All that a target draws, as one list, and the distinct assets in it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DAffine3;
use serde::Serialize;
use twinpass_frame::{Bake, Material, Mesh, Slides, Slot, Table, Texture};
use twinpass_scene::animation::Figure;
use twinpass_scene::crowd::Character;
use twinpass_scene::ship::Ship;
use twinpass_scene::{Bounds, Names, Object, Scene};
use twinpass_world::{Band, Spawn};
use xxhash_rust::xxh3::Xxh3;

use super::text::count;
use crate::harness::Target;

/// What a target is made of.
pub(super) struct Inventory<'a> {
    pub placed: Vec<Placed<'a>>,
    /// In the order of their first use. No two have the same contents.
    pub assets: Vec<Asset>,
    names: &'a Names,
    /// Each asset's place in `assets`, by the address of each of its copies.
    by_address: BTreeMap<usize, usize>,
    by_id: BTreeMap<(Kind, u128), usize>,
}

/// One mesh in one material, where it stands before anything has moved.
pub(super) struct Placed<'a> {
    pub mesh: &'a Mesh,
    pub material: &'a Material,
    /// The places of those two in [`Inventory::assets`]. What shares both shares a draw.
    pub batch: [usize; 2],
    pub world_from_model: DAffine3,
    /// How many there are. The walkers of a band have no places yet, so they count as one.
    pub count: u64,
    /// Whether it stays put, and `Scene::merge` would take it.
    pub can_merge: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Mesh,
    Material,
    Texture,
    /// A character's baked clips.
    Bake,
    Slides,
    /// A grade's lookup table, or lens dirt.
    Table,
}

/// One target's use of one asset.
pub(super) struct Asset {
    pub kind: Kind,
    /// Of its contents.
    pub hash: u128,
    pub bytes: u64,
    /// Its size, in words.
    pub about: String,
    /// What files call it.
    pub names: BTreeSet<String>,
    /// How many times it is held in memory.
    pub copies: u64,
    /// How many instances have it.
    pub uses: u64,
}

/// What is known of an asset from its contents alone.
struct Contents(Kind, u128, usize, String);

impl<'a> Inventory<'a> {
    pub fn of(target: &'a Target) -> Self {
        let (scenario, stage) = (target.scenario(), target.stage());
        let (placed, assets, by_address, by_id) = Default::default();
        let mut all = Self { placed, assets, names: &stage.names, by_address, by_id };
        match &scenario.ships[..] {
            // A ship file: its stage only shows its ship, and its match is only for `sim`.
            [spawn, ..] if !target.is_played => all.ship(&spawn.ship, DAffine3::IDENTITY),
            spawns => {
                all.stage(stage);
                for Spawn { ship, position, rotation, .. } in spawns {
                    all.ship(ship, DAffine3::from_rotation_translation(*rotation, *position));
                }
                scenario.bands.iter().for_each(|band| all.band(band));
            }
        }
        all
    }

    /// Its first name, or else the start of its hash.
    pub fn label(&self, asset: usize) -> String {
        let Asset { names, hash, .. } = &self.assets[asset];
        names.first().cloned().unwrap_or_else(|| short(*hash))
    }

    /// The place in [`assets`](Self::assets) of one that is used.
    pub fn number<T>(&self, asset: &Arc<T>) -> usize {
        self.by_address[&Arc::as_ptr(asset).addr()]
    }

    /// The box round each mesh that is used, by its place in [`assets`](Self::assets).
    pub fn mesh_bounds(&self) -> BTreeMap<usize, Bounds> {
        let meshes = BTreeMap::from_iter(self.placed.iter().map(|it| (it.batch[0], it.mesh)));
        meshes.into_iter().map(|(at, mesh)| (at, Bounds::of_positions(&mesh.positions))).collect()
    }

    fn stage(&mut self, stage: &'a Scene) {
        for (number, object) in stage.objects.iter().enumerate() {
            let can_merge = object.can_merge() && !stage.past.objects.contains_key(&number);
            self.object(object, DAffine3::IDENTITY, 1, None).can_merge = can_merge;
        }
        stage.figures.iter().for_each(|figure| self.figure(figure));
        for crowd in &stage.crowds {
            crowd
                .members
                .iter()
                .for_each(|it| self.baked(&crowd.character, it.world_from_model, 1));
        }
        if let Some(slides) = &stage.slides {
            self.note(slides, 1, None, of_slides);
        }
        if let Some(lut) = &stage.post.grading {
            self.note(lut.table(), 1, None, |it| of_table(it, "a grade"));
        }
        if let Some(dirt) = stage.post.bloom.as_ref().and_then(|it| it.dirt.as_ref()) {
            self.note(dirt.table(), 1, None, |it| of_table(it, "lens dirt"));
        }
    }

    fn figure(&mut self, figure: &'a Figure) {
        let (rig, rest) = (&figure.rig, figure.rig.posture([]));
        for part in &rig.parts {
            let figure_from_mesh = match part.skeleton {
                Some(skeleton) => rest.figure_from_mesh(&rig.skeletons[skeleton].joints[0]),
                None => rest.figure_from_node[part.node],
            };
            let place = figure.world_from_model * figure_from_mesh;
            self.place(part.shape.mesh(), &part.material, place, 1, None);
        }
    }

    fn ship(&mut self, ship: &'a Ship, world_from_ship: DAffine3) {
        for part in &ship.parts {
            let name = format!("{}#{}", ship.name, part.name);
            part.objects.iter().for_each(|it| _ = self.object(it, world_from_ship, 1, Some(&name)));
        }
    }

    fn band(&mut self, Band { character, count, centre, prop, .. }: &'a Band) {
        let (place, count) = (DAffine3::from_translation(*centre), u64::from(*count));
        self.baked(character, place, count);
        for object in prop.iter().flat_map(|prop| &prop.objects) {
            self.object(object, place, count, None);
        }
    }

    fn baked(&mut self, character: &'a Character, place: DAffine3, count: u64) {
        let (full, name) = (&character.detail.levels[0], Some(&*character.name));
        self.place(&full.mesh, &character.material, place, count, name);
        if let Some(bake) = full.deform.bake() {
            self.note(bake, count, name, of_bake);
        }
    }

    fn object(
        &mut self,
        object: &'a Object,
        carrier: DAffine3,
        count: u64,
        name: Option<&str>,
    ) -> &mut Placed<'a> {
        self.place(&object.mesh, &object.material, carrier * object.world_from_model, count, name)
    }

    /// `name` is for the mesh, if no file names that.
    fn place(
        &mut self,
        mesh: &'a Arc<Mesh>,
        material: &'a Arc<Material>,
        world_from_model: DAffine3,
        count: u64,
        name: Option<&str>,
    ) -> &mut Placed<'a> {
        let textures = material.maps.each_ref().map(|map| {
            let number = self.note(&map.as_ref()?.texture, count, None, of_texture);
            Some(self.assets[number].hash)
        });
        let batch = [
            self.note(mesh, count, name, of_mesh),
            self.note(material, count, None, |it| of_material(it, textures)),
        ];
        let can_merge = false;
        self.placed.push(Placed { mesh, material, batch, world_from_model, count, can_merge });
        self.placed.last_mut().expect("one was just added")
    }

    /// Counts uses of `asset`, and gives its number. Each copy is hashed once.
    fn note<T>(
        &mut self,
        asset: &Arc<T>,
        uses: u64,
        name: Option<&str>,
        contents: impl FnOnce(&T) -> Contents,
    ) -> usize {
        let Self { assets, names, by_address, by_id, .. } = self;
        let number = *by_address.entry(Arc::as_ptr(asset).addr()).or_insert_with(|| {
            let Contents(kind, hash, bytes, about) = contents(asset);
            let number = *by_id.entry((kind, hash)).or_insert_with(|| {
                let (bytes, names) = (bytes as u64, BTreeSet::new());
                assets.push(Asset { kind, hash, bytes, about, names, copies: 0, uses: 0 });
                assets.len() - 1
            });
            assets[number].copies += 1;
            assets[number].names.extend(names.of(asset).or(name).map(String::from));
            number
        });
        assets[number].uses += uses;
        number
    }
}

impl Placed<'_> {
    pub fn triangles(&self) -> u64 {
        self.mesh.indices.len() as u64 / 3
    }

    pub fn position(&self) -> [f64; 3] {
        self.world_from_model.translation.into()
    }
}

/// What an asset with no name is called.
pub(super) fn short(hash: u128) -> String {
    format!("#{:08x}", hash >> 96)
}

impl Contents {
    fn new(kind: Kind, parts: &[&[u8]], about: String) -> Self {
        let mut hasher = Xxh3::new();
        // The words hold the sizes, which tell one part from the next.
        hasher.update(about.as_bytes());
        parts.iter().for_each(|part| hasher.update(part));
        Self(kind, hasher.digest128(), parts.iter().map(|it| it.len()).sum(), about)
    }
}

fn of_mesh(Mesh { positions, attributes, indices }: &Mesh) -> Contents {
    use bytemuck::cast_slice as bytes;
    let about = count(indices.len() / 3, "triangle");
    Contents::new(Kind::Mesh, &[bytes(positions), bytes(attributes), bytes(indices)], about)
}

fn of_texture(Texture { size: [width, height], texels }: &Texture) -> Contents {
    Contents::new(Kind::Texture, &[bytemuck::cast_slice(texels)], format!("{width}x{height}"))
}

fn of_slides(slides: &Slides) -> Contents {
    let about = format!("{} of {}x{}", slides.layers().len(), slides.size[0], slides.size[1]);
    Contents::new(Kind::Slides, &[bytemuck::cast_slice(&slides.texels)], about)
}

fn of_table(Table(entries): &Table, about: &str) -> Contents {
    Contents::new(Kind::Table, &[bytemuck::cast_slice(entries)], about.into())
}

fn of_bake(bake: &Bake) -> Contents {
    let about = if matches!(bake, Bake::Bones(_)) { "by bone" } else { "by vertex" };
    Contents::new(Kind::Bake, &[bake.bytes()], about.into())
}

fn of_material(material: &Material, textures: [Option<u128>; Slot::ALL.len()]) -> Contents {
    let about = count(textures.iter().flatten().count(), "map");
    // Its debugging form has every field, whichever are added, and each float in full.
    let fields = format!("{material:?}{textures:?}");
    let Contents(kind, hash, _, about) = Contents::new(Kind::Material, &[fields.as_bytes()], about);
    Contents(kind, hash, 0, about)
}
