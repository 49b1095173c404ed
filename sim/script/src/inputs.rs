//! `[[inputs]]`: what is done to a ship, and when.

use serde::Deserialize;
use twinpass_scene::ship::Ship;
use twinpass_studio::document::{Document, Spanned};
use twinpass_world::{Action, Controls, Element, Input, Order, Spawn};

use crate::draft::Draft;
use crate::values::{Deflection, Share, Strength, Tick};
use crate::{Result, ships};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cue {
    tick: Tick,
    ship: Spanned<String>,
    throttle: Option<Share>,
    pitch: Option<Deflection>,
    yaw: Option<Deflection>,
    roll: Option<Deflection>,
    fire: Option<bool>,
    damage: Option<Damage>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Damage {
    part: Spanned<String>,
    amount: Option<Strength>,
}

/// Adds the orders by tick, and within a tick as they are written.
pub fn add(cues: &[Spanned<Cue>], draft: &mut Draft) -> Result<()> {
    let mut cues = Vec::from_iter(cues);
    cues.sort_by_key(|it| it.get_ref().tick);
    let mut held = Vec::from_iter(draft.scenario.ships.iter().map(cruising));
    for entry in cues {
        let (cue, document) = (entry.get_ref(), draft.document);
        let ship = ships::named(&cue.ship, draft)?;
        let steering = cue.steered(held[ship]).inspect(|&controls| held[ship] = controls);
        let kind = &draft.scenario.ships[ship].ship;
        let damage = cue.damage.as_ref().map(|it| it.action(kind, document)).transpose()?;
        if steering.is_none() && damage.is_none() {
            let problem = "this input does nothing; \
                           give it `throttle`, `pitch`, `yaw`, `roll`, `fire` or `damage`";
            return Err(document.error_at(entry.span(), problem));
        }
        // Tick 0 is the start itself, so what is asked for then acts in the first step.
        let tick = cue.tick.0.max(1).into();
        for action in steering.map(Action::Steer).into_iter().chain(damage) {
            draft.origins.push((Element::Order(draft.scenario.orders.len()), entry.span()));
            draft.scenario.orders.push(Order { tick, input: Input { ship: ship as u16, action } });
        }
    }
    Ok(())
}

/// The controls that keep a ship at the speed that it starts with.
fn cruising(Spawn { ship, speed_m_s, .. }: &Spawn) -> Controls {
    let throttle = hundredths((speed_m_s / f64::from(ship.handling.top_speed_m_s)).min(1.0));
    Controls { throttle: throttle as u8, ..Controls::default() }
}

fn hundredths(share: f64) -> i8 {
    (share * 100.0).round() as i8
}

impl Cue {
    /// `held`, with the controls that this names changed, if it names any.
    fn steered(&self, held: Controls) -> Option<Controls> {
        if let Self { throttle: None, pitch: None, yaw: None, roll: None, fire: None, .. } = self {
            return None;
        }
        let axis = |given: Option<Deflection>, held| given.map_or(held, |it| hundredths(it.0));
        Some(Controls {
            throttle: self.throttle.map_or(held.throttle, |it| hundredths(it.0) as u8),
            pitch: axis(self.pitch, held.pitch),
            yaw: axis(self.yaw, held.yaw),
            roll: axis(self.roll, held.roll),
            fire: self.fire.unwrap_or(held.fire),
        })
    }
}

impl Damage {
    /// With no amount, it is enough to take the part off.
    fn action(&self, ship: &Ship, document: &Document) -> Result<Action> {
        let part = document.choose(&self.part, "part", ship.parts.iter().map(|it| &it.name))?;
        let amount = self.amount.map_or(ship.parts[part].health, |it| it.0 as f32);
        Ok(Action::Damage { part: part as u16, amount })
    }
}
