//! All that is known of a planet before any of it is made.

use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3};
use twinpass_frame::uniforms::Layer;
use twinpass_galaxy::dice::{Dice, Purpose};
use twinpass_galaxy::terrain::Landscape;
use twinpass_galaxy::units::SUN_M;
use twinpass_galaxy::{Body, Class, Climate, Nature, Star};
use twinpass_scene::ground::{Air, Placed};
use twinpass_scene::{Daylight, Object, Scene, Shadows};

use crate::landforms::{self, Graph};
use crate::palette::Palette;
use crate::{rings, site};

/// The finest patches' vertices are no farther apart.
const RESOLUTION_M: f64 = 1.0;
/// Relief is under half a pixel from this many times its height away.
const FLAT_RELIEFS: f64 = 1200.0;
/// How far from the viewer the cascades reach.
pub(crate) const CASCADES_M: f64 = 250.0;
/// Towards the sun from the site, which looks along −Z.
const SUN: DVec3 = DVec3::new(-0.82, 0.4, 0.41);
/// A star is drawn no larger. Nothing stands beside it to tell.
const LARGEST_M: f64 = 2e8;

/// A body of the galaxy, placed so that one site on it is at a scene's anchor, with +Y up there.
#[derive(Clone, Debug)]
pub struct Planet {
    /// Its shape and its place.
    pub placed: Placed,
    /// How high its peaks are. Zero if it can't be landed on.
    pub relief_m: f64,
    pub(crate) seed: u64,
    pub(crate) palette: Palette,
    /// What its normal maps show: its own graph, or else that of its clouds.
    pub(crate) bumps: Arc<[Layer]>,
    air: Air,
    rings: Option<Object>,
}

impl Planet {
    /// `body` of the galaxy with this seed.
    pub fn new(seed: u64, body: &Body) -> Self {
        let mut dice = Dice::new(seed, Purpose::Landforms, body.id.0);
        let seed = dice.unit().to_bits();
        match &body.nature {
            Nature::Planet(facts) => Self::of_planet(seed, facts, &mut dice),
            Nature::Star(star) => Self::of_star(seed, star, &mut dice),
        }
    }

    fn of_planet(seed: u64, facts: &twinpass_galaxy::Planet, dice: &mut Dice) -> Self {
        let (radius_m, palette) =
            (facts.radius_m, Palette::new(facts, &mut Dice::new(seed, Purpose::Colours, 0)));
        let mut planet = Self::smooth(seed, radius_m, palette, dice);
        if let Some(terrain) = &facts.terrain {
            let Climate { sea_share, ice_share, .. } = facts.climate;
            let sea = match facts.class {
                Class::Lava => Some(0.2),
                _ => (sea_share > 0.01).then_some((sea_share + ice_share).min(0.97)),
            };
            let landscape = Landscape {
                radius_m,
                floor_m: sea.map_or(-4.0 * terrain.relief_m as f32, |_| 0.0),
                layers: landforms::graph(radius_m, terrain, sea.unwrap_or(0.4), dice).into(),
                last_level: Landscape::level_for(radius_m, RESOLUTION_M),
            };
            (planet.relief_m, planet.bumps) = (terrain.relief_m, landscape.layers.clone());
            planet.placed = site::choose(landscape, terrain.relief_m);
        }
        planet.air = air(facts, &planet.palette);
        planet.rings = facts.rings.as_ref().map(|it| rings::object(it, &planet, dice));
        planet
    }

    fn of_star(seed: u64, star: &Star, dice: &mut Dice) -> Self {
        let radius_m = (star.radius_suns * SUN_M).min(LARGEST_M);
        Self::smooth(seed, radius_m, Palette::of_star(radius_m, star.temperature_k, dice), dice)
    }

