//! The bytes don't depend on how they were computed.

use rstest::rstest;
use twinpass::harness::{Adapter, Leg, Simd, Target};

use crate::{Fixture, has_adapter};

/// The name and the bytes of each file that `render` writes.
fn files(mut fixture: Fixture, target: &Target, leg: Leg) -> Vec<(String, Vec<u8>)> {
    let paths = fixture.harness.render(target, leg, fixture.folder.path()).unwrap();
    let read = |path: std::path::PathBuf| {
        (path.file_name().unwrap().display().to_string(), std::fs::read(path).unwrap())
    };
    paths.into_iter().map(read).collect()
}

#[track_caller]
fn assert_same(expected: &[(String, Vec<u8>)], actual: &[(String, Vec<u8>)], what: &str) {
    assert!(expected.len() >= 9 && expected.len() == actual.len(), "{what}");
    let differing = expected.iter().zip(actual).find(|(expected, actual)| expected != actual);
    assert_eq!(differing.map(|(file, _)| &file.0), None, "{what}");
}

#[rstest]
fn threads_and_instruction_sets_change_nothing(
    #[values("closed-shapes", "materials", "ships", "puppet", "troupe", "lamp-room", "shed-wing")]
    scene: &str,
) {
    let target = Target::open(scene).unwrap();
    for size in [[1, 1], [333, 77]] {
        let render = |leg, simd, threads| {
            let fixture = Fixture::new(|it| {
                (it.adapter, it.size, it.simd) = (Adapter::None, Some(size), simd)
            });
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| files(fixture, &target, leg))
        };
        let plain = render(Leg::Reference, Simd::Scalar, 1);
        let every_set = Simd::available().map(|simd| (simd, 2));
        for (simd, threads) in every_set.chain([(Simd::best(), 1), (Simd::best(), 7)]) {
            for leg in [Leg::Reference, Leg::Builtin] {
                let what = format!("{leg}, {simd}, {threads} threads, {size:?}");
                assert_same(&plain, &render(leg, simd, threads), &what);
            }
        }
    }
}

#[rstest]
fn the_pinned_leg_writes_the_references_files(#[values([1, 1], [333, 77])] size: [u32; 2]) {
    if has_adapter("lavapipe") {
        let fixture = || {
            Fixture::new(|it| {
                (it.adapter, it.size) = (Adapter::Named("lavapipe".into()), Some(size))
            })
        };
        let target = Target::open("materials").unwrap();
        assert_same(
            &files(fixture(), &target, Leg::Reference),
            &files(fixture(), &target, Leg::Pinned),
            "pinned",
        );
    }
}
