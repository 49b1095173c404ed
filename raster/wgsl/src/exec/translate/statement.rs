//! Statements, and the calls that are inlined in their place.

use naga::valid::FunctionInfo;
use naga::{AtomicFunction, Barrier, Function, Statement};

use super::flow::Target;
use super::integer::by_sign;
use super::writes::Root;
use super::{Frame, KEPT, Result, Source, Term, Translator};
use crate::exec::graph::{Action, Atomic, Op, Value};
use crate::exec::{Feature, Kind};

/// Inlining can multiply a shader's size at every level of calls.
const MOST_VALUES: u32 = 1 << 22;
/// Each call that is being inlined takes some of the stack.
const MOST_DEPTH: u32 = 128;

impl<'a> Translator<'a> {
    /// Runs `function`, and gives the scalars of its result.
    pub(super) fn call(
        &mut self,
        function: &'a Function,
        info: &'a FunctionInfo,
        arguments: Vec<Term>,
    ) -> Result<Vec<Value>> {
        let (first, scratch_top) = (self.cells.len(), self.scratch_top);
        if let Some(result) = &function.result {
            let zero = self.zero(&self.module.types[result.ty].inner)?;
            self.cells.extend(zero);
        }
        let result = first..self.cells.len();
        let frame = Frame {
            function: Some((function, info)),
            arguments,
            result: result.clone(),
            ..Frame::new(&function.expressions)
        };
        let caller = std::mem::replace(&mut self.frame, frame);
        // The entry point's caller is the module itself.
        let caller = match caller.function {
            Some(_) => Some(caller),
            None => self.constants.replace(caller),
        };

        let written = self.writes.of(function, [&function.body]);
        for (handle, local) in function.local_variables.iter() {
            let pointer = self.at(function.local_variables.get_span(handle), |this| {
                let initial = local.init.map(|init| this.data(init)).transpose()?;
                this.declare(local.ty, initial, written.contains(&Root::Local(handle)))
            })?;
            self.frame.locals.push(pointer);
        }
        if self.is_tracing {
            self.note_arguments(function)?;
        }
        let fork = self.fork();
        self.block(&function.body)?;
        self.cells.truncate(result.end);
        self.join(&fork, Target::Return);

        self.scratch_top = scratch_top;
        if let Some(caller) = caller {
            self.frame = caller;
        }
        Ok(self.cells.split_off(first))
    }

    pub(super) fn statement(&mut self, statement: &'a Statement) -> Result {
        // Statements count too, since those that fold away take time and leave no operation.
        self.statements += 1;
        let size = self.statements.max(self.graph.next().index() as u64);
        self.limited(size, MOST_VALUES, "operations once inlined")?;
        if self.is_tracing {
            self.note_statement(statement)?;
        }
        match *statement {
            Statement::Emit(ref sources) => {
                for source in sources.clone() {
                    self.emit(source)?;
                    if self.is_tracing {
                        self.note_expression(source)?;
                    }
                }
            }
            Statement::Block(ref block) => self.block(block)?,
            Statement::If { condition, ref accept, ref reject } => {
                self.branch(condition, accept, reject)?;
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases)?,
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.repeat(body, continuing, break_if)?;
            }
            Statement::Break => self.leave(Target::Break),
            Statement::Continue => self.leave(Target::Continue),
            Statement::Return { value } => {
                if let Some(value) = value {
                    let scalars = self.data(value)?;
                    self.cells[self.frame.result.clone()].copy_from_slice(&scalars);
                }
                self.leave(Target::Return);
            }
            // The lane runs on as a helper.
            Statement::Kill => self.cells[KEPT] = Value::FALSE,
            Statement::Call { function, ref arguments, result } => {
                let arguments = arguments.iter().map(|&x| self.term(x)).collect::<Result<_>>()?;
                let (callee, info) = (&self.module.functions[function], &self.info[function]);
                self.depth = self.limited(
                    u64::from(self.depth) + 1,
                    MOST_DEPTH,
                    "calls, each within the last",
                )?;
                let scalars = self.call(callee, info, arguments)?;
                self.depth -= 1;
                self.define(result, scalars)?;
            }

            Statement::Store { pointer, value } => {
                let ((pointer, inner), scalars) = (self.pointer(pointer)?, self.data(value)?);
                self.write(&pointer, &inner, &scalars)?;
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.store_texel(image, coordinate, array_index, value)?;
            }
            Statement::Atomic { pointer, fun, value, result } => {
                let scalars = self.atomic(pointer, fun, value)?;
                self.define(result, scalars)?;
            }
            Statement::ControlBarrier(scope) if scope.contains(Barrier::SUB_GROUP) => {
                return self.unsupported(Feature::Subgroups);
            }
            Statement::ControlBarrier(_) => self.barrier(),
            // Every write is seen at once.
            Statement::MemoryBarrier(_) => {}
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.barrier();
                let scalars = self.load(pointer)?;
                self.define(Some(result), scalars)?;
                self.barrier();
            }

