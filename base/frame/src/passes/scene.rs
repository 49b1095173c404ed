//! The passes that draw and light the scene.

use super::{Attachment, Blend, Depth, Extent, Geometry, Pass, attachment};
use crate::{Format, Frame};

/// Each skinned vertex's position in its model's space, then 1.
pub const SKINNED_POSITION: Attachment = attachment("skinning", "position", Format::Rgba32Float);
/// Its normal, then 0.
pub const SKINNED_NORMAL: Attachment = attachment("skinning", "normal", Format::Rgba32Float);
/// Its tangent, then the sign of its bitangent.
pub const SKINNED_TANGENT: Attachment = attachment("skinning", "tangent", Format::Rgba32Float);
/// Every cascade's depth, side by side: greater towards the sun, and zero where nothing casts.
pub const SHADOW_MAP: Attachment = attachment("shadow", "depth", Format::Depth32Float);
/// Reversed-Z depth; zero where nothing was drawn.
pub const DEPTH: Attachment = attachment("prepass", "depth", Format::Depth32Float);
/// The draw's id; zero where nothing was drawn.
pub const OBJECT_ID: Attachment = attachment("gbuffer", "object_id", Format::R32Uint);
/// The square root of the base colour, which spends eight bits evenly; then occlusion.
pub const BASE_COLOUR: Attachment = attachment("gbuffer", "base_colour", Format::Rgba8Unorm);
/// The mapped world normal; then 1 if the surface takes light, or 0.
pub const NORMAL: Attachment = attachment("gbuffer", "normal", Format::Rgba16Float);
/// Metalness and perceptual roughness.
pub const MATERIAL: Attachment = attachment("gbuffer", "material", Format::Rg8Unorm);
/// Linear emitted radiance; then the share of the sun that a patch's own map lets through, or 1.
pub const EMISSION: Attachment = attachment("gbuffer", "emission", Format::Rgba16Float);
/// The share of the sun that reaches the surface.
pub const SUNLIGHT: Attachment = attachment("sunlight", "share", Format::R8Unorm);
/// What the surface reflects of a pane's even-numbered lights. A driver may truncate each sum, and
/// one half-float target would then lose over 5% of 256 lights; two lose half as much.
pub const EVEN_LIGHTS: Attachment = attachment("lights", "even", Format::Rgba16Float);
/// The same for the odd-numbered ones.
pub const ODD_LIGHTS: Attachment = attachment("lights", "odd", Format::Rgba16Float);
/// Linear radiance.
pub const HDR: Attachment = attachment("lighting", "hdr", Format::Rg11b10Ufloat);
/// The blended surfaces' radiance, premultiplied; then how much they hide.
pub const BLENDED: Attachment = attachment("forward", "colour", Format::Rgba16Float);

pub(super) const SKINNING_PASS: Pass = Pass {
    libraries: &["direction", "bones"],
    geometry: Geometry::Skins,
    colours: &[SKINNED_POSITION, SKINNED_NORMAL, SKINNED_TANGENT],
    extent: Extent::Vertices,
    when: |frame| frame.skinned_vertices() > 0,
    ..Pass::named("skinning")
};

pub(super) const SHADOW_PASS: Pass = Pass {
    libraries: &["direction", "bones", "deform", "material"],
    geometry: Geometry::Casters,
    inputs: super::mesh_inputs!(),
    depth: Depth::Write(SHADOW_MAP),
    extent: Extent::Atlas,
    when: has_cascades,
    ..Pass::named("shadow")
};

pub(super) const PREPASS_PASS: Pass = Pass {
    libraries: &["direction", "bones", "deform", "material"],
    geometry: Geometry::Meshes,
    inputs: super::mesh_inputs!(),
    depth: Depth::Write(DEPTH),

    ..Pass::named("prepass")
};

pub(super) const GBUFFER_PASS: Pass = Pass {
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
    ],
    geometry: Geometry::Meshes,
    inputs: super::mesh_inputs!(),
    depth: Depth::Equal(DEPTH),
    colours: &[OBJECT_ID, BASE_COLOUR, NORMAL, MATERIAL, EMISSION],
    when: Frame::is_deferred,
    ..Pass::named("gbuffer")
};

pub(super) const SUNLIGHT_PASS: Pass = Pass {
    libraries: &["screen", "direction", "tent", "cascades"],
    inputs: &[DEPTH, NORMAL, SHADOW_MAP, super::BAKED_LIGHT],
    colours: &[SUNLIGHT],
    when: |frame| frame.is_deferred() && (has_cascades(frame) || frame.effects.baked.is_some()),
    ..Pass::named("sunlight")
};

pub(super) const LIGHTS_PASS: Pass = Pass {
    libraries: &["screen", "direction", "brdf", "punctual"],
    geometry: Geometry::Lights,
    inputs: &[DEPTH, BASE_COLOUR, NORMAL, MATERIAL],
    colours: &[EVEN_LIGHTS, ODD_LIGHTS],
    blend: Blend::Add,
    when: |frame| frame.is_deferred() && frame.panes.iter().any(|pane| !pane.lamps.is_empty()),
    ..Pass::named("lights")
};

pub(super) const LIGHTING_PASS: Pass = Pass {
    libraries: &["screen", "direction", "brdf", "sky", "openness", "daylight"],
    inputs: &[
        DEPTH,
        BASE_COLOUR,
        NORMAL,
        MATERIAL,
        EMISSION,
        super::OPENNESS,
        super::BAKED_LIGHT,
        SUNLIGHT,
        EVEN_LIGHTS,
        ODD_LIGHTS,
    ],
    colours: &[HDR],
    when: Frame::is_deferred,
    ..Pass::named("lighting")
};

pub(super) const FORWARD_PASS: Pass = Pass {
    libraries: super::lit_libraries!(),
    geometry: Geometry::Blended,
    inputs: super::mesh_inputs!(SHADOW_MAP),
    depth: Depth::Test(DEPTH),
    colours: &[BLENDED],
    blend: Blend::Over,
    when: |frame| frame.panes.iter().any(|pane| !pane.blended.is_empty()),
    ..Pass::named("forward")
};

fn has_cascades(frame: &Frame) -> bool {
    frame.panes.iter().any(|pane| !pane.cascades.is_empty())
}
