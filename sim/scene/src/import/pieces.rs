//! A model node by node, for tools that take it apart.

use std::collections::BTreeSet;
use std::path::Path;

use super::schema::{Document, Id};
use super::{ImportError, Model, Purpose, read, still};
use crate::Object;

/// Reads every node of the file at `path` that has triangles, whether or not its scene shows it.
///
/// # Errors
/// As [`import`](super::import).
pub fn import_pieces(path: &Path) -> Result<Pieces, ImportError> {
    let Model { rig, document, tree, mut warnings, .. } =
        read(path, Purpose::Editing).map_err(|refusal| refusal.of_file(path))?;
    if !(rig.clips.is_empty() && rig.lights.is_empty()) {
        warnings.push("it is taken at rest, without any animations or lights".into());
    }
    let (rest, shown) = (rig.posture([]), BTreeSet::from_iter(tree.shown));
    let mut pieces = Vec::new();
    let mut parts = rig.parts.chunk_by(|one, next| one.node == next.node).peekable();
    // For each node, the nearest piece and the nearest name at or above it.
    let mut above: Vec<(Option<usize>, Option<&str>)> = Vec::new();
    for (number, (node, id)) in rig.nodes.iter().zip(tree.ids).enumerate() {
        let (mut piece, inherited) = node.parent.map_or((None, None), |parent| above[parent]);
        let name = name(&document, id).or(inherited);
        if let Some(own) = parts.next_if(|own| own[0].node == number) {
            let object = |part| Object { detail: None, ..still::object(&rig, part, &rest) };
            let (parent, is_shown) = (piece.replace(pieces.len()), shown.contains(&id));
            let (name, objects) = (name.map(String::from), own.iter().map(object).collect());
            pieces.push(Piece { name, parent, is_shown, objects });
        }
        above.push((piece, name));
    }
    Ok(Pieces { pieces, warnings })
}

/// A model file, node by node.
#[derive(Clone, Debug)]
pub struct Pieces {
    /// Each after its parent, and otherwise in the file's order.
    pub pieces: Vec<Piece>,
    /// What the file holds that they don't, each named once.
    pub warnings: Vec<String>,
}

/// A node that has triangles.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The node's, or else its mesh's, or else its nearest ancestor's. Others may have it too.
    pub name: Option<String>,
    /// The nearest piece above it.
    pub parent: Option<usize>,
    /// Whether it is in the scene that the file shows.
    pub is_shown: bool,
    /// One for each primitive, in the world and at rest, with no levels of detail.
    pub objects: Vec<Object>,
}

fn name(document: &Document, id: Id) -> Option<&str> {
    let node = &document.nodes[id];
    let of_mesh = node.mesh.and_then(|mesh| document.meshes[mesh].name.as_deref());
    node.name.as_deref().into_iter().chain(of_mesh).find(|name| !name.trim().is_empty())
}
