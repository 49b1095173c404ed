//! Each tile's longest streak and largest circle of confusion.

use twinpass_frame::Frame;
use twinpass_frame::passes::{DEPTH, Pass, REACH_LEVEL, VELOCITY};
use twinpass_frame::uniforms::View;
use twinpass_maths::vector::{Vec2, Vec4, vec4};
use twinpass_raster::{Draw, Fragment, Lane};

use crate::Inputs;
use crate::confusion::circle;
use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};
use crate::travel::{faster, sky_travel, xy};

const SIDE: i32 = 1 << REACH_LEVEL;

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Reach<'a>>>> {
    screen::panes(pass, frame, |view| Reach {
        view,
        depth: Taps::new(inputs.image(DEPTH), view, 0),
        velocity: inputs.optional(VELOCITY).map(|it| Taps::new(it, view, 0)),
    })
}

pub(crate) struct Reach<'a> {
    view: &'a View,
    depth: Taps<'a>,
    velocity: Option<Taps<'a>>,
}

impl screen::Shader for Reach<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let (View { optics, bounds, .. }, zero) = (self.view, F::splat(0.0));
        let corner = Texel::of(fragment).finer(REACH_LEVEL);
        // A pane may start before its first tile does. Its tiles then all reach back by as much.
        let first = [0, 1].map(|axis| bounds[0][axis] - bounds[REACH_LEVEL as usize][axis] * SIDE);
        let (mut fastest, mut nearest, mut farthest) = (Vec2::all(zero), zero, F::splat(1.0));
        for y in first[1]..SIDE {
            for x in first[0]..SIDE {
                let at = corner.moved([x, y]);
                let depth = self.depth.tap(at).x;
                (nearest, farthest) = (nearest.max(depth), farthest.min(depth));
                if let Some(velocity) = &self.velocity {
                    fastest = faster(fastest, xy(velocity.tap(at)));
                }
            }
        }
        let sky = sky_travel(optics, xy(fragment.position) * F::splat(SIDE as f32));
        fastest = Vec2::select(farthest.eq(zero), faster(fastest, sky), fastest);

        let longest = F::splat(optics.longest_streak_px);
        let streak = fastest * F::splat(optics.streak_share);
        let radius = circle(optics, nearest).abs().max(circle(optics, farthest).abs());
        let kept = streak * (longest / streak.length().max(longest));
        vec4(kept.x, kept.y, radius, zero)
    }
}
