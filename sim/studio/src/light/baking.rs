//! A finished bake, and giving it to its scene.

use std::sync::Arc;

use twinpass_frame::{BakedMaps, Mesh};
use twinpass_scene::Scene;
use twinpass_scene::baked::{BakedLight, ProbeGrid, Role, SunFrame};

use super::fingerprint::{Fingerprint, Stale};

/// A scene's baked light: all that a `.light` file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Baking {
    pub(super) fingerprint: Fingerprint,
    /// One for each object that the scene had.
    pub(super) placings: Vec<Placing>,
    pub(super) unwrappings: Vec<Unwrapping>,
    pub(super) maps: Arc<BakedMaps>,
    pub(super) grid: ProbeGrid,
    pub(super) sun: SunFrame,
    pub(super) penumbra_m: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    pub role: Role,
    /// With none, the object keeps its mesh.
    pub unwrapping: Option<usize>,
}

/// A mesh, cut along its charts' edges.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unwrapping {
    /// For each vertex, the one of the old mesh that it copies.
    pub sources: Vec<u32>,
    /// Its new second coordinates.
    pub uv: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

impl Baking {
    /// The lightmap, the probes and the sun map.
    pub fn maps(&self) -> &BakedMaps {
        &self.maps
    }

    /// Lights `scene`. An object with a lightmap loses its lighter levels, and gets a mesh that is
    /// cut along its charts unless its own coordinates serve. Objects added afterwards may move.
    ///
    /// # Errors
    /// If anything that the bake read has changed. The scene is then as it was.
    pub fn apply(&self, scene: &mut Scene) -> Result<(), Stale> {
        self.fingerprint.check(scene)?;
        let mut meshes = vec![None; self.unwrappings.len()];
        for (object, placing) in scene.objects.iter().zip(&self.placings) {
            if let Some(at) = placing.unwrapping.filter(|&at| meshes[at].is_none()) {
                let mesh = self.unwrappings[at].cut(&object.mesh).ok_or_else(Stale::geometry)?;
                meshes[at] = Some(Arc::new(mesh));
            }
        }
        for (object, placing) in scene.objects.iter_mut().zip(&self.placings) {
            if let Some(mesh) = placing.unwrapping.and_then(|at| meshes[at].clone()) {
                object.mesh = mesh;
            }
            if matches!(placing.role, Role::Mapped(_)) {
                object.detail = None;
            }
        }
        // A simulation adds its own objects after these, and those move.
        let roles = self.placings.iter().take(scene.objects.len()).map(|it| it.role).collect();
        let Self { grid, sun, penumbra_m, .. } = *self;
        let maps = self.maps.clone();
        scene.baked = Some(Arc::new(BakedLight { roles, maps, grid, sun, penumbra_m }));
        Ok(())
    }
}

impl Unwrapping {
    /// None if `mesh` lacks a vertex that it copies.
    fn cut(&self, mesh: &Mesh) -> Option<Mesh> {
        let mut cut = Mesh { indices: self.indices.clone(), ..Mesh::default() };
        for (&source, &uv) in self.sources.iter().zip(&self.uv) {
            let mut attributes = *mesh.attributes.get(source as usize)?;
            attributes.uv[1] = uv;
            cut.positions.push(mesh.positions[source as usize]);
            cut.attributes.push(attributes);
        }
        Some(cut)
    }
}
