//! Copies a pass away from the memory that it uses, which both freezes and thaws it.

use std::collections::HashMap;
use std::sync::Arc;

use super::Work;
use super::work::Call;
use crate::bindings::{Bindings, Entry};
use crate::buffer::{Buffer, Slice};
use crate::command::{
    Arguments, Attachments, Colour, ComputePass, DepthStencil, Dispatch, Draw, RenderPass,
};
use crate::texel::{Aspect, Texture, View};

impl Work {
    /// The same work on forks of its textures, and on the buffers that `buffer` gives for its own.
    ///
    /// Each attachment becomes a texture of its own, and is stored. Queries, wgpu's dispatches, and
    /// bindings that no stage reaches are left out. Indirect arguments are read now.
    pub(super) fn copy(&self, buffer: &mut dyn FnMut(&Buffer) -> Buffer) -> Self {
        let (textures, views, bindings) = Default::default();
        let mut copier = Copier { buffer, textures, views, bindings };
        match self {
            Self::Render(pass) => Self::Render(RenderPass {
                label: pass.label.clone(),
                attachments: pass.attachments.isolated().stored(),
                draws: pass.draws.iter().map(|draw| copier.draw(draw)).collect(),
                occlusion: Vec::new(),
            }),
            Self::Compute(pass) => Self::Compute(ComputePass {
                label: pass.label.clone(),
                dispatches: self.dispatches().map(|dispatch| copier.dispatch(dispatch)).collect(),
            }),
        }
    }
}

impl Attachments {
    /// With nothing discarded. No one can tell: wgpu clears what was, before its next use.
    pub(super) fn stored(mut self) -> Self {
        self.colours.iter_mut().flatten().for_each(|colour| colour.operations.store = true);
        if let Some(DepthStencil { depth, stencil, .. }) = &mut self.depth_stencil {
            (depth.store, stencil.store) = (true, true);
        }
        self
    }

    fn isolated(&self) -> Self {
        let colour = |&Colour { ref view, depth_slice, ref resolve, operations }: &Colour| Colour {
            view: view.isolate(depth_slice.unwrap_or(0), |_| operations.clear.is_none()).into(),
            depth_slice: None,
            resolve: resolve.as_ref().map(|view| view.isolate(0, |_| false).into()),
            operations,
        };
        let depth_stencil = |&DepthStencil { ref view, depth, stencil }: &DepthStencil| {
            let loaded = |aspect| match aspect {
                Aspect::Stencil => stencil.clear.is_none(),
                _ => depth.clear.is_none(),
            };
            DepthStencil { view: view.isolate(0, loaded).into(), depth, stencil }
        };
        Self {
            colours: self.colours.iter().map(|slot| slot.as_ref().map(colour)).collect(),
            depth_stencil: self.depth_stencil.as_ref().map(depth_stencil),
            ..*self
        }
    }
}

/// Each map is by the original's identity, so that what was shared stays shared.
struct Copier<'a> {
    buffer: &'a mut dyn FnMut(&Buffer) -> Buffer,
    textures: HashMap<usize, Texture>,
    views: HashMap<usize, Arc<View>>,
    bindings: HashMap<[usize; 2], Arc<Bindings>>,
}

impl Copier<'_> {
    fn draw(&mut self, draw: &Draw) -> Draw {
        let mut vertex_buffers: [Option<Slice>; _] = Default::default();
        for (slot, slice) in draw.vertex_slices() {
            vertex_buffers[slot] = Some(self.slice(slice));
        }
        Draw {
            pipeline: Arc::clone(&draw.pipeline),
            bindings: self.bindings(draw.into()),
            vertex_buffers: Arc::new(vertex_buffers),
            indices: draw.indices.as_ref().map(|(slice, format)| (self.slice(slice), *format)),
            dynamic: draw.dynamic,
            arguments: match &draw.arguments {
                Arguments::Direct(arguments) => Arguments::Direct(*arguments),
                // They lie in a large buffer of wgpu's, which it reuses.
                Arguments::Indirect(slice) => {
                    let alone = Buffer::new("", slice.bytes.len() as u64);
                    let alone = alone.expect("it is no larger than one that exists").whole();
                    alone.copy_from(slice);
                    Arguments::Indirect(alone)
                }
            },
        }
    }

    fn dispatch(&mut self, dispatch: &Dispatch) -> Dispatch {
        Dispatch {
            pipeline: Arc::clone(&dispatch.pipeline),
            bindings: self.bindings(dispatch.into()),
            workgroups: Arguments::Direct(dispatch.read_workgroups()),
        }
    }

    fn bindings(&mut self, call: Call) -> Arc<Bindings> {
        if let Some(copy) = self.bindings.get(&call.identity()) {
            return Arc::clone(copy);
        }
        let copy = Arc::new(call.bindings.filter_map(|at, entry| {
            let mut uses = call.uses().filter(|used| used.at == at).peekable();
            uses.peek()?;
            let writable = uses.any(|used| used.is_written());
            Some(match entry {
                Entry::Buffer { slice, .. } => {
                    Entry::Buffer { slice: self.slice(slice), writable, dynamic: false }
                }
                Entry::Texture { view, .. } => Entry::Texture { view: self.view(view), writable },
                Entry::Sampler(sampler) => Entry::Sampler(*sampler),
            })
        }));
        self.bindings.insert(call.identity(), Arc::clone(&copy));
        copy
    }

    fn slice(&mut self, slice: &Slice) -> Slice {
        Slice { buffer: (self.buffer)(&slice.buffer), bytes: slice.bytes.clone() }
    }

    fn view(&mut self, view: &Arc<View>) -> Arc<View> {
        let copy = self.views.entry(Arc::as_ptr(view).addr()).or_insert_with(|| {
            let fork = self.textures.entry(view.texture.identity());
            Arc::new(view.onto(fork.or_insert_with(|| view.texture.fork()).clone()))
        });
        Arc::clone(copy)
    }
}
