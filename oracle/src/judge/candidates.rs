//! Finds the triangles that may cover each texel in question.

use rayon::prelude::*;
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Rules, Winding};

use super::span::Span;
use super::stage::Stage;
use super::triangle::{Coverage, Triangle};

/// A triangle that may cover a pixel.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The pixel's place in reading order.
    pub index: usize,
    pub draw: usize,
    pub indices: [u32; 3],
    pub front_facing: bool,
    pub coverage: Coverage,
    pub depth: Span,
}

impl Candidate {
    pub fn triangle(&self, stage: &Stage, rules: Rules) -> Triangle {
        let (draw, [a, b, c]) = (&stage.draws[self.draw], self.indices);
        let positions = draw.program.position([a, b, c, a]);
        let clip = [0, 1, 2].map(|lane| positions.map(|part| part.0[lane]));
        Triangle::new(clip, draw.state.viewport, rules).expect("a candidate is in view")
    }
}

/// Every candidate for the pixels marked in `wanted`, by pixel and then nearest first.
pub(super) fn find(stage: &Stage, rules: Rules, size: [u32; 2], wanted: &[bool]) -> Vec<Candidate> {
    let of_draw = |(number, draw): (usize, &twinpass_raster::Draw<Box<dyn super::stage::Twin>>)| {
        let count = draw.indices.iter().max().map_or(0, |last| last + 1);
        let four = |first: u32| {
            let positions = draw.program.position([0, 1, 2, 3].map(|lane| 4 * first + lane));
            [0, 1, 2, 3].map(|lane| positions.map(|part| part.0[lane]))
        };
        let clip: Vec<[Vec4<Span>; 4]> = (0..count.div_ceil(4)).into_par_iter().map(four).collect();
        let scissor = draw.state.scissor.within(size);

        let of_triangle = |mut found: Vec<Candidate>, &indices: &[u32; 3]| {
            let corners = indices.map(|index| clip.as_flattened()[index as usize]);
            let Some(triangle) = Triangle::new(corners, draw.state.viewport, rules) else {
                return found;
            };
            let bounds = triangle.bounds();
            let [columns, rows] = [0, 1].map(|axis| {
                let (first, end) =
                    ((bounds[axis].low - 0.5).ceil(), (bounds[axis].high + 0.5).floor());
                (first as u32).max(scissor.start[axis])..(end as u32).min(scissor.end[axis])
            });
            for pixel in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
                let index = pixel[1] as usize * size[0] as usize + pixel[0] as usize;
                for winding in [Winding::CounterClockwise, Winding::Clockwise] {
                    let Some(front_facing) = draw.state.facing(winding).filter(|_| wanted[index])
                    else {
                        continue;
                    };
                    let coverage = triangle.coverage(pixel, winding);
                    if coverage != Coverage::No {
                        let [depth, _] =
                            triangle.depth_and_inverse_w(&triangle.weights(pixel, pixel));
                        found.push(Candidate {
                            index,
                            draw: number,
                            indices,
                            front_facing,
                            coverage,
                            depth,
                        });
                    }
                }
            }
            found
        };
        draw.indices
            .as_chunks()
            .0
            .par_iter()
            .fold(Vec::new, of_triangle)
            .flatten_iter()
            .collect::<Vec<_>>()
    };
    let mut candidates: Vec<_> =
        stage.draws.par_iter().enumerate().flat_map_iter(of_draw).collect();
    candidates
        .par_sort_by(|a, b| a.index.cmp(&b.index).then(b.depth.high.total_cmp(&a.depth.high)));
    candidates
}
