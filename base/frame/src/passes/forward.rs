//! The passes that light opaque surfaces as they draw them, with one sample or with four.

use super::{
    Attachment, DEPTH, Depth, Extent, Geometry, OPENNESS, Pass, SHADOW_MAP, Source, attachment,
};
use crate::{Format, Shading};

/// The opaque and masked surfaces' radiance; then 1, or 0 where nothing was drawn.
pub const OPAQUE_COLOUR: Attachment = attachment("opaque", "colour", Format::Rgba16Float);
/// That, before the sky.
pub const BACKDROP: Attachment = attachment("backdrop", "hdr", Format::Rg11b10Ufloat);
/// Each sample's reversed-Z depth; zero where nothing was drawn.
pub const SAMPLE_DEPTH: Attachment = attachment("coverage", "depth", Format::Depth32Float);
/// [`OPAQUE_COLOUR`] for each sample.
pub const SAMPLE_COLOUR: Attachment = attachment("multisample", "colour", Format::Rgba16Float);
/// Each pixel's samples as one radiance, with the sky in those that nothing covers.
pub const RESOLVED: Attachment = attachment("resolve", "hdr", Format::Rg11b10Ufloat);

macro_rules! lit_libraries {
    ($($own:literal)*) => {
        &[
            "direction", "bones", "deform", "material", "surface", "waves", "pattern", "burns", "scramble",
            "soil", "brdf",
            "sky", "daylight", "tent", "cascades", "punctual", "baked", "shading", $($own),*
        ]
    };
}
pub(super) use lit_libraries;

pub(super) const OPAQUE_PASS: Pass = Pass {
    libraries: lit_libraries!("openness"),
    geometry: Geometry::Meshes,
    inputs: super::mesh_inputs!(SHADOW_MAP, OPENNESS),
    depth: Depth::Equal(DEPTH),
    colours: &[OPAQUE_COLOUR],
    when: |frame| frame.effects.shading == Shading::Forward,
    ..Pass::named("opaque")
};

/// With one sample, all that is left of a resolve is to add the sky.
pub(super) const BACKDROP_PASS: Pass = Pass {
    name: "backdrop",
    sources: &[Source { name: "samples", from: &[OPAQUE_COLOUR] }],
    colours: &[BACKDROP],
    when: OPAQUE_PASS.when,
    ..RESOLVE_PASS
};

pub(super) const COVERAGE_PASS: Pass = Pass {
    libraries: &["direction", "bones", "deform", "material", "cutout"],
    geometry: Geometry::Meshes,
    inputs: super::mesh_inputs!(),
    depth: Depth::Write(SAMPLE_DEPTH),
    extent: Extent::Samples,
    when: |frame| frame.effects.shading == Shading::Msaa,
    ..Pass::named("coverage")
};

pub(super) const MULTISAMPLE_PASS: Pass = Pass {
    libraries: lit_libraries!("openness" "cutout"),
    geometry: Geometry::Meshes,
    inputs: OPAQUE_PASS.inputs,
    depth: Depth::Equal(SAMPLE_DEPTH),
    colours: &[SAMPLE_COLOUR],
    extent: Extent::Samples,
    when: COVERAGE_PASS.when,
    ..Pass::named("multisample")
};

pub(super) const RESOLVE_PASS: Pass = Pass {
    libraries: &["screen", "direction", "brdf", "sky"],
    sources: &[Source { name: "samples", from: &[SAMPLE_COLOUR] }],
    colours: &[RESOLVED],
    when: COVERAGE_PASS.when,
    ..Pass::named("resolve")
};

impl Pass {
    /// How many samples a pixel of its attachments has.
    pub fn samples(&self) -> u32 {
        if self.extent == Extent::Samples { 4 } else { 1 }
    }

    /// The most that any of its sources has. Its shader calls this `SAMPLES`.
    pub fn source_samples(&self) -> u32 {
        let sources = self.sources.iter().flat_map(|source| source.from);
        sources.map(|it| it.writer().samples()).fold(1, u32::max)
    }

    /// Whether it lights the meshes that it draws, and so reads all of a pane's lights.
    pub fn lights_meshes(&self) -> bool {
        self.libraries.contains(&"shading")
    }
}
