//! Walks the scene, reading each distinct surface once and noting everywhere that it stands.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DAffine3;
use rayon::prelude::*;
use twinpass_frame::{Deform, Material};

use super::accessor::Accessors;
use super::error::{Defect, Result, Within};
use super::material::{Materials, Needs};
use super::nodes::{Tree, check_reach};
use super::omissions::Topics;
use super::primitive::Reader;
use super::rigging::{self, MORPHED};
use super::schema::{Document, Id, Primitive};
use super::surface::Surface;
use super::topology::Topology;
use super::{Purpose, limits, totals};
use crate::animation::{Part, Shape, Skeleton};
use crate::{Bounds, Detail};

/// What a scene draws.
#[derive(Default)]
pub struct Parts {
    pub drafts: Vec<Draft>,
    pub placements: Vec<Placement>,
    pub skeletons: Vec<Skeleton>,
    /// The warnings about meshes.
    pub topics: Topics,
}

/// A shape that isn't finished.
pub struct Draft {
    /// That of the first primitive that has it.
    label: String,
    pub surface: Surface,
    /// How much it is enlarged where it first stands.
    scale: f64,
    /// The greatest joint that a vertex follows.
    last_joint: usize,
}

/// A part whose shape and material aren't finished.
pub struct Placement {
    /// An index into [`Parts::drafts`].
    pub draft: usize,
    material: Option<Id>,
    /// As the tree numbers them.
    pub node: usize,
    /// An index into [`Parts::skeletons`].
    pub skeleton: Option<usize>,
    /// Where it stands at rest. For a skinned part, that is by its first joint alone.
    bounds: Bounds,
}

/// All that a surface depends on. glTF repeats a mesh to give it another material, so two
/// primitives are the same surface if they use the same accessors in the same way.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Recipe<'a> {
    attributes: &'a BTreeMap<String, Id>,
    targets: &'a [BTreeMap<String, Id>],
    indices: Option<Id>,
    topology: Topology,
    needs: Needs,
    skinned: bool,
    /// A wire is as thick wherever it stands, so it depends on its scale, here in half octaves.
    scale: Option<i32>,
}

/// The state of one walk.
struct Walk<'a, 'b> {
    document: &'a Document,
    tree: &'b Tree,
    reader: Reader<'a>,
    parts: Parts,
    drafts: BTreeMap<Recipe<'a>, usize>,
    skeletons: BTreeMap<Id, usize>,
}

