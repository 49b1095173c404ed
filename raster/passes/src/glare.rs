//! The top of the bloom pyramid, as a layer that takes from each texel the share that it gives.

use twinpass_frame::Frame;
use twinpass_frame::passes::Pass;
use twinpass_frame::uniforms::Display;
use twinpass_maths::portable::mix;
use twinpass_maths::vector::{Vec2, Vec4, vec2};
use twinpass_raster::{Draw, Fragment, Lane};

use crate::Inputs;
use crate::pyramid::Level;
use crate::screen::{self, Screen};

pub(crate) fn draws<'a>(
    pass: &Pass,
    frame: &'a Frame,
    inputs: &Inputs<'a>,
) -> Vec<Draw<'a, Screen<Glare<'a>>>> {
    let table = frame.table(pass).map_or(&[][..], |it| &it.0);
    screen::panes(pass, frame, |view| Glare {
        display: &view.display,
        level: Level::new(pass, view, inputs),
        table,
    })
}

pub(crate) struct Glare<'a> {
    display: &'a Display,
    level: Level<'a>,
    table: &'a [[f32; 4]],
}

impl Glare<'_> {
    /// How thick the dirt is, from 0 to 1. An entry of the table holds the four corners of a cell.
    #[inline(always)]
    fn dirt<F: Lane>(&self, position: Vec2<F>) -> F {
        let &Display { dirt_scale, dirt_origin, dirt_columns, .. } = self.display;
        let place = position * Vec2::splat(dirt_scale) + Vec2::splat(dirt_origin);
        let cell = vec2(place.x.whole(), place.y.whole());
        let part = place - cell;
        let entry = cell.y.texel_number() * dirt_columns + cell.x.texel_number();
        let corners = Vec4::from(F::fetch(self.table, entry));
        mix(mix(corners.x, corners.y, part.x), mix(corners.z, corners.w, part.x), part.y)
    }
}

impl screen::Shader for Glare<'_> {
    #[inline(always)]
    fn fragment<F: Lane>(&self, fragment: &Fragment<F>) -> Vec4<F> {
        let light = self.level.joined(fragment);
        let dirt = self.dirt(vec2(fragment.position.x, fragment.position.y));
        let share = dirt * self.display.dirt_scatter + self.display.scatter;
        (light * share).extend(share)
    }
}
