//! Clipping against the view volume, with no guard band.

use twinpass_maths::lanes::{Packed, Quad, Real, Word, each};
use twinpass_maths::vector::Vec4;

use crate::{Interface, MAX_VARYINGS, Program, Viewport, window};

/// Exact arithmetic would give nine vertices at most; rounding can add a few.
pub(crate) const MAX_POLYGON: usize = 12;

/// What the clipper must know of a draw. A set of varyings has one bit for each.
#[derive(Clone, Copy)]
pub(crate) struct Clipping {
    /// The varyings that are linear in clip space.
    pub perspective: u64,
    /// Those that are linear on the screen. The rest are flat.
    pub linear: u64,
    /// Whether the near and far planes cut.
    pub depth: bool,
}

impl From<Interface> for Clipping {
    #[inline(always)]
    fn from(interface: Interface) -> Self {
        Self { perspective: first(interface.perspective), linear: 0, depth: true }
    }
}

/// The set of the first `count` numbers, of 64 at most.
#[inline(always)]
pub(crate) fn first(count: usize) -> u64 {
    ((1u128 << count) - 1) as u64
}

/// A corner of a triangle, or of what clipping leaves of one.
#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    position: Vec4<f32>,
    pub varyings: [f32; MAX_VARYINGS],
    made_by_clipping: bool,
}

impl Vertex {
    /// A vertex as its shader made it, with no varyings yet.
    #[inline(always)]
    pub fn at(position: Vec4<f32>) -> Self {
        Self { position, varyings: [0.0; MAX_VARYINGS], made_by_clipping: false }
    }
}

/// How many of the [`distances`] count.
#[inline(always)]
pub(crate) fn planes(clip_depth: bool) -> usize {
    if clip_depth { 6 } else { 4 }
}

/// How far inside each plane a position is, in the order that they clip.
#[inline(always)]
pub(crate) fn distances<F: Real>(Vec4 { x, y, z, w }: Vec4<F>) -> [F; 6] {
    [w - x, w + x, w - y, w + y, z, w - z]
}

/// Runs the whole vertex shader on one triangle. Every corner gets the first's flat varyings.
/// Three lanes gain nothing from vectors, so one copy serves every instruction set.
#[inline(never)]
pub(crate) fn triangle(program: &impl Program, [a, b, c]: [u32; 3], instance: u32) -> [Vertex; 3] {
    let (interface, index) = (program.interface(), Quad::load(&[a, b, c, a]));
    let vertex = crate::Vertex { index, instance: Word::splat(instance) };
    let corners = |Quad([a, b, c, _]): Quad| [a, b, c];
    let position = program.position::<Quad>(vertex).map(corners);
    let mut triangle = each(|corner| Vertex::at(position.map(|part| part[corner])));
    if interface.varyings() > 0 {
        let varyings = &mut [Quad([0.0; 4]); MAX_VARYINGS][..interface.varyings()];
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
    pub fn clip(&mut self, triangle: &[Vertex; 3], clipping: Clipping, viewport: &Viewport) {
        self.vertices.clear();
        self.window.clear();
        let distances = triangle.each_ref().map(|vertex| distances(vertex.position));
        let outside = |plane: usize| distances.iter().filter(|it| it[plane] < 0.0).count();
        let finite = distances.as_flattened().iter().all(|distance| distance.is_finite());
        let planes = 0..planes(clipping.depth);
        if !finite || planes.clone().any(|plane| outside(plane) == 3) {
            return;
        }

        self.vertices.extend(triangle);
        for plane in planes.filter(|&plane| outside(plane) > 0) {
            self.cut(plane, clipping);
        }
        self.project(viewport, 3);
    }

    /// Becomes the two ends of what is left of a line, or nothing.
    pub fn clip_line(&mut self, ends: [&Vertex; 2], clipping: Clipping, viewport: &Viewport) {
        self.vertices.clear();
        self.window.clear();
        let distances = ends.map(|vertex| distances(vertex.position));
        if !distances.as_flattened().iter().all(|distance| distance.is_finite()) {
            return;
        }
        // The share of its length that the line loses at each end.
        let mut lost = [None::<f32>; 2];
        for (end, lost) in lost.iter_mut().enumerate() {
            let pairs = distances[end].into_iter().zip(distances[1 - end]);
            for (here, there) in pairs.take(planes(clipping.depth)) {
                if here < 0.0 {
                    let share = if there < 0.0 { 1.0 } else { here / (here - there) };
                    *lost = Some(lost.map_or(share, |most| most.max(share)));
                }
            }
        }
        if lost.into_iter().flatten().sum::<f32>() < 1.0 {
            self.vertices.extend([0, 1].map(|end| {
                lost[end].map_or(*ends[end], |t| between(ends[end], ends[1 - end], t, clipping))
            }));
            self.project(viewport, 2);
        }
    }

    /// Becomes a point, or nothing. One just beside the view may still reach a sample in it.
    pub fn clip_point(&mut self, point: &Vertex, clipping: Clipping, viewport: &Viewport) {
        self.vertices.clear();
        self.window.clear();
        let [.., near, far] = distances(point.position);
        if near.is_finite() && (!clipping.depth || near >= 0.0 && far >= 0.0) {
            self.vertices.push(*point);
            self.project(viewport, 1);
        }
    }

    /// Finds the window positions, or gives up on a polygon that can't be drawn.
    fn project(&mut self, viewport: &Viewport, least: usize) {
        self.window.extend(self.vertices.iter().map(|vertex| {
            window::position_of_one(viewport, vertex.position, !vertex.made_by_clipping)
        }));
        let drawable = self.window.iter().all(|&position| window::is_drawable(viewport, position));
        if !drawable || !(least..=MAX_POLYGON).contains(&self.vertices.len()) {
            self.vertices.clear();
            self.window.clear();
        }
    }

    /// The corners of each triangle of the fan.
    pub fn fan(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        (2..self.vertices.len()).map(|last| [0, last - 1, last])
    }

    fn cut(&mut self, plane: usize, clipping: Clipping) {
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
                self.vertices.push(between(near.0, far.0, near.1 / (near.1 - far.1), clipping));
            }
        }
    }
}

fn between(near: &Vertex, far: &Vertex, t: f32, clipping: Clipping) -> Vertex {
    let position = near.position + (far.position - near.position) * t;
    let mut vertex = Vertex { position, varyings: near.varyings, made_by_clipping: true };
    let mut mix = |mut varyings: u64, t: f32| {
        while varyings != 0 {
            let index = varyings.trailing_zeros() as usize;
            vertex.varyings[index] += t * (far.varyings[index] - near.varyings[index]);
            varyings &= varyings - 1;
        }
    };
    mix(clipping.perspective, t);
    // The same point, as a share of the edge on the screen. Lavapipe measures that along x, and so
    // gets NaN on an edge that runs straight down.
    mix(clipping.linear, t * far.position.w / position.w);
    vertex
}
