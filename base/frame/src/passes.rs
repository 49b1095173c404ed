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
    /// What it reads. A shader sees each under the name `PASS_NAME`, and must ask
    /// [`View::passes`](crate::uniforms::View::passes) before it reads one whose pass may be idle.
    pub inputs: &'static [Attachment],
    /// What it does about depth.
    pub depth: Depth,
    /// Its colour targets by location, or a compute pass's buffers. Each starts as zeros.
    pub colours: &'static [Attachment],
    /// How a fragment joins what those hold.
    pub blend: Blend,
}

/// What a pass draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// Nothing: it is a compute pass over the vertices of the frame's skins.
    Skins,
    /// Each cascade's draws, with no face culled.
    Casters,
    /// Each pane's opaque and masked draws.
    Meshes,
    /// Each pane's blended draws.
    Blended,
    /// One triangle over its pane for each light, under that light's scissor rectangle. The lights
    /// of a pane take turns at the targets: each writes one, and leaves the rest as they are.
    Lights,
    /// One triangle over each pane.
    Panes,
    /// One triangle over the whole target, with the first pane's view.
    Screen,
}

/// How a fragment joins what a target holds, in all four channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// It replaces it.
    Replace,
    /// It is added to it.
    Add,
    /// It is added to what its alpha lets through. Its colour is premultiplied.
    Over,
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
    /// It draws only where its depth is at least this, which it leaves as it is.
    Test(Attachment),
}

/// A picture that one pass makes. A compute pass's buffer counts as one, [`BUFFER_WIDTH`] across.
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

/// How many elements of a buffer make one row of its picture. Zeros fill up the last.
pub const BUFFER_WIDTH: u32 = 1024;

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
/// Linear emitted radiance.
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
/// The final picture, sRGB-encoded by the shader.
pub const FINAL: Attachment = attachment("tonemap", "colour", Format::Rgba8Unorm);

/// Every pass, in order. One that has nothing to do in a frame is idle, and makes no attachment.
pub const PASSES: &[Pass] = &[
    Pass {
        name: "skinning",
        libraries: &["direction", "bones"],
        geometry: Geometry::Skins,
        inputs: &[],
        depth: Depth::None,
        colours: &[SKINNED_POSITION, SKINNED_NORMAL, SKINNED_TANGENT],
        blend: Blend::Replace,
    },
    Pass {
        name: "shadow",
        libraries: &["direction", "bones", "deform", "material"],
        geometry: Geometry::Casters,
        inputs: &[SKINNED_POSITION, SKINNED_NORMAL, SKINNED_TANGENT],
        depth: Depth::Write(SHADOW_MAP),
        colours: &[],
        blend: Blend::Replace,
    },
    Pass {
        name: "prepass",
        libraries: &["direction", "bones", "deform", "material"],
        geometry: Geometry::Meshes,
        inputs: &[SKINNED_POSITION, SKINNED_NORMAL, SKINNED_TANGENT],
        depth: Depth::Write(DEPTH),
        colours: &[],
        blend: Blend::Replace,
    },
    Pass {
        name: "gbuffer",
        libraries: &[
            "direction",
            "bones",
            "deform",
            "material",
            "surface",
            "waves",
            "pattern",
            "burns",
        ],
        geometry: Geometry::Meshes,
        inputs: &[SKINNED_POSITION, SKINNED_NORMAL, SKINNED_TANGENT],
        depth: Depth::Equal(DEPTH),
        colours: &[OBJECT_ID, BASE_COLOUR, NORMAL, MATERIAL, EMISSION],
        blend: Blend::Replace,
    },
    Pass {
        name: "sunlight",
        libraries: &["screen", "direction", "cascades"],
        geometry: Geometry::Panes,
        inputs: &[DEPTH, NORMAL, SHADOW_MAP],
        depth: Depth::None,
        colours: &[SUNLIGHT],
        blend: Blend::Replace,
    },
    Pass {
        name: "lights",
        libraries: &["screen", "direction", "brdf", "punctual"],
        geometry: Geometry::Lights,
        inputs: &[DEPTH, BASE_COLOUR, NORMAL, MATERIAL],
        depth: Depth::None,
        colours: &[EVEN_LIGHTS, ODD_LIGHTS],
        blend: Blend::Add,
    },
    Pass {
        name: "lighting",
        libraries: &["screen", "direction", "brdf", "sky", "daylight"],
        geometry: Geometry::Panes,
        inputs: &[
            DEPTH,
            BASE_COLOUR,
            NORMAL,
            MATERIAL,
            EMISSION,
            SUNLIGHT,
            EVEN_LIGHTS,
            ODD_LIGHTS,
        ],
        depth: Depth::None,
        colours: &[HDR],
        blend: Blend::Replace,
    },
    Pass {
        name: "forward",
        libraries: &[
            "direction",
            "bones",
            "deform",
            "material",
            "surface",
            "waves",
            "pattern",
            "burns",
            "brdf",
            "sky",
            "daylight",
            "cascades",
            "punctual",
        ],
        geometry: Geometry::Blended,
        inputs: &[SKINNED_POSITION, SKINNED_NORMAL, SKINNED_TANGENT, SHADOW_MAP],
        depth: Depth::Test(DEPTH),
        colours: &[BLENDED],
        blend: Blend::Over,
    },
    Pass {
        name: "tonemap",
        libraries: &["screen"],
        geometry: Geometry::Screen,
        inputs: &[HDR, BLENDED],
        depth: Depth::None,
        colours: &[FINAL],
        blend: Blend::Replace,
    },
];

impl Pass {
    /// Its bit in [`View::passes`](crate::uniforms::View::passes). Shaders call it `NAME_PASS`.
    pub fn bit(&self) -> u32 {
        1 << PASSES.iter().take_while(|other| other.name != self.name).count()
    }

    /// What the pass writes: its depth if it does, then its colours.
    pub fn outputs(&self) -> impl Iterator<Item = Attachment> + use<> {
        let depth = match self.depth {
            Depth::Write(attachment) => Some(attachment),
            Depth::None | Depth::Equal(_) | Depth::Test(_) => None,
        };
        depth.into_iter().chain(self.colours.iter().copied())
    }
}

impl Attachment {
    /// The pass that writes it.
    ///
    /// # Panics
    /// If it isn't from the pass list.
    pub fn writer(self) -> &'static Pass {
        PASSES.iter().find(|pass| pass.name == self.pass).expect("its pass is in the list")
    }

    /// Whether it is a compute pass's buffer, and so not a texture.
    pub fn is_buffer(self) -> bool {
        self.writer().geometry == Geometry::Skins
    }
}

impl Depth {
    /// The attachment, whether written or only tested.
    pub fn attachment(self) -> Option<Attachment> {
        match self {
            Self::None => None,
            Self::Write(it) | Self::Equal(it) | Self::Test(it) => Some(it),
        }
    }
}

/// Every attachment that a frame may have, in the order that they are written.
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
