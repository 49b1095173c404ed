//! Texel density: how many texels of its picture a surface has to a metre.

use std::collections::BTreeMap;

use glam::{DMat3, DVec2, DVec3, Vec2, Vec3};
use rayon::prelude::*;
use serde::Serialize;
use twinpass_frame::{Map, Material, Mesh};

use super::inventory::{Inventory, Placed};
use super::scales::stretches;

/// A scene's textured surfaces. Each is one mesh in one material.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Densities {
    pub surfaces: usize,
    /// Each surface has one vote, so that neither the ground nor the grass on it sets the norm.
    pub median_texels_per_m: f64,
    /// The farthest from that first.
    pub outliers: Vec<Outlier>,
}

/// The instances of one surface that are too coarse, or those that are too fine.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Outlier {
    pub mesh: String,
    pub material: String,
    pub texture: String,
    pub instances: u64,
    /// Of the worst of them.
    pub texels_per_m: f64,
    pub times_median: f64,
    pub position: [f64; 3],
}

/// One surface's map, and its instances with their densities, from the coarsest.
struct Surface<'a> {
    map: &'a Map,
    instances: Vec<(f64, &'a Placed<'a>)>,
}

impl Densities {
    /// `None` if nothing is textured.
    pub fn survey(inventory: &Inventory, factor: f64) -> Option<Self> {
        let mut batches = BTreeMap::<_, Vec<_>>::new();
        inventory.placed.iter().for_each(|it| batches.entry(it.batch).or_default().push(it));
        let batches = Vec::from_iter(batches.into_values());
        let surfaces: Vec<_> = batches.par_iter().filter_map(|it| Surface::measure(it)).collect();

        let mut votes = Vec::from_iter(surfaces.iter().map(|it| middle(&it.instances).0));
        votes.sort_by(f64::total_cmp);
        let median = (!votes.is_empty()).then(|| middle(&votes))?;

        let mut outliers = Vec::new();
        for Surface { map, instances } in &surfaces {
            let coarse = &instances[..instances.partition_point(|it| it.0 < median / factor)];
            let fine = &instances[instances.partition_point(|it| it.0 <= median * factor)..];
            for (all, worst) in [(coarse, coarse.first()), (fine, fine.last())] {
                outliers.extend(worst.map(|&(texels_per_m, placed)| Outlier {
                    mesh: inventory.label(placed.batch[0]),
                    material: inventory.label(placed.batch[1]),
                    texture: inventory.label(inventory.number(&map.texture)),
                    instances: all.iter().map(|(_, it)| it.count).sum(),
                    texels_per_m,
                    times_median: texels_per_m / median,
                    position: placed.position(),
                }));
            }
        }
        let distance = |it: &Outlier| it.times_median.max(it.times_median.recip());
        outliers.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        Some(Self { surfaces: surfaces.len(), median_texels_per_m: median, outliers })
    }
}

/// Of two, the earlier.
fn middle<T: Copy>(sorted: &[T]) -> T {
    sorted[(sorted.len() - 1) / 2]
}

impl<'a> Surface<'a> {
    /// `batch` is every instance of one mesh in one material.
    fn measure(batch: &[&'a Placed<'a>]) -> Option<Self> {
        let map = main_map(batch[0].material)?;
        let (texels, faces) = textured_faces(batch[0].mesh, map);
        let own_area: f64 = faces.iter().map(|face| face.length()).sum();
        let density = |&placed: &&'a Placed<'a>| {
            let matrix @ DMat3 { x_axis: x, y_axis: y, z_axis: z } =
                placed.world_from_model.matrix3;
            let stretches = stretches(matrix);
            let area_m2 = if stretches.max_element() <= stretches.min_element() * (1.0 + 1e-6) {
                own_area * stretches.x * stretches.y
            } else {
                let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
                faces.iter().map(|&face| (cofactors * face).length()).sum()
            };
            Some(((texels / area_m2).sqrt(), placed)).filter(|it| it.0.is_normal())
        };
        let mut instances: Vec<_> = batch.par_iter().filter_map(density).collect();
        instances.sort_by(|a, b| a.0.total_cmp(&b.0));
        (!instances.is_empty()).then_some(Self { map, instances })
    }
}

/// The base colour's, or else the next. A picture of one texel is only a colour.
fn main_map(material: &Material) -> Option<&Map> {
    material.maps.iter().flatten().find(|map| map.texture.size != [1, 1])
}

/// How many texels `map` lays on `mesh`, and each triangle that gets any, as a normal whose length
/// is its area. One whose corners all read one spot of a palette has no density.
fn textured_faces(mesh: &Mesh, map: &Map) -> (f64, Vec<DVec3>) {
    let [u_row, v_row] = map.transform.map(|row| Vec2::from_slice(&row).as_dvec2());
    let [width, height] = map.texture.size.map(f64::from);
    let texels_per_uv_area = width * height * u_row.perp_dot(v_row).abs();
    let (mut texels, mut faces) = (0.0, Vec::new());
    for corners in mesh.indices.as_chunks::<3>().0 {
        let uv = |at: u32| DVec2::from(mesh.attributes[at as usize].uv[map.uv_set].map(f64::from));
        let [a, b, c] = corners.map(uv);
        let uv_area = (b - a).perp_dot(c - a).abs() / 2.0;
        if uv_area > 0.0 {
            let [a, b, c] = corners.map(|at| Vec3::from(mesh.positions[at as usize]).as_dvec3());
            texels += uv_area * texels_per_uv_area;
            faces.push((b - a).cross(c - a) / 2.0);
        }
    }
    (texels, faces)
}
