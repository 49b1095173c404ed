//! Some of a ship's parts that move as one: what is left of the ship, or a piece of its debris.
//! Both are drawn by the same code from the same objects.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use twinpass_frame::{Burns, Material};
use twinpass_scene::Object;
use twinpass_scene::ship::Ship;

use super::wounds::{Wound, wounds};
use crate::{DebrisState, ShipState};

/// How long a scorch glows.
const EMBER_TICKS: f32 = 240.0;
/// How much of a ship soot covers as it catches fire, and after `SOOT_TICKS` of burning.
const SOOT: [f32; 2] = [0.1, 0.6];
const SOOT_TICKS: f32 = 300.0;

pub(super) struct Body<'a> {
    pub ship: &'a Ship,
    pub world_from_ship: DAffine3,
    pub velocity_m_s: DVec3,
    /// Whether it has each of the ship's parts.
    pub has: Vec<bool>,
    /// Whether the engines that it has are alight.
    pub powered: bool,
    /// The newest first.
    pub wounds: Vec<Wound>,
    soot: f32,
}

impl<'a> Body<'a> {
    /// What is left of a ship at `tick`.
    pub fn ship(ship: &'a Ship, state: &ShipState, tick: u64) -> Self {
        let has = Vec::from_iter(state.parts.iter().map(|part| part.lost_at.is_none()));
        Self {
            ship,
            world_from_ship: state.world_from_ship,
            velocity_m_s: state.velocity_m_s,
            powered: state.wrecked_at.is_none(),
            wounds: wounds(ship, &has, |part| Some(tick - state.parts[part].lost_at?)),
            has,
            soot: soot(state, tick),
        }
    }

    /// A piece at `tick`. It keeps the soot that its `source` had when it left.
    pub fn debris(ship: &'a Ship, state: &DebrisState, source: &ShipState, tick: u64) -> Self {
        let mut has = vec![false; ship.parts.len()];
        state.parts.iter().for_each(|&part| has[part] = true);
        // A source that has entered again has forgotten the piece's older wounds, now cold.
        let lost_at = |part: usize| {
            let earlier = source.parts[part].lost_at.filter(|&it| it <= state.born_at);
            if has[part] { Some(state.born_at) } else { earlier }
        };
        Self {
            ship,
            world_from_ship: state.world_from_ship,
            velocity_m_s: state.velocity_m_s,
            powered: false,
            wounds: wounds(ship, &has, |part| Some(tick - lost_at(part)?)),
            has,
            soot: soot(source, state.born_at),
        }
    }

    /// Its parts' own meshes and levels, in their own paint and what fire has done to that.
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        let parts = self.ship.parts.iter().enumerate().filter(|&(number, _)| self.has[number]);
        parts.flat_map(move |(number, part)| {
            part.objects.iter().map(move |object| Object {
                world_from_model: self.world_from_ship * object.world_from_model,
                material: self.paint(number, object),
                ..object.clone()
            })
        })
    }

    /// A point of the ship's space, in the world.
    pub fn place(&self, point: DVec3) -> DVec3 {
        self.world_from_ship.transform_point3(point)
    }

    fn paint(&self, part: usize, object: &Object) -> Arc<Material> {
        let own = &object.material;
        let is_out = !self.powered && self.ship.engines.iter().any(|engine| engine.part == part);
        // A part that was cut from a closed skin is open where it was cut, and shows its inside.
        // That waits a tick, so that the break itself changes no pixel's depth.
        let is_open = self.wounds.iter().any(|it| it.part == part && it.age_ticks != Some(0));
        let burnt = Material {
            emission: if is_out { [0.0; 3] } else { own.emission },
            double_sided: own.double_sided || is_open,
            burns: self.burns(part, object.world_from_model),
            ..Material::clone(own)
        };
        let changes = |it: &Material| (it.emission, it.double_sided, it.burns);
        if changes(&burnt) == changes(own) { own.clone() } else { Arc::new(burnt) }
    }

    /// The newest wounds that reach `part`, in the space of one of its objects.
    fn burns(&self, part: usize, ship_from_model: DAffine3) -> Burns {
        let mut burns = Burns { soot: self.soot, ..Burns::default() };
        let scale = libm::cbrt(ship_from_model.matrix3.determinant().abs());
        let near = self.wounds.iter().filter(|it| it.reaches(&self.ship.parts[part]));
        for (scorch, wound) in burns.scorches.iter_mut().zip(near) {
            let centre = ship_from_model.inverse().transform_point3(wound.centre);
            let sphere = centre.extend(wound.radius_m / scale).as_vec4();
            // An object that is scaled flat has no inverse, and goes unmarked.
            if sphere.is_finite() {
                let embers = wound.age_ticks.map_or(0.0, |age| 1.0 - age as f32 / EMBER_TICKS);
                (*scorch, burns.embers) = (sphere.to_array(), burns.embers.max(embers));
            }
        }
        burns
    }
}

/// How much of a ship soot had covered by `tick`.
fn soot(state: &ShipState, tick: u64) -> f32 {
    let burnt_ticks = state.burning_since.and_then(|since| tick.checked_sub(since));
    let share = |ticks: u64| (ticks as f32 / SOOT_TICKS).min(1.0);
    burnt_ticks.map_or(0.0, |ticks| SOOT[0] + (SOOT[1] - SOOT[0]) * share(ticks))
}
