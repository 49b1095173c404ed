//! The skinning pass: each vertex of a skin is morphed and then skinned, once for all that draw it.

use twinpass_frame::uniforms::Morph;
use twinpass_frame::{Bake, Frame, Skin};
use twinpass_maths::lanes::Word;
use twinpass_maths::vector::{Vec3, Vec4};
use twinpass_raster::{Compute, Dispatch, Field, Index, Lane, outlined};

use crate::bones::{Bone, Frames, Point, baked_bone, baked_point, blended_bone, bone_at, skinned};
use crate::read;

pub(crate) fn dispatches<'a>(frame: &'a Frame) -> Vec<Dispatch<Skinning<'a>>> {
    let dispatch = |skin: &'a Skin| Dispatch {
        program: Skinning(skin),
        elements: skin.first_vertex..skin.first_vertex + skin.mesh.positions.len() as u32,
    };
    frame.skins.iter().map(dispatch).collect()
}

pub(crate) struct Skinning<'a>(&'a Skin);

impl Compute for Skinning<'_> {
    #[inline(always)]
    fn compute<F: Lane>(&self, vertex: Index<F>) -> [Vec4<F>; 3] {
        let skin = self.0;
        let first = [Word::splat(skin.first[0]), Word::splat(skin.first[1])];
        let frames = Frames { first, blend: F::splat(skin.blend) };
        let rest = self.at_rest(vertex);
        let point = match (skin.deform.rigging(), skin.deform.bake().map(|bake| &**bake)) {
            (_, Some(Bake::Vertices(bake))) => baked_point(bake, frames, vertex, rest),
            (Some(rigging), _) => {
                let bone = blended_bone::<F>(
                    &rigging.influences,
                    vertex,
                    #[inline(always)]
                    |joint| outlined!(F, self.bone_of(joint, frames)),
                );
                skinned(bone, self.morphed(&rigging.morphs, vertex, rest))
            }
            (None, _) => rest,
        };
        [point.position.extend(F::splat(1.0)), point.normal.extend(F::splat(0.0)), point.tangent]
    }
}

impl Skinning<'_> {
    #[inline(always)]
    fn at_rest<F: Lane>(&self, vertex: Index<F>) -> Point<F> {
        let mesh = &self.0.mesh;
        let floats = F::floats(Field::<7>::whole(&mesh.attributes).gather::<F::Stored>(vertex));
        Point {
            position: Vec3::from(F::fetch(&mesh.positions, vertex)),
            normal: read(&floats, 0).xyz(),
            tangent: read(&floats, 3),
        }
    }

    #[inline(always)]
    fn morphed<F: Lane>(&self, morphs: &[Morph], vertex: Index<F>, rest: Point<F>) -> Point<F> {
        let (mut point, vertices) = (rest, self.0.mesh.positions.len() as u32);
        for (shape, &weight) in (0..).zip(&self.0.morph_weights).filter(|(_, it)| **it != 0.0) {
            let morph = Field::<12>::whole(morphs).gather::<F::Stored>(vertex + shape * vertices);
            let (morph, weight) = (F::floats(morph), F::splat(weight));
            point.position = point.position + read(&morph, 0).xyz() * weight;
            point.normal = point.normal + read(&morph, 4).xyz() * weight;
            point.tangent = point.tangent + read(&morph, 8) * weight;
        }
        point
    }

    #[inline(always)]
    fn bone_of<F: Lane>(&self, joint: Index<F>, frames: Frames<F>) -> Bone<F> {
        match self.0.deform.bake().map(|bake| &**bake) {
            Some(Bake::Bones(bake)) => baked_bone(bake, frames, joint),
            _ => bone_at(&self.0.bones, joint),
        }
    }
}
