//! Checks that the nodes form trees, and places them in the world. Nothing here recurses, so a
//! tree may be of any depth.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::error::{Defect, Result, Within, refuse};
use super::limits::REACH_M;
use super::schema::{Document, Id, List, Node, numbers};

/// A document's nodes, in the world.
pub struct Tree {
    world_from_node: Vec<DAffine3>,
    /// The nodes of the scene to draw, parents first and otherwise in the file's order.
    pub shown: Vec<Id>,
}

impl Tree {
    pub fn new(document: &Document) -> Result<Self> {
        let nodes = &document.nodes;
        check_acyclic(nodes)?;
        let parents = parents(nodes)?;
        let roots: Vec<Id> = nodes.ids().filter(|id| parents[id.0].is_none()).collect();

        let mut world_from_node = vec![DAffine3::IDENTITY; nodes.len()];
        for id in descendants(nodes, &roots) {
            let parent = parents[id.0].map_or(DAffine3::IDENTITY, |it| world_from_node[it.0]);
            world_from_node[id.0] = place(&nodes[id], parent).within(|| nodes.label(id))?;
        }
        let tops = shown_scene(document).map_or(&roots, |scene| &document.scenes[scene].nodes);
        Ok(Self { world_from_node, shown: descendants(nodes, tops) })
    }

    pub fn world_from(&self, node: Id) -> DAffine3 {
        self.world_from_node[node.0]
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

fn place(node: &Node, world_from_parent: DAffine3) -> Result<DAffine3> {
    let world_from_node = world_from_parent * parent_from_node(node)?;
    check_reach(world_from_node.to_cols_array(), "its transform in the world")?;
    Ok(world_from_node)
}

fn parent_from_node(node: &Node) -> Result<DAffine3> {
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
        return Ok(DAffine3::from_mat4(matrix));
    }
    let Some(rotation) = rotation.try_normalize() else {
        refuse!("its rotation has no length; no rotation is written [0, 0, 0, 1]");
    };
    Ok(DAffine3::from_scale_rotation_translation(scale, DQuat::from_vec4(rotation), translation))
}
