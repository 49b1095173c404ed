//! The modelling kit: what the scenes are shaped and painted with. It knows no scene.
//!
//! A [`loft`] is a few control points; it is tessellated into a [`sheet`], which becomes a
//! [`mesh`]. An [`atlas`] lays many sheets on one picture and asks a painter for the
//! [`finish`] of each texel, with the light that [`shade`] says can reach it.

pub mod atlas;
pub mod blocks;
pub mod finish;
pub mod loft;
pub mod marks;
pub mod mesh;
pub mod noise;
pub mod shade;
pub mod sheet;
pub mod solids;

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::Object;

/// An object that shares its mesh and its material with no other.
pub fn object(mesh: Mesh, material: Material, world_from_model: DAffine3) -> Object {
    Object::new(Arc::new(mesh), Arc::new(material), world_from_model)
}

/// A place and an attitude: yaw about Y, then pitch about X, then roll about Z.
pub fn pose(position: [f64; 3], attitude_deg: [f64; 3]) -> DAffine3 {
    let [yaw, pitch, roll] = attitude_deg.map(f64::to_radians);
    let rotation = DQuat::from_euler(glam::EulerRot::YXZ, yaw, pitch, roll);
    DAffine3::from_rotation_translation(rotation, DVec3::from(position))
}

/// The point `turns` of the way round the unit circle. A whole turn closes to the bit.
pub fn circle(turns: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(turns % 1.0 * std::f32::consts::TAU);
    Vec2::new(cosine, sine)
}

/// Roughly the linear colour that `0xRRGGBB` names on a screen.
pub const fn rgb(hex: u32) -> Vec3 {
    const fn linear(byte: u8) -> f32 {
        let encoded = byte as f32 / 255.0;
        encoded * encoded * (0.7 + 0.3 * encoded)
    }
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::new(linear(red), linear(green), linear(blue))
}

/// A material of one colour, with no maps.
pub fn plain(hex: u32, metal: f32, roughness: f32) -> Material {
    let base_colour = rgb(hex).extend(1.0).to_array();
    Material { base_colour, metal, roughness, ..Material::default() }
}
