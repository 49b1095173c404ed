//! Small rigs, and what a vertex stage makes of their bakes.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3, Vec4, dvec3};
use twinpass_frame::{Attributes, Bake, Deform, Material, Mesh, Rigging};
use twinpass_scene::Moment;
use twinpass_scene::animation::{Channel, Clip, Interpolation, Node, Part, Rig, Shape, influence};
use twinpass_scene::crowd::{BakedPose, Character, Member, followed, unpack_vertex};
use twinpass_studio::{Baking, Options, Subject, bake};

pub const ELBOW: usize = 1;
pub const FINGER: usize = 2;

/// A strip up the Y axis of `rows` pairs of vertices, which faces +Z.
pub fn strip(rows: u32, height: f32) -> Mesh {
    let pair = |row: u32| [0.0, 0.25].map(|x| [x, height * row as f32 / (rows - 1) as f32, 0.0]);
    Mesh {
        positions: (0..rows).flat_map(pair).collect(),
        attributes: vec![Attributes::default(); 2 * rows as usize],
        indices: (0..rows - 1).flat_map(|row| [0, 1, 2, 2, 1, 3].map(|it| 2 * row + it)).collect(),
    }
}

/// An arm along Y with joints at 0, 1 and 2, and a pair of vertices at each half unit up to 2.5.
/// In the second that `bend` lasts, the elbow turns a right angle about Z, and the finger a tenth
/// of that. `rest` is a single pose.
pub fn arm() -> Rig {
    let nodes = [(None, DVec3::ZERO), (Some(0), DVec3::Y), (Some(ELBOW), DVec3::Y)];
    let bend = vec![turning(ELBOW, FRAC_PI_2), turning(FINGER, FRAC_PI_2 / 10.0)];
    let clips = [("bend", bend), ("rest", Vec::new())];
    let mut rig = Rig {
        nodes: nodes.map(|(parent, offset)| Node::new(parent, offset)).into(),
        clips: clips.map(|(name, channels)| Clip { name: name.into(), channels }).into(),
        ..Rig::default()
    };
    rig.skeletons.push(rig.skeleton_at_rest(0..3));
    let rows = [[1, 0, 0], [1, 0, 0], [3, 1, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1]];
    let weights = rows.map(|row| [influence((0..).zip(row.map(f64::from))); 2]);
    let rigging = Rigging { influences: weights.concat(), morphs: Vec::new() };
    rig.parts.push(part(0, strip(6, 2.5), Some(rigging), Material::default()));
    rig.parts[0].skeleton = Some(0);
    rig
}

/// Where `bend` has put a point that follows the elbow alone.
pub fn about_elbow(point: DVec3, time_s: f64) -> DVec3 {
    let (sine, cosine) = libm::sincos(FRAC_PI_2 * time_s);
    let DVec3 { x, y, z } = point - DVec3::Y;
    dvec3(x * cosine - y * sine, x * sine + y * cosine, z) + DVec3::Y
}

/// Turns a node about Z, through one second.
pub fn turning(node: usize, angle_rad: f64) -> Channel {
    let keys = [DQuat::IDENTITY, DQuat::from_rotation_z(angle_rad)];
    Channel::rotation(node, Interpolation::Linear, &[0.0, 1.0], &keys)
}

pub fn part(node: usize, mesh: Mesh, rigging: Option<Rigging>, material: Material) -> Part {
    let shape = Arc::new(Shape::new(Arc::new(mesh), rigging));
    Part { node, skeleton: None, shape, material: Arc::new(material) }
}

/// `rig` with a square prop on a new node.
pub fn with_prop(mut rig: Rig, parent: Option<usize>, matrix: DAffine3) -> Rig {
    rig.parts.push(part(rig.nodes.len(), strip(2, 0.25), None, Material::default()));
    rig.nodes.push(Node { matrix, ..Node::new(parent, DVec3::ZERO) });
    rig
}

pub fn subject(rig: Rig) -> Subject {
    Subject { name: "arm.glb".into(), rig: Arc::new(rig) }
}

pub fn baked(rig: Rig, options: Options) -> Baking {
    bake(&[subject(rig)], &options).unwrap()
}

/// Every kind of bake, at four frames a second.
pub fn ways() -> [Options; 4] {
    [(false, true), (false, false), (true, true), (true, false)].map(
        |(per_vertex, interpolated)| Options {
            frames_per_second: 4.0,
            per_vertex,
            interpolated,
            ..Options::default()
        },
    )
}

/// A member that is this far into the first clip at tick 0.
pub fn member(start_s: f64) -> Member {
    Member { world_from_model: DAffine3::IDENTITY, clip: 0, start_s, rate: 1.0 }
}

/// The vertices of one level, posed from the bake in `f32`, as a vertex stage does it.
pub fn drawn(character: &Character, member: &Member, moment: &Moment, level: usize) -> Vec<DVec3> {
    let BakedPose { first, blend, .. } = character.pose(member, moment, level);
    let (level, first) = (&character.detail.levels[level], first.map(|it| it as usize));
    let posed = |(vertex, &rest): (usize, &[f32; 3])| match (&level.deform, level.deform.bake()) {
        (Deform::Bones(rigging, _), Some(bake)) => {
            let Bake::Bones(bones) = &**bake else { panic!("{bake:?} holds no bones") };
            let row = |row: usize| -> Vec4 {
                let mixed = |(bone, weight): (usize, f64)| {
                    let [a, b] = first.map(|first| Vec4::from(bones[first + bone][row]));
                    a.lerp(b, blend) * weight as f32
                };
                followed(&rigging.influences[vertex]).map(mixed).sum()
            };
            Vec3::from([0, 1, 2].map(|it| row(it).dot(Vec3::from(rest).extend(1.0))))
        }
        (_, bake) => {
            let Bake::Vertices(records) = &**bake.unwrap() else { panic!("{bake:?} has bones") };
            let [a, b] = first.map(|first| unpack_vertex(records[first + vertex])[0].as_vec3());
            a.lerp(b, blend)
        }
    };
    level.mesh.positions.iter().enumerate().map(posed).map(Vec3::as_dvec3).collect()
}

/// The full level, this far into the first clip.
pub fn drawn_at(character: &Character, time_s: f64) -> Vec<DVec3> {
    drawn(character, &member(time_s), &Moment::default(), 0)
}

#[track_caller]
pub fn assert_near(found: DVec3, expected: DVec3, tolerance: f64) {
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not {expected}");
}
