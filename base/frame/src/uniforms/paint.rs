//! What the shaders see of a material.

use bytemuck::Zeroable;

use crate::constants::constants;
use crate::{Burns, Slot};

constants! {
    /// The sharpest that a line's edge is drawn, in periods. It keeps a division finite.
    LEAST_BLUR = 1e-4;
    /// A row of the rotation by 47° about the diagonal: the weight of a component's own value.
    TURN_OWN = 0.788;
    /// The weight of the next component.
    TURN_NEXT = 0.528;
    /// The weight of the one after.
    TURN_LAST = -0.316;
    /// The ratio at which two waves take longest to come back into step.
    GOLDEN_RATIO = 1.618_034;
    /// How many times finer each size of noise is than the last.
    OCTAVE = 2.3;
    /// How far one size of noise moves the next, in periods.
    BEND = 0.2;
    /// Settles which axis a slope of 45° faces, so that rounding doesn't.
    AXIS_BIAS = 1.02;
    /// The share of a square's or a brick's width that its joint takes.
    JOINT_WIDTH = 0.05;
    /// Takes the sum of two coordinates to a distance along their diagonal.
    FRAC_1_SQRT_2 = std::f32::consts::FRAC_1_SQRT_2;
    /// Periods of the largest noise in the width of one blotch.
    BLOTCH_RATE = 0.25;
    /// Periods of the noise that bends strata, in the thickness of one.
    WAVER_RATE = 0.07;
    /// Periods of the largest noise in a metre of scorch or soot.
    BURNS_PER_M = 0.35;
    /// The red that singed paint keeps.
    SINGE_RED = 0.5;
    /// The green that it keeps.
    SINGE_GREEN = 0.3;
    /// The blue that it keeps.
    SINGE_BLUE = 0.15;
    /// What char and soot reflect.
    CHAR_ALBEDO = 0.012;
    /// The red radiance of the hottest ember.
    EMBER_RADIANCE = 5.0;
    /// Its green, as a share of that.
    EMBER_GREEN = 0.24;
    /// Its blue.
    EMBER_BLUE = 0.02;
}

uniforms! {
    /// A [`Material`](crate::Material)'s numbers.
    Paint {
        /// Linear colour, then coverage.
        base_colour: [f32; 4] = "vec4f",
        /// Linear emitted radiance.
        emission: [f32; 3] = "vec3f",
        /// Less coverage than this is discarded, if the material is masked.
        alpha_cutoff: f32 = "f32",
        /// Metalness.
        metal: f32 = "f32",
        /// Perceptual roughness.
        roughness: f32 = "f32",
        /// Scales the tilt of the normal map.
        normal_scale: f32 = "f32",
        /// How much of the occlusion map applies.
        occlusion_strength: f32 = "f32",
        /// For each [`Slot`], the rows that take `(u, v, 1)` to the map's coordinates. The first
        /// row ends in the set of coordinates to read.
        uv_rows: [[f32; 4]; 10] = "array<vec4f, 10>",
        /// One bit for each [`Slot`] that has a map.
        maps: u32 = "u32",
        /// 0 for an unlit material, else 1.
        lit: f32 = "f32",
        /// 1 if a normal map's lost detail adds to the roughness, else 0.
        toksvig: u32 = "u32",
        /// The pattern's [`Motif::number`](crate::Motif::number), or 0.
        motif: u32 = "u32",
        /// The linear colour of the pattern's paint.
        pattern_colour: [f32; 3] = "vec3f",
        /// Its perceptual roughness.
        pattern_roughness: f32 = "f32",
        /// The centre and the radius of each scorch, in model space.
        scorches: [[f32; 4]; Burns::SCORCHES] = "array<vec4f, 4>",
        /// How many of them, from the first, are there.
        scorch_count: u32 = "u32",
        /// How brightly they glow, from 0 to 1.
        embers: f32 = "f32",
        /// How much soot there is, from 0 to 1.
        soot: f32 = "f32",
        /// One over the pattern's size.
        motifs_per_m: f32 = "f32",
        /// As [`Soil::strata`](crate::Soil::strata).
        strata: [f32; 2] = "vec2f",
        /// 1 if its soil has tiles, else 0.
        tiled: u32 = "u32",
        /// Zero.
        unused: u32 = "u32",
    }
}

impl From<&crate::Material> for Paint {
    fn from(material: &crate::Material) -> Self {
        let mut paint = Self {
            base_colour: material.base_colour,
            emission: material.emission,
            alpha_cutoff: material.alpha_cutoff.unwrap_or(0.0),
            metal: material.metal,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            lit: if material.unlit { 0.0 } else { 1.0 },
            toksvig: material.toksvig.into(),
            embers: material.burns.embers.clamp(0.0, 1.0),
            soot: material.burns.soot.clamp(0.0, 1.0),
            ..Self::zeroed()
        };
        if let Some(pattern) = material.pattern {
            (paint.motif, paint.motifs_per_m) = (pattern.motif.number(), 1.0 / pattern.size_m);
            (paint.pattern_colour, paint.pattern_roughness) = (pattern.colour, pattern.roughness);
        }
        if let Some(soil) = &material.soil {
            (paint.strata, paint.tiled) = (soil.strata, soil.tiles.is_some().into());
        }
        for scorch in material.burns.present() {
            paint.scorches[paint.scorch_count as usize] = scorch;
            paint.scorch_count += 1;
        }
        for slot in Slot::ALL {
            let Some(map) = material.map(slot) else { continue };
            let [[a, b, c], [d, e, f]] = map.transform;
            paint.uv_rows[2 * slot as usize] = [a, b, c, map.uv_set as f32];
            paint.uv_rows[2 * slot as usize + 1] = [d, e, f, 0.0];
            paint.maps |= 1 << slot as u32;
        }
        paint
    }
}
