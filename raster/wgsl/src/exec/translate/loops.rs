//! Loops: unrolled while their condition is a constant, and otherwise run until no lane is left.

use naga::{Block, Statement};

use super::flow::Target;
use super::writes::Root;
use super::{KEPT, Result, Source, Term, Translator};
use crate::exec::graph::{Action, Op, Value};

/// Unrolling stops after this many iterations, or once they have this many instructions.
const MOST_UNROLLED: usize = 32;
const UNROLLING_BUDGET: usize = 2048;

#[derive(Clone, Copy)]
struct Loop<'a> {
    body: &'a Block,
    continuing: &'a Block,
    break_if: Option<Source>,
}

impl<'a> Translator<'a> {
    pub(super) fn repeat(
        &mut self,
        body: &'a Block,
        continuing: &'a Block,
        break_if: Option<Source>,
    ) -> Result {
        let (fork, start) = (self.fork(), self.graph.size());
        let code = Loop { body, continuing, break_if };
        let mut unrolled = 0;
        while self.active != Value::FALSE {
            let is_small = unrolled < MOST_UNROLLED && self.graph.size() - start < UNROLLING_BUDGET;
            // The iteration evaluates the condition again, and a trace should show it once.
            let is_tracing = std::mem::take(&mut self.is_tracing);
            let condition = self.guarded(|this| this.condition(body))?;
            self.is_tracing = is_tracing;
            match condition {
                Some(Value::FALSE) => {
                    if is_tracing {
                        self.note_end_of_loop();
                    }
                    break;
                }
                Some(Value::TRUE) if is_small => self.iteration(code)?,
                _ => {
                    self.guarded(|this| this.rolled(code))?;
                    break;
                }
            }
            unrolled += 1;
        }
        self.join(&fork, Target::Break);
        Ok(())
    }

    /// The condition that a `for` or a `while` would now find.
    fn condition(&mut self, body: &'a Block) -> Result<Option<Value>> {
        for statement in body {
            match statement {
                Statement::Emit(_) => self.statement(statement)?,
                Statement::If { condition, accept, reject }
                    if accept.is_empty() && matches!(reject[..], [Statement::Break]) =>
                {
                    return self.scalar(*condition).map(Some);
                }
                _ => break,
            }
        }
        Ok(None)
    }

    /// Leaves active the lanes that go round again.
    fn iteration(&mut self, code: Loop<'a>) -> Result {
        let fork = self.fork();
        self.block(code.body)?;
        self.join(&fork, Target::Continue);
        self.block(code.continuing)?;
        if let Some(condition) = code.break_if.filter(|_| self.active != Value::FALSE) {
            if self.is_tracing {
                let span = self.frame.expressions.get_span(condition);
                self.at(span, |this| this.note_condition(condition))?;
            }
            let (lanes, condition) = (self.active, self.scalar(condition)?);
            self.active = self.graph.and(lanes, condition);
            self.leave(Target::Break);
            self.active = self.graph.and_not(lanes, condition);
        }
        Ok(())
    }

    /// Each cell that the loop assigns to becomes a variable, in which a lane that has left keeps
    /// its last value.
    fn rolled(&mut self, code: Loop<'a>) -> Result {
        let (lanes, outer, edges) = (self.active, self.guard, self.edges.len());
        let (carried, first) = (self.carried_cells(code), self.graph.next());
        for &cell in &carried {
            self.cells[cell] = self.graph.variable(self.cells[cell]);
        }
        let (variables, header) = (first..self.graph.next(), self.cells.clone());
        let (running, returned) = (self.graph.variable(lanes), self.graph.variable(Value::FALSE));

        let entered = self.graph.open_loop();
        (self.active, self.guard) = (running, running);
        self.iteration(code)?;
        let continuing = self.still_needed();
        self.leave(Target::Continue);
        let edges = self.edges.split_off(edges);
        // The assignments happen at once, so one variable is copied before it goes to another.
        let mut assignments = Vec::new();
        for edge in &edges {
            for &cell in carried.iter().filter(|&&cell| edge.cells[cell] != header[cell]) {
                let value = edge.cells[cell];
                let value =
                    if variables.contains(&value) { self.graph.variable(value) } else { value };
                assignments.push((header[cell], edge.mask, value));
            }
        }
        let returns = edges.iter().filter(|edge| edge.target == Target::Return);
        assignments.extend(returns.clone().map(|edge| (returned, edge.mask, Value::TRUE)));
        for (variable, mask, value) in assignments {
            self.graph.assign(variable, mask, value);
        }
        self.graph.copy(running, continuing);
        self.graph.close(Action::Repeat(self.span), &[running, entered]);

        (self.active, self.guard, self.cells) = (lanes, outer, header);
        if returns.count() > 0 {
            self.active = returned;
            self.leave(Target::Return);
            self.active = self.graph.and_not(lanes, returned);
        }
        Ok(())
    }

    /// The active lanes, less discarded ones that can't help a neighbour: a loop may rely on
    /// `discard` to end it.
    fn still_needed(&mut self) -> Value {
        let kept = self.cells[KEPT];
        if matches!(kept, Value::TRUE | Value::LIVE) {
            return self.active;
        }
        let needed = if self.has_derivatives { self.graph.op(Op::Quads, &[kept]) } else { kept };
        self.graph.and(self.active, needed)
    }

    fn carried_cells(&self, code: Loop) -> Vec<usize> {
        let (function, _) = self.frame.function.expect("a loop is in a function");
        let pointee = |term: Option<&Term>| match term {
            Some(Term::Pointer(pointer)) => pointer.cells.clone(),
            _ => 0..0,
        };
        let cells = |root| match root {
            Root::Local(local) => self.frame.locals[local.index()].cells.clone(),
            Root::Global(global) => pointee(self.globals[global.index()].as_ref()),
            Root::Argument(index) => pointee(self.frame.arguments.get(index as usize)),
            Root::Result => self.frame.result.clone(),
            Root::Kept => KEPT..KEPT + 1,
        };
        let roots = self.writes.of(function, [code.body, code.continuing]);
        let mut carried: Vec<usize> = roots.into_iter().flat_map(cells).collect();
        carried.sort_unstable();
        carried.dedup();
        carried
    }
}
