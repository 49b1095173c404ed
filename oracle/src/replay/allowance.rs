//! What a conforming rasterizer may do otherwise, whatever bounds are declared.

use twinpass_device::history::{Call, Leeway, Nudge, Primitive};
use twinpass_raster::batched::Topology;
use twinpass_raster::{Planes, Rules};

/// The roundings of a vertex on its way to the screen, and of a plane, each of the viewport's size.
const WINDOW_ULPS: f32 = 32.0;

/// How far Vulkan's other ways of drawing a line or a point may put it from ours, in pixels.
const THIN_SLACK: f32 = 0.5;

/// How far from a pixel's centre to look for another branch of its shader, in pixels. Texture
/// coordinates have eight sub-texel bits, and the second is that much of a texel magnified 16 times.
const BRANCH_REACHES: [f32; 2] = [1.0 / 256.0, 1.0 / 16.0];

/// How far to look for the contour of a `discard`, which mostly follows a filtered byte.
const CUT_OFF_REACH: f32 = 0.25;

/// A quarter of a mip level down and up. Drivers approximate both the length and the logarithm.
const MIP_SPREADS: [f32; 2] = [0.84, 1.19];

/// Within this many pixels, a shader is near enough linear that its extremes lie at the corners.
const LINEAR_REACH: f32 = 1.0 / 64.0;

/// How far right of the pixel's centre each of four samples lies.
const SAMPLE_OFFSETS: [f32; 4] = [-0.125, 0.375, -0.375, 0.125];

/// A triangle that is seen edge on has any leverage at all. This much is a pixel, with four bits.
const MAX_LEVERAGE: f32 = 32.0;

/// The purposes of nudges.
pub(super) mod kind {
    /// A driver may give anything between these.
    pub const DRIFT: u8 = 0;
    /// These come in opposite pairs, and look for a jump in the outputs.
    pub const BRANCH: u8 = 1;
    /// These only say whether the fragment is discarded.
    pub const CUT_OFF: u8 = 2;
    /// These give only depth: one for each sample in turn, at its mirror image.
    pub const MIRROR: u8 = 3;
}

/// A driver's freedom.
pub(super) struct Allowance {
    pub rules: Rules,
    /// Whether the driver's own samplers are out of use.
    pub pinned: bool,
    /// SwiftShader reads the depth of each of several samples as far left of the centre as it lies
    /// to the right.
    pub mirrors_samples: bool,
    /// Whether to look for peaks and branches of the shader, besides a plain drift.
    pub thorough: bool,
}

impl Leeway for Allowance {
    fn slack(&self, call: &Call) -> f32 {
        self.step() + rounding(call) + if is_thin(call) { THIN_SLACK } else { 0.0 }
    }

    fn nudges(&self, primitive: &Primitive, pixel: [u32; 2]) -> Vec<Nudge> {
        let call = &primitive.call;
        let confined = self.rules.planes == Planes::Snapped && !primitive.clipped && !is_thin(call);
        let around = |kind: u8, reach: f32| {
            let shifts = [[reach, reach], [-reach, -reach], [reach, -reach], [-reach, reach]];
            let moves_position = kind != kind::DRIFT;
            shifts.map(|shift| Nudge { kind, shift, moves_position, spread: 1.0, confined })
        };

        let drift = self.drift(primitive, pixel);
        let mut nudges = around(kind::DRIFT, drift).to_vec();
        if self.mirrors_samples {
            let mirror =
                |x: f32| Nudge { kind: kind::MIRROR, shift: [-2.0 * x, 0.0], ..Nudge::NONE };
            nudges.extend(SAMPLE_OFFSETS.map(mirror));
        }
        if call.samples_mips && !self.pinned {
            let spread = |spread| Nudge { kind: kind::DRIFT, spread, confined, ..Nudge::NONE };
            nudges.extend(MIP_SPREADS.map(spread));
        }
        if !self.thorough {
            return nudges;
        }
        if drift > LINEAR_REACH {
            nudges.extend(around(kind::DRIFT, drift / 3.0));
        }
        if call.state.state.colours.iter().any(|colour| colour.write != [false; 4]) {
            nudges.extend(BRANCH_REACHES.into_iter().flat_map(|it| around(kind::BRANCH, it)));
        }
        if call.state.interface.discards {
            nudges.extend(around(kind::CUT_OFF, CUT_OFF_REACH));
        }
        nudges
    }
}

impl Allowance {
    /// The distance between snapped positions, in pixels.
    fn step(&self) -> f32 {
        1.0 / self.rules.steps_per_pixel()
    }

    /// How far from a pixel's centre a driver may, in effect, read a primitive's planes.
    fn drift(&self, primitive: &Primitive, pixel: [u32; 2]) -> f32 {
        let (rounding, step) = (rounding(&primitive.call), self.step());
        let size = primitive.call.state.state.viewport.size;
        // From 0 on the sub-pixel grid to ½ between two of its points.
        let off_grid = |pixels: f32| (pixels / step - (pixels / step).round()).abs();
        let may_move = if primitive.clipped {
            // No way of clipping or snapping moves a full-screen triangle.
            !primitive.vertices.iter().all(|vertex| {
                let [x, y, _, w] = vertex.position;
                w == 1.0 && off_grid(x * size[0] / 2.0) + off_grid(y * size[1] / 2.0) == 0.0
            })
        } else {
            let mut coordinates = primitive.window.iter().flat_map(|corner| &corner[..2]);
            self.rules.planes == Planes::Snapped
                && coordinates.any(|&pixels| off_grid(pixels) + rounding / step >= 0.5)
        };
        let slack = self.slack(&primitive.call);
        match (is_thin(&primitive.call), may_move) {
            (true, _) => slack,
            // Its planes may come from the snapped corners of the triangle before it was clipped.
            (_, true) if primitive.clipped && self.rules.planes == Planes::Snapped => {
                slack + step / 2.0 * (leverage(primitive, pixel) - 1.0)
            }
            (_, true) => slack,
            (_, false) => rounding,
        }
    }
}

/// How far a pixel of a triangle moves, at most, if each corner moves by one: the sum of the sizes
/// of its weights on the screen. That is more than one only if a corner is behind the eye.
fn leverage(primitive: &Primitive, pixel: [u32; 2]) -> f32 {
    let viewport = primitive.call.state.state.viewport;
    let corners = primitive.vertices.each_ref().map(|vertex| {
        let [x, y, _, w] = vertex.position.map(f64::from);
        [0, 1].map(|axis| {
            let from_centre = pixel[axis] as f32 + 0.5 - viewport.origin[axis];
            ([x, -y][axis] / w + 1.0) / 2.0 * f64::from(viewport.size[axis])
                - f64::from(from_centre)
        })
    });
    let areas = [(1, 2), (2, 0), (0, 1)]
        .map(|(from, to)| corners[from][0] * corners[to][1] - corners[from][1] * corners[to][0]);
    let leverage = areas.iter().map(|it| it.abs()).sum::<f64>() / areas.iter().sum::<f64>().abs();
    if leverage.is_finite() { (leverage as f32).min(MAX_LEVERAGE) } else { 1.0 }
}

/// How far rounding can move a point of a draw's viewport, in pixels.
fn rounding(call: &Call) -> f32 {
    let viewport = call.state.state.viewport;
    let [width, height] = [0, 1].map(|axis| viewport.origin[axis].abs() + viewport.size[axis]);
    width.max(height) * WINDOW_ULPS * f32::EPSILON
}

fn is_thin(call: &Call) -> bool {
    !matches!(call.state.primitives.topology, Topology::TriangleList | Topology::TriangleStrip)
}
