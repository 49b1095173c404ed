//! How large a model may be. `docs/models.md` lists the same numbers.

use twinpass_frame::Attributes;
use twinpass_frame::uniforms::{Influence, Morph};

use super::error::{Defect, Result};

/// The most that there may be of something.
pub struct Limit {
    what: &'static str,
    most: u64,
    mend: &'static str,
}

impl Limit {
    pub fn check(&self, amount: impl TryInto<u64>) -> Result<()> {
        let (amount, &Self { what, most, mend }) = (amount.try_into().unwrap_or(u64::MAX), self);
        if amount > most {
            return Err(Defect::OverLimit { what, amount, limit: most, mend }.into());
        }
        Ok(())
    }
}

/// WebGPU's default `maxBufferSize`.
const BUFFER_BYTES: u64 = 256 << 20;
/// WebGPU's default `maxStorageBufferBindingSize`.
const STORAGE_BYTES: u64 = 128 << 20;
const SPLIT_MODEL: &str = "split the model into several files";
const SPLIT_MESH: &str = "split the mesh, so that each part fits a GPU buffer of 256 MiB";

pub const FILE_BYTES: Limit =
    Limit { what: "the file's size in bytes", most: 1 << 30, mend: SPLIT_MODEL };

/// Two bytes of JSON can stand for hundreds in memory, so the file's size is no bound.
pub const JSON_CONTAINERS: Limit =
    Limit { what: "the count of JSON objects and arrays", most: 4_000_000, mend: SPLIT_MODEL };

pub const JSON_VALUES: Limit =
    Limit { what: "the count of JSON values", most: 20_000_000, mend: SPLIT_MODEL };

/// WebGPU's default `maxTextureDimension2D`.
pub const IMAGE_SIDE: Limit =
    Limit { what: "the picture's longer side in pixels", most: 8192, mend: "scale it down" };

pub const VERTICES: Limit = Limit {
    what: "the vertex count",
    most: BUFFER_BYTES / size_of::<Attributes>() as u64,
    mend: SPLIT_MESH,
};

pub const FLAT_VERTICES: Limit = Limit {
    what: "with no normals, each corner is a vertex, and their count",
    mend: "export normals, or split the mesh",
    ..VERTICES
};

pub const WIRE_VERTICES: Limit = Limit {
    what: "each point or line takes six vertices, and their count",
    mend: "thin them out, or split the mesh",
    ..VERTICES
};

pub const TRIANGLES: Limit = Limit {
    what: "the triangle count",
    most: BUFFER_BYTES / size_of::<[u32; 3]>() as u64,
    mend: SPLIT_MESH,
};

pub const JOINT_SETS: Limit =
    Limit { what: "the count of JOINTS_n sets", most: 16, mend: "export fewer weights a vertex" };

pub const RIGGED_VERTICES: Limit = Limit {
    what: "the count of vertices to skin or morph",
    most: STORAGE_BYTES / size_of::<Influence>() as u64,
    mend: "export normals and tangents, or split the mesh",
};

pub const MORPHS: Limit = Limit {
    what: "the count of vertices times that of morph targets",
    most: STORAGE_BYTES / size_of::<Morph>() as u64,
    mend: "export fewer targets, or split the mesh",
};

/// A frame may pose each at two levels of detail, into one buffer of 16 bytes a vertex.
pub const POSED_VERTICES: Limit =
    Limit { what: "the count of skinned and morphed vertices", most: 4_000_000, mend: SPLIT_MODEL };

/// The same, for a buffer of 48 bytes a joint.
pub const POSED_JOINTS: Limit = Limit {
    what: "the count of joints and morph targets, summed over the drawn primitives",
    most: 1_000_000,
    mend: "merge meshes that share a skin",
};

pub const MORPH_WEIGHTS: Limit =
    Limit { what: "the count of morph weights on nodes", ..POSED_JOINTS };

pub const CLIPS: Limit = Limit { what: "the count of animations", most: 10_000, mend: SPLIT_MODEL };

pub const KEY_NUMBERS: Limit = Limit {
    what: "the count of numbers in the animations' channels",
    most: 50_000_000,
    mend: "export fewer keys, or fewer animations",
};

pub const LIGHTS: Limit =
    Limit { what: "the count of lights", most: 4096, mend: "export fewer lights" };

pub const OBJECTS: Limit =
    Limit { what: "the count of drawn primitives", most: 250_000, mend: "merge small meshes" };

pub const DRAWN_TRIANGLES: Limit =
    Limit { what: "the count of drawn triangles", most: 50_000_000, mend: SPLIT_MODEL };

const MEMORY_BYTES: Limit = Limit {
    what: "the model's decoded size in bytes",
    most: 4 << 30,
    mend: "use smaller textures, or split the model into several files",
};

/// The largest coordinate or scale. The passes square lengths, and that must fit an `f32`.
pub const REACH_M: f64 = 1e18;

/// The memory that one import has asked for. Nothing is given back, so this bounds its time too.
#[derive(Default)]
pub struct Budget {
    spent_bytes: u64,
}

impl Budget {
    /// Accounts for `count` items, before they are allocated.
    pub fn spend(&mut self, count: usize, bytes_each: usize) -> Result<()> {
        let bytes = (count as u64).saturating_mul(bytes_each as u64);
        self.spent_bytes = self.spent_bytes.saturating_add(bytes);
        MEMORY_BYTES.check(self.spent_bytes)
    }

    /// Refuses now what would go over the limit piece by piece. Nothing is spent.
    pub fn foresee(&self, pieces_bytes: impl IntoIterator<Item = usize>) -> Result<()> {
        let add = |sum: u64, bytes| sum.saturating_add(bytes as u64);
        MEMORY_BYTES.check(pieces_bytes.into_iter().fold(self.spent_bytes, add))
    }
}
