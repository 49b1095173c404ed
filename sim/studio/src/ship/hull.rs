//! A convex hull of few corners that still encloses its part.
//!
//! Keeping some of the true hull's corners would leave bits of the part outside, where rounds
//! would pass through them. So this works from the outside: it starts with a box, and keeps slicing
//! off what sticks out the most, along planes that touch the part.

use glam::{DMat3, DVec3, Vec3};
use parry3d::transformation::try_convex_hull;
use twinpass_scene::Bounds;

const MOST_CORNERS: usize = 64;
/// How thick a flat part is made, as a share of its length.
const LEAST_THICKNESS: f64 = 0.01;
/// How long a lone point is made.
const LEAST_LENGTH_M: f64 = 0.01;
/// A slice thinner than this share of the length isn't worth its corners.
const LEAST_SLICE: f64 = 0.002;
/// Corners within this share of the length are one corner.
const WELD: f64 = 1e-5;
/// Makes up for welding, and for rounding to `f32`.
const SWELL: f64 = 1.001;

/// At most 64 corners, whose convex hull encloses every finite one of `points` and has a volume,
/// even if they lie in a plane or on a line. With no such point there is no corner.
pub fn hull(points: impl IntoIterator<Item = Vec3>) -> Vec<Vec3> {
    let finite = points.into_iter().filter(|point| point.is_finite());
    let mut points = Vec::from_iter(finite.map(|point| point.as_dvec3()));
    if points.is_empty() {
        return Vec::new();
    }
    let casing = Casing::round(&points);
    casing.thicken(&mut points);
    let (mut solid, mut planes) = (Solid::new(&points), casing.planes(&points));
    // A plane that was fitted to a few of the points is moved out past the rest when it is picked.
    let mut are_exact = vec![false; planes.len()];
    while let Some(best) = solid.deepest(&planes, LEAST_SLICE * casing.size.x) {
        if !std::mem::replace(&mut are_exact[best], true) {
            planes[best] = Plane::touching(planes[best].normal, &points);
            continue;
        }
        let sliced = solid.sliced(planes[best]);
        if sliced.welded(WELD * casing.size.x).len() > MOST_CORNERS {
            break;
        }
        solid = sliced;
    }
    let corners = solid.welded(WELD * casing.size.x);
    let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
    corners.iter().map(|&corner| middle.lerp(corner, SWELL).as_vec3()).collect()
}

/// The volume of the convex hull of `corners`, or 0 if they have none.
pub(super) fn volume_m3(corners: &[Vec3]) -> f64 {
    let Some(first) = corners.first().map(|it| it.as_dvec3()) else { return 0.0 };
    let offsets = Vec::from_iter(corners.iter().map(|it| it.as_dvec3() - first));
    faces(&offsets).iter().map(|[a, b, c]| a.dot(b.cross(*c))).sum::<f64>().abs() / 6.0
}

/// The triangles of the true convex hull, facing out, or none if it can't be found.
fn faces(points: &[DVec3]) -> Vec<[DVec3; 3]> {
    let narrow = Vec::from_iter(points.iter().map(|point| point.as_vec3()));
    let (corners, triangles) = try_convex_hull(&narrow).unwrap_or_default();
    triangles.iter().map(|it| it.map(|corner| corners[corner as usize].as_dvec3())).collect()
}

fn farthest(points: &[DVec3], measure: impl Fn(DVec3) -> f64) -> DVec3 {
    let measured = points.iter().map(|&point| (measure(point), point));
    measured.reduce(|best, it| if it.0 > best.0 { it } else { best }).unwrap_or_default().1
}

/// A box that lies along the points: its first axis is their length, and its last their thickness.
struct Casing {
    axes: DMat3,
    centre: DVec3,
    /// Along each axis, once the points are thickened.
    size: DVec3,
    /// How much of that is thickening.
    padding: DVec3,
}

impl Casing {
    fn round(points: &[DVec3]) -> Self {
        let end = farthest(points, |it| it.distance_squared(points[0]));
        let along = (farthest(points, |it| it.distance_squared(end)) - end).normalize_or(DVec3::X);
        let aside = farthest(points, |it| (it - end).cross(along).length_squared()) - end;
        // For points on a line the product is only rounding, and needn't be square to that line.
        let through = along.cross(aside).reject_from_normalized(along);
        let through = through.normalize_or(along.any_orthonormal_vector());
        let axes = DMat3::from_cols(along, through.cross(along), through);
        let bounds = Bounds::of(points.iter().map(|&point| axes.transpose() * point));
        let found = 2.0 * bounds.half_size();
        let length = found.x.max(LEAST_LENGTH_M);
        let size = found.max(DVec3::splat(length * LEAST_THICKNESS)).with_x(length);
        Self { axes, centre: axes * bounds.centre(), size, padding: size - found }
    }

