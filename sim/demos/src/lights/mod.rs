//! A night market after rain: a street of stalls under strings of lanterns, with 256 lights.

mod glass;
mod houses;
mod lanterns;
mod pool;
mod props;
pub(crate) mod slides;
mod stalls;
mod surfaces;

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use twinpass_frame::{Material, Mesh};
use twinpass_scene::light::Light;
use twinpass_scene::{Camera, Daylight, Object, Scene, Shadows};

use crate::kit::{pose, rgb};

/// A moon, in a sky that a city lights from below.
pub(crate) const NIGHT: Daylight = Daylight {
    sun_direction: DVec3::new(0.25, 0.62, -0.74),
    sun_colour: [0.07, 0.1, 0.19],
    zenith_colour: [0.006, 0.011, 0.032],
    horizon_colour: [0.035, 0.03, 0.075],
    ground_colour: [0.02, 0.011, 0.008],
    exposure: 1.0,
};

/// The street runs along Z, between house fronts this far to each side.
const HALF_WIDTH_M: f64 = 5.0;

/// The street from its open end, the pool from close by, and a split screen.
pub fn scene() -> Scene {
    let mut market = Market::default();
    let floor = props::tiled([2.0 * HALF_WIDTH_M as f32, 44.0], 2.4);
    market.place(
        &Prop::new(floor, surfaces::flagstones()),
        pose([0.0, 0.0, -8.0], [0.0, -90.0, 0.0]),
    );
    houses::build(&mut market);
    stalls::build(&mut market);
    lanterns::build(&mut market);
    pool::build(&mut market);

    let [street, pool, back, stall] = [
        ([0.9, 1.55, 9.5], [-0.4, 2.0, -6.0]),
        ([2.1, 1.45, 2.2], [-1.0, 1.05, -2.2]),
        ([-0.8, 2.9, -15.0], [0.3, 1.6, -2.0]),
        ([-0.6, 1.5, 7.6], [-3.6, 1.4, 4.4]),
    ]
    .map(|(eye, target)| Camera::looking_at(eye.into(), target.into(), 50.0));
    Scene {
        objects: market.objects,
        cameras: vec![street, pool],
        splits: vec![vec![back, stall]],
        daylight: NIGHT,
        shadows: Some(Shadows { cascades: 2, reach_m: 30.0, side: 512, ..Shadows::default() }),
        lights: market.lights,
        slides: Some(Arc::new(slides::all())),
        ..Scene::default()
    }
}

/// The scene so far.
#[derive(Default)]
struct Market {
    objects: Vec<Object>,
    lights: Vec<Light>,
}

/// A mesh in its paint. Its copies are drawn together.
struct Prop(Arc<Mesh>, Arc<Material>);

impl Prop {
    fn new(mesh: Mesh, material: Material) -> Self {
        Self(Arc::new(mesh), Arc::new(material))
    }
}

impl Market {
    fn place(&mut self, Prop(mesh, material): &Prop, place: DAffine3) {
        self.objects.push(Object::new(mesh.clone(), material.clone(), place));
    }

    /// Adds `light`, which is described in the space that `place` puts in the world.
    fn light(&mut self, light: Light, place: DAffine3) {
        self.lights.push(light.transformed(place));
    }
}

fn bulb(position: [f64; 3], hex: u32, intensity: f32, range_m: f64) -> Light {
    Light { range_m: Some(range_m), ..Light::point(position.into(), rgb(hex).into(), intensity) }
}

fn at(position: [f64; 3]) -> DAffine3 {
    DAffine3::from_translation(position.into())
}

/// A place on the left (−1) or the right (1) of the street, whose own +Z faces across it.
fn roadside(side: f64, from_wall_m: f64, z_m: f64) -> DAffine3 {
    pose([side * (HALF_WIDTH_M - from_wall_m), 0.0, z_m], [-90.0 * side, 0.0, 0.0])
}

/// `material`, whose emission map is white where it is brightest, giving off this light.
fn glowing(material: &Material, colour: Vec3) -> Material {
    Material { emission: colour.into(), ..material.clone() }
}

#[cfg(test)]
mod tests {
    use twinpass_scene::light::Shape;

    #[test]
    fn the_market_has_256_lights_and_every_feature() {
        let scene = super::scene();
        assert_eq!(scene.lights.len(), 256);
        for is_point in [false, true] {
            let mut lights =
                scene.lights.iter().filter(|it| (it.shape == Shape::Point) == is_point);
            assert!(lights.any(|light| light.moves()));
        }
        let materials = || scene.objects.iter().map(|object| &object.material);
        assert!(materials().any(|it| it.blended && !it.unlit) && materials().any(|it| it.toksvig));
        assert!(materials().any(|it| it.alpha_cutoff.is_some()));
    }
}
