//! Follows paths from a site, and gives the mean of what they bring back.

use std::f32::consts::{FRAC_1_PI, TAU};

use glam::{DVec3, Vec2, Vec3};
use twinpass_scene::Scene;

use super::emitters::Emitters;
use super::lamps::{Lamp, Sky};
use super::sequence::{Dice, Run};
use super::tree::Ray;
use super::world::{Site, World};

/// A path that carries less than this share of the light may end early. Those that go on make up
/// for it, so the mean is unchanged.
const ROULETTE_SHARE: f32 = 0.6;

pub struct Tracer<'a> {
    pub world: &'a World<'a>,
    sky: Sky,
    lamps: Vec<Lamp>,
    emitters: Emitters,
    bounces: u32,
}

/// What arrives at a site, but for the direct light of the sun and the lamps.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    /// The mean, weighted by the cosine: irradiance over π.
    pub radiance: Vec3,
    /// The variance of the sum of its channels, if the paths were independent. They are better.
    pub variance: f32,
    /// The share of paths that at once met the inside of something.
    pub inside: f32,
}

impl<'a> Tracer<'a> {
    pub fn new(scene: &Scene, world: &'a World<'a>, bounces: u32) -> Self {
        let lamps = scene.lights.iter().map(|it| Lamp::new(it, scene, world.centre)).collect();
        let (sky, emitters) = (Sky::new(&scene.daylight), Emitters::new(world));
        Self { world, sky, lamps, emitters, bounces }
    }

    pub fn to_sun(&self) -> Vec3 {
        self.sky.to_sun
    }

    pub fn gather(&self, site: Site, run: Run) -> Estimate {
        let (mut sum, mut squares, mut inside) = (DVec3::ZERO, 0.0, 0.0);
        for dice in run.paths() {
            let (radiance, is_inside) = self.follow(site, dice);
            let radiance = radiance.as_dvec3();
            sum += radiance;
            squares += radiance.element_sum() * radiance.element_sum();
            inside += f64::from(u8::from(is_inside));
        }
        let count = run.paths().len() as f64;
        let mean = sum / count;
        let spread = squares / count - mean.element_sum() * mean.element_sum();
        Estimate {
            radiance: mean.as_vec3(),
            variance: (spread.max(0.0) / count) as f32,
            inside: (inside / count) as f32,
        }
    }

    /// What one path brings, and whether its first step met an inside.
    fn follow(&self, mut site: Site, mut dice: Dice) -> (Vec3, bool) {
        let (mut radiance, mut share) = (Vec3::ZERO, Vec3::ONE);
        for bounce in 0..=self.bounces {
            let direction = scattered(site, dice.pair());
            if !self.emitters.is_empty() {
                radiance += share * self.aim_at_emitter(site, dice.pair());
            }
            let Some(hit) = self.world.nearest(Ray::endless(site.point, direction)) else {
                return (radiance + share * self.sky.radiance(direction.y), false);
            };
            if self.world.is_inside(&hit) {
                return (radiance, bounce == 0);
            }
            let daub = self.world.daub(hit.triangle, hit.weights);
            let reached = self.world.site(hit.triangle, hit.weights, hit.is_front);
            if self.world.brightness(hit.triangle) > 0.0 {
                let [by_chance, by_aim] = self.densities(site, reached, hit.triangle);
                let weight = if by_aim > 0.0 { by_chance / (by_chance + by_aim) } else { 1.0 };
                radiance += share * daub.emission() * weight;
            }
            if bounce == self.bounces {
                break;
            }
            (site, share) = (reached, share * daub.albedo());
            radiance += share * self.direct(site) * FRAC_1_PI;

            let survival = (share.max_element() / ROULETTE_SHARE).min(1.0);
            if dice.single() >= survival {
                break;
            }
            share /= survival;
        }
        (radiance, false)
    }

    /// The irradiance from the sun and the lamps.
    fn direct(&self, Site { point, normal, face }: Site) -> Vec3 {
        let Sky { to_sun, sun, .. } = self.sky;
        let cosine = normal.dot(to_sun);
        let is_sunlit = cosine > 0.0
            && face.dot(to_sun) > 0.0
            && sun != Vec3::ZERO
            && !self.world.blocks(Ray::endless(point, to_sun));
        let lamplight: Vec3 = self.lamps.iter().map(|it| it.irradiance(point, normal)).sum();
        if is_sunlit { lamplight + sun * cosine } else { lamplight }
    }

    /// What a glowing point gives. It and a hit by chance share each direction by Veach's balance
    /// heuristic, so a small bright lamp and a glowing wall close by are both smooth.
    fn aim_at_emitter(&self, site: Site, numbers: Vec2) -> Vec3 {
        let (triangle, weights) = self.emitters.choose(numbers);
        let mut aim = self.world.site(triangle, weights, true);
        if aim.face.dot(site.point - aim.point) < 0.0 && self.world.material(triangle).double_sided
        {
            aim = self.world.site(triangle, weights, false);
        }
        let [by_chance, by_aim] = self.densities(site, aim, triangle);
        let daub = self.world.daub(triangle, weights);
        let is_seen = by_chance > 0.0
            && by_aim > 0.0
            && !daub.is_cut_away()
            && !self.world.blocks(Ray::between(site.point, aim.point));
        if is_seen { daub.emission() * (by_chance / (by_chance + by_aim)) } else { Vec3::ZERO }
    }

    /// How likely each way is to lead from one site to another on `triangle`, for each steradian:
    /// scattering, then aiming. The second is not above zero where aiming never does.
    fn densities(&self, from: Site, to: Site, triangle: u32) -> [f32; 2] {
        let (direction, distance_m) = (to.point - from.point).normalize_and_length();
        let cosine = -to.face.dot(direction);
        let per_m2 = self.emitters.density_per_m2(self.world, triangle);
        let by_aim = if cosine > 0.0 { per_m2 * distance_m * distance_m / cosine } else { 0.0 };
        [scatter_density(from, direction), by_aim]
    }
}

/// A direction, as likely as its cosine with the normal. One that a smooth normal sends into the
/// surface is mirrored out again, which keeps a mesh's facets from showing.
fn scattered(Site { normal, face, .. }: Site, numbers: Vec2) -> Vec3 {
    let (along, across) = normal.any_orthonormal_pair();
    let (sine, cosine) = libm::sincosf(TAU * numbers.y);
    let level = (along * cosine + across * sine) * numbers.x.sqrt();
    let direction = level + normal * (1.0 - numbers.x).sqrt();
    if direction.dot(face) < 0.0 { direction.reflect(face) } else { direction }
}

fn scatter_density(Site { normal, face, .. }: Site, direction: Vec3) -> f32 {
    let cosines = direction.dot(normal).max(0.0) + direction.reflect(face).dot(normal).max(0.0);
    if direction.dot(face) < 0.0 { 0.0 } else { cosines * FRAC_1_PI }
}
