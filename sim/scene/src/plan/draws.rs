//! Turns the shapes that a sight has chosen into draws, instances and skins.

use std::collections::HashMap;

use glam::DVec3;
use twinpass_frame::uniforms::{Object, PATCH_VERTICES, Patch};
use twinpass_frame::{Deform, Draw, Skin};

use super::shape::{Motion, Shape};

/// A shape, as one sight draws it.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub shape: &'a Shape<'a>,
    pub level: usize,
    /// What its instance is placed relative to.
    pub origin: DVec3,
}

impl Choice<'_> {
    /// Choices with the same key can share a draw. Opaque ones are drawn in this order.
    pub fn key(&self) -> (u32, usize, bool) {
        (self.shape.batch, self.level, self.shape.is_mirrored())
    }
}

/// What all of a frame's draws share.
#[derive(Default)]
pub(super) struct Instances {
    pub objects: Vec<Object>,
    pub skins: Vec<Skin>,
    pub patches: Vec<Patch>,
    /// The first skinned or raised vertex of each id and level. Panes and cascades share it.
    skinned: HashMap<(u32, usize), u32>,
}

impl Instances {
    /// Draws `choices` in their order: a run at a time, or else one at a time.
    pub fn draws(&mut self, choices: &[Choice], instancing: bool) -> Vec<Draw> {
        self.objects.reserve(choices.len());
        let runs = choices.chunk_by(|a, b| instancing && a.key() == b.key());
        runs.map(|run| self.draw(run)).collect()
    }

    fn draw(&mut self, run: &[Choice]) -> Draw {
        let (Choice { shape, level, .. }, first) = (run[0], self.objects.len() as u32);
        for &Choice { shape, level, origin } in run {
            let mut object = shape.instance(level, origin);
            if let Some(first_vertex) = self.skin(shape, level).or_else(|| self.patch(shape)) {
                object.first = [first_vertex, 0];
            }
            self.objects.push(object);
        }
        Draw {
            mesh: shape.detail.levels[level].mesh.clone(),
            material: shape.material.clone(),
            deform: shape.detail.levels[level].deform.clone(),
            objects: first..self.objects.len() as u32,
            mirrored: shape.is_mirrored(),
        }
    }

    /// Where the terrain pass leaves its vertices, if it is a tile.
    fn patch(&mut self, shape: &Shape) -> Option<u32> {
        let tile = shape.tile()?;
        Some(*self.skinned.entry((shape.id, 0)).or_insert_with(|| {
            self.patches.push(tile.id.patch());
            (self.patches.len() as u32 - 1) * PATCH_VERTICES
        }))
    }

    /// Where the skinning pass leaves this level's vertices, if it is one that needs it.
    fn skin(&mut self, shape: &Shape, level: usize) -> Option<u32> {
        let (mesh, deform) = (&shape.detail.levels[level].mesh, &shape.detail.levels[level].deform);
        let (Motion::Posed { bones, morph_weights }, Deform::Skinned(_)) = (&shape.motion, deform)
        else {
            return None;
        };
        Some(*self.skinned.entry((shape.id, level)).or_insert_with(|| {
            let first_vertex =
                self.skins.last().map_or(0, |it| it.first_vertex + it.mesh.positions.len() as u32);
            self.skins.push(Skin {
                id: shape.id,
                mesh: mesh.clone(),
                deform: deform.clone(),
                first_vertex,
                bones: bones.clone(),
                morph_weights: morph_weights.clone(),
                first: [0; 2],
                blend: 0.0,
                is_earlier: false,
            });
            first_vertex
        }))
    }
}
