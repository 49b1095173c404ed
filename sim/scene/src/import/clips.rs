//! Reads animations.

use std::collections::BTreeSet;

use glam::{DAffine3, DVec4};

use super::accessor::Accessors;
use super::error::{Result, Within, printable, refuse};
use super::limits;
use super::nodes::Tree;
use super::omissions::Topics;
use super::schema::{self, Animation, Document, Keys};
use crate::animation::{Channel, Clip, Interpolation, Node, Property};

/// Every animation, and the warnings about them.
pub fn read(
    document: &Document,
    tree: &mut Tree,
    accessors: &mut Accessors,
) -> Result<(Vec<Clip>, Topics)> {
    check_size(document)?;
    let (mut clips, mut topics, mut names) = (Vec::new(), Topics::default(), BTreeSet::new());
    for (id, animation) in document.animations.entries() {
        let mut channels = Vec::new();
        for (index, given) in animation.channels.iter().enumerate() {
            let channel = channel(document, animation, given, tree, accessors)
                .within(|| format!("{}, channel {index}", document.animations.label(id)))?;
            if channel.is_none() {
                topics.note("a channel that moves no node or morph target is left out", id);
            }
            channels.extend(channel);
        }
        // A clip whose name is missing or taken could not be asked for.
        let name = animation.name.as_deref().map(printable);
        let name = name.filter(|name| !name.is_empty() && names.insert(name.clone()));
        clips.push(Clip { name: name.unwrap_or_else(|| id.0.to_string()), channels });
    }
    Ok((clips, topics))
}

/// Any number of channels may share one long sampler, so the counts are totalled first.
fn check_size(document: &Document) -> Result<()> {
    limits::CLIPS.check(document.animations.len())?;
    let numbers = |id| {
        let accessor: &schema::Accessor = &document.accessors[id];
        accessor.count.0.saturating_mul(if accessor.shape == "SCALAR" { 1 } else { 4 })
    };
    let samplers = (document.animations.iter())
        .flat_map(|it| it.channels.iter().map(|channel| &it.samplers[channel.sampler]));
    let accessors = samplers.flat_map(|keys| [keys.input, keys.output]);
    limits::KEY_NUMBERS.check(accessors.map(numbers).fold(0, usize::saturating_add))
}

fn channel(
    document: &Document,
    animation: &Animation,
    given: &schema::Channel,
    tree: &mut Tree,
    accessors: &mut Accessors,
) -> Result<Option<Channel>> {
    let Some(id) = given.target.node else { return Ok(None) };
    let node = tree.number(id);
    let targets = tree.nodes[node].morph_weights.len();
    let property = match given.target.path.as_str() {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" if targets > 0 => Property::MorphWeights,
        "weights" | "pointer" => return Ok(None),
        other => refuse!(
            "its path is \"{}\", and must be translation, rotation, scale or weights",
            printable(other)
        ),
    };
    if property != Property::MorphWeights {
        take_apart(&mut tree.nodes[node]).within(|| document.nodes.label(id))?;
    }
    let keys = &animation.samplers[given.sampler];
    let channel = sampled(keys, node, property, targets, accessors);
    channel.map(Some).within(|| animation.samplers.label(given.sampler))
}

/// glTF forbids a matrix on an animated node. Some exporters write one all the same.
fn take_apart(node: &mut Node) -> Result<()> {
    if node.matrix != DAffine3::IDENTITY {
        let (scale, rotation, translation) = node.matrix.to_scale_rotation_translation();
        if !(scale.recip().is_finite() && rotation.normalize().is_normalized()) {
            refuse!("it is animated, so it needs a translation, rotation and scale, not a matrix");
        }
        (node.scale, node.rotation, node.translation) = (scale, rotation.normalize(), translation);
        node.matrix = DAffine3::IDENTITY;
    }
    Ok(())
}

fn sampled(
    keys: &Keys,
    node: usize,
    property: Property,
    targets: usize,
    accessors: &mut Accessors,
) -> Result<Channel> {
    let times = accessors.floats(keys.input, &["SCALAR"]).within(|| "input")?;
    if times.count() == 0 {
        refuse!("it has no keys");
    }
    if let Some(key) = times.all().windows(2).position(|pair| pair[1] < pair[0]) {
        refuse!("key {} is earlier than key {key}; its input must list times in order", key + 1);
    }
    let (interpolation, per_key) = match keys.interpolation {
        schema::Interpolation::Step => (Interpolation::Step, 1),
        schema::Interpolation::Linear => (Interpolation::Linear, 1),
        schema::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let (shape, per_value, is_fraction) = match property {
        Property::Translation | Property::Scale => ("VEC3", 1, false),
        Property::Rotation => ("VEC4", 1, true),
        Property::MorphWeights => ("SCALAR", targets, true),
    };
    let output = accessors.floats(keys.output, &[shape]).within(|| "output")?;
    let (keys, count) = (times.count(), output.count());
    let needed = keys.saturating_mul(per_key * per_value);
    if count != needed {
        refuse!("its {keys} keys need an output with a count of {needed}, and it has {count}");
    }

    accessors.budget.spend(keys + output.all().len(), size_of::<f64>())?;
    let unit = if is_fraction { output.full_scale.into() } else { 1.0 };
    let values: Vec<f64> = output.all().iter().map(|&it| f64::from(it) / unit).collect();
    if property == Property::Rotation {
        let mut rotations = values.chunks(4).skip(per_key / 2).step_by(per_key);
        if let Some(key) = rotations.position(|it| DVec4::from_slice(it) == DVec4::ZERO) {
            refuse!("the rotation of key {key} has no length; no rotation is written [0, 0, 0, 1]");
        }
    }
    let times_s = times.all().iter().map(|&it| it.into()).collect();
    Ok(Channel { node, property, interpolation, times_s, values })
}
