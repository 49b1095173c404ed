//! The desert floor with the runway and the apron on it, and the haze over everything.
//!
//! One picture covers it all, stretched so that half of its texels lie within the base.

use glam::{DAffine3, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use twinpass_frame::Wrap;
use twinpass_scene::Object;

use super::DAYLIGHT;
use super::buildings::PLOTS;
use crate::kit::finish::{Finish, painted};
use crate::kit::marks::{Pen, numerals, rectangle, repeat};
use crate::kit::noise::{cell, fractal, hash, noise, ramp};
use crate::kit::shade::Sunlight;
use crate::kit::sheet::Sheet;
use crate::kit::{self, rgb};

const SIZE: u32 = 1280;
const QUADS: usize = 64;
/// What the picture would span if it were everywhere as fine as at its middle.
const CORE_M: f32 = 360.0;
/// From the origin to the ground's edge, which the haze hides.
const REACH_M: f32 = 9000.0;
const RUNWAY_X_M: f32 = 44.0;

const PEN: Pen = Pen(0.3);
const WHITE: Finish = Finish::paint(rgb(0xdcdad2), 0.85);
const YELLOW: Finish = Finish::paint(rgb(0xe0ac20), 0.85);

/// The ground, with the shadows of any `casters` baked in.
pub fn object(casters: Option<&[[Vec3; 3]]>) -> Object {
    let sunlight = casters.map(|casters| Sunlight::new(casters, &DAYLIGHT, 0.25));
    let position = |u: f32, v: f32| vec3(stretched_m(u), 0.0, stretched_m(v));
    let mut material = painted([SIZE; 2], CORE_M, |uv| {
        let position = position(uv.x, uv.y);
        let tint = sunlight.as_ref().map_or(Vec3::ONE, |it| it.tint(position, Vec3::Y));
        hazed(surface(position.xz()).tinted(tint), position)
    });
    for map in material.maps.iter_mut().flatten() {
        map.sampler.wrap = [Wrap::Clamp; 2];
    }
    kit::object(Sheet::from_fn([QUADS; 2], position).mesh(), material, DAffine3::IDENTITY)
}

/// `finish` as it looks from the base, through the air between there and `position`.
pub fn hazed(finish: Finish, position: Vec3) -> Finish {
    let distance_m = position.length();
    let clear = ramp(REACH_M, 0.0, distance_m) * 9000.0 / (9000.0 + distance_m);
    let glow = finish.glow + Vec3::from(DAYLIGHT.horizon_colour) * (1.0 - clear);
    Finish { glow, openness: finish.openness * clear, ..finish.shaded(clear) }
}

/// Open desert, from afar.
pub fn sand(at: Vec2) -> Finish {
    let drifts = fractal(at / 150.0, 3);
    Finish::paint(rgb(0x9c5c34).lerp(rgb(0xc49460), ramp(0.2, 0.8, drifts)), 1.0)
}

/// The x or z of a texture coordinate. It is straight between the mesh's vertices, as the mesh is.
fn stretched_m(coordinate: f32) -> f32 {
    let at_vertex = |vertex: i32| {
        let out = vertex as f32 / (QUADS / 2) as f32 - 1.0;
        let fourth = (out * out) * (out * out);
        let sixteenth = (fourth * fourth) * (fourth * fourth);
        out * (CORE_M / 2.0 + 500.0 * fourth + REACH_M * sixteenth)
    };
    let (vertex, through) = cell(coordinate * QUADS as f32);
    at_vertex(vertex) * (1.0 - through) + at_vertex(vertex + 1) * through
}

fn surface(at: Vec2) -> Finish {
    let grain = fractal(at / 7.0, 3);
    let from_runway = vec2(at.x - RUNWAY_X_M, at.y + 150.0);
    let runway_m = rectangle(from_runway, [17.0, 520.0]);
    let taxiways_m = rectangle(vec2(at.x - 14.0, repeat(at.y + 40.0, 110.0)), [14.0, 8.0]);
    let apron_m = rectangle(at - vec2(-52.0, -32.0), [64.0, 138.0]);
    let paved_m = runway_m.min(apron_m).min(taxiways_m.max((at.y + 40.0).abs() - 150.0));

    let mut finish = if paved_m > -4.0 { scrubland(at, grain, paved_m) } else { WHITE };
    if paved_m < 1.0 {
        let paving = if runway_m < 0.0 { runway(from_runway) } else { apron(at) };
        // Sand has blown over the edges.
        let swept = PEN.fill(paved_m)
            * ramp(0.0, 1.0, -paved_m / 4.0 + 1.6 * (1.0 - grain) - 0.4)
                .max(ramp(-2.0, -4.0, paved_m));
        finish = finish.under(paving.shaded(0.85 + 0.3 * grain), swept);
    }
    let wall_m =
        PLOTS.iter().map(|plot| rectangle(at - Vec2::from(plot.centre_m), plot.half_size_m));
    let openness = 0.45 + 0.55 * ramp(-2.0, 8.0, wall_m.fold(f32::MAX, f32::min));
    Finish { openness, ..finish.shaded(0.6 + 0.4 * openness) }
}

/// Sand with low dunes, and bushes that keep clear of the paving.
fn scrubland(at: Vec2, grain: f32, paved_m: f32) -> Finish {
    let thicket = noise(at / 45.0) * ramp(3.0, 25.0, paved_m);
    let bush = ramp(0.0, 0.08, noise(Vec2::new(0.5, 0.3).rotate(at)) + 0.42 * thicket - 1.0);
    let sand = sand(at).shaded(0.8 + 0.4 * grain).raised(0.5 * grain * ramp(0.0, 9.0, paved_m));
    sand.under(Finish::paint(rgb(0x4c5230), 1.0), 0.85 * bush)
}

fn runway(at: Vec2) -> Finish {
    let across_m = at.x.abs();
    let rubber = ramp(10.0, 2.0, across_m) * noise(vec2(at.x * 1.3, at.y / 60.0));
    let centre_line = PEN.line(across_m, 0.9) * PEN.stripes(at.y, 24.0, 13.0);
    let touchdown = PEN.stripes(across_m, 2.4, 1.3) * PEN.band(across_m, 6.0, 13.2);
    let number = PEN.fill(12.0 * numerals(vec2(at.x, 118.0 - at.y) / 12.0, &[3, 6]));
    let clear_of_number = PEN.fill(10.0 - (at.y - 118.0).abs());
    let markings = PEN.line(across_m - 15.2, 0.7)
        + centre_line * clear_of_number
        + touchdown * PEN.stripes(at.y - 150.0, 96.0, 18.0)
        + number;
    Finish::paint(rgb(0x48484a), 0.9)
        .under(WHITE, 0.9 * markings.min(1.0))
        .shaded(1.0 - 0.5 * rubber)
}

fn apron(at: Vec2) -> Finish {
    const SLAB_M: f32 = 8.0;
    let slab = 0.86 + 0.14 * hash(cell(at.x / SLAB_M).0, cell(at.y / SLAB_M).0);
    let joints = PEN.stripes(at.x, SLAB_M, 0.25).max(PEN.stripes(at.y, SLAB_M, 0.25));
    let oil = ramp(0.55, 0.85, fractal(at / 16.0, 3));
    // A stand before each hangar, a line that links them, and a line out along each taxiway.
    let from_stand = vec2(at.x + 46.0, at.y + 18.0).abs().with_x(at.x + 46.0) - 26.0 * Vec2::Y;
    let lines = PEN.line(from_stand.length() - 11.0, 0.7)
        + PEN.line(from_stand.y, 0.5) * PEN.band(at.x, -66.0, -24.0)
        + PEN.line(at.x + 24.0, 0.5)
        + PEN.stripes(at.y + 40.0, 110.0, 0.5) * PEN.fill(-24.0 - at.x);
    Finish::paint(rgb(0x84827e) * slab * (1.0 - 0.35 * joints), 0.9)
        .under(YELLOW, lines.min(1.0))
        .shaded(1.0 - 0.35 * oil)
}
