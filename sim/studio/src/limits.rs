//! How large a bake may be. The baker and the reader keep the same limits, so that what one writes
//! the other opens. `docs/crowds.md` lists them, and `docs/ships.md` those that a ship keeps.

use twinpass_frame::uniforms::Influence;

/// There is more of something than a bake or a ship may have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{what} is {amount}, and the limit is {most}; {mend}")]
pub struct OverLimit {
    what: &'static str,
    amount: u64,
    most: u64,
    mend: &'static str,
}

/// The most that there may be of something.
pub(crate) struct Limit {
    pub what: &'static str,
    pub most: u64,
    pub mend: &'static str,
}

impl Limit {
    pub fn check(&self, amount: impl TryInto<u64>) -> Result<(), OverLimit> {
        let (amount, &Self { what, most, mend }) = (amount.try_into().unwrap_or(u64::MAX), self);
        if amount > most { Err(OverLimit { what, amount, most, mend }) } else { Ok(()) }
    }
}

/// WebGPU's default `maxBufferSize`.
const BUFFER_BYTES: u64 = 256 << 20;
const SPLIT: &str = "bake fewer characters into each file";
const SHORTEN: &str = "lower the frame rate, or export fewer clips";
const LIGHTEN: &str = "simplify the model";

pub(crate) const CHARACTERS: Limit =
    Limit { what: "the count of characters", most: 64, mend: SPLIT };

pub(crate) const FILE_BYTES: Limit =
    Limit { what: "the file's size in bytes", most: 1 << 30, mend: SPLIT };

pub(crate) const ALL_BAKED_BYTES: Limit =
    Limit { what: "the size of all baked frames in bytes", ..FILE_BYTES };

pub(crate) const BAKED_BYTES: Limit = Limit {
    what: "the size of its baked frames in bytes",
    most: BUFFER_BYTES,
    mend: "lower the frame rate, export fewer clips, or bake fewer bones rather than vertices",
};

pub(crate) const FRAMES: Limit =
    Limit { what: "the count of frames", most: 1 << 16, mend: SHORTEN };

/// Bounds the time that baking takes.
pub(crate) const PLACINGS: Limit = Limit {
    what: "the count of frames times that of nodes, joints and channels",
    most: 1 << 28,
    mend: SHORTEN,
};

pub(crate) const BONES: Limit = Limit {
    what: "the count of joints and moving parts",
    most: 1024,
    mend: "export a simpler skeleton",
};

pub(crate) const VERTICES: Limit = Limit {
    what: "the vertex count",
    most: BUFFER_BYTES / size_of::<Influence>() as u64,
    mend: LIGHTEN,
};

pub(crate) const TRIANGLES: Limit =
    Limit { what: "the triangle count", most: 4_000_000, mend: LIGHTEN };

pub(crate) const MATERIALS: Limit =
    Limit { what: "the count of materials", most: 1024, mend: "merge some in the model" };

/// WebGPU's default `maxTextureDimension2D`.
pub(crate) const PICTURE_SIDE: Limit =
    Limit { what: "a picture's longer side in pixels", most: 8192, mend: "scale it down" };

/// The largest coordinate or scale. The passes square their products, and that must fit an `f32`.
pub(crate) const REACH: f32 = 1e9;

/// What the importer opens.
pub(crate) const MODEL_BYTES: Limit = Limit {
    what: "the size in bytes of the ship's model",
    mend: "use fewer triangles or smaller pictures",
    ..FILE_BYTES
};

pub(crate) const PARTS: Limit = Limit {
    what: "the count of parts",
    most: 256,
    mend: "join the meshes that should come off as one",
};

pub(crate) const FITTINGS: Limit =
    Limit { what: "the count of engines or of guns", most: 64, mend: "take some out" };

pub(crate) const CORNERS: Limit = Limit {
    what: "the count of a hull's corners",
    most: 4096,
    mend: "leave `hull` out, to have one made",
};
