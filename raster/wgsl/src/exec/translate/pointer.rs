//! Pointers, and the loads and stores through them.
//!
//! Every index is checked against its own array. Out of range, a load gives zero and a store does
//! nothing.

use std::ops::Range;

use naga::TypeInner;

use super::layout::{Elements, Layout, Leaf};
use super::{Result, Translator};
use crate::exec::Kind;
use crate::exec::graph::{Action, Memory, Op, Value};

/// An address past the end of any memory, even with an offset added.
const NOWHERE: u32 = 1 << 31;
/// Among more constants than this, a look-up is quicker than a chain of selections.
const LONGEST_CONSTANT_CHAIN: usize = 4;

/// A place in a variable. Which variable is always known while compiling.
#[derive(Clone)]
pub struct Pointer {
    /// `None` for cells.
    pub memory: Option<Memory>,
    /// All the cells of the variable.
    pub cells: Range<usize>,
    pub offset: u32,
    /// The indices that aren't known yet, outermost first.
    indices: Vec<Index>,
}

#[derive(Clone, Copy)]
struct Index {
    value: Value,
    length: Value,
    stride: u32,
}

impl Pointer {
    pub fn to_cells(cells: Range<usize>) -> Self {
        Self { memory: None, offset: cells.start as u32, cells, indices: Vec::new() }
    }

    pub fn to_memory(memory: Memory, offset: u32) -> Self {
        Self { memory: Some(memory), cells: 0..0, offset, indices: Vec::new() }
    }

    pub fn layout(&self) -> Layout {
        match self.memory {
            Some(Memory::Buffer(..) | Memory::Immediates) => Layout::Host,
            _ => Layout::Packed,
        }
    }
}

