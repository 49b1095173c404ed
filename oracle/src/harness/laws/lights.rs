//! Point, spot and directional lights: their scissors lose nothing, and they add up.

mod bulb;
#[cfg(test)]
mod tests;

use glam::{DVec3, DVec4};
use rayon::prelude::*;
use twinpass_frame::Area;
use twinpass_frame::passes::{
    Attachment, BASE_COLOUR, DEPTH, EVEN_LIGHTS, MATERIAL, NORMAL, ODD_LIGHTS,
};
use twinpass_picture::Picture;
use twinpass_scene::{Bounds, Camera, Planner, Shot};

use self::bulb::{Bulb, Patch};
use super::{Finding, Trial, lossless};
use crate::Error;
use crate::harness::capture::Capture;

const TARGETS: [Attachment; 2] = [EVEN_LIGHTS, ODD_LIGHTS];
/// How far the sum may lie from the truth, as a share of it.
const TOLERANCE: f64 = 0.05;
/// The least normal half float, 2⁻¹⁴, for each target. Below it, precision is no longer relative.
const FLOOR: f64 = TARGETS.len() as f64 / 16384.0;
/// Lights are sifted once for each run of this many pixels.
const RUN_PX: usize = 32;

pub(super) fn scissor_lossless(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    if !trial.frame.runs(EVEN_LIGHTS.writer()) {
        return Ok(None);
    }
    lossless::without(trial, |it| &mut it.scissors, &TARGETS)
}

pub(super) fn sum(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    if !trial.frame.is_deferred() {
        return Ok(None);
    }
    Ok(errors(trial.truth, trial.shot, trial.capture).map(|errors| {
        let wrong = errors.into_iter().filter(|&(_, error)| error > TOLERANCE);
        Finding::at(EVEN_LIGHTS, wrong.map(|(pixel, _)| pixel))
    }))
}

/// Each pixel of each pane, with how far its added light lies from the truth as a share of that;
/// or nothing, if the scene has no lights.
fn errors(truth: &Planner, shot: &Shot, capture: &Capture) -> Option<Vec<([u32; 2], f64)>> {
    let scene = truth.scene();
    // Only figures add lights, and an instant of a large scene takes a while.
    if scene.lights.is_empty() && scene.figures.is_empty() {
        return None;
    }
    let lights = truth.instant(&shot.moment).lights;
    if lights.is_empty() {
        return None;
    }
    let mut errors = Vec::new();
    for (camera, area) in shot.panes() {
        let (eye, slides) = (truth.anchored(camera.position), scene.slides.as_deref());
        let bulb = |light| Bulb::new(light, eye, shot.moment.seconds(), slides, lights.len());
        let pane = Pane::new(capture, &camera, area, lights.iter().map(bulb).collect());
        let rows = (area.origin[1]..area.end()[1]).into_par_iter();
        errors.par_extend(rows.flat_map_iter(|y| {
            let row: Vec<_> = (area.origin[0]..area.end()[0]).map(|x| [x, y]).collect();
            Vec::from_iter(row.chunks(RUN_PX).flat_map(|run| pane.errors(run)))
        }));
    }
    Some(errors)
}

/// One camera's part of a capture. It takes nothing from the frame.
struct Pane<'a> {
    /// Depth, normals, base colours and materials.
    surface: [Option<&'a Picture>; 4],
    /// The [`TARGETS`].
    added: [Option<&'a Picture>; 2],
    bulbs: Vec<Bulb<'a>>,
    near_m: f64,
    /// The way through the frame's top left corner, going one metre forward.
    corner: DVec3,
    /// What a column adds to that, and what a row does.
    steps: [DVec3; 2],
}

impl<'a> Pane<'a> {
    fn new(capture: &'a Capture, camera: &Camera, area: Area, bulbs: Vec<Bulb<'a>>) -> Self {
        let shorter_px = f64::from(area.size[0].min(area.size[1]));
        let pixel_m = 2.0 * libm::tan(camera.field_of_view_rad / 2.0) / shorter_px;
        let right = camera.forward.cross(DVec3::Y).normalize() * pixel_m;
        let down = camera.forward.cross(right);
        let [x, y] = [0, 1].map(|axis| f64::from(area.origin[axis] + area.end()[axis]) / 2.0);
        let corner = camera.forward - right * x - down * y;
        let surface = [DEPTH, NORMAL, BASE_COLOUR, MATERIAL].map(|it| capture.get(it));
        let added = TARGETS.map(|it| capture.get(it));
        Self { surface, added, bulbs, near_m: camera.near_m, corner, steps: [right, down] }
    }

    fn errors(&self, run: &[[u32; 2]]) -> Vec<([u32; 2], f64)> {
        let patches: Vec<_> = run.iter().map(|&pixel| self.patch(pixel)).collect();
        let bounds = Bounds::of(patches.iter().flatten().map(|patch| patch.point));
        let near: Vec<_> = self.bulbs.iter().filter(|bulb| bulb.may_reach(bounds)).collect();
        let of_pixel = |(&pixel, patch): (&[u32; 2], &Option<Patch>)| {
            let terms =
                patch.iter().flat_map(|it| near.iter().filter_map(|bulb| bulb.radiance(it)));
            let [least, most] = terms.fold([DVec3::ZERO; 2], |[a, b], [c, d]| [a + c, b + d]);
            let added: DVec3 = self.added.iter().map(|&it| texel(it, pixel).truncate()).sum();
            // A quotient of zeros is NaN, which `max` passes over.
            let misses = [(least - FLOOR - added) / least, (added - FLOOR - most) / most];
            let error = misses.iter().flat_map(DVec3::to_array).fold(0.0, f64::max);
            (pixel, if added.is_finite() { error } else { f64::INFINITY })
        };
        run.iter().zip(&patches).map(of_pixel).collect()
    }

    /// The surface at a pixel, if there is one and it takes light.
    fn patch(&self, pixel: [u32; 2]) -> Option<Patch> {
        let [depth, normal, base, material] = self.surface.map(|it| texel(it, pixel));
        let [x, y] = pixel.map(|it| f64::from(it) + 0.5);
        let point = (self.corner + self.steps[0] * x + self.steps[1] * y) * (self.near_m / depth.x);
        (depth.x > 0.0 && normal.w > 0.0).then(|| {
            Patch::new(point, normal.truncate(), (base * base).truncate(), material.x, material.y)
        })
    }
}

/// Zeros stand for the attachment of an idle pass.
fn texel(picture: Option<&Picture>, [x, y]: [u32; 2]) -> DVec4 {
    let mut channels = [0.0; 4];
    if let Some(picture) = picture {
        let values = picture.texel((y * picture.size[0] + x) as usize).values();
        channels.iter_mut().zip(values).for_each(|(channel, value)| *channel = value);
    }
    channels.into()
}
