//! How far a light level strays once it is posed. A straight limb loses its rings at no cost, and is
//! then far out when it bends.

use glam::Vec3;
use twinpass_frame::Mesh;

use crate::Simplified;
use crate::animation::{MARGIN, Tie};

/// The error of `light`, raised to cover how far any vertex of its full mesh lies from it in any of
/// `poses`. Each of those has a position for each of the full mesh's vertices.
pub fn posed_error(light: &Simplified, poses: impl Iterator<Item = Vec<[f32; 3]>>) -> f32 {
    let corners = light.mesh.indices.as_chunks::<3>().0.iter();
    let triangles = Vec::from_iter(corners.map(|it| it.map(|at| light.sources[at as usize])));
    let (mut greatest, mut hints) = (f64::from(light.error) / MARGIN, Vec::new());
    for positions in poses {
        let posed = Mesh { positions, ..Mesh::default() };
        let position = |vertex: usize| Vec3::from(posed.positions[vertex]).as_dvec3();
        for vertex in 0..posed.positions.len() {
            // A search starts where this vertex's last one ended, or else its neighbour's did. It
            // works outwards through the triangles, and ends at any that is near enough.
            if hints.len() == vertex {
                hints.push(hints.last().copied().unwrap_or(0));
            }
            let (start, count, mut least) = (hints[vertex], triangles.len(), f64::INFINITY);
            for step in 0..count {
                let at = (start + if step % 2 == 0 { step / 2 } else { count - step.div_ceil(2) })
                    % count;
                let distance = Tie::new(&posed, vertex, triangles[at]).length(vertex, position);
                if distance < least {
                    (least, hints[vertex]) = (distance, at);
                }
                if least <= greatest {
                    break;
                }
            }
            greatest = greatest.max(least);
        }
    }
    light.error.max((greatest * MARGIN) as f32)
}
