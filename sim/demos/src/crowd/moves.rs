//! What everybody can do. Angles are in degrees.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use twinpass_scene::animation::{Channel, Clip, Interpolation, Property};

use super::skeleton::{ARMS, Build, CAPE, CHEST, HEAD, HIPS, JOINTS, LEGS, WAIST};

/// The clips, in the order that rigs have them.
#[derive(Clone, Copy, PartialEq)]
pub enum Move {
    Idle,
    Walk,
    Run,
    Cheer,
    Fight,
    Shoot,
}

/// The keys of a clip that is given by a formula.
const KEYS: usize = 16;

pub fn clips(build: Build) -> Vec<Clip> {
    let cycle = |name, duration_s: f64, pose: fn(f64) -> Pose| {
        let turns = (0..=KEYS).map(|key| key as f64 / KEYS as f64);
        let keys = Vec::from_iter(turns.map(|turn| (turn * duration_s, pose(turn % 1.0))));
        clip(name, build, Interpolation::Linear, &keys)
    };
    vec![
        cycle("idle", 2.4, idle),
        cycle("walk", 1.1, walk),
        cycle("run", 0.7, run),
        cycle("cheer", 0.9, cheer),
        clip("fight", build, Interpolation::Cubic, &FIGHT),
        clip("shoot", build, Interpolation::Cubic, &SHOOT),
    ]
}

#[derive(Clone, Copy)]
struct Pose {
    /// Of the trunk: forwards, and to the left.
    lean: f64,
    twist: f64,
    /// Of the head: downwards, and to the left. It keeps to these whatever the trunk does.
    gaze: [f64; 2],
    /// How far the lower foot is off the ground.
    hop_m: f64,
    /// How far the cape streams out.
    cape: f64,
    /// The left and the right.
    arms: [Arm; 2],
    legs: [Leg; 2],
}

/// The upper arm forwards, outwards, and then round towards the middle; the elbow's bend; and how
/// far forwards what the hand holds is tilted from the trunk's line.
type Arm = [f64; 5];
/// The thigh forwards and outwards, the knee's bend, and how far the toes point down.
type Leg = [f64; 4];

const STAND: Pose = Pose {
    lean: 0.0,
    twist: 0.0,
    gaze: [0.0; 2],
    hop_m: 0.0,
    cape: 3.0,
    arms: [[4.0, 12.0, 8.0, 68.0, 0.0], [-4.0, 12.0, -8.0, 72.0, 8.0]],
    legs: [[9.0, 6.0, 10.0, 0.0], [-2.0, 6.0, 6.0, 0.0]],
};

const GUARD: Pose = Pose {
    lean: 8.0,
    twist: -14.0,
    cape: 8.0,
    arms: [[38.0, 14.0, 8.0, 62.0, -4.0], [8.0, 24.0, -8.0, 88.0, 22.0]],
    legs: [[38.0, 9.0, 42.0, 0.0], [-8.0, 11.0, 26.0, 0.0]],
    ..STAND
};

const WIND_UP: Pose = Pose {
    lean: -6.0,
    twist: -34.0,
    arms: [[52.0, 20.0, -10.0, 48.0, 4.0], [122.0, 22.0, -22.0, 62.0, -72.0]],
    legs: [[30.0, 9.0, 22.0, 0.0], [-2.0, 11.0, 34.0, 0.0]],
    ..GUARD
};

const BLOW: Pose = Pose {
    lean: 22.0,
    twist: 26.0,
    cape: 24.0,
    arms: [[-8.0, 26.0, -20.0, 88.0, -10.0], [78.0, 10.0, -12.0, 14.0, 48.0]],
    legs: [[54.0, 8.0, 56.0, 0.0], [-26.0, 10.0, 12.0, 12.0]],
    ..GUARD
};

const FOLLOW: Pose =
    Pose { lean: 26.0, twist: 34.0, arms: [BLOW.arms[0], [52.0, 4.0, 4.0, 16.0, 80.0]], ..BLOW };

