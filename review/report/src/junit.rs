//! A run as JUnit XML, in the dialect that Jenkins, GitLab and GitHub's test reporters all read.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use twinpass_store::{Entry, Run};

use crate::text::legible;

/// One test case for each entry. A failure's `type` is its first changed pass.
pub fn junit(run: &Run) -> String {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    document(&mut writer, run).expect("a vector takes any bytes");
    String::from_utf8(writer.into_inner()).expect("only text was written") + "\n"
}

type Xml = Writer<Vec<u8>>;

fn document(xml: &mut Xml, run: &Run) -> io::Result<()> {
    let failures = run.entries.iter().filter(|it| it.failure.is_some()).count();
    let totals = [
        ("name", "twinpass".into()),
        ("tests", run.entries.len().to_string()),
        ("failures", failures.to_string()),
        ("errors", "0".into()),
        ("time", time(run.entries.iter().map(|it| it.seconds).sum())),
    ];
    let totals = || totals.iter().map(|(key, value): &(&str, String)| (*key, &**value));
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals()).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals());
        suite.with_attribute(("skipped", "0")).write_inner_content(|xml| {
            properties(xml, run)?;
            run.entries.iter().try_for_each(|entry| case(xml, entry))
        })?;
        Ok(())
    })?;
    Ok(())
}

fn properties(xml: &mut Xml, run: &Run) -> io::Result<()> {
    let adapters = run.adapters.iter().map(|name| ("adapter", legible(name)));
    let shards = run.shards.iter().map(|it| ("shard", format!("{}/{}", it.index, it.count)));
    let unused = run.unused.iter().map(|path| ("unused", legible(path)));
    let properties: Vec<_> = adapters.chain(shards).chain(unused).collect();
    if !properties.is_empty() {
        xml.create_element("properties").write_inner_content(|xml| {
            properties.iter().try_for_each(|(name, value)| {
                let attributes = [("name", *name), ("value", value)];
                xml.create_element("property").with_attributes(attributes).write_empty().map(drop)
            })
        })?;
    }
    Ok(())
}

fn case(xml: &mut Xml, entry: &Entry) -> io::Result<()> {
    let (name, time) = (legible(&entry.name), time(entry.seconds));
    let attributes = [("name", &*name), ("classname", "twinpass"), ("time", &time)];
    let element = xml.create_element("testcase").with_attributes(attributes);
    if entry.failure.is_none() && entry.skipped.is_empty() {
        return element.write_empty().map(drop);
    }
    element.write_inner_content(|xml| {
        if let Some(failure) = &entry.failure {
            let [message, kind] =
                [&failure.headline, entry.group().unwrap_or("failure")].map(legible);
            xml.create_element("failure")
                .with_attributes([("message", &*message), ("type", &kind)])
                .write_text_content(BytesText::new(&legible(&failure.details)))?;
        }
        if !entry.skipped.is_empty() {
            let line = |[what, why]: &[String; 2]| legible(&format!("skipped {what}: {why}\n"));
            let lines: String = entry.skipped.iter().map(line).collect();
            xml.create_element("system-out").write_text_content(BytesText::new(&lines))?;
        }
        Ok(())
    })?;
    Ok(())
}

fn time(seconds: f64) -> String {
    // The sum of no numbers is −0.
    format!("{:.3}", seconds.abs())
}
