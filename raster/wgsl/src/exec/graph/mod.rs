//! A shader as straight-line instructions on scalars, with masks in place of branches.
//!
//! As the graph is built, an operation on constants is folded, one on uniform values goes to the
//! prologue, and one that has been done before is not done again. Every value is assigned once,
//! except the [variables](Graph::variable) that loops carry.

mod action;
mod allocate;
mod code;
mod helpers;
mod nans;
mod op;
mod prune;
mod schedule;
mod simplify;
mod symbolic;

use std::collections::HashMap;

pub use action::{Access, Action, Atomic, Level, Memory, Sampling};
pub use code::{Call, Code, Operation, Source, Step};
pub use op::{Op, Operands, whole_quads};
pub use symbolic::{Float, Int, Truth};

/// The instructions of one entry point.
#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    /// Runs once for each draw, on scalars.
    prologue: Vec<Instruction>,
    /// Runs for each batch.
    body: Vec<Instruction>,
    tables: Vec<u32>,
    table_offsets: HashMap<Vec<u32>, u32>,
    known: HashMap<Key, Value>,
    /// What each open region has added to `known`, and takes away again: it may have been skipped.
    regions: Vec<Vec<Key>>,
}

/// One scalar in each lane. Later values compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

impl Value {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    /// The word zero, which is also the float.
    pub const ZERO: Self = Self(2);
    /// The lanes that run.
    pub const RUNNING: Self = Self(3);
    /// Those of them that aren't helpers.
    pub const LIVE: Self = Self(4);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What sort of register holds a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Word,
    Mask,
}

#[derive(Clone)]
pub struct Instruction {
    pub action: Action,
    pub operands: Vec<Value>,
    pub results: Vec<Value>,
}

#[derive(Clone, Copy)]
struct Node {
    class: Class,
    rate: Rate,
    /// The mask or the float that this one is the opposite of.
    negates: Option<Value>,
    /// The bits that may be set.
    possible: u32,
}

