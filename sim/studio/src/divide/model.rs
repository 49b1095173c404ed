//! A model with its place and scale taken out, by the moments of its surface.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use parry3d::shape::Triangle;

use super::surface::{Surface, area};
use super::{Mismatch, Side, Soup};

/// A model about its centre, in radii.
pub struct Model {
    pub surface: Surface,
    pub radii_from_model: DAffine3,
    /// Turns X, Y and Z onto its principal axes, in no particular order.
    pub axes: DQuat,
}

impl Model {
    pub fn new(soup: &Soup, side: Side) -> Result<Self, Mismatch> {
        let is_sound = |&it: &u32| soup.positions.get(it as usize).is_some_and(|it| it.is_finite());
        if let Some(triangle) = soup.triangles.iter().position(|it| !it.iter().all(is_sound)) {
            return Err(Mismatch::Corner { side, triangle });
        }
        let corners =
            |triangle: &[u32; 3]| triangle.map(|it| soup.positions[it as usize].as_dvec3());
        let (centre, spread) =
            moments(soup.triangles.iter().map(corners)).ok_or(Mismatch::Bare(side))?;
        let scale = (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z).sqrt().recip();
        let place = |triangle| {
            let [a, b, c] = corners(triangle).map(|it| ((it - centre) * scale).as_vec3());
            Triangle { a, b, c }
        };
        let surface = Surface::new(soup.triangles.iter().map(place).collect());
        Ok(Self {
            surface: surface.ok_or(Mismatch::Bare(side))?,
            radii_from_model: DAffine3::from_scale(DVec3::splat(scale))
                * DAffine3::from_translation(-centre),
            axes: principal_axes(spread),
        })
    }

    /// Its greatest extent along a principal axis.
    pub fn length(&self) -> f64 {
        let onto_axes = DMat3::from_quat(self.axes.inverse());
        let solid = self.surface.triangles.iter().filter(|it| area(it) > 0.0);
        let corners = solid.flat_map(|it| [it.a, it.b, it.c]).map(|it| onto_axes * it.as_dvec3());
        2.0 * twinpass_scene::Bounds::of(corners).half_size().max_element()
    }
}

/// The mean and the covariance of a surface's points, integrated exactly, so that they don't depend
/// on how it is cut into triangles. `None` if it has no area.
fn moments(triangles: impl Iterator<Item = [DVec3; 3]> + Clone) -> Option<(DVec3, DMat3)> {
    let weighed = triangles.map(|[a, b, c]| ((b - a).cross(c - a).length(), [a, b, c]));
    let (mut total, mut centre, mut spread) = (0.0, DVec3::ZERO, DMat3::ZERO);
    for (weight, [a, b, c]) in weighed.clone() {
        total += weight;
        centre += (a + b + c) * (weight / 3.0);
    }
    centre /= total;
    let outer = |it: DVec3| DMat3::from_cols(it * it.x, it * it.y, it * it.z);
    for (weight, corners) in weighed {
        let [a, b, c] = corners.map(|it| it - centre);
        spread += (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (weight / 12.0);
    }
    (total > 0.0).then(|| (centre, spread * total.recip()))
}

/// The eigenvectors of a symmetric matrix, by Jacobi's rotations. They are a proper rotation even
/// where eigenvalues are equal, and need no function of the platform's.
fn principal_axes(spread: DMat3) -> DQuat {
    const SWEEPS: usize = 6;
    let mut axes = DQuat::IDENTITY;
    for about in (0..3).cycle().take(3 * SWEEPS) {
        let [p, q] = [1, 2].map(|next| axes * DVec3::AXES[(about + next) % 3]);
        let (across, gap) = (p.dot(spread * q), p.dot(spread * p) - q.dot(spread * q));
        // The lesser of the two turns that clear the term across.
        let angle = libm::atan2(2.0 * across * gap.signum(), gap.abs()) / 2.0;
        axes *= DQuat::from_axis_angle(DVec3::AXES[about], angle);
    }
    axes.normalize()
}
