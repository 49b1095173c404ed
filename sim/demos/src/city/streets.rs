//! Roads, pavements, quays and bridges: many small pieces that never move, for merging.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::Object;

use super::piece::{Piece, dyed, matt, repeating, standing};
use super::plan::{
    BLOCK_M, CANAL_M, EAST_M, KERB_M, NORTH_M, PAVEMENT_M, PITCH_M, PROMENADE_M, Purpose, QUAY_M,
    ROAD_M, ROWS, WATER_M, cross_streets, lots, spaced,
};
use crate::kit::blocks::{Block, cuboid, prism, slab};
use crate::kit::finish::Finish;
use crate::kit::marks::Pen;
use crate::kit::mesh::{faceted, joined, tinted};
use crate::kit::noise::{cell, hash, noise};
use crate::kit::rgb;

pub fn objects() -> Vec<Object> {
    let (flags, grit) = (repeating(4.0, flagstones), repeating(5.0, grit));
    let [paving, masonry] = [0xc8b8a0, 0xb8a484].map(|it| dyed(&flags, it));
    let [asphalt, lawn, gravel] = [0x807870, 0x6c9038, 0xdcc8a0].map(|it| dyed(&grit, it));
    let paint = matt(0.8);
    let mut objects = Vec::new();
    let mut lay = |mesh: Mesh, material: &Arc<Material>, place: Affine3A| {
        objects.push(Piece::new(mesh, material).at(place));
    };

    for lot in lots() {
        let middle = standing(lot.point(Vec2::ZERO), 0.0);
        lay(slab(&chamfered(BLOCK_M - 0.25, 1.4, 0.0), 0.3), &paving, middle);
        lay(kerbstones(), &paint, middle);
        let inset_m = if lot.is_green() { PAVEMENT_M } else { 15.0 };
        if !matches!(lot.purpose, Purpose::Church | Purpose::TownHall) {
            lay(slab(&chamfered(BLOCK_M - inset_m, 1.0, 0.04), 0.1), &lawn, middle);
        }
        if lot.is_green() {
            lay(paths(), &gravel, middle);
        }
        for (side, (kerb, half_length_m)) in lot.kerbs().into_iter().enumerate() {
            // A road between two lots is marked by the one to its north, or towards the canal.
            let faces_canal = (kerb.matrix3.z_axis.x * lot.centre.x) < -1.0;
            let is_outermost = lot.centre.x.abs() > EAST_M - PITCH_M.x;
            if side == 0 || faces_canal || (side % 2 == 1 && is_outermost) {
                lay(
                    markings(half_length_m),
                    &paint,
                    kerb * standing([0.0, -KERB_M, ROAD_M / 2.0], 0.0),
                );
            }
        }
    }

    let (bed_m, here) = (WATER_M - 2.0, Affine3A::IDENTITY);
    for bank in [-1.0, 1.0] {
        let between = |near_m: f32, far_m: f32, [low, high]: [f32; 2], [back, front]: [f32; 2]| {
            let [near, far] = [near_m, far_m].map(|it| it * bank);
            cuboid([near.min(far), low, back], [near.max(far), high, front])
        };
        lay(between(CANAL_M + 1.0, EAST_M, [-0.5, 0.0], [NORTH_M - 1.0, 0.0]), &asphalt, here);
        lay(
            between(CANAL_M + 0.3, EAST_M + 4.0, [bed_m, KERB_M], [QUAY_M, NORTH_M]),
            &paving,
            here,
        );
        lay(
            between(CANAL_M, CANAL_M + 0.6, [bed_m, 0.3], [QUAY_M - 0.2, 0.3 - ROAD_M]),
            &masonry,
            here,
        );
        for z in cross_streets().take(ROWS as usize) {
            let reach = [z - PITCH_M.y + ROAD_M / 2.0, z - ROAD_M / 2.0];
            lay(between(CANAL_M + 0.3, PROMENADE_M, [-0.2, KERB_M], reach), &paving, here);
            let kerb = between(
                PROMENADE_M - 0.1,
                PROMENADE_M + 0.15,
                [-0.2, KERB_M + 0.02],
                [reach[0] - 0.1, reach[1] + 0.1],
            );
            lay(kerb.coloured(KERBSTONE), &paint, here);
        }
    }
    let head_m = CANAL_M + 1.0;
    lay(cuboid([-head_m, -0.5, 0.2 - ROAD_M], [head_m, 0.0, 0.0]), &asphalt, here);
    lay(cuboid([-head_m, bed_m, -0.2 - ROAD_M], [head_m, 0.9, 0.4 - ROAD_M]), &masonry, here);
    for z in cross_streets().skip(1) {
        lay(bridge(), &masonry, standing([0.0, 0.0, z], 0.0));
    }
    objects
}

const KERBSTONE: Vec3 = rgb(0xb8b4ac);

