//! Finds what is stretched or sheared, which smears its textures and its patterns.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};
use serde::Serialize;

use super::inventory::Inventory;

/// Exporters round a uniform scale unevenly, by far less than this, and nobody sees this much.
const LEAST_RATIO: f64 = 1.01;
/// The cosine between two axes from which they count as askew: about half a degree.
const LEAST_SKEW: f64 = 0.01;

/// The instances of one mesh that aren't scaled alike in every direction.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Stretched {
    pub mesh: String,
    pub instances: u64,
    /// The greatest stretch over the least, in the worst of them. Infinite if that is flattened.
    pub ratio: f64,
    /// The lengths of that one's axes.
    pub scale: [f64; 3],
    /// Whether those aren't at right angles, as when a turned child's parent is stretched.
    pub sheared: bool,
    pub position: [f64; 3],
}

/// The worst first.
pub(super) fn find(inventory: &Inventory) -> Vec<Stretched> {
    let mut found = BTreeMap::<usize, Stretched>::new();
    for placed in &inventory.placed {
        let (matrix, mesh) = (placed.world_from_model.matrix3, placed.batch[0]);
        let stretches = stretches(matrix);
        let ratio = stretches.max_element() / stretches.min_element();
        // A scale of zero hides a thing, and its ratio is no number.
        if ratio.is_nan() || ratio < LEAST_RATIO {
            continue;
        }
        let axes = [0, 1, 2].map(|axis| matrix.col(axis));
        let cosine = |a: DVec3, b: DVec3| a.normalize_or_zero().dot(b.normalize_or_zero());
        let this = Stretched {
            mesh: inventory.label(mesh),
            instances: 0,
            ratio,
            scale: axes.map(DVec3::length),
            sheared: (0..3).any(|it| cosine(axes[it], axes[(it + 1) % 3]).abs() > LEAST_SKEW),
            position: placed.position(),
        };
        let worst = found.entry(mesh).or_insert_with(|| this.clone());
        let instances = worst.instances + placed.count;
        if ratio > worst.ratio {
            *worst = this;
        }
        worst.instances = instances;
    }
    let mut found = Vec::from_iter(found.into_values());
    found.sort_by(|a, b| b.ratio.total_cmp(&a.ratio));
    found
}

/// The singular values, by Hestenes' method: pairs of columns are turned until all are at right
/// angles. A shear can leave every axis its length, so those lengths alone would miss it.
pub(super) fn stretches(matrix: DMat3) -> DVec3 {
    // Each sweep squares the error.
    const SWEEPS: usize = 6;
    let mut columns = [0, 1, 2].map(|axis| matrix.col(axis));
    for (first, second) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(3 * SWEEPS) {
        let (a, b) = (columns[first], columns[second]);
        if a.dot(b).abs() > 1e-12 * a.length() * b.length() {
            let cotangent = (b.length_squared() - a.length_squared()) / (2.0 * a.dot(b));
            let tangent = cotangent.signum() / (cotangent.abs() + libm::hypot(1.0, cotangent));
            let cosine = 1.0 / libm::hypot(1.0, tangent);
            columns[first] = (a - b * tangent) * cosine;
            columns[second] = (b + a * tangent) * cosine;
        }
    }
    columns.map(DVec3::length).into()
}
