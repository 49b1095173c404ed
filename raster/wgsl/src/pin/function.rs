//! Copies one function into the pinned module, statement by statement.

use naga::valid::FunctionInfo;
use naga::{
    AtomicFunction, Block, Expression, Function, GatherMode, Handle, ScalarKind, Statement,
    SwitchCase,
};

use super::body::{Body, Node};
use super::error::{Construct, PinError};
use super::library::Library;
use super::texture::Formats;

/// An expression of the function being copied.
pub(super) type Source = Handle<Expression>;

/// The state of one function's rewrite.
pub(super) struct Rewriter<'a> {
    pub library: &'a mut Library,
    pub body: Body,
    pub formats: &'a Formats<'a>,
    pub source: &'a Function,
    pub info: &'a FunctionInfo,
    /// The pinned handle of each earlier function.
    pub callees: &'a [Handle<Function>],
    /// What each source expression has become, once it has been reached.
    pub pinned: Vec<Option<Node>>,
    /// For each argument that is a texture, the added argument that tells of its format.
    pub format_flags: Vec<Option<Node>>,
}

impl<'a> Rewriter<'a> {
    /// Declares the function, leaving its body empty.
    pub fn new(
        library: &'a mut Library,
        formats: &'a Formats<'a>,
        callees: &'a [Handle<Function>],
        source: &'a Function,
        info: &'a FunctionInfo,
    ) -> Self {
        let mut body = Body::default();
        body.function = Function {
            name: source.name.clone(),
            arguments: source.arguments.clone(),
            result: source.result.clone(),
            local_variables: source.local_variables.clone(),
            diagnostic_filter_leaf: source.diagnostic_filter_leaf,
            ..Function::default()
        };
        let format_flags = super::texture::declare_arguments(library, &mut body);
        let pinned = vec![None; source.expressions.len()];
        Self { library, body, formats, source, info, callees, pinned, format_flags }
    }

    /// Appends the source's body.
    pub fn finish(mut self) -> Result<Function, PinError> {
        let source = self.source;
        // An initialiser must be constant, which nothing behind a barrier is.
        for (handle, local) in source.local_variables.iter() {
            if let Some(init) = local.init {
                self.body.function.local_variables[handle].init = None;
                let pointer = self.body.append(Expression::LocalVariable(handle));
                let value = self.operand(init)?;
                self.body.push(Statement::Store { pointer, value });
            }
        }
        self.statements(&source.body)?;
        // A name is also what keeps `_ = resource` in a pipeline's derived layout.
        for (&handle, name) in &source.named_expressions {
            if self.pinned[handle.index()].is_some() || source.expressions[handle].needs_pre_emit()
            {
                let node = self.expression(handle)?;
                self.body.function.named_expressions.insert(node, name.clone());
            }
        }
        Ok(self.body.finish())
    }

