//! How a primitive's vertices are joined, and how much that makes.

use super::error::{Result, Within, refuse};
use super::schema::{Document, Primitive, Whole};
use super::{limits, wires};

/// A primitive's mode.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topology {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    Strip,
    Fan,
}

impl Topology {
    pub fn of(primitive: &Primitive) -> Result<Self> {
        Ok(match primitive.mode.map(|Whole(mode)| mode) {
            Some(0) => Self::Points,
            Some(1) => Self::Lines,
            Some(2) => Self::LineLoop,
            Some(3) => Self::LineStrip,
            Some(4) | None => Self::Triangles,
            Some(5) => Self::Strip,
            Some(6) => Self::Fan,
            Some(other) => refuse!("{other} isn't a mode of primitive"),
        })
    }

    /// Whether it has no area until [`wires`] gives it some.
    pub fn is_wire(self) -> bool {
        self < Self::Triangles
    }

    /// How many points, lines or triangles the primitive has.
    pub fn count(self, document: &Document, primitive: &Primitive) -> usize {
        let corners = corners(document, primitive);
        match self {
            Self::LineLoop if corners < 2 => 0,
            Self::Points | Self::LineLoop => corners,
            Self::Lines => corners / 2,
            Self::LineStrip => corners.saturating_sub(1),
            Self::Triangles => corners / 3,
            Self::Strip | Self::Fan => corners.saturating_sub(2),
        }
    }

    /// The count of triangles, from the JSON alone, once the primitive is known to fit its limits.
    pub fn measure(self, document: &Document, primitive: &Primitive) -> Result<usize> {
        let (corners, count) = (corners(document, primitive), self.count(document, primitive));
        let vertices = primitive.attributes.get("POSITION").map(|&id| document.accessors[id].count);
        limits::VERTICES.check(vertices.unwrap_or_default().0).within(|| "POSITION")?;
        if self.is_wire() {
            limits::WIRE_VERTICES.check(count.saturating_mul(wires::VERTICES))?;
            return Ok(count * wires::TRIANGLES.len());
        }
        limits::TRIANGLES.check(count)?;
        if !primitive.attributes.contains_key("NORMAL") {
            limits::FLAT_VERTICES.check(3 * count)?;
        }
        if self == Self::Triangles && corners != 3 * count {
            refuse!("a count of {corners} corners isn't a whole number of triangles");
        }
        Ok(count)
    }

    /// Three indices for each triangle, in the order that glTF gives strips and fans, or two for
    /// each line. A point is a line from itself to itself.
    pub fn join(self, mut corners: Vec<u32>) -> Vec<u32> {
        if self == Self::LineLoop {
            corners.extend(corners.first().copied());
        }
        let runs = corners.windows(3);
        match self {
            Self::Points => corners.iter().flat_map(|&it| [it; 2]).collect(),
            Self::Lines => corners.as_chunks::<2>().0.as_flattened().to_vec(),
            Self::LineLoop | Self::LineStrip => corners.windows(2).flatten().copied().collect(),
            Self::Triangles => corners,
            Self::Strip => runs
                .enumerate()
                .flat_map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]])
                .collect(),
            Self::Fan => runs.flat_map(|it| [it[1], it[2], corners[0]]).collect(),
        }
    }
}

/// How many vertices the primitive lists, counting repeats.
fn corners(document: &Document, primitive: &Primitive) -> usize {
    let positions = primitive.attributes.get("POSITION");
    positions.map_or(0, |&all| document.accessors[primitive.indices.unwrap_or(all)].count.0)
}
