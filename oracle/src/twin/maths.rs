//! WGSL's vectors and built-in functions, with the very bits that the built-in adapter gives.
//!
//! Rust's own `+`, `-`, `*`, `/`, `sqrt`, `floor` and `abs` already agree. Its `powf`, `sin` and the
//! like vary by platform, and its `round`, `fract`, `min` and `max` differ from WGSL's.

use twinpass_maths::lanes::{Exact, Real};
pub use twinpass_maths::vector::{vec2, vec3, vec4};
use twinpass_maths::{portable, vector};

/// `vec2f`.
pub type Vec2 = vector::Vec2<f32>;
/// `vec3f`.
pub type Vec3 = vector::Vec3<f32>;
/// `vec4f`.
pub type Vec4 = vector::Vec4<f32>;

/// `matrix * vector`, for a `mat4x4f` as its columns.
pub fn transform(matrix: &[[f32; 4]; 4], vector: Vec4) -> Vec4 {
    vector::transform4(matrix, vector)
}

macro_rules! built_ins {
    ($($home:ident::$name:ident($($argument:ident),*))*) => {$(
        #[doc = concat!("WGSL's `", stringify!($name), "`.")]
        pub fn $name($($argument: f32),*) -> f32 {
            $home::$name($($argument),*)
        }
    )*};
}

built_ins! {
    Real::min(a, b) Real::max(a, b) Real::clamp(x, low, high) Real::saturate(x) Exact::round(x)
    portable::fract(x) portable::sign(x) portable::inverse_sqrt(x)
    portable::mix(from, to, weight) portable::step(edge, x) portable::smoothstep(low, high, x)
    portable::exp(x) portable::exp2(x) portable::log(x) portable::log2(x)
    portable::pow(base, exponent)
    portable::sin(x) portable::cos(x) portable::tan(x)
    portable::asin(x) portable::acos(x) portable::atan(x) portable::atan2(y, x)
}
