//! Turns a scene into frames: the one step from `f64` world space to `f32`.
//!
//! Everything is first placed relative to the scene's anchor, exactly, so that no later step can
//! tell where in the world the scene stands.

mod batches;
mod camera;
mod draws;
mod pane;
mod past;
mod shape;
mod shot;
mod wind;

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;
use twinpass_frame::passes::EVEN_LIGHTS;
use twinpass_frame::{Effects, Frame, Terrain};

pub use self::past::Past;
pub use self::shape::Shape;
pub use self::shot::{Moment, Optimisations, Shot};

use self::batches::Batches;
use self::pane::Panes;
use self::shape::Motion;
use crate::light::Light;
use crate::{Bounds, Camera, Object, Scene};

/// Positions are planned on a grid of 2⁻³⁰ m, about a nanometre. On it, sums and differences of
/// up to 8,000 km are exact, so moving a whole scene changes no bit of its frames.
const GRID_STEPS_PER_M: f64 = (1u32 << 30) as f64;

/// A scene, loaded: its things are sorted into batches once, for any number of frames.
#[derive(Debug)]
pub struct Planner<'a> {
    scene: &'a Scene,
    batches: Batches,
}

/// What an id stands for, by indices into the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Source {
    Object(usize),
    Part { figure: usize, part: usize },
    Member { crowd: usize, member: usize },
    Tile(usize),
}

/// A whole scene at one moment, relative to its anchor.
#[derive(Debug)]
pub struct Instant<'a> {
    /// In the order of their ids.
    pub shapes: Vec<Shape<'a>>,
    /// The scene's own, then those that its figures carry.
    pub lights: Vec<Light>,
}

