//! What stands on the showroom's floor.

use std::sync::Arc;

use glam::{DAffine3, Vec2, Vec3, dvec3, vec2};
use twinpass_frame::{Material, Slot};
use twinpass_scene::Object;

use crate::kit::finish::{Finish, painted};
use crate::kit::loft::{Loft, SMOOTH};
use crate::kit::marks::{Pen, numerals, rectangle, repeat, star};
use crate::kit::mesh::tinted;
use crate::kit::noise::{fractal, ramp};
use crate::kit::sheet::Sheet;
use crate::kit::{circle, object, plain, pose, rgb, solids};

const PLINTH_HEIGHT_M: f64 = 0.2;
const GOLD: Finish = Finish::metal(rgb(0xf4c870), 0.3);

/// The front row on their plinths, and the balls behind them.
pub fn objects() -> Vec<Object> {
    let exhibits = [crates(), lantern(), rainbow_ring(), ember(), vase(), banner()];
    let profile = [[0.2, 0.0], [0.2, 0.66], [0.06, 0.66], [0.06, 0.72], [0.0, 0.72]];
    let plinth = Loft::lathe(&profile, 0.02).sheet(0.12).mesh();
    let plinth = object(plinth, plain(0x30343c, 0.0, 0.45), DAffine3::IDENTITY);

    let mut objects = Vec::new();
    for (exhibit, index) in exhibits.into_iter().zip(0..) {
        let foot = dvec3(1.6 * (f64::from(index) - 2.5), 0.0, 2.5);
        objects
            .push(Object { world_from_model: DAffine3::from_translation(foot), ..plinth.clone() });
        objects.extend(exhibit.into_iter().map(|mut piece| {
            piece.world_from_model.translation += foot.with_y(PLINTH_HEIGHT_M);
            piece
        }));
    }
    objects.extend(balls());
    objects
}

/// Roughness runs from 0 to 1 along each row. The first row is a dielectric and the last a metal.
fn balls() -> impl Iterator<Item = Object> {
    const RADIUS_M: f32 = 0.42;
    let mesh = Arc::new(solids::sphere(RADIUS_M, 20));
    let rows = [(0xc82830, 0.0, -0.2), (0x48b0c0, 0.5, -1.4), (0xffd488, 1.0, -2.6)];
    let balls = rows.into_iter().flat_map(|row| (0..8_u8).map(move |step| (row, step)));
    balls.map(move |((colour, metal, z), step)| {
        let material = Arc::new(plain(colour, metal, f32::from(step) / 7.0));
        let position = [1.2 * (f64::from(step) - 3.5), RADIUS_M.into(), z];
        Object::new(mesh.clone(), material, pose(position, [0.0; 3]))
    })
}

/// A map in every slot, on a crate and on its mirror image, whose relief must be lit alike.
fn crates() -> Vec<Object> {
    const SIDE_M: f32 = 0.76;
    let pen = Pen(0.012);
    let mut material = painted([128; 2], SIDE_M, |uv| {
        let at = (uv - 0.5) * vec2(1.0, -1.0);
        let panel = rectangle(at, [0.36; 2]);
        let bolt = ramp(0.045, 0.0, (at.abs() - 0.43).length());
        let wear = ramp(0.6, 0.68, fractal(uv * 7.0, 3));
        let steel = Finish::metal(rgb(0xb8bcc4), 0.35);
        let finish = steel
            .under(Finish::paint(rgb(0xd86818), 0.55), pen.fill(panel) * (1.0 - wear))
            .under(Finish::lamp(rgb(0x80e8ff)), pen.fill(0.42 * numerals(at / 0.42, &[4, 2])))
            .raised(0.02 * (ramp(-0.04, 0.01, panel) + bolt));
        Finish { openness: 1.0 - 0.8 * ramp(0.09, 0.0, (panel + 0.02).abs()), ..finish }
    });
    for map in material.maps.iter_mut().flatten() {
        map.transform = [[1.0 / SIDE_M, 0.0, 0.0], [0.0, 1.0 / SIDE_M, 0.0]];
    }
    let material = Material { normal_scale: 1.4, occlusion_strength: 0.8, ..material };
    let lower = object(solids::cube(SIDE_M), material, pose([0.0, 0.38, 0.0], [-14.0, 0.0, 0.0]));
    let mirror = DAffine3::from_scale(dvec3(-0.7, 0.6, 0.7));
    let world_from_model = pose([0.0, 0.988, 0.0], [18.0, 0.0, 0.0]) * mirror;
    vec![Object { world_from_model, ..lower.clone() }, lower]
}

