//! The built-in ships are what their documentation says.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3, dvec3};
use twinpass_demos::sniper_remeshed;
use twinpass_frame::Mesh;
use twinpass_scene::Bounds;
use twinpass_scene::ship::{Part, Ship};
use twinpass_world::{Action, Controls, Input, Pilot, Scenario, Spawn, World};

use crate::SCENARIOS;

fn ship(name: &str) -> &'static Arc<Ship> {
    let mut ships = SCENARIOS["dogfight"].ships.iter().map(|spawn| &spawn.ship);
    ships.find(|ship| ship.name == name).unwrap()
}

fn mesh(part: &Part) -> &Mesh {
    &part.objects[0].mesh
}

/// One ship at top speed, turned by `yaw_deg`, among `obstacles`.
fn alone(name: &str, yaw_deg: f64, obstacles: Vec<Vec<DVec3>>) -> World {
    let spawn = Spawn {
        name: name.into(),
        ship: ship(name).clone(),
        team: 0,
        position: DVec3::ZERO,
        rotation: DQuat::from_rotation_y(yaw_deg.to_radians()),
        speed_m_s: ship(name).handling.top_speed_m_s.into(),
        pilot: Pilot::Player,
        respawn_ticks: None,
    };
    World::new(&Arc::new(Scenario { ships: vec![spawn], obstacles, ..Scenario::default() }))
        .unwrap()
}

/// Its velocity after `ticks` at full throttle, with the stick back by `pitch`.
fn flown(mut world: World, pitch: i8, ticks: u32) -> DVec3 {
    let action = Action::Steer(Controls { throttle: 100, pitch, ..Controls::default() });
    (0..ticks).for_each(|_| world.step(&[Input { ship: 0, action }]));
    world.ship(0).velocity_m_s
}

#[test]
fn the_sniper_has_300_000_triangles_and_levels_of_detail() {
    let parts = &ship("sniper").parts;
    let triangles: usize = parts.iter().map(|part| mesh(part).indices.len() / 3).sum();
    assert!((300_000..=330_000).contains(&triangles), "{triangles} triangles");
    assert!(parts.iter().all(|part| part.objects[0].detail.as_ref().unwrap().levels.len() > 1));
}

#[test]
fn each_part_is_on_its_side_and_touches_its_parent() {
    for ship in ["sniper", "gunship"].map(ship) {
        let bounds = |part: &Part| Bounds::of_positions(&mesh(part).positions);
        for part in &ship.parts[1..] {
            let (own, parent) = (bounds(part), bounds(&ship.parts[part.parent.unwrap()]));
            let gap_m = (own.low - parent.high).max(parent.low - own.high).max_element();
            assert!(gap_m < 0.0, "{}: {} is {gap_m} m adrift", ship.name, part.name);
            assert_eq!(own.low.x > -0.1, part.name.starts_with("left-"), "{}", part.name);
            assert_eq!(own.high.x < 0.1, part.name.starts_with("right-"), "{}", part.name);
        }
    }
}

#[test]
fn nozzles_and_muzzles_are_at_the_ends_of_their_parts() {
    for ship in ["sniper", "gunship"].map(ship) {
        let nozzles = ship.engines.iter().map(|it| (it.part, it.position, it.radius_m, -1.0));
        let muzzles = ship.guns.iter().map(|it| (it.part, it.position, 0.1, 1.0));
        for (part, position, radius_m, way) in nozzles.chain(muzzles) {
            let Part { name, .. } = &ship.parts[part];
            let points = mesh(&ship.parts[part]).positions.iter().map(|&it| Vec3::from(it));
            let end = points.max_by(|a, b| (a.z * way).total_cmp(&(b.z * way))).unwrap();
            assert!(end.distance(position) < radius_m + 0.1, "{}: {name} ends at {end}", ship.name);
        }
    }
}

#[test]
fn the_remeshed_sniper_has_the_same_parts_in_other_triangles() {
    let (parts, remeshed) = (&ship("sniper").parts, sniper_remeshed());
    assert_eq!(parts.len(), remeshed.len());
    for (part, (name, other)) in parts.iter().zip(&remeshed) {
        let [a, b] = [mesh(part), other].map(|it| Bounds::of_positions(&it.positions));
        assert_eq!(&part.name, name);
        assert!(a.low.abs_diff_eq(b.low, 0.03) && a.high.abs_diff_eq(b.high, 0.03), "{name}");

        let corners = |mesh: &Mesh, triangle: &[u32; 3]| {
            let mut corners = triangle.map(|it| mesh.positions[it as usize].map(f32::to_bits));
            corners.sort_unstable();
            corners
        };
        let others =
            BTreeSet::from_iter(other.indices.as_chunks().0.iter().map(|it| corners(other, it)));
        let own = mesh(part).indices.as_chunks().0.iter();
        let shared = own.filter(|it| others.contains(&corners(mesh(part), it))).count();
        assert!(shared * 10 < others.len(), "{name}: {shared} of {} are shared", others.len());
    }
}

#[test]
fn the_sniper_is_twice_as_fast_and_the_gunship_turns_twice_as_far() {
    let both = |pitch| ["sniper", "gunship"].map(|it| flown(alone(it, 0.0, Vec::new()), pitch, 90));
    let [sniper_m_s, gunship_m_s] = both(0).map(DVec3::length);
    assert!(sniper_m_s > 1.9 * gunship_m_s, "{sniper_m_s} against {gunship_m_s}");
    let [sniper_rad, gunship_rad] = both(100).map(|it| it.angle_between(DVec3::Z));
    assert!(gunship_rad > 2.0 * sniper_rad, "{gunship_rad} against {sniper_rad}");
}

#[test]
fn the_sniper_slides_off_a_wall_that_slows_the_gunship() {
    let wall = Bounds { low: dvec3(9.0, -100.0, -100.0), high: dvec3(50.0, 100.0, 2000.0) };
    let [sniper, gunship] = ["sniper", "gunship"].map(|name| {
        let mut world = alone(name, 8.0, vec![wall.corners().into()]);
        let before_m_s = world.ship(0).velocity_m_s;
        let after_m_s = (0..60).find_map(|_| {
            world.step(&[]);
            Some(world.ship(0).velocity_m_s).filter(|it| it.x < 0.9 * before_m_s.x)
        });
        assert!(world.debris().is_empty(), "{name} lost a part");
        1.0 - after_m_s.expect("it meets the wall").z / before_m_s.z
    });
    assert!(
        sniper.abs() < 1e-3 && gunship > 0.01,
        "they lose {sniper} and {gunship} of their speed"
    );
}