    fn thicken(&self, points: &mut Vec<DVec3>) {
        for axis in (0..3).filter(|&axis| self.padding[axis] > 0.0) {
            let step = self.axes.col(axis) * self.padding[axis] / 2.0;
            *points = points.iter().flat_map(|&point| [point - step, point + step]).collect();
        }
    }

    /// Planes to slice along: the faces of the hull of the points that lie farthest in each of 218
    /// directions. All is squeezed into a cube first, so that a wing's flats get their share.
    fn planes(&self, points: &[DVec3]) -> Vec<Plane> {
        let cube_from_world = DMat3::from_diagonal(self.size.recip()) * self.axes.transpose();
        let unsqueezed = |normal: DVec3| (cube_from_world.transpose() * normal).try_normalize();
        let lattice = (0..343).map(|it| [it % 7, it / 7 % 7, it / 49].map(|it| f64::from(it - 3)));
        let outer = lattice.map(DVec3::from).filter(|it| it.abs().max_element() == 3.0);
        let directions = Vec::from_iter(outer.filter_map(unsqueezed));
        let mut extremes = Vec::new();
        for extreme in directions.iter().map(|&way| farthest(points, |it| it.dot(way))) {
            if !extremes.contains(&extreme) {
                extremes.push(extreme);
            }
        }
        let squeezed = extremes.iter().map(|&it| cube_from_world * (it - self.centre));
        let faces = faces(&Vec::from_iter(squeezed));
        let of_faces = faces.iter().filter_map(|&[a, b, c]| unsqueezed((b - a).cross(c - a)));
        let normals = if faces.is_empty() { directions } else { of_faces.collect() };
        normals.into_iter().map(|normal| Plane::touching(normal, &extremes)).collect()
    }
}

#[derive(Clone, Copy)]
struct Plane {
    /// Of unit length, pointing out.
    normal: DVec3,
    offset: f64,
}

impl Plane {
    fn touching(normal: DVec3, points: &[DVec3]) -> Self {
        Self { normal, offset: farthest(points, |it| it.dot(normal)).dot(normal) }
    }

    fn height(self, point: DVec3) -> f64 {
        point.dot(self.normal) - self.offset
    }
}

/// A convex solid with just three faces at each corner, so two corners that share two faces end an
/// edge. Where more faces meet, there are several corners in one place.
struct Solid {
    corners: Vec<(DVec3, [usize; 3])>,
    faces: usize,
}

impl Solid {
    /// The box round `points`.
    fn new(points: &[DVec3]) -> Self {
        let faces = |corner: usize| [0, 1, 2].map(|axis| 2 * axis + (corner >> axis & 1));
        let corners = Bounds::of(points.iter().copied()).corners().into_iter().enumerate();
        Self { corners: corners.map(|(number, place)| (place, faces(number))).collect(), faces: 6 }
    }

    /// The one of `planes` that would take the thickest slice, if that is over `least`.
    fn deepest(&self, planes: &[Plane], least: f64) -> Option<usize> {
        let depth =
            |plane: &Plane| self.corners.iter().map(|it| plane.height(it.0)).fold(0.0, f64::max);
        let depths = planes.iter().map(depth).enumerate().filter(|&(_, depth)| depth > least);
        depths.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
    }

    fn sliced(&self, plane: Plane) -> Self {
        let (lost, kept): (Vec<_>, Vec<_>) =
            self.corners.iter().copied().partition(|it| plane.height(it.0) > 0.0);
        let mut corners = kept.clone();
        for ((outer, its_faces), (inner, faces)) in
            lost.iter().flat_map(|outer| kept.iter().map(move |inner| (outer, inner)))
        {
            let mut shared = faces.iter().filter(|face| its_faces.contains(face));
            if let (Some(&one), Some(&other)) = (shared.next(), shared.next()) {
                let (below, above) = (plane.height(*inner), plane.height(*outer));
                let crossing = inner.lerp(*outer, below / (below - above));
                corners.push((crossing, [one, other, self.faces]));
            }
        }
        Self { corners, faces: self.faces + 1 }
    }

    fn welded(&self, within: f64) -> Vec<DVec3> {
        let mut places = Vec::<DVec3>::new();
        for &(place, _) in &self.corners {
            if places.iter().all(|other| other.distance(place) > within) {
                places.push(place);
            }
        }
        places
    }
}
