//! Every seed is accepted, so that fuzzing starts from inside each reader; and nothing that the
//! fuzzer once found does harm.

use std::panic::catch_unwind;
use std::path::Path;

use twinpass_fuzz::{TARGETS, furnish};

/// The files in each target's part of `folder` on which it panics, or whose outcome isn't `wanted`.
fn failures(folder: &str, wanted: impl Fn(bool) -> bool) -> (usize, Vec<String>) {
    let (scratch, mut tried, mut failures) = (tempfile::tempdir().unwrap(), 0, Vec::new());
    furnish(scratch.path()).unwrap();
    for (name, target) in TARGETS {
        let files = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name).read_dir();
        for path in files.into_iter().flatten().map(|entry| entry.unwrap().path()) {
            let (bytes, scratch) = (std::fs::read(&path).unwrap(), scratch.path());
            if !catch_unwind(|| target(&bytes, scratch)).is_ok_and(&wanted) {
                failures.push(path.display().to_string());
            }
            tried += 1;
        }
    }
    (tried, failures)
}

#[test]
fn every_seed_is_accepted() {
    let (tried, failures) = failures("seeds", |accepted| accepted);
    assert!(tried >= TARGETS.len() && failures.is_empty(), "of {tried}: {failures:#?}");
}

#[test]
fn no_finding_panics() {
    let (tried, failures) = failures("findings", |_| true);
    assert!(tried > 0 && failures.is_empty(), "of {tried}: {failures:#?}");
}
