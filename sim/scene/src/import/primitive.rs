//! Reads one primitive: its triangles, and the vertices that they use.

use std::rc::Rc;

use twinpass_frame::Attributes;

use super::accessor::{Accessors, Floats};
use super::error::{Defect, Result, Within, refuse};
use super::limits;
use super::material::Needs;
use super::schema::{Document, Primitive, Whole};
use super::skin::{Influences, Pose};
use super::surface::{Surface, Vertex};

/// How a primitive's vertices are joined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
    Strip,
    Fan,
}

impl Topology {
    pub fn of(primitive: &Primitive) -> Result<Self> {
        Ok(match primitive.mode.map(|Whole(mode)| mode) {
            Some(0) => Self::Points,
            Some(1..=3) => Self::Lines,
            Some(4) | None => Self::Triangles,
            Some(5) => Self::Strip,
            Some(6) => Self::Fan,
            Some(other) => refuse!("{other} isn't a mode of primitive"),
        })
    }

    /// The count of triangles, from the JSON alone, once the primitive is known to fit its limits.
    pub fn measure(self, document: &Document, primitive: &Primitive) -> Result<usize> {
        let corners = corners(document, primitive);
        let triangles = match self {
            Self::Points | Self::Lines => return Ok(0),
            Self::Triangles => corners / 3,
            Self::Strip | Self::Fan => corners.saturating_sub(2),
        };
        let vertices = primitive.attributes.get("POSITION").map(|&id| document.accessors[id].count);
        limits::VERTICES.check(vertices.unwrap_or_default().0).within(|| "POSITION")?;
        limits::TRIANGLES.check(triangles)?;
        if !primitive.attributes.contains_key("NORMAL") {
            limits::FLAT_VERTICES.check(3 * triangles)?;
        }
        if self == Self::Triangles && corners != 3 * triangles {
            refuse!("a count of {corners} corners isn't a whole number of triangles");
        }
        Ok(triangles)
    }

    pub fn why_not_drawn(self, document: &Document, primitive: &Primitive) -> Option<&'static str> {
        match self {
            Self::Points => Some("points aren't drawn yet"),
            Self::Lines => Some("lines aren't drawn yet"),
            _ if corners(document, primitive) < 3 => {
                Some("a primitive with no POSITION or no triangle is left out")
            }
            _ => None,
        }
    }

    /// Three indices for each triangle, in the order that glTF gives strips and fans.
    fn triangulate(self, corners: Vec<u32>) -> Vec<u32> {
        let runs = corners.windows(3);
        match self {
            Self::Strip => runs
                .enumerate()
                .flat_map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]])
                .collect(),
            Self::Fan => runs.flat_map(|it| [it[1], it[2], corners[0]]).collect(),
            _ => corners,
        }
    }
}

/// How many vertices the primitive lists, counting repeats.
fn corners(document: &Document, primitive: &Primitive) -> usize {
    let positions = primitive.attributes.get("POSITION");
    positions.map_or(0, |&all| document.accessors[primitive.indices.unwrap_or(all)].count.0)
}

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
        pose: Option<&Pose>,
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
        self.accessors
            .budget
            .spend(topology.measure(self.document, primitive)?, size_of::<[u32; 3]>())?;
        let mut indices = topology.triangulate(corners);
        let used = self.renumber(&mut indices, positions.count());
        // Without normals, or without the tangents that a map needs, any corner may come apart.
        let splits = normals.is_none() || (tangents.is_none() && needs.normal_map.is_some());
        let most_vertices = if splits { indices.len() } else { used.len() };
        self.accessors.budget.spend(most_vertices, size_of::<Vertex>())?;

        let vertex = |&at: &u32| Vertex {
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
        let mut vertices: Vec<Vertex> = used.iter().map(vertex).collect();
        if let Some(pose) = pose {
            let influences = self.influences(primitive)?;
            for (vertex, &at) in vertices.iter_mut().zip(&used) {
                pose.apply(vertex, at, &influences)?;
            }
        }
        // glTF has tangents ignored where there are no normals.
        let has_tangents = normals.is_some() && tangents.is_some();
        let tangents_from = needs.normal_map.filter(|_| !has_tangents);
        Surface::new(vertices, indices, normals.is_none(), tangents_from)
    }

    /// The attribute called `name`, which has one element for each position.
    fn attribute(
        &mut self,
        primitive: &Primitive,
        name: &str,
        shapes: &[&str],
    ) -> Result<Option<Rc<Floats>>> {
        let Some(&id) = primitive.attributes.get(name) else { return Ok(None) };
        let accessors = &self.document.accessors;
        // With no fallback beside the compressed data, this would read as zeros.
        if primitive.extensions.draco.is_some() && accessors[id].buffer_view.is_none() {
            return Err(Defect::RequiredExtension("KHR_draco_mesh_compression".into()).into());
        }
        let (count, positions) = (accessors[id].count.0, primitive.attributes["POSITION"]);
        if count != accessors[positions].count.0 {
            refuse!(
                "{name} has a count of {count}, but POSITION of {}",
                accessors[positions].count.0
            );
        }
        self.accessors.floats(id, shapes).map(Some).within(|| name)
    }

    fn influences(&mut self, primitive: &Primitive) -> Result<Vec<Influences>> {
        let mut sets = Vec::new();
        loop {
            let [joints, weights] = ["JOINTS", "WEIGHTS"].map(|it| format!("{it}_{}", sets.len()));
            let Some(joints) = self.attribute(primitive, &joints, &["VEC4"])? else {
                return Ok(sets);
            };
            let Some(weights) = self.attribute(primitive, &weights, &["VEC4"])? else {
                refuse!("it has JOINTS_{} but no {weights}", sets.len());
            };
            limits::JOINT_SETS.check(sets.len() + 1)?;
            sets.push(Influences { joints, weights });
        }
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
