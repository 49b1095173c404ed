//! Numbers that a twin and its shader share. Shaders see them under the same names.

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: f32 = $value;)*

        pub(crate) const NAMED: &[(&str, f32)] = &[$((stringify!($name), $name)),*];
    };
}
pub(crate) use constants;

/// Every constant, by name: those here, and those beside the [`uniforms`](crate::uniforms).
pub fn all() -> impl Iterator<Item = (&'static str, f32)> {
    NAMED.iter().chain(crate::uniforms::CONSTANTS.iter().copied().flatten()).copied()
}

constants! {
    /// The circle constant.
    PI = std::f32::consts::PI;
    /// What glass and plastic reflect head-on: an index of refraction of 1.5.
    DIELECTRIC_F0 = 0.04;
    /// The least perceptual roughness. At zero GGX is 0/0; here the peak of a sun's highlight
    /// stays within a half float, and spans more than the G-buffer's rounding of a normal.
    MIN_ROUGHNESS = 0.089;
    /// Added to a squared length before its root is divided by, so that zero gives zero.
    TINY = 1e-20;
    /// The most light that a pixel holds: finite in a half float and in `Rg11b10Ufloat`.
    MAX_RADIANCE = 64000.0;
    /// Where the sRGB curve's straight foot meets its power law, in linear light.
    SRGB_KNEE = 0.003_130_8;
    /// The alpha of a colour that hides what is behind it.
    OPAQUE = 1.0;
}

/// The clip-space corners of the triangle that a full-screen pass draws.
pub const SCREEN_TRIANGLE: [[f32; 4]; 3] =
    [[-1.0, -1.0, 0.0, 1.0], [3.0, -1.0, 0.0, 1.0], [-1.0, 3.0, 0.0, 1.0]];
