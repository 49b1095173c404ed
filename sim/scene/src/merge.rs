//! Merges static meshes, to trade culling for fewer draws.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Vec3};
use twinpass_frame::{Attributes, Mesh};

use crate::{Object, Scene};

/// A merged mesh is closed at this many vertices, far below any device's limit on a buffer.
const MOST_VERTICES: usize = 1 << 20;

impl Object {
    /// Whether it may be joined to others. A pliant, blended, patterned or burnt one needs its own
    /// bend, turn or model space.
    pub fn can_merge(&self) -> bool {
        self.pliancy == 0.0 && !self.material.blended && !self.material.is_computed()
    }
}

impl Scene {
    /// Joins the `chosen` objects that share a material and stand in one cube of a grid of `cell_m`.
    /// Each group becomes one object, in the place of its first.
    pub fn merge(&mut self, cell_m: f64, chosen: impl Fn(&Object) -> bool) {
        let (mut groups, mut open) = (Vec::<Vec<Object>>::new(), HashMap::new());
        for object in std::mem::take(&mut self.objects) {
            if !object.can_merge() || !chosen(&object) {
                groups.push(vec![object]);
                continue;
            }
            let cell = ((object.world_from_model.translation - self.anchor) / cell_m).floor();
            let key = (Arc::as_ptr(&object.material).addr(), cell.to_array().map(|it| it as i64));
            let (group, vertices) = open.entry(key).or_insert((0, MOST_VERTICES));
            if *vertices >= MOST_VERTICES {
                (*group, *vertices) = (groups.len(), 0);
                groups.push(Vec::new());
            }
            *vertices += object.mesh.positions.len();
            groups[*group].push(object);
        }
        self.objects = groups.into_iter().map(join).collect();
    }
}

fn join(mut group: Vec<Object>) -> Object {
    if group.len() == 1 {
        return group.remove(0);
    }
    let (place, mut mesh) =
        (DAffine3::from_translation(group[0].world_from_model.translation), Mesh::default());
    for object in &group {
        append(&mut mesh, &object.mesh, place.inverse() * object.world_from_model);
    }
    Object::new(Arc::new(mesh), group[0].material.clone(), place)
}

/// Adds `part` to `whole`, with its front faces still in front if it is mirrored.
pub fn append(whole: &mut Mesh, part: &Mesh, whole_from_part: DAffine3) {
    let matrix @ DMat3 { x_axis: x, y_axis: y, z_axis: z } = whole_from_part.matrix3;
    let handedness = if matrix.determinant() < 0.0 { -1.0 } else { 1.0 };
    let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
    let wide = |parts: &[f32]| Vec3::from_slice(parts).as_dvec3();
    let unit = |direction: DVec3| direction.normalize_or_zero().as_vec3();

    let first = whole.positions.len() as u32;
    for &[a, b, c] in part.indices.as_chunks().0 {
        let corners = if handedness < 0.0 { [a, c, b] } else { [a, b, c] };
        whole.indices.extend(corners.map(|corner| first + corner));
    }
    let placed = |it: &[f32; 3]| whole_from_part.transform_point3(wide(it)).as_vec3().to_array();
    whole.positions.extend(part.positions.iter().map(placed));
    whole.attributes.extend(part.attributes.iter().map(|it| Attributes {
        normal: unit(for_normals * wide(&it.normal)).into(),
        tangent: unit(matrix * wide(&it.tangent)).extend(it.tangent[3] * handedness as f32).into(),
        ..*it
    }));
}
