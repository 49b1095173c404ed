//! The fixed functions, one primitive at a time, for a caller that follows a pixel through a pass.
//!
//! These are the routines that draw, so what they say of a primitive is what was drawn.

use twinpass_maths::lanes::{Quad, each};
use twinpass_maths::vector::Vec4;

use super::assembly::{Assembly, Piece};
use super::plan::Plan;
use super::shape::Shape;
use super::{Draw, Targets};
use crate::clip::{self, Polygon};
use crate::interpolate::{self, Plane};
use crate::{Rect, Rules, Viewport, Winding, plain};

/// One draw's way from indices to the inputs of its fragments.
pub struct Stages<'a> {
    plan: Plan<'a>,
}

/// Some of a draw's primitives, in order.
pub struct Assembled {
    /// The `vertex_index` of each vertex that they use.
    pub indices: Vec<u32>,
    /// The `instance_index` of each.
    pub instances: Vec<u32>,
    /// Three vertices for each primitive, the provoking one first. A line or a point repeats its
    /// last.
    pub corners: Vec<[u32; 3]>,
}

/// A whole primitive, or one triangle of the fan that clipping leaves of it.
#[derive(Clone, Debug)]
pub struct Facet {
    /// Each corner's column, row, depth and `1/w`, before snapping.
    pub window: [[f32; 4]; 3],
    /// The way round that a triangle ran. A line, a point and a triangle of no area have none.
    pub winding: Option<Winding>,
    /// Counter-clockwise, in sub-pixel steps from the centre of the first pixel.
    outline: [[i64; 2]; 4],
    sides: usize,
    /// Each varying at each corner.
    varyings: Vec<[f32; 3]>,
}

/// What a facet interpolates. Points are in pixels from the top left corner of the target.
pub struct Surface {
    inset: f32,
    viewport: Viewport,
    depth: Plane<Quad>,
    bias: Quad,
    inverse_w: Plane<Quad>,
    varyings: Vec<Plane<Quad>>,
}

impl<'a> Stages<'a> {
    /// Only the size, the samples and the formats of `targets` matter.
    pub fn new(rules: Rules, targets: &Targets, draw: &'a Draw<'a>) -> Self {
        Self { plan: Plan::new(rules, targets, draw) }
    }

    /// The pixels that the draw may touch.
    pub fn scissor(&self) -> Rect {
        self.plan.scissor
    }

    /// Where a sample lies in its pixel, from the top left corner.
    pub fn sample_position(&self, sample: usize) -> [f32; 2] {
        self.plan.sample_position(sample)
    }

    /// The draw's primitives, a few thousand at a time.
    pub fn assemble(&self) -> impl Iterator<Item = Assembled> {
        let (source, mut assembly) = (&self.plan.draw.primitives, Assembly::default());
        Piece::cut(0, source).map(move |piece| {
            assembly.assemble(source, &piece);
            Assembled {
                indices: assembly.indices.clone(),
                instances: assembly.instances.clone(),
                corners: assembly.corners.clone(),
            }
        })
    }

    /// What is in view of a primitive. A corner is its clip-space position, and then either all of
    /// its varyings or none.
    pub fn clip(&self, corners: [&[f32]; 3]) -> Vec<Facet> {
        let (flat, count) = (self.plan.draw.interface.varyings.flat, corners[0].len() - 4);
        let vertices = corners.map(|corner| {
            let position = [corner[0], corner[1], corner[2], corner[3]];
            let mut vertex = clip::Vertex::at(Vec4::from(position));
            for (index, value) in vertex.varyings[..count].iter_mut().enumerate() {
                let source = if flat >> index & 1 == 0 { corner } else { corners[0] };
                *value = source[4 + index];
            }
            vertex
        });
        let mut polygon = Polygon::default();
        self.plan.clip(&mut polygon, &vertices);
        let left = polygon.window.len();
        let thin = (1..3).contains(&left).then(|| [0, left - 1, left - 1]);
        polygon.fan().chain(thin).map(|corners| self.facet(&polygon, corners, count)).collect()
    }

