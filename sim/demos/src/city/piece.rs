//! Pieces that are made once and placed many times, and the dice that vary them.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::Object;

use crate::kit::finish::{Finish, painted};
use crate::kit::noise::hash;
use crate::kit::{plain, rgb};

/// A mesh and a material, yet to be placed.
#[derive(Clone)]
pub struct Piece(Object);

impl Piece {
    pub fn new(mesh: impl Into<Arc<Mesh>>, material: &Arc<Material>) -> Self {
        Self(Object::new(mesh.into(), material.clone(), Default::default()))
    }

    /// The piece as a plant: see [`Object::pliancy`].
    #[must_use]
    pub fn pliant(self, pliancy: f32) -> Self {
        Self(Object { pliancy, ..self.0 })
    }

    /// One more of it.
    pub fn at(&self, place: Affine3A) -> Object {
        Object { world_from_model: place.as_daffine3(), ..self.0.clone() }
    }
}

/// Upright at `position`, and turned about the Y axis: a quarter turn takes +Z to +X.
pub fn standing(position: impl Into<Vec3>, turns: f32) -> Affine3A {
    let turn = Quat::from_rotation_y(turns * std::f32::consts::TAU);
    Affine3A::from_rotation_translation(turn, position.into())
}

/// A material that repeats every `width_m`, for texture coordinates in metres.
pub fn repeating(width_m: f32, painter: impl Fn(Vec2) -> Finish + Sync) -> Material {
    let mut material = painted([256; 2], width_m, painter);
    for map in material.maps.iter_mut().flatten() {
        map.transform = [[1.0 / width_m, 0.0, 0.0], [0.0, 1.0 / width_m, 0.0]];
    }
    material
}

/// `material` with its base colour scaled by `0xRRGGBB`.
pub fn dyed(material: &Material, hex: u32) -> Arc<Material> {
    Arc::new(Material { base_colour: rgb(hex).extend(1.0).into(), ..material.clone() })
}

/// A dielectric that takes its colour from the vertices.
pub fn matt(roughness: f32) -> Arc<Material> {
    Arc::new(plain(0xffffff, 0.0, roughness))
}

/// A seeded run of numbers.
pub struct Dice {
    seed: i32,
    rolls: i32,
}

impl Dice {
    pub fn new(seed: i32) -> Self {
        Self { seed, rolls: 0 }
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.rolls += 1;
        low + (high - low) * hash(self.rolls, self.seed)
    }

    pub fn chance(&mut self, likelihood: f32) -> bool {
        self.between(0.0, 1.0) < likelihood
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.between(0.0, choices.len() as f32) as usize % choices.len()]
    }

    /// A point of a rectangle about the origin.
    pub fn within(&mut self, half_size: Vec2) -> Vec2 {
        vec2(self.between(-1.0, 1.0), self.between(-1.0, 1.0)) * half_size
    }

    /// At `position`, turned any way, and scaled by between `least` and `most`.
    pub fn grown(&mut self, position: Vec3, [least, most]: [f32; 2]) -> Affine3A {
        let scale = Vec3::splat(self.between(least, most));
        standing(position, self.between(0.0, 1.0)) * Affine3A::from_scale(scale)
    }
}
