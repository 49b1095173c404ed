//! Four floats at a time, in plain arithmetic that the compiler turns into vectors. No result
//! depends on whether it does.

use std::ops::{Add, Div, Mul, Sub};

use glam::Vec3;

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Four(pub [f32; 4]);

/// Four vectors, as their x, y and z.
#[derive(Clone, Copy, Default)]
pub struct Vectors(pub [Four; 3]);

/// Spells out each lane, since `array::map` and `from_fn` are not always inlined.
macro_rules! each {
    ($lane:ident => $value:expr) => {
        [
            {
                let $lane = 0;
                $value
            },
            {
                let $lane = 1;
                $value
            },
            {
                let $lane = 2;
                $value
            },
            {
                let $lane = 3;
                $value
            },
        ]
    };
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Four {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each!(at => self.0[at].$method(other.0[at])))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl Four {
    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([value; 4])
    }

    /// `other` where either is NaN.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(each!(at => if self.0[at] < other.0[at] { self.0[at] } else { other.0[at] }))
    }

    /// `other` where either is NaN.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(each!(at => if self.0[at] > other.0[at] { self.0[at] } else { other.0[at] }))
    }

    /// One bit for each lane that is at most `other`'s.
    #[inline(always)]
    pub fn at_most(self, other: Self) -> u32 {
        let bits = each!(at => u32::from(self.0[at] <= other.0[at]) << at);
        bits[0] | bits[1] | bits[2] | bits[3]
    }
}

impl Vectors {
    #[inline(always)]
    pub fn splat(Vec3 { x, y, z }: Vec3) -> Self {
        Self([Four::splat(x), Four::splat(y), Four::splat(z)])
    }

    pub fn set(&mut self, lane: usize, vector: Vec3) {
        (0..3).for_each(|axis| self.0[axis].0[lane] = vector[axis]);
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

/// The numbers of the bits that are set, from the lowest.
#[inline(always)]
pub fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % 4);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
