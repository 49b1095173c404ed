//! The routines that pinned code calls, each written into the module once, on first use.

use naga::{
    AddressSpace, Expression, Function, FunctionResult, GlobalVariable, Handle, MemoryDecorations,
    Module, Scalar, ScalarKind, Span, Statement, Type, TypeInner, UniqueArena, VectorSize,
};

use super::body::{Body, Node};
use super::symbolic::{self, Float, Mask, Word, append};
use super::texture;
use crate::lowering::{self, Operation, Part, Value};

/// The module being written, and the routines that it has so far.
pub(super) struct Library {
    pub module: Module,
    /// A private `u32` that each entry point sets to a zero which the driver can't foresee.
    pub zero: Handle<GlobalVariable>,
    routines: Vec<(Signature, Handle<Function>)>,
}

/// What a routine does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Routine {
    Arithmetic(Operation),
    Texture(texture::Step),
}

/// An expression and its type.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub node: Node,
    pub ty: Handle<Type>,
}

#[derive(PartialEq)]
struct Signature {
    routine: Routine,
    arguments: Vec<Handle<Type>>,
    result: Handle<Type>,
}

impl Library {
    /// Starts from the declarations of `source`, under the same handles, and none of its code.
    pub fn new(source: &Module) -> Self {
        let mut module = source.clone();
        module.functions.clear();
        module.entry_points.clear();
        module.doc_comments = None;
        let zero = GlobalVariable {
            name: Some("twinpass_zero".into()),
            space: AddressSpace::Private,
            binding: None,
            ty: intern(&mut module.types, TypeInner::Scalar(Scalar::U32)),
            init: None,
            memory_decorations: MemoryDecorations::empty(),
        };
        let zero = module.global_variables.append(zero, Span::UNDEFINED);
        Self { module, zero, routines: Vec::new() }
    }

    pub fn ty(&mut self, inner: TypeInner) -> Handle<Type> {
        intern(&mut self.module.types, inner)
    }

    pub fn scalar(&mut self, scalar: Scalar) -> Handle<Type> {
        self.ty(TypeInner::Scalar(scalar))
    }

    pub fn vector(&mut self, size: VectorSize, scalar: Scalar) -> Handle<Type> {
        self.ty(TypeInner::Vector { size, scalar })
    }

    /// Appends a call to `caller`. `None` if `routine` isn't defined on such arguments.
    pub fn call(
        &mut self,
        caller: &mut Body,
        routine: Routine,
        arguments: &[Typed],
        result: Handle<Type>,
    ) -> Option<Typed> {
        let types = arguments.iter().map(|argument| argument.ty).collect();
        let function = self.routine(Signature { routine, arguments: types, result })?;
        let node = caller.call(function, arguments.iter().map(|argument| argument.node).collect());
        Some(Typed { node, ty: result })
    }

    /// The components of a scalar, vector or matrix. Only within a trace.
    pub fn split(&self, value: Typed) -> Value<Float> {
        let components = |base: Node, count: VectorSize| {
            (0..count as u32).map(move |index| append(Expression::AccessIndex { base, index }))
        };
        let inner = &self.module.types[value.ty].inner;
        let (columns, nodes): (_, Vec<_>) = match *inner {
            TypeInner::Vector { size, .. } => (1, components(value.node, size).collect()),
            TypeInner::Matrix { columns, rows, .. } => {
                let nodes = components(value.node, columns).flat_map(|base| components(base, rows));
                (columns as usize, nodes.collect())
            }
            _ => (1, vec![value.node]),
        };
        let part = |node| match inner.scalar_kind() {
            Some(ScalarKind::Float) => Part::Float(Float::hide(node)),
            Some(ScalarKind::Bool) => Part::Mask(Mask(node)),
            _ => Part::Word(Word::from_any(node)),
        };
        Value { columns, parts: nodes.into_iter().map(part).collect() }
    }

    /// Builds a value of type `ty` from the next of `parts`. Only within a trace.
    fn join(
        &mut self,
        ty: Handle<Type>,
        parts: &mut impl Iterator<Item = Part<Float>>,
    ) -> Option<Node> {
        let members = match self.module.types[ty].inner {
            TypeInner::Vector { size, scalar } => vec![self.scalar(scalar); size as usize],
            TypeInner::Matrix { columns, rows, scalar } => {
                vec![self.vector(rows, scalar); columns as usize]
            }
            TypeInner::Struct { ref members, .. } => members.iter().map(|m| m.ty).collect(),
            ref scalar => {
                return Some(match parts.next()? {
                    Part::Float(float) => float.node(),
                    Part::Word(word) if *scalar == TypeInner::Scalar(Scalar::I32) => word.signed(),
                    Part::Word(Word(node)) | Part::Mask(Mask(node)) => node,
                });
            }
        };
        let components = members.into_iter().map(|ty| self.join(ty, parts));
        Some(append(Expression::Compose { ty, components: components.collect::<Option<_>>()? }))
    }

    fn routine(&mut self, signature: Signature) -> Option<Handle<Function>> {
        if let Some(&(_, known)) = self.routines.iter().find(|(other, _)| *other == signature) {
            return Some(known);
        }
        let function = self.write(&signature)?;
        let function = self.module.functions.append(function, Span::UNDEFINED);
        self.routines.push((signature, function));
        Some(function)
    }

    fn write(&mut self, signature: &Signature) -> Option<Function> {
        let mut body = Body::default();
        body.function.name = Some(signature.routine.name());
        body.function.result = Some(FunctionResult { ty: signature.result, binding: None });
        let declare = |&ty| Typed { node: body.argument(ty, None), ty };
        let arguments: Vec<_> = signature.arguments.iter().map(declare).collect();
        let pointer = body.append(Expression::GlobalVariable(self.zero));
        let zero = body.append(Expression::Load { pointer });

        let value = symbolic::trace(&mut body, zero, || {
            let parts = match signature.routine {
                Routine::Arithmetic(operation) => {
                    let operands: Vec<_> = arguments.iter().map(|&a| self.split(a)).collect();
                    lowering::lower(operation, &operands)?
                }
                Routine::Texture(step) => step.trace(self, &arguments)?,
            };
            self.join(signature.result, &mut parts.into_iter())
        })?;
        body.push(Statement::Return { value: Some(value) });
        Some(body.finish())
    }
}

impl Routine {
    /// A name for shader dumps. It needn't be unique.
    fn name(self) -> String {
        let name = match self {
            Self::Arithmetic(Operation::Binary(operator)) => format!("{operator:?}"),
            Self::Arithmetic(Operation::Math(function)) => format!("{function:?}"),
            Self::Arithmetic(Operation::Convert { to, .. }) => format!("to_{to:?}"),
            Self::Arithmetic(operation) => format!("{operation:?}"),
            Self::Texture(texture::Step::Footprint(_)) => "Footprint".into(),
            Self::Texture(texture::Step::Lookup(_)) => "Lookup".into(),
            Self::Texture(step) => format!("{step:?}"),
        };
        format!("twinpass_{}", name.to_lowercase())
    }
}

fn intern(types: &mut UniqueArena<Type>, inner: TypeInner) -> Handle<Type> {
    types.insert(Type { name: None, inner }, Span::UNDEFINED)
}
