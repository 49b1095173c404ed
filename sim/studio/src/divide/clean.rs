//! Cleans the borders between parts: no teeth, specks or islands.
//!
//! Only triangles that share an edge affect each other. So a part made of many separate shells
//! keeps them all, however small.

use std::collections::BTreeMap;

use super::label::Labeller;
use super::neighbours::{Link, Neighbours};
use super::surface::{Surface, area};

/// Changes `parts`, which has the part of each triangle of `surface`.
pub fn clean(parts: &mut [u32], surface: &Surface, neighbours: &Neighbours, labeller: &Labeller) {
    let mut cleaner =
        Cleaner { parts, surface, neighbours, labeller, split_areas: labeller.part_areas() };
    cleaner.smooth();
    for _ in 0..MOST_PASSES {
        if !cleaner.absorb_islands() {
            break;
        }
    }
}

/// Each pass clears one depth of islands within islands, or of teeth on teeth.
const MOST_PASSES: usize = 8;
/// A patch is a speck if it has less than this share of the area of its part's largest patch...
const SPECK_OF_PART: f64 = 0.05;
/// ...and less than this share of the whole model's.
const SPECK_OF_MODEL: f64 = 0.002;
/// How many of a patch's triangles are asked whether they could belong to its neighbour.
const WITNESSES: usize = 24;
/// The share of their area that must say so.
const QUORUM: f64 = 0.75;

struct Cleaner<'a> {
    parts: &'a mut [u32],
    surface: &'a Surface,
    neighbours: &'a Neighbours,
    labeller: &'a Labeller<'a>,
    split_areas: BTreeMap<u32, f64>,
}

/// Triangles of one part that are joined by their edges.
struct Patch {
    part: u32,
    triangles: Vec<usize>,
    area: f64,
}

impl Cleaner<'_> {
    /// Shortens the borders, wherever the split model leaves the choice open.
    fn smooth(&mut self) {
        let mut open = Vec::from_iter(0..self.parts.len());
        for _ in 0..MOST_PASSES {
            for triangle in std::mem::take(&mut open) {
                let (own, links) = (self.parts[triangle], self.neighbours.of(triangle));
                if links.iter().all(|it| self.part(it) == own) {
                    continue;
                }
                let Some(part) = self.longest_border(links.iter()) else { continue };
                if part != own && self.labeller.could_be(triangle, part) {
                    self.parts[triangle] = part;
                    open.extend(links.iter().map(|it| it.triangle as usize));
                }
            }
        }
    }

    /// Gives each island to the part round it, smallest first, and says whether there was any.
    fn absorb_islands(&mut self) -> bool {
        let mut patches = self.patches();
        patches.sort_by(|a, b| a.area.total_cmp(&b.area));
        let largest: BTreeMap<u32, usize> = patches.iter().map(|it| it.part).zip(0..).collect();
        // A patch that has grown is judged in the next pass, at its new size.
        let mut has_grown = vec![false; self.parts.len()];
        let mut any = false;
        for (number, patch) in patches.iter().enumerate() {
            let mainland = largest[&patch.part];
            // A part that lies under the skin may only show through it by noise.
            let is_trace = patch.area < SPECK_OF_PART * self.split_areas[&patch.part];
            if (number == mainland && !is_trace) || patch.triangles.iter().any(|&it| has_grown[it])
            {
                continue;
            }
            let links = patch.triangles.iter().flat_map(|&it| self.neighbours.of(it));
            let shore = Vec::from_iter(links.filter(|it| self.part(it) != patch.part));
            let Some(part) = self.longest_border(shore.iter().copied()) else { continue };
            if self.is_speck(patch, &patches[mainland]) || self.could_be(patch, part) {
                for link in shore.iter().filter(|it| self.part(it) == part) {
                    has_grown[link.triangle as usize] = true;
                }
                patch.triangles.iter().for_each(|&it| self.parts[it] = part);
                any = true;
            }
        }
        any
    }

    fn is_speck(&self, patch: &Patch, mainland: &Patch) -> bool {
        patch.area <= (SPECK_OF_PART * mainland.area).min(SPECK_OF_MODEL * self.surface.area())
    }

    /// Whether the split model leaves it open that `patch` belongs to `part`. If not, the patch is
    /// a true piece of its own part, as the second of a pair of guns is.
    fn could_be(&self, patch: &Patch, part: u32) -> bool {
        let (mut asked, mut agreeing) = (0.0, 0.0);
        for &triangle in patch.triangles.iter().step_by(patch.triangles.len().div_ceil(WITNESSES)) {
            let area = area(&self.surface.triangles[triangle]);
            asked += area;
            agreeing += if self.labeller.could_be(triangle, part) { area } else { 0.0 };
        }
        agreeing >= QUORUM * asked
    }

    fn patches(&self) -> Vec<Patch> {
        let (mut patches, mut seen) = (Vec::new(), vec![false; self.parts.len()]);
        for first in 0..self.parts.len() {
            if std::mem::replace(&mut seen[first], true) {
                continue;
            }
            let mut patch = Patch { part: self.parts[first], triangles: vec![first], area: 0.0 };
            let mut next = 0;
            while let Some(&triangle) = patch.triangles.get(next) {
                let across = self.neighbours.of(triangle).iter().map(|it| it.triangle as usize);
                let alike = across.filter(|&it| self.parts[it] == patch.part);
                patch.triangles.extend(alike.filter(|&it| !std::mem::replace(&mut seen[it], true)));
                patch.area += area(&self.surface.triangles[triangle]);
                next += 1;
            }
            patches.push(patch);
        }
        patches
    }

    /// The part that has the most length across `links`.
    fn longest_border<'a>(&self, links: impl Iterator<Item = &'a Link>) -> Option<u32> {
        let mut lengths = BTreeMap::<u32, f32>::new();
        links.for_each(|link| *lengths.entry(self.part(link)).or_default() += link.length);
        lengths.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(part, _)| part)
    }

    fn part(&self, link: &Link) -> u32 {
        self.parts[link.triangle as usize]
    }
}
