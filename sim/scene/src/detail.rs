//! Levels of detail, made by meshoptimizer.

use std::collections::HashMap;
use std::sync::Arc;

use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;
use twinpass_frame::{Deform, Mesh};

use crate::Scene;

/// The share of the triangles that each lighter level aims for.
const SHARES: [f32; 3] = [0.3, 0.1, 0.03];
/// The share that the light level aims for: 30,000 triangles of a ship's 300,000.
const LIGHT_SHARE: f32 = SHARES[1];
/// A mesh with fewer triangles costs less to draw than its levels would to keep apart.
const LEAST_TRIANGLES: usize = 256;
/// The farthest that a level may stray, as a share of the mesh's size.
const MOST_ERROR: f32 = 0.05;
/// A level must drop to this share of the one before to be worth a draw of its own.
const LEAST_GAIN: f32 = 0.8;

/// One shape at each of its levels of detail.
#[derive(Clone, Debug)]
pub struct Detail {
    /// The full mesh first, then ever lighter ones.
    pub levels: Vec<Level>,
    /// Which of them casts shadows.
    pub light: usize,
}

/// One level of detail.
#[derive(Clone, Debug)]
pub struct Level {
    /// The triangles.
    pub mesh: Arc<Mesh>,
    /// What moves their vertices.
    pub deform: Deform,
    /// How far they may lie from the full mesh, in model space.
    pub error: f32,
}

/// A mesh with fewer triangles.
#[derive(Clone, Debug)]
pub struct Simplified {
    /// It has only the vertices that it uses.
    pub mesh: Mesh,
    /// The full mesh's index for each of those.
    pub sources: Vec<u32>,
    /// How far it may lie from the full mesh, in model space.
    pub error: f32,
}

impl Detail {
    /// A mesh with no lighter level.
    pub fn single(mesh: Arc<Mesh>, deform: Deform) -> Self {
        Self { levels: vec![Level { mesh, deform, error: 0.0 }], light: 0 }
    }

    /// `mesh` and its lighter levels. `deform` is given the full mesh's index for each vertex of a
    /// level, or `None` for the full mesh itself.
    pub fn new(mesh: Arc<Mesh>, deform: impl Fn(Option<&[u32]>) -> Deform) -> Self {
        let mut detail = Self::single(mesh.clone(), deform(None));
        if mesh.indices.len() / 3 < LEAST_TRIANGLES {
            return detail;
        }
        let lighter: Vec<_> = SHARES.par_iter().map(|&share| simplify(&mesh, share)).collect();
        for (Simplified { mesh, sources, error }, share) in lighter.into_iter().zip(SHARES) {
            let last = &detail.levels[detail.levels.len() - 1];
            let most = last.mesh.indices.len() as f32 * LEAST_GAIN;
            if (1.0..most).contains(&(mesh.indices.len() as f32)) {
                let (error, deform) = (error.max(last.error), deform(Some(&sources)));
                detail.levels.push(Level { mesh: Arc::new(mesh), deform, error });
            }
            if share == LIGHT_SHARE {
                detail.light = detail.levels.len() - 1;
            }
        }
        detail
    }
}

/// About `share` of `mesh`'s triangles, or more if fewer would stray too far. Its open borders stay
/// where they are, so parts still meet, and its seams stay seams.
pub fn simplify(mesh: &Mesh, share: f32) -> Simplified {
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&mesh.positions), 12, 0)
        .expect("positions are whole");
    let (target, mut error) = ((mesh.indices.len() as f32 / 3.0 * share) as usize * 3, 0.0);
    let mut indices = meshopt::simplify(
        &mesh.indices,
        &positions,
        target,
        MOST_ERROR,
        SimplifyOptions::LockBorder,
        Some(&mut error),
    );
    // Vertices are renumbered in the order of their first use, which keeps a run's together.
    let (mut sources, mut numbers) = (Vec::new(), vec![None; mesh.positions.len()]);
    for index in &mut indices {
        *index = *numbers[*index as usize].get_or_insert_with(|| {
            sources.push(*index);
            sources.len() as u32 - 1
        });
    }
    let mesh = Mesh {
        positions: sources.iter().map(|&it| mesh.positions[it as usize]).collect(),
        attributes: sources.iter().map(|&it| mesh.attributes[it as usize]).collect(),
        indices,
    };
    Simplified { mesh, sources, error: error * meshopt::simplify_scale(&positions) }
}

impl Scene {
    /// Gives levels of detail to each object that has none. Objects that share a mesh share them.
    pub fn add_detail(&mut self) {
        let plain = self.objects.iter().filter(|object| object.detail.is_none());
        let meshes: HashMap<_, _> = plain.map(|it| (Arc::as_ptr(&it.mesh).addr(), &it.mesh)).collect();
        let detail = |mesh: &Arc<Mesh>| Arc::new(Detail::new(mesh.clone(), |_| Deform::Rigid));
        let made: HashMap<_, _> = meshes.into_par_iter().map(|(at, it)| (at, detail(it))).collect();
        for object in self.objects.iter_mut().filter(|object| object.detail.is_none()) {
            object.detail = Some(made[&Arc::as_ptr(&object.mesh).addr()].clone());
        }
    }
}
