//! Names that every file system takes.

use std::collections::BTreeSet;

use twinpass_store::{Output, safe_name};

#[test]
fn a_plain_name_is_kept() {
    assert_eq!(safe_name("frame::shadows::case_1-depth"), "frame__shadows__case_1-depth");
}

#[test]
fn awkward_names_are_safe_on_windows_and_stay_apart() {
    let long = "x".repeat(300);
    let names = [
        "",
        ".",
        "..",
        "../up",
        "a/b",
        "a\\b",
        "a:b",
        "a b",
        "a-b",
        "a.b",
        "a@b",
        "a::b",
        "a__b",
        "a_::b",
        "a::_b",
        "a.",
        "a ",
        "a",
        "A",
        "con",
        "CON",
        "nul",
        "com1",
        "lpt9",
        "aux.png",
        "<script>",
        "é",
        "e\u{301}",
        "e",
        "影",
        "光",
        "ß",
        "ss",
        "a\0b",
        "a\nb",
        "-a",
        &long,
        &long[1..],
    ];
    let safe: BTreeSet<_> = names.iter().map(|it| safe_name(it)).collect();
    assert_eq!(safe.len(), names.len(), "{safe:?}");
    for name in safe {
        let is_plain = |it: u8| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        assert!(name.bytes().all(is_plain) && (1..=80).contains(&name.len()), "{name}");
        assert!(!["con", "nul", "com1", "lpt9", "aux"].contains(&&*name));
    }
}

#[test]
fn two_outputs_never_share_a_file() {
    let part = |pass, name| Output::new(pass, name, &crate::picture(0)).part;
    assert_eq!(part("gbuffer", "normal"), "gbuffer__normal");
    assert_ne!(part("a::b", "c"), part("a", "b::c"));
    assert_ne!(part("Blur", "c"), part("blur", "c"));
}
