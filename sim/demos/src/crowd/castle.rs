//! The castle: a gatehouse in a curtain wall, and a keep behind it. Its gate is at the origin, and
//! faces +Z.

use glam::{DAffine3, Vec2, Vec3, vec3};
use twinpass_frame::{Material, Mesh, Slot};
use twinpass_scene::Object;

use super::cast::BLUE;
use crate::kit::finish::{Finish, painted};
use crate::kit::mesh::{faceted, joined, tinted};
use crate::kit::noise::{cell, hash, noise, ramp};
use crate::kit::{circle, object, plain, rgb};

/// The side of the square of masonry that repeats.
const MASONRY_M: f32 = 6.0;
const WALL_HEIGHT_M: f32 = 8.0;
const TOWER_SIDES: usize = 14;
/// Each tower's x and z, its radius and its height.
const TOWERS: [[f32; 4]; 10] = [
    [-6.0, 1.0, 3.0, 13.0],
    [6.0, 1.0, 3.0, 13.0],
    [-25.0, -1.0, 3.6, 12.0],
    [25.0, -1.0, 3.6, 12.0],
    [-38.0, -18.0, 3.4, 13.0],
    [38.0, -18.0, 3.4, 13.0],
    [-15.0, -17.0, 2.4, 20.0],
    [3.0, -17.0, 2.4, 20.0],
    [-4.0, -25.0, 3.6, 24.0],
    [15.0, -24.0, 2.6, 17.0],
];
/// The towers that each wall joins, and its height.
const WALLS: [(usize, usize, f32); 7] = [
    (0, 1, 11.0),
    (2, 0, WALL_HEIGHT_M),
    (1, 3, WALL_HEIGHT_M),
    (4, 2, WALL_HEIGHT_M),
    (3, 5, WALL_HEIGHT_M),
    (6, 7, 17.0),
    (7, 9, 13.0),
];

type Face = Vec<Vec3>;

/// The faces of each material.
#[derive(Default)]
struct Works {
    stone: Vec<Face>,
    slate: Vec<Face>,
    cloth: Vec<Face>,
    gilt: Vec<Face>,
    openings: Vec<Face>,
}

pub fn objects(world_from_castle: DAffine3) -> Vec<Object> {
    let mut works = Works::default();
    TOWERS.into_iter().for_each(|tower| works.tower(tower));
    for (from, to, height_m) in WALLS {
        works.wall([from, to].map(|it| vec3(TOWERS[it][0], 0.0, TOWERS[it][1] - 0.5)), height_m);
    }
    works.gate();
    let Works { stone, slate, cloth, gilt, openings } = works;
    let weathered = |it: Vec3, _| Vec3::ONE.lerp(vec3(0.5, 0.56, 0.44), ramp(5.0, 0.0, it.y));
    let flag = |colour| Material { double_sided: true, ..plain(colour, 0.0, 0.9) };
    let parts = [
        (tinted(coursed(stone), weathered), masonry()),
        (faceted(slate), plain(0x384c7c, 0.0, 0.55)),
        (faceted(cloth), flag(BLUE)),
        (faceted(gilt), flag(0xf0c848)),
        (faceted(openings), plain(0x241c18, 0.0, 1.0)),
    ];
    parts.into_iter().map(|(mesh, material)| object(mesh, material, world_from_castle)).collect()
}

impl Works {
    fn tower(&mut self, [x, z, radius_m, height_m]: [f32; 4]) {
        let (foot, eaves_m) = (vec3(x, 0.0, z), height_m + 2.2);
        let shaft =
            [[1.18, -1.0], [1.0, 3.0], [1.0, height_m - 0.9], [1.18, height_m], [1.18, eaves_m]];
        let tip_m = eaves_m + 2.0 * radius_m;
        let roof = [
            [1.1, eaves_m],
            [1.42, eaves_m - 0.1],
            [0.7, eaves_m + 0.75 * radius_m],
            [0.02, tip_m],
        ];
        let scaled = |[share, y]: [f32; 2]| [share * radius_m, y];
        self.stone.extend(revolved(foot, TOWER_SIDES, &shaft.map(scaled)));
        self.slate.extend(revolved(foot, TOWER_SIDES, &roof.map(scaled)));
        self.openings.extend(revolved(foot, 4, &[[0.08, tip_m - 0.3], [0.08, tip_m + 2.0]]));
        let top = foot + Vec3::Y * (tip_m + 2.0);
        self.cloth.push(vec![top - Vec3::Y * 1.1, top + vec3(2.8, -0.7, 0.5), top]);
        for side in 0..TOWER_SIDES {
            let round = circle((side as f32 + 0.5) / TOWER_SIDES as f32);
            let out = vec3(round.y, 0.0, round.x);
            let at = |share: f32, y: f32| foot + out * radius_m * share + Vec3::Y * y;
            self.openings.push(pointed(at(1.18, height_m + 0.6), out, [0.26, 1.1]));
            if side % 3 == 0 {
                self.openings.push(pointed(
                    at(1.0, height_m * (0.4 + 0.04 * (side % 6) as f32)),
                    out,
                    [0.2, 1.6],
                ));
            }
        }
    }

