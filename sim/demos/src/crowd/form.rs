//! Smooth shapes, swept through a few rings. They have no seams, so they simplify freely.

use glam::{Affine3A, Vec3, vec3};
use twinpass_frame::{Attributes, Mesh};

use crate::kit::circle;

/// About how far apart a form's vertices are.
const STEP_M: f32 = 0.04;
const LEAST_SIDES: usize = 8;
const MOST_SIDES: usize = 24;
const LEAST_ROWS: f32 = 2.0;

/// Triangles, with their fronts outwards.
#[derive(Clone, Default)]
pub struct Form {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

/// An ellipse: its centre, and its two half axes. If those are zero it closes a form.
type Ring = [Vec3; 3];

impl Form {
    /// Through level ellipses, each given as its height, its half width, its half depth, and how far
    /// forward its centre is.
    pub fn lathe(profile: &[[f32; 4]]) -> Self {
        let ring = |[y, x, z, forward]: [f32; 4]| {
            let [x, z] = [x, z].map(|radius| radius.max(x.max(z) * 0.01).max(0.0));
            [vec3(0.0, y, forward), Vec3::X * x, Vec3::Z * z]
        };
        Self::through(&Vec::from_iter(spline(profile).into_iter().map(ring)), None)
    }

    /// Along a path whose points are each followed by the radius there.
    pub fn tube(path: &[[f32; 4]]) -> Self {
        Self::through(&across(&spline(path)), None)
    }

    /// A straight pole with open ends, which simplifying leaves alone, however thin it is.
    pub fn rod(from: [f32; 3], to: [f32; 3], radius_m: f32) -> Self {
        Self::through(&across(&[from, to].map(|[x, y, z]| [x, y, z, radius_m])), Some(6))
    }

    /// An ellipsoid.
    pub fn egg(centre: [f32; 3], [x, y, z]: [f32; 3]) -> Self {
        let rows = (y.max(x.min(z)) * 3.0 / STEP_M).clamp(7.0, 14.0) as usize;
        let ring = |row: usize| {
            let round = circle(row as f32 / rows as f32 / 2.0);
            let spread = if row == rows { 0.0 } else { round.y };
            [Vec3::from(centre) - Vec3::Y * y * round.x, Vec3::X * x * spread, Vec3::Z * z * spread]
        };
        Self::through(&Vec::from_iter((0..=rows).map(ring)), None)
    }

    /// A closed plate that faces +Z, from its half width at each height.
    pub fn plate(outline: &[[f32; 2]], thickness_m: f32) -> Self {
        let ring = |&[y, x]: &[f32; 2]| [y, x, (thickness_m / 2.0).min(x), 0.0];
        Self::lathe(&Vec::from_iter(outline.iter().map(ring)))
    }

    /// With each point moved, by something that mirrors nothing.
    pub fn warped(mut self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        self.points.iter_mut().for_each(|point| *point = warp(*point));
        self
    }

    pub fn at(self, offset: [f32; 3]) -> Self {
        self.warped(|point| point + Vec3::from(offset))
    }

    /// Turned about the origin.
    pub fn turned(self, axis: Vec3, angle_deg: f32) -> Self {
        let turn = Affine3A::from_axis_angle(axis, angle_deg.to_radians());
        self.warped(|point| turn.transform_point3(point))
    }

    /// It and its reflection in the plane x = 0.
    pub fn paired(self) -> Self {
        let reflection = self.clone().warped(|it| it.with_x(-it.x)).inside_out();
        self.and(reflection)
    }

    pub fn and(mut self, other: Self) -> Self {
        let first = self.points.len() as u32;
        self.points.extend(other.points);
        self.triangles.extend(other.triangles.iter().map(|it| it.map(|corner| first + corner)));
        self
    }

    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// Smoothly shaded, with the colour that is given for each point's number and normal.
    pub fn mesh(&self, colour: impl Fn(usize, Vec3) -> Vec3) -> Mesh {
        let mut normals = vec![Vec3::ZERO; self.points.len()];
        for triangle in &self.triangles {
            let [a, b, c] = self.corners(triangle);
            triangle.iter().for_each(|&it| normals[it as usize] += (b - a).cross(c - a));
        }
        let attributes = normals.into_iter().enumerate().map(|(point, normal)| {
            let normal = normal.normalize_or(Vec3::Y);
            Attributes {
                normal: normal.into(),
                tangent: normal.any_orthonormal_vector().extend(1.0).into(),
                colour: colour(point, normal).extend(1.0).into(),
                ..Attributes::default()
            }
        });
        Mesh {
            positions: self.points.iter().map(|&point| (point + 0.0).into()).collect(),
            attributes: attributes.collect(),
            indices: self.triangles.concat(),
        }
    }

