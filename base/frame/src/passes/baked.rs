//! The pass that reads baked light.

use super::{Attachment, DEPTH, Depth, Geometry, Pass, attachment};
use crate::Format;

/// The baked irradiance over π; then the share of the sun that the static world lets through.
pub const BAKED_LIGHT: Attachment = attachment("lightmap", "light", Format::Rgba16Float);

pub(super) const LIGHTMAP_PASS: Pass = Pass {
    libraries: &[
        "direction",
        "bones",
        "deform",
        "material",
        "surface",
        "waves",
        "pattern",
        "burns",
        "scramble",
        "soil",
        "tent",
        "baked",
    ],
    geometry: Geometry::Meshes,
    inputs: super::mesh_inputs!(),
    depth: Depth::Equal(DEPTH),
    colours: &[BAKED_LIGHT],
    when: |frame| frame.effects.baked.is_some() && frame.runs(super::NORMAL.writer()),
    ..Pass::named("lightmap")
};

impl Pass {
    /// Whether its shaders read the frame's [`BakedMaps`](crate::BakedMaps).
    pub fn reads_baked_maps(&self) -> bool {
        self.libraries.contains(&"baked")
    }

    /// Whether it lights surfaces in another way when a frame has baked light.
    pub fn shows_baked_light(&self) -> bool {
        self.libraries.contains(&"daylight") || self.inputs.contains(&BAKED_LIGHT)
    }
}
