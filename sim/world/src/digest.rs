//! Hashes of plain data that are the same on every machine.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::Chance;

/// The hash of a value's stored form.
pub(crate) fn hash_of<T: Serialize + ?Sized>(value: &T) -> u64 {
    // Nearly all fit here, which saves an allocation.
    match postcard::to_slice(value, &mut [0; 64]) {
        Ok(bytes) => xxh3_64(bytes),
        Err(_) => xxh3_64(&stored(value)),
    }
}

/// A quicker hash, for the thousands of small fields in each tick. Each step can be undone, so a
/// change to any one word always changes it.
pub(crate) fn hash_of_words(words: impl IntoIterator<Item = u64>) -> u64 {
    let absorb =
        |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    Chance::new(words.into_iter().fold(1, absorb)).bits()
}

/// A value's stored form: little-endian, unpadded, and with whole numbers as varints.
pub(crate) fn stored<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can always be stored")
}
