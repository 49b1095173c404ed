//! The longest streak and the largest circle of confusion that may reach each tile.

use twinpass_frame::Frame;
use twinpass_frame::passes::{Pass, REACH, REACH_LEVEL};
use twinpass_maths::vector::{Vec2, Vec4, vec4};
use twinpass_raster::{Draw, Fragment, Lane};

use crate::Inputs;
use crate::screen::{self, Screen};
use crate::taps::{Taps, Texel};
use crate::travel::{faster, xy};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Vicinity<'a>>>> {
    screen::panes(pass, frame, |view| Vicinity {
        tiles: view.optics.tiles,
        reach: Taps::new(inputs.image(REACH), view, REACH_LEVEL),
    })
}

pub(crate) struct Vicinity<'a> {
    tiles: i32,
    reach: Taps<'a>,
}

impl screen::Shader for Vicinity<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let (tile, zero) = (Texel::of(fragment), F::splat(0.0));
        let (mut streak, mut radius) = (Vec2::all(zero), zero);
        for y in -self.tiles..=self.tiles {
            for x in -self.tiles..=self.tiles {
                let other = self.reach.tap(tile.moved([x, y]));
                let [across_px, down_px] = [x, y].map(|it| ((it.abs() - 1) << REACH_LEVEL) as f32);
                let streaks_in =
                    other.x.abs().gt(F::splat(across_px)) & other.y.abs().gt(F::splat(down_px));
                streak = Vec2::select(streaks_in, faster(streak, xy(other)), streak);
                let spreads_in = other.z.gt(F::splat(across_px.max(down_px) * 0.5));
                radius = F::select(spreads_in, radius.max(other.z), radius);
            }
        }
        vec4(streak.x, streak.y, radius, zero)
    }
}
