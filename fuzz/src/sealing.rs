//! Mends the lengths and checksums that would otherwise turn nearly every mutation away at the door.

use xxhash_rust::xxh3::xxh3_64;

/// A file whose header ends in its body's length, in `length_bytes`, and then its hash.
pub fn resealed(bytes: &[u8], length_bytes: usize) -> Vec<u8> {
    let Some(body) = bytes.get(12 + length_bytes + 8..) else { return bytes.into() };
    let length = (body.len() as u64).to_le_bytes();
    [&bytes[..12], &length[..length_bytes], &xxh3_64(body).to_le_bytes(), body].concat()
}

/// A GLB file, with the lengths that its two chunks now have.
pub fn rechunked(bytes: &[u8]) -> Option<Vec<u8>> {
    let chunks = bytes.strip_prefix(b"glTF")?.get(16..)?;
    let marker = chunks.windows(4).position(|it| it == b"BIN\0")?;
    let (json, binary) = (&chunks[..marker.checked_sub(4)?], &chunks[marker + 4..]);
    let chunk = |kind: &[u8], data: &[u8], padding: u8| {
        let padding = &[padding; 3][..data.len().wrapping_neg() % 4];
        [&((data.len() + padding.len()) as u32).to_le_bytes(), kind, data, padding].concat()
    };
    let chunks = [chunk(b"JSON", json, b' '), chunk(b"BIN\0", binary, 0)].concat();
    Some([&bytes[..8], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat())
}
