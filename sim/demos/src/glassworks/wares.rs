//! What stands on the bench and the shelf. Blended surfaces are stored as half floats, so they show
//! a slip that the G-buffer's bytes would round away.

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4, vec3};
use twinpass_frame::{Burns, Material, Mesh, Motif};
use twinpass_scene::Object;

use crate::kit::finish::{Finish, painted};
use crate::kit::marks::{Pen, repeat};
use crate::kit::sheet::Sheet;
use crate::kit::{circle, object, plain, pose, rgb, solids};
use crate::patterns::two_tone;

pub const SHELF_M: f64 = 0.52;

pub fn all() -> Vec<Object> {
    [window(), jars(), vases(), gobs()].concat()
}

/// Flat panes, on which the judge's bounds are at their narrowest. One shows a scorch from close by,
/// and the rest have motifs so fine that they have begun to blur.
fn window() -> Vec<Object> {
    let scorches = [[-0.05, 0.0, 0.0, 0.34], [0.0; 4], [0.0; 4], [0.0; 4]];
    let burns = Burns { scorches, embers: 0.6, soot: 0.1 };
    let materials = [
        two_tone([0xb84030, 0xf0e0c0], 0.7, Motif::Bricks, 0.045),
        two_tone([0x2868c0, 0xd0f0f8], 0.7, Motif::Strata, 0.035),
        Material { burns, ..plain(0xf0e0b0, 0.2, 0.7) },
        two_tone([0x208858, 0xe8f0b0], 0.7, Motif::Noise, 0.03),
    ];
    let pane = |(material, place): (Material, i32)| {
        let place = pose([-0.92 + 0.72 * f64::from(place), 1.08, -0.55], [0.0; 3]);
        object(solids::panel([0.69, 0.25], [1, 1]), glassy(material, 0.92), place)
    };
    materials.into_iter().zip(0..).map(pane).collect()
}

/// A jar in each motif.
fn jars() -> Vec<Object> {
    let colours = [0x3080d8, 0xe0a020, 0x30a880, 0xc84838, 0x8858c8, 0x48b8d0];
    let patterned = Motif::ALL.into_iter().zip(colours).map(|(motif, hex)| {
        two_tone([hex, 0xf0ece0], 0.45, motif, if motif == Motif::Strata { 0.025 } else { 0.05 })
    });
    let jar = |(material, place): (Material, i32)| {
        // Its shoulder turns through the slope at which a flat motif changes its axis.
        let mesh = vessel(0.26, |y| 0.13 * (1.0 - 0.85 * y * y * y * y).sqrt());
        let position = [-0.95 + 0.38 * f64::from(place), SHELF_M + 0.002, -0.36];
        object(mesh, glassy(material, 0.85), pose(position, [20.0, 0.0, 0.0]))
    };
    patterned.zip(0..).map(jar).collect()
}

fn vases() -> Vec<Object> {
    let vase = || vessel(0.4, |y| 0.085 + 0.04 * circle(y * 0.9 - 0.28).x);
    // Each factor leaves its range, at one end or the other.
    let rainbow =
        coloured(vase(), |y| vec3(3.0 * y - 0.3, 0.5, 1.3 - 4.0 * y).extend(1.25 - 2.0 * y));
    let overdone = Material { metal: 1.3, roughness: 0.5, ..plain(0xffffff, 0.0, 0.0) };
    let frosted = Material { roughness: 2.4, occlusion_strength: 1.8, ..hammered(0x90d0c0) };
    let bumpy = Material { toksvig: true, normal_scale: 1.7, ..hammered(0xd89050) };
    // Its mask cuts nothing away: its coverage is the cut-off itself.
    let mut clay = Material { alpha_cutoff: Some(0.0), ..bumpy };
    clay.base_colour[3] = 0.0;
    let lace = Material { alpha_cutoff: Some(0.3), double_sided: true, ..pierced() };
    let fired = Material {
        burns: Burns {
            scorches: [[0.2, 1.2, 1.2, 1.6], [-0.6, 3.0, 0.5, 1.2], [0.0; 4], [0.0; 4]],
            embers: 0.8,
            soot: 0.2,
        },
        emission: [0.02, 0.04, 0.1],
        ..plain(0xe8e8f0, 0.4, 0.45)
    };
    // Burns are sized for a ship, so this one is modelled large and then shrunk.
    let (mut large, shrunk) = (vase(), DAffine3::from_scale(DVec3::splat(0.1)));
    large.positions.iter_mut().flatten().for_each(|part| *part *= 10.0);

    let place = |x, z| pose([x, 0.002, z], [0.0; 3]);
    vec![
        object(rainbow, glassy(overdone, 1.0), place(-1.0, -0.05)),
        object(vase(), glassy(frosted, 0.8), place(-0.66, 0.0)),
        object(vase(), glassy(lace, 1.0), place(-0.32, 0.05)),
        object(large, glassy(fired, 0.95), place(0.02, 0.05) * shrunk),
        object(vase(), clay, place(0.36, 0.0)),
    ]
}

