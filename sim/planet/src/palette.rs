//! What a planet's surface is made of, by its class; and how those are blended at one spot.

use glam::{Vec3, vec3};
use twinpass_frame::uniforms::Layer;
use twinpass_galaxy::dice::Dice;
use twinpass_galaxy::{Class, Planet};
use twinpass_maths::sampling::srgb_to_linear;

use crate::landforms::{Graph, narrowing};
use crate::smoothstep;

/// The registers of [`Palette::mottle`]: how wet it is, which rock lies under it, and fine patchiness.
const MOISTURE: u32 = 0;
const GEOLOGY: u32 = 1;
const PATCHES: u32 = 2;

const SNOW: Vec3 = vec3(0.8, 0.83, 0.87);
const LAVA: Vec3 = vec3(1.0, 0.2, 0.02);

/// A planet's materials.
#[derive(Clone, Debug)]
pub struct Palette {
    kind: Kind,
    /// Two kinds of loose ground, or of cloud.
    loose: [Vec3; 2],
    /// Two kinds of rock, or a giant's darkest and lightest bands.
    rock: [Vec3; 2],
    /// A graph that varies them.
    pub mottle: Vec<Layer>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Solid(Solid),
    Giant,
    Star,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Solid {
    relief_m: f32,
    sea: Option<Sea>,
    is_living: bool,
    ice: f32,
    ring_snow: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Sea {
    Water,
    Lava,
}

/// What is known of one place.
#[derive(Clone, Copy)]
pub struct Spot {
    /// Which is negative under a sea.
    pub height_m: f32,
    /// Rise over run.
    pub slope: f32,
    /// The sine of its latitude.
    pub latitude: f32,
    /// How far into a range of mountains it is, from 0 to 1.
    pub range: f32,
    /// What [`Palette::mottle`] left in its registers.
    pub mottle: [f32; 3],
}

/// What covers it. Each share is from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Cover {
    pub colour: Vec3,
    pub glow: Vec3,
    /// The share that isn't water.
    pub dry: f32,
    pub rock: f32,
    pub snow: f32,
    pub forest: f32,
}

fn rgb(hex: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| srgb_to_linear((hex >> shift & 0xff) as f32 / 255.0)))
}

impl Palette {
    pub fn new(facts: &Planet, dice: &mut Dice) -> Self {
        let (climate, is_rusty) = (&facts.climate, facts.earths.iron > 0.3 * facts.earths.earths());
        let colours = match facts.class {
            Class::Temperate | Class::Ocean => [0xb39a68, 0x8f7250, 0x7d766e, 0x665648],
            Class::Desert if is_rusty => [0xb9784a, 0xd0a070, 0x7c4c34, 0x5a4238],
            Class::Desert => [0xc9ad7c, 0xa98c64, 0x85705a, 0x5e5248],
            Class::Greenhouse => [0xa88a52, 0x8a6a3c, 0x5c4a36, 0x463c32],
            Class::Lava => [0x3c3633, 0x6e5a32, 0x2a2726, 0x443630],
            Class::Icy => [0xc9d2da, 0xb5a89a, 0x8ca4b6, 0x8a7868],
            Class::Metal => [0x807c7a, 0x6a605a, 0x55565c, 0x6b5546],
            Class::Rocky => [0x97928a, 0x6f6c6a, 0x7a7670, 0x585554],
            Class::GasGiant if climate.mean_k < 400.0 => [0xdcc8a4, 0xc09a6c, 0x96603c, 0xf0e8d8],
            Class::GasGiant | Class::GasDwarf => [0x9aa0b0, 0x7c7488, 0x4c4660, 0xc8c8d0],
            Class::IceGiant => [0x7fb4d4, 0x5c8cc8, 0x4068b0, 0xbcdce8],
        };
        let tint = Vec3::from([(); 3].map(|()| dice.within(0.9..1.1) as f32));
        let [a, b, c, d] = colours.map(|it| rgb(it) * tint);
        let kind = facts.terrain.map_or(Kind::Giant, |terrain| {
            let water = (climate.sea_share > 0.01).then_some(Sea::Water);
            Kind::Solid(Solid {
                relief_m: terrain.relief_m as f32,
                sea: if facts.class == Class::Lava { Some(Sea::Lava) } else { water },
                is_living: water.is_some() && (265.0..320.0).contains(&climate.mean_k),
                // A world that is all ice has that as its ground, and fresh frost only at its poles.
                ice: if facts.class == Class::Icy { 0.2 } else { terrain.ice as f32 },
                ring_snow: terrain.ring_snow as f32,
            })
        });
        Self { kind, loose: [a, b], rock: [c, d], mottle: mottle(facts.radius_m, dice) }
    }

    pub fn of_star(radius_m: f64, temperature_k: f64, dice: &mut Dice) -> Self {
        let warmth = |from, to| smoothstep(from, to, temperature_k as f32);
        let colour = vec3(1.0, 0.3, 0.06).lerp(vec3(1.0, 0.85, 0.6), warmth(2500.0, 6000.0));
        let colour =
            colour.lerp(vec3(0.6, 0.75, 1.0), warmth(6000.0, 12_000.0)) * warmth(0.0, 2000.0);
        Self {
            kind: Kind::Star,
            loose: [colour; 2],
            rock: [colour; 2],
            mottle: mottle(radius_m, dice),
        }
    }

    /// About what the whole planet reflects.
    pub fn mean(&self) -> Vec3 {
        (self.loose[0] + self.loose[1] + self.rock[0]) / 3.0
    }

    pub fn stone(&self) -> Vec3 {
        self.rock[0]
    }

