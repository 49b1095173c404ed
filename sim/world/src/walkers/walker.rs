//! One walker: what it means to do, and how it gets there.
//!
//! It only ever moves the way that it faces, and its clip advances only as it does. That is what
//! keeps its feet from slipping.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use twinpass_scene::crowd::Member;

use super::steering::best_way;
use super::throng::Neighbour;
use super::{radius_m, somewhere};
use crate::{Band, Chance, Gait, TICK_S};

/// A crash within this distance starts a walker running.
const ALARM_M: f64 = 60.0;
const REST_S: Range<f64> = 1.5..6.0;
/// After this, it rests whether or not it has arrived.
const STROLL_S: Range<f64> = 8.0..20.0;
const FLIGHT_S: Range<f64> = 3.0..6.0;
/// How fast each plays its clips, and so moves, so that no two keep in step.
const PACES: Range<f64> = 0.88..1.12;
/// It sets off at this share of its pace, and slows to it before it stops.
const LEAST_EFFORT: f64 = 0.4;
/// How long it would take to reach its pace from nothing.
const EASE_S: f64 = 0.6;
const TURN_RAD_S: f64 = 3.5;
/// In flight, or at under half its pace.
const SHARP_TURN_RAD_S: f64 = 7.0;
/// It gives an errand up once it has been stopped for this long.
const PATIENCE_TICKS: u8 = 45;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Walker {
    /// Along X and Z, from the middle of its band's rectangle.
    pub place: DVec2,
    /// From +Z towards +X.
    pub heading_rad: f64,
    pub errand: Errand,
    pub stride: Stride,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Errand {
    doing: Doing,
    goal: DVec2,
    /// The tick at which it is over.
    until: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Doing {
    Resting,
    Strolling,
    Fleeing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stride {
    /// The share of its clip that it has played.
    phase: f64,
    pace: f64,
    /// The share of its pace that it goes at.
    effort: f64,
    /// Whether its last step passed the start or the middle of the clip, where it may stop.
    may_stop: bool,
    stopped_ticks: u8,
}

impl Walker {
    /// One that is part of the way through a stroll or a rest.
    pub fn new(place: DVec2, band: &Band, chance: &mut Chance) -> Self {
        let errand = if chance.one_in(4) {
            Errand::new(Doing::Resting, place, 0, chance.within(0.0..REST_S.end))
        } else {
            Errand::new(Doing::Strolling, somewhere(band, chance), 0, chance.within(STROLL_S))
        };
        let (phase, pace) = (chance.unit(), chance.within(PACES));
        let stride = Stride { phase, pace, effort: 1.0, may_stop: false, stopped_ticks: 0 };
        Self { place, heading_rad: chance.within(-PI..PI), errand, stride }
    }

    /// Takes up a new errand, if it is time to. `crashes` are from the middle of its rectangle.
    pub fn decide(
        &mut self,
        band: &Band,
        tick: u64,
        chance: &mut Chance,
        crashes: impl Iterator<Item = DVec3>,
    ) {
        let offsets = crashes.map(|crash| self.position() - crash);
        let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length()));
        let (doing, goal, lasting_s) = match nearest.filter(|it| it.length() < ALARM_M) {
            Some(away) => {
                let refuge = self.place + away.xz().normalize_or(self.forward()) * ALARM_M;
                (Doing::Fleeing, refuge.clamp(-band.half_size_m, band.half_size_m), FLIGHT_S)
            }
            None if !self.is_done(band, tick) => return,
            None if self.gait(band).is_some() => (Doing::Resting, self.place, REST_S),
            None => (Doing::Strolling, somewhere(band, chance), STROLL_S),
        };
        // From a walk to a run, the same foot stays in front.
        if self.errand.doing == Doing::Resting || doing == Doing::Resting {
            self.stride.phase = 0.0;
        }
        let speed_m_s = self.speed_m_s(band);
        self.errand = Errand::new(doing, goal, tick, chance.within(lasting_s));
        let share = |gait: Gait| speed_m_s / (gait.speed_m_s * self.stride.pace);
        let effort = self.gait(band).map_or(1.0, share).clamp(LEAST_EFFORT, 1.0);
        self.stride = Stride { effort, may_stop: false, stopped_ticks: 0, ..self.stride };
    }

    /// Turns, and takes a tick's step unless that would crowd a neighbour or leave the rectangle.
    pub fn walk(&mut self, band: &Band, tick: u64, neighbours: &[Neighbour]) {
        if self.errand.doing != Doing::Resting {
            self.ease(band, tick);
            self.turn_towards(self.way(band, neighbours));
            let step = self.forward() * (self.speed_m_s(band) * TICK_S);
            let crowds =
                |it: &Neighbour| it.offset.distance(step) < it.contact_m.min(it.offset.length());
            if neighbours.iter().any(crowds) || !is_inside(self.place + step, band) {
                self.stride.stopped_ticks = self.stride.stopped_ticks.saturating_add(1);
                self.stride.effort = LEAST_EFFORT;
                return;
            }
            self.place += step;
        }
        let Stride { phase: before, pace, effort, .. } = self.stride;
        let after = before + pace * effort * TICK_S / self.duration_s(band).max(TICK_S);
        let may_stop = (after * 2.0).floor() != (before * 2.0).floor();
        self.stride = Stride { phase: after.fract(), may_stop, stopped_ticks: 0, ..self.stride };
    }

    /// From the middle of its band's rectangle.
    pub fn position(&self) -> DVec3 {
        DVec3::new(self.place.x, 0.0, self.place.y)
    }

    pub fn rotation(&self) -> DQuat {
        DQuat::from_rotation_y(self.heading_rad)
    }

    /// Its clip, and how far into that it is.
    pub fn cue(&self, band: &Band) -> (usize, f64) {
        (self.clip(band), self.stride.phase * self.duration_s(band))
    }

    /// It, held in its pose.
    pub fn member(&self, band: &Band) -> Member {
        let (clip, start_s) = self.cue(band);
        let world_from_model =
            DAffine3::from_rotation_translation(self.rotation(), band.centre + self.position());
        Member { world_from_model, clip, start_s, rate: 0.0 }
    }

    /// What no walker of this band could have come to, if anything.
    pub fn flaw(&self, band: &Band) -> Option<&'static str> {
        let Stride { phase, pace, effort, .. } = self.stride;
        let has_pace =
            (PACES.start..=PACES.end).contains(&pace) && (LEAST_EFFORT..=1.0).contains(&effort);
        if !is_inside(self.place, band) || !is_inside(self.errand.goal, band) {
            Some("is outside its rectangle, or bound there")
        } else if !(-PI..=PI).contains(&self.heading_rad) {
            Some("has no heading")
        } else if !(0.0..1.0).contains(&phase) || !has_pace {
            Some("is out of its stride")
        } else {
            None
        }
    }

    fn is_done(&self, band: &Band, tick: u64) -> bool {
        let Stride { effort, may_stop, stopped_ticks, .. } = self.stride;
        let has_slowed = self.gait(band).is_none() || may_stop && effort <= LEAST_EFFORT;
        stopped_ticks >= PATIENCE_TICKS || has_slowed && tick >= self.errand.until
    }

    /// Gathers speed, or sheds it once its errand is over. Getting near the goal ends that early.
    fn ease(&mut self, band: &Band, tick: u64) {
        if self.place.distance(self.errand.goal) <= self.speed_m_s(band) * self.duration_s(band) {
            self.errand.until = self.errand.until.min(tick);
        }
        let change = if tick < self.errand.until { TICK_S } else { -TICK_S } / EASE_S;
        self.stride.effort = (self.stride.effort + change).clamp(LEAST_EFFORT, 1.0);
    }

    /// Along its heading, at its present effort.
    fn speed_m_s(&self, band: &Band) -> f64 {
        self.gait(band).map_or(0.0, |gait| gait.speed_m_s * self.stride.pace * self.stride.effort)
    }

    /// Towards its goal, but round whoever is in the way.
    fn way(&self, band: &Band, neighbours: &[Neighbour]) -> DVec2 {
        let straight = (self.errand.goal - self.place).normalize_or(self.forward());
        let ahead_m = radius_m(band);
        let is_open = |way: DVec2| is_inside(self.place + way * ahead_m, band);
        best_way(self.forward(), straight, neighbours, is_open)
    }

    fn turn_towards(&mut self, way: DVec2) {
        let is_sharp = self.errand.doing == Doing::Fleeing || self.stride.effort <= 0.5;
        let most_rad = TICK_S * if is_sharp { SHARP_TURN_RAD_S } else { TURN_RAD_S };
        let wanted_rad = wrapped(libm::atan2(way.x, way.y) - self.heading_rad);
        self.heading_rad = wrapped(self.heading_rad + wanted_rad.clamp(-most_rad, most_rad));
    }

    fn forward(&self) -> DVec2 {
        libm::sincos(self.heading_rad).into()
    }

    /// `None` at rest.
    fn gait(&self, band: &Band) -> Option<Gait> {
        match self.errand.doing {
            Doing::Resting => None,
            Doing::Strolling => Some(band.walk),
            Doing::Fleeing => Some(band.run.unwrap_or(band.walk)),
        }
    }

    fn clip(&self, band: &Band) -> usize {
        self.gait(band).map_or(band.idle_clip, |gait| gait.clip)
    }

    fn duration_s(&self, band: &Band) -> f64 {
        band.character.reel.clips[self.clip(band)].duration_s
    }
}

impl Errand {
    fn new(doing: Doing, goal: DVec2, tick: u64, lasting_s: f64) -> Self {
        Self { doing, goal, until: tick.saturating_add((lasting_s / TICK_S) as u64) }
    }
}

fn is_inside(place: DVec2, band: &Band) -> bool {
    place.abs().cmple(band.half_size_m).all()
}

/// The same angle, within half a turn of zero.
fn wrapped(angle_rad: f64) -> f64 {
    libm::remainder(angle_rad, TAU)
}