const FIGHT: [(f64, Pose); 6] =
    [(0.0, GUARD), (0.45, WIND_UP), (0.6, WIND_UP), (0.8, BLOW), (1.0, FOLLOW), (1.4, GUARD)];

const NOCK: Pose = Pose {
    twist: -30.0,
    arms: [[58.0, 0.0, -12.0, 24.0, 14.0], [48.0, 0.0, 62.0, 46.0, 10.0]],
    legs: [[20.0, 9.0, 14.0, 0.0], [-12.0, 10.0, 8.0, 0.0]],
    ..STAND
};

const DRAW: Pose = Pose {
    lean: -10.0,
    twist: -62.0,
    gaze: [-20.0, 0.0],
    arms: [[108.0, 0.0, -58.0, 4.0, -20.0], [10.0, 84.0, 30.0, 142.0, -50.0]],
    ..NOCK
};

const LOOSE: Pose = Pose { arms: [DRAW.arms[0], [0.0, 80.0, 0.0, 112.0, -30.0]], ..DRAW };

const SHOOT: [(f64, Pose); 6] =
    [(0.0, NOCK), (0.6, DRAW), (1.3, DRAW), (1.4, LOOSE), (1.7, LOOSE), (2.1, NOCK)];

fn sine(turns: f64) -> f64 {
    libm::sin(turns * TAU)
}

fn idle(turn: f64) -> Pose {
    let (breath, sway) = (sine(2.0 * turn), sine(turn));
    let arms = STAND.arms.map(|[forwards, out, round, elbow, tilt]| {
        [forwards + 3.0 * sway, out + breath, round, elbow + 3.0 * breath, tilt + 2.0 * sway]
    });
    let gaze = [0.0, 24.0 * sine(turn + 0.15)];
    Pose { lean: 1.2 * breath, twist: 5.0 * sway, gaze, cape: 5.0 + 3.0 * sway, arms, ..STAND }
}

/// Walking, at an `effort` of 0, or running, at 1.
fn stride(turn: f64, effort: f64) -> Pose {
    let mix = |walking: f64, running: f64| walking + (running - walking) * effort;
    let leg = |turn: f64| {
        // The knee folds as the thigh swings forwards, and the toes push off behind.
        let (reach, fold) = (sine(turn), sine(turn + 0.31).max(0.0));
        let knee = mix(8.0, 24.0) + mix(56.0, 84.0) * fold * fold;
        let toes = mix(24.0, 60.0) * sine(turn + 0.42).max(-0.3);
        [mix(8.0, 16.0) + mix(25.0, 42.0) * reach, 3.0, knee, toes]
    };
    let swing = sine(turn);
    Pose {
        lean: mix(3.0, 15.0),
        twist: mix(6.0, 12.0) * swing,
        hop_m: mix(0.0, 0.11) * swing * swing,
        cape: mix(12.0, 34.0) + mix(4.0, 9.0) * sine(2.0 * turn),
        arms: [
            [mix(6.0, 22.0) - mix(10.0, 16.0) * swing, 13.0, 8.0, 72.0, mix(0.0, -10.0)],
            [
                mix(0.0, 16.0) + mix(14.0, 30.0) * swing,
                14.0,
                -6.0,
                74.0,
                mix(8.0, 24.0) - 8.0 * swing,
            ],
        ],
        legs: [leg(turn), leg(turn + 0.5)],
        ..STAND
    }
}

fn walk(turn: f64) -> Pose {
    stride(turn, 0.0)
}

fn run(turn: f64) -> Pose {
    stride(turn, 1.0)
}

fn cheer(turn: f64) -> Pose {
    let thrust = sine(turn);
    let crouch = (-thrust).max(0.0);
    let leg = [4.0 + 22.0 * crouch, 8.0, 8.0 + 42.0 * crouch, 24.0 * thrust.max(0.0)];
    Pose {
        lean: -3.0 - 6.0 * thrust,
        twist: 8.0,
        gaze: [-14.0 - 8.0 * thrust, 0.0],
        hop_m: 0.1 * thrust.max(0.0),
        cape: 14.0 + 8.0 * sine(turn + 0.3),
        arms: [
            [20.0 + 10.0 * thrust, 24.0, -22.0, 72.0, 4.0],
            [122.0 + 30.0 * thrust, -8.0, -26.0, 40.0 - 30.0 * thrust, -4.0],
        ],
        legs: [leg; 2],
    }
}

