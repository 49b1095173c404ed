//! Levels of detail, made by meshoptimizer.

mod distance;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;
use twinpass_frame::{Attributes, Deform, Mesh};

use crate::{Bounds, Scene};
use distance::Surface;

/// The share of the triangles that each lighter level aims for.
const SHARES: [f32; 3] = [0.3, 0.1, 0.03];
/// The share that the light level aims for: 30,000 triangles of a ship's 300,000.
const LIGHT_SHARE: f32 = SHARES[1];
/// A mesh with fewer triangles costs less to draw than its levels would to keep apart.
const LEAST_TRIANGLES: usize = 256;
/// Where simplifying stops short of its aim, by its own estimate, as a share of the mesh's size.
const MOST_ERROR: f32 = 0.05;
/// The farthest that the light level may stray, likewise. Its shadow is sunk by as much.
const MOST_LIGHT_ERROR: f32 = 0.02;
/// A level must drop to this share of the one before to be worth a draw of its own.
const LEAST_GAIN: f32 = 0.8;
/// What a change of normal or of colour costs, against a move by the mesh's size.
const SHADING_WEIGHT: f32 = 0.25;
/// What a slide of the texture right across the mesh costs, likewise.
const UV_WEIGHT: f64 = 10.0;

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
    /// How far they may lie from the full mesh, or it from them, in model space.
    pub error: f32,
}

/// A mesh with fewer triangles.
#[derive(Clone, Debug)]
pub struct Simplified {
    /// It has only the vertices that it uses.
    pub mesh: Mesh,
    /// The full mesh's index for each of those.
    pub sources: Vec<u32>,
    /// How far it may lie from the full mesh, or that from it, in model space.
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
        let size = 2.0 * Bounds::of_positions(&mesh.positions).half_size().max_element() as f32;
        let lighter = levels(&mesh, &SHARES);
        for (Simplified { mesh, sources, error }, share) in lighter.into_iter().zip(SHARES) {
            let last = &detail.levels[detail.levels.len() - 1];
            if mesh.indices.len() as f32 > last.mesh.indices.len() as f32 * LEAST_GAIN {
                continue;
            }
            let (error, deform) = (error.max(last.error), deform(Some(&sources)));
            if share >= LIGHT_SHARE && error <= MOST_LIGHT_ERROR * size {
                detail.light = detail.levels.len();
            }
            detail.levels.push(Level { mesh: Arc::new(mesh), deform, error });
        }
        detail
    }
}

/// About `share` of `mesh`'s triangles, or more if fewer would stray too far. Its open borders stay
/// where they are, so parts still meet, and its seams stay seams.
pub fn simplify(mesh: &Mesh, share: f32) -> Simplified {
    levels(mesh, &[share]).remove(0)
}

/// The triangles that `indices` make of `mesh`'s vertices, with only the vertices that they use.
pub fn excerpt(mesh: &Mesh, indices: Vec<u32>) -> Mesh {
    compacted(mesh, indices, 0.0).mesh
}

impl Scene {
    /// Gives levels of detail to each object that has none. Objects that share a mesh share them.
    pub fn add_detail(&mut self) {
        let address = |mesh: &Arc<Mesh>| Arc::as_ptr(mesh).addr();
        let plain = self.objects.iter().filter(|object| object.detail.is_none());
        let meshes: HashMap<_, _> = plain.map(|it| (address(&it.mesh), &it.mesh)).collect();
        let detail = |mesh: &Arc<Mesh>| Arc::new(Detail::new(mesh.clone(), |_| Deform::Rigid));
        let made: HashMap<_, _> = meshes.into_par_iter().map(|(at, it)| (at, detail(it))).collect();
        for object in self.objects.iter_mut().filter(|object| object.detail.is_none()) {
            object.detail = Some(made[&address(&object.mesh)].clone());
        }
    }
}

/// A level for each of the falling `shares`. Each is made from the one before, which is quick, and
/// is measured against the full mesh: meshoptimizer's own figure is a mean, and no bound.
fn levels(mesh: &Mesh, shares: &[f32]) -> Vec<Simplified> {
    let (lighter, full) =
        rayon::join(|| collapsed(mesh, shares), || Surface::new(&mesh.positions, &mesh.indices));
    let measured = |indices: Vec<u32>| {
        let error = full.distance_to(&Surface::new(&mesh.positions, &indices));
        compacted(mesh, indices, error)
    };
    lighter.into_par_iter().map(measured).collect()
}

/// The indices of each level, into the full mesh's vertices. None is empty unless the mesh is.
fn collapsed(mesh: &Mesh, shares: &[f32]) -> Vec<Vec<u32>> {
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&mesh.positions), 12, 0)
        .expect("positions are whole");
    let shading = |it: &Attributes| it.normal.into_iter().chain(it.colour).chain(it.uv[0]);
    let attributes = Vec::from_iter(mesh.attributes.iter().flat_map(shading));
    let mut weights = [SHADING_WEIGHT; 9];
    weights[7..].fill(uv_weight(mesh));
    let (locks, mut indices) = (vec![false; mesh.positions.len()], mesh.indices.clone());
    let level = |&share: &f32| {
        let fewer = meshopt::simplify_with_attributes_and_locks(
            &indices,
            &positions,
            &attributes,
            &weights,
            size_of_val(&weights),
            &locks,
            indices.len().min((mesh.indices.len() as f32 / 3.0 * share) as usize * 3),
            MOST_ERROR,
            SimplifyOptions::LockBorder,
            None,
        );
        if !fewer.is_empty() {
            indices = fewer;
        }
        indices.clone()
    };
    shares.iter().map(level).collect()
}

/// Makes a slide of the texture cost the same whether it is an atlas or repeats many times.
fn uv_weight(mesh: &Mesh) -> f32 {
    let twice_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| Vec2::from(mesh.attributes[index as usize].uv[0]));
        f64::from((b - a).perp_dot(c - a).abs())
    };
    let area = mesh.indices.as_chunks().0.iter().map(twice_area).sum::<f64>() / 2.0;
    if area > 1e-12 { (UV_WEIGHT / area.sqrt()) as f32 } else { 0.0 }
}

/// The mesh that `indices` make of `full`'s vertices. Triangles keep their order and vertices are
/// numbered by first use, so that a run of triangles still reads a narrow range of vertices.
fn compacted(full: &Mesh, mut indices: Vec<u32>, error: f32) -> Simplified {
    let (mut sources, mut numbers) = (Vec::new(), vec![None; full.positions.len()]);
    for index in &mut indices {
        *index = *numbers[*index as usize].get_or_insert_with(|| {
            sources.push(*index);
            sources.len() as u32 - 1
        });
    }
    let mesh = Mesh {
        positions: sources.iter().map(|&it| full.positions[it as usize]).collect(),
        attributes: sources.iter().map(|&it| full.attributes[it as usize]).collect(),
        indices,
    };
    Simplified { mesh, sources, error }
}