    pub fn is_unlit(&self) -> bool {
        self.kind == Kind::Star
    }

    pub fn cover(&self, spot: &Spot) -> Cover {
        let [moisture, geology, patches] = spot.mottle;
        let colour = match &self.kind {
            Kind::Solid(solid) => return self.ground(solid, spot),
            Kind::Star => {
                self.loose[0]
                    * (0.8 + 0.35 * patches)
                    * (1.0 - 0.8 * smoothstep(0.62, 0.7, geology))
            }
            Kind::Giant => {
                // Winds draw the clouds into bands, and eddies tear their edges.
                let latitude = spot.latitude + 0.03 * moisture + 0.012 * geology;
                let band = |rate: f32| {
                    libm::sinf(rate * latitude + 2.0 * libm::sinf(0.37 * rate * latitude))
                };
                let broad = self.loose[0].lerp(self.loose[1], smoothstep(-0.6, 0.6, band(13.0)));
                let belts = broad
                    .lerp(self.rock[0], 0.7 * smoothstep(0.3, 1.1, band(23.0) + 0.5 * geology));
                belts.lerp(self.rock[1], 0.6 * smoothstep(0.4, 1.2, band(47.0) + 0.6 * patches))
            }
        };
        Cover { colour, dry: 1.0, ..Cover::default() }
    }

    fn ground(&self, solid: &Solid, spot: &Spot) -> Cover {
        let (&Spot { height_m, slope, range, mottle: [moisture, geology, patches], .. }, latitude) =
            (spot, spot.latitude.abs());
        let height = height_m / solid.relief_m;
        let cap = smoothstep(
            -0.012,
            0.012,
            latitude - (1.0 - solid.ice) + 0.09 * moisture + 0.1 * height.max(0.0),
        );
        let cap = cap * smoothstep(0.0, 0.02, solid.ice);
        match solid.sea.filter(|_| height_m < 0.0) {
            Some(Sea::Water) => {
                let shallows = vec3(0.03, 0.2, 0.22)
                    .lerp(vec3(0.01, 0.06, 0.14), smoothstep(0.0, 0.012, -height));
                let water =
                    shallows.lerp(vec3(0.004, 0.022, 0.075), smoothstep(0.0, 0.07, -height));
                return Cover {
                    colour: water.lerp(SNOW, cap),
                    dry: cap,
                    snow: cap,
                    ..Cover::default()
                };
            }
            Some(Sea::Lava) => {
                let glow = LAVA * smoothstep(-0.45, 0.3, patches);
                return Cover { colour: self.rock[0] * 0.5, glow, dry: 1.0, ..Cover::default() };
            }
            None => {}
        }

        let bed = smoothstep(-0.25, 0.25, geology + 0.3 * patches);
        let rock =
            smoothstep(0.5, 0.85, slope + 0.15 * range + 0.2 * patches + 0.45 * height.max(0.0));
        let mut colour = self.loose[0].lerp(self.loose[1], bed);
        let mut forest = 0.0;
        // The cold comes lower down the nearer the pole is.
        let cold = height + 0.05 * patches + 0.4 * latitude * latitude;
        if solid.is_living {
            // Deserts lie under the dry belts either side of the tropics.
            let dry_belt = smoothstep(0.25, 0.0, (latitude - 0.42).abs());
            let wet = moisture + 0.3 * range - 0.32 * dry_belt + 0.2;
            let grass = smoothstep(-0.2, 0.02, wet + 0.1 * patches)
                * smoothstep(0.46, 0.3, cold)
                * smoothstep(1.0, 4.0, height_m);
            forest = grass
                * smoothstep(0.1, 0.22, 0.4 * wet.min(0.4) + patches)
                * smoothstep(0.34, 0.26, cold);
            colour = colour.lerp(
                vec3(0.12, 0.16, 0.04)
                    .lerp(vec3(0.055, 0.13, 0.028), smoothstep(-0.1, 0.4, wet + 0.5 * patches)),
                grass,
            );
            colour = colour.lerp(vec3(0.025, 0.065, 0.022), 0.85 * forest);
        }
        colour = colour.lerp(self.rock[0].lerp(self.rock[1], bed), rock) * (1.0 + 0.2 * patches);

        let peaks = if solid.sea == Some(Sea::Water) { smoothstep(0.44, 0.49, cold) } else { 0.0 };
        let fallen = smoothstep(0.0, 0.1, 0.3 * solid.ring_snow - latitude + 0.1 * moisture)
            * solid.ring_snow.sqrt();
        let snow = cap.max(peaks).max(fallen) * smoothstep(1.25, 0.85, slope + 0.4 * patches);
        Cover {
            colour: colour.lerp(SNOW, snow),
            glow: Vec3::ZERO,
            dry: 1.0,
            rock: rock * (1.0 - snow),
            snow,
            forest: forest * (1.0 - rock) * (1.0 - snow),
        }
    }
}

fn mottle(radius_m: f64, dice: &mut Dice) -> Vec<Layer> {
    let mut graph = Graph::new(radius_m, dice);
    graph.fractal(MOISTURE, narrowing(0.5 * radius_m, 2.8).take(5), 0.55);
    graph.fractal(GEOLOGY, narrowing(0.2 * radius_m, 3.1).take(4), 0.65);
    // These are all as strong, so that a map of any scale has some.
    let first = graph.layers.len();
    graph.fractal(PATCHES, narrowing(0.03 * radius_m, 4.3).take_while(|&it| it > 3.0), 1.0);
    graph.layers[first..].iter_mut().for_each(|layer| layer.feed = 0.3);
    graph.layers
}
