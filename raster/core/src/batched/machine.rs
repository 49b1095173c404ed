//! What passes between the rasterizer and an interpreter.

use super::Fault;
use crate::{MAX_COLOURS, MAX_VARYINGS};

/// How many invocations are in a batch. A set of lanes is a `u64` with the first lane lowest.
pub const LANES: usize = 64;

/// The bits of one scalar for each lane.
pub type Lanes = [u32; LANES];

/// One thread's means of running the shaders of a pass. `draw` is a place in its list of draws.
pub trait Machine: Send {
    /// Runs the vertex shader, and writes what is `wanted` to `outputs`.
    ///
    /// # Errors
    /// To stop the pass.
    fn shade_vertices(
        &mut self,
        draw: usize,
        vertices: &Vertices,
        wanted: Wanted,
        outputs: &mut [Lanes],
    ) -> Result<(), Fault>;

    /// Runs the fragment shader, and says which lanes it did not discard.
    ///
    /// # Errors
    /// To stop the pass.
    fn shade_fragments(
        &mut self,
        draw: usize,
        fragments: &Fragments,
        outputs: &mut Outputs,
    ) -> Result<u64, Fault>;
}

/// What the rasterizer must know of a draw's shaders. The default has no fragment shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    /// What passes between the stages.
    pub varyings: Varyings,
    /// Whether the vertex shader writes to memory. It then runs exactly once for each distinct
    /// index of each instance, in ascending order.
    pub vertex_effects: bool,
    /// Whether the fragment shader writes to memory. It then runs exactly once for each fragment,
    /// even one that is hidden.
    pub fragment_effects: bool,
    /// Whether it may discard.
    pub discards: bool,
    /// Whether it gives [`Outputs::depth`].
    pub writes_depth: bool,
    /// Whether it gives [`Outputs::sample_mask`].
    pub writes_sample_mask: bool,
    /// Whether it runs for each sample, rather than for each pixel.
    pub per_sample: bool,
    /// Whether it leaves the last two parts of [`Fragments::position`] unread.
    pub ignores_depth: bool,
}

impl Interface {
    pub(super) fn has_side_effects(&self) -> bool {
        self.vertex_effects || self.fragment_effects
    }
}

/// The scalars that a vertex hands to a fragment. Each set has one bit for each of them; one that
/// is in no set is interpolated with perspective, at the centre of the pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Varyings {
    /// How many there are.
    pub count: usize,
    /// Copied, bit for bit, from the primitive's first vertex.
    pub flat: u64,
    /// Interpolated without perspective.
    pub linear: u64,
    /// Taken at the first covered sample of a pixel that is only partly covered.
    pub centroid: u64,
    /// Taken at the sample. Calls for [`Interface::per_sample`].
    pub sample: u64,
}

/// The inputs of a vertex shader. Lanes that aren't live repeat one that is.
#[repr(C, align(64))]
pub struct Vertices {
    /// WGSL's `vertex_index`.
    pub index: Lanes,
    /// WGSL's `instance_index`.
    pub instance: Lanes,
    /// The lanes to run.
    pub live: u64,
}

/// Which outputs of a vertex shader are asked for. Most vertices never need their varyings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// The four parts of the clip-space position.
    Position,
    /// The varyings.
    Varyings,
    /// The position and then the varyings: only for a shader with side effects.
    Both,
}

/// The inputs of a fragment shader: sixteen 2×2 quads, each in reading order. A lane that isn't
/// live has inputs too, for the sake of derivatives.
#[repr(C, align(64))]
pub struct Fragments {
    /// WGSL's `position`.
    pub position: [Lanes; 4],
    /// 1 for a front face, else 0.
    pub front_facing: Lanes,
    /// WGSL's `sample_index`.
    pub sample_index: Lanes,
    /// WGSL's `sample_mask`.
    pub sample_mask: Lanes,
    /// The first [`Varyings::count`] are set.
    pub varyings: [Lanes; MAX_VARYINGS],
    /// The lanes to run.
    pub live: u64,
}

impl Fragments {
    /// The column and row of a lane's pixel.
    pub fn pixel(&self, lane: usize) -> [u32; 2] {
        [0, 1].map(|axis| f32::from_bits(self.position[axis][lane]) as u32)
    }
}

/// The outputs of a fragment shader.
#[repr(C, align(64))]
pub struct Outputs {
    /// All four channels of each target that the draw writes. An integer keeps its bits.
    pub colours: [[Lanes; 4]; MAX_COLOURS],
    /// WGSL's `frag_depth`.
    pub depth: Lanes,
    /// WGSL's `sample_mask`.
    pub sample_mask: Lanes,
}

impl Default for Fragments {
    fn default() -> Self {
        Self {
            position: [[0; LANES]; 4],
            front_facing: [0; LANES],
            sample_index: [0; LANES],
            sample_mask: [0; LANES],
            varyings: [[0; LANES]; MAX_VARYINGS],
            live: 0,
        }
    }
}

impl Default for Outputs {
    fn default() -> Self {
        Self { colours: [[[0; LANES]; 4]; MAX_COLOURS], depth: [0; LANES], sample_mask: [0; LANES] }
    }
}
