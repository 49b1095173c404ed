//! Terraced houses, each a stack of storeys and a roof from one small kit.

use std::sync::Arc;

use glam::{Affine3A, Vec3, vec2, vec3};
use rayon::prelude::*;
use twinpass_frame::{Material, Mesh};
use twinpass_scene::Object;

use super::facades::{self, BAY_M, Bay, STONE, trim};
use super::piece::{Dice, Piece, standing};
use super::plan::{self, PAVEMENT_M, Purpose};
use super::roofs;
use crate::kit::blocks::{Block, cuboid, prism, strut};
use crate::kit::mesh::{faceted, joined};
use crate::kit::noise::ramp;
use crate::kit::rgb;

/// From the middle of a house to its walls: it is three bays square, and faces +Z.
pub const HALF_M: f32 = 1.5 * BAY_M;

/// The colours of plaster and of paint.
const SCHEMES: [[u32; 2]; 8] = [
    [0xe8dcc0, 0x3c6c58],
    [0xe4b868, 0x6c4430],
    [0xd88c68, 0x386058],
    [0xeae4d8, 0x3c6490],
    [0xb8604c, 0xdcd4c0],
    [0xa4bcc4, 0x38506c],
    [0xecd090, 0x587c48],
    [0xe0b0a0, 0x70787c],
];

/// Every house of every terrace.
pub fn objects() -> Vec<Object> {
    let (kit, mut dice, mut objects) = (Kit::new(), Dice::new(1), Vec::new());
    for lot in plan::lots().filter(|lot| lot.purpose == Purpose::Houses) {
        // The town is tallest in its middle.
        let storeys = 2.0 + 1.9 * ramp(230.0, 40.0, lot.centre.distance(vec2(0.0, -190.0)));
        for (kerb, half_length_m) in lot.kerbs() {
            // Each terrace leaves its last corner to the next one.
            let (mut from_m, end_m) = (PAVEMENT_M - half_length_m, half_length_m - PAVEMENT_M);
            let count = ((end_m - from_m) / (2.0 * HALF_M)).round() - 1.0;
            for left in (1..=count as u32).rev() {
                let fair_m = (end_m - 1.9 * HALF_M - from_m) / left as f32;
                let width_m = fair_m * if left == 1 { 1.0 } else { dice.between(0.85, 1.15) };
                // No two are alike in height or set back alike, so no faces share a plane.
                let scale = vec3(width_m / (2.0 * HALF_M), dice.between(0.94, 1.08), 1.0);
                let back_m = PAVEMENT_M + HALF_M + dice.between(0.0, 0.45);
                let place = kerb * standing([from_m + width_m / 2.0, -0.02, -back_m], 0.0);
                let storeys = (storeys + dice.between(0.0, 1.8)) as u32;
                objects.extend(kit.house(place * Affine3A::from_scale(scale), storeys, &mut dice));
                from_m += width_m - 0.03;
            }
        }
    }
    objects
}

struct Kit {
    facades: Vec<Arc<Material>>,
    tiles: [Arc<Material>; 4],
    ground_floors: Vec<Arc<Mesh>>,
    upper_floors: Vec<Arc<Mesh>>,
    roofs: [[Arc<Mesh>; 2]; 5],
}

impl Kit {
    fn new() -> Self {
        use Bay::*;
        let shop = |bays, colour| joined([storey(bays), awning(rgb(colour))]);
        let ground_floors = [
            storey([Window, Door, Window]),
            storey([Door, Curtained, Shuttered]),
            shop([Shop, Shop, Door], 0xb83028),
            shop([Shop, Shop, Door], 0x2c6c50),
            shop([Shop, Shop, Door], 0x30588c),
        ];
        let upper_floors = [
            storey([Window; 3]),
            storey([Curtained; 3]),
            storey([Window, Shuttered, Window]),
            joined([storey([Window, French, Window]), balcony()]),
        ];
        Self {
            facades: SCHEMES.par_iter().map(|&it| Arc::new(facades::material(it))).collect(),
            tiles: roofs::tiles(roofs::TILES),
            ground_floors: ground_floors.map(|it| Arc::new(grounded(it))).into(),
            upper_floors: upper_floors.map(Arc::new).into(),
            roofs: roofs::meshes().map(|roof| roof.map(Arc::new)),
        }
    }

