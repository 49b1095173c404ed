//! Turns a world into a scene to draw. It reads the world's state and keeps none of its own, so a
//! restored world looks as the saved one did.

mod body;
mod cameras;
mod effects;
mod fire;
mod past;
mod sprites;
mod wounds;

use std::ops::Range;

use twinpass_scene::Scene;

use self::body::Body;
use self::effects::Effects;
use crate::{DebrisState, ShipState, World};

/// What a world looks like at one tick.
#[derive(Clone, Debug)]
pub struct Presented {
    /// The stage, then the ships, the debris, the effects and the walkers. It is drawn at the
    /// world's tick. Its cameras are the scenario's paths, or with none, the stage's own.
    pub scene: Scene,
    /// Which of the scene's objects are debris.
    pub debris: Range<usize>,
    /// One for each ship that lost a part in this very tick.
    pub breaks: Vec<Break>,
}

/// One ship at the tick that it comes apart, alone before the scene's cameras. Both scenes should
/// cover the same pixels, at the same depth.
#[derive(Clone, Debug)]
pub struct Break {
    /// The ship's number.
    pub ship: usize,
    /// The ship and its new debris, with the objects that the whole scene has for them.
    pub broken: Scene,
    /// Which of those objects are debris. They come last.
    pub debris: Range<usize>,
    /// The ship in the same place, with the parts that it had a tick ago.
    pub intact: Scene,
}

impl World {
    /// The world as it looks now.
    pub fn present(&self) -> Presented {
        let (scenario, tick) = (self.scenario(), self.tick());
        let states = Vec::from_iter((0..scenario.ships.len()).map(|ship| self.ship(ship)));
        let debris = self.debris();
        let ships = scenario.ships.iter().zip(&states);
        let ships = Vec::from_iter(ships.map(|(it, state)| Body::ship(&it.ship, state, tick)));
        let piece = |it: &DebrisState| {
            Body::debris(&scenario.ships[it.ship].ship, it, &states[it.ship], tick)
        };
        let pieces = Vec::from_iter(debris.iter().map(piece));

        let mut scene = scenario.stage.clone();
        if !scenario.cameras.is_empty() {
            scene.cameras = scenario.cameras.iter().map(|path| path.at(tick, &states)).collect();
            scene.splits.clear();
        }
        let ship_objects = Vec::from_iter(ships.iter().map(|it| add(&mut scene, it)));
        let first_debris = scene.objects.len();
        let piece_objects = Vec::from_iter(pieces.iter().map(|it| add(&mut scene, it)));
        let debris_objects = first_debris..scene.objects.len();

        let breaking = states.iter().enumerate().filter(|(_, state)| breaks_at(state, tick));
        let breaks = Vec::from_iter(breaking.map(|(ship, state)| {
            let is_new = |(it, _): &(&DebrisState, _)| it.ship == ship && it.born_at == tick;
            let new = debris.iter().zip(&piece_objects).filter(is_new).map(|(_, objects)| objects);
            let intact = Body::ship(&scenario.ships[ship].ship, &before_break(state, tick), tick);
            Break::new(ship, &scene, &ship_objects[ship], new, &intact)
        }));

        let mut effects = Effects::new(&mut scene, tick, scenario.gravity_m_s2);
        ships.iter().zip(&states).for_each(|(body, state)| effects.ship(body, state));
        pieces.iter().for_each(|body| effects.debris(body));
        self.rounds().iter().for_each(|round| effects.tracer(round, &states[round.shooter]));
        self.events().iter().for_each(|&event| effects.flash(event, &ships));
        self.walkers().present(scenario, &mut scene);
        Presented { scene, debris: debris_objects, breaks }
    }
}

impl Break {
    /// `remains` and `pieces` are ranges of the objects of `scene`.
    fn new<'a>(
        ship: usize,
        scene: &Scene,
        remains: &Range<usize>,
        pieces: impl Iterator<Item = &'a Range<usize>>,
        intact: &Body,
    ) -> Self {
        let alone = |objects| Scene {
            objects,
            cameras: scene.cameras.clone(),
            splits: scene.splits.clone(),
            daylight: scene.daylight,
            anchor: scene.anchor,
            ..Scene::default()
        };
        let numbers = remains.clone().chain(pieces.flat_map(Range::clone));
        let broken = alone(numbers.map(|number| scene.objects[number].clone()).collect());
        let debris = remains.len()..broken.objects.len();
        Self { ship, broken, debris, intact: alone(intact.objects().collect()) }
    }
}

/// Draws `body`, and says which objects it became.
fn add(scene: &mut Scene, body: &Body) -> Range<usize> {
    let first = scene.objects.len();
    scene.objects.extend(body.objects());
    first..scene.objects.len()
}

fn breaks_at(state: &ShipState, tick: u64) -> bool {
    state.parts.iter().any(|part| part.lost_at == Some(tick))
}

/// The ship as it would be if it had lost nothing at `tick`.
fn before_break(state: &ShipState, tick: u64) -> ShipState {
    let mut state = state.clone();
    for part in &mut state.parts {
        part.lost_at = part.lost_at.filter(|&lost_at| lost_at != tick);
    }
    state
}
