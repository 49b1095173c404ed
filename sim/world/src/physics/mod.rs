//! Moves rigid bodies by one tick.
//!
//! Rapier keeps nothing from one tick to the next. The hulls that may touch something are put in
//! a new rapier world, stepped once and read back. The other bodies only drift, or slide on a flat
//! floor. So a match's whole state is a few plain numbers for each body: all of it is hashed, and
//! all of it is restored.

mod body;
mod floor;
mod ground;
mod huddle;
mod hull;
mod obstacles;
mod sieve;
mod solver;

use glam::DVec3;

pub use self::body::{Body, Bulk, Pose, Solid};
pub use self::ground::Ground;
use self::huddle::Huddle;
pub use self::hull::{Ball, Entry, Hull, Path, Plane};
pub use self::obstacles::Obstacles;
pub use self::sieve::Sieve;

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

/// Of torn metal, on anything.
const SCRAP_FRICTION: f32 = 0.9;

/// Moves each mover by its velocity, as far as the ground, obstacles and the others allow. Debris comes last.
pub fn advance(
    movers: &mut [Mover],
    obstacles: &Obstacles,
    ground: Option<&Ground>,
) -> Vec<Option<Contact>> {
    let grounded = Vec::from_iter(movers.iter_mut().map(|it| ground?.support(it.body, it.role)));
    let huddle = Huddle::gather(movers, obstacles);
    let mut contacts = vec![None; movers.len()];
    solver::solve(&huddle, movers, obstacles, &mut contacts);
    for (number, (Mover { body, role, .. }, contact)) in
        movers.iter_mut().zip(&mut contacts).enumerate()
    {
        if let Some(floor) = huddle.floors[number] {
            *contact = floor::slide(body, floor);
        } else if !body.is_at_rest() && !huddle.members.contains_key(&number) {
            body.drift();
        }
        *contact = contact.or(grounded[number]);
        if matches!(role, Role::Wreck | Role::Debris) {
            body.settle(contact.is_some_and(|it| it.with_obstacle));
        }
    }
    contacts
}