/// A level rectangle with its corners cut, that faces up.
fn chamfered(half_m: Vec2, cut_m: f32, y: f32) -> [Vec3; 8] {
    let Vec2 { x, y: z } = half_m;
    let half = [[cut_m - x, z], [x - cut_m, z], [x, z - cut_m], [x, cut_m - z]].map(Vec2::from);
    std::array::from_fn(|it| if it < 4 { half[it] } else { -half[it - 4] })
        .map(|it| vec3(it.x, y, it.y))
}

fn kerbstones() -> Mesh {
    let [outer, inner] = [0.0, 0.3].map(|inset_m| chamfered(BLOCK_M - inset_m, 1.5, 0.02));
    let run =
        |it: usize| slab(&[outer[it], outer[(it + 1) % 8], inner[(it + 1) % 8], inner[it]], 0.3);
    joined((0..8).map(run)).coloured(KERBSTONE)
}

/// The gravel that [`super::plan::from_gravel_m`] describes.
fn paths() -> Mesh {
    let Vec2 { x, y: z } = BLOCK_M - PAVEMENT_M + 0.1;
    joined([
        cuboid([-x, -0.1, -1.4], [x, 0.055, 1.4]),
        cuboid([-1.4, -0.1, -z], [1.4, 0.065, z]),
        prism(24, &[[0.0, 9.0], [0.08, 9.0], [0.09, 0.0]]),
    ])
}

/// A broken line along the X axis, and a crossing at each end.
fn markings(half_length_m: f32) -> Mesh {
    let bar = |x: f32, z: f32, [long_m, wide_m]: [f32; 2]| {
        [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
            .map(|[along, across]| vec3(x + along * long_m, 0.012, z + across * wide_m))
    };
    let end_m = half_length_m - 3.2;
    let dashes = spaced(3.0 - end_m, end_m - 3.0, 5.0).map(|x| bar(x, 0.0, [1.2, 0.08]));
    let zebra = |x| spaced(-4.2, 4.2, 1.05).map(move |z| bar(x, z, [1.4, 0.26]));
    faceted(dashes.chain(zebra(-end_m)).chain(zebra(end_m))).coloured(rgb(0xdcd8cc))
}

/// A humped arch across the canal, between parapets.
fn bridge() -> Mesh {
    const STEPS: u8 = 14;
    let section = |step: u8| {
        let along = 2.0 * f32::from(step) / f32::from(STEPS) - 1.0;
        let x = along * (CANAL_M + 3.0);
        let span = (1.0 - x * x / (CANAL_M * CANAL_M)).max(0.0).sqrt();
        (x, 1.5 * (1.0 - along * along) - 0.03, WATER_M - 0.6 + 3.0 * span)
    };
    let segment = |step: u8| {
        let [from, to] = [step, step + 1].map(|step| {
            let (x, deck_m, soffit_m) = section(step);
            let side = [[soffit_m, 4.6], [deck_m + 0.9, 4.6], [deck_m + 0.9, 4.15], [deck_m, 4.15]];
            let far_side = side.into_iter().rev().map(|[y, z]| [y, -z]);
            Vec::from_iter(side.into_iter().chain(far_side).map(|[y, z]| vec3(x, y, z)))
        });
        let mut skin =
            faceted((0..8).map(|it| [from[it], to[it], to[(it + 1) % 8], from[(it + 1) % 8]]));
        for (&[x, y, z], it) in skin.positions.iter().zip(&mut skin.attributes) {
            // Courses stay level from one segment to the next.
            if it.normal[2].abs() > 0.9 {
                let right = it.normal[2].signum();
                (it.uv[0], it.tangent) = ([x * right, z - y], [right, 0.0, 0.0, 1.0]);
            }
        }
        // Little of the sky reaches under the arch.
        tinted(skin, |_, normal| Vec3::splat(if normal.y < -0.1 { 0.3 } else { 1.0 }))
    };
    let post = prism(4, &[[-0.1, 0.38], [1.25, 0.38], [1.45, 0.0]]);
    let posts = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
        .map(|[x, z]| post.clone().at([x * (CANAL_M + 3.2), 0.0, z * 4.38]));
    joined((0..STEPS).map(segment).chain(posts))
}

fn flagstones(uv: Vec2) -> Finish {
    let (course, down) = cell(uv.y * 8.0);
    let (index, across) = cell(uv.x * 5.0 + hash(course, 5));
    let inset_m = ((0.5 - (vec2(across, down) - 0.5).abs()) * vec2(0.8, 0.5)).min_element();
    let joint = Pen(0.02).fill(inset_m - 0.012);
    let shade =
        (0.7 + 0.2 * hash(index % 5, course) + 0.1 * noise(uv * 60.0)) * (1.0 - 0.5 * joint);
    Finish::paint(Vec3::splat(shade), 0.85).raised(-0.006 * joint)
}

fn grit(uv: Vec2) -> Finish {
    let grain = noise(uv * 128.0);
    Finish::paint(Vec3::splat(0.68 + 0.24 * grain + 0.08 * noise(uv * 40.0)), 0.95)
        .raised(0.004 * grain)
}
