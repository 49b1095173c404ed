//! The vertex stage of the passes that draw meshes: what moves a vertex, and where it lands.

use std::mem::offset_of;

use twinpass_frame::passes::{
    SKINNED_NORMAL, SKINNED_POSITION, SKINNED_TANGENT, TERRAIN_POSITION, TERRAIN_UP,
};
use twinpass_frame::uniforms::{Influence, Object};
use twinpass_frame::{Bake, Bone, Deform, Draw};
use twinpass_maths::lanes::each;
use twinpass_maths::vector::{Vec3, Vec4, transform4, vec3};
use twinpass_raster::{Field, Index, Lane, Vertex, outlined};

use crate::bones::{Frames, Point, baked_bone, baked_point, blended_bone, bone_at, skinned};
use crate::meshes::Bindings;
use crate::{Inputs, read};

/// A [`Deform`], with what it reads.
pub(crate) enum Mover<'a> {
    Rigid,
    Swaying,
    /// The skinning pass's positions, normals and tangents.
    Skinned([&'a [[f32; 4]]; 3]),
    Bones(&'a [Influence], &'a [Bone], Option<Palettes>),
    Vertices(&'a [[u32; 3]]),
    /// The terrain pass's positions, and its ways up.
    Terrain([&'a [[f32; 4]]; 2]),
}

/// Each instance's bones, with its two frames mixed once and not again for every vertex.
pub(crate) struct Palettes {
    bones: Vec<Bone>,
    joints: u32,
    first_instance: u32,
}

impl Bindings<'_> {
    /// Every pass finds a vertex's position here, and so they agree to the bit.
    #[inline(always)]
    pub fn clip_position<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        transform4(&self.view.clip_from_world, self.place(vertex))
    }

    /// A vertex in the world, once moved.
    #[inline(always)]
    pub fn place<F: Lane>(&self, vertex: Vertex<F>) -> Vec4<F> {
        let position = F::fetch(&self.mesh.positions, vertex.index).into();
        let position = match self.mover {
            Mover::Rigid => position,
            Mover::Swaying => self.swayed(position, vertex),
            Mover::Terrain([positions, _]) => self.of_patch(positions, vertex),
            _ => {
                // Copies go in and come out, or the other movers would pass through memory too.
                let (nothing, vertex) = (Vec4::splat([0.0; 4]), vertex);
                let rest = Point { position, normal: nothing.xyz(), tangent: nothing };
                let moved: Vec3<F> = outlined!(F, self.deformed(rest, vertex).position);
                vec3(moved.x, moved.y, moved.z)
            }
        };
        self.world_from_model(vertex, position.extend(F::splat(1.0)))
    }

    /// A vertex in its model's space, once moved.
    #[inline(always)]
    pub fn deformed<F: Lane>(&self, rest: Point<F>, vertex: Vertex<F>) -> Point<F> {
        match &self.mover {
            Mover::Rigid => rest,
            Mover::Swaying => Point { position: self.swayed(rest.position, vertex), ..rest },
            Mover::Skinned(buffers) => {
                let [first] = self.object(vertex, offset_of!(Object, first));
                let [position, normal, tangent] = each(
                    #[inline(always)]
                    |buffer| Vec4::from(F::fetch(buffers[buffer], first + vertex.index)),
                );
                Point { position: position.xyz(), normal: normal.xyz(), tangent }
            }
            Mover::Bones(influences, _, Some(palettes)) if F::IS_EXACT => {
                let first = (vertex.instance - palettes.first_instance) * palettes.joints;
                let bone = blended_bone::<F>(
                    influences,
                    vertex.index,
                    #[inline(always)]
                    |joint| bone_at(&palettes.bones, first + joint),
                );
                skinned(bone, rest)
            }
            Mover::Bones(influences, bake, _) => {
                let frames = self.frames(vertex);
                let bone = blended_bone::<F>(
                    influences,
                    vertex.index,
                    #[inline(always)]
                    |joint| outlined!(F, baked_bone(bake, frames, joint)),
                );
                skinned(bone, rest)
            }
            Mover::Vertices(bake) => baked_point(bake, self.frames(vertex), vertex.index, rest),
            Mover::Terrain([positions, _]) => {
                Point { position: self.of_patch(positions, vertex), ..rest }
            }
        }
    }

    /// A vertex's element in a buffer of the terrain pass.
    #[inline(always)]
    pub fn of_patch<F: Lane>(&self, buffer: &[[f32; 4]], vertex: Vertex<F>) -> Vec3<F> {
        let [first] = self.object(vertex, offset_of!(Object, first));
        Vec4::from(F::fetch(buffer, first + vertex.index)).xyz()
    }

    /// The instance's `world_from_model` times `vector`.
    #[inline(always)]
    pub fn world_from_model<F: Lane>(&self, vertex: Vertex<F>, vector: Vec4<F>) -> Vec4<F> {
        let matrix = F::floats::<16>(self.object(vertex, offset_of!(Object, world_from_model)));
        let [x, y, z, w] =
            [read(&matrix, 0), read(&matrix, 4), read(&matrix, 8), read(&matrix, 12)];
        x * vector.x + y * vector.y + z * vector.z + w * vector.w
    }

    /// The instance's `world_from_normal` times `normal`.
    #[inline(always)]
    pub fn world_from_normal<F: Lane>(&self, vertex: Vertex<F>, normal: Vec3<F>) -> Vec3<F> {
        let matrix = F::floats::<12>(self.object(vertex, offset_of!(Object, world_from_normal)));
        let [x, y, z] = [read(&matrix, 0).xyz(), read(&matrix, 4).xyz(), read(&matrix, 8).xyz()];
        x * normal.x + y * normal.y + z * normal.z
    }

    /// A field of the vertex's instance.
    #[inline(always)]
    pub fn object<F: Lane, const N: usize>(
        &self,
        vertex: Vertex<F>,
        offset: usize,
    ) -> [Index<F>; N] {
        Field::new(self.objects, offset).broadcast::<F::Stored>(vertex.instance)
    }

    #[inline(always)]
    fn swayed<F: Lane>(&self, position: Vec3<F>, vertex: Vertex<F>) -> Vec3<F> {
        let sway = Vec3::from(F::floats(self.object(vertex, offset_of!(Object, sway))));
        position + sway * (position.y * position.y)
    }

    #[inline(always)]
    fn frames<F: Lane>(&self, vertex: Vertex<F>) -> Frames<F> {
        let [blend] = F::floats(self.object(vertex, offset_of!(Object, blend)));
        Frames { first: self.object(vertex, offset_of!(Object, first)), blend }
    }
}

impl<'a> Mover<'a> {
    pub fn new(draw: &'a Draw, objects: &[Object], inputs: &Inputs<'a>) -> Self {
        match (&draw.deform, draw.deform.bake().map(|bake| &**bake)) {
            (Deform::Rigid, _) => Self::Rigid,
            (Deform::Swaying, _) => Self::Swaying,
            (Deform::Skinned(_), _) => Self::Skinned(
                [SKINNED_POSITION, SKINNED_NORMAL, SKINNED_TANGENT].map(|it| inputs.buffer(it)),
            ),
            (Deform::Bones(rigging, _), Some(Bake::Bones(bake))) => {
                let palettes = Palettes::new(draw, objects, &rigging.influences, bake);
                Self::Bones(&rigging.influences, bake, palettes)
            }
            (Deform::Vertices(_), Some(Bake::Vertices(bake))) => Self::Vertices(bake),
            (Deform::Terrain, _) => {
                Self::Terrain([TERRAIN_POSITION, TERRAIN_UP].map(|it| inputs.buffer(it)))
            }
            (deform, _) => panic!("{deform:?} has the wrong kind of bake"),
        }
    }
}

impl Palettes {
    /// `None` if they would save nothing, or an instance or a bone is missing.
    fn new(
        draw: &Draw,
        objects: &[Object],
        influences: &[Influence],
        bake: &[Bone],
    ) -> Option<Self> {
        let joints = influences.iter().flat_map(|it| it.joints).max()? as usize + 1;
        if joints > influences.len() {
            return None;
        }
        let mut bones = Vec::with_capacity(joints * draw.objects.len());
        for object in objects.get(draw.objects.start as usize..draw.objects.end as usize)? {
            let [before, after] =
                object.first.map(|first| bake.get(first as usize..)?.get(..joints));
            bones.extend(before?.iter().zip(after?).map(|(&before, after)| {
                let mixed =
                    |row: usize| Vec4::from(before[row]).mix(after[row].into(), object.blend);
                if object.blend == 0.0 { before } else { each(|row| mixed(row).to_array()) }
            }));
        }
        Some(Self { bones, joints: joints as u32, first_instance: draw.objects.start })
    }
}
