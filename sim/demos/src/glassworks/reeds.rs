//! Soft canes of glass, baked by bone and by vertex. They have normal maps, so their tangents show.

use std::sync::Arc;

use glam::{DVec3, Vec3, dvec3};
use twinpass_scene::animation::Node;
use twinpass_scene::crowd::{Crowd, Member};
use twinpass_studio::{Options, Subject, bake};

use super::wares::hammered;
use crate::kit::pose;
use crate::skin_faults::{rigged, skinned, spindle, swing};

const HEIGHT_M: f32 = 0.44;

pub fn all() -> Vec<Crowd> {
    let by_bone = Options { frames_per_second: 2.0, ..Options::default() };
    // So many frames that the last lie in the second layer of the bake's texture.
    let by_vertex = Options { frames_per_second: 900.0, per_vertex: true, ..Options::default() };
    vec![cane(0x58a0e0, &by_bone, 0.68), cane(0x80c850, &by_vertex, 0.98)]
}

fn cane(hex: u32, options: &Options, x: f64) -> Crowd {
    let nodes = vec![Node::new(None, DVec3::ZERO), Node::new(Some(0), DVec3::Y * 0.2)];
    let shares = |at: Vec3| {
        let upper = f64::from(2.0 * at.y / HEIGHT_M - 0.4).clamp(0.0, 1.0);
        [(0, 1.0 - upper), (1, upper)]
    };
    let mesh = spindle([14, 14], HEIGHT_M, |y| 0.075 - 0.09 * y);
    let mut rig = skinned(nodes, rigged(mesh, shares), hammered(hex));
    rig.clips.push(swing(1, dvec3(0.2, 0.9, 1.0), [-45.0, 30.0]));
    let subject = Subject { name: "cane".into(), rig: Arc::new(rig) };
    let mut baking = bake(&[subject], options).expect("a cane is within every limit");
    let world_from_model = pose([x, 0.0, 0.05], [0.0; 3]);
    let member = Member { world_from_model, clip: 0, start_s: 1.8705, rate: 1.0 };
    Crowd { character: baking.characters.remove(0), members: vec![member] }
}
