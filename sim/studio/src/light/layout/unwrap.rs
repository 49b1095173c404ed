//! Cuts a mesh into charts, or finds that its second texture coordinates will do.

use std::collections::HashMap;

use glam::{DMat3, Vec2, Vec3};
use twinpass_frame::Mesh;

use super::chart::Chart;
use super::flat::{Flat, REACH_TEXELS};

/// The cosine of the most that a triangle tilts from its chart's plane: 50°.
const LEAST_FACING: f32 = 0.64;
/// The cosine of the sharpest crease that a chart crosses: 40°. Light changes across one.
const LEAST_FLATNESS: f32 = 0.76;
/// How many of the triangles on one edge are considered.
const MOST_ON_EDGE: usize = 8;
/// A triangle that is this much thinner than it is long has no normal to speak of.
const LEAST_WIDTH: f32 = 1e-6;
/// A mesh's own coordinates starve a triangle if they give it this share of its due of texels.
const STARVED: f32 = 1.0 / 16.0;
/// They are refused if they starve more than this share of the surface.
const MOST_STARVED: f32 = 0.02;
/// They are tried for overlaps at this many texels each way.
const OVERLAP_SIDE: f32 = 256.0;

/// A mesh at the scale that it has in the world.
pub struct Surface<'a> {
    mesh: &'a Mesh,
    corners: Vec<[Vec3; 3]>,
    /// Each triangle's normal, as long as its area. Zero for one that has none.
    areas: Vec<Vec3>,
}

impl<'a> Surface<'a> {
    pub fn new(mesh: &'a Mesh, world_from_model: DMat3) -> Self {
        let origin = mesh.positions.first().map_or(Vec3::ZERO, |&it| it.into()).as_dvec3();
        let place = |vertex: u32| {
            let position = Vec3::from(mesh.positions[vertex as usize]).as_dvec3();
            (world_from_model * (position - origin)).as_vec3()
        };
        let corners = Vec::from_iter(mesh.indices.as_chunks().0.iter().map(|it| it.map(place)));
        let area = |&[a, b, c]: &[Vec3; 3]| {
            let span = (b - a).cross(c - a);
            let length_m2 = a.distance_squared(b).max(a.distance_squared(c));
            let is_real =
                span.length_squared().is_normal() && span.length() > LEAST_WIDTH * length_m2;
            if is_real { span / 2.0 } else { Vec3::ZERO }
        };
        Self { mesh, areas: corners.iter().map(area).collect(), corners }
    }

    pub fn area_m2(&self) -> f64 {
        self.areas.iter().map(|it| f64::from(it.length())).sum()
    }

    /// The whole mesh as its second coordinates lay it out, unless they leave the unit square,
    /// starve its triangles or overlap. With `texels_per_m`, they must also leave gaps wide enough
    /// that no light bleeds at that density.
    pub fn as_authored(&self, texels_per_m: Option<f32>) -> Option<Chart> {
        let triangles = Vec::from_iter(self.real());
        let uv = |vertex: u32| Vec2::from(self.mesh.attributes[vertex as usize].uv[1]);
        let mut corners = Vec::from_iter(triangles.iter().map(|&it| self.vertices(it).map(uv)));
        let is_within = |it: &Vec2| it.cmpge(Vec2::ZERO).all() && it.cmple(Vec2::ONE).all();
        let share = |&it: &[Vec2; 3]| f64::from(Flat(it).span().abs() / 2.0);
        let (covered, area_m2) = (corners.iter().map(share).sum::<f64>(), self.area_m2());
        // Coordinates that use so little of the square would waste the atlas.
        if !corners.as_flattened().iter().all(is_within) || covered < STARVED.into() {
            return None;
        }
        let side_m = (area_m2 / covered).sqrt() as f32;
        corners.as_flattened_mut().iter_mut().for_each(|it| *it *= side_m);

        let due = triangles.iter().map(|&it| f64::from(self.areas[it as usize].length()));
        let starved = due.zip(&corners).filter(|(due, it)| share(it) < due * f64::from(STARVED));
        let starved_m2: f64 = starved.map(|it| it.0).sum();
        let chart = Chart { triangles, corners, size_m: Vec2::splat(side_m) };
        let is_usable = starved_m2 <= area_m2 * f64::from(MOST_STARVED)
            && !chart.clashes(&self.corners, OVERLAP_SIDE / side_m, 0.0)
            && texels_per_m.is_none_or(|it| !chart.clashes(&self.corners, it, REACH_TEXELS));
        is_usable.then_some(chart)
    }

