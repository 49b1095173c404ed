//! A [`Frame`] says what to draw, as plain data that every leg consumes unchanged.
//!
//! Whatever a Rust twin and its WGSL must agree on is defined here, once: the [`uniforms`], the
//! [`constants`] and the list of [`passes`].

#![forbid(unsafe_code)]

mod assets;
pub mod constants;
pub mod passes;
pub mod uniforms;

use std::sync::Arc;

pub use assets::{Attributes, Map, Material, Mesh, Slot, Texture};
pub use twinpass_maths::format::Format;
pub use twinpass_maths::sampling::{Filter, Sampler, Wrap};

/// Everything that one picture needs. Positions are relative to the camera.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The width and height of every attachment, in pixels.
    pub size: [u32; 2],
    /// The camera, the sun and the sky.
    pub view: uniforms::View,
    /// What to draw, in order.
    pub draws: Vec<Draw>,
}

/// One mesh, placed and painted.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The triangles.
    pub mesh: Arc<Mesh>,
    /// The paint.
    pub material: Arc<Material>,
    /// The place.
    pub object: uniforms::Object,
    /// Whether the placement mirrors the mesh, so that its front faces run clockwise.
    pub mirrored: bool,
}

impl Frame {
    /// How many triangles are submitted to each geometry pass.
    pub fn triangles(&self) -> u64 {
        self.draws.iter().map(|draw| draw.mesh.indices.len() as u64 / 3).sum()
    }
}