/// Molten glass, brighter than a pixel can hold; a bead with one scorch and no soot; and
/// one that takes no light.
fn gobs() -> Vec<Object> {
    let molten = Material { emission: [9e4, 0.7, -0.2], ..plain(0x804020, 0.0, 0.4) };
    let scorches = [[0.0, 0.0, 0.04, 0.05], [0.0; 4], [0.0; 4], [0.0; 4]];
    let scorched =
        Material { burns: Burns { scorches, ..Burns::default() }, ..plain(0xe0d8c0, 0.0, 0.5) };
    let bead = Material { unlit: true, ..plain(0x40e0a0, 0.0, 1.0) };
    let gob =
        |material, position| object(solids::sphere(0.04, 6), material, pose(position, [0.0; 3]));
    vec![
        gob(molten.clone(), [0.72, 0.1, 0.38]),
        gob(glassy(molten, 0.9), [0.54, 0.042, 0.46]),
        gob(scorched, [-0.72, 0.042, 0.4]),
        gob(glassy(bead, 0.7), [-0.55, 0.042, 0.42]),
    ]
}

/// Small dents, with grime in them.
pub fn hammered(hex: u32) -> Material {
    painted([64; 2], 0.4, |uv| {
        let dent = Vec2::new(repeat(uv.x, 0.125), repeat(uv.y, 0.125)).length() / 0.09;
        let height_m = 0.012 * dent * dent;
        Finish {
            height_m,
            openness: 0.3 + 0.7 * dent,
            ..Finish::paint(rgb(hex), 0.35 + 0.2 * dent)
        }
    })
}

fn pierced() -> Material {
    painted([64; 2], 0.4, |uv| {
        let hole = Vec2::new(repeat(uv.x, 0.125), repeat(uv.y, 0.2) * 0.6).length() - 0.035;
        Finish {
            coverage: 0.85 * (1.0 - Pen(0.03).fill(hole)),
            ..Finish::paint(rgb(0xd04878), 0.5)
        }
    })
}

fn glassy(mut material: Material, coverage: f32) -> Material {
    material.base_colour[3] = coverage;
    Material { blended: true, ..material }
}

/// An open vessel that stands on the origin. `radius_m` is given the share of its height.
fn vessel(height_m: f32, radius_m: impl Fn(f32) -> f32) -> Mesh {
    let point = |u: f32, v: f32| {
        let round = circle(u) * radius_m(1.0 - v);
        vec3(-round.y, (1.0 - v) * height_m, -round.x)
    };
    Sheet::from_fn([20, 10], point).mesh()
}

/// `mesh`, with the colour and the coverage for each vertex's height.
fn coloured(mut mesh: Mesh, colour: impl Fn(f32) -> Vec4) -> Mesh {
    for (&position, attributes) in mesh.positions.iter().zip(&mut mesh.attributes) {
        attributes.colour = colour(Vec3::from(position).y).into();
    }
    mesh
}
