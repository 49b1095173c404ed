//! Pins one expression: a float operation becomes a call, and anything else is copied.

use naga::proc::TypeResolution;
use naga::valid::ModuleInfo;
use naga::{
    BinaryOperator, DerivativeAxis, DerivativeControl, Expression, Handle, ImageQuery,
    MathFunction, Module, Scalar, ScalarKind, Type, TypeInner,
};

use super::body::Node;
use super::error::{Construct, PinError};
use super::function::{Rewriter, Source};
use super::library::{Routine, Typed};
use crate::lowering::Operation;

/// Refuses maths in module-scope initialisers that naga would evaluate in its own way, once the
/// overrides are known.
pub(super) fn check_initialisers(module: &Module, info: &ModuleInfo) -> Result<(), PinError> {
    use MathFunction::{Abs, Ceil, Floor, Round, Sqrt, Trunc};
    let inner = |handle: Source| info[handle].inner_with(&module.types);
    let is_matrix = |&handle: &Source| matches!(inner(handle), TypeInner::Matrix { .. });
    for (handle, expression) in module.global_expressions.iter() {
        let exact = match Operation::of(handle, expression, |h| inner(h).scalar()) {
            Some((Operation::Math(fun), _)) => {
                matches!(fun, Abs | Ceil | Floor | Round | Sqrt | Trunc)
            }
            Some((Operation::Binary(BinaryOperator::Modulo), _)) => false,
            Some((_, operands)) => !operands.iter().any(is_matrix),
            None => true,
        };
        if !exact {
            return Err(Construct::Initialiser.at(module.global_expressions.get_span(handle)));
        }
    }
    Ok(())
}

impl Rewriter<'_> {
    /// What `handle` has become, pinning it here if this is its first mention.
    pub fn expression(&mut self, handle: Source) -> Result<Node, PinError> {
        if let Some(node) = self.pinned[handle.index()] {
            return Ok(node);
        }
        let outer =
            std::mem::replace(&mut self.body.span, self.source.expressions.get_span(handle));
        let node = self.rewrite(handle)?;
        self.body.span = outer;
        self.pinned[handle.index()] = Some(node);
        Ok(node)
    }

    /// `handle` as the operand of something that is copied. A constant goes through the barrier
    /// here: a driver that saw it reach a varying would skip the interpolation.
    pub fn operand(&mut self, handle: Source) -> Result<Node, PinError> {
        use Expression::{Constant, GlobalVariable, Literal, Override, ZeroValue};
        let node = self.expression(handle)?;
        Ok(match (&self.source.expressions[handle], self.inner(handle)) {
            (Literal(_) | Constant(_) | Override(_) | ZeroValue(_), inner)
                if inner.scalar() == Some(Scalar::F32) =>
            {
                let ty = self.ty(handle);
                self.apply(Operation::Identity, &[Typed { node, ty }])?.node
            }
            (GlobalVariable(_), TypeInner::Sampler { .. }) => {
                self.body.append(Expression::Load { pointer: node })
            }
            _ => node,
        })
    }

    /// `handle` as the argument of a routine, which has barriers of its own.
    pub fn argument(&mut self, handle: Source) -> Result<Typed, PinError> {
        Ok(Typed { node: self.expression(handle)?, ty: self.ty(handle) })
    }

    pub fn inner(&self, handle: Source) -> &TypeInner {
        self.info[handle].ty.inner_with(&self.library.module.types)
    }

    pub fn ty(&mut self, handle: Source) -> Handle<Type> {
        match &self.info[handle].ty {
            TypeResolution::Handle(ty) => *ty,
            TypeResolution::Value(inner) => self.library.ty(inner.clone()),
        }
    }

    pub fn call(
        &mut self,
        routine: Routine,
        arguments: &[Typed],
        result: Handle<Type>,
    ) -> Result<Typed, PinError> {
        self.library.call(&mut self.body, routine, arguments, result).ok_or_else(|| {
            match routine {
                Routine::Arithmetic(Operation::Math(function)) => Construct::BuiltIn(function),
                _ => Construct::Operator,
            }
            .at(self.body.span)
        })
    }

    /// Calls an operation whose result has the type of its first operand.
    pub fn apply(&mut self, operation: Operation, operands: &[Typed]) -> Result<Typed, PinError> {
        self.call(Routine::Arithmetic(operation), operands, operands[0].ty)
    }

    /// The fine derivative, which unlike the others is the same on every driver.
    pub fn derivative(&mut self, axis: DerivativeAxis, of: Typed) -> Result<Typed, PinError> {
        if axis == DerivativeAxis::Width {
            let mut magnitude = |axis| {
                let slope = self.derivative(axis, of)?;
                self.apply(Operation::Math(MathFunction::Abs), &[slope])
            };
            let slopes = [magnitude(DerivativeAxis::X)?, magnitude(DerivativeAxis::Y)?];
            return self.apply(Operation::Binary(BinaryOperator::Add), &slopes);
        }
        let expr = self.apply(Operation::Identity, &[of])?.node;
        let ctrl = DerivativeControl::Fine;
        let node = self.body.append(Expression::Derivative { axis, ctrl, expr });
        self.apply(Operation::Identity, &[Typed { node, ..of }])
    }

    fn rewrite(&mut self, handle: Source) -> Result<Node, PinError> {
        let expression = &self.source.expressions[handle];
        let found = Operation::of(handle, expression, |handle| self.inner(handle).scalar());
        if let Some((operation, operands)) = found {
            operands.iter().chain([&handle]).try_for_each(|&handle| self.check_width(handle))?;
            let arguments = operands.iter().map(|&operand| self.argument(operand));
            let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
            let result = self.ty(handle);
            return Ok(self.call(Routine::Arithmetic(operation), &arguments, result)?.node);
        }
        match *expression {
            Expression::Derivative { axis, expr, .. } => {
                self.check_width(expr)?;
                let of = self.argument(expr)?;
                Ok(self.derivative(axis, of)?.node)
            }
            Expression::ImageSample { .. } => self.sample(handle),
            Expression::ImageLoad { image, .. } => {
                let node = self.copy(handle)?;
                let ty = self.ty(handle);
                self.decode(image, Typed { node, ty })
            }
            Expression::ImageQuery { image, query: ImageQuery::NumLayers } => {
                let layers = self.copy(handle)?;
                Ok(self.array_length(image, layers))
            }
            _ => self.copy(handle),
        }
    }

    fn check_width(&self, handle: Source) -> Result<(), PinError> {
        let construct = match self.inner(handle).scalar() {
            Some(Scalar::F32 | Scalar::I32 | Scalar::U32 | Scalar::BOOL) | None => return Ok(()),
            Some(Scalar { kind: ScalarKind::Float, width }) => {
                Construct::FloatWidth { bits: width * 8 }
            }
            Some(Scalar { width, .. }) => Construct::IntegerWidth { bits: width * 8 },
        };
        Err(construct.at(self.body.span))
    }

    fn copy(&mut self, handle: Source) -> Result<Node, PinError> {
        let mut expression = self.source.expressions[handle].clone();
        if let Expression::CallResult(function) = &mut expression {
            *function = self.callees[function.index()];
        }
        let span = self.body.span;
        self.repoint(operands(&mut expression).map_err(|construct| construct.at(span))?)?;
        Ok(self.body.append(expression))
    }
}

