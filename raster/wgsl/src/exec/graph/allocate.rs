//! Gives each value a register, by a linear scan, and writes the steps that the machine runs.

use naga::Span;

use super::{Action, Class, Graph, Instruction, Op, Rate, Value};
use crate::exec::{CompileError, LANES};

/// The words in a cache line, which is the unit that registers are placed in.
pub const BLOCK: usize = 16;
const BLOCKS_IN_REGISTER: usize = LANES / BLOCK;

/// A program in the form that the machine runs.
#[derive(Default)]
pub struct Code {
    /// The scalars that the prologue works on, with the constants among them filled in.
    pub scalars: Vec<u32>,
    /// Its values are indices of `scalars`.
    pub prologue: Vec<Instruction>,
    /// The scalar to spread over each of the first blocks.
    pub uniform_blocks: Vec<usize>,
    /// The scalar to spread over each mask register that follows the two of the batch itself.
    pub uniform_masks: Vec<usize>,
    pub steps: Vec<Step>,
    pub calls: Vec<Call>,
    pub tables: Vec<u32>,
    pub blocks: usize,
    pub masks: usize,
}

/// Small, since the steps share the first-level cache with the registers.
#[derive(Clone, Copy)]
pub enum Step {
    Op {
        op: Op,
        result: u16,
        operands: [Operand; 3],
    },
    Skip {
        mask: u16,
        target: u32,
    },
    Loop {
        entered: u16,
    },
    /// `call` is the [`Action::Repeat`] that has the loop's span.
    Repeat {
        mask: u16,
        entered: u16,
        target: u32,
        call: u32,
    },
    Barrier,
    Call(u32),
}

/// A mask register, or the first block of a word register.
#[derive(Clone, Copy)]
pub struct Operand {
    pub place: u16,
    /// The bits of a lane's number that count: none for a uniform value, which has one block.
    pub lanes: u8,
}

/// An action that is more than an [`Op`]. Each of its words has a whole register.
pub struct Call {
    pub action: Action,
    pub operands: Vec<u16>,
    pub results: Vec<u16>,
}

/// Where each value was put.
pub struct Places(Vec<Option<Place>>);

#[derive(Clone, Copy)]
struct Place {
    first: usize,
    is_whole: bool,
}

impl Places {
    /// The register of an input that is read, or of a result.
    pub fn whole(&self, value: Value) -> Option<u16> {
        self.0[value.index()].map(|place| place.first as u16)
    }

    fn operand(&self, value: Value) -> Operand {
        let Place { first, is_whole } = self.0[value.index()].expect("a value precedes its use");
        Operand { place: first as u16, lanes: if is_whole { LANES as u8 - 1 } else { 0 } }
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
    fn take(&mut self, size: usize) -> usize {
        self.free.pop().unwrap_or_else(|| {
            self.end += size;
            self.end - size
        })
    }
}

struct Allocator<'a> {
    graph: &'a Graph,
    places: Places,
    /// One for each [`Class`].
    pools: [Pool; 2],
}

impl Graph {
    /// The program, in which `results` and the inputs keep their registers to the end.
    pub fn allocate(self, results: &[Value]) -> Result<(Code, Places), CompileError> {
        let places = Places(vec![None; self.nodes.len()]);
        let mut allocator = Allocator { graph: &self, places, pools: Default::default() };
        let mut code = Code::default();
        allocator.place_uniforms(results, &mut code);
        allocator.write_steps(results, &mut code);

        let Allocator { places, pools: [words, masks], .. } = allocator;
        if words.end.max(masks.end) > usize::from(u16::MAX) {
            let limit = (1 << 16) / BLOCKS_IN_REGISTER as u32;
            return Err(CompileError::TooLarge { what: "registers", limit, span: Span::UNDEFINED });
        }
        // Even a uniform operand is checked as if it were a whole register.
        (code.blocks, code.masks) = (words.end + BLOCKS_IN_REGISTER, masks.end);
        self.write_prologue(&mut code);
        Ok((code, places))
    }

