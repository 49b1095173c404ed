//! What ships give off: the glow, light and exhaust of engines, tracers and flashes.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use twinpass_scene::Scene;
use twinpass_scene::light::Light;
use twinpass_scene::ship::Engine;

use super::body::Body;
use super::sprites::{GLOW, JET, Tint};
use crate::{Chance, Event, RoundState, ShipState, TICK_S};

/// An exhaust's length at no throttle and at full, in radii of its nozzle.
const EXHAUST_RADII: [f64; 2] = [5.0, 16.0];
const TRACER_RADIUS_M: f64 = 0.2;
const TRACER_GLOW: Vec3 = Vec3::new(16.0, 6.0, 1.2);
/// The radius of the flash at a muzzle, and where a round strikes.
const FLASH_RADII_M: [f64; 2] = [0.55, 0.8];

/// Adds effects to a scene.
pub(super) struct Effects<'a> {
    pub scene: &'a mut Scene,
    pub tick: u64,
    /// The way that smoke rises, or zero with no gravity.
    pub up: DVec3,
}

impl<'a> Effects<'a> {
    pub fn new(scene: &'a mut Scene, tick: u64, gravity_m_s2: DVec3) -> Self {
        Self { scene, tick, up: -gravity_m_s2.normalize_or_zero() }
    }

    /// A ship's engines, and its fire if it burns.
    pub fn ship(&mut self, body: &Body, state: &ShipState) {
        let throttle = f64::from(state.controls.throttle) / 100.0;
        for (engine, number) in body.ship.engines.iter().zip(0..) {
            if body.powered && body.has[engine.part] {
                let flicker = Chance::new(self.tick << 8 | number).within(0.92..1.08);
                self.engine(body, engine, throttle * flicker);
            }
        }
        self.blaze(body, state);
    }

    /// The streak that a round has made in the last tick, as its `shooter` sees it. Seen so, it
    /// never starts behind the gun.
    pub fn tracer(&mut self, round: &RoundState, shooter: &ShipState) {
        let length_m = (round.velocity_m_s - shooter.velocity_m_s).length() * TICK_S;
        let place = streak(round.position, round.velocity_m_s, TRACER_RADIUS_M, length_m);
        self.scene.objects.push(JET.object(place, Tint::glowing(TRACER_GLOW, 1.0)));
    }

    /// Marks a gun that has just fired, or the place that a round has just struck.
    pub fn flash(&mut self, event: Event, ships: &[Body]) {
        let (centre, radius_m) = match event {
            Event::Fired { ship, gun } => {
                let body = &ships[ship];
                (body.place(body.ship.guns[gun].position.as_dvec3()), FLASH_RADII_M[0])
            }
            Event::Hit { hit, .. } => (hit.point, FLASH_RADII_M[1]),
            _ => return,
        };
        let place =
            DAffine3::from_translation(centre) * DAffine3::from_scale(DVec3::splat(radius_m));
        self.scene.objects.push(GLOW.object(place, Tint::glowing(TRACER_GLOW, 0.9)));
    }

    /// A light that gives `irradiance` at `radius_m`, and has faded at ten times that.
    pub fn light(&mut self, position: DVec3, irradiance: Vec3, radius_m: f64) {
        let light = Light::point(position, irradiance.into(), (radius_m * radius_m) as f32);
        self.scene.lights.push(Light { range_m: Some(10.0 * radius_m), ..light });
    }

    fn engine(&mut self, body: &Body, engine: &Engine, throttle: f64) {
        let (mouth, radius_m) = (engine.position.as_dvec3(), f64::from(engine.radius_m));
        let scaled = |scale: DVec3| {
            body.world_from_ship
                * DAffine3::from_scale_rotation_translation(
                    scale * radius_m,
                    DQuat::IDENTITY,
                    mouth,
                )
        };
        let length = EXHAUST_RADII[0] + (EXHAUST_RADII[1] - EXHAUST_RADII[0]) * throttle;
        let colour = Vec3::from(engine.colour) * (0.5 + 0.5 * throttle as f32);
        self.scene.objects.extend([
            GLOW.object(scaled(DVec3::splat(1.7)), Tint::glowing(colour * 8.0, 0.7)),
            JET.object(scaled(DVec3::new(1.7, 1.7, length)), Tint::glowing(colour * 9.0, 0.8)),
        ]);
        self.light(body.place(mouth - DVec3::Z * 2.0 * radius_m), colour * 12.0, 2.0 * radius_m);
    }
}

/// The place of a jet whose `head` leads the way along `heading`.
pub(super) fn streak(head: DVec3, heading: DVec3, radius_m: f64, length_m: f64) -> DAffine3 {
    let turn = DQuat::from_rotation_arc(DVec3::Z, heading.normalize_or(DVec3::Z));
    DAffine3::from_scale_rotation_translation(DVec3::new(radius_m, radius_m, length_m), turn, head)
}
