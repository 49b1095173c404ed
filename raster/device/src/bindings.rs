//! Bind groups, and the ones that a draw or a dispatch sees.

use std::sync::Arc;

use crate::buffer::Slice;
use crate::texel::{Sampler, View};
use crate::wgt;

/// How many groups can be bound at once.
pub(crate) const MAX_GROUPS: usize = 8;
/// How many bytes of immediates there are.
pub(crate) const MAX_IMMEDIATE_BYTES: usize = 256;

/// The groups and immediates that were set when a draw or a dispatch was recorded.
#[derive(Clone)]
pub(crate) struct Bindings {
    groups: [Option<Group>; MAX_GROUPS],
    pub immediates: [u32; MAX_IMMEDIATE_BYTES / 4],
}

impl Bindings {
    pub fn set_group(&mut self, index: u32, group: &Group, dynamic_offsets: &[wgt::DynamicOffset]) {
        self.groups[index as usize] = Some(group.offset_by(dynamic_offsets));
    }

    pub fn set_immediates(&mut self, offset_bytes: u32, words: &[u32]) {
        self.immediates[offset_bytes as usize / 4..][..words.len()].copy_from_slice(words);
    }

    pub fn get(&self, group: u32, binding: u32) -> Option<&Entry> {
        let Group(entries) = self.groups.get(group as usize)?.as_ref()?;
        let index = entries.binary_search_by_key(&binding, |&(binding, _)| binding).ok()?;
        Some(&entries[index].1)
    }

    /// The same, with what `replace` gives for each entry, by its group and binding number.
    pub fn filter_map(&self, mut replace: impl FnMut([u32; 2], &Entry) -> Option<Entry>) -> Self {
        let groups = std::array::from_fn(|index| {
            let entries = self.groups[index].as_ref()?.0.iter().filter_map(|(binding, entry)| {
                Some((*binding, replace([index as u32, *binding], entry)?))
            });
            Some(Group(entries.collect()))
        });
        Self { groups, immediates: self.immediates }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.groups.iter().flatten().flat_map(|group| group.0.iter().map(|(_, entry)| entry))
    }
}

impl Default for Bindings {
    fn default() -> Self {
        Self { groups: Default::default(), immediates: [0; _] }
    }
}

/// Entries with their binding numbers, in that order.
#[derive(Clone)]
pub(crate) struct Group(Arc<[(u32, Entry)]>);

/// What one binding holds.
#[derive(Clone)]
pub(crate) enum Entry {
    Buffer { slice: Slice, writable: bool, dynamic: bool },
    Texture { view: Arc<View>, writable: bool },
    Sampler(Sampler),
}

impl Group {
    pub fn new(mut entries: Vec<(u32, Entry)>) -> Self {
        entries.sort_by_key(|&(binding, _)| binding);
        Self(entries.into())
    }

    /// Moves each dynamic buffer by its offset. They pair up in order of binding number.
    fn offset_by(&self, offsets: &[wgt::DynamicOffset]) -> Self {
        if offsets.is_empty() {
            return self.clone();
        }
        let mut entries = self.0.to_vec();
        let dynamic = entries.iter_mut().filter_map(|(_, entry)| match entry {
            Entry::Buffer { slice, dynamic: true, .. } => Some(&mut slice.bytes),
            _ => None,
        });
        for (bytes, &offset) in dynamic.zip(offsets) {
            *bytes = bytes.start + offset as usize..bytes.end + offset as usize;
        }
        Self(entries.into())
    }
}
