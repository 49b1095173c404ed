//! The one tree of joints that everybody has, and the two builds that it comes in.
//!
//! Bodies and clothes are modelled on the slim build, standing with its arms down and facing +Z,
//! with its left towards +X. The stout build stretches them.

use glam::{Vec3, vec3};
use twinpass_frame::uniforms::Influence;
use twinpass_scene::animation::{Node, influence};

use crate::kit::noise::ramp;

pub const HIPS: usize = 0;
pub const WAIST: usize = 1;
pub const CHEST: usize = 2;
pub const HEAD: usize = 3;
/// At the shoulders, and at the hips.
pub const CAPE: [usize; 2] = [4, 5];
/// For the left and the right: the shoulder, the elbow and the wrist.
pub const ARMS: [[usize; 3]; 2] = [[6, 7, 8], [9, 10, 11]];
/// For the left and the right: the hip, the knee and the ankle.
pub const LEGS: [[usize; 3]; 2] = [[12, 13, 14], [15, 16, 17]];
pub const JOINTS: usize = 18;

/// How far an arm and a leg hang from the middle.
pub const ARM_X_M: f32 = 0.245;
pub const LEG_X_M: f32 = 0.1;
/// The middle of the left fist.
pub const FIST: Vec3 = vec3(ARM_X_M, 0.845, 0.005);
/// The middle of the head, from its joint.
const SKULL: Vec3 = vec3(0.0, 0.14, 0.015);
const HIP_Y_M: f32 = 0.92;

/// Each joint's parent and its place.
const TREE: [(Option<usize>, Vec3); JOINTS] = [
    (None, vec3(0.0, 0.96, 0.0)),
    (Some(HIPS), vec3(0.0, 1.08, 0.0)),
    (Some(WAIST), vec3(0.0, 1.25, 0.0)),
    (Some(CHEST), vec3(0.0, 1.53, 0.0)),
    (Some(CHEST), vec3(0.0, 1.48, -0.1)),
    (Some(CAPE[0]), vec3(0.0, 0.95, -0.2)),
    (Some(CHEST), vec3(ARM_X_M, 1.42, 0.0)),
    (Some(6), vec3(ARM_X_M, 1.15, 0.0)),
    (Some(7), vec3(ARM_X_M, 0.91, 0.0)),
    (Some(CHEST), vec3(-ARM_X_M, 1.42, 0.0)),
    (Some(9), vec3(-ARM_X_M, 1.15, 0.0)),
    (Some(10), vec3(-ARM_X_M, 0.91, 0.0)),
    (Some(HIPS), vec3(LEG_X_M, HIP_Y_M, 0.0)),
    (Some(12), vec3(LEG_X_M, 0.51, 0.0)),
    (Some(13), vec3(LEG_X_M, 0.1, 0.0)),
    (Some(HIPS), vec3(-LEG_X_M, HIP_Y_M, 0.0)),
    (Some(15), vec3(-LEG_X_M, 0.51, 0.0)),
    (Some(16), vec3(-LEG_X_M, 0.1, 0.0)),
];

/// A set of proportions. Everybody of one build has the same skeleton and clips.
#[derive(Clone, Copy, PartialEq)]
pub struct Build {
    width: f32,
    depth: f32,
    legs: f32,
    head: f32,
    /// How far it leans forward, whatever it does.
    pub stoop_deg: f64,
}

impl Build {
    pub const SLIM: Self = Self { width: 1.0, depth: 1.0, legs: 1.0, head: 1.08, stoop_deg: 0.0 };
    pub const STOUT: Self = Self { width: 1.42, depth: 1.4, legs: 0.78, head: 1.3, stoop_deg: 9.0 };

    /// Where a point of the slim build's body is in this one.
    pub fn stretched(self, point: Vec3) -> Vec3 {
        let height_m = point.y + point.y.min(HIP_Y_M) * (self.legs - 1.0);
        vec3(point.x * self.width, height_m, point.z * self.depth)
    }

    /// Where a point is that was modelled about the middle of the head.
    pub fn on_head(self, point: Vec3) -> Vec3 {
        self.joint(HEAD) + (SKULL + point) * self.head - Vec3::Y * 0.12 * (self.head - 1.0)
    }

    pub fn joint(self, joint: usize) -> Vec3 {
        self.stretched(TREE[joint].1)
    }

    /// Its joints, at rest.
    pub fn nodes(self) -> Vec<Node> {
        let node = |joint: usize| {
            let parent = TREE[joint].0;
            let offset = self.joint(joint) - parent.map_or(Vec3::ZERO, |it| self.joint(it));
            Node::new(parent, offset.as_dvec3())
        };
        (0..JOINTS).map(node).collect()
    }
}

/// What a piece of a body or of its clothes moves with.
#[derive(Clone, Copy, PartialEq)]
pub enum Bind {
    Trunk,
    Head,
    /// The arm on its side.
    Arm,
    /// The leg on its side.
    Leg,
    /// The hips, and lower down both legs.
    Skirt,
    Cape,
}

impl Bind {
    /// The joints that a point of the slim build follows.
    pub fn influence(self, point: Vec3) -> Influence {
        let side = usize::from(point.x < 0.0);
        // Each joint of a chain takes over from the one before, across a band about its own height.
        let chain = |joints: &[usize], band_m: f32| {
            let mut weights = vec![(joints[0] as u32, 1.0)];
            for pair in joints.windows(2) {
                let [from_m, at_m] = [pair[0], pair[1]].map(|joint| TREE[joint].1.y);
                let band_m = band_m.copysign(at_m - from_m);
                let share = f64::from(ramp(at_m - band_m, at_m + band_m, point.y));
                weights.iter_mut().for_each(|(_, weight)| *weight *= 1.0 - share);
                weights.push((pair[1] as u32, share));
            }
            weights
        };
        influence(match self {
            Self::Trunk => chain(&[HIPS, WAIST, CHEST], 0.09),
            Self::Head => vec![(HEAD as u32, 1.0)],
            Self::Arm => chain(&ARMS[side], 0.045),
            Self::Leg => chain(&[&[HIPS][..], &LEGS[side]].concat(), 0.06),
            Self::Skirt => {
                let [low, left] =
                    [ramp(1.02, 0.74, point.y), ramp(-0.07, 0.07, point.x)].map(f64::from);
                let [[left_hip, ..], [right_hip, ..]] = LEGS.map(|leg| leg.map(|it| it as u32));
                vec![
                    (HIPS as u32, 1.0 - low),
                    (left_hip, low * left),
                    (right_hip, low * (1.0 - left)),
                ]
            }
            Self::Cape => chain(&CAPE, 0.2),
        })
    }
}
