//! A loft is a skin stretched over a row of polygons, with its corners rounded both ways.
//!
//! Each corner is cut back by a distance and replaced by a parabola. A short cut is a bevel, and
//! cuts that meet make a quadratic B-spline, so one rule gives hard and soft shapes alike.

use glam::{Vec2, Vec3};

use super::circle;
use super::sheet::Sheet;

/// Flattened, a loft has its sections across and its length down.
#[derive(Clone)]
pub struct Loft {
    sections: Vec<Vec<Vec3>>,
    around_m: Vec<f32>,
    along_m: f32,
}

/// A cut that reaches the middle of any edge.
pub const SMOOTH: f32 = f32::INFINITY;

impl Loft {
    /// A skin over `sections`, which have equal numbers of corners and may wind either way.
    /// `around_m` cuts each corner of a section, repeating if it is short, and `along_m` cuts the
    /// bends from one section to the next. A section shrunk to a point closes an end.
    pub fn new(sections: Vec<Vec<Vec3>>, around_m: &[f32], along_m: f32) -> Self {
        let around_m = around_m.iter().copied().cycle().take(sections[0].len()).collect();
        Self { sections, around_m, along_m }.facing_out()
    }

    /// `profile`, as pairs of a height and a radius, turned about the Y axis.
    pub fn lathe(profile: &[[f32; 2]], bevel_m: f32) -> Self {
        let section = |&[y, radius]: &[f32; 2]| {
            ring().map(|it| Vec3::new(it.x * radius, y, it.y * radius)).collect()
        };
        Self::new(profile.iter().map(section).collect(), &[SMOOTH], bevel_m)
    }

    /// A stack of rectangles about the Y axis, each a height, a half width and a half depth.
    pub fn stack(levels: &[[f32; 3]], corner_m: f32, bevel_m: f32) -> Self {
        let section = |&[y, x, z]: &[f32; 3]| {
            [[-x, -z], [-x, z], [x, z], [x, -z]].map(|[x, z]| Vec3::new(x, y, z)).to_vec()
        };
        Self::new(levels.iter().map(section).collect(), &[corner_m], bevel_m)
    }

    /// A closed box that stands on the origin.
    pub fn block([width, height, depth]: [f32; 3], bevel_m: f32) -> Self {
        let (x, z) = (width / 2.0, depth / 2.0);
        Self::stack(&[[height, 0.0, 0.0], [height, x, z], [0.0, x, z], [0.0; 3]], bevel_m, bevel_m)
    }

    /// The loft with each control point sent through `warp`, which may mirror it.
    #[must_use]
    pub fn warped(mut self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        self.sections.iter_mut().flatten().for_each(|point| *point = warp(*point));
        self.facing_out()
    }

    /// The loft moved by `offset_m`.
    #[must_use]
    pub fn at(self, offset_m: [f32; 3]) -> Self {
        self.warped(|point| point + Vec3::from(offset_m))
    }

    /// The loft tipped over, so that what pointed along Y points along Z.
    #[must_use]
    pub fn lying(self) -> Self {
        self.warped(|point| Vec3::new(point.x, -point.z, point.y))
    }

    /// The skin, in quads about `spacing_m` wide. Its flattened size is the same at any spacing.
    pub fn sheet(&self, spacing_m: f32) -> Sheet {
        let (corners, count) = (self.around_m.len(), self.sections.len());
        let edge_m = |corner: usize| {
            // Each section counts by its own size, so that closed ends don't shrink the result.
            let lengths =
                self.sections.iter().map(|it| it[corner].distance(it[(corner + 1) % corners]));
            lengths.clone().map(|it| it * it).sum::<f32>() / lengths.sum::<f32>()
        };
        let gap_m = |pair: &[Vec<Vec3>]| {
            pair[0].iter().zip(&pair[1]).map(|(a, b)| a.distance(*b)).sum::<f32>() / corners as f32
        };
        let edges_m = Vec::from_iter((0..corners).map(edge_m));
        let gaps_m = Vec::from_iter(self.sections.windows(2).map(gap_m));
        let columns = stops(&edges_m, &self.around_m, spacing_m);
        let mut cuts_m = vec![self.along_m; count];
        (cuts_m[0], cuts_m[count - 1]) = (0.0, 0.0);
        let rows = stops(&gaps_m, &cuts_m, spacing_m);

        let rails: Vec<Vec<Vec3>> = columns
            .iter()
            .map(|column| self.sections.iter().map(|section| column.on(section)).collect())
            .collect();
        let positions = rows.iter().flat_map(|row| rails.iter().map(|rail| row.on(rail))).collect();
        let flat = |stops: &[Stop]| stops.iter().map(|it| it.flat_m - stops[0].flat_m).collect();
        Sheet::new(flat(&columns), flat(&rows), positions)
    }

