//! Volumetric obscurance (Loos and Sloan 2010): how much of a sphere around each surface lies behind
//! the depth buffer, beyond the half that a plane takes. Each sample measures one chord along the
//! view. Samples come in opposite pairs, and depth is linear across the screen on any plane, so a
//! plane's pairs cancel without any need of its normal.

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

/// How far two ends of a pair, at these heights in radii, can be taken for one surface.
#[inline(always)]
fn trust<F: Real>(ahead: F, behind: F) -> F {
    (F::splat(2.0) - (ahead + behind).abs() * 0.75).saturate()
}

/// WGSL's `f32`, of an `i32`.
#[inline(always)]
pub(crate) fn float<F: Lane>(whole: Index<F>) -> F {
    F::from_stored(Exact::from_int(whole))
}

impl Obscurance<'_> {
    /// The share that is solid, times the share of the chords that is trusted; then the latter.
    #[inline(always)]
    fn sphere<F: Lane>(&self, texel: Texel<F>, depth: F, radius_px: F) -> Vec2<F> {
        let (sphere, Texel([x, y])) = (&self.view.obscurance, texel.finer(self.level));
        let centre = vec2(float::<F>(x) + 0.5, float::<F>(y) + 0.5);
        // Both ends of a pair are drawn in at the pane's border, so that they stay opposite.
        let [left, top, right, bottom] = self.view.bounds[0].map(i32::cast_unsigned);
        let room = vec2(
            float::<F>((x - left).min(Index::<F>::splat(right) - x)),
            float::<F>((y - top).min(Index::<F>::splat(bottom) - y)),
        );
        let radii_per_depth = F::splat(sphere.focal_px) / (radius_px * depth);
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
            let weight = trust(ahead, behind);
            let filled =
                ahead.clamp(-half_chord, half_chord) + behind.clamp(-half_chord, half_chord);
            solid = solid + filled * weight;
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
