//! Reads `KHR_lights_punctual`, and chooses the daylight under which those lights show.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{DVec3, Vec3};
use twinpass_frame::constants::MAX_RADIANCE;

use super::error::{Result, Within, finite, printable, refuse};
use super::limits;
use super::nodes::Tree;
use super::schema::{self, Document, Spot, numbers};
use super::surface::wide;
use crate::Daylight;
use crate::animation::Rig;
use crate::light::{Light, Shape};

/// What is left of the default sun and sky beside a file's own lights.
const DUSK: f32 = 0.3;
/// The irradiances that show well at the default exposure, whose sun gives 3.4.
const LEGIBLE: [f64; 2] = [1.0, 8.0];
/// How many vertices the irradiance is metered at.
const METERED_VERTICES: usize = 1024;

/// Each light of the scene that is drawn, with the node that carries it.
pub fn read(document: &Document, tree: &Tree) -> Result<Vec<(usize, Light)>> {
    let lights = &document.extensions.punctual.lights;
    let carried = tree.shown.iter().filter_map(|&id| Some((id, document.nodes[id].light()?)));
    limits::LIGHTS.check(carried.clone().count())?;
    let read =
        |(node, id)| Ok((tree.number(node), light(&lights[id]).within(|| lights.label(id))?));
    carried.map(read).collect()
}

fn light(given: &schema::Light) -> Result<Light> {
    let shape = match given.kind.as_str() {
        "point" => Shape::Point,
        "spot" => cone(&given.spot)?,
        "directional" => Shape::Directional,
        other => {
            refuse!("its type is \"{}\", and must be point, spot or directional", printable(other))
        }
    };
    let colour = numbers(&given.color, "color", [1.0; 3])?.map(|channel| channel as f32);
    let intensity = finite(given.intensity.unwrap_or(1.0), "intensity")?;
    if colour.iter().chain([&intensity]).any(|&number| number < 0.0) {
        refuse!("its color and its intensity must not be negative");
    }
    // glTF leaves the range out of an endless light. Some exporters write zero.
    let range_m = given.range.filter(|&range_m| range_m != 0.0);
    if let Some(range_m) = range_m.filter(|&range_m| range_m < 0.0) {
        refuse!("its range is {range_m}, and must be positive or left out");
    }
    Ok(Light { shape, colour, intensity, range_m, ..Light::default() })
}

fn cone(spot: &Spot) -> Result<Shape> {
    let inner_rad = spot.inner_cone_angle.unwrap_or(0.0);
    let outer_rad = spot.outer_cone_angle.unwrap_or(FRAC_PI_4);
    // A right angle may be written rounded up.
    if !(0.0 <= inner_rad && inner_rad <= outer_rad && outer_rad < FRAC_PI_2 + 1e-3) {
        refuse!(
            "its innerConeAngle and outerConeAngle are {inner_rad} and {outer_rad}; \
             they must be in that order, in radians from 0 to π/2"
        );
    }
    Ok(Shape::Spot { inner_rad: inner_rad.min(FRAC_PI_2), outer_rad: outer_rad.min(FRAC_PI_2) })
}

/// Scales all of the rig's lights alike, if they would leave the model black or white. Exporters
/// write watts, candelas or lux, a thousandfold apart. Scaling the exposure instead would take
/// unlit and glowing materials with it, and leave the sums outside a half float.
pub fn expose(rig: &mut Rig) {
    let Some(irradiance) = metered(rig).filter(|&irradiance| irradiance > 0.0) else { return };
    let scale = irradiance.clamp(LEGIBLE[0], LEGIBLE[1]) / irradiance;
    for (_, light) in &mut rig.lights {
        light.intensity = (f64::from(light.intensity) * scale).min(f32::MAX.into()) as f32;
    }
}

/// The upper quartile of what the lights give the vertices at rest, whatever their cones and ranges.
fn metered(rig: &Rig) -> Option<f64> {
    rig.lights.first()?;
    let rest = rig.posture([]);
    let lights = rig.pose(&rest).lights;
    let irradiance = |point: DVec3| -> f64 {
        let of_light = |light: &Light| match light.shape {
            Shape::Directional => strength(light),
            _ => strength(light) / light.position.distance_squared(point).max(f64::EPSILON),
        };
        lights.iter().map(of_light).sum()
    };
    let vertices: usize = rig.parts.iter().map(|part| part.shape.mesh().positions.len()).sum();
    let all = rig.parts.iter().flat_map(|part| {
        let (figure_from_model, bones) = rig.stance(part, &rest);
        let figure_from_mesh = figure_from_model * bones[0];
        part.shape.mesh().positions.iter().map(move |position| (figure_from_mesh, position))
    });
    let mut readings: Vec<_> = (all.step_by(vertices / METERED_VERTICES + 1))
        .map(|(figure_from_mesh, it)| irradiance(figure_from_mesh.transform_point3(wide(it))))
        .collect();
    readings.sort_by(f64::total_cmp);
    readings.get(readings.len() * 3 / 4).copied()
}

/// The daylight for a model that has lights. The strongest directional light that is `still`
/// leaves that list to be the sun, which alone casts shadows.
pub fn dusk(still: &mut Vec<Light>) -> Daylight {
    let (day, dim) = (Daylight::default(), |colour: [f32; 3]| colour.map(|it| it * DUSK));
    let mut dusk = Daylight {
        sun_colour: dim(day.sun_colour),
        zenith_colour: dim(day.zenith_colour),
        horizon_colour: dim(day.horizon_colour),
        ground_colour: dim(day.ground_colour),
        ..day
    };
    let suns = (0..still.len()).filter(|&at| still[at].shape == Shape::Directional);
    if let Some(at) = suns.max_by(|&a, &b| strength(&still[a]).total_cmp(&strength(&still[b]))) {
        let sun = still.remove(at);
        dusk.sun_direction = -sun.axes()[2];
        dusk.sun_colour = sun.colour.map(|channel| (channel * sun.intensity).min(MAX_RADIANCE));
    }
    dusk
}

fn strength(light: &Light) -> f64 {
    f64::from(Vec3::from(light.colour).max_element()) * f64::from(light.intensity)
}
