//! Sloops at their moorings, and one or two under sail. The bow is towards +X.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3, vec3};
use twinpass_frame::Mesh;
use twinpass_scene::Object;

use super::{rod, wire};
use crate::kit::blocks::Block;
use crate::kit::loft::Loft;
use crate::kit::mesh::{joined, tinted};
use crate::kit::sheet::Sheet;
use crate::kit::{circle, plain, pose, rgb};

const HALF_LENGTH_M: f32 = 4.4;
const MASTHEAD: Vec3 = vec3(0.7, 11.6, 0.0);
const GOOSENECK: Vec3 = vec3(0.7, 2.1, 0.0);
const CLEW: Vec3 = vec3(-3.2, 2.1, 0.0);

/// Where each lies, its heading in degrees, its scale, its hull's colour and whether it sails.
const FLEET: [([f64; 2], f64, f64, u32, bool); 9] = [
    ([7.4, -5.5], 8.0, 1.0, 0xf0ece4, false),
    ([7.0, -11.5], -4.0, 0.9, 0x1c3864, false),
    ([7.8, -18.0], 5.0, 1.15, 0xf0ece4, false),
    ([6.8, -25.0], -6.0, 0.85, 0xa02c24, false),
    ([7.5, -32.0], 3.0, 1.05, 0x1c5448, false),
    ([24.0, -24.0], 152.0, 1.0, 0xe8c050, false),
    ([33.0, -52.0], 165.0, 1.1, 0xf0ece4, false),
    ([47.0, -46.0], -28.0, 1.1, 0x1c3864, true),
    ([52.0, -130.0], -40.0, 1.2, 0xf0ece4, true),
];

pub fn all() -> Vec<Object> {
    let (rigging, sails) = (Arc::new(rigging()), Arc::new(sails()));
    let [paint, steel] = [plain(0xffffff, 0.0, 0.35), plain(0xffffff, 0.5, 0.4)].map(Arc::new);
    let canvas = Arc::new(plain(0xf8f0e0, 0.0, 0.9));
    let yacht = |([x, z], heading_deg, scale, hex, is_sailing): ([f64; 2], f64, f64, u32, bool)| {
        let heel_deg = if is_sailing { 9.0 } else { heading_deg % 3.0 };
        let place = pose([x, 0.0, z], [heading_deg, heel_deg, 0.0])
            * DAffine3::from_scale(DVec3::splat(scale));
        let parts = [(&Arc::new(hull(hex)), &paint), (&rigging, &steel), (&sails, &canvas)];
        let parts = parts.into_iter().take(2 + usize::from(is_sailing));
        Vec::from_iter(parts.map(|(mesh, paint)| Object::new(mesh.clone(), paint.clone(), place)))
    };
    FLEET.into_iter().flat_map(yacht).collect()
}

/// The edge of the deck on the side towards +Z, from the stern at 0 to the bow at 1.
fn sheer(along: f32) -> Vec3 {
    let fullness = 1.0 - (along - 0.38) * (along - 0.38) / (0.62 * 0.62);
    let height = 0.85 + 0.75 * (along - 0.3) * (along - 0.3);
    vec3((2.0 * along - 1.0) * HALF_LENGTH_M, height, 1.35 * fullness + 0.02)
}

fn hull(hex: u32) -> Mesh {
    // Its rows run from one edge of the deck, under the keel, to the other. The first column is
    // drawn together, to close the stern.
    let skin = |u: f32, v: f32| {
        let (edge, round) = (sheer(((u * 15.0 - 1.0) / 14.0).max(0.0)), circle(v / 2.0));
        let (depth, closed) = (1.3 * round.y * round.y, if u == 0.0 { 0.0 } else { 1.0 });
        let raked = edge.x * (1.0 - 0.16 * depth * closed);
        vec3(
            raked,
            edge.y - depth * closed,
            edge.z * round.x.signum() * round.x.abs().sqrt() * closed,
        )
    };
    let paint = |at: Vec3, _| if at.y < -0.25 { rgb(0x282c34) } else { rgb(hex) };
    let deck = |u: f32, v: f32| sheer(u) * vec3(1.0, 1.0, 2.0 * v - 1.0);
    let cabin = Loft::stack(&[[1.45, 0.0, 0.0], [1.45, 1.25, 0.7], [0.8, 1.6, 0.85]], 0.3, 0.08);
    let window =
        |x: f32| joined([-0.77, 0.77].map(|z| rod(vec3(x, 1.2, z), vec3(x + 0.5, 1.2, z), 0.05)));
    joined([
        tinted(Sheet::from_fn([15, 10], skin).mesh(), paint),
        Sheet::from_fn([14, 1], deck).mesh().coloured(rgb(0xc8a878)),
        cabin.sheet(1.5).mesh().coloured(rgb(0xf0ece4)),
        joined([-0.95, -0.25, 0.45].map(window)).coloured(rgb(0x141c24)),
        rod(GOOSENECK + Vec3::Y * 0.12, CLEW + Vec3::Y * 0.08, 0.1).coloured(rgb(0x284c88)),
    ])
}

fn rigging() -> Mesh {
    let (bow, stern) = (sheer(1.0).with_z(0.0), sheer(0.0).with_z(0.0));
    let side = |sign: f32| {
        let edge = |along: f32| sheer(along) * vec3(1.0, 1.0, sign);
        let top = |post: u8| edge(f32::from(post) / 7.0) + Vec3::Y * 0.6;
        let spreader = vec3(0.7, 6.8, 0.85 * sign);
        let stays = [
            rod(spreader.with_z(0.0), spreader, 0.02),
            rod(MASTHEAD, spreader, 0.007),
            rod(spreader, edge(0.57), 0.007),
            rod(spreader.with_z(0.0), edge(0.48), 0.007),
            rod(spreader.with_z(0.0), edge(0.66), 0.007),
        ];
        let posts = (0..8).map(|post| rod(top(post) - Vec3::Y * 0.6, top(post), 0.012));
        let lifeline = (0..7).map(|post| rod(top(post), top(post + 1), 0.006));
        joined(stays.into_iter().chain(posts).chain(lifeline))
    };
    let spars = [rod(MASTHEAD.with_y(1.0), MASTHEAD, 0.055), rod(GOOSENECK, CLEW, 0.045)];
    let stays =
        [rod(MASTHEAD, bow, 0.016), rod(MASTHEAD, stern, 0.008), wire(MASTHEAD, CLEW, 0.4, 0.005)];
    let wires = joined([side(1.0), side(-1.0), joined(stays)]).coloured(rgb(0x787c84));
    joined([joined(spars).coloured(rgb(0xe0e0e4)), wires])
}

fn sails() -> Mesh {
    let sail = |tack: Vec3, clew: Vec3| {
        let cloth = |u: f32, v: f32| {
            let share = 0.02 + 0.98 * v;
            MASTHEAD.lerp(clew.lerp(tack, u), share) + Vec3::Z * (2.0 * share * u * (1.0 - u))
        };
        joined(
            [Sheet::from_fn([4, 5], cloth), Sheet::from_fn([4, 5], |u, v| cloth(1.0 - u, v))]
                .map(|it| it.mesh()),
        )
    };
    joined([sail(GOOSENECK, CLEW), sail(sheer(1.0).with_z(0.0), vec3(0.5, 1.7, 0.9))])
}
