//! Measures a part: its hull, and points all over it.

use glam::{DVec3, Vec3};
use twinpass_scene::Bounds;

use super::Grid;
use super::cut::Section;
use crate::ship::hull::{hull, volume_m3};
use crate::ship::model::points;

/// How many samples would lie along the whole ship.
const SAMPLES_ALONG: f64 = 200.0;
const SAMPLE_COUNTS: [f64; 2] = [1024.0, 32768.0];
/// Multiples of these spread evenly over a square: 1/ρ and 1/ρ², where ρ is the plastic number.
const STRIDES: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

/// What the guesses about a part go by.
pub struct Survey {
    pub bounds: Bounds,
    /// On the grid.
    pub hull: Vec<Vec3>,
    /// The hull's.
    pub volume_m3: f64,
    /// Spread evenly over its surface, however large its triangles are. There is at least one.
    pub samples: Vec<DVec3>,
}

impl Survey {
    pub fn of(section: &Section, whole: Bounds, grid: Grid) -> Self {
        let exact = hull(points(&section.objects).map(|point| point.as_vec3()));
        let middle = exact.iter().sum::<Vec3>() / exact.len() as f32;
        let mut hull = Vec::from_iter(exact.iter().map(|&corner| grid.outwards(corner, middle)));
        hull.sort_by(|a, b| {
            b.z.total_cmp(&a.z).then(a.x.total_cmp(&b.x)).then(a.y.total_cmp(&b.y))
        });
        hull.dedup();
        let spacing_m = 2.0 * whole.half_size().max_element() / SAMPLES_ALONG;
        let (volume_m3, samples) = (volume_m3(&hull), samples(section, spacing_m));
        Self { bounds: section.bounds(), hull, volume_m3, samples }
    }
}

/// Whether any word of `name` ends in one of `words`, or in its plural: `leftRailguns.001` has `gun`.
pub fn is_called(name: &str, words: &[&str]) -> bool {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    let mut own = spaced.split(|it: char| !it.is_alphabetic());
    own.any(|own| words.iter().any(|word| own.strip_suffix('s').unwrap_or(own).ends_with(word)))
}

fn samples(section: &Section, spacing_m: f64) -> Vec<DVec3> {
    let triangles = || {
        section.objects.iter().flat_map(|object| {
            let corner = |at: u32| Vec3::from(object.mesh.positions[at as usize]).as_dvec3();
            object.mesh.indices.as_chunks::<3>().0.iter().map(move |it| it.map(corner))
        })
    };
    let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length() / 2.0;
    let total_m2: f64 = triangles().map(area).sum();
    let count = (total_m2 / (spacing_m * spacing_m)).clamp(SAMPLE_COUNTS[0], SAMPLE_COUNTS[1]);
    let (mut samples, mut due) = (Vec::from_iter(points(&section.objects).take(1)), 0.0);
    for triangle @ [a, b, c] in triangles() {
        due += area(triangle) / total_m2 * count;
        while (samples.len() as f64) < due {
            let [u, v] = STRIDES.map(|stride| (stride * samples.len() as f64).fract());
            let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
            samples.push(a + (b - a) * u + (c - a) * v);
        }
    }
    samples
}
