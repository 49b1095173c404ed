//! A pixel's history, as data.

use std::sync::Arc;

use twinpass_maths::format::Format;
use twinpass_raster::batched::Draw;
use twinpass_raster::{MAX_COLOURS, Rules};

use super::{Doubt, Nudge};
use crate::tape::Place;

/// Everything that one render pass did to one pixel.
#[derive(Clone, Debug)]
pub struct History {
    /// Its column and row.
    pub pixel: [u32; 2],
    /// How it was snapped, interpolated and stored.
    pub rules: Rules,
    /// What the attachments' words mean.
    pub formats: Formats,
    /// By sample, what the pass loaded or cleared.
    pub before: Vec<Values>,
    /// In the order that they were drawn.
    pub fragments: Vec<Fragment>,
    /// By sample, what the pass left.
    pub after: Vec<Values>,
}

/// The format of each attachment that a pass has.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs)]
pub struct Formats {
    pub depth: Option<Format>,
    pub stencil: Option<Format>,
    pub colours: [Option<Format>; MAX_COLOURS],
}

/// One sample of every attachment, as it is stored. One that the pass lacks is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Values {
    pub depth: u32,
    pub stencil: u32,
    pub colours: [[u32; 4]; MAX_COLOURS],
}

/// A draw, with its fixed functions.
#[derive(Debug)]
pub struct Call {
    /// Its place among the pass's recorded draws. The parts of a multi-draw share one.
    pub index: usize,
    /// The label of its pipeline.
    pub pipeline: String,
    /// Its state. The indices are left out.
    pub state: Draw<'static>,
    /// The location and the component of each varying that its fragment shader reads.
    pub varyings: Vec<[usize; 2]>,
    /// Whether its fragment shader has a sampler, and a texture with several levels.
    pub samples_mips: bool,
}

/// A triangle, a line or a point. Each piece of a clipped triangle counts as one.
#[derive(Debug)]
pub struct Primitive {
    /// The draw that it belongs to.
    pub call: Arc<Call>,
    /// Its `instance_index`.
    pub instance: u32,
    /// How many primitives its instance has before it.
    pub number: u32,
    /// The provoking one first. A line or a point repeats its last.
    pub vertices: [Vertex; 3],
    /// The column, row, depth and `1/w` of this piece's corners, before snapping.
    pub window: [[f32; 4]; 3],
    /// Whether the view volume cut it.
    pub clipped: bool,
    /// WGSL's `front_facing`.
    pub front_facing: bool,
}

/// What the vertex shader gave.
#[derive(Clone, Debug, PartialEq)]
pub struct Vertex {
    /// Its `vertex_index`.
    pub index: u32,
    /// In clip space.
    pub position: [f32; 4],
    /// The bits of each of [`Call::varyings`].
    pub varyings: Vec<u32>,
}

/// A primitive at a pixel, or at one sample of it if each is shaded on its own.
#[derive(Clone, Debug)]
pub struct Fragment {
    /// Whose it is.
    pub primitive: Arc<Primitive>,
    /// That of the sample which got furthest.
    pub fate: Fate,
    /// The samples that it covers. There are none if it never reached the fragment shader.
    pub samples: Vec<Sample>,
    /// What its shader takes.
    pub inputs: Inputs,
    /// What its shader gives. That is run even if an early depth or stencil test would stop it.
    pub outputs: Outputs,
    /// Which samples another rasterizer might cover.
    pub doubt: Doubt,
    /// What the shader gives under each of the [`Leeway`](super::Leeway)'s nudges.
    pub nudged: Vec<(Nudge, Outputs)>,
}

/// What became of a fragment, in the order of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// It passes within a [`Leeway`](super::Leeway)'s slack of the pixel, but covers no sample.
    Missed,
    /// It lies before the near plane or beyond the far one.
    Clipped,
    /// It faces the wrong way.
    Culled,
    /// It is outside the scissor.
    Scissored,
    /// Its shader discarded it.
    Discarded,
    /// The pipeline's sample mask, the shader's, or alpha to coverage left it out.
    Masked,
    /// It failed the stencil test.
    FailedStencil,
    /// It failed the depth test.
    FailedDepth,
    /// It passed every test, and replaced whatever its draw writes.
    Written,
    /// It passed every test, and was blended.
    Blended,
}

/// One covered sample of a fragment.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Which of the pixel's it is.
    pub index: usize,
    /// The depth that was tested.
    pub depth: f32,
    /// What became of it.
    pub fate: Fate,
    /// What it found.
    pub before: Values,
    /// What it left.
    pub after: Values,
    /// The place in [`History::fragments`] of the first that then replaced all the colours it
    /// wrote; or its depth, if it wrote none.
    pub overwritten_by: Option<usize>,
}

/// The inputs of a fragment's 2×2 quad: each array of four is in reading order.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// Which of the four the fragment is.
    pub lane: usize,
    /// The components of WGSL's `position`.
    pub position: [[f32; 4]; 4],
    /// WGSL's `sample_index`.
    pub sample_index: u32,
    /// WGSL's `sample_mask`.
    pub sample_mask: [u32; 4],
    /// The bits of each of [`Call::varyings`].
    pub varyings: Vec<[u32; 4]>,
}

/// What one run of a fragment shader gave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outputs {
    /// Whether it ran to its end without `discard`.
    pub kept: bool,
    /// The samples that its `sample_mask` and its alpha let through.
    pub sample_mask: u8,
    /// By sample: its `frag_depth`, or else the primitive's depth.
    pub depths: [f32; 4],
    /// By location, the bits of each channel. One that it doesn't give is zero.
    pub colours: [[u32; 4]; MAX_COLOURS],
}

impl History {
    /// An attachment's format, and its texel among `values`. The place's sample is ignored.
    pub fn texel(&self, values: &Values, place: Place) -> Option<(Format, [u32; 4])> {
        let Formats { depth, stencil, colours } = self.formats;
        match place {
            Place::Colour { location, .. } => {
                Some((colours[location as usize]?, values.colours[location as usize]))
            }
            Place::Depth { .. } => Some((depth?, [values.depth, 0, 0, 0])),
            Place::Stencil { .. } => Some((stencil?, [values.stencil, 0, 0, 0])),
            Place::Resolve { .. } | Place::Texture { .. } | Place::Buffer { .. } => None,
        }
    }
}

impl Fate {
    /// Whether it passed every test.
    pub fn lived(self) -> bool {
        self >= Self::Written
    }
}
