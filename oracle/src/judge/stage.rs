//! A pass as the judge sees it: its twin, run on intervals for one triangle at one pixel.

use twinpass_maths::lanes::{Mask, Real, each};
use twinpass_maths::vector::{Vec4, vec4};
use twinpass_raster::{Draw, Fragment, Interface, Program};

use super::interval::{Interval, Maybe, branches};
use super::span::Span;
use super::triangle::Triangle;

/// A [`Program`] on intervals, with its type forgotten.
pub(super) trait Twin: Sync {
    fn interface(&self) -> Interface;
    fn position(&self, vertices: [u32; 4]) -> Vec4<Interval>;
    fn varyings(&self, vertices: [u32; 4], varyings: &mut [Interval]);
    fn fragment(&self, fragment: &Fragment<Interval>, colours: &mut [Vec4<Interval>]) -> Maybe;
}

impl<P: Program> Twin for P {
    fn interface(&self) -> Interface {
        Program::interface(self)
    }

    fn position(&self, vertices: [u32; 4]) -> Vec4<Interval> {
        Program::position(self, vertices)
    }

    fn varyings(&self, vertices: [u32; 4], varyings: &mut [Interval]) {
        Program::varyings(self, vertices, varyings);
    }

    fn fragment(&self, fragment: &Fragment<Interval>, colours: &mut [Vec4<Interval>]) -> Maybe {
        Program::fragment(self, fragment, colours)
    }
}

/// One pass's draws.
pub(crate) struct Stage<'a> {
    pub(super) draws: Vec<Draw<'a, Box<dyn Twin + 'a>>>,
    /// How many colour targets it has.
    pub(super) colours: usize,
}

/// One way that a fragment shader can end.
pub(super) struct Outcome {
    /// Whether the fragment may be discarded, and whether it may be kept.
    pub kept: [bool; 2],
    pub colours: Vec<[Span; 4]>,
}

/// A triangle over a pixel.
pub(super) struct Surface<'a> {
    pub draw: usize,
    pub indices: [u32; 3],
    pub triangle: &'a Triangle,
    pub front_facing: bool,
    pub pixel: [u32; 2],
}

impl<'a> Stage<'a> {
    pub fn new<P: Program + 'a>(draws: Vec<Draw<'a, P>>, colours: usize) -> Self {
        let erase = |Draw { program, indices, state }| Draw {
            program: Box::new(program) as _,
            indices,
            state,
        };
        Self { draws: draws.into_iter().map(erase).collect(), colours }
    }

    /// Every way that the fragment shader can end on `surface`.
    pub(super) fn shade(&self, surface: &Surface) -> Vec<Outcome> {
        let &Surface { draw, indices: [a, b, c], triangle, front_facing, pixel: [x, y] } = surface;
        let twin = &self.draws[draw].program;
        let interface = twin.interface();
        if self.colours == 0 && !interface.discards {
            return vec![Outcome { kept: [false, true], colours: Vec::new() }];
        }
        let quad = [[x & !1, y & !1], [x | 1, y & !1], [x & !1, y | 1], [x | 1, y | 1]];
        let lane = (y % 2 * 2 + x % 2) as usize;
        let weights = quad.map(|pixel| triangle.weights(pixel, [x, y]));

        let mut varyings = vec![Interval::splat(0.0); interface.varyings()];
        twin.varyings([a, b, c, a], &mut varyings);
        for (index, varying) in varyings.iter_mut().enumerate() {
            let [a, b, c, _] = varying.0;
            let is_flat = index >= interface.perspective;
            *varying = Interval(weights.map(|it| if is_flat { a } else { it.varying([a, b, c]) }));
        }
        let [column, row] =
            each(|axis| Interval(quad.map(|it| Span::point(f64::from(it[axis]) + 0.5))));
        let depths = weights.map(|it| triangle.depth_and_inverse_w(&it));
        let [depth, inverse_w] = each(|part| Interval(depths.map(|it| it[part])));
        let fragment = Fragment {
            position: vec4(column, row, depth, inverse_w),
            front_facing: Maybe::splat(front_facing),
            varyings: &varyings,
            pixel: quad,
        };
        branches(lane, || {
            let mut colours = vec![Vec4::splat([0.0; 4]); self.colours];
            let kept = twin.fragment(&fragment, &mut colours) | Maybe::splat(!interface.discards);
            let colours = colours.iter().map(|colour| colour.to_array().map(|part| part.0[lane]));
            Outcome { kept: kept.0[lane], colours: colours.collect() }
        })
    }
}
