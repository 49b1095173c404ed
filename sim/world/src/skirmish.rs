//! A match that needs no scene: for benches, soaks and tests.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use twinpass_scene::Bounds;
use twinpass_scene::ship::Ship;

use crate::{Arena, Chance, Pilot, Scenario, Spawn, TICKS_PER_SECOND};

const TOWERS: usize = 8;
/// How many ships start one above another.
const TIERS: usize = 4;

impl Scenario {
    /// Two teams of hunters, of these types in turn, over level ground with towers on it. Wrecks
    /// enter again after five seconds. The stage is empty.
    ///
    /// # Panics
    /// If there are ships but no types.
    pub fn skirmish(types: &[Arc<Ship>], ships: usize, seed: u64) -> Self {
        let mut chance = Chance::new(!seed);
        let corners = types.iter().flat_map(|it| &it.parts).flat_map(|it| &it.hull);
        let room_m = 2.5 * corners.map(|it| f64::from(it.length())).fold(0.0, f64::max);
        // Each ship has room to start in, on a ring.
        let radius_m = (room_m * ships.div_ceil(TIERS).max(8) as f64 / TAU).max(600.0);
        let half_height_m = (room_m * TIERS as f64).max(160.0);
        let arena = Arena { centre: DVec3::Y * (half_height_m + 80.0), radius_m, half_height_m };

        let spawn = |number: usize| {
            let (file, tier) = (number / TIERS, number % TIERS);
            // Tiers are a quarter of the ring apart, so that even two ships start far apart.
            let share = file as f64 / ships.div_ceil(TIERS) as f64 + tier as f64 / TIERS as f64;
            let facing = DQuat::from_rotation_y(TAU * share);
            let height_m = half_height_m * (tier as f64 + 0.5 - TIERS as f64 / 2.0) / TIERS as f64;
            let ship = types[number % types.len()].clone();
            Spawn {
                name: format!("{} {number}", ship.name),
                team: ((number + file) % 2) as u8,
                position: arena.centre + facing * DVec3::new(0.0, height_m, -radius_m),
                rotation: facing * DQuat::from_rotation_y(chance.within(-0.5..0.5)),
                speed_m_s: f64::from(ship.handling.top_speed_m_s) / 2.0,
                pilot: Pilot::Hunter,
                respawn_ticks: Some(5 * TICKS_PER_SECOND as u32),
                ship,
            }
        };
        let ships = (0..ships).map(spawn).collect();

        let reach = DVec3::new(5.0 * radius_m, 0.0, 5.0 * radius_m);
        let ground = Bounds { low: -reach - DVec3::Y * 50.0, high: reach }.corners().to_vec();
        let towers = (0..TOWERS).map(|number| tower(number, &arena, &mut chance));
        let obstacles = [ground].into_iter().chain(towers).collect();
        let gravity_m_s2 = DVec3::NEG_Y * 9.81;
        Self { seed, gravity_m_s2, arena, obstacles, ships, ..Self::default() }
    }
}

/// A square tower that narrows towards its top.
fn tower(number: usize, arena: &Arena, chance: &mut Chance) -> Vec<DVec3> {
    let turn = DQuat::from_rotation_y(TAU * (number as f64 + chance.unit()) / TOWERS as f64);
    let foot = DVec3::Z * arena.radius_m * chance.within(0.25..0.7);
    let (half_m, height_m) = (chance.within(15.0..30.0), arena.centre.y * chance.within(0.6..1.4));
    let corners = Bounds { low: DVec3::new(-1.0, 0.0, -1.0), high: DVec3::ONE }.corners();
    let placed = |corner: DVec3| {
        let half_m = half_m * (1.0 - 0.4 * corner.y);
        turn * (foot + corner * DVec3::new(half_m, height_m, half_m))
    };
    corners.map(placed).to_vec()
}
