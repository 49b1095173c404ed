//! What the buildings are clad in.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use crate::kit::atlas::Spot;
use crate::kit::finish::Finish;
use crate::kit::marks::{Pen, Plate, numerals, rectangle, repeat};
use crate::kit::noise::{cell, fractal, hash, ramp};
use crate::kit::rgb;

/// A kind of cladding.
#[derive(Clone, Copy)]
pub enum Facade {
    Concrete,
    /// Concrete with rows of windows.
    Offices,
    /// A curtain wall.
    Glass,
    Roof,
    /// Louvred steel.
    Machine,
    /// Red and white bands.
    Hazard,
    /// A hangar's sheet roof.
    Vault,
    /// The wall round a hangar's doors.
    Gable,
    /// A hangar's sliding doors.
    Doors {
        number: u8,
    },
    /// The base's own colour.
    Trim,
    Radome,
    Tank,
}

const PEN: Pen = Pen(0.16);
const STOREY_M: f32 = 4.0;
const WHITE: Finish = Finish::paint(rgb(0xe2e0da), 0.55);
const TRIM: Finish = Finish::paint(rgb(0xd05a22), 0.55);
const SLATE: Finish = Finish { metal: 0.3, ..Finish::paint(rgb(0x566470), 0.55) };

/// The finish at `spot`, which lies `at` from the middle of its building's plot.
pub fn finish(facade: Facade, at: Vec3, spot: &Spot) -> Finish {
    let facing_x = spot.normal.x.abs() > spot.normal.z.abs();
    let wall = vec2(if facing_x { at.z } else { at.x }, at.y);
    let round = vec2(spot.flat_m.x, at.y);
    let finish = match facade {
        Facade::Concrete => concrete(round),
        Facade::Offices => offices(wall, spot.normal),
        Facade::Glass => glass(round),
        Facade::Roof => Finish::paint(rgb(0x6c6a68), 0.9).shaded(seams(at.xz(), [5.0, 3.0])),
        Facade::Machine => SLATE.under(WHITE, 0.6 * PEN.stripes(at.x + at.y, 0.7, 0.4)),
        Facade::Hazard => {
            WHITE.under(Finish::paint(rgb(0xc82c20), 0.6), PEN.stripes(at.y, 6.0, 3.0))
        }
        Facade::Vault => vault(at, spot.flat_m.x),
        Facade::Gable => concrete(wall)
            .under(glass(wall), PEN.fill(rectangle(wall - 12.9 * Vec2::Y, [7.5, 1.0]))),
        Facade::Doors { number } => doors(vec2(-at.z, at.y), number),
        Facade::Trim => TRIM,
        Facade::Radome => WHITE.shaded(seams(spot.flat_m, [3.2, 2.6])),
        Facade::Tank => {
            WHITE.shaded(seams(round, [5.0, 2.2])).under(TRIM, PEN.band(at.y, 7.5, 9.0))
        }
    };
    let stains = ramp(0.4, 0.9, fractal(vec2(0.7 * (at.x + at.z), 0.1 * at.y), 3));
    // The ground casts no shadow in the bake, and hides much of the sky from a wall's foot.
    let openness = spot.openness * (0.6 + 0.4 * ramp(0.0, 5.0, at.y));
    Finish { openness, ..finish.shaded((1.0 - 0.25 * stains) * (0.6 + 0.4 * openness)) }
}

/// A shade for each slab of this size, with dark joints.
fn seams(at: Vec2, size_m: [f32; 2]) -> f32 {
    let Plate { inset, luck, .. } = Plate::at(at, size_m);
    (0.86 + 0.14 * luck) * (1.0 - 0.35 * PEN.line(inset, 0.14))
}

fn concrete(wall: Vec2) -> Finish {
    Finish::paint(rgb(0xc8c2b6), 0.8).shaded(seams(wall, [6.0, STOREY_M]))
}

fn offices(wall: Vec2, normal: Vec3) -> Finish {
    let from_window = vec2(repeat(wall.x, 4.0), repeat(wall.y - 2.2, STOREY_M));
    let window = PEN.fill(rectangle(from_window, [1.6, 0.85])) * ramp(0.5, 0.3, normal.y.abs());
    concrete(wall).under(glass(wall + 1.0).shaded(0.5), window).raised(-0.1 * window)
}

/// Panes that each catch the sky a little differently, and a few with a light on behind them.
fn glass(wall: Vec2) -> Finish {
    let luck = hash(cell(wall.x / 2.0).0, cell(wall.y / STOREY_M).0);
    let pane = Finish { metal: 0.85, ..Finish::paint(rgb(0x5c90b4) * (0.6 + 0.4 * luck), 0.2) };
    let frame = PEN.stripes(wall.x, 2.0, 0.2).max(PEN.stripes(wall.y, STOREY_M, 0.8));
    pane.under(Finish::lamp(rgb(0xffd898)), if luck < 0.07 { 0.6 } else { 0.0 })
        .under(SLATE.shaded(0.5), frame)
}

fn vault(at: Vec3, round_m: f32) -> Finish {
    let rib = PEN.stripes(at.x, 4.8, 0.6);
    let skylight = PEN.stripes(at.x - 2.4, 4.8, 2.2) * PEN.band(at.z.abs(), 4.0, 10.0);
    Finish { metal: 0.4, ..Finish::paint(rgb(0xb4bcc0), 0.5) }
        .shaded(seams(vec2(round_m, at.x), [7.0, 2.4]))
        .under(Finish::metal(rgb(0x486c8c), 0.25), skylight * ramp(-19.5, -19.0, at.x))
        .under(SLATE, rib.max(PEN.fill(at.y - 2.5)))
        .raised(0.15 * rib)
}

fn doors(wall: Vec2, number: u8) -> Finish {
    let chevrons = Finish::paint(rgb(0xe8b420), 0.6).shaded(PEN.stripes(wall.x + wall.y, 2.0, 1.0));
    SLATE
        .under(WHITE, PEN.fill(6.0 * numerals((wall - 6.2 * Vec2::Y) / 6.0, &[0, number])))
        .under(chevrons, PEN.fill(wall.y - 1.2))
        .shaded(1.0 - 0.6 * PEN.stripes(wall.x, 4.5, 0.2))
}
