//! Hands libFuzzer the target that `TARGET` names, to work in the folder `SCRATCH`.

#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;

use twinpass_fuzz::{TARGETS, Target, furnish};

static CHOSEN: LazyLock<(Target, PathBuf)> = LazyLock::new(|| {
    // libFuzzer's own hook aborts, even at a panic that the target is about to catch.
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    let [name, folder] =
        ["TARGET", "SCRATCH"].map(|it| std::env::var(it).expect("fuzz/run sets it"));
    furnish(folder.as_ref()).expect("the folder can be written to");
    (TARGETS.iter().find(|it| it.0 == name).expect("there is such a target").1, folder.into())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (target, folder) = &*CHOSEN;
    target(bytes, folder);
});
