//! Which 4×4 blocks sixteen triangles may touch: by triangle, and then in reading order.
//!
//! Small triangles span one to a few blocks, unpredictably. So their blocks are first listed, with
//! no branch, and one long loop then tests them all. A block is left out if an edge function is
//! negative even at the corner that lies farthest inside that edge.

use twinpass_maths::lanes::{Wide, Word};

use super::cover::quad;
use super::setup::{Edges, Row};
use super::{LANES, inlined};
use crate::image::BLOCKS_ACROSS;

/// A small box has at most this many blocks each way.
const SMALL: u32 = 3;

/// For each choice of a small box's blocks, a bit for each: how far they lie from the box's first.
static CHOICES: [Row; 1 << (SMALL * SMALL)] = {
    let (mut choices, mut choice) = ([Row([0; 16]); 1 << (SMALL * SMALL)], 0);
    while choice < choices.len() {
        let (mut rest, mut place) = (choice, 0);
        while rest != 0 {
            let block = rest.trailing_zeros();
            choices[choice].0[place] = block / SMALL * BLOCKS_ACROSS + block % SMALL;
            (rest, place) = (rest & (rest - 1), place + 1);
        }
        choice += 1;
    }
    choices
};

/// Lists the blocks of the first `count` triangles, and says how many there are. `boxes` are as
/// [`Setup::blocks`](super::setup::Setup::blocks).
#[inline(always)]
pub(crate) fn list<F: Wide, const SIDES: usize>(
    boxes: &[Row; 4],
    edges: &[Edges; SIDES],
    count: usize,
    blocks: &mut [u32],
) -> usize {
    let [left, top, across, down] = inlined!(|part| F::load(&boxes[part].0));
    let steps: [Steps<F>; SIDES] = inlined!(|side| Steps::new(&edges[side], [left, top]));
    let first = Row::of::<F>(F::load(&LANES) << quad::TRIANGLE | (top * BLOCKS_ACROSS + left));
    let is_small = across.max(down).lt(F::Word::splat(SMALL));
    let choices = F::Word::select(is_small, choose(&steps, across, down), F::Word::splat(!0));
    let (choices, mut listed) = (Row::of::<F>(choices), 0);
    let rows: [[Row; 3]; SIDES] = inlined!(|side| {
        let Steps { at_first, per_column, per_row } = steps[side];
        [Row::of::<F>(at_first), Row::of::<F>(per_column), Row::of::<F>(per_row)]
    });

    for triangle in 0..count.min(16) {
        let choice = choices.0[triangle];
        if let Some(offsets) = CHOICES.get(choice as usize) {
            F::store(F::load(&offsets.0) + first.0[triangle], &mut blocks[listed..]);
            listed += choice.count_ones() as usize;
            continue;
        }
        // A vector holds as many whole rows of a larger box as it can.
        let (across, down) = (boxes[2].0[triangle], boxes[3].0[triangle]);
        let shift = (across | 1).ilog2().min(3) + 1;
        let (columns, lines) = (F::load(&LANES) & ((1 << shift) - 1), F::load(&LANES) >> shift);
        for line in (0..down + 1).step_by(16 >> shift) {
            for column in (0..across + 1).step_by(16) {
                let (x, y) = (columns + column, lines + line);
                let mut outside = (F::Word::splat(across) - x) | (F::Word::splat(down) - y);
                for [at_first, per_column, per_row] in &rows {
                    let rise = x * per_column.0[triangle] + y * per_row.0[triangle];
                    outside = outside | (rise + at_first.0[triangle]);
                }
                let touched = !outside.lt(F::Word::splat(0));
                let numbers = y * BLOCKS_ACROSS + x + first.0[triangle];
                F::compress(numbers, touched, &mut blocks[listed..]);
                listed += F::bitmask(touched).count_ones() as usize;
            }
        }
    }
    listed
}

/// An edge function at the innermost corner of each block of a box.
#[derive(Clone, Copy)]
struct Steps<F: Wide> {
    at_first: F::Word,
    per_column: F::Word,
    per_row: F::Word,
}

impl<F: Wide> Steps<F> {
    #[inline(always)]
    fn new(edge: &Edges, [left, top]: [F::Word; 2]) -> Self {
        let (right, down) = (F::load(&edge.per_column.0), F::load(&edge.per_row.0));
        let (per_column, per_row, zero) = (right << 2, down << 2, F::Word::splat(0));
        let inward = (right.max(zero) + down.max(zero)) * 3;
        let at_first = F::load(&edge.at_origin.0) + per_column * left + per_row * top + inward;
        Self { at_first, per_column, per_row }
    }
}

/// Each small box's place in [`CHOICES`].
#[inline(always)]
fn choose<F: Wide, const SIDES: usize>(
    steps: &[Steps<F>; SIDES],
    across: F::Word,
    down: F::Word,
) -> F::Word {
    let mut choice = F::Word::splat(0);
    let mut at_row: [F::Word; SIDES] = inlined!(|side| steps[side].at_first);
    for row in 0..SMALL {
        let mut at = at_row;
        for column in 0..SMALL {
            let mut outside = (across - column) | (down - row);
            for side in 0..SIDES {
                outside = outside | at[side];
                at[side] = at[side] + steps[side].per_column;
            }
            choice = choice | outside >> 31 << (row * SMALL + column);
        }
        at_row = inlined!(|side| at_row[side] + steps[side].per_row);
    }
    choice ^ (CHOICES.len() as u32 - 1)
}
