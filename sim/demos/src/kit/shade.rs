//! Baked light: which points a mesh hides from the sun, and from how much of the sky.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use twinpass_scene::Daylight;

use super::circle;

/// The sun's shadows, as a tint for the colour of whatever they fall on.
pub struct Sunlight {
    shadow: Shadow,
    /// The sun's irradiance over the sky's.
    contrast: Vec3,
}

impl Sunlight {
    /// The shadows of `casters`, with edges about `texel_m` wide.
    pub fn new(casters: &[[Vec3; 3]], daylight: &Daylight, texel_m: f32) -> Self {
        // Level ground gets nearly all of its skylight from high up.
        let sky = Vec3::from(daylight.zenith_colour).lerp(daylight.horizon_colour.into(), 0.2);
        Self {
            shadow: Shadow::new(casters, daylight.sun_direction.normalize().as_vec3(), texel_m),
            contrast: Vec3::from(daylight.sun_colour) / (sky * std::f32::consts::PI),
        }
    }

    /// The share of its unshadowed light that a point of a surface gets.
    pub fn tint(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let sun = self.contrast * self.shadow.towards.dot(normal).max(0.0);
        (1.0 + sun * self.shadow.light(position, normal)) / (1.0 + sun)
    }
}

/// Shadows from lights spread evenly over the whole sphere.
pub struct Sky(Vec<Shadow>);

impl Sky {
    const LIGHTS: usize = 40;

    /// What `casters` hide of the sky.
    pub fn new(casters: &[[Vec3; 3]], texel_m: f32) -> Self {
        let shadow = |index: usize| {
            // A Fibonacci spiral: equal steps in height, and a golden angle round.
            let y = 1.0 - (2 * index + 1) as f32 / Self::LIGHTS as f32;
            let round = circle(index as f32 * 0.381_966) * (1.0 - y * y).sqrt();
            Shadow::new(casters, Vec3::new(round.x, y, round.y), texel_m)
        };
        Self((0..Self::LIGHTS).into_par_iter().map(shadow).collect())
    }

    /// The cosine-weighted share of the sky that a point of a surface sees.
    pub fn openness(&self, position: Vec3, normal: Vec3) -> f32 {
        let (mut seen, mut all) = (0.0, 0.0);
        for shadow in &self.0 {
            let cosine = shadow.towards.dot(normal);
            if cosine > 0.0 {
                seen += cosine * shadow.light(position, normal);
                all += cosine;
            }
        }
        seen / all
    }
}

/// An orthographic depth map of some triangles, seen from a light.
struct Shadow {
    towards: Vec3,
    /// Into texels, with z growing towards the light.
    map_from_world: Affine3A,
    texel_m: f32,
    width: usize,
    tops: Vec<f32>,
}

impl Shadow {
    /// What `casters` hide from a light that lies along the unit vector `towards`.
    fn new(casters: &[[Vec3; 3]], towards: Vec3, texel_m: f32) -> Self {
        let (right, up) = towards.any_orthonormal_pair();
        let turn = Mat3::from_cols(right, up, towards).transpose() / texel_m;
        let corners = casters.iter().flatten().map(|&corner| turn * corner);
        let (low, high) =
            corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let size = (high - low).xy().as_uvec2() + 4;
        let map_from_world = Affine3A::from_mat3_translation(turn, 1.0 - low);
        let tops = vec![f32::MIN; size.element_product() as usize];
        let mut shadow = Self { towards, map_from_world, texel_m, width: size.x as usize, tops };
        for caster in casters {
            shadow.draw(caster.map(|corner| map_from_world.transform_point3(corner)));
        }
        shadow
    }

    fn draw(&mut self, [a, b, c]: [Vec3; 3]) {
        let area = (b - a).xy().perp_dot((c - a).xy());
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        for y in low.y as usize + 1..=high.y as usize {
            for x in low.x as usize + 1..=high.x as usize {
                let [p, q, r] = [a, b, c].map(|corner| corner.xy() - Vec2::new(x as f32, y as f32));
                let weights = Vec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)) / area;
                if area != 0.0 && weights.min_element() >= 0.0 {
                    let top = &mut self.tops[y * self.width + x];
                    *top = top.max(weights.dot(Vec3::new(a.z, b.z, c.z)));
                }
            }
        }
    }

    /// How much of the light reaches a point of a surface, from 0 to 1.
    fn light(&self, position: Vec3, normal: Vec3) -> f32 {
        // Lifted by more than a texel's diagonal, a surface can't shade itself at any slope.
        let at = self.map_from_world.transform_point3(position + normal * (1.5 * self.texel_m));
        let (x, y) = (at.x as usize, at.y as usize);
        if at.x < 0.0 || at.y < 0.0 || x + 1 >= self.width {
            return 1.0;
        }
        let Some(tops) = self.tops.get(y * self.width + x..(y + 1) * self.width + x + 2) else {
            return 1.0;
        };
        let lit = |index: usize| if tops[index] > at.z { 0.0 } else { 1.0 };
        let (across, down) = (at.x - x as f32, at.y - y as f32);
        let row = |first: usize| lit(first) * (1.0 - across) + lit(first + 1) * across;
        row(0) * (1.0 - down) + row(self.width) * down
    }
}
