//! Convex shapes: as planes for sweeping rounds, and as rapier's for contacts.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat3, DVec3, Vec3};
use rapier3d::geometry::SharedShape;
use rapier3d::parry::transformation::try_convex_hull;
use twinpass_scene::Bounds;

/// The convex hull of some points, in their space.
#[derive(Debug)]
pub struct Hull {
    pub corners: Vec<DVec3>,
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
struct Plane {
    normal: DVec3,
    offset_m: f64,
}

/// Below this share of its length, `f32` can't tell a shape's two sides apart.
const THINNEST: f64 = 1e-6;

impl Hull {
    /// The hull of these finite points, if it has a volume.
    pub fn new(points: &[DVec3]) -> Option<Self> {
        let (corners, triangles) = wrap(points)?;
        let ball = Ball::around(Bounds::of(corners.iter().copied()).centre(), &corners);
        let centred = corners.iter().map(|&it| (it - ball.centre).as_vec3()).collect();
        let shape = SharedShape::convex_mesh(centred, &triangles)?;
        Some(Self { planes: planes(points, &corners, &triangles), corners, ball, shape })
    }

    /// Where the path enters the hull, once each face is moved out by `margin_m`.
    pub fn entry(&self, path: Path, margin_m: f64) -> Option<Entry> {
        let mut entry = Entry { time: 0.0, normal: DVec3::ZERO };
        let (mut exit, mut nearest_m) = (1.0, f64::NEG_INFINITY);
        for &Plane { normal, offset_m } in &self.planes {
            let [from, to] = [path.from, path.to].map(|it| normal.dot(it) - offset_m - margin_m);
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
    pub fn at(self, time: f64) -> DVec3 {
        self.from.lerp(self.to, time)
    }

    /// The box round a ball of this radius that follows the path.
    pub fn bounds(self, radius_m: f64) -> Bounds {
        let (low, high) = (self.from.min(self.to), self.from.max(self.to));
        Bounds { low, high }.widened(DVec3::splat(radius_m))
    }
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
