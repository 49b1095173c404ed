//! A pass of either kind, and the ways to walk over what it touches.

use std::sync::Arc;

use naga::{AddressSpace, GlobalVariable, ImageClass, StorageAccess, TypeInner};

use super::Place;
use crate::bindings::{Bindings, Entry};
use crate::buffer::Slice;
use crate::command::{ComputePass, Dispatch, Draw, Operations, RenderPass};
use crate::queue::Queue;
use crate::shader::Code;
use crate::texel::{Aspect, Part, View};
use crate::{Diagnostic, Options, wgt};

#[derive(Clone)]
pub(crate) enum Work {
    Render(RenderPass),
    Compute(ComputePass),
}

/// What draws and dispatches have in common.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    /// The vertex or compute stage, and then any fragment stage.
    pub stages: (&'a Code, Option<&'a Code>),
    pub bindings: &'a Arc<Bindings>,
}

/// A binding that a stage reaches.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub code: &'a Code,
    pub global: &'a GlobalVariable,
    /// The group and the binding number.
    pub at: [u32; 2],
    pub entry: &'a Entry,
}

/// One aspect of one attachment.
pub(super) struct Attached<'a> {
    pub view: &'a View,
    pub aspect: Aspect,
    pub slice: u32,
    /// That of its first sample.
    pub place: Place,
    pub loaded: bool,
    pub stored: bool,
    /// Whether the pass may change it.
    pub written: bool,
}

impl Work {
    pub fn run(&self, options: &Options) -> Result<(), Box<Diagnostic>> {
        let mut queue = Queue::new(options.clone());
        match self {
            Self::Render(pass) => queue.render(pass).map(drop),
            Self::Compute(pass) => queue.compute(pass, &mut drop).map(drop),
        }
    }

    pub fn render(&self) -> Option<&RenderPass> {
        match self {
            Self::Render(pass) => Some(pass),
            Self::Compute(_) => None,
        }
    }

    pub(super) fn draws(&self) -> &[Draw] {
        self.render().map_or(&[], |pass| &pass.draws)
    }

    /// The user's own.
    pub(super) fn dispatches(&self) -> impl Iterator<Item = &Dispatch> {
        let all: &[Dispatch] = match self {
            Self::Render(_) => &[],
            Self::Compute(pass) => &pass.dispatches,
        };
        all.iter().filter(|dispatch| !dispatch.pipeline.is_wgpus)
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        self.draws().iter().map(Call::from).chain(self.dispatches().map(Call::from))
    }

    pub(super) fn uses(&self) -> impl Iterator<Item = Use<'_>> {
        self.calls().flat_map(Call::uses)
    }

    /// Every range of a buffer that it binds or draws from, with a name for one that has no label.
    pub(super) fn slices(&self) -> impl Iterator<Item = (&Slice, &str)> {
        let bound = self.uses().filter_map(|used| match used.entry {
            Entry::Buffer { slice, .. } => Some((slice, used.variable())),
            _ => None,
        });
        let drawn = self.draws().iter().flat_map(|draw| {
            let vertices = draw.vertex_slices().map(|(_, slice)| (slice, "vertices"));
            vertices.chain(draw.indices.iter().map(|(slice, _)| (slice, "indices")))
        });
        bound.chain(drawn)
    }

    /// In the order of their outputs.
    pub(super) fn attachments(&self) -> Vec<Attached<'_>> {
        let (mut all, Some(pass)) = (Vec::new(), self.render()) else { return Vec::new() };
        for (location, colour) in (0..).zip(&pass.attachments.colours) {
            let Some(colour) = colour else { continue };
            let place = Place::Colour { location, sample: 0 };
            let attached = Attached::new(&colour.view, place, &colour.operations, true);
            all.push(Attached { slice: colour.depth_slice.unwrap_or(0), ..attached });
            all.extend(colour.resolve.as_ref().map(|view| {
                let replaced = Operations { clear: Some(()), store: true };
                Attached::new(view, Place::Resolve { location }, &replaced, true)
            }));
        }
        if let Some(both) = &pass.attachments.depth_stencil {
            let any = |writes: fn(&wgt::DepthStencilState, Option<wgt::Face>) -> bool| {
                pass.draws.iter().map(|draw| &draw.pipeline.state).any(|state| {
                    state
                        .depth_stencil
                        .as_ref()
                        .is_some_and(|it| writes(it, state.primitive.cull_mode))
                })
            };
            let written = any(|state, _| !state.is_depth_read_only());
            all.push(Attached::new(&both.view, Place::Depth { sample: 0 }, &both.depth, written));
            let written = any(|state, cull| !state.is_stencil_read_only(cull));
            let place = Place::Stencil { sample: 0 };
            all.push(Attached::new(&both.view, place, &both.stencil, written));
        }
        all.retain(|attached| attached.view.format(attached.aspect).is_some());
        all
    }
}

