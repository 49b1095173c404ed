//! The ship file's tables, as they are typed.

use serde::Deserialize;

use crate::document::{Exactly, Spanned};

pub type Number = Spanned<f32>;
pub type Triple = Spanned<Exactly<f32, 3>>;
pub type Name = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    pub name: Option<String>,
    pub model: Name,
    #[serde(default)]
    pub handling: Handling,
    #[serde(default)]
    pub engines: Vec<Engine>,
    #[serde(default)]
    pub guns: Vec<Gun>,
    pub parts: Vec<Part>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Handling {
    pub top_speed_m_s: Option<Number>,
    pub acceleration_m_s2: Option<Number>,
    pub pitch_deg_s: Option<Number>,
    pub yaw_deg_s: Option<Number>,
    pub roll_deg_s: Option<Number>,
    pub response_s: Option<Number>,
    pub grip_per_s: Option<Number>,
    pub friction: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Engine {
    pub part: Name,
    pub position: Triple,
    pub radius_m: Number,
    pub colour: Option<Triple>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gun {
    pub part: Name,
    pub position: Triple,
    pub reload_ticks: Option<Spanned<u32>>,
    pub speed_m_s: Option<Number>,
    pub damage: Option<Number>,
    pub range_m: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub name: Name,
    pub hangs_on: Option<Name>,
    pub mass_kg: Number,
    pub health: Number,
    pub nodes: Option<Vec<Name>>,
    pub levels: Option<Vec<Level>>,
    pub shadow_level: Option<Spanned<u32>>,
    pub hull: Option<Spanned<Vec<Triple>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub nodes: Vec<Name>,
    pub error_m: Number,
}
