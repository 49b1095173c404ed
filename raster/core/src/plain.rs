//! The pipeline at its plainest: one triangle at a time, one quad at a time, on one thread.
//!
//! It judges the tiled path, so it takes no short cut: every triangle goes through the clipper,
//! edge functions are 64-bit, and every covered quad is shaded before its depth is tested.

use twinpass_maths::lanes::{Bits, Exact, Mask, Packed, Quad, Real, Word, each};
use twinpass_maths::vector::{Vec4, vec4};

use crate::clip::{self, Polygon};
use crate::image::{self, Image, PLANE_WORDS, Quads};
use crate::interpolate::{self, Basis, Plane};
use crate::{
    Draw, Fragment, MAX_COLOURS, Program, Rect, Rules, State, Targets, Winding, samples, window,
};

pub(crate) fn draw<P: Program>(
    rules: Rules,
    size: [u32; 2],
    mut targets: Targets,
    draws: &[Draw<P>],
) {
    for target in targets.depth.iter_mut().chain(&mut targets.colours) {
        if let Some(texel) = target.clear {
            target.image.tiles_mut().for_each(|tile| image::fill(tile, texel));
        }
    }
    let mut polygon = Polygon::default();
    for draw in draws {
        let scissor = draw.state.scissor.within(draw.state.pixels(size));
        let triangles = |instance| draw.indices.as_chunks().0.iter().map(move |&it| (instance, it));
        for (instance, indices) in draw.instances.clone().flat_map(triangles) {
            let corners = clip::triangle(&draw.program, indices, instance);
            polygon.clip(&corners, draw.program.interface().into(), &draw.state.viewport);
            for corners in polygon.fan() {
                if let Some(triangle) = Triangle::new(rules, draw, &polygon, corners) {
                    triangle.rasterize(scissor, &mut targets);
                }
            }
        }
    }
}

/// Which way round these snapped corners run, if they enclose anything.
pub(crate) fn winding([[x0, y0], [x1, y1], [x2, y2]]: [[i64; 2]; 3]) -> Option<Winding> {
    match (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0) {
        ..0 => Some(Winding::CounterClockwise),
        0 => None,
        1.. => Some(Winding::Clockwise),
    }
}

/// Whether a convex, counter-clockwise polygon holds a point. By the top-left rule, a point on an
/// edge belongs to the polygon below or right of it.
pub(crate) fn covers(corners: &[[i64; 2]], [x, y]: [i64; 2]) -> bool {
    corners.iter().zip(corners.iter().cycle().skip(1)).all(|(&[x0, y0], &[x1, y1])| {
        let inward = (y1 - y0) * (x - x0) - (x1 - x0) * (y - y0);
        inward > 0 || inward == 0 && (y1 > y0 || y1 == y0 && x1 < x0)
    })
}

/// A triangle that survived culling, turned to run counter-clockwise.
struct Triangle<'a, P> {
    rules: Rules,
    draw: &'a Draw<'a, P>,
    front_facing: bool,
    snapped: [[i64; 2]; 3],
    window: [Vec4<f32>; 3],
    varyings: [&'a [f32]; 3],
}

impl<'a, P: Program> Triangle<'a, P> {
    fn new(
        rules: Rules,
        draw: &'a Draw<P>,
        polygon: &'a Polygon,
        mut corners: [usize; 3],
    ) -> Option<Self> {
        let snapped = |corner: usize| {
            let Vec4 { x, y, .. } = polygon.window[corner];
            [x, y].map(|pixels| i64::from(window::snap(rules, pixels).0 as i32))
        };
        let winding = winding(corners.map(snapped))?;
        if winding == Winding::Clockwise {
            corners.swap(1, 2);
        }
        Some(Self {
            rules,
            draw,
            front_facing: draw.state.facing(winding)?,
            snapped: corners.map(snapped),
            window: corners.map(|corner| polygon.window[corner]),
            varyings: corners.map(|corner| &polygon.vertices[corner].varyings[..]),
        })
    }

    /// By sample, which of these pixels it covers. A lone sample lies at the centre.
    fn covers(&self, pixels: [[u32; 2]; 4], scissor: Rect) -> [Quad<bool>; 4] {
        let covers = |steps: [i32; 2]| {
            let point = |pixel: [u32; 2]| {
                each(|axis| {
                    (i64::from(pixel[axis]) << self.rules.subpixel_bits) + i64::from(steps[axis])
                })
            };
            Quad(pixels.map(|pixel| scissor.contains(pixel) && covers(&self.snapped, point(pixel))))
        };
        if self.draw.state.multisampled {
            each(|sample| covers(samples::steps(self.rules, sample)))
        } else {
            [covers([0; 2]); 4]
        }
    }

