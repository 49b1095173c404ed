//! Where the things that a world shows were a tick ago.

use glam::DAffine3;
use twinpass_scene::{Past, Scene};

use super::body::Body;
use crate::{DebrisState, ShipState, World};

impl World {
    /// The [`Scene::past`] of `shown`, which this world has [`present`](Self::present)ed, given the
    /// same world a tick `earlier`. A ship that has just entered again has no past, and nor have
    /// effects, which are blended.
    pub fn past(&self, earlier: &Self, shown: &Scene) -> Past {
        let (scenario, tick) = (self.scenario(), self.tick());
        let ships = Vec::from_iter((0..scenario.ships.len()).map(|ship| self.ship(ship)));
        let rewound = Vec::from_iter(ships.iter().enumerate().map(|(ship, now)| {
            let then = earlier.ship(ship);
            let has_entered = then.wrecked_at.is_some() && now.wrecked_at.is_none();
            let from = if has_entered { now } else { &then };
            ShipState { world_from_ship: from.world_from_ship, ..now.clone() }
        }));

        let earlier_debris = earlier.debris();
        let pieces = self.debris().into_iter().map(|now| {
            let key = |it: &DebrisState| (it.ship, it.born_at, it.parts.first().copied());
            // A new piece was still part of its ship.
            let then = earlier_debris.iter().find(|it| key(it) == key(&now));
            let world_from_ship =
                then.map_or(rewound[now.ship].world_from_ship, |it| it.world_from_ship);
            let (ship, source) = (&scenario.ships[now.ship].ship, &ships[now.ship]);
            Body::debris(ship, &DebrisState { world_from_ship, ..now }, source, tick)
        });
        let remains = scenario.ships.iter().zip(&rewound);
        let bodies = remains.map(|(it, state)| Body::ship(&it.ship, state, tick)).chain(pieces);
        let places = |body: Body| Vec::from_iter(body.objects().map(|it| it.world_from_model));
        let mut objects: Vec<(usize, DAffine3)> =
            (scenario.stage.objects.len()..).zip(bodies.flat_map(places)).collect();

        // Walkers' props are the last of the objects, and their crowds follow the stage's.
        let mut walkers = Scene::default();
        earlier.walkers().present(scenario, &mut walkers);
        let props = walkers.objects.iter().map(|it| it.world_from_model);
        objects.extend((0..shown.objects.len()).rev().zip(props.rev()));
        let members = walkers.crowds.into_iter().map(|crowd| crowd.members);

        let mut past = scenario.stage.past.clone();
        past.objects.extend(objects);
        past.crowds.extend((scenario.stage.crowds.len()..).zip(members));
        if !scenario.cameras.is_empty() {
            let paths = scenario.cameras.iter();
            past.views = paths.map(|path| vec![path.at(earlier.tick(), &rewound)]).collect();
        }
        past
    }
}
