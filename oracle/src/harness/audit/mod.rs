//! Audits what targets are made of, without drawing them. `docs/audit.md` is the manual.

mod assets;
mod collision;
mod density;
mod inventory;
mod merging;
mod scales;
mod text;

use serde::Serialize;

pub use self::assets::AssetUse;
use self::collision::Collision;
use self::density::Densities;
use self::inventory::Inventory;
use self::merging::Candidate;
use self::scales::Stretched;
use super::{Settings, Target};
use crate::Error;

/// What an audit points out.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AuditOptions {
    /// How many times above or below the scene's median a texel density must be to be an outlier.
    pub density_factor: f64,
    /// The longest side of the box round a candidate for merging.
    pub merge_within_m: f64,
}

impl Default for AuditOptions {
    /// Two mip levels, and the size of a house with its garden.
    fn default() -> Self {
        Self { density_factor: 4.0, merge_within_m: 32.0 }
    }
}

/// The audit of one target. It serialises as an entry of `--json`'s `scenes`. It prints the head of
/// each list, or with `{:#}` the whole.
#[derive(Clone, Debug, Serialize)]
pub struct Audit {
    /// The built-in scene's name, or the file's path as it was given.
    pub name: String,
    /// Whether its collision geometry is as it was locked. Nothing else can fail.
    pub ok: bool,
    instances: u64,
    triangles: u64,
    non_uniform_scales: Vec<Stretched>,
    texel_density: Option<Densities>,
    merge_candidates: Vec<Candidate>,
    collision: Option<Collision>,
    warnings: Vec<String>,
}

/// Audits `target`, and adds what it is made of to `assets`. If its collision geometry has no lock
/// or differs from it, a new lock is proposed as any golden is.
///
/// # Errors
/// If an option is out of range, or the lock can't be read or is of a later version.
pub fn audit(
    target: &Target,
    settings: &Settings,
    options: AuditOptions,
    assets: &mut AssetUse,
) -> Result<Audit, Error> {
    let AuditOptions { density_factor, merge_within_m } = options;
    let bounded = [("density factor", density_factor, 1.0), ("merge size", merge_within_m, 0.0)];
    if let Some((what, value, least)) = bounded.iter().find(|it| !it.1.is_finite() || it.1 <= it.2)
    {
        return Err(Error::Usage(format!("the {what} is {value}, and must be above {least}")));
    }
    let (inventory, mut warnings) = (Inventory::of(target), target.warnings.clone());
    let collision = Collision::examine(target, settings, &mut warnings)?;
    assets.add(&target.name, &inventory);
    let placed = &inventory.placed;
    Ok(Audit {
        name: target.name.clone(),
        ok: collision.as_ref().is_none_or(Collision::holds),
        instances: placed.iter().map(|it| it.count).sum(),
        triangles: placed.iter().map(|it| it.count * it.triangles()).sum(),
        non_uniform_scales: scales::find(&inventory),
        texel_density: Densities::survey(&inventory, density_factor),
        merge_candidates: merging::find(&inventory, merge_within_m),
        collision,
        warnings,
    })
}
