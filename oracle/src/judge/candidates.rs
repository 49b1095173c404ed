//! Finds the triangles that may be seen at each texel in question.

use std::cell::LazyCell;
use std::ops::Range;

use rayon::prelude::*;
use twinpass_maths::lanes::each;
use twinpass_raster::{Rect, Rules, Winding};

use super::span::Span;
use super::stage::Stage;
use super::triangle::{Coverage, Triangle};
use super::window::Window;

/// The fewest vertices or triangles that are worth handing to another thread.
const BATCH: usize = 1024;

/// A triangle that may cover a pixel.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The pixel's place in reading order.
    pub index: u32,
    pub draw: u32,
    pub instance: u32,
    pub triangle: u32,
    pub front_facing: bool,
    pub coverage: Coverage,
    /// See [`Triangle::doubtful_side`].
    pub doubtful_side: Option<u8>,
    pub depth: Span,
}

/// The texels in question, as a depth buffer that hides whatever can't bear on their verdicts.
pub(super) struct Floors {
    pub size: [u32; 2],
    /// In reading order: the least depth that matters, or infinity at a texel that isn't wanted.
    pub depths: Vec<f32>,
}

impl Floors {
    fn row(&self, row: u32, columns: Range<u32>) -> impl Iterator<Item = (u32, f64)> {
        let row = &self.depths[row as usize * self.size[0] as usize..];
        columns.map(move |column| (column, row[column as usize].into()))
    }

    fn wants_any(&self, Rect { start, end }: Rect) -> bool {
        let mut floors = (start[1]..end[1]).flat_map(|row| self.row(row, start[0]..end[0]));
        floors.any(|(_, floor)| floor < f64::INFINITY)
    }
}

/// The candidates of one viewport after another, each by pixel and then in draw order. Viewports
/// don't overlap, and an atlas's candidates would take a great deal of memory all at once.
pub(super) fn find(
    stage: &Stage,
    rules: Rules,
    floors: &Floors,
) -> impl Iterator<Item = Vec<Candidate>> {
    let mut end = 0;
    stage.draws.chunk_by(|a, b| a.state.scissor == b.state.scissor).map(move |draws| {
        end += draws.len();
        if !floors.wants_any(draws[0].state.scissor.within(floors.size)) {
            return Vec::new();
        }
        let searches = (end - draws.len()..end).into_par_iter();
        let searches = searches.map(|draw| Search { stage, draw, rules, floors });
        let mut candidates: Vec<_> = searches.flat_map(Search::instances).flatten_iter().collect();
        candidates.par_sort_unstable_by_key(|it| (it.index, it.draw, it.instance, it.triangle));
        candidates
    })
}

/// The search of one draw.
#[derive(Clone, Copy)]
struct Search<'a> {
    stage: &'a Stage<'a>,
    draw: usize,
    rules: Rules,
    floors: &'a Floors,
}

impl Search<'_> {
    fn instances(self) -> impl ParallelIterator<Item = Vec<Candidate>> {
        let draw = &self.stage.draws[self.draw];
        let window = Window::new(draw.state.viewport, self.rules);
        let vertices = draw.indices.iter().max().map_or(0, |last| last + 1);
        draw.instances.clone().into_par_iter().flat_map(move |instance| {
            let four = |first: u32| {
                let vertices = [0, 1, 2, 3].map(|lane| (4 * first + lane).min(vertices - 1));
                let positions = draw.program.positions(instance, vertices);
                each::<_, 4>(|lane| window.corner(positions[lane]))
            };
            let fours = (0..vertices.div_ceil(4)).into_par_iter().with_min_len(BATCH / 4);
            let corners: Vec<_> = fours.map(four).collect();
            let triangles = draw.indices.as_chunks().0.par_iter().enumerate().with_min_len(BATCH);
            triangles.fold(Vec::new, move |mut found, (number, indices): (_, &[u32; 3])| {
                let corners = each(|corner| &corners.as_flattened()[indices[corner] as usize]);
                if let Some(triangle) = Triangle::new(&window, corners) {
                    self.scan(&triangle, [instance, number as u32], &mut found);
                }
                found
            })
        })
    }

    fn scan(&self, triangle: &Triangle, [instance, number]: [u32; 2], found: &mut Vec<Candidate>) {
        let state = &self.stage.draws[self.draw].state;
        for winding in [Winding::CounterClockwise, Winding::Clockwise] {
            let facing = state.facing(winding).filter(|_| triangle.may_run(winding));
            let Some(front_facing) = facing else { continue };
            let ceiling = LazyCell::new(|| triangle.ceiling());
            for (row, columns) in triangle.rows(state.scissor.within(self.floors.size)) {
                for (column, floor) in self.floors.row(row, columns) {
                    if floor == f64::INFINITY || *ceiling < floor {
                        continue;
                    }
                    let pixel = [column, row];
                    let coverage = triangle.coverage(pixel, winding);
                    if coverage == Coverage::No {
                        continue;
                    }
                    let depth = triangle.depth(&triangle.weights(pixel, pixel));
                    if depth.rounded(1.0).high >= floor {
                        found.push(Candidate {
                            index: row * self.floors.size[0] + column,
                            draw: self.draw as u32,
                            instance,
                            triangle: number,
                            front_facing,
                            coverage,
                            doubtful_side: (coverage == Coverage::Maybe)
                                .then(|| triangle.doubtful_side(pixel, winding))
                                .flatten(),
                            depth,
                        });
                    }
                }
            }
        }
    }
}
