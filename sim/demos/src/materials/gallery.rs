//! Twelve framed prints of one tiny picture: one for each way to filter, and between them every
//! pair of wrap modes.

use std::sync::Arc;

use glam::{Vec2, vec2};
use twinpass_frame::{Filter, Map, Mesh, Sampler, Slot, Wrap};
use twinpass_scene::Object;

use super::room::WALL_Z_M;
use crate::kit::finish::{map, picture, srgb};
use crate::kit::loft::Loft;
use crate::kit::{object, plain, pose, rgb, solids};

/// Neither square nor a power of two, so that its mip levels have odd sizes.
const SIZE: [u32; 2] = [19, 14];
const SIDE_M: f32 = 0.9;

/// The prints and their frames, in two rows.
pub fn objects() -> Vec<Object> {
    let (print, picture) = (Arc::new(print()), sunset());
    let frame = Loft::block([SIDE_M + 0.1, 0.06, SIDE_M + 0.1], 0.015).lying().sheet(1.0).mesh();
    let frame = object(frame, plain(0xe8e4da, 0.0, 0.4), Default::default());
    let hung = |index: usize| {
        let (x, y) = (1.5 * ((index % 6) as f64 - 2.5), 2.45 - 1.15 * (index / 6) as f64);
        let map = Map { sampler: sampler(index), ..picture.clone() };
        let material = Arc::new(plain(0xffffff, 0.0, 0.7).with_map(Slot::BaseColour, map));
        [
            Object::new(print.clone(), material, pose([x, y, WALL_Z_M + 0.07], [0.0; 3])),
            Object { world_from_model: pose([x, y, WALL_Z_M], [0.0; 3]), ..frame.clone() },
        ]
    };
    (0..12).flat_map(hung).collect()
}

fn sampler(index: usize) -> Sampler {
    const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];
    const FILTERS: [Filter; 2] = [Filter::Linear, Filter::Nearest];
    Sampler {
        wrap: [WRAPS[index % 3], WRAPS[index / 3 % 3]],
        magnify: FILTERS[index % 2],
        minify: FILTERS[index / 2 % 2],
        mips: [Some(Filter::Linear), Some(Filter::Nearest), None][index / 4],
    }
}

/// A square that magnifies its picture in the middle, and wraps and minifies it towards the edges.
fn print() -> Mesh {
    let mut mesh = solids::panel([SIDE_M; 2], [12, 12]);
    for attributes in &mut mesh.attributes {
        let out = Vec2::from(attributes.uv[0]) * 2.0 - 1.0;
        attributes.uv[0] = (0.5 + out * (0.62 + 1.1 * out * out)).into();
    }
    mesh
}

/// It differs from its mirror image both ways, and from itself along every edge.
fn sunset() -> Map {
    let pixel = |uv: Vec2| {
        let colour = if uv.y > 0.5 + 0.9 * (uv.x - 0.72).abs() {
            rgb(0x281c48)
        } else if uv.y > 0.74 {
            rgb(0x1890a8)
        } else if uv.distance(vec2(0.32, 0.36)) < 0.17 {
            rgb(0xfff4c0)
        } else {
            rgb(0xc02868).lerp(rgb(0xffa030), uv.y / 0.74)
        };
        srgb(colour, 1.0)
    };
    map(SIZE, &picture(SIZE, pixel), Slot::BaseColour)
}
