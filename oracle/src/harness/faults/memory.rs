//! Faults in the reuse of memory.

use twinpass_memory::Lifetimes;

use super::{Edit, Recipe};

pub(super) const ALIAS_OVERLAP: Recipe = Recipe {
    name: "alias-overlap",
    scene: "mirror",
    about: "A target is freed after its first reader, so two live targets share memory",
    edits: &[Edit::Lifetimes(end_at_the_first_reader)],
};

fn end_at_the_first_reader(lifetimes: &mut Lifetimes) {
    for lifetime in lifetimes.iter_mut().filter(|it| !it.is_kept()) {
        let readers = lifetime.users & !lifetime.attachment.writer().bit();
        lifetime.last = lifetime.last.min(readers.trailing_zeros() as usize);
    }
}
