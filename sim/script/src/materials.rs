//! `[materials.NAME]`: paint with no pictures, computed in the shader.

use serde::Deserialize;
use twinpass_frame::{Burns, Material, Motif, Pattern};

use crate::forms::choice;
use crate::values::{Colour, Length, Radiance, Share};

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Paint {
    colour: Colour,
    metal: Share,
    roughness: Share,
    opacity: Share,
    /// The light that it gives off, in multiples of its colour.
    glow: Radiance,
    unlit: bool,
    soot: Share,
    pattern: Option<SecondPaint>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SecondPaint {
    motif: MotifName,
    colour: Option<Colour>,
    size_m: Option<Length>,
    roughness: Option<Share>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct MotifName(Motif);

impl Default for Paint {
    /// Matt grey.
    fn default() -> Self {
        Self {
            colour: Colour([0.5; 3]),
            metal: Share(0.0),
            roughness: Share(0.7),
            opacity: Share(1.0),
            glow: Radiance(0.0),
            unlit: false,
            soot: Share(0.0),
            pattern: None,
        }
    }
}

impl Paint {
    pub fn material(&self) -> Material {
        let Colour([red, green, blue]) = self.colour;
        let pattern = self.pattern.as_ref().map(|it| Pattern {
            motif: it.motif.0,
            size_m: it.size_m.map_or(1.0, |it| it.0 as f32),
            colour: it.colour.map_or(self.colour.times(0.4), |it| it.0),
            roughness: it.roughness.unwrap_or(self.roughness).0 as f32,
        });
        Material {
            base_colour: [red, green, blue, self.opacity.0 as f32],
            metal: self.metal.0 as f32,
            roughness: self.roughness.0 as f32,
            emission: self.colour.times(self.glow.0),
            blended: self.opacity.0 < 1.0,
            unlit: self.unlit,
            pattern,
            burns: Burns { soot: self.soot.0 as f32, ..Burns::default() },
            ..Material::default()
        }
    }
}

impl TryFrom<String> for MotifName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        choice("motif", &name, &Motif::ALL.map(|motif| (motif.name(), motif))).map(Self)
    }
}
