//! What moves a mesh's vertices: the wind, a skeleton, baked frames, or a planet's relief.

use std::fmt;
use std::sync::Arc;

use crate::uniforms::{Influence, Morph};
use crate::{Format, Mesh};

/// An affine map, by rows: a joint's world matrix times its inverse bind matrix.
pub type Bone = [[f32; 4]; 3];

/// What the vertex stage does to a mesh before it places it.
#[derive(Clone, Debug, Default)]
pub enum Deform {
    /// Nothing.
    #[default]
    Rigid,
    /// It adds the instance's sway, times the square of the vertex's height.
    Swaying,
    /// It reads what the skinning pass made of the mesh and this.
    Skinned(Arc<Rigging>),
    /// It skins the mesh with two frames of a [`Bake::Bones`], mixed.
    Bones(Arc<Rigging>, Arc<Bake>),
    /// It mixes two frames of a [`Bake::Vertices`].
    Vertices(Arc<Bake>),
    /// It reads what the terrain pass made of a patch. The material must have [soil](crate::Soil).
    Terrain,
}

impl Deform {
    /// What shaders call each variant, in the order of [`number`](Self::number).
    pub const NAMES: [&str; 6] =
        ["RIGID", "SWAYING", "SKINNED", "BAKED_BONES", "BAKED_VERTICES", "TERRAIN"];

    /// The value of the shaders' override `DEFORM`.
    pub fn number(&self) -> u32 {
        match self {
            Self::Rigid => 0,
            Self::Swaying => 1,
            Self::Skinned(_) => 2,
            Self::Bones(..) => 3,
            Self::Vertices(_) => 4,
            Self::Terrain => 5,
        }
    }

    /// Its rigging, if it has any.
    pub fn rigging(&self) -> Option<&Arc<Rigging>> {
        match self {
            Self::Skinned(rigging) | Self::Bones(rigging, _) => Some(rigging),
            Self::Rigid | Self::Swaying | Self::Vertices(_) | Self::Terrain => None,
        }
    }

    /// Its bake, if it has one.
    pub fn bake(&self) -> Option<&Arc<Bake>> {
        match self {
            Self::Bones(_, bake) | Self::Vertices(bake) => Some(bake),
            Self::Rigid | Self::Swaying | Self::Skinned(_) | Self::Terrain => None,
        }
    }
}

/// How each vertex of one mesh follows a skeleton and its morph targets.
#[derive(Clone, Default, PartialEq)]
pub struct Rigging {
    /// One for each vertex.
    pub influences: Vec<Influence>,
    /// For each target in turn, one for each vertex.
    pub morphs: Vec<Morph>,
}

impl Rigging {
    /// The rigging of a mesh that is made of these vertices of this one's.
    #[must_use]
    pub fn pick(&self, vertices: &[u32]) -> Self {
        fn pick<T: Copy>(all: &[T], vertices: &[u32]) -> Vec<T> {
            vertices.iter().map(|&vertex| all[vertex as usize]).collect()
        }
        let targets = self.morphs.chunks(self.influences.len().max(1));
        Self {
            influences: pick(&self.influences, vertices),
            morphs: targets.flat_map(|target| pick(target, vertices)).collect(),
        }
    }
}

/// Every frame of every clip, end to end. On a device it is one texture array, in which a record is
/// three texels, in reading order through rows and layers of [`SIDE`](Self::SIDE).
#[derive(Clone, PartialEq)]
pub enum Bake {
    /// For each frame, each bone.
    Bones(Vec<Bone>),
    /// For each frame, each vertex: its position and then its normal, as six half floats.
    Vertices(Vec<[u32; 3]>),
}

impl Bake {
    /// The width of a layer, and the height of a full one.
    pub const SIDE: u32 = 1024;

    /// The format of its texels.
    pub fn format(&self) -> Format {
        match self {
            Self::Bones(_) => Format::Rgba32Float,
            Self::Vertices(_) => Format::Rg16Float,
        }
    }

    /// Its texels.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Bones(bones) => bytemuck::cast_slice(bones),
            Self::Vertices(vertices) => bytemuck::cast_slice(vertices),
        }
    }
}

/// One mesh in one pose, for the skinning pass.
#[derive(Clone, Debug)]
pub struct Skin {
    /// The id of the object that it is drawn as.
    pub id: u32,
    /// The vertices at rest.
    pub mesh: Arc<Mesh>,
    /// What moves them: [`Deform::Skinned`], or a bake whose result is wanted in a buffer.
    pub deform: Deform,
    /// Where they go in the output. Each skin starts where the one before it ends.
    pub first_vertex: u32,
    /// One for each joint, into the object's model space.
    pub bones: Vec<Bone>,
    /// One for each morph target.
    pub morph_weights: Vec<f32>,
    /// For a bake, as [`Object::first`](crate::uniforms::Object::first).
    pub first: [u32; 2],
    /// For a bake, the weight of the second frame.
    pub blend: f32,
    /// Whether this is the pose of a tick ago, which only the velocity pass reads.
    pub is_earlier: bool,
}

impl fmt::Debug for Rigging {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rigging({} vertices, {} morphs)", self.influences.len(), self.morphs.len())
    }
}

impl fmt::Debug for Bake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bake({} bytes of {:?})", self.bytes().len(), self.format())
    }
}
