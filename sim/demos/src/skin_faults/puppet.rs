//! A puppet that uses all that a rig can do, and its mirror image farther off.
//!
//! Its body follows eight joints at every vertex. Its cape is masked, skinned and morphed; its head
//! is morphed; a bubble is morphed and blended. A hat and a lantern, with its light, ride on joints.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3, dvec3, vec2, vec3};
use twinpass_frame::uniforms::Morph;
use twinpass_frame::{Material, Mesh, Rigging};
use twinpass_scene::animation::Interpolation::{Cubic, Linear, Step};
use twinpass_scene::animation::{Channel, Clip, Figure, Node, Part, Property, Rig, Shape};
use twinpass_scene::light::Light;
use twinpass_scene::{Camera, Daylight, Scene, Shadows};

use super::{rigged, spindle, turn};
use crate::kit::finish::{Finish, painted};
use crate::kit::marks::{Pen, repeat, star};
use crate::kit::mesh::{joined, tinted};
use crate::kit::sheet::Sheet;
use crate::kit::{circle, object, plain, pose, rgb, solids};

/// The nodes. The spine's come first, from the ground up, and the skeleton ends with the hand.
const SPINE: usize = 8;
const SHOULDER: usize = SPINE;
const ELBOW: usize = SPINE + 1;
const HAND: usize = SPINE + 2;
const HEAD: usize = SPINE + 3;
const HAT: usize = SPINE + 4;
const CAPE: usize = SPINE + 5;
const BUBBLE: usize = SPINE + 6;

const VERTEBRA_M: f64 = 0.18;
const SHOULDER_M: DVec3 = dvec3(0.1, 1.08, 0.0);
const LIMB_M: f64 = 0.36;

pub fn puppet() -> Scene {
    let rig = Arc::new(rig());
    let near =
        Figure { start_s: 0.13, ..Figure::new(rig.clone(), pose([0.0; 3], [-12.0, 0.0, 0.0])) };
    let mirrored =
        pose([-1.3, 0.0, -1.6], [25.0, 0.0, 0.0]) * DAffine3::from_scale(dvec3(-0.8, 0.8, 0.8));
    let far = Figure { plays: vec![1], start_s: 0.8, ..Figure::new(rig, mirrored) };
    let floor = solids::panel([9.0; 2], [1, 1]);
    Scene {
        objects: vec![object(floor, plain(0x8c8678, 0.0, 0.8), pose([0.0; 3], [7.0, -90.0, 0.0]))],
        figures: vec![near, far],
        cameras: vec![
            Camera::looking_at(dvec3(1.1, 1.9, 4.1), dvec3(-0.1, 0.9, -0.3), 34.0),
            Camera::looking_at(dvec3(4.6, 4.1, -5.3), dvec3(-0.3, 0.6, -0.6), 26.0),
        ],
        daylight: Daylight { sun_direction: dvec3(-0.7, 0.62, 0.3), ..Daylight::default() },
        shadows: Some(Shadows { cascades: 2, reach_m: 16.0, side: 512, ..Shadows::default() }),
        ..Scene::default()
    }
}

fn rig() -> Rig {
    let vertebra =
        |at: usize| Node::new(at.checked_sub(1), DVec3::Y * VERTEBRA_M * at.min(1) as f64);
    let mut nodes: Vec<_> = (0..SPINE).map(vertebra).collect();
    nodes.extend([
        Node::new(Some(6), SHOULDER_M - DVec3::Y * 6.0 * VERTEBRA_M),
        Node::new(Some(SHOULDER), DVec3::X * LIMB_M),
        Node::new(Some(ELBOW), DVec3::X * LIMB_M),
        Node { morph_weights: vec![0.6, 0.2], ..Node::new(Some(SPINE - 1), DVec3::Y * 0.22) },
        Node::new(Some(HEAD), DVec3::Y * 0.15),
        Node { morph_weights: vec![0.5], ..Node::new(None, DVec3::ZERO) },
        Node { morph_weights: vec![0.4], ..Node::new(Some(HEAD), dvec3(0.42, 0.12, 0.3)) },
    ]);
    let part = |node, skeleton, (mesh, rigging): (Mesh, Option<Rigging>), material| {
        let shape = Shape::new(Arc::new(mesh), rigging);
        Part { node, skeleton, shape: Arc::new(shape), material: Arc::new(material) }
    };
    let glass =
        Material { base_colour: [0.5, 0.8, 1.0, 0.35], blended: true, ..plain(0, 0.0, 0.2) };
    let flame = Material { emission: [4.0, 2.2, 0.6], ..plain(0x402008, 0.0, 0.6) };
    let parts = vec![
        part(0, Some(0), body(), plain(0xffffff, 0.0, 0.55)),
        part(0, Some(0), arm(), plain(0x2f6fb5, 0.0, 0.55)),
        part(CAPE, Some(0), cape(), lace()),
        part(HEAD, None, head(), plain(0xffffff, 0.0, 0.5)),
        part(
            HAT,
            None,
            (spindle([20, 8], 0.4, |y| 0.5 * (0.4 - y)), None),
            plain(0xe8a33d, 0.0, 0.4),
        ),
        part(HAND, None, (solids::sphere(0.07, 8), None), flame),
        part(BUBBLE, None, bubble(), glass),
    ];
    let lantern = Light { range_m: Some(3.0), ..Light::point(DVec3::ZERO, [1.0, 0.55, 0.15], 1.6) };
    let lights = vec![(HAND, lantern.aimed(dvec3(0.0, -1.0, 0.3), [20.0, 35.0]))];
    let mut rig = Rig { nodes, parts, lights, clips: vec![sway(), bow()], ..Rig::default() };
    rig.skeletons.push(rig.skeleton_at_rest(0..=HAND));
    rig.add_detail();
    rig
}

