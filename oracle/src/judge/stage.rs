//! A pass as the judge sees it: its twin, run on intervals for one fragment or one invocation.

use twinpass_maths::lanes::{Bits, Mask, Quad, Real, each};
use twinpass_maths::vector::{Vec4, vec4};
use twinpass_passes::Consumer;
use twinpass_raster::{
    Compute, Dispatch, Draw, Fragment, Interface, Needs, Program, Vertex, samples,
};

use super::candidates::Candidate;
use super::interval::{Interval, Maybe};
use super::paths::{branches, branches_until};
use super::setup::Setup;
use super::span::{Colour, Span};
use super::triangle::Weights;
use super::window::centre;

/// What one pass is given to do: draws, or else dispatches.
#[derive(Default)]
pub(crate) struct Stage<'a> {
    pub(super) draws: Vec<Draw<'a, Box<dyn Twin + 'a>>>,
    pub(super) dispatches: Vec<Dispatch<Box<dyn ComputeTwin + 'a>>>,
    /// How many colour targets it has.
    pub(super) colours: usize,
}

/// One way that a fragment shader can end.
pub(super) struct Outcome {
    pub may_be_discarded: bool,
    pub may_be_kept: bool,
    pub colours: Vec<Colour>,
}

/// Whether an outcome accounts for a texel so well that no other could do better.
pub(super) type Settles<'a> = &'a dyn Fn(&Outcome) -> bool;

/// A [`Program`] on intervals, with its type forgotten.
pub(super) trait Twin: Sync {
    fn interface(&self) -> Interface;
    fn needs(&self) -> Needs;
    fn positions(&self, instance: u32, vertices: [u32; 4]) -> [Vec4<Span>; 4];
    fn varyings(&self, instance: u32, vertices: [u32; 4], varyings: &mut [Interval]);
    fn fragment(&self, fragment: &Fragment<Interval>, colours: &mut [Vec4<Interval>]) -> Maybe;
    fn samples(&self, fragment: &Fragment<Interval>) -> [Maybe; 4];
}

/// The same for a [`Compute`].
pub(super) trait ComputeTwin: Sync {
    /// Every way that this invocation can end.
    fn elements(&self, invocation: u32) -> Vec<[Colour; 3]>;
}

impl Stage<'_> {
    /// Nothing yet, for a pass with this many colour targets. Hand it to `submit`.
    pub fn new(colours: usize) -> Self {
        Self { colours, ..Self::default() }
    }

    /// Every way that the fragment shader can end on `candidate`, which lies at `texel`, or as many
    /// as it takes to find one that `settles` it.
    pub(super) fn shade(
        &self,
        candidate: &Candidate,
        Setup { triangle, varyings }: &Setup,
        texel: [u32; 2],
        settles: Settles,
    ) -> Vec<Outcome> {
        let (twin, sample) = (&*self.draws[candidate.draw as usize].program, candidate.sample());
        let pixel = if sample.is_some() { samples::held_by(texel).0 } else { texel };
        let (needs, perspective, own) =
            (twin.needs(), twin.interface().perspective, lane_of(pixel));
        // Whichever sample is judged, the shader runs at the centres of the pixels themselves.
        let offset = sample.map_or([0.0; 2], samples::offset).map(f64::from);
        let weights_at = |at| triangle.weights(each(|axis| centre(at)[axis] - offset[axis]), pixel);
        let weights = if needs == Needs::Nothing {
            [weights_at(pixel); 4]
        } else {
            quad(pixel).map(weights_at)
        };

        let varying = |(index, &corners): (usize, &[Span; 3])| match needs {
            _ if index >= perspective => Interval::all(corners[0]),
            Needs::Varyings(first) if !(first..first + 4).contains(&index) => {
                Interval::all(weights[own].varying(corners))
            }
            Needs::Nothing => Interval::all(weights[own].varying(corners)),
            _ => Interval::from_fn(|lane| weights[lane].varying(corners)),
        };
        let varyings: Vec<_> = varyings.iter().enumerate().map(varying).collect();
        let across = |value: &dyn Fn(&Weights) -> Span| match needs {
            Needs::Quad => Interval::from_fn(|lane| value(&weights[lane])),
            _ => Interval::all(value(&weights[own])),
        };
        let place = [across(&|it| triangle.depth(it)), across(&|it| triangle.w(it).recip())];
        self.run(twin, (pixel, sample), place, candidate.front_facing, &varyings, settles)
    }

    /// The same for a draw of the full-screen triangle, which lies at depth zero and faces the front.
    pub(super) fn shade_screen(
        &self,
        draw: usize,
        pixel: [u32; 2],
        settles: Settles,
    ) -> Vec<Outcome> {
        self.run(
            &*self.draws[draw].program,
            (pixel, None),
            [0.0, 1.0].map(Interval::splat),
            true,
            &[],
            settles,
        )
    }

    fn run(
        &self,
        twin: &dyn Twin,
        (pixel, sample): ([u32; 2], Option<usize>),
        [depth, inverse_w]: [Interval; 2],
        front_facing: bool,
        varyings: &[Interval],
        settles: Settles,
    ) -> Vec<Outcome> {
        let (quad, lane) = (quad(pixel), lane_of(pixel));
        let [column, row] =
            each(|axis| Interval::from_fn(|at| Span::point(f64::from(quad[at][axis]) + 0.5)));
        let fragment = Fragment {
            beside: None,
            position: vec4(column, row, depth, inverse_w),
            front_facing: Maybe::splat(front_facing),
            varyings,
            pixel: quad,
        };
        let discards = twin.interface().discards;
        let always = Maybe::splat(!discards);
        // Before the paths fork, so that its derivatives have bounds on what each lane reads.
        let sample = sample.filter(|_| discards);
        let in_mask = sample.map_or(Maybe::splat(true), |it| twin.samples(&fragment)[it]);
        let path = || {
            let mut colours = vec![Vec4::splat([0.0; 4]); self.colours];
            let kept = (twin.fragment(&fragment, &mut colours) | always) & in_mask;
            let [may_be_discarded, may_be_kept] = kept.0[lane];
            let colours = colours.iter().map(|colour| in_lane(*colour, lane).to_array());
            Outcome { may_be_discarded, may_be_kept, colours: colours.collect() }
        };
        // Whether any path discards bears on what lies behind.
        branches_until(lane, path, |it| !discards && settles(it))
    }
}

