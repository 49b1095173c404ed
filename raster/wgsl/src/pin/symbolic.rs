//! Lane types whose operations append to a shader instead of computing.
//!
//! Every [`Float`] and every float comparison is hidden from the driver's optimiser behind an
//! integer operation with a zero that only the running shader knows. Each float instruction
//! then stands alone, with operands of which nothing is known, and no rewrite rule matches it.

use std::cell::RefCell;
use std::mem;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use naga::{BinaryOperator as Op, Expression, Literal, MathFunction, ScalarKind, UnaryOperator};
use twinpass_maths::lanes::{self, Exact, Real, Word as _};
use twinpass_maths::portable;

use super::body::{Body, Node};

/// Runs `work`, whose lane operations append to `body`. `zero` is the run-time zero.
pub(super) fn trace<R>(body: &mut Body, zero: Node, work: impl FnOnce() -> R) -> R {
    TRACE.set(Some(Trace { body: mem::take(body), zero }));
    let result = work();
    *body = TRACE.take().expect("traces don't nest").body;
    result
}

/// Appends to the function being traced.
pub(super) fn append(expression: Expression) -> Node {
    with_trace(|trace| trace.body.append(expression))
}

/// One component of a vector.
pub(super) fn component(base: Node, index: usize) -> Node {
    append(Expression::AccessIndex { base, index: index as u32 })
}

/// The first components of a vector, through the barrier.
pub(super) fn floats<const N: usize>(vector: Node) -> [Float; N] {
    std::array::from_fn(|index| Float::hide(component(vector, index)))
}

/// An `f32` expression that has been through the barrier.
#[derive(Clone, Copy)]
pub(super) struct Float(Node);

/// A `u32` expression.
#[derive(Clone, Copy)]
pub(super) struct Word(pub Node);

/// A `bool` expression.
#[derive(Clone, Copy)]
pub(super) struct Mask(pub Node);

struct Trace {
    body: Body,
    zero: Node,
}

thread_local! {
    /// The lane traits pass no context, so it waits here.
    static TRACE: RefCell<Option<Trace>> = const { RefCell::new(None) };
}

const SIGN: u32 = 1 << 31;

fn with_trace<R>(work: impl FnOnce(&mut Trace) -> R) -> R {
    TRACE.with_borrow_mut(|trace| work(trace.as_mut().expect("symbolic lanes need a trace")))
}

fn zero() -> Word {
    Word(with_trace(|trace| trace.zero))
}

fn binary(op: Op, left: Node, right: Node) -> Node {
    append(Expression::Binary { op, left, right })
}

fn bitcast(expr: Node, kind: ScalarKind) -> Node {
    append(Expression::As { expr, kind, convert: None })
}

fn select(condition: Mask, accept: Node, reject: Node) -> Node {
    append(Expression::Select { condition: condition.0, accept, reject })
}

impl Float {
    /// Passes an `f32` expression through the barrier.
    pub fn hide(node: Node) -> Self {
        Self::from_bits(Word::from_any(node))
    }

    pub fn node(self) -> Node {
        self.0
    }

    /// The same value under another name, so that `x − x`, `x / x` and `x == x` aren't folded.
    /// A second `|` would itself be folded, and `^` would turn a hidden 0.0 back into a constant.
    fn alias(self) -> Node {
        bitcast((self.to_bits() + zero()).0, ScalarKind::Float)
    }

    /// The result is hidden too. Otherwise `select(b, a, a < b)` becomes the driver's `min`, and
    /// `!(a < b)` becomes `a >= b`, both of which treat NaN differently.
    fn compare(self, op: Op, other: Self) -> Mask {
        let always = zero().eq(Word::splat(0));
        Mask(binary(Op::Equal, binary(op, self.0, other.alias()), always.0))
    }

    fn math(self, fun: MathFunction) -> Self {
        Self::hide(append(Expression::Math {
            fun,
            arg: self.0,
            arg1: None,
            arg2: None,
            arg3: None,
        }))
    }
}

impl Word {
    /// The bits of an `i32` or `f32` expression.
    pub fn from_any(node: Node) -> Self {
        Self(bitcast(node, ScalarKind::Uint))
    }

    /// These bits as an `i32` expression.
    pub fn signed(self) -> Node {
        bitcast(self.0, ScalarKind::Sint)
    }
}

