//! The sun's shadows are right, stand still, have no step at a cascade's border, and darken a
//! surface only once where baked and moving ones meet.
//!
//! All the checks work in the sun's space, in `f64`: `z`, the height, points at the sun, so every
//! ray runs straight up. Positions are relative to the scene's anchor.

mod baked;
mod casters;
mod chart;
mod cutout;
mod seams;
mod stability;
#[cfg(test)]
mod tests;
mod tree;
mod triangle;
mod truth;

use glam::{DMat3, DVec2, DVec3, Mat3, Vec4, dvec3};
use rayon::prelude::*;
use twinpass_frame::passes::{
    Attachment, BAKED_LIGHT, DEPTH, NORMAL, OBJECT_ID, SHADOW_MAP, SUNLIGHT,
};
use twinpass_frame::uniforms::{LEAST_SUN_COSINE, View};
use twinpass_frame::{Frame, Pane};
use twinpass_raster::Rules;
use twinpass_scene::{Planner, Shadows, Shot};

use self::baked::Statics;
use self::casters::Casters;
use self::chart::Chart;
use super::{Finding, Trial};
use crate::Error;
use crate::harness::Leg;
use crate::harness::capture::Capture;

/// What `f32` may do to a place on a map of 8,192 texels: four ULP in the rasterizer, as the judge
/// allows, and as many in the matrices.
const ROUNDING_TEXELS: f64 = 8.0 * 8192.0 * f32::EPSILON as f64;

pub(super) fn truth(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let Some(sun) = Sun::of(trial, &[SHADOW_MAP, SUNLIGHT])? else { return Ok(None) };
    let instant = trial.truth.instant(&trial.shot.moment);
    let casters = Casters::new(&sun, &instant.shapes);
    let wrong = sun
        .drawn(trial.shot, trial.frame, trial.capture)
        .pixels(|receiver, charts| truth::is_wrong(&sun, &casters, receiver, charts));
    Ok(Some(Finding::at(SUNLIGHT, wrong)))
}

pub(super) fn stability(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let Some(sun) = Sun::of(trial, &[SHADOW_MAP])? else { return Ok(None) };
    let (planner, capture) = (trial.truth, trial.capture);
    let instant = planner.instant(&trial.shot.moment);
    let casters = Casters::new(&sun, &instant.shapes);
    let before = sun.drawn(trial.shot, trial.frame, capture);
    let mut crawled = Vec::new();
    for shot in stability::moves(trial.shot, &before) {
        let frame = trial.plan(&shot);
        let capture = trial.draw(&frame, &[SHADOW_MAP])?;
        crawled.extend(stability::crawled(&casters, &before, &sun.drawn(&shot, &frame, &capture)));
    }
    Ok(Some(Finding::at(SHADOW_MAP, crawled)))
}

pub(super) fn seams(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let Some(sun) = Sun::of(trial, &[SHADOW_MAP, SUNLIGHT])? else { return Ok(None) };
    let drawn = sun.drawn(trial.shot, trial.frame, trial.capture);
    let map = &trial.capture[SHADOW_MAP];
    let steps = drawn.pixels(|receiver, charts| seams::is_step(map, receiver, charts));
    Ok(Some(Finding::at(SUNLIGHT, steps)))
}

pub(super) fn baked(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let sun = Sun::of(trial, &[BAKED_LIGHT])?;
    let Some((sun, baked)) = sun.zip(trial.truth.scene().baked.as_ref()) else { return Ok(None) };
    let instant = trial.truth.instant(&trial.shot.moment);
    let statics = Statics::new(&sun, baked, &instant.shapes);
    let drawn = sun.drawn(trial.shot, trial.frame, trial.capture);
    Ok(Some(Finding::at(BAKED_LIGHT, drawn.pixels(|receiver, _| statics.is_wrong(receiver)))))
}

pub(super) fn merge(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let Some(sun) = Sun::of(trial, &[SHADOW_MAP, BAKED_LIGHT])? else { return Ok(None) };
    let drawn = sun.drawn(trial.shot, trial.frame, trial.capture);
    let map = &trial.capture[SHADOW_MAP];
    let wrong = drawn.pixels(|receiver, charts| seams::is_off_ramp(map, receiver, charts));
    Ok(Some(Finding::at(SUNLIGHT, wrong)))
}

/// The sun as the scene states it, over one leg's rasterizer.
struct Sun<'a> {
    planner: &'a Planner<'a>,
    settings: Shadows,
    sun_from_world: DMat3,
    /// How far the rasterizer may move a caster's edge.
    snap_texels: f64,
}

impl<'a> Sun<'a> {
    /// `None` unless the leg made all that a check `reads`.
    fn of(trial: &Trial<'a>, reads: &[Attachment]) -> Result<Option<Self>, Error> {
        if reads.iter().any(|&it| trial.capture.get(it).is_none()) {
            return Ok(None);
        }
        let rules = match (trial.leg, trial.legs.driver()) {
            (Leg::Pinned | Leg::Shipped, Some(driver)) => driver.profile()?.rules,
            _ => Rules::default(),
        };
        Ok(Some(Self::new(trial.truth, rules)))
    }

