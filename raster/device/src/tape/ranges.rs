//! A set of a buffer's bytes.

use std::ops::Range;

/// Ranges in order, of which none is empty or touches another.
#[derive(Default)]
pub(super) struct Ranges(Vec<Range<usize>>);

impl Ranges {
    pub fn insert(&mut self, mut new: Range<usize>) {
        if new.is_empty() {
            return;
        }
        let first = self.0.partition_point(|old| old.end < new.start);
        let end = self.0.partition_point(|old| old.start <= new.end);
        for old in &self.0[first..end] {
            new = new.start.min(old.start)..new.end.max(old.end);
        }
        self.0.splice(first..end, [new]);
    }

    pub fn remove(&mut self, gone: &Range<usize>) {
        let sides = self
            .0
            .iter()
            .flat_map(|old| [old.start..old.end.min(gone.start), old.start.max(gone.end)..old.end]);
        if !gone.is_empty() {
            self.0 = sides.filter(|side| !side.is_empty()).collect();
        }
    }

    /// Those of its bytes that lie in `window`.
    pub fn within(&self, window: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let cut = move |it: &Range<usize>| it.start.max(window.start)..it.end.min(window.end);
        self.0.iter().map(cut).filter(|range| !range.is_empty())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Range<usize>> {
        self.0.iter()
    }
}
