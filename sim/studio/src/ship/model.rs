//! Names for a model's nodes, and the points of its objects.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3};
use twinpass_scene::{Object, Piece};

/// A name for each piece that no other has. One that the file doesn't name is `part`.
pub fn names(pieces: &[Piece]) -> Vec<String> {
    unique(pieces.iter().map(|piece| piece.name.as_deref().unwrap_or("part").into()).collect())
}

/// `names`, with `-2`, `-3` and so on after each that repeats an earlier one.
pub fn unique(names: Vec<String>) -> Vec<String> {
    let (mut taken, mut counts) = (BTreeSet::from_iter(names.clone()), BTreeMap::new());
    let distinct = |name: String| {
        let count = counts.entry(name.clone()).or_insert(0);
        *count += 1;
        if *count == 1 {
            return name;
        }
        while !taken.insert(format!("{name}-{count}")) {
            *count += 1;
        }
        format!("{name}-{count}")
    };
    names.into_iter().map(distinct).collect()
}

/// Every vertex of `objects`, where it stands.
pub fn points<'a>(objects: impl IntoIterator<Item = &'a Object>) -> impl Iterator<Item = DVec3> {
    objects.into_iter().flat_map(|object| {
        let placed = |&it| object.world_from_model.transform_point3(Vec3::from(it).as_dvec3());
        object.mesh.positions.iter().map(placed)
    })
}

/// How many triangles `objects` have between them.
pub fn triangles<'a>(objects: impl IntoIterator<Item = &'a Object>) -> usize {
    objects.into_iter().map(|object| object.mesh.indices.len() / 3).sum()
}
