//! Gives each value a register, by a linear scan, and writes the steps that the machine runs.

use std::mem::take;

use naga::Span;

use super::{Action, Call, Class, Code, Graph, Instruction, Op, Operation, Source, Step, Value};
use crate::exec::CompileError;

const MOST_REGISTERS: u32 = 1 << 14;
/// Masks and scalars are small, so the width of a place is their only limit.
const MOST_PLACES: u32 = u16::MAX as u32;

/// The register or the mask of each value that has one.
pub struct Places(Vec<Option<usize>>);

impl Places {
    /// That of an input that is read, or of a result.
    pub fn of(&self, value: Value) -> Option<u16> {
        self.0[value.index()].map(|place| place as u16)
    }
}

/// The registers of one class.
#[derive(Default)]
struct Pool {
    end: usize,
    /// The latest to be freed is taken first, while it is still in the cache.
    free: Vec<usize>,
}

impl Pool {
    fn take(&mut self) -> usize {
        self.free.pop().unwrap_or_else(|| {
            self.end += 1;
            self.end - 1
        })
    }
}

struct Allocator<'a> {
    graph: &'a Graph,
    code: Code,
    places: Places,
    /// One for each [`Class`].
    pools: [Pool; 2],
    /// Where each uniform value is among the code's scalars. Few are left, so binding is quick.
    scalars: Vec<Option<usize>>,
}

impl Graph {
    /// The program, in which `results` and the inputs keep their registers to the end.
    pub fn allocate(mut self, results: &[Value]) -> Result<(Code, Places), CompileError> {
        let is_held = self.schedule();
        let (prologue, tables) = (take(&mut self.prologue), take(&mut self.tables));
        let nowhere = vec![None; self.nodes.len()];
        let mut allocator = Allocator {
            graph: &self,
            code: Code { tables, ..Code::default() },
            places: Places(nowhere.clone()),
            pools: Default::default(),
            scalars: nowhere,
        };
        allocator.place_given(results);
        allocator.write_steps(results, &is_held);
        let operands = allocator.code.scalars.len();
        allocator.write_prologue(prologue);

        let Allocator { mut code, places, pools: [words, masks], .. } = allocator;
        (code.registers, code.masks) = (words.end, masks.end);
        for (what, count, limit) in [
            ("registers", code.registers, MOST_REGISTERS),
            ("masks", code.masks, MOST_PLACES),
            ("constants and uniform values", operands, MOST_PLACES),
        ] {
            if count > limit as usize {
                return Err(CompileError::TooLarge { what, limit, span: Span::UNDEFINED });
            }
        }
        Ok((code, places))
    }

    /// For each instruction, the values that are never read after it. Inputs aren't among them.
    fn deaths(&self, results: &[Value]) -> Vec<Vec<Value>> {
        let mut lives: Vec<Option<(usize, usize)>> = vec![None; self.nodes.len()];
        let mut loops = Vec::new();
        for (index, Instruction { action, operands, results }) in self.body.iter().enumerate() {
            for result in results {
                lives[result.index()].get_or_insert((index, index));
            }
            // What a loop reads from before it, its next iteration reads too.
            let since = match action {
                Action::Repeat(_) => loops.pop().expect("a loop is open"),
                _ => index,
            };
            let earlier = self.body[since..index].iter().flat_map(|earlier| &earlier.operands);
            for value in earlier {
                lives[value.index()]
                    .iter_mut()
                    .filter(|life| life.0 < since)
                    .for_each(|life| life.1 = index);
            }
            for value in operands.iter().chain(results) {
                lives[value.index()].iter_mut().for_each(|life| life.1 = index);
            }
            loops.extend((*action == Action::Loop).then_some(index));
        }
        results.iter().for_each(|result| lives[result.index()] = None);

        let mut deaths = vec![Vec::new(); self.body.len()];
        for (life, value) in lives.into_iter().zip(0..) {
            life.into_iter().for_each(|(_, last)| deaths[last].push(Value(value)));
        }
        deaths
    }
}

