//! A machine that fails while goldens are being changed.

use std::collections::BTreeMap;
use std::ffi::OsString;

use rstest::rstest;

use crate::Sandbox;

const VERIFY: &str = "verify mirrored-triangle --goldens goldens --shaders shaders";
/// No file may pass 4 KiB, so a golden's text can be written and its picture can't.
const FULL_DISK: &str = r#"trap '' XFSZ; ulimit -f 4; exec "$@""#;
/// Permissions hold root back only once it has given up the right to override them.
const READ_ONLY: &str = r#"
    chmod a-w goldens
    ((EUID)) || set -- setpriv --bounding-set -dac_override --inh-caps -dac_override "$@"
    "$@"; status=$?
    chmod u+w goldens; exit $status"#;

/// A golden that doesn't hold: its picture is another scene's.
fn with_a_stale_golden() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/goldens-1", "goldens");
    sandbox.copy("gpu/shaders", "shaders");
    for ending in [".snap", "-final.snap.png"] {
        let [from, to] = ["masked-quad", "mirrored-triangle"]
            .map(|scene| sandbox.path(&format!("goldens/{scene}{ending}")));
        std::fs::copy(from, to).unwrap();
    }
    sandbox
}

fn goldens(sandbox: &Sandbox) -> BTreeMap<OsString, Vec<u8>> {
    let files = sandbox.path("goldens").read_dir().unwrap().map(Result::unwrap);
    files.map(|it| (it.file_name(), std::fs::read(it.path()).unwrap())).collect()
}

#[rstest]
fn a_golden_that_cannot_be_written_stays_as_it_was(
    #[values(FULL_DISK, READ_ONLY)] mishap: &str,
    #[values("INSTA_UPDATE=always", "INSTA_UPDATE=new")] update: &str,
) {
    let sandbox = with_a_stale_golden();
    let before = goldens(&sandbox);
    sandbox.run_under(mishap, &format!("{update} {VERIFY}")).expect(2, &["cannot write it"]);
    assert!(goldens(&sandbox) == before);
}

#[rstest]
fn a_change_that_cannot_be_accepted_can_be_later(#[values(FULL_DISK, READ_ONLY)] mishap: &str) {
    let sandbox = with_a_stale_golden();
    sandbox.run(VERIFY).expect(1, &[]);
    let before = goldens(&sandbox);
    sandbox.run_under(mishap, "accept").expect(2, &["goldens", "cannot write it"]);
    assert!(goldens(&sandbox) == before);
    sandbox.run("accept").expect(0, &[]);
    sandbox.run(VERIFY).expect(0, &[]);
}

#[test]
fn a_result_that_does_not_fit_is_an_error() {
    Sandbox::new()
        .run("list --json /dev/full")
        .expect(2, &["/dev/full: cannot write it: No space"]);
}

#[test]
fn a_shader_that_loses_the_device_changes_no_golden() {
    let sandbox = with_a_stale_golden();
    sandbox.edit("shaders/tonemap.wgsl", |source| {
        let (head, rest) = source.split_once("@fragment").unwrap();
        let endless = "{ var spin = 1u; while spin != 0u { spin = spin * 3u + 2u; }";
        format!("{head}@fragment{}", rest.replacen('{', endless, 1))
    });
    let before = goldens(&sandbox);
    sandbox.run(&format!("INSTA_UPDATE=always {VERIFY}")).expect(2, &["loop", "tonemap"]);
    assert!(goldens(&sandbox) == before);
}
