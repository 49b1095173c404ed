//! Operators and built-ins on integers and Booleans. These run while a graph is recording.

use naga::{BinaryOperator, MathFunction};
use twinpass_maths::lanes::Word;

use crate::exec::Kind;
use crate::exec::graph::{Int, Op, Truth, Value};

pub fn binary(operator: BinaryOperator, kind: Kind, left: Value, right: Value) -> Value {
    use BinaryOperator::*;
    if kind == Kind::Bool {
        let (a, b) = (Truth(left), Truth(right));
        return match operator {
            And | LogicalAnd => a & b,
            InclusiveOr | LogicalOr => a | b,
            Equal => a.choose(b, !b),
            _ => a.choose(!b, b),
        }
        .0;
    }
    let (a, b) = (Int(left), Int(right));
    let less = by_sign(kind, Op::SLess, Op::ULess);
    match operator {
        Add => (a + b).0,
        Subtract => (a - b).0,
        Multiply => (a * b).0,
        Divide => a.binary(by_sign(kind, Op::SDiv, Op::UDiv), b).0,
        Modulo => a.binary(by_sign(kind, Op::SRem, Op::URem), b).0,
        And | LogicalAnd => (a & b).0,
        InclusiveOr | LogicalOr => (a | b).0,
        ExclusiveOr => (a ^ b).0,
        ShiftLeft => (a << b).0,
        ShiftRight => a.binary(by_sign(kind, Op::SShr, Op::UShr), b).0,
        Equal => a.eq(b).0,
        NotEqual => (!a.eq(b)).0,
        Less => a.compare(less, b).0,
        LessEqual => (!b.compare(less, a)).0,
        Greater => b.compare(less, a).0,
        GreaterEqual => (!a.compare(less, b)).0,
    }
}

/// `kind` is that of the first operand. `None` if WGSL has no such function.
pub fn function(function: MathFunction, kind: Kind, operands: &[Vec<Value>]) -> Option<Vec<Value>> {
    use MathFunction::*;
    let ints = |scalars: &[Value]| scalars.iter().copied().map(Int).collect::<Vec<_>>();
    let bytes_of = |operand: usize, kind| bytes(Int(operands[operand][0]), kind);
    let first = ints(&operands[0]).into_iter();
    let limits = |kind, low: i32, high: i32| {
        move |x| clamp(kind, x, Int::splat(low as u32), Int::splat(high as u32))
    };
    let results = match function {
        Dot => vec![dot(first, ints(&operands[1]))],
        Dot4I8Packed => vec![dot(bytes_of(0, Kind::Sint), bytes_of(1, Kind::Sint))],
        Dot4U8Packed => vec![dot(bytes_of(0, Kind::Uint), bytes_of(1, Kind::Uint))],
        Pack4xI8 | Pack4xU8 => vec![pack(first)],
        Pack4xI8Clamp => vec![pack(first.map(limits(Kind::Sint, -128, 127)))],
        Pack4xU8Clamp => vec![pack(first.map(limits(Kind::Uint, 0, 255)))],
        Unpack4xI8 => bytes_of(0, Kind::Sint).to_vec(),
        Unpack4xU8 => bytes_of(0, Kind::Uint).to_vec(),
        _ => components(operands)
            .map(|x| scalar(function, kind, &ints(&x)))
            .collect::<Option<_>>()?,
    };
    Some(results.into_iter().map(|result: Int| result.0).collect())
}

/// Each component of every operand. A scalar among vectors stands for them all.
pub fn components(operands: &[Vec<Value>]) -> impl Iterator<Item = Vec<Value>> {
    let count = operands.iter().map(Vec::len).max().unwrap_or(0);
    (0..count).map(|index| operands.iter().map(|parts| parts[index % parts.len()]).collect())
}

pub fn by_sign(kind: Kind, signed: Op, unsigned: Op) -> Op {
    if kind == Kind::Sint { signed } else { unsigned }
}

fn scalar(function: MathFunction, kind: Kind, operands: &[Int]) -> Option<Int> {
    use MathFunction::*;
    let (zero, ones) = (Int::splat(0), Int::splat(u32::MAX));
    Some(match (function, operands) {
        (Abs, &[x]) if kind == Kind::Sint => x.max(zero - x),
        (Abs, &[x]) => x,
        (Sign, &[x]) => clamp(kind, x, ones, Int::splat(1)),
        (Min, &[x, y]) => x.binary(by_sign(kind, Op::SMin, Op::UMin), y),
        (Max, &[x, y]) => x.binary(by_sign(kind, Op::SMax, Op::UMax), y),
        (Clamp, &[x, low, high]) => clamp(kind, x, low, high),
        (CountLeadingZeros, &[x]) => x.unary(Op::LeadingZeros),
        (CountTrailingZeros, &[x]) => x.unary(Op::TrailingZeros),
        (CountOneBits, &[x]) => x.unary(Op::CountOnes),
        (ReverseBits, &[x]) => x.unary(Op::Reverse),
        (FirstTrailingBit, &[x]) => Int::select(x.eq(zero), ones, x.unary(Op::TrailingZeros)),
        (FirstLeadingBit, &[x]) => {
            let unlike_sign = if kind == Kind::Sint { x ^ x.shr_signed(31) } else { x };
            Int::splat(31) - unlike_sign.unary(Op::LeadingZeros)
        }
        (ExtractBits, &[x, offset, count]) => {
            let (offset, count, unused) = field(offset, count);
            let bits = (x << (unused - offset)).binary(by_sign(kind, Op::SShr, Op::UShr), unused);
            Int::select(count.eq(zero), zero, bits)
        }
        (InsertBits, &[x, new, offset, count]) => {
            let (offset, count, unused) = field(offset, count);
            let mask = Int::select(count.eq(zero), zero, ones >> unused << offset);
            x ^ (x ^ new << offset) & mask
        }
        _ => return None,
    })
}

/// The offset and the count of a bit field, kept within a word, and how many bits it leaves.
fn field(offset: Int, count: Int) -> (Int, Int, Int) {
    let width = Int::splat(32);
    let offset = offset.binary(Op::UMin, width);
    let count = count.binary(Op::UMin, width - offset);
    (offset, count, width - count)
}

fn clamp(kind: Kind, x: Int, low: Int, high: Int) -> Int {
    x.binary(by_sign(kind, Op::SMax, Op::UMax), low).binary(by_sign(kind, Op::SMin, Op::UMin), high)
}

fn dot(a: impl IntoIterator<Item = Int>, b: impl IntoIterator<Item = Int>) -> Int {
    a.into_iter().zip(b).fold(Int::splat(0), |sum, (a, b)| sum + a * b)
}

/// The four bytes of a word, lowest first, each extended as `kind`.
fn bytes(word: Int, kind: Kind) -> [Int; 4] {
    [24, 16, 8, 0]
        .map(|above| (word << above).binary(by_sign(kind, Op::SShr, Op::UShr), Int::splat(24)))
}

fn pack(bytes: impl DoubleEndedIterator<Item = Int>) -> Int {
    bytes.rev().fold(Int::splat(0), |word, byte| word << 8 | byte & 0xff)
}
