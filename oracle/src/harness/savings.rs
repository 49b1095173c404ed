//! What each optimisation saves a view, found by planning it with that one switched off.

use std::fmt;

use serde::Serialize;
use twinpass_frame::Frame;
use twinpass_frame::passes::PASSES;
use twinpass_scene::{Optimisations, Planner, Shot};

type Switch = fn(&mut Optimisations) -> &mut bool;

const SWITCHES: [(&str, Switch); 5] = [
    ("culling", |it| &mut it.culling),
    ("instancing", |it| &mut it.instancing),
    ("levels", |it| &mut it.levels),
    ("light-casters", |it| &mut it.light_casters),
    ("scissors", |it| &mut it.scissors),
];

/// What one optimisation saves one view, over all passes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Saving {
    /// The optimisation.
    pub name: &'static str,
    /// The view, from zero.
    pub view: usize,
    /// Draw calls. Levels of detail split batches, so theirs may be negative.
    pub draws: i64,
    /// Triangles.
    pub triangles: i64,
    /// Pixels under the lights' rectangles.
    pub pixels: i64,
}

impl Saving {
    /// The saving of each optimisation that makes any difference to `shot`.
    pub(super) fn all(planner: &Planner, shot: &Shot, view: usize) -> Vec<Self> {
        let with = work(&planner.frame(shot));
        let saving = |(name, switch): (_, Switch)| {
            let mut shot = shot.clone();
            *switch(&mut shot.optimisations) = false;
            let without = work(&planner.frame(&shot));
            let [draws, triangles, pixels] = [0, 1, 2].map(|it| without[it] - with[it]);
            (without != with).then_some(Self { name, view, draws, triangles, pixels })
        };
        SWITCHES.into_iter().filter_map(saving).collect()
    }
}

/// The draws, triangles and lights' pixels of a frame.
pub(super) fn work(frame: &Frame) -> [i64; 3] {
    let draws = PASSES.iter().flat_map(|pass| frame.draws(pass)).flat_map(|(_, draws)| draws);
    let lamps = frame.panes.iter().flat_map(|pane| &pane.lamps).map(|lamp| lamp.scissor.pixels());
    let lamps = lamps.filter(|&pixels| pixels > 0).map(|pixels| [1, 0, pixels]);
    let each = draws.map(|draw| [1, draw.triangles(), 0]).chain(lamps);
    each.fold([0; 3], |sum, part| [0, 1, 2].map(|it| sum[it] + part[it] as i64))
}

impl fmt::Display for Saving {
    /// The counts that aren't zero.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts =
            [(self.draws, "draws"), (self.triangles, "triangles"), (self.pixels, "pixels")];
        let said =
            counts.iter().filter(|it| it.0 != 0).map(|(count, unit)| format!("{count} {unit}"));
        f.write_str(&said.collect::<Vec<_>>().join(", "))
    }
}
