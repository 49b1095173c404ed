//! Where a camera path has got to.

use glam::DVec3;
use twinpass_scene::Camera;

use crate::{CameraKey, CameraPath, ShipState};

/// A camera doesn't roll, so it has no attitude straight up or down. It leans by at least this.
const LEAST_LEAN: f64 = 1e-4;

impl CameraPath {
    /// The camera at `tick`, given every ship.
    pub(super) fn at(&self, tick: u64, ships: &[ShipState]) -> Camera {
        let point = |of: fn(&CameraKey) -> DVec3| {
            DVec3::from([0, 1, 2].map(|axis| self.curve(tick, |key| of(key)[axis])))
        };
        let position = point(|key| key.position);
        let mut sight = point(|key| key.target) - position;
        if sight.with_y(0.0).length() <= LEAST_LEAN * sight.y.abs() {
            sight.z = if sight.y == 0.0 { -1.0 } else { -LEAST_LEAN * sight.y.abs() };
        }
        let origin = self.follows.map_or(DVec3::ZERO, |it| ships[it].world_from_ship.translation);
        let field_of_view_deg = self.curve(tick, |key| key.field_of_view_deg);
        let camera = Camera::looking_at(DVec3::ZERO, sight, field_of_view_deg);
        Camera { position: origin + position, ..camera }
    }

    /// A cubic through each key's `value` that starts and ends at rest. It never overshoots, so a
    /// camera holds still between equal keys, and keeps above the ground if its keys do.
    fn curve(&self, tick: u64, value: impl Fn(&CameraKey) -> f64) -> f64 {
        let keys = &self.keys;
        let next = keys.partition_point(|key| key.tick <= tick);
        if next == 0 || next == keys.len() {
            return value(&keys[next.saturating_sub(1)]);
        }
        let secant = |to: usize| {
            let (from, to) = (keys.get(to.checked_sub(1)?)?, keys.get(to)?);
            Some((value(to) - value(from)) / (to.tick - from.tick) as f64)
        };
        // The harmonic mean is at most twice the lesser secant, which keeps the cubic monotone.
        let slope = |key: usize| match (secant(key), secant(key + 1)) {
            (Some(before), Some(after)) if before * after > 0.0 => {
                2.0 * before * after / (before + after)
            }
            _ => 0.0,
        };
        let (from, to) = (&keys[next - 1], &keys[next]);
        let span = (to.tick - from.tick) as f64;
        let t = (tick - from.tick) as f64 / span;
        let bend = span * t * (1.0 - t) * ((1.0 - t) * slope(next - 1) - t * slope(next));
        value(from) + (value(to) - value(from)) * t * t * (3.0 - 2.0 * t) + bend
    }
}
