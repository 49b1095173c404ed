//! The most that a scenario may hold. `docs/world.md` lists them.

/// Ships in a match.
pub const SHIPS: usize = 1024;
/// Parts of one ship.
pub const PARTS: usize = 256;
/// Guns of one ship.
pub const GUNS: usize = 64;
/// Engines of one ship.
pub const ENGINES: usize = 64;
/// Obstacles in a match.
pub const OBSTACLES: usize = 65_536;
/// Corners of one hull or obstacle.
pub const CORNERS: usize = 4096;
/// Corners of all the obstacles together.
pub const OBSTACLE_CORNERS: usize = 1 << 21;
/// Members of all the bands together.
pub const WALKERS: usize = 65_536;
/// Pieces of debris at once. The oldest make way.
pub const DEBRIS: usize = 1024;
/// Rounds in flight at once. Guns wait for room.
pub const ROUNDS: usize = 65_536;
/// How long a round may fly, whatever its range: a minute.
pub const ROUND_TICKS: u32 = 3600;
/// How far from the stage's anchor anything may start, along each axis.
pub const REACH_M: f64 = 1e7;
/// How far a ship's hulls, guns and engines may be from its origin, along each axis.
pub const SHIP_REACH_M: f64 = 1e4;
/// The speed of a ship.
pub const SPEED_M_S: f64 = 1e4;
/// The last tick that a command or a scene file may ask for: over four and a half hours in. A tick
/// is reached by playing all before it, so a mistyped one could take for ever.
pub const LAST_TICK: u64 = 1_000_000;
