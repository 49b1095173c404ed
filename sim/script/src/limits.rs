//! How large a scene may be. `docs/scenes.md` lists the same numbers.

use std::ops::Range;

use twinpass_studio::document::Document;
use twinpass_world::limits as world;

use crate::Result;

/// The largest coordinate or length.
pub const REACH_M: f64 = 1e6;
/// In the width that a file's whole numbers have.
pub const LAST_TICK: u32 = world::LAST_TICK as u32;
/// The most copies that one grid or scatter makes.
pub const COPIES: u32 = 250_000;

/// How much of each thing a scene has asked for so far.
pub struct Tallies {
    pub files: Tally,
    pub shapes: Tally,
    pub drawn: Tally,
    pub triangles: Tally,
    pub posed_vertices: Tally,
    pub posed_joints: Tally,
    pub obstacles: Tally,
    pub obstacle_corners: Tally,
    pub lights: Tally,
    pub ships: Tally,
    pub waypoints: Tally,
    pub walkers: Tally,
    pub cameras: Tally,
    pub captures: Tally,
}

impl Default for Tallies {
    fn default() -> Self {
        let of = |what, most| Tally { what, most, count: 0 };
        Self {
            files: of("model and ship files", 256),
            shapes: of("shapes", 4096),
            // These four are what the importer allows one model, so any model fits a scene.
            drawn: of("drawn primitives", 250_000),
            triangles: of("triangles in instances and crowds", 50_000_000),
            posed_vertices: of("skinned and morphed vertices", 4_000_000),
            posed_joints: of("joints and morph targets in animated instances", 1_000_000),
            obstacles: of("obstacles", world::OBSTACLES as u64),
            obstacle_corners: of("corners of obstacles", world::OBSTACLE_CORNERS as u64),
            lights: of("lights", 4096),
            ships: of("ships", world::SHIPS as u64),
            waypoints: of("waypoints, counted for each ship", 1_000_000),
            walkers: of("characters in crowds", world::WALKERS as u64),
            cameras: of("cameras", 256),
            captures: of("captures", 256),
        }
    }
}

/// A running count, and its limit.
pub struct Tally {
    what: &'static str,
    most: u64,
    count: u64,
}

impl Tally {
    /// Counts `copies` of `each` before any is made, and blames the entry `at` if that is too many.
    pub fn add(
        &mut self,
        copies: usize,
        each: usize,
        document: &Document,
        at: Range<usize>,
    ) -> Result<()> {
        self.count = self.count.saturating_add((copies as u64).saturating_mul(each as u64));
        let Self { what, most, count } = *self;
        if count > most {
            let problem = format!("this makes {count} {what}, over the limit of {most}; use fewer");
            return Err(document.error_at(at, problem));
        }
        Ok(())
    }
}
