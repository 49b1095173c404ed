//! How large a light bake may be. `docs/baking.md` lists these.

use crate::limits::Limit;

pub const TRIANGLES: Limit = Limit {
    what: "the count of static triangles, over all instances,",
    most: 16_000_000,
    mend: "bake a smaller part of the scene",
};

/// WebGPU's default `maxTextureDimension2D`.
pub const SIDE: Limit =
    Limit { what: "a map's longer side in texels", most: 8192, mend: "bake it again" };

pub const PROBES: Limit =
    Limit { what: "the count of probes", most: 1 << 18, mend: "bake it again" };

/// The densest lightmap. The distances in a finer one would be too small for half floats.
pub const TEXELS_PER_M: f64 = 2000.0;

/// The farthest that a static vertex may lie from the anchor. An area squared must fit an `f32`.
pub const REACH_M: f64 = 1e8;
