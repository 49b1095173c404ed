//! Look-up tables that grade the finished picture.

use std::sync::{Arc, LazyLock};

use bytemuck::Zeroable;
use glam::{DVec3, dvec3};
use twinpass_frame::Table;
use twinpass_frame::uniforms::Lattice;

/// A part whose every output is this near its input is an identity that was rounded when it was
/// written: to three decimals, or to ten bits. It is a quarter of the picture's step.
const IDENTITY_TOLERANCE: f64 = 1.0 / 1024.0;

/// A grade of sRGB-encoded colours: a curve for each channel, a cube over all three, or the first
/// and then the second. The default is a film's contrast, with cool shadows and warm highlights.
#[derive(Clone, Debug, PartialEq)]
pub struct Lut {
    pub(super) shaper: Lattice,
    pub(super) cube: Lattice,
    table: Arc<Table>,
}

/// One part of a [`Lut`], as its author gave it.
pub(crate) struct Part {
    /// How many points an axis has: at least two.
    pub size: u32,
    /// The inputs at the first point and the last.
    pub domain: [DVec3; 2],
    /// For a cube, red changes fastest and blue slowest.
    pub outputs: Vec<[f32; 3]>,
}

/// The steps along each axis to a point, from its number and the axis's size.
type Steps = fn(u32, u32) -> [u32; 3];

const CURVES: Steps = |point, _| [point; 3];
const CUBE: Steps = |point, size| [point % size, point / size % size, point / size / size];

impl Lut {
    /// The most points along an axis of a cube.
    pub const MOST_CUBE_SIZE: u32 = 144;

    /// A cube of `size` points each way, over inputs from 0 to 1.
    ///
    /// # Panics
    /// Unless `size` is from 2 to [`MOST_CUBE_SIZE`](Self::MOST_CUBE_SIZE).
    pub fn from_fn(size: u32, grade: impl Fn(DVec3) -> DVec3) -> Self {
        assert!((2..=Self::MOST_CUBE_SIZE).contains(&size), "a cube of size {size}");
        Self::new(None, Some(Part::sampled(size, size.pow(3), CUBE, [0.0, 1.0], grade)))
    }

    /// What the shader reads: each point's output less its input, the shaper's first.
    pub fn table(&self) -> &Arc<Table> {
        &self.table
    }

    pub(crate) fn new(shaper: Option<Part>, cube: Option<Part>) -> Self {
        let mut entries = Vec::new();
        let [shaper, cube] = [(shaper, CURVES), (cube, CUBE)].map(|(part, steps)| {
            part.map_or(Lattice::zeroed(), |it| it.append(steps, &mut entries))
        });
        Self { shaper, cube, table: Arc::new(Table(entries)) }
    }
}

impl Part {
    fn sampled(
        size: u32,
        points: u32,
        steps: Steps,
        domain: [f64; 2],
        grade: impl Fn(DVec3) -> DVec3,
    ) -> Self {
        let part = Self { size, domain: domain.map(DVec3::splat), outputs: Vec::new() };
        let outputs = (0..points).map(|it| grade(part.input(steps, it)).as_vec3().to_array());
        Self { outputs: outputs.collect(), ..part }
    }

    fn input(&self, steps: Steps, point: u32) -> DVec3 {
        let ([low, high], cells) = (self.domain, f64::from(self.size - 1));
        low + (high - low) * DVec3::from(steps(point, self.size).map(f64::from)) / cells
    }

    /// Adds what each output exceeds its input by, and says where that is.
    fn append(&self, steps: Steps, entries: &mut Vec<[f32; 4]>) -> Lattice {
        let offsets = (0..)
            .zip(&self.outputs)
            .map(|(point, output)| DVec3::from(output.map(f64::from)) - self.input(steps, point));
        let is_identity = offsets.clone().all(|it| it.abs().max_element() <= IDENTITY_TOLERANCE);
        // Anything this small is rounding, and could become a denormal in a shader.
        let kept = |it: f64| if is_identity || it.abs() < 1e-9 { 0.0 } else { it as f32 };
        let (first, [low, high]) = (entries.len() as u32, self.domain);
        entries.extend(offsets.map(|it| it.extend(0.0).to_array().map(kept)));
        Lattice {
            low: low.as_vec3().into(),
            high: high.as_vec3().into(),
            density: (f64::from(self.size - 1) / (high - low)).as_vec3().into(),
            last_cell: (self.size - 2) as f32,
            size: self.size,
            first,
        }
    }
}

impl Default for Lut {
    fn default() -> Self {
        static FILM: LazyLock<Lut> = LazyLock::new(|| {
            let shaper = Part::sampled(17, 17, CURVES, [0.015, 0.99], contrast);
            Lut::new(Some(shaper), Some(Part::sampled(9, 729, CUBE, [0.01, 1.0], split_tone)))
        });
        FILM.clone()
    }
}

/// A gentle S from the shaper's black point to its white point, with a lifted foot.
fn contrast(encoded: DVec3) -> DVec3 {
    let level = (encoded - 0.015) / 0.975;
    let bent = level * level * (3.0 - 2.0 * level);
    level.lerp(bent, 0.18) * 0.99 + dvec3(0.01, 0.012, 0.016) * (1.0 - level) + 0.01 * level
}

/// Cools the shadows, warms the highlights, and deepens pale colours more than vivid ones.
fn split_tone(encoded: DVec3) -> DVec3 {
    let luma = encoded.dot(dvec3(0.3, 0.6, 0.1));
    let vividness = encoded.max_element() - encoded.min_element();
    let deepened = luma + (encoded - luma) * (1.0 + 0.16 * (1.0 - vividness));
    let tint = dvec3(-0.05, 0.008, 0.045).lerp(dvec3(0.06, 0.008, -0.07), luma);
    deepened + tint * (4.0 * luma * (1.0 - luma))
}
