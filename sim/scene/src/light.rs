//! Point, spot and directional lights, as glTF's `KHR_lights_punctual` defines them.

mod function;
mod scissor;
#[cfg(test)]
mod tests;

use bytemuck::Zeroable;
use glam::{DAffine3, DVec3};
use twinpass_frame::uniforms::{self, View};
use twinpass_frame::{Area, Lamp};

pub use self::function::Function;
use crate::Moment;

/// A light with no size. It casts no shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it stands. A directional light's only places its [`Function`].
    pub position: DVec3,
    /// The way that it shines, of any length.
    pub forward: DVec3,
    /// Towards the top of its slide. Only the part across `forward` counts.
    pub up: DVec3,
    /// How it spreads.
    pub shape: Shape,
    /// Linear.
    pub colour: [f32; 3],
    /// Multiplies the colour, to give the irradiance 1 m along its axis, or anywhere under a
    /// directional light. Its unit is that of [`Daylight::sun_colour`](crate::Daylight).
    pub intensity: f32,
    /// Where a point or spot light has faded to nothing. With none, only the threshold ends it.
    pub range_m: Option<f64>,
    /// Nothing is shaded where the irradiance in its brightest channel is below this. So as to
    /// leave no ring, it fades in from there, and is whole at twice this.
    pub threshold: f32,
    /// The picture that it projects.
    pub function: Option<Function>,
}

/// How a light spreads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Evenly all round.
    Point,
    /// In a cone.
    Spot {
        /// The angle from the axis at which it starts to fade.
        inner_rad: f64,
        /// The angle at which it has faded to nothing: at most a right angle.
        outer_rad: f64,
    },
    /// In parallel rays, from infinitely far away.
    Directional,
}

impl Default for Light {
    /// glTF's: a white point light of intensity 1 and no range, facing −Z.
    fn default() -> Self {
        Self {
            position: DVec3::ZERO,
            forward: DVec3::NEG_Z,
            up: DVec3::Y,
            shape: Shape::Point,
            colour: [1.0; 3],
            intensity: 1.0,
            range_m: None,
            // A white wall then shows less than one step of the picture, at an exposure of 1.
            threshold: 0.004,
            function: None,
        }
    }
}

/// Far above any real light, and low enough that no product in a shader overflows.
const MAX_INTENSITY: f32 = 1e18;
/// Stands for a reach with no end, squared.
const ENDLESS_M2: f64 = 1e30;

impl Light {
    /// A point light.
    pub fn point(position: DVec3, colour: [f32; 3], intensity: f32) -> Self {
        Self { position, colour, intensity, ..Self::default() }
    }

    /// This light as a spot that shines at `target`, with its inner and outer angles.
    #[must_use]
    pub fn aimed(self, target: DVec3, cone_deg: [f64; 2]) -> Self {
        let [inner_rad, outer_rad] = cone_deg.map(f64::to_radians);
        let shape = Shape::Spot { inner_rad, outer_rad };
        Self { forward: target - self.position, shape, ..self }
    }

    /// Whether it depends on the tick.
    pub fn moves(&self) -> bool {
        self.function.is_some_and(|function| function.moves())
    }

    /// The light, moved and turned. As in glTF, a scale changes neither its range nor its cone.
    #[must_use]
    pub fn transformed(&self, map: DAffine3) -> Self {
        Self {
            position: map.transform_point3(self.position),
            forward: map.transform_vector3(self.forward),
            up: map.transform_vector3(self.up),
            ..*self
        }
    }

    /// Its right, up and forward, of unit length and at right angles whatever its fields hold.
    pub fn axes(&self) -> [DVec3; 3] {
        let forward = self.forward.normalize_or(DVec3::NEG_Z);
        let right = forward.cross(self.up).normalize_or(forward.any_orthonormal_vector());
        [right, right.cross(forward), forward]
    }

    /// What a pane draws of it, once its position is relative to that pane's camera.
    pub fn lamp(&self, moment: &Moment, view: &View, area: Area) -> Lamp {
        let mut light = self.beam();
        if let Some(function) = &self.function {
            function.project(self, moment.seconds(), &mut light);
        }
        Lamp { light, scissor: scissor::of(&light, view, area) }
    }

    /// The uniform, but for its slide.
    fn beam(&self) -> uniforms::Light {
        let backward = -self.axes()[2];
        // In this order a NaN becomes zero.
        let within = |value: f32, most: f32| if value > 0.0 { value.min(most) } else { 0.0 };
        let colour = self.colour.map(|part| within(part * self.intensity, MAX_INTENSITY));
        let brightest = colour.into_iter().fold(f32::MIN_POSITIVE, f32::max);
        let cutoff = within(self.threshold / brightest, MAX_INTENSITY);

        let (position, range_m) = match self.shape {
            Shape::Directional => (backward.extend(0.0), None),
            Shape::Point | Shape::Spot { .. } => (self.position.extend(1.0), self.range_m),
        };
        let range_m2 = range_m.map(|range_m| range_m * range_m).filter(|&it| it < ENDLESS_M2);
        let inverse_range_m2 = range_m2.map_or(0.0, |it| it.recip().min(ENDLESS_M2));
        let (outer_cosine, cone_scale) = match self.shape {
            Shape::Spot { inner_rad, outer_rad } => {
                let [inner, outer] = [inner_rad, outer_rad].map(|it| libm::cos(it).max(0.0));
                (outer, (inner - outer).max(0.001).recip())
            }
            Shape::Point | Shape::Directional => (-2.0, 1.0),
        };
        let reach_m2 = match self.shape {
            Shape::Directional => ENDLESS_M2,
            Shape::Point | Shape::Spot { .. } => reach_m2(inverse_range_m2, cutoff.into()),
        };
        uniforms::Light {
            position: position.as_vec4().to_array(),
            colour,
            reach_m2: reach_m2 as f32,
            backward: backward.as_vec3().to_array(),
            outer_cosine: outer_cosine as f32,
            cone_scale: cone_scale as f32,
            inverse_range_m2: inverse_range_m2 as f32,
            cutoff,
            ..Zeroable::zeroed()
        }
    }
}

/// The square `s` of the distance at which the falloff, `(1 − s² / range⁴) / s`, is `cutoff`.
fn reach_m2(inverse_range_m2: f64, cutoff: f64) -> f64 {
    (2.0 / (cutoff + libm::hypot(cutoff, 2.0 * inverse_range_m2))).min(ENDLESS_M2)
}
