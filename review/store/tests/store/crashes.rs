//! A process that dies while it replaces a golden.

use rstest::rstest;
use twinpass_store::Files;

use crate::{Sandbox, capture, lone, scene};

#[rstest]
#[case::capture(capture("a", &[("x", 0), ("y", 0)]), capture("a", &[("y", 1), ("z", 1)]))]
#[case::scene(scene("a", "x", "1", 1), scene("a", "x", "2", 2))]
#[case::first(Files::default(), lone("a", 1))]
#[case::of_another_kind(lone("a", 0), capture("a", &[("x", 1)]))]
fn stopped_after_any_operation_it_is_wholly_old_or_wholly_new(
    #[case] old: Files,
    #[case] new: Files,
) {
    let whole = Sandbox::new();
    whole.golden("a").replace(&old).unwrap();
    whole.golden("a").propose(&new).unwrap();
    let before = whole.on_disk();
    whole.golden("a").replace(&new).unwrap();
    assert!(whole.on_disk().iter().all(|(name, bytes)| new.get(name) == Some(bytes)));

    let mut were_new = Vec::new();
    for steps in 0.. {
        let sandbox = Sandbox::new();
        for (name, bytes) in &before {
            sandbox.write(&format!("tests/snapshots/{name}"), bytes);
        }
        let is_done = sandbox.golden("a").replace_in_part(&new, steps).unwrap();
        let left = sandbox.on_disk();
        let read = sandbox.golden("a").read().unwrap();
        let is_new = read == new;
        assert!(is_new || read == old, "after {steps} steps");
        let on_ci = sandbox.project.clone().with_ci(true).review().unwrap();
        assert_eq!(on_ci.entries.len(), usize::from(!is_new), "after {steps} steps");
        assert_eq!(sandbox.on_disk(), left, "reading writes nothing");

        // Any later command leaves the files as if it had not begun, or had not been stopped.
        assert_eq!(sandbox.pending().len(), usize::from(!is_new));
        assert_eq!(sandbox.on_disk(), if is_new { whole.on_disk() } else { before.clone() });
        were_new.push(is_new);
        if is_done {
            break;
        }
    }
    were_new.dedup();
    assert_eq!(were_new, [false, true], "there is one commit point");
}

#[test]
fn a_reader_never_sees_a_mixture_while_others_write() {
    let sandbox = Sandbox::new();
    let versions = [0, 1, 2].map(|ulp| capture("a", &[("x", ulp), ("y", ulp)]));
    let golden = sandbox.golden("a");
    golden.replace(&versions[0]).unwrap();
    std::thread::scope(|scope| {
        let write = |files| (0..8).for_each(|_| golden.replace(files).unwrap());
        let writers = versions.each_ref().map(|files| scope.spawn(move || write(files)));
        while !writers.iter().all(|it| it.is_finished()) {
            assert!(versions.contains(&golden.read().unwrap()));
        }
    });
}