impl Allocator<'_> {
    /// Places the batch's two masks, then the uniform values that need a place, then the inputs.
    fn place_given(&mut self, results: &[Value]) {
        let graph = self.graph;
        let mut is_needed = vec![false; graph.nodes.len()];
        for Instruction { action, operands, .. } in &graph.body {
            let needs_place =
                |&&it: &&Value| !matches!(action, Action::Op(_)) || !self.is_scalar(it);
            operands.iter().filter(needs_place).for_each(|it| is_needed[it.index()] = true);
        }
        results.iter().for_each(|result| is_needed[result.index()] = true);
        graph.body.iter().flat_map(|it| &it.results).for_each(|it| is_needed[it.index()] = false);
        let given = (0..graph.next().0).map(Value).filter(|it| is_needed[it.index()]);
        let (uniforms, inputs): (Vec<_>, Vec<_>) = given.partition(|&it| graph.is_uniform(it));

        self.place(Value::RUNNING);
        self.place(Value::LIVE);
        for value in uniforms {
            self.place(value);
            let scalar = self.scalar(value);
            match graph.class(value) {
                Class::Mask => self.code.uniform_masks.push(scalar),
                Class::Word => self.code.uniform_registers.push(scalar),
            }
        }
        inputs.into_iter().for_each(|input| self.place(input));
    }

    fn write_steps(&mut self, results: &[Value], is_held: &[bool]) {
        let graph = self.graph;
        let mut fetches = vec![0u32; graph.nodes.len()];
        let operands = graph.body.iter().flat_map(|instruction| &instruction.operands);
        operands.chain(results).for_each(|value| fetches[value.index()] += 1);
        let holders = graph.body.iter().zip(is_held).filter(|(_, is_held)| **is_held);
        holders.flat_map(|(it, _)| graph.first_word(it)).for_each(|it| fetches[it.index()] -= 1);

        let (mut open, mut is_running) = (Vec::new(), false);
        for ((of, deaths), &is_held) in graph.body.iter().zip(graph.deaths(results)).zip(is_held) {
            // An operation may overwrite its operands, since it reads them all first.
            let op = if let Action::Op(op) = of.action { Some(op) } else { None };
            let (before, after): (Vec<_>, Vec<_>) =
                deaths.into_iter().partition(|value| op.is_some() && !of.results.contains(value));
            before.into_iter().for_each(|value| self.release(value));
            let is_kept = |it: &&Value| op.is_none_or(Op::gives_mask) || fetches[it.index()] > 0;
            of.results.iter().filter(is_kept).for_each(|&result| self.place(result));
            after.into_iter().for_each(|value| self.release(value));

            match op {
                Some(op) => self.write_operation(op, of, is_held, is_running),
                None => self.write_step(of, &mut open),
            }
            is_running = op.is_some();
        }
    }

    /// It joins the last step if that `is_running`.
    fn write_operation(&mut self, op: Op, of: &Instruction, is_held: bool, is_running: bool) {
        let is_mask = |&value: &Value| self.graph.class(value) == Class::Mask;
        let mut operands = of.operands.clone();
        operands.sort_by_key(is_mask);
        let (mut sources, mut places) = ([Source::Register; 3], [0; 3]);
        for index in 0..3 {
            let value = operands[index % operands.len()];
            let (source, place) = match self.graph.class(value) {
                Class::Word if is_held && index == 0 => (Source::Ready, 0),
                // What an operation lacks may still be fetched, and the accumulator is no place.
                _ if index >= operands.len() && !op.gives_mask() => {
                    (Source::Scalar, self.scalar(Value::ZERO) as u16)
                }
                Class::Word if self.is_scalar(value) => (Source::Scalar, self.scalar(value) as u16),
                Class::Word => (Source::Register, self.places.of(value).unwrap_or(0)),
                Class::Mask => (Source::Ready, self.places.of(value).expect("a mask has a place")),
            };
            (sources[index], places[index]) = (source, place);
        }
        let result = self.places.of(of.results[0]);
        let (is_stored, result) = (result.is_some() && !op.gives_mask(), result.unwrap_or(0));

        let Code { operations, steps, .. } = &mut self.code;
        let here = operations.len() as u32;
        operations.push(Operation { op, sources, places, is_stored, result });
        match steps.last_mut() {
            Some(Step::Run(run)) if is_running => run.end += 1,
            _ => steps.push(Step::Run(here..here + 1)),
        }
    }

    /// `open` holds the first step of each region that hasn't ended.
    fn write_step(&mut self, of: &Instruction, open: &mut Vec<usize>) {
        let place = |&value: &Value| self.places.of(value).expect("a value precedes its use");
        let operands: Vec<u16> = of.operands.iter().map(place).collect();
        let results: Vec<u16> = of.results.iter().map(place).collect();
        let Code { steps, calls, .. } = &mut self.code;
        let (here, call) = (steps.len(), calls.len() as u32);
        let step = match of.action {
            Action::Skip => Step::Skip { mask: operands[0], target: 0 },
            Action::Loop => Step::Loop { entered: results[0] },
            Action::End => {
                if let Step::Skip { target, .. } = &mut steps[open.pop().expect("a region is open")]
                {
                    *target = here as u32;
                }
                return;
            }
            Action::Repeat(_) => {
                let target = open.pop().expect("a loop is open") as u32 + 1;
                Step::Repeat { mask: operands[0], entered: operands[1], target, call }
            }
            Action::Barrier => Step::Barrier,
            _ => Step::Call(call),
        };
        match step {
            Step::Skip { .. } | Step::Loop { .. } => open.push(here),
            Step::Repeat { .. } | Step::Call(_) => {
                calls.push(Call { action: of.action.clone(), operands, results });
            }
            Step::Run(_) | Step::Barrier => {}
        }
        steps.push(step);
    }

    fn write_prologue(&mut self, mut prologue: Vec<Instruction>) {
        for Instruction { operands, results, .. } in &mut prologue {
            for value in operands.iter_mut().chain(results) {
                *value = Value(self.scalar(*value) as u32);
            }
        }
        self.code.prologue = prologue;
    }

    /// Whether an operation reads `value` from the scalars.
    fn is_scalar(&self, value: Value) -> bool {
        self.graph.is_uniform(value) && self.graph.class(value) == Class::Word
    }

    fn scalar(&mut self, value: Value) -> usize {
        *self.scalars[value.index()].get_or_insert_with(|| {
            self.code.scalars.push(self.graph.as_constant(value).unwrap_or(0));
            self.code.scalars.len() - 1
        })
    }

    fn place(&mut self, value: Value) {
        let pool = &mut self.pools[self.graph.class(value) as usize];
        self.places.0[value.index()].get_or_insert_with(|| pool.take());
    }

    fn release(&mut self, value: Value) {
        self.pools[self.graph.class(value) as usize].free.extend(self.places.0[value.index()]);
    }
}
