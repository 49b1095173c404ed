//! What one of a scene's lights adds to a surface, in `f64` and from the scene's own description.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{DMat3, DVec2, DVec3, Vec3, dvec2};
use twinpass_frame::Slides;
use twinpass_frame::constants::{DIELECTRIC_F0, MAX_RADIANCE, MIN_ROUGHNESS};
use twinpass_frame::uniforms::MAX_FALLOFF;
use twinpass_scene::Bounds;
use twinpass_scene::light::{Function, Light, Shape};

/// How far `f32` may put a position or a direction out, as a share of its length: 8 ULP.
const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;
/// How far a driver's sample may be out: 3 steps in filtering, a half in decoding sRGB, and 1 for
/// a 256th of a texel on a hard edge.
const FILTERING: f64 = 4.5 / 255.0;

/// A point of a surface, relative to the camera.
pub(super) struct Patch {
    pub point: DVec3,
    distance_m: f64,
    to_eye: DVec3,
    normal: DVec3,
    lambert: DVec3,
    f0: DVec3,
    alpha: f64,
}

impl Patch {
    pub fn new(point: DVec3, normal: DVec3, albedo: DVec3, metal: f64, roughness: f64) -> Self {
        let roughness = roughness.max(MIN_ROUGHNESS.into());
        let (to_eye, distance_m) = (-point).normalize_and_length();
        Self {
            point,
            distance_m,
            to_eye,
            normal: normal.normalize_or_zero(),
            lambert: albedo * ((1.0 - metal) / PI),
            f0: albedo * metal + f64::from(DIELECTRIC_F0) * (1.0 - metal),
            alpha: roughness * roughness,
        }
    }

    /// GGX with Schlick's geometry and Fresnel terms, over Lambert.
    fn brdf(&self, to_light: DVec3) -> DVec3 {
        let halfway = (to_light + self.to_eye).normalize_or_zero();
        let [l, v, h] = [to_light, self.to_eye, halfway].map(|it| self.normal.dot(it).max(0.0));
        let (alpha2, k) = (self.alpha * self.alpha, self.alpha / 2.0);
        let spread = alpha2 * h * h + (1.0 - h * h);
        let hidden = (l + k * (1.0 - l)) * (v + k * (1.0 - v));
        let specular = alpha2 / (4.0 * PI * spread * spread * hidden);
        let graze = 1.0 - halfway.dot(to_light);
        let fresnel = self.f0 + (1.0 - self.f0) * (graze * graze * graze * graze * graze);
        self.lambert * (1.0 - fresnel) + fresnel * specular
    }
}

/// A light at one moment, relative to the camera.
pub(super) struct Bulb<'a> {
    position: DVec3,
    /// Takes a direction to its parts along the light's right, up and forward.
    own_from_world: DMat3,
    shape: Shape,
    /// The cosines of a spot's inner and outer angles.
    cone: Option<[f64; 2]>,
    colour: DVec3,
    range_m: f64,
    /// The threshold, over the brightest channel.
    cutoff: f64,
    /// No nearer than the distance at which the range or the threshold ends it.
    reach_m: f64,
    /// Its share of the most that a pixel holds.
    cap: f64,
    slide: Option<Slide<'a>>,
}

impl<'a> Bulb<'a> {
    /// One of `count` lights.
    pub fn new(
        light: &Light,
        eye: DVec3,
        seconds: f64,
        slides: Option<&'a Slides>,
        count: usize,
    ) -> Self {
        let [right, up, forward] = light.axes();
        let colour =
            (Vec3::from(light.colour).as_dvec3() * f64::from(light.intensity)).max(DVec3::ZERO);
        let cutoff = f64::from(light.threshold).max(0.0) / colour.max_element();
        let range_m = light.range_m.map_or(f64::INFINITY, f64::abs);
        let cone = match light.shape {
            Shape::Spot { inner_rad, outer_rad } => {
                Some([inner_rad, outer_rad].map(|it| libm::cos(it).max(0.0)))
            }
            Shape::Point | Shape::Directional => None,
        };
        let is_endless = light.shape == Shape::Directional;
        let reach_m = if is_endless { f64::INFINITY } else { range_m.min(cutoff.sqrt().recip()) };
        Self {
            position: light.position - eye,
            own_from_world: DMat3::from_cols(right, up, forward).transpose(),
            shape: light.shape,
            cone,
            colour,
            range_m,
            cutoff,
            reach_m,
            cap: f64::from(MAX_RADIANCE) / count as f64,
            slide: light
                .function
                .zip(slides)
                .map(|(it, all)| Slide::new(light.shape, it, all, seconds)),
        }
    }

    pub fn may_reach(&self, bounds: Bounds) -> bool {
        let nearest = || self.position.clamp(bounds.low, bounds.high);
        let slack_m = ROUNDING * (self.position.length() + self.reach_m);
        !bounds.is_empty() && nearest().distance(self.position) < self.reach_m + slack_m
    }

