//! `[[ships]]` and `[arena]`: who flies, and where.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DQuat, DVec3, EulerRot, Vec3Swizzles};
use serde::Deserialize;
use twinpass_scene::Bounds;
use twinpass_scene::ship::Ship;
use twinpass_studio::document::{Document, Spanned, printable};
use twinpass_world::{Arena, Element, Pilot, Spawn};

use crate::Result;
use crate::draft::Draft;
use crate::forms::choice;
use crate::limits::LAST_TICK;
use crate::places::Places;
use crate::values::{Length, Point, Rotation, Speed, Whole};

type Shipwright = fn() -> Arc<Ship>;

const BUILT_IN: [(&str, Shipwright); 2] =
    [("sniper", twinpass_demos::sniper), ("gunship", twinpass_demos::gunship)];

/// One ship, or several of a type.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flight {
    name: Option<Spanned<String>>,
    #[serde(rename = "type")]
    kind: Spanned<String>,
    team: Option<u8>,
    #[serde(default)]
    position: Places,
    rotation_deg: Option<Rotation>,
    towards: Option<Spanned<Point>>,
    #[serde(default)]
    speed_m_s: Speed,
    pilot: Option<Spanned<PilotName>>,
    waypoints: Option<Spanned<Vec<Point>>>,
    respawn_ticks: Option<Whole<1, LAST_TICK>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
enum PilotName {
    Player,
    Hunter,
    Patrol,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Airspace {
    centre: Option<Point>,
    radius_m: Option<Length>,
    height_m: Option<Length>,
}

pub fn add(flights: &[Spanned<Flight>], airspace: &Airspace, draft: &mut Draft) -> Result<()> {
    let (document, mut hangar) = (draft.document, Hangar::default());
    let mut free_teams =
        (0..=u8::MAX).filter(|&team| flights.iter().all(|it| it.get_ref().team != Some(team)));
    for entry in flights {
        let (flight, at) = (entry.get_ref(), entry.span());
        let (copies, pilot) = (flight.position.count(), flight.pilot(document)?);
        let waypoints = flight.waypoints.as_ref().map_or(0, |it| it.get_ref().len());
        draft.tallies.ships.add(copies, 1, document, at.clone())?;
        draft.tallies.waypoints.add(copies, waypoints, document, at.clone())?;
        let team = flight.team.or_else(|| free_teams.next());
        let team = team.ok_or_else(|| {
            document.error_at(at.clone(), "all 256 teams are taken; give this ship a `team`")
        })?;
        let ship = hangar.fetch(&flight.kind, draft)?;
        for (copy, place) in flight.position.lay_out(&mut draft.seeds).into_iter().enumerate() {
            let spawn = Spawn {
                name: flight.name(&ship, (copies > 1).then_some(copy + 1), draft)?,
                ship: ship.clone(),
                team,
                position: place.position,
                rotation: flight.rotation(place.position, place.heading, document)?,
                speed_m_s: flight.speed_m_s.0,
                pilot: pilot.clone(),
                respawn_ticks: flight.respawn_ticks.map(|it| it.0),
            };
            enter(spawn, at.clone(), draft);
        }
    }
    draft.scenario.arena = airspace.round(&draft.scenario.ships);
    Ok(())
}

fn enter(spawn: Spawn, at: Range<usize>, draft: &mut Draft) {
    if let Some(other) = draft.scenario.ships.iter().find(|it| it.position == spawn.position) {
        let [own, other] = [&spawn.name, &other.name].map(|it| printable(it));
        draft.warn(
            at.clone(),
            format_args!("`{own}` starts inside `{other}`; give it a `position`"),
        );
    }
    draft.origins.push((Element::Ship(draft.scenario.ships.len()), at));
    draft.scenario.ships.push(spawn);
}

/// The number of the ship that has this name.
pub fn named(name: &Spanned<String>, draft: &Draft) -> Result<usize> {
    draft.document.choose(name, "ship", draft.scenario.ships.iter().map(|it| &it.name))
}

impl Flight {
    /// Its own name, with `number` if it is one of several; or else its type's, made unique.
    fn name(&self, ship: &Ship, number: Option<usize>, draft: &Draft) -> Result<String> {
        let is_free = |name: &String| draft.scenario.ships.iter().all(|it| it.name != *name);
        let Some(given) = &self.name else {
            let stem = ship.name.to_lowercase();
            let numbered = (number.unwrap_or(2)..).map(|number| format!("{stem}-{number}"));
            let mut names = number.is_none().then(|| stem.clone()).into_iter().chain(numbered);
            return Ok(names.find(is_free).expect("there is no end of names"));
        };
        let name = number.map_or_else(|| given.to_string(), |number| format!("{given}-{number}"));
        if !is_free(&name) {
            let problem = format!("another ship is called `{}`; rename one", printable(&name));
            return Err(draft.document.error_at(given.span(), problem));
        }
        Ok(name)
    }

