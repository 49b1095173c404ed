//! Four floats at a time, in the vectors that every CPU of an architecture has. Each operation is
//! IEEE's, so no result depends on which they are.

use glam::Vec3;
pub use wide::f32x4 as Four;

/// Four vectors, as their x, y and z.
#[derive(Clone, Copy, Default)]
pub struct Vectors(pub [Four; 3]);

impl Vectors {
    #[inline(always)]
    pub fn splat(Vec3 { x, y, z }: Vec3) -> Self {
        Self([Four::splat(x), Four::splat(y), Four::splat(z)])
    }

    pub fn set(&mut self, lane: usize, vector: Vec3) {
        (0..3).for_each(|axis| self.0[axis].as_mut_array()[lane] = vector[axis]);
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> Four {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline(always)]
    pub fn cross(&self, other: &Self) -> Self {
        let ([x, y, z], [u, v, w]) = (self.0, other.0);
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }

    #[inline(always)]
    pub fn minus(&self, other: &Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

/// The numbers of the lanes in which a comparison held, from the lowest.
#[inline(always)]
pub fn lanes(mask: Four) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % 4);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
