//! Small runs to make reports of.

use twinpass_store::{Attachment, Bytes, Entry, Failure, Packed, Run, Shard};

/// Text that is markup in XML, HTML, Markdown and a terminal.
pub const HOSTILE: &str = "<script>&\"']]> ``` | *a* [b](c) @d\n# e\u{1b}[2J\0\u{ffff}";

pub fn held(name: &str) -> Entry {
    Entry { name: name.into(), seconds: 0.25, ..Entry::default() }
}

pub fn failed(name: &str, pass: &str) -> Entry {
    let (headline, details) = (format!("{pass} differs"), format!("{name}: FAILED\n  at (1, 2)\n"));
    Entry {
        failure: Some(Failure { headline, details, first: Some(0), rerun: Some("again".into()) }),
        attachments: vec![pictured(pass, 1, 10)],
        ..held(name)
    }
}

pub fn pictured(pass: &str, unexplained: u64, bytes: usize) -> Attachment {
    let actual = Packed { format: "Rgba8Unorm".into(), size: [1; 2], png: Bytes(vec![7; bytes]) };
    Attachment { pass: pass.into(), unexplained, actual: Some(actual), ..Attachment::default() }
}

pub fn whole(entries: impl IntoIterator<Item = Entry>) -> Run {
    Run { entries: Vec::from_iter(entries), ..Run::default() }
}

pub fn shard(index: u32, count: u32, entries: impl IntoIterator<Item = Entry>) -> Run {
    Run {
        shards: vec![Shard { index, count }],
        adapters: vec!["lavapipe".into()],
        ..whole(entries)
    }
}
