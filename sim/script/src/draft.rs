//! The file as a whole, and the scenario as it grows from its tables.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;

use glam::DVec3;
use serde::Deserialize;
use twinpass_scene::Bounds;
use twinpass_studio::document::{Document, Exactly, Spanned};
use twinpass_world::{Chance, Element, Invalid, Scenario};

use crate::catalogue::Catalogue;
use crate::forms::table;
use crate::limits::Tallies;
use crate::values::{Gravity, Whole};
use crate::{Budgets, Result, Script};
use crate::{baked_light, cameras, checks, crowds, inputs, instances, lighting};
use crate::{materials, models, post, shapes, ships};

const GRAVITY_M_S2: f64 = 9.81;
/// The anchor keeps to a grid this coarse, so that moving one thing seldom moves it.
const ANCHOR_STEP_M: f64 = 1024.0;

/// Tables headed `[kind.name]`.
pub type Named<T> = BTreeMap<Spanned<String>, T>;
/// Tables headed `[[kind]]`.
pub type Listed<T> = Vec<Spanned<T>>;

/// A scene file, as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    seed: u64,
    size: Option<Exactly<Whole<1, 8192>, 2>>,
    golden: bool,
    gravity_m_s2: Option<Gravity>,
    #[serde(deserialize_with = "table")]
    sun: lighting::Sun,
    #[serde(deserialize_with = "table")]
    sky: lighting::Sky,
    #[serde(deserialize_with = "table")]
    shadows: lighting::Cascades,
    lights: Listed<lighting::Lamp>,
    #[serde(deserialize_with = "baked_light::Table::optional")]
    baked_light: Option<baked_light::Table>,
    shading: Option<Spanned<String>>,
    #[serde(deserialize_with = "table")]
    post: post::Chain,
    materials: Named<materials::Paint>,
    shapes: Named<shapes::Shape>,
    models: Named<models::Model>,
    instances: Listed<instances::Instance>,
    crowds: Listed<crowds::Crowd>,
    ships: Listed<ships::Flight>,
    #[serde(deserialize_with = "table")]
    arena: ships::Airspace,
    inputs: Listed<inputs::Cue>,
    cameras: Listed<cameras::Camera>,
    #[serde(deserialize_with = "table")]
    capture: cameras::Filming,
    #[serde(deserialize_with = "table")]
    checks: checks::Choice,
    #[serde(deserialize_with = "table")]
    budgets: Budgets,
}

/// What has been made of a file so far.
pub struct Draft<'a> {
    pub document: &'a Document,
    pub scenario: Scenario,
    pub tallies: Tallies,
    /// Seeds each scatter that has no seed of its own.
    pub seeds: Chance,
    /// Round the instances and the crowds.
    pub scenery: Bounds,
    /// The table that each ship, band, order and camera came from.
    pub origins: Vec<(Element, Range<usize>)>,
    warnings: Vec<String>,
}

impl File {
    pub fn script(self, document: &Document, known_checks: &[&str]) -> Result<Script> {
        let (checks, required_checks) = self.checks.resolve(known_checks, document)?;
        let size = self.size.map(|Exactly(sides)| sides.map(|it| it.0));
        let gravity_m_s2 = DVec3::new(0.0, -self.gravity_m_s2.map_or(GRAVITY_M_S2, |it| it.0), 0.0);
        let mut draft = Draft {
            document,
            scenario: Scenario { seed: self.seed, gravity_m_s2, ..Scenario::default() },
            tallies: Tallies::default(),
            seeds: Chance::new(self.seed),
            scenery: Bounds::EMPTY,
            origins: Vec::new(),
            warnings: Vec::new(),
        };
        self.add_scenery(&mut draft)?;
        ships::add(&self.ships, &self.arena, &mut draft)?;
        inputs::add(&self.inputs, &mut draft)?;
        cameras::add(&self.cameras, &self.capture, size, &mut draft)?;
        self.add_lighting(&mut draft)?;
        let (scenario, warnings) = draft.finish()?;
        let light = self.baked_light.as_ref().map(|it| it.recipe(document));
        let Self { golden, budgets, .. } = self;
        Ok(Script { scenario, size, golden, checks, required_checks, budgets, light, warnings })
    }

    fn add_scenery(&self, draft: &mut Draft) -> Result<()> {
        let mut catalogue = Catalogue::load(&self.materials, &self.shapes, &self.models, draft)?;
        self.instances.iter().try_for_each(|it| instances::add(it, &mut catalogue, draft))?;
        self.crowds.iter().try_for_each(|it| crowds::add(it, &mut catalogue, draft))?;
        catalogue.warn_of_unused(draft);
        Ok(())
    }

    fn add_lighting(&self, draft: &mut Draft) -> Result<()> {
        draft.scenario.stage.daylight = lighting::daylight(&self.sun, &self.sky);
        draft.scenario.stage.shadows = self.shadows.fitted(&draft.scenario, draft.scenery);
        draft.scenario.stage.shading = post::shading(self.shading.as_ref(), draft.document)?;
        draft.scenario.stage.post = self.post.post(draft.document, draft.names())?;
        self.lights.iter().try_for_each(|it| lighting::add(it, draft))
    }
}

impl Draft<'_> {
    pub fn names(&mut self) -> &mut twinpass_scene::Names {
        std::sync::Arc::make_mut(&mut self.scenario.stage.names)
    }

    pub fn warn(&mut self, at: Range<usize>, warning: impl Display) {
        self.warnings.push(format!("line {}: {warning}", self.document.line(at)));
    }

    fn finish(mut self) -> Result<(Scenario, Vec<String>)> {
        let Scenario { stage, ships, arena, .. } = &mut self.scenario;
        // The physics is in `f32` about the anchor, so that goes where the ships are.
        let middle = match (ships.is_empty(), self.scenery.is_empty()) {
            (false, _) => arena.centre,
            (true, false) => self.scenery.centre(),
            (true, true) => {
                self.warnings
                    .push("it has no instances, crowds or ships: only sky is drawn".into());
                DVec3::ZERO
            }
        };
        // Adding zero turns −0 into 0.
        stage.anchor = (middle / ANCHOR_STEP_M).round() * ANCHOR_STEP_M + 0.0;
        self.scenario.check().map_err(|invalid| self.blame(&invalid))?;
        Ok((self.scenario, self.warnings))
    }

    /// The simulation's refusal, at the table that caused it.
    fn blame(&self, invalid: &Invalid) -> crate::Error {
        match self.origins.iter().find(|(element, _)| *element == invalid.element) {
            Some((_, at)) => self.document.error_at(at.clone(), &invalid.problem),
            None => self.document.error(invalid),
        }
    }
}
