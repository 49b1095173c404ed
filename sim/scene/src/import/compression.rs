//! Decodes a view under `EXT_meshopt_compression` or `KHR_meshopt_compression`.
//!
//! The decoder survives any bytes, but it aborts the process on a stride or a count that the
//! extension forbids, so those are refused here first.

use bytemuck::{cast_slice, cast_slice_mut};

use super::error::{Defect, Result, printable, refuse};
use super::limits::Budget;
use super::schema::Compressed;

/// At best, two bits stand for one byte of each of 256 vertices.
const BEST_RATIO: usize = 1024;

/// The contents of a view that declares `view_bytes`, from its compressed bytes.
pub fn decode(
    stored: &[u8],
    how: &Compressed,
    view_bytes: usize,
    budget: &mut Budget,
) -> Result<Vec<u8>> {
    let (count, stride, mode) = (how.count.0, how.byte_stride.0, how.mode.as_str());
    let (bytes, held) = (count.saturating_mul(stride), stored.len());
    if bytes > held.saturating_mul(BEST_RATIO) {
        refuse!("a meshopt count of {count} is far past what its {held} bytes could hold");
    }
    if bytes < view_bytes {
        refuse!("its meshopt data comes to {bytes} bytes, short of its byteLength of {view_bytes}");
    }
    // The decoder's output, and the copy of it.
    budget.spend(bytes, 2)?;

    let corrupt = |_| Defect::Invalid("its meshopt data is corrupt or truncated".into());
    let decoded = match (mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            let mut words = VERTEX_DECODERS[stride / 4 - 1](stored, count).map_err(corrupt)?;
            unfilter(&mut words, how.filter.as_deref().unwrap_or("NONE"), stride)?;
            Ok(bytes_of(words))
        }
        ("TRIANGLES", _) if count % 3 != 0 => {
            refuse!("a meshopt count of {count} isn't a whole number of triangles")
        }
        ("TRIANGLES", 2) => meshopt::decode_index_buffer::<u16>(stored, count).map(bytes_of),
        ("TRIANGLES", 4) => meshopt::decode_index_buffer::<u32>(stored, count).map(bytes_of),
        ("INDICES", 2) => meshopt::decode_index_sequence::<u16>(stored, count).map(bytes_of),
        ("INDICES", 4) => meshopt::decode_index_sequence::<u32>(stored, count).map(bytes_of),
        _ => refuse!("meshopt has no mode {} with a byteStride of {stride}", printable(mode)),
    };
    Ok(decoded.map_err(corrupt)?)
}

fn bytes_of<T: bytemuck::Pod>(values: Vec<T>) -> Vec<u8> {
    cast_slice(&values).to_vec()
}

fn unfilter(words: &mut [u32], filter: &str, stride: usize) -> Result<()> {
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        _ => refuse!("meshopt has no filter {} with a byteStride of {stride}", printable(filter)),
    }
    Ok(())
}

type VertexDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

macro_rules! vertex_decoders {
    ($($words:literal)*) => { [$(decode_vertices::<$words>),*] };
}

/// The safe interface takes the stride from a type, so each of the 64 strides needs its own.
const VERTEX_DECODERS: [VertexDecoder; 64] = vertex_decoders!(
     1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);

fn decode_vertices<const WORDS: usize>(stored: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    /// An array has a default only up to a length of 32.
    #[derive(Clone)]
    #[repr(transparent)]
    struct Vertex<const WORDS: usize>([u32; WORDS]);

    impl<const WORDS: usize> Default for Vertex<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }

    let vertices = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(stored, count)?;
    Ok(vertices.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>().into_flattened())
}
