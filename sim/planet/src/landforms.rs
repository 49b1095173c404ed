//! From the weights of a planet's landforms to its noise graph.

use bytemuck::Zeroable;
use glam::DVec3;
use twinpass_frame::uniforms::{
    CRATER_SOURCE, LATITUDE_SOURCE, Layer, NOISE_SOURCE, RIDGE_SHAPE, STEP_SHAPE,
};
use twinpass_galaxy::Terrain;
use twinpass_galaxy::dice::Dice;
use twinpass_galaxy::terrain::sample;

/// How far inland a point is: zero at the coast, and about ±½ at most.
pub const LAND: u32 = 0;
/// How far into a range of mountains, from 0 to 1.
pub const RANGE: u32 = 1;
/// What one layer hands to the next.
const SPARE: u32 = 2;

/// The finest detail is about this wide.
const FINEST_M: f64 = 1.0;

/// Writes a graph, one layer at a time.
pub struct Graph<'a> {
    pub layers: Vec<Layer>,
    radius_m: f64,
    dice: &'a mut Dice,
}

impl<'a> Graph<'a> {
    pub fn new(radius_m: f64, dice: &'a mut Dice) -> Self {
        Self { layers: Vec::new(), radius_m, dice }
    }

    /// Adds plain, ungated noise with cells of this width, for the caller to alter.
    pub fn noise(&mut self, width_m: f64, height_m: f64) -> &mut Layer {
        self.layers.push(Layer {
            source: NOISE_SOURCE,
            seed: (self.dice.unit() * f64::from(u32::MAX)) as u32,
            frequency: (self.radius_m / width_m) as f32,
            offset: self.dice.unit() as f32,
            gate_bias: 1.0,
            keep: 1.0,
            height_m: height_m as f32,
            ..Layer::zeroed()
        });
        self.layers.last_mut().expect("one was just added")
    }

    /// Adds to a register, in ever narrower layers.
    pub fn fractal(&mut self, into: u32, widths_m: impl Iterator<Item = f64>, gain: f32) {
        let mut feed = 1.0;
        for width_m in widths_m {
            let layer = self.noise(width_m, 0.0);
            (layer.into, layer.feed) = (into, feed);
            feed *= gain;
        }
    }

    /// Adds a layer that is 1 on the equator, and 0 beyond a latitude with this sine.
    fn belt(&mut self, sine: f64, height_m: f64) -> &mut Layer {
        let layer = self.noise(self.radius_m, height_m);
        (layer.source, layer.shape, layer.sharpness) =
            (LATITUDE_SOURCE, RIDGE_SHAPE, sine.recip() as f32);
        layer
    }

    /// Continents, with this share of the planet below zero.
    fn basins(&mut self, height_m: f64, sunken_share: f64) {
        self.fractal(LAND, narrowing(0.8 * self.radius_m, 2.2).take(7), 0.56);
        self.layers.iter_mut().for_each(|layer| layer.height_m = layer.feed * height_m as f32);
        let mut lands = Vec::from_iter(
            sample(&self.layers, &everywhere(2000)).iter().map(|it| it.registers[LAND as usize]),
        );
        lands.sort_by(f32::total_cmp);
        let coast = lands[((sunken_share * lands.len() as f64) as usize).min(lands.len() - 1)];
        // A belt with no end is 1 everywhere.
        let level = self.belt(f64::INFINITY, -f64::from(coast) * height_m);
        (level.into, level.feed) = (LAND, -coast);
    }

    /// Belts of ridges, each of which lets the next finer one grow only on its flanks and crest.
    fn mountains(&mut self, relief_m: f64, weight: f64) {
        let belts = self.noise(0.22 * self.radius_m, 0.06 * relief_m * weight);
        (belts.shape, belts.sharpness) = (RIDGE_SHAPE, (7.0 - 3.0 * weight) as f32);
        (belts.gate, belts.gate_gain, belts.gate_bias) = (LAND, 30.0, 0.9);
        (belts.into, belts.feed) = (RANGE, 1.0);
        let (mut gate, mut height_m) = (RANGE, 0.5 * relief_m * weight.sqrt());
        for width_m in narrowing(3.0 * relief_m, 2.13).take(8) {
            let ridge = self.noise(width_m, height_m);
            (ridge.shape, ridge.sharpness) = (RIDGE_SHAPE, 1.35);
            (ridge.gate, ridge.gate_gain, ridge.gate_bias) =
                (gate, if gate == RANGE { 1.2 } else { 1.7 }, 0.0);
            (ridge.into, ridge.keep, ridge.feed) = (SPARE, 0.0, 1.0);
            (gate, height_m) = (SPARE, 0.45 * height_m);
        }
    }

