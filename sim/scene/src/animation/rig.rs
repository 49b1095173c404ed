//! A tree of nodes, and what hangs on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};
use twinpass_frame::Material;

use super::{Clip, Property, Shape};
use crate::light::Light;

/// An animated model. Every index in it must be in range.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// Each after its parent.
    pub nodes: Vec<Node>,
    /// What is drawn.
    pub parts: Vec<Part>,
    /// What glTF calls skins.
    pub skeletons: Vec<Skeleton>,
    /// Each with the node that carries it, and in that node's space.
    pub lights: Vec<(usize, Light)>,
    /// What it can do.
    pub clips: Vec<Clip>,
}

/// A place in the tree, as it is where no clip moves it.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// An earlier node, or `None` for the figure itself.
    pub parent: Option<usize>,
    /// Between the parent and the three below. No clip changes it, and it may shear.
    pub matrix: DAffine3,
    /// Applied after the rotation.
    pub translation: DVec3,
    /// Of unit length; applied after the scale.
    pub rotation: DQuat,
    /// Along each of the node's own axes.
    pub scale: DVec3,
    /// One for each morph target of the parts on this node.
    pub morph_weights: Vec<f64>,
}

/// One mesh and one material on a node. On a joint, and with no skeleton, it is a prop.
#[derive(Clone, Debug)]
pub struct Part {
    /// The node that gives it its morph weights, and its place if it has no skeleton.
    pub node: usize,
    /// An index into [`Rig::skeletons`], if the shape has a rigging that needs one.
    pub skeleton: Option<usize>,
    /// The triangles.
    pub shape: Arc<Shape>,
    /// The paint.
    pub material: Arc<Material>,
}

/// The joints that a rigging's influences count through.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    /// At least one.
    pub joints: Vec<Joint>,
}

/// A node that vertices follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// An index into [`Rig::nodes`].
    pub node: usize,
    /// The inverse bind matrix.
    pub joint_from_mesh: DAffine3,
}

/// The state of a rig's nodes at one time, each list by node.
#[derive(Clone, Debug, PartialEq)]
pub struct Posture {
    /// Where each is.
    pub figure_from_node: Vec<DAffine3>,
    /// The weights of each one's morph targets.
    pub morph_weights: Vec<Vec<f64>>,
}

impl Rig {
    /// The first clip of this name, in exactly these letters or else in any case.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        let exact = self.clips.iter().find(|clip| clip.name == name);
        exact.or_else(|| self.clips.iter().find(|clip| clip.is_called(name)))
    }

    /// The first clip, and each later one that sets nothing which those before it here do.
    pub(super) fn together(&self) -> Vec<usize> {
        let (mut chosen, mut taken) = (Vec::new(), BTreeSet::new());
        for (index, clip) in self.clips.iter().enumerate() {
            let targets = clip.channels.iter().map(|channel| (channel.node, channel.property));
            if !targets.clone().any(|target| taken.contains(&target)) {
                taken.extend(targets);
                chosen.push(index);
            }
        }
        chosen
    }

    /// The posture in which each clip is at its time, in seconds. A time outside a channel's keys
    /// holds the nearest: see [`Clip::looped_s`]. With no clip, it is the posture at rest.
    pub fn posture<'a>(&self, playing: impl IntoIterator<Item = (&'a Clip, f64)>) -> Posture {
        let mut nodes = self.nodes.clone();
        for (clip, time_s) in playing {
            for channel in &clip.channels {
                let (node, value) = (&mut nodes[channel.node], channel.sample(time_s));
                match channel.property {
                    Property::Translation => node.translation = DVec3::from_slice(&value),
                    Property::Rotation => node.rotation = DQuat::from_slice(&value),
                    Property::Scale => node.scale = DVec3::from_slice(&value),
                    Property::MorphWeights => node.morph_weights = value,
                }
            }
        }
        let mut figure_from_node: Vec<DAffine3> = Vec::with_capacity(nodes.len());
        for node in &nodes {
            let parent = node.parent.map_or(DAffine3::IDENTITY, |it| figure_from_node[it]);
            figure_from_node.push(parent * node.parent_from_node());
        }
        let morph_weights = nodes.into_iter().map(|node| node.morph_weights).collect();
        Posture { figure_from_node, morph_weights }
    }

    /// The skeleton of these nodes, for a mesh that is modelled in the figure's space, at rest.
    pub fn skeleton_at_rest(&self, nodes: impl IntoIterator<Item = usize>) -> Skeleton {
        let rest = self.posture([]).figure_from_node;
        let joint = |node: usize| Joint { node, joint_from_mesh: rest[node].inverse() };
        Skeleton { joints: nodes.into_iter().map(joint).collect() }
    }
}

impl Node {
    /// A node that is neither turned nor scaled.
    pub fn new(parent: Option<usize>, translation: DVec3) -> Self {
        Self {
            parent,
            matrix: DAffine3::IDENTITY,
            translation,
            rotation: DQuat::IDENTITY,
            scale: DVec3::ONE,
            morph_weights: Vec::new(),
        }
    }

    /// Its whole transform.
    pub fn parent_from_node(&self) -> DAffine3 {
        self.matrix
            * DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Posture {
    /// Where a joint takes the vertices that follow it alone.
    pub fn figure_from_mesh(&self, joint: &Joint) -> DAffine3 {
        self.figure_from_node[joint.node] * joint.joint_from_mesh
    }
}
