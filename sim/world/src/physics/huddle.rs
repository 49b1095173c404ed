//! Finds the few hulls that may touch in a tick. Only they are given to rapier.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3};
use rapier3d::parry::query::{DefaultQueryDispatcher, QueryDispatcher, ShapeCastOptions};

use super::{Ball, Body, Hull, Mover, Obstacles, Path, Plane, Pose, Role, Sieve, solver};

/// What may touch in one tick, by number.
#[derive(Default)]
pub struct Huddle {
    /// The movers that rapier moves.
    pub members: BTreeMap<usize, Member>,
    pub obstacles: BTreeSet<usize>,
    /// Pairs of movers that collide, both ways round.
    pub meetings: BTreeSet<[usize; 2]>,
    /// For each mover that is scrap near one flat face and nothing else, that face.
    pub floors: Vec<Option<Plane>>,
}

/// The parts of one mover that may touch something, and what kinds of thing.
#[derive(Default)]
pub struct Member {
    pub parts: BTreeSet<usize>,
    pub meets_another: bool,
    pub is_near_obstacle: bool,
}

/// Hulls that come this near may touch: it is a little more than rapier holds them apart.
const NEAR_M: f64 = 0.25;

impl Huddle {
    pub fn gather(movers: &[Mover], obstacles: &Obstacles) -> Self {
        let mut huddle = Self { floors: vec![None; movers.len()], ..Self::default() };
        let paths: Vec<Path> = movers.iter().map(|it| it.body.path()).collect();
        huddle.add_meetings(movers, &paths);
        let travel_m = |number: usize| movers[number].body.travel().length();
        let furthest_m = huddle.members.keys().map(|&it| travel_m(it)).fold(0.0, f64::max);
        // A contact may send a body in any direction, and one with a faster body, further.
        for (number, (Mover { body, role, .. }, &path)) in movers.iter().zip(&paths).enumerate() {
            let is_alone = || obstacles.along(path, body.radius_m() + NEAR_M).next().is_none();
            if huddle.members.contains_key(&number) {
                huddle.add_obstacles(number, body, obstacles, furthest_m);
            } else if body.is_at_rest() || is_alone() {
                continue;
            } else if let (Role::Wreck | Role::Debris, Some(floor)) = (role, floor(obstacles, body))
            {
                huddle.floors[number] = Some(floor);
            } else if near(obstacles, body, body.travel(), 0.0).next().is_some() {
                huddle.add_obstacles(number, body, obstacles, travel_m(number));
            }
        }
        huddle
    }

    fn add_meetings(&mut self, movers: &[Mover], paths: &[Path]) {
        let swept = |number: usize| paths[number].bounds(movers[number].body.radius_m() + NEAR_M);
        // Debris comes last, and passes through its own kind.
        let ships =
            Sieve::new((0..movers.partition_point(|it| it.role != Role::Debris)).map(swept));
        for (b, mover) in movers.iter().enumerate() {
            ships.overlapping(swept(b), |a| {
                if a < b && collide(&movers[a], mover) {
                    for parts in parts_that_meet(movers[a].body, mover.body) {
                        self.add_meeting([a, b], parts);
                    }
                }
            });
        }
    }

    fn add_meeting(&mut self, [a, b]: [usize; 2], [part_of_a, part_of_b]: [usize; 2]) {
        self.meetings.extend([[a, b], [b, a]]);
        self.add_part(a, part_of_a).meets_another = true;
        self.add_part(b, part_of_b).meets_another = true;
    }

    fn add_obstacles(&mut self, mover: usize, body: &Body, obstacles: &Obstacles, reach_m: f64) {
        for (part, obstacle) in near(obstacles, body, DVec3::ZERO, reach_m) {
            self.add_part(mover, part).is_near_obstacle = true;
            self.obstacles.insert(obstacle);
        }
    }

    fn add_part(&mut self, mover: usize, part: usize) -> &mut Member {
        let member = self.members.entry(mover).or_default();
        member.parts.insert(part);
        member
    }
}

