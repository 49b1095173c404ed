//! The few meshes and pictures that every effect is made of. Each is a few crossed cards, so that
//! it shows from any side, and one scene serves any camera.

use std::sync::{Arc, LazyLock};

use glam::{DAffine3, DVec2, Vec2, Vec3, dvec2};
use twinpass_frame::{Attributes, Map, Material, Mesh, Sampler, Slot, Wrap};
use twinpass_scene::{Object, mip_mapped};

use crate::Chance;

/// The width and height of each picture.
const SIDE: u32 = 64;

/// A lumpy cloud of radius 1.
pub(super) static PUFF: LazyLock<Sprite> = LazyLock::new(|| {
    let lumps = lumps();
    Sprite::new(ball(), |at| cloud(&lumps, at))
});

/// A smooth ball of light, of radius 1.
pub(super) static GLOW: LazyLock<Sprite> =
    LazyLock::new(|| Sprite::new(ball(), |at| [1.0, bell(at.length()) * bell(at.length())]));

/// A flame of radius 1 that starts at the origin and dies away at −Z.
pub(super) static JET: LazyLock<Sprite> = LazyLock::new(|| Sprite::new(fins(), jet));

pub(super) struct Sprite {
    mesh: Arc<Mesh>,
    map: Map,
}

/// How a sprite is coloured. Colours are linear.
#[derive(Clone, Copy)]
pub(super) struct Tint {
    /// The light that it scatters, which its picture shades.
    pub colour: Vec3,
    /// The light that it gives off.
    pub glow: Vec3,
    /// How much its densest part hides.
    pub opacity: f32,
}

impl Tint {
    /// Light alone.
    pub fn glowing(glow: Vec3, opacity: f32) -> Self {
        Self { colour: Vec3::ZERO, glow, opacity }
    }
}

impl Sprite {
    /// `paint` gives the shade and the coverage at a point of the square from −1 to 1.
    fn new(mesh: Mesh, paint: impl Fn(DVec2) -> [f64; 2]) -> Self {
        let pixel = |index: u32| {
            let at = dvec2((index % SIDE).into(), (index / SIDE).into()) / f64::from(SIDE - 1);
            let [shade, coverage] = paint(at * 2.0 - 1.0).map(|it| (it * 255.0).round() as u8);
            [shade, shade, shade, coverage]
        };
        let pixels = Vec::from_iter((0..SIDE * SIDE).map(pixel));
        let map = Map::new(Arc::new(mip_mapped([SIDE; 2], &pixels, Slot::BaseColour)));
        // A card seen aslant would read a small mip level, which is not clear at its border.
        let sampler = Sampler { wrap: [Wrap::Clamp; 2], mips: None, ..map.sampler };
        Self { mesh: Arc::new(mesh), map: Map { sampler, ..map } }
    }

    /// One of it.
    pub fn object(&self, world_from_model: DAffine3, tint: Tint) -> Object {
        let material = Material {
            base_colour: tint.colour.extend(tint.opacity).to_array(),
            emission: tint.glow.to_array(),
            blended: true,
            double_sided: true,
            unlit: true,
            ..Material::default()
        };
        let material = material.with_map(Slot::BaseColour, self.map.clone());
        Object::new(self.mesh.clone(), Arc::new(material), world_from_model)
    }
}

/// A card across each axis.
fn ball() -> Mesh {
    cards(Vec3::ZERO, [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)])
}

/// Three cards that cross along Z.
fn fins() -> Mesh {
    let across = [Vec3::X, Vec3::new(-0.5, 0.866, 0.0), Vec3::new(-0.5, -0.866, 0.0)];
    cards(Vec3::NEG_Z / 2.0, across.map(|across| (across, Vec3::NEG_Z / 2.0)))
}

/// Each card reaches from `centre` both ways across its picture, and both ways down it.
fn cards(centre: Vec3, reaches: [(Vec3, Vec3); 3]) -> Mesh {
    let mut mesh = Mesh::default();
    for (across, down) in reaches {
        mesh.indices.extend([0, 2, 1, 1, 2, 3].map(|it| it + mesh.positions.len() as u32));
        for uv in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            let at = uv * 2.0 - 1.0;
            mesh.positions.push((centre + across * at.x + down * at.y).into());
            mesh.attributes.push(Attributes {
                normal: down.cross(across).normalize().into(),
                tangent: across.normalize().extend(1.0).into(),
                uv: [uv.into(); 2],
                ..Attributes::default()
            });
        }
    }
    mesh
}

/// The middle and the radius of each billow of a cloud, the largest first. All are in the unit disc.
fn lumps() -> Vec<(DVec2, f64)> {
    let mut chance = Chance::new(1);
    let lump = |number: u32| {
        let radius = 0.14 + 1.6 / f64::from(number + 3);
        (chance.direction().truncate() * (1.0 - radius) * chance.within(0.6..1.0), radius)
    };
    (0..40).map(lump).collect()
}

/// Billows laid one over another, each lighter on one side.
fn cloud(lumps: &[(DVec2, f64)], at: DVec2) -> [f64; 2] {
    lumps.iter().fold([0.6, 0.0], |[shade, coverage], &(centre, radius)| {
        let offset = (at - centre) / radius;
        let (density, lit) = (0.55 * bell(offset.length()), 0.72 - 0.6 * offset.y);
        [shade + (lit.min(1.0) - shade) * density, coverage + (1.0 - coverage) * density]
    })
}

/// It narrows and fades down the picture, and is brighter at each shock.
fn jet(at: DVec2) -> [f64; 2] {
    let along = at.y.midpoint(1.0);
    let shocks = 0.8 + 0.2 * libm::cos(along * 34.0);
    let density = bell(at.x / (1.0 - 0.7 * along)) * (1.0 - along) * shocks;
    [1.0, density * density]
}

/// 1 at 0, easing to 0 at ±1.
fn bell(x: f64) -> f64 {
    let inside = (1.0 - x * x).max(0.0);
    inside * inside
}