    fn new(planner: &'a Planner<'a>, rules: Rules) -> Self {
        let z = planner.scene().daylight.sun_direction.normalize_or(DVec3::Y);
        let (x, y) = z.any_orthonormal_pair();
        Self {
            planner,
            settings: planner.scene().shadows.unwrap_or_default().clamped(),
            sun_from_world: DMat3::from_cols(x, y, z).transpose(),
            snap_texels: f64::from(rules.steps_per_pixel()).recip() + ROUNDING_TEXELS,
        }
    }

    /// `capture` is what a leg made of `frame`, which was planned for `shot`.
    fn drawn<'d>(&self, shot: &Shot, frame: &'d Frame, capture: &'d Capture) -> Drawn<'d> {
        let panes = shot.panes().into_iter().zip(&frame.panes).map(|((camera, _), pane)| {
            let eye = self.sun_from_world * self.planner.anchored(camera.position);
            let shadows = &pane.sight.view.shadows;
            let lookups = shadows.cascades.iter().take(shadows.count as usize);
            let charts = lookups.map(|it| Chart::new(it, self.sun_from_world, eye)).collect();
            Outlook { pane, eye, charts }
        });
        Drawn { sun_from_world: self.sun_from_world, capture, outlooks: panes.collect() }
    }
}

/// One frame on one leg.
struct Drawn<'a> {
    sun_from_world: DMat3,
    capture: &'a Capture,
    outlooks: Vec<Outlook<'a>>,
}

/// One of its panes.
struct Outlook<'a> {
    pane: &'a Pane,
    eye: DVec3,
    charts: Vec<Chart>,
}

/// The surface that one pixel shows.
struct Receiver {
    id: u32,
    position: DVec3,
    /// As it is shaded, so its `z` is the cosine of the sun's angle.
    normal: DVec3,
    distance_m: f64,
    /// How much of the sun the leg gave it.
    share: f64,
    /// How much the static world lets through, by the leg's reading of the bake. 1 with no bake.
    baked_share: f64,
}

impl Drawn<'_> {
    /// The pixels that show a surface of which `holds` is true, given their pane's cascades.
    fn pixels(&self, holds: impl Fn(&Receiver, &[Chart]) -> bool + Sync) -> Vec<[u32; 2]> {
        let [depths, normals, shares] = [DEPTH, NORMAL, SUNLIGHT].map(|it| &self.capture[it]);
        let (ids, baked) = (&self.capture[OBJECT_ID], self.capture.get(BAKED_LIGHT));
        let in_pane = |&Outlook { pane, eye, ref charts }: &Outlook| {
            let View { ray_from_pixel, near_m, .. } = pane.sight.view;
            let columns = ray_from_pixel.map(|column| Vec4::from(column).truncate().into());
            let ray_from_pixel =
                self.sun_from_world * Mat3::from_cols_array_2d(&columns).as_dmat3();
            let is_found = |&place: &usize| {
                let ([x, y], depth) = (depths.pixel(place), f32::from_bits(depths.words[place]));
                if depth <= 0.0 || !pane.sight.area.contains([x, y]) {
                    return false;
                }
                let ray = ray_from_pixel * dvec3(f64::from(x) + 0.5, f64::from(y) + 0.5, 1.0);
                let offset = ray * (f64::from(near_m) / f64::from(depth));
                let channels = normals.format.channels();
                let normal = [0, 1, 2].map(|axis| normals.texel(place).value(&channels[axis]));
                let receiver = Receiver {
                    id: ids.words[place],
                    position: eye + offset,
                    normal: self.sun_from_world * DVec3::from(normal).normalize_or_zero(),
                    distance_m: offset.length(),
                    share: shares.texel(place).values().sum(),
                    baked_share: baked
                        .and_then(|it| it.texel(place).values().last())
                        .unwrap_or(1.0),
                };
                holds(&receiver, charts)
            };
            (0..depths.len()).into_par_iter().filter(is_found).collect::<Vec<_>>()
        };
        self.outlooks.iter().flat_map(in_pane).map(|place| depths.pixel(place)).collect()
    }
}

impl Receiver {
    /// One step of the share as it is stored.
    const STEP: f64 = 1.0 / 255.0;
    /// Within this of zero, the cosine may round to either sign.
    const EDGE_ON: f64 = 1e-5;

    /// How far it is through the blend that ends at `end_m`: 0 before it, and 1 after.
    fn blend(&self, end_m: f64) -> f64 {
        (1.0 + (self.distance_m / end_m - 1.0) / Shadows::BLEND).clamp(0.0, 1.0)
    }

    /// How far the filter's plane rises in a metre along each axis.
    fn slope(&self) -> DVec2 {
        let least = f64::from(LEAST_SUN_COSINE);
        -self.normal.truncate() / self.normal.z.max(least)
    }
}
