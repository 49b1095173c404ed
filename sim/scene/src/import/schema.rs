//! The parts of glTF's JSON that are read, under glTF's names and with its defaults.
//!
//! These types check only the shape of the JSON. After [`validate`](super::validate), any
//! [`Id`] in a document can index its [`List`].

use std::collections::BTreeMap;
use std::ops::{Deref, Index, IndexMut};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::error::{Defect, Result, finite, printable, refuse};

/// A count, an offset or a code. JSON has one type of number, so `1.0` and `1e3` are whole.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if number < 0.0 || number.fract() != 0.0 {
            return Err(format!("expected a whole number that isn't negative, found {number}"));
        }
        Ok(Self(number as usize))
    }
}

/// A place in one of the document's lists.
pub type Id = Whole;

/// One of the document's lists.
#[derive(Deserialize)]
pub struct List<T>(Vec<T>);

/// What a [`List`] holds.
pub trait Element {
    const KIND: &'static str;
    fn name(&self) -> Option<&str>;
}

impl<T: Element> List<T> {
    pub fn entries(&self) -> impl Iterator<Item = (Id, &T)> {
        (0..).map(Whole).zip(&self.0)
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + use<T> {
        (0..self.0.len()).map(Whole)
    }

    /// How messages name an element: `mesh 2 "Wing"`.
    pub fn label(&self, id: Id) -> String {
        match self[id].name().filter(|name| !name.is_empty()) {
            Some(name) => format!("{} {} \"{}\"", T::KIND, id.0, printable(name)),
            None => format!("{} {}", T::KIND, id.0),
        }
    }

    /// Refuses any of `ids` that is past the end.
    pub fn check(&self, ids: impl IntoIterator<Item = Id>) -> Result<()> {
        let count = self.0.len();
        match ids.into_iter().find(|id| id.0 >= count) {
            Some(Whole(index)) => Err(Defect::OutOfRange { what: T::KIND, index, count }.into()),
            None => Ok(()),
        }
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> Index<Id> for List<T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        &self.0[id.0]
    }
}

impl<T> IndexMut<Id> for List<T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.0[id.0]
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self(elements.into_iter().collect())
    }
}