    /// Numbers the uniform values that are still used from zero, so that binding is quick.
    fn write_prologue(mut self, code: &mut Code) {
        let mut numbers = vec![None; self.nodes.len()];
        let mut number = |index: usize| {
            *numbers[index].get_or_insert_with(|| {
                let rate = self.nodes[index].rate;
                code.scalars.push(if let Rate::Constant(bits) = rate { bits } else { 0 });
                code.scalars.len() - 1
            })
        };
        for Instruction { operands, results, .. } in &mut self.prologue {
            for value in operands.iter_mut().chain(results) {
                *value = Value(number(value.index()) as u32);
            }
        }
        for index in code.uniform_blocks.iter_mut().chain(&mut code.uniform_masks) {
            *index = number(*index);
        }
        (code.prologue, code.tables) = (self.prologue, self.tables);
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
    /// Places the batch's two masks, then the uniform values, then the inputs.
    fn place_uniforms(&mut self, results: &[Value], code: &mut Code) {
        let graph = self.graph;
        let mut whole = vec![None; graph.nodes.len()];
        for instruction in &graph.body {
            for operand in &instruction.operands {
                let is_whole = whole[operand.index()].get_or_insert(false);
                *is_whole |= !matches!(instruction.action, Action::Op(_));
            }
        }
        results.iter().for_each(|result| whole[result.index()] = Some(true));
        for result in graph.body.iter().flat_map(|instruction| &instruction.results) {
            whole[result.index()] = None;
        }
        let given = whole.into_iter().zip(0..).filter_map(|(whole, i)| Some((Value(i), whole?)));
        let (uniforms, inputs): (Vec<_>, Vec<_>) =
            given.partition(|&(value, _)| graph.is_uniform(value));

        self.place(Value::RUNNING, true);
        self.place(Value::LIVE, true);
        for (value, is_whole) in uniforms {
            self.place(value, is_whole);
            match graph.class(value) {
                Class::Mask => code.uniform_masks.push(value.index()),
                Class::Word => code.uniform_blocks.resize(self.pools[0].end, value.index()),
            }
        }
        inputs.into_iter().for_each(|(input, _)| self.place(input, true));
    }

    fn write_steps(&mut self, results: &[Value], code: &mut Code) {
        let mut open = Vec::new();
        for (instruction, deaths) in self.graph.body.iter().zip(self.graph.deaths(results)) {
            // An operation may overwrite its operands, as it goes a few lanes at a time.
            let is_op = matches!(instruction.action, Action::Op(_));
            let (before, after): (Vec<_>, Vec<_>) =
                deaths.into_iter().partition(|value| is_op && !instruction.results.contains(value));
            before.into_iter().for_each(|value| self.release(value));
            instruction.results.iter().for_each(|&result| self.place(result, true));
            after.into_iter().for_each(|value| self.release(value));

            let step = self.step(instruction, &mut open, code);
            code.steps.extend(step);
        }
    }

    /// `open` holds the first step of each region that hasn't ended.
    fn step(&self, of: &Instruction, open: &mut Vec<usize>, code: &mut Code) -> Option<Step> {
        let place = |&value: &Value| self.places.operand(value).place;
        let operands: Vec<u16> = of.operands.iter().map(place).collect();
        let results: Vec<u16> = of.results.iter().map(place).collect();
        let (here, call) = (code.steps.len(), code.calls.len() as u32);
        let step = match of.action {
            Action::Op(op) => {
                let operand = |i: usize| self.places.operand(of.operands[i % operands.len()]);
                Step::Op { op, result: results[0], operands: std::array::from_fn(operand) }
            }
            Action::Skip => Step::Skip { mask: operands[0], target: 0 },
            Action::Loop => Step::Loop { entered: results[0] },
            Action::End => {
                if let Step::Skip { target, .. } = &mut code.steps[open.pop()?] {
                    *target = here as u32;
                }
                return None;
            }
            Action::Repeat(_) => {
                let target = open.pop()? as u32 + 1;
                Step::Repeat { mask: operands[0], entered: operands[1], target, call }
            }
            Action::Barrier => Step::Barrier,
            _ => Step::Call(call),
        };
        match step {
            Step::Skip { .. } | Step::Loop { .. } => open.push(here),
            Step::Repeat { .. } | Step::Call(_) => {
                code.calls.push(Call { action: of.action.clone(), operands, results });
            }
            Step::Op { .. } | Step::Barrier => {}
        }
        Some(step)
    }

    fn place(&mut self, value: Value, is_whole: bool) {
        let class = self.graph.class(value);
        let size = if is_whole && class == Class::Word { BLOCKS_IN_REGISTER } else { 1 };
        self.places.0[value.index()].get_or_insert_with(|| Place {
            first: self.pools[class as usize].take(size),
            is_whole,
        });
    }

    fn release(&mut self, value: Value) {
        let pool = &mut self.pools[self.graph.class(value) as usize];
        pool.free.extend(self.places.0[value.index()].map(|place| place.first));
    }
}
