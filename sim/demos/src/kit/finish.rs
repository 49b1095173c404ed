//! What a painter says of one point of a surface, and how a picture of those becomes a material.

use std::sync::{Arc, LazyLock};

use glam::{FloatExt, Vec2, Vec3};
use rayon::prelude::*;
use twinpass_frame::{Map, Material, Slot};
use twinpass_scene::mip_mapped;

/// Everything that a material's maps hold at one point. Colours are linear, from 0 to 1.
#[derive(Clone, Copy)]
pub struct Finish {
    pub colour: Vec3,
    pub coverage: f32,
    pub metal: f32,
    pub roughness: f32,
    /// How much of the sky's light arrives.
    pub openness: f32,
    /// The relief that the normal map shows.
    pub height_m: f32,
    pub glow: Vec3,
}

impl Finish {
    /// A flat, opaque dielectric.
    pub const fn paint(colour: Vec3, roughness: f32) -> Self {
        let glow = Vec3::ZERO;
        Self { colour, coverage: 1.0, metal: 0.0, roughness, openness: 1.0, height_m: 0.0, glow }
    }

    /// A flat, opaque metal.
    pub const fn metal(colour: Vec3, roughness: f32) -> Self {
        Self { metal: 1.0, ..Self::paint(colour, roughness) }
    }

    /// A dark surface that gives off `glow`.
    pub const fn lamp(glow: Vec3) -> Self {
        Self { glow, ..Self::paint(Vec3::splat(0.01), 0.6) }
    }

    /// This finish under `amount` of a `coat`, through which its relief still shows.
    #[must_use]
    pub fn under(self, coat: Self, amount: f32) -> Self {
        Self {
            colour: self.colour.lerp(coat.colour, amount),
            metal: self.metal.lerp(coat.metal, amount),
            roughness: self.roughness.lerp(coat.roughness, amount),
            glow: self.glow.lerp(coat.glow, amount),
            ..self
        }
    }

    /// This finish with its colour scaled.
    #[must_use]
    pub fn shaded(self, factor: f32) -> Self {
        self.tinted(Vec3::splat(factor))
    }

    /// This finish with each channel of its colour scaled.
    #[must_use]
    pub fn tinted(self, tint: Vec3) -> Self {
        Self { colour: self.colour * tint, ..self }
    }

    /// This finish with its relief raised, or sunk if `height_m` is negative.
    #[must_use]
    pub fn raised(self, height_m: f32) -> Self {
        Self { height_m: self.height_m + height_m, ..self }
    }
}

/// A [`Finish`] as its maps store it.
#[derive(Clone, Copy, Default)]
pub struct Texel {
    base_colour: [u8; 4],
    /// Occlusion, roughness and metalness: one picture serves two slots.
    surface: [u8; 4],
    emission: [u8; 4],
    height_m: f32,
}

impl From<Finish> for Texel {
    fn from(finish: Finish) -> Self {
        Self {
            base_colour: srgb(finish.colour, finish.coverage),
            surface: [finish.openness, finish.roughness, finish.metal, 1.0].map(byte),
            emission: srgb(finish.glow, 1.0),
            height_m: finish.height_m,
        }
    }
}

/// A material whose maps show `painter`, which is given texture coordinates. Relief is scaled as
/// if the picture were `width_m` wide.
pub fn painted(size: [u32; 2], width_m: f32, painter: impl Fn(Vec2) -> Finish + Sync) -> Material {
    material(size, width_m / size[0] as f32, &picture(size, |uv| painter(uv).into()))
}

/// The value of `texel` at the texture coordinates of each texel's centre, in reading order.
pub fn picture<T: Send>([width, height]: [u32; 2], texel: impl Fn(Vec2) -> T + Sync) -> Vec<T> {
    let size = Vec2::new(width as f32, height as f32);
    let centre = |index: u32| Vec2::new((index % width) as f32, (index / width) as f32) + 0.5;
    (0..width * height).into_par_iter().map(|index| texel(centre(index) / size)).collect()
}

/// A material with a map in every slot, but for emission if nothing glows.
pub fn material(size: [u32; 2], texel_m: f32, texels: &[Texel]) -> Material {
    let layer = |slot: Slot| {
        let pixels: Vec<[u8; 4]> = match slot {
            Slot::BaseColour => texels.iter().map(|texel| texel.base_colour).collect(),
            Slot::MetalRoughness => texels.iter().map(|texel| texel.surface).collect(),
            Slot::Normal => normals(size[0] as usize, texel_m, texels),
            Slot::Emission if texels.iter().any(|texel| texel.emission[..3] != [0; 3]) => {
                texels.iter().map(|texel| texel.emission).collect()
            }
            Slot::Emission | Slot::Occlusion => return None,
        };
        Some(map(size, &pixels, slot))
    };
    let mut material = Material::default();
    material.maps.par_iter_mut().zip(Slot::ALL).for_each(|(map, slot)| *map = layer(slot));
    material.maps[Slot::Occlusion as usize] = material.map(Slot::MetalRoughness).cloned();
    material.emission = [if material.map(Slot::Emission).is_some() { 1.0 } else { 0.0 }; 3];
    material
}

/// A repeating, trilinear map of `pixels`.
pub fn map(size: [u32; 2], pixels: &[[u8; 4]], slot: Slot) -> Map {
    Map::new(Arc::new(mip_mapped(size, pixels, slot)))
}

/// A linear colour as an sRGB pixel.
pub fn srgb(colour: Vec3, coverage: f32) -> [u8; 4] {
    const STEPS: usize = 4095;
    static ENCODED: LazyLock<[u8; STEPS + 1]> = LazyLock::new(|| {
        std::array::from_fn(|step| {
            let light = step as f32 / STEPS as f32;
            let curve = 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055;
            byte(if light <= 0.003_130_8 { 12.92 * light } else { curve })
        })
    });
    let table = &*ENCODED;
    let encoded = |light: f32| table[((light * STEPS as f32 + 0.5) as u32 as usize).min(STEPS)];
    [encoded(colour.x), encoded(colour.y), encoded(colour.z), byte(coverage)]
}

fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

/// The slopes of the relief, by central differences that wrap at the borders.
fn normals(width: usize, texel_m: f32, texels: &[Texel]) -> Vec<[u8; 4]> {
    let rows = Vec::from_iter(texels.chunks(width));
    let before = |index: usize, count: usize| index.checked_sub(1).unwrap_or(count - 1);
    let after = |index: usize, count: usize| if index + 1 == count { 0 } else { index + 1 };
    let mut pixels = Vec::with_capacity(texels.len());
    for (y, row) in rows.iter().enumerate() {
        let (above, below) = (rows[before(y, rows.len())], rows[after(y, rows.len())]);
        pixels.extend((0..width).map(|x| {
            let right = row[before(x, width)].height_m - row[after(x, width)].height_m;
            let up = below[x].height_m - above[x].height_m;
            let normal = Vec3::new(right, up, 2.0 * texel_m).normalize();
            (normal * 0.5 + 0.5).extend(1.0).to_array().map(byte)
        }));
    }
    pixels
}
