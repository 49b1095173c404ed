//! Whether a scenario can be played.

use std::fmt;
use std::ops::RangeInclusive;

use glam::DVec3;
use twinpass_scene::ship::{Handling, Part, Ship};

use crate::setup::Setup;
use crate::{
    Action, Band, CameraPath, Capture, Controls, Gait, Input, Pilot, Scenario, Spawn, limits,
};

/// Why a scenario can't be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{element}: {problem}")]
pub struct Invalid {
    /// What is at fault.
    pub element: Element,
    /// What is wrong with it, and what would be right.
    pub problem: String,
}

/// One element of a scenario, by its place in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Element {
    /// Its gravity, its arena, or the length of one of its lists.
    Scenario,
    Ship(usize),
    Obstacle(usize),
    Band(usize),
    Order(usize),
    Camera(usize),
    Capture(usize),
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scenario => write!(f, "the scenario"),
            Self::Ship(number) => write!(f, "ship {number}"),
            Self::Obstacle(number) => write!(f, "obstacle {number}"),
            Self::Band(number) => write!(f, "crowd {number}"),
            Self::Order(number) => write!(f, "input {number}"),
            Self::Camera(number) => write!(f, "camera {number}"),
            Self::Capture(number) => write!(f, "capture {number}"),
        }
    }
}

impl Scenario {
    /// Whether it can be played.
    ///
    /// # Errors
    /// The first thing in it that is out of range, over a [limit](limits), or names what isn't there.
    pub fn check(&self) -> Result<(), Invalid> {
        Setup::new(self).map(drop)
    }

    /// All of [`check`](Self::check) but whether the hulls have volumes.
    pub(crate) fn check_values(&self) -> Result<(), Invalid> {
        self.check_whole().map_err(|problem| Invalid { element: Element::Scenario, problem })?;
        each(&self.ships, Element::Ship, |number, spawn| self.check_spawn(number, spawn))?;
        each(&self.obstacles, Element::Obstacle, |_, corners| {
            at_most("corners", corners.len(), limits::CORNERS)?;
            corners.iter().try_for_each(|&it| self.check_place("each corner", it))
        })?;
        each(&self.bands, Element::Band, |_, band| self.check_band(band))?;
        each(&self.orders, Element::Order, |number, order| {
            let earliest = number.checked_sub(1).map_or(1, |it| self.orders[it].tick);
            require(order.tick >= earliest, || {
                format!("its tick is {}, and must be at least {earliest}", order.tick)
            })?;
            self.check_input(order.input)
        })?;
        each(&self.cameras, Element::Camera, |_, path| self.check_camera(path))?;
        each(&self.captures, Element::Capture, |_, &Capture { camera, .. }| {
            let count = self.cameras.len();
            among("camera", camera, if count == 0 { self.stage.views().count() } else { count })
        })
    }

    /// Whether an input names what is there, and is in range.
    pub(crate) fn check_input(&self, Input { ship, action }: Input) -> Checked {
        among("ship", ship.into(), self.ships.len())?;
        match action {
            Action::Steer(controls) => check_controls(controls),
            Action::Damage { part, amount } => {
                among("part", part.into(), self.ships[usize::from(ship)].ship.parts.len())?;
                within("the damage", amount, 0.0..=f32::MAX.into())
            }
        }
    }

    fn check_whole(&self) -> Checked {
        at_most("ships", self.ships.len(), limits::SHIPS)?;
        at_most("obstacles", self.obstacles.len(), limits::OBSTACLES)?;
        let corners = self.obstacles.iter().map(Vec::len).sum();
        at_most("corners of obstacles", corners, limits::OBSTACLE_CORNERS)?;
        let walkers = self.bands.iter().map(|it| it.count as usize).fold(0, usize::saturating_add);
        at_most("walkers", walkers, limits::WALKERS)?;
        within("gravity in m/s²", self.gravity_m_s2.length(), 0.0..=1e3)?;
        // Only pilots read the arena, and a stage with no ships may be anchored anywhere.
        if self.ships.iter().any(|it| it.pilot == Pilot::Hunter) {
            self.check_place("the arena's centre", self.arena.centre)?;
        }
        within("the arena's radius in metres", self.arena.radius_m, 1e-3..=limits::REACH_M)?;
        within("the arena's half height in metres", self.arena.half_height_m, 0.0..=limits::REACH_M)
    }

    fn check_place(&self, what: &str, point: DVec3) -> Checked {
        near(what, point - self.stage.anchor, limits::REACH_M, "the scene's anchor")
    }

    fn check_spawn(&self, number: usize, spawn: &Spawn) -> Checked {
        require(self.ships[..number].iter().all(|it| it.name != spawn.name), || {
            format!("an earlier ship is also named {:?}; rename one", spawn.name)
        })?;
        self.check_place("its position", spawn.position)?;
        within("the length of its rotation's quaternion", spawn.rotation.length(), 0.99..=1.01)?;
        within("its speed in m/s", spawn.speed_m_s, 0.0..=limits::SPEED_M_S)?;
        if let Pilot::Patrol(route) = &spawn.pilot {
            require(!route.is_empty(), || "its patrol needs at least one point".into())?;
            route.iter().try_for_each(|&it| self.check_place("each point of its patrol", it))?;
        }
        if let Pilot::Lander(site) = spawn.pilot {
            self.check_place("its site", site)?;
        }
        check_ship(&spawn.ship)
            .map_err(|problem| format!("in type {:?}, {problem}", spawn.ship.name))
    }