    /// Reverses the sections' winding if the skin encloses a negative volume.
    fn facing_out(mut self) -> Self {
        let (corners, points) = (self.around_m.len(), self.sections.iter().flatten());
        let centre = points.sum::<Vec3>() / (corners * self.sections.len()) as f32;
        let mut volume = 0.0;
        for pair in self.sections.windows(2) {
            for corner in 0..corners {
                let next = (corner + 1) % corners;
                let [a, b, c, d] = [pair[0][corner], pair[0][next], pair[1][corner], pair[1][next]];
                volume += (c - b).cross(d - a).dot((a + b + c + d) / 4.0 - centre);
            }
        }
        if volume < 0.0 {
            self.sections.iter_mut().for_each(|section| section[1..].reverse());
            self.around_m[1..].reverse();
        }
        self
    }
}

/// The corners of a polygon that, cut [`SMOOTH`], is the unit circle to within 0.04%.
pub fn ring() -> impl Iterator<Item = Vec2> {
    (0..12).map(|corner| circle(0.25 + corner as f32 / 12.0) * 1.035)
}

/// A place on a rounded polyline: a corner, pulled part of the way towards each neighbour.
#[derive(Clone, Copy)]
struct Stop {
    corner: usize,
    back: f32,
    on: f32,
    flat_m: f32,
}

impl Stop {
    fn on(self, line: &[Vec3]) -> Vec3 {
        let point = |step: usize| line[(self.corner + step) % line.len()];
        // As differences, so that a section shrunk to a point yields exactly that point.
        point(0) + (point(line.len() - 1) - point(0)) * self.back + (point(1) - point(0)) * self.on
    }
}

/// Divides a polyline, which is closed if it has as many edges as cuts.
fn stops(edges_m: &[f32], cuts_m: &[f32], spacing_m: f32) -> Vec<Stop> {
    let steps = |length_m: f32, least: usize| {
        let count = ((length_m / spacing_m).round() as usize).max(least);
        (0..count).map(move |step| step as f32 / count as f32)
    };
    let (mut stops, mut corner_m) = (Vec::new(), 0.0);
    for (corner, &after_m) in edges_m.iter().enumerate() {
        let before_m = edges_m[(corner + edges_m.len() - 1) % edges_m.len()];
        let share = |corner: usize, edge_m: f32| (cuts_m[corner % cuts_m.len()] / edge_m).min(0.5);
        let stop = |back: f32, on: f32| Stop {
            corner,
            back,
            on,
            flat_m: corner_m - back * before_m + on * after_m,
        };
        let (back, on) = (share(corner, before_m), share(corner, after_m));
        if on > 0.0 {
            let bend = steps(back * before_m + on * after_m, 2);
            stops.extend(bend.map(|t| stop(back * (1.0 - t) * (1.0 - t), on * t * t)));
        }
        let straight = 1.0 - share(corner + 1, after_m) - on;
        if straight > 1e-3 {
            stops.extend(steps(straight * after_m, 1).map(|t| stop(0.0, on + straight * t)));
        }
        corner_m += after_m;
    }
    let closed = edges_m.len() == cuts_m.len();
    let end = if closed { stops[0] } else { Stop { corner: edges_m.len(), ..stops[0] } };
    stops.push(Stop { flat_m: end.flat_m + corner_m, ..end });
    stops
}
