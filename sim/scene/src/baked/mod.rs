//! Baked light, as a scene holds it, and what it adds to a frame.
//!
//! Every position here is relative to the scene's anchor, so a bake moves with its scene.

mod grid;
mod sun;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::DVec3;
use half::f16;
use twinpass_frame::uniforms::Baked;
use twinpass_frame::{Area, BakedMaps, Frame, Halves};

pub use self::grid::ProbeGrid;
pub use self::sun::SunFrame;

/// What a baker made of a scene's static objects.
#[derive(Clone, Debug, PartialEq)]
pub struct BakedLight {
    /// One for each of [`Scene::objects`](crate::Scene::objects). Any after the last, and all
    /// figures and crowds, are [`Role::Moving`].
    pub roles: Vec<Role>,
    /// The pictures.
    pub maps: Arc<BakedMaps>,
    /// Where the probes stand.
    pub grid: ProbeGrid,
    /// What the sun map shows.
    pub sun: SunFrame,
    /// The width of a shadow's edge on a mapped surface.
    pub penumbra_m: f64,
}

/// What a bake knows of one object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Nothing. The probes light it and the sun map shades it, and it casts into the cascades.
    #[default]
    Moving,
    /// It is lit in the same way, but its own shadow is baked, so it stays out of the cascades.
    Probed,
    /// Its shadow is baked, and its front faces read the lightmap. From 0 to 1, its second texture
    /// coordinates span these texels, of which there is at least one.
    Mapped(Area),
}

impl BakedLight {
    /// The role of the thing that has this id in the G-buffer.
    pub fn role(&self, id: u32) -> Role {
        let index = (id as usize).checked_sub(1);
        index.and_then(|index| self.roles.get(index)).copied().unwrap_or_default()
    }

    /// Whether the shadow of the thing that has this id is baked.
    pub fn is_static(&self, id: u32) -> bool {
        self.role(id) != Role::Moving
    }

    /// Gives `frame` the maps, each mapped instance its place in them, and each pane its way to
    /// them from its own eye.
    pub(crate) fn light(&self, frame: &mut Frame, eyes: impl Iterator<Item = DVec3>) {
        frame.effects.baked = Some(self.maps.clone());
        for object in &mut frame.objects {
            if let Role::Mapped(Area { origin, size }) = self.role(object.id) {
                object.first = [origin, size].map(|[x, y]| x | y << 16);
            }
        }
        for (pane, eye) in frame.panes.iter_mut().zip(eyes) {
            pane.sight.view.baked = self.seen_from(eye);
        }
    }

    fn seen_from(&self, eye: DVec3) -> Baked {
        let ProbeGrid { first, spacing_m, counts } = self.grid;
        let ([a, b], [c, d]) = (self.maps.lightmap.size, self.maps.probes.size());
        Baked {
            sun_map: self.sun.lookup(eye),
            first_probe: (first - eye).as_vec3().to_array(),
            probe_lift_m: self.grid.lift_m() as f32,
            probes_per_m: spacing_m.recip().as_vec3().to_array(),
            sharpness_per_m: self.penumbra_m.recip() as f32,
            probe_counts: [counts[0], counts[1], counts[2], 0].map(|count| count as f32),
            texels: [a, b, c, d].map(|side| (side as f32).recip()),
        }
    }
}

/// The nearest finite half floats. A denormal, which drivers may flush, or a NaN becomes zero.
pub fn halves(values: [f32; 4]) -> Halves {
    let [a, b, c, d] = values.map(|value| {
        let half = f16::from_f32(value.clamp(f16::MIN.into(), f16::MAX.into()));
        if half.is_normal() { u32::from(half.to_bits()) } else { 0 }
    });
    [a | b << 16, c | d << 16]
}
