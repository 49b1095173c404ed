//! Who is near whom, from a grid that wraps round and so covers any ground in a fixed space.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::radius_m;
use crate::Scenario;

/// One walker, as another sees it.
pub(super) struct Neighbour {
    /// From the one that sees it.
    pub offset: DVec2,
    /// How far apart the two are when their circles touch.
    pub contact_m: f64,
}

/// A walker minds another from this many times the distance at which they touch.
pub(super) const SIGHT: f64 = 2.5;

/// The most walkers that are looked at in one cell. It bounds the cost of a crush, in which they
/// can't keep apart anyway.
const MOST_IN_CELL: usize = 32;

/// The walkers of every band, by number.
pub(super) struct Throng {
    grounds: Vec<Ground>,
    cell_m: f64,
    /// The cells along each side.
    side: i64,
    /// The last walker that was added to each cell.
    last: Vec<Option<usize>>,
    entries: Vec<Entry>,
}

/// What a band's walkers have in common.
struct Ground {
    /// From the stage's anchor.
    centre: DVec3,
    radius_m: f64,
    height_m: f64,
}

struct Entry {
    band: usize,
    /// From the stage's anchor.
    place: DVec2,
    /// The one that was added to its cell before it.
    previous: Option<usize>,
}

impl Throng {
    /// Empty, with room for this scenario's walkers.
    pub fn new(scenario: &Scenario) -> Self {
        let grounds = Vec::from_iter(scenario.bands.iter().map(|band| Ground {
            centre: band.centre - scenario.stage.anchor,
            radius_m: radius_m(band),
            height_m: band.character.bounds(band.idle_clip).half_size().y * 2.0,
        }));
        let widest_m = grounds.iter().map(|it| it.radius_m).fold(0.0, f64::max);
        let count: usize = scenario.bands.iter().map(|band| band.count as usize).sum();
        // With three or more, the cells round a walker are all different. With one cell to spare,
        // a long line of walkers winds through every cell before it meets itself.
        let side = count.isqrt() + 3;
        Self {
            grounds,
            cell_m: 2.0 * widest_m * SIGHT,
            side: side as i64,
            last: vec![None; side * side + 1],
            entries: Vec::with_capacity(count),
        }
    }

    /// Adds the next walker, at a place in its band's rectangle.
    pub fn add(&mut self, band: usize, place: DVec2) {
        let place = self.grounds[band].centre.xz() + place;
        let cell = self.cell(place, [0, 0]);
        let previous = self.last[cell].replace(self.entries.len());
        self.entries.push(Entry { band, place, previous });
    }

    /// Notes a step. The walker stays in its cell, since a step is far shorter than its sight.
    pub fn moved(&mut self, number: usize, place: DVec2) {
        let entry = &mut self.entries[number];
        entry.place = self.grounds[entry.band].centre.xz() + place;
    }

    /// Whether one more of a band could stand at a place in its rectangle, and touch nobody.
    pub fn has_room(&self, band: usize, place: DVec2) -> bool {
        let mut near = self.seen_from(band, self.grounds[band].centre.xz() + place);
        near.all(|(_, it)| it.offset.length() >= it.contact_m)
    }

    /// The others that a walker can see.
    pub fn around(&self, number: usize) -> Vec<Neighbour> {
        let Entry { band, place, .. } = self.entries[number];
        self.seen_from(band, place).filter(|it| it.0 != number).map(|it| it.1).collect()
    }

    fn seen_from(&self, band: usize, place: DVec2) -> impl Iterator<Item = (usize, Neighbour)> {
        let cells = (0..9).map(move |at| self.cell(place, [at % 3 - 1, at / 3 - 1]));
        let numbers = cells.flat_map(|cell| {
            std::iter::successors(self.last[cell], |&it| self.entries[it].previous)
                .take(MOST_IN_CELL)
        });
        numbers.filter_map(move |number| {
            let other = &self.entries[number];
            let (own, theirs) = (&self.grounds[band], &self.grounds[other.band]);
            let (offset, contact_m) = (other.place - place, own.radius_m + theirs.radius_m);
            let is_level =
                (-theirs.height_m..=own.height_m).contains(&(theirs.centre.y - own.centre.y));
            let is_seen = is_level && offset.length() < contact_m * SIGHT;
            is_seen.then_some((number, Neighbour { offset, contact_m }))
        })
    }

    /// The cell that is `steps` from that of `place`.
    fn cell(&self, place: DVec2, steps: [i64; 2]) -> usize {
        let (whole, cells) = ((place / self.cell_m).floor(), self.last.len() as i64);
        let [column, row] = [0, 1].map(|axis| whole[axis] as i64 % cells + steps[axis]);
        (row * self.side + column).rem_euclid(cells) as usize
    }
}
