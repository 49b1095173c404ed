//! The rectangle of pixels that a light may reach.
//!
//! It is found from the `f32` numbers that the shaders get. Their own rounding moves a point by a
//! small part of a pixel, and its distance and angle from the light by a few parts in ten million.
//! The first is covered by taking every pixel that is touched, and the second by [`SLACK`].

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, Mat3, Vec3, Vec4, dvec2};
use twinpass_frame::Area;
use twinpass_frame::uniforms::{Light, View};

/// Widens a distance by this share of itself, and a cosine by this much.
const SLACK: f64 = 1e-5;
/// The polygons round a cone have this many sides, and so are at most 2% too wide.
const SIDES: u32 = 16;

/// The part of `area` in which `light` may shade a point beyond the near plane.
pub(super) fn of(light: &Light, view: &View, area: Area) -> Area {
    let position = Vec4::from(light.position).as_dvec4();
    if position.w == 0.0 {
        return area;
    }
    let (centre, reach_m) = (position.truncate(), f64::from(light.reach_m2).sqrt() * (1.0 + SLACK));
    let near_m = f64::from(view.near_m) * (1.0 - SLACK);
    let hull = cone_hull(light, centre, reach_m);

    let mut scissor = area;
    for (axis, screen) in Axis::both(view).into_iter().enumerate() {
        let mut slopes = disc_slopes(screen.flatten(centre), reach_m, near_m);
        if !hull.is_empty() {
            let flat: Vec<_> = hull.iter().map(|&corner| screen.flatten(corner)).collect();
            let [low, high] = hull_slopes(&flat, near_m);
            slopes = [slopes[0].max(low), slopes[1].min(high)];
        }
        let [low, high] = slopes.map(|slope| screen.centre_px + screen.focal_px * slope);
        let first = (low.floor() as u32).max(area.origin[axis]);
        let end = (high.ceil() as u32).min(area.end()[axis]);
        if first >= end {
            return Area { size: [0; 2], ..area };
        }
        (scissor.origin[axis], scissor.size[axis]) = (first, end - first);
    }
    scissor
}

/// The frame's columns or its rows. A point lies at `centre_px + focal_px · slope`, where its slope
/// is how far it is `sideways` over how far it is `forward`.
struct Axis {
    sideways: DVec3,
    forward: DVec3,
    centre_px: f64,
    focal_px: f64,
}

impl Axis {
    fn both(view: &View) -> [Self; 2] {
        let [across, down, corner] = view.ray_from_pixel.map(|it| Vec4::from(it).truncate());
        let pixel_from_ray = Mat3::from_cols(across, down, corner).as_dmat3().inverse();
        let depth = pixel_from_ray.row(2);
        let forward = depth.normalize();
        [0, 1].map(|axis| {
            let row = pixel_from_ray.row(axis) / depth.length();
            let (sideways, focal_px) = row.reject_from_normalized(forward).normalize_and_length();
            Self { sideways, forward, centre_px: row.dot(forward), focal_px }
        })
    }

    /// The point as seen along the other axis, from where a sphere is a disc.
    fn flatten(&self, point: DVec3) -> DVec2 {
        dvec2(point.dot(self.sideways), point.dot(self.forward))
    }
}

/// The least and greatest slopes of a disc beyond the near plane. Each is at a tangent from the eye
/// or at an end of the chord that the plane cuts (Mara and McGuire 2013).
fn disc_slopes(centre: DVec2, radius_m: f64, near_m: f64) -> [f64; 2] {
    // Where there is no tangent or no chord its root is NaN, and its points are dropped below.
    let tangent_m = (centre.length_squared() - radius_m * radius_m).sqrt();
    let half_chord_m = (radius_m * radius_m - (near_m - centre.y) * (near_m - centre.y)).sqrt();
    let points = [-1.0, 1.0].into_iter().flat_map(|side| {
        let turned = dvec2(tangent_m, side * radius_m).rotate(centre);
        let tangent = turned * (tangent_m / centre.length_squared());
        [tangent, dvec2(centre.x + side * half_chord_m, near_m)]
    });
    slopes(points.filter(|point| point.is_finite() && point.y >= near_m))
}

/// The same for the convex hull of `corners`, whose edges may cross the near plane.
fn hull_slopes(corners: &[DVec2], near_m: f64) -> [f64; 2] {
    let (beyond, before): (Vec<DVec2>, Vec<_>) = corners.iter().partition(|it| it.y >= near_m);
    let crossings = beyond.iter().flat_map(|far| {
        let along = move |close: &DVec2| (near_m - close.y) / (far.y - close.y);
        before.iter().map(move |close| dvec2(close.lerp(*far, along(close)).x, near_m))
    });
    slopes(beyond.iter().copied().chain(crossings))
}

/// With no points, the least is above the greatest.
fn slopes(points: impl Iterator<Item = DVec2>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], slope: f64| [low.min(slope), high.max(slope)];
    points.map(|point| point.x / point.y).fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}

/// Points whose convex hull holds what a spot reaches, or none if `light` has no cone: its apex, a
/// polygon round its rim, and one where the tangents at the rim meet the plane at the far end.
fn cone_hull(light: &Light, apex: DVec3, reach_m: f64) -> Vec<DVec3> {
    if light.outer_cosine < 0.0 {
        return Vec::new();
    }
    let cosine = f64::from(light.outer_cosine) - SLACK;
    let sine = (1.0 - cosine * cosine).sqrt();
    let axis = -Vec3::from(light.backward).as_dvec3().normalize();
    let (right, up) = axis.any_orthonormal_pair();
    let rings = (0..SIDES).flat_map(|side| {
        let (y, x) = libm::sincos(TAU * f64::from(side) / f64::from(SIDES));
        let outward = (right * x + up * y) / libm::cos(PI / f64::from(SIDES));
        [axis * cosine + outward * sine, axis + outward * (sine / (1.0 + cosine))]
    });
    rings.chain([DVec3::ZERO]).map(|corner| apex + corner * reach_m).collect()
}