    /// A sphere, with cloud tops in its normal maps. The site is 20° north of its equator.
    fn smooth(seed: u64, radius_m: f64, palette: Palette, dice: &mut Dice) -> Self {
        let mut clouds = Graph::new(radius_m, dice);
        landforms::narrowing(0.1 * radius_m, 2.5)
            .take(6)
            .for_each(|it| _ = clouds.noise(it, 0.025 * it));
        let bumps: Arc<[Layer]> = clouds.layers.into();
        let layers = [Layer { gate_bias: 0.0, ..bumps[0] }].into();
        let landscape = Landscape { radius_m, floor_m: 0.0, layers, last_level: 8 };
        let rotation = DQuat::from_rotation_z(0.2) * DQuat::from_rotation_x(-1.2);
        let placed = Placed { landscape, rotation, centre: DVec3::NEG_Y * radius_m };
        Self { placed, relief_m: 0.0, seed, palette, bumps, air: Air::default(), rings: None }
    }

    /// A scene with its sun, its sky, its cascades and its rings, for a [`Stream`](crate::Stream) to
    /// put the ground in.
    pub fn stage(&self) -> Scene {
        let Air { gas_per_m, haze_per_m, scale_height_m } = self.air;
        // How much of the sun's light the air above takes, and so gives to the sky.
        let taken = |heights: f64| {
            let depth = ((gas_per_m + haze_per_m) * scale_height_m * heights).as_vec3();
            depth / (depth + 1.0)
        };
        let (ground, sun) = (self.palette.mean(), Vec3::new(3.7, 3.6, 3.45));
        let daylight = Daylight {
            sun_direction: SUN,
            sun_colour: (sun * (1.0 - 0.25 * taken(1.0))).into(),
            zenith_colour: (taken(2.0) * 0.95 + ground * 0.04).into(),
            horizon_colour: (taken(10.0) * 0.7 + ground * 0.15).into(),
            ground_colour: (ground * 0.5).into(),
            exposure: 1.05,
        };
        let shadows = Shadows {
            cascades: 2,
            reach_m: CASCADES_M,
            growth: 4.0,
            bias_m: 0.05,
            ..Shadows::default()
        };
        let shadows = (self.relief_m > 0.0).then_some(shadows);
        Scene {
            daylight,
            shadows,
            objects: self.rings.iter().cloned().collect(),
            ..Scene::default()
        }
    }

    pub(crate) fn radius_m(&self) -> f64 {
        self.placed.landscape.radius_m
    }

    /// Towards the sun, on its own axes.
    pub(crate) fn sun(&self) -> DVec3 {
        self.placed.rotation.conjugate() * SUN.normalize()
    }

    pub(crate) fn air(&self) -> Air {
        self.air
    }

    pub(crate) fn flat_from_m(&self) -> f64 {
        (FLAT_RELIEFS * self.relief_m).max(1.0)
    }
}

fn air(facts: &twinpass_galaxy::Planet, palette: &Palette) -> Air {
    /// What a bar of the Earth's air scatters, over its whole depth.
    const GAS: DVec3 = DVec3::new(0.046, 0.108, 0.265);
    /// The gas constant over the mass of a mole of air, in m²/(s²·K).
    const PER_KELVIN: f64 = 287.0;
    let Climate { air: Some(_), pressure_bar, mean_k, sea_share, .. } = facts.climate else {
        return Air::default();
    };
    let radius_m = facts.radius_m;
    let scale_height_m =
        (PER_KELVIN * mean_k / facts.gravity_m_s2).clamp(0.001 * radius_m, 0.004 * radius_m);
    // No air is drawn so thick that it hides the ground.
    let thickness = 1.6 * pressure_bar.sqrt() / (pressure_bar.sqrt() + 1.0);
    // With no seas to wash it, it is full of the ground's dust, or of a giant's own haze.
    let dust = (palette.mean() / palette.mean().max_element()).as_dvec3() * 0.2;
    let gas = if sea_share > 0.01 { GAS } else { GAS.lerp(dust, 0.7) };
    let per_m = thickness / scale_height_m;
    Air { gas_per_m: gas * per_m, haze_per_m: 0.015 * per_m, scale_height_m }
}