    /// Hills, down to the bumps underfoot. The narrower they are, the steeper.
    fn rolling(&mut self, relief_m: f64, weight: f64) {
        for width_m in narrowing(4.0 * relief_m, 2.9).take_while(|&it| it > FINEST_M / 2.0) {
            let slope = 0.035 + 0.05 * weight;
            self.noise(width_m, (slope * width_m).min(0.04 * relief_m * (0.5 + weight)));
        }
    }

    /// Cracks along the lines where a noise is zero, in the lands where another is high.
    fn fissures(&mut self, relief_m: f64, weight: f64) {
        let region = self.noise(0.3 * self.radius_m, 0.0);
        (region.shape, region.sharpness, region.into, region.keep, region.feed) =
            (STEP_SHAPE, 3.0, SPARE, 0.0, 1.0);
        for (width_m, depth_m) in
            [(0.12 * self.radius_m, 0.35 * relief_m), (6.0 * relief_m, 0.06 * relief_m)]
        {
            let crack = self.noise(width_m, -depth_m * weight);
            (crack.shape, crack.sharpness) = (RIDGE_SHAPE, 18.0);
            (crack.gate, crack.gate_gain, crack.gate_bias) =
                (SPARE, 2.0, (2.0 * weight - 1.6) as f32);
        }
    }

    /// Small craters are bowls, and large ones shallow.
    fn craters(&mut self, relief_m: f64, weight: f64) {
        for width_m in narrowing(0.6 * self.radius_m, 2.7).take_while(|&it| it > 25.0) {
            let depth_m = (0.05 * width_m).min(0.55 * relief_m) * weight;
            self.noise(width_m, depth_m).source = CRATER_SOURCE;
        }
    }

    /// Sheets over the poles, whose edges are as ragged as the coasts.
    fn ice(&mut self, relief_m: f64, share: f64) {
        let tropics = self.belt((1.0 - share).max(0.05) * 1.1, 0.0);
        (tropics.into, tropics.keep, tropics.feed) = (SPARE, 0.0, 1.0);
        let sheet = self.noise(0.1 * self.radius_m, 0.12 * relief_m);
        (sheet.shape, sheet.sharpness) = (STEP_SHAPE, 1.5);
        (sheet.gate, sheet.gate_gain) = (SPARE, -120.0);
    }
}

/// The graph of a planet that has `sunken_share` of its ground below zero.
pub fn graph(radius_m: f64, terrain: &Terrain, sunken_share: f64, dice: &mut Dice) -> Vec<Layer> {
    /// A landform with less weight than this isn't worth its layers.
    const LEAST: f64 = 0.05;
    let (&Terrain { relief_m, .. }, mut graph) = (terrain, Graph::new(radius_m, dice));
    graph.basins(0.45 * relief_m * terrain.basins, sunken_share);
    graph.mountains(relief_m, terrain.mountains);
    graph.rolling(relief_m, terrain.rolling);
    if terrain.fissures > LEAST {
        graph.fissures(relief_m, terrain.fissures);
    }
    if terrain.craters > 3.0 * LEAST {
        graph.craters(relief_m, terrain.craters);
    }
    if terrain.ice > LEAST {
        graph.ice(relief_m, terrain.ice);
    }
    if terrain.ring_snow > LEAST {
        // What falls from rings piles up round the equator.
        graph.belt(0.03, 0.4 * relief_m * terrain.ring_snow);
    }
    graph.layers
}

/// The layers whose cells are at least so wide, in radii. Finer ones would only alias in a map.
pub fn coarser_than(layers: &[Layer], width: f64) -> Vec<Layer> {
    layers.iter().copied().filter(|it| f64::from(it.frequency) * width <= 1.0).collect()
}

pub fn narrowing(width_m: f64, ratio: f64) -> impl Iterator<Item = f64> {
    std::iter::successors(Some(width_m), move |it| Some(it / ratio))
}

/// Directions that are spread evenly, by Fibonacci's spiral.
pub fn everywhere(count: u32) -> Vec<DVec3> {
    const GOLDEN_RAD: f64 = 2.399_963_229_728_653;
    let direction = |number: u32| {
        let (y, (sin, cos)) = (
            f64::from(2 * number + 1) / f64::from(count) - 1.0,
            libm::sincos(GOLDEN_RAD * f64::from(number)),
        );
        DVec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + DVec3::Y * y
    };
    (0..count).map(direction).collect()
}