    fn facet(&self, polygon: &Polygon, mut corners: [usize; 3], varyings: usize) -> Facet {
        let window = |corners: [usize; 3]| corners.map(|it| polygon.window[it].to_array());
        let axes = self.plan.outline(spread(window(corners)));
        let mut outline: [[i64; 2]; 4] =
            each(|corner| axes.map(|it| i64::from(it[corner].0[0].0 as i32)));
        let winding = plain::winding([outline[0], outline[1], outline[2]])
            .filter(|_| self.plan.shape == Shape::Triangle);
        if winding == Some(Winding::Clockwise) {
            corners.swap(1, 2);
            outline.swap(1, 2);
        }
        let at_corners = |index: usize| corners.map(|it| polygon.vertices[it].varyings[index]);
        Facet {
            window: window(corners),
            winding,
            outline,
            sides: self.plan.shape.sides(),
            varyings: (0..varyings).map(at_corners).collect(),
        }
    }

    /// Where a sample lies, in the units of [`Facet::outline`].
    pub fn sample_point(&self, pixel: [u32; 2], sample: usize) -> [i64; 2] {
        let (bits, steps) = (self.plan.rules.subpixel_bits, self.plan.sample_steps(sample));
        each(|axis| (i64::from(pixel[axis]) << bits) + i64::from(steps[axis]))
    }

    /// The planes of a facet.
    pub fn surface(&self, facet: &Facet) -> Surface {
        let (plan, window) = (&self.plan, spread(facet.window));
        let (slopes, kinds) = (plan.slopes(window), plan.draw.interface.varyings);
        let ((depth, bias), r) = (plan.depth(&slopes, window), window.map(|it| it.w));
        let varying = |(index, values): (usize, &[f32; 3])| {
            let values = values.map(|it| Quad([it; 4]));
            if kinds.linear >> index & 1 == 0 {
                slopes.plane(each(|corner| values[corner] * r[corner]))
            } else {
                slopes.plane(values)
            }
        };
        Surface {
            inset: plan.inset(),
            viewport: plan.draw.state.viewport,
            depth,
            bias,
            inverse_w: slopes.plane(r),
            varyings: facet.varyings.iter().enumerate().map(varying).collect(),
        }
    }
}

impl Facet {
    /// Its snapped corners, counter-clockwise, in sub-pixel steps from the first pixel's centre.
    pub fn outline(&self) -> &[[i64; 2]] {
        &self.outline[..self.sides]
    }

    /// Whether it holds a [`Stages::sample_point`].
    pub fn covers(&self, point: [i64; 2]) -> bool {
        plain::covers(self.outline(), point)
    }

    /// Each varying at each corner. A flat one is the same at all three.
    pub fn varyings(&self) -> &[[f32; 3]] {
        &self.varyings
    }
}

impl Surface {
    /// The depth at four points, biased and clamped.
    pub fn depth(&self, at: [Quad; 2]) -> Quad {
        interpolate::depth(self.depth, self.bias, self.local(at), &self.viewport)
    }

    /// The depth bias.
    pub fn bias(&self) -> f32 {
        self.bias.0[0]
    }

    /// `1/w` at four points.
    pub fn inverse_w(&self, at: [Quad; 2]) -> Quad {
        self.inverse_w.at(self.local(at))
    }

    /// A varying that isn't flat, at four points. One that has perspective comes divided by `w`.
    pub fn varying(&self, index: usize, at: [Quad; 2]) -> Quad {
        self.varyings[index].at(self.local(at))
    }

    fn local(&self, at: [Quad; 2]) -> [Quad; 2] {
        at.map(|axis| Quad(axis.0.map(|it| it - self.inset)))
    }
}

fn spread(window: [[f32; 4]; 3]) -> [Vec4<Quad>; 3] {
    window.map(|corner| Vec4::from(corner.map(|part| Quad([part; 4]))))
}
