//! Finds each variable a home: cells, memory or a binding.

use naga::valid::FunctionInfo;
use naga::{
    AddressSpace, Function, GlobalVariable, Handle, ImageClass, StorageAccess, Type, TypeInner,
};

use super::layout::Layout;
use super::pointer::Pointer;
use super::writes::Root;
use super::{Result, Term, Translator};
use crate::exec::graph::{Access, Action, Memory, Value};
use crate::exec::{Binding, BindingKind, Feature, Kind};

/// An array of more scalars than this is kept in memory, where an index costs one access and not a
/// selection among all its elements.
const LARGEST_ARRAY_IN_CELLS: u32 = 32;
const MOST_SCRATCH_WORDS: u32 = 1 << 16;
const MOST_WORKGROUP_WORDS: u32 = 1 << 20;

impl Translator<'_> {
    /// Private variables outlive every call, so theirs are the first cells.
    pub(super) fn declare_privates(&mut self, entry: &Function, info: &FunctionInfo) -> Result {
        let written = self.writes.of(entry, [&entry.body]);
        for (handle, global) in self.module.global_variables.iter() {
            if global.space == AddressSpace::Private && !info[handle].is_empty() {
                let pointer = self.at(self.module.global_variables.get_span(handle), |this| {
                    let initial = global.init.map(|init| this.constant(init)).transpose()?;
                    this.declare(global.ty, initial, written.contains(&Root::Global(handle)))
                })?;
                self.globals[handle.index()] = Some(Term::Pointer(pointer));
            }
        }
        Ok(())
    }

    /// Makes a variable of the invocation's own, which is zero unless it has an `initial` value.
    pub(super) fn declare(
        &mut self,
        ty: Handle<Type>,
        initial: Option<Vec<Value>>,
        is_written: bool,
    ) -> Result<Pointer> {
        let inner = &self.module.types[ty].inner;
        if !(is_written && self.has_large_array(inner)?) {
            let (first, scalars) =
                (self.cells.len(), initial.map_or_else(|| self.zero(inner), Ok)?);
            self.cells.extend(scalars);
            return Ok(Pointer::to_cells(first..self.cells.len()));
        }
        let first = self.scratch_top;
        let top = u64::from(first) + u64::from(self.size(inner)?);
        self.scratch_top = self.limited(top, MOST_SCRATCH_WORDS, "scalars in private arrays")?;
        self.memory.scratch = self.memory.scratch.max(self.scratch_top);
        let pointer = Pointer::to_memory(Memory::Scratch, first);
        self.graph.perform(Action::Clear(first..self.scratch_top), &[], 0);
        if let Some(scalars) = initial {
            self.write(&pointer, inner, &scalars)?;
        }
        Ok(pointer)
    }

    pub(super) fn zero(&mut self, inner: &TypeInner) -> Result<Vec<Value>> {
        let zero = |kind| if kind == Kind::Bool { Value::FALSE } else { Value::ZERO };
        Ok(self.leaves(inner, Layout::Packed)?.iter().map(|leaf| zero(leaf.kind)).collect())
    }

    pub(super) fn global(&mut self, handle: Handle<GlobalVariable>) -> Result<Term> {
        if let Some(term) = &self.globals[handle.index()] {
            return Ok(term.clone());
        }
        let global = &self.module.global_variables[handle];
        let inner = &self.module.types[global.ty].inner;
        let memory = |memory, offset| Term::Pointer(Pointer::to_memory(memory, offset));
        let term = match (global.space, inner) {
            (_, TypeInner::BindingArray { .. }) => return self.unsupported(Feature::BindingArray),
            (_, TypeInner::Image { class: ImageClass::External, .. }) => {
                return self.unsupported(Feature::ExternalTexture);
            }
            (_, TypeInner::Image { .. }) => Term::Handle(self.bind(global, BindingKind::Texture)),
            (_, TypeInner::Sampler { .. }) => Term::Handle(self.bind(global, BindingKind::Sampler)),
            (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => {
                let binding = self.bind(global, BindingKind::WritableBuffer);
                memory(Memory::Buffer(binding, Access::ReadWrite), 0)
            }
            (AddressSpace::Storage { .. } | AddressSpace::Uniform, _) => {
                memory(Memory::Buffer(self.bind(global, BindingKind::Buffer), Access::Read), 0)
            }
            (AddressSpace::Immediate, _) => memory(Memory::Immediates, 0),
            (AddressSpace::WorkGroup, _) => {
                let first = self.memory.workgroup;
                let end = u64::from(first) + u64::from(self.size(inner)?);
                self.memory.workgroup =
                    self.limited(end, MOST_WORKGROUP_WORDS, "words of workgroup memory")?;
                memory(Memory::Workgroup, first)
            }
            // One that wasn't declared has its address taken and nothing more.
            (AddressSpace::Private, _) => Term::Pointer(Pointer::to_cells(0..0)),
            _ => return self.unsupported(Feature::Extension),
        };
        self.globals[handle.index()] = Some(term.clone());
        Ok(term)
    }

    fn bind(&mut self, global: &GlobalVariable, kind: BindingKind) -> usize {
        let naga::ResourceBinding { group, binding } = global.binding.expect("it was validated");
        let name = global.name.clone().unwrap_or_default();
        self.bindings.push(Binding { group, binding, name, kind });
        self.bindings.len() - 1
    }

    fn has_large_array(&mut self, inner: &TypeInner) -> Result<bool> {
        match inner {
            TypeInner::Array { .. } => Ok(self.size(inner)? > LARGEST_ARRAY_IN_CELLS),
            TypeInner::Struct { members, .. } => members.iter().try_fold(false, |found, member| {
                Ok(found || self.has_large_array(&self.module.types[member.ty].inner)?)
            }),
            _ => Ok(false),
        }
    }
}
