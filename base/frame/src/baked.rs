//! The pictures that hold a scene's baked light. Where they lie in the world is in each pane's
//! [`Baked`](crate::uniforms::Baked).

use std::fmt;

use crate::{Filter, Format, Sampler, Wrap};

/// Four half floats, the first in the low bits of the first word.
pub type Halves = [u32; 2];

/// All that the passes read of a bake. Immutable once shared, so that an `Arc` identifies one.
#[derive(Clone, PartialEq)]
pub struct BakedMaps {
    /// For static surfaces.
    pub lightmap: Lightmap,
    /// For the rest.
    pub probes: Probes,
    /// The static world's shadows, for the rest.
    pub sun_map: SunMap,
}

/// One atlas for every mapped object.
#[derive(Clone, PartialEq)]
pub struct Lightmap {
    /// Its width and height.
    pub size: [u32; 2],
    /// In reading order. First the irradiance over π, without the direct light of sun and lamps.
    /// Then the distance in metres to the edge of the sun's shadow, which is negative in shade.
    pub texels: Vec<Halves>,
}

/// A grid of light probes, as a texture array with a layer for each of red, green and blue.
#[derive(Clone, PartialEq)]
pub struct Probes {
    /// How many there are along x, y and z.
    pub counts: [u32; 3],
    /// The layers end to end; in each, x runs fastest, then z, then y. A texel's dot product with
    /// `(normal, 1)` is the irradiance over π: the first two bands of spherical harmonics.
    pub texels: Vec<Halves>,
}

/// The static world as the sun sees it.
#[derive(Clone, PartialEq)]
pub struct SunMap {
    /// Its width and height, of at least 4.
    pub side: u32,
    /// In reading order, how far towards the sun the first surface stands, or [`Self::NOTHING`].
    pub heights_m: Vec<f32>,
}

impl BakedMaps {
    /// The format of the lightmap and of the probes.
    pub const FORMAT: Format = Format::Rgba16Float;

    /// How both are read.
    pub const SAMPLER: Sampler = Sampler {
        wrap: [Wrap::Clamp; 2],
        magnify: Filter::Linear,
        minify: Filter::Linear,
        mips: None,
    };

    /// The room that they take on a device.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.lightmap.texels)
            + size_of_val(&*self.probes.texels)
            + size_of_val(&*self.sun_map.heights_m)
    }
}

impl Probes {
    /// How many layers there are.
    pub const LAYERS: u32 = 3;

    /// The width and height of a layer, in which the grid's storeys lie one below another.
    pub fn size(&self) -> [u32; 2] {
        let [x, y, z] = self.counts;
        [x, z.saturating_mul(y)]
    }
}

impl SunMap {
    /// The height where nothing casts: under every receiver.
    pub const NOTHING: f32 = -1e30;
}

impl fmt::Debug for BakedMaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([width, height], [x, y, z]) = (self.lightmap.size, self.probes.counts);
        let side = self.sun_map.side;
        write!(f, "BakedMaps({width}×{height} texels, {x}×{y}×{z} probes, {side}² heights)")
    }
}
