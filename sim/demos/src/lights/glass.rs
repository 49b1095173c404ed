//! What the forward pass draws: glass, and the glow of damp air round a light.

use glam::{Vec3, vec3};
use twinpass_frame::{Material, Mesh};

use super::Prop;
use crate::kit::sheet::Sheet;
use crate::kit::{circle, rgb};

pub fn glass(hex: u32, coverage: f32) -> Material {
    let base_colour = rgb(hex).extend(coverage).into();
    Material { base_colour, metal: 0.5, roughness: 0.2, blended: true, ..Material::default() }
}

/// A disc across the street, which fades from its middle.
pub fn halo(radius_m: f32, radiance: Vec3) -> Prop {
    let disc = Sheet::from_fn([12, 4], |u, v| (circle(u) * v * v * radius_m).extend(0.0));
    haze(disc.mesh(), radiance, |it| 1.0 - it.length() / radius_m)
}

/// A spot's cone, from its apex at the origin down −Z.
pub fn beam(length_m: f32, radius_m: f32, radiance: Vec3) -> Prop {
    let cone = Sheet::from_fn([16, 4], |u, v| {
        let round = circle(u) * radius_m;
        vec3(round.x, round.y, -length_m) * v
    });
    haze(cone.mesh(), radiance, |it| 1.0 + it.z / length_m)
}

/// Light that is added to what lies behind it, and hides next to nothing.
fn haze(mut mesh: Mesh, radiance: Vec3, density: impl Fn(Vec3) -> f32) -> Prop {
    const COVERAGE: f32 = 0.05;
    for (&position, attributes) in mesh.positions.iter().zip(&mut mesh.attributes) {
        let density = density(position.into()).max(0.0);
        attributes.colour[3] = density * density * density;
    }
    let material = Material {
        base_colour: [0.0, 0.0, 0.0, COVERAGE],
        emission: (radiance / COVERAGE).into(),
        blended: true,
        double_sided: true,
        unlit: true,
        ..Material::default()
    };
    Prop::new(mesh, material)
}
