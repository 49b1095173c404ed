//! Built-ins that pack several floats into a word, or take a word or a float apart.

use naga::MathFunction;
use twinpass_maths::lanes::{Exact, Word};
use twinpass_maths::portable::{self, from_snorm, from_unorm, to_snorm, to_unorm};

use super::{Operation, Part, Value};

/// `None` for an operation of another kind.
pub(super) fn lower<F: Exact>(operation: Operation, operands: &[Value<F>]) -> Option<Vec<Part<F>>> {
    let (Operation::Math(function), [operand]) = (operation, operands) else { return None };
    match function {
        MathFunction::Pack4x8unorm | MathFunction::Pack2x16unorm => pack(operand, to_unorm),
        MathFunction::Pack4x8snorm | MathFunction::Pack2x16snorm => pack(operand, to_snorm),
        MathFunction::Pack2x16float => pack(operand, |x, _| portable::to_f16(x)),
        MathFunction::Unpack4x8unorm => unpack(operand, 8, from_unorm),
        MathFunction::Unpack4x8snorm => unpack(operand, 8, from_snorm),
        MathFunction::Unpack2x16unorm => unpack(operand, 16, from_unorm),
        MathFunction::Unpack2x16snorm => unpack(operand, 16, from_snorm),
        MathFunction::Unpack2x16float => unpack(operand, 16, |half, _| portable::from_f16(half)),
        MathFunction::Modf => split(operand, portable::modf, Part::Float),
        MathFunction::Frexp => split(operand, portable::frexp, Part::Word),
        _ => None,
    }
}

/// Shares a word equally among the components, the first lowest.
fn pack<F: Exact>(vector: &Value<F>, encode: fn(F, u32) -> F::Word) -> Option<Vec<Part<F>>> {
    let bits = 32 / vector.parts.len() as u32;
    let channels = vector.floats()?.into_iter().rev().map(|x| encode(x, bits));
    Some(vec![Part::Word(channels.reduce(|word, channel| word << bits | channel)?)])
}

fn unpack<F: Exact>(
    word: &Value<F>,
    bits: u32,
    decode: fn(F::Word, u32) -> F,
) -> Option<Vec<Part<F>>> {
    let [Part::Word(word)] = word.parts[..] else { return None };
    let mask = F::Word::splat((1 << bits) - 1);
    let channel = |index| Part::Float(decode(word >> (index * bits) & mask, bits));
    Some((0..32 / bits).map(channel).collect())
}

/// The members of a struct of two: every component's fraction, then what is left of each.
fn split<F: Exact, Rest>(
    value: &Value<F>,
    function: fn(F) -> (F, Rest),
    part: fn(Rest) -> Part<F>,
) -> Option<Vec<Part<F>>> {
    let (fractions, rests): (Vec<_>, Vec<_>) = value.floats()?.into_iter().map(function).unzip();
    Some(fractions.into_iter().map(Part::Float).chain(rests.into_iter().map(part)).collect())
}
