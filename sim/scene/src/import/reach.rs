//! Refuses a rig that any clip, at any time, could carry out of the range of an `f32`.
//!
//! Each node gets a bound on how far it can go and on how much it can enlarge, whichever clips play.

use glam::{DAffine3, DVec3};
use twinpass_frame::Rigging;
use twinpass_frame::uniforms::Morph;

use super::error::{Result, Within};
use super::nodes::{Tree, check_reach};
use super::parts::Parts;
use super::schema::Document;
use super::surface::wide;
use crate::animation::{Channel, Clip, Interpolation, Property};

/// The most that an affine map can do: it takes a length `l` to `offset + gain · l` or less.
#[derive(Clone, Copy)]
struct Stretch {
    gain: f64,
    offset: f64,
}

pub fn check(document: &Document, tree: &Tree, clips: &[Clip], parts: &Parts) -> Result<()> {
    let mut stretches: Vec<_> = (tree.nodes.iter())
        .map(|it| Stretch { gain: it.scale.abs().max_element(), offset: it.translation.length() })
        .collect();
    let mut weights: Vec<_> = tree.nodes.iter().map(|it| greatest(&it.morph_weights)).collect();
    let mut animated = vec![false; tree.nodes.len()];
    for channel in clips.iter().flat_map(|clip| &clip.channels) {
        let (Stretch { gain, offset }, most) = (&mut stretches[channel.node], most_of(channel));
        animated[channel.node] = true;
        match channel.property {
            Property::Translation => *offset = offset.max(most * 3f64.sqrt()),
            Property::Rotation => {}
            Property::Scale => *gain = gain.max(most),
            Property::MorphWeights => weights[channel.node] = weights[channel.node].max(most),
        }
    }
    let label = |node: usize| move || document.nodes.label(tree.ids[node]);
    for (number, node) in tree.nodes.iter().enumerate() {
        animated[number] |= node.parent.is_some_and(|parent| animated[parent]);
        if animated[number] {
            let parent = node.parent.map_or(Stretch::of(DAffine3::IDENTITY), |it| stretches[it]);
            stretches[number] = parent.after(Stretch::of(node.matrix)).after(stretches[number]);
            let Stretch { gain, offset } = stretches[number];
            check_reach([gain, offset, weights[number]], "its animation").within(label(number))?;
        } else {
            stretches[number] = Stretch::of(tree.world_from_node[number]);
        }
    }

    let changes: Vec<_> =
        parts.drafts.iter().map(|it| it.surface.rigging.as_ref().map(most_change)).collect();
    for placement in &parts.placements {
        let (node, change) = (placement.node, changes[placement.draft]);
        if change.is_none() && !animated[node] {
            continue;
        }
        let corners = parts.drafts[placement.draft].surface.bounds.corners();
        let length = greatest(&corners.map(DVec3::length)) + weights[node] * change.unwrap_or(0.0);
        let bones = match placement.skeleton {
            None => vec![stretches[node]],
            Some(skeleton) => (parts.skeletons[skeleton].joints.iter())
                .map(|joint| stretches[joint.node].after(Stretch::of(joint.joint_from_mesh)))
                .collect(),
        };
        let reaches = bones.iter().flat_map(|it| [it.gain, it.offset + it.gain * length]);
        check_reach(reaches.chain([length]), "a posed vertex").within(label(node))?;
    }
    Ok(())
}

impl Stretch {
    fn of(DAffine3 { matrix3, translation }: DAffine3) -> Self {
        // Gershgorin's bound on the greatest eigenvalue, which is exact for a rotation and a scale.
        let squares = (matrix3.transpose() * matrix3).abs() * DVec3::ONE;
        Self { gain: squares.max_element().sqrt(), offset: translation.length() }
    }

    fn after(self, first: Self) -> Self {
        Self { gain: self.gain * first.gain, offset: self.offset + self.gain * first.offset }
    }
}

/// No number that the channel gives is greater in magnitude.
fn most_of(channel: &Channel) -> f64 {
    let longest_s = channel.times_s.windows(2).map(|it| it[1] - it[0]).fold(0.0, f64::max);
    // A spline adds its two slopes, each times the span and a weight of at most 4/27.
    let overshoot =
        if channel.interpolation == Interpolation::Cubic { longest_s / 3.0 } else { 0.0 };
    greatest(&channel.values) * (1.0 + overshoot)
}

/// The most that all of the targets add to any vector, at weights of 1.
fn most_change(rigging: &Rigging) -> f64 {
    let longest =
        |it: &Morph| greatest(&[it.position, it.normal, it.tangent].map(|it| wide(&it).length()));
    let targets = rigging.morphs.chunks(rigging.influences.len());
    targets.map(|target| target.iter().map(longest).fold(0.0, f64::max)).sum()
}

fn greatest(numbers: &[f64]) -> f64 {
    numbers.iter().map(|number| number.abs()).fold(0.0, f64::max)
}