            Statement::ImageAtomic { .. } => return self.unsupported(Feature::Atomic),
            Statement::SubgroupBallot { .. }
            | Statement::SubgroupGather { .. }
            | Statement::SubgroupCollectiveOperation { .. } => {
                return self.unsupported(Feature::Subgroups);
            }
            Statement::RayQuery { .. }
            | Statement::RayPipelineFunction(_)
            | Statement::CooperativeStore { .. } => return self.unsupported(Feature::Extension),
        }
        Ok(())
    }

    fn define(&mut self, result: Option<Source>, scalars: Vec<Value>) -> Result {
        let Some(result) = result else { return Ok(()) };
        self.frame.terms[result.index()] = Some(Term::Data(scalars));
        if self.is_tracing { self.note_expression(result) } else { Ok(()) }
    }

    fn barrier(&mut self) {
        self.graph.perform(Action::Barrier, &[], 0);
    }

    /// The old value, and after it whether a comparison held.
    fn atomic(
        &mut self,
        at: Source,
        function: AtomicFunction,
        value: Source,
    ) -> Result<Vec<Value>> {
        let (pointer, inner) = self.pointer(at)?;
        let (kind @ (Kind::Sint | Kind::Uint), Some(memory)) = (self.kind(&inner)?, pointer.memory)
        else {
            return self.unsupported(Feature::Atomic);
        };
        let mut comparand = Value::ZERO;
        let atomic = match function {
            AtomicFunction::Add => Atomic::Combine(Op::Add),
            AtomicFunction::Subtract => Atomic::Combine(Op::Sub),
            AtomicFunction::And => Atomic::Combine(Op::And),
            AtomicFunction::InclusiveOr => Atomic::Combine(Op::Or),
            AtomicFunction::ExclusiveOr => Atomic::Combine(Op::Xor),
            AtomicFunction::Min => Atomic::Combine(by_sign(kind, Op::SMin, Op::UMin)),
            AtomicFunction::Max => Atomic::Combine(by_sign(kind, Op::SMax, Op::UMax)),
            AtomicFunction::Exchange { compare: None } => Atomic::Exchange,
            AtomicFunction::Exchange { compare: Some(compare) } => {
                comparand = self.scalar(compare)?;
                Atomic::CompareExchange
            }
        };
        let operands = [self.effective(), self.address(&pointer), self.scalar(value)?, comparand];
        let mut old =
            self.graph.perform(Action::Atomic(memory, pointer.offset, atomic), &operands, 1);
        if atomic == Atomic::CompareExchange {
            // A helper is told that it succeeded, or it might try for ever.
            let equal = self.graph.op(Op::Equal, &[old[0], comparand]);
            old.push(self.graph.select(self.cells[KEPT], equal, Value::TRUE));
        }
        Ok(old)
    }
}