    /// The least and the most that `patch` may rightly send to the eye. They differ by rounding,
    /// by filtering, and where the irradiance is under twice the threshold, by that threshold.
    pub fn radiance(&self, patch: &Patch) -> Option<[DVec3; 2]> {
        let from_light = patch.point - self.position;
        let (to_light, falloffs, slack) = if self.shape == Shape::Directional {
            (-self.own_from_world.row(2), [1.0; 2], ROUNDING)
        } else {
            let (way, distance_m) = from_light.normalize_and_length();
            let slack = ROUNDING * (1.0 + patch.distance_m / distance_m);
            let cosine = way.dot(self.own_from_world.row(2));
            let falloff = |by: f64| self.falloff(distance_m * (1.0 - by), cosine + by);
            (-way, [falloff(-slack), falloff(slack)], slack)
        };
        let ([least, most], facing) = (falloffs, patch.normal.dot(to_light));
        if most <= self.cutoff || facing < -slack {
            return None;
        }
        let least = if least < 2.0 * self.cutoff { (least - self.cutoff).max(0.0) } else { least };
        let tints = self.slide.as_ref().map_or([DVec3::ONE; 2], |slide| {
            let tint = slide.colour(self.own_from_world * from_light);
            [(tint - FILTERING).max(DVec3::ZERO), tint + FILTERING]
        });
        let reflected = patch.brdf(to_light) * self.colour;
        let bounds =
            [tints[0] * (least * (facing - slack).max(0.0)), tints[1] * (most * (facing + slack))];
        Some(bounds.map(|it| (it * reflected).min(DVec3::splat(self.cap))))
    }

    /// The formulas that `KHR_lights_punctual` recommends.
    fn falloff(&self, distance_m: f64, cosine: f64) -> f64 {
        let share = distance_m / self.range_m;
        let window = (1.0 - share * share * share * share).max(0.0);
        let cone = self.cone.map_or(1.0, |[inner, outer]| {
            ((cosine - outer) / (inner - outer).max(0.001)).clamp(0.0, 1.0)
        });
        (distance_m * distance_m).recip().min(MAX_FALLOFF.into()) * window * cone * cone
    }
}

/// A light's function at one moment.
struct Slide<'a> {
    texels: &'a [u32],
    size: [u32; 2],
    shape: Shape,
    /// Undoes its spin, and scales to its widths.
    turn: DVec2,
    scroll: DVec2,
}

impl<'a> Slide<'a> {
    fn new(shape: Shape, function: Function, slides: &'a Slides, seconds: f64) -> Self {
        let turned = (function.slides_per_s * seconds).floor() as i64;
        let number = i64::from(function.first) + turned.rem_euclid(function.count.max(1).into());
        let width = match shape {
            Shape::Point => 2.0,
            Shape::Spot { outer_rad, .. } => 2.0 * libm::tan(outer_rad.min(75f64.to_radians())),
            Shape::Directional => 1.0,
        };
        let (sine, cosine) = libm::sincos(function.turns_per_s * seconds * TAU);
        Self {
            texels: slides
                .layers()
                .take(number as usize + 1)
                .next_back()
                .expect("there is a slide"),
            size: slides.size,
            shape,
            turn: dvec2(cosine, -sine) * (function.repeats / width),
            scroll: DVec2::from(function.scroll_per_s) * seconds,
        }
    }

    /// Its linear colour, bilinearly filtered, at a point in the light's own space.
    fn colour(&self, point: DVec3) -> DVec3 {
        let flat = dvec2(point.x, -point.y)
            / match self.shape {
                Shape::Point => point.length() + point.z.abs(),
                Shape::Spot { .. } => point.z.abs(),
                Shape::Directional => 1.0,
            };
        let size = DVec2::from(self.size.map(f64::from));
        let at = (self.turn.rotate(flat) + 0.5 - self.scroll) * size - 0.5;
        let texel = |right: f64, down: f64| {
            let [x, y] = (at.floor() + dvec2(right, down)).rem_euclid(size).to_array();
            let [red, green, blue, _] = self.texels[(y * size.x + x) as usize].to_le_bytes();
            DVec3::from([red, green, blue].map(|byte| LINEAR[usize::from(byte)]))
        };
        let weight = at - at.floor();
        let row = |down| texel(0.0, down).lerp(texel(1.0, down), weight.x);
        row(0.0).lerp(row(1.0), weight.y)
    }
}

/// The linear light of each sRGB byte.
static LINEAR: LazyLock<[f64; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f64 / 255.0 {
        encoded @ ..=0.04045 => encoded / 12.92,
        encoded => libm::pow((encoded + 0.055) / 1.055, 2.4),
    })
});
