//! Fire and smoke. No particle is stored: each puff is worked out from the tick that it was given
//! off at, and from where its source is now and how that moves.

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::body::Body;
use super::effects::{Effects, streak};
use super::sprites::{JET, PUFF, Tint};
use super::wounds::bounds;
use crate::{Chance, ShipState, TICK_S};

/// A plume gives off a puff this often, and each lasts this long.
const PUFF_PERIOD_TICKS: u64 = 3;
const PUFF_TICKS: u64 = 42;
/// The share of its source's speed that a puff falls behind at. The wake carries it the rest.
const LAG: f64 = 0.4;
/// How long a piece of debris burns.
const DEBRIS_FIRE_TICKS: u64 = 150;
const BURST_TICKS: u64 = 20;
const BURST_PUFFS: u32 = 5;
const BURST_SPARKS: u32 = 14;
const SMOKE_ALBEDO: f32 = 0.1;
/// The radiance of a flame at its hottest, and as it dies.
const HOT: Vec3 = Vec3::new(9.0, 3.4, 0.6);
const COOL: Vec3 = Vec3::new(2.6, 0.3, 0.02);

/// Something on fire.
#[derive(Clone, Copy)]
struct Source {
    position: DVec3,
    velocity_m_s: DVec3,
    radius_m: f64,
    age_ticks: u64,
}

impl Effects<'_> {
    /// A piece bursts into flame where it broke away, and trails smoke for a while.
    pub fn debris(&mut self, body: &Body) {
        let Some(wound) = body.wounds.first() else { return };
        let Some(age_ticks) = wound.age_ticks else { return };
        let source = Source::on(body, wound.centre, 0.35 * wound.radius_m, age_ticks);
        self.burst(Source { radius_m: 0.6 * wound.radius_m, ..source });
        self.plume(source, DEBRIS_FIRE_TICKS);
    }

    /// A ship burns at its largest wound, or else amidships, and blows up as it is wrecked.
    pub(super) fn blaze(&mut self, body: &Body, state: &ShipState) {
        let hull = bounds(&body.ship.parts[0]);
        let size_m = hull.half_size().length();
        if let Some(since) = state.burning_since {
            let largest = body.wounds.iter().max_by(|a, b| a.radius_m.total_cmp(&b.radius_m));
            let seat = largest.map_or(hull.centre(), |wound| wound.centre);
            self.plume(Source::on(body, seat, 0.16 * size_m, self.tick - since), u64::MAX);
        }
        if let Some(since) = state.wrecked_at {
            self.burst(Source::on(body, hull.centre(), 0.6 * size_m, self.tick - since));
        }
    }

    /// Flames that turn to smoke, from a source that goes out after `lasts_ticks`.
    fn plume(&mut self, source: Source, lasts_ticks: u64) {
        let Source { position, velocity_m_s, radius_m, age_ticks } = source;
        let given_off = age_ticks.saturating_sub(PUFF_TICKS - 1)..=age_ticks.min(lasts_ticks);
        for born in given_off.filter(|born| born % PUFF_PERIOD_TICKS == 0) {
            let (mut chance, ticks) = (self.chance(source, born), (age_ticks - born) as f64);
            let spent = ticks / PUFF_TICKS as f64;
            let drift = (self.up * 2.5 + chance.direction()) * radius_m * spent;
            let centre = position - velocity_m_s * (LAG * ticks * TICK_S) + drift;
            let tint = self.tint(1.0 - 4.0 * spent, 0.9 * (1.0 - spent));
            self.puff(&mut chance, centre, radius_m * (1.0 + 2.2 * spent), tint);
        }
        if age_ticks <= lasts_ticks {
            self.light(position, HOT, radius_m);
        }
    }

    /// A ball of fire that swells and cools, and the sparks that it throws.
    fn burst(&mut self, source: Source) {
        let Source { position, radius_m, age_ticks, .. } = source;
        if age_ticks >= BURST_TICKS {
            return;
        }
        let mut chance = self.chance(source, u64::MAX);
        let spent = (age_ticks + 1) as f64 / (BURST_TICKS + 1) as f64;
        let (reach_m, left) = (radius_m * (0.4 + 1.2 * spent.sqrt()), 1.0 - spent);
        for _ in 0..BURST_PUFFS {
            let centre = position + chance.direction() * 0.7 * reach_m;
            let tint = self.tint(left * chance.within(0.6..1.1), left);
            self.puff(&mut chance, centre, reach_m, tint);
        }
        for _ in 0..BURST_SPARKS {
            let flown = chance.direction() * radius_m * chance.within(3.0..7.0) * spent.sqrt();
            let place = streak(position + flown, flown, 0.05 * radius_m, 0.6 * flown.length());
            self.scene.objects.push(JET.object(place, Tint::glowing(HOT * 2.0, left as f32)));
        }
        self.light(position, HOT * left as f32, reach_m);
    }

    fn puff(&mut self, chance: &mut Chance, centre: DVec3, radius_m: f64, tint: Tint) {
        let turn = DQuat::from_axis_angle(chance.direction(), chance.within(1.0..3.0));
        let scale = DVec3::splat(radius_m * chance.within(0.85..1.15));
        let place = DAffine3::from_scale_rotation_translation(scale, turn, centre);
        self.scene.objects.push(PUFF.object(place, tint));
    }

    /// Flame at a `heat` of 1, and at 0, smoke in the scene's daylight.
    fn tint(&self, heat: f64, opacity: f64) -> Tint {
        let (daylight, heat) = (&self.scene.daylight, heat.clamp(0.0, 1.0) as f32);
        // A ball catches a quarter of the sun that falls on its area, and scatters it all round.
        let sun = Vec3::from(daylight.sun_colour) / (4.0 * std::f32::consts::PI);
        Tint {
            colour: (Vec3::from(daylight.horizon_colour) + sun) * SMOKE_ALBEDO,
            glow: COOL.lerp(HOT, heat * heat) * heat * heat,
            opacity: opacity as f32,
        }
    }

    /// The same numbers at every tick for one `draw` of one source.
    fn chance(&self, source: Source, draw: u64) -> Chance {
        let lit_at = self.tick - source.age_ticks;
        Chance::new(source.radius_m.to_bits() ^ lit_at.rotate_left(32) ^ draw)
    }
}

impl Source {
    /// At a `point` of the ship's space.
    fn on(body: &Body, point: DVec3, radius_m: f64, age_ticks: u64) -> Self {
        Self { position: body.place(point), velocity_m_s: body.velocity_m_s, radius_m, age_ticks }
    }
}
