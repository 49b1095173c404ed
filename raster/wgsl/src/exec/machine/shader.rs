//! Binds a program to its resources, and does the work that is the same for a whole draw.

use std::sync::atomic::AtomicU32;

use twinpass_maths::lanes::Simd;

use super::memory::Words;
use crate::exec::graph::{Action, Memory};
use crate::exec::{
    BindError, Binding, BindingKind, Extent, Interface, Program, Resource, Sampler, Texture,
};

/// A program and the resources of one draw or dispatch. Threads share it.
pub struct Shader<'a> {
    pub(super) program: &'a Program,
    pub(super) simd: Simd,
    /// What the prologue worked out.
    pub(super) scalars: Vec<u32>,
    resources: Vec<Resource<'a>>,
    immediates: Vec<u32>,
}

impl Program {
    /// Asks for each of the [bindings](Interface::bindings) and runs the uniform prologue.
    ///
    /// # Errors
    ///
    /// If `resource` gives nothing for a binding, or something of the wrong kind.
    pub fn bind<'a>(
        &'a self,
        simd: Simd,
        immediates: &[u32],
        mut resource: impl FnMut(&Binding) -> Option<Resource<'a>>,
    ) -> Result<Shader<'a>, BindError> {
        let checked = |binding: &Binding| match (binding.kind, resource(binding)) {
            (BindingKind::Buffer, Some(found @ Resource::Buffer(_)))
            | (BindingKind::Texture, Some(found @ Resource::Texture(_)))
            | (BindingKind::Sampler, Some(found @ Resource::Sampler(_)))
            | (
                BindingKind::Buffer | BindingKind::WritableBuffer,
                Some(found @ Resource::WritableBuffer(_)),
            ) => Ok(found),
            _ => Err(BindError(binding.clone())),
        };
        let resources = self.interface.bindings.iter().map(checked).collect::<Result<_, _>>()?;
        let immediates = immediates.to_vec();
        let mut shader = Shader { program: self, simd, scalars: Vec::new(), resources, immediates };
        shader.scalars = shader.prologue();
        Ok(shader)
    }
}

impl<'a> Shader<'a> {
    /// What its program takes, gives and touches.
    pub fn interface(&self) -> &'a Interface {
        &self.program.interface
    }

    /// Any memory that is not the invocations' own.
    pub(super) fn words(&self, memory: Memory) -> Words<'_> {
        match memory {
            Memory::Immediates => Words::Plain(&self.immediates),
            Memory::Tables => Words::Plain(&self.program.code.tables),
            Memory::Buffer(binding, _) => self.buffer(binding),
            Memory::Workgroup | Memory::Scratch => unreachable!("a batch has {memory:?} memory"),
        }
    }

    pub(super) fn writable(&self, binding: usize) -> &'a [AtomicU32] {
        let Resource::WritableBuffer(words) = self.resources[binding] else { checked_by_bind() };
        words
    }

    pub(super) fn texture(&self, binding: usize) -> &'a dyn Texture {
        let Resource::Texture(texture) = self.resources[binding] else { checked_by_bind() };
        texture
    }

    pub(super) fn sampler(&self, binding: usize) -> &'a Sampler {
        let Resource::Sampler(sampler) = self.resources[binding] else { checked_by_bind() };
        sampler
    }

    fn buffer(&self, binding: usize) -> Words<'a> {
        match self.resources[binding] {
            Resource::Buffer(words) => Words::Plain(words),
            _ => Words::Shared(self.writable(binding)),
        }
    }

    fn prologue(&self) -> Vec<u32> {
        let mut scalars = self.program.code.scalars.clone();
        for instruction in &self.program.code.prologue {
            let operand = |i: usize| instruction.operands.get(i).map_or(0, |x| scalars[x.index()]);
            let operands: [u32; 3] = std::array::from_fn(operand);
            let mut results = instruction.results.iter();
            let mut give =
                |word| results.next().into_iter().for_each(|x| scalars[x.index()] = word);
            match instruction.action {
                Action::Op(op) => give(op.fold(operands)),
                Action::Load(memory, ref offsets) => {
                    let words = self.words(memory);
                    offsets.iter().for_each(|&offset| give(words.get(operands[1], offset)));
                }
                Action::Length(binding) => give(self.buffer(binding).len() as u32),
                Action::Extent(binding) => {
                    let Extent { size, levels, layers, samples } = self.texture(binding).extent();
                    size.into_iter().chain([levels, layers, samples]).for_each(give);
                }
                _ => unreachable!("{:?} is never uniform", instruction.action),
            }
        }
        scalars
    }
}

fn checked_by_bind() -> ! {
    unreachable!("each resource is of its binding's kind")
}
