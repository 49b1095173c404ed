//! One thing at one moment, whether an object, a figure's part, a crowd's member or a tile.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DMat4, DVec3, Vec3, Vec4};
use half::f16;
use twinpass_frame::uniforms::{Influence, Object};
use twinpass_frame::{Bake, Bone, Deform, Material};

use super::camera::columns;
use crate::crowd::BakedPose;
use crate::ground::{Ground, Tile};
use crate::{Bounds, Detail};

/// Something to draw, placed relative to the scene's anchor.
#[derive(Debug)]
pub struct Shape<'a> {
    /// What the G-buffer records.
    pub id: u32,
    /// Its meshes.
    pub detail: &'a Detail,
    /// Its paint.
    pub material: &'a Arc<Material>,
    /// Its place.
    pub anchor_from_model: DAffine3,
    /// Round it as it is posed, relative to the anchor.
    pub bounds: Bounds,
    pub(super) batch: u32,
    pub(super) motion: Motion,
}

#[derive(Debug)]
pub(super) enum Motion {
    Still,
    /// As [`Object::sway`].
    Sway([f32; 3]),
    Posed {
        bones: Vec<Bone>,
        morph_weights: Vec<f32>,
    },
    /// One for each level.
    Baked(Vec<BakedPose>),
    /// The tile with this number.
    Raised(Arc<Ground>, usize),
}

impl Shape<'_> {
    /// The most that its placement stretches a length along an axis.
    pub fn scale(&self) -> f64 {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = self.anchor_from_model.matrix3;
        x.length_squared().max(y.length_squared()).max(z.length_squared()).sqrt()
    }

    /// How far a level may lie from the full mesh.
    pub fn error_m(&self, level: usize) -> f64 {
        f64::from(self.detail.levels[level].error) * self.scale()
    }

    /// A level's positions as posed, in model space. They are borrowed if nothing moves them.
    pub fn positions(&self, level: usize) -> Cow<'_, [[f32; 3]]> {
        let (mesh, deform) = (&self.detail.levels[level].mesh, &self.detail.levels[level].deform);
        let rest = mesh.positions.iter().copied().map(Vec3::from).enumerate();
        let moved = |at: &dyn Fn(usize, Vec3) -> Vec3| {
            rest.clone().map(|(vertex, position)| at(vertex, position).to_array()).collect()
        };
        match (&self.motion, deform) {
            (&Motion::Sway(sway), _) => moved(&|_, it| it + Vec3::from(sway) * (it.y * it.y)),
            (Motion::Posed { bones, morph_weights }, Deform::Skinned(rigging)) => {
                let targets = rigging.morphs.chunks(mesh.positions.len().max(1)).zip(morph_weights);
                moved(&|vertex, position| {
                    let morphed = targets.clone().fold(position, |sum, (target, &weight)| {
                        sum + Vec4::from(target[vertex].position).truncate() * weight
                    });
                    skinned(morphed, &rigging.influences[vertex], bones)
                })
            }
            (Motion::Baked(poses), _) => moved(&|vertex, position| {
                let [from, to] =
                    poses[level].first.map(|first| first as usize).map(|first| {
                        match (deform.bake().map(|it| &**it), deform.rigging()) {
                            (Some(Bake::Bones(bones)), Some(rigging)) => {
                                skinned(position, &rigging.influences[vertex], &bones[first..])
                            }
                            (Some(Bake::Vertices(vertices)), _) => {
                                let halves: [u16; 6] = bytemuck::cast(vertices[first + vertex]);
                                Vec3::from_slice(&halves.map(|it| f16::from_bits(it).to_f32()))
                            }
                            _ => position,
                        }
                    });
                from.lerp(to, poses[level].blend)
            }),
            (Motion::Raised(ground, tile), _) => {
                let (globe, patch) = (ground.globe(), ground.tiles[*tile].id.patch());
                ground
                    .planet
                    .landscape
                    .exact_vertices(&globe, &patch)
                    .map(|it| it.as_vec3().into())
                    .collect()
            }
            _ => Cow::Borrowed(&mesh.positions),
        }
    }

    /// The part of the ground that it is, if it is one.
    pub fn tile(&self) -> Option<&Tile> {
        if let Motion::Raised(ground, tile) = &self.motion {
            Some(&ground.tiles[*tile])
        } else {
            None
        }
    }

    pub(super) fn is_mirrored(&self) -> bool {
        self.anchor_from_model.matrix3.determinant() < 0.0
    }

    /// Its instance at `level`, relative to `origin`.
    pub(super) fn instance(&self, level: usize, origin: DVec3) -> Object {
        let mut world_from_model = self.anchor_from_model;
        world_from_model.translation -= origin;
        let handedness = if self.is_mirrored() { -1.0 } else { 1.0 };

        // The cofactors are the inverse transpose times the determinant, and exist for a flat matrix.
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = world_from_model.matrix3;
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let largest = cofactors.abs().to_cols_array().into_iter().fold(f64::MIN_POSITIVE, f64::max);
        let (sway, first, blend) = match &self.motion {
            Motion::Sway(sway) => (*sway, [0; 2], 0.0),
            Motion::Baked(poses) => ([0.0; 3], poses[level].first, poses[level].blend),
            Motion::Still | Motion::Posed { .. } | Motion::Raised(..) => Default::default(),
        };
        Object {
            world_from_model: DMat4::from(world_from_model).as_mat4().to_cols_array_2d(),
            world_from_normal: columns(cofactors * (handedness / largest)),
            id: self.id,
            handedness: handedness as f32,
            first,
            sway,
            blend,
        }
    }
}

fn skinned(position: Vec3, Influence { joints, weights }: &Influence, bones: &[Bone]) -> Vec3 {
    let by_joint = |(&joint, &weight): (&u32, &f32)| {
        let rows = bones[joint as usize].map(Vec4::from);
        Vec3::from(rows.map(|row| row.dot(position.extend(1.0)))) * weight
    };
    joints.iter().zip(weights).take_while(|&(_, &weight)| weight != 0.0).map(by_joint).sum()
}
