//! Operators, conversions and built-in functions. Those on floats come from [`lowering`].

use naga::{
    DerivativeAxis, Expression, MathFunction, RelationalFunction, ScalarKind, TypeInner,
    UnaryOperator,
};
use twinpass_maths::lanes::Real;

use super::layout::Layout;
use super::{Result, Source, Translator, integer};
use crate::exec::graph::{Action, Float, Int, Op, Truth, Value};
use crate::exec::{Feature, Kind};
use crate::lowering::{self, Operation, Part};

impl Translator<'_> {
    pub(super) fn arithmetic(&mut self, source: Source) -> Result<Vec<Value>> {
        let expression = &self.frame.expressions[source];
        let scalar = |source| self.inner(source).scalar();
        if let Some((operation, operands)) = Operation::of(source, expression, scalar) {
            let results = self.float(operation, &operands)?;
            self.check_finite(source, &operands, &results)?;
            return Ok(results);
        }
        match *expression {
            Expression::Unary { op, expr } => self.each(&[expr], |this, x| match op {
                UnaryOperator::Negate => this.graph.op(Op::Sub, &[Value::ZERO, x[0]]),
                UnaryOperator::LogicalNot => this.graph.not(x[0]),
                UnaryOperator::BitwiseNot => this.graph.record(|| Int(x[0]) ^ u32::MAX).0,
            }),
            Expression::Binary { op, left, right } => {
                let kind = self.kind(self.inner(left))?;
                self.each(&[left, right], |this, x| {
                    this.graph.record(|| integer::binary(op, kind, x[0], x[1]))
                })
            }
            Expression::Select { condition, accept, reject } => self
                .each(&[condition, accept, reject], |this, x| this.graph.select(x[0], x[1], x[2])),
            Expression::Relational { fun: RelationalFunction::All, argument } => {
                let parts = self.data(argument)?.into_iter();
                Ok(vec![parts.fold(Value::TRUE, |all, part| self.graph.and(all, part))])
            }
            Expression::Relational { fun: RelationalFunction::Any, argument } => {
                let parts = self.data(argument)?.into_iter();
                Ok(vec![parts.fold(Value::FALSE, |any, part| self.graph.or(any, part))])
            }
            Expression::As { expr, .. } => {
                let (from, to) = (self.kind(self.inner(expr))?, self.kind(self.inner(source))?);
                self.each(&[expr], |this, x| this.reinterpret(x[0], from, to))
            }
            Expression::Derivative { axis, expr, .. } => {
                self.each(&[expr], |this, x| this.derivative(axis, x[0]))
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let kind = self.kind(self.inner(arg))?;
                let operands = [Some(arg), arg1, arg2, arg3].into_iter().flatten();
                let operands = operands.map(|x| self.data(x)).collect::<Result<Vec<_>>>()?;
                let results = self.graph.record(|| integer::function(fun, kind, &operands));
                results.map_or_else(|| self.unsupported(Feature::Operation), Ok)
            }
            Expression::Relational { .. } => self.unsupported(Feature::Operation),
            _ => self.unsupported(Feature::Extension),
        }
    }

    /// Applies `operation` to each component. A scalar among vectors stands for them all.
    fn each(
        &mut self,
        operands: &[Source],
        operation: impl Fn(&mut Self, &[Value]) -> Value,
    ) -> Result<Vec<Value>> {
        let operands = operands.iter().map(|&x| self.data(x)).collect::<Result<Vec<_>>>()?;
        Ok(integer::components(&operands).map(|scalars| operation(self, &scalars)).collect())
    }

    /// A bit cast, or a conversion that involves no float.
    fn reinterpret(&mut self, scalar: Value, from: Kind, to: Kind) -> Value {
        if from == to {
            return scalar;
        }
        let word = self.encode(scalar, from);
        if to == Kind::Float {
            self.graph.op(Op::Reinterpret, &[word])
        } else {
            self.decode(word, to)
        }
    }

    /// Always the fine derivative, as in a pinned shader.
    fn derivative(&mut self, axis: DerivativeAxis, of: Value) -> Value {
        match axis {
            DerivativeAxis::X => self.graph.op(Op::Dpdx, &[of]),
            DerivativeAxis::Y => self.graph.op(Op::Dpdy, &[of]),
            DerivativeAxis::Width => {
                let [x, y] = [Op::Dpdx, Op::Dpdy].map(|op| Float(self.graph.op(op, &[of])));
                self.graph.record(|| x.abs() + y.abs()).0
            }
        }
    }

    fn float(&mut self, operation: Operation, operands: &[Source]) -> Result<Vec<Value>> {
        if let Some(op) = single_op(operation) {
            return self.each(operands, |this, x| this.graph.op(op, x));
        }
        let operands = operands.iter().map(|&x| self.operand(x)).collect::<Result<Vec<_>>>()?;
        let Some(parts) = self.graph.record(|| lowering::lower(operation, &operands)) else {
            return self.unsupported(Feature::Operation);
        };
        let value = |(Part::Float(Float(x)) | Part::Word(Int(x)) | Part::Mask(Truth(x)))| x;
        Ok(parts.into_iter().map(value).collect())
    }

    fn operand(&mut self, source: Source) -> Result<lowering::Value<Float>> {
        let inner = self.inner(source);
        let columns =
            if let TypeInner::Matrix { columns, .. } = *inner { columns as usize } else { 1 };
        let kind = self.kind(inner)?;
        let part = |value| match kind {
            Kind::Float => Part::Float(Float(value)),
            Kind::Sint | Kind::Uint => Part::Word(Int(value)),
            Kind::Bool => Part::Mask(Truth(value)),
        };
        Ok(lowering::Value { columns, parts: self.data(source)?.into_iter().map(part).collect() })
    }

    /// Reports a result that isn't finite though every operand is, if that is asked for.
    fn check_finite(&mut self, source: Source, operands: &[Source], results: &[Value]) -> Result {
        if !self.checks.finite {
            return Ok(());
        }
        let mut innocent = self.effective();
        for &operand in operands {
            let scalars = self.data(operand)?;
            for (_, finite) in self.finite(operand, &scalars)? {
                innocent = self.graph.and(innocent, finite);
            }
        }
        for (result, finite) in self.finite(source, results)? {
            let culprits = self.graph.and_not(innocent, finite);
            if culprits != Value::FALSE {
                let result = self.encode(result, Kind::Float);
                self.graph.perform(Action::NotFinite(self.span), &[culprits, result], 0);
            }
        }
        Ok(())
    }

    /// Each float among the `scalars` of `source`, and whether it is finite.
    fn finite(&mut self, source: Source, scalars: &[Value]) -> Result<Vec<(Value, Value)>> {
        let leaves = self.leaves(self.inner(source), Layout::Packed)?;
        let floats = scalars.iter().zip(leaves).filter(|(_, leaf)| leaf.kind == Kind::Float);
        let test = |x| (x, Float(x).abs().lt(Float::splat(f32::INFINITY)).0);
        Ok(self.graph.record(|| floats.map(|(&x, _)| test(x)).collect()))
    }
}

/// The common built-ins that the machine runs whole, from the definitions that lowering uses.
fn single_op(operation: Operation) -> Option<Op> {
    use ScalarKind::{Float, Sint, Uint};
    Some(match operation {
        Operation::Math(MathFunction::Exp2) => Op::Exp2,
        Operation::Math(MathFunction::Log2) => Op::Log2,
        Operation::Math(MathFunction::Sin) => Op::Sin,
        Operation::Math(MathFunction::Cos) => Op::Cos,
        Operation::Convert { from: Float, to: Sint } => Op::ToI32,
        Operation::Convert { from: Float, to: Uint } => Op::ToU32,
        Operation::Convert { from: Uint, to: Float } => Op::FromU32,
        _ => return None,
    })
}
