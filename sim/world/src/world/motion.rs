//! Flying, falling and colliding.

use glam::DVec3;

use super::World;
use super::flight::ease;
use super::state::State;
use crate::physics::{self, Body, Contact, Mover, Role};
use crate::{Event, Spawn};

/// Slows whatever falls, to at most 39 m/s on Earth.
const AIR_DRAG_PER_S: f64 = 0.25;
/// Slows whatever has fallen, as it ploughs along.
const GROUND_DRAG_PER_S: f64 = 4.0;
/// A jolt of this much against an obstacle is a crash.
const CRASH_M_S: f64 = 8.0;
/// A ship's part is unharmed by a jolt of up to the first, and destroyed by one of the second.
const HARMFUL_M_S: [f64; 2] = [45.0, 100.0];

impl World {
    pub(super) fn move_bodies(&mut self) {
        let (scenario, State { ships, debris, .. }) = (&self.scenario, &mut self.state);
        let ships =
            ships.iter_mut().zip(&scenario.ships).enumerate().map(|(ship, (craft, spawn))| {
                let role = if craft.is_flying() && !craft.has_landed(spawn, scenario.stage.anchor) {
                    match craft.way_down(spawn, scenario.stage.anchor) {
                        Some(way) => craft.descend(way),
                        None => craft.fly(spawn),
                    }
                    Role::Flying { friction: spawn.ship.handling.friction }
                } else {
                    fall(&mut craft.body, scenario.gravity_m_s2);
                    Role::Wreck
                };
                Mover { body: &mut craft.body, role, ship }
            });
        let debris = debris.iter_mut().map(|debris| {
            fall(&mut debris.body, scenario.gravity_m_s2);
            Mover { body: &mut debris.body, role: Role::Debris, ship: debris.ship.into() }
        });
        let mut movers: Vec<Mover> = ships.chain(debris).collect();
        let contacts =
            physics::advance(&mut movers, &self.setup.obstacles, self.setup.ground.as_ref());

        for (mover, contact) in movers.iter_mut().zip(&contacts) {
            let is_scrap = matches!(mover.role, Role::Wreck | Role::Debris);
            if is_scrap && contact.is_some_and(|it| it.with_obstacle) {
                let Body { velocity_m_s, spin_rad_s, .. } = &mut *mover.body;
                *velocity_m_s = ease(*velocity_m_s, DVec3::ZERO, GROUND_DRAG_PER_S);
                *spin_rad_s = ease(*spin_rad_s, DVec3::ZERO, GROUND_DRAG_PER_S);
            }
        }
        for (mover, contact) in contacts.iter().enumerate() {
            contact.iter().for_each(|contact| self.suffer(mover, contact));
        }
    }

    fn suffer(&mut self, mover: usize, contact: &Contact) {
        if contact.with_obstacle && contact.jolt_m_s > CRASH_M_S {
            self.state
                .events
                .push(Event::Crash { point: self.scenario.stage.anchor + contact.point });
        }
        let Some(craft) = self.state.ships.get_mut(mover) else { return };
        let spawn @ Spawn { ship, .. } = &self.scenario.ships[mover];
        let [harmless_m_s, fatal_m_s] = HARMFUL_M_S;
        let share = (contact.jolt_m_s - harmless_m_s) / (fatal_m_s - harmless_m_s);
        if share > 0.0 {
            craft.harm(contact.part, ship.parts[contact.part].health * share as f32);
        }
        if craft.is_flying() && craft.way_down(spawn, self.scenario.stage.anchor).is_none() {
            craft.glance(ship, contact.normal);
        }
    }
}

fn fall(body: &mut Body, gravity_m_s2: DVec3) {
    if !body.is_at_rest() {
        body.velocity_m_s = ease(body.velocity_m_s, gravity_m_s2 / AIR_DRAG_PER_S, AIR_DRAG_PER_S);
        body.spin_rad_s = ease(body.spin_rad_s, DVec3::ZERO, AIR_DRAG_PER_S);
    }
}
