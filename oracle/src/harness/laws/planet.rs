//! A planet's ground is where `f64` puts it, where physics has it, and closed.

use glam::{DMat4, DVec3, Mat3, Mat4, Vec4, dvec3};
use rayon::prelude::*;
use twinpass_frame::passes::{DEPTH, TERRAIN_POSITION, TERRAIN_RESIDUE};
use twinpass_frame::uniforms::{PATCH_SIDE, PATCH_VERTICES, View};
use twinpass_frame::{Deform, Draw, Frame, Pane};
use twinpass_picture::Picture;
use twinpass_scene::Source;
use twinpass_scene::ground::Ground;

use super::{Finding, Trial};
use crate::Error;
use crate::harness::Leg;
use crate::harness::capture::Capture;

const TOLERANCE_M: f64 = 1e-3;

/// `planet-precision`: the vertices that lie over a millimetre from the `f64` answer.
pub(super) fn precision(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    Ok(imprecise(trial, trial.capture))
}

/// `native-precision`: the same when the shader has `f64`, on a driver that does.
pub(super) fn native_precision(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    if trial.leg != Leg::Shipped || trial.frame.patches().is_empty() {
        return Ok(None);
    }
    Ok(trial.legs.capture_native_terrain(trial.frame)?.and_then(|it| imprecise(trial, &it)))
}

/// `ground-agreement`: the corners and middles of the finest drawn triangles that lie over a
/// millimetre from the surface that bodies stand on. Each is counted at its triangle's first vertex.
pub(super) fn agreement(trial: &mut Trial) -> Result<Option<Finding>, Error> {
    let (scene, positions) = (trial.truth.scene(), trial.capture.get(TERRAIN_POSITION));
    let (Some(ground), Some(world), Some(positions)) = (&scene.ground, trial.world, positions)
    else {
        return Ok(None);
    };
    let is_finest =
        |draw: &Draw| match trial.truth.source(trial.frame.objects[draw.objects.start as usize].id)
        {
            Some(Source::Tile(tile)) => {
                ground.tiles[tile].id.level() == ground.planet.landscape.last_level
            }
            _ => false,
        };
    let (mut apart, mut is_examined) = (Vec::new(), false);
    for ((camera, _), pane) in trial.shot.panes().into_iter().zip(&trial.frame.panes) {
        for draw in patches(pane).filter(|draw| is_finest(draw)) {
            let object = &trial.frame.objects[draw.objects.start as usize];
            let matrix: DMat4 = Mat4::from_cols_array_2d(&object.world_from_model).as_dmat4();
            let drawn = |vertex: u32| {
                camera.position
                    + matrix.transform_point3(element(positions, object.first[0] + vertex))
            };
            let is_apart =
                |point| world.height_above_ground_m(point).is_none_or(|it| !is_small(it));
            // A triangle that is stitched to a coarser patch is not of the finest.
            let triangles =
                draw.mesh.indices.as_chunks().0.iter().filter(|&&it| is_within_a_quad(it));
            let wrong = triangles.filter(|triangle| {
                let [a, b, c] = triangle.map(drawn);
                [a, b, c, (a + b + c) / 3.0].into_iter().any(is_apart)
            });
            apart.extend(
                wrong.map(|triangle| positions.pixel((object.first[0] + triangle[0]) as usize)),
            );
            is_examined = true;
        }
    }
    Ok(is_examined.then(|| Finding::at(TERRAIN_POSITION, apart)))
}

/// The pixels that show nothing, though they look at a sphere which all of the ground lies outside.
pub(super) fn cracks(trial: &Trial) -> Vec<usize> {
    let (Some(ground), depths) = (&trial.truth.scene().ground, &trial.capture[DEPTH]) else {
        return Vec::new();
    };
    let (core_m, mut cracks) = (core_radius_m(ground), Vec::new());
    for ((camera, _), Pane { sight, .. }) in trial.shot.panes().into_iter().zip(&trial.frame.panes)
    {
        let (centre, View { ray_from_pixel, .. }) =
            (ground.planet.centre - trial.truth.anchored(camera.position), sight.view);
        let ray_from_pixel =
            Mat3::from_cols_array_2d(&ray_from_pixel.map(|it| Vec4::from(it).truncate().into()))
                .as_dmat3();
        cracks.extend((0..depths.len()).filter(|&place| {
            let pixel @ [x, y] = depths.pixel(place);
            let ray = || {
                (ray_from_pixel * dvec3(f64::from(x) + 0.5, f64::from(y) + 0.5, 1.0)).normalize()
            };
            let looks_at_core = || ray().dot(centre) > 0.0 && ray().cross(centre).length() < core_m;
            depths.words[place] == 0 && sight.area.contains(pixel) && looks_at_core()
        }));
    }
    cracks
}

/// Under the lowest ground, by the most that a flat triangle sags below its corners.
fn core_radius_m(ground: &Ground) -> f64 {
    let landscape = &ground.planet.landscape;
    // A stitched triangle is two quads long, and a face's middle quads are twice the mean width.
    let level = ground.tiles.iter().map(|it| it.id.level()).min().unwrap_or(0);
    let span = 3.0 * 2.0 / f64::from((PATCH_SIDE - 1) << level);
    (landscape.radius_m + landscape.limits_m()[0].min(0.0)) * (1.0 - span * span / 8.0)
}

fn imprecise(trial: &Trial, capture: &Capture) -> Option<Finding> {
    let (ground, frame): (_, &Frame) = (trial.truth.scene().ground.as_ref()?, trial.frame);
    let (highs, lows, globe) =
        (capture.get(TERRAIN_POSITION)?, capture.get(TERRAIN_RESIDUE)?, ground.globe());
    let wrong = frame.patches().par_iter().enumerate().flat_map_iter(|(number, patch)| {
        let vertices = (number as u32 * PATCH_VERTICES..)
            .zip(ground.planet.landscape.exact_vertices(&globe, patch));
        let wrong = vertices.filter(|&(at, exact)| {
            !is_small((element(highs, at) + element(lows, at)).distance(exact))
        });
        Vec::from_iter(wrong.map(|(at, _)| highs.pixel(at as usize)))
    });
    Some(Finding::at(TERRAIN_POSITION, wrong.collect::<Vec<_>>()))
}

/// NaN is not.
fn is_small(distance_m: f64) -> bool {
    distance_m.abs() <= TOLERANCE_M
}

fn is_within_a_quad(triangle: [u32; 3]) -> bool {
    let places = triangle.map(|it| glam::uvec2(it % PATCH_SIDE, it / PATCH_SIDE));
    let [a, b, c] = places;
    let is_in_one = (a.max(b).max(c) - a.min(b).min(c)).max_element() == 1;
    // Its long edge must be the quad's own diagonal.
    is_in_one && places.contains(&a.min(b).min(c)) && places.contains(&a.max(b).max(c))
}

fn patches(pane: &Pane) -> impl Iterator<Item = &Draw> {
    pane.sight.draws.iter().filter(|draw| matches!(draw.deform, Deform::Terrain))
}

fn element(buffer: &Picture, at: u32) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| f32::from_bits(buffer.words[4 * at as usize + axis]).into()))
}
