//! Making meshes from flat faces and from other meshes.

use glam::{Vec2, Vec3};
use twinpass_frame::{Attributes, Mesh};
use twinpass_scene::Object;

/// Flat-shaded convex polygons, counter-clockwise from the front. A face's texture coordinates are
/// in metres from its first corner, with `u` along its first edge.
pub fn faceted<Face: AsRef<[Vec3]>>(faces: impl IntoIterator<Item = Face>) -> Mesh {
    let mut mesh = Mesh::default();
    for face in faces {
        let (face, first) = (face.as_ref(), mesh.positions.len() as u32);
        let tangent = (face[1] - face[0]).normalize();
        let normal = tangent.cross(face[2] - face[0]).normalize();
        for &corner in face {
            let offset = corner - face[0];
            let uv = Vec2::new(offset.dot(tangent), offset.dot(tangent.cross(normal)));
            mesh.positions.push((corner + 0.0).into());
            mesh.attributes.push(Attributes {
                normal: normal.into(),
                tangent: tangent.extend(1.0).into(),
                uv: [uv.into(); 2],
                colour: [1.0; 4],
            });
        }
        mesh.indices.extend((2..face.len() as u32).flat_map(|i| [first, first + i - 1, first + i]));
    }
    mesh
}

/// All of `pieces` as one mesh, in order.
pub fn joined(pieces: impl IntoIterator<Item = Mesh>) -> Mesh {
    let mut mesh = Mesh::default();
    for piece in pieces {
        let first = mesh.positions.len() as u32;
        mesh.positions.extend(piece.positions);
        mesh.attributes.extend(piece.attributes);
        mesh.indices.extend(piece.indices.iter().map(|index| first + index));
    }
    mesh
}

/// `mesh` and its reflection in the plane x = 0, which shares its texture coordinates.
pub fn with_reflection(mesh: Mesh) -> Mesh {
    let reflection = reflected(mesh.clone());
    joined([mesh, reflection])
}

/// The reflection alone.
pub fn reflected(mut mesh: Mesh) -> Mesh {
    for (position, attributes) in mesh.positions.iter_mut().zip(&mut mesh.attributes) {
        let Attributes { normal, tangent: [tangent_x, .., handedness], .. } = attributes;
        for value in [&mut position[0], &mut normal[0], tangent_x, handedness] {
            *value = -*value;
        }
    }
    mesh.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
    mesh
}

/// `mesh` with each vertex given the colour for its position and normal.
pub fn tinted(mut mesh: Mesh, colour: impl Fn(Vec3, Vec3) -> Vec3) -> Mesh {
    for (&position, attributes) in mesh.positions.iter().zip(&mut mesh.attributes) {
        attributes.colour = colour(position.into(), attributes.normal.into()).extend(1.0).into();
    }
    mesh
}

/// The corners of each triangle.
pub fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    let (triangles, _) = mesh.indices.as_chunks::<3>();
    triangles.iter().map(|triangle| triangle.map(|index| mesh.positions[index as usize].into()))
}

/// The corners of each triangle of `objects`, in world space.
pub fn world_triangles(objects: &[Object]) -> Vec<[Vec3; 3]> {
    let placed = objects.iter().flat_map(|Object { mesh, world_from_model, .. }| {
        let place = world_from_model.as_affine3a();
        triangles(mesh).map(move |corners| corners.map(|corner| place.transform_point3(corner)))
    });
    placed.collect()
}
