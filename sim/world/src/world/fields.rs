//! The state's hash, field by field, so that a difference can be named.

use xxhash_rust::xxh3::xxh3_64;

use super::World;
use super::state::{Craft, Debris, Round, State};
use crate::digest::{hash_of, hash_of_words};
use crate::physics::{Body, Pose};
use crate::{Entity, Field, PartState};

impl World {
    /// A hash of all the state that the next step reads.
    pub fn hash(&self) -> u64 {
        let mut bytes = Vec::with_capacity(1 << 15);
        self.fields(|_, hash| bytes.extend(hash.to_le_bytes()));
        xxh3_64(&bytes)
    }

    /// Visits the hash of each field that [`hash`](Self::hash) is made from.
    ///
    /// An entity's fields come together, and in the same order throughout its life. Ships come
    /// first, and a cause before its effects, so that the first to differ says the most.
    pub fn fields(&self, mut visit: impl FnMut(Field, u64)) {
        // Each struct is taken apart in full, so that a new field can't be forgotten here.
        let State {
            tick,
            chance,
            ships,
            debris,
            rounds,
            debris_made,
            rounds_fired,
            walkers,
            events: _,
        } = &self.state;
        let mut each = |entity, fields: &[(&'static str, u64)]| {
            fields.iter().for_each(|&(name, hash)| visit(Field { entity, name }, hash));
        };
        for (number, craft) in (0..).zip(ships) {
            each(Entity::Ship(number), &of_craft(craft));
            each(Entity::Ship(number), &of_body(&craft.body));
        }
        for Debris { id, body, ship, parts, born_at } in debris {
            let origin = [*ship].into_iter().chain(parts.iter().copied()).map(u64::from);
            each(Entity::Debris(*id), &[("origin", hash_of_words(origin.chain([*born_at])))]);
            each(Entity::Debris(*id), &of_body(body));
        }
        for &Round { id, position, velocity_m_s, shooter, damage, ticks_left } in rounds {
            let fields = [
                ("charge", of_floats([id.into(), shooter.into(), damage.into(), ticks_left])),
                ("velocity", of_floats(velocity_m_s.to_array())),
                ("position", of_floats(position.to_array())),
            ];
            each(Entity::Round(id), &fields);
        }
        walkers.fields(&mut visit);
        let of_world = [
            ("tick", hash_of(tick)),
            ("chance", hash_of(chance)),
            ("counters", hash_of(&(debris_made, rounds_fired))),
        ];
        of_world
            .into_iter()
            .for_each(|(name, it)| visit(Field { entity: Entity::World, name }, it));
    }
}

fn of_craft(craft: &Craft) -> [(&'static str, u64); 5] {
    let Craft { controls, is_steered, mind, parts, loaded_at, burning_since, wrecked_at, body: _ } =
        craft;
    [
        ("pilot", hash_of(&(is_steered, mind))),
        ("controls", hash_of(controls)),
        ("guns", hash_of(loaded_at)),
        ("health", hash_of_words(parts.iter().flat_map(of_part))),
        ("condition", hash_of(&(burning_since, wrecked_at))),
    ]
}

fn of_body(body: &Body) -> [(&'static str, u64); 5] {
    let Body { pose: Pose { position, rotation }, velocity_m_s, spin_rad_s, calm_ticks, bulk: _ } =
        body;
    [
        ("velocity", of_floats(velocity_m_s.to_array())),
        ("spin", of_floats(spin_rad_s.to_array())),
        ("position", of_floats(position.to_array())),
        ("rotation", of_floats(rotation.to_array())),
        ("rest", hash_of_words([u64::from(*calm_ticks)])),
    ]
}

fn of_part(&PartState { health, lost_at }: &PartState) -> [u64; 2] {
    // Nothing is lost at tick 0.
    [health.to_bits().into(), lost_at.unwrap_or(0)]
}

/// Adding zero turns −0 into 0, which `min` and `max` may choose between as they like.
fn of_floats<const N: usize>(values: [f64; N]) -> u64 {
    hash_of_words(values.into_iter().map(|it| (it + 0.0).to_bits()))
}
