//! `[baked_light]`.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer};
use twinpass_studio::document::Document;
use twinpass_studio::light::Options;

use crate::forms::table;
use crate::values::{Length, Whole};

/// How a scene file asks for its light to be baked.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// Where the bake is kept. With none, it is made whenever the scene is first drawn.
    pub file: Option<PathBuf>,
    /// How finely it is made.
    pub options: Options,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    file: Option<FileName>,
    texels_per_m: Option<Density>,
    side: Option<Whole<16, 4096>>,
    rays: Option<Whole<1, 65536>>,
    bounces: Option<Whole<0, 64>>,
    probe_spacing_m: Option<Length>,
    sun_map_side: Option<Whole<16, 4096>>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct FileName(String);

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Density(f64);

impl Table {
    /// Reads a table that means something by being there, even if it is empty.
    pub fn optional<'de, D: Deserializer<'de>>(reader: D) -> Result<Option<Self>, D::Error> {
        table(reader).map(Some)
    }

    pub fn recipe(&self, document: &Document) -> Recipe {
        let usual = Options::default();
        let options = Options {
            texels_per_m: self.texels_per_m.map(|it| it.0),
            side: self.side.map_or(usual.side, |it| it.0),
            rays: self.rays.map_or(usual.rays, |it| it.0),
            bounces: self.bounces.map_or(usual.bounces, |it| it.0),
            probe_spacing_m: self.probe_spacing_m.map(|it| it.0),
            sun_map_side: self.sun_map_side.map_or(usual.sun_map_side, |it| it.0),
        };
        Recipe { file: self.file.as_ref().map(|it| document.beside(&it.0)), options }
    }
}

impl TryFrom<String> for FileName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let problem = "`file` is empty; name one, or leave it out to bake as the scene is drawn";
        (!name.trim().is_empty()).then_some(Self(name)).ok_or(problem)
    }
}

impl TryFrom<f64> for Density {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let options = Options { texels_per_m: Some(value), ..Options::default() };
        options.check().map(|()| Self(value)).map_err(|it| it.to_string())
    }
}
