//! The plan: each plane's pages, in the fast pool and in main memory.
//!
//! A plane's pages needn't be neighbours, since a page table joins them. So nothing fragments, and
//! each memory is exactly as large as its busiest pass needs.

use std::ops::Range;

use crate::Plane;
use crate::pool::{self, Claim};

/// The size of a page.
pub const PAGE_BYTES: u64 = 64 << 10;

/// Where every plane of a frame lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// How many pages the pool has.
    pub pool_pages: u64,
    /// One for each plane.
    pub placements: Vec<Placement>,
}

/// Where one plane lies while it lives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The plane.
    pub plane: Plane,
    /// The pool's pages that hold its start.
    pub pool: Pages,
    /// Main memory's pages that hold the rest.
    pub main: Pages,
    /// How much of its traffic stays in the pool.
    pub saved_bytes: u64,
}

/// Some pages of one memory, as runs of their numbers in rising order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pages(pub Vec<Range<u64>>);

impl Plan {
    /// Places `planes`, giving a pool of `pool_pages` to those that save the most traffic.
    pub fn new(planes: &[Plane], pool_pages: u64) -> Self {
        let claims: Vec<_> = planes.iter().flat_map(claims).collect();
        let granted = pool::grant(&claims, pool_pages);
        let mut order: Vec<_> = (0..planes.len()).collect();
        // The longest-lived of a pass go lowest, so that what is freed tends to be one run.
        order.sort_by_key(|&it| (planes[it].lifetime.first, !planes[it].lifetime.last));

        let mut placed: Vec<Option<Placement>> = vec![None; planes.len()];
        for index in order {
            let (plane, own) = (planes[index], 2 * index..2 * index + 2);
            let pooled: u64 = granted[own.clone()].iter().sum();
            let saved_bytes = own.map(|it| granted[it] * claims[it].worth).sum();
            let is_live = |it: &&Placement| it.plane.lifetime.last >= plane.lifetime.first;
            let live = || placed.iter().flatten().filter(is_live);
            let pool = Pages::lowest(pooled, live().map(|it| &it.pool));
            let rest = plane.bytes.div_ceil(PAGE_BYTES) - pooled;
            let main = Pages::lowest(rest, live().map(|it| &it.main));
            placed[index] = Some(Placement { plane, pool, main, saved_bytes });
        }
        Self { pool_pages, placements: placed.into_iter().flatten().collect() }
    }

    /// How many pages of the pool it uses.
    pub fn used_pool_pages(&self) -> u64 {
        self.placements.iter().map(|it| it.pool.end()).max().unwrap_or(0)
    }

    /// How many pages of main memory it uses.
    pub fn main_pages(&self) -> u64 {
        self.placements.iter().map(|it| it.main.end()).max().unwrap_or(0)
    }

    /// How many pages there would be if none were reused.
    pub fn unshared_pages(&self) -> u64 {
        self.placements.iter().map(|it| it.pool.count() + it.main.count()).sum()
    }

    /// How much the frame reads and writes of its targets.
    pub fn traffic_bytes(&self) -> u64 {
        self.placements.iter().map(|it| it.plane.traffic_bytes).sum()
    }

    /// How much of that stays in the pool.
    pub fn saved_bytes(&self) -> u64 {
        self.placements.iter().map(|it| it.saved_bytes).sum()
    }
}

/// A plane's full pages, and then its last if that is part full and so worth less.
fn claims(plane: &Plane) -> [Claim; 2] {
    let claim = |pages, bytes: u64| {
        let moved = u128::from(plane.traffic_bytes) * u128::from(bytes);
        let worth = moved.checked_div(plane.bytes.into()).unwrap_or(0) as u64;
        Claim { first: plane.lifetime.first, last: plane.lifetime.last, pages, worth }
    };
    let tail_bytes = plane.bytes % PAGE_BYTES;
    [claim(plane.bytes / PAGE_BYTES, PAGE_BYTES), claim((tail_bytes > 0).into(), tail_bytes)]
}

impl Pages {
    /// How many there are.
    pub fn count(&self) -> u64 {
        self.0.iter().map(|run| run.end - run.start).sum()
    }

    fn end(&self) -> u64 {
        self.0.last().map_or(0, |run| run.end)
    }

    /// The first `count` pages that aren't `taken`.
    fn lowest<'a>(mut count: u64, taken: impl Iterator<Item = &'a Self>) -> Self {
        let mut taken: Vec<_> = taken.flat_map(|it| it.0.clone()).collect();
        taken.sort_by_key(|run| run.start);
        taken.push(u64::MAX..u64::MAX);
        let (mut runs, mut start) = (Vec::new(), 0);
        for next in taken {
            let length = count.min(next.start - start);
            runs.extend((length > 0).then_some(start..start + length));
            (count, start) = (count - length, next.end);
        }
        Self(runs)
    }
}
