//! A planet's rings, as one blended mesh.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3, Vec3, vec3};
use twinpass_frame::{Attributes, Map, Material, Mesh, Sampler, Slot, Wrap};
use twinpass_galaxy::Rings;
use twinpass_galaxy::dice::Dice;
use twinpass_galaxy::terrain::sample;
use twinpass_scene::{Object, mip_mapped};

use crate::landforms::{Graph, narrowing};
use crate::maps::srgb;
use crate::{Planet, smoothstep};

const SPOKES: u32 = 256;
const BANDS: u32 = 8;
const TEXELS: u32 = 512;

/// They are lit from either side alike, so they are unlit, with the planet's shadow in their colours.
pub fn object(rings: &Rings, planet: &Planet, dice: &mut Dice) -> Object {
    let (radius_m, sun, mut mesh) = (planet.radius_m(), planet.sun(), Mesh::default());
    for (spoke, band) in (0..SPOKES).flat_map(|spoke| (0..=BANDS).map(move |band| (spoke, band))) {
        let (across, (sin, cos)) = (
            f64::from(band) / f64::from(BANDS),
            libm::sincos(TAU * f64::from(spoke) / f64::from(SPOKES)),
        );
        let place = DVec3::new(cos, 0.0, sin)
            * (rings.inner_m + (rings.outer_m - rings.inner_m) * across)
            / radius_m;
        let off_axis =
            if place.dot(sun) < 0.0 { place.cross(sun).length() } else { place.length() };
        let light = 0.01 + smoothstep(0.97, 1.03, off_axis as f32);
        mesh.positions.push(place.as_vec3().into());
        let (uv, colour) = ([[across as f32, 0.5]; 2], [light, light, light, 1.0]);
        mesh.attributes.push(Attributes {
            normal: [0.0, 1.0, 0.0],
            uv,
            colour,
            ..Attributes::default()
        });
        if band < BANDS {
            let [a, b] = [spoke, (spoke + 1) % SPOKES].map(|it| it * (BANDS + 1) + band);
            mesh.indices.extend([a, b, a + 1, b, b + 1, a + 1]);
        }
    }

    let mut graph = Graph::new(1.0, dice);
    graph.fractal(0, narrowing(0.25, 2.4).take(5), 0.7);
    let points =
        Vec::from_iter((0..TEXELS).map(|at| DVec3::X * f64::from(at) / f64::from(TEXELS - 1)));
    let colour = vec3(0.2, 0.16, 0.13)
        .lerp(vec3(0.62, 0.56, 0.46), (rings.earths.ice / rings.earths.earths()) as f32);
    let texel = |(point, found): (&DVec3, twinpass_galaxy::terrain::Sample)| {
        let (edge, [density, ..]) = (0.5 - (point.x as f32 - 0.5).abs(), found.registers);
        srgb(
            colour * Vec3::splat(0.9 + 0.5 * density),
            0.92 * smoothstep(-0.5, 0.2, density) * smoothstep(0.0, 0.03, edge),
        )
    };
    let texels = Vec::from_iter(points.iter().zip(sample(&graph.layers, &points)).map(texel));
    let map = Map::new(mip_mapped([TEXELS, 1], &texels, Slot::BaseColour).into());
    let map = Map { sampler: Sampler { wrap: [Wrap::Clamp; 2], ..map.sampler }, ..map };
    let material =
        Material { blended: true, double_sided: true, unlit: true, ..Material::default() };
    let place = DAffine3::from_scale_rotation_translation(
        DVec3::splat(radius_m),
        planet.placed.rotation,
        planet.placed.centre,
    );
    Object::new(mesh.into(), material.with_map(Slot::BaseColour, map).into(), place)
}
