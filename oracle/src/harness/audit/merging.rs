//! Finds small static meshes that share a material and stand together, and so could be one draw.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use twinpass_scene::Bounds;

use super::inventory::Inventory;

/// A draw of more triangles than this is not dominated by the cost of making it, and is better
/// left with its own culling and levels of detail.
const MOST_TRIANGLES: u64 = 4096;

/// Meshes that could be joined.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Candidate {
    pub material: String,
    /// Each is a draw now, in every pass that it is in.
    pub meshes: Vec<String>,
    pub instances: u64,
    pub triangles: u64,
    pub centre: [f64; 3],
    pub size_m: [f64; 3],
}

/// Every instance of one mesh in one material. Instancing already makes them one draw, and that
/// goes only if all of them are merged.
struct Batch {
    mesh: usize,
    instances: u64,
    triangles: u64,
    bounds: Bounds,
    can_merge: bool,
}

/// Those that save most draws first. None is longer than `within_m`.
pub(super) fn find(inventory: &Inventory, within_m: f64) -> Vec<Candidate> {
    let (mesh_bounds, mut batches) = (inventory.mesh_bounds(), BTreeMap::new());
    for placed in &inventory.placed {
        let ([mesh, material], bounds) = (placed.batch, Bounds::EMPTY);
        let empty = Batch { mesh, instances: 0, triangles: 0, bounds, can_merge: true };
        let batch = batches.entry((material, mesh)).or_insert(empty);
        batch.instances += placed.count;
        batch.triangles += placed.count * placed.triangles();
        batch.bounds = batch.bounds.union(mesh_bounds[&mesh].transformed(placed.world_from_model));
        batch.can_merge &= placed.can_merge;
    }
    let mut by_material = BTreeMap::<_, Vec<_>>::new();
    for ((material, _), batch) in batches {
        let is_small = (1..=MOST_TRIANGLES).contains(&batch.triangles);
        if batch.can_merge && is_small && fits(batch.bounds, within_m) {
            by_material.entry(material).or_default().push(batch);
        }
    }

    let mut found = Vec::new();
    for (material, batches) in by_material {
        found.extend(neighbourhoods(batches, within_m).iter().map(|group| Candidate {
            material: inventory.label(material),
            meshes: group.iter().map(|it| inventory.label(it.mesh)).collect(),
            instances: group.iter().map(|it| it.instances).sum(),
            triangles: group.iter().map(|it| it.triangles).sum(),
            centre: round(group).centre().into(),
            size_m: (round(group).half_size() * 2.0).into(),
        }));
    }
    found.sort_by_key(|it| Reverse(it.meshes.len()));
    found
}

/// Halves the space that `batches` stand in until each part fits, and keeps the parts that have
/// several. A fixed grid would cut through whatever stands at the origin.
fn neighbourhoods(batches: Vec<Batch>, within_m: f64) -> Vec<Vec<Batch>> {
    let (mut groups, mut open) = (Vec::new(), vec![batches]);
    while let Some(group) = open.pop() {
        if group.len() < 2 {
            continue;
        }
        if fits(round(&group), within_m) {
            groups.push(group);
            continue;
        }
        let axis = round(&group).half_size().max_position();
        let middle = Bounds::of(group.iter().map(|it| it.bounds.centre())).centre()[axis];
        let (low, high): (Vec<_>, Vec<_>) =
            group.into_iter().partition(|it| it.bounds.centre()[axis] < middle);
        // Only rounding can leave boxes of one centre, each of which fits, too long together.
        if !low.is_empty() {
            open.extend([high, low]);
        }
    }
    groups
}

fn round(batches: &[Batch]) -> Bounds {
    batches.iter().map(|it| it.bounds).fold(Bounds::EMPTY, Bounds::union)
}

fn fits(bounds: Bounds, within_m: f64) -> bool {
    2.0 * bounds.half_size().max_element() <= within_m
}