/// Each part and obstacle that may come within `reach_m` of each other, as the body travels.
fn near(
    obstacles: &Obstacles,
    body: &Body,
    travel: DVec3,
    reach_m: f64,
) -> impl Iterator<Item = (usize, usize)> {
    let (from, margin_m) = (body.centre(), reach_m + NEAR_M + body.swing_m());
    let nearby = obstacles.along(Path::starting(from, travel), body.radius_m() + margin_m);
    nearby.flat_map(move |(number, _)| {
        let obstacle = &obstacles.hulls[number];
        let parts = body
            .bulk
            .hulls()
            .filter(move |(_, hull)| !obstacle.is_clear_of(hull, body.pose, travel, margin_m));
        parts.map(move |(part, _)| (part, number))
    })
}

/// The one flat face that is within a tick's reach of the body, if there is nothing else.
fn floor(obstacles: &Obstacles, body: &Body) -> Option<Plane> {
    let (centre, radius_m) = (body.centre(), body.radius_m() + body.travel().length() + NEAR_M);
    let mut nearby = obstacles.along(Path { from: centre, to: centre }, radius_m);
    let (Some((only, _)), None) = (nearby.next(), nearby.next()) else { return None };
    obstacles.hulls[only].floor_under(Ball { centre, radius_m })
}

fn collide(a: &Mover, b: &Mover) -> bool {
    a.ship != b.ship && !(a.body.is_at_rest() && b.body.is_at_rest())
}

/// Between two movers rapier predicts contacts, and would stop them for a near miss. So their
/// hulls are swept against each other first.
fn parts_that_meet(a: &Body, b: &Body) -> Vec<[usize; 2]> {
    // Each is measured in the other's own space.
    let turn = a.pose.rotation.conjugate();
    let of_b = Pose { position: a.pose.to_own(b.pose.position), rotation: turn * b.pose.rotation };
    let (travel, margin_m) = (turn * (b.travel() - a.travel()), NEAR_M + a.swing_m() + b.swing_m());
    let (from, mut parts) = (of_b.to_world(b.bulk.ball.centre), Vec::new());
    let both = Ball { radius_m: a.radius_m() + b.radius_m() + margin_m, ..a.bulk.ball };
    if !both.meets(Path::starting(from, travel)) {
        return parts;
    }
    let of_a = Pose { position: of_b.to_own(DVec3::ZERO), rotation: of_b.rotation.conjugate() };
    let travel_of_a = of_a.rotation * -travel;
    for (part_of_b, moving) in b.bulk.hulls() {
        let from = of_b.to_world(moving.ball.centre);
        let met = a.bulk.hulls().filter(|(_, still)| {
            let path = Path::starting(from, travel);
            let path_of_a = || Path::starting(of_a.to_world(still.ball.centre), travel_of_a);
            // The cheapest ways to rule a pair out come first.
            still.is_beside(path, moving.ball.radius_m + margin_m)
                && moving.is_beside(path_of_a(), still.ball.radius_m + margin_m)
                && !still.is_clear_of(moving, of_b, travel, margin_m)
                && !moving.is_clear_of(still, of_a, travel_of_a, margin_m)
                && cast_meets(still, moving, of_b, travel, margin_m)
        });
        parts.extend(met.map(|(part_of_a, _)| [part_of_a, part_of_b]));
    }
    parts
}

/// Whether one hull comes within `margin_m` of another, as it travels from this pose.
fn cast_meets(still: &Hull, moving: &Hull, pose: Pose, travel: DVec3, margin_m: f64) -> bool {
    let options = ShapeCastOptions {
        max_time_of_impact: 1.0,
        target_distance: margin_m as f32,
        stop_at_penetration: true,
        compute_impact_geometry_on_penetration: false,
    };
    let start = solver::pose(pose.to_world(moving.ball.centre) - still.ball.centre, pose.rotation);
    // A cast needs a direction, even between two that fly side by side.
    let travel = if travel.length() < 1e-3 { Vec3::X * 1e-3 } else { travel.as_vec3() };
    let hit =
        DefaultQueryDispatcher.cast_shapes(&start, travel, &*still.shape, &*moving.shape, options);
    matches!(hit, Ok(Some(_)))
}
