//! What a document asks for that isn't drawn: a refusal if it can't be done without, and
//! otherwise a warning.

use std::collections::{BTreeMap, BTreeSet};

use super::error::{Defect, Result, printable};
use super::nodes::shown_scene;
use super::schema::{Document, Element, Id, List};

/// The extensions that a file may require.
const KNOWN_EXTENSIONS: [&str; 8] = [
    "EXT_meshopt_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

pub fn check_required_extensions(document: &Document) -> Result<()> {
    let names: Vec<_> = unknown(&document.extensions_required).collect();
    if !names.is_empty() {
        return Err(Defect::RequiredExtension(names.join(" and ")).into());
    }
    Ok(())
}

/// The warnings that can be given without reading any mesh.
pub fn warnings(document: &Document) -> Vec<String> {
    let scenes = &document.scenes;
    let hidden = scenes.ids().filter(|&scene| Some(scene) != shown_scene(document));
    let hidden = about("only one scene is drawn, so these are not", scenes, hidden);
    let extensions = unknown(&document.extensions_used)
        .map(|name| format!("the optional extension {name} is ignored"));
    hidden.into_iter().chain(extensions).collect()
}

/// Warnings about the elements of one list, gathered so that each topic is raised once.
#[derive(Default)]
pub struct Topics(BTreeMap<String, BTreeSet<Id>>);

impl Topics {
    pub fn note(&mut self, topic: impl Into<String>, id: Id) {
        self.0.entry(topic.into()).or_default().insert(id);
    }

    pub fn warnings<T: Element>(&self, list: &List<T>) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|(topic, ids)| about(topic, list, ids.iter().copied()))
    }
}

/// One warning for all of `ids`, if there are any, that names the first few.
fn about<T: Element>(
    topic: &str,
    list: &List<T>,
    ids: impl IntoIterator<Item = Id>,
) -> Option<String> {
    const MOST_NAMED: usize = 5;
    let mut ids = ids.into_iter().fuse();
    let named: Vec<_> = ids.by_ref().take(MOST_NAMED).map(|id| list.label(id)).collect();
    match (named.join(", "), ids.count()) {
        (names, _) if names.is_empty() => None,
        (names, 0) => Some(format!("{topic}: {names}")),
        (names, more) => Some(format!("{topic}: {names} and {more} more")),
    }
}

fn unknown(names: &[String]) -> impl Iterator<Item = String> {
    let names: BTreeSet<_> = names.iter().map(String::as_str).collect();
    names.into_iter().filter(|name| !KNOWN_EXTENSIONS.contains(name)).map(printable)
}