    fn rasterize(&self, scissor: Rect, targets: &mut Targets) {
        // A sample lies less than a pixel before its centre.
        let beyond = 1 + i64::from(self.draw.state.multisampled);
        let quads = |axis: usize| {
            let pixels = self.snapped.map(|vertex| vertex[axis] >> self.rules.subpixel_bits);
            let start = pixels.into_iter().fold(i64::MAX, i64::min).max(scissor.start[axis].into());
            let end = (pixels.into_iter().fold(0, i64::max) + beyond).min(scissor.end[axis].into());
            (start as u32 & !1..end as u32).step_by(2)
        };
        for top in quads(1) {
            for left in quads(0) {
                let pixels = each(|lane| [left + lane as u32 % 2, top + lane as u32 / 2]);
                let covered = self.covers(pixels, scissor);
                if covered.iter().any(|sample| sample.any()) {
                    self.shade(pixels, covered, targets);
                }
            }
        }
    }

    fn shade(&self, pixels: [[u32; 2]; 4], mut live: [Quad<bool>; 4], targets: &mut Targets) {
        let Draw { program, state, .. } = self.draw;
        let (interface, window) =
            (program.interface(), self.window.map(|it| it.map(|part| Quad([part; 4]))));
        let centre = [0, 1].map(|axis| Quad(pixels.map(|pixel| pixel[axis] as f32 + 0.5)));
        let at = centre.map(|it| it - state.inset());
        let basis = Basis::about(self.rules, window, state.inset());
        let depths = window.map(|vertex| vertex.z);
        let bias = basis.bias(state.depth.bias, depths);
        let depth_at = |at| interpolate::depth(basis.plane(depths), bias, at, &state.viewport);
        let inverse_w = basis.plane(window.map(|vertex| vertex.w)).at(at);

        let over_w = |index: usize| -> Plane<Quad> {
            basis.plane(each(|corner| window[corner].w * self.varyings[corner][index]))
        };
        let perspective =
            (0..interface.perspective).map(|it| over_w(it).at(at) * inverse_w.recip());
        let flat = &self.varyings[0][interface.perspective..interface.varyings()];
        let varyings: Vec<_> = perspective.chain(flat.iter().copied().map(Real::splat)).collect();

        let first = targets.depth.iter().chain(&targets.colours).next().expect("a target");
        let size = first.image.size();
        let fragment = Fragment {
            position: vec4(centre[0], centre[1], depth_at(at), inverse_w),
            front_facing: Mask::splat(self.front_facing),
            varyings: &varyings,
            pixel: quad_at(state.pixels(size), pixels[0]),
            beside: None,
        };
        let colours = &mut [Vec4::splat([0.0; 4]); MAX_COLOURS][..targets.colours.len()];
        let kept = program.fragment(&fragment, colours);
        if interface.discards {
            let masks = if state.multisampled { program.samples(&fragment) } else { [kept; 4] };
            live = each(|sample| live[sample] & kept & masks[sample]);
        }
        if !state.multisampled {
            return merge(
                self.rules,
                state,
                (fragment.pixel, live[0]),
                fragment.position.z,
                colours,
                targets,
            );
        }
        for (lane, pixel) in pixels.into_iter().enumerate() {
            let live = Quad(live.map(|sample| sample.0[lane]));
            if live.any() {
                let at = each(|axis| Quad(each(|it| at[axis].0[lane] + samples::offset(it)[axis])));
                let own = colours.iter().map(|it| it.map(|part| Quad([part.0[lane]; 4])));
                let quad = quad_at(size, samples::texel(pixel, 0));
                merge(self.rules, state, (quad, live), depth_at(at), &Vec::from_iter(own), targets);
            }
        }
    }
}

/// Tests, blends and stores four texels: a quad of pixels, or the samples of one.
fn merge(
    rules: Rules,
    state: &State,
    (quad, mut live): (Quads, Quad<bool>),
    depth: Quad,
    colours: &[Vec4<Quad>],
    targets: &mut Targets,
) {
    if let Some(target) = &mut targets.depth {
        live = live & state.depth.compare.test(depth, target.image.load::<Quad>(quad).x);
        if state.depth.write {
            store(target.image, quad, live, [depth.to_bits(); 4]);
        }
    }
    for ((target, state), colour) in targets.colours.iter_mut().zip(&state.colours).zip(colours) {
        let stored = image::load_texels::<Quad>(target.image.tile_mut(quad.tile), &quad.offsets);
        let texels = state.merge(target.image.format(), rules, *colour, stored);
        store(target.image, quad, live, texels);
    }
}

/// The quad that starts at this texel, in an image of this size.
fn quad_at(size: [u32; 2], texel: [u32; 2]) -> Quads {
    let (tile, offset) = image::locate(size, texel);
    Quads { tile, offsets: [offset as u32; 4] }
}

fn store(image: &mut Image, quad: Quads, live: Quad<bool>, texels: [Quad<Bits>; 4]) {
    for (plane, new) in image.tile_mut(quad.tile).chunks_exact_mut(PLANE_WORDS).zip(texels) {
        let words = &mut plane[quad.offsets[0] as usize..];
        Quad::store(Word::select(live, new, Quad::load(words)), words);
    }
}
