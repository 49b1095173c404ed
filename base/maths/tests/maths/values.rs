//! Inputs that the tests share.

/// A seeded stream of numbers: SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
    }

    /// Evenly spread between the two ends.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        let weight = f64::from(self.word()) / f64::from(u32::MAX);
        (f64::from(low) * (1.0 - weight) + f64::from(high) * weight) as f32
    }
}

/// The bits of `x`, with one pattern for every NaN, since CPUs disagree on their payloads.
pub fn canonical(x: f32) -> u32 {
    if x.is_nan() { f32::NAN } else { x }.to_bits()
}

/// Values at which some operation changes its behaviour, with both signs.
pub fn edge_values() -> Vec<f32> {
    let small = [0.0, f32::from_bits(1), f32::MIN_POSITIVE, 0.5f32.next_down(), 0.5, 1.0, 1.5, 2.5];
    let large = [126.0, 128.0, 65504.0, 65520.0, 8_388_607.5, 2_147_483_520.0, 2_147_483_648.0];
    let limits = [4_294_967_296.0, f32::MAX, f32::INFINITY, f32::NAN];
    [&small[..], &large, &limits].concat().into_iter().flat_map(|x| [x, -x]).collect()
}
