//! Branches, as masks.
//!
//! Each path is translated as if every lane took it. It ends in an [`Edge`], which remembers the
//! lanes that did and what the cells then held. Where edges meet, a cell that they disagree on
//! becomes a selection by their masks.

use naga::{Block, SwitchCase, SwitchValue};

use super::{Result, Source, Translator};
use crate::exec::graph::{Action, Op, Value};

/// A path that is on its way to `target`.
pub struct Edge {
    pub target: Target,
    pub mask: Value,
    pub cells: Vec<Value>,
}

/// The innermost point of this kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// The end of an `if`, or the start of the next case.
    Next,
    Break,
    Continue,
    Return,
}

/// A point at which paths part.
pub struct Fork {
    /// The lanes that reached it, which all meet again unless some leave for a farther target.
    lanes: Option<Value>,
    /// How many edges there were before it.
    edges: usize,
    /// The first value that was made after it.
    first: Value,
    /// The condition of an `if`, where that is uniform.
    uniform: Option<Value>,
}

impl<'a> Translator<'a> {
    pub(super) fn block(&mut self, block: &'a Block) -> Result {
        self.statements(block, 0)
    }

    pub(super) fn branch(
        &mut self,
        condition: Source,
        accept: &'a Block,
        reject: &'a Block,
    ) -> Result {
        let condition = self.scalar(condition)?;
        if let Some(constant) = self.graph.as_constant(condition) {
            return self.block(if constant == 0 { reject } else { accept });
        }
        let fork =
            Fork { uniform: self.graph.is_uniform(condition).then_some(condition), ..self.fork() };
        let (lanes, cells) = (self.active, self.cells.clone());
        self.active = self.graph.and(lanes, condition);
        self.block(accept)?;
        self.leave(Target::Next);
        (self.active, self.cells) = (self.graph.and_not(lanes, condition), cells);
        self.block(reject)?;
        self.join(&fork, Target::Next);
        Ok(())
    }

    pub(super) fn switch(&mut self, selector: Source, cases: &'a [SwitchCase]) -> Result {
        let (selector, fork) = (self.scalar(selector)?, self.fork());
        let (lanes, cells) = (self.active, self.cells.clone());
        let graph = &mut self.graph;
        let test = |case: &SwitchCase| {
            let value = match case.value {
                SwitchValue::I32(value) => graph.constant(value.cast_unsigned()),
                SwitchValue::U32(value) => graph.constant(value),
                SwitchValue::Default => return None,
            };
            Some(graph.op(Op::Equal, &[selector, value]))
        };
        let tests: Vec<_> = cases.iter().map(test).collect();
        let unmatched = tests.iter().flatten().fold(Value::TRUE, |rest, &x| graph.and_not(rest, x));

        self.active = Value::FALSE;
        for (case, test) in cases.iter().zip(tests) {
            // The lanes that fall through meet those that start here.
            let start = Fork { lanes: None, first: fork.first, ..self.fork() };
            self.leave(Target::Next);
            self.active = self.graph.and(lanes, test.unwrap_or(unmatched));
            self.cells.clone_from(&cells);
            self.join(&start, Target::Next);
            self.block(&case.body)?;
            if !case.fall_through {
                self.leave(Target::Break);
            }
        }
        self.join(&fork, Target::Break);
        Ok(())
    }

    pub(super) fn fork(&self) -> Fork {
        let (edges, first) = (self.edges.len(), self.graph.next());
        Fork { lanes: Some(self.active), edges, first, uniform: None }
    }

    /// Sends the active lanes to `target`.
    pub(super) fn leave(&mut self, target: Target) {
        let mask = std::mem::replace(&mut self.active, Value::FALSE);
        if mask != Value::FALSE {
            self.edges.push(Edge { target, mask, cells: self.cells.clone() });
        }
    }

    /// Goes on with the active lanes and all that have left for `target` since `fork`.
    pub(super) fn join(&mut self, fork: &Fork, target: Target) {
        self.leave(target);
        let arriving = self.edges.extract_if(fork.edges.., |edge| edge.target == target);
        let mut arriving: Vec<Edge> = arriving.collect();
        let everyone = fork.lanes.filter(|_| self.edges.len() == fork.edges);
        let masks = arriving.iter().map(|edge| edge.mask);
        self.active =
            everyone.unwrap_or_else(|| masks.fold(Value::FALSE, |a, b| self.graph.or(a, b)));

        // By selecting on the condition alone, uniform values stay uniform.
        let mut has_bystanders = self.has_derivatives && everyone != Some(Value::RUNNING);
        if let (Some(condition), Some(_), [accept, reject]) =
            (fork.uniform, everyone, &mut arriving[..])
        {
            (accept.mask, reject.mask) = (condition, self.graph.not(condition));
            has_bystanders = false;
        }
        let Some(last) = arriving.last() else { return };
        for (index, cell) in self.cells.iter_mut().enumerate() {
            let values = || arriving.iter().map(|edge| (edge.mask, edge.cells[index]));
            *cell = last.cells[index];
            if values().all(|(_, value)| value == *cell) {
                continue;
            }
            // A lane that is on none of the edges must not get a value from a skipped region, if
            // a neighbour's derivative could show it.
            let graph = &mut self.graph;
            let is_definite = |&value: &Value| value < fork.first || graph.is_uniform(value);
            let fallback = if has_bystanders { graph.zero_like(*cell) } else { *cell };
            let default = values().map(|(_, value)| value).find(is_definite).unwrap_or(fallback);
            let others = values().filter(|&(_, value)| value != default);
            *cell = others.fold(default, |rest, (mask, value)| graph.select(mask, value, rest));
        }
    }

    /// Does `work` in a region that is skipped when no lane is active.
    pub(super) fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.active == self.guard {
            return work(self);
        }
        let (lanes, fork) = (self.active, self.fork());
        let outer = std::mem::replace(&mut self.guard, lanes);
        self.graph.open_skip(lanes);
        let result = work(self)?;
        self.graph.close(Action::End, &[]);
        self.guard = outer;
        // Had the region been skipped, the masks that it makes would be anything.
        let masks = self.edges[fork.edges..].iter_mut().map(|edge| &mut edge.mask);
        for mask in masks.chain([&mut self.active]).filter(|mask| **mask >= fork.first) {
            *mask = self.graph.and(lanes, *mask);
        }
        Ok(result)
    }

    /// Whenever the active lanes change, the statements that follow get a region of their own.
    fn statements(&mut self, block: &'a Block, first: usize) -> Result {
        for (index, (statement, &span)) in block.span_iter().enumerate().skip(first) {
            if self.active == Value::FALSE {
                break;
            }
            if self.active != self.guard {
                return self.guarded(|this| this.statements(block, index));
            }
            self.at(span, |this| this.statement(statement))?;
        }
        Ok(())
    }
}
