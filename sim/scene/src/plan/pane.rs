//! What one camera draws: culled, at the right level, in order, with its cascades and its lamps.

use glam::DVec3;
use twinpass_frame::{Area, Draw, Lamp, Pane, Sight};

use super::camera::{Frustum, Lens, projection};
use super::draws::{Choice, Instances};
use super::shape::Shape;
use super::{Instant, Shot};
use crate::light::Light;
use crate::shadows::Cascade;
use crate::{Bounds, Camera, Scene, Shadows};

/// A level is drawn once it lies no farther than this from the full mesh, on screen.
const MOST_ERROR_PX: f64 = 1.0;

/// Plans the panes of one frame.
pub(super) struct Panes<'a> {
    pub scene: &'a Scene,
    pub shot: &'a Shot,
    pub instant: &'a Instant<'a>,
    pub instances: Instances,
}

impl<'a> Panes<'a> {
    /// Pane number `row`. The camera's position is relative to the anchor.
    pub fn plan(&mut self, camera: &Camera, area: Area, row: u32) -> Pane {
        let (lens, eye) = (Lens::new(camera, area), camera.position);
        let choose = |shape| Choice { shape, level: self.level(shape, &lens, eye), origin: eye };
        let (mut blended, opaque): (Vec<_>, _) = self
            .within(Frustum::new(lens.clip_from_world, eye))
            .map(choose)
            .partition(|choice| choice.shape.material.blended);
        let depth_m = |it: &Choice| (it.shape.bounds.centre() - eye).dot(camera.forward);
        blended.sort_by(|a, b| depth_m(b).total_cmp(&depth_m(a)));

        let (mut view, draws) = (lens.view(&self.scene.daylight), self.batched(opaque));
        let blended = self.instances.draws(&blended, self.shot.optimisations.instancing);
        let mut cascades = Vec::new();
        if let Some(shadows) = &self.scene.shadows {
            let near =
                self.instant.shapes.iter().filter(|it| it.tile().is_none_or(|tile| tile.casts));
            let world = near.map(|it| it.bounds).fold(Bounds::EMPTY, Bounds::union);
            let fit = shadows.fit(camera, area, row, self.towards_sun(), world);
            cascades.extend(fit.cascades.iter().map(|cascade| self.cascade(shadows, cascade)));
            view.shadows = fit.lookup;
        }
        if let Some(ground) = &self.scene.ground {
            view.planet = ground.seen_from(eye);
        }
        let lamps = self.instant.lights.iter().map(|light| {
            let light = Light { position: light.position - eye, ..*light };
            let lamp = light.lamp(&self.shot.moment, &view, area);
            if self.shot.optimisations.scissors { lamp } else { Lamp { scissor: area, ..lamp } }
        });
        Pane { lamps: lamps.collect(), sight: Sight { area, view, draws }, blended, cascades }
    }

    fn cascade(&mut self, shadows: &Shadows, cascade: &Cascade) -> Sight {
        let (&Cascade { area, origin, clip_from_world }, towards_sun) =
            (cascade, self.towards_sun());
        let choose = |shape: &'a Shape| {
            let level = if self.shot.optimisations.light_casters { shape.detail.light } else { 0 };
            // Sliding a caster along the sun's rays doesn't move its shadow.
            let origin = origin + towards_sun * shadows.sink_m(shape.error_m(level));
            Choice { shape, level, origin }
        };
        let seen = self.within(Frustum::new(clip_from_world, origin));
        let casters =
            seen.filter(|shape| self.scene.casts_into_cascades(shape)).map(choose).collect();
        Sight { area, view: projection(clip_from_world), draws: self.batched(casters) }
    }

    fn within(&self, frustum: Frustum) -> impl Iterator<Item = &'a Shape<'a>> + use<'a> {
        let (culls, shapes) = (self.shot.optimisations.culling, self.instant.shapes.iter());
        shapes.filter(move |it| !it.bounds.is_empty() && (!culls || frustum.may_hold(it.bounds)))
    }

    /// The lightest level that looks like the full mesh from `eye`, even at its nearest point.
    fn level(&self, shape: &Shape, lens: &Lens, eye: DVec3) -> usize {
        let levels = if self.shot.optimisations.levels { shape.detail.levels.len() } else { 1 };
        let distance_m = eye.clamp(shape.bounds.low, shape.bounds.high).distance(eye);
        let is_fine =
            |&level: &usize| shape.error_m(level) * lens.focal_px < MOST_ERROR_PX * distance_m;
        (1..levels).rfind(is_fine).unwrap_or(0)
    }

    fn batched(&mut self, mut choices: Vec<Choice>) -> Vec<Draw> {
        choices.sort_by_cached_key(Choice::key);
        self.instances.draws(&choices, self.shot.optimisations.instancing)
    }

    fn towards_sun(&self) -> DVec3 {
        self.scene.daylight.sun_direction.normalize()
    }
}