/// A masked, double-sided cage round an unlit flame.
fn lantern() -> Vec<Object> {
    let cage = painted([256, 128], 3.6, |uv| {
        let lattice = vec2(uv.x * 12.0 + uv.y * 6.0, uv.x * 12.0 - uv.y * 6.0);
        let hole = rectangle(lattice.map(|it| repeat(it, 1.0)), [0.36; 2]);
        let coverage = 1.0 - Pen(0.15).fill(hole) * Pen(0.02).band(uv.y, 0.12, 0.88);
        Finish { coverage, ..GOLD.raised(0.015 * ramp(0.0, 0.14, hole)) }
    });
    let cage = Material { alpha_cutoff: Some(0.45), double_sided: true, ..cage };
    let flame = Material { unlit: true, ..plain(0x70ffd8, 0.0, 1.0) };
    let centre = pose([0.0, 0.58, 0.0], [0.0; 3]);
    vec![
        object(solids::sphere(0.58, 24), cage, centre),
        object(solids::sphere(0.25, 12), flame, centre),
    ]
}

/// Vertex colours alone.
fn rainbow_ring() -> Vec<Object> {
    let mesh = tinted(solids::torus(0.44, 0.18), |position, _| {
        let round = vec2(position.x, position.z).normalize();
        let hue = Vec3::from_array([0.0, 1.0, 2.0].map(|third| circle(third / 3.0).dot(round)));
        (hue * 0.5 + 0.5) * (hue * 0.5 + 0.5)
    });
    vec![object(mesh, plain(0xffffff, 0.0, 0.3), pose([0.0, 0.62, 0.0], [-15.0, 90.0, 0.0]))]
}

/// Emission far brighter than white.
fn ember() -> Vec<Object> {
    let crust = painted([256, 128], 3.5, |uv| {
        // Noise is taken on a circle, so that the picture meets itself behind the ball.
        let at = circle(uv.x) * 2.2 + vec2(5.0, 7.0) * uv.y;
        let from_crack = (fractal(at, 3) - 0.5).abs();
        let lava = Finish::lamp(rgb(0xc02000).lerp(rgb(0xffa020), ramp(0.025, 0.0, from_crack)));
        Finish::paint(rgb(0x38302e), 0.7)
            .raised(0.05 * ramp(0.0, 0.15, from_crack))
            .under(lava, ramp(0.05, 0.01, from_crack))
    });
    let material = Material { emission: [7.0; 3], ..crust };
    vec![object(solids::sphere(0.55, 24), material, pose([0.0, 0.55, 0.0], [0.0; 3]))]
}

/// Level bands, which a texture transform tiles, shears and slides into a spiral.
fn vase() -> Vec<Object> {
    let mut material = painted([32, 64], 0.2, |uv| {
        let pen = Pen(0.03);
        Finish::paint(rgb(0xf0f0ec), 0.18)
            .under(Finish::paint(rgb(0x1c409c), 0.18), pen.band(uv.y, 0.2, 0.8))
            .under(GOLD, pen.fill(((uv - 0.5) * vec2(0.5, 1.0)).length() - 0.14))
    });

    material.maps[Slot::Normal as usize] = None;
    for map in material.maps.iter_mut().flatten() {
        map.transform = [[14.0, -5.0, 0.25], [4.0, 5.0, 0.4]];
    }
    let profile = [
        [0.9, 0.0],
        [1.3, 0.16],
        [1.34, 0.36],
        [1.02, 0.12],
        [0.72, 0.6],
        [0.1, 0.26],
        [0.0, 0.34],
    ];
    vec![object(Loft::lathe(&profile, SMOOTH).sheet(0.05).mesh(), material, DAffine3::IDENTITY)]
}

/// A double-sided cloth that shows the cameras its back.
fn banner() -> Vec<Object> {
    let cloth = painted([96, 64], 1.1, |uv| {
        let at = (uv - 0.5) * vec2(1.5, -1.0);
        let pen = Pen(0.025);
        let emblem =
            pen.fill(0.3 * star(at / 0.3)).max(pen.line(rectangle(at, [0.66, 0.41]), 0.04));
        Finish::paint(rgb(0x7428a0), 0.8).under(GOLD, emblem).raised(0.01 * emblem)
    });
    let wave = |u: f32, v: f32| {
        let ripple = circle(1.6 * u + 0.3 * v).y * 0.11 * u.sqrt();
        (vec2(0.55 - 1.1 * u, 1.3 - 0.75 * v) - 0.08 * u * u * Vec2::Y).extend(ripple)
    };
    let pole = Loft::lathe(&[[1.42, 0.0], [1.36, 0.03], [0.0, 0.03]], 0.01);
    let pole = pole.at([0.56, 0.0, 0.0]).sheet(0.5).mesh();
    let cloth = Material { double_sided: true, ..cloth };
    vec![
        object(Sheet::from_fn([32, 12], wave).mesh(), cloth, DAffine3::IDENTITY),
        object(pole, plain(0xd0d4dc, 1.0, 0.3), DAffine3::IDENTITY),
    ]
}
