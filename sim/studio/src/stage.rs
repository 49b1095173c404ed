//! Shows baked characters as a small crowd on a floor, so that a bake file can be drawn and verified.

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, dvec3};
use twinpass_frame::{Attributes, Material, Mesh};
use twinpass_scene::crowd::{Character, Crowd, Member};
use twinpass_scene::{Bounds, Camera, Moment, Object, Scene, Shadows};

use crate::{FileError, read};

/// How many members there are, unless there are more characters than this or they are heavy.
const MEMBERS: usize = 12;
/// The triangles that those may have between them.
const MOST_TRIANGLES: usize = 2_000_000;
/// Each character is scaled to be from one to four times this across.
const LEAST_SIZE_M: f64 = 1.0;
const FIELD_OF_VIEW_DEG: f64 = 35.0;
/// Towards each camera from the middle of the stage: before it, and behind and above it.
const VIEWS: [DVec3; 2] = [dvec3(-0.27, 0.42, 0.87), dvec3(0.71, 0.5, -0.49)];

/// The bake file at `path`, on a [`stage`].
///
/// # Errors
/// As [`read`].
pub fn open(path: &Path) -> Result<Scene, FileError> {
    read(path).map(|characters| stage(&characters))
}

/// Rows of `characters` in the sun, at clips and times that differ from one member to the next.
pub fn stage(characters: &[Arc<Character>]) -> Scene {
    let triangles: usize =
        characters.iter().map(|it| it.detail.levels[0].mesh.indices.len() / 3).sum();
    let each = (MEMBERS / characters.len().max(1)).min(MOST_TRIANGLES / triangles.max(1)).max(1);
    let members = each * characters.len();
    let columns = (members as f64 * 1.3).sqrt().ceil().max(1.0) as usize;
    let rows = members.div_ceil(columns);
    let stances = Vec::from_iter(characters.iter().map(stance));
    let size_m =
        stances.iter().map(|&(_, size_m)| size_m).fold(DVec3::splat(LEAST_SIZE_M), DVec3::max);
    let spacing_m = size_m.max_element();

    let member = |character: usize, copy: usize| {
        let (number, clips) =
            (copy * characters.len() + character, &characters[character].reel.clips);
        let clip = (copy * (clips.len() / each).max(1) + character) % clips.len();
        let (column, row) = ((number % columns) as f64, (number / columns) as f64);
        let stagger = if (number / columns).is_multiple_of(2) { -0.2 } else { 0.2 };
        let place = dvec3(
            column + stagger - (columns - 1) as f64 / 2.0,
            0.0,
            (rows - 1) as f64 / 2.0 - row,
        );
        let world_from_model = DAffine3::from_translation(place * spacing_m) * stances[character].0;
        // Multiples of the golden ratio spread evenly, however many there are.
        let start_s = clips[clip].duration_s * (0.3 + number as f64 * 0.618).fract();
        Member { world_from_model, clip, start_s, rate: 1.0 }
    };
    let crowds = characters.iter().enumerate().map(|(number, character)| Crowd {
        character: character.clone(),
        members: (0..each).map(|copy| member(number, copy)).collect(),
    });

    let half_m = dvec3(columns as f64 + 0.4, 0.0, rows as f64) * spacing_m / 2.0;
    let bounds = Bounds { low: -half_m, high: half_m.with_y(size_m.y) };
    Scene {
        objects: vec![floor(half_m + spacing_m / 2.0)],
        crowds: crowds.collect(),
        cameras: VIEWS.map(|towards| camera(bounds, towards.normalize())).into(),
        shadows: Some(Shadows::for_model(bounds)),
        ..Scene::default()
    }
}

/// What stands a character on the origin at a size that suits the stage, and that size.
fn stance(character: &Arc<Character>) -> (DAffine3, DVec3) {
    let first = Member { world_from_model: DAffine3::IDENTITY, clip: 0, start_s: 0.0, rate: 0.0 };
    let posed =
        Bounds::of(character.truth(&first, &Moment::default(), 0).iter().map(|it| it.position));
    // A clip may bring its character out of nothing.
    let reach = character.bounds(0);
    let is_hidden = posed.half_size().max_element() < reach.half_size().max_element() / 64.0;
    let bounds = if is_hidden { reach } else { posed };
    let size = 2.0 * bounds.half_size();
    // A power of four, so that characters of a kind keep their sizes against each other.
    let (_, exponent) = libm::frexp(size.max_element().max(1e-9) / LEAST_SIZE_M);
    let scale = libm::ldexp(1.0, -2 * (exponent - 1).div_euclid(2));
    let foot = bounds.centre().with_y(bounds.low.y);
    let stance = DAffine3::from_scale_rotation_translation(
        DVec3::splat(scale),
        DQuat::IDENTITY,
        -foot * scale,
    );
    (stance, size * scale)
}

/// A level rectangle that reaches this far from the origin.
fn floor(half_m: DVec3) -> Object {
    let corner = |[x, z]: [f64; 2]| (dvec3(x, 0.0, z) * half_m).as_vec3().into();
    let mesh = Mesh {
        positions: [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(corner).into(),
        attributes: vec![Attributes { normal: [0.0, 1.0, 0.0], ..Attributes::default() }; 4],
        indices: vec![0, 1, 2, 0, 2, 3],
    };
    let material =
        Material { base_colour: [0.3, 0.29, 0.26, 1.0], metal: 0.0, ..Material::default() };
    Object::new(Arc::new(mesh), Arc::new(material), DAffine3::IDENTITY)
}

/// The camera in this direction from `bounds` that just sees all of it in a picture of 16:9.
fn camera(bounds: Bounds, towards: DVec3) -> Camera {
    let right = DVec3::Y.cross(towards).normalize();
    let (up, slope) = (towards.cross(right), libm::tan(FIELD_OF_VIEW_DEG.to_radians() / 2.0));
    let needed_m = |corner: DVec3| {
        let offset = corner - bounds.centre();
        let spread = offset.dot(up).abs().max(offset.dot(right).abs() * 9.0 / 16.0);
        offset.dot(towards) + spread / slope
    };
    let distance_m = bounds.corners().map(needed_m).into_iter().fold(0.0, f64::max);
    Camera::looking_at(bounds.centre() + towards * distance_m, bounds.centre(), FIELD_OF_VIEW_DEG)
}
