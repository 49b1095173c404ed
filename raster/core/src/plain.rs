//! The pipeline at its plainest: one triangle at a time, one quad at a time, on one thread.
//!
//! It judges the tiled path, so it takes no short cut: every triangle goes through the clipper,
//! edge functions are 64-bit, and every covered quad is shaded before its depth is tested.

use twinpass_maths::lanes::{Bits, Exact, Mask, Packed, Quad, Real, Word, each};
use twinpass_maths::vector::{Vec4, vec4};

use crate::clip::{self, Polygon};
use crate::image::{self, Image, PLANE_WORDS, Quads};
use crate::interpolate::{self, Basis, Plane};
use crate::{Draw, Fragment, MAX_COLOURS, Program, Rect, Rules, Targets, Winding, window};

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
        let scissor = draw.state.scissor.within(size);
        let triangles = |instance| draw.indices.as_chunks().0.iter().map(move |&it| (instance, it));
        for (instance, indices) in draw.instances.clone().flat_map(triangles) {
            let corners = clip::triangle::<Quad>(&draw.program, indices, instance);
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

    fn covers(&self, pixel: [u32; 2]) -> bool {
        covers(&self.snapped, pixel.map(|whole| i64::from(whole) << self.rules.subpixel_bits))
    }

    fn rasterize(&self, scissor: Rect, targets: &mut Targets) {
        let quads = |axis: usize| {
            let pixels = self.snapped.map(|vertex| vertex[axis] >> self.rules.subpixel_bits);
            let start = pixels.into_iter().fold(i64::MAX, i64::min).max(scissor.start[axis].into());
            let end = (pixels.into_iter().fold(0, i64::max) + 1).min(scissor.end[axis].into());
            (start as u32 & !1..end as u32).step_by(2)
        };
        for top in quads(1) {
            for left in quads(0) {
                let pixels = each(|lane| [left + lane as u32 % 2, top + lane as u32 / 2]);
                let covered =
                    Quad(pixels.map(|pixel| scissor.contains(pixel) && self.covers(pixel)));
                if covered.any() {
                    self.shade(pixels, covered, targets);
                }
            }
        }
    }

    fn shade(&self, pixels: [[u32; 2]; 4], mut live: Quad<bool>, targets: &mut Targets) {
        let Draw { program, state, .. } = self.draw;
        let (interface, window) =
            (program.interface(), self.window.map(|it| it.map(|part| Quad([part; 4]))));
        let at = [0, 1].map(|axis| Quad(pixels.map(|pixel| pixel[axis] as f32)));
        let basis = Basis::new(self.rules, window);
        let depths = window.map(|vertex| vertex.z);
        let bias = basis.bias(state.depth.bias, depths);
        let depth = interpolate::depth(basis.plane(depths), bias, at, &state.viewport);
        let inverse_w = basis.plane(window.map(|vertex| vertex.w)).at(at);

        let over_w = |index: usize| -> Plane<Quad> {
            basis.plane(each(|corner| window[corner].w * self.varyings[corner][index]))
        };
        let perspective =
            (0..interface.perspective).map(|it| over_w(it).at(at) * inverse_w.recip());
        let flat = &self.varyings[0][interface.perspective..interface.varyings()];
        let varyings: Vec<_> = perspective.chain(flat.iter().copied().map(Real::splat)).collect();

        let first = targets.depth.iter().chain(&targets.colours).next().expect("a target");
        let (tile, offset) = first.image.locate(pixels[0]);
        let pixel = Quads { tile, offsets: [offset as u32; 4] };
        let fragment = Fragment {
            position: vec4(at[0] + 0.5, at[1] + 0.5, depth, inverse_w),
            front_facing: Mask::splat(self.front_facing),
            varyings: &varyings,
            pixel,
        };
        let colours = &mut [Vec4::splat([0.0; 4]); MAX_COLOURS][..targets.colours.len()];
        let kept = program.fragment(&fragment, colours);
        if interface.discards {
            live = live & kept;
        }

        if let Some(target) = &mut targets.depth {
            live = live & state.depth.compare.test(depth, target.image.load::<Quad>(pixel).x);
            if state.depth.write {
                store(target.image, pixel, live, [depth.to_bits(); 4]);
            }
        }
        for ((target, state), colour) in targets.colours.iter_mut().zip(&state.colours).zip(colours)
        {
            let stored = image::load_texels::<Quad>(target.image.tile_mut(tile), &pixel.offsets);
            let texels = state.merge(target.image.format(), self.rules, *colour, stored);
            store(target.image, pixel, live, texels);
        }
    }
}

fn store(image: &mut Image, quad: Quads, live: Quad<bool>, texels: [Quad<Bits>; 4]) {
    for (plane, new) in image.tile_mut(quad.tile).chunks_exact_mut(PLANE_WORDS).zip(texels) {
        let words = &mut plane[quad.offsets[0] as usize..];
        Quad::store(Word::select(live, new, Quad::load(words)), words);
    }
}
