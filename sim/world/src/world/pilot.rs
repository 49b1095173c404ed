//! Simple pilots. They work the same controls as a player.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use twinpass_scene::ship::Gun;

use super::World;
use super::state::Craft;
use crate::physics::{Ball, Body, Obstacles, Path};
use crate::{Arena, Chance, Controls, Pilot, Scenario, Spawn};

/// What a pilot remembers.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Mind {
    pub plan: Plan,
    /// When a hunter thinks again.
    pub until: u64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Plan {
    #[default]
    None,
    /// Go after this ship.
    Chase(u16),
    /// Fly this way, to get room for another pass.
    Extend(DVec3),
    /// Fly to this point of the patrol.
    Visit(u32),
}

/// A pilot moves the controls once in this many ticks, as a hand does. They take turns.
const REACTION_TICKS: u64 = 3;
const CHASE_TICKS: u64 = 300;
const EXTEND_TICKS: u64 = 60;
/// A hunter breaks off this long before it would ram its quarry, on top of its ship's response.
const BREAK_OFF_S: f64 = 0.5;
/// The rate of turn asked for by each radian that the nose is off.
const AIM_GAIN_PER_S: f64 = 5.0;

impl World {
    pub(super) fn run_pilots(&mut self) {
        let state = &mut self.state;
        for (ship, spawn) in self.scenario.ships.iter().enumerate() {
            let craft = &state.ships[ship];
            let is_due = (state.tick + ship as u64).is_multiple_of(REACTION_TICKS);
            if !is_due || craft.is_steered || !craft.is_flying() {
                continue;
            }
            let (scenario, obstacles) = (&*self.scenario, &self.setup.obstacles);
            let cockpit = Cockpit { scenario, obstacles, ships: &state.ships, spawn, craft };
            let (mind, controls) = match &spawn.pilot {
                Pilot::Player => continue,
                Pilot::Hunter => cockpit.hunt(state.tick, &mut state.chance),
                Pilot::Patrol(route) => cockpit.patrol(route),
                Pilot::Lander(_) => {
                    let throttle =
                        if craft.has_landed(spawn, scenario.stage.anchor) { 0 } else { 70 };
                    (craft.mind, Controls { throttle, ..Controls::default() })
                }
            };
            (state.ships[ship].mind, state.ships[ship].controls) = (mind, controls);
        }
    }
}

/// What one pilot sees.
struct Cockpit<'a> {
    scenario: &'a Scenario,
    obstacles: &'a Obstacles,
    ships: &'a [Craft],
    spawn: &'a Spawn,
    craft: &'a Craft,
}

/// Where a pilot wants the nose.
#[derive(Clone, Copy)]
struct Course {
    /// Of any length.
    direction: DVec3,
    /// How that direction is itself turning.
    drift_rad_s: DVec3,
    /// From 0 to 1.
    throttle: f64,
}

impl Course {
    fn along(direction: DVec3, throttle: f64) -> Self {
        Self { direction, drift_rad_s: DVec3::ZERO, throttle }
    }
}

