//! Passes in which the nearest surface wins. The first writes depth, which is the first attachment,
//! and any others draw where theirs equals it.

use super::Rule;
use super::candidates::Candidate;
use super::hearing::{Hearing, Misses};
use super::span::Span;
use super::stage::Outcome;
use super::triangle::Coverage;

/// Hears each surface that could be in front, and the background if that could show.
pub(super) fn hear(hearing: &mut Hearing, candidates: &mut [Candidate]) {
    if hearing.depths_alone().is_some_and(|depths| is_one_surface(depths, candidates)) {
        return hearing.hear(Misses::default());
    }
    candidates.sort_by(|a, b| b.depth.high.total_cmp(&a.depth.high));
    // Nothing behind a surface that is certainly drawn can be seen.
    let mut hidden_below = f64::NEG_INFINITY;
    let mut accounts = Vec::new();
    for candidate in candidates {
        if candidate.depth.high < hidden_below {
            break;
        }
        let before = accounts.len();
        let may_be_discarded = shade(hearing, candidate, &mut accounts);
        match (candidate.coverage, accounts.len() - before, may_be_discarded) {
            (_, 0, _) => {}
            (Coverage::Maybe, ..) => hearing.doubt(Rule::Edge),
            (_, 2.., _) | (_, _, true) => hearing.doubt(Rule::Threshold),
            _ if before > 0 => hearing.doubt(Rule::Tie),
            _ => {}
        }
        if candidate.coverage == Coverage::Yes && !may_be_discarded {
            hidden_below = hidden_below.max(candidate.depth.low);
        }
    }
    for (depth, colours) in accounts.into_iter().filter(|(depth, _)| depth.high >= hidden_below) {
        let depth = Span::new(depth.low.max(hidden_below), depth.high);
        hearing.hear(hearing.storing(0, &[[depth; 4]]) | colours);
    }
    if hidden_below == f64::NEG_INFINITY {
        hearing.hear_zeros();
    }
}

/// For a pass that is judged apart from the one that wrote its `depth`: hears each surface that may
/// lie at just that depth, or the background if it is zero.
pub(super) fn hear_at(hearing: &mut Hearing, candidates: &[Candidate], depth: f64) {
    let (case, mut heard) = (hearing.case, false);
    for candidate in candidates {
        let draw = &case.stages[0].draws[candidate.draw as usize];
        match (candidate.coverage, draw.program.interface().discards) {
            (Coverage::Maybe, _) => hearing.doubt(Rule::Edge),
            (_, true) => hearing.doubt(Rule::Threshold),
            _ if heard => hearing.doubt(Rule::Tie),
            _ => {}
        }
        if depth > 0.0 && candidate.depth.rounded(1.0).contains(depth) {
            let settles = |it: &Outcome| hearing.storing(0, &it.colours).is_none();
            let outcomes = hearing.shade(0, candidate, &settles);
            if outcomes.len() > 1 {
                hearing.doubt(Rule::Threshold);
            }
            for outcome in outcomes.iter().filter(|it| it.may_be_kept) {
                hearing.hear(hearing.storing(0, &outcome.colours));
            }
            heard = true;
        }
    }
    if depth == 0.0 {
        hearing.hear_zeros();
    }
}

/// Whether both depths are those of one candidate, and no other comes between them. The reference
/// then shows that it may be drawn and may be in front, so no cut-off need be looked at.
fn is_one_surface([expected, actual]: [f64; 2], candidates: &[Candidate]) -> bool {
    let between = Span::point(expected).hull(Span::point(actual));
    let depths = candidates.iter().map(|it| it.depth.rounded(1.0));
    let mut near = depths.filter(|it| it.low <= between.high && between.low <= it.high);
    expected > 0.0 && near.next().is_some_and(|it| it.hull(between) == it) && near.next().is_none()
}

/// Adds the depth of each way that `candidate` may be drawn, with how its colours fare, and says
/// whether it may be discarded instead.
fn shade(hearing: &Hearing, candidate: &Candidate, accounts: &mut Vec<(Span, Misses)>) -> bool {
    let (case, start) = (hearing.case, accounts.len());
    // Colours that all equal the reference's need no account.
    let is_shaded = (1..case.pairs.len()).any(|attachment| hearing.disputes(attachment));
    let (mut may_be_discarded, mut first) = (false, 1);
    accounts.push((candidate.depth, Misses::default()));
    for (number, stage) in case.stages.iter().enumerate() {
        let discards = || stage.draws[candidate.draw as usize].program.interface().discards;
        let is_needed = if stage.colours == 0 { discards() } else { is_shaded };
        if is_needed && accounts.len() > start {
            let settles = |it: &Outcome| hearing.storing(first, &it.colours).is_none();
            let outcomes = hearing.shade(number, candidate, &settles);
            may_be_discarded |= outcomes.iter().any(|it| it.may_be_discarded);
            let earlier = accounts.split_off(start);
            for outcome in outcomes.iter().filter(|it| it.may_be_kept) {
                let misses = hearing.storing(first, &outcome.colours);
                accounts.extend(earlier.iter().map(|&(depth, earlier)| (depth, earlier | misses)));
            }
        }
        first += stage.colours;
    }
    may_be_discarded
}
