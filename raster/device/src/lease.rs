//! Borrows the buffers and textures of one dispatch or render pass for as long as it runs.
//!
//! A buffer may be bound many times over, so each is locked once, for writing if any binding
//! writes to it. wgpu has checked that none is both written and used in another way.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use bytemuck::{cast_slice, cast_slice_mut};
use twinpass_maths::lanes::share;
use twinpass_wgsl::exec::{Binding, Resource};

use crate::bindings::{Bindings, Entry};
use crate::buffer::{Buffer, Slice};
use crate::texel::{Bound, View};

/// Lends `work` what `entries` bind, and the vertex and index buffers in `slices`.
pub(crate) fn lease<'a, R>(
    entries: impl Iterator<Item = &'a Entry>,
    slices: impl Iterator<Item = &'a Slice>,
    work: impl FnOnce(&Lease<'_>) -> R,
) -> R {
    let mut buffers: BTreeMap<usize, (&Buffer, bool)> =
        slices.map(|slice| (slice.buffer.identity(), (&slice.buffer, false))).collect();
    let mut views: BTreeMap<usize, (&View, bool)> = BTreeMap::new();
    for entry in entries {
        match entry {
            Entry::Buffer { slice: Slice { buffer, .. }, writable, .. } => {
                buffers.entry(buffer.identity()).or_insert((buffer, false)).1 |= writable;
            }
            Entry::Texture { view, writable } => {
                views.entry(identity(view)).or_insert((view, false)).1 |= writable;
            }
            Entry::Sampler(_) => {}
        }
    }

    let (mut readers, mut writers) = (Vec::new(), Vec::new());
    for (identity, (buffer, writable)) in buffers {
        match writable {
            true => writers.push((identity, buffer.write())),
            false => readers.push((identity, buffer.read())),
        }
    }
    work(&Lease {
        readable: readers.iter().map(|(key, blocks)| (*key, cast_slice(blocks))).collect(),
        writable: (writers.iter_mut())
            .map(|(key, blocks)| (*key, share(cast_slice_mut(blocks))))
            .collect(),
        textures: (views.into_iter())
            .map(|(key, (view, writable))| (key, view.bind(writable)))
            .collect(),
    })
}

/// Borrowed resources, each under its identity.
pub(crate) struct Lease<'a> {
    readable: BTreeMap<usize, &'a [u32]>,
    writable: BTreeMap<usize, &'a [AtomicU32]>,
    textures: BTreeMap<usize, Bound>,
}

impl Lease<'_> {
    /// What a shader finds at `binding`.
    pub fn resource<'a>(
        &'a self,
        bindings: &'a Bindings,
        binding: &Binding,
    ) -> Option<Resource<'a>> {
        Some(match bindings.get(binding.group, binding.binding)? {
            Entry::Buffer { slice: Slice { buffer, bytes }, .. } => {
                let (key, words) = (buffer.identity(), bytes.start / 4..bytes.end / 4);
                match self.writable.get(&key) {
                    Some(shared) => Resource::WritableBuffer(shared.get(words)?),
                    None => Resource::Buffer(self.readable.get(&key)?.get(words)?),
                }
            }
            Entry::Texture { view, .. } => Resource::Texture(self.textures.get(&identity(view))?),
            Entry::Sampler(sampler) => Resource::Sampler(sampler),
        })
    }

    /// The contents of a vertex buffer, to the end of its last word.
    pub fn words(&self, Slice { buffer, bytes }: &Slice) -> &[u32] {
        &self.readable[&buffer.identity()][bytes.start / 4..bytes.end.div_ceil(4)]
    }

    /// The contents of an index buffer.
    pub fn bytes(&self, slice: &Slice) -> &[u8] {
        &cast_slice(self.readable[&slice.buffer.identity()])[slice.bytes.clone()]
    }
}

fn identity(view: &Arc<View>) -> usize {
    Arc::as_ptr(view).addr()
}
