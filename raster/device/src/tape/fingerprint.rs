//! Digests of the three things that a renderer's author can change about a pass.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::ledger::Ledger;
use super::ranges::Ranges;
use super::work::Call;
use super::{Work, label_or};
use crate::bindings::Entry;
use crate::buffer::Slice;
use crate::reach::Digest;
use crate::texel::{Part, View};

/// What decides a pass's outputs, other than earlier passes. It is the same on every machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// The code that its entry points reach, with their overrides.
    pub shader: u128,
    /// Its attachments, pipeline states, samplers, draws and dispatches.
    pub state: u128,
    /// What it reads that no recorded pass made, by label, or else by the shader's name for it.
    /// Resources with one name share one digest.
    pub uploads: Vec<(String, u128)>,
}

impl Work {
    pub(super) fn shader_digest(&self) -> u128 {
        let codes = self.calls().flat_map(Call::codes);
        let mut digest = Digest::default();
        digest.add(&codes.map(|code| code.reach().digest).collect::<BTreeSet<_>>());
        digest.finish()
    }

    pub(super) fn state_digest(&self) -> u128 {
        let mut state = State::default();
        if let Some(pass) = self.render() {
            let attachments = &pass.attachments;
            for colour in &attachments.colours {
                state.digest.add(&colour.as_ref().map(|it| it.operations.clear));
            }
            let depth_stencil = attachments.depth_stencil.as_ref();
            state.digest.add(&depth_stencil.map(|it| (it.depth.clear, it.stencil.clear)));
        }
        self.attachments().iter().for_each(|attached| state.view(attached.view));
        for draw in self.draws() {
            if state.is_new(Call::from(draw).pipeline()) {
                state.digest.add(&draw.pipeline.state);
            }
            state.bindings(draw.into());
            draw.vertex_slices().for_each(|(_, slice)| state.slice(slice));
            if let Some((slice, format)) = &draw.indices {
                state.slice(slice);
                state.digest.add(format);
            }
            state.digest.add(&(draw.dynamic, draw.read_arguments()));
        }
        for dispatch in self.dispatches() {
            state.is_new(Call::from(dispatch).pipeline());
            state.bindings(dispatch.into());
            state.digest.add(&dispatch.read_workgroups());
        }
        state.digest.finish()
    }

    /// Of the work as it was submitted, just before it runs.
    pub(super) fn upload_digests(&self, ledger: &Ledger) -> Vec<(String, u128)> {
        let mut uploads = Uploads::default();
        for (whole, variable, read) in self.uploaded_bytes(ledger) {
            for bytes in read.iter() {
                let digest = uploads.named(label_or(&whole.buffer.label, variable));
                whole.inspect(|all| digest.add_bytes(&all[bytes.clone()]));
            }
        }
        for call in self.calls().filter(|call| !call.immediates().is_empty()) {
            uploads.named("immediates".into()).add_bytes(call.immediates());
        }

        let mut seen = HashSet::new();
        let mut read = |part: Part, otherwise: &str| {
            for picture in part.each().filter(|it| ledger.made(it).is_none()) {
                if seen.insert(picture.identity()) {
                    let digest = uploads.named(label_or(&part.texture.label, otherwise));
                    digest.add_bytes(bytemuck::cast_slice(&picture.words()));
                }
            }
        };
        let mut views = HashSet::new();
        for used in self.uses() {
            if let Entry::Texture { view, .. } = used.entry
                && views.insert(std::sync::Arc::as_ptr(view))
            {
                view.bound_parts().for_each(|part| read(part, used.variable()));
            }
        }
        for attached in self.attachments().iter().filter(|attached| attached.loaded) {
            read(attached.part(), &attached.place.role());
        }
        uploads.digests.into_iter().map(|(name, digest)| (name, digest.finish())).collect()
    }

    /// Each buffer in order of use, a name for it, and the uploaded bytes that are bound.
    fn uploaded_bytes(&self, ledger: &Ledger) -> Vec<(Slice, &str, Ranges)> {
        let (mut buffers, mut order) = (Vec::new(), HashMap::new());
        for (Slice { buffer, bytes }, variable) in self.slices() {
            let index = *order.entry(buffer.identity()).or_insert(buffers.len());
            if index == buffers.len() {
                buffers.push((buffer.whole(), variable, Ranges::default()));
            }
            buffers[index].2.insert(bytes.clone());
        }
        for (whole, _, read) in &mut buffers {
            ledger.made_bytes(whole).for_each(|made| read.remove(&made));
        }
        buffers
    }
}

#[derive(Default)]
struct Uploads {
    digests: Vec<(String, Digest)>,
    places: HashMap<String, usize>,
}

impl Uploads {
    fn named(&mut self, name: String) -> &mut Digest {
        let place = *self.places.entry(name).or_insert_with_key(|name| {
            self.digests.push((name.clone(), Digest::default()));
            self.digests.len() - 1
        });
        &mut self.digests[place].1
    }
}

/// Knows a pipeline, a buffer or a texture by the order of its first use, never by its address.
#[derive(Default)]
struct State {
    digest: Digest,
    order: HashMap<usize, usize>,
}

impl State {
    /// Mentions what has this identity, and says whether that is for the first time.
    fn is_new(&mut self, identity: usize) -> bool {
        let next = self.order.len();
        let order = *self.order.entry(identity).or_insert(next);
        self.digest.add(&order);
        order == next
    }

    /// By number, so that the order in which a shader reaches them is the shader's affair.
    fn bindings(&mut self, call: Call) {
        for entry in call.bindings.entries() {
            match entry {
                Entry::Buffer { slice, .. } => self.slice(slice),
                Entry::Texture { view, .. } => self.view(view),
                Entry::Sampler(sampler) => self.digest.add(sampler),
            }
        }
    }

    fn slice(&mut self, slice: &Slice) {
        self.is_new(slice.buffer.identity());
        self.digest.add(&slice.bytes);
    }

    fn view(&mut self, view: &View) {
        if self.is_new(view.texture.identity()) {
            self.digest.add(&view.texture.descriptor);
        }
        self.digest.add(&view.descriptor);
    }
}
