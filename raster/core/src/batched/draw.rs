//! A draw, as data.

use super::Interface;
use crate::{State, Stencil};

/// Some primitives, and how to draw them.
#[derive(Clone, Copy, Debug)]
pub struct Draw<'a> {
    /// What is drawn.
    pub primitives: Primitives<'a>,
    /// What its shaders take and do.
    pub interface: Interface,
    /// The fixed functions. A colour target with no channel to write is left alone.
    pub state: State,
    /// Whether the near and far planes cut. Depth is clamped either way.
    pub clip_depth: bool,
    /// Ignored in a pass with no stencil target.
    pub stencil: Stencil,
    /// Which samples are drawn.
    pub multisample: Multisample,
    /// Whether to count the samples that pass, for an occlusion query.
    pub counted: bool,
}

/// The vertices of a draw, and how they join up.
#[derive(Clone, Copy, Debug)]
pub struct Primitives<'a> {
    /// How they join up.
    pub topology: Topology,
    /// Which they are.
    pub indices: Indices<'a>,
    /// Added to each index, wrapping round.
    pub base_vertex: u32,
    /// The number of the first instance.
    pub first_instance: u32,
    /// How many times it is all drawn.
    pub instances: u32,
}

/// WebGPU's primitive topologies. Lines and points are one pixel wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Topology {
    PointList,
    LineList,
    LineStrip,
    TriangleList,
    TriangleStrip,
}

/// A sequence of vertex indices. In a strip, a stored index with every bit set starts a new one.
#[derive(Clone, Copy, Debug)]
pub enum Indices<'a> {
    /// This many, counting from zero.
    Count(u32),
    /// These.
    U16(&'a [u16]),
    /// These.
    U32(&'a [u32]),
}

/// What thins out a primitive's samples. The default leaves them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Multisample {
    /// One bit for each sample that may be drawn.
    pub mask: u32,
    /// Whether the first colour's alpha decides how many of four samples are kept.
    pub alpha_to_coverage: bool,
}

impl Default for Multisample {
    fn default() -> Self {
        Self { mask: u32::MAX, alpha_to_coverage: false }
    }
}
