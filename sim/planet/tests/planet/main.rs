//! Planets and their streams, through their public face.

mod precision;
mod seams;
mod streams;

use std::sync::{Arc, LazyLock};

use glam::DVec3;
use twinpass_galaxy::{BodyId, Galaxy};
use twinpass_planet::{Planet, Viewer};
use twinpass_scene::Camera;

const EARTHLIKE_ID: BodyId = BodyId(0x2acb_8020_0000_0404);

static EARTHLIKE: LazyLock<Arc<Planet>> =
    LazyLock::new(|| Arc::new(Planet::new(0, &Galaxy::default().body(EARTHLIKE_ID).unwrap())));

/// A small picture's camera, which looks ahead and down.
fn viewer(position: DVec3) -> Viewer {
    Viewer::new(
        &Camera::looking_at(position, position + DVec3::new(0.0, -0.5, -1.0), 60.0),
        DVec3::ZERO,
        [160, 90],
    )
}
