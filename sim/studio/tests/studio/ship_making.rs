//! Making ships from models whose right answer is plain.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3, dvec3, vec3};
use twinpass_frame::{Filter, Map, Material, Sampler, Slot, Wrap};
use twinpass_scene::convex::Convex;
use twinpass_scene::ship::Ship;
use twinpass_scene::{Object, mip_mapped};
use twinpass_studio::ship::{self, Bearing, Made};

use crate::ship_toy::{Nodes, Yard, lineage, object, posed, toy};

const LINEAGE: [(&str, &str); 6] = [
    ("Gun.001", "left wing"),
    ("lamp", "right wing"),
    ("left wing", "trunk"),
    ("mainEngine", "trunk"),
    ("right wing", "trunk"),
    ("trunk", ""),
];

fn made(nodes: &Nodes) -> Made {
    Yard::new().make(nodes, Bearing::default()).unwrap()
}

/// The toy has one engine and one gun, at the ends of their boxes.
#[track_caller]
fn check_fittings(ship: &Ship) {
    let ([engine], [gun]) = (&ship.engines[..], &ship.guns[..]) else { panic!("{ship:?}") };
    assert!(engine.position.abs_diff_eq(vec3(0.0, 0.25, -5.0), 2e-3), "{engine:?}");
    assert!(gun.position.abs_diff_eq(vec3(4.0, -0.2, 2.0), 2e-3), "{gun:?}");
    assert_eq!(engine.radius_m, 0.5);
}

#[test]
fn parts_hang_on_what_they_touch() {
    let Made { ship, length_m, median_share, warnings } = made(&toy());
    assert_eq!((lineage(&ship), length_m, median_share), (LINEAGE.into(), 10.0, None));
    assert_eq!(warnings, [""; 0]);
    check_fittings(&ship);
    assert_eq!(Some(ship.guns[0].part), ship.part("Gun.001"));
    // 24 m³ at 150 kg, and a hull a thousandth larger each way.
    assert!((3600.0..3630.0).contains(&ship.parts[0].mass_kg), "{}", ship.parts[0].mass_kg);
    assert!(ship.parts[1..].iter().all(|part| part.health < ship.parts[0].health));
}

#[test]
fn shapes_tell_where_names_do_not() {
    let mut nodes = toy();
    nodes.iter_mut().for_each(|(name, _)| name.clear());
    let ship = made(&nodes).ship;
    check_fittings(&ship);
    let names = [0, ship.engines[0].part, ship.guns[0].part].map(|part| &*ship.parts[part].name);
    assert_eq!(names, ["part-3", "part-5", "part-2"]);
}

#[test]
fn one_part_may_hold_two_nozzles() {
    let mut nodes = toy();
    let nozzle = |x| object(Convex::cuboid(vec3(0.5, 0.5, 2.0)).mesh, vec3(x, 0.0, -4.0));
    nodes[4] = ("THRUSTERS".into(), vec![nozzle(0.6), nozzle(-0.6)]);
    let mouths = Vec::from_iter(made(&nodes).ship.engines.iter().map(|it| it.position));
    assert_eq!(mouths, [vec3(-0.6, 0.0, -5.0), vec3(0.6, 0.0, -5.0)]);
}

#[test]
fn a_split_copy_in_any_pose_names_the_painted_triangles() {
    let painted = vec![("all".into(), toy().into_iter().flat_map(|(_, it)| it).collect())];
    let turn = DQuat::from_xyzw(0.1, 0.5, -0.5, 0.7);
    let pose = DAffine3::from_scale_rotation_translation(DVec3::splat(0.03), turn, DVec3::ONE);
    let mut split = toy();
    split.push(("pilot".into(), vec![object(Convex::cuboid(Vec3::splat(0.3)).mesh, Vec3::Z)]));
    let Made { ship, median_share, warnings, .. } =
        Yard::new().make_from(&painted, &posed(split, pose)).unwrap();
    assert_eq!(lineage(&ship), LINEAGE);
    check_fittings(&ship);
    assert!(median_share.unwrap() < 1e-4, "{median_share:?}");
    assert_eq!(warnings, ["no painted triangle lies on the part `pilot`, so it is left out"]);
}

#[test]
fn the_bearing_turns_and_scales_the_model() {
    let lying = DAffine3::from_scale(DVec3::splat(500.0))
        * DAffine3::from_rotation_x(FRAC_PI_2)
        * DAffine3::from_rotation_y(-FRAC_PI_2);
    let (yard, nodes) = (Yard::new(), posed(toy(), lying));
    let bearing =
        Bearing { length_m: Some(10.0), forward: Some(-DVec3::X), up: Some(dvec3(0.2, 0.0, 3.0)) };
    check_fittings(&yard.make(&nodes, bearing).unwrap().ship);

    let astray = Bearing { length_m: None, forward: Some(DVec3::X), ..bearing };
    let Made { length_m, warnings, .. } = yard.make(&nodes, astray).unwrap();
    assert!((length_m - 12.0).abs() < 1e-5);
    assert!(warnings[0].contains("scaled to 12 m") && warnings[1].contains("`--forward`"));
}

