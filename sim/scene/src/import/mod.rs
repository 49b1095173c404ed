//! Reads glTF 2.0 and GLB.
//!
//! Everything that can refuse a file cheaply runs before the slow steps, which are making tangents
//! and decoding pictures. Sizes are checked against the [`limits`] before memory is taken.

mod accessor;
mod buffers;
mod clips;
mod compression;
mod container;
mod cube;
mod dirt;
mod error;
mod files;
mod framing;
mod images;
mod lights;
mod limits;
mod material;
mod names;
mod nodes;
mod omissions;
mod parts;
mod pieces;
mod plain;
mod primitive;
mod reach;
mod rigging;
mod schema;
mod still;
mod surface;
mod sweep;
mod tangents;
mod topology;
mod totals;
mod validate;
mod wires;

use std::path::Path;
use std::sync::Arc;

use glam::DAffine3;

pub use error::{Defect, ImportError};
pub use files::beside;
pub use pieces::{Piece, Pieces, import_pieces};
pub use plain::{import_picture, import_text};

use self::accessor::Accessors;
use self::error::Result;
use self::files::Folder;
use self::images::Images;
use self::limits::Budget;
use self::material::Materials;
use self::nodes::Tree;
use self::parts::Parts;
use self::schema::Document;
use self::sweep::Sweep;
use crate::animation::{Figure, Rig};
use crate::{Names, Scene, Shadows};

/// A model file, as a scene.
#[derive(Clone, Debug)]
pub struct Imported {
    /// An object for each primitive that never moves, one figure if any does, and four cameras.
    pub scene: Scene,
    /// What the file holds that the scene doesn't show, each named once.
    pub warnings: Vec<String>,
}

/// Reads the glTF 2.0 or GLB file at `path`, and the local files that it refers to.
///
/// # Errors
/// If a file is missing or malformed, needs an extension that isn't read, or is over a limit.
pub fn import(path: &Path) -> Result<Imported, ImportError> {
    import_for(path, Purpose::Drawing)
}

/// The same with no levels of detail, which take most of the time and the memory.
///
/// # Errors
/// As [`import`].
pub fn import_without_detail(path: &Path) -> Result<Imported, ImportError> {
    import_for(path, Purpose::Baking)
}

fn import_for(path: &Path, purpose: Purpose) -> Result<Imported, ImportError> {
    let Model { rig, names, mut warnings, .. } =
        read(path, purpose).map_err(|refusal| refusal.of_file(path))?;
    if rig.parts.is_empty() {
        warnings.push("the scene has no triangles, so only the sky is drawn".into());
    }
    Ok(Imported { scene: Scene { names: Arc::new(names), ..staged(rig, purpose) }, warnings })
}

/// `scene` with four cameras that each just see its objects and figures, and shadows to suit them.
pub fn framed(scene: Scene) -> Scene {
    let model = Sweep::of(&scene);
    let (cameras, anchor) = (framing::cameras(&model), model.anchor());
    Scene { cameras, anchor, shadows: Some(Shadows::for_model(model.bounds())), ..scene }
}

/// What a file is read for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The nodes of its scene, with levels of detail.
    Drawing,
    /// The same without them.
    Baking,
    /// Every node, as the file has it.
    Editing,
}

/// A file's contents, with its nodes still apart.
struct Model {
    rig: Rig,
    document: Document,
    /// Its nodes have moved to the rig.
    tree: Tree,
    names: Names,
    warnings: Vec<String>,
}

fn read(path: &Path, purpose: Purpose) -> Result<Model> {
    let mut budget = Budget::default();
    let file = files::read(path, &mut budget, container::check_opening)?;
    let (mut document, binary_chunk) = container::open(&file)?;
    omissions::check_required_extensions(&document)?;
    validate::check(&document)?;
    nodes::furnish(&mut document);
    let mut tree = Tree::new(&document)?;
    let lights = lights::read(&document, &tree)?;

    let folder = Folder::holding(path);
    let buffers = buffers::load(&document, binary_chunk, &folder, &mut budget)?;
    let views = buffers::views(&document, &buffers, &mut budget)?;
    let images = Images::locate(&document, &views, &folder)?;

    let mut materials = Materials::new(&document);
    let mut accessors = Accessors::new(&document, &views, &mut budget);
    let (clips, clip_topics) = clips::read(&document, &mut tree, &mut accessors)?;
    let mut parts = Parts::gather(&document, &tree, purpose, accessors, &mut materials)?;
    reach::check(&document, &tree, &clips, &parts)?;
    let mut warnings = omissions::warnings(&document);
    warnings.extend(parts.topics.warnings(&document.meshes).chain(materials.warnings()));
    warnings.extend(clip_topics.warnings(&document.animations));

    let textures = images.decode(&materials.pictures(), &mut budget)?;
    let skeletons = std::mem::take(&mut parts.skeletons);
    let materials = materials.finish(&textures);
    let parts = parts.finish(&materials, purpose)?;
    let names = names::gather(&document, &tree, &parts, &materials, &textures);
    let rig = Rig { nodes: std::mem::take(&mut tree.nodes), parts, skeletons, lights, clips };
    Ok(Model { rig, document, tree, names, warnings })
}

/// The scene that shows `rig`: lit, shadowed and framed.
fn staged(mut rig: Rig, purpose: Purpose) -> Scene {
    let has_lights = !rig.lights.is_empty();
    lights::expose(&mut rig);
    let (objects, lights) = still::take(&mut rig);
    let mut scene = Scene { objects, lights, ..Scene::default() };
    if has_lights {
        scene.daylight = lights::dusk(&mut scene.lights);
    }
    if !(rig.parts.is_empty() && rig.lights.is_empty()) {
        if purpose == Purpose::Drawing {
            rig.add_detail();
        }
        scene.figures.push(Figure::new(Arc::new(rig), DAffine3::IDENTITY));
    }
    if purpose == Purpose::Drawing {
        scene.add_detail();
    }
    framed(scene)
}