/// How often a value changes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rate {
    Constant(u32),
    Uniform,
    Varying,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Constant(u32),
    Op(Op, [Value; 3]),
    Load(Memory, Value, u32),
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self::default();
        graph.node(Class::Mask, Rate::Constant(0));
        graph.node(Class::Mask, Rate::Constant(u32::MAX));
        graph.constant(0);
        graph.node(Class::Mask, Rate::Varying);
        graph.node(Class::Mask, Rate::Varying);
        graph
    }

    /// The value that will be made next.
    pub fn next(&self) -> Value {
        Value(self.nodes.len() as u32)
    }

    /// How many instructions each batch would run, before pruning.
    pub fn size(&self) -> usize {
        self.body.len()
    }

    pub fn as_constant(&self, value: Value) -> Option<u32> {
        if let Rate::Constant(bits) = self.nodes[value.index()].rate { Some(bits) } else { None }
    }

    /// Whether `value` is the same in every lane of every batch of a draw.
    pub fn is_uniform(&self, value: Value) -> bool {
        self.nodes[value.index()].rate != Rate::Varying
    }

    /// The zero or the `false` that is of `value`'s class.
    pub fn zero_like(&self, value: Value) -> Value {
        if self.class(value) == Class::Mask { Value::FALSE } else { Value::ZERO }
    }

    pub fn constant(&mut self, bits: u32) -> Value {
        if let Some(&value) = self.known.get(&Key::Constant(bits)) {
            return value;
        }
        let value = self.node(Class::Word, Rate::Constant(bits));
        self.known.insert(Key::Constant(bits), value);
        value
    }

    /// A word that the caller supplies.
    pub fn input(&mut self) -> Value {
        self.node(Class::Word, Rate::Varying)
    }

    /// Promises that an input is below 2³¹.
    pub fn lacks_top_bit(&mut self, input: Value) {
        self.nodes[input.index()].possible = u32::MAX >> 1;
    }

    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        let mut padded = [Value::ZERO; 3];
        padded[..operands.len()].copy_from_slice(operands);
        if let [Some(a), Some(b), Some(c)] = padded.map(|operand| self.as_constant(operand)) {
            return match op.fold([a, b, c]) {
                bits if !op.gives_mask() => self.constant(bits),
                0 => Value::FALSE,
                _ => Value::TRUE,
            };
        }
        if op.commutes() {
            padded[..2].sort_by_key(|&operand| (self.as_constant(operand).is_some(), operand));
        }
        let key = Key::Op(op, padded);
        if let Some(value) = self.simplify(op, padded).or_else(|| self.known.get(&key).copied()) {
            return value;
        }
        let class = if op.gives_mask() { Class::Mask } else { Class::Word };
        let uniform = operands.iter().all(|&operand| self.is_uniform(operand));
        let result = self.node(class, if uniform { Rate::Uniform } else { Rate::Varying });
        if let (Op::Choose, [of, Value::FALSE, Value::TRUE]) | (Op::FNeg, [of, ..]) = (op, padded) {
            self.nodes[result.index()].negates = Some(of);
        }
        self.remember(key, result);
        self.push(Action::Op(op), &padded[..operands.len()], &[result]);
        result
    }

    /// `yes` where `mask` is set and `no` elsewhere, whether they are words or masks.
    pub fn select(&mut self, mask: Value, yes: Value, no: Value) -> Value {
        self.op(self.selector(yes), &[mask, yes, no])
    }

    pub fn and(&mut self, a: Value, b: Value) -> Value {
        self.select(a, b, Value::FALSE)
    }

    pub fn or(&mut self, a: Value, b: Value) -> Value {
        self.select(a, Value::TRUE, b)
    }

    pub fn not(&mut self, mask: Value) -> Value {
        self.select(mask, Value::FALSE, Value::TRUE)
    }

    pub fn and_not(&mut self, a: Value, b: Value) -> Value {
        self.select(b, Value::FALSE, a)
    }

    /// An instruction that each batch runs at this point, and the `count` words that it gives.
    pub fn perform(&mut self, action: Action, operands: &[Value], count: usize) -> Vec<Value> {
        self.give(Rate::Varying, action, operands, count)
    }

    /// The `count` words that the prologue learns about a resource.
    pub fn query(&mut self, action: Action, count: usize) -> Vec<Value> {
        self.give(Rate::Uniform, action, &[], count)
    }

    /// The words at `offsets` from `address`, in the lanes of `mask` at least. Within a region,
    /// that mask must always be the same.
    pub fn load(
        &mut self,
        memory: Memory,
        mask: Value,
        address: Value,
        offsets: &[u32],
    ) -> Vec<Value> {
        if !memory.is_fixed() {
            let action = Action::Load(memory, offsets.to_vec());
            return self.perform(action, &[mask, address], offsets.len());
        }
        let key = |&offset: &u32| Key::Load(memory, address, offset);
        let is_new = |offset: &u32| !self.known.contains_key(&key(offset));
        let new: Vec<u32> = offsets.iter().copied().filter(is_new).collect();
        if !new.is_empty() {
            let action = Action::Load(memory, new.clone());
            let words = if self.is_uniform(address) {
                self.give(Rate::Uniform, action, &[Value::TRUE, address], new.len())
            } else {
                self.perform(action, &[mask, address], new.len())
            };
            new.iter().zip(words).for_each(|(offset, word)| self.remember(key(offset), word));
        }
        offsets.iter().map(|offset| self.known[&key(offset)]).collect()
    }

    /// Where `words` lie in [`Memory::Tables`].
    pub fn table(&mut self, words: Vec<u32>) -> u32 {
        *self.table_offsets.entry(words).or_insert_with_key(|words| {
            self.tables.extend(words);
            (self.tables.len() - words.len()) as u32
        })
    }

    /// A copy of `initial` that can be assigned to.
    pub fn variable(&mut self, initial: Value) -> Value {
        let variable = self.node(self.class(initial), Rate::Varying);
        self.copy(variable, initial);
        variable
    }

    /// Assigns to every lane of a variable.
    pub fn copy(&mut self, variable: Value, value: Value) {
        match self.class(variable) {
            Class::Word => self.push(Action::Op(Op::Copy), &[value], &[variable]),
            Class::Mask => self.push(Action::Op(Op::Choose), &[value; 3], &[variable]),
        }
    }

    /// Assigns to the lanes of `mask`.
    pub fn assign(&mut self, variable: Value, mask: Value, value: Value) {
        self.push(Action::Op(self.selector(variable)), &[mask, value, variable], &[variable]);
    }

    /// Opens a region that is skipped if `mask` is empty, and whose values are then anything.
    pub fn open_skip(&mut self, mask: Value) {
        self.push(Action::Skip, &[mask], &[]);
        self.regions.push(Vec::new());
    }

    /// Opens a loop, and gives the value that its [`Action::Repeat`] takes.
    pub fn open_loop(&mut self) -> Value {
        let entered = self.node(Class::Mask, Rate::Varying);
        self.push(Action::Loop, &[], &[entered]);
        self.regions.push(Vec::new());
        entered
    }

    /// Closes the innermost region with an [`Action::End`] or an [`Action::Repeat`].
    pub fn close(&mut self, action: Action, operands: &[Value]) {
        self.push(action, operands, &[]);
        for key in self.regions.pop().expect("a region is open") {
            self.known.remove(&key);
        }
    }

    /// What each batch does.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.body.iter().map(|instruction| &instruction.action)
    }

    fn class(&self, value: Value) -> Class {
        self.nodes[value.index()].class
    }

    fn selector(&self, like: Value) -> Op {
        if self.class(like) == Class::Mask { Op::Choose } else { Op::Select }
    }

    fn node(&mut self, class: Class, rate: Rate) -> Value {
        let value = self.next();
        self.nodes.push(Node { class, rate, negates: None, possible: u32::MAX });
        value
    }

    fn give(&mut self, rate: Rate, action: Action, operands: &[Value], count: usize) -> Vec<Value> {
        let results: Vec<_> = (0..count).map(|_| self.node(Class::Word, rate)).collect();
        self.push(action, operands, &results);
        results
    }

    fn push(&mut self, action: Action, operands: &[Value], results: &[Value]) {
        let uniform = results.first().is_some_and(|&result| self.is_uniform(result));
        let list = if uniform { &mut self.prologue } else { &mut self.body };
        list.push(Instruction { action, operands: operands.to_vec(), results: results.to_vec() });
    }

    fn remember(&mut self, key: Key, value: Value) {
        self.known.insert(key, value);
        if let (false, Some(region)) = (self.is_uniform(value), self.regions.last_mut()) {
            region.push(key);
        }
    }
}
