//! JUnit XML.

use quick_xml::Reader;
use quick_xml::events::Event;
use twinpass_report::junit;

use crate::runs::{HOSTILE, failed, held, shard, whole};

#[test]
fn each_entry_is_a_case() {
    let mut partial = held("pole");
    partial.skipped.push(["pinned".into(), "no driver".into()]);
    let expected = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="twinpass" tests="3" failures="1" errors="0" time="0.750">
  <testsuite name="twinpass" tests="3" failures="1" errors="0" time="0.750" skipped="0">
    <properties>
      <property name="adapter" value="lavapipe"/>
      <property name="shard" value="2/3"/>
    </properties>
    <testcase name="cube" classname="twinpass" time="0.250"/>
    <testcase name="seam" classname="twinpass" time="0.250">
      <failure message="prepass differs" type="prepass">seam: FAILED
  at (1, 2)
</failure>
    </testcase>
    <testcase name="pole" classname="twinpass" time="0.250">
      <system-out>skipped pinned: no driver
</system-out>
    </testcase>
  </testsuite>
</testsuites>
"#;
    assert_eq!(junit(&shard(2, 3, [held("cube"), failed("seam", "prepass"), partial])), expected);
    assert!(junit(&whole([])).contains(r#"tests="0" failures="0" errors="0" time="0.000""#));
}

#[test]
fn any_name_gives_valid_xml() {
    let xml = junit(&whole([failed(HOSTILE, HOSTILE)]));
    let is_allowed = |it: char| matches!(it, '\n' | ' '..='\u{fffd}' | '\u{10000}'..);
    assert!(xml.chars().all(is_allowed) && !xml.contains("]]>"), "{xml}");

    let (mut reader, mut elements) = (Reader::from_str(&xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) | Event::Empty(element) => {
                elements.push(element.attributes().map(Result::unwrap).count());
            }
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(elements, [5, 6, 3, 2], "no element or attribute was added: {xml}");
    assert!(xml.contains("&lt;script&gt;&amp;") && xml.contains(r"\u{1b}[2J\u{0}"), "{xml}");
}
