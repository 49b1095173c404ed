//! `[sun]`, `[sky]`, `[shadows]` and `[[lights]]`.

use serde::Deserialize;
use twinpass_scene::light::Light;
use twinpass_scene::{Bounds, Daylight, Shadows};
use twinpass_studio::document::{Exactly, Spanned};
use twinpass_world::Scenario;

use crate::Result;
use crate::draft::Draft;
use crate::places::{Place, Places};
use crate::values::{Colour, Direction, Extent, Growth, HalfCone, Length};
use crate::values::{Point, Radiance, Strength, Whole};

/// Shadows reach this many times as far as any camera is from its target.
const SHADOW_REACH: f64 = 4.0;
const CONE_DEG: [f64; 2] = [20.0, 30.0];

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sun {
    direction: Option<Direction>,
    colour: Option<Colour>,
    intensity: Option<Radiance>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sky {
    zenith: Option<Colour>,
    horizon: Option<Colour>,
    ground: Option<Colour>,
    intensity: Option<Radiance>,
    exposure: Option<Radiance>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cascades {
    enabled: Option<bool>,
    cascades: Option<Whole<1, 4>>,
    reach_m: Option<Length>,
    growth: Option<Growth>,
    side: Option<Whole<32, 2048>>,
    bias_m: Option<Extent>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lamp {
    position: Places,
    colour: Option<Colour>,
    intensity: Option<Strength>,
    range_m: Option<Length>,
    target: Option<Point>,
    direction: Option<Direction>,
    cone_deg: Option<Exactly<HalfCone, 2>>,
}

/// What the tables don't give is the default's clear afternoon.
pub fn daylight(sun: &Sun, sky: &Sky) -> Daylight {
    let day = Daylight::default();
    let usual_sun = day.sun_colour.into_iter().fold(0.0, f32::max);
    let sun_colour = sun.colour.unwrap_or(Colour(day.sun_colour.map(|it| it / usual_sun)));
    let sky_colour = |given: Option<Colour>, usual| {
        given.unwrap_or(Colour(usual)).times(sky.intensity.map_or(1.0, |it| it.0))
    };
    Daylight {
        sun_direction: sun.direction.map_or(day.sun_direction, |it| it.0),
        sun_colour: sun_colour.times(sun.intensity.map_or(usual_sun.into(), |it| it.0)),
        zenith_colour: sky_colour(sky.zenith, day.zenith_colour),
        horizon_colour: sky_colour(sky.horizon, day.horizon_colour),
        ground_colour: sky_colour(sky.ground, day.ground_colour),
        exposure: sky.exposure.map_or(day.exposure, |it| it.0 as f32),
    }
}

impl Cascades {
    /// What the table doesn't give is fitted to how far the scenario's cameras look.
    pub fn fitted(&self, scenario: &Scenario, scenery: Bounds) -> Option<Shadows> {
        let keys = scenario.cameras.iter().flat_map(|path| &path.keys);
        let sight_m = keys.map(|key| key.position.distance(key.target)).fold(0.0, f64::max);
        let reach_m = self.reach_m.map_or(SHADOW_REACH * sight_m, |it| it.0);
        let is_seen_whole = scenario.ships.is_empty()
            && !scenery.is_empty()
            && scenery.low.distance(scenery.high) < sight_m;
        let usual = match Shadows::default() {
            _ if is_seen_whole && self.reach_m.is_none() => Shadows::for_model(scenery),
            it => Shadows { reach_m, bias_m: it.bias_m * reach_m / it.reach_m, ..it },
        };
        self.enabled.unwrap_or(true).then(|| Shadows {
            cascades: self.cascades.map_or(usual.cascades, |it| it.0),
            growth: self.growth.map_or(usual.growth, |it| it.0),
            side: self.side.map_or(usual.side, |it| it.0),
            bias_m: self.bias_m.map_or(usual.bias_m, |it| it.0),
            ..usual
        })
    }
}

pub fn add(entry: &Spanned<Lamp>, draft: &mut Draft) -> Result<()> {
    let (lamp, document) = (entry.get_ref(), draft.document);
    draft.tallies.lights.add(lamp.position.count(), 1, document, entry.span())?;
    for place in lamp.position.lay_out(&mut draft.seeds) {
        let light = lamp.light(place).map_err(|it| document.error_at(entry.span(), it))?;
        draft.scenario.stage.lights.push(light);
    }
    Ok(())
}

impl Lamp {
    /// A point light, or a spot if it is aimed.
    fn light(&self, Place { position, .. }: Place) -> Result<Light, &'static str> {
        let Colour(colour) = self.colour.unwrap_or(Colour::WHITE);
        let point = Light::point(position, colour, self.intensity.map_or(10.0, |it| it.0 as f32));
        let point = Light { range_m: self.range_m.map(|it| it.0), ..point };
        let target = match (self.target, self.direction, self.cone_deg) {
            (None, None, None) => return Ok(point),
            (None, None, Some(_)) => return Err("a spot light needs a `target` or a `direction`"),
            (Some(_), Some(_), _) => {
                return Err("give a light a `target` or a `direction`, not both");
            }
            (Some(Point(target)), None, _) => target,
            (None, Some(Direction(direction)), _) => position + direction.normalize(),
        };
        match self.cone_deg.map_or(CONE_DEG, |Exactly(angles)| angles.map(|it| it.0)) {
            _ if target == position => Err("this light's `target` is its own position"),
            [inner, outer] if inner > outer => Err("`cone_deg` has the inner angle first"),
            cone_deg => Ok(point.aimed(target, cone_deg)),
        }
    }
}
