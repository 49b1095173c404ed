//! The uniform buffers. Shaders get these declarations generated from the Rust ones.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

use crate::Slot;

/// A uniform struct, as a shader must declare it.
#[derive(Debug)]
pub struct Layout {
    /// The struct's name, in both languages.
    pub name: &'static str,
    /// Its size in bytes.
    pub size: usize,
    /// Each field's name, WGSL type and offset in bytes.
    pub fields: &'static [(&'static str, &'static str, usize)],
}

macro_rules! uniforms {
    ($(
        $(#[$doc:meta])* $name:ident {
            $($(#[$field_doc:meta])* $field:ident: $rust:ty = $wgsl:literal,)*
        }
    )*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
            #[repr(C)]
            pub struct $name { $($(#[$field_doc])* pub $field: $rust,)* }
        )*

        /// Every uniform struct.
        pub const LAYOUTS: &[Layout] = &[$(Layout {
            name: stringify!($name),
            size: size_of::<$name>(),
            fields: &[$((stringify!($field), $wgsl, offset_of!($name, $field))),*],
        }),*];
    };
}

uniforms! {
    /// What holds for a whole frame. "World" is world space moved so that the camera is at zero.
    View {
        /// Reversed-Z with no far plane: depth is the near distance over the distance.
        clip_from_world: [[f32; 4]; 4] = "mat4x4f",
        /// Takes a pixel's `(x, y, 1)` to a world direction through it.
        ray_from_pixel: [[f32; 4]; 3] = "mat3x3f",
        /// Towards the sun, of unit length; `w` is unused, here and below.
        sun_direction: [f32; 4] = "vec4f",
        /// The irradiance on a surface that faces the sun.
        sun_colour: [f32; 4] = "vec4f",
        /// The sky's radiance straight up.
        zenith_colour: [f32; 4] = "vec4f",
        /// The sky's radiance at the horizon.
        horizon_colour: [f32; 4] = "vec4f",
        /// The radiance from straight down.
        ground_colour: [f32; 3] = "vec3f",
        /// Scales radiance before the tone map.
        exposure: f32 = "f32",
    }

    /// Where one draw stands.
    Object {
        /// For positions and tangents.
        world_from_model: [[f32; 4]; 4] = "mat4x4f",
        /// For normals: the inverse transpose, up to a positive scale.
        world_from_normal: [[f32; 4]; 3] = "mat3x3f",
        /// What the G-buffer records. Zero is the background.
        id: u32 = "u32",
        /// −1 if the placement mirrors the mesh, which flips its bitangents; else 1.
        handedness: f32 = "f32",
        /// Zeros.
        padding: [u32; 2] = "vec2u",
    }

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
        /// Zeros.
        padding: [u32; 2] = "vec2u",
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
            ..Self::zeroed()
        };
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
