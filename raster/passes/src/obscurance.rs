//! Volumetric obscurance (Loos and Sloan 2010): how much of a sphere around each surface lies behind
//! the depth buffer, beyond the half that a plane takes. Each sample measures one chord along the
//! view. Samples come in opposite pairs, and depth is linear across the screen on any plane, so a
//! plane's pairs cancel whatever its tilt.

use twinpass_frame::Frame;
use twinpass_frame::passes::{DEPTH, Pass};
use twinpass_frame::uniforms::{FLAT_SHARE, PAIR_TURN_COSINE, PAIR_TURN_SINE, View};
use twinpass_maths::lanes::{Exact, Mask, Real, Word};
use twinpass_maths::vector::{Vec2, Vec4, vec2, vec4};
use twinpass_raster::{Draw, Fragment, Image, Index, Lane};

use crate::Inputs;
use crate::screen::{self, Screen};
use crate::taps::Texel;

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Obscurance<'a>>>> {
    let (depth, level) = (inputs.image(DEPTH), pass.level());
    screen::panes(pass, frame, |view| Obscurance { view, depth, level })
}

pub(crate) struct Obscurance<'a> {
    view: &'a View,
    depth: &'a Image,
    level: u32,
}

/// An end far in front of both the centre and its plane hides its chord, and voids the pair. All are
/// heights in radii, and `rise` is the plane's at the end that is ahead.
#[inline(always)]
fn trust<F: Real>(ahead: F, behind: F, rise: F) -> F {
    let zero = F::splat(0.0);
    (F::splat(2.0) - (ahead - rise.max(zero)).max(behind + rise.min(zero))).saturate()
}

/// WGSL's `f32`, of an `i32`.
#[inline(always)]
pub(crate) fn float<F: Lane>(whole: Index<F>) -> F {
    F::from_stored(Exact::from_int(whole))
}

impl Obscurance<'_> {
    /// How depth changes over one step from a pixel: the gentler way, since the other may be off an
    /// edge.
    #[inline(always)]
    fn slope_along<F: Lane>(&self, step: [Index<F>; 2], [x, y]: [Index<F>; 2], depth: F) -> F {
        let to = depth - F::load_texel(self.depth, [x - step[0], y - step[1]]).x;
        let on = F::load_texel(self.depth, [x + step[0], y + step[1]]).x - depth;
        F::splat(0.0).clamp(to.min(on), to.max(on))
    }

    /// The share that is solid, times the share of the chords that is trusted; then the latter.
    #[inline(always)]
    fn sphere<F: Lane>(&self, texel: Texel<F>, depth: F, radius_px: F) -> Vec2<F> {
        let (sphere, Texel([x, y])) = (&self.view.obscurance, texel.finer(self.level));
        let centre = vec2(float::<F>(x) + 0.5, float::<F>(y) + 0.5);
        // Both ends of a pair are drawn in at the pane's border, so that they stay opposite.
        let [left, top, right, bottom] = self.view.bounds[0].map(i32::cast_unsigned);
        let room_x = (x - left).min(Index::<F>::splat(right) - x);
        let room_y = (y - top).min(Index::<F>::splat(bottom) - y);
        let room = vec2(float::<F>(room_x), float::<F>(room_y));
        let radii_per_depth = F::splat(sphere.focal_px) / (radius_px * depth);
        let (zero, one) = (Word::splat(0), Word::splat(1));
        let across = self.slope_along([room_x.min(one), zero], [x, y], depth);
        let down = self.slope_along([zero, room_y.min(one)], [x, y], depth);
        let slope = vec2(across, down) * radii_per_depth;
        let turn = Vec4::from(F::fetch(&sphere.turns, (texel.0[0] & 1) + (texel.0[1] & 1) * 2));

        let mut arm = vec2(turn.x, turn.y) * radius_px;
        let [mut solid, mut trusted, mut chords] = [F::splat(0.0); 3];
        for pair in 0..sphere.pairs {
            let area = (turn.z + pair as f32) / sphere.pairs as f32;
            let (half_chord, step) = ((F::splat(1.0) - area).sqrt(), arm * area.sqrt());
            let column = (centre.x + step.x.clamp(-room.x, room.x)).whole().texel_number();
            let row = (centre.y + step.y.clamp(-room.y, room.y)).whole().texel_number();
            let opposite = [x * 2 - column, y * 2 - row];
            let ahead = (F::load_texel(self.depth, [column, row]).x - depth) * radii_per_depth;
            let behind = (F::load_texel(self.depth, opposite).x - depth) * radii_per_depth;
            let rise = slope.dot(vec2(float::<F>(column - x), float::<F>(row - y)));
            let weight = trust(ahead, behind, rise);
            let filled =
                ahead.clamp(-half_chord, half_chord) + behind.clamp(-half_chord, half_chord);
            // Air on one side lets no more light into a crease on another.
            solid = solid + filled.max(F::splat(0.0)) * weight;
            trusted = trusted + half_chord * weight;
            chords = chords + half_chord;
            arm = arm * F::splat(PAIR_TURN_COSINE) + vec2(-arm.y, arm.x) * F::splat(PAIR_TURN_SINE);
        }
        vec2(solid * 0.5 - trusted * FLAT_SHARE, trusted) / chords
    }
}

impl screen::Shader for Obscurance<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, invocation: &Fragment<F>) -> Vec4<F> {
        let (sphere, texel) = (&self.view.obscurance, Texel::of(invocation));
        let depth = F::load_texel(self.depth, texel.finer(self.level).0).x;
        let radius_px = (depth * sphere.px_per_depth).min(F::splat(sphere.most_px));
        let mut found = Vec2::splat([0.0, 1.0]);
        let is_resolved = radius_px.gt(F::splat(1.0));
        if is_resolved.any() {
            found = Vec2::select(is_resolved, self.sphere(texel, depth, radius_px), found);
        }
        vec4(found.x, found.y, F::splat(0.0), F::splat(0.0))
    }
}
