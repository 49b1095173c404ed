//! The market's painted materials. Those that glow do so in white, to be tinted where they hang.

use glam::{Vec2, Vec3, vec2};
use twinpass_frame::Material;

use crate::kit::finish::{Finish, painted};
use crate::kit::marks::{Pen, rectangle, repeat, star};
use crate::kit::noise::{cell, hash, noise, ramp};
use crate::kit::{circle, rgb};

/// The stone under a point of a bond of `count` stones each way: how far in from its edge the point
/// lies, in stones' heights, and a number of its own.
fn bond(uv: Vec2, count: [i32; 2]) -> (f32, f32) {
    let (course, down) = cell(uv.y * count[1] as f32);
    let (index, across) = cell(uv.x * count[0] as f32 + 0.5 * (course % 2) as f32);
    let length = count[1] as f32 / count[0] as f32;
    let inset = -rectangle(vec2((across - 0.5) * length, down - 0.5), [length / 2.0, 0.5]);
    (inset, hash(index % count[0], course))
}

/// Wet, glossy stone. Its grain is soon smaller than a pixel, and would sparkle without Toksvig.
pub fn flagstones() -> Material {
    let material = painted([384; 2], 2.4, |uv| {
        let (inset, luck) = bond(uv, [5, 8]);
        let (top, grain) = (ramp(0.0, 0.09, inset), noise(uv * 70.0));
        let colour =
            rgb(0x55565e).lerp(rgb(0x6e6560), luck) * (0.25 + 0.75 * top) * (0.8 + 0.4 * grain);
        let roughness = 0.55 - top * (0.39 - 0.14 * luck * luck);
        let relief_m = 0.007 * top + 0.0012 * grain + 0.006 * noise(uv * 14.0 + 50.0 * luck) * top;
        Finish { metal: 0.25 * top, ..Finish::paint(colour, roughness) }.raised(relief_m)
    });
    Material { toksvig: true, ..material }
}

pub fn bricks() -> Material {
    let material = painted([192; 2], 1.6, |uv| {
        let (inset, luck) = bond(uv, [5, 14]);
        let face = ramp(0.03, 0.14, inset);
        let brick = rgb(0xa89890).lerp(rgb(0xe0d4c8), luck) * (0.85 + 0.3 * noise(uv * 60.0));
        Finish::paint(rgb(0x686460).lerp(brick, face), 0.8).raised(0.008 * face * (0.7 + luck))
    });
    Material { toksvig: true, ..material }
}

/// A paper screen behind a lattice, lit from a room.
pub fn window() -> Material {
    painted([64, 80], 1.0, |uv| {
        let pen = Pen(0.016);
        let bars = pen.stripes(uv.x, 0.25, 0.025).max(pen.stripes(uv.y, 0.2, 0.02));
        let frame = pen.fill(-rectangle(uv - 0.5, [0.45, 0.46])).max(pen.line(uv.x - 0.5, 0.06));
        let glow = 0.25 + 0.75 * ramp(0.8, 0.0, uv.distance(vec2(0.4, 0.65)));
        Finish::lamp(Vec3::splat(glow)).under(Finish::paint(rgb(0x38241a), 0.6), bars.max(frame))
    })
}

/// Ribbed paper between two caps, brightest round its middle.
pub fn lantern() -> Material {
    painted([64; 2], 1.0, |uv| {
        let height = (uv.y - 0.5).abs();
        let ribs = Pen(0.02).stripes(uv.x, 1.0 / 12.0, 0.012);
        let glow = Vec3::splat(0.12).with_x(0.3).lerp(Vec3::ONE, ramp(0.36, 0.0, height));
        let cap = Finish::metal(rgb(0x80602a), 0.4);
        Finish::lamp(glow * (1.0 - 0.55 * ribs)).under(cap, ramp(0.36, 0.38, height))
    })
}

/// Neon tubes on a dark board: a border round a row or a column of made-up characters.
pub fn sign(characters: [u32; 2], seed: i32) -> Material {
    let count = Vec2::from(characters.map(|it| it as f32));
    let size = count + 0.4;
    painted((size * 48.0).as_uvec2().into(), 0.6 * size.x, |uv| {
        let at = (uv - 0.5) * size;
        let border = rectangle(at, (size / 2.0 - 0.1).into()).abs() + 0.012;
        let place = (at + count / 2.0).floor().clamp(Vec2::ZERO, count - 1.0);
        let within = at + count / 2.0 - place - 0.5;
        let tube = border.min(character(within, seed * 16 + (place.x + place.y) as i32));
        let spill = ramp(0.16, 0.0, tube);
        Finish::lamp(Vec3::splat(Pen(0.025).fill(tube - 0.03).max(0.045 * spill * spill)))
    })
}

