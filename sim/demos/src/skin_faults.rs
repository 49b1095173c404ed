//! The smallest scene that shows each planted skinning fault. As they stand here, all are sound.

mod puppet;

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3, dvec3, vec3};
use twinpass_frame::{Material, Mesh, Rigging};
use twinpass_scene::animation::Interpolation::Linear;
use twinpass_scene::animation::{Channel, Clip, Figure, Node, Part, Rig, Shape, influence};
use twinpass_scene::crowd::{Crowd, Member};
use twinpass_scene::{Camera, Scene};
use twinpass_studio::{Options, Subject, bake};

pub use self::puppet::puppet;
use crate::kit::mesh::faceted;
use crate::kit::sheet::Sheet;
use crate::kit::{circle, plain, solids};

/// Two joints carry the triangle 3 km from their root. There, weights that sum to 0.98 move it 60 m.
pub fn far_triangle() -> Scene {
    let far = dvec3(1800.0, 0.0, -2400.0);
    let nodes = vec![
        Node::new(None, DVec3::ZERO),
        Node::new(Some(0), DVec3::ZERO),
        Node::new(Some(1), DVec3::Y),
    ];
    let shares = |at: Vec3| [(1, f64::from(1.0 - at.y)), (2, f64::from(1.0 + at.y))];
    let mut rig = skinned(nodes, rigged(triangle(), shares), plain(0xd98a2b, 0.0, 0.5));
    rig.nodes[1].translation = far;
    rig.clips.push(swing(2, DVec3::Z, [15.0, -15.0]));
    scene(rig, Camera::looking_at(far + dvec3(0.3, 0.2, 3.4), far, 40.0))
}

/// The elbow is 1 m from the origin, so its inverse bind matrix matters.
pub fn baked_arm() -> Scene {
    let nodes = vec![Node::new(None, DVec3::ZERO), Node::new(Some(0), DVec3::Y)];
    let shares = |at: Vec3| {
        let forearm = f64::from((at.y - 0.75) * 2.0).clamp(0.0, 1.0);
        [(0, 1.0 - forearm), (1, forearm)]
    };
    let arm = rigged(spindle([12, 16], 2.0, |_| 0.2), shares);
    let mut rig = skinned(nodes, arm, plain(0x3f9b8a, 0.0, 0.5));
    rig.clips.push(swing(1, DVec3::Z, [-20.0, -80.0]));
    let subject = Subject { name: "arm".into(), rig: Arc::new(rig) };
    let mut baking = bake(&[subject], &Options::default()).expect("the arm is within every limit");
    let member = Member { world_from_model: DAffine3::IDENTITY, clip: 0, start_s: 0.41, rate: 1.0 };
    Scene {
        crowds: vec![Crowd { character: baking.characters.remove(0), members: vec![member] }],
        cameras: vec![Camera::looking_at(dvec3(0.9, 1.5, 4.3), dvec3(0.2, 1.0, 0.0), 40.0)],
        ..Scene::default()
    }
}

/// The quad is turned towards the sun. A normal that turns the other way faces away from it.
pub fn bent_quad() -> Scene {
    let quad = rigged(solids::panel([2.0, 1.6], [1, 1]), |_| [(0, 1.0)]);
    let mut rig = skinned(vec![Node::new(None, DVec3::ZERO)], quad, plain(0x4a7fd1, 0.0, 0.6));
    rig.nodes[0].rotation = turn(DVec3::Y, -45.0);
    scene(rig, Camera::looking_at(dvec3(-0.7, 0.5, 3.9), DVec3::ZERO, 40.0))
}

/// The triangle's own node is moved and turned, which must change nothing.
pub fn moved_node() -> Scene {
    let shape = rigged(triangle(), |_| [(0, 1.0)]);
    let mut rig = skinned(vec![Node::new(None, DVec3::NEG_Y)], shape, plain(0xc9406a, 0.0, 0.5));
    rig.nodes[0].rotation = turn(DVec3::Z, 12.0);
    rig.parts[0].node = rig.nodes.len();
    rig.nodes
        .push(Node { rotation: turn(DVec3::Y, 20.0), ..Node::new(None, dvec3(0.7, 0.2, 0.0)) });
    scene(rig, Camera::looking_at(dvec3(0.3, 0.2, 3.6), DVec3::ZERO, 40.0))
}

/// At rest the cube is 8 m to the right of the picture. Its clip swings it round to the middle.
pub fn reaching_in() -> Scene {
    let mut cube = solids::cube(1.0);
    cube.positions.iter_mut().for_each(|position| position[0] += 8.0);
    let nodes = vec![Node::new(None, DVec3::ZERO)];
    let mut rig = skinned(nodes, rigged(cube, |_| [(0, 1.0)]), plain(0x8a4fd6, 0.0, 0.5));
    rig.clips.push(swing(0, DVec3::Z, [86.0, 94.0]));
    scene(rig, Camera::looking_at(dvec3(-1.3, 9.1, 3.7), DVec3::Y * 8.0, 40.0))
}

fn triangle() -> Mesh {
    faceted([[vec3(-1.2, -0.8, 0.0), vec3(1.3, -0.6, 0.0), vec3(0.1, 0.9, 0.0)]])
}

/// A tube that stands on the origin and closes at both ends. `radius_m` is given the height.
pub fn spindle(quads: [usize; 2], height_m: f32, radius_m: impl Fn(f32) -> f32) -> Mesh {
    let point = |u: f32, v: f32| {
        let (round, y) = (circle(u), (1.0 - v) * height_m);
        let radius_m = if v == 0.0 || v == 1.0 { 0.0 } else { radius_m(y) };
        vec3(-round.y * radius_m, y, -round.x * radius_m)
    };
    Sheet::from_fn(quads, point).mesh()
}

/// `mesh`, with the joints and weights that `shares` gives for each position.
pub fn rigged<I: IntoIterator<Item = (u32, f64)>>(
    mesh: Mesh,
    shares: impl Fn(Vec3) -> I,
) -> (Mesh, Rigging) {
    let influences = mesh.positions.iter().map(|&it| influence(shares(it.into()))).collect();
    (mesh, Rigging { influences, morphs: Vec::new() })
}

/// A rig of one part, bound to all of `nodes` where they stand.
pub fn skinned(nodes: Vec<Node>, (mesh, rigging): (Mesh, Rigging), material: Material) -> Rig {
    let shape = Arc::new(Shape::new(Arc::new(mesh), Some(rigging)));
    let part = Part { node: 0, skeleton: Some(0), shape, material: Arc::new(material) };
    let rig = Rig { nodes, parts: vec![part], ..Rig::default() };
    Rig { skeletons: vec![rig.skeleton_at_rest(0..rig.nodes.len())], ..rig }
}

/// A clip in which `node` turns from one angle to the other in a second, and back.
pub fn swing(node: usize, axis: DVec3, [from_deg, to_deg]: [f64; 2]) -> Clip {
    let keys = [from_deg, to_deg, from_deg].map(|angle_deg| turn(axis, angle_deg));
    let channels = vec![Channel::rotation(node, Linear, &[0.0, 1.0, 2.0], &keys)];
    Clip { name: "swing".into(), channels }
}

fn turn(axis: DVec3, angle_deg: f64) -> DQuat {
    DQuat::from_axis_angle(axis.normalize(), angle_deg.to_radians())
}

fn scene(rig: Rig, camera: Camera) -> Scene {
    let figures = vec![Figure::new(Arc::new(rig), DAffine3::IDENTITY)];
    Scene { figures, cameras: vec![camera], ..Scene::default() }
}
