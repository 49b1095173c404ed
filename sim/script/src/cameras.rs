//! `[[cameras]]` and `[capture]`: how a scene is filmed, and at which ticks.

use std::ops::Range;

use glam::{DAffine3, DVec3, Vec3Swizzles, dvec3};
use serde::Deserialize;
use twinpass_scene::Bounds;
use twinpass_studio::document::{Document, Spanned};
use twinpass_world::{CameraKey, CameraPath, Capture, Element, Spawn};

use crate::draft::Draft;
use crate::values::{FieldOfView, Point, Tick};
use crate::{Result, ships};

const FIELD_OF_VIEW_DEG: f64 = 40.0;
/// From what is framed towards its camera, which has the default sun over its shoulder.
const VIEWPOINT: DVec3 = dvec3(-0.42, 0.4, 0.81);
/// The same for a ship, in its own space: behind it, above, and a little to its left.
const CHASE: DVec3 = dvec3(0.45, 0.35, -0.82);
/// How much of the picture a framed box may span.
const FILL: f64 = 0.9;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    position: Option<Point>,
    target: Option<Point>,
    field_of_view_deg: Option<FieldOfView>,
    follows: Option<Spanned<String>>,
    #[serde(default)]
    keys: Vec<Spanned<Key>>,
    /// In place of those of `[capture]`.
    ticks: Option<Spanned<Vec<Tick>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Key {
    tick: Tick,
    position: Option<Point>,
    target: Option<Point>,
    field_of_view_deg: Option<FieldOfView>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Filming {
    ticks: Option<Spanned<Vec<Tick>>>,
}

/// Adds the cameras, or one that frames the scene in a picture of `size`, and their captures.
pub fn add(
    cameras: &[Spanned<Camera>],
    filming: &Filming,
    size: Option<[u32; 2]>,
    draft: &mut Draft,
) -> Result<()> {
    let aspect = size.map_or(16.0 / 9.0, |[width, height]| f64::from(width) / f64::from(height));
    if cameras.is_empty() {
        let follows = draft.scenario.ships.first().map(|_| 0);
        let keys = vec![framed(follows, FIELD_OF_VIEW_DEG, aspect, draft)];
        film(CameraPath { keys, follows }, filming.ticks.as_ref(), 0..0, draft)?;
    }
    for entry in cameras {
        let (path, own) = (path(entry, aspect, draft)?, entry.get_ref().ticks.as_ref());
        film(path, own.or(filming.ticks.as_ref()), entry.span(), draft)?;
    }
    draft.scenario.captures.sort_by_key(|it| (it.tick, it.camera));
    draft.scenario.captures.dedup();
    if draft.scenario.captures.is_empty() {
        let first = cameras.first().and_then(|it| it.get_ref().ticks.as_ref());
        let at = first.or(filming.ticks.as_ref()).map_or(0..0, Spanned::span);
        return Err(draft.document.error_at(at, "nothing is captured; list at least one tick"));
    }
    Ok(())
}

fn film(
    path: CameraPath,
    ticks: Option<&Spanned<Vec<Tick>>>,
    at: Range<usize>,
    draft: &mut Draft,
) -> Result<()> {
    let Draft { document, scenario, tallies, origins, .. } = draft;
    let camera = scenario.cameras.len();
    let listed = ticks.map_or(vec![0], |it| it.get_ref().iter().map(|it| it.0.into()).collect());
    tallies.cameras.add(1, 1, document, at.clone())?;
    tallies.captures.add(listed.len(), 1, document, ticks.map_or(at.clone(), Spanned::span))?;
    scenario.captures.extend(listed.into_iter().map(|tick| Capture { tick, camera }));
    scenario.cameras.push(path);
    origins.push((Element::Camera(camera), at));
    Ok(())
}

/// A key keeps what it doesn't give from the one before, and the first from the camera's table.
fn path(entry: &Spanned<Camera>, aspect: f64, draft: &Draft) -> Result<CameraPath> {
    let (camera, document) = (entry.get_ref(), draft.document);
    let follows = camera.follows.as_ref().map(|name| ships::named(name, draft)).transpose()?;
    let field_of_view_deg = camera.field_of_view_deg.map_or(FIELD_OF_VIEW_DEG, |it| it.0);
    let usual = framed(follows, field_of_view_deg, aspect, draft);
    let mut last = CameraKey {
        position: camera.position.map_or(usual.position, |it| it.0),
        target: camera.target.map_or(usual.target, |it| it.0),
        ..usual
    };
    let mut keys: Vec<CameraKey> = Vec::new();
    for entry in &camera.keys {
        let key = entry.get_ref();
        last = CameraKey {
            tick: key.tick.0.into(),
            position: key.position.map_or(last.position, |it| it.0),
            target: key.target.map_or(last.target, |it| it.0),
            field_of_view_deg: key.field_of_view_deg.map_or(last.field_of_view_deg, |it| it.0),
        };
        if let Some(CameraKey { tick, .. }) = keys.last().filter(|it| it.tick >= last.tick) {
            let problem = format!("this key follows one at tick {tick}; ticks must rise");
            return Err(document.error_at(entry.span(), problem));
        }
        keys.push(checked(last, entry, document)?);
    }
    if keys.is_empty() {
        keys.push(checked(last, entry, document)?);
    }
    Ok(CameraPath { keys, follows })
}

/// A camera doesn't roll, so it can't tell which way is up if it looks straight down.
fn checked<T>(key: CameraKey, entry: &Spanned<T>, document: &Document) -> Result<CameraKey> {
    let ahead = key.target - key.position;
    let problem = if ahead.length() < 1e-3 {
        "the camera's `position` is its `target`; move one of them"
    } else if ahead.xz().length() < 1e-4 * ahead.length() {
        "a camera can't look straight up or down; move its `position` a little along X or Z"
    } else {
        return Ok(key);
    };
    Err(document.error_at(entry.span(), problem))
}

/// The key that just sees all of the ship that it follows, or else of the whole scene.
fn framed(follows: Option<usize>, field_of_view_deg: f64, aspect: f64, draft: &Draft) -> CameraKey {
    let ships = &draft.scenario.ships;
    let (bounds, backward) = match follows.map(|ship| &ships[ship]) {
        Some(spawn) => {
            // The ship may turn any way, and shed parts.
            let reach = Bounds::of([DVec3::ZERO]).widened(DVec3::splat(radius_m(spawn) * 0.7));
            (reach, (spawn.rotation * CHASE).with_y(CHASE.y))
        }
        None => (ships.iter().map(room).fold(draft.scenery, Bounds::union), VIEWPOINT),
    };
    let bounds = if bounds.is_empty() { Bounds::of([DVec3::NEG_ONE, DVec3::ONE]) } else { bounds };
    let backward = backward.normalize();
    let right = DVec3::Y.cross(backward).normalize_or(DVec3::X);
    let slope = FILL * libm::tan(field_of_view_deg.to_radians() / 2.0);
    let sides = [right / aspect.max(1.0), backward.cross(right) * aspect.min(1.0)];
    // How far a box reaches along a direction is the sum of what each of its axes does.
    let planes = sides.into_iter().flat_map(|side| [side, -side]).map(|it| backward + it / slope);
    let distance_m = planes.map(|it| it.abs().dot(bounds.half_size())).fold(0.01, f64::max);
    let target = bounds.centre();
    CameraKey { tick: 0, position: target + backward * distance_m, target, field_of_view_deg }
}

fn hull(spawn: &Spawn) -> impl Iterator<Item = DVec3> {
    spawn.ship.parts.iter().flat_map(|part| &part.hull).map(|it| it.as_dvec3())
}

fn radius_m(spawn: &Spawn) -> f64 {
    hull(spawn).map(DVec3::length).fold(0.0, f64::max)
}

fn room(spawn: &Spawn) -> Bounds {
    let world_from_ship = DAffine3::from_rotation_translation(spawn.rotation, spawn.position);
    Bounds::of(hull(spawn)).transformed(world_from_ship)
}
