//! Crowds under the simulation. They stroll, rest and run from crashes, and their props swing.
//!
//! They watch the fight and take no part in it: nothing hits them, and they walk through obstacles.

mod steering;
mod swing;
mod throng;
mod walker;

use glam::{DAffine3, DVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use twinpass_scene::crowd::Crowd;
use twinpass_scene::{Object, Scene};

use self::swing::Swing;
use self::throng::Throng;
use self::walker::Walker;
use crate::digest::hash_of;
use crate::{Band, Chance, Entity, Event, Field, Scenario};

/// Every member of every band, each band's in turn. A walker's number is its place among them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Walkers {
    walkers: Vec<Walker>,
    /// One for each walker, where its band has a prop.
    swings: Vec<Option<Swing>>,
}

/// How many places a walker tries at the start, before it settles for a crowded one.
const PLACES_TRIED: usize = 24;

impl Walkers {
    /// The bands of a scenario that has passed [`Scenario::check`], spread over their rectangles.
    pub fn new(scenario: &Scenario, chance: &mut Chance) -> Self {
        let (mut all, mut throng) = (Self::default(), Throng::new(scenario));
        for (number, band) in scenario.bands.iter().enumerate() {
            let swing = band.prop.as_ref().map(|prop| Swing::new(&band.character, prop));
            for _ in 0..band.count {
                let mut places = (0..PLACES_TRIED).map(|_| somewhere(band, chance));
                let clear = places.find(|&place| throng.has_room(number, place));
                let place = clear.unwrap_or_else(|| somewhere(band, chance));
                throng.add(number, place);
                all.walkers.push(Walker::new(place, band, chance));
                all.swings.push(swing);
            }
        }
        all
    }

    /// Takes the step that ends at `tick`, in which `events` happened.
    pub fn step(&mut self, scenario: &Scenario, tick: u64, chance: &mut Chance, events: &[Event]) {
        if self.walkers.is_empty() {
            return;
        }
        let mut throng = Throng::new(scenario);
        for (walker, (band, _)) in self.walkers.iter().zip(bands(scenario)) {
            throng.add(band, walker.place);
        }
        let crashes = Vec::from_iter(events.iter().filter_map(|event| match event {
            Event::Crash { point } => Some(*point),
            _ => None,
        }));
        let all = self.walkers.iter_mut().zip(&mut self.swings).zip(bands(scenario));
        for (number, ((walker, swing), (_, band))) in all.enumerate() {
            walker.decide(band, tick, chance, crashes.iter().map(|&it| it - band.centre));
            // Taken after any change of clip, so that the jump between two poses flings nothing.
            let before = *walker;
            walker.walk(band, tick, &throng.around(number));
            throng.moved(number, walker.place);
            if let Some((swing, prop)) = swing.as_mut().zip(band.prop.as_ref()) {
                let moved = swing.pivot(walker, band, prop) - swing.pivot(&before, band, prop);
                swing.step(prop, moved, scenario.gravity_m_s2);
            }
        }
    }

    /// Visits a hash of each field of each walker.
    pub fn fields(&self, mut visit: impl FnMut(Field, u64)) {
        for ((walker, swing), number) in self.walkers.iter().zip(&self.swings).zip(0..) {
            let fields = [
                ("position", hash_of(&walker.place)),
                ("heading", hash_of(&walker.heading_rad)),
                ("errand", hash_of(&walker.errand)),
                ("stride", hash_of(&walker.stride)),
                ("prop", hash_of(swing)),
            ];
            for (name, hash) in fields {
                visit(Field { entity: Entity::Walker(number), name }, hash);
            }
        }
    }

    /// What is wrong with them as this scenario's walkers, if anything is.
    pub fn broken_invariant(&self, scenario: &Scenario) -> Option<String> {
        let (count, expected) = (self.walkers.len(), bands(scenario).count());
        if count != expected || self.swings.len() != expected {
            return Some(format!("there are {count} walkers, but the bands have {expected}"));
        }
        let all = self.walkers.iter().zip(&self.swings).zip(bands(scenario));
        all.enumerate().find_map(|(number, ((walker, swing), (_, band)))| {
            let has_its_prop = match (swing, &band.prop) {
                (Some(swing), Some(_)) => swing.hangs_from(&band.character),
                (swing, prop) => swing.is_none() && prop.is_none(),
            };
            let flaw = walker.flaw(band).or((!has_its_prop).then_some("has the wrong prop"))?;
            Some(format!("walker {number} {flaw}"))
        })
    }

    /// Adds a crowd for each band to `scene`, posed as it is now at any tick, and then the props.
    pub fn present(&self, scenario: &Scenario, scene: &mut Scene) {
        let mut all = self.walkers.iter().zip(&self.swings);
        for band in scenario.bands.iter().filter(|band| band.count > 0) {
            let mut members = Vec::new();
            for (walker, swing) in all.by_ref().take(band.count as usize) {
                members.push(walker.member(band));
                let Some((swing, prop)) = swing.as_ref().zip(band.prop.as_ref()) else { continue };
                let world_from_prop = DAffine3::from_rotation_translation(
                    swing.tilt() * walker.rotation(),
                    band.centre + swing.pivot(walker, band, prop),
                );
                scene.objects.extend(prop.objects.iter().map(|object| Object {
                    world_from_model: world_from_prop * object.world_from_model,
                    ..object.clone()
                }));
            }
            scene.crowds.push(Crowd { character: band.character.clone(), members });
        }
    }
}

/// Each walker's band, with its number.
fn bands(scenario: &Scenario) -> impl Iterator<Item = (usize, &Band)> {
    let numbered = scenario.bands.iter().enumerate();
    numbered.flat_map(|it| std::iter::repeat_n(it, it.1.count as usize))
}

/// A place in a band's rectangle, from its middle.
fn somewhere(band: &Band, chance: &mut Chance) -> DVec2 {
    DVec2::new(chance.within(-1.0..1.0), chance.within(-1.0..1.0)) * band.half_size_m
}

/// The radius of the circle that a band's walkers keep to themselves: that of a square with the
/// footprint of one at rest.
fn radius_m(band: &Band) -> f64 {
    let half_size = band.character.bounds(band.idle_clip).half_size().xz();
    half_size.element_product().sqrt().max(0.01)
}
