//! One planet's ground, and the ways to ask where it is.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use twinpass_frame::uniforms::{Globe, Layer, PATCH_SIDE, PATCH_VERTICES, Patch, REGISTERS};
use twinpass_maths::lanes::{Bits, Kernel, Packed, Quad, Simd, Wide, Word, each};
use twinpass_maths::precise::{Double, Single};

use super::graph::graph;
use super::{PatchId, point, vertex};

/// The quads along a patch's side.
const QUADS: u32 = PATCH_SIDE - 1;

/// The shape of a planet.
#[derive(Clone, Debug, PartialEq)]
pub struct Landscape {
    /// That of the sphere that heights are measured from.
    pub radius_m: f64,
    /// No ground is lower: zero under a sea.
    pub floor_m: f32,
    /// Its noise graph, of at least one layer.
    pub layers: Arc<[Layer]>,
    /// The level of its finest patches, which are those that things stand on.
    pub last_level: u32,
}

/// What a graph gives at one point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// Which may be under the floor.
    pub height_m: f32,
    /// As the last layer left them.
    pub registers: [f32; REGISTERS as usize],
}

impl Landscape {
    /// The first level whose vertices are nowhere more than `resolution_m` apart.
    pub fn level_for(radius_m: f64, resolution_m: f64) -> u32 {
        let is_fine = |&level: &u32| 2.0 * radius_m / f64::from(QUADS << level) <= resolution_m;
        (0..PatchId::LAST_LEVEL).find(is_fine).unwrap_or(PatchId::LAST_LEVEL)
    }

    /// For positions from `origin_m`. Relief is whole up to half of `flat_from_m` from there.
    pub fn globe(&self, origin_m: DVec3, flat_from_m: f64) -> Globe {
        let parts = origin_m.extend(self.radius_m).to_array().map(Double::nearest);
        Globe {
            high_m: parts.map(|it| it.high),
            low_m: parts.map(|it| it.low),
            fade_bias: 4.0 / 3.0,
            fade_gain: (4.0 / 3.0 / (flat_from_m * flat_from_m)) as f32,
            floor_m: self.floor_m,
            unused: 0.0,
        }
    }

    /// The ground in a direction of unit length, in `f64` and with no patch in between.
    pub fn height_m(&self, up: DVec3) -> f64 {
        graph::<f64, f64>(&self.layers, up.into()).0.max(self.floor_m.into())
    }

    /// The least and the greatest height that the graph could give. Real ground stays well within.
    pub fn limits_m(&self) -> [f64; 2] {
        // No source, shape or gate is greater than this.
        const MOST: f64 = 1.5;
        let reach_m: f64 = self.layers.iter().map(|it| f64::from(it.height_m.abs()) * MOST).sum();
        [(-reach_m).max(self.floor_m.into()), reach_m]
    }

    /// A patch's vertices in `f64`, from the globe's origin.
    pub fn exact_vertices(&self, globe: &Globe, patch: &Patch) -> impl Iterator<Item = DVec3> {
        (0..PATCH_VERTICES)
            .map(|number| vertex(globe, &self.layers, point(patch, Bits(number))).position.into())
    }

    /// The same as the terrain pass finds them in double-floats, from the planet's centre and with
    /// all their relief.
    pub fn vertices(&self, id: PatchId) -> Vec<DVec3> {
        let (globe, patch) = (&self.globe(DVec3::ZERO, f64::INFINITY), &id.patch());
        let mut vertices = vec![DVec3::ZERO; PATCH_VERTICES as usize];
        run(Raising { globe, layers: &self.layers, patch, vertices: &mut vertices });
        vertices
    }

    /// The numbers of the three vertices round a place on a patch, counter-clockwise from above.
    pub fn triangle_at(place: DVec2) -> [u32; 3] {
        let place = place * f64::from(QUADS);
        let quad = place.floor().clamp(DVec2::ZERO, DVec2::splat((QUADS - 1).into()));
        let (first, within) = (quad.y as u32 * PATCH_SIDE + quad.x as u32, place - quad);
        let last = first + PATCH_SIDE + 1;
        if within.x < within.y { [first, last - 1, last] } else { [first, last, first + 1] }
    }
}

/// Runs a graph for a picture: only its cells are found in double-floats, so a height may be a few
/// millimetres out. The points needn't be of unit length.
pub fn sample(layers: &[Layer], points: &[DVec3]) -> Vec<Sample> {
    let mut samples = vec![Sample::default(); points.len()];
    run(Sampling { layers, points, samples: &mut samples });
    samples
}

/// Work that gives the same bits on any lanes.
trait Batch {
    fn work<F: Packed>(&mut self);
}

fn run(mut batch: impl Batch) {
    struct Widely<'a, B>(&'a mut B);
    impl<B: Batch> Kernel for Widely<'_, B> {
        type Output = ();
        #[inline(always)]
        fn run<F: Wide>(self) {
            self.0.work::<F>();
        }
    }
    if Simd::best().dispatch(Widely(&mut batch)).is_none() {
        batch.work::<Quad>();
    }
}

#[inline(always)]
fn lanes<F: Packed>(value: F) -> [f32; 16] {
    let mut words = [0; 16];
    F::store(value.to_bits(), &mut words);
    words.map(f32::from_bits)
}

struct Raising<'a> {
    globe: &'a Globe,
    layers: &'a [Layer],
    patch: &'a Patch,
    vertices: &'a mut [DVec3],
}

impl Batch for Raising<'_> {
    #[inline(always)]
    fn work<F: Packed>(&mut self) {
        for (first, vertices) in (0..).step_by(F::LANES).zip(self.vertices.chunks_mut(F::LANES)) {
            let numbers = F::load(&each::<_, 16>(|lane| first + lane as u32))
                .min(Word::splat(PATCH_VERTICES - 1));
            let position =
                vertex::<Double<F>>(self.globe, self.layers, point(self.patch, numbers)).position;
            for (axis, part) in position.into_iter().enumerate() {
                let (high, low) = (lanes(part.high), lanes(part.low));
                for (lane, vertex) in vertices.iter_mut().enumerate() {
                    vertex[axis] = f64::from(high[lane]) + f64::from(low[lane]);
                }
            }
        }
    }
}

struct Sampling<'a> {
    layers: &'a [Layer],
    points: &'a [DVec3],
    samples: &'a mut [Sample],
}

impl Batch for Sampling<'_> {
    #[inline(always)]
    fn work<F: Packed>(&mut self) {
        for (points, samples) in self.points.chunks(F::LANES).zip(self.samples.chunks_mut(F::LANES))
        {
            let up = each(
                #[inline(always)]
                |axis| {
                    let parts = each::<_, 16>(|lane| {
                        Double::nearest(points[lane.min(points.len() - 1)][axis])
                    });
                    let [high, low] =
                        [parts.map(|it| it.high.to_bits()), parts.map(|it| it.low.to_bits())];
                    Double { high: F::from_bits(F::load(&high)), low: F::from_bits(F::load(&low)) }
                },
            );
            let (height_m, [a, b, c]) = graph::<Double<F>, Single<F>>(self.layers, up);
            let (heights_m, registers) = (lanes(height_m.0), [lanes(a.0), lanes(b.0), lanes(c.0)]);
            for (lane, sample) in samples.iter_mut().enumerate() {
                *sample =
                    Sample { height_m: heights_m[lane], registers: each(|it| registers[it][lane]) };
            }
        }
    }
}
