//! Trees and boulders: their models, and where they stand. Nothing collides with them.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec2, DVec3, Vec2, Vec3, vec3};
use twinpass_frame::{Attributes, Material, Mesh};
use twinpass_galaxy::dice::{Dice, Purpose};
use twinpass_galaxy::terrain::{PatchId, sample};
use twinpass_scene::Object;

use crate::Planet;
use crate::landforms::RANGE;
use crate::palette::{Cover, Spot};

/// A patch tries this many places each way.
const PLACES: u32 = 12;
/// What a patch's places take at most, and what a model does.
pub const PLACES_BYTES: u64 = (PLACES * PLACES) as u64 * size_of::<DAffine3>() as u64;
pub const MODEL_BYTES: u64 = 8 << 10;
/// Nothing stands this near to the site.
const CLEARING_M: f64 = 22.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prop {
    Tree,
    Boulder,
}

impl Prop {
    /// What the patches of this level carry, if anything.
    pub fn of_level(planet: &Planet, level: u32) -> Option<Self> {
        match planet.placed.landscape.last_level.checked_sub(level)? {
            _ if planet.relief_m == 0.0 => None,
            4 => Some(Self::Tree),
            2 => Some(Self::Boulder),
            _ => None,
        }
    }

    pub fn model(self, planet: &Planet) -> Object {
        let mut dice = Dice::new(planet.seed, Purpose::Scatter, self as u64);
        let (bark, leaf, stone) =
            (vec3(0.07, 0.045, 0.03), vec3(0.035, 0.085, 0.03), planet.palette.stone());
        let rings: &[_] = match self {
            Self::Tree => &[
                (0.03, -0.15, bark),
                (0.025, 0.17, bark),
                (0.25, 0.12, leaf * 0.8),
                (0.09, 0.42, leaf * 0.5),
                (0.19, 0.37, leaf),
                (0.05, 0.68, leaf * 0.6),
                (0.12, 0.63, leaf * 1.2),
                (0.0, 1.0, leaf * 1.4),
            ],
            Self::Boulder => &[
                (0.4, -0.3, stone * 0.5),
                (0.56, 0.1, stone * 0.8),
                (0.36, 0.4, stone),
                (0.0, 0.5, stone * 1.15),
            ],
        };
        let material = Material { metal: 0.0, roughness: 0.95, ..Material::default() };
        Object::new(lathe(rings, &mut dice).into(), Arc::new(material), DAffine3::IDENTITY)
    }

    /// Where it stands on a patch, relative to the anchor.
    pub fn places(self, planet: &Planet, id: PatchId) -> Vec<DAffine3> {
        let mut dice = Dice::new(
            planet.seed,
            Purpose::Scatter,
            id.direction(DVec2::ZERO).element_sum().to_bits(),
        );
        let cells =
            (0..PLACES * PLACES).map(|at| DVec2::new((at % PLACES).into(), (at / PLACES).into()));
        let ups = Vec::from_iter(cells.map(|cell| {
            id.direction((cell + DVec2::new(dice.unit(), dice.unit())) / f64::from(PLACES))
        }));
        let place = |(&up, (cover, height_m)): (&DVec3, (Cover, f32))| {
            let (likelihood, size) = match self {
                Self::Tree => (0.9 * cover.forest, dice.within(10.0..21.0)),
                Self::Boulder => (cover.dry * (0.05 + 0.25 * cover.rock), dice.about(0.9, 0.2)),
            };
            let (stands, turn) =
                (dice.happens(likelihood.into()), dice.within(0.0..std::f64::consts::TAU));
            let foot = planet.placed.to_world(up * (planet.radius_m() + f64::from(height_m)));
            let upright = DQuat::from_rotation_arc(DVec3::Y, planet.placed.rotation * up)
                * DQuat::from_rotation_y(turn);
            let is_clear = foot.length() > CLEARING_M + 2.0 * size
                && height_m >= planet.placed.landscape.floor_m;
            (stands && is_clear).then(|| {
                DAffine3::from_scale_rotation_translation(DVec3::splat(size), upright, foot)
            })
        };
        ups.iter().zip(covers(planet, &ups)).filter_map(place).collect()
    }
}

/// What covers the ground in each direction, and how high it is there.
fn covers(planet: &Planet, ups: &[DVec3]) -> impl Iterator<Item = (Cover, f32)> {
    const RUN_M: f64 = 3.0;
    let beside = |&up: &DVec3| {
        let (east, north) = up.any_orthonormal_pair();
        [DVec3::ZERO, east, north].map(|way| (up + way * (RUN_M / planet.radius_m())).normalize())
    };
    let samples =
        sample(&planet.placed.landscape.layers, &Vec::from_iter(ups.iter().flat_map(beside)));
    let mottles = sample(&planet.palette.mottle, ups);
    (0..ups.len()).map(move |at| {
        let [here, east, north] = [0, 1, 2].map(|way| samples[3 * at + way]);
        let spot = Spot {
            height_m: here.height_m,
            slope: (Vec2::new(east.height_m, north.height_m) - here.height_m).length()
                / RUN_M as f32,
            latitude: ups[at].y as f32,
            range: here.registers[RANGE as usize],
            mottle: mottles[at].registers,
        };
        (planet.palette.cover(&spot), here.height_m)
    })
}

/// A lumpy solid about +Y, through rings of a radius, a height and a colour, from the bottom up.
fn lathe(rings: &[(f32, f32, Vec3)], dice: &mut Dice) -> Mesh {
    const SIDES: u32 = 7;
    let mut mesh = Mesh::default();
    for (number, &(radius, height, colour)) in rings.iter().enumerate() {
        for side in 0..SIDES {
            let out = Vec2::from_angle(TAU * (side as f32 + 0.3 * number as f32) / SIDES as f32);
            let (out, lump) = (vec3(out.x, 0.0, -out.y), dice.within(0.75..1.2) as f32);
            mesh.positions.push(
                (out * radius * lump + Vec3::Y * (height - 0.3 * radius * (lump - 1.0))).into(),
            );
            mesh.attributes.push(Attributes {
                normal: (out * radius + Vec3::Y * (0.25 * height.max(0.0) + 0.02))
                    .normalize()
                    .into(),
                tangent: Vec3::Y.cross(out).extend(1.0).into(),
                colour: (colour * lump).extend(1.0).into(),
                ..Attributes::default()
            });
        }
    }
    for (ring, side) in
        (0..rings.len() as u32 - 1).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)))
    {
        let [a, b] = [side, (side + 1) % SIDES].map(|it| ring * SIDES + it);
        mesh.indices.extend([a, b, a + SIDES]);
        // The last ring is a point.
        if ring + 2 < rings.len() as u32 {
            mesh.indices.extend([b, b + SIDES, a + SIDES]);
        }
    }
    mesh
}