    fn through(rings: &[Ring], sides: Option<usize>) -> Self {
        let girth_m =
            rings.iter().map(|[_, a, b]| 3.2 * (a.length() + b.length())).fold(0.0, f32::max);
        // An even number, so that the form is the same on its left as on its right.
        let fitted = ((girth_m / STEP_M) as usize).clamp(LEAST_SIDES, MOST_SIDES) & !1;
        let (sides, mut form) = (sides.unwrap_or(fitted), Self::default());
        let mut below: Vec<u32> = Vec::new();
        for (row, &[centre, a, b]) in rings.iter().enumerate() {
            let (first, is_end) = (form.points.len(), row == 0 || row + 1 == rings.len());
            let count = if is_end && a == Vec3::ZERO { 1 } else { sides };
            let round = (0..count).map(|side| circle(side as f32 / sides as f32));
            form.points.extend(round.map(|it| centre + a * it.x + b * it.y));
            let above = Vec::from_iter((0..=sides).map(|side| (first + side % count) as u32));
            for (low, high) in below.windows(2).zip(above.windows(2)) {
                let halves = [[low[0], high[0], low[1]], [low[1], high[0], high[1]]];
                form.triangles.extend(halves.iter().filter(|[a, b, c]| a != b && b != c && c != a));
            }
            below = above;
        }
        let middle = form.points.iter().sum::<Vec3>() / form.points.len() as f32;
        let volumes = form.triangles.iter().map(|it| form.corners(it).map(|it| it - middle));
        let volume: f32 = volumes.map(|[a, b, c]| a.cross(b).dot(c)).sum();
        if volume < 0.0 { form.inside_out() } else { form }
    }

    fn inside_out(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    fn corners(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|corner| self.points[corner as usize])
    }
}

/// Points along a Catmull–Rom spline by chord length, which doesn't loop where its knots crowd.
fn spline(knots: &[[f32; 4]]) -> Vec<[f32; 4]> {
    let knot = |number: usize| glam::Vec4::from(knots[number.min(knots.len() - 1)]);
    let slope = |number: usize| {
        let [before, here, after] = [number.saturating_sub(1), number, number + 1].map(knot);
        (after - before) / (here.distance(before) + here.distance(after))
    };
    let mut points = Vec::new();
    for number in 0..knots.len() - 1 {
        let (from, to) = (knot(number), knot(number + 1));
        let (chord, [leaving, arriving]) = (from.distance(to), [number, number + 1].map(slope));
        let rows = (chord / STEP_M).round().max(LEAST_ROWS);
        points.extend((0..rows as u32).map(|row| {
            let t = row as f32 / rows;
            let bow = (leaving * (1.0 - t) - arriving * t) * chord * t * (1.0 - t);
            (from.lerp(to, t * t * (3.0 - 2.0 * t)) + bow).to_array()
        }));
    }
    points.extend(knots.last());
    points
}

/// A circle across each point of a path, turned as little as may be from the one before.
fn across(path: &[[f32; 4]]) -> Vec<Ring> {
    let centre = |number: usize| Vec3::from_slice(&path[number.min(path.len() - 1)]);
    let mut side = (centre(1) - centre(0)).normalize().any_orthonormal_vector();
    let ring = |number: usize| {
        let along = (centre(number + 1) - centre(number.saturating_sub(1))).normalize();
        side = side.reject_from_normalized(along).normalize();
        let radius_m = path[number][3].abs();
        [centre(number), side * radius_m, along.cross(side) * radius_m]
    };
    (0..path.len()).map(ring).collect()
}
