//! Passes in which every fragment joins what a target holds, in draw order.
//!
//! The fragments are folded, with the store's rounding at each step. One that may or may not be
//! drawn doubles the histories, and the texel must be what one of them ends in.

use super::Rule;
use super::candidates::Candidate;
use super::hearing::{Hearing, Misses};
use super::span::{Colour, Span, hull};
use super::stage::{Outcome, Stage};
use super::triangle::Coverage;

/// Past this many histories, neighbours are merged, which is looser but as sound.
const MAX_HISTORIES: usize = 64;

/// What each target may hold.
type History = Vec<Colour>;

/// Hears the full-screen triangles of a pass, each of which covers all of its scissor rectangle.
pub(super) fn hear_screen(hearing: &mut Hearing) {
    let (stage, pixel) = (&hearing.case.stages[0], hearing.pixel());
    let mut fold = Fold::new(hearing);
    for (number, draw) in stage.draws.iter().enumerate() {
        if draw.state.scissor.contains(pixel) && fold.is_affected_by(number) {
            let is_last = number + 1 == stage.draws.len();
            let settles = |it: &Outcome| is_last && fold.is_settled_by(number, it);
            let outcomes = stage.shade_screen(number, pixel, &settles);
            fold.add(number, &outcomes, None);
        }
    }
    fold.finish();
}

/// Hears the triangles that may cover a texel and be no farther than its `depth`, in draw order.
pub(super) fn hear(hearing: &mut Hearing, candidates: &[Candidate], depth: f64) {
    let (stage, mut fold, mut rest) = (&hearing.case.stages[0], Fold::new(hearing), candidates);
    while let [first, others @ ..] = rest {
        let is_shared = others.first().is_some_and(|next| share_a_side(stage, first, next));
        let rivals;
        (rivals, rest) = rest.split_at(1 + usize::from(is_shared));
        if is_shared {
            fold.hearing.doubt(Rule::Edge);
        }
        let edge = (first.coverage == Coverage::Maybe && !is_shared).then_some(Rule::Edge);
        let tie = rivals.iter().any(|it| it.depth.rounded(1.0).low < depth).then_some(Rule::Tie);
        let outcomes: Vec<_> =
            rivals.iter().flat_map(|it| fold.hearing.shade(0, it, &|_| false)).collect();
        fold.add(first.draw as usize, &outcomes, edge.or(tie));
    }
    fold.finish();
}

/// Whether two triangles lie on either side of an edge between the same two vertices, and nothing
/// else is in doubt. Vulkan, Direct3D and Metal then give the pixel to exactly one of them.
fn share_a_side(stage: &Stage, a: &Candidate, b: &Candidate) -> bool {
    let ends = |it: &Candidate| {
        let corners: [u32; 3] =
            stage.draws[it.draw as usize].indices.as_chunks().0[it.triangle as usize];
        it.doubtful_side.map(|first| [first, (first + 1) % 3].map(|end| corners[usize::from(end)]))
    };
    (a.draw, a.instance, a.front_facing) == (b.draw, b.instance, b.front_facing)
        && ends(a).is_some_and(|[from, to]| ends(b) == Some([to, from]))
}

struct Fold<'h, 'a> {
    hearing: &'h mut Hearing<'a>,
    histories: Vec<History>,
}

impl<'h, 'a> Fold<'h, 'a> {
    fn new(hearing: &'h mut Hearing<'a>) -> Self {
        Self { histories: vec![vec![[Span::point(0); 4]; hearing.case.pairs.len()]], hearing }
    }

    /// The targets that must be accounted for. No target's value bears on another's.
    fn targets(&self) -> impl Iterator<Item = usize> {
        (0..self.hearing.case.pairs.len()).filter(|&target| self.hearing.disputes(target))
    }

    fn writes(&self, draw: usize, target: usize) -> [bool; 4] {
        self.hearing.case.stages[0].draws[draw].state.colours[target].write
    }

    fn is_affected_by(&self, draw: usize) -> bool {
        self.targets().any(|target| self.writes(draw, target).contains(&true))
    }

    /// Adds a fragment that ends in one of `outcomes`, or that for the reason `doubt` isn't drawn.
    fn add(&mut self, draw: usize, outcomes: &[Outcome], doubt: Option<Rule>) {
        let kept: Vec<_> = outcomes.iter().filter(|it| it.may_be_kept).collect();
        if kept.is_empty() {
            return;
        }
        let may_be_discarded = outcomes.iter().any(|it| it.may_be_discarded);
        let threshold = (may_be_discarded || kept.len() > 1).then_some(Rule::Threshold);
        doubt.or(threshold).into_iter().for_each(|reason| self.hearing.doubt(reason));

        let mut next = Vec::new();
        for history in std::mem::take(&mut self.histories) {
            for outcome in &kept {
                include(&mut next, self.joined(&history, draw, outcome));
            }
            if may_be_discarded || doubt.is_some() {
                include(&mut next, history);
            }
        }
        self.histories = thinned(next);
    }

    fn joined(&self, history: &History, draw: usize, outcome: &Outcome) -> History {
        let (case, mut joined) = (self.hearing.case, history.clone());
        for target in self.targets() {
            let (format, source) = (self.hearing.format(target), outcome.colours[target]);
            let merged = case.profile.merge(format, case.blend, source, history[target]);
            for part in (0..4).filter(|&part| self.writes(draw, target)[part]) {
                joined[target][part] = merged[part];
            }
        }
        joined
    }

    fn misses(&self, history: &History) -> Misses {
        let misses = self.targets().map(|target| self.hearing.holding(target, history[target]));
        misses.fold(Misses::default(), |all, it| all | it)
    }

    /// Whether a history that ends in this outcome holds both sides' texels.
    fn is_settled_by(&self, draw: usize, outcome: &Outcome) -> bool {
        self.histories.iter().any(|it| self.misses(&self.joined(it, draw, outcome)).is_none())
    }

    fn finish(self) {
        for history in &self.histories {
            let misses = self.misses(history);
            self.hearing.hear(misses);
        }
    }
}

/// Adds `history`, keeping none that lies within another.
fn include(histories: &mut Vec<History>, history: History) {
    let holds = |outer: &History, inner: &History| {
        outer.iter().zip(inner).all(|(&outer, &inner)| hull(outer, inner) == outer)
    };
    if !histories.iter().any(|other| holds(other, &history)) {
        histories.retain(|other| !holds(&history, other));
        histories.push(history);
    }
}

/// At most [`MAX_HISTORIES`] that hold all of these between them.
fn thinned(mut histories: Vec<History>) -> Vec<History> {
    if histories.len() <= MAX_HISTORIES {
        return histories;
    }
    let brightness = |it: &History| it.as_flattened().iter().map(|span| span.low).sum::<f64>();
    histories.sort_by(|a, b| brightness(a).total_cmp(&brightness(b)));
    let merged = |neighbours: &[History]| {
        let target =
            |target| neighbours.iter().map(|it| it[target]).fold(neighbours[0][target], hull);
        (0..neighbours[0].len()).map(target).collect()
    };
    histories.chunks(histories.len().div_ceil(MAX_HISTORIES)).map(merged).collect()
}
