//! WGSL's vectors and matrices over a lane type, with its geometric built-ins.
//!
//! The order of operations written here is the contract: a pinned shader is lowered to it.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::lanes::Real;
use crate::portable;

macro_rules! vector {
    ($name:ident $make:ident $count:literal: $first:ident $($rest:ident)*) => {
        vector!(@all $name $make $count: $first $($rest)*);

        impl<F: Real> $name<F> {
            /// The products, summed from the first to the last.
            #[inline(always)]
            pub fn dot(self, other: Self) -> F {
                self.$first * other.$first $(+ self.$rest * other.$rest)*
            }
        }
    };
    (@all $name:ident $make:ident $count:literal: $($part:ident)*) => {
        #[doc = concat!("WGSL's `", stringify!($make), "<f32>`.")]
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[expect(missing_docs)]
        pub struct $name<F> { $(pub $part: F),* }

        /// Builds a vector, as WGSL spells it.
        #[inline(always)]
        pub const fn $make<F>($($part: F),*) -> $name<F> {
            $name { $($part),* }
        }

        impl<F> From<[F; $count]> for $name<F> {
            #[inline(always)]
            fn from([$($part),*]: [F; $count]) -> Self {
                Self { $($part),* }
            }
        }

        impl<F: Copy> $name<F> {
            /// `value` in every component.
            #[inline(always)]
            pub fn all(value: F) -> Self {
                Self { $($part: value),* }
            }

            /// The components, in order.
            #[inline(always)]
            pub fn to_array(self) -> [F; $count] {
                [$(self.$part),*]
            }

            /// Applies `operation` to each component.
            #[inline(always)]
            pub fn map<G>(self, operation: impl Fn(F) -> G) -> $name<G> {
                $name { $($part: operation(self.$part)),* }
            }
        }

        impl<F: Real> $name<F> {
            /// The same vector in every lane.
            #[inline(always)]
            pub fn splat([$($part),*]: [f32; $count]) -> Self {
                Self { $($part: F::splat($part)),* }
            }

            /// The Euclidean length.
            #[inline(always)]
            pub fn length(self) -> F {
                self.dot(self).sqrt()
            }

            /// Each component times the reciprocal of the length.
            #[inline(always)]
            pub fn normalize(self) -> Self {
                self * portable::inverse_sqrt(self.dot(self))
            }

            /// [`portable::mix`] of each component.
            #[inline(always)]
            pub fn mix(self, other: Self, weight: F) -> Self {
                Self { $($part: portable::mix(self.$part, other.$part, weight)),* }
            }

            /// WGSL's `reflect`, with `self` as the incident direction.
            #[inline(always)]
            pub fn reflect(self, normal: Self) -> Self {
                self - normal * (normal.dot(self) * 2.0)
            }

            /// `yes` where `mask` is set, `no` elsewhere.
            #[inline(always)]
            pub fn select(mask: F::Mask, yes: Self, no: Self) -> Self {
                Self { $($part: F::select(mask, yes.$part, no.$part)),* }
            }
        }

        impl<F: Real> Neg for $name<F> {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($part: -self.$part),* }
            }
        }

        vector!(@operator $name Add add: $($part)*);
        vector!(@operator $name Sub sub: $($part)*);
        vector!(@operator $name Mul mul: $($part)*);
        vector!(@operator $name Div div: $($part)*);
    };
    (@operator $name:ident $operator:ident $method:ident: $($part:ident)*) => {
        impl<F: Real> $operator for $name<F> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { $($part: self.$part.$method(other.$part)),* }
            }
        }
        impl<F: Real> $operator<F> for $name<F> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: F) -> Self {
                Self { $($part: self.$part.$method(other)),* }
            }
        }
    };
}

vector!(Vec2 vec2 2: x y);
vector!(Vec3 vec3 3: x y z);
vector!(Vec4 vec4 4: x y z w);

impl<F: Real> Vec3<F> {
    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        vec3(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// WGSL's `vec4(self, w)`.
    #[inline(always)]
    pub fn extend(self, w: F) -> Vec4<F> {
        vec4(self.x, self.y, self.z, w)
    }
}

impl<F: Copy> Vec4<F> {
    /// The first three components.
    #[inline(always)]
    pub fn xyz(self) -> Vec3<F> {
        vec3(self.x, self.y, self.z)
    }
}

/// A uniform `mat4x4<f32>`, given by columns, times a vector: the scaled columns summed in order.
#[inline(always)]
pub fn transform4<F: Real>([x, y, z, w]: &[[f32; 4]; 4], v: Vec4<F>) -> Vec4<F> {
    Vec4::splat(*x) * v.x + Vec4::splat(*y) * v.y + Vec4::splat(*z) * v.z + Vec4::splat(*w) * v.w
}

/// A uniform `mat3x3<f32>`, given by padded columns, times a vector.
#[inline(always)]
pub fn transform3<F: Real>([x, y, z]: &[[f32; 4]; 3], v: Vec3<F>) -> Vec3<F> {
    Vec4::splat(*x).xyz() * v.x + Vec4::splat(*y).xyz() * v.y + Vec4::splat(*z).xyz() * v.z
}
