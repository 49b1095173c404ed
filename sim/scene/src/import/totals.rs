//! A small file can ask for a great deal, so what its JSON declares is totalled before any is read.

use std::collections::{BTreeMap, BTreeSet};

use super::error::{Result, Within};
use super::limits::{self, Budget};
use super::schema::{Document, Id, Primitive};
use super::surface::Vertex;
use super::topology::Topology;

/// `meshes` has a mesh once for each time that it is drawn.
pub fn check(
    document: &Document,
    meshes: impl Iterator<Item = Id> + Clone,
    budget: &Budget,
) -> Result<()> {
    let primitives = |mesh: Id| &document.meshes[mesh].primitives;
    limits::OBJECTS.check(meshes.clone().map(|it| primitives(it).len() as u64).sum::<u64>())?;
    let (mut all_triangles, mut targets) = (0, 0);
    let (mut seen, mut surfaces, mut vectors) = (BTreeSet::new(), BTreeMap::new(), BTreeSet::new());
    for mesh in meshes {
        let is_first = seen.insert(mesh);
        for (index, primitive) in primitives(mesh).iter().enumerate() {
            let label = || document.primitive_label(mesh, index);
            let topology = Topology::of(primitive).within(label)?;
            let triangles = topology.measure(document, primitive).within(label)?;
            all_triangles += triangles as u64;
            targets += primitive.targets.len() as u64;
            if is_first && triangles > 0 {
                let Primitive { attributes, indices, .. } = primitive;
                surfaces.insert((attributes, indices), least_bytes(primitive, topology, triangles));
                let read = ["POSITION", "NORMAL", "TANGENT", "COLOR_0"];
                vectors.extend(read.iter().filter_map(|&name| attributes.get(name)));
            }
        }
    }
    limits::DRAWN_TRIANGLES.check(all_triangles)?;
    limits::POSED_JOINTS.check(targets)?;
    let decoded = |&id: &Id| document.accessors[id].count.0.saturating_mul(size_of::<[f32; 3]>());
    budget.foresee(surfaces.into_values().chain(vectors.into_iter().map(decoded)))
}

/// What a primitive's surface takes, whatever its indices turn out to be.
fn least_bytes(primitive: &Primitive, topology: Topology, triangles: usize) -> usize {
    let vertices = match (primitive.attributes.contains_key("NORMAL"), primitive.indices) {
        _ if topology.is_wire() => 0,
        (false, _) => 3 * triangles,
        (true, None) => triangles,
        (true, Some(_)) => 0,
    };
    triangles * size_of::<[u32; 3]>() + vertices * size_of::<Vertex>()
}