    fn wall(&mut self, [from, to]: [Vec3; 2], height_m: f32) {
        let (along, length_m) = (to - from).normalize_and_length();
        let out = along.cross(Vec3::Y);
        let mut block = |[start_m, end_m]: [f32; 2],
                         [low_m, high_m]: [f32; 2],
                         [back_m, front_m]: [f32; 2]| {
            let plan = [[start_m, front_m], [end_m, front_m], [end_m, back_m], [start_m, back_m]];
            self.stone.extend(prism(plan.map(|[a, b]| from + along * a + out * b), low_m, high_m));
        };
        block([0.0, length_m], [-1.0, height_m - 0.6], [-1.2, 1.2]);
        block([0.0, length_m], [height_m - 0.6, height_m + 0.5], [-1.5, 1.6]);
        for merlon in 0..(length_m / 1.9) as usize {
            let start_m = 0.4 + 1.9 * merlon as f32;
            block([start_m, start_m + 1.1], [height_m + 0.5, height_m + 1.5], [1.0, 1.6]);
        }
        for share in [0.36, 0.64].into_iter().filter(|_| length_m > 15.0) {
            let top = from.lerp(to, share) + out * 1.7 + Vec3::Y * (height_m - 0.2);
            self.cloth.push(pointed(top, out, [-0.9, -5.0]));
            self.gilt.push(pointed(top + out * 0.08 - Vec3::Y * 1.3, out, [-0.45, -1.6]));
        }
    }

    fn gate(&mut self) {
        self.openings.push(pointed(vec3(0.0, -1.0, 1.8), Vec3::Z, [2.2, 8.0]));
        self.gilt.push(pointed(vec3(0.0, 9.8, 1.8), Vec3::Z, [-0.8, -2.0]));
    }
}

/// A flat shape like a lancet window, which stands on `sill` and faces `out`. If its half width and
/// its height are negative, it hangs like a banner.
fn pointed(sill: Vec3, out: Vec3, [half_width_m, height_m]: [f32; 2]) -> Face {
    let (right, up) = (Vec3::Y.cross(out) * half_width_m, Vec3::Y * height_m);
    [[-1.0, 0.0], [1.0, 0.0], [1.0, 0.75], [0.0, 1.0], [-1.0, 0.75]]
        .map(|[x, y]| sill + right * x + up * y)
        .into()
}

/// The faces round a profile of radii and heights, which goes upwards on the outside.
pub fn revolved(foot: Vec3, sides: usize, profile: &[[f32; 2]]) -> Vec<Face> {
    let point = |side: usize, [radius_m, y]: [f32; 2]| {
        let round = circle((side % sides) as f32 / sides as f32) * radius_m;
        foot + vec3(round.y, y, round.x)
    };
    let band = |it: &[[f32; 2]]| {
        let (low, high) = (it[0], it[1]);
        (0..sides).map(move |at| {
            vec![point(at, low), point(at + 1, low), point(at + 1, high), point(at, high)]
        })
    };
    profile.windows(2).flat_map(band).collect()
}

/// The faces of a block over a plan that runs counter-clockwise, seen from above.
fn prism(plan: [Vec3; 4], low_m: f32, high_m: f32) -> impl Iterator<Item = Face> {
    let [low, high] = [low_m, high_m].map(|y| plan.map(|corner| corner.with_y(y)));
    let sides =
        (0..4).map(move |at| vec![low[at], low[(at + 1) % 4], high[(at + 1) % 4], high[at]]);
    sides.chain([high.into(), low.into_iter().rev().collect()])
}

/// Faces whose courses of stone are level with each other's, and whose joints are not.
fn coursed(faces: Vec<Face>) -> Mesh {
    joined(faces.into_iter().map(|face| {
        let (offset, mut mesh) = (Vec2::new(face[0].x + face[0].z, -face[0].y), faceted([face]));
        for attributes in &mut mesh.attributes {
            attributes.uv = attributes.uv.map(|uv| ((Vec2::from(uv) + offset) / MASONRY_M).into());
        }
        mesh
    }))
}

fn masonry() -> Material {
    let mut material = painted([128; 2], MASONRY_M, |uv| {
        let (course, down) = cell(uv.y * 10.0);
        let (block, across) = cell(uv.x * 5.0 + 0.5 * (course % 2) as f32);
        let joint = ramp(0.16, 0.04, (across.min(1.0 - across) * 2.0).min(down.min(1.0 - down)));
        let tone = 0.72 + 0.3 * hash(block % 5, course) + 0.1 * noise(uv * 40.0);
        Finish::paint(rgb(0xbcb098) * tone * (1.0 - 0.45 * joint), 0.9)
    });
    material.maps.iter_mut().skip(Slot::BaseColour as usize + 1).for_each(|map| *map = None);
    Material { metal: 0.0, roughness: 0.9, ..material }
}
