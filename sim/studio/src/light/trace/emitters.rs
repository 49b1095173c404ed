//! The triangles that glow, so that a path can aim at one rather than wait to hit it.

use glam::{Vec2, Vec3};

use super::world::World;

pub struct Emitters {
    /// Each one's number, and the power of it and all before it.
    triangles: Vec<(u32, f64)>,
    power: f64,
}

impl Emitters {
    pub fn new(world: &World) -> Self {
        let mut power = 0.0;
        let glowing = world.triangles().filter_map(|(triangle, [a, b, c])| {
            let area_m2 = (b - a).cross(c - a).length() / 2.0;
            let own = f64::from(area_m2) * f64::from(world.brightness(triangle));
            (own > 0.0).then(|| {
                power += own;
                (triangle, power)
            })
        });
        Self { triangles: glowing.collect(), power }
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// A triangle, chosen by its power, and the weights of a point on it. There must be one.
    pub fn choose(&self, Vec2 { x, y }: Vec2) -> (u32, Vec3) {
        let aim = f64::from(x) * self.power;
        let at = self.triangles.partition_point(|it| it.1 <= aim).min(self.triangles.len() - 1);
        let (triangle, after) = self.triangles[at];
        let before = at.checked_sub(1).map_or(0.0, |it| self.triangles[it].1);
        // What is left of the first number is as even as it was.
        let out = (((aim - before) / (after - before)) as f32).sqrt();
        (triangle, Vec3::new(1.0 - out, out * (1.0 - y), out * y))
    }

    /// The chance that `choose` gives a point of this triangle, for each square metre.
    pub fn density_per_m2(&self, world: &World, triangle: u32) -> f32 {
        (f64::from(world.brightness(triangle)) / self.power) as f32
    }
}
