//! The pass list: what each pass reads and writes, in the order that they run.
//!
//! Both renderers, the judge, the goldens and the command line are driven by this list.

mod baked;
mod bloom;
mod display;
mod exposure;
mod forward;
mod lens;
mod occlusion;
mod planet;
mod scene;

pub use baked::*;
pub use bloom::*;
pub use display::*;
pub use exposure::*;
pub use forward::*;
pub use lens::*;
pub use occlusion::*;
pub use planet::*;
pub use scene::*;

use std::sync::Arc;

use crate::{Format, Frame, Table};

/// One pass. Its twins are `raster/passes/src/STEM.rs` and `gpu/shaders/STEM.wgsl`.
#[derive(Debug)]
pub struct Pass {
    /// Its name in reports and goldens.
    pub name: &'static str,
    /// The stem of both its files: its name, unless it is one level of a pyramid.
    pub stem: &'static str,
    /// The stems of the files of shared functions that it calls.
    pub libraries: &'static [&'static str],
    /// What it draws.
    pub geometry: Geometry,
    /// If it has one, a pass over [`Geometry::Panes`] runs in compute, in workgroups of this width
    /// and height: an invocation for each texel, counted from its pane's first.
    pub workgroup: Option<[u32; 2]>,
    /// What it reads. A shader sees each under the name `PASS_NAME`, and must ask
    /// [`View::passes`](crate::uniforms::View::passes) before it reads one whose pass may be idle.
    pub inputs: &'static [Attachment],
    /// What it reads from whichever pass made it last. A shader sees each under its own name.
    pub sources: &'static [Source],
    /// Finds what its shaders see as `table`, if they read one.
    pub table: Option<FindTable>,
    /// What it does about depth.
    pub depth: Depth,
    /// Its colour targets by location, or a compute pass's buffers. Each starts as zeros.
    pub colours: &'static [Attachment],
    /// How a fragment joins what those hold.
    pub blend: Blend,
    /// The size of all that it writes.
    pub extent: Extent,
    /// Whether it runs in a frame.
    pub when: fn(&Frame) -> bool,
}

/// Finds a table in a frame. Where there is none, a shader sees one entry of zeros.
pub type FindTable = fn(&Frame) -> Option<&Arc<Table>>;

/// A picture that several passes may make, so that any of them can be switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// Its name in shaders.
    pub name: &'static str,
    /// In the order of their passes. A reader gets the last that was written before it.
    pub from: &'static [Attachment],
}

/// The size of a pass's attachments, and the part of them that belongs to each pane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The frame's, halved this many times, below [`LEVELS`]. Every border rounds up.
    Level(u32),
    /// This width and height for each pane, one below another.
    Cells([u32; 2]),
    /// The frame's, with four samples to a pixel. As a picture it is twice as wide and as high.
    Samples,
    /// Room for every cascade.
    Atlas,
    /// An element for each vertex that the pass makes.
    Vertices,
}

/// How many sizes an [`Extent::Level`] can have.
pub const LEVELS: usize = 8;

/// What a pass draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// Nothing: it is a compute pass over the vertices of the frame's skins.
    Skins,
    /// Nor this: it is a compute pass over the vertices of the frame's patches.
    Patches,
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
    /// One triangle over each pane and each of the [margins](Frame::margins): the whole target.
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

/// The inputs of a pass that draws meshes: what moves their vertices, and then its own.
macro_rules! mesh_inputs {
    ($($own:expr),*) => {{
        use $crate::passes::{SKINNED_NORMAL, SKINNED_POSITION, SKINNED_TANGENT, TERRAIN_POSITION, TERRAIN_UP};
        &[SKINNED_POSITION, SKINNED_NORMAL, SKINNED_TANGENT, TERRAIN_POSITION, TERRAIN_UP, $($own),*]
    }};
}
use mesh_inputs;

/// How many elements of a buffer make one row of its picture. Zeros fill up the last.
pub const BUFFER_WIDTH: u32 = 1024;

/// The lit image, as the passes so far have left it.
pub const RADIANCE: Source = Source {
    name: "radiance",
    from: &[HDR, BACKDROP, RESOLVED, HAZED, COMPOSITE, DEFOCUSED, STREAKED],
};

/// Every pass, in order. One that has nothing to do in a frame is idle, and makes no attachment.
pub const PASSES: &[Pass] = &[
    SKINNING_PASS,
    TERRAIN_PASS,
    SHADOW_PASS,
    PREPASS_PASS,
    GBUFFER_PASS,
    VELOCITY_PASS,
    LIGHTMAP_PASS,
    OBSCURANCE_PASS,
    DILATE_PASS,
    SOFTEN_PASS,
    SUNLIGHT_PASS,
    LIGHTS_PASS,
    LIGHTING_PASS,
    OPAQUE_PASS,
    BACKDROP_PASS,
    COVERAGE_PASS,
    MULTISAMPLE_PASS,
    RESOLVE_PASS,
    ATMOSPHERE_PASS,
    FORWARD_PASS,
    COMPOSITE_PASS,
    REACH_PASS,
    VICINITY_PASS,
    FOCUS_PASS,
    BOKEH_PASS,
    DEFOCUS_PASS,
    MOTION_PASS,
    METER_PASS,
    HISTOGRAM_PASS,
    EXPOSURE_PASS,
    SHRINK1_PASS,
    SHRINK2_PASS,
    SHRINK3_PASS,
    SHRINK4_PASS,
    SHRINK5_PASS,
    SHRINK6_PASS,
    SPREAD5_PASS,
    SPREAD4_PASS,
    SPREAD3_PASS,
    SPREAD2_PASS,
    GLARE_PASS,
    TONEMAP_PASS,
    FXAA_PASS,
];

const _: () = assert!(PASSES.len() <= 64, "each pass needs a bit");

impl PartialEq for Pass {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Pass {}

impl Pass {
    /// What an entry of the list starts from: a pass over each pane that always runs.
    const fn named(name: &'static str) -> Self {
        Self {
            name,
            stem: name,
            libraries: &[],
            geometry: Geometry::Panes,
            workgroup: None,
            inputs: &[],
            sources: &[],
            table: None,
            depth: Depth::None,
            colours: &[],
            blend: Blend::Replace,
            extent: Extent::Level(0),
            when: |_| true,
        }
    }

    /// Its place in the list. Shaders call it `NAME_PASS`.
    pub fn number(&self) -> usize {
        PASSES.iter().take_while(|&other| other != self).count()
    }

    /// Its bit in [`View::passes`](crate::uniforms::View::passes).
    pub fn bit(&self) -> u64 {
        1 << self.number()
    }

    /// Whether it is dispatched, and not drawn.
    pub fn is_compute(&self) -> bool {
        self.extent == Extent::Vertices || self.workgroup.is_some()
    }

    /// How many times its attachments halve the frame's size. Its shader calls this `LEVEL`.
    pub fn level(&self) -> u32 {
        if let Extent::Level(level) = self.extent { level } else { 0 }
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

    /// Whether it is a texture that a compute pass stores into.
    pub fn is_storage_texture(self) -> bool {
        self.writer().workgroup.is_some()
    }

    /// Whether it is a compute pass's buffer, and so not a texture.
    pub fn is_buffer(self) -> bool {
        self.writer().extent == Extent::Vertices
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
