//! Convex shapes: as planes for sweeping rounds, and as rapier's for contacts.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat3, DVec3, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::parry::transformation::try_convex_hull;
use twinpass_scene::Bounds;

use super::Pose;

/// The convex hull of some points, in their space.
#[derive(Debug)]
pub struct Hull {
    pub corners: Vec<DVec3>,
    pub bounds: Bounds,
    pub ball: Ball,
    /// Measured from the ball's centre, so that `f32` holds it well.
    pub shape: SharedShape,
    planes: Vec<Plane>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Ball {
    pub centre: DVec3,
    pub radius_m: f64,
}

/// A straight path, along which time runs from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub from: DVec3,
    pub to: DVec3,
}

/// Where a path enters a hull. One that starts inside has time 0, and the nearest face's normal.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub time: f64,
    pub normal: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// Outwards.
    pub normal: DVec3,
    offset_m: f64,
}

/// Below this share of its length, `f32` can't tell a shape's two sides apart.
const THINNEST: f64 = 1e-6;
/// Faces that part by less than this are one.
const FLAT_M: f64 = 2e-3;

impl Hull {
    /// The hull of these finite points, if it has a volume.
    pub fn new(points: &[DVec3]) -> Option<Self> {
        let (corners, triangles) = wrap(points)?;
        let bounds = Bounds::of(corners.iter().copied());
        let ball = Ball::around(bounds.centre(), &corners);
        let centred = corners.iter().map(|&it| (it - ball.centre).as_vec3()).collect();
        let shape = SharedShape::convex_mesh(centred, &triangles)?;
        Some(Self { planes: planes(points, &corners, &triangles), corners, bounds, ball, shape })
    }

    /// Whether a ball that follows the path may touch the hull's box. It is far cheaper to rule a
    /// hull out by this than by its faces.
    pub fn is_beside(&self, path: Path, radius_m: f64) -> bool {
        overlap(&self.bounds, &path.bounds(radius_m))
    }

    /// Where the path enters the hull, once each face is moved out by `margin_m`.
    pub fn entry(&self, path: Path, margin_m: f64) -> Option<Entry> {
        let mut entry = Entry { time: 0.0, normal: DVec3::ZERO };
        let (mut exit, mut nearest_m) = (1.0, f64::NEG_INFINITY);
        for plane @ &Plane { normal, .. } in &self.planes {
            let (from, to) =
                (plane.height_m(path.from) - margin_m, plane.height_m(path.to) - margin_m);
            if from > 0.0 && to > 0.0 {
                return None;
            } else if from > 0.0 {
                let time = from / (from - to);
                entry = if time > entry.time { Entry { time, normal } } else { entry };
            } else {
                if to > 0.0 {
                    exit = f64::min(exit, from / (from - to));
                }
                if entry.time == 0.0 && from > nearest_m {
                    (nearest_m, entry.normal) = (from, normal);
                }
            }
        }
        (entry.time <= exit).then_some(entry)
    }

    /// The face that the ball is over, if all of its shadow lies on that face.
    pub fn floor_under(&self, Ball { centre, radius_m }: Ball) -> Option<Plane> {
        let floor = self.facing(centre);
        let foot = floor.project(centre);
        let is_beyond = |it: &Plane| {
            it.height_m(foot) + radius_m * it.normal.cross(floor.normal).length() < FLAT_M
        };
        self.planes.iter().all(is_beyond).then_some(floor)
    }

    /// Whether another hull surely stays `margin_m` away, as it travels from this pose. Only the
    /// face that the other is highest above, halfway, is tried.
    pub fn is_clear_of(&self, other: &Self, pose: Pose, travel: DVec3, margin_m: f64) -> bool {
        let centre = pose.to_world(other.ball.centre);
        let Plane { normal, offset_m } = self.facing(centre + travel / 2.0);
        let gap_m = normal.dot(centre) + normal.dot(travel).min(0.0) - offset_m - margin_m;
        let normal = pose.rotation.conjugate() * normal;
        let depth_m = normal.dot(other.ball.centre) - gap_m;
        gap_m > other.ball.radius_m || other.corners.iter().all(|&it| normal.dot(it) > depth_m)
    }