/// Every vertebra has a share of every vertex, which falls off steeply with the distance.
fn by_spine(at: Vec3) -> impl Iterator<Item = (u32, f64)> {
    (0..SPINE as u32)
        .map(move |joint| (joint, nearness(f64::from(at.y) / VERTEBRA_M - f64::from(joint))))
}

fn nearness(distance: f64) -> f64 {
    let square = distance * distance;
    1.0 / (1.0 + square * square)
}

fn body() -> (Mesh, Option<Rigging>) {
    let stripes =
        |at: Vec3, _| rgb(0x2f6fb5).lerp(rgb(0xf0ead8), Pen(0.04).stripes(at.y, 0.27, 0.1));
    let (mesh, rigging) =
        rigged(tinted(spindle([20, 40], 1.36, |y| 0.3 - 0.15 * y), stripes), by_spine);
    (mesh, Some(rigging))
}

fn arm() -> (Mesh, Option<Rigging>) {
    let place = pose(SHOULDER_M.into(), [0.0, 0.0, -90.0]);
    let mesh = placed(spindle([10, 14], 2.0 * LIMB_M as f32, |y| 0.06 - 0.03 * y), place);
    let shares = |at: Vec3| {
        let along = (f64::from(at.x) - SHOULDER_M.x) / LIMB_M;
        [
            (SHOULDER as u32, nearness(2.0 * along - 1.0)),
            (ELBOW as u32, nearness(2.0 * along - 3.0)),
        ]
    };
    let (mesh, rigging) = rigged(mesh, shares);
    (mesh, Some(rigging))
}

/// Its one target lifts the hem in a wave.
fn cape() -> (Mesh, Option<Rigging>) {
    let cloth = |billow: f32| {
        let point = |u: f32, v: f32| {
            let (round, lift) =
                (circle(0.45 * (u - 0.5)), billow * v * v * (1.0 + 0.3 * circle(2.0 * u).x));
            let radius_m = 0.16 + 0.34 * v + 0.35 * lift;
            vec3(-round.y * radius_m, 1.25 - v + 0.3 * lift, -round.x * radius_m)
        };
        Sheet::from_fn([14, 8], point).mesh()
    };
    let (mesh, rigging) = rigged(cloth(0.0), by_spine);
    morphing(mesh, rigging, &[cloth(1.0)])
}

fn lace() -> Material {
    let cloth = painted([128; 2], 1.2, |uv| {
        let in_tile = vec2(repeat(uv.x - 0.125, 0.25), -repeat(uv.y - 1.0 / 6.0, 1.0 / 3.0));
        let coverage = 1.0 - Pen(0.2).fill(star(in_tile / Vec2::new(0.1, 0.13)));
        Finish { coverage, ..Finish::paint(rgb(0xc22f3e), 0.7) }
    });
    Material { alpha_cutoff: Some(0.5), double_sided: true, ..cloth }
}

/// One target draws a nose out, and the other squashes it all.
fn head() -> (Mesh, Option<Rigging>) {
    let face = |nose: f32, squash: f32| {
        let warp = |at: Vec3| {
            let snout = nose * nearness(f64::from(at.distance(Vec3::Z * 0.2)) / 0.05) as f32;
            (at + Vec3::Z * 0.16 * snout) * vec3(1.0 + 0.25 * squash, 1.0 - 0.25 * squash, 1.0)
        };
        let eye = |x: f32| {
            tinted(ball(0.03, 4, |at| warp(at + vec3(x, 0.07, 0.165))), |_, _| rgb(0x181820))
        };
        joined([tinted(ball(0.2, 16, warp), |_, _| rgb(0xf2c9a0)), eye(-0.07), eye(0.07)])
    };
    let (mesh, rigging) = rigged(face(0.0, 0.0), |_| []);
    morphing(mesh, rigging, &[face(1.0, 0.0), face(0.0, 1.0)])
}

