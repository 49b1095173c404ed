//! What there is to bake in a scene.

use std::sync::Arc;

use glam::DVec3;
use twinpass_scene::Scene;
use twinpass_scene::animation::{Node, Part, Rig, Shape};

use super::{BakeError, Defect};

/// A rig to bake.
#[derive(Clone, Debug)]
pub struct Subject {
    /// What its character, and any message about it, is called.
    pub name: String,
    /// Its parts, skeletons and clips.
    pub rig: Arc<Rig>,
}

impl Subject {
    /// The whole of an imported model: its figure, with whatever stands still beside it.
    pub fn model(name: String, scene: &Scene) -> Self {
        let Some(figure) = scene.figures.first() else {
            return Self { name, rig: Arc::default() };
        };
        let (mut rig, figure_from_world) = (figure.rig.clone(), figure.world_from_model.inverse());
        for object in &scene.objects {
            let Rig { nodes, parts, .. } = Arc::make_mut(&mut rig);
            let shape = Arc::new(Shape::new(object.mesh.clone(), None));
            let material = object.material.clone();
            parts.push(Part { node: nodes.len(), skeleton: None, shape, material });
            let matrix = figure_from_world * object.world_from_model;
            nodes.push(Node { matrix, ..Node::new(None, DVec3::ZERO) });
        }
        Self { name, rig }
    }

    /// The rigs that a scene's crowds were baked from, each once.
    pub fn cast(scene: &Scene) -> Vec<Self> {
        let mut cast: Vec<Self> = Vec::new();
        for character in scene.crowds.iter().map(|crowd| &crowd.character) {
            let rig = character.provenance.as_ref().map(|provenance| &provenance.rig);
            if let Some(rig) = rig.filter(|rig| !cast.iter().any(|it| Arc::ptr_eq(&it.rig, rig))) {
                cast.push(Self { name: character.name.clone(), rig: rig.clone() });
            }
        }
        cast
    }

    /// `result`, with any defect laid at this subject's door.
    pub(super) fn tried<T>(&self, result: Result<T, impl Into<Defect>>) -> Result<T, BakeError> {
        result.map_err(|it| BakeError::Subject { name: self.name.clone(), defect: it.into() })
    }
}
