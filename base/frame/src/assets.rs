//! Meshes, textures and materials: immutable once shared, so that an `Arc` identifies one.

use std::fmt;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::{Burns, Filter, Format, Pattern, Sampler, Soil, Wrap};

/// Indexed triangles, counter-clockwise seen from the front.
#[derive(Clone, Default, PartialEq)]
pub struct Mesh {
    /// In metres. Kept apart from the attributes, since a depth pass reads nothing else.
    pub positions: Vec<[f32; 3]>,
    /// One for each position.
    pub attributes: Vec<Attributes>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

/// What a vertex has besides its position.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Attributes {
    /// Of unit length.
    pub normal: [f32; 3],
    /// Of unit length, along increasing `u`; then ±1, so that the bitangent is
    /// `cross(normal, tangent) · w`, as in glTF.
    pub tangent: [f32; 4],
    /// Two sets of texture coordinates, with the origin at the top left.
    pub uv: [[f32; 2]; 2],
    /// Linear; multiplies the base colour.
    pub colour: [f32; 4],
}

impl Default for Attributes {
    fn default() -> Self {
        Self {
            normal: [0.0, 0.0, 1.0],
            tangent: [1.0, 0.0, 0.0, 1.0],
            uv: [[0.0; 2]; 2],
            colour: [1.0; 4],
        }
    }
}

/// An RGBA8 picture with every mip level down to 1×1. Its [`Slot`] says whether it is sRGB.
#[derive(Clone, PartialEq)]
pub struct Texture {
    /// The width and height of the first level. Each next level halves them, rounding down.
    pub size: [u32; 2],
    /// The levels end to end, each in reading order, with red in a texel's lowest byte.
    pub texels: Vec<u32>,
}

impl Texture {
    /// The width and height of each level of a texture of this size.
    pub fn level_sizes([width, height]: [u32; 2]) -> impl ExactSizeIterator<Item = [u32; 2]> {
        let levels = u32::BITS - width.max(height).leading_zeros();
        (0..levels).map(move |level| [(width >> level).max(1), (height >> level).max(1)])
    }
}

/// The sRGB pictures that lights project, as one texture array with no mip levels.
#[derive(Clone, PartialEq)]
pub struct Slides {
    /// The width and height of each.
    pub size: [u32; 2],
    /// The slides end to end, each in reading order, with red in a texel's lowest byte.
    pub texels: Vec<u32>,
}

impl Slides {
    /// How a light reads a slide.
    pub const SAMPLER: Sampler = Sampler {
        wrap: [Wrap::Repeat; 2],
        magnify: Filter::Linear,
        minify: Filter::Linear,
        mips: None,
    };

    /// Each slide's texels.
    pub fn layers(&self) -> std::slice::ChunksExact<'_, u32> {
        self.texels.chunks_exact(self.size[0] as usize * self.size[1] as usize)
    }
}

/// The use that a material has for a texture, as in glTF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// sRGB colour, and coverage in alpha.
    BaseColour,
    /// Roughness in green, metalness in blue.
    MetalRoughness,
    /// A tangent-space normal, with green pointing up the picture.
    Normal,
    /// Ambient occlusion in red.
    Occlusion,
    /// sRGB emitted colour.
    Emission,
}

impl Slot {
    /// Every slot, in the order of [`Material::maps`].
    pub const ALL: [Self; 5] =
        [Self::BaseColour, Self::MetalRoughness, Self::Normal, Self::Occlusion, Self::Emission];

    /// The slot's name in shaders.
    pub const fn name(self) -> &'static str {
        match self {
            Self::BaseColour => "base_colour",
            Self::MetalRoughness => "metal_roughness",
            Self::Normal => "normal",
            Self::Occlusion => "occlusion",
            Self::Emission => "emission",
        }
    }

    /// How the slot reads its texture.
    pub const fn format(self) -> Format {
        match self {
            Self::BaseColour | Self::Emission => Format::Rgba8UnormSrgb,
            Self::MetalRoughness | Self::Normal | Self::Occlusion => Format::Rgba8Unorm,
        }
    }
}

/// A texture and how to lay it on a mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// The picture.
    pub texture: Arc<Texture>,
    /// How it is filtered.
    pub sampler: Sampler,
    /// Which set of coordinates it reads: 0 or 1.
    pub uv_set: usize,
    /// The rows of an affine map, applied to `(u, v, 1)`.
    pub transform: [[f32; 3]; 2],
}

impl Map {
    /// `texture`, repeating and trilinear, on the first set of coordinates.
    pub fn new(texture: Arc<Texture>) -> Self {
        let transform = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        Self { texture, sampler: Sampler::default(), uv_set: 0, transform }
    }
}

/// glTF's metal-roughness material. Each factor multiplies its map. The default is glTF's.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Linear colour, then coverage.
    pub base_colour: [f32; 4],
    /// 0 for a dielectric, 1 for a metal.
    pub metal: f32,
    /// Perceptual roughness: the square root of GGX's α.
    pub roughness: f32,
    /// Linear emitted radiance, which may exceed 1.
    pub emission: [f32; 3],
    /// Scales the tilt of the normal map.
    pub normal_scale: f32,
    /// How much of the occlusion map applies.
    pub occlusion_strength: f32,
    /// If set, fragments with less coverage than this are discarded.
    pub alpha_cutoff: Option<f32>,
    /// Whether coverage blends the surface over what is behind it, in the forward pass.
    pub blended: bool,
    /// Whether detail that filtering takes from the normal map adds to the roughness.
    pub toksvig: bool,
    /// Whether back faces are drawn, with their normals reversed.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, with no lighting.
    pub unlit: bool,
    /// A second paint, computed in the shader.
    pub pattern: Option<Pattern>,
    /// Scorch and soot, over all the rest.
    pub burns: Burns,
    /// What makes it a patch of ground.
    pub soil: Option<Soil>,
    /// Indexed by [`Slot`].
    pub maps: [Option<Map>; Slot::ALL.len()],
}

impl Default for Material {
    fn default() -> Self {
        Self {
            base_colour: [1.0; 4],
            metal: 1.0,
            roughness: 1.0,
            emission: [0.0; 3],
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha_cutoff: None,
            blended: false,
            toksvig: false,
            double_sided: false,
            unlit: false,
            pattern: None,
            burns: Burns::default(),
            soil: None,
            maps: Default::default(),
        }
    }
}

impl Material {
    /// The map in `slot`, if there is one.
    pub fn map(&self, slot: Slot) -> Option<&Map> {
        self.maps[slot as usize].as_ref()
    }

    /// Whether the shader computes some of it from a point's position in model space.
    pub fn is_computed(&self) -> bool {
        self.pattern.is_some() || self.burns.any()
    }

    /// This material with `map` in `slot`.
    #[must_use]
    pub fn with_map(mut self, slot: Slot, map: Map) -> Self {
        self.maps[slot as usize] = Some(map);
        self
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} vertices, {} triangles)", self.positions.len(), self.indices.len() / 3)
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({}×{})", self.size[0], self.size[1])
    }
}

impl fmt::Debug for Slides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Slides({}×{}×{})", self.size[0], self.size[1], self.layers().len())
    }
}
