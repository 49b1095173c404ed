//! Which function of [`twinpass_maths`] each of naga's float operations means.
//!
//! This is generic over the lane type and emits nothing: with `f32` it computes, and with a
//! symbolic type it describes the computation.

mod componentwise;
mod linear;
mod packing;

use naga::{BinaryOperator, Expression, Handle, MathFunction, Scalar, ScalarKind};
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

impl Operation {
    /// The float operation that `expression` is, if it is one, and its operands.
    pub fn of(
        handle: Handle<Expression>,
        expression: &Expression,
        scalar: impl Fn(Handle<Expression>) -> Option<Scalar>,
    ) -> Option<(Self, Vec<Handle<Expression>>)> {
        let (operation, operands) = match *expression {
            Expression::Unary { expr, .. } => (Self::Negate, vec![expr]),
            Expression::Binary { op, left, right } => (Self::Binary(op), vec![left, right]),
            Expression::Select { condition, accept, reject } if scalar(accept)? == Scalar::F32 => {
                (Self::Select, vec![reject, accept, condition])
            }
            // It only moves components.
            Expression::Math { fun: MathFunction::Transpose, .. } => return None,
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                (Self::Math(fun), [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect())
            }
            Expression::As { expr, kind, convert: Some(_) } => {
                (Self::Convert { from: scalar(expr)?.kind, to: kind }, vec![expr])
            }
            _ => return None,
        };
        let is_float =
            |handle| scalar(handle).is_some_and(|scalar| scalar.kind == ScalarKind::Float);
        (is_float(handle) || is_float(operands[0])).then_some((operation, operands))
    }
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
