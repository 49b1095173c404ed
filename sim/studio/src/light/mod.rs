//! Bakes a scene's static light: a lightmap with the sun's shadows as a distance field, and probes
//! and a sun map for what moves. `docs/baking.md` is the manual.
//!
//! Each value is a pure function of the scene and the options, and each sum is taken in a fixed
//! order, so a bake has the same bits on any machine and with any number of threads.

mod baking;
mod file;
mod fingerprint;
mod layout;
mod lightmap;
mod limits;
mod options;
mod pad;
mod probes;
mod trace;

use std::sync::Arc;

use glam::DVec3;
use twinpass_frame::{BakedMaps, SunMap};
use twinpass_scene::baked::{Role, SunFrame};
use twinpass_scene::{Bounds, Object, Scene};

pub use self::baking::Baking;
pub use self::file::{EXTENSION, is_light, read};
use self::fingerprint::Fingerprint;
pub use self::fingerprint::Stale;
use self::layout::Layout;
pub use self::options::{LightError, Options};
use self::trace::{Ray, Tracer, World};

/// The width of a baked shadow's edge.
const PENUMBRA_TEXELS: f64 = 0.5;

/// Is told, from any thread, about how many texels are done and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// How a bake went.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// The objects that have a lightmap.
    pub mapped: usize,
    /// Those of them that were unwrapped. The rest have second coordinates of their own.
    pub unwrapped: usize,
    /// The static objects that have none.
    pub probed: usize,
    /// Those that paths could meet.
    pub triangles: usize,
    /// Those of the atlas that a surface reads.
    pub texels: usize,
    /// The lightmap's density.
    pub texels_per_m: f64,
    /// The widest gap between probes.
    pub probe_spacing_m: f64,
    /// One line for each thing that is not as the options asked.
    pub warnings: Vec<String>,
}

/// What an object is to a bake.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// Light passes through it, or it moves about.
    Absent = 0,
    /// It blocks and reflects light as it stands at rest, but its own shadow moves.
    Swaying = 1,
    Fixed = 2,
}

/// Bakes the light of a scene's objects, on the current rayon pool.
///
/// # Errors
/// If an option is out of range, or the scene is over a limit or has nothing that stands still.
pub fn bake(scene: &Scene, options: &Options) -> Result<Baking, LightError> {
    Ok(bake_watched(scene, options, &|_, _| ())?.0)
}

/// [`bake`], with its progress and its figures.
///
/// # Errors
/// The same.
pub fn bake_watched(
    scene: &Scene,
    options: &Options,
    progress: Progress,
) -> Result<(Baking, Summary), LightError> {
    options.check()?;
    let parts = Part::of(scene);
    let triangles = measure(scene, &parts)?;
    let world = World::new(scene, &parts);
    let tracer = Tracer::new(scene, &world, options.bounces);
    let layout = Layout::new(scene, &parts, options);
    let (lightmap, texels) = lightmap::bake(&layout, &tracer, options.rays, progress);
    let grid = probes::grid(world.bounds, options.probe_spacing_m);
    let probes = probes::bake(&grid, &tracer, options.rays);
    let (sun, sun_map) = sun_map(&world, scene.daylight.sun_direction, options.sun_map_side);

    let Layout { texels_per_m, placings, unwrappings, mut warnings, .. } = layout;
    let probe_spacing_m = grid.spacing_m.max_element();
    if let Some(asked_m) = options.probe_spacing_m.filter(|&it| probe_spacing_m > 1.001 * it) {
        warnings.push(format!(
            "probes {asked_m} m apart would be too many, so they are {probe_spacing_m:.3} m apart"
        ));
    }
    let summary = Summary {
        mapped: placings.iter().filter(|it| matches!(it.role, Role::Mapped(_))).count(),
        unwrapped: placings.iter().filter(|it| it.unwrapping.is_some()).count(),
        probed: placings.iter().filter(|it| it.role == Role::Probed).count(),
        triangles,
        texels,
        texels_per_m: texels_per_m.into(),
        probe_spacing_m,
        warnings,
    };
    let maps = Arc::new(BakedMaps { lightmap, probes, sun_map });
    let (fingerprint, penumbra_m) =
        (Fingerprint::of(scene), PENUMBRA_TEXELS / summary.texels_per_m);
    Ok((Baking { fingerprint, placings, unwrappings, maps, grid, sun, penumbra_m }, summary))
}

impl Part {
    /// That of each object. A scene that is baked already has said which of them move.
    fn of(scene: &Scene) -> Vec<Self> {
        let part = |(id, object): (u32, &Object)| match &scene.baked {
            _ if object.material.blended => Self::Absent,
            _ if object.pliancy != 0.0 => Self::Swaying,
            Some(baked) if !baked.is_static(id) => Self::Absent,
            _ => Self::Fixed,
        };
        (1..).zip(&scene.objects).map(part).collect()
    }
}

/// The count of triangles, if the scene can be baked.
fn measure(scene: &Scene, parts: &[Part]) -> Result<usize, LightError> {
    let present = || scene.objects.iter().enumerate().filter(|&(at, _)| parts[at] != Part::Absent);
    let count = |(_, object): (_, &Object)| object.mesh.indices.len() / 3;
    let triangles = present().map(count).sum();
    limits::TRIANGLES.check(triangles)?;
    if !present().any(|it| parts[it.0] == Part::Fixed && count(it) > 0) {
        return Err(LightError::NothingStatic);
    }
    for (at, Object { mesh, world_from_model, .. }) in present() {
        let bounds = Bounds::of_positions(&mesh.positions).transformed(*world_from_model);
        let is_near =
            |it: DVec3| (it - scene.anchor).abs().cmple(DVec3::splat(limits::REACH_M)).all();
        if !(mesh.positions.is_empty() || (is_near(bounds.low) && is_near(bounds.high))) {
            return Err(LightError::TooFar(at));
        }
    }
    Ok(triangles)
}

fn sun_map(world: &World, towards_sun: DVec3, side: u32) -> (SunFrame, SunMap) {
    let corners = world.triangles().filter(|it| world.is_fixed(it.0)).flat_map(|it| it.1);
    let frame = SunFrame::round(corners.map(|it| it.as_dvec3() + world.centre), towards_sun, side);
    let map = frame.trace(|origin, direction| {
        let ray = Ray::endless((origin - world.centre).as_vec3(), direction.as_vec3());
        world.nearest_fixed(ray).map(|hit| hit.distance.into())
    });
    (frame, map)
}
