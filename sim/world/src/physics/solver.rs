//! One step of rapier, for the bodies that may touch something.

use glam::{DQuat, DVec3, Vec3};
use rapier3d::dynamics::{CoefficientCombineRule, RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::{ColliderBuilder, ColliderHandle, ContactPair, SolverFlags};
use rapier3d::math::Pose as RapierPose;
use rapier3d::pipeline::{ActiveHooks, PairFilterContext, PhysicsHooks, PhysicsWorld};

use super::huddle::Member;
use super::{Body, Contact, Huddle, Hull, Mover, Obstacles, Role, SCRAP_FRICTION};
use crate::TICK_S;

/// A flying ship is held this far off a wall, so that it doesn't catch on the seams.
const SHIP_SKIN_M: f32 = 0.1;
/// Hulls that are a little apart are far cheaper to measure than those that overlap.
const SCRAP_SKIN_M: f32 = 0.02;
/// Below this speed, predicted contacts alone keep scrap out of obstacles.
const SWEPT_M_S: f64 = 60.0;

/// Moves the huddle's movers, and notes their contacts.
pub fn solve(
    huddle: &Huddle,
    movers: &mut [Mover],
    obstacles: &Obstacles,
    contacts: &mut [Option<Contact>],
) {
    let Some(&first) = huddle.members.keys().next() else { return };
    let mut solver = Solver::new(movers[first].body.centre());
    let add = |(&number, member)| solver.add_mover(number, &movers[number], member);
    let handles: Vec<_> = huddle.members.iter().map(add).collect();
    for &obstacle in &huddle.obstacles {
        solver.add_obstacle(&obstacles.hulls[obstacle]);
    }
    solver.world.step_with_events(huddle, &());
    for (&number, handle) in huddle.members.keys().zip(handles) {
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
        parameters.max_ccd_substeps = 0;
        Self { world, origin }
    }

    /// Rapier has two guards against tunnelling. Sweeping is exact, but costly and only against
    /// obstacles. Predicted contacts are cheap, but can catch on a corner that would be missed.
    fn add_mover(&mut self, number: usize, mover: &Mover, member: &Member) -> RigidBodyHandle {
        let (body, is_flying) = (&mover.body, matches!(mover.role, Role::Flying { .. }));
        if member.is_near_obstacle && (is_flying || body.velocity_m_s.length() > SWEPT_M_S) {
            self.world.integration_parameters.max_ccd_substeps = 1;
        }
        let is_predicted = !is_flying || member.meets_another;
        let builder = RigidBodyBuilder::dynamic()
            .user_data(number as u128)
            .pose(pose(body.pose.position - self.origin, body.pose.rotation))
            .linvel(body.velocity_m_s.as_vec3())
            .angvel(body.spin_rad_s.as_vec3())
            .additional_mass_properties(body.bulk.mass)
            .gyroscopic_forces_enabled(false)
            .soft_ccd_prediction(if is_predicted {
                (Body::FASTEST_M_S * TICK_S) as f32
            } else {
                0.0
            });
        let (builder, friction, skin_m) = match mover.role {
            Role::Flying { friction } => (builder.lock_rotations(), friction, SHIP_SKIN_M),
            Role::Wreck | Role::Debris => (builder, SCRAP_FRICTION, SCRAP_SKIN_M),
        };
        let handle = self.world.insert_body(builder);
        for (part, hull) in body.bulk.hulls().filter(|(part, _)| member.parts.contains(part)) {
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
        body.restrain();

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
impl PhysicsHooks for Huddle {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let mover = |body: Option<RigidBodyHandle>| Some(context.bodies[body?].user_data as usize);
        let collide = match [context.rigid_body1, context.rigid_body2].map(mover) {
            [Some(a), Some(b)] => self.meetings.contains(&[a, b]),
            _ => true,
        };
        collide.then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }
}
