//! A list of a fixed length.

use serde::de::{Deserialize, Deserializer, Error};

/// A list of just `N` values. A plain `[T; N]` won't do: `toml` drops what follows its last value,
/// so `[1,5, 2, 3]`, typed with a decimal comma, would pass for a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exactly<T, const N: usize>(pub [T; N]);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Exactly<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer)?.try_into().map(Self).map_err(|all: Vec<T>| {
            D::Error::custom(format!("this list has {} values, and must have {N}", all.len()))
        })
    }
}
