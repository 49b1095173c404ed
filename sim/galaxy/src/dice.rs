//! Chance that depends only on what it is for.

use std::f64::consts::TAU;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A stream of random numbers. Each is the hash of a key and a count.
#[derive(Clone, Debug)]
pub struct Dice {
    key: u64,
    rolls: u64,
}

/// What a stream decides. No two share a number, so a roll added to one moves none of the others.
#[derive(Clone, Copy)]
#[expect(missing_docs)]
pub enum Purpose {
    Clumps,
    Census,
    Share,
    Split,
    Site,
    Companions,
    Disc,
    Planets,
    Landforms,
    Colours,
    Scatter,
}

impl Dice {
    /// The stream that decides `purpose` for `subject`, in the galaxy of this `seed`.
    pub fn new(seed: u64, purpose: Purpose, subject: u64) -> Self {
        let bytes = [subject, purpose as u64].map(u64::to_le_bytes);
        Self { key: xxh3_64_with_seed(bytes.as_flattened(), seed), rolls: 0 }
    }

    /// A number in [0, 1).
    pub fn unit(&mut self) -> f64 {
        self.rolls += 1;
        let bytes = [self.key, self.rolls].map(u64::to_le_bytes);
        (xxh3_64_with_seed(bytes.as_flattened(), 0) >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// A number between the ends of a range.
    pub fn within(&mut self, range: Range<f64>) -> f64 {
        lerp(range.start, range.end, self.unit())
    }

    /// True with this likelihood.
    pub fn happens(&mut self, likelihood: f64) -> bool {
        self.unit() < likelihood
    }

    /// A normal deviate, by Box and Muller's method. It is cut off at three.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.unit())).sqrt();
        (radius * libm::cos(TAU * self.unit())).clamp(-3.0, 3.0)
    }

    /// A number whose logarithm to base 10 is normal, with this spread.
    pub fn about(&mut self, median: f64, spread_dex: f64) -> f64 {
        median * libm::exp10(spread_dex * self.normal())
    }

    /// One of the two nearest whole numbers, so that the mean is `value`.
    pub fn round(&mut self, value: f64) -> u64 {
        (value + self.unit()) as u64
    }

    /// An index, as likely as its weight. If all are zero, the first.
    pub fn pick(&mut self, weights: &[f64]) -> usize {
        let mut left = self.unit() * weights.iter().sum::<f64>();
        let reached = |weight: &f64| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(reached).unwrap_or(0)
    }
}

pub(crate) fn lerp(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}
