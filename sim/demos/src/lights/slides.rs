//! The pictures that lights project. Slides have no mip levels, so their edges are soft.

use glam::{Vec2, Vec3, vec2};
use twinpass_frame::Slides;
use twinpass_scene::light::Function;

use crate::kit::finish::{picture, srgb};
use crate::kit::marks::{Pen, repeat, star};
use crate::kit::noise::ramp;
use crate::kit::{circle, rgb};

/// A window of stained glass.
pub const ROSE: u32 = 0;
/// Stars on black, which tile.
pub const STARS: u32 = 1;
/// Light through moving water, which tiles and loops.
pub const RIPPLES: Function = Function {
    first: 2,
    count: 12,
    slides_per_s: 10.0,
    repeats: 1.0,
    turns_per_s: 0.0,
    scroll_per_s: [0.0; 2],
};

const SIZE: [u32; 2] = [96; 2];

pub fn all() -> Slides {
    let slide = |number: u32| {
        picture(SIZE, move |uv| {
            let colour = match number {
                ROSE => rose(uv * 2.0 - 1.0),
                STARS => stars(uv),
                _ => ripples(uv, (number - RIPPLES.first) as f32 / RIPPLES.count as f32),
            };
            u32::from_le_bytes(srgb(colour, 1.0))
        })
    };
    Slides { size: SIZE, texels: (0..RIPPLES.first + RIPPLES.count).flat_map(slide).collect() }
}

fn rose(at: Vec2) -> Vec3 {
    let pen = Pen(0.05);
    let ring = |count: u8, radius: f32, size: f32| {
        let centres = (0..count).map(|it| circle(f32::from(it) / f32::from(count)) * radius);
        pen.fill(centres.map(|centre| centre.distance(at)).fold(f32::MAX, f32::min) - size)
    };
    rgb(0xffe9a0) * ring(1, 0.0, 0.15)
        + rgb(0xff40a0) * ring(6, 0.38, 0.16)
        + rgb(0x40d0ff) * ring(14, 0.7, 0.11)
        + rgb(0xffb040) * pen.line(at.length() - 0.89, 0.05)
}

fn stars(uv: Vec2) -> Vec3 {
    let scattered = [
        ([0.25, 0.27], 0.17, 0xffe8a0),
        ([0.75, 0.77], 0.14, 0xa0e0ff),
        ([0.72, 0.2], 0.08, 0xffa0e0),
    ];
    let one = |(centre, size, hex): ([f32; 2], f32, u32)| {
        let offset = uv - Vec2::from(centre);
        rgb(hex)
            * Pen(0.025)
                .fill(star(vec2(repeat(offset.x, 1.0), -repeat(offset.y, 1.0)) / size) * size)
    };
    scattered.into_iter().map(one).sum()
}

/// Bright lines where a sum of travelling waves passes zero. Each has a whole number of crests each
/// way, and goes once round in a loop.
fn ripples(uv: Vec2, turns: f32) -> Vec3 {
    const WAVES: [[f32; 3]; 5] =
        [[2.0, 1.0, 1.0], [-1.0, 3.0, 1.0], [3.0, -2.0, -1.0], [1.0, 2.0, -1.0], [4.0, 1.0, 1.0]];
    let height: f32 = WAVES
        .iter()
        .map(|&[x, y, way]| circle(x * uv.x + y * uv.y + way * turns + 0.37 * x).x)
        .sum();
    let line = ramp(1.1, 0.0, height.abs());
    Vec3::splat(0.1 + 0.9 * line * line)
}
