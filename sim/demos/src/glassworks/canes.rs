//! Glass that is still soft, and moves in each way that the vertex stage knows. It has normal maps,
//! so that its tangents show.

use std::sync::Arc;

use glam::{DVec3, Vec3, dvec3};
use twinpass_frame::uniforms::Morph;
use twinpass_frame::{Bake, Mesh};
use twinpass_scene::Object;
use twinpass_scene::animation::{Figure, Node};
use twinpass_scene::crowd::{Crowd, Member};
use twinpass_studio::{Options, Subject, bake};

use super::wares::hammered;
use crate::kit::{object, pose, solids};
use crate::skin_faults::{rigged, skinned, spindle, swing};

const HEIGHT_M: f32 = 0.44;

/// One cane baked by bone, and one by vertex.
pub fn baked() -> Vec<Crowd> {
    let by_bone = Options { frames_per_second: 2.0, ..Options::default() };
    // So many frames that they overflow a layer of the bake's texture. It is seen as they do so.
    let by_vertex = Options { frames_per_second: 900.0, per_vertex: true, ..Options::default() };
    let frame = (Bake::SIDE.pow(2) / 3) as usize / cane().positions.len();
    let start_s = (frame as f64 + 0.45) / by_vertex.frames_per_second;
    vec![crowd(0x58a0e0, &by_bone, 0.6, 0.13), crowd(0x80c850, &by_vertex, 0.83, start_s)]
}

/// A cane that bends in the draught.
pub fn swaying() -> Object {
    Object {
        pliancy: 0.4,
        ..object(cane(), hammered(0xc878d8), pose([1.15, 0.0, -0.12], [0.0; 3]))
    }
}

/// A drop, under a morph target at its full weight. Its top follows a bone that has shrunk so far
/// that its normals have next to no length.
pub fn drop() -> Figure {
    let nodes = vec![Node::new(None, DVec3::ZERO), Node::new(Some(0), DVec3::Y * 0.11)];
    let joint = |at: Vec3| [(u32::from(at.y > 0.04), 1.0)];
    let (mesh, mut rigging) = rigged(solids::sphere(0.05, 8), joint);
    let bulge = |&[x, _, z]: &[f32; 3]| Morph {
        position: [0.2 * x, 0.0, 0.2 * z, 0.0],
        normal: [-2.0 * x, 0.0, -2.0 * z, 0.0],
        tangent: [0.0; 4],
    };
    rigging.morphs = mesh.positions.iter().map(bulge).collect();
    let mut rig = skinned(nodes, (mesh, rigging), hammered(0xe86050));
    (rig.nodes[0].morph_weights, rig.nodes[1].scale) = (vec![1.0], DVec3::splat(2e-5));
    Figure::new(Arc::new(rig), pose([-0.02, 0.05, 0.44], [0.0; 3]))
}

fn cane() -> Mesh {
    spindle([14, 14], HEIGHT_M, |y| 0.075 - 0.09 * y)
}

fn crowd(hex: u32, options: &Options, x: f64, start_s: f64) -> Crowd {
    let nodes = vec![Node::new(None, DVec3::ZERO), Node::new(Some(0), DVec3::Y * 0.2)];
    let shares = |at: Vec3| {
        let upper = f64::from(2.0 * at.y / HEIGHT_M - 0.4).clamp(0.0, 1.0);
        [(0, 1.0 - upper), (1, upper)]
    };
    let mut rig = skinned(nodes, rigged(cane(), shares), hammered(hex));
    rig.clips.push(swing(1, dvec3(0.2, 0.9, 1.0), [-45.0, 30.0]));
    let subject = Subject { name: "cane".into(), rig: Arc::new(rig) };
    let mut baking = bake(&[subject], options).expect("a cane is within every limit");
    let member =
        Member { world_from_model: pose([x, 0.0, 0.05], [0.0; 3]), clip: 0, start_s, rate: 1.0 };
    Crowd { character: baking.characters.remove(0), members: vec![member] }
}
