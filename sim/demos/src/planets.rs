//! A visit to a body of the galaxy: down from orbit to its ground, or a look round if it has none.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use twinpass_galaxy::{Body, BodyId, Galaxy, Nature, Terrain};
use twinpass_planet::Planet;
use twinpass_scene::post::{Fxaa, Lut, Vignette};
use twinpass_scene::{Bounds, Scene};
use twinpass_world::{
    CameraKey, CameraPath, Capture, Pilot, Scenario, Spawn, TICK_S, TICKS_PER_SECOND,
};

/// A world of seas, forests and ice caps, not far from the Sun.
const EARTHLIKE: BodyId = BodyId(0x2acb_8020_0000_0404);
/// The way from the site to where the ship starts, and the farthest that it does.
const APPROACH: DVec3 = DVec3::new(0.0, 0.5, 0.866_025_403_784_438_6);
const FARTHEST_M: f64 = 1.1e7;
/// The ship's engines stop with its belly this far above the ground.
const DROP_M: f64 = 0.4;
const FIELD_OF_VIEW_DEG: f64 = 50.0;

/// The scene `planet`.
pub fn earthlike() -> Scenario {
    visit(&earthlike_body())
}

/// The scene `earth-patch`.
pub fn earth_patch() -> Scenario {
    proving_ground(6.371e6, DQuat::IDENTITY)
}

/// The scene `giant-patch`. Its ground faces all three axes, so that tiles are laid along each.
pub fn giant_patch() -> Scenario {
    proving_ground(3e7, DQuat::from_rotation_y(-0.75 * PI) * DQuat::from_rotation_x(0.955))
}

/// A descent to `body`, or two views of it from space if it can't be landed on.
pub fn visit(body: &Body) -> Scenario {
    let planet = Arc::new(Planet::new(0, body));
    let mut stage = planet.stage();
    (stage.post.fxaa, stage.post.vignette) = (Some(Fxaa::default()), Some(Vignette::default()));
    stage.post.grading = Some(Lut::default());
    match &body.nature {
        Nature::Planet(facts) if facts.terrain.is_some() => {
            descent(planet, stage, facts.gravity_m_s2)
        }
        _ => fly_by(planet, stage),
    }
}

fn earthlike_body() -> Body {
    Galaxy::default().body(EARTHLIKE).expect("the generator has not changed")
}

fn descent(planet: Arc<Planet>, stage: Scene, gravity_m_s2: f64) -> Scenario {
    let (ship, radius_m) = (crate::gunship(), planet.placed.landscape.radius_m);
    let hull = Bounds::of(ship.parts.iter().flat_map(|part| &part.hull).map(|it| it.as_dvec3()));
    let (site, size_m) = (DVec3::Y * (DROP_M - hull.low.y), hull.half_size().length());
    let start_m = (1.9 * radius_m).min(FARTHEST_M);
    let tick_at = |distance_m: f64| {
        let flown = |&left_m: &f64| Some(left_m - Pilot::landing_speed_m_s(left_m) * TICK_S);
        std::iter::successors(Some(start_m), flown).take_while(|&it| it > distance_m).count() as u64
    };
    // Each key looks this way, with the ship to the lower right of the middle.
    let chase = |tick, forward: DVec3, sizes: f64| {
        let (forward, right) = (forward.normalize(), forward.cross(DVec3::Y).normalize());
        let position = (-forward - right * 0.42 + right.cross(forward) * 0.22) * (sizes * size_m);
        CameraKey {
            tick,
            position,
            target: position + forward * (sizes * size_m),
            field_of_view_deg: FIELD_OF_VIEW_DEG,
        }
    };
    let keys = vec![
        CameraKey {
            field_of_view_deg: 58.0,
            ..chase(0, planet.placed.centre - APPROACH * start_m + DVec3::X * 0.2 * start_m, 5.5)
        },
        chase(tick_at(0.1 * radius_m), DVec3::new(0.1, -0.62, -1.0), 5.5),
        chase(tick_at(1.7 * planet.relief_m), DVec3::new(0.1, -0.26, -1.0), 5.0),
        CameraKey {
            tick: tick_at(0.0) + 4 * TICKS_PER_SECOND,
            position: DVec3::new(-0.65, 0.27, 2.05) * size_m,
            target: DVec3::new(-0.42, 0.36, 0.0) * size_m,
            field_of_view_deg: FIELD_OF_VIEW_DEG,
        },
    ];
    let lander = Spawn {
        name: "lander".into(),
        ship,
        team: 0,
        position: site + APPROACH * start_m,
        rotation: DQuat::from_rotation_y(PI + 0.75),
        speed_m_s: 0.0,
        pilot: Pilot::Lander(site),
        respawn_ticks: None,
    };
    Scenario {
        stage,
        planet: Some(planet),
        gravity_m_s2: DVec3::NEG_Y * gravity_m_s2,
        ships: vec![lander],
        captures: keys.iter().map(|key| Capture { tick: key.tick, camera: 0 }).collect(),
        cameras: vec![CameraPath { keys, follows: Some(0) }],
        ..Scenario::default()
    }
}

fn fly_by(planet: Arc<Planet>, stage: Scene) -> Scenario {
    let (centre, radius_m) = (planet.placed.centre, planet.placed.landscape.radius_m);
    let whole = still(centre + DVec3::new(0.3, 3.0, 3.1) * radius_m, centre);
    let limb = still(DVec3::Y * 0.12 * radius_m, DVec3::new(0.0, -0.2, -0.5) * radius_m);
    Scenario { stage, planet: Some(planet), cameras: vec![whole, limb], ..Scenario::default() }
}

/// Bare ground with every landform and 5 km of relief, seen from just above.
fn proving_ground(radius_m: f64, lean: DQuat) -> Scenario {
    let mut body = earthlike_body();
    let Nature::Planet(facts) = &mut body.nature else { unreachable!("it is a planet") };
    (facts.radius_m, facts.class, facts.climate.sea_share) =
        (radius_m, twinpass_galaxy::Class::Desert, 0.0);
    facts.terrain = Some(Terrain::with_everything(5000.0));
    let mut planet = Planet::new(0, &body);
    planet.placed.rotation = lean * planet.placed.rotation;
    planet.placed.centre = lean * planet.placed.centre;
    let stage = Scene { shadows: None, ..planet.stage() };
    let camera = still(lean * DVec3::new(0.0, 14.0, 12.0), lean * DVec3::new(0.0, 0.0, -4.0));
    Scenario { stage, planet: Some(planet.into()), cameras: vec![camera], ..Scenario::default() }
}

fn still(position: DVec3, target: DVec3) -> CameraPath {
    CameraPath {
        keys: vec![CameraKey { tick: 0, position, target, field_of_view_deg: FIELD_OF_VIEW_DEG }],
        follows: None,
    }
}
