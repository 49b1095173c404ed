//! The stages that have both a vector and a scalar form.

use std::ops::Range;

use twinpass_maths::lanes::Packed;

use super::plan::Plan;
use super::target::Tile;
use crate::tiled::bins::{Binned, Unsorted};
use crate::tiled::cover;

/// A way to cull and cover, with lanes of type `F`.
pub(super) trait Path<F: Packed> {
    /// Appends the primitives that face the right way and have a sample in their bounding box.
    fn cull(plan: &Plan, chunk: &Binned, primitives: &[[u32; 3]], survivors: &mut Unsorted);

    /// Covers up to sixteen of a chunk's primitives, makes the early tests and, if the plan
    /// [queues](Plan::queues), appends what is left: by primitive, then by block, then by quad.
    fn cover(
        plan: &Plan,
        chunk: &Binned,
        primitives: Range<usize>,
        tile: &mut Tile,
        scratch: &mut cover::Scratch,
        queue: &mut Vec<Covered>,
    );

    /// Writes the `live` lanes to the four words at their quad's offset, first quad first.
    fn store_quads(value: F::Word, live: u32, plane: &mut [u32], offsets: &[u32; 4]);

    /// Lane `i` of part `k` goes to `words[4·i + k]`.
    fn store_interleaved(parts: [F::Word; 4], words: &mut [u32]);
}

/// One primitive's part of one quad. A set of samples has bit `4·sample + pixel` for each.
#[derive(Clone, Copy)]
pub(super) struct Covered {
    /// The primitive's place in its chunk's bins.
    pub primitive: u32,
    /// Where the quad starts in each plane of its tile.
    pub offset: u16,
    /// The samples that lie in the primitive and that the draw's mask allows.
    pub inside: u16,
    /// Those that passed the early tests.
    pub live: u16,
    /// The one that is being shaded, if each is shaded on its own.
    pub sample: u16,
}

impl Covered {
    /// Appends it, or a copy for each sample that is to be shaded on its own, unless it is dead.
    #[inline(always)]
    pub fn enqueue(self, plan: &Plan, queue: &mut Vec<Self>) {
        if plan.per_sample {
            let parts =
                (0..4).map(|sample| Self { live: self.live & 15 << (4 * sample), sample, ..self });
            queue.extend(parts.filter(|part| part.live != 0));
        } else if self.live != 0 {
            queue.push(self);
        }
    }
}
