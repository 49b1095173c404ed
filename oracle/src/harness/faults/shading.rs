//! Faults that make a NaN: one that spreads, and one that hides.

use super::{Edit, Recipe};

pub(super) const GGX_NAN: Recipe = Recipe {
    name: "ggx-nan",
    scene: "mirror",
    about: "GGX is 0/0 at zero roughness, and bloom spreads the NaN",
    edits: &[Edit::Shader {
        stem: "brdf",
        sound: "max(roughness, MIN_ROUGHNESS)",
        faulty: "roughness",
    }],
};

/// The first edit makes the NaN, and the second hides it from the `finite` check.
pub(super) const NAN_CLAMPED: Recipe = Recipe {
    name: "nan-clamped",
    scene: "speck",
    about: "A NaN passes through `min`, and comes out as the greatest radiance",
    edits: &[
        Edit::Shader {
            stem: "lighting",
            sound: "unit(normal.xyz)",
            faulty: "normalize(normal.xyz)",
        },
        Edit::Shader {
            stem: "brdf",
            sound: "select(radiance, vec3(most), radiance > vec3(most))",
            faulty: "min(radiance, vec3(most))",
        },
    ],
};