fn clip(name: &str, build: Build, how: Interpolation, keys: &[(f64, Pose)]) -> Clip {
    let times_s = Vec::from_iter(keys.iter().map(|&(time_s, _)| time_s));
    let turns = Vec::from_iter(keys.iter().map(|(_, pose)| pose.rotations(build)));
    let hips = keys.iter().map(|(_, pose)| pose.hips(build).to_array());
    let mut channels = vec![channel(HIPS, Property::Translation, how, &times_s, hips)];
    channels.extend((0..JOINTS).map(|joint| {
        channel(
            joint,
            Property::Rotation,
            how,
            &times_s,
            turns.iter().map(|it| it[joint].to_array()),
        )
    }));
    Clip { name: name.into(), channels }
}

/// A cubic channel comes to rest at each key.
fn channel<const N: usize>(
    joint: usize,
    property: Property,
    how: Interpolation,
    times_s: &[f64],
    keys: impl Iterator<Item = [f64; N]>,
) -> Channel {
    let sloped =
        |key| if how == Interpolation::Cubic { vec![[0.0; N], key, [0.0; N]] } else { vec![key] };
    Channel::new(joint, property, how, times_s, keys.flat_map(sloped))
}

impl Pose {
    /// Each joint's turn against its parent.
    fn rotations(&self, build: Build) -> [DQuat; JOINTS] {
        let about =
            |axis: DVec3| move |angle: f64| DQuat::from_axis_angle(axis, angle.to_radians());
        let [pitch, yaw, roll] = DVec3::AXES.map(about);
        let (lean, mut turns) = (self.lean + build.stoop_deg, [DQuat::IDENTITY; JOINTS]);
        turns[WAIST] = pitch(lean / 2.0) * yaw(self.twist / 2.0);
        turns[CHEST] = turns[WAIST];
        turns[HEAD] =
            (turns[WAIST] * turns[CHEST]).inverse() * yaw(self.gaze[1]) * pitch(self.gaze[0]);
        turns[CAPE[0]] = pitch((self.cape - lean / 2.0).max(0.0));
        turns[CAPE[1]] = pitch(self.cape * 0.6 - lean / 2.0);
        for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
            let ([shoulder, elbow, wrist], [forwards, out, round, bend, tilt]) =
                (ARMS[side], self.arms[side]);
            turns[shoulder] = yaw(-sign * round) * roll(sign * out) * pitch(-forwards);
            turns[elbow] = pitch(-bend);
            turns[wrist] = pitch(forwards + bend + tilt - 90.0 - build.stoop_deg);
            let ([hip, knee, ankle], [forwards, out, bend, toes]) = (LEGS[side], self.legs[side]);
            turns[hip] = roll(sign * out) * pitch(-forwards);
            turns[knee] = pitch(bend);
            turns[ankle] = pitch(forwards - bend + toes) * roll(-sign * out) * yaw(sign * 8.0);
        }
        turns
    }

    /// Where the hips must be for the lower foot to be at its height.
    fn hips(&self, build: Build) -> DVec3 {
        let [hip, knee, ankle] = LEGS[0].map(|joint| f64::from(build.joint(joint).y));
        let cosine = |angle: f64| libm::cos(angle.to_radians());
        let drop_m = self.legs.map(|[forwards, out, bend, toes]| {
            let tiptoe_m = 0.12 * libm::sin(toes.max(0.0).to_radians());
            ((hip - knee) * cosine(forwards) + (knee - ankle) * cosine(forwards - bend))
                * cosine(out)
                + tiptoe_m
        });
        build.joint(HIPS).as_dvec3()
            + DVec3::Y * (drop_m[0].max(drop_m[1]) - (hip - ankle) + self.hop_m)
    }
}
