//! A patch's maps. Their outermost texels lie on its edges, where its neighbours' do too.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, DVec3, Vec2, Vec3, vec3};
use twinpass_frame::{Map, Material, Sampler, Slot, Soil, Texture, Wrap};
use twinpass_galaxy::terrain::{PatchId, Sample, sample};
use twinpass_scene::mip_mapped;

use crate::landforms::{RANGE, coarser_than};
use crate::palette::Spot;
use crate::sunlight::Sunlight;
use crate::{Planet, smoothstep};

/// The steps from one edge to the other in the colour and normal maps. The other two have half.
pub const STEPS: usize = 128;
/// What a patch's maps take at most, with their mip levels.
pub const MOST_BYTES: u64 =
    (2 * (STEPS + 1) * (STEPS + 1) + 2 * (STEPS / 2 + 1) * (STEPS / 2 + 1)) as u64 * 16 / 3;

/// With one more texel beyond each edge, for slopes.
const SIDE: usize = STEPS + 3;
const STRATUM_M: f32 = 7.0;
/// What comes back up out of ice, of the sunlight that falls on it nearby.
const SEEPAGE: Vec3 = vec3(0.05, 0.11, 0.17);

/// The ground round a patch.
struct Relief {
    ups: Vec<DVec3>,
    samples: Vec<Sample>,
    /// From the planet's centre.
    points: Vec<DVec3>,
}

/// The material of a patch, which takes `tiles` if it is near enough for them.
pub fn material(planet: &Planet, id: PatchId, tiles: Option<Arc<Texture>>) -> Material {
    // A layer is kept while its cells are this wide.
    let detail = 1.5 * id.width() / STEPS as f64;
    let relief = Relief::new(planet, id, detail);
    let mottles = sample(&coarser_than(&planet.palette.mottle, detail), &relief.ups);
    let (sunlight, sun) = (Sunlight::new(planet, id), planet.sun());
    let heights_m = relief.samples.iter().map(|it| it.height_m);
    let [lowest_m, highest_m] =
        [heights_m.clone().fold(f32::MAX, f32::min), heights_m.fold(f32::MIN, f32::max)];

    let [mut colours, mut normals, mut surveys, mut glows] = [const { Vec::new() }; 4];
    for (column, row) in (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| (column, row))) {
        let at = (row + 1) * SIDE + column + 1;
        let (up, normal, Sample { height_m, registers }) =
            (relief.ups[at], relief.normal(at), relief.samples[at]);
        let spot = Spot {
            height_m,
            slope: (normal.cross(up).length() / normal.dot(up)) as f32,
            latitude: up.y as f32,
            range: registers[RANGE as usize],
            mottle: mottles[at].registers,
        };
        let cover = planet.palette.cover(&spot);
        colours.push(srgb(cover.colour, cover.dry));
        normals.push(bytes((normal.as_vec3() * 0.5 + 0.5).extend(1.0).into()));
        if column % 2 == 0 && row % 2 == 0 {
            let [share, nearby] = sunlight.at(Vec2::new(column as f32, row as f32) / STEPS as f32);
            // There is no sky to light the night side, and a steep slope sees less of it.
            let open =
                smoothstep(-0.12, 0.2, up.dot(sun) as f32) * (0.4 + 0.6 * normal.dot(up) as f32);
            surveys.push(bytes([
                open,
                share,
                cover.rock,
                (height_m - lowest_m) / (highest_m - lowest_m).max(1e-3),
            ]));
            let unlit = 1.0 - share * normal.dot(sun).max(0.0) as f32;
            glows.push(srgb(cover.glow + SEEPAGE * (cover.snow * nearby * unlit), 1.0));
        }
    }

    let first = (lowest_m / STRATUM_M).rem_euclid(1.0);
    let soil = Soil { tiles, strata: [first, first + (highest_m - lowest_m) / STRATUM_M] };
    let mut material = Material {
        metal: 0.0,
        unlit: planet.palette.is_unlit(),
        soil: Some(soil),
        ..Material::default()
    };
    let has_glow = glows.iter().any(|it| it[..3] != [0; 3]);
    material.emission = [if has_glow { 1.0 } else { 0.0 }; 3];
    let maps = [
        (Slot::BaseColour, colours),
        (Slot::Normal, normals),
        (Slot::Occlusion, surveys),
        (Slot::Emission, glows),
    ];
    for (slot, texels) in maps.into_iter().filter(|(slot, _)| has_glow || *slot != Slot::Emission) {
        material.maps[slot as usize] = Some(map(slot, &texels));
    }
    material
}

/// The part of the material of `owner` that lies over a patch within it.
pub fn borrowed(material: &Material, owner: PatchId, id: PatchId) -> Material {
    let [first, last] =
        [DVec2::ZERO, DVec2::ONE].map(|it| owner.place_of(id.direction(it)).as_vec2());
    let mut material = material.clone();
    for map in material.maps.iter_mut().flatten() {
        let [[scale, _, offset], _] = map.transform;
        let (size, first) = ((last - first) * scale, first * scale + offset);
        map.transform = [[size.x, 0.0, first.x], [0.0, size.y, first.y]];
    }
    material
}

impl Relief {
    fn new(planet: &Planet, id: PatchId, detail: f64) -> Self {
        let place = |at: usize| (at as f64 - 1.0) / STEPS as f64;
        let ups = Vec::from_iter(
            (0..SIDE * SIDE).map(|at| id.direction(DVec2::new(place(at % SIDE), place(at / SIDE)))),
        );
        let samples = sample(&coarser_than(&planet.bumps, detail), &ups);
        let floor_m =
            if planet.relief_m > 0.0 { planet.placed.landscape.floor_m } else { f32::MIN };
        let point = |(&up, it): (&DVec3, &Sample)| {
            up * (planet.radius_m() + f64::from(it.height_m.max(floor_m)))
        };
        Self { points: ups.iter().zip(&samples).map(point).collect(), ups, samples }
    }

    fn normal(&self, at: usize) -> DVec3 {
        let [across, down] = [1, SIDE].map(|step| self.points[at + step] - self.points[at - step]);
        down.cross(across).normalize()
    }
}

fn map(slot: Slot, texels: &[[u8; 4]]) -> Map {
    let side = texels.len().isqrt() as u32;
    let (scale, offset) = ((side - 1) as f32 / side as f32, 0.5 / side as f32);
    Map {
        sampler: Sampler { wrap: [Wrap::Clamp; 2], ..Sampler::default() },
        transform: [[scale, 0.0, offset], [0.0, scale, offset]],
        ..Map::new(mip_mapped([side; 2], texels, slot).into())
    }
}

pub fn bytes(values: [f32; 4]) -> [u8; 4] {
    values.map(|it| (it * 255.0 + 0.5) as u8)
}

/// By a table of roots, in which the curve is nearly straight.
pub fn srgb(colour: Vec3, alpha: f32) -> [u8; 4] {
    const LAST: f32 = 1023.0;
    static ENCODED: LazyLock<Vec<f32>> = LazyLock::new(|| {
        let encoded = |linear: f32| {
            if linear < 0.003_130_8 {
                12.92 * linear
            } else {
                1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055
            }
        };
        (0..=LAST as u32).map(|at| at as f32 / LAST).map(|root| encoded(root * root)).collect()
    });
    let [red, green, blue] =
        colour.to_array().map(|it| ENCODED[(it.clamp(0.0, 1.0).sqrt() * LAST + 0.5) as usize]);
    bytes([red, green, blue, alpha])
}