    /// Replaces each source expression with its pinned counterpart.
    pub fn repoint<'h>(
        &mut self,
        operands: impl IntoIterator<Item = &'h mut Source>,
    ) -> Result<(), PinError> {
        for operand in operands {
            *operand = self.operand(*operand)?;
        }
        Ok(())
    }

    fn block(&mut self, source: &Block) -> Result<Block, PinError> {
        let (outer, span) = (self.body.swap_block(Block::new()), self.body.span);
        self.statements(source)?;
        let inner = self.body.swap_block(outer);
        self.body.span = span;
        Ok(inner)
    }

    fn statements(&mut self, source: &Block) -> Result<(), PinError> {
        for (statement, &span) in source.span_iter() {
            self.body.span = span;
            let pinned = match statement {
                Statement::Emit(range) => {
                    range.clone().try_for_each(|handle| self.expression(handle).map(drop))?;
                    continue;
                }
                Statement::Block(block) => Statement::Block(self.block(block)?),
                Statement::If { condition, accept, reject } => Statement::If {
                    condition: self.operand(*condition)?,
                    accept: self.block(accept)?,
                    reject: self.block(reject)?,
                },
                Statement::Switch { selector, cases } => Statement::Switch {
                    selector: self.operand(*selector)?,
                    cases: cases.iter().map(|case| self.case(case)).collect::<Result<_, _>>()?,
                },
                Statement::Loop { body, continuing, break_if } => Statement::Loop {
                    body: self.block(body)?,
                    continuing: self.block(continuing)?,
                    break_if: break_if.map(|condition| self.operand(condition)).transpose()?,
                },
                simple => self.simple(simple.clone())?,
            };
            self.body.push(pinned);
        }
        Ok(())
    }

    fn case(&mut self, case: &SwitchCase) -> Result<SwitchCase, PinError> {
        Ok(SwitchCase { body: self.block(&case.body)?, ..*case })
    }

    /// Pins a statement that holds no block.
    fn simple(&mut self, mut statement: Statement) -> Result<Statement, PinError> {
        let span = self.body.span;
        match &mut statement {
            Statement::Return { value } => self.repoint(value)?,
            Statement::Store { pointer, value } => self.repoint([pointer, value])?,
            Statement::Call { function, arguments, result } => {
                let flags: Vec<_> = arguments.iter().filter_map(|&a| self.format_flag(a)).collect();
                *function = self.callees[function.index()];
                self.repoint(arguments.iter_mut().chain(result))?;
                arguments.extend(flags);
            }
            Statement::ImageStore { image, coordinate, array_index, value }
            | Statement::ImageAtomic { image, coordinate, array_index, value, .. } => {
                self.repoint([image, coordinate, value].into_iter().chain(array_index))?;
            }
            Statement::Atomic { pointer, fun, value, result } => {
                if let AtomicFunction::Exchange { compare } = fun {
                    self.repoint(compare)?;
                } else if self.is_float(*value) {
                    return Err(Construct::AtomicArithmetic.at(span));
                }
                self.repoint([pointer, value].into_iter().chain(result))?;
            }
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.repoint([pointer, result])?
            }
            Statement::SubgroupBallot { result, predicate } => {
                self.repoint(predicate.iter_mut().chain([result]))?;
            }
            Statement::SubgroupGather { mode, argument, result } => {
                self.repoint(gather_operand(mode).into_iter().chain([argument, result]))?;
            }
            Statement::SubgroupCollectiveOperation { argument, result, .. } => {
                if self.is_float(*argument) {
                    return Err(Construct::SubgroupArithmetic.at(span));
                }
                self.repoint([argument, result])?;
            }
            Statement::RayQuery { .. } | Statement::RayPipelineFunction(_) => {
                return Err(Construct::RayTracing.at(span));
            }
            Statement::CooperativeStore { .. } => return Err(Construct::CooperativeMatrix.at(span)),
            Statement::Break
            | Statement::Continue
            | Statement::Kill
            | Statement::ControlBarrier(_)
            | Statement::MemoryBarrier(_) => {}
            Statement::Emit(_)
            | Statement::Block(_)
            | Statement::If { .. }
            | Statement::Switch { .. }
            | Statement::Loop { .. } => unreachable!("`statements` copies these"),
        }
        Ok(statement)
    }

    /// Whether this is a float, or a vector or matrix of them.
    pub fn is_float(&self, handle: Source) -> bool {
        self.inner(handle).scalar_kind() == Some(ScalarKind::Float)
    }
}

fn gather_operand(mode: &mut GatherMode) -> Option<&mut Source> {
    match mode {
        GatherMode::BroadcastFirst | GatherMode::QuadSwap(_) => None,
        GatherMode::Broadcast(lane)
        | GatherMode::Shuffle(lane)
        | GatherMode::ShuffleDown(lane)
        | GatherMode::ShuffleUp(lane)
        | GatherMode::ShuffleXor(lane)
        | GatherMode::QuadBroadcast(lane) => Some(lane),
    }
}
