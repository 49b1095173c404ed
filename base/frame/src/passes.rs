//! The pass list: what each pass reads and writes, in the order that they run.
//!
//! Both renderers, the judge, the goldens and the command line are driven by this list.

use crate::Format;

/// One pass. Its twins are `raster/passes/src/NAME.rs` and `gpu/shaders/NAME.wgsl`.
#[derive(Debug, PartialEq, Eq)]
pub struct Pass {
    /// The stem of both its files.
    pub name: &'static str,
    /// The stems of the files of shared functions that it calls.
    pub libraries: &'static [&'static str],
    /// What it draws.
    pub geometry: Geometry,
    /// What it reads at its own pixel. A shader sees each as a texture named `PASS_NAME`.
    pub inputs: &'static [Attachment],
    /// What it does about depth.
    pub depth: Depth,
    /// Its colour targets, by location. Each starts as zeros.
    pub colours: &'static [Attachment],
}

/// What a pass draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// The frame's draws.
    Meshes,
    /// One triangle over the whole target.
    Screen,
}

/// A pass's use of a depth attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// It has none.
    None,
    /// It clears this to zero, the far end, and keeps the greatest depth.
    Write(Attachment),
    /// It draws only where its depth equals this.
    Equal(Attachment),
}

/// A picture that one pass makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    /// The pass that writes it.
    pub pass: &'static str,
    /// Its name within that pass.
    pub name: &'static str,
    /// Its format, unless [`Formats`] replaces it.
    pub format: Format,
}

const fn attachment(pass: &'static str, name: &'static str, format: Format) -> Attachment {
    Attachment { pass, name, format }
}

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
/// Linear emitted radiance.
pub const EMISSION: Attachment = attachment("gbuffer", "emission", Format::Rgba16Float);
/// Linear radiance.
pub const HDR: Attachment = attachment("lighting", "hdr", Format::Rg11b10Ufloat);
/// The final picture, sRGB-encoded by the shader.
pub const FINAL: Attachment = attachment("tonemap", "colour", Format::Rgba8Unorm);

/// Every pass, in order.
pub const PASSES: &[Pass] = &[
    Pass {
        name: "prepass",
        libraries: &["material"],
        geometry: Geometry::Meshes,
        inputs: &[],
        depth: Depth::Write(DEPTH),
        colours: &[],
    },
    Pass {
        name: "gbuffer",
        libraries: &["direction", "material"],
        geometry: Geometry::Meshes,
        inputs: &[],
        depth: Depth::Equal(DEPTH),
        colours: &[OBJECT_ID, BASE_COLOUR, NORMAL, MATERIAL, EMISSION],
    },
    Pass {
        name: "lighting",
        libraries: &["screen", "direction", "brdf", "sky"],
        geometry: Geometry::Screen,
        inputs: &[DEPTH, BASE_COLOUR, NORMAL, MATERIAL, EMISSION],
        depth: Depth::None,
        colours: &[HDR],
    },
    Pass {
        name: "tonemap",
        libraries: &["screen"],
        geometry: Geometry::Screen,
        inputs: &[HDR],
        depth: Depth::None,
        colours: &[FINAL],
    },
];

impl Pass {
    /// What the pass writes: its depth if it does, then its colours.
    pub fn outputs(&self) -> impl Iterator<Item = Attachment> + use<> {
        let depth = match self.depth {
            Depth::Write(attachment) => Some(attachment),
            Depth::None | Depth::Equal(_) => None,
        };
        depth.into_iter().chain(self.colours.iter().copied())
    }
}

impl Depth {
    /// The attachment, whether written or only tested.
    pub fn attachment(self) -> Option<Attachment> {
        match self {
            Self::None => None,
            Self::Write(attachment) | Self::Equal(attachment) => Some(attachment),
        }
    }
}

/// Every attachment, in the order that they are written.
pub fn attachments() -> impl Iterator<Item = Attachment> {
    PASSES.iter().flat_map(Pass::outputs)
}

impl std::fmt::Display for Attachment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.pass, self.name)
    }
}

/// Which formats a renderer can draw into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Formats {
    /// All that the pass list names.
    #[default]
    Listed,
    /// All but `Rg11b10Ufloat`, for which `Rgba16Float` stands in.
    WithoutRg11b10,
}

impl Formats {
    /// The format that `attachment` gets.
    pub fn of(self, attachment: Attachment) -> Format {
        match (self, attachment.format) {
            (Self::WithoutRg11b10, Format::Rg11b10Ufloat) => Format::Rgba16Float,
            (_, format) => format,
        }
    }
}
