//! How the wind bends a plant.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec3};

use crate::Wind;

/// The distance between gusts, and between the ripples that ride on them.
const WAVELENGTHS_M: [f64; 2] = [23.0, 3.7];
/// The share of the mean speed that each adds or takes away.
const AMPLITUDES: [f64; 2] = [0.65, 0.3];

impl Wind {
    /// The velocity that something placed so feels, along its own axes.
    pub(super) fn felt(&self, anchor_from_model: DAffine3, seconds: f64) -> DVec3 {
        let (along, speed_m_s) =
            (self.velocity_m_s.normalize_or_zero(), self.velocity_m_s.length());
        let (across, position) = (along.cross(DVec3::Y), anchor_from_model.translation);
        // Fronts lie askew to the wind, each its own way, so that they don't form rows.
        let [gust, ripple] = [(0, 0.3), (1, -0.8)].map(|(wave, skew)| {
            let distance_m = position.dot(along + across * skew) - speed_m_s * seconds;
            AMPLITUDES[wave] * libm::sin(TAU * distance_m / WAVELENGTHS_M[wave])
        });
        let velocity = (along * (1.0 + gust + ripple) + across * ripple) * speed_m_s;
        let DMat3 { x_axis, y_axis, z_axis } = anchor_from_model.matrix3;
        [x_axis, y_axis, z_axis].map(|axis| axis.normalize_or_zero().dot(velocity)).into()
    }
}
