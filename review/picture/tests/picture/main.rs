//! Pictures as files, and the measures of how they differ.

mod differences;
mod files;
mod holes;

use twinpass_picture::{Format, Picture};

/// Every bit pattern is fair: NaN, infinities and denormals are among these.
fn noise(format: Format, size: [u32; 2]) -> Picture {
    let unused = 32 - 8 * format.bytes().min(4);
    let word =
        |index: usize| xxhash_rust::xxh3::xxh3_64(&(index as u64).to_le_bytes()) as u32 >> unused;
    let words = (0..(size[0] * size[1]) as usize * format.words()).map(word).collect();
    Picture { format, size, words }
}

fn fixture(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/picture/fixtures").join(name)
}