/// Implements operators on a lane type, against itself and against a constant.
macro_rules! operators {
    ($lane:ident, $constant:ty:
     $($operator:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $operator for $lane {
            type Output = Self;
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $result
            }
        }
        impl $operator<$constant> for $lane {
            type Output = Self;
            fn $method(self, other: $constant) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}

operators! { Float, f32:
    Add add |a, b| Float::hide(binary(Op::Add, a.0, b.0));
    Sub sub |a, b| Float::hide(binary(Op::Subtract, a.0, b.alias()));
    Mul mul |a, b| Float::hide(binary(Op::Multiply, a.0, b.0));
    Div div |a, b| Float::hide(binary(Op::Divide, a.0, b.alias()));
}

operators! { Word, u32:
    Add add |a, b| Word(binary(Op::Add, a.0, b.0));
    Sub sub |a, b| Word(binary(Op::Subtract, a.0, b.0));
    Mul mul |a, b| Word(binary(Op::Multiply, a.0, b.0));
    BitAnd bitand |a, b| Word(binary(Op::And, a.0, b.0));
    BitOr bitor |a, b| Word(binary(Op::InclusiveOr, a.0, b.0));
    BitXor bitxor |a, b| Word(binary(Op::ExclusiveOr, a.0, b.0));
    Shl shl |a, b| Word(binary(Op::ShiftLeft, a.0, b.0));
    Shr shr |a, b| Word(binary(Op::ShiftRight, a.0, b.0));
}

impl Neg for Float {
    type Output = Self;
    fn neg(self) -> Self {
        Self::from_bits(self.to_bits() ^ SIGN)
    }
}

impl Real for Float {
    type Mask = Mask;

    fn splat(value: f32) -> Self {
        Self::from_bits(Word::splat(value.to_bits()))
    }
    fn sqrt(self) -> Self {
        self.math(MathFunction::Sqrt)
    }
    fn abs(self) -> Self {
        Self::from_bits(self.to_bits() & !SIGN)
    }
    fn floor(self) -> Self {
        self.math(MathFunction::Floor)
    }
    fn exp2(self) -> Self {
        portable::exp2(self)
    }
    fn log2(self) -> Self {
        portable::log2(self)
    }
    fn lt(self, other: Self) -> Mask {
        self.compare(Op::Less, other)
    }
    fn le(self, other: Self) -> Mask {
        self.compare(Op::LessEqual, other)
    }
    fn eq(self, other: Self) -> Mask {
        self.compare(Op::Equal, other)
    }
    fn select(mask: Mask, yes: Self, no: Self) -> Self {
        Self::hide(select(mask, yes.0, no.0))
    }
}

impl Exact for Float {
    type Word = Word;

    fn to_bits(self) -> Word {
        Word::from_any(self.0)
    }
    fn from_bits(bits: Word) -> Self {
        Self(bitcast((bits | zero()).0, ScalarKind::Float))
    }
    fn round(self) -> Self {
        self.math(MathFunction::Round)
    }
    fn to_int(self) -> Word {
        let int = append(Expression::As { expr: self.0, kind: ScalarKind::Sint, convert: Some(4) });
        Word::from_any(int)
    }
    fn from_int(int: Word) -> Self {
        // Hidden, or `from_int(x.to_int())` becomes `trunc(x)`, which keeps a negative zero.
        let expr = (int | zero()).signed();
        Self::hide(append(Expression::As { expr, kind: ScalarKind::Float, convert: Some(4) }))
    }
}

impl lanes::Word for Word {
    type Mask = Mask;

    fn splat(value: u32) -> Self {
        Self(append(Expression::Literal(Literal::U32(value))))
    }
    fn shr_signed(self, count: u32) -> Self {
        Self::from_any(binary(Op::ShiftRight, self.signed(), Self::splat(count).0))
    }
    fn shr_each(self, counts: Self) -> Self {
        self >> counts
    }
    fn lt(self, other: Self) -> Mask {
        Mask(binary(Op::Less, self.signed(), other.signed()))
    }
    fn eq(self, other: Self) -> Mask {
        Mask(binary(Op::Equal, self.0, other.0))
    }
    fn select(mask: Mask, yes: Self, no: Self) -> Self {
        Self(select(mask, yes.0, no.0))
    }
}

impl lanes::Mask for Mask {
    fn splat(value: bool) -> Self {
        Self(append(Expression::Literal(Literal::Bool(value))))
    }
    fn any(self) -> bool {
        true
    }
}

impl Not for Mask {
    type Output = Self;
    fn not(self) -> Self {
        Self(append(Expression::Unary { op: UnaryOperator::LogicalNot, expr: self.0 }))
    }
}

impl BitAnd for Mask {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(binary(Op::And, self.0, other.0))
    }
}

impl BitOr for Mask {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(binary(Op::InclusiveOr, self.0, other.0))
    }
}
