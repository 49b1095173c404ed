//! A material as a path sees it: matte, with the colour of its maps.

use std::ops::{Add, Mul};
use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};
use twinpass_frame::uniforms::JOINT_WIDTH;
use twinpass_frame::{Attributes, Map, Material, Motif, Slot, Wrap};

/// Colours are read from the first mip level that is no larger: finer detail would only be noise.
const COLOUR_SIDE: u32 = 128;
/// Keeps the square of any radiance finite.
pub const MOST_RADIANCE: f32 = 1e9;

/// The linear light of each sRGB byte.
static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let encoded = byte as f64 / 255.0;
        let curve = libm::pow((encoded + 0.055) / 1.055, 2.4);
        (if encoded <= 0.04045 { encoded / 12.92 } else { curve }) as f32
    })
});

/// One point of a painted triangle.
pub struct Daub<'a> {
    pub material: &'a Material,
    pub corners: [&'a Attributes; 3],
    pub weights: Vec3,
}

impl Daub<'_> {
    /// The share of light that it sends back. A metal scatters its colour as any other surface does.
    pub fn albedo(&self) -> Vec3 {
        if self.material.unlit { Vec3::ZERO } else { self.colour().min(Vec3::ONE) }
    }

    /// The radiance that it gives of itself. An unlit material gives its colour.
    pub fn emission(&self) -> Vec3 {
        let glow = Vec3::from(self.material.emission);
        let glow = glow * self.texel(Slot::Emission, COLOUR_SIDE).truncate();
        sane(if self.material.unlit { glow + self.colour() } else { glow })
    }

    pub fn is_cut_away(&self) -> bool {
        self.material.alpha_cutoff.is_some_and(|cutoff| self.base(u32::MAX).w < cutoff)
    }

    /// A value of the corners, at this point.
    #[inline]
    pub fn mixed<T>(&self, value: impl Fn(&Attributes) -> T) -> T
    where
        T: Add<Output = T> + Mul<f32, Output = T>,
    {
        let ([a, b, c], Vec3 { x, y, z }) = (self.corners, self.weights);
        value(a) * x + value(b) * y + value(c) * z
    }

    fn colour(&self) -> Vec3 {
        let under = self.base(COLOUR_SIDE).truncate();
        let pattern = self.material.pattern;
        sane(pattern.map_or(under, |it| under.lerp(it.colour.into(), mean_cover(it.motif))))
    }

    fn base(&self, side: u32) -> Vec4 {
        let tint = self.mixed(|it| Vec4::from(it.colour));
        Vec4::from(self.material.base_colour) * tint * self.texel(Slot::BaseColour, side)
    }

    fn texel(&self, slot: Slot, side: u32) -> Vec4 {
        let Some(map) = &self.material.maps[slot as usize] else { return Vec4::ONE };
        nearest(map, self.mixed(|it| Vec2::from(it.uv[map.uv_set])), side)
    }
}

/// About how brightly a material glows, over all of its maps. Zero only if it never does.
pub fn brightness(material: &Material) -> f32 {
    let lit = |slot, factor: Vec3| {
        let mean = material.map(slot).and_then(|it| it.texture.texels.last());
        // A few bright texels can round to nothing in the last level.
        sane(factor * mean.map_or(Vec3::ONE, |&it| decoded(it).truncate() + 1e-3)).element_sum()
    };
    let colour = lit(Slot::BaseColour, Vec3::from_slice(&material.base_colour) + 1e-3);
    lit(Slot::Emission, material.emission.into()) + if material.unlit { colour } else { 0.0 }
}

/// Linear colour and coverage, from an sRGB texel.
pub fn decoded(texel: u32) -> Vec4 {
    let ([red, green, blue, alpha], linear) = (texel.to_le_bytes(), &*LINEAR);
    let light = |byte: u8| linear[usize::from(byte)];
    Vec4::new(light(red), light(green), light(blue), f32::from(alpha) / 255.0)
}

/// Neither negative, nor NaN, nor huge.
#[inline]
pub fn sane(colour: Vec3) -> Vec3 {
    colour.map(|part| if part > 0.0 { part.min(MOST_RADIANCE) } else { 0.0 })
}

/// The share of a surface that a motif's second paint covers.
fn mean_cover(motif: Motif) -> f32 {
    match motif {
        Motif::Checker | Motif::Stripes | Motif::Noise | Motif::Strata => 0.5,
        Motif::Grid => 1.0 - (1.0 - JOINT_WIDTH) * (1.0 - JOINT_WIDTH),
        Motif::Bricks => 1.0 - (1.0 - JOINT_WIDTH) * (1.0 - 2.0 * JOINT_WIDTH),
    }
}

/// The texel at `uv`, in the first level that is at most `side` each way.
fn nearest(map: &Map, uv: Vec2, side: u32) -> Vec4 {
    let (mut start, [mut width, mut height]) = (0, map.texture.size);
    while width.max(height) > side {
        start += width as usize * height as usize;
        (width, height) = ((width / 2).max(1), (height / 2).max(1));
    }
    let place = |axis: usize, count: u32| {
        let at = Vec3::from(map.transform[axis]).dot(uv.extend(1.0));
        let share = match map.sampler.wrap[axis] {
            Wrap::Repeat => fraction(at),
            Wrap::Mirror => 1.0 - (1.0 - 2.0 * fraction(at / 2.0)).abs(),
            Wrap::Clamp => at,
        };
        ((share * count as f32) as u32).min(count - 1) as usize
    };
    decoded(map.texture.texels[start + place(1, height) * width as usize + place(0, width)])
}

/// What is over the whole number below. `floor` is a call on x86-64, and this is not.
fn fraction(value: f32) -> f32 {
    let over = value - value as i32 as f32;
    if over < 0.0 { over + 1.0 } else { over }
}
