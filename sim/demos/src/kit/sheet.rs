//! A sheet is a grid of points bent in space: the one kind of surface that the kit makes.

use glam::{Affine2, Vec2, Vec3};
use twinpass_frame::{Attributes, Mesh};

/// Seen from its front, a sheet's columns run to the right and its rows run down, as a picture's.
pub struct Sheet {
    /// How far across the flattened sheet each column lies, from zero.
    pub columns_m: Vec<f32>,
    /// How far down it each row lies, from zero.
    pub rows_m: Vec<f32>,
    /// In reading order.
    pub positions: Vec<Vec3>,
    /// One for each position.
    pub normals: Vec<Vec3>,
    tangents: Vec<Vec3>,
}

/// A mesh lists its quads in strips no wider than this, each with vertices of its own, so that any
/// run of triangles covers a compact patch and a narrow range of vertices.
const STRIP_QUADS: usize = 40;

impl Sheet {
    /// A sheet through `positions`. It is smooth across any border that meets its opposite.
    pub fn new(columns_m: Vec<f32>, rows_m: Vec<f32>, positions: Vec<Vec3>) -> Self {
        let (width, height) = (columns_m.len(), rows_m.len());
        assert_eq!(positions.len(), width * height);
        let mut normals = vec![Vec3::ZERO; positions.len()];
        let mut tangents = normals.clone();
        for first in (0..positions.len() - width).filter(|first| first % width + 1 < width) {
            let corners = [first, first + 1, first + width, first + width + 1];
            let [a, b, c, d] = corners.map(|corner| positions[corner]);
            let (across, down) = ((b - a) + (d - c), (c - a) + (d - b));
            for corner in corners {
                normals[corner] += down.cross(across);
                tangents[corner] += across;
            }
        }

        let mut weld = |group: &[usize]| {
            if group.iter().all(|&index| positions[index] == positions[group[0]]) {
                let sum: Vec3 = group.iter().map(|&index| normals[index]).sum();
                group.iter().for_each(|&index| normals[index] = sum);
            }
        };
        let last_row = positions.len() - width;
        (0..height).for_each(|row| weld(&[row * width, row * width + width - 1]));
        (0..width).for_each(|column| weld(&[column, last_row + column]));
        for pole in [0, last_row] {
            weld(&Vec::from_iter(pole..pole + width));
        }

        for (normal, tangent) in normals.iter_mut().zip(&mut tangents) {
            *normal = normal.normalize_or(Vec3::Y);
            let flattened = tangent.reject_from_normalized(*normal);
            *tangent = flattened.normalize_or(normal.any_orthonormal_vector());
        }
        Self { columns_m, rows_m, positions, normals, tangents }
    }

    /// A unit square of `quads`, with each point moved to where `shape` says.
    pub fn from_fn(quads: [usize; 2], shape: impl Fn(f32, f32) -> Vec3) -> Self {
        let [columns, rows] = quads.map(|n| Vec::from_iter((0..=n).map(|i| i as f32 / n as f32)));
        let points = rows.iter().flat_map(|&v| columns.iter().map(move |&u| (u, v)));
        let positions = points.map(|(u, v)| shape(u, v)).collect();
        Self::new(columns, rows, positions)
    }

    /// The width and height of the flattened sheet.
    pub fn size_m(&self) -> Vec2 {
        Vec2::new(self.columns_m[self.columns_m.len() - 1], self.rows_m[self.rows_m.len() - 1])
    }

    /// The sheet's triangles, with both sets of texture coordinates spanning the unit square.
    pub fn mesh(&self) -> Mesh {
        self.charted(Affine2::from_scale(self.size_m().recip()))
    }

    /// The sheet's triangles, with `uv_from_flat` giving the first set of texture coordinates.
    pub fn charted(&self, uv_from_flat: Affine2) -> Mesh {
        let mut mesh = Mesh::default();
        let (width, size_m) = (self.columns_m.len(), self.size_m());
        for left in (0..width - 1).step_by(STRIP_QUADS) {
            let strip = left..width.min(left + STRIP_QUADS + 1);
            for (row, &down_m) in self.rows_m.iter().enumerate() {
                for column in strip.clone() {
                    let index = row * width + column;
                    let flat_m = Vec2::new(self.columns_m[column], down_m);
                    // Adding zero turns −0 into 0, so that equal positions have equal bits.
                    mesh.positions.push((self.positions[index] + 0.0).into());
                    mesh.attributes.push(Attributes {
                        normal: self.normals[index].into(),
                        tangent: self.tangents[index].extend(1.0).into(),
                        uv: [uv_from_flat.transform_point2(flat_m), flat_m / size_m]
                            .map(Vec2::into),
                        colour: [1.0; 4],
                    });
                    if row > 0 && column > left {
                        close_quad(&mut mesh, strip.len() as u32);
                    }
                }
            }
        }
        mesh
    }
}

/// Adds the quad whose bottom right corner is the newest vertex, less any half folded into a pole.
fn close_quad(mesh: &mut Mesh, stride: u32) {
    let last = mesh.positions.len() as u32 - 1;
    let (above, left, opposite) = (last - stride, last - 1, last - stride - 1);
    for triangle in [[opposite, left, above], [above, left, last]] {
        let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
        if a != b && b != c && c != a {
            mesh.indices.extend(triangle);
        }
    }
}
