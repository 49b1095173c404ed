//! The fighter as a ship that comes apart: fast in a straight line, and slow to turn.

use std::sync::Arc;

use glam::vec3;
use twinpass_frame::Mesh;
use twinpass_scene::ship::{Engine, Gun, Handling, Ship};
use twinpass_scene::simplify;

use super::airframe::{self, NOZZLE_MOUTH, NOZZLE_RADIUS_M, Section};
use super::assembly::{Assembly, Side};
use super::fighter::{atlas, materials, outline};
use super::livery::LIVERIES;
use crate::kit::mesh::reflected;

const ASSEMBLY: Assembly = Assembly(&[
    (Section::Fuselage, None, 6500.0, 160.0),
    (Section::Wing, Some(Section::Fuselage), 900.0, 48.0),
    (Section::Engine, Some(Section::Fuselage), 1700.0, 84.0),
    (Section::Fin, Some(Section::Engine), 140.0, 24.0),
    (Section::Tailplane, Some(Section::Engine), 120.0, 24.0),
    (Section::Canard, Some(Section::Fuselage), 60.0, 18.0),
    (Section::Gun, Some(Section::Wing), 130.0, 30.0),
    (Section::Missiles, Some(Section::Wing), 320.0, 24.0),
]);

const HANDLING: Handling = Handling {
    top_speed_m_s: 180.0,
    acceleration_m_s2: 70.0,
    turn_deg_s: [42.0, 20.0, 100.0],
    response_s: 0.35,
    grip_per_s: 2.0,
    friction: 0.0,
};

/// The Sniper: 300,000 triangles in 15 parts, each with its levels of detail. It is generated anew
/// at each call.
pub fn sniper() -> Arc<Ship> {
    let [sniper] = snipers([0]);
    sniper
}

/// The Sniper's parts, named and placed as they are, in other triangles: as a model generator
/// gives a split copy. They are cut at another spacing, then thinned where the skin is flat.
pub fn sniper_remeshed() -> Vec<(String, Mesh)> {
    let pieces = airframe::pieces();
    ASSEMBLY.meshes(&pieces, |piece| {
        // Cut in a mirror, each quad is halved along its other diagonal.
        let mirrored = pieces[piece].loft.clone().warped(|point| Side::Right.of(point));
        simplify(&reflected(mirrored.sheet(0.13).mesh()), 0.5).mesh
    })
}

/// A Sniper in each of the squadron's `liveries`. They share their meshes.
pub fn snipers<const N: usize>(liveries: [usize; N]) -> [Arc<Ship>; N] {
    let pieces = airframe::pieces();
    let atlas = atlas(&pieces);
    let paints = materials(&pieces, &atlas, &outline(&pieces), liveries.map(|it| &LIVERIES[it]));
    let parts = ASSEMBLY.parts(&pieces, |piece| atlas.mesh(piece), &paints[0]);
    std::array::from_fn(|livery| {
        let mut parts = parts.clone();
        for object in parts.iter_mut().flat_map(|part| &mut part.objects) {
            object.material = paints[livery].clone();
        }
        let engines = Side::PAIR.map(engine).into();
        Arc::new(Ship { name: "sniper".into(), parts, engines, guns: guns(), handling: HANDLING })
    })
}

fn engine(side: Side) -> Engine {
    Engine {
        part: ASSEMBLY.number(Section::Engine, side),
        position: side.of(NOZZLE_MOUTH),
        radius_m: NOZZLE_RADIUS_M,
        colour: [0.2, 0.42, 1.0],
    }
}

/// The long gun in its nose that it is named for, and a light one on each wing.
fn guns() -> Vec<Gun> {
    let long = Gun {
        part: ASSEMBLY.number(Section::Fuselage, Side::Middle),
        position: vec3(0.0, -0.25, 10.3),
        reload_ticks: 30,
        speed_m_s: 1400.0,
        damage: 30.0,
        range_m: 1400.0,
    };
    let light = Side::PAIR.map(|side| Gun {
        part: ASSEMBLY.number(Section::Gun, side),
        position: side.of(vec3(1.8, 0.5, 4.3)),
        reload_ticks: 7,
        speed_m_s: 900.0,
        damage: 6.0,
        range_m: 750.0,
    });
    [long].into_iter().chain(light).collect()
}
