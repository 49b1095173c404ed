//! Anti-aliasing by Lottes's FXAA: finds the edge through a pixel, walks to its ends, and blends the
//! pixel with its neighbour across it by the area that a straight line between them would cover.
//!
//! Lumas are integers, so every driver makes the same choices.

use twinpass_frame::Frame;
use twinpass_frame::constants::OPAQUE;
use twinpass_frame::passes::{FINAL, Pass};
use twinpass_frame::uniforms::Display;
use twinpass_maths::lanes::{Exact, Mask, Real, Word};
use twinpass_maths::portable::smoothstep;
use twinpass_maths::vector::{Vec3, Vec4};
use twinpass_raster::{Draw, Fragment, Image, Index, Lane, outlined};

use crate::Inputs;
use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Fxaa<'a>>>> {
    let picture = inputs.image(FINAL);
    screen::whole(pass, frame, |view| {
        let Display { subpixel, edge_steps, .. } = view.display;
        Fxaa { picture, taps: Taps::new(picture, view, 0), subpixel, edge_steps }
    })
}

pub(crate) struct Fxaa<'a> {
    picture: &'a Image,
    taps: Taps<'a>,
    subpixel: f32,
    edge_steps: u32,
}

/// The result of comparing integers, which is certain.
type Choice<F> = <<F as Lane>::Stored as Real>::Mask;

/// A pixel, and its neighbour on the other side of an edge.
struct Edge<F: Lane> {
    at: Texel<F>,
    across: [Index<F>; 2],
    own: Index<F>,
    other: Index<F>,
    /// The lanes that lie on one.
    live: Choice<F>,
}

struct End<F: Lane> {
    /// To the first pair of pixels that is unlike the edge's own.
    pixels: Index<F>,
    /// Whether the neighbour's colour has crossed to the pixel's side there.
    crosses: Choice<F>,
}

impl Fxaa<'_> {
    /// In 2,550ths of white. The product is a whole number to within its rounding.
    #[inline(always)]
    fn luma<F: Lane>(&self, at: Texel<F>) -> Index<F> {
        outlined!(F, {
            (self.taps.tap(at).xyz().dot(Vec3::splat([765.0, 1530.0, 255.0])) + 0.5).texel_number()
        })
    }

    #[inline(always)]
    fn end<F: Lane>(&self, edge: &Edge<F>, [right, down]: [Index<F>; 2]) -> End<F> {
        let (zero, rise) = (Index::<F>::splat(0), edge.other - edge.own);
        let (mut pixels, mut change, mut walking) = (zero, zero, edge.live);
        for taken in 0..self.edge_steps {
            pixels = Word::select(walking, pixels + (1 << (taken / 3)), pixels);
            let at = stepped(edge.at, [right * pixels, down * pixels]);
            change = self.luma(at) + self.luma(stepped(at, edge.across)) - (edge.own + edge.other);
            walking = walking & (abs(change) << 1).lt(abs(rise));
            if !walking.any() {
                break;
            }
        }
        End { pixels, crosses: zero.lt(change * rise) }
    }

    /// How much of the pixel lies beyond the line, which crosses each end of the edge halfway.
    #[inline(always)]
    fn coverage<F: Lane>(&self, edge: &Edge<F>) -> F {
        let (zero, [right, down]) = (Index::<F>::splat(0), edge.across);
        let ahead = self.end(edge, [down, right]);
        let behind = self.end(edge, [zero - down, zero - right]);
        let is_ahead = ahead.pixels.lt(behind.pixels);
        let crosses = is_ahead & ahead.crosses | !is_ahead & behind.crosses;
        let lead = Word::select(crosses, abs(ahead.pixels - behind.pixels), zero);
        float::<F>(lead) / float::<F>((ahead.pixels + behind.pixels - 1) << 1)
    }
}

impl screen::Shader for Fxaa<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let (at, whole) = (Texel::of(fragment), Index::<F>::splat);
        let colour = F::texel(self.picture, fragment.pixel).xyz();
        let own = self.luma(at);
        let (north, south) = (self.luma(at.moved([0, -1])), self.luma(at.moved([0, 1])));
        let (west, east) = (self.luma(at.moved([-1, 0])), self.luma(at.moved([1, 0])));
        let brightest = north.max(south).max(west.max(east)).max(own);
        let range = brightest - north.min(south).min(west.min(east)).min(own);
        // A step under an eighth of its brighter side, or under eight greys, shows no stairs.
        let live = !range.lt((brightest >> 3).max(whole(80)));
        if !live.any() {
            return colour.extend(F::splat(OPAQUE));
        }

        let (north_west, north_east) =
            (self.luma(at.moved([-1, -1])), self.luma(at.moved([1, -1])));
        let (south_west, south_east) = (self.luma(at.moved([-1, 1])), self.luma(at.moved([1, 1])));
        let down = bend(north_west, west, south_west)
            + (bend(north, own, south) << 1)
            + bend(north_east, east, south_east);
        let over = bend(north_west, north, north_east)
            + (bend(west, own, east) << 1)
            + bend(south_west, south, south_east);
        let is_level = !down.lt(over);
        let before = Word::select(is_level, north, west);
        let after = Word::select(is_level, south, east);
        let is_before = !abs(before - own).lt(abs(after - own));
        let side = Word::select(is_before, whole(-1_i32 as u32), whole(1));
        let across =
            [Word::select(is_level, whole(0), side), Word::select(is_level, side, whole(0))];
        let edge = Edge { at, across, own, other: Word::select(is_before, before, after), live };

        // A detail of one pixel has no ends to find, so it is blended by how far it stands out.
        let corners = north_west + north_east + south_west + south_east;
        let around = ((north + south + west + east) << 1) + corners;
        // A lane that is on no edge gets 0 / 12 here, and no coverage, so it keeps its colour.
        let apart = Word::select(live, abs(around - own * 12), whole(0));
        let lone = float::<F>(apart) / float::<F>(range.max(whole(1)) * 12);
        let lone = smoothstep(F::splat(0.0), F::splat(1.0), lone);
        let weight = self.coverage(&edge).max(lone * lone * self.subpixel);
        let beyond = self.taps.tap(stepped(at, across)).xyz();
        (colour + (beyond - colour) * weight).extend(F::splat(OPAQUE))
    }
}

/// The size of the second difference.
#[inline(always)]
fn bend<W: Word>(before: W, middle: W, after: W) -> W {
    abs(before + after - (middle << 1))
}

#[inline(always)]
fn abs<W: Word>(value: W) -> W {
    value.max(W::splat(0) - value)
}

#[inline(always)]
fn float<F: Lane>(value: Index<F>) -> F {
    F::from_stored(Exact::from_int(value))
}

#[inline(always)]
fn stepped<F: Lane>(Texel([x, y]): Texel<F>, [right, down]: [Index<F>; 2]) -> Texel<F> {
    Texel([x + right, y + down])
}
