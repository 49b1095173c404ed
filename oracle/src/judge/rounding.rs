//! What the G-buffer's rounding leaves open about a pixel's radiance.

use twinpass_maths::lanes::{Real, each};
use twinpass_maths::vector::{Vec4, vec2};
use twinpass_passes::{Relight, Stored};

use super::interval::Interval;
use super::paths::branches;
use super::span::Span;
use super::window::centre;

/// A half float's last place, at most, as a share of its value.
const HALF_STEP: f64 = 1.0 / 1024.0;
/// The least normal small float. A driver may store zero for anything less.
pub(crate) const LEAST_SMALL_FLOAT: f64 = 1.0 / 16384.0;

/// For each of red, green and blue, the least and the most that it may be.
pub(crate) struct Radiances {
    /// From any surface that could have been stored as this one was, once in a half float.
    pub forward: [[f64; 2]; 3],
    /// The same, with the rounding of the sun's share and of the lights' sums.
    pub deferred: [[f64; 2]; 3],
}

impl Radiances {
    /// Lights every surface that may round to `stored`, at a `pixel` that so many `lights` may reach.
    pub fn new(relight: &Relight, pixel: [u32; 2], stored: &Stored<f32>, lights: usize) -> Self {
        let exact = |value: f32| Interval::splat(value);
        let halves = |texel: Vec4<f32>| texel.map(|it| Interval::all(half(Span::point(it))));
        let bytes = |texel: Vec4<f32>| texel.map(|it| Interval::all(byte(Span::point(it))));
        let surface = Stored {
            depth: exact(stored.depth),
            base_colour: bytes(stored.base_colour),
            normal: halves(stored.normal).xyz().extend(exact(stored.normal.w)),
            material: bytes(stored.material),
            emission: halves(stored.emission),
            openness: Interval::all(Span::point(stored.openness).rounded(1.0)),
            baked: stored.baked.map(halves),
        };
        let [x, y] = centre(pixel).map(|it| Interval::all(Span::point(it)));
        let share = |share: Interval| Interval::all(byte(share.lane(0)));
        let paths = branches(0, || relight.radiance(vec2(x, y), &surface, share));
        let [whole, lamps]: [[Span; 3]; 2] = each(|part| {
            let channel = |at: usize| paths.iter().map(move |it| it[part].to_array()[at].lane(0));
            each(|at| channel(at).reduce(Span::hull).expect("there is a path"))
        });
        // A light is narrowed and then added to one of two sums, which take half of them each.
        let roundings = lights as f64 + 1.0;
        let loss = |at: usize| roundings * (lamps[at].magnitude() * HALF_STEP + LEAST_SMALL_FLOAT);
        let ends = |span: Span| [span.low, span.high];
        Self {
            forward: each(|at| ends(half(whole[at]))),
            deferred: each(|at| ends(whole[at].widened(loss(at)))),
        }
    }
}

/// What may round to a half float in `span`, or what a value in it may round to.
fn half(span: Span) -> Span {
    span.widened(span.magnitude() * HALF_STEP + LEAST_SMALL_FLOAT)
}

/// The same for a byte, of whose step Direct3D allows 0.6.
fn byte(span: Span) -> Span {
    span.widened(0.6 / 255.0).clamped(0.0, 1.0)
}
