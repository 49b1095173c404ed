//! Runs a twin once for each way that its open comparisons could go.
//!
//! The lanes are one quad, of which one is being judged. Only that lane forks.

use std::cell::Cell;
use std::collections::VecDeque;

/// Past this many paths, an open comparison merges its outcomes, which is looser but as sound.
const MAX_PATHS: usize = 64;

/// One way through a twin.
#[derive(Clone, Copy)]
struct Path {
    lane: usize,
    /// The outcome of each fork, the first lowest.
    outcomes: u64,
    forks: usize,
    most_forks: usize,
}

thread_local! {
    /// The path being walked. Operators take no context, so it has to be ambient.
    static PATH: Cell<Option<Path>> = const { Cell::new(None) };
}

/// The results of `twin` along every path that this lane of a quad could take.
pub(super) fn branches<T>(lane: usize, twin: impl FnMut() -> T) -> Vec<T> {
    branches_until(lane, twin, |_| false)
}

/// The same, as far as the first result that is `enough`. If there are two paths or more, so are
/// there results.
pub(super) fn branches_until<T>(
    lane: usize,
    mut twin: impl FnMut() -> T,
    enough: impl Fn(&T) -> bool,
) -> Vec<T> {
    let (mut results, mut pending) = (Vec::new(), VecDeque::new());
    let mut next = Some((0, 0));
    while let Some((outcomes, decided)) = next {
        let most_forks = decided + MAX_PATHS - (results.len() + 1 + pending.len());
        PATH.set(Some(Path { lane, outcomes, forks: 0, most_forks }));
        results.push(twin());
        let forks = PATH.take().map_or(0, |path| path.forks);
        pending.extend((decided..forks).map(|fork| (outcomes | 1 << fork, fork + 1)));
        let unseen = match results.len() {
            1 => &[],
            2 => &results[..],
            count => &results[count - 1..],
        };
        next = pending.pop_front().filter(|_| !unseen.iter().any(&enough));
    }
    results
}

/// The lane that is being judged, if one is.
pub(super) fn lane() -> Option<usize> {
    PATH.get().map(|path| path.lane)
}

/// The way that an open question goes on this path, unless there are too many paths already.
pub(super) fn fork() -> Option<bool> {
    let path = PATH.get().filter(|path| path.forks < path.most_forks)?;
    PATH.set(Some(Path { forks: path.forks + 1, ..path }));
    Some(path.outcomes >> path.forks & 1 != 0)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use twinpass_maths::lanes::Real;
    use twinpass_raster::Lane;

    use super::super::interval::Interval;
    use super::super::span::Span;
    use super::*;

    /// A filter whose taps are all open, and whose weights are 1, 2, 4 and so on.
    fn filtered(taps: u32) -> Vec<Span> {
        let (open, zero) = (Interval::all(Span::new(-1.0, 1.0)), Interval::splat(0.0));
        let tap =
            |tap: u32| Interval::select(open.lt(zero), Interval::splat((1u32 << tap) as f32), zero);
        branches(1, || (0..taps).map(|it| tap(it).lane(1)).fold(Span::point(0), |sum, it| sum + it))
    }

    #[test]
    fn six_open_comparisons_give_each_outcome_once() {
        let mut sums = filtered(6);
        sums.sort_by(|a, b| a.low.total_cmp(&b.low));
        assert_eq!(sums, Vec::from_iter((0..64).map(Span::point)));
    }

    #[rstest]
    #[case::the_first(0.0, 2)]
    #[case::the_third(2.0, 3)]
    #[case::none(9.0, 8)]
    fn the_search_ends_with_a_result_that_is_enough(#[case] wanted: f64, #[case] walked: usize) {
        let twin = || (0..3).map(|at| f64::from(u8::from(fork() == Some(true)) << at)).sum::<f64>();
        assert_eq!(branches_until(0, twin, |&it| it == wanted).len(), walked);
    }

    #[rstest]
    fn more_are_merged_and_none_is_lost(#[values(7, 16, 32)] taps: u32) {
        let (sums, most) = (filtered(taps), u32::MAX >> (32 - taps));
        assert_eq!(sums.len(), MAX_PATHS);
        assert_eq!(sums.iter().copied().reduce(Span::hull), Some(Span::new(0.0, most.into())));
        for seed in 0..4096u32 {
            let sum = seed.wrapping_mul(0x9e37_79b9) & most;
            assert!(sums.iter().any(|it| it.contains(sum.into())), "{sum}");
        }
    }

    #[test]
    fn an_uncertain_floor_tries_each_whole_number() {
        let wholes =
            |low, high| branches(3, || Interval::all(Span::new(low, high)).whole().lane(3));
        assert_eq!(wholes(4.1, 4.9), [Span::point(4)]);
        assert_eq!(wholes(3.9, 5.1), [3, 4, 5].map(Span::point));
        assert_eq!(wholes(0.5, 99.5), [Span::new(0.0, 99.0)]);
    }
}