    /// Charts that hold each triangle that has an area. Each grows from the largest that is left.
    pub fn charts(&self, texels_per_m: f32) -> Vec<Chart> {
        let normals = Vec::from_iter(self.areas.iter().map(|it| it.normalize_or_zero()));
        let neighbours = self.neighbours(&normals);
        let mut seeds = Vec::from_iter(self.real());
        let size = |it: u32| self.areas[it as usize].length_squared();
        seeds.sort_by(|&a, &b| size(b).total_cmp(&size(a)));

        let (mut is_taken, mut charts) = (vec![false; normals.len()], Vec::new());
        for seed in seeds {
            if std::mem::replace(&mut is_taken[seed as usize], true) {
                continue;
            }
            let (normal, mut members, mut next) = (normals[seed as usize], vec![seed], 0);
            while let Some(&from) = members.get(next) {
                for to in neighbours[from as usize].into_iter().flatten() {
                    let facing = normals[to as usize];
                    if facing.dot(normal) > LEAST_FACING
                        && facing.dot(normals[from as usize]) > LEAST_FLATNESS
                        && !std::mem::replace(&mut is_taken[to as usize], true)
                    {
                        members.push(to);
                    }
                }
                next += 1;
            }
            // A spiral ramp comes round over itself. What was reached last is given back.
            charts.push(loop {
                let chart = Chart::projected(members, &self.corners, normal);
                if chart.triangles.len() <= 2
                    || !chart.clashes(&self.corners, texels_per_m, REACH_TEXELS)
                {
                    break chart;
                }
                members = chart.triangles;
                members.drain(members.len() / 2..).for_each(|it| is_taken[it as usize] = false);
            });
        }
        charts
    }

    fn real(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.areas).filter(|(_, area)| **area != Vec3::ZERO).map(|it| it.0)
    }

    fn vertices(&self, triangle: u32) -> [u32; 3] {
        self.mesh.indices.as_chunks().0[triangle as usize]
    }

    /// The triangle across each edge: of several, the one that faces most alike. Vertices in one
    /// place are one, whatever their attributes.
    fn neighbours(&self, normals: &[Vec3]) -> Vec<[Option<u32>; 3]> {
        let mut places = HashMap::new();
        let welded =
            Vec::from_iter((0u32..).zip(&self.mesh.positions).map(|(vertex, position)| {
                // Adding zero turns −0 into 0.
                *places.entry(position.map(|it| (it + 0.0).to_bits())).or_insert(vertex)
            }));
        let edges = |triangle: u32| {
            let [a, b, c] = self.vertices(triangle).map(|it| welded[it as usize]);
            [(a, b), (b, c), (c, a)]
        };
        let owners = self.real().flat_map(|triangle| edges(triangle).map(|it| (it, triangle)));
        let mut owners = Vec::from_iter(owners);
        owners.sort_unstable();
        let across = |triangle: u32, (from, to)| {
            let onward = owners[owners.partition_point(|it| it.0 < (to, from))..].iter();
            let others = onward.take(MOST_ON_EDGE).take_while(|it| it.0 == (to, from));
            let facing = |other: u32| normals[other as usize].dot(normals[triangle as usize]);
            others.map(|it| it.1).max_by(|&a, &b| facing(a).total_cmp(&facing(b)))
        };
        (0..normals.len() as u32).map(|it| edges(it).map(|edge| across(it, edge))).collect()
    }
}
