//! What a draw comes to in its pass: which stages it needs, and in what order.

use twinpass_maths::format::Format;

use super::depth_stencil::Tests;
use super::shape::Shape;
use super::{Draw, Targets};
use crate::clip::{self, Clipping, Polygon};
use crate::{Compare, Rect, Rules, Viewport};

pub(super) struct Plan<'a> {
    pub draw: &'a Draw<'a>,
    pub rules: Rules,
    pub shape: Shape,
    /// How many a pixel has.
    pub samples: usize,
    /// The pixels that may be touched.
    pub scissor: Rect,
    /// How many steps lead from depth 0 to 1, unless the target holds floats.
    pub depth_steps: Option<f32>,
    /// The tests to make as soon as a sample is found to be covered.
    pub early: Tests,
    /// Those to make once it is shaded.
    pub late: Tests,
    /// Whether the fragment shader has any bearing on the result.
    pub shaded: bool,
    pub per_sample: bool,
    pub alpha_to_coverage: bool,
}

impl<'a> Plan<'a> {
    pub fn new(rules: Rules, targets: &Targets, draw: &'a Draw<'a>) -> Self {
        let Draw { interface, state, multisample, .. } = draw;
        let samples = targets.samples as usize;
        let has_depth = targets.depth.is_some();
        let all = Tests {
            compare: if has_depth { state.depth.compare } else { Compare::Always },
            write: has_depth && state.depth.write,
            stencil: Some(draw.stencil).filter(|it| targets.stencil.is_some() && it.matters()),
        };
        let stencil_writes = all.stencil.is_some_and(|stencil| stencil.writes());
        let alpha_to_coverage = multisample.alpha_to_coverage && samples > 1;
        let thins = interface.discards || interface.writes_sample_mask || alpha_to_coverage;
        let must_run = interface.fragment_effects || interface.writes_depth;

        let (early, late) = if must_run || thins && stencil_writes {
            (Tests::NONE, all)
        } else if thins && all.write {
            // A test against older depths drops only what the late one would, unless it asks for
            // inequality.
            let compare =
                if all.compare == Compare::NotEqual { Compare::Always } else { all.compare };
            (Tests { compare, write: false, ..all }, Tests { stencil: None, ..all })
        } else {
            (all, Tests::NONE)
        };
        let mut colours = targets.colours.iter().zip(&state.colours);
        let paints = colours.any(|(target, state)| target.is_some() && state.write != [false; 4]);
        let visible = multisample.mask & ((1 << samples) - 1) != 0;
        let unorm = targets.depth.as_ref().is_some_and(|it| it.format == Format::Depth16Unorm);
        let shape = Shape::of(draw.primitives.topology);
        let mut scissor = state.scissor.within(if visible { targets.size } else { [0; 2] });
        // Clipping alone holds a triangle to the pixels whose centres are in the viewport.
        if shape != Shape::Triangle || samples > 1 {
            scissor = scissor.intersect(pixels_of(&state.viewport));
        }
        Self {
            draw,
            rules,
            shape,
            samples,
            scissor,
            depth_steps: unorm.then_some(f32::from(u16::MAX)),
            early,
            late,
            shaded: must_run || thins || paints,
            per_sample: interface.per_sample && samples > 1,
            alpha_to_coverage,
        }
    }

    /// Whether anything is left to do for a sample that passes the early tests.
    #[inline(always)]
    pub fn queues(&self) -> bool {
        self.shaded || self.draw.counted
    }

    /// How many words a vertex's varyings take: they are gathered four at a time.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        if self.shaded { self.draw.interface.varyings.count.next_multiple_of(4) } else { 0 }
    }

    /// Makes `polygon` what is left of a primitive.
    pub fn clip(&self, polygon: &mut Polygon, corners: &[clip::Vertex; 3]) {
        let (varyings, viewport) = (self.draw.interface.varyings, &self.draw.state.viewport);
        let interpolated = clip::first(varyings.count) & !varyings.flat;
        let clipping = Clipping {
            perspective: interpolated & !varyings.linear,
            linear: interpolated & varyings.linear,
            depth: self.draw.clip_depth,
        };
        match self.shape {
            Shape::Triangle => polygon.clip(corners, clipping, viewport),
            Shape::Line => polygon.clip_line([&corners[0], &corners[1]], clipping, viewport),
            Shape::Point => polygon.clip_point(&corners[0], clipping, viewport),
        }
    }
}

/// The pixels whose centres lie in a viewport, by the top-left rule.
fn pixels_of(Viewport { origin, size, .. }: &Viewport) -> Rect {
    let first_after = |edge: f32| (edge - 0.5).ceil() as u32;
    Rect {
        start: origin.map(first_after),
        end: [0, 1].map(|axis| first_after(origin[axis] + size[axis])),
    }
}