/// Declares JSON objects. One that is given a kind has a name too, and can be in a [`List`].
macro_rules! objects {
    ($($name:ident $(as $kind:literal)? { $($fields:tt)* })*) => {
        $(objects!(@one $name $($kind)? { $($fields)* });)*
    };
    (@one $name:ident $kind:literal { $($fields:tt)* }) => {
        objects!(@one $name { name: Option<String>, $($fields)* });

        impl Element for $name {
            const KIND: &'static str = $kind;

            fn name(&self) -> Option<&str> {
                self.name.as_deref()
            }
        }
    };
    (@one $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "an object")]
        pub struct $name { $($(#[$attribute])* pub $field: $type,)* }
    };
}

objects! {
    Document {
        asset: Asset,
        #[serde(default)] extensions_used: Vec<String>,
        #[serde(default)] extensions_required: Vec<String>,
        #[serde(default)] extensions: DocumentExtensions,
        scene: Option<Id>,
        #[serde(default)] scenes: List<Scene>,
        #[serde(default)] nodes: List<Node>,
        #[serde(default)] meshes: List<Mesh>,
        #[serde(default)] skins: List<Skin>,
        #[serde(default)] animations: List<Animation>,
        #[serde(default)] materials: List<Material>,
        #[serde(default)] textures: List<Texture>,
        #[serde(default)] samplers: List<Sampler>,
        #[serde(default)] images: List<Image>,
        #[serde(default)] accessors: List<Accessor>,
        #[serde(default)] buffer_views: List<View>,
        #[serde(default)] buffers: List<Buffer>,
    }
    Asset {
        version: serde_json::Value,
        min_version: Option<String>,
    }
    DocumentExtensions {
        #[serde(default, rename = "KHR_lights_punctual")] punctual: Punctual,
    }
    Punctual {
        #[serde(default)] lights: List<Light>,
    }
    Light as "light" {
        #[serde(rename = "type")] kind: String,
        color: Option<Vec<f64>>,
        intensity: Option<f64>,
        range: Option<f64>,
        #[serde(default)] spot: Spot,
    }
    Spot {
        inner_cone_angle: Option<f64>,
        outer_cone_angle: Option<f64>,
    }

    Animation as "animation" {
        #[serde(default)] channels: Vec<Channel>,
        #[serde(default)] samplers: List<Keys>,
    }
    Channel {
        sampler: Id,
        target: ChannelTarget,
    }
    ChannelTarget {
        node: Option<Id>,
        path: String,
    }
    Keys as "sampler" {
        input: Id,
        output: Id,
        #[serde(default)] interpolation: Interpolation,
    }

    Scene as "scene" {
        #[serde(default)] nodes: Vec<Id>,
    }
    Node as "node" {
        #[serde(default)] children: Vec<Id>,
        mesh: Option<Id>,
        skin: Option<Id>,
        matrix: Option<Vec<f64>>,
        translation: Option<Vec<f64>>,
        rotation: Option<Vec<f64>>,
        scale: Option<Vec<f64>>,
        weights: Option<Vec<f64>>,
        #[serde(default)] extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")] punctual: Option<NodeLight>,
    }
    NodeLight {
        light: Id,
    }
    Skin as "skin" {
        joints: Vec<Id>,
        inverse_bind_matrices: Option<Id>,
    }
    Mesh as "mesh" {
        #[serde(default)] primitives: Vec<Primitive>,
        weights: Option<Vec<f64>>,
    }
    Primitive {
        attributes: BTreeMap<String, Id>,
        indices: Option<Id>,
        material: Option<Id>,
        mode: Option<Whole>,
        #[serde(default)] targets: Vec<BTreeMap<String, Id>>,
        #[serde(default)] extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<IgnoredAny>,
    }

    Material as "material" {
        #[serde(default)] pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<Box<TextureInfo>>,
        occlusion_texture: Option<Box<TextureInfo>>,
        emissive_texture: Option<Box<TextureInfo>>,
        emissive_factor: Option<Vec<f64>>,
        #[serde(default)] alpha_mode: AlphaMode,
        alpha_cutoff: Option<f64>,
        #[serde(default)] double_sided: bool,
        #[serde(default)] extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<Vec<f64>>,
        base_color_texture: Option<Box<TextureInfo>>,
        metallic_factor: Option<f64>,
        roughness_factor: Option<f64>,
        metallic_roughness_texture: Option<Box<TextureInfo>>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<IgnoredAny>,
        #[serde(default, rename = "KHR_materials_emissive_strength")] emission: Emission,
        #[serde(default, rename = "KHR_materials_transmission")] transmission: Transmission,
    }
    Transmission {
        transmission_factor: Option<f64>,
        transmission_texture: Option<IgnoredAny>,
    }
    Emission {
        emissive_strength: Option<f64>,
    }
    TextureInfo {
        index: Id,
        #[serde(default)] tex_coord: Whole,
        scale: Option<f64>,
        strength: Option<f64>,
        #[serde(default)] extensions: TextureInfoExtensions,
    }
    TextureInfoExtensions {
        #[serde(default, rename = "KHR_texture_transform")] transform: TextureTransform,
    }
    TextureTransform {
        offset: Option<Vec<f64>>,
        rotation: Option<f64>,
        scale: Option<Vec<f64>>,
        tex_coord: Option<Whole>,
    }
    Texture as "texture" {
        source: Option<Id>,
        sampler: Option<Id>,
    }
    Sampler as "sampler" {
        mag_filter: Option<Whole>,
        min_filter: Option<Whole>,
        wrap_s: Option<Whole>,
        wrap_t: Option<Whole>,
    }
    Image as "image" {
        uri: Option<String>,
        buffer_view: Option<Id>,
    }

    Accessor as "accessor" {
        buffer_view: Option<Id>,
        #[serde(default)] byte_offset: Whole,
        component_type: Whole,
        #[serde(default)] normalized: bool,
        count: Whole,
        #[serde(rename = "type")] shape: String,
        sparse: Option<Sparse>,
    }
    Sparse {
        count: Whole,
        indices: SparseIndices,
        values: SparseValues,
    }
    SparseIndices {
        buffer_view: Id,
        #[serde(default)] byte_offset: Whole,
        component_type: Whole,
    }
    SparseValues {
        buffer_view: Id,
        #[serde(default)] byte_offset: Whole,
    }
    View as "buffer view" {
        buffer: Id,
        #[serde(default)] byte_offset: Whole,
        byte_length: Whole,
        byte_stride: Option<Whole>,
        #[serde(default)] extensions: ViewExtensions,
    }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Compressed>,
    }
    Compressed {
        buffer: Id,
        #[serde(default)] byte_offset: Whole,
        byte_length: Whole,
        byte_stride: Whole,
        count: Whole,
        mode: String,
        filter: Option<String>,
    }
    Buffer as "buffer" {
        uri: Option<String>,
        byte_length: Whole,
    }
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
pub enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

impl Node {
    pub fn light(&self) -> Option<Id> {
        self.extensions.punctual.as_ref().map(|it| it.light)
    }
}

impl Mesh {
    /// glTF wants the same count in every primitive. One that has fewer ignores the last weights.
    pub fn morph_targets(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
    }
}

impl Material {
    /// The textures, in the order of [`Slot::ALL`](twinpass_frame::Slot::ALL).
    pub fn textures(&self) -> [(&'static str, Option<&TextureInfo>); 5] {
        let surface = &self.pbr_metallic_roughness;
        [
            ("baseColorTexture", surface.base_color_texture.as_deref()),
            ("metallicRoughnessTexture", surface.metallic_roughness_texture.as_deref()),
            ("normalTexture", self.normal_texture.as_deref()),
            ("occlusionTexture", self.occlusion_texture.as_deref()),
            ("emissiveTexture", self.emissive_texture.as_deref()),
        ]
    }
}

impl View {
    /// The buffer, offset and length of the bytes that are stored, compressed or not.
    pub fn stored(&self) -> (Id, usize, usize) {
        match &self.extensions.meshopt {
            Some(packed) => (packed.buffer, packed.byte_offset.0, packed.byte_length.0),
            None => (self.buffer, self.byte_offset.0, self.byte_length.0),
        }
    }
}

impl Document {
    /// How messages name a primitive: `mesh 2 "Wing", primitive 0`.
    pub fn primitive_label(&self, mesh: Id, primitive: usize) -> String {
        format!("{}, primitive {primitive}", self.meshes.label(mesh))
    }
}

/// The `N` numbers of the property `name`, each finite as an `f32`, or `default` if it is absent.
pub fn numbers<const N: usize>(
    given: &Option<Vec<f64>>,
    name: &str,
    default: [f64; N],
) -> Result<[f64; N]> {
    let Some(given) = given else { return Ok(default) };
    let Ok(numbers) = <[f64; N]>::try_from(given.as_slice()) else {
        refuse!("{name} must have {N} numbers, and has {}", given.len());
    };
    numbers.iter().try_for_each(|&number| finite(number, name).map(drop))?;
    Ok(numbers)
}