impl<'a> Consumer<'a> for Stage<'a> {
    type Output = Self;

    fn consume<P: Program + 'a>(self, draws: Vec<Draw<'a, P>>) -> Self {
        let erase = |Draw { program, indices, instances, state }| Draw {
            program: Box::new(program) as _,
            indices,
            instances,
            state,
        };
        Self { draws: draws.into_iter().map(erase).collect(), ..self }
    }

    fn compute<C: Compute + 'a>(self, dispatches: Vec<Dispatch<C>>) -> Self {
        let erase =
            |Dispatch { program, elements }| Dispatch { program: Box::new(program) as _, elements };
        Self { dispatches: dispatches.into_iter().map(erase).collect(), ..self }
    }
}

impl<P: Program> Twin for P {
    fn interface(&self) -> Interface {
        Program::interface(self)
    }

    fn needs(&self) -> Needs {
        Program::needs(self)
    }

    fn positions(&self, instance: u32, vertices: [u32; 4]) -> [Vec4<Span>; 4] {
        let positions = self.position(vertex(instance, vertices));
        each(|lane| in_lane(positions, lane))
    }

    fn varyings(&self, instance: u32, vertices: [u32; 4], varyings: &mut [Interval]) {
        Program::varyings(self, vertex(instance, vertices), varyings);
    }

    fn fragment(&self, fragment: &Fragment<Interval>, colours: &mut [Vec4<Interval>]) -> Maybe {
        Program::fragment(self, fragment, colours)
    }

    fn samples(&self, fragment: &Fragment<Interval>) -> [Maybe; 4] {
        Program::samples(self, fragment)
    }
}

impl<C: Compute> ComputeTwin for C {
    fn elements(&self, invocation: u32) -> Vec<[Colour; 3]> {
        let invocation = Quad([Bits(invocation); 4]);
        branches(0, || self.compute(invocation).map(|element| in_lane(element, 0).to_array()))
    }
}

fn vertex(instance: u32, vertices: [u32; 4]) -> Vertex<Interval> {
    Vertex { index: Quad(vertices.map(Bits)), instance: Quad([Bits(instance); 4]) }
}

fn in_lane(vector: Vec4<Interval>, lane: usize) -> Vec4<Span> {
    vector.map(|part| part.lane(lane))
}

/// A pixel's place in its [`quad`].
fn lane_of([x, y]: [u32; 2]) -> usize {
    (y % 2 * 2 + x % 2) as usize
}

/// The pixels of the quad that holds this one, in reading order.
fn quad([x, y]: [u32; 2]) -> [[u32; 2]; 4] {
    [[x & !1, y & !1], [x | 1, y & !1], [x & !1, y | 1], [x | 1, y | 1]]
}
