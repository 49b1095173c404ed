//! The bones that a rig could be baked with, and how each part hangs on them.
//!
//! A pivot is a skeleton's joint, a moving node that carries a rigid part, or the figure itself.
//! A prop that only rides a joint gets none of its own, so characters that differ in their props
//! still share a bake.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};
use twinpass_scene::animation::{Joint, Posture, Property, Rig};

use super::Defect;
use crate::limits;

/// The number of the pivot that never moves, and that all others descend from.
pub const STILL: usize = 0;

/// Every pivot of one rig.
pub struct Pivots {
    /// `None` for [`STILL`]. None is mirrored at rest: a mirror is put into the vertices instead.
    joints: Vec<Option<Joint>>,
    /// Each one's nearest ancestor among them. That of [`STILL`] is itself.
    pub parents: Vec<usize>,
    /// One for each of the rig's parts.
    pub mounts: Vec<Mount>,
}

/// How one part hangs on the pivots.
pub struct Mount {
    /// The pivot for each joint of its skeleton; or the one that carries it, if it has none.
    pub pivots: Vec<u32>,
    /// Takes its vertices into the space that those are applied to.
    pub mesh_from_part: DAffine3,
}

impl Pivots {
    pub fn new(rig: &Rig) -> Result<Self, Defect> {
        let mut finder = Finder::new(rig);
        // Skeletons come first, so that props find their joints and don't change their numbers.
        let mut mounts = Vec::from_iter(rig.parts.iter().map(|_| None));
        for (part, mount) in rig.parts.iter().zip(&mut mounts) {
            *mount =
                part.skeleton.map(|it| finder.skinned(&rig.skeletons[it].joints)).transpose()?;
        }
        let mounts = (rig.parts.iter().zip(mounts))
            .map(|(part, mount)| mount.map_or_else(|| finder.rigid(part.node), Ok))
            .collect::<Result<_, _>>()?;
        let parents = finder.joints.iter().map(|it| it.map_or(STILL, |it| finder.above(it.node)));
        Ok(Self { parents: parents.collect(), joints: finder.joints, mounts })
    }

    pub fn count(&self) -> usize {
        self.joints.len()
    }

    /// A pivot's world matrix times its inverse bind matrix.
    pub fn bone(&self, pivot: usize, posture: &Posture) -> DAffine3 {
        self.joints[pivot].map_or(DAffine3::IDENTITY, |it| posture.figure_from_mesh(&it))
    }

    /// The same for every pivot.
    pub fn bones(&self, posture: &Posture) -> Vec<DAffine3> {
        (0..self.count()).map(|pivot| self.bone(pivot, posture)).collect()
    }
}

/// The inverse of `map`, unless it flattens space.
pub fn inverse(map: DAffine3) -> Option<DAffine3> {
    let columns = [map.x_axis, map.y_axis, map.z_axis].map(DVec3::normalize_or_zero);
    let is_solid = columns[0].cross(columns[1]).dot(columns[2]).abs() > 1e-3;
    is_solid.then(|| map.inverse()).filter(DAffine3::is_finite)
}

struct Finder<'a> {
    rig: &'a Rig,
    rest: Posture,
    /// For each node, whether a clip moves it against its parent.
    moves: Vec<bool>,
    joints: Vec<Option<Joint>>,
    /// The pivots on each node that has any.
    on_node: BTreeMap<usize, Vec<usize>>,
}

impl<'a> Finder<'a> {
    fn new(rig: &'a Rig) -> Self {
        let mut moves = vec![false; rig.nodes.len()];
        for channel in rig.clips.iter().flat_map(|clip| &clip.channels) {
            moves[channel.node] |= channel.property != Property::MorphWeights;
        }
        Self { rig, rest: rig.posture([]), moves, joints: vec![None], on_node: BTreeMap::new() }
    }

    fn skinned(&mut self, joints: &[Joint]) -> Result<Mount, Defect> {
        let mirrored = self.rest.figure_from_mesh(&joints[0]).matrix3.determinant() < 0.0;
        let mirror = DAffine3::from_scale(DVec3::new(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0));
        let unmirrored = |it: &Joint| Joint { joint_from_mesh: it.joint_from_mesh * mirror, ..*it };
        let pivots =
            joints.iter().map(|it| self.number(unmirrored(it))).collect::<Result<_, _>>()?;
        Ok(Mount { pivots, mesh_from_part: mirror })
    }

    /// Climbs from a rigid part's node to the first that has a pivot or needs one.
    fn rigid(&mut self, start: usize) -> Result<Mount, Defect> {
        let (mut next, mut node_from_part) = (Some(start), DAffine3::IDENTITY);
        while let Some(node) = next {
            let usable = |&pivot: &usize| {
                let joint = self.joints[pivot]?;
                Some((joint, inverse(joint.joint_from_mesh)?))
            };
            let found = self.on_node.get(&node).and_then(|it| it.iter().find_map(usable));
            let carrier = found.or_else(|| self.moves[node].then(|| self.bound_at_rest(node)));
            if let Some((joint, mesh_from_joint)) = carrier {
                let pivots = vec![self.number(joint)?];
                return Ok(Mount { pivots, mesh_from_part: mesh_from_joint * node_from_part });
            }
            node_from_part = self.rig.nodes[node].parent_from_node() * node_from_part;
            next = self.rig.nodes[node].parent;
        }
        Ok(Mount { pivots: vec![STILL as u32], mesh_from_part: node_from_part })
    }

    /// A joint on `node` that moves nothing at rest, and the inverse of its inverse bind matrix.
    fn bound_at_rest(&self, node: usize) -> (Joint, DAffine3) {
        let rest = self.rest.figure_from_node[node];
        // A part that a clip brings out of hiding has a scale of zero at rest.
        let pair = inverse(rest).map(|inverse| (inverse, rest));
        let (joint_from_mesh, mesh_from_joint) = pair.unwrap_or_default();
        (Joint { node, joint_from_mesh }, mesh_from_joint)
    }

    /// The number of the pivot for `joint`, which is added if it is new.
    fn number(&mut self, joint: Joint) -> Result<u32, Defect> {
        let on_node = self.on_node.entry(joint.node).or_default();
        if let Some(&known) = on_node.iter().find(|&&pivot| self.joints[pivot] == Some(joint)) {
            return Ok(known as u32);
        }
        let number = self.joints.len();
        limits::BONES.check(number + 1)?;
        on_node.push(number);
        self.joints.push(Some(joint));
        Ok(number as u32)
    }

    /// The first pivot on the nearest of a node's ancestors that has one.
    fn above(&self, node: usize) -> usize {
        let parent = |&node: &usize| self.rig.nodes[node].parent;
        let mut ancestors = std::iter::successors(parent(&node), parent);
        ancestors.find_map(|it| self.on_node.get(&it)).map_or(STILL, |pivots| pivots[0])
    }
}