    fn house(&self, place: Affine3A, storeys: u32, dice: &mut Dice) -> Vec<Object> {
        let facade = dice.pick(&self.facades);
        let put = |mesh: &Arc<Mesh>, material, floor: u32| {
            Piece::new(mesh.clone(), material)
                .at(place * standing(Vec3::Y * BAY_M * floor as f32, 0.0))
        };
        let mut objects = vec![put(dice.pick(&self.ground_floors), facade, 0)];
        objects.extend((1..storeys).map(|floor| put(dice.pick(&self.upper_floors), facade, floor)));
        let ([masonry, covering], tiles) = match dice.chance(0.14) {
            true => (&self.roofs[4], &self.tiles[3]),
            false => (dice.pick(&self.roofs[..4]), dice.pick(&self.tiles[..3])),
        };
        objects.extend([put(masonry, facade, storeys), put(covering, tiles, storeys)]);
        objects
    }
}

/// Four walls under a string course. Only the front is modelled in depth.
fn storey(front: [Bay; 3]) -> Mesh {
    let wall = |bays: [Mesh; 3]| {
        joined(bays.into_iter().zip([-BAY_M, 0.0, BAY_M]).map(|(bay, x)| bay.at([x, 0.0, HALF_M])))
    };
    let plain = wall([Bay::Window, Bay::Curtained, Bay::Window].map(Bay::flat));
    let others = [0.25, 0.5, 0.75].map(|turns| plain.clone().turned(turns));
    let course = [[-0.12, -0.05], [-0.08, 0.09], [0.04, 0.09], [0.08, -0.05]];
    let course = prism(4, &course.map(|[y, out]| [BAY_M + y, HALF_M + out]));
    joined([wall(front.map(Bay::recessed)), trim(course, STONE)].into_iter().chain(others))
}

/// Darker towards the ground, which hides half of the sky there.
fn grounded(mut mesh: Mesh) -> Mesh {
    for (position, it) in mesh.positions.iter().zip(&mut mesh.attributes) {
        let shade = 0.68 + 0.32 * position[1] / BAY_M;
        it.colour[..3].iter_mut().for_each(|channel| *channel *= shade);
    }
    mesh
}

/// Striped canvas over the two bays on the left.
fn awning(colour: Vec3) -> Mesh {
    let stripe = |step: u8| {
        let [left, right] = [step, step + 1].map(|it| 0.2 - HALF_M + f32::from(it) * 0.46);
        let band = |[y, z]: [f32; 2], [top, back]: [f32; 2]| {
            [vec3(left, y, z), vec3(right, y, z), vec3(right, top, back), vec3(left, top, back)]
        };
        let [slope, valance] = [band([2.4, 1.4], [2.95, 0.0]), band([2.2, 1.4], [2.4, 1.4])];
        let canvas = faceted([slope, valance, band([2.94, 0.0], [2.39, 1.39])]);
        trim(canvas, if step.is_multiple_of(2) { colour } else { STONE })
    };
    joined((0..13).map(stripe)).at([0.0, 0.0, HALF_M])
}

fn balcony() -> Mesh {
    let corners = [[-1.15, 0.0], [-1.15, 0.75], [1.15, 0.75], [1.15, 0.0]];
    let corners = corners.map(|[x, z]| vec3(x, 1.1, z));
    let rails = corners.windows(2).map(|it| strut(it[0], it[1], [0.025; 2]));
    let bar = |x| strut(vec3(x, 0.15, 0.75), vec3(x, 1.1, 0.75), [0.014; 2]);
    let iron = joined(rails.chain(plan::spaced(-1.28, 1.28, 0.26).map(bar)));
    let floor = cuboid([-1.25, 0.05, -0.05], [1.25, 0.17, 0.85]);
    joined([trim(iron, rgb(0x282c30)), trim(floor, STONE)]).at([0.0, 0.0, HALF_M])
}
