//! Finds the triangles that may be seen at each texel in question.

use std::cell::LazyCell;

use rayon::prelude::*;
use twinpass_maths::lanes::each;
use twinpass_raster::{Rect, State, Winding, samples};

use super::Profile;
use super::span::Span;
use super::stage::Stage;
use super::triangle::{Coverage, Triangle};
use super::window::{Window, centre};

/// The fewest vertices or triangles that are worth handing to another thread.
const BATCH: usize = 1024;

/// A triangle that may cover a pixel, or one sample of it.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The texel's place in reading order.
    pub index: u32,
    pub draw: u32,
    pub instance: u32,
    pub triangle: u32,
    /// Which of the pixel's samples the texel is, in a multisampled draw.
    sample: Option<u8>,
    pub front_facing: bool,
    pub coverage: Coverage,
    /// See [`Triangle::doubtful_side`].
    pub doubtful_side: Option<u8>,
    pub depth: Span,
}

impl Candidate {
    pub fn sample(&self) -> Option<usize> {
        self.sample.map(usize::from)
    }
}

/// The texels in question, as a depth buffer that hides whatever can't bear on their verdicts.
pub(super) struct Floors {
    pub size: [u32; 2],
    /// In reading order: the least depth that matters, or infinity at a texel that isn't wanted.
    pub depths: Vec<f32>,
}

impl Floors {
    /// The place in reading order of a pixel, or of one of its samples.
    fn index(&self, pixel: [u32; 2], sample: Option<usize>) -> u32 {
        let [column, row] = sample.map_or(pixel, |it| samples::texel(pixel, it));
        row * self.size[0] + column
    }

    /// The pixels that a draw may touch.
    fn reach(&self, state: &State) -> Rect {
        state.scissor.within(state.pixels(self.size))
    }

    fn wants_any(&self, state: &State, sample: Option<usize>) -> bool {
        let Rect { start, end } = self.reach(state);
        let mut pixels = (start[1]..end[1]).flat_map(|y| (start[0]..end[0]).map(move |x| [x, y]));
        pixels.any(|pixel| self.depths[self.index(pixel, sample) as usize] < f32::INFINITY)
    }
}

/// The candidates of one viewport after another, and of one sample after another: each by texel and
/// then in draw order. No texel is in two, and an atlas's would take a great deal of memory at once.
pub(super) fn find(
    stage: &Stage,
    profile: Profile,
    floors: &Floors,
) -> impl Iterator<Item = Vec<Candidate>> {
    let mut end = 0;
    stage.draws.chunk_by(|a, b| a.state.scissor == b.state.scissor).flat_map(move |draws| {
        end += draws.len();
        let (numbers, state) = (end - draws.len()..end, &draws[0].state);
        let samples: &[_] =
            if state.multisampled { &[Some(0), Some(1), Some(2), Some(3)] } else { &[None] };
        samples.iter().filter(|&&sample| floors.wants_any(state, sample)).map(move |&sample| {
            let searches = numbers.clone().into_par_iter();
            let searches = searches.map(|draw| Search { stage, draw, sample, profile, floors });
            let mut found: Vec<_> = searches.flat_map(Search::instances).flatten_iter().collect();
            found.par_sort_unstable_by_key(|it| (it.index, it.draw, it.instance, it.triangle));
            found
        })
    })
}

/// The search of one draw.
#[derive(Clone, Copy)]
struct Search<'a> {
    stage: &'a Stage<'a>,
    draw: usize,
    /// In a multisampled draw, the sample that stands in for each pixel's centre.
    sample: Option<usize>,
    profile: Profile,
    floors: &'a Floors,
}

impl Search<'_> {
    fn instances(self) -> impl ParallelIterator<Item = Vec<Candidate>> {
        let draw = &self.stage.draws[self.draw];
        let window = Window::new(draw.state.viewport, self.profile.rules).about(self.sample);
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
        // How far to the right of the covered point the driver reads depth.
        let mirrored = self.sample.filter(|_| self.profile.mirrors_samples);
        let aside = mirrored.map_or(0.0, |it| f64::from(-2.0 * samples::offset(it)[0]));
        for winding in [Winding::CounterClockwise, Winding::Clockwise] {
            let facing = state.facing(winding).filter(|_| triangle.may_run(winding));
            let Some(front_facing) = facing else { continue };
            let ceiling = LazyCell::new(|| triangle.ceiling(aside.abs()));
            for (row, columns) in triangle.rows(self.floors.reach(state)) {
                for pixel in columns.map(|column| [column, row]) {
                    let index = self.floors.index(pixel, self.sample);
                    let floor = f64::from(self.floors.depths[index as usize]);
                    if floor == f64::INFINITY || *ceiling < floor {
                        continue;
                    }
                    let coverage = triangle.coverage(pixel, winding);
                    if coverage == Coverage::No {
                        continue;
                    }
                    let [x, y] = centre(pixel);
                    let depth = triangle.depth(&triangle.weights([x + aside, y], pixel));
                    if depth.rounded(1.0).high >= floor {
                        found.push(Candidate {
                            index,
                            draw: self.draw as u32,
                            instance,
                            triangle: number,
                            sample: self.sample.map(|it| it as u8),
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
