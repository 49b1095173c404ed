//! The walls round the yard, and the arcade along its north side. Faces that nothing sees are left
//! out, since each would take its share of the lightmap.

use std::sync::Arc;

use glam::{DAffine3, Vec3, vec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::Object;

use super::paints::{papered, paving, plaster, tinted};
use crate::kit::blocks::{Block, cuboid, prism};
use crate::kit::mesh::{faceted, joined};
use crate::kit::{circle, object, plain, pose, rgb};

const BAYS: u32 = 5;
const BAY_M: f32 = 2.8;
/// The side walls stand this far either side of the middle.
pub const HALF_WIDTH_M: f32 = BAYS as f32 * BAY_M / 2.0;
pub const SOUTH_M: f32 = 7.5;
/// The arches' faces, then the wall behind them.
const FRONT_M: f32 = -4.75;
const REAR_M: f32 = -5.25;
const NORTH_M: f32 = -8.0;
/// The heights of the capitals, the arcade's ceiling and the eaves.
const SPRING_M: f32 = 2.4;
const CEILING_M: f32 = 4.0;
const EAVES_M: f32 = 6.8;
const ARCH_RADIUS_M: f32 = 1.15;
const ARCH_FACETS: u32 = 14;

pub fn objects() -> Vec<Object> {
    let (plaster, [west, east]) = (plaster(), [-HALF_WIDTH_M, HALF_WIDTH_M]);
    let fixed = |mesh, material| object(papered(mesh), material, DAffine3::IDENTITY);
    let ceiling = level([east, west], [REAR_M, NORTH_M], CEILING_M);
    let storey = wall([west, FRONT_M], [east, FRONT_M], [CEILING_M, EAVES_M]);
    let mut objects = vec![
        fixed(level([west, east], [SOUTH_M, NORTH_M], 0.0), paving()),
        fixed(wall([east, NORTH_M], [east, SOUTH_M], [0.0, 5.2]), tinted(&plaster, 0xe06848)),
        fixed(wall([west, SOUTH_M], [west, NORTH_M], [0.0, 5.2]), tinted(&plaster, 0x4c94e0)),
        fixed(wall([east, SOUTH_M], [west, SOUTH_M], [0.0, 2.9]), tinted(&plaster, 0xf0e8d8)),
        fixed(wall([west, NORTH_M], [east, NORTH_M], [0.0, CEILING_M]), tinted(&plaster, 0xf4eee0)),
        fixed(joined([arches(), ceiling]), tinted(&plaster, 0xf4eee0)),
        fixed(storey, tinted(&plaster, 0xf0cc84)),
        object(trim(), plain(0xffffff, 0.0, 0.75), DAffine3::IDENTITY),
    ];
    let along = |bays: f64, z: f32| [f64::from(west) + bays * f64::from(BAY_M), 0.0, z.into()];
    let piers = (0..=BAYS).map(|bay| (along(bay.into(), FRONT_M.midpoint(REAR_M)), 0.0));
    let bays = |z| (0..BAYS).map(move |bay| (along(f64::from(bay) + 0.5, z), 0.0));
    let side = [-1.6, 2.6].map(|z| ([east.into(), -2.4, z], -90.0));
    let painted = || plain(0xffffff, 0.0, 0.55);
    objects.extend(copies(column(), plain(0xe2d6bc, 0.0, 0.6), piers));
    objects.extend(copies(window(), painted(), bays(FRONT_M).chain(side)));
    objects.extend(copies(door(), painted(), bays(NORTH_M).skip(1).step_by(2)));
    objects
}

/// It stands far beyond the east wall.
pub fn belfry() -> Object {
    let opening = wall([-0.55, 1.82], [0.55, 1.82], [11.4, 13.4]).coloured(rgb(0x30282a));
    let band = |y: f32| prism(4, &[[y, 1.8], [y, 2.05], [y + 0.3, 2.05], [y + 0.3, 1.8]]);
    let mesh = joined([
        prism(4, &[[0.0, 1.8], [14.0, 1.8]]).coloured(rgb(0xe8c890)),
        joined([band(10.6), band(14.0)]).coloured(rgb(0xe2d6bc)),
        prism(4, &[[14.3, 2.0], [17.0, 0.0]]).coloured(rgb(0xa8583a)),
        joined([0.0, 0.75].map(|turns| opening.clone().turned(turns))),
    ]);
    object(mesh, plain(0xffffff, 0.0, 0.85), pose([27.0, 0.0, 3.0], [0.0; 3]))
}

/// Instances at these positions, each turned by so many degrees.
pub fn copies(
    mesh: Mesh,
    material: Material,
    places: impl IntoIterator<Item = ([f64; 3], f64)>,
) -> impl Iterator<Item = Object> {
    let (mesh, material) = (Arc::new(mesh), Arc::new(material));
    places.into_iter().map(move |(position, yaw_deg)| {
        Object::new(mesh.clone(), material.clone(), pose(position, [yaw_deg, 0.0, 0.0]))
    })
}

/// An upright face, from its left end to its right on the plan.
fn wall([x, z]: [f32; 2], [to_x, to_z]: [f32; 2], [bottom, top]: [f32; 2]) -> Mesh {
    faceted([[
        vec3(x, bottom, z),
        vec3(to_x, bottom, to_z),
        vec3(to_x, top, to_z),
        vec3(x, top, z),
    ]])
}

/// A level face, which looks up if `left` is the lesser.
fn level([left, right]: [f32; 2], [near, far]: [f32; 2], y: f32) -> Mesh {
    faceted([[vec3(left, y, near), vec3(right, y, near), vec3(right, y, far), vec3(left, y, far)]])
}

/// The wall that the columns carry: both its faces, and its underside.
fn arches() -> Mesh {
    let arch = |bay: u32| {
        let middle = (bay as f32 + 0.5) * BAY_M - HALF_WIDTH_M;
        (0..=ARCH_FACETS).map(move |step| {
            let round = circle(step as f32 / (2 * ARCH_FACETS) as f32) * ARCH_RADIUS_M;
            [middle - round.x, SPRING_M + round.y]
        })
    };
    let [first, last] = [-HALF_WIDTH_M, HALF_WIDTH_M].map(|x| [[x, SPRING_M]]);
    let outline = Vec::from_iter(first.into_iter().chain((0..BAYS).flat_map(arch)).chain(last));
    faceted(outline.windows(2).flat_map(|ends| {
        let [a, b] = [ends[0], ends[1]].map(|[x, y]| vec3(x, y, FRONT_M));
        let [c, d] = [a, b].map(|it| it.with_z(REAR_M));
        let top = |it: Vec3| it.with_y(CEILING_M);
        [[a, b, top(b), top(a)], [d, c, top(c), top(d)], [c, d, b, a]]
    }))
}

/// The cornice, the roof and the walls' copings.
fn trim() -> Mesh {
    let (out, stone, tile) = (HALF_WIDTH_M, rgb(0xe2d6bc), rgb(0xa8583a));
    let coping =
        |x: f32| cuboid([x - 0.25, 5.2, NORTH_M], [x + 0.25, 5.36, SOUTH_M]).coloured(tile);
    let gable = |[from, to]: [[f32; 2]; 2]| wall(from, to, [5.36, EAVES_M]).coloured(rgb(0xe8c480));
    let rafter = |number: u32| {
        let x = (number as f32 + 0.5) * 0.7 - out;
        cuboid([x - 0.08, EAVES_M - 0.2, FRONT_M], [x + 0.08, EAVES_M, FRONT_M + 0.55])
    };
    joined([
        cuboid([-out, CEILING_M - 0.1, FRONT_M], [out, CEILING_M + 0.12, FRONT_M + 0.16])
            .coloured(stone),
        cuboid([-out - 0.3, EAVES_M, FRONT_M - 0.2], [out + 0.3, EAVES_M + 0.14, FRONT_M + 0.7])
            .coloured(tile),
        joined((0..20).map(rafter)).coloured(rgb(0x6a4630)),
        coping(-out),
        coping(out),
        gable([[-out, NORTH_M], [-out, FRONT_M]]),
    ])
}

fn column() -> Mesh {
    joined([
        prism(4, &[[0.0, 0.3], [0.26, 0.3], [0.26, 0.0]]),
        prism(12, &[[0.26, 0.25], [0.38, 0.19], [2.0, 0.165], [2.22, 0.26]]),
        prism(4, &[[2.22, 0.0], [2.22, 0.3], [SPRING_M, 0.3], [SPRING_M, 0.0]]),
    ])
}

/// A dark pane between open shutters, over a sill. It hangs on a wall that faces +Z.
fn window() -> Mesh {
    let shutter = |x: f32| cuboid([x - 0.22, 4.8, 0.0], [x + 0.22, 6.1, 0.07]);
    joined([
        wall([-0.42, 0.02], [0.42, 0.02], [4.8, 6.1]).coloured(rgb(0x24303c)),
        joined([shutter(-0.65), shutter(0.65)]).coloured(rgb(0x2c8474)),
        joined([
            cuboid([-0.6, 4.66, 0.0], [0.6, 4.8, 0.22]),
            cuboid([-0.025, 4.8, 0.02], [0.025, 6.1, 0.05]),
            cuboid([-0.5, 6.1, 0.0], [0.5, 6.24, 0.12]),
        ])
        .coloured(rgb(0xe8dec8)),
    ])
}

fn door() -> Mesh {
    let jamb = |x: f32| cuboid([x - 0.11, 0.0, 0.0], [x + 0.11, 2.4, 0.14]);
    let leaf = |x: f32| cuboid([x - 0.3, 0.0, 0.0], [x + 0.3, 2.4, 0.06]);
    joined([
        joined([leaf(-0.31), leaf(0.31)]).coloured(rgb(0x2c8474)),
        joined([jamb(-0.72), jamb(0.72), cuboid([-0.92, 2.4, 0.0], [0.92, 2.66, 0.2])])
            .coloured(rgb(0xd8c8a8)),
    ])
}
