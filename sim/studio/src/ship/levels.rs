//! A part's levels of detail as they are stored: each a copy of the whole part, with one error.

use std::sync::Arc;

use twinpass_frame::Deform;
use twinpass_scene::ship::Part;
use twinpass_scene::{Detail, Level, Object};

use super::model::triangles;

/// How many triangles `part` has at each of its levels, the full one first.
pub fn triangles_by_level(part: &Part) -> Vec<usize> {
    let lighter =
        Levels::of(&part.objects).lighter.into_iter().map(|level| triangles(&level.objects));
    std::iter::once(triangles(&part.objects)).chain(lighter).collect()
}

/// The lighter levels of one part.
pub struct Levels {
    /// Ever lighter. The first is level 1, since the part itself is level 0.
    pub lighter: Vec<Lighter>,
    /// The level that casts shadows.
    pub shadow_level: usize,
}

/// A part with fewer triangles.
pub struct Lighter {
    /// One for each of the part's own, and in the same place.
    pub objects: Vec<Object>,
    /// How far any of them may lie from the part.
    pub error_m: f32,
}

impl Levels {
    /// Gathers the levels of a part's objects. One that runs out of levels repeats its last.
    pub fn of(objects: &[Object]) -> Self {
        let details = || objects.iter().filter_map(|object| object.detail.as_deref());
        let count = details().map(|detail| detail.levels.len()).max().unwrap_or(1);
        let lighter = |number: usize| {
            let mut level = Lighter { objects: objects.into(), error_m: 0.0 };
            for object in &mut level.objects {
                let Some(detail) = object.detail.take() else { continue };
                let Level { mesh, error, .. } = &detail.levels[number.min(detail.levels.len() - 1)];
                (object.mesh, level.error_m) =
                    (mesh.clone(), level.error_m.max(error * scale(object)));
            }
            level
        };
        let capped = details().filter(|detail| detail.light + 1 < detail.levels.len());
        let shadow_level = capped.map(|detail| detail.light).min().unwrap_or(count - 1);
        Self { lighter: (1..count).map(lighter).collect(), shadow_level }
    }

    /// Gives each of the part's objects its share of them.
    pub fn attach(&self, objects: &mut [Object]) {
        for (place, object) in objects.iter_mut().enumerate() {
            let mut detail = Detail::single(object.mesh.clone(), Deform::Rigid);
            for (number, Lighter { objects, error_m }) in (1..).zip(&self.lighter) {
                let mesh = objects[place].mesh.clone();
                if detail.levels.iter().any(|level| Arc::ptr_eq(&level.mesh, &mesh)) {
                    continue;
                }
                if number <= self.shadow_level {
                    detail.light = detail.levels.len();
                }
                let error = error_m / scale(object);
                detail.levels.push(Level { mesh, deform: Deform::Rigid, error });
            }
            object.detail = Some(Arc::new(detail));
        }
    }
}

/// The most metres to a unit of the object's mesh.
fn scale(object: &Object) -> f32 {
    let axes = (0..3).map(|axis| object.world_from_model.matrix3.col(axis).length() as f32);
    axes.fold(1e-18, f32::max)
}
