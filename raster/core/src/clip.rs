//! Clipping against the view volume, with no guard band.

use twinpass_maths::lanes::{Packed, Real, each};
use twinpass_maths::vector::Vec4;

use crate::program::corners;
use crate::{Interface, MAX_VARYINGS, Program, Viewport, window};

/// Exact arithmetic would give nine vertices at most; rounding can add a few.
pub(crate) const MAX_POLYGON: usize = 12;

/// A corner of a triangle, or of what clipping leaves of one.
#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    position: Vec4<f32>,
    pub varyings: [f32; MAX_VARYINGS],
    made_by_clipping: bool,
}

/// How far inside each plane a position is, in the order that they clip.
#[inline(always)]
pub(crate) fn distances<F: Real>(Vec4 { x, y, z, w }: Vec4<F>) -> [F; 6] {
    [w - x, w + x, w - y, w + y, z, w - z]
}

/// Runs the whole vertex shader on one triangle. Every corner gets the first's flat varyings.
#[inline(always)]
pub(crate) fn triangle<F: Packed>(program: &impl Program, indices: [u32; 3]) -> [Vertex; 3] {
    let (interface, vertex) = (program.interface(), F::load(&each::<_, 16>(|it| indices[it % 3])));
    let position = program.position::<F>(vertex).map(
        #[inline(always)]
        |part| corners(part),
    );
    let mut triangle = each(|corner| Vertex {
        position: position.map(|part| part[corner]),
        varyings: [0.0; MAX_VARYINGS],
        made_by_clipping: false,
    });
    if interface.varyings() > 0 {
        let varyings = &mut [F::splat(0.0); MAX_VARYINGS][..interface.varyings()];
        program.varyings(vertex, varyings);
        for (index, &varying) in varyings.iter().enumerate() {
            let values = corners(varying);
            for (vertex, value) in triangle.iter_mut().zip(values) {
                vertex.varyings[index] =
                    if index < interface.perspective { value } else { values[0] };
            }
        }
    }
    triangle
}

/// The part of a triangle that is in view, to be drawn as a fan from its first vertex.
#[derive(Default)]
pub(crate) struct Polygon {
    pub vertices: Vec<Vertex>,
    /// Each vertex's [`window::position`].
    pub window: Vec<Vec4<f32>>,
    spare: Vec<Vertex>,
}

impl Polygon {
    /// Becomes what is left of `triangle`: nothing, if a position isn't finite.
    pub fn clip(&mut self, triangle: &[Vertex; 3], interface: Interface, viewport: &Viewport) {
        self.vertices.clear();
        self.window.clear();
        let distances = triangle.each_ref().map(|vertex| distances(vertex.position));
        let outside = |plane: usize| distances.iter().filter(|it| it[plane] < 0.0).count();
        let finite = distances.as_flattened().iter().all(|distance| distance.is_finite());
        if !finite || (0..6).any(|plane| outside(plane) == 3) {
            return;
        }

        self.vertices.extend(triangle);
        for plane in (0..6).filter(|&plane| outside(plane) > 0) {
            self.cut(plane, interface.perspective);
        }
        self.window.extend(self.vertices.iter().map(|vertex| {
            window::position_of_one(viewport, vertex.position, !vertex.made_by_clipping)
        }));
        let drawable = self.window.iter().all(|&position| window::is_drawable(viewport, position));
        if !drawable || !(3..=MAX_POLYGON).contains(&self.vertices.len()) {
            self.vertices.clear();
            self.window.clear();
        }
    }

    /// The corners of each triangle of the fan.
    pub fn fan(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        (2..self.vertices.len()).map(|last| [0, last - 1, last])
    }

    fn cut(&mut self, plane: usize, interpolated: usize) {
        std::mem::swap(&mut self.vertices, &mut self.spare);
        self.vertices.clear();
        let ends = self.spare.iter().map(|vertex| (vertex, distances(vertex.position)[plane]));
        for (from, to) in ends.clone().zip(ends.cycle().skip(1)) {
            let leaves = from.1 >= 0.0;
            if leaves {
                self.vertices.push(*from.0);
            }
            if leaves != (to.1 >= 0.0) {
                // Both triangles on an edge start from the same end, so they meet exactly.
                let (inside, outside) = if leaves { (from, to) } else { (to, from) };
                let (near, far) =
                    if -outside.1 < inside.1 { (outside, inside) } else { (inside, outside) };
                self.vertices.push(between(near.0, far.0, near.1 / (near.1 - far.1), interpolated));
            }
        }
    }
}

fn between(near: &Vertex, far: &Vertex, t: f32, interpolated: usize) -> Vertex {
    let position = near.position + (far.position - near.position) * t;
    let mut vertex = Vertex { position, varyings: near.varyings, made_by_clipping: true };
    for (value, far) in vertex.varyings[..interpolated].iter_mut().zip(far.varyings) {
        *value += t * (far - *value);
    }
    vertex
}