    /// The face that the point is highest above.
    fn facing(&self, point: DVec3) -> Plane {
        let (mut best, mut highest_m) = (0, f64::NEG_INFINITY);
        for (number, plane) in self.planes.iter().enumerate() {
            let height_m = plane.height_m(point);
            if height_m > highest_m {
                (best, highest_m) = (number, height_m);
            }
        }
        self.planes[best]
    }
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset_m: normal.dot(point) }
    }

    pub fn height_m(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset_m
    }

    pub fn project(self, point: DVec3) -> DVec3 {
        point - self.normal * self.height_m(point)
    }
}

impl Ball {
    /// The least ball about this centre that holds the points.
    pub fn around<'a>(centre: DVec3, points: impl IntoIterator<Item = &'a DVec3>) -> Self {
        let radius_m = points.into_iter().map(|it| it.distance(centre)).fold(0.0, f64::max);
        Self { centre, radius_m }
    }

    pub fn meets(self, Path { from, to }: Path) -> bool {
        let (offset, along) = (self.centre - from, to - from);
        let time = offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
        offset.distance_squared(along * time.clamp(0.0, 1.0)) <= self.radius_m * self.radius_m
    }
}

impl Path {
    pub fn starting(from: DVec3, travel: DVec3) -> Self {
        Self { from, to: from + travel }
    }

    pub fn at(self, time: f64) -> DVec3 {
        self.from.lerp(self.to, time)
    }

    /// The box round a ball of this radius that follows the path.
    pub fn bounds(self, radius_m: f64) -> Bounds {
        Bounds { low: self.from.min(self.to) - radius_m, high: self.from.max(self.to) + radius_m }
    }
}

/// Whether two boxes meet. Most don't, along one axis or another, so it doesn't branch on each.
pub fn overlap(a: &Bounds, b: &Bounds) -> bool {
    let on = |axis: usize| (a.low[axis] <= b.high[axis]) & (b.low[axis] <= a.high[axis]);
    on(0) & on(1) & on(2)
}

/// The hull's corners and triangles.
///
/// Parry takes a wide slab, such as the ground, for flat. So it is given the points stretched to
/// equal sides, which have the same hull.
fn wrap(points: &[DVec3]) -> Option<(Vec<DVec3>, Vec<[u32; 3]>)> {
    let stretch = stretch(points)?;
    let stretched: Vec<Vec3> =
        points.iter().map(|&it| (stretch * (it - points[0])).as_vec3()).collect();
    let key = |point: &Vec3| point.to_array().map(f32::to_bits);
    let originals: BTreeMap<_, _> = stretched.iter().map(key).zip(points).collect();
    let (corners, triangles) = try_convex_hull(&stretched).ok()?;
    let corners = corners.iter().map(|it| originals.get(&key(it)).map(|&&point| point));
    Some((corners.collect::<Option<_>>()?, triangles))
}

/// A map, with no mirroring, under which the points reach about 1 each way from the first.
fn stretch(points: &[DVec3]) -> Option<DMat3> {
    let mut offsets: Vec<DVec3> = points.iter().map(|&it| it - points[0]).collect();
    let mut axes = [DVec3::ZERO; 3];
    for axis in &mut axes {
        let by_length = |a: &&DVec3, b: &&DVec3| a.length_squared().total_cmp(&b.length_squared());
        let longest = *offsets.iter().max_by(by_length)?;
        let direction = longest.try_normalize()?;
        offsets.iter_mut().for_each(|it| *it = it.reject_from_normalized(direction));
        *axis = longest;
    }
    let [long, wide, thick] = axes;
    let thick = thick * long.cross(wide).dot(thick).signum();
    (thick.length() > THINNEST * long.length())
        .then(|| DMat3::from_cols(long, wide, thick).inverse())
}

/// Each is pushed out to the furthest point, so that a sliver's poor normal cuts nothing off.
fn planes(points: &[DVec3], corners: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Plane> {
    let mut seen = BTreeSet::new();
    let normals = triangles.iter().filter_map(|triangle| {
        let [a, b, c] = triangle.map(|it| corners[it as usize]);
        (b - a).cross(c - a).try_normalize()
    });
    normals
        .filter(|normal| seen.insert(normal.to_array().map(|it| (it * 1e9) as i64)))
        .map(|normal| {
            let offset_m = points.iter().map(|&it| normal.dot(it)).fold(f64::MIN, f64::max);
            Plane { normal, offset_m }
        })
        .collect()
}
