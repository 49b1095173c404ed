//! Guns, and their swept rounds.

use glam::DVec3;

use super::World;
use super::state::{Round, State};
use crate::physics::{Body, Ground, Obstacles, Path, Pose, Sieve};
use crate::{Event, Hit, Struck, TICK_S, limits};

impl World {
    /// What a round of this ship's would hit first, if it flew from one point to the other with
    /// everything standing still. As a real round does, it passes through the shooter.
    pub fn hit_test(&self, shooter: usize, from: DVec3, to: DVec3) -> Option<Hit> {
        let anchor = self.scenario.stage.anchor;
        let path = Path { from: from - anchor, to: to - anchor };
        if !(to - from).length().is_finite() {
            return None;
        }
        let poses: Vec<_> = self.state.bodies().map(|body| body.pose).collect();
        let (time, struck) = self.targets(&poses).first_along(path, shooter)?;
        Some(Hit { struck, point: anchor + path.at(time) })
    }

    pub(super) fn fire_guns(&mut self) {
        let State { tick, ships, rounds, rounds_fired, events, .. } = &mut self.state;
        for (ship, (craft, spawn)) in ships.iter_mut().zip(&self.scenario.ships).enumerate() {
            if !craft.controls.fire || !craft.is_flying() {
                continue;
            }
            for (number, gun) in spawn.ship.guns.iter().enumerate() {
                let is_ready = craft.has(gun.part) && craft.loaded_at[number] <= *tick;
                if !is_ready || rounds.len() >= limits::ROUNDS {
                    continue;
                }
                craft.loaded_at[number] = *tick + u64::from(gun.reload_ticks);
                let (pose, speed_m_s) = (craft.body.pose, f64::from(gun.speed_m_s));
                let ticks = f64::from(gun.range_m) / (speed_m_s * TICK_S);
                rounds.push(Round {
                    id: *rounds_fired,
                    position: pose.to_world(gun.position.as_dvec3()),
                    velocity_m_s: craft.body.velocity_m_s + pose.nose() * speed_m_s,
                    shooter: ship as u16,
                    damage: gun.damage,
                    ticks_left: ticks.min(limits::ROUND_TICKS.into()),
                });
                *rounds_fired = rounds_fired.wrapping_add(1);
                events.push(Event::Fired { ship, gun: number });
            }
        }
    }

    /// Flies each round through the tick in which the bodies moved on from `before`.
    pub(super) fn sweep_rounds(&mut self, before: &[Pose]) {
        if self.state.rounds.is_empty() {
            return;
        }
        let mut rounds = std::mem::take(&mut self.state.rounds);
        let (targets, mut hits) = (self.targets(before), Vec::new());
        rounds.retain_mut(|round| {
            let path = Path::starting(round.position, round.velocity_m_s * TICK_S);
            let first = targets.first_along(path, round.shooter.into());
            if let Some((time, struck)) = first.filter(|&(time, _)| time <= round.ticks_left) {
                hits.push((
                    *round,
                    Hit { struck, point: self.scenario.stage.anchor + path.at(time) },
                ));
                return false;
            }
            (round.position, round.ticks_left) = (path.to, round.ticks_left - 1.0);
            round.ticks_left > 0.0
        });
        self.state.rounds = rounds;
        for (round, hit) in hits {
            if let Struck::Part { ship, part } = hit.struck {
                self.state.ships[ship].harm(part, round.damage);
            }
            self.state.events.push(Event::Hit { shooter: round.shooter.into(), hit });
        }
    }

    fn targets<'a>(&'a self, before: &'a [Pose]) -> Targets<'a> {
        let bodies: Vec<&Body> = self.state.bodies().collect();
        let boxes = bodies.iter().zip(before).map(|(body, before)| {
            let path = Path { from: before.to_world(body.bulk.ball.centre), to: body.centre() };
            path.bounds(body.radius_m())
        });
        let (sieve, ships) = (Sieve::new(boxes), self.state.ships.len());
        Targets {
            obstacles: &self.setup.obstacles,
            ground: self.setup.ground.as_ref(),
            bodies,
            before,
            ships,
            sieve,
        }
    }
}

/// All that a round can hit in one tick.
struct Targets<'a> {
    obstacles: &'a Obstacles,
    ground: Option<&'a Ground>,
    bodies: Vec<&'a Body>,
    /// Where each body started the tick.
    before: &'a [Pose],
    /// How many of the bodies are ships.
    ships: usize,
    sieve: Sieve,
}

impl Targets<'_> {
    /// When the path first touches something, and what.
    fn first_along(&self, path: Path, shooter: usize) -> Option<(f64, Struck)> {
        let times = [
            self.obstacles.first_along(path, 0.0).map(|it| it.time),
            self.ground.and_then(|it| it.first_along(path)),
        ];
        let mut first =
            times.into_iter().flatten().reduce(f64::min).map(|time| (time, Struck::Obstacle));
        self.sieve.overlapping(path.bounds(0.0), |number| {
            let (body, is_ship) = (self.bodies[number], number < self.ships);
            // As the body sees it, each tick's path starts where the last one's ended. So nothing
            // slips between them, however fast either moves.
            let seen =
                Path { from: self.before[number].to_own(path.from), to: body.pose.to_own(path.to) };
            if (is_ship && number == shooter) || !body.bulk.ball.meets(seen) {
                return;
            }
            for (part, hull) in body.bulk.hulls().filter(|(_, hull)| hull.is_beside(seen, 0.0)) {
                let Some(entry) = hull.entry(seen, 0.0) else { continue };
                if first.is_none_or(|(time, _)| entry.time < time) {
                    let struck =
                        if is_ship { Struck::Part { ship: number, part } } else { Struck::Debris };
                    first = Some((entry.time, struck));
                }
            }
        });
        first
    }
}
