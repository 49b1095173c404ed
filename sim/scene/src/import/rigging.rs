//! Reads what bends a mesh: skins, the weights on their joints, and morph targets.

use std::rc::Rc;

use bytemuck::Zeroable;
use glam::{DAffine3, Mat4};
use twinpass_frame::Rigging;
use twinpass_frame::uniforms::{Influence, Morph};

use super::accessor::{Accessors, Floats};
use super::error::{Result, Within, refuse};
use super::limits;
use super::nodes::{Tree, check_reach};
use super::primitive::Reader;
use super::schema::{Primitive, Skin};
use crate::animation::{Joint, Skeleton, influence};

/// What a morph target can change, in the order of [`Morph`]'s fields.
pub const MORPHED: [&str; 3] = ["POSITION", "NORMAL", "TANGENT"];

pub fn skeleton(skin: &Skin, tree: &Tree, accessors: &mut Accessors) -> Result<Skeleton> {
    let joints = skin.joints.len();
    if joints == 0 {
        refuse!("it has no joints");
    }
    let binds = skin.inverse_bind_matrices.map(|id| accessors.floats(id, &["MAT4"]));
    let binds = binds.transpose().within(|| "inverseBindMatrices")?;
    if let Some(count) = binds.as_ref().map(|it| it.count()).filter(|&count| count < joints) {
        refuse!("it has {joints} joints but {count} inverse bind matrices");
    }
    accessors.budget.spend(joints, size_of::<Joint>())?;
    let joint = |(&node, index)| {
        let bind =
            binds.as_ref().map_or(Mat4::IDENTITY, |all| Mat4::from_cols_array(&all.get(index)));
        let joint_from_mesh = DAffine3::from_mat4(bind.as_dmat4());
        check_reach(joint_from_mesh.to_cols_array(), "an inverse bind matrix")?;
        Ok(Joint { node: tree.number(node), joint_from_mesh })
    };
    Ok(Skeleton { joints: skin.joints.iter().zip(0..).map(joint).collect::<Result<_>>()? })
}

impl Reader<'_> {
    /// The rigging of the `used` vertices, if the primitive is skinned or has morph targets.
    /// Completing them may make as many as `most_vertices`.
    pub fn rigging(
        &mut self,
        primitive: &Primitive,
        skinned: bool,
        used: &[u32],
        most_vertices: usize,
    ) -> Result<Option<Rigging>> {
        let targets = primitive.targets.len();
        if !skinned && targets == 0 {
            return Ok(None);
        }
        limits::RIGGED_VERTICES.check(most_vertices)?;
        limits::MORPHS.check(most_vertices.saturating_mul(targets))?;
        let bytes_each = size_of::<Influence>() + targets * size_of::<Morph>();
        self.accessors.budget.spend(used.len() + most_vertices, bytes_each)?;

        let sets = if skinned { self.joint_sets(primitive)? } else { Vec::new() };
        let influence = |&at: &u32| read_influence(&sets, at).within(|| format!("vertex {at}"));
        let influences = used.iter().map(influence).collect::<Result<_>>()?;
        let mut morphs = vec![Morph::zeroed(); used.len() * targets];
        for (target, morphs) in morphs.chunks_mut(used.len()).enumerate() {
            self.read_target(primitive, target, used, morphs)
                .within(|| format!("target {target}"))?;
        }
        Ok(Some(Rigging { influences, morphs }))
    }

    /// Each `JOINTS_n`, with its `WEIGHTS_n`.
    fn joint_sets(&mut self, primitive: &Primitive) -> Result<Vec<[Rc<Floats>; 2]>> {
        let mut sets = Vec::new();
        loop {
            let [joints, weights] = ["JOINTS", "WEIGHTS"].map(|it| format!("{it}_{}", sets.len()));
            let Some(joints) = self.attribute(primitive, &joints, &["VEC4"])? else {
                return Ok(sets);
            };
            let Some(weights) = self.attribute(primitive, &weights, &["VEC4"])? else {
                refuse!("it has JOINTS_{} but no {weights}", sets.len());
            };
            limits::JOINT_SETS.check(sets.len() + 1)?;
            sets.push([joints, weights]);
        }
    }

    fn read_target(
        &mut self,
        primitive: &Primitive,
        target: usize,
        used: &[u32],
        morphs: &mut [Morph],
    ) -> Result<()> {
        // A change to what the primitive lacks is ignored, and tangents count only beside normals.
        let present = MORPHED.into_iter().take_while(|&it| primitive.attributes.contains_key(it));
        for (field, name) in present.enumerate() {
            let Some(&id) = primitive.targets[target].get(name) else { continue };
            let changes = self.per_vertex(primitive, name, id, &["VEC3", "VEC4"])?;
            for (morph, &at) in morphs.iter_mut().zip(used) {
                let [x, y, z] = changes.get(at);
                check_reach([x, y, z].map(f64::from), "a change").within(|| name)?;
                *[&mut morph.position, &mut morph.normal, &mut morph.tangent][field] =
                    [x, y, z, 0.0];
            }
        }
        Ok(())
    }
}

/// With no sets, the vertex follows joint 0.
fn read_influence(sets: &[[Rc<Floats>; 2]], at: u32) -> Result<Influence> {
    let mut listed = Vec::new();
    for [joints, weights] in sets {
        let pairs = joints.get::<4>(at).into_iter().zip(weights.get::<4>(at));
        // Exporters leave any number beside a weight of zero.
        for (joint, weight) in pairs.filter(|&(_, weight)| weight > 0.0) {
            if joint < 0.0 || joint.fract() != 0.0 {
                refuse!("{joint} isn't the number of a joint; JOINTS_n must be plain integers");
            }
            listed.push((joint as u32, f64::from(weight) / f64::from(weights.full_scale)));
        }
    }
    Ok(influence(listed))
}