impl Cockpit<'_> {
    fn hunt(&self, tick: u64, chance: &mut Chance) -> (Mind, Controls) {
        let mind = self.plan(tick, chance);
        let (course, fire) = match mind.plan {
            Plan::Chase(quarry) => {
                let quarry = &self.ships[usize::from(quarry)].body;
                (self.pursuit(quarry), self.is_in_sights(quarry))
            }
            Plan::Extend(direction) => (Course::along(direction, 0.8), false),
            Plan::None | Plan::Visit(_) => (Course::along(self.craft.body.pose.nose(), 0.5), false),
        };
        let course =
            self.way_clear(f64::INFINITY).or_else(|| self.way_back(course)).unwrap_or(course);
        (mind, Controls { fire, ..self.steer(course) })
    }

    fn patrol(&self, route: &[DVec3]) -> (Mind, Controls) {
        let body = &self.craft.body;
        let to = |point: u32| route[point as usize] - self.scenario.stage.anchor - body.centre();
        let mut point = if let Plan::Visit(point) = self.craft.mind.plan { point } else { 0 };
        // One that is inside the turning circle can only be passed, never reached.
        let is_passed = to(point).dot(body.velocity_m_s) < 0.0
            && to(point).length() < body.velocity_m_s.length() * self.radian_s();
        if is_passed || to(point).length() < 2.0 * body.radius_m() {
            point = (point + 1) % route.len() as u32;
        }
        // It keeps the speed that it entered at, unless that would get it nowhere.
        let throttle = self.spawn.speed_m_s / f64::from(self.spawn.ship.handling.top_speed_m_s);
        let course = Course::along(to(point), if throttle > 0.0 { throttle } else { 0.5 });
        let course = self.way_clear(to(point).length()).unwrap_or(course);
        let fire = self.enemies().any(|(_, enemy)| self.is_in_sights(enemy));
        (Mind { plan: Plan::Visit(point), until: 0 }, Controls { fire, ..self.steer(course) })
    }

    fn plan(&self, tick: u64, chance: &mut Chance) -> Mind {
        let (mind, body) = (self.craft.mind, &self.craft.body);
        if let Plan::Chase(quarry) = mind.plan
            && let quarry = &self.ships[usize::from(quarry)]
            && quarry.is_flying()
        {
            // Two that have circled each other for a whole chase would do so for ever.
            let is_stalemate = tick >= mind.until && self.ahead(&quarry.body) < 0.5;
            if is_stalemate || self.would_ram(&quarry.body) {
                let aside = chance.direction().reject_from_normalized(body.pose.nose());
                let plan = Plan::Extend(body.pose.nose() + aside.normalize_or_zero());
                return Mind { plan, until: tick + EXTEND_TICKS + chance.below(EXTEND_TICKS) };
            } else if tick < mind.until {
                return mind;
            }
        } else if matches!(mind.plan, Plan::Extend(_) | Plan::None) && tick < mind.until {
            return mind;
        }
        // The nearest enemy, where one behind counts as three times as far as one ahead.
        let cost =
            |enemy: &Body| enemy.centre().distance(body.centre()) * (2.0 - self.ahead(enemy));
        let costs = self.enemies().map(|(number, enemy)| (number, cost(enemy)));
        match costs.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((quarry, _)) => {
                let until = tick + CHASE_TICKS + chance.below(CHASE_TICKS);
                Mind { plan: Plan::Chase(quarry as u16), until }
            }
            None => Mind { plan: Plan::None, until: tick + EXTEND_TICKS },
        }
    }

    fn enemies(&self) -> impl Iterator<Item = (usize, &Body)> {
        let ships = self.ships.iter().zip(&self.scenario.ships).enumerate();
        ships
            .filter(|(_, (craft, spawn))| spawn.team != self.spawn.team && craft.is_flying())
            .map(|(number, (craft, _))| (number, &craft.body))
    }

    /// The cosine of the angle from the nose to another body.
    fn ahead(&self, other: &Body) -> f64 {
        let body = &self.craft.body;
        (other.centre() - body.centre()).normalize_or_zero().dot(body.pose.nose())
    }

    fn would_ram(&self, other: &Body) -> bool {
        let body = &self.craft.body;
        let time_s = BREAK_OFF_S + f64::from(self.spawn.ship.handling.response_s);
        let from = other.centre() - body.centre();
        let path = Path { from, to: from + (other.velocity_m_s - body.velocity_m_s) * time_s };
        let radius_m = 1.5 * (body.radius_m() + other.radius_m());
        Ball { centre: DVec3::ZERO, radius_m }.meets(path)
    }

    /// The gun that it aims by.
    fn gun(&self) -> Option<&Gun> {
        self.spawn.ship.guns.iter().find(|gun| self.craft.has(gun.part))
    }

    /// From the ship to where it must aim for a round to meet the other body.
    fn lead(&self, other: &Body) -> DVec3 {
        let body = &self.craft.body;
        let (offset, closing_m_s) =
            (other.centre() - body.centre(), other.velocity_m_s - body.velocity_m_s);
        let Some(gun) = self.gun() else { return offset };
        let refine =
            |lead: DVec3| offset + closing_m_s * (lead.length() / f64::from(gun.speed_m_s));
        refine(refine(offset))
    }

    fn is_in_sights(&self, other: &Body) -> bool {
        let (lead, nose) = (self.lead(other), self.craft.body.pose.nose());
        self.gun().is_some_and(|gun| (0.0..gun.range_m.into()).contains(&lead.dot(nose)))
            && lead.cross(nose).length() < other.radius_m()
    }

    fn pursuit(&self, quarry: &Body) -> Course {
        let (body, direction) = (&self.craft.body, self.lead(quarry));
        let crossing_m_s = quarry.velocity_m_s - body.velocity_m_s;
        let drift_rad_s = direction.cross(crossing_m_s) / direction.length_squared().max(1.0);
        // It slows to turn, and so as not to overtake.
        let is_far = direction.length() > 20.0 * quarry.radius_m();
        let throttle = if is_far && self.ahead(quarry) > 0.8 { 0.9 } else { 0.45 };
        Course { direction, drift_rad_s, throttle }
    }

    /// How long it takes to turn its flight by a radian.
    fn radian_s(&self) -> f64 {
        let turn_rad_s = self.craft.turn_rad_s(&self.spawn.ship).truncate().max_element();
        (1.0 / turn_rad_s + f64::from(self.spawn.ship.handling.response_s)).min(10.0)
    }

    /// The way round an obstacle that is ahead, and nearer than `reach_m`.
    fn way_clear(&self, reach_m: f64) -> Option<Course> {
        let body = &self.craft.body;
        let ahead = (body.velocity_m_s * 1.5 * self.radian_s()).clamp_length_max(reach_m);
        let path = Path { from: body.centre(), to: body.centre() + ahead };
        let entries = self.obstacles.along(path, 1.5 * body.radius_m()).map(|(_, entry)| entry);
        let first = entries
            .filter(|it| it.normal.dot(ahead) < 0.0)
            .min_by(|a, b| a.time.total_cmp(&b.time))?;
        // It goes round a wall, which may be of any height, and over a slope.
        let along = ahead.reject_from_normalized(first.normal);
        let along = if first.normal.y.abs() < 0.5 { along.with_y(0.0) } else { along };
        let along = along.normalize_or(first.normal.cross(DVec3::Y));
        Some(Course::along(along + 0.5 * first.normal, 0.4))
    }

    /// The way back into the arena, if this course would leave it.
    fn way_back(&self, course: Course) -> Option<Course> {
        let (Arena { centre, radius_m, half_height_m }, body) =
            (self.scenario.arena, &self.craft.body);
        let offset = body.centre() - (centre - self.scenario.stage.anchor);
        let soon = offset + body.velocity_m_s * self.radian_s();
        let direction = course.direction.normalize_or_zero();
        let level = soon.with_y(0.0);
        if level.length() > radius_m && direction.dot(level) > -0.3 * level.length() {
            Some(Course::along(-offset, 0.5))
        } else if soon.y.abs() > half_height_m && direction.y * soon.y.signum() > -0.1 {
            let level = direction.with_y(0.0).normalize_or(DVec3::X);
            Some(Course::along(level.with_y(-0.4 * soon.y.signum()), 0.5))
        } else {
            None
        }
    }

    fn steer(&self, course: Course) -> Controls {
        let body = &self.craft.body;
        let own = |vector: DVec3| body.pose.rotation.conjugate() * vector;
        let (aim, up) = (own(course.direction).normalize_or(DVec3::Z), own(DVec3::Y));
        let off_rad = libm::acos(aim.z.clamp(-1.0, 1.0));
        let axis = DVec3::Z.cross(aim).normalize_or(DVec3::NEG_X);
        // It banks into a wide turn, where it can pull up, and otherwise rolls level.
        let lift = up + 3.0 * off_rad.min(1.0) * axis.cross(DVec3::Z);
        let bank_rad = libm::atan2(-lift.x, lift.y);
        let wanted_rad_s =
            (axis * off_rad).with_z(bank_rad / 2.0) * AIM_GAIN_PER_S + own(course.drift_rad_s);
        // Overdoing the change makes up for the ship's slow response.
        let haste = 2.0 * AIM_GAIN_PER_S * f64::from(self.spawn.ship.handling.response_s);
        let asked_rad_s = wanted_rad_s + (wanted_rad_s - own(body.spin_rad_s)) * haste;
        let stick = asked_rad_s / self.craft.turn_rad_s(&self.spawn.ship).max(DVec3::splat(1e-6));
        let [pitch, yaw, roll] =
            [-stick.x, -stick.y, stick.z].map(|it| (it.clamp(-1.0, 1.0) * 100.0).round() as i8);
        let throttle = (course.throttle.min(1.0) * 100.0).round() as u8;
        Controls { throttle, pitch, yaw, roll, fire: false }
    }
}
