//! Which function of [`twinpass_maths`] each of naga's float operations means.
//!
//! This is generic over the lane type and emits nothing: with `f32` it computes, and with a
//! symbolic type it describes the computation.

mod componentwise;
mod linear;
mod packing;

use naga::{BinaryOperator, MathFunction, ScalarKind};
use twinpass_maths::lanes::Exact;

/// The components of `operation`'s result: columns in order for a matrix, members in order for a
/// struct. `None` if WGSL doesn't define it on these operands.
pub(crate) fn lower<F: Exact>(operation: Operation, operands: &[Value<F>]) -> Option<Vec<Part<F>>> {
    linear::lower(operation, operands)
        .or_else(|| packing::lower(operation, operands))
        .or_else(|| componentwise::lower(operation, operands))
}

/// Something done to `f32`s, or that makes them. Operands come in WGSL's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Identity,
    Negate,
    Select,
    Binary(BinaryOperator),
    Math(MathFunction),
    Convert { from: ScalarKind, to: ScalarKind },
}

/// A scalar, a vector or a matrix.
pub(crate) struct Value<F: Exact> {
    /// One, unless this is a matrix.
    pub columns: usize,
    /// The components, column by column.
    pub parts: Vec<Part<F>>,
}

/// One component of a value.
#[derive(Clone, Copy)]
pub(crate) enum Part<F: Exact> {
    Float(F),
    /// An `i32` or a `u32`.
    Word(F::Word),
    Mask(F::Mask),
}

impl<F: Exact> Value<F> {
    fn floats(&self) -> Option<Vec<F>> {
        let float = |part: &Part<F>| if let Part::Float(x) = *part { Some(x) } else { None };
        self.parts.iter().map(float).collect()
    }
}
