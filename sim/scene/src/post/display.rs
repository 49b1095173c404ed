//! Bloom, the vignette and FXAA, and what they and the grade put in a frame.

use twinpass_frame::passes::BLOOM_LEVELS;
use twinpass_frame::uniforms::Display;
use twinpass_frame::{Area, Frame};

use super::ranges::within;
use super::{Dirt, Lut, Post, Quality};

/// The halo that a lens spreads round everything. It moves light, and adds none.
#[derive(Clone, Debug, PartialEq)]
pub struct Bloom {
    /// The share of light that clean glass scatters, from 0 to 1.
    pub scatter: f32,
    /// What lies on the glass.
    pub dirt: Option<Dirt>,
    /// How much more the thickest of that scatters. With `scatter`, it comes to at most 1.
    pub dirt_scatter: f32,
}

/// Darkening towards the corners, by the law of the cosine's fourth power.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vignette {
    /// How many times a pane's corners halve the light, from 0 to 16.
    pub corner_stops: f32,
}

/// Anti-aliasing of the finished picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fxaa {
    /// The most that a lone pixel takes from its neighbour, from 0 to 1. Less keeps textures
    /// sharper, and more calms glints.
    pub subpixel: f32,
}

impl Default for Bloom {
    fn default() -> Self {
        Self { scatter: 0.06, dirt: Some(Dirt::default()), dirt_scatter: 0.14 }
    }
}

impl Default for Vignette {
    fn default() -> Self {
        Self { corner_stops: 0.9 }
    }
}

impl Default for Fxaa {
    fn default() -> Self {
        Self { subpixel: 0.5 }
    }
}

impl Bloom {
    /// Says which setting is out of range, if one is.
    pub fn check(&self) -> Result<(), String> {
        within("scatter", self.scatter, 0.0..=1.0)?;
        within("dirt_scatter", self.dirt_scatter, 0.0..=1.0)?;
        let on_dirt = self.scatter + self.dirt_scatter;
        self.dirt.as_ref().map_or(Ok(()), |_| within("scatter + dirt_scatter", on_dirt, 0.0..=1.0))
    }

    fn plan(&self, levels: u32, area: Area, display: &mut Display) {
        // A pane that has no texel of a level would read its neighbour's.
        let has_room = |&level: &u32| area.halved(level).pixels() > 0;
        display.bloom_levels = (1..=levels).take_while(has_room).count() as u32;
        display.scatter = self.scatter;
        if let Some(dirt) = self.dirt.as_ref().filter(|_| has_room(&1)) {
            display.dirt_scatter = self.dirt_scatter;
            dirt.lay_over(area.halved(1), display);
        }
    }
}

impl Vignette {
    /// Says which setting is out of range, if one is.
    pub fn check(&self) -> Result<(), String> {
        within("corner_stops", self.corner_stops, 0.0..=16.0)
    }

    fn plan(self, Area { origin, size }: Area, display: &mut Display) {
        let [across, down] = size.map(|side| side as f32 / 2.0);
        let corner_tangent_squared = libm::exp2f(self.corner_stops / 2.0) - 1.0;
        display.centre = [origin[0] as f32 + across, origin[1] as f32 + down];
        display.vignette = corner_tangent_squared / (across * across + down * down);
    }
}

impl Fxaa {
    /// Says which setting is out of range, if one is.
    pub fn check(&self) -> Result<(), String> {
        within("subpixel", self.subpixel, 0.0..=1.0)
    }
}

impl Post {
    /// Switches on the bloom, the vignette, the grade and FXAA, for those that are set.
    pub(crate) fn plan_display(&self, Frame { panes, effects, .. }: &mut Frame) {
        let (levels, edge_steps) = match self.quality {
            Quality::Low => (BLOOM_LEVELS - 2, 4),
            Quality::Medium => (BLOOM_LEVELS - 1, 6),
            Quality::High => (BLOOM_LEVELS, 9),
        };
        effects.bloom_levels = self.bloom.as_ref().map_or(0, |_| levels);
        effects.dirt =
            self.bloom.as_ref().and_then(|it| it.dirt.as_ref()).map(Dirt::table).cloned();
        effects.lut = self.grading.as_ref().map(Lut::table).cloned();
        effects.fxaa = self.fxaa.is_some();
        for pane in panes {
            let (area, display) = (pane.sight.area, &mut pane.sight.view.display);
            if let Some(bloom) = &self.bloom {
                bloom.plan(levels, area, display);
            }
            if let Some(vignette) = self.vignette {
                vignette.plan(area, display);
            }
            if let Some(lut) = &self.grading {
                (display.shaper, display.cube) = (lut.shaper, lut.cube);
            }
            if let Some(fxaa) = self.fxaa {
                (display.subpixel, display.edge_steps) = (fxaa.subpixel, edge_steps);
            }
        }
    }
}
