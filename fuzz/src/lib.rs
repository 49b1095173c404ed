//! What the fuzzer runs. `docs/trust.md` says how.
//!
//! A target hands some bytes to one reader, and then uses whatever that accepts as the program would.
//! It may refuse them. It must not panic, hang or take memory without bound.

#![forbid(unsafe_code)]

mod executor;
mod readers;
mod sealing;

use std::path::Path;

/// Tries some bytes, and says whether they were accepted. It may write to a [furnished](furnish) folder.
pub type Target = fn(&[u8], &Path) -> bool;

/// Each target, by the name of its folder of seeds.
pub const TARGETS: &[(&str, Target)] = &[
    ("bake", readers::bake),
    ("catalogue", readers::catalogue),
    ("cube", readers::cube),
    ("executor", executor::run),
    ("gltf", readers::gltf),
    ("golden", readers::golden),
    ("replay", readers::replay),
    ("scene", readers::scene),
    ("ship", readers::ship),
];

/// Puts in `folder` the files that the seeds name.
///
/// # Errors
/// If it can't be written to.
pub fn furnish(folder: &Path) -> std::io::Result<()> {
    let files: [(&str, &[u8]); 4] = [
        ("toy.ship.toml", include_bytes!("../seeds/ship/version-1.ship.toml")),
        ("version-1.ship.glb", include_bytes!("../seeds/gltf/version-1.ship.glb")),
        ("lift.bake", include_bytes!("../seeds/bake/version-1.bake")),
        ("lift.gltf", include_bytes!("../seeds/gltf/lift.gltf")),
    ];
    files.iter().try_for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes))
}
