//! The sky, the sun and the lamps, as the renderer's shaders have them.

use glam::{DVec3, Vec3};
use twinpass_frame::Slides;
use twinpass_scene::light::{Light, Shape};
use twinpass_scene::{Daylight, Scene};

use super::paint::{decoded, sane};

/// The falloff 10 cm from a lamp. The spot of light any nearer is too small for paths to find
/// evenly, and would speckle the room.
const MOST_FALLOFF: f32 = 100.0;

pub struct Sky {
    /// Of unit length.
    pub to_sun: Vec3,
    pub sun: Vec3,
    zenith: Vec3,
    horizon: Vec3,
    ground: Vec3,
}

/// A light that stays in its place. It casts no shadow here, since it casts none when drawn.
pub struct Lamp {
    /// None for a directional light.
    position: Option<Vec3>,
    backward: Vec3,
    colour: Vec3,
    inverse_range_m2: f32,
    outer_cosine: f32,
    cone_scale: f32,
}

impl Sky {
    pub fn new(daylight: &Daylight) -> Self {
        Self {
            to_sun: daylight.sun_direction.normalize_or(DVec3::Y).as_vec3(),
            sun: sane(daylight.sun_colour.into()),
            zenith: sane(daylight.zenith_colour.into()),
            horizon: sane(daylight.horizon_colour.into()),
            ground: sane(daylight.ground_colour.into()),
        }
    }

    /// What arrives from a direction of this height, the sun apart.
    pub fn radiance(&self, height: f32) -> Vec3 {
        let level = 1.0 - height.abs();
        let pole = if height > 0.0 { self.zenith } else { self.ground };
        pole + (self.horizon - pole) * (level * level * level)
    }
}

impl Lamp {
    /// `centre` is the origin of the paths' space, from the scene's anchor.
    pub fn new(light: &Light, scene: &Scene, centre: DVec3) -> Self {
        let (outer_cosine, cone_scale) = match light.shape {
            Shape::Spot { inner_rad, outer_rad } => {
                let [inner, outer] = [inner_rad, outer_rad].map(|it| libm::cos(it).max(0.0) as f32);
                (outer, (inner - outer).max(0.001).recip())
            }
            Shape::Point | Shape::Directional => (-2.0, 1.0),
        };
        let has_place = light.shape != Shape::Directional;
        let range_m = light.range_m.filter(|_| has_place);
        Self {
            position: has_place.then(|| (light.position - scene.anchor - centre).as_vec3()),
            backward: -light.axes()[2].as_vec3(),
            colour: sane(mean_colour(light, scene.slides.as_deref())),
            inverse_range_m2: range_m.map_or(0.0, |it| (it * it).recip() as f32),
            outer_cosine,
            cone_scale,
        }
    }

    pub fn irradiance(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let offset = self.position.map_or(self.backward, |it| it - point);
        let (distance_m2, height_m) = (offset.length_squared(), offset.dot(normal));
        let spent = distance_m2 * self.inverse_range_m2;
        if !(height_m > 0.0 && spent < 1.0 && distance_m2.is_normal()) {
            return Vec3::ZERO;
        }
        let nearness = distance_m2.sqrt().recip();
        let cone = (self.backward.dot(offset) * nearness - self.outer_cosine) * self.cone_scale;
        let (cone, window) = (cone.clamp(0.0, 1.0), 1.0 - spent * spent);
        let falloff = (nearness * nearness).min(MOST_FALLOFF) * window * (cone * cone);
        self.colour * (falloff * height_m * nearness)
    }
}

/// A light's colour and intensity, through the mean of the slides that it projects.
pub fn mean_colour(light: &Light, slides: Option<&Slides>) -> Vec3 {
    let through = light.function.zip(slides).and_then(|(function, slides)| {
        let shown = slides.layers().skip(function.first as usize).take(function.count as usize);
        let (sum, count) = shown.flatten().fold((DVec3::ZERO, 0.0), |(sum, count), &texel| {
            (sum + decoded(texel).truncate().as_dvec3(), count + 1.0)
        });
        (count > 0.0).then(|| (sum / count).as_vec3())
    });
    Vec3::from(light.colour) * light.intensity * through.unwrap_or(Vec3::ONE)
}
