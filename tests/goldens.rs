//! Every built-in scene against its golden, through insta. `cargo xtask verify` reads the same files.

use twinpass::harness::{Adapter, Harness, Settings, Target};

#[test]
fn built_in_scenes_match_their_goldens() {
    let mut settings = Settings::default();
    settings.adapter = Adapter::None;
    let mut harness = Harness::new(settings).unwrap();
    let mut changed = Vec::new();
    insta::with_settings!({ snapshot_path => "../goldens", prepend_module_to_snapshot => false, omit_expression => true }, {
        for (name, _) in Target::built_in() {
            let golden = harness.golden(&Target::open(name).unwrap()).unwrap();
            // Each assertion leaves its own pending snapshot, so none may stop the others.
            let text = std::panic::catch_unwind(|| insta::assert_snapshot!(name, golden.text));
            let picture = std::panic::catch_unwind(|| {
                insta::assert_binary_snapshot!(&format!("{name}-final.png"), golden.png.clone());
            });
            changed.extend((text.is_err() || picture.is_err()).then_some(name));
        }
    });
    assert!(
        changed.is_empty(),
        "`cargo xtask verify {}` says which pass changed",
        changed.join(" ")
    );
}

#[test]
fn the_store_stays_under_ten_megabytes() {
    let files = std::fs::read_dir(Settings::default().goldens).unwrap();
    let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!((1..10_000_000).contains(&bytes), "goldens/ holds {bytes} bytes");
}
