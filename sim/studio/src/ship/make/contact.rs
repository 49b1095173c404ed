//! Works out what hangs on what, from where the parts touch.

use glam::UVec3;
use twinpass_scene::Bounds;

use super::cut::Section;
use super::survey::{Survey, is_called};

const BODY_WORDS: [&str; 5] = ["fuselage", "hull", "body", "core", "frame"];
/// The finest cells that contact is counted in are 2 to this power across the ship.
const FINEST_OCTAVE: u32 = 7;

/// The number of each section, the body first, with the place in this list of the one that it hangs
/// on. The tree grows from the body, always by the closest and then the broadest contact (Prim's
/// algorithm). A section that is another's child in the model hangs on that one.
pub fn tree(
    sections: &[Section],
    surveys: &[Survey],
    whole: Bounds,
) -> Vec<(usize, Option<usize>)> {
    let (count, contacts) = (sections.len(), contacts(surveys, whole));
    let rank = |it: usize| (is_called(&sections[it].name, &BODY_WORDS), surveys[it].volume_m3);
    let tops = (0..count).rev().filter(|&it| sections[it].parent.is_none());
    let body =
        tops.max_by(|&a, &b| rank(a).0.cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)));
    let mut tree = Vec::from_iter(body.map(|body| (body, None)));
    let mut loose = Vec::from_iter((0..count).filter(|&it| Some(it) != body));
    loop {
        let joints = loose.iter().flat_map(|&part| (0..tree.len()).map(move |place| (part, place)));
        let allowed = joints
            .filter(|&(part, place)| sections[part].parent.is_none_or(|it| it == tree[place].0));
        let best = allowed.rev().max_by_key(|&(part, place)| contacts[part][tree[place].0]);
        let Some((part, place)) = best else { return tree };
        loose.retain(|&it| it != part);
        tree.push((part, Some(place)));
    }
}

/// For each pair of parts, the finest octave at which they touch, and in how many places they do.
/// Parts that float apart still touch in cells that are large enough.
fn contacts(surveys: &[Survey], whole: Bounds) -> Vec<Vec<(u32, u32)>> {
    let mut contacts = vec![vec![(0, 0); surveys.len()]; surveys.len()];
    let cells_per_m = f64::from(1 << FINEST_OCTAVE) / (2.0 * whole.half_size().max_element());
    let mut filled = Vec::new();
    for (part, survey) in surveys.iter().enumerate() {
        let cells = survey.samples.iter().map(|&it| ((it - whole.low) * cells_per_m).as_uvec3());
        filled.extend(cells.map(|cell| (cell.to_array(), part)));
    }
    for octave in (1..=FINEST_OCTAVE).rev() {
        filled.sort_unstable();
        filled.dedup();
        for meeting in at_corners(&filled).chunk_by(|a, b| a.0 == b.0) {
            for (one, other) in meeting.iter().flat_map(|a| meeting.iter().map(|b| (a.1, b.1))) {
                let contact = &mut contacts[one][other];
                if contact.0 <= octave {
                    *contact = (octave, contact.1 + 1);
                }
            }
        }
        filled.iter_mut().for_each(|(cell, _)| *cell = cell.map(|it| it / 2));
    }
    contacts
}

/// The parts at each corner of a filled cell, in order. Two meet there even if a wall between cells
/// runs between them.
fn at_corners(filled: &[([u32; 3], usize)]) -> Vec<([u32; 3], usize)> {
    let corners = |&(cell, part): &([u32; 3], usize)| {
        let step = |corner: u32| UVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
        (0..8).map(move |corner| ((UVec3::from(cell) + step(corner)).to_array(), part))
    };
    let mut all = Vec::from_iter(filled.iter().flat_map(corners));
    all.sort_unstable();
    all.dedup();
    all
}
