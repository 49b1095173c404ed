//! What went wrong while a shader ran, and where.

use naga::Span;

/// A problem, with the invocation and the WGSL that met it. `At` is a lane of the batch, or a
/// compute shader's [`Invocation`].
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{problem}")]
pub struct Diagnostic<At = usize> {
    /// What happened.
    pub problem: Problem,
    /// The first invocation that it happened to.
    pub at: At,
    /// The expression or the loop.
    pub span: Span,
}

/// Something that a driver would pass over in silence.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    /// An operation on finite operands gave a NaN or an infinity.
    #[error("an operation on finite numbers gave {value}")]
    NotFinite {
        /// What it gave.
        value: f32,
    },
    /// An index lay outside its array, vector or matrix, or a coordinate outside its texture.
    #[error("index {index} is out of range for a length of {length}")]
    OutOfRange {
        /// The index, negative if it was a negative `i32`.
        index: i64,
        /// How many elements there are.
        length: u32,
    },
    /// A loop was stopped, and the shader with it.
    #[error("a loop was still running after {limit} iterations; check its exit condition")]
    IterationLimit {
        /// The limit that it passed.
        limit: u32,
    },
}

/// One invocation of a compute shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Invocation {
    /// Its `workgroup_id`.
    pub workgroup: [u32; 3],
    /// Its `local_invocation_id`.
    pub local: [u32; 3],
    /// Its `global_invocation_id`.
    pub global: [u32; 3],
}