impl<'a> Planner<'a> {
    /// Loads `scene`.
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, batches: Batches::new(scene) }
    }

    /// The scene.
    pub fn scene(&self) -> &'a Scene {
        self.scene
    }

    /// What `shot` shows.
    pub fn frame(&self, shot: &Shot) -> Frame {
        let (scene, instant) = (self.scene, &self.instant(&shot.moment));
        let mut planner = Panes { scene, shot, instant, instances: Default::default() };
        let panes = shot.panes().into_iter().zip(0..).map(|((camera, area), row)| {
            planner.plan(&Camera { position: self.anchored(camera.position), ..camera }, area, row)
        });
        let panes = panes.collect();
        let terrain = scene.ground.as_ref().map(|ground| Terrain {
            globe: ground.globe(),
            layers: ground.planet.landscape.layers.clone(),
            patches: planner.instances.patches,
        });
        let mut frame = Frame {
            size: shot.size,
            panes,
            objects: planner.instances.objects,
            skins: planner.instances.skins,
            slides: scene.slides.clone(),
            light_format: EVEN_LIGHTS.format,
            effects: Effects { shading: scene.shading, terrain, ..Effects::default() },
        };
        if let Some(baked) = &scene.baked {
            baked.light(&mut frame, shot.panes().iter().map(|it| self.anchored(it.0.position)));
        }
        if let Some(occlusion) = &scene.post.occlusion {
            occlusion.plan(scene.post.quality, &mut frame);
        }
        if let Some(exposure) = &scene.post.exposure {
            exposure.plan(&shot.moment, &mut frame);
        }
        scene.post.plan_lens(&mut frame);
        scene.post.plan_display(&mut frame);
        self.recall(&mut frame, shot, instant);
        frame.update_views();
        frame
    }

    /// Everything as it is at `moment`, with nothing culled.
    pub fn instant(&self, moment: &Moment) -> Instant<'_> {
        let objects = self.scene.objects.par_iter().enumerate();
        let mut shapes: Vec<_> = objects.map(|(at, it)| self.object(at, it, moment)).collect();
        let mut lights = self.scene.lights.clone();
        lights.iter_mut().for_each(|light| light.position = self.anchored(light.position));

        for figure in &self.scene.figures {
            let (place, pose) = (self.placed(figure.world_from_model), figure.pose(moment));
            lights.extend(pose.lights.iter().map(|light| light.transformed(place)));
            for part in pose.parts {
                let motion = Motion::Posed { bones: part.bones, morph_weights: part.morph_weights };
                let place = place * part.figure_from_model;
                shapes.push(self.shape(shapes.len(), place, part.bounds, motion));
            }
        }
        for crowd in &self.scene.crowds {
            for member in &crowd.members {
                let levels = 0..crowd.character.detail.levels.len();
                let poses: Vec<_> =
                    levels.map(|level| crowd.character.pose(member, moment, level)).collect();
                let bounds = poses.iter().map(|it| it.bounds).fold(Bounds::EMPTY, Bounds::union);
                let place = self.placed(member.world_from_model);
                shapes.push(self.shape(shapes.len(), place, bounds, Motion::Baked(poses)));
            }
        }
        if let Some(ground) = &self.scene.ground {
            for (number, tile) in ground.tiles.iter().enumerate() {
                let (place, motion) =
                    (ground.anchor_from_model(), Motion::Raised(ground.clone(), number));
                shapes.push(Shape {
                    bounds: tile.bounds,
                    ..self.shape(shapes.len(), place, tile.bounds, motion)
                });
            }
        }
        Instant { shapes, lights }
    }

    /// A world position, relative to the anchor.
    pub fn anchored(&self, position: DVec3) -> DVec3 {
        on_grid(position) - on_grid(self.scene.anchor)
    }

    /// How many things there are. Their ids run from 1 to this.
    pub fn ids(&self) -> usize {
        self.batches.numbers.len()
    }

    /// What has this id.
    pub fn source(&self, id: u32) -> Option<Source> {
        let mut rest = (id as usize).checked_sub(1)?;
        let mut within = |count: usize| {
            let found = (rest < count).then_some(rest);
            rest = rest.saturating_sub(count);
            found
        };
        let Scene { objects, figures, crowds, ground, .. } = self.scene;
        (within(objects.len()).map(Source::Object))
            .or_else(|| {
                let part =
                    |figure| Some(Source::Part { figure, part: within(figures[figure].parts())? });
                (0..figures.len()).find_map(part)
            })
            .or_else(|| {
                let member = |crowd: usize| {
                    Some(Source::Member { crowd, member: within(crowds[crowd].members.len())? })
                };
                (0..crowds.len()).find_map(member)
            })
            .or_else(|| within(ground.as_ref()?.tiles.len()).map(Source::Tile))
    }

    fn placed(&self, world_from_model: DAffine3) -> DAffine3 {
        DAffine3 { translation: self.anchored(world_from_model.translation), ..world_from_model }
    }

    fn object(&self, index: usize, object: &Object, moment: &Moment) -> Shape<'_> {
        let bounds = self.batches.list[self.batches.numbers[index] as usize].bounds;
        let place = self.placed(object.world_from_model);
        if object.pliancy == 0.0 {
            return self.shape(index, place, bounds, Motion::Still);
        }
        let sway: Vec3 = self.scene.wind.felt(place, moment.seconds()).as_vec3() * object.pliancy;
        let height = bounds.high.y.max(-bounds.low.y).max(0.0);
        let bounds = bounds.widened(sway.abs().as_dvec3() * (height * height));
        self.shape(index, place, bounds, Motion::Sway(sway.to_array()))
    }

    fn shape(&self, index: usize, place: DAffine3, bounds: Bounds, motion: Motion) -> Shape<'_> {
        let batch = self.batches.numbers[index];
        Shape {
            id: index as u32 + 1,
            detail: &self.batches.list[batch as usize].detail,
            material: &self.batches.list[batch as usize].material,
            anchor_from_model: place,
            bounds: bounds.transformed(place),
            batch,
            motion,
        }
    }
}

impl Scene {
    /// What `camera` sees at the first tick, at `size` pixels. For more than one frame, keep a
    /// [`Planner`].
    pub fn frame(&self, camera: &Camera, size: [u32; 2]) -> Frame {
        Planner::new(self).frame(&Shot::new(&[*camera], size))
    }

    /// The scene with everything in it moved by `offset_m`.
    #[must_use]
    pub fn translated(&self, offset_m: DVec3) -> Self {
        let mut scene = self.clone();
        for position in scene.positions_mut() {
            *position = on_grid(*position) + on_grid(offset_m);
        }
        scene
    }

    /// Every world position that the scene holds.
    pub fn positions_mut(&mut self) -> impl Iterator<Item = &mut DVec3> {
        let members = self.crowds.iter_mut().flat_map(|crowd| &mut crowd.members);
        let places = (self.objects.iter_mut().map(|it| &mut it.world_from_model))
            .chain(self.figures.iter_mut().map(|it| &mut it.world_from_model))
            .chain(members.map(|it| &mut it.world_from_model));
        let cameras = self.cameras.iter_mut().chain(self.splits.iter_mut().flatten());
        (places.map(|place| &mut place.translation))
            .chain(cameras.map(|camera| &mut camera.position))
            .chain(self.lights.iter_mut().map(|light| &mut light.position))
            .chain(self.past.positions_mut())
            .chain([&mut self.anchor])
    }
}

fn on_grid(position: DVec3) -> DVec3 {
    (position * GRID_STEPS_PER_M).round() / GRID_STEPS_PER_M
}

#[cfg(test)]
mod tests;
