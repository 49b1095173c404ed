//! A similarity, and the least-squares step that improves one.

use glam::{DAffine3, DQuat, DVec3};

/// Where the split model lies on the painted one. It can't express a mirror.
#[derive(Clone, Copy)]
pub struct Pose {
    pub scale: f64,
    pub rotation: DQuat,
    pub translation: DVec3,
}

/// How far two copies' radii may differ. Without a bound, a bad start shrinks onto one panel.
const MOST_SCALE: f64 = 1.5;

impl Pose {
    pub fn turned(rotation: DQuat) -> Self {
        Self { scale: 1.0, rotation, translation: DVec3::ZERO }
    }

    /// Painted from split.
    pub fn affine(&self) -> DAffine3 {
        let Self { scale, rotation, translation } = *self;
        DAffine3::from_scale_rotation_translation(DVec3::splat(scale), rotation, translation)
    }

    /// About how far apart the two poses put a point, in radii.
    pub fn distance(&self, other: &Self) -> f64 {
        self.rotation.angle_between(other.rotation)
            + self.translation.distance(other.translation)
            + (self.scale - other.scale).abs()
    }
}

/// A small turn (3), shift (3) and growth (1).
const UNKNOWNS: usize = 7;

/// The normal equations of point-to-plane fitting, each row with its right-hand side.
#[derive(Default)]
pub struct Equations {
    rows: [[f64; UNKNOWNS + 1]; UNKNOWNS],
    weight: f64,
}

impl Equations {
    /// Asks that `moving`, a point of the split model, lie level with `fixed` along `normal`. All
    /// are in the painted model's space.
    pub fn add(&mut self, moving: DVec3, fixed: DVec3, normal: DVec3, weight: f64) {
        let (turn, growth, gap) = (moving.cross(normal), moving.dot(normal), fixed - moving);
        let terms = [turn.x, turn.y, turn.z, normal.x, normal.y, normal.z, growth, gap.dot(normal)];
        for (row, factor) in self.rows.iter_mut().zip(terms) {
            for (sum, term) in row.iter_mut().zip(terms) {
                *sum += weight * factor * term;
            }
        }
        self.weight += weight;
    }

    /// `pose`, after the step that meets them best. `damping` holds still whatever they leave free,
    /// such as the spin of a saucer.
    pub fn improve(self, pose: Pose, damping: f64) -> Pose {
        if self.weight == 0.0 {
            return pose;
        }
        let [x, y, z, shift @ .., growth] = self.solve(damping);
        let turn = DQuat::from_scaled_axis(DVec3::new(x, y, z));
        let scale = (pose.scale * (1.0 + growth)).clamp(MOST_SCALE.recip(), MOST_SCALE);
        Pose {
            scale,
            rotation: (turn * pose.rotation).normalize(),
            translation: turn * pose.translation * (scale / pose.scale) + DVec3::from(shift),
        }
    }

    /// Gauss-Jordan elimination. The damped matrix is positive definite, so it needs no pivoting.
    fn solve(mut self, damping: f64) -> [f64; UNKNOWNS] {
        for (number, row) in self.rows.iter_mut().enumerate() {
            row[number] += damping * self.weight;
        }
        for column in 0..UNKNOWNS {
            let pivot = self.rows[column].map(|it| it / self.rows[column][column]);
            for row in &mut self.rows {
                *row = std::array::from_fn(|it| row[it] - row[column] * pivot[it]);
            }
            self.rows[column] = pivot;
        }
        self.rows.map(|row| row[UNKNOWNS])
    }
}