impl Translator<'_> {
    /// Moves `pointer` to one of `elements`. `kind` is that of the index.
    pub(super) fn index(&mut self, pointer: &mut Pointer, of: &Elements, index: Value, kind: Kind) {
        let length = self.count(pointer, of);
        self.check_index(index, kind, length);
        match (self.graph.as_constant(index), of.length) {
            (Some(index), Some(length)) if index < length => pointer.offset += index * of.stride,
            _ => pointer.indices.push(Index { value: index, length, stride: of.stride }),
        }
    }

    /// How many elements the array at `pointer` has.
    pub(super) fn count(&mut self, pointer: &Pointer, elements: &Elements) -> Value {
        let (None, Some(Memory::Buffer(binding, _))) = (elements.length, pointer.memory) else {
            return self.graph.constant(elements.length.unwrap_or(0));
        };
        let words = self.graph.query(Action::Length(binding), 1)[0];
        let [start, stride] = [pointer.offset, elements.stride].map(|x| self.graph.constant(x));
        let end = self.graph.op(Op::UMax, &[words, start]);
        let span = self.graph.op(Op::Sub, &[end, start]);
        self.graph.op(Op::UDiv, &[span, stride])
    }

    /// Reports an index that isn't below `length`, if that is asked for.
    pub(super) fn check_index(&mut self, index: Value, kind: Kind, length: Value) {
        if self.checks.bounds {
            let (lanes, valid) = (self.effective(), self.graph.op(Op::ULess, &[index, length]));
            let action = Action::OutOfRange { span: self.span, signed: kind == Kind::Sint };
            let culprits = self.graph.and_not(lanes, valid);
            if culprits != Value::FALSE {
                self.graph.perform(action, &[culprits, index, length], 0);
            }
        }
    }

    /// Loads a value of type `inner`.
    pub(super) fn read(&mut self, pointer: &Pointer, inner: &TypeInner) -> Result<Vec<Value>> {
        let leaves = self.leaves(inner, pointer.layout())?;
        let Some(memory) = pointer.memory else {
            let cells = self.cells[pointer.cells.clone()].to_vec();
            return Ok(self.pick(&cells, pointer, &leaves));
        };
        let (lanes, address) = (self.reading(), self.address(pointer));
        let words = self.graph.load(memory, lanes, address, &offsets(pointer, &leaves));
        Ok(words.into_iter().zip(leaves).map(|(word, leaf)| self.decode(word, leaf.kind)).collect())
    }

    /// Stores a value of type `inner`.
    pub(super) fn write(&mut self, to: &Pointer, inner: &TypeInner, scalars: &[Value]) -> Result {
        let Some(memory) = to.memory else {
            for (mask, first) in self.candidates(to) {
                for (cell, &scalar) in self.cells[first..].iter_mut().zip(scalars) {
                    *cell = self.graph.select(mask, scalar, *cell);
                }
            }
            return Ok(());
        };
        let leaves = self.leaves(inner, to.layout())?;
        let lanes = if memory == Memory::Scratch { self.active } else { self.effective() };
        let mut operands = vec![lanes, self.address(to)];
        operands.extend(scalars.iter().zip(&leaves).map(|(&x, leaf)| self.encode(x, leaf.kind)));
        self.graph.perform(Action::Store(memory, offsets(to, &leaves)), &operands, 0);
        Ok(())
    }

    /// What `pointer` points to, given the `scalars` of its whole variable.
    pub(super) fn pick(
        &mut self,
        scalars: &[Value],
        pointer: &Pointer,
        leaves: &[Leaf],
    ) -> Vec<Value> {
        let constants = || scalars.iter().map(|&x| self.graph.as_constant(x)).collect();
        let is_long =
            !pointer.indices.is_empty() && scalars.len() > LONGEST_CONSTANT_CHAIN * leaves.len();
        if let Some(constants) = is_long.then(constants).flatten() {
            let offset = self.graph.table(constants) + pointer.offset - pointer.cells.start as u32;
            let table = Pointer { offset, ..pointer.clone() };
            let (lanes, address) = (self.reading(), self.address(&table));
            let words = self.graph.load(Memory::Tables, lanes, address, &offsets(&table, leaves));
            return words
                .into_iter()
                .zip(leaves)
                .map(|(x, leaf)| self.decode(x, leaf.kind))
                .collect();
        }
        let mut picked: Vec<_> =
            leaves.iter().map(|leaf| self.decode(Value::ZERO, leaf.kind)).collect();
        for (mask, first) in self.candidates(pointer) {
            for (picked, &scalar) in picked.iter_mut().zip(&scalars[first - pointer.cells.start..])
            {
                *picked = self.graph.select(mask, scalar, *picked);
            }
        }
        picked
    }

    /// What the unknown indices add to the pointer's offset.
    pub(super) fn address(&mut self, pointer: &Pointer) -> Value {
        let graph = &mut self.graph;
        let (mut address, mut valid) = (Value::ZERO, Value::TRUE);
        for &Index { value, length, stride } in &pointer.indices {
            let stride = graph.constant(stride);
            let step = graph.op(Op::Mul, &[value, stride]);
            let within = graph.op(Op::ULess, &[value, length]);
            (address, valid) = (graph.op(Op::Add, &[address, step]), graph.and(valid, within));
        }
        let nowhere = graph.constant(NOWHERE);
        graph.select(valid, address, nowhere)
    }

    /// A scalar from the word that stands for it.
    pub(super) fn decode(&mut self, word: Value, kind: Kind) -> Value {
        if kind == Kind::Bool { self.graph.op(Op::ULess, &[Value::ZERO, word]) } else { word }
    }

    /// The word that stands for a scalar, the same on every CPU.
    pub(super) fn encode(&mut self, scalar: Value, kind: Kind) -> Value {
        match kind {
            Kind::Bool => {
                let one = self.graph.constant(1);
                self.graph.select(scalar, one, Value::ZERO)
            }
            Kind::Float if self.graph.as_constant(scalar).is_none() => {
                self.graph.op(Op::Canonical, &[scalar])
            }
            _ => scalar,
        }
    }

    /// Each cell that `pointer` may point to, with the lanes in which it does.
    fn candidates(&mut self, pointer: &Pointer) -> Vec<(Value, usize)> {
        let graph = &mut self.graph;
        let mut candidates = vec![(Value::TRUE, pointer.offset as usize)];
        for &Index { value, length, stride } in &pointer.indices {
            let outer = std::mem::take(&mut candidates);
            for element in 0..graph.as_constant(length).unwrap_or(0) {
                let number = graph.constant(element);
                let chosen = graph.op(Op::Equal, &[value, number]);
                let step = (element * stride) as usize;
                candidates.extend(outer.iter().map(|&(m, at)| (graph.and(m, chosen), at + step)));
            }
        }
        candidates
    }
}

fn offsets(pointer: &Pointer, leaves: &[Leaf]) -> Vec<u32> {
    leaves.iter().map(|leaf| pointer.offset + leaf.offset).collect()
}