fn bubble() -> (Mesh, Option<Rigging>) {
    let (mesh, rigging) = rigged(ball(0.17, 10, |at| at), |_| []);
    morphing(mesh, rigging, &[ball(0.17, 10, |at| at * vec3(0.75, 1.5, 0.75))])
}

/// A sphere whose points go through `warp` before its normals are found.
fn ball(radius_m: f32, rings: usize, warp: impl Fn(Vec3) -> Vec3) -> Mesh {
    let point = |u: f32, v: f32| {
        let (round, down) = (circle(u), circle(v / 2.0));
        let spread = if v == 1.0 { 0.0 } else { down.y };
        warp(vec3(-round.y * spread, down.x, -round.x * spread) * radius_m)
    };
    Sheet::from_fn([2 * rings, rings], point).mesh()
}

/// `mesh`, with a morph target that turns it into each of `targets`.
fn morphing(mesh: Mesh, mut rigging: Rigging, targets: &[Mesh]) -> (Mesh, Option<Rigging>) {
    let change = |from: &[f32], to: &[f32]| {
        (Vec3::from_slice(to) - Vec3::from_slice(from)).extend(0.0).into()
    };
    for target in targets {
        rigging.morphs.extend((0..mesh.positions.len()).map(|at| Morph {
            position: change(&mesh.positions[at], &target.positions[at]),
            normal: change(&mesh.attributes[at].normal, &target.attributes[at].normal),
            tangent: change(&mesh.attributes[at].tangent, &target.attributes[at].tangent),
        }));
    }
    (mesh, Some(rigging))
}

/// `mesh`, turned and moved.
fn placed(mut mesh: Mesh, place: DAffine3) -> Mesh {
    let place = place.as_affine3a();
    for (position, it) in mesh.positions.iter_mut().zip(&mut mesh.attributes) {
        *position = place.transform_point3((*position).into()).into();
        it.normal = place.transform_vector3(it.normal.into()).into();
        it.tangent =
            place.transform_vector3(Vec3::from_slice(&it.tangent)).extend(it.tangent[3]).into();
    }
    mesh
}

const TIMES_S: [f64; 3] = [0.0, 1.0, 2.0];

/// The spine goes by splines, the arm evenly, and the hat by steps.
fn sway() -> Clip {
    let spine = (1..SPINE).map(|joint| {
        let lean_deg = if joint < 4 { 9.0 } else { -13.0 };
        let (none, slope) = (DQuat::from_array([0.0; 4]), DQuat::from_array([0.0, 0.15, 0.0, 0.0]));
        let keys = [(1.0, slope), (-1.0, none), (1.0, slope)];
        let keys = keys.map(|(side, slope)| [slope, turn(DVec3::Z, side * lean_deg), slope]);
        Channel::rotation(joint, Cubic, &TIMES_S, keys.as_flattened())
    });
    let there_and_back = |node, axis, [from, to]: [f64; 2]| {
        Channel::rotation(node, Linear, &TIMES_S, &[from, to, from].map(|it| turn(axis, it)))
    };
    let hops = [0.15, 0.26, 0.15, 0.2].map(|height_m| DVec3::Y * height_m);
    let swells = [0.0, 0.7, 0.0, 0.0, 1.3, 0.0, 0.0, 0.7, 0.0].map(DVec3::splat);
    let rest = [
        there_and_back(SHOULDER, dvec3(0.0, 1.0, 0.5), [-35.0, 20.0]),
        there_and_back(ELBOW, DVec3::Z, [55.0, 5.0]),
        Channel::translation(HAT, Step, &[0.0, 0.25, 0.9, 1.4], &hops),
        Channel::scale(BUBBLE, Cubic, &TIMES_S, &swells),
        Channel::new(
            HEAD,
            Property::MorphWeights,
            Linear,
            &TIMES_S,
            [[1.0, 0.0], [0.2, 1.0], [1.0, 0.0]],
        ),
        Channel::new(CAPE, Property::MorphWeights, Linear, &TIMES_S, [[1.0], [-0.1], [1.0]]),
        Channel::new(BUBBLE, Property::MorphWeights, Linear, &TIMES_S, [[1.0], [-0.5], [1.0]]),
    ];
    Clip { name: "sway".into(), channels: spine.chain(rest).collect() }
}

/// It also stretches the spine, unevenly, so that normals must go by the cofactors.
fn bow() -> Clip {
    let bend = |joint| {
        Channel::rotation(joint, Linear, &TIMES_S, &[0.0, 8.0, 0.0].map(|it| turn(DVec3::X, it)))
    };
    let stretch =
        Channel::scale(1, Linear, &TIMES_S, &[DVec3::ONE, dvec3(0.9, 1.2, 0.9), DVec3::ONE]);
    Clip { name: "bow".into(), channels: (1..SPINE).map(bend).chain([stretch]).collect() }
}
