//! Ships that come apart, burn, are wrecked and enter again.

use super::state::{Craft, Debris, State};
use super::{DEBRIS_TICKS, World};
use crate::{Event, limits};

/// How fast a part is thrown clear of its ship.
const THROW_M_S: std::ops::Range<f64> = 4.0..9.0;
/// How fast it tumbles.
const TUMBLE_RAD_S: std::ops::Range<f64> = 1.5..4.0;
/// How fast a new wreck starts to spin.
const WRECK_RAD_S: f64 = 1.0;

impl World {
    pub(super) fn break_ships(&mut self) {
        for ship in 0..self.state.ships.len() {
            // Parents come first, so a part that breaks with its parent goes with it.
            for part in 1..self.state.ships[ship].parts.len() {
                let craft = &self.state.ships[ship];
                if craft.has(part) && craft.parts[part].health == 0.0 {
                    self.break_off(ship, part);
                }
            }
            self.assess(ship);
        }
    }

    /// Removes old debris, and lets wrecks enter again when their time comes.
    pub(super) fn clear_away(&mut self) {
        let State { tick, ships, debris, events, .. } = &mut self.state;
        let expired = debris.partition_point(|it| *tick - it.born_at >= DEBRIS_TICKS);
        debris.drain(..expired.max(debris.len().saturating_sub(limits::DEBRIS)));

        for (ship, (craft, spawn)) in ships.iter_mut().zip(&self.scenario.ships).enumerate() {
            let Some((wrecked_at, wait)) = craft.wrecked_at.zip(spawn.respawn_ticks) else {
                continue;
            };
            // A break is always seen before the ship is whole again.
            let has_just_broken = craft.parts.iter().any(|it| it.lost_at == Some(*tick));
            if *tick - wrecked_at >= u64::from(wait.max(1)) && !has_just_broken {
                let new = Craft::new(&self.scenario, &self.setup, ship);
                let controls = if craft.is_steered { craft.controls } else { new.controls };
                *craft = Craft { controls, is_steered: craft.is_steered, ..new };
                events.push(Event::Respawned { ship });
            }
        }
    }

    fn break_off(&mut self, ship: usize, broken: usize) {
        let State { tick, chance, ships, debris, debris_made, events, .. } = &mut self.state;
        let (craft, kind) = (&mut ships[ship], &self.scenario.ships[ship].ship);
        let lost: Vec<usize> = craft.parts_left().filter(|&it| kind.hangs_on(it, broken)).collect();
        for &part in &lost {
            craft.parts[part].lost_at = Some(*tick);
            events.push(Event::PartLost { ship, part });
        }

        let parts = lost.iter().map(|&part| part as u16).collect();
        let mut body = craft.body.piece(lost);
        craft.body = craft.body.piece(craft.parts_left().collect());
        let outwards = (body.centre() - craft.body.centre()).normalize_or_zero();
        body.velocity_m_s += outwards * chance.within(THROW_M_S);
        body.spin_rad_s += chance.direction() * chance.within(TUMBLE_RAD_S);
        debris.push(Debris { id: *debris_made, body, ship: ship as u16, parts, born_at: *tick });
        *debris_made = debris_made.wrapping_add(1);
    }

    /// Sets a ship on fire, or wrecks it, if its damage has come to that.
    fn assess(&mut self, ship: usize) {
        let State { tick, chance, ships, events, .. } = &mut self.state;
        let (craft, kind) = (&mut ships[ship], &self.scenario.ships[ship].ship);
        let (health, engines) = (craft.parts[0].health, craft.engines_left(kind));
        if health <= kind.parts[0].health / 2.0 || engines < 1.0 {
            craft.burning_since.get_or_insert(*tick);
        }
        if craft.is_flying() && (health == 0.0 || engines == 0.0) {
            craft.wrecked_at = Some(*tick);
            craft.body.spin_rad_s += chance.direction() * WRECK_RAD_S;
            events.push(Event::Wrecked { ship });
        }
    }
}
