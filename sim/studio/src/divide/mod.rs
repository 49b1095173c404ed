//! Divides a painted model into the parts of a split copy of it, which may have another pose,
//! scale and set of triangles. `docs/studio.md` describes the method.
//!
//! Inside this module, lengths are in *radii*: each model is moved to its centre and scaled so
//! that the root mean square distance of its surface from there is 1. A ship is 3 to 4 radii long.

mod agreement;
mod clean;
mod error;
mod fit;
mod label;
mod model;
mod neighbours;
mod pose;
mod round;
mod search;
mod surface;
mod symmetry;

use glam::{DAffine3, Vec3};

pub use error::{Mismatch, Side};

use self::label::Labeller;
use self::model::Model;
use self::neighbours::Neighbours;

/// Gives each triangle of `painted` one of the parts of `split`. The result is the same at any
/// thread count. A part that no painted triangle lies near gets none.
///
/// # Errors
/// If either has no surface, or no pose of one lays it on the other.
pub fn divide(
    painted: &Soup,
    split: &Soup,
    part_of_split_triangle: &[u32],
) -> Result<Division, Mismatch> {
    let (parts, triangles) = (part_of_split_triangle.len(), split.triangles.len());
    if parts != triangles {
        return Err(Mismatch::PartCount { parts, triangles });
    }
    let (painted, split) =
        rayon::join(|| Model::new(painted, Side::Painted), || Model::new(split, Side::Split));
    let (painted, split) = (painted?, split?);

    let fit = search::align(&painted, &split);
    let median_share = agreement::judge(&painted, &split, &fit)?;
    let labeller = Labeller::new(&painted.surface, &split.surface, part_of_split_triangle, &fit);
    let (mut parts, neighbours) =
        rayon::join(|| labeller.nearest_parts(), || Neighbours::new(&painted.surface));
    clean::clean(&mut parts, &painted.surface, &neighbours, &labeller);

    let painted_from_split =
        painted.radii_from_model.inverse() * fit.pose.affine() * split.radii_from_model;
    Ok(Division { painted_from_split, parts, median_share })
}

/// Triangles as a model file gives them: they needn't share their vertices, or close.
#[derive(Clone, Debug, Default)]
pub struct Soup {
    /// The vertices.
    pub positions: Vec<Vec3>,
    /// Three indices into those for each.
    pub triangles: Vec<[u32; 3]>,
}

/// A painted model, in parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Division {
    /// Lays the split model on the painted one, by one scale, a rotation and a translation.
    pub painted_from_split: DAffine3,
    /// The part of each painted triangle.
    pub parts: Vec<u32>,
    /// The median distance from the painted surface to the split one, as a share of the painted
    /// model's length: its greatest extent along any of its principal axes.
    pub median_share: f64,
}
