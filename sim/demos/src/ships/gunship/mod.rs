//! The gunship: slow, armoured and quick to turn, with three heavy guns.

mod paint;
mod shape;

use std::sync::Arc;

use rayon::prelude::*;
use twinpass_scene::ship::{Engine, Gun, Handling, Ship};

use super::airframe::{NOZZLE_MOUTH, NOZZLE_RADIUS_M, Section};
use super::assembly::{Assembly, Side};
use crate::kit::atlas::Atlas;
use shape::{CANNON_MUZZLE, NOZZLE_SHIFT_M, TURRET_MUZZLE};

/// The width of a quad. It sets the count of triangles.
const SPACING_M: f32 = 0.19;
const ATLAS_SIZE: [u32; 2] = [1024, 1024];

const ASSEMBLY: Assembly = Assembly(&[
    (Section::Fuselage, None, 11000.0, 260.0),
    (Section::Wing, Some(Section::Fuselage), 1300.0, 90.0),
    (Section::Engine, Some(Section::Fuselage), 1500.0, 72.0),
    (Section::Tailplane, Some(Section::Fuselage), 200.0, 42.0),
    (Section::Fin, Some(Section::Tailplane), 130.0, 24.0),
    (Section::Gun, Some(Section::Wing), 350.0, 48.0),
    (Section::Rockets, Some(Section::Wing), 520.0, 30.0),
    (Section::Turret, Some(Section::Fuselage), 450.0, 60.0),
]);

const HANDLING: Handling = Handling {
    top_speed_m_s: 90.0,
    acceleration_m_s2: 32.0,
    turn_deg_s: [75.0, 55.0, 110.0],
    response_s: 0.18,
    grip_per_s: 4.5,
    friction: 0.6,
};

/// The gunship, in 14 parts, each with its levels of detail. It is generated anew at each call.
pub fn gunship() -> Arc<Ship> {
    let pieces = shape::pieces();
    let sheets = pieces.par_iter().map(|piece| piece.loft.sheet(SPACING_M)).collect();
    let atlas = Atlas::new(sheets, ATLAS_SIZE);
    let material = Arc::new(paint::material(&pieces, &atlas));
    Arc::new(Ship {
        name: "gunship".into(),
        parts: ASSEMBLY.parts(&pieces, |piece| atlas.mesh(piece), &material),
        engines: Side::PAIR.map(engine).into(),
        guns: guns(),
        handling: HANDLING,
    })
}

fn engine(side: Side) -> Engine {
    Engine {
        part: ASSEMBLY.number(Section::Engine, side),
        position: side.of(NOZZLE_MOUTH + NOZZLE_SHIFT_M),
        radius_m: NOZZLE_RADIUS_M,
        colour: [1.0, 0.36, 0.08],
    }
}

/// A cannon under each wing, then the quicker gun under its chin.
fn guns() -> Vec<Gun> {
    let cannons = Side::PAIR.map(|side| Gun {
        part: ASSEMBLY.number(Section::Gun, side),
        position: side.of(CANNON_MUZZLE),
        reload_ticks: 8,
        speed_m_s: 600.0,
        damage: 12.0,
        range_m: 600.0,
    });
    let turret = Gun {
        part: ASSEMBLY.number(Section::Turret, Side::Middle),
        position: TURRET_MUZZLE,
        reload_ticks: 3,
        damage: 3.0,
        ..cannons[0]
    };
    cannons.into_iter().chain([turret]).collect()
}
