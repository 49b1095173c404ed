//! What closes the view: haze, a ring of mountains, and clouds behind them.

use std::sync::Arc;

use glam::{Affine2, Affine3A, FloatExt, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use twinpass_frame::{Material, Slot, Wrap};
use twinpass_scene::Object;

use super::DAYLIGHT;
use super::piece::Piece;
use crate::kit::finish::{Finish, map, painted, picture, srgb};
use crate::kit::noise::{fractal, noise, ramp};
use crate::kit::sheet::Sheet;
use crate::kit::{circle, rgb};

pub fn objects() -> Vec<Object> {
    let (mountains, clouds) = rayon::join(mountains, clouds);
    [mountains, clouds].map(|piece| piece.at(Affine3A::IDENTITY)).into()
}

/// `finish` as it looks from the town, through the air between there and a point of the plan.
pub fn hazed(finish: Finish, at: Vec2) -> Finish {
    let clear = clearness(at.length());
    Finish { glow: haze() * (1.0 - clear), openness: clear, ..finish.shaded(clear) }
}

/// The share of its own light that arrives from this far away.
pub fn clearness(distance_m: f32) -> f32 {
    4600.0 / (4600.0 + (distance_m - 300.0).max(0.0))
}

/// The light that takes the place of the rest.
pub fn haze() -> Vec3 {
    Vec3::from(DAYLIGHT.horizon_colour).lerp(DAYLIGHT.zenith_colour.into(), 0.55) * 0.85
}

fn mountains() -> Piece {
    // Seen from inside, `u` runs to the right and `v` comes down from the far side.
    let point = |u: f32, v: f32| {
        let at = circle(u + 0.25) * 6500f32.lerp(2400.0, v);
        let ridge = |size_m: f32| {
            1.0 - (2.0 * noise(circle(size_m / 977.0).rotate(at) / size_m) - 1.0).abs()
        };
        let crags =
            0.52 * ridge(1500.0) + 0.28 * ridge(640.0) + 0.14 * ridge(290.0) + 0.06 * ridge(130.0);
        let shore = 1.0 - 0.2 * noise(at / 800.0);
        let rise = ramp(shore, shore - 0.15, v) * (0.3 + 0.7 * ramp(0.8, 0.25, v));
        vec3(at.x, 720.0 * rise * crags * crags - 4.0, at.y)
    };
    let material = painted([1536, 128], 28_000.0, |uv| {
        let at = point(uv.x, uv.y);
        let gullies = fractal(at.xz() / 150.0, 3);
        let height_m = at.y + 300.0 * (0.5 - gullies);
        let rock = rgb(0x40602c).lerp(rgb(0x78746c), ramp(130.0, 300.0, height_m));
        let snow = ramp(420.0, 450.0, height_m);
        let finish = Finish::paint(rock.lerp(Vec3::splat(0.9), snow), 1.0);
        hazed(finish.raised(150.0 * gullies), at.xz())
    });
    Piece::new(Sheet::from_fn([440, 40], point).mesh(), &Arc::new(material))
}

/// A band of sky. Its picture is a quarter of the way round, and is mirrored for the rest.
fn clouds() -> Piece {
    const SIZE: [u32; 2] = [1024, 256];
    let pixels = picture(SIZE, |uv| {
        // Clouds are smaller and flatter towards the horizon.
        let at = vec2(uv.x * 13.0, 5.0 * uv.y + 5.0 * uv.y * uv.y);
        let (here, sunward) = (fractal(at, 5), fractal(at - vec2(0.08, 0.16), 3));
        let coverage = ramp(0.56, 0.7, here) * ramp(0.0, 0.2, uv.y) * ramp(1.0, 0.75, uv.y);
        srgb(rgb(0xa0a8c4).lerp(rgb(0xfff0dc), ramp(-0.1, 0.08, here - sunward)), 0.9 * coverage)
    });
    let mut map = map(SIZE, &pixels, Slot::BaseColour);
    map.sampler.wrap = [Wrap::Mirror, Wrap::Clamp];
    let material = Material {
        base_colour: [2.3, 2.2, 2.1, 1.0],
        blended: true,
        unlit: true,
        ..Material::default()
    };
    let band = Sheet::from_fn([32, 1], |u, v| {
        let at = circle(u + 0.15) * 7000.0;
        vec3(at.x, 3000f32.lerp(200.0, v), at.y)
    });
    let mesh = band.charted(Affine2::from_scale(vec2(4.0, 1.0)));
    Piece::new(mesh, &Arc::new(material.with_map(Slot::BaseColour, map)))
}
