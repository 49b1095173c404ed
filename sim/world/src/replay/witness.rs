//! What a replay keeps of each tick's state: enough to name a field that differs, in far less
//! room than a hash of each field would take.
//!
//! | Kept | Tells |
//! |---|---|
//! | Which entities came and went | What exists in one run only, and which field is which |
//! | The [sums](syndrome) of the fields' hashes | Every field that differs, if few do |
//! | A mark for each field: a bit or four of its hash | Most of them, if many do |

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::syndrome;
use crate::digest::hash_of;
use crate::{Entity, Field, World};

/// How many fields have marks of four bits. When many differ, the first is among these.
const WIDELY_MARKED: u64 = 128;

/// One way in which a replayed state is not the recorded one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// The field has another value.
    Value(Field),
    /// The entity exists only in the recording.
    Missing(Entity),
    /// The entity exists only in the rerun.
    Extra(Entity),
}

impl Difference {
    /// What differs. Whether an entity is there at all counts as its field `existence`.
    pub fn field(self) -> Field {
        match self {
            Self::Value(field) => field,
            Self::Missing(entity) | Self::Extra(entity) => Field { entity, name: "existence" },
        }
    }
}

/// The trace of one state.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Witness {
    changes: Vec<Member>,
    sums: [[u8; 2]; 2 * syndrome::MOST_PLACES],
    marks: Vec<u8>,
}

/// The entities of one state, with how many fields each has. Witnesses hold only its changes.
#[derive(Debug, Default)]
pub(super) struct Roster {
    members: BTreeMap<Entity, u32>,
    fields: u64,
}

/// An entity that has come, or with no fields, one that has gone.
#[derive(Debug, Serialize, Deserialize)]
struct Member {
    #[serde(with = "StoredEntity")]
    entity: Entity,
    fields: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Entity")]
enum StoredEntity {
    World,
    Ship(u32),
    Debris(u32),
    Round(u32),
    Walker(u32),
}

/// The name and the digest of each field of each entity.
type Digests = BTreeMap<Entity, Vec<(&'static str, u32)>>;

impl Witness {
    /// Of `world`, whose tick comes after the one that `roster` is of.
    pub fn new(world: &World, roster: &Roster) -> Self {
        let digests = digests(world);
        let gone = roster.members.keys().filter(|it| !digests.contains_key(it)).map(|it| (it, 0));
        let present = digests.iter().map(|(entity, fields)| (entity, fields.len() as u32));
        let come = present.filter(|(entity, fields)| roster.members.get(entity) != Some(fields));
        let changes = gone.chain(come).map(|(&entity, fields)| Member { entity, fields }).collect();

        let values = Vec::from_iter(digests.values().flatten().map(|&(_, digest)| digest));
        let mut marks = vec![0; mark_bytes(values.len() as u64) as usize];
        for (place, &value) in values.iter().enumerate() {
            let (byte, mask) = mark(place);
            marks[byte] |= value as u8 & mask;
        }
        Self { changes, sums: syndrome::sums(&values).map(u16::to_le_bytes), marks }
    }

    /// Whether it has a mark for each field of `roster`, which has taken its changes.
    pub fn fits(&self, roster: &Roster) -> bool {
        self.marks.len() as u64 == mark_bytes(roster.fields)
    }

    /// Ways in which `world` certainly differs from the state that this and `roster` are of, and
    /// whether those are all. The world's own fields come last: they follow from the others.
    pub fn compare(&self, roster: &Roster, world: &World) -> (Vec<Difference>, bool) {
        let digests = digests(world);
        let (suspects, values): (Vec<_>, Vec<_>) = roster.line_up(&digests).unzip();
        let solved = syndrome::differing(&self.sums.map(u16::from_le_bytes), &values);
        let is_complete = solved.is_some();
        let solved = solved.unwrap_or_default();
        let differs = |&(place, suspect): &(usize, Difference)| {
            let (byte, mask) = mark(place);
            matches!(suspect, Difference::Missing(_))
                || solved.contains(&place)
                || (self.marks[byte] ^ values[place] as u8) & mask != 0
        };
        let mut found =
            Vec::from_iter(suspects.into_iter().enumerate().filter(differs).map(|(_, it)| it));
        found.extend(digests.iter().filter_map(|(&entity, fields)| {
            let Some(&recorded) = roster.members.get(&entity) else {
                return Some(Difference::Extra(entity));
            };
            fields
                .get(recorded as usize)
                .map(|&(name, _)| Difference::Value(Field { entity, name }))
        }));
        found.sort_by_key(|it| (it.field().entity == Entity::World, it.field().entity));
        found.dedup();
        (found, is_complete)
    }
}

impl Roster {
    /// Moves on to the tick that `witness` is of.
    pub fn follow(&mut self, witness: &Witness) {
        for &Member { entity, fields } in &witness.changes {
            let before = match fields {
                0 => self.members.remove(&entity),
                _ => self.members.insert(entity, fields),
            };
            self.fields = self.fields + u64::from(fields) - u64::from(before.unwrap_or(0));
        }
    }

    /// For each recorded field in turn, what it means if it differs, and its digest in the rerun.
    fn line_up<'a>(&'a self, digests: &'a Digests) -> impl Iterator<Item = (Difference, u32)> {
        self.members.iter().flat_map(move |(&entity, &count)| {
            let fields = digests.get(&entity);
            (0..count as usize).map(move |index| {
                let Some(fields) = fields else { return (Difference::Missing(entity), 0) };
                let (name, digest) = fields.get(index).copied().unwrap_or(("field count", 0));
                (Difference::Value(Field { entity, name }), digest)
            })
        })
    }
}

fn digests(world: &World) -> Digests {
    let mut digests = Digests::new();
    world.fields(|Field { entity, name }, hash| {
        // Alike ships have fields of equal hashes. Salted, their marks don't all miss together.
        let fields = digests.entry(entity).or_default();
        let salt = Member { entity, fields: fields.len() as u32 };
        fields.push((name, hash_of(&(salt, hash)) as u32));
    });
    digests
}

/// The byte that holds a field's mark, and the bits of it.
fn mark(place: usize) -> (usize, u8) {
    let (first, end) = (mark_bits(place as u64), mark_bits(place as u64 + 1));
    ((first / 8) as usize, ((1 << (end - first)) - 1) << (first % 8))
}

fn mark_bits(fields: u64) -> u64 {
    fields + 3 * fields.min(WIDELY_MARKED)
}

fn mark_bytes(fields: u64) -> u64 {
    mark_bits(fields).div_ceil(8)
}
