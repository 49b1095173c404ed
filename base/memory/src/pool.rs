//! Who gets the fast pool: the choice that saves the most traffic, found exactly.
//!
//! Think of each page of the pool as travelling through the frame. At each pass it either idles
//! until the next, or joins a claim that starts there and comes back when that one ends. That is a
//! flow through a network with a node between passes, and the best choice is the cheapest flow.
//! Taking the densest claims first is not: a long one may shut out several short ones.

/// A wish for some pages, each worth the same, from one pass to another inclusive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub first: usize,
    pub last: usize,
    pub pages: u64,
    pub worth: u64,
}

/// One direction of a link. The other is its neighbour, at `index ^ 1`.
struct Edge {
    from: usize,
    to: usize,
    room: u64,
    cost: i64,
}

/// How many pages each claim gets of a pool of `pages`, for the greatest worth in all.
pub(crate) fn grant(claims: &[Claim], pages: u64) -> Vec<u64> {
    let end = claims.iter().map(|claim| claim.last + 1).max().unwrap_or(0);
    let joining = claims.iter().map(|it| (it.first, it.last + 1, it.pages, -(it.worth as i64)));
    let idling = (0..end).map(|pass| (pass, pass + 1, pages, 0));
    let both_ways = |(from, to, room, cost): (_, _, _, i64)| {
        [Edge { from, to, room, cost }, Edge { from: to, to: from, room: 0, cost: -cost }]
    };
    let mut edges: Vec<_> = joining.chain(idling).flat_map(both_ways).collect();

    let mut left = pages;
    while left > 0
        && let Some(path) = gainful_path(&edges, end)
    {
        let sent = path.iter().map(|&index| edges[index].room).fold(left, u64::min);
        for index in path {
            edges[index].room -= sent;
            edges[index ^ 1].room += sent;
        }
        left -= sent;
    }
    (0..claims.len()).map(|claim| edges[2 * claim + 1].room).collect()
}

/// The edges of the cheapest way from the first node to `end`, if it costs less than nothing.
/// Bellman and Ford's search ends, since a flow made of cheapest paths leaves no negative cycle.
fn gainful_path(edges: &[Edge], end: usize) -> Option<Vec<usize>> {
    let (mut costs, mut arrivals) = (vec![None; end + 1], vec![0; end + 1]);
    costs[0] = Some(0);
    let mut has_improved = true;
    while std::mem::take(&mut has_improved) {
        for (index, edge) in edges.iter().enumerate().filter(|(_, edge)| edge.room > 0) {
            let Some(cost) = costs[edge.from].map(|so_far: i64| so_far + edge.cost) else {
                continue;
            };
            if costs[edge.to].is_none_or(|best| cost < best) {
                (costs[edge.to], arrivals[edge.to], has_improved) = (Some(cost), index, true);
            }
        }
    }
    let arrival = |node: usize| (node > 0).then(|| arrivals[node]);
    let backwards = std::iter::successors(arrival(end), |&index| arrival(edges[index].from));
    (costs[end]? < 0).then(|| backwards.collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PASSES: usize = 6;

    /// The greatest worth of any choice, with `free` pages at each pass.
    fn best_by_brute_force(claims: &[Claim], free: [u64; PASSES]) -> u64 {
        let Some((claim, rest)) = claims.split_first() else { return 0 };
        let most = free[claim.first..=claim.last].iter().copied().fold(claim.pages, u64::min);
        let with = |pages: u64| {
            let mut free = free;
            free[claim.first..=claim.last].iter_mut().for_each(|it| *it -= pages);
            pages * claim.worth + best_by_brute_force(rest, free)
        };
        (0..=most).map(with).max().unwrap()
    }

    fn any_claim() -> impl Strategy<Value = Claim> {
        (0..PASSES, 0..PASSES, 0..4_u64, 0..12_u64).prop_map(|(a, b, pages, worth)| Claim {
            first: a.min(b),
            last: a.max(b),
            pages,
            worth,
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]

        #[test]
        fn the_pool_is_never_overdrawn_and_no_choice_is_worth_more(
            claims in prop::collection::vec(any_claim(), 0..8),
            pages in 0..7_u64,
        ) {
            let granted = grant(&claims, pages);
            let each = || claims.iter().zip(&granted);
            prop_assert!(each().all(|(claim, &pages)| pages <= claim.pages));
            for pass in 0..PASSES {
                let live = each().filter(|(it, _)| (it.first..=it.last).contains(&pass));
                prop_assert!(live.map(|(_, pages)| pages).sum::<u64>() <= pages);
            }
            let worth: u64 = each().map(|(claim, pages)| claim.worth * pages).sum();
            prop_assert_eq!(worth, best_by_brute_force(&claims, [pages; PASSES]));
        }
    }

    #[test]
    fn two_short_claims_beat_a_denser_long_one_which_gets_what_is_left() {
        let claim = |first, last, pages, worth| Claim { first, last, pages, worth };
        let claims = [claim(0, 3, 10, 5), claim(0, 1, 6, 3), claim(2, 3, 6, 3)];
        assert_eq!(grant(&claims, 10), [4, 6, 6]);
    }
}
