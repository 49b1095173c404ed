//! Checks that the nodes form trees, and places them in the world. Nothing here recurses, so a
//! tree may be of any depth.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::error::{Defect, Result, Within, finite, refuse};
use super::limits::{self, REACH_M};
use super::schema::{Document, Id, List, Node, numbers};
use crate::animation;

/// A document's nodes, numbered as a rig's are: each after its parent.
pub struct Tree {
    pub nodes: Vec<animation::Node>,
    /// Where each is at rest.
    pub world_from_node: Vec<DAffine3>,
    /// Which of the file's nodes each is.
    pub ids: Vec<Id>,
    /// The other way round.
    numbers: Vec<usize>,
    /// The nodes of the scene to draw, parents first and otherwise in the file's order.
    pub shown: Vec<Id>,
}

impl Tree {
    pub fn new(document: &Document) -> Result<Self> {
        let nodes = &document.nodes;
        check_acyclic(nodes)?;
        let parents = parents(nodes)?;
        let roots: Vec<Id> = nodes.ids().filter(|id| parents[id.0].is_none()).collect();
        let targets: Vec<_> = document.meshes.iter().map(|mesh| mesh.morph_targets()).collect();
        let targets = |node: &Node| node.mesh.map_or(0, |mesh| targets[mesh.0]);
        limits::MORPH_WEIGHTS.check(nodes.iter().map(|it| targets(it) as u64).sum::<u64>())?;

        let tops = shown_scene(document).map_or(&roots, |scene| &document.scenes[scene].nodes);
        let mut tree = Self {
            nodes: Vec::new(),
            world_from_node: Vec::new(),
            ids: descendants(nodes, &roots),
            numbers: vec![0; nodes.len()],
            shown: descendants(nodes, tops),
        };
        for id in tree.ids.clone() {
            let (node, parent) = (&nodes[id], parents[id.0].map(|it| tree.number(it)));
            tree.numbers[id.0] = tree.nodes.len();
            tree.push(document, node, parent, targets(node)).within(|| nodes.label(id))?;
        }
        Ok(tree)
    }

    /// The place in [`nodes`](Self::nodes) of one of the file's.
    pub fn number(&self, node: Id) -> usize {
        self.numbers[node.0]
    }

    fn push(
        &mut self,
        document: &Document,
        given: &Node,
        parent: Option<usize>,
        targets: usize,
    ) -> Result<()> {
        let morph_weights = morph_weights(document, given, targets)?;
        let node = animation::Node { parent, morph_weights, ..transform(given)? };
        let world_from_parent = parent.map_or(DAffine3::IDENTITY, |it| self.world_from_node[it]);
        let world_from_node = world_from_parent * node.parent_from_node();
        check_reach(world_from_node.to_cols_array(), "its transform in the world")?;
        self.nodes.push(node);
        self.world_from_node.push(world_from_node);
        Ok(())
    }
}

/// A file with no nodes is a library of meshes. This gives each of those a node at the origin.
pub fn furnish(document: &mut Document) {
    if document.nodes.is_empty() {
        let alone = |mesh| Node { mesh: Some(mesh), ..Node::default() };
        document.nodes = document.meshes.ids().map(alone).collect();
        let ids: Vec<_> = document.nodes.ids().collect();
        if let Some(scene) = shown_scene(document) {
            document.scenes[scene].nodes = ids;
        }
    }
}

/// The default scene, or else the first. With no scene at all, every tree is drawn.
pub fn shown_scene(document: &Document) -> Option<Id> {
    document.scene.or(document.scenes.ids().next())
}

/// Refuses coordinates or scales that the passes couldn't compute with.
pub fn check_reach(numbers: impl IntoIterator<Item = f64>, what: &str) -> Result<()> {
    match numbers.into_iter().find(|number| number.is_nan() || number.abs() > REACH_M) {
        Some(number) => refuse!(
            "{what} reaches {number:e}, and past {REACH_M:e} lengths overflow 32-bit floats; \
             scale the model down"
        ),
        None => Ok(()),
    }
}

