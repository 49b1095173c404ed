//! One step of rapier, for the bodies that may touch something.

use std::collections::BTreeSet;

use glam::{DQuat, DVec3, Vec3};
use rapier3d::dynamics::{CoefficientCombineRule, RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::{ColliderBuilder, ColliderHandle, ContactPair, SolverFlags};
use rapier3d::math::Pose as RapierPose;
use rapier3d::pipeline::{ActiveHooks, PairFilterContext, PhysicsHooks, PhysicsWorld};

use super::{Contact, Hull, Mover, NEAR_M, Obstacles, Path, Role};
use crate::TICK_S;

/// A flying ship is held this far off a wall, so that it doesn't catch on the seams.
const SKIN_M: f32 = 0.1;
/// Of torn metal, on anything.
const SCRAP_FRICTION: f32 = 0.9;

/// Moves the `crowded` movers, among which only the `meetings` collide, and notes their contacts.
pub fn solve(
    movers: &mut [Mover],
    crowded: &[usize],
    meetings: &[[usize; 2]],
    obstacles: &Obstacles,
    contacts: &mut [Option<Contact>],
) {
    let mut solver = Solver::new(movers[crowded[0]].body.centre());
    let mut nearby = BTreeSet::new();
    let handles: Vec<_> = crowded
        .iter()
        .map(|&number| {
            // A contact may send it in any direction, and one with a faster body, further.
            let met = meetings.iter().filter(|it| it.contains(&number));
            let speed_m_s = |it: &usize| movers[*it].body.velocity_m_s.length();
            let fastest_m_s =
                met.clone().flatten().map(speed_m_s).fold(speed_m_s(&number), f64::max);
            let body = &movers[number].body;
            let here = Path { from: body.centre(), to: body.centre() };
            let reach_m = body.radius_m() + NEAR_M + fastest_m_s * TICK_S;
            nearby.extend(obstacles.along(here, reach_m).map(|(obstacle, _)| obstacle));
            solver.add_mover(number, &movers[number], met.count() > 0)
        })
        .collect();
    for obstacle in nearby {
        solver.add_obstacle(&obstacles.hulls[obstacle]);
    }
    solver.world.step_with_events(&Meetings(meetings), &());
    for (&number, handle) in crowded.iter().zip(handles) {
        contacts[number] = solver.read_back(handle, &mut movers[number]);
    }
}

pub fn pose(position: DVec3, rotation: DQuat) -> RapierPose {
    RapierPose::from_parts(position.as_vec3(), rotation.as_quat())
}

/// A body's `user_data` is its mover's number, and a collider's is its part's.
struct Solver {
    world: PhysicsWorld,
    /// Where rapier's origin is: in the fight, so that `f32` is precise there.
    origin: DVec3,
}

impl Solver {
    fn new(origin: DVec3) -> Self {
        let mut world = PhysicsWorld { gravity: Vec3::ZERO, ..PhysicsWorld::default() };
        let parameters = &mut world.integration_parameters;
        parameters.dt = TICK_S as f32;
        parameters.normalized_max_linear_velocity = f32::MAX;
        parameters.contact_recycling = false;
        Self { world, origin }
    }

    /// Rapier sweeps a fast body against obstacles by itself, but must be told to look ahead for
    /// other bodies.
    fn add_mover(&mut self, number: usize, mover: &Mover, meets_another: bool) -> RigidBodyHandle {
        let body = &mover.body;
        let builder = RigidBodyBuilder::dynamic()
            .user_data(number as u128)
            .pose(pose(body.pose.position - self.origin, body.pose.rotation))
            .linvel(body.velocity_m_s.as_vec3())
            .angvel(body.spin_rad_s.as_vec3())
            .additional_mass_properties(body.bulk.mass)
            .gyroscopic_forces_enabled(false)
            .soft_ccd_prediction(if meets_another { 1e3 } else { 0.0 });
        let (builder, friction, skin_m) = match mover.role {
            Role::Flying { friction } => (builder.lock_rotations(), friction, SKIN_M),
            Role::Wreck | Role::Debris => (builder, SCRAP_FRICTION, 0.0),
        };
        let handle = self.world.insert_body(builder);
        for (part, hull) in body.bulk.hulls() {
            let collider = collider(hull, DVec3::ZERO, friction)
                .user_data(part as u128)
                .contact_skin(skin_m)
                .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
            self.world.insert_collider(collider, Some(handle));
        }
        handle
    }

    fn add_obstacle(&mut self, hull: &Hull) {
        self.world.insert_collider(collider(hull, self.origin, f32::MAX), None);
    }

    fn read_back(&self, handle: RigidBodyHandle, mover: &mut Mover) -> Option<Contact> {
        let (moved, body) = (&self.world.bodies[handle], &mut *mover.body);
        let jolt_m_s = moved.linvel().as_dvec3() - body.velocity_m_s;
        body.place(self.origin + moved.center_of_mass().as_dvec3(), moved.rotation().as_dquat());
        body.velocity_m_s = moved.linvel().as_dvec3();
        body.spin_rad_s = moved.angvel().as_dvec3();

        let pairs = moved.colliders().iter().flat_map(|&own| {
            self.world.narrow_phase.contact_pairs_with(own).map(move |pair| (own, pair))
        });
        let (own, pair) =
            pairs.filter(|(_, pair)| pair.has_any_active_contact()).max_by(|a, b| {
                a.1.total_impulse_magnitude().total_cmp(&b.1.total_impulse_magnitude())
            })?;
        self.contact(own, pair, jolt_m_s)
    }

    fn contact(&self, own: ColliderHandle, pair: &ContactPair, jolt_m_s: DVec3) -> Option<Contact> {
        let (manifold, deepest) = pair.find_deepest_contact()?;
        let (other, point, normal) = if pair.collider1 == own {
            (pair.collider2, deepest.local_p1, -manifold.data.normal)
        } else {
            (pair.collider1, deepest.local_p2, manifold.data.normal)
        };
        let own = &self.world.colliders[own];
        Some(Contact {
            part: own.user_data as usize,
            point: self.origin + own.position().transform_point(point).as_dvec3(),
            normal: normal.as_dvec3(),
            jolt_m_s: jolt_m_s.dot(normal.as_dvec3()),
            with_obstacle: self.world.colliders[other].parent().is_none(),
        })
    }
}

/// The slicker of two surfaces decides their friction.
fn collider(hull: &Hull, origin: DVec3, friction: f32) -> ColliderBuilder {
    ColliderBuilder::new(hull.shape.clone())
        .translation((hull.ball.centre - origin).as_vec3())
        .mass_properties(Default::default())
        .friction(friction)
        .friction_combine_rule(CoefficientCombineRule::Min)
}

/// Lets a body collide with obstacles, and with the bodies that it meets.
struct Meetings<'a>(&'a [[usize; 2]]);

impl PhysicsHooks for Meetings<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let mover = |body: Option<RigidBodyHandle>| Some(context.bodies[body?].user_data as usize);
        let collide = match [context.rigid_body1, context.rigid_body2].map(mover) {
            [Some(a), Some(b)] => self.0.contains(&[a, b]) || self.0.contains(&[b, a]),
            _ => true,
        };
        collide.then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }
}
