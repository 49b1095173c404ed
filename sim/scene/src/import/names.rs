//! What a file calls the assets that were made of it. One with no name is known by its number.

use std::collections::BTreeMap;
use std::sync::Arc;

use twinpass_frame::Material;

use super::error::printable;
use super::files::inline_data;
use super::images::Textures;
use super::nodes::Tree;
use super::schema::{Document, Id};
use crate::Names;
use crate::animation::Part;

pub fn gather(
    document: &Document,
    tree: &Tree,
    parts: &[Part],
    materials: &BTreeMap<Option<Id>, Arc<Material>>,
    textures: &Textures,
) -> Names {
    let mut names = Names::default();
    for primitives in parts.chunk_by(|one, next| one.node == next.node) {
        let node = &document.nodes[tree.ids[primitives[0].node]];
        let Some(id) = node.mesh else { continue };
        let name = first(&[document.meshes[id].name.as_deref(), node.name.as_deref()], "mesh", id);
        for (number, part) in primitives.iter().enumerate() {
            let which = if primitives.len() > 1 { format!("[{number}]") } else { String::new() };
            names.give(part.shape.mesh(), &format!("{name}{which}"));
        }
    }
    for (id, material) in materials {
        let name = id.map(|id| first(&[document.materials[id].name.as_deref()], "material", id));
        names.give(material, name.as_deref().unwrap_or("default material"));
    }
    for (picture, texture) in textures {
        let image = &document.images[picture.image];
        let file = image.uri.as_deref().filter(|uri| inline_data(uri).is_none());
        names.give(texture, &first(&[file, image.name.as_deref()], "image", picture.image));
    }
    names
}

fn first(given: &[Option<&str>], kind: &str, id: Id) -> String {
    let name = given.iter().flatten().find(|name| !name.trim().is_empty());
    name.map_or_else(|| format!("{kind} {}", id.0), |name| printable(name))
}