/// The operands of an expression that can be copied as it is.
fn operands(expression: &mut Expression) -> Result<Vec<&mut Source>, Construct> {
    use naga::RelationalFunction::{IsInf, IsNan};
    Ok(match expression {
        Expression::Relational { fun: IsNan | IsInf, .. } => return Err(Construct::Operator),
        Expression::Literal(_)
        | Expression::Constant(_)
        | Expression::Override(_)
        | Expression::ZeroValue(_)
        | Expression::FunctionArgument(_)
        | Expression::GlobalVariable(_)
        | Expression::LocalVariable(_)
        | Expression::CallResult(_)
        | Expression::AtomicResult { .. }
        | Expression::WorkGroupUniformLoadResult { .. }
        | Expression::SubgroupBallotResult
        | Expression::SubgroupOperationResult { .. } => vec![],
        Expression::AccessIndex { base: only, .. }
        | Expression::Splat { value: only, .. }
        | Expression::Swizzle { vector: only, .. }
        | Expression::Load { pointer: only }
        | Expression::Unary { expr: only, .. }
        | Expression::Relational { argument: only, .. }
        | Expression::As { expr: only, .. }
        | Expression::ArrayLength(only) => vec![only],
        Expression::Compose { components, .. } => components.iter_mut().collect(),
        Expression::Access { base, index } => vec![base, index],
        Expression::Binary { left, right, .. } => vec![left, right],
        Expression::Select { condition, accept, reject } => vec![condition, accept, reject],
        Expression::Math { arg, arg1, arg2, arg3, .. } => {
            [arg].into_iter().chain(arg1).chain(arg2).chain(arg3).collect()
        }
        Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
            [image, coordinate].into_iter().chain(array_index).chain(sample).chain(level).collect()
        }
        Expression::ImageQuery { image, query: ImageQuery::Size { level } } => {
            [image].into_iter().chain(level).collect()
        }
        Expression::ImageQuery { image, .. } => vec![image],
        Expression::RayQueryVertexPositions { .. }
        | Expression::RayQueryProceedResult
        | Expression::RayQueryGetIntersection { .. } => return Err(Construct::RayTracing),
        Expression::CooperativeLoad { .. } | Expression::CooperativeMultiplyAdd { .. } => {
            return Err(Construct::CooperativeMatrix);
        }
        Expression::ImageSample { .. } | Expression::Derivative { .. } => {
            unreachable!("these are never copied")
        }
    })
}
