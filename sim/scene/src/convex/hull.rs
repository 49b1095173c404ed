//! The convex hull, grown a point at a time. The points are first rounded to whole numbers, so that
//! every test is exact, and points in one plane or on one line need no tolerance.

use std::array::from_fn;
use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

use crate::Bounds;

/// The steps from the middle of the points' box to each face. A triple product then fits an `i64`.
const STEPS: f64 = (1 << 19) as f64;
/// Points are in one plane if they are no thicker than this share of their width: about what
/// rounding to `f32` does to a tilted plane.
const FLAT: f64 = 1e-5;

type Point = [i64; 3];

/// Each triangle of the hull, counter-clockwise from outside, with a normal of any length.
pub(super) fn faces(points: &[Vec3]) -> Option<Vec<([usize; 3], DVec3)>> {
    let points = Vec::from_iter(points.iter().map(|it| it.as_dvec3()));
    if !points.iter().all(|it| it.is_finite()) {
        return None;
    }
    let [a, b, c, d] = widest_tetrahedron(&points)?;
    let bounds = Bounds::of(points.iter().copied());
    let steps_per_m = STEPS / bounds.half_size();
    let rounded = |&it: &DVec3| ((it - bounds.centre()) * steps_per_m).round().to_array();
    let whole = Vec::from_iter(points.iter().map(|it| rounded(it).map(|part| part as i64)));

    let (b, c) = match Face::new([a, b, c], &whole).height(whole[d]) {
        0 => return None,
        ..0 => (b, c),
        _ => (c, b),
    };
    let first = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    let mut faces = Vec::from(first.map(|corners| Face::new(corners, &whole)));
    // The farthest go first, so that a point in the middle of a face finds that face made.
    let mut order = Vec::from_iter(0..whole.len());
    order.sort_by_key(|&number| -dot(whole[number], whole[number]));
    order.into_iter().for_each(|number| grow(&mut faces, number, &whole));

    let normal = |face: &Face| DVec3::from(face.normal.map(|part| part as f64)) * steps_per_m;
    Some(faces.iter().map(|face| (face.corners, normal(face))).collect())
}

/// Four points that are far apart, unless all are flat.
fn widest_tetrahedron(points: &[DVec3]) -> Option<[usize; 4]> {
    let farthest = |distance: &dyn Fn(DVec3) -> f64| {
        let distances = points.iter().map(|&it| distance(it)).enumerate();
        distances.max_by(|one, other| one.1.total_cmp(&other.1))
    };
    let (a, _) = farthest(&|it| it.distance(points[0]))?;
    let (b, width) = farthest(&|it| it.distance(points[a]))?;
    let across = |it: DVec3| (points[b] - points[a]).cross(it - points[a]);
    let (c, _) = farthest(&|it| across(it).length())?;
    let normal = across(points[c]).try_normalize()?;
    let (d, thickness) = farthest(&|it| normal.dot(it - points[a]).abs())?;
    (thickness > FLAT * width).then_some([a, b, c, d])
}

/// Replaces the faces that a point sees with a fan from it to their rim.
fn grow(faces: &mut Vec<Face>, number: usize, points: &[Point]) {
    let seen = faces.extract_if(.., |face| face.height(points[number]) > 0);
    let edges = BTreeSet::from_iter(
        seen.flat_map(|Face { corners: [a, b, c], .. }| [(a, b), (b, c), (c, a)]),
    );
    let rim = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
    faces.extend(rim.map(|&(from, to)| Face::new([from, to, number], points)));
}

struct Face {
    corners: [usize; 3],
    origin: Point,
    normal: Point,
}

impl Face {
    fn new(corners: [usize; 3], points: &[Point]) -> Self {
        let [origin, b, c] = corners.map(|corner| points[corner]);
        let ([x, y, z], [u, v, w]) = (minus(b, origin), minus(c, origin));
        Self { corners, origin, normal: [y * w - z * v, z * u - x * w, x * v - y * u] }
    }

    /// Above zero for a point outside it.
    fn height(&self, point: Point) -> i64 {
        dot(self.normal, minus(point, self.origin))
    }
}

fn minus(one: Point, other: Point) -> Point {
    from_fn(|axis| one[axis] - other[axis])
}

fn dot(one: Point, other: Point) -> i64 {
    (0..3).map(|axis| one[axis] * other[axis]).sum()
}
