//! The passes that make a planet's ground and its air.

use super::{Attachment, DEPTH, Extent, Geometry, Pass, RADIANCE, attachment};
use crate::Format;

/// The high half of each vertex's position from the globe's origin, on the planet's axes; then 1.
pub const TERRAIN_POSITION: Attachment = attachment("terrain", "position", Format::Rgba32Float);
/// The low half, then 0. Drawing has no use for it.
pub const TERRAIN_RESIDUE: Attachment = attachment("terrain", "residue", Format::Rgba32Float);
/// The direction from the planet's centre, then the height.
pub const TERRAIN_UP: Attachment = attachment("terrain", "up", Format::Rgba32Float);
/// The lit image through the air, with the sky or space behind it.
pub const HAZED: Attachment = attachment("atmosphere", "hdr", Format::Rgba16Float);

pub(super) const TERRAIN_PASS: Pass = Pass {
    libraries: &["double", "scramble", "graph"],
    geometry: Geometry::Patches,
    colours: &[TERRAIN_POSITION, TERRAIN_RESIDUE, TERRAIN_UP],
    extent: Extent::Vertices,
    when: |frame| !frame.patches().is_empty(),
    ..Pass::named("terrain")
};

pub(super) const ATMOSPHERE_PASS: Pass = Pass {
    libraries: &["screen", "direction", "brdf"],
    inputs: &[DEPTH],
    sources: &[RADIANCE],
    colours: &[HAZED],
    when: |frame| frame.effects.terrain.is_some(),
    ..Pass::named("atmosphere")
};
