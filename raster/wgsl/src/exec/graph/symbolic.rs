//! Lane types that add to a graph instead of computing, so that a built-in's one definition in
//! [`twinpass_maths`] is also the executor's.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use twinpass_maths::lanes::{Exact, Mask, Real, Word};

use super::{Graph, Op, Value};

#[derive(Clone, Copy)]
pub struct Float(pub Value);

#[derive(Clone, Copy)]
pub struct Int(pub Value);

#[derive(Clone, Copy)]
pub struct Truth(pub Value);

thread_local! {
    /// The graph that is being recorded to: `splat` has no argument that could carry it.
    static RECORDING: RefCell<Graph> = RefCell::default();
}

impl Graph {
    /// Runs `work`, whose operations on [`Float`], [`Int`] and [`Truth`] are added to this graph.
    pub fn record<R>(&mut self, work: impl FnOnce() -> R) -> R {
        RECORDING.with_borrow_mut(|recording| std::mem::swap(recording, self));
        let result = work();
        RECORDING.with_borrow_mut(|recording| std::mem::swap(recording, self));
        result
    }
}

fn emit(op: Op, operands: &[Value]) -> Value {
    RECORDING.with_borrow_mut(|graph| graph.op(op, operands))
}

impl Int {
    pub fn unary(self, op: Op) -> Self {
        Self(emit(op, &[self.0]))
    }

    pub fn binary(self, op: Op, other: Self) -> Self {
        Self(emit(op, &[self.0, other.0]))
    }

    pub fn compare(self, op: Op, other: Self) -> Truth {
        Truth(emit(op, &[self.0, other.0]))
    }
}

impl Truth {
    pub fn choose(self, yes: Self, no: Self) -> Self {
        Self(emit(Op::Choose, &[self.0, yes.0, no.0]))
    }
}

/// Each operator between two values, and between a value and a constant.
macro_rules! recorded {
    ($lanes:ident with $constant:ty: $($operator:ident::$method:ident = $op:ident),*) => {$(
        impl $operator for $lanes {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self(emit(Op::$op, &[self.0, other.0]))
            }
        }
        impl $operator<$constant> for $lanes {
            type Output = Self;
            fn $method(self, other: $constant) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}

/// Methods that are each one operation on their arguments.
macro_rules! methods {
    ($($method:ident($($other:ident)?) -> $result:ident = $op:ident;)*) => {$(
        fn $method(self $(, $other: Self)?) -> $result {
            $result(emit(Op::$op, &[self.0 $(, $other.0)?]))
        }
    )*};
}

recorded!(Float with f32: Add::add = FAdd, Sub::sub = FSub, Mul::mul = FMul, Div::div = FDiv);
recorded!(Int with u32: Add::add = Add, Sub::sub = Sub, Mul::mul = Mul, Shl::shl = Shl);
recorded!(Int with u32: BitAnd::bitand = And, BitOr::bitor = Or, BitXor::bitxor = Xor);
recorded!(Int with u32: Shr::shr = UShr);

impl Neg for Float {
    type Output = Self;
    methods! { neg() -> Self = FNeg; }
}

impl Not for Truth {
    type Output = Self;
    fn not(self) -> Self {
        self.choose(Self(Value::FALSE), Self(Value::TRUE))
    }
}

impl BitAnd for Truth {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.choose(other, Self(Value::FALSE))
    }
}

impl BitOr for Truth {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.choose(Self(Value::TRUE), other)
    }
}

impl Mask for Truth {
    fn splat(value: bool) -> Self {
        Self(if value { Value::TRUE } else { Value::FALSE })
    }

    fn any(self) -> bool {
        self.0 != Value::FALSE
    }
}

impl Word for Int {
    type Mask = Truth;

    methods! {
        shr_each(counts) -> Self = UShr;
        min(other) -> Self = SMin;
        max(other) -> Self = SMax;
        lt(other) -> Truth = SLess;
        eq(other) -> Truth = Equal;
    }

    fn splat(value: u32) -> Self {
        Self(RECORDING.with_borrow_mut(|graph| graph.constant(value)))
    }

    fn shr_signed(self, count: u32) -> Self {
        self.binary(Op::SShr, Self::splat(count))
    }

    fn select(mask: Truth, yes: Self, no: Self) -> Self {
        Self(emit(Op::Select, &[mask.0, yes.0, no.0]))
    }
}

impl Real for Float {
    type Mask = Truth;

    methods! {
        sqrt() -> Self = Sqrt;
        abs() -> Self = FAbs;
        floor() -> Self = Floor;
        exp2() -> Self = Exp2;
        log2() -> Self = Log2;
        min(other) -> Self = FMin;
        max(other) -> Self = FMax;
        lt(other) -> Truth = FLess;
        le(other) -> Truth = FLessEqual;
        eq(other) -> Truth = FEqual;
    }

    fn splat(value: f32) -> Self {
        Self::from_bits(Int::splat(value.to_bits()))
    }

    fn select(mask: Truth, yes: Self, no: Self) -> Self {
        Self::from_bits(Int::select(mask, yes.to_bits(), no.to_bits()))
    }
}

impl Exact for Float {
    type Word = Int;

    methods! {
        round() -> Self = Round;
        to_int() -> Int = Truncate;
    }

    fn to_bits(self) -> Int {
        Int(self.0)
    }

    fn from_bits(bits: Int) -> Self {
        Self(bits.0)
    }

    fn from_int(int: Int) -> Self {
        Self::from_bits(int.unary(Op::FromI32))
    }
}
