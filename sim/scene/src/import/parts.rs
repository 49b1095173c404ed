//! Walks the scene, reading each distinct surface once and noting everywhere that it stands.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DVec3};

use super::accessor::Accessors;
use super::error::{Result, Within};
use super::limits;
use super::material::{Materials, Needs};
use super::nodes::{Tree, check_reach};
use super::omissions::Topics;
use super::primitive::{Reader, Topology};
use super::schema::{Document, Id};
use super::skin::Pose;
use super::surface::Surface;

/// What a scene draws.
#[derive(Default)]
pub struct Parts {
    /// Each with the label of the first primitive that has it.
    pub surfaces: Vec<(String, Surface)>,
    pub placements: Vec<Placement>,
    /// The warnings about meshes.
    pub topics: Topics,
}

/// An object whose mesh and material aren't finished.
pub struct Placement {
    /// An index into [`Parts::surfaces`].
    pub surface: usize,
    pub material: Option<Id>,
    pub world_from_model: DAffine3,
}

/// A mesh in the scene.
struct Instance {
    node: Option<Id>,
    mesh: Id,
    skin: Option<Id>,
    world_from_model: DAffine3,
}

/// All that a surface depends on. glTF repeats a mesh to give it another material, so two
/// primitives are the same surface if they use the same accessors in the same way.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Recipe<'a> {
    attributes: &'a BTreeMap<String, Id>,
    indices: Option<Id>,
    topology: Topology,
    needs: Needs,
    skin: Option<Id>,
}

impl Parts {
    pub fn gather(
        document: &Document,
        tree: &Tree,
        accessors: Accessors,
        materials: &mut Materials,
    ) -> Result<Self> {
        let instances = instances(document, tree);
        check_size(document, &instances)?;

        let (mut parts, mut reader) = (Self::default(), Reader::new(document, accessors));
        let (mut poses, mut known, mut seen) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
        for instance in &instances {
            let is_first = seen.insert(instance.mesh);
            for (index, primitive) in document.meshes[instance.mesh].primitives.iter().enumerate() {
                let label = || document.primitive_label(instance.mesh, index);
                let topology = Topology::of(primitive).within(label)?;
                if let Some(reason) = topology.why_not_drawn(document, primitive) {
                    if is_first {
                        reader.check(primitive).within(label)?;
                        parts.topics.note(reason, instance.mesh);
                    }
                    continue;
                }
                let needs = materials.request(primitive.material)?;
                let (attributes, indices) = (&primitive.attributes, primitive.indices);
                for name in needs.uv_sets.iter().flatten().map(|set| format!("TEXCOORD_{set}")) {
                    if !attributes.contains_key(&name) {
                        let topic = format!("a texture needs {name}, which is taken as zero");
                        parts.topics.note(topic, instance.mesh);
                    }
                }

                let skin = instance.skin.filter(|_| attributes.contains_key("JOINTS_0"));
                if let Some(skin) = skin.filter(|skin| !poses.contains_key(skin)) {
                    let pose = Pose::at_rest(&document.skins[skin], tree, &mut reader.accessors);
                    poses.insert(skin, pose.within(|| document.skins.label(skin))?);
                }
                let pose = skin.map(|skin| &poses[&skin]);

                let recipe = Recipe { attributes, indices, topology, needs, skin };
                let surface = *known.entry(recipe).or_insert(parts.surfaces.len());
                if surface == parts.surfaces.len() {
                    let read = reader.read(primitive, topology, needs, pose).within(label)?;
                    parts.surfaces.push((label(), read));
                }
                // glTF ignores the transform of a skinned mesh's own node.
                let world_from_model =
                    pose.map_or(instance.world_from_model, Pose::world_from_model);
                let placement =
                    Placement { surface, material: primitive.material, world_from_model };
                let placed = parts.place(placement).within(label);
                match instance.node {
                    Some(node) => placed.within(|| document.nodes.label(node))?,
                    None => placed?,
                }
            }
        }
        Ok(parts)
    }

    fn place(&mut self, placement: Placement) -> Result<()> {
        let DAffine3 { matrix3, translation } = placement.world_from_model;
        let reach: DVec3 = self.surfaces[placement.surface].1.reach_m;
        check_reach((matrix3.abs() * reach + translation.abs()).to_array(), "a vertex")?;
        self.placements.push(placement);
        Ok(())
    }
}

/// A file with no nodes is a library of meshes, and each of those is shown at the origin.
fn instances(document: &Document, tree: &Tree) -> Vec<Instance> {
    if document.nodes.is_empty() {
        let world_from_model = DAffine3::IDENTITY;
        let alone = |mesh| Instance { node: None, mesh, skin: None, world_from_model };
        return document.meshes.ids().map(alone).collect();
    }
    let instance = |&id: &Id| {
        let (node, world_from_model) = (&document.nodes[id], tree.world_from(id));
        Some(Instance { node: Some(id), mesh: node.mesh?, skin: node.skin, world_from_model })
    };
    tree.shown.iter().filter_map(instance).collect()
}

/// A small file can draw a large mesh a great many times, so the counts are totalled first.
fn check_size(document: &Document, instances: &[Instance]) -> Result<()> {
    let primitives = |instance: &Instance| &document.meshes[instance.mesh].primitives;
    limits::OBJECTS.check(instances.iter().map(|it| primitives(it).len() as u64).sum::<u64>())?;
    let mut triangles = 0;
    for instance in instances {
        for (index, primitive) in primitives(instance).iter().enumerate() {
            let counted = Topology::of(primitive).and_then(|it| it.measure(document, primitive));
            triangles += counted.within(|| document.primitive_label(instance.mesh, index))? as u64;
        }
    }
    limits::DRAWN_TRIANGLES.check(triangles)
}
