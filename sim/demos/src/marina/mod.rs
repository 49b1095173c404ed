//! A marina in the evening, made of what one sample draws worst: masts, stays, rails and fronds
//! thinner than a pixel, and bulbs far brighter than white.

mod palms;
mod quay;
mod yachts;

use glam::{DAffine3, Vec2, Vec3, dvec3, vec2, vec3};
use twinpass_frame::{Material, Mesh, Shading, Slot};
use twinpass_scene::post::{Occlusion, Post};
use twinpass_scene::{Camera, Daylight, Object, Scene, Shadows};

use crate::kit::blocks::{softened, strut};
use crate::kit::finish::{Finish, painted};
use crate::kit::mesh::{joined, tinted};
use crate::kit::noise::{fractal, hash, ramp};
use crate::kit::sheet::Sheet;
use crate::kit::{circle, object, plain, rgb};

pub fn msaa() -> Scene {
    Scene {
        objects: [vec![sea(), headland()], quay::all(), yachts::all(), palms::all()].concat(),
        cameras: vec![Camera {
            near_m: 0.2,
            ..Camera::looking_at(dvec3(-1.4, 2.9, 9.0), dvec3(4.5, 4.3, -14.0), 48.0)
        }],
        daylight: Daylight {
            sun_direction: dvec3(0.8, 0.33, 0.42),
            sun_colour: [5.6, 3.7, 2.1],
            zenith_colour: [0.1, 0.22, 0.52],
            horizon_colour: [0.95, 0.68, 0.5],
            ground_colour: [0.1, 0.14, 0.17],
            exposure: 0.75,
        },
        shadows: Some(Shadows { cascades: 2, reach_m: 48.0, side: 512, ..Shadows::default() }),
        lights: quay::lights(),
        shading: Shading::Msaa,
        ..Scene::default()
    }
}

/// The same place from the water, with one sample and with ambient occlusion.
pub fn forward() -> Scene {
    let camera = Camera::looking_at(dvec3(7.0, 2.6, 6.0), dvec3(-3.0, 3.6, -6.0), 50.0);
    let post = Post { occlusion: Some(Occlusion::default()), ..Post::default() };
    let shadows = Some(Shadows { cascades: 1, reach_m: 36.0, side: 512, ..Shadows::default() });
    Scene { cameras: vec![camera], post, shadows, shading: Shading::Forward, ..msaa() }
}

/// A round rod, which has four sides and is shaded as if it had more.
fn rod(from: Vec3, to: Vec3, radius_m: f32) -> Mesh {
    let along = (to - from).normalize();
    softened(strut(from, to, [radius_m; 2]), |at, _| (at - from).reject_from_normalized(along))
}

/// The point this far along a line that hangs between two others.
fn hanging(from: Vec3, to: Vec3, sag_m: f32, along: f32) -> Vec3 {
    from.lerp(to, along) - Vec3::Y * (4.0 * sag_m * along * (1.0 - along))
}

fn wire(from: Vec3, to: Vec3, sag_m: f32, radius_m: f32) -> Mesh {
    let point = |step: u8| hanging(from, to, sag_m, f32::from(step) / 8.0);
    joined((0..8).map(|step| rod(point(step), point(step + 1), radius_m)))
}

/// A mesh that is built where it stands, in the colours of its vertices.
fn fixture(mesh: Mesh, metal: f32, roughness: f32) -> Object {
    object(mesh, plain(0xffffff, metal, roughness), DAffine3::IDENTITY)
}

/// It reaches to within a fraction of a pixel of the horizon, in quads that grow with distance.
fn sea() -> Object {
    const TILE_M: f32 = 11.0;
    let spread = |it: f32| {
        let from_middle = 2.0 * it - 1.0;
        from_middle * (40.0 + 30_000.0 * libm::powf(from_middle.abs(), 8.0))
    };
    let mut mesh = Sheet::from_fn([16, 16], |u, v| vec3(spread(u), 0.0, spread(v))).mesh();
    for (&[x, _, z], attributes) in mesh.positions.iter().zip(&mut mesh.attributes) {
        attributes.uv = [[x / TILE_M, z / TILE_M]; 2];
    }
    // Whole numbers of waves across and down, so that the picture repeats.
    let swell = |uv: Vec2, wave: i32| {
        let count = vec2(hash(wave, 1) * 12.0 - 6.0, 1.0 + hash(wave, 2) * 15.0).round();
        circle(count.dot(uv) + hash(wave, 3)).y * 0.075 / count.length()
    };
    let ripples = painted([128; 2], TILE_M, |uv| {
        Finish::paint(Vec3::ONE, 1.0).raised((0..14).map(|wave| swell(uv, wave)).sum())
    });
    let normals = ripples.map(Slot::Normal).expect("a painting has relief").clone();
    let water = Material { toksvig: true, ..plain(0x14505c, 0.0, 0.2) };
    object(mesh, water.with_map(Slot::Normal, normals), DAffine3::IDENTITY)
}

/// Hills across the bay, in the colours that haze would give them.
fn headland() -> Object {
    let hill = |u: f32, v: f32| {
        let ridge = (fractal(vec2(u * 9.0, v * 2.0), 4) - 0.15) * 75.0 * ramp(1.0, 0.45, u);
        vec3(u * 900.0 - 520.0, ridge * ramp(1.0, 0.2, v) - 0.5, v * 160.0 - 620.0)
    };
    let hazy = |at: Vec3, _| rgb(0x9c8c94).lerp(rgb(0x6c7888), ramp(0.0, 30.0, at.y));
    fixture(tinted(Sheet::from_fn([72, 6], hill).mesh(), hazy), 0.0, 1.0)
}