#[test]
fn what_cannot_be_a_ship_is_refused() {
    let refusal = |nodes, bearing| Yard::new().make(&nodes, bearing).unwrap_err().to_string();
    let (usual, flat) = (Bearing::default(), DAffine3::from_scale(dvec3(1.0, 1.0, 0.0)));
    let cases = [
        (refusal(Vec::new(), usual), "toy.glb: it has no triangles"),
        (refusal(posed(toy(), flat), usual), "toy.glb: it has next to no length"),
        (refusal(vec![toy().remove(0); 257], usual), "parts is 257, and the limit is 256"),
        (refusal(toy(), Bearing { length_m: Some(f64::NAN), ..usual }), "the length is NaN"),
        (refusal(toy(), Bearing { forward: Some(DVec3::ZERO), ..usual }), "no direction"),
        (refusal(toy(), Bearing { up: Some(-DVec3::Z), ..usual }), "along one line"),
    ];
    cases.iter().for_each(|(message, phrase)| assert!(message.contains(phrase), "{message}"));
}

/// Every factor and every map differs from glTF's default.
fn livery() -> Material {
    let material = Material {
        base_colour: [0.1, 0.2, 0.3, 0.9],
        metal: 0.3,
        roughness: 0.7,
        emission: [5.3, 0.1, 0.0],
        normal_scale: 0.6,
        occlusion_strength: 0.4,
        alpha_cutoff: Some(0.25),
        double_sided: true,
        unlit: true,
        ..Material::default()
    };
    Slot::ALL.into_iter().fold(material, |material, slot| {
        let pixels = [1, 2, 3, 4, 5, 6].map(|it| [40 * it, slot as u8, 255 - it, 7 * it]);
        let (wrap, mips) =
            ([Wrap::Mirror, Wrap::Clamp], [None, Some(Filter::Nearest)][slot as usize % 2]);
        let map = Map {
            texture: Arc::new(mip_mapped([3, 2], &pixels, slot)),
            sampler: Sampler { wrap, magnify: Filter::Nearest, minify: Filter::Linear, mips },
            uv_set: slot as usize % 2,
            transform: [[1.5, -1.0, 0.25], [-2.0, -0.75, 0.5]],
        };
        material.with_map(slot, map)
    })
}

#[test]
fn the_files_keep_paint_levels_and_numbers() {
    let (yard, mut nodes, mut dome) = (Yard::new(), toy(), Convex::sphere(0.8).mesh);
    for (attributes, &[x, y, z]) in dome.attributes.iter_mut().zip(&dome.positions) {
        (attributes.uv, attributes.colour) = ([[x, y], [z, x]], [0.5, 0.25, 1.0, 1.0]);
    }
    nodes[2].1.push(Object { material: Arc::new(livery()), ..object(dome.clone(), Vec3::Y) });
    // One name is the one that a level would get, and one needs quoting.
    (nodes[0].0, nodes[3].0) = ("trunk.lod1".into(), "a \"wing\" ❤ \\ #1\n[end]".into());
    let made = yard.make(&nodes, Bearing::default()).unwrap().ship;
    let read = yard.reread(&made);

    assert_eq!(
        (&read.engines, &read.guns, read.handling),
        (&made.engines, &made.guns, made.handling)
    );
    for (read, made) in read.parts.iter().zip(&made.parts) {
        assert_eq!((&read.name, read.parent, &read.hull), (&made.name, made.parent, &made.hull));
        assert_eq!((read.mass_kg, read.health), (made.mass_kg, made.health));
        assert_eq!(ship::triangles_by_level(read), ship::triangles_by_level(made));
    }
    let [plain, painted] = &read.parts[0].objects[..] else { panic!("{:?}", read.parts[0]) };
    assert_eq!(*painted.material, livery());
    let corners = |mesh: &twinpass_frame::Mesh| {
        Vec::from_iter(
            mesh.indices
                .iter()
                .map(|&it| mesh.attributes[it as usize])
                .map(|it| (it.uv, it.colour)),
        )
    };
    assert_eq!(corners(&painted.mesh), corners(&dome));

    let [stored, fresh] = [painted, &made.parts[0].objects[1]].map(|it| it.detail.clone().unwrap());
    assert_eq!((plain.detail.as_ref().unwrap().levels.len(), stored.light), (1, fresh.light));
    assert!(stored.levels.len() > 1);
    for (stored, fresh) in stored.levels.iter().zip(&fresh.levels) {
        assert_eq!(stored.mesh.positions, fresh.mesh.positions);
        assert!((fresh.error..=fresh.error * 1.02).contains(&stored.error));
    }
}

#[test]
fn a_child_node_hangs_on_its_parent_whatever_it_touches() {
    let mut bytes = ship::glb(&toy());
    // In place, so that the header's lengths hold: the lamp becomes the gun's child.
    let (old, new) = (br#""name":"Gun.001"}"#, br#""children":[5]  }"#);
    let node = bytes.windows(old.len()).position(|it| it == old).unwrap();
    bytes[node..][..new.len()].copy_from_slice(new);
    let yard = Yard::new();
    let ship =
        ship::make("toy", &yard.put("toy.glb", bytes), None, &Bearing::default()).unwrap().ship;
    assert!(lineage(&ship).contains(&("lamp", "Gun.001")), "{:?}", lineage(&ship));
}
