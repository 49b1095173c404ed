//! Moves rigid bodies by one tick.
//!
//! Rapier keeps nothing from one tick to the next. The bodies that may touch something are put in
//! a new rapier world, stepped once and read back, and the rest only drift. So a match's whole
//! state is a few plain numbers for each body: all of it is hashed, and all of it is restored.

mod body;
mod hull;
mod lineup;
mod obstacles;
mod solver;

use glam::DVec3;
use rapier3d::parry::query::{ShapeCastOptions, cast_shapes};

pub use self::body::{Body, Bulk, Pose, Solid};
pub use self::hull::{Ball, Entry, Hull, Path};
pub use self::lineup::Lineup;
pub use self::obstacles::Obstacles;
use crate::TICK_S;

/// A body, and what decides how it collides.
pub struct Mover<'a> {
    pub body: &'a mut Body,
    pub role: Role,
    /// The ship that it is, or came from. Its pieces overlap at a break, so they never collide.
    pub ship: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Under control, so that a contact pushes it without spinning it.
    Flying {
        friction: f32,
    },
    Wreck,
    /// It passes through other debris.
    Debris,
}

/// The hardest touch that a mover had in a tick.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The mover's part that touched.
    pub part: usize,
    pub point: DVec3,
    /// Out of what was touched.
    pub normal: DVec3,
    /// The change in the mover's velocity along the normal.
    pub jolt_m_s: f64,
    pub with_obstacle: bool,
}

/// Things this near each other are given to rapier, which holds a flying ship a little closer.
const NEAR_M: f64 = 0.2;

/// Moves each mover by its velocity, as far as obstacles and the others allow.
pub fn advance(movers: &mut [Mover], obstacles: &Obstacles) -> Vec<Option<Contact>> {
    let meetings = meetings(movers);
    let mut contacts = vec![None; movers.len()];
    let mut crowded = Vec::new();
    for (number, mover) in movers.iter_mut().enumerate() {
        let body = &mut *mover.body;
        let is_near_obstacle =
            || obstacles.along(body.path(), body.radius_m() + NEAR_M).next().is_some();
        if meetings.as_flattened().contains(&number) || (!body.is_at_rest() && is_near_obstacle()) {
            crowded.push(number);
        } else if !body.is_at_rest() {
            body.drift();
            body.calm_ticks = 0;
        }
    }
    if !crowded.is_empty() {
        solver::solve(movers, &crowded, &meetings, obstacles, &mut contacts);
    }
    for number in crowded {
        let Mover { body, role, .. } = &mut movers[number];
        if !matches!(role, Role::Flying { .. }) {
            body.settle(contacts[number].is_some_and(|it| it.with_obstacle));
        }
    }
    contacts
}

/// The pairs of movers that touch in this tick.
fn meetings(movers: &[Mover]) -> Vec<[usize; 2]> {
    let boxes = movers.iter().map(|it| it.body.path().bounds(it.body.radius_m() + NEAR_M));
    Lineup::new(boxes).pairs().filter(|&[a, b]| meet(&movers[a], &movers[b])).collect()
}

/// Between two movers rapier predicts contacts, and would stop them for a near miss. So they are
/// swept against each other first.
fn meet(a: &Mover, b: &Mover) -> bool {
    let both_debris = a.role == Role::Debris && b.role == Role::Debris;
    if a.ship == b.ship || both_debris || (a.body.is_at_rest() && b.body.is_at_rest()) {
        return false;
    }
    let (a, b) = (&*a.body, &*b.body);
    let travel = (b.velocity_m_s - a.velocity_m_s) * TICK_S;
    let swing_m = |body: &Body| body.spin_rad_s.length() * TICK_S * body.radius_m();
    let margin_m = NEAR_M + swing_m(a) + swing_m(b);
    let balls_meet = |of_a: Ball, of_b: Ball| {
        let radius_m = of_a.radius_m + of_b.radius_m + margin_m;
        let from = b.pose.to_world(of_b.centre);
        Ball { centre: a.pose.to_world(of_a.centre), radius_m }
            .meets(Path { from, to: from + travel })
    };
    let hulls_meet = |of_a: &Hull, of_b: &Hull| {
        let [at_a, at_b] = [(a, of_a), (b, of_b)].map(|(body, hull)| {
            let position = body.pose.to_world(hull.ball.centre) - a.pose.position;
            solver::pose(position, body.pose.rotation)
        });
        let options = ShapeCastOptions {
            max_time_of_impact: 1.0,
            target_distance: margin_m as f32,
            stop_at_penetration: true,
            compute_impact_geometry_on_penetration: false,
        };
        // A cast needs a direction, even between two that fly side by side.
        let travel = if travel.length() < 1e-3 { DVec3::X * 1e-3 } else { travel }.as_vec3();
        let hit = cast_shapes(
            &at_a,
            glam::Vec3::ZERO,
            &*of_a.shape,
            &at_b,
            travel,
            &*of_b.shape,
            options,
        );
        matches!(hit, Ok(Some(_)))
    };
    balls_meet(a.bulk.ball, b.bulk.ball)
        && a.bulk.hulls().filter(|(_, it)| balls_meet(it.ball, b.bulk.ball)).any(|(_, of_a)| {
            b.bulk
                .hulls()
                .any(|(_, of_b)| balls_meet(of_a.ball, of_b.ball) && hulls_meet(of_a, of_b))
        })
}
