//! The simulation's only source of chance.

use std::ops::Range;

use glam::DVec3;
use serde::{Deserialize, Serialize};

/// A seeded stream of random numbers, the same on every machine. It is SplitMix64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chance(u64);

impl Chance {
    /// The stream that this seed starts.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    /// A whole number from 0 to just under `count`, or 0 if that is 0.
    pub fn below(&mut self, count: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(count)) >> 64) as u64
    }

    /// True once in `count` times.
    pub fn one_in(&mut self, count: u64) -> bool {
        self.below(count) == 0
    }

    /// A number in [0, 1).
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A number between the ends of the range.
    pub fn within(&mut self, range: Range<f64>) -> f64 {
        range.start + (range.end - range.start) * self.unit()
    }

    /// A vector of unit length, as likely to point one way as another.
    pub fn direction(&mut self) -> DVec3 {
        let y = self.within(-1.0..1.0);
        let (sin, cos) = libm::sincos(self.within(0.0..std::f64::consts::TAU));
        let across = (1.0 - y * y).sqrt();
        DVec3::new(across * cos, y, across * sin)
    }
}
