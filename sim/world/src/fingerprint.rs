//! Tells one scenario from another.

use glam::DVec3;
use twinpass_galaxy::terrain::Landscape;
use twinpass_scene::crowd::{Character, Reel};
use twinpass_scene::ground::Placed;
use twinpass_scene::ship::{Engine, Gun, Handling, Ship};

use crate::digest::hash_of;
use crate::{Arena, Band, Gait, Pilot, Prop, Scenario, Spawn};

impl Scenario {
    /// A hash of all that the simulation reads but the seed. Names, paint and cameras are no part
    /// of it.
    pub fn fingerprint(&self) -> u64 {
        // Each struct is taken apart in full, so that a new field can't be forgotten here.
        let Self {
            stage,
            gravity_m_s2,
            arena,
            obstacles,
            planet,
            ships,
            bands,
            orders,
            seed: _,
            cameras: _,
            captures: _,
        } = self;
        let Arena { centre, radius_m, half_height_m } = arena;
        let ships: Vec<u64> = ships.iter().map(of_spawn).collect();
        let bands: Vec<u64> = bands.iter().map(of_band).collect();
        let arena = (centre, radius_m, half_height_m);
        let hash = hash_of(&(stage.anchor, gravity_m_s2, arena, obstacles, ships, bands, orders));
        planet.as_ref().map_or(hash, |it| hash_of(&(hash, of_planet(&it.placed))))
    }
}

fn of_planet(Placed { landscape, rotation, centre }: &Placed) -> u64 {
    let Landscape { radius_m, floor_m, layers, last_level } = landscape;
    hash_of(&(
        radius_m,
        floor_m,
        bytemuck::cast_slice::<_, u32>(layers),
        last_level,
        rotation,
        centre,
    ))
}

fn of_spawn(spawn: &Spawn) -> u64 {
    let Spawn { ship, team, position, rotation, speed_m_s, pilot, respawn_ticks, name: _ } = spawn;
    let pilot: (u8, &[_]) = match pilot {
        Pilot::Player => (0, &[]),
        Pilot::Hunter => (1, &[]),
        Pilot::Patrol(route) => (2, route),
        Pilot::Lander(site) => (3, std::slice::from_ref(site)),
    };
    hash_of(&(of_ship(ship), team, position, rotation, speed_m_s, pilot, respawn_ticks))
}

fn of_ship(Ship { parts, engines, guns, handling, name: _ }: &Ship) -> u64 {
    let parts: Vec<_> =
        parts.iter().map(|it| (it.parent, &it.hull, it.mass_kg, it.health)).collect();
    let engines: Vec<_> = engines.iter().map(|Engine { part, .. }| part).collect();
    let of_gun = |&Gun { part, position, reload_ticks, speed_m_s, damage, range_m }: &Gun| {
        (part, position, reload_ticks, speed_m_s, damage, range_m)
    };
    let guns: Vec<_> = guns.iter().map(of_gun).collect();
    let Handling { top_speed_m_s, acceleration_m_s2, turn_deg_s, response_s, grip_per_s, friction } =
        handling;
    let handling = (top_speed_m_s, acceleration_m_s2, turn_deg_s, response_s, grip_per_s, friction);
    hash_of(&(parts, engines, guns, handling))
}

fn of_band(band: &Band) -> u64 {
    let Band { character, count, centre, half_size_m, idle_clip, walk, run, prop } = band;
    let Reel { clips, interpolated } = &character.reel;
    let timings: Vec<_> = clips.iter().map(|it| (it.duration_s, it.frames)).collect();
    let size = (*idle_clip < clips.len()).then(|| character.bounds(*idle_clip).half_size());
    let gaits = [Some(*walk), *run].map(|it| it.map(|Gait { clip, speed_m_s }| (clip, speed_m_s)));
    let prop =
        prop.as_ref().map(|it| (it.pivot, it.length_m, it.damping_per_s, track(character, it)));
    hash_of(&(timings, interpolated, size, count, centre, half_size_m, idle_clip, gaits, prop))
}

/// Where the animation carries a prop's pivot in each frame of each clip.
fn track(character: &Character, prop: &Prop) -> Vec<DVec3> {
    let vertex = character.nearest_vertex(prop.pivot);
    let clips = character.reel.clips.iter().enumerate();
    let moments = clips.flat_map(|(number, clip)| {
        let step_s = clip.duration_s / f64::from(clip.frames.max(2) - 1);
        (0..clip.frames).map(move |frame| (number, step_s * f64::from(frame)))
    });
    moments.map(|(clip, time_s)| character.displacement(vertex, clip, time_s)).collect()
}
