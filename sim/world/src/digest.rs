//! Hashes of plain data that are the same on every machine.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

/// The hash of a value's stored form.
pub(crate) fn hash_of<T: Serialize + ?Sized>(value: &T) -> u64 {
    // Thousands of fields are hashed in a tick, and nearly all fit here.
    match postcard::to_slice(value, &mut [0; 160]) {
        Ok(bytes) => xxh3_64(bytes),
        Err(_) => xxh3_64(&stored(value)),
    }
}

/// A value's stored form: little-endian, unpadded, and with whole numbers as varints.
pub(crate) fn stored<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can always be stored")
}