impl Draw {
    /// The vertex buffers that its pipeline has a layout for, by slot.
    pub(super) fn vertex_slices(&self) -> impl Iterator<Item = (usize, &Slice)> {
        let slots = self.pipeline.state.vertex_buffers.iter().zip(&*self.vertex_buffers);
        slots.enumerate().filter_map(|(slot, (layout, slice))| {
            Some((slot, layout.as_ref().and(slice.as_ref())?))
        })
    }
}

impl<'a> Call<'a> {
    pub fn codes(self) -> impl Iterator<Item = &'a Code> {
        [Some(self.stages.0), self.stages.1].into_iter().flatten()
    }

    /// A binding comes twice if both stages reach it.
    pub fn uses(self) -> impl Iterator<Item = Use<'a>> {
        self.codes().flat_map(move |code| {
            code.globals().filter_map(move |global| {
                let naga::ResourceBinding { group, binding } = global.binding?;
                let entry = self.bindings.get(group, binding)?;
                Some(Use { code, global, at: [group, binding], entry })
            })
        })
    }

    /// As many of the immediates as its stages declare.
    pub fn immediates(self) -> &'a [u8] {
        let sizes = self.codes().flat_map(|code| {
            let ir = &code.module.ir;
            let declared = code.globals().filter(|it| it.space == AddressSpace::Immediate);
            declared.map(|global| ir.types[global.ty].inner.size(ir.to_ctx()) as usize)
        });
        let all: &[u8] = bytemuck::cast_slice(&self.bindings.immediates);
        &all[..sizes.max().unwrap_or(0).min(all.len())]
    }

    /// Tells one pipeline from another for as long as both live.
    pub fn pipeline(self) -> usize {
        std::ptr::from_ref(self.stages.0).addr()
    }

    /// Equal for calls with one pipeline and the very same bindings.
    pub fn identity(self) -> [usize; 2] {
        [self.pipeline(), Arc::as_ptr(self.bindings).addr()]
    }
}

impl<'a> From<&'a Draw> for Call<'a> {
    fn from(Draw { pipeline, bindings, .. }: &'a Draw) -> Self {
        Self { stages: (&pipeline.vertex, pipeline.fragment.as_ref()), bindings }
    }
}

impl<'a> From<&'a Dispatch> for Call<'a> {
    fn from(Dispatch { pipeline, bindings, .. }: &'a Dispatch) -> Self {
        Self { stages: (&pipeline.code, None), bindings }
    }
}

impl<'a> Use<'a> {
    /// What the shader calls it.
    pub fn variable(self) -> &'a str {
        self.global.name.as_deref().unwrap_or("binding")
    }

    pub fn ty(self) -> &'a TypeInner {
        &self.code.module.ir.types[self.global.ty].inner
    }

    pub fn written_buffer(self) -> Option<&'a Slice> {
        match self.entry {
            Entry::Buffer { slice, .. } if self.is_written() => Some(slice),
            _ => None,
        }
    }

    /// Whether the shader declares that it may write to it.
    pub fn is_written(self) -> bool {
        match (self.global.space, self.ty()) {
            (AddressSpace::Storage { access }, _)
            | (_, &TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }) => {
                access.contains(StorageAccess::STORE)
            }
            _ => false,
        }
    }
}

impl<'a> Attached<'a> {
    fn new<T>(view: &'a View, place: Place, operations: &Operations<T>, drawn: bool) -> Self {
        let aspect = match place {
            Place::Depth { .. } => Aspect::Depth,
            Place::Stencil { .. } => Aspect::Stencil,
            _ => Aspect::Colour,
        };
        let (loaded, stored) = (operations.clear.is_none(), operations.store);
        Self { view, aspect, slice: 0, place, loaded, stored, written: drawn || !loaded }
    }

    pub fn part(&self) -> Part<'a> {
        self.view.part(self.aspect, self.slice)
    }

    /// One for each sample.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let place = self.place;
        (0..self.view.samples()).map(move |sample| place.at_sample(sample))
    }

    /// Its texture's label and which part of that it is, or else what the pass uses it for.
    pub fn name(&self) -> String {
        let name = self.part().name();
        match self.place {
            _ if name.is_empty() => self.place.role(),
            Place::Stencil { .. } if self.view.format(Aspect::Depth).is_some() => name + " stencil",
            _ => name,
        }
    }
}
