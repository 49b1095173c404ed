//! Reads handling, engines and guns. `docs/ships.md` lists the same ranges.

use std::ops::RangeInclusive;

use twinpass_scene::ship::{Engine, Gun, Handling};

use super::{Result, each_within, position, within};
use crate::document::Document;
use crate::ship::make::{ENGINE_COLOUR, GUN};
use crate::ship::schema::{self, Number};

/// An hour.
const MOST_RELOAD_TICKS: f32 = 216_000.0;

pub fn handling(written: &schema::Handling, document: &Document) -> Result<Handling> {
    let (usual, or) = (Handling::default(), optional(document));
    let [pitch, yaw, roll] = usual.turn_deg_s;
    Ok(Handling {
        top_speed_m_s: or(
            &written.top_speed_m_s,
            "top_speed_m_s",
            1.0..=2000.0,
            usual.top_speed_m_s,
        )?,
        acceleration_m_s2: or(
            &written.acceleration_m_s2,
            "acceleration_m_s2",
            0.1..=1000.0,
            usual.acceleration_m_s2,
        )?,
        turn_deg_s: [
            or(&written.pitch_deg_s, "pitch_deg_s", 0.0..=720.0, pitch)?,
            or(&written.yaw_deg_s, "yaw_deg_s", 0.0..=720.0, yaw)?,
            or(&written.roll_deg_s, "roll_deg_s", 0.0..=720.0, roll)?,
        ],
        response_s: or(&written.response_s, "response_s", 0.01..=60.0, usual.response_s)?,
        grip_per_s: or(&written.grip_per_s, "grip_per_s", 0.0..=60.0, usual.grip_per_s)?,
        friction: or(&written.friction, "friction", 0.0..=2.0, usual.friction)?,
    })
}

pub fn engine(written: &schema::Engine, parts: &[&str], document: &Document) -> Result<Engine> {
    let colour = |colour| each_within(colour, "colour", 0.0..=1000.0, document);
    Ok(Engine {
        part: document.choose(&written.part, "part", parts)?,
        position: position(&written.position, "position", document)?,
        radius_m: within(&written.radius_m, "radius_m", 0.0001..=1000.0, document)?,
        colour: written.colour.as_ref().map_or(Ok(ENGINE_COLOUR), colour)?,
    })
}

pub fn gun(written: &schema::Gun, parts: &[&str], document: &Document) -> Result<Gun> {
    let or = optional(document);
    let reload =
        written.reload_ticks.as_ref().map(|it| Number::new(it.span(), *it.get_ref() as f32));
    let reload = or(&reload, "reload_ticks", 1.0..=MOST_RELOAD_TICKS, GUN.reload_ticks as f32)?;
    Ok(Gun {
        part: document.choose(&written.part, "part", parts)?,
        position: position(&written.position, "position", document)?,
        reload_ticks: reload as u32,
        speed_m_s: or(&written.speed_m_s, "speed_m_s", 1.0..=100_000.0, GUN.speed_m_s)?,
        damage: or(&written.damage, "damage", 0.0..=1e9, GUN.damage)?,
        range_m: or(&written.range_m, "range_m", 1.0..=100_000.0, GUN.range_m)?,
    })
}

/// Reads a key that must lie within a range, or gives the value that stands in for it.
fn optional(
    document: &Document,
) -> impl Fn(&Option<Number>, &str, RangeInclusive<f32>, f32) -> Result<f32> {
    |number, key, range, usual| {
        number.as_ref().map_or(Ok(usual), |number| within(number, key, range, document))
    }
}
