//! Reads one primitive: its triangles, lines or points, and the vertices that they use.

use std::rc::Rc;

use twinpass_frame::Attributes;

use super::accessor::{Accessors, Floats};
use super::error::{Defect, Result, Within, refuse};
use super::material::Needs;
use super::nodes::check_reach;
use super::schema::{Document, Id, Primitive};
use super::surface::{Surface, Vertex, wide};
use super::topology::Topology;
use super::wires;
use crate::Bounds;

/// Reads the primitives of one document.
pub struct Reader<'a> {
    document: &'a Document,
    pub accessors: Accessors<'a>,
    /// Each vertex's new index. All `None` between primitives, so that a small primitive in a
    /// large shared accessor costs only its own size.
    renumbered: Vec<Option<u32>>,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document, accessors: Accessors<'a>) -> Self {
        Self { document, accessors, renumbered: Vec::new() }
    }

    /// Holds a primitive that isn't drawn to the same rules for positions and indices.
    pub fn check(&mut self, primitive: &Primitive) -> Result<()> {
        let Some(positions) = self.attribute(primitive, "POSITION", &["VEC3"])? else {
            return Ok(());
        };
        let indices = primitive.indices.map(|id| self.accessors.indices(id, positions.count()));
        indices.transpose().map(drop).within(|| "indices")
    }

    /// The surface of a primitive that has been [measured](Topology::measure) and is drawn.
    pub fn read(
        &mut self,
        primitive: &Primitive,
        topology: Topology,
        needs: Needs,
        skinned: bool,
    ) -> Result<Surface> {
        let Some(positions) = self.attribute(primitive, "POSITION", &["VEC3"])? else {
            refuse!("it has no POSITION");
        };
        let normals = self.attribute(primitive, "NORMAL", &["VEC3"])?;
        let tangents = self.attribute(primitive, "TANGENT", &["VEC4", "VEC3"])?;
        let colours = self.attribute(primitive, "COLOR_0", &["VEC3", "VEC4"])?;
        let mut uv_set = |place: usize| {
            let name = format!("TEXCOORD_{}", needs.uv_sets[place].unwrap_or(place));
            self.attribute(primitive, &name, &["VEC2"])
        };
        let uv_sets = [uv_set(0)?, uv_set(1)?];

        let corners = match primitive.indices {
            Some(id) => self.accessors.indices(id, positions.count()).within(|| "indices")?,
            None => (0..positions.count() as u32).collect(),
        };
        let triangles = topology.measure(self.document, primitive)?;
        self.accessors.budget.spend(triangles, size_of::<[u32; 3]>())?;
        let mut indices = topology.join(corners);
        let used = self.renumber(&mut indices, positions.count());
        // glTF has tangents ignored where there are no normals.
        let has_tangents = normals.is_some() && tangents.is_some();
        let tangents_from = needs.normal_map.filter(|_| !has_tangents && !topology.is_wire());
        let most_vertices = if topology.is_wire() {
            indices.len() / 2 * wires::VERTICES
        } else if normals.is_none() || tangents_from.is_some() {
            // Making normals or tangents may take any corner apart from the rest.
            indices.len()
        } else {
            used.len()
        };
        self.accessors.budget.spend(most_vertices, size_of::<Vertex>())?;
        let rigging = self.rigging(primitive, skinned, &used, most_vertices)?;

        let vertex = |(&at, number): (&u32, u32)| Vertex {
            source: if rigging.is_some() { number } else { 0 },
            position: positions.get(at),
            attributes: Attributes {
                normal: normals.as_ref().map_or([0.0; 3], |it| it.get(at)),
                tangent: tangents.as_ref().map_or([0.0; 4], |it| it.get(at)),
                uv: uv_sets.each_ref().map(|set| set.as_ref().map_or([0.0; 2], |it| it.get(at))),
                colour: colours.as_ref().map_or([1.0; 4], |it| {
                    let colour = it.get_or(at, [it.full_scale; 4]);
                    colour.map(|channel| (channel / it.full_scale).clamp(0.0, 1.0))
                }),
            },
        };
        let vertices = used.iter().zip(0..).map(vertex).collect();
        let has_normals = normals.is_some();
        let points = used.iter().map(|&at| wide(&positions.get::<3>(at)));
        check_reach(points.clone().flat_map(|point| point.to_array()), "a vertex")?;
        Ok(Surface {
            bounds: Bounds::of(points),
            vertices,
            indices,
            topology,
            has_normals,
            tangents_from,
            rigging,
            most_vertices,
        })
    }

    /// The attribute called `name`, if the primitive has it.
    pub fn attribute(
        &mut self,
        primitive: &Primitive,
        name: &str,
        shapes: &[&str],
    ) -> Result<Option<Rc<Floats>>> {
        let id = primitive.attributes.get(name).copied();
        let is_stored = |id: Id| self.document.accessors[id].buffer_view.is_some();
        // With no fallback beside the compressed data, this would read as zeros.
        if primitive.extensions.draco.is_some() && id.is_some_and(|id| !is_stored(id)) {
            return Err(Defect::RequiredExtension("KHR_draco_mesh_compression".into()).into());
        }
        id.map(|id| self.per_vertex(primitive, name, id, shapes)).transpose()
    }

    /// An accessor that has one element for each of the primitive's positions.
    pub fn per_vertex(
        &mut self,
        primitive: &Primitive,
        name: &str,
        id: Id,
        shapes: &[&str],
    ) -> Result<Rc<Floats>> {
        let [count, positions] =
            [id, primitive.attributes["POSITION"]].map(|it| self.document.accessors[it].count.0);
        if count != positions {
            refuse!("{name} has a count of {count}, but the primitive's POSITION of {positions}");
        }
        self.accessors.floats(id, shapes).within(|| name)
    }

    /// Numbers the vertices in order of first use, and gives the old number of each.
    fn renumber(&mut self, indices: &mut [u32], vertices: usize) -> Vec<u32> {
        self.renumbered.resize(self.renumbered.len().max(vertices), None);
        let mut used = Vec::new();
        for index in indices {
            *index = *self.renumbered[*index as usize].get_or_insert_with(|| {
                used.push(*index);
                used.len() as u32 - 1
            });
        }
        used.iter().for_each(|&old| self.renumbered[old as usize] = None);
        used
    }
}
