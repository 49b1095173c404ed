//! The forms that a value may be written in, where serde's own are too loose or too strict.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use twinpass_studio::document::unknown;

/// A number or text, read as `A`; or a list, read as `B`. An untagged enum would do the same, but
/// it hides why a value was refused.
pub enum OneOrList<A, B> {
    One(A),
    List(B),
}

impl<'de, A: Deserialize<'de>, B: Deserialize<'de>> Deserialize<'de> for OneOrList<A, B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Either(PhantomData))
    }
}

struct Either<A, B>(PhantomData<(A, B)>);

impl<'de, A: Deserialize<'de>, B: Deserialize<'de>> Visitor<'de> for Either<A, B> {
    type Value = OneOrList<A, B>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("one value, or a list of numbers")
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
        A::deserialize(value.into_deserializer()).map(OneOrList::One)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self::Value, E> {
        A::deserialize(value.into_deserializer()).map(OneOrList::One)
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Self::Value, E> {
        A::deserialize(value.into_deserializer()).map(OneOrList::One)
    }

    fn visit_seq<S: SeqAccess<'de>>(self, list: S) -> Result<Self::Value, S::Error> {
        B::deserialize(SeqAccessDeserializer::new(list)).map(OneOrList::List)
    }
}

/// Reads one table. A derived struct would also take a list as its fields in order, and so make
/// nonsense of `[[sun]]`.
pub fn table<'de, D: Deserializer<'de>, T: Deserialize<'de>>(reader: D) -> Result<T, D::Error> {
    reader.deserialize_map(Table(PhantomData))
}

struct Table<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Table<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("one table, headed [like this]")
    }

    fn visit_map<M: MapAccess<'de>>(self, table: M) -> Result<T, M::Error> {
        T::deserialize(MapAccessDeserializer::new(table))
    }
}

/// The one of `choices` that `word` names, in any letter case.
pub fn choice<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    let names = || Vec::from_iter(choices.iter().map(|&(name, _)| name));
    chosen.map(|&(_, value)| value).ok_or_else(|| unknown(what, word, &names()))
}
