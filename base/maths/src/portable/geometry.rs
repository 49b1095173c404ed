//! The geometric built-ins that are composed of those in [`vector`](crate::vector).

use crate::lanes::Real;
use crate::vector::{Vec2, Vec3, Vec4};

macro_rules! built_ins {
    ($($vector:ident)*) => {$(
        impl<F: Real> $vector<F> {
            /// The length of the difference.
            #[inline(always)]
            pub fn distance(self, other: Self) -> F {
                (self - other).length()
            }

            /// WGSL's `faceForward`: `self` if `incident` runs against `reference`, else `−self`.
            #[inline(always)]
            pub fn face_forward(self, incident: Self, reference: Self) -> Self {
                Self::select(incident.dot(reference).lt(F::splat(0.0)), self, -self)
            }

            /// WGSL's `refract`, with `self` as the incident direction and `ratio` as that of the
            /// indices of refraction. Zero under total internal reflection.
            #[inline(always)]
            pub fn refract(self, normal: Self, ratio: F) -> Self {
                let (zero, one, cosine) = (F::splat(0.0), F::splat(1.0), normal.dot(self));
                let square = one - ratio * ratio * (one - cosine * cosine);
                let refracted = self * ratio - normal * (ratio * cosine + square.sqrt());
                Self::select(square.lt(zero), Self::all(zero), refracted)
            }
        }
    )*};
}

built_ins!(Vec2 Vec3 Vec4);

/// The determinant of a `mat2x2<f32>`, given by columns.
#[inline(always)]
pub fn determinant2<F: Real>([a, b]: [Vec2<F>; 2]) -> F {
    a.x * b.y - a.y * b.x
}

/// The determinant of a `mat3x3<f32>`: the triple product of its columns.
#[inline(always)]
pub fn determinant3<F: Real>([a, b, c]: [Vec3<F>; 3]) -> F {
    a.dot(b.cross(c))
}

/// The determinant of a `mat4x4<f32>`, by the 2×2 minors of its first and last two columns.
#[inline(always)]
pub fn determinant4<F: Real>([a, b, c, d]: [Vec4<F>; 4]) -> F {
    a.xyz().cross(b.xyz()).dot(minors_with_w(c, d))
        + c.xyz().cross(d.xyz()).dot(minors_with_w(a, b))
}

#[inline(always)]
fn minors_with_w<F: Real>(a: Vec4<F>, b: Vec4<F>) -> Vec3<F> {
    a.xyz() * b.w - b.xyz() * a.w
}
