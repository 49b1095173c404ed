//! An exact triangle pipeline. It knows no scene and no graphics API.
//!
//! A [`Program`] supplies the shaders, a [`State`] the fixed functions, and [`Rules`] the choices
//! that specifications leave to a driver. There are two implementations, which give the same bits:
//! the tiled one is fast, and the plain one, chosen by [`Simd::Scalar`], is its judge.
//!
//! [`batched`] puts the same stages behind an interpreter, and adds the rest of WebGPU to them.

#![forbid(unsafe_code)]

pub mod batched;
mod clip;
mod compute;
pub mod convert;
mod field;
mod image;
mod interpolate;
mod lane;
mod merge;
mod plain;
mod program;
mod rules;
pub mod samples;
mod state;
mod stencil;
mod texture;
mod tiled;
mod window;

use std::ops::Range;

pub use field::Field;
pub use image::{Image, MAX_SIZE};
pub use lane::{Index, Lane};
pub use merge::{Blend, BlendFactor, BlendOperation, ColourState};
pub use program::{
    Compute, Fragment, Interface, MAX_COLOURS, MAX_VARYINGS, Needs, Program, Vertex,
};
pub use rules::{Planes, Rounding, Rules};
pub use state::{Compare, Cull, DepthBias, DepthState, Rect, State, Viewport, Winding};
pub use stencil::{Stencil, StencilFace, StencilOperation};
pub use texture::Texture;
use twinpass_maths::lanes::Simd;

/// A list of triangles, and how to draw it.
#[derive(Clone, Debug)]
pub struct Draw<'a, P> {
    /// The shaders, with whatever they read.
    pub program: P,
    /// Three vertex indices for each triangle.
    pub indices: &'a [u32],
    /// The triangles are drawn for each of these in turn.
    pub instances: Range<u32>,
    /// The fixed functions.
    pub state: State,
}

/// A run of a compute shader.
#[derive(Clone, Debug)]
pub struct Dispatch<C> {
    /// The shader, with whatever it reads.
    pub program: C,
    /// The elements that it writes, one for each invocation.
    pub elements: Range<u32>,
}

/// An image that a pass draws into.
#[derive(Debug)]
pub struct Target<'a> {
    /// The texels.
    pub image: &'a mut Image,
    /// The texel to fill it with first, or `None` to draw over what it holds.
    pub clear: Option<[u32; 4]>,
}

/// Everything that a pass draws into, all of one size.
#[derive(Debug, Default)]
pub struct Targets<'a> {
    /// A `Depth32Float` image.
    pub depth: Option<Target<'a>>,
    /// By location.
    pub colours: Vec<Target<'a>>,
}

/// Draws passes on the current rayon pool, keeping its working memory from one to the next.
pub struct Rasterizer {
    simd: Simd,
    rules: Rules,
    memory: tiled::Memory,
}

impl Rasterizer {
    /// A rasterizer that uses `simd` and follows `rules`.
    ///
    /// # Panics
    /// If this CPU lacks `simd`, or `rules` ask for more than eight sub-pixel bits.
    pub fn new(simd: Simd, rules: Rules) -> Self {
        assert_usable(simd, rules);
        Self { simd, rules, memory: tiled::Memory::default() }
    }

    /// Runs one pass. Each pixel sees its triangles in the order given.
    ///
    /// # Panics
    /// If the targets differ in size, only some draws are multisampled, or a viewport or an
    /// interface is beyond its limit.
    pub fn draw<P: Program>(&mut self, targets: Targets, draws: &[Draw<P>]) {
        match (self.simd, validate(&targets, draws)) {
            (_, None) => {}
            (Simd::Scalar, Some(size)) => plain::draw(self.rules, size, targets, draws),
            (simd, Some(size)) => self.memory.draw(simd, self.rules, size, targets, draws),
        }
    }

    /// [`draw`](Self::draw) for a full-screen pass with no depth: each draw shades all of its
    /// scissor rectangle, at depth zero, facing the front and with no varyings.
    ///
    /// # Panics
    /// If the targets differ in size.
    pub fn sweep<P: Program>(&self, targets: Targets, draws: &[Draw<P>]) {
        match (self.simd, validate(&targets, draws)) {
            (_, None) => {}
            (Simd::Scalar, Some(size)) => plain::draw(self.rules, size, targets, draws),
            (simd, Some(size)) => tiled::sweep(simd, self.rules, size, targets, draws),
        }
    }

    /// Runs one compute pass. Elements that no dispatch writes become zeros.
    ///
    /// # Panics
    /// If the dispatches' elements overlap, aren't in order, or lie beyond a buffer.
    pub fn compute<C: Compute>(&self, buffers: [&mut [[f32; 4]]; 3], dispatches: &[Dispatch<C>]) {
        compute::run(self.simd, buffers, dispatches);
    }
}

/// [`Rasterizer::draw`] by the plain path, for a program that isn't worth compiling for vectors.
pub fn draw_plainly<P: Program>(rules: Rules, targets: Targets, draws: &[Draw<P>]) {
    if let Some(size) = validate(&targets, draws) {
        plain::draw(rules, size, targets, draws);
    }
}

fn assert_usable(simd: Simd, rules: Rules) {
    assert!(simd.is_available(), "this CPU has no {simd}");
    assert!(rules.subpixel_bits <= 8, "edge functions have room for eight sub-pixel bits");
}

/// The size of the targets in texels, if there are any.
fn validate<P: Program>(targets: &Targets, draws: &[Draw<P>]) -> Option<[u32; 2]> {
    let mut sizes = targets.depth.iter().chain(&targets.colours).map(|it| it.image.size());
    let size = sizes.next()?;
    assert!(sizes.all(|other| other == size), "the targets differ in size");
    assert!(targets.colours.len() <= MAX_COLOURS, "too many colour targets");
    for draw in draws {
        assert_eq!(draw.state.multisampled, draws[0].state.multisampled, "samples differ by draw");
        assert!(draw.state.viewport.is_valid(), "{:?} is out of range", draw.state.viewport);
        assert!(draw.program.interface().varyings() <= MAX_VARYINGS, "too many varyings");
    }
    Some(size)
}

/// Evaluates an expression in a function of its own, with the instruction set of a [`Lane`] type.
/// Without these seams a kernel becomes one function so large that it takes minutes to compile.
#[macro_export]
macro_rules! outlined {
    ($lanes:ty, $body:expr) => {
        <<$lanes as $crate::Lane>::Stored as ::twinpass_maths::lanes::Packed>::outlined(
            #[inline(always)]
            || $body,
        )
    };
}
