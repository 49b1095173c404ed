//! Orders operations so that each takes the last one's result, which is still in the accumulator.
//!
//! The translator emits a vector's components side by side, so neighbours seldom depend on each
//! other. Here an operation is followed by whichever of its readers is ready, and failing that by
//! the earliest that is left, which keeps about as few values alive as the shader's own order did.

use std::collections::HashMap;

use super::{Action, Class, Graph, Instruction, Op, Value};

impl Graph {
    /// Reorders the body, and says of each instruction whether its first word is in the accumulator.
    pub(super) fn schedule(&mut self) -> Vec<bool> {
        let mut assignments = vec![0u32; self.nodes.len()];
        self.body.iter().flat_map(|it| &it.results).for_each(|it| assignments[it.index()] += 1);
        let is_free = |it: &Instruction| {
            matches!(it.action, Action::Op(_)) && assignments[it.results[0].index()] == 1
        };

        let body = std::mem::take(&mut self.body);
        let (mut is_held, mut held) = (Vec::with_capacity(body.len()), None);
        for run in body.chunk_by(|a, b| is_free(a) && is_free(b)) {
            let mut waiting = Waiting::new(run);
            while let Some(mut next) = waiting.take(|it| self.could_take(it, held), held) {
                is_held.push(held.is_some_and(|held| self.lead_with(&mut next, held)));
                held = match next.action {
                    Action::Op(op) if !op.gives_mask() => Some(next.results[0]),
                    Action::Op(_) => self.first_word(&next).or(held),
                    _ => None,
                };
                self.body.push(next);
            }
        }
        is_held
    }

    /// The operand that an operation takes from the accumulator.
    pub(super) fn first_word(&self, of: &Instruction) -> Option<Value> {
        of.operands.iter().copied().find(|&it| self.class(it) == Class::Word)
    }

    fn could_take(&self, instruction: &Instruction, held: Option<Value>) -> bool {
        held.is_some_and(|held| self.lead_with(&mut instruction.clone(), held))
    }

    /// Makes `value` the first word of an operation, if it reads that and can be so arranged.
    fn lead_with(
        &self,
        Instruction { action, operands, .. }: &mut Instruction,
        value: Value,
    ) -> bool {
        let Action::Op(op) = action else { return false };
        let words = &mut operands[usize::from(matches!(op, Op::Select | Op::Reject))..];
        match (words.iter().position(|&it| it == value), op.turned()) {
            (Some(0), _) => {}
            // Only a product and a sum have three words.
            (Some(1), _) if words.len() == 3 => words.swap(0, 1),
            (Some(_), Some(turned)) => {
                words.rotate_right(1);
                *op = turned;
            }
            _ => return false,
        }
        true
    }
}

/// Those of a run of instructions that are still to be placed.
struct Waiting<'a> {
    run: &'a [Instruction],
    /// For each, how many of its operands are still to be made; `None` once it is taken.
    missing: Vec<Option<u32>>,
    /// Who reads each value that the run makes.
    readers: HashMap<Value, Vec<usize>>,
    /// All before this one are taken.
    earliest: usize,
}

impl<'a> Waiting<'a> {
    /// How many of a value's readers are tried. Without a limit, the search could be quadratic.
    const MOST_TRIED: usize = 16;

    fn new(run: &'a [Instruction]) -> Self {
        let (mut missing, mut readers) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (index, Instruction { operands, results, .. }) in run.iter().enumerate() {
            let made_here = |operand| readers.get_mut(operand).map(|it| it.push(index));
            missing.push(Some(operands.iter().filter_map(made_here).count() as u32));
            readers.extend(results.iter().map(|&result| (result, Vec::new())));
        }
        Self { run, missing, readers, earliest: 0 }
    }

    /// A reader of `held` that is ready and `fits`, or else the earliest.
    fn take(
        &mut self,
        fits: impl Fn(&Instruction) -> bool,
        held: Option<Value>,
    ) -> Option<Instruction> {
        self.earliest += self.missing[self.earliest..].iter().position(Option::is_some)?;
        let readers = held.and_then(|held| self.readers.get(&held)).into_iter().flatten().copied();
        let is_next = |&it: &usize| self.missing[it] == Some(0) && fits(&self.run[it]);
        let next = readers.take(Self::MOST_TRIED).find(is_next).unwrap_or(self.earliest);

        self.missing[next] = None;
        for &reader in self.run[next].results.iter().flat_map(|result| &self.readers[result]) {
            self.missing[reader].iter_mut().for_each(|missing| *missing -= 1);
        }
        Some(self.run[next].clone())
    }
}
