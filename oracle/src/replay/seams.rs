//! Edges that two triangles share. A driver may give a sample there to either, but to exactly one.

use twinpass_device::history::{Fragment, History};

/// The most seams through one sample that are held to the rule. Each is a fork until it closes.
const MAX_SEAMS: usize = 6;

/// The places in a history of the two fragments on each seam that passes by a sample.
pub(super) struct Seams(Vec<[usize; 2]>);

impl Seams {
    pub fn new(history: &History, sample: usize) -> Self {
        let side = |fragment: &Fragment| {
            let is_here = fragment.doubt.possible >> sample & 1 != 0;
            let start = usize::from(fragment.doubt.sides[sample].filter(|_| is_here)?);
            let ends = [start, (start + 1) % 3].map(|corner| fragment.primitive.window[corner]);
            Some((fragment.primitive.call.index, ends))
        };
        let (mut pairs, mut open) = (Vec::new(), Vec::new());
        for (index, fragment) in history.fragments.iter().enumerate() {
            let Some((draw, [from, to])) = side(fragment) else { continue };
            // Both run counter-clockwise, so a neighbour has the same side the other way round.
            match open.iter().position(|&(_, side)| side == (draw, [to, from])) {
                Some(place) => pairs.push([open.remove(place).0, index]),
                None => open.push((index, (draw, [from, to]))),
            }
        }
        pairs.truncate(MAX_SEAMS);
        Self(pairs)
    }

    /// The other fragment on a fragment's seam.
    pub fn partner(&self, index: usize) -> Option<usize> {
        self.0.iter().find(|pair| pair.contains(&index)).map(|[a, b]| a + b - index)
    }

    /// `drawn` has a bit for each open seam whose first fragment covered the sample. Gives that set
    /// once this fragment has, or hasn't; or `None` if that would make a crack or an overlap.
    pub fn after(&self, index: usize, covered: bool, drawn: u64) -> Option<u64> {
        let Some(seam) = self.0.iter().position(|pair| pair.contains(&index)) else {
            return Some(drawn);
        };
        if self.0[seam][0] == index {
            Some(drawn | u64::from(covered) << seam)
        } else {
            ((drawn >> seam & 1 != 0) != covered).then_some(drawn & !(1 << seam))
        }
    }
}
