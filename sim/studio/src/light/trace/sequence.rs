//! The numbers that steer paths: Sobol's points, shuffled and scrambled by hashes. Each is a pure
//! function of its place, its path and its turn, so no thread and no order of work can change one.

use glam::Vec2;

/// Neighbouring texels take neighbouring runs of one sequence, in tiles of this many bits each way.
/// Together they then cover the hemisphere evenly, and a filter cancels most of their error.
const TILE_BITS: u32 = 6;

/// A run of the sequence, for the paths from one place.
#[derive(Clone, Copy)]
pub struct Run {
    seed: u32,
    first: u32,
    paths: u32,
}

/// The numbers of one path.
pub struct Dice {
    seed: u32,
    index: u32,
}

impl Run {
    /// For the texel at `[x, y]` of the picture that `seed` names. There are at most 2²⁰ `paths`.
    pub fn new(seed: u32, [x, y]: [u32; 2], paths: u32) -> Self {
        let pair = |bit: u32| (((x >> bit) & 1) | (((y >> bit) & 1) << 1)) << (2 * bit);
        let place: u32 = (0..TILE_BITS).map(pair).sum();
        let seed = hash(hash(hash(seed) ^ (x >> TILE_BITS)) ^ (y >> TILE_BITS));
        Self { seed, first: place * paths.next_power_of_two(), paths }
    }

    pub fn paths(self) -> impl ExactSizeIterator<Item = Dice> {
        (0..self.paths).map(move |path| Dice { seed: self.seed, index: self.first + path })
    }
}

impl Dice {
    /// Two numbers from 0 to just under 1.
    pub fn pair(&mut self) -> Vec2 {
        let index = self.shuffled();
        // Sobol's second dimension multiplies the bits by Pascal's triangle.
        let mut second = index ^ (index >> 16);
        second ^= (second & 0xff00_ff00) >> 8;
        second ^= (second & 0xf0f0_f0f0) >> 4;
        second ^= (second & 0xcccc_cccc) >> 2;
        second ^= (second & 0xaaaa_aaaa) >> 1;
        Vec2::new(self.fraction(index), self.fraction(second))
    }

    /// One such number.
    pub fn single(&mut self) -> f32 {
        let index = self.shuffled();
        self.fraction(index)
    }

    /// Another order for each turn, in which every aligned run of 2ⁿ paths is still one.
    fn shuffled(&mut self) -> u32 {
        self.scrambled(self.index.reverse_bits()).reverse_bits()
    }

    fn fraction(&mut self, reversed: u32) -> f32 {
        (self.scrambled(reversed).reverse_bits() >> 8) as f32 / (1 << 24) as f32
    }

    /// Flips each bit by a hash of those below it: Owen's scramble, after Laine and Karras.
    fn scrambled(&mut self, mut bits: u32) -> u32 {
        self.seed = hash(self.seed);
        bits ^= bits.wrapping_mul(0x9e37_79ba);
        bits = bits.wrapping_add(self.seed).wrapping_mul((self.seed >> 15) | 1);
        bits ^= bits.wrapping_mul(0x6a09_e666);
        bits ^ bits.wrapping_mul(0xbb67_ae84)
    }
}

fn hash(value: u32) -> u32 {
    let spread = (u64::from(value) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((spread ^ (spread >> 29)).wrapping_mul(0xb7e1_5162_8aed_2a6b) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn four_neighbours_together_put_one_point_in_each_cell_at_every_turn() {
        for turn in 0..4 {
            let runs = [[70, 2], [71, 2], [70, 3], [71, 3]].map(|at| Run::new(7, at, 16));
            let cells = runs.into_iter().flat_map(Run::paths).map(|mut dice| {
                (0..turn).for_each(|_| _ = dice.single());
                (dice.pair() * 8.0).as_uvec2().to_array()
            });
            assert_eq!(BTreeSet::from_iter(cells).len(), 64);
        }
    }
}