impl Parts {
    pub fn gather<'a>(
        document: &'a Document,
        tree: &Tree,
        purpose: Purpose,
        accessors: Accessors<'a>,
        materials: &mut Materials,
    ) -> Result<Self> {
        let nodes = if purpose == Purpose::Editing { &tree.ids } else { &tree.shown };
        let instances = nodes.iter().filter_map(|&id| Some((id, document.nodes[id].mesh?)));
        totals::check(document, instances.clone().map(|(_, mesh)| mesh), accessors.budget)?;

        let (reader, parts) = (Reader::new(document, accessors), Self::default());
        let (drafts, skeletons, mut seen) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
        let mut walk = Walk { document, tree, reader, parts, drafts, skeletons };
        for (node, mesh) in instances {
            let is_first = seen.insert(mesh);
            for (index, primitive) in document.meshes[mesh].primitives.iter().enumerate() {
                let label = || document.primitive_label(mesh, index);
                let topology = Topology::of(primitive).within(label)?;
                if topology.count(document, primitive) == 0 {
                    if is_first {
                        walk.reader.check(primitive).within(label)?;
                        let topic = "a primitive with no POSITION or too few vertices is left out";
                        walk.parts.topics.note(topic, mesh);
                    }
                    continue;
                }
                let needs = materials.request(primitive.material)?;
                if is_first {
                    omissions(primitive, needs).for_each(|it| walk.parts.topics.note(it, mesh));
                }
                walk.place(node, primitive, topology, needs, label)?;
            }
        }
        walk.parts.check_posed_size()?;
        Ok(walk.parts)
    }

    /// Round all of them at rest, roughly.
    pub fn bounds(&self) -> Bounds {
        self.placements.iter().map(|it| it.bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// Takes the slow steps, which are making tangents and levels of detail.
    pub fn finish(
        self,
        materials: &BTreeMap<Option<Id>, Arc<Material>>,
        purpose: Purpose,
    ) -> Result<Vec<Part>> {
        // A lone point has no extent to go by.
        let extent_m = Some(2.0 * self.bounds().half_size().max_element()).filter(|&it| it > 0.0);
        // glTF has points and lines unlit, unless they have normals.
        let is_unlit = |it: &Draft| it.surface.topology.is_wire() && !it.surface.has_normals;
        let are_unlit: Vec<_> = self.drafts.iter().map(is_unlit).collect();
        let shapes =
            self.drafts.into_par_iter().map(|it| it.finish(extent_m.unwrap_or(1.0), purpose));
        // Gathered in order, so that which error is reported doesn't depend on the threads.
        let shapes = shapes.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?;

        let mut unlit = BTreeMap::new();
        let part = |Placement { draft, material: id, node, skeleton, .. }| {
            let mut material = &materials[&id];
            if are_unlit[draft] {
                let made = || Arc::new(Material { unlit: true, ..Material::clone(material) });
                material = unlit.entry(id).or_insert_with(made);
            }
            Part { node, skeleton, shape: shapes[draft].clone(), material: material.clone() }
        };
        Ok(self.placements.into_iter().map(part).collect())
    }

    /// Instances share their triangles, but each is posed apart.
    fn check_posed_size(&self) -> Result<()> {
        let (mut vertices, mut joints) = (0, 0);
        for placement in &self.placements {
            let surface = &self.drafts[placement.draft].surface;
            let Some(rigging) = &surface.rigging else { continue };
            vertices += surface.most_vertices as u64;
            joints += (rigging.morphs.len() / rigging.influences.len()) as u64;
            joints += placement.skeleton.map_or(1, |it| self.skeletons[it].joints.len()) as u64;
        }
        limits::POSED_VERTICES.check(vertices).and(limits::POSED_JOINTS.check(joints))
    }
}

impl Draft {
    fn finish(self, extent_m: f64, purpose: Purpose) -> Result<Arc<Shape>> {
        let is_wire = self.surface.topology.is_wire();
        let extent = (extent_m / self.scale).min(limits::REACH_M);
        let shape = self.surface.into_shape(extent).within(|| self.label)?;
        // A wire is too thin for lighter levels, and those of what bends must wait for its rig.
        if is_wire || shape.rigging().is_some() || purpose != Purpose::Drawing {
            return Ok(Arc::new(shape));
        }
        Ok(Arc::new(shape.with_detail(Detail::new(shape.mesh().clone(), |_| Deform::Rigid))))
    }
}

impl<'a> Walk<'a, '_> {
    fn place(
        &mut self,
        id: Id,
        primitive: &'a Primitive,
        topology: Topology,
        needs: Needs,
        label: impl Fn() -> String + Copy,
    ) -> Result<()> {
        let Primitive { attributes, targets, indices, material, .. } = primitive;
        let (nodes, node) = (&self.document.nodes, self.tree.number(id));
        let skin = nodes[id].skin.filter(|_| attributes.contains_key("JOINTS_0"));
        let skeleton = skin.map(|skin| self.skeleton(skin)).transpose()?;
        let joints = skeleton.map(|it| &self.parts.skeletons[it].joints);
        let world_from_mesh = joints.map_or(self.tree.world_from_node[node], |joints| {
            self.tree.world_from_node[joints[0].node] * joints[0].joint_from_mesh
        });

        let (scale, skinned) = (greatest_scale(world_from_mesh), skin.is_some());
        let step = topology.is_wire().then(|| (2.0 * libm::log2(scale)).round() as i32);
        let indices = *indices;
        let recipe = Recipe { attributes, targets, indices, topology, needs, skinned, scale: step };
        let drafts = &mut self.parts.drafts;
        let draft = *self.drafts.entry(recipe).or_insert(drafts.len());
        if draft == drafts.len() {
            let surface = self.reader.read(primitive, topology, needs, skinned).within(label)?;
            let influences = surface.rigging.iter().flat_map(|it| &it.influences);
            let last_joint = influences.flat_map(|it| it.joints).max().unwrap_or(0) as usize;
            drafts.push(Draft { label: label(), surface, scale, last_joint });
        }

        let (index, count) = (drafts[draft].last_joint, joints.map_or(1, Vec::len));
        let bounds = drafts[draft].surface.bounds.transformed(world_from_mesh);
        let checked = if index < count {
            check_reach(bounds.low.abs().max(bounds.high.abs()).to_array(), "a vertex")
        } else {
            Err(Defect::OutOfRange { what: "joint", index, count }.into())
        };
        checked.within(label).within(|| nodes.label(id))?;
        self.parts.placements.push(Placement {
            draft,
            material: *material,
            node,
            skeleton,
            bounds,
        });
        Ok(())
    }

    /// The place of a skin in [`Parts::skeletons`], where it is put if this is its first use.
    fn skeleton(&mut self, skin: Id) -> Result<usize> {
        let (skins, skeletons) = (&self.document.skins, &mut self.parts.skeletons);
        let place = *self.skeletons.entry(skin).or_insert(skeletons.len());
        if place == skeletons.len() {
            let read = rigging::skeleton(&skins[skin], self.tree, &mut self.reader.accessors);
            skeletons.push(read.within(|| skins.label(skin))?);
        }
        Ok(place)
    }
}

/// The length of the longest axis, or 1 where all have none, as before a clip grows them.
fn greatest_scale(DAffine3 { matrix3, .. }: DAffine3) -> f64 {
    let longest = (0..3).map(|axis| matrix3.col(axis).length()).fold(0.0, f64::max);
    if longest > 0.0 { longest } else { 1.0 }
}

/// What a primitive that is drawn asks for and doesn't get.
fn omissions(primitive: &Primitive, needs: Needs) -> impl Iterator<Item = String> {
    let has = |name: &str| primitive.attributes.contains_key(name);
    let uv_sets = needs.uv_sets.into_iter().flatten().map(|set| format!("TEXCOORD_{set}"));
    let lacking = (uv_sets.filter(move |name| !has(name)))
        .map(|name| format!("a texture needs {name}, which is taken as zero"));
    let mut morphed = primitive.targets.iter().flat_map(BTreeMap::keys);
    let unmorphed = (morphed.any(|name| !MORPHED.contains(&name.as_str())))
        .then_some("morph targets change only positions, normals and tangents");
    let weights = has("JOINTS_2").then_some("a vertex keeps only its eight greatest weights");
    lacking.chain(unmorphed.into_iter().chain(weights).map(String::from))
}