    fn check_band(&self, band: &Band) -> Checked {
        self.check_place("its centre", band.centre)?;
        for half_m in band.half_size_m.to_array() {
            within("half its size in metres", half_m, 0.0..=limits::REACH_M)?;
        }
        let clips = band.character.reel.clips.len();
        among("clip", band.idle_clip, clips)?;
        for &Gait { clip, speed_m_s } in [&band.walk].into_iter().chain(&band.run) {
            among("clip", clip, clips)?;
            within("a gait's speed in m/s", speed_m_s, 1e-6..=1e3)?;
        }
        band.prop.iter().try_for_each(|prop| {
            near("its prop's pivot", prop.pivot, limits::SHIP_REACH_M, "the character's origin")?;
            within("its prop's length in metres", prop.length_m, 1e-3..=1e3)?;
            within("its prop's damping per second", prop.damping_per_s, 0.0..=1e3)
        })
    }

    fn check_camera(&self, CameraPath { keys, follows }: &CameraPath) -> Checked {
        follows.iter().try_for_each(|&ship| among("ship", ship, self.ships.len()))?;
        require(!keys.is_empty(), || "it needs at least one key".into())?;
        require(keys.is_sorted_by(|a, b| a.tick < b.tick), || "its keys' ticks must rise".into())?;
        keys.iter().try_for_each(|key| {
            require((key.target - key.position).try_normalize().is_some(), || {
                format!("at tick {}, its position and target must be finite and apart", key.tick)
            })?;
            within("its field of view in degrees", key.field_of_view_deg, 1e-3..=179.999)
        })
    }
}

/// Nothing, or the problem.
type Checked = Result<(), String>;

pub(crate) fn check_controls(Controls { throttle, pitch, yaw, roll, .. }: Controls) -> Checked {
    within("the throttle", throttle, 0.0..=100.0)?;
    [("the pitch", pitch), ("the yaw", yaw), ("the roll", roll)]
        .into_iter()
        .try_for_each(|(what, stick)| within(what, stick, -100.0..=100.0))
}

fn check_ship(ship: &Ship) -> Checked {
    let parts = ship.parts.len();
    require(parts > 0, || "there must be at least one part".into())?;
    at_most("parts", parts, limits::PARTS)?;
    at_most("engines", ship.engines.len(), limits::ENGINES)?;
    at_most("guns", ship.guns.len(), limits::GUNS)?;
    for (number, part) in ship.parts.iter().enumerate() {
        check_part(number, part).map_err(|problem| format!("part {:?}: {problem}", part.name))?;
    }
    for engine in &ship.engines {
        among("part", engine.part, parts)?;
        aboard("an engine", engine.position)?;
        within("an engine's radius in metres", engine.radius_m, 0.0..=limits::SHIP_REACH_M)?;
    }
    for gun in &ship.guns {
        among("part", gun.part, parts)?;
        aboard("a gun", gun.position)?;
        within("a gun's reload in ticks", gun.reload_ticks, 1.0..=u32::MAX.into())?;
        within("a round's speed in m/s", gun.speed_m_s, 1e-3..=1e9)?;
        within("a round's damage", gun.damage, 0.0..=f32::MAX.into())?;
        within("a round's range in metres", gun.range_m, 0.0..=f32::MAX.into())?;
    }
    check_handling(&ship.handling)
}

fn check_part(number: usize, part: &Part) -> Checked {
    require(part.parent.map_or(number == 0, |parent| parent < number), || {
        "the first part must hang on nothing, and each other on an earlier one".into()
    })?;
    at_most("corners", part.hull.len(), limits::CORNERS)?;
    part.hull.iter().try_for_each(|&it| aboard("each corner of its hull", it))?;
    within("its mass in kg", part.mass_kg, 1e-6..=1e13)?;
    require(part.health > 0.0 && part.health.is_finite(), || {
        format!("its health is {}, and must be finite and above 0", part.health)
    })
}

fn check_handling(handling: &Handling) -> Checked {
    within("the top speed in m/s", handling.top_speed_m_s, 1e-3..=limits::SPEED_M_S)?;
    within("the acceleration in m/s²", handling.acceleration_m_s2, 0.0..=1e6)?;
    for rate in handling.turn_deg_s {
        within("a rate of turn in degrees a second", rate, 0.0..=3600.0)?;
    }
    within("the response in seconds", handling.response_s, 0.0..=1e3)?;
    within("the grip per second", handling.grip_per_s, 0.0..=1e3)?;
    within("the friction", handling.friction, 0.0..=100.0)
}

fn each<T>(
    items: &[T],
    element: fn(usize) -> Element,
    check: impl Fn(usize, &T) -> Checked,
) -> Result<(), Invalid> {
    items.iter().enumerate().try_for_each(|(number, item)| {
        check(number, item).map_err(|problem| Invalid { element: element(number), problem })
    })
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(problem()) }
}

fn within(
    what: &str,
    value: impl Into<f64> + fmt::Debug + Copy,
    range: RangeInclusive<f64>,
) -> Checked {
    require(range.contains(&value.into()), || {
        format!(
            "{what} is {value:?}, and must be from {:?} to {:?}",
            *range.start() as f32,
            *range.end() as f32
        )
    })
}

fn near(what: &str, offset: DVec3, reach_m: f64, origin: &str) -> Checked {
    require(offset.abs().cmple(DVec3::splat(reach_m)).all(), || {
        format!("{what} must be within {reach_m} m of {origin}")
    })
}

fn aboard(what: &str, point: glam::Vec3) -> Checked {
    near(what, point.as_dvec3(), limits::SHIP_REACH_M, "the ship's origin")
}

fn at_most(what: &str, count: usize, most: usize) -> Checked {
    require(count <= most, || format!("there are {count} {what}, and the limit is {most}"))
}

fn among(what: &str, number: usize, count: usize) -> Checked {
    require(number < count, || format!("there is no {what} {number}: there are {count}, from 0"))
}
