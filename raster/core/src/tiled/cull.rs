//! Which vertices need the clipper, and which triangles can reach a pixel.

use twinpass_maths::lanes::{Mask, Packed, Wide, Word};
use twinpass_maths::vector::Vec4;

use super::bins::{Binned, Triangles, Unsorted};
use super::setup::{self, Snapped};
use super::{LANES, inlined};
use crate::{Rect, Rules, State, Viewport, Winding, clip, outlined, window};

/// Set in place of `1/w` in a vertex that needs the clipper, with one bit below for each plane
/// that it is outside of. A true `1/w` is positive, so the sign tells them apart.
pub(crate) const UNCLIPPED: u32 = 1 << 31;

/// The four words of a chunk's vertex: its [`window::position`], unless it is [`UNCLIPPED`].
#[inline(always)]
pub(crate) fn place<F: Packed>(
    viewport: &Viewport,
    position: Vec4<F>,
    clip_depth: bool,
) -> [F::Word; 4] {
    let Vec4 { x, y, z, w: r } = window::position(viewport, position, true);
    let (zero, infinity) = (F::splat(0.0), F::splat(f32::INFINITY));
    // Beyond this `w`, a distance could overflow, and the clipper decides what that means.
    let mut inside = r.gt(zero) & r.lt(infinity) & position.w.lt(F::splat(f32::MAX / 2.0));
    let mut tag = F::Word::splat(UNCLIPPED);
    for (plane, distance) in clip::distances(position).into_iter().enumerate() {
        if plane < clip::planes(clip_depth) {
            inside = inside & distance.ge(zero);
            tag = F::Word::select(distance.lt(zero), tag | 1 << plane, tag);
        } else {
            inside = inside & distance.abs().lt(infinity);
        }
    }
    [x.to_bits(), y.to_bits(), z.to_bits(), F::Word::select(inside, r.to_bits(), tag)]
}

/// The indices of the sixteen triangles from `first` on, and which of those exist. The others
/// repeat the first.
#[inline(always)]
pub(crate) fn indices<F: Wide>(triangles: &[[u32; 3]], first: usize) -> ([F::Word; 3], F::Mask) {
    let rest = &triangles[first..];
    if rest.len() >= 16 {
        return (F::load_triples(rest.as_flattened()), F::Mask::splat(true));
    }
    let mut padded = [rest[0]; 16];
    padded[..rest.len()].copy_from_slice(rest);
    let exists = F::load(&LANES).lt(F::Word::splat(rest.len() as u32));
    (F::load_triples(padded.as_flattened()), exists)
}

/// Drops the triangles that face the wrong way or have no sample in their bounding box.
pub(crate) struct Culler {
    rules: Rules,
    scissor: Rect,
    /// How many sub-pixel steps a sample may lie from its pixel's centre.
    reach: u32,
    /// [`State::facing`], counter-clockwise and then clockwise.
    facing: [Option<bool>; 2],
    /// The shift from a pixel to its first texel.
    magnified: u32,
}

impl Culler {
    #[inline(always)]
    pub fn new(rules: Rules, state: &State, scissor: Rect, reach: u32) -> Self {
        let facing = [state.facing(Winding::CounterClockwise), state.facing(Winding::Clockwise)];
        Self { rules, scissor, reach, facing, magnified: state.multisampled.into() }
    }

    /// Culls triangles that need no clipping, whose vertices in `chunk` are their indices plus `base`.
    #[inline(always)]
    pub fn cull_listed<F: Wide>(
        &self,
        chunk: &Binned,
        triangles: &[[u32; 3]],
        base: u32,
        survivors: &mut Unsorted,
    ) {
        outlined!(F, {
            for first in (0..triangles.len()).step_by(16) {
                let (indices, live) = indices::<F>(triangles, first);
                let corners = inlined!(|corner| indices[corner] + base);
                self.cull(corners, chunk.on_screen::<F>(corners), live, survivors);
            }
        });
    }

    #[inline(always)]
    pub fn cull<F: Wide>(
        &self,
        [a, b, c]: [F::Word; 3],
        on_screen: [[F; 2]; 3],
        live: F::Mask,
        survivors: &mut Unsorted,
    ) {
        let snapped = Snapped::of(self.rules, on_screen);
        let ([x0, x1, x2], [y0, y1, y2], zero) = (snapped.x, snapped.y, F::Word::splat(0));
        let area = setup::saturating_dot::<F>([x1 - x0, y0 - y1], [y2 - y0, x2 - x0]);
        let (counter_clockwise, clockwise) = (area.lt(zero), zero.lt(area));
        let drawn = counter_clockwise & F::Mask::splat(self.facing[0].is_some())
            | clockwise & F::Mask::splat(self.facing[1].is_some());
        // Neighbours mostly face the same way.
        if !(live & drawn).any() {
            return;
        }
        let [first, last] = snapped.bounds(self.scissor, self.reach);
        let live = live & drawn & !last[0].lt(first[0]) & !last[1].lt(first[1]);

        let [if_counter, if_clockwise] = self.facing.map(|front| u32::from(front == Some(true)));
        let triangles = Triangles::<F> {
            corners: [a, F::Word::select(clockwise, c, b), F::Word::select(clockwise, b, c)],
            front_facing: F::Word::select(clockwise, zero + if_clockwise, zero + if_counter),
        };
        let texels = inlined!(|end| inlined!(|axis| [first, last][end][axis] << self.magnified));
        survivors.push(triangles, texels, live);
    }
}