/// The distance to the nearest of some strokes between the points of a 3×3 grid.
fn character(at: Vec2, seed: i32) -> f32 {
    const STROKES: [[i8; 4]; 10] = [
        [0, 1, 2, 1],
        [1, 0, 1, 2],
        [0, 0, 2, 0],
        [0, 2, 2, 2],
        [0, 0, 0, 2],
        [2, 0, 2, 2],
        [1, 1, 0, 2],
        [1, 1, 2, 2],
        [0, 1, 0, 2],
        [2, 0, 2, 1],
    ];
    let drawn = (0..).zip(STROKES).filter(|&(it, _)| it == seed % 2 || hash(seed, it) < 0.42);
    let distance = |(_, stroke): (i32, [i8; 4])| {
        let [a, b, c, d] = stroke.map(|it| f32::from(it - 1) * 0.3);
        let (from, way) = (at - vec2(a, b), vec2(c - a, d - b));
        from.distance(way * (from.dot(way) / way.length_squared()).clamp(0.0, 1.0))
    };
    drawn.map(distance).fold(f32::MAX, f32::min)
}

fn cut_out(size: [u32; 2], painter: impl Fn(Vec2) -> (Finish, f32) + Sync) -> Material {
    let material = painted(size, 1.0, |uv| {
        let (finish, distance) = painter(uv);
        Finish { coverage: Pen(0.03).fill(distance), ..finish }
    });
    Material { alpha_cutoff: Some(0.5), double_sided: true, ..material }
}

/// Striped cloth with a scalloped hem.
pub fn awning(hex: u32) -> Material {
    cut_out([128, 64], |uv| {
        let colour = rgb(0xe8dcc4).lerp(rgb(hex), Pen(0.01).stripes(uv.x - 0.05, 0.2, 0.1));
        let from_middle = repeat(uv.x - 0.05, 0.1) * 20.0;
        (Finish::paint(colour, 0.85), uv.y - 0.99 + 0.07 * from_middle * from_middle)
    })
}

/// Four paper flags, each with a star cut from it.
pub fn bunting() -> Material {
    cut_out([128, 32], |uv| {
        let (flag, across) = cell(uv.x * 4.0);
        let colour = rgb([0xf0506a, 0x40c8c0, 0xf8c840, 0x9070e8][flag as usize]);
        let outline = (across - 0.5).abs() - 0.46 * (1.0 - uv.y);
        let hole = -0.17 * star(vec2(across - 0.5, 0.3 - uv.y) / 0.17);
        (Finish { glow: colour * 0.1, ..Finish::paint(colour, 0.8) }, outline.max(hole))
    })
}

/// One panel of an iron railing.
pub fn railing() -> Material {
    cut_out([64; 2], |uv| {
        let rings = ((uv - 0.5).length() - 0.3).abs().min((uv - 0.5).abs().element_sum() - 0.12);
        let frame =
            rectangle(uv - 0.5, [0.5, 0.44]).abs().min((uv - 0.5).abs().min_element() + 0.01);
        (Finish::paint(rgb(0x30302e), 0.4), rings.min(frame) - 0.035)
    })
}

/// A palm's frond, with its stalk at the bottom.
pub fn frond() -> Material {
    cut_out([64, 128], |uv| {
        let aside = (uv.x - 0.5).abs();
        let outline = aside - 0.48 * circle(uv.y * 0.56).y;
        let leaflets = repeat(uv.y + 0.3 * aside, 0.06).abs() * 4.0 - 0.11 + 0.16 * aside;
        let colour = rgb(0x3f8a3c).lerp(rgb(0x86b848), 2.0 * aside);
        (Finish::paint(colour, 0.45), outline.max(leaflets).min(aside - 0.02))
    })
}

/// Glazed squares.
pub fn mosaic() -> Material {
    painted([64; 2], 0.6, |uv| {
        let ((x, across), (y, down)) = (cell(uv.x * 4.0), cell(uv.y * 4.0));
        let glaze = ramp(0.0, -0.08, rectangle(vec2(across, down) - 0.5, [0.5; 2]));
        let colour = rgb(0x58b0c8).lerp(rgb(0xa8e0e0), hash(x, y)) * (0.5 + 0.5 * glaze);
        Finish::paint(colour, 0.5)
    })
}

/// Only its normals: a swell that tiles.
pub fn swell() -> Material {
    painted([64; 2], 1.5, |uv| {
        let waves = [vec2(2.0, 1.0), vec2(-1.0, 3.0), vec2(4.0, -3.0)]
            .map(|it| circle(it.dot(uv)).x / it.length());
        Finish::paint(Vec3::ONE, 1.0).raised(0.012 * waves.iter().sum::<f32>())
    })
}
