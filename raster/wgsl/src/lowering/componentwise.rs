//! Operations that treat each component alone.

use naga::{BinaryOperator, MathFunction, ScalarKind};
use twinpass_maths::lanes::Exact;
use twinpass_maths::portable;

use super::Part::{Float, Mask, Word};
use super::{Operation, Part, Value};

/// A scalar among vectors or matrices stands for every component.
pub(super) fn lower<F: Exact>(operation: Operation, operands: &[Value<F>]) -> Option<Vec<Part<F>>> {
    let count = operands.iter().map(|operand| operand.parts.len()).max()?;
    let component = |index: usize| {
        let part = |operand: &Value<F>| operand.parts[index % operand.parts.len()];
        scalar(operation, &operands.iter().map(part).collect::<Vec<_>>())
    };
    (0..count).map(component).collect()
}

fn scalar<F: Exact>(operation: Operation, operands: &[Part<F>]) -> Option<Part<F>> {
    use Operation::{Binary, Convert, Identity, Math, Negate, Select};
    Some(match (operation, operands) {
        (Identity, &[part]) => part,
        (Negate, &[Float(x)]) => Float(-x),
        (Select, &[Float(no), Float(yes), Mask(mask)]) => Float(F::select(mask, yes, no)),
        (Binary(operator), &[Float(x), Float(y)]) => binary(operator, x, y)?,
        (Convert { from, to }, &[part]) => convert(from, to, part)?,
        (Math(MathFunction::Ldexp), &[Float(x), Word(power)]) => Float(portable::ldexp(x, power)),
        (Math(function), &[Float(x)]) => Float(of_one(function, x)?),
        (Math(function), &[Float(x), Float(y)]) => Float(of_two(function, x, y)?),
        (Math(function), &[Float(x), Float(y), Float(z)]) => Float(of_three(function, x, y, z)?),
        _ => return None,
    })
}

fn binary<F: Exact>(operator: BinaryOperator, x: F, y: F) -> Option<Part<F>> {
    Some(match operator {
        BinaryOperator::Add => Float(x + y),
        BinaryOperator::Subtract => Float(x - y),
        BinaryOperator::Multiply => Float(x * y),
        BinaryOperator::Divide => Float(x / y),
        BinaryOperator::Modulo => Float(portable::remainder(x, y)),
        BinaryOperator::Equal => Mask(x.eq(y)),
        BinaryOperator::NotEqual => Mask(!x.eq(y)),
        BinaryOperator::Less => Mask(x.lt(y)),
        BinaryOperator::LessEqual => Mask(x.le(y)),
        BinaryOperator::Greater => Mask(x.gt(y)),
        BinaryOperator::GreaterEqual => Mask(x.ge(y)),
        _ => return None,
    })
}

fn convert<F: Exact>(from: ScalarKind, to: ScalarKind, part: Part<F>) -> Option<Part<F>> {
    let (zero, one) = (F::splat(0.0), F::splat(1.0));
    Some(match (from, part, to) {
        (_, Float(x), ScalarKind::Float) => Float(x),
        (_, Float(x), ScalarKind::Sint) => Word(portable::to_i32(x)),
        (_, Float(x), ScalarKind::Uint) => Word(portable::to_u32(x)),
        (_, Float(x), ScalarKind::Bool) => Mask(!x.eq(zero)),
        (ScalarKind::Sint, Word(int), ScalarKind::Float) => Float(F::from_int(int)),
        (ScalarKind::Uint, Word(int), ScalarKind::Float) => Float(portable::from_u32(int)),
        (_, Mask(mask), ScalarKind::Float) => Float(F::select(mask, one, zero)),
        _ => return None,
    })
}

fn of_one<F: Exact>(function: MathFunction, x: F) -> Option<F> {
    Some(match function {
        MathFunction::Abs => x.abs(),
        MathFunction::Sign => portable::sign(x),
        MathFunction::Saturate => x.saturate(),
        MathFunction::Floor => x.floor(),
        MathFunction::Ceil => portable::ceil(x),
        MathFunction::Trunc => portable::trunc(x),
        MathFunction::Round => x.round(),
        MathFunction::Fract => portable::fract(x),
        MathFunction::QuantizeToF16 => portable::from_f16(portable::to_f16(x)),
        MathFunction::Sqrt => x.sqrt(),
        MathFunction::InverseSqrt => portable::inverse_sqrt(x),
        MathFunction::Exp2 => portable::exp2(x),
        MathFunction::Log2 => portable::log2(x),
        MathFunction::Exp => portable::exp(x),
        MathFunction::Log => portable::log(x),
        MathFunction::Radians => portable::radians(x),
        MathFunction::Degrees => portable::degrees(x),
        MathFunction::Sin => portable::sin(x),
        MathFunction::Cos => portable::cos(x),
        MathFunction::Tan => portable::tan(x),
        MathFunction::Asin => portable::asin(x),
        MathFunction::Acos => portable::acos(x),
        MathFunction::Atan => portable::atan(x),
        MathFunction::Sinh => portable::sinh(x),
        MathFunction::Cosh => portable::cosh(x),
        MathFunction::Tanh => portable::tanh(x),
        MathFunction::Asinh => portable::asinh(x),
        MathFunction::Acosh => portable::acosh(x),
        MathFunction::Atanh => portable::atanh(x),
        _ => return None,
    })
}

fn of_two<F: Exact>(function: MathFunction, x: F, y: F) -> Option<F> {
    Some(match function {
        MathFunction::Min => x.min(y),
        MathFunction::Max => x.max(y),
        MathFunction::Pow => portable::pow(x, y),
        MathFunction::Step => portable::step(x, y),
        MathFunction::Atan2 => portable::atan2(x, y),
        _ => return None,
    })
}

fn of_three<F: Exact>(function: MathFunction, x: F, y: F, z: F) -> Option<F> {
    Some(match function {
        MathFunction::Clamp => x.clamp(y, z),
        MathFunction::Fma => x * y + z,
        MathFunction::Mix => portable::mix(x, y, z),
        MathFunction::SmoothStep => portable::smoothstep(x, y, z),
        _ => return None,
    })
}