/// A depth-first search from every node, so that a cycle is found whether or not a scene holds it.
fn check_acyclic(nodes: &List<Node>) -> Result<()> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        Due,
        Open,
        Done,
    }
    let mut visits = vec![Visit::Due; nodes.len()];
    for start in nodes.ids() {
        if visits[start.0] == Visit::Done {
            continue;
        }
        let mut path = vec![(start, nodes[start].children.iter())];
        while let Some((id, children)) = path.last_mut() {
            visits[id.0] = Visit::Open;
            match children.next().map(|&child| (child, visits[child.0])) {
                Some((child, Visit::Due)) => path.push((child, nodes[child].children.iter())),
                Some((child, Visit::Open)) => {
                    return Err(Defect::Cycle).within(|| nodes.label(child));
                }
                Some((_, Visit::Done)) => {}
                None => {
                    visits[id.0] = Visit::Done;
                    path.pop();
                }
            }
        }
    }
    Ok(())
}

fn parents(nodes: &List<Node>) -> Result<Vec<Option<Id>>> {
    let mut parents = vec![None; nodes.len()];
    for (id, node) in nodes.entries() {
        for &child in &node.children {
            if let Some(first) = parents[child.0].replace(id).filter(|&first| first != id) {
                let defect = Defect::TwoParents(nodes.label(first), nodes.label(id));
                return Err(defect).within(|| nodes.label(child));
            }
        }
    }
    Ok(parents)
}

/// `tops` and all below them, once each: some exporters list children in the scene as well.
fn descendants(nodes: &List<Node>, tops: &[Id]) -> Vec<Id> {
    let (mut order, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    let mut stack: Vec<Id> = tops.iter().rev().copied().collect();
    while let Some(id) = stack.pop() {
        if !std::mem::replace(&mut seen[id.0], true) {
            order.push(id);
            stack.extend(nodes[id].children.iter().rev());
        }
    }
    order
}

/// The node's own weights, or else its mesh's, or else zeros.
fn morph_weights(document: &Document, node: &Node, targets: usize) -> Result<Vec<f64>> {
    // Some exporters write an empty list for none, or leave weights on a mesh that has no target.
    let of_mesh = node.mesh.and_then(|mesh| document.meshes[mesh].weights.as_ref());
    let given = node.weights.iter().chain(of_mesh).find(|it| !it.is_empty() && targets > 0);
    let Some(weights) = given else { return Ok(vec![0.0; targets]) };
    if weights.len() != targets {
        refuse!("its mesh has {targets} morph targets, but there are {} weights", weights.len());
    }
    weights.iter().map(|&weight| finite(weight, "a morph weight").map(f64::from)).collect()
}

/// A node with no parent, and with the transform that `node` has.
fn transform(node: &Node) -> Result<animation::Node> {
    let matrix = numbers(&node.matrix, "matrix", DMat4::IDENTITY.to_cols_array())?;
    let translation = DVec3::from(numbers(&node.translation, "translation", [0.0; 3])?);
    let rotation = DVec4::from(numbers(&node.rotation, "rotation", [0.0, 0.0, 0.0, 1.0])?);
    let scale = DVec3::from(numbers(&node.scale, "scale", [1.0; 3])?);

    // glTF allows one form or the other. Exporters that write both leave one of them idle.
    let matrix = DMat4::from_cols_array(&matrix);
    if matrix != DMat4::IDENTITY {
        if !matrix.row(3).abs_diff_eq(DVec4::W, 1e-4) {
            refuse!("its matrix must end in the row 0 0 0 1; glTF lists a matrix column by column");
        }
        let matrix = DAffine3::from_mat4(matrix);
        return Ok(animation::Node { matrix, ..animation::Node::new(None, DVec3::ZERO) });
    }
    let Some(rotation) = rotation.try_normalize() else {
        refuse!("its rotation has no length; no rotation is written [0, 0, 0, 1]");
    };
    let rotation = DQuat::from_vec4(rotation);
    Ok(animation::Node { rotation, scale, ..animation::Node::new(None, translation) })
}
