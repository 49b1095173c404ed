//! Reads glTF 2.0 and GLB.
//!
//! Everything that can refuse a file cheaply runs before the slow steps, which are making tangents
//! and decoding pictures. Sizes are checked against the [`limits`] before memory is taken.

mod accessor;
mod buffers;
mod compression;
mod container;
mod error;
mod files;
mod framing;
mod images;
mod limits;
mod material;
mod nodes;
mod omissions;
mod parts;
mod primitive;
mod schema;
mod skin;
mod surface;
mod tangents;
mod validate;

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

pub use error::{Defect, ImportError};

use self::accessor::Accessors;
use self::error::{Result, Within};
use self::files::Folder;
use self::images::Images;
use self::limits::Budget;
use self::material::Materials;
use self::nodes::Tree;
use self::parts::Parts;
use crate::{Daylight, Object, Scene};

/// A model file, as a scene.
#[derive(Clone, Debug)]
pub struct Imported {
    /// One object for each primitive of each node, and four cameras around them.
    pub scene: Scene,
    /// What the file holds that the scene doesn't show, each named once.
    pub warnings: Vec<String>,
}

/// Reads the glTF 2.0 or GLB file at `path`, and the local files that it refers to.
///
/// # Errors
/// If a file is missing or malformed, needs an extension that isn't read, or is over a limit.
pub fn import(path: &Path) -> Result<Imported, ImportError> {
    read(path).map_err(|refusal| refusal.of_file(path))
}

fn read(path: &Path) -> Result<Imported> {
    let mut budget = Budget::default();
    let file = files::read(path, &mut budget, container::check_opening)?;
    let (document, binary_chunk) = container::open(&file)?;
    omissions::check_required_extensions(&document)?;
    validate::check(&document)?;
    let tree = Tree::new(&document)?;

    let folder = Folder::holding(path);
    let buffers = buffers::load(&document, binary_chunk, &folder, &mut budget)?;
    let views = buffers::views(&document, &buffers, &mut budget)?;
    let images = Images::locate(&document, &views, &folder)?;

    let mut materials = Materials::new(&document);
    let accessors = Accessors::new(&document, &views, &mut budget);
    let Parts { surfaces, placements, topics } =
        Parts::gather(&document, &tree, accessors, &mut materials)?;
    let mut warnings = omissions::warnings(&document);
    warnings.extend(topics.warnings(&document.meshes).chain(materials.warnings()));

    let textures = images.decode(&materials.pictures(), &mut budget)?;
    let materials = materials.finish(&textures);
    let meshes: Vec<_> = surfaces
        .into_par_iter()
        .map(|(label, surface)| surface.into_mesh().map(Arc::new).within(|| label))
        .collect();
    // Gathered in order, so that which error is reported doesn't depend on the threads.
    let meshes = meshes.into_iter().collect::<Result<Vec<_>>>()?;

    let objects: Vec<_> = placements
        .iter()
        .map(|placement| {
            let (mesh, material) = (&meshes[placement.surface], &materials[&placement.material]);
            Object::new(mesh.clone(), material.clone(), placement.world_from_model)
        })
        .collect();
    if objects.is_empty() {
        warnings.push("the scene has no triangles, so only the sky is drawn".into());
    }
    let cameras = framing::cameras(&objects);
    Ok(Imported { scene: Scene { objects, cameras, daylight: Daylight::default() }, warnings })
}
