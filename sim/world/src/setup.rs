//! What is worked out from a scenario once, and shared by every copy of its world.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;
use twinpass_scene::ship::{Part, Ship};

use crate::physics::{Ground, Hull, Obstacles, Solid};
use crate::{Element, Invalid, Scenario};

#[derive(Debug)]
pub(crate) struct Setup {
    /// For each ship, its parts.
    pub solids: Vec<Arc<[Solid]>>,
    /// Relative to the stage's anchor.
    pub obstacles: Obstacles,
    pub ground: Option<Ground>,
    pub fingerprint: u64,
}

const FLAT: &str = "has no volume; give it at least four corners that aren't in one plane";

impl Setup {
    pub fn new(scenario: &Scenario) -> Result<Self, Invalid> {
        scenario.check_values()?;
        let (solids, obstacles) = (solids(scenario)?, obstacles(scenario)?);
        let ground = scenario.planet.as_ref().map(|it| Ground::new(it.placed.clone()));
        Ok(Self { solids, obstacles, ground, fingerprint: scenario.fingerprint() })
    }
}

/// Ships of one type share theirs.
fn solids(scenario: &Scenario) -> Result<Vec<Arc<[Solid]>>, Invalid> {
    let mut of_type: BTreeMap<*const Ship, Arc<[Solid]>> = BTreeMap::new();
    let mut solids = Vec::with_capacity(scenario.ships.len());
    for (number, spawn) in scenario.ships.iter().enumerate() {
        let solid = |part: &Part| {
            let corners: Vec<DVec3> = part.hull.iter().map(|it| it.as_dvec3()).collect();
            let solid = Hull::new(&corners).map(|hull| Solid::new(hull, part.mass_kg));
            solid.filter(|it| it.mass.local_com.is_finite()).ok_or_else(|| Invalid {
                element: Element::Ship(number),
                problem: format!(
                    "in type {:?}, the hull of {:?} {FLAT}",
                    spawn.ship.name, part.name
                ),
            })
        };
        let key = Arc::as_ptr(&spawn.ship);
        let made = match of_type.get(&key) {
            Some(made) => made.clone(),
            None => spawn.ship.parts.iter().map(solid).collect::<Result<_, _>>()?,
        };
        of_type.insert(key, made.clone());
        solids.push(made);
    }
    Ok(solids)
}

fn obstacles(scenario: &Scenario) -> Result<Obstacles, Invalid> {
    let hulls = scenario.obstacles.iter().enumerate().map(|(number, corners)| {
        let corners: Vec<DVec3> = corners.iter().map(|&it| it - scenario.stage.anchor).collect();
        Hull::new(&corners).ok_or_else(|| Invalid {
            element: Element::Obstacle(number),
            problem: format!("it {FLAT}"),
        })
    });
    Ok(Obstacles::new(hulls.collect::<Result<_, _>>()?))
}
