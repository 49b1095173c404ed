//! Where a flythrough's camera goes: along a target's own path, or on a tour of its cameras.

use std::f64::consts::{PI, TAU};
use std::fmt;
use std::ops::Range;

use glam::DVec3;
use twinpass_scene::{Camera, Shot};
use twinpass_world::{CameraPath, TICKS_PER_SECOND};

use crate::Error;
use crate::harness::takes::Cue;
use crate::harness::{Settings, Target};

/// From one camera of a tour to the next.
const LEG_TICKS: u64 = TICKS_PER_SECOND;
/// How long a camera follows a ship, if nothing in the scene says.
const LEAST_CHASE_TICKS: u64 = 2 * TICKS_PER_SECOND;
/// How far a lone camera swings to each side.
const SWING_RAD: f64 = PI / 9.0;
/// How far away a camera's subject is, in distances to its near plane: see `Camera::looking_at`.
const SUBJECT_NEARS: f64 = 100.0;

pub(super) enum Route {
    /// One of the scene's camera paths, which ends at this tick.
    Own { camera: usize, last_tick: u64 },
    /// Through at least two cameras.
    Tour(Vec<Camera>),
    /// A split screen, whose cameras stand still while the scene moves.
    Split { camera: usize },
}

impl Route {
    /// The camera of `--view`; or the first path that moves; or else every camera in turn.
    pub fn of(target: &Target, settings: &Settings) -> Result<Self, Error> {
        let chosen = Vec::from_iter(target.cues(settings)?.iter().map(|cue| cue.camera));
        let scenario = target.scenario();
        let paths = if target.is_played { &scenario.cameras[..] } else { &[] };
        let moves = |path: &&CameraPath| path.keys.len() > 1 || path.follows.is_some();
        let moving = chosen.iter().find_map(|&it| Some((it, paths.get(it).filter(moves)?)));
        if let Some((camera, CameraPath { keys, .. })) = moving {
            let last_tick = match &keys[..] {
                [_, .., last] => last.tick,
                _ => scenario.captures.iter().map(|it| it.tick).fold(LEAST_CHASE_TICKS, u64::max),
            };
            return Ok(Self::Own { camera, last_tick });
        }
        let opening = target.opening()?;
        let cameras = chosen.iter().filter_map(|&it| opening.cameras.get(it).copied());
        Ok(match Vec::from_iter(cameras) {
            none if none.is_empty() => Self::Split { camera: chosen[0] },
            lone if lone.len() == 1 => {
                Self::Tour([-SWING_RAD, 0.0, SWING_RAD].map(|it| swung(lone[0], it)).into())
            }
            cameras => Self::Tour(cameras),
        })
    }

    pub fn ticks(&self) -> Range<u64> {
        let last = match self {
            Self::Own { last_tick, .. } => *last_tick,
            Self::Tour(cameras) => (cameras.len() as u64 - 1) * LEG_TICKS,
            Self::Split { .. } => LEG_TICKS,
        };
        0..last + 1
    }

    pub fn cue(&self, tick: u64) -> Cue {
        match *self {
            Self::Own { camera, .. } | Self::Split { camera } => Cue { view: camera, tick, camera },
            Self::Tour(_) => Cue { view: 0, tick, camera: 0 },
        }
    }

    /// The shot of one of its cues, from where it has got to.
    pub fn shot(&self, cued: &Shot) -> Shot {
        let Self::Tour(cameras) = self else { return cued.clone() };
        let [earlier, now] =
            [1, 0].map(|ago| toured(cameras, cued.moment.tick.saturating_sub(ago)));
        Shot { cameras: vec![now], ..cued.clone() }.after(&[earlier])
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own { camera, .. } => write!(f, "the path of camera {camera}"),
            Self::Tour(cameras) => write!(f, "a tour of {} viewpoints", cameras.len()),
            Self::Split { camera } => write!(f, "the split screen of view {camera}"),
        }
    }
}

/// It eases from each camera to the next, and rests at the last.
fn toured(cameras: &[Camera], tick: u64) -> Camera {
    let leg = usize::try_from(tick / LEG_TICKS).unwrap_or(usize::MAX).min(cameras.len() - 1);
    let Some(&next) = cameras.get(leg + 1) else { return cameras[leg] };
    let share = (tick % LEG_TICKS) as f64 / LEG_TICKS as f64;
    between(cameras[leg], next, share * share * (3.0 - 2.0 * share))
}

/// The subject moves in a line, and the camera goes round it: a line between the cameras on
/// either side of a model would pass through the model.
fn between(from: Camera, to: Camera, share: f64) -> Camera {
    let mix = |a: f64, b: f64| a + (b - a) * share;
    let turn_rad = (heading_rad(to) - heading_rad(from) + PI).rem_euclid(TAU) - PI;
    let forward =
        direction(heading_rad(from) + turn_rad * share, mix(from.forward.y, to.forward.y));
    let near_m = mix(from.near_m, to.near_m);
    Camera {
        position: subject(from).lerp(subject(to), share) - forward * (near_m * SUBJECT_NEARS),
        forward,
        field_of_view_rad: mix(from.field_of_view_rad, to.field_of_view_rad),
        near_m,
    }
}

/// `camera`, carried round its subject on the level.
fn swung(camera: Camera, by_rad: f64) -> Camera {
    let forward = direction(heading_rad(camera) + by_rad, camera.forward.y);
    let position = subject(camera) - forward * (camera.near_m * SUBJECT_NEARS);
    Camera { position, forward, ..camera }
}

fn subject(camera: Camera) -> DVec3 {
    camera.position + camera.forward * (camera.near_m * SUBJECT_NEARS)
}

fn heading_rad(camera: Camera) -> f64 {
    libm::atan2(camera.forward.x, camera.forward.z)
}

/// Of unit length, with `rise` as its upward part.
fn direction(heading_rad: f64, rise: f64) -> DVec3 {
    let ((sine, cosine), level) = (libm::sincos(heading_rad), (1.0 - rise * rise).sqrt());
    DVec3::new(sine * level, rise, cosine * level)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tour_meets_each_camera_and_goes_the_short_way_round_their_subject() {
        let cameras = [[-1.0, 0.0, 7.0], [1.0, 0.0, 7.0], [-1.0, 0.0, -7.0]]
            .map(|it| Camera::looking_at(it.into(), DVec3::ZERO, 50.0));
        let at = |tick| toured(&cameras, tick).position;
        for (tick, camera) in [(0, 0), (60, 1), (120, 2), (u64::MAX, 2)] {
            assert!(at(tick).abs_diff_eq(cameras[camera].position, 1e-9), "{tick}");
        }
        let radius_m = 50_f64.sqrt();
        assert!(at(30).abs_diff_eq(DVec3::Z * radius_m, 1e-9));
        assert!((0..120).all(|tick| (at(tick).length() - radius_m).abs() < 1e-9));
    }
}
