//! Numbers that a twin and its shader share. Shaders see them under the same names.

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: f32 = $value;)*

        /// Every constant, by name.
        pub const ALL: &[(&str, f32)] = &[$((stringify!($name), $name)),*];
    };
}

constants! {
    /// The circle constant.
    PI = std::f32::consts::PI;
    /// What glass and plastic reflect head-on: an index of refraction of 1.5.
    DIELECTRIC_F0 = 0.04;
    /// The least perceptual roughness. At zero GGX is 0/0; here the peak of a sun's highlight
    /// stays within a half float, and spans more than the G-buffer's rounding of a normal.
    MIN_ROUGHNESS = 0.089;
    /// The least cosine between the normal and the eye: a mapped normal can face away.
    MIN_COSINE = 1e-4;
    /// Added to a squared length before its root is divided by, so that zero gives zero.
    TINY = 1e-20;
    /// The most light that a pixel holds: finite in a half float and in `Rg11b10Ufloat`.
    MAX_RADIANCE = 64000.0;
    /// The least value that gamma encoding takes the logarithm of. It still encodes as black.
    MIN_DISPLAYED = 1e-8;
}
