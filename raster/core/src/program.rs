//! Shaders: pure functions of a vertex, a pixel or an invocation, written once over a lane type.

use twinpass_maths::lanes::Mask;
use twinpass_maths::vector::Vec4;

use crate::{Index, Lane};

/// The most scalars that a vertex can hand to a fragment: sixteen vectors.
pub const MAX_VARYINGS: usize = 64;
/// The most colour targets in a pass.
pub const MAX_COLOURS: usize = 8;

/// A vertex shader and a fragment shader. The generic methods must be `#[inline(always)]`.
///
/// The vertex shader comes in two halves, because most triangles never reach a pixel and so never
/// need their varyings. Either half may run any number of times, for any index.
pub trait Program: Sync {
    /// What passes between the stages.
    fn interface(&self) -> Interface;

    /// The clip-space position.
    fn position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F>;

    /// Writes the perspective varyings, then the flat ones.
    #[inline(always)]
    fn varyings<F: Lane>(&self, _vertex: Vertex<F>, _varyings: &mut [F]) {}

    /// Writes one colour for each target, and says which lanes are kept.
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>, colours: &mut [Vec4<F>]) -> F::Mask;

    /// What the fragment shader needs of its quad. It is asked once for many fragments.
    #[inline(always)]
    fn needs(&self) -> Needs {
        Needs::Quad
    }

    /// WGSL's `@builtin(sample_mask)`: by sample, the lanes that keep it. Only a multisampled draw
    /// that [discards](Interface::discards) is asked.
    #[inline(always)]
    fn samples<F: Lane>(&self, _fragment: &Fragment<F>) -> [F::Mask; 4] {
        [Mask::splat(true); 4]
    }
}

/// A compute shader that writes one element of each of three buffers. Its method must be
/// `#[inline(always)]`.
pub trait Compute: Sync {
    /// The elements of this invocation, counted from zero in its dispatch.
    fn compute<F: Lane>(&self, invocation: Index<F>) -> [Vec4<F>; 3];
}

/// What the rasterizer must know of a [`Program`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    /// How many scalars are interpolated, with perspective.
    pub perspective: usize,
    /// How many are copied, bit for bit, from a triangle's first vertex.
    pub flat: usize,
    /// Whether the fragment shader may discard. If not, the mask that it returns is ignored.
    pub discards: bool,
}

impl Interface {
    /// How many scalars there are in all.
    #[inline(always)]
    pub fn varyings(self) -> usize {
        self.perspective + self.flat
    }
}

/// What a fragment shader needs of the other three pixels of its quad. Small triangles leave half
/// their quads' pixels empty, so a shader that needs less than all may be given lone pixels instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// It takes derivatives as it pleases, or reads [`Fragment::pixel`].
    Quad,
    /// Only the four perspective varyings from this one on, which it can take from
    /// [`Fragment::beside`].
    Varyings(usize),
    /// Nothing.
    Nothing,
}

/// The input of a vertex shader. Lanes may belong to different instances.
#[derive(Clone, Copy)]
pub struct Vertex<F: Lane> {
    /// WGSL's `@builtin(vertex_index)`.
    pub index: Index<F>,
    /// WGSL's `@builtin(instance_index)`.
    pub instance: Index<F>,
}

/// The input of a fragment shader.
pub struct Fragment<'a, F: Lane> {
    /// WGSL's `@builtin(position)`: the pixel's centre, its depth, and `1/w`.
    pub position: Vec4<F>,
    /// WGSL's `@builtin(front_facing)`.
    pub front_facing: F::Mask,
    /// In the order that [`Program::varyings`] wrote them.
    pub varyings: &'a [F],
    /// Where [`Lane::texel`] reads.
    pub pixel: F::Pixel,
    /// If the lanes are lone pixels, and it [`Needs::Varyings`]: those at the other pixel of each
    /// one's row in its quad, and at the other of its column.
    pub beside: Option<&'a [Vec4<F>; 2]>,
}