    fn rotation(&self, position: DVec3, heading: DQuat, document: &Document) -> Result<DQuat> {
        let Some(towards) = &self.towards else {
            return Ok(heading * self.rotation_deg.unwrap_or_default().0);
        };
        let ahead = towards.get_ref().0 - position;
        let problem = if self.rotation_deg.is_some() {
            "`towards` and `rotation_deg` both turn the ship; remove one"
        } else if ahead == DVec3::ZERO {
            "`towards` is the ship's own position; give a point for its nose to face"
        } else {
            let yaw_rad = libm::atan2(ahead.x, ahead.z);
            let dive_rad = libm::atan2(-ahead.y, ahead.xz().length());
            return Ok(DQuat::from_euler(EulerRot::YXZ, yaw_rad, dive_rad, 0.0));
        };
        Err(document.error_at(towards.span(), problem))
    }

    fn pilot(&self, document: &Document) -> Result<Pilot> {
        let Some(waypoints) = &self.waypoints else {
            return match self.pilot.as_ref().map(|it| (it.get_ref(), it.span())) {
                None | Some((PilotName::Player, _)) => Ok(Pilot::Player),
                Some((PilotName::Hunter, _)) => Ok(Pilot::Hunter),
                Some((PilotName::Patrol, at)) => {
                    Err(document.error_at(at, "a patrol needs `waypoints`"))
                }
            };
        };
        let problem = match (self.pilot.as_ref().map(Spanned::get_ref), &waypoints.get_ref()[..]) {
            (None | Some(PilotName::Patrol), []) => "a patrol needs at least one waypoint",
            (None | Some(PilotName::Patrol), points) => {
                return Ok(Pilot::Patrol(points.iter().map(|it| it.0).collect()));
            }
            _ => "only `pilot = \"patrol\"` follows `waypoints`",
        };
        Err(document.error_at(waypoints.span(), problem))
    }
}

impl TryFrom<String> for PilotName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let pilots = [("player", Self::Player), ("hunter", Self::Hunter), ("patrol", Self::Patrol)];
        choice("pilot", &name, &pilots)
    }
}

impl Airspace {
    /// What it doesn't give is the usual arena, centred on `ships` and widened to hold them.
    fn round(&self, ships: &[Spawn]) -> Arena {
        let (usual, bounds) = (Arena::default(), Bounds::of(ships.iter().map(|it| it.position)));
        let middle = if bounds.is_empty() { usual.centre } else { bounds.centre() };
        let centre = self.centre.map_or(middle, |it| it.0);
        let offsets = ships.iter().map(|it| it.position - centre);
        let radius_m = offsets.clone().map(|it| it.xz().length()).fold(usual.radius_m, f64::max);
        let half_height_m = offsets.map(|it| it.y.abs()).fold(usual.half_height_m, f64::max);
        Arena {
            centre,
            radius_m: self.radius_m.map_or(radius_m, |it| it.0),
            half_height_m: self.height_m.map_or(half_height_m, |it| it.0 / 2.0),
        }
    }
}

/// The types of ship that have been made or read, each once.
#[derive(Default)]
struct Hangar(BTreeMap<PathBuf, Arc<Ship>>);

impl Hangar {
    fn fetch(&mut self, kind: &Spanned<String>, draft: &mut Draft) -> Result<Arc<Ship>> {
        let (document, text) = (draft.document, kind.get_ref());
        if Path::new(text).extension().is_none() {
            let make = choice("type of ship", text, &BUILT_IN).map_err(|problem| {
                document.error_at(kind.span(), problem + "; a ship file's name ends in `.toml`")
            })?;
            return Ok(self.0.entry(text.to_lowercase().into()).or_insert_with(make).clone());
        }
        let path = document.beside(text);
        if !self.0.contains_key(&path) {
            draft.tallies.files.add(1, 1, document, kind.span())?;
            let ship = twinpass_studio::ship::read(&path)
                .map_err(|refusal| document.error_at(kind.span(), refusal))?;
            self.0.insert(path.clone(), Arc::new(ship));
        }
        Ok(self.0[&path].clone())
    }
}
