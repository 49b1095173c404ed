//! Scrap that tumbles on one flat face, far from its edges; and any body on a planet's ground.
//!
//! Nearly all of a battle's contacts are of this kind, and only a hull's corners can make them. So
//! they are solved here, by sequential impulses on a body of unit mass, at a small share of the
//! cost of building the body in rapier.

use glam::{DMat3, DVec3};

use super::{Body, Contact, Plane, Pose, Role, SCRAP_FRICTION};
use crate::TICK_S;

/// Each pass takes in the corner that would sink furthest. Three hold a body up.
const MOST_PASSES: usize = 6;
/// A corner that would sink by less than this is left alone.
pub const SLOP_M: f64 = 2e-4;

/// Moves a body by one tick, and keeps it above the floor.
pub fn slide(body: &mut Body, floor: Plane) -> Option<Contact> {
    let touch = hold_up(body, low_corners(body, floor), floor.normal, Role::Debris);
    body.drift();
    let (Corner { part, arm, normal, .. }, jolt_m_s) = touch?;
    let point = floor.project(body.centre() + arm);
    Some(Contact { part, point, normal, jolt_m_s, with_obstacle: true })
}

/// Changes a body's velocity and spin so that none of these corners will end the tick under its
/// floor. Gives the one that was stopped first, and the change in speed along its floor's normal.
pub fn hold_up(
    body: &mut Body,
    mut corners: Vec<Corner>,
    up: DVec3,
    role: Role,
) -> Option<(Corner, f64)> {
    // What the last tick's impulses left undone is mended by lifting it, which gives it no speed.
    let sunk_m = corners.iter().map(|it| -it.height_m).fold(0.0, f64::max);
    corners.iter_mut().for_each(|it| it.height_m += sunk_m);
    body.pose.position += up * sunk_m;

    let (before_m_s, turn) = (body.velocity_m_s, DMat3::from_quat(body.pose.rotation));
    let (inverse_inertia, friction) = match role {
        Role::Flying { friction } => (DMat3::ZERO, friction),
        Role::Wreck | Role::Debris => {
            (turn * body.bulk.inverse_inertia * turn.transpose(), SCRAP_FRICTION)
        }
    };
    let mut touches: Vec<Touch> = Vec::new();
    for _ in 0..MOST_PASSES {
        let Some(corner) = sinking(&corners, body) else { break };
        if touches.iter().all(|it| it.corner.arm != corner.arm) {
            touches.push(Touch { corner, push_m_s: 0.0, rub_m_s: DVec3::ZERO });
        }
        for touch in &mut touches {
            touch.solve(body, inverse_inertia, friction);
        }
    }
    body.restrain();
    let corner = touches.first()?.corner;
    Some((corner, (body.velocity_m_s - before_m_s).dot(corner.normal)))
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub part: usize,
    /// From the centre of mass.
    pub arm: DVec3,
    /// Above its floor.
    pub height_m: f64,
    /// Out of that floor.
    pub normal: DVec3,
}

/// The corners that may reach the floor in this tick. A blow on one can double another's speed.
fn low_corners(body: &Body, floor: Plane) -> Vec<Corner> {
    let fall_m = body.travel().dot(floor.normal).abs();
    let reach_m = 2.0 * (fall_m + body.swing_m()) + SLOP_M;
    let (Pose { position, rotation }, centre) = (body.pose, body.bulk.ball.centre);
    let (own_up, origin_m) = (rotation.conjugate() * floor.normal, floor.height_m(position));
    let mut corners = Vec::with_capacity(16);
    for (part, hull) in body.bulk.hulls() {
        for &corner in &hull.corners {
            let height_m = origin_m + own_up.dot(corner);
            if height_m < reach_m {
                corners.push(Corner {
                    part,
                    arm: rotation * (corner - centre),
                    height_m,
                    normal: floor.normal,
                });
            }
        }
    }
    corners
}

/// The corner that would end the tick furthest under the floor, if any would.
fn sinking(corners: &[Corner], body: &Body) -> Option<Corner> {
    let (mut lowest, mut least_m) = (None, -SLOP_M);
    for corner @ &Corner { normal, .. } in corners {
        let (rise_m, tilt) = (body.travel().dot(normal), normal.cross(body.spin_rad_s) * TICK_S);
        let height_m = corner.height_m + rise_m + tilt.dot(corner.arm);
        if height_m < least_m {
            (lowest, least_m) = (Some(corner), height_m);
        }
    }
    lowest.copied()
}

/// A corner on the floor, and the impulses that it has been given so far.
struct Touch {
    corner: Corner,
    /// Along the floor's normal.
    push_m_s: f64,
    /// Along the floor.
    rub_m_s: DVec3,
}

impl Touch {
    fn solve(&mut self, body: &mut Body, inverse_inertia: DMat3, friction: f32) {
        let Corner { arm, height_m, normal, .. } = self.corner;
        let velocity_m_s = |body: &Body| body.velocity_m_s + body.spin_rad_s.cross(arm);
        let inverse_mass =
            |along: DVec3| 1.0 + arm.cross(along).dot(inverse_inertia * arm.cross(along));
        let apply = |body: &mut Body, impulse: DVec3| {
            body.velocity_m_s += impulse;
            body.spin_rad_s += inverse_inertia * arm.cross(impulse);
        };

        // It may come down as far as the floor, and the floor never pulls.
        let excess_m_s = -velocity_m_s(body).dot(normal) - height_m / TICK_S;
        let push_m_s = (self.push_m_s + excess_m_s / inverse_mass(normal)).max(0.0);
        apply(body, normal * (push_m_s - self.push_m_s));

        let slip_m_s = velocity_m_s(body).reject_from_normalized(normal);
        let rub_m_s = self.rub_m_s - slip_m_s / inverse_mass(slip_m_s.normalize_or_zero());
        let rub_m_s = rub_m_s.clamp_length_max(push_m_s * f64::from(friction));
        apply(body, rub_m_s - self.rub_m_s);
        (self.push_m_s, self.rub_m_s) = (push_m_s, rub_m_s);
    }
}
