//! A run inside an HTML file, so that a report is also all that `accept` needs.
//!
//! Each entry is a JSON element of its own, which a page parses only when it shows it. One more
//! element follows them, with the version and a summary of each. Every element is one line.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::run::{Entry, Run, Shard};
use crate::versioned;

/// The version of the embedding, and of an entry's file. Keys may be added without changing it.
pub(crate) const VERSION: u32 = 1;
const ENTRY: &str = r#"<script type="application/json" class="twinpass-entry">"#;
const INDEX: &str = r#"<script type="application/json" id="twinpass-run">"#;
const END: &str = "</script>";

/// Writes `run` as HTML elements.
pub fn embed(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let Run { adapters, shards, entries, unused } = run;
    entries.iter().try_for_each(|entry| write!(out, "\n{ENTRY}{}{END}", json(entry)))?;
    let index = Index {
        version: VERSION,
        adapters: adapters.clone(),
        shards: shards.clone(),
        unused: unused.clone(),
        entries: entries.iter().map(Summary::from).collect(),
    };
    writeln!(out, "\n{INDEX}{}{END}", json(&index))
}

/// The run that [`embed`] wrote somewhere in `html`.
pub fn extract(html: &[u8]) -> Result<Run, String> {
    if !is_report(html) {
        return Err("it is not a report of Twinpass".into());
    }
    let html = String::from_utf8_lossy(html);
    let elements = |tag| html.lines().filter_map(move |line| line.strip_prefix(tag));
    let cut_short = || "it is cut short: download it again".to_owned();
    let index = elements(INDEX).next().and_then(|it| it.strip_suffix(END)).ok_or_else(cut_short)?;
    let Index { adapters, shards, unused, entries: summaries, .. } =
        versioned::parse(index.as_bytes(), VERSION)?;
    let entry = |element: &str| {
        serde_json::from_str(element.strip_suffix(END).ok_or_else(cut_short)?)
            .map_err(|cause| format!("an entry is damaged: {cause}"))
    };
    let entries: Vec<Entry> = elements(ENTRY).map(entry).collect::<Result<_, _>>()?;
    if entries.len() != summaries.len() {
        return Err(format!("it lists {} entries and holds {}", summaries.len(), entries.len()));
    }
    Ok(Run { adapters, shards, entries, unused })
}

/// Whether `html` is a report, or the start of one, and not some other page.
pub fn is_report(html: &[u8]) -> bool {
    String::from_utf8_lossy(html).lines().any(|it| it.starts_with(ENTRY) || it.starts_with(INDEX))
}

#[derive(Serialize, Deserialize)]
struct Index {
    version: u32,
    adapters: Vec<String>,
    shards: Vec<Shard>,
    unused: Vec<String>,
    entries: Vec<Summary>,
}

/// As much of an entry as a list of them shows.
#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    pub name: String,
    failed: bool,
    headline: Option<String>,
    group: Option<String>,
    pub golden: Option<String>,
}

impl From<&Entry> for Summary {
    fn from(entry: &Entry) -> Self {
        Self {
            name: entry.name.clone(),
            failed: entry.failure.is_some(),
            headline: entry.failure.as_ref().map(|it| it.headline.clone()),
            group: entry.group().map(Into::into),
            golden: entry.proposal.as_ref().map(|it| it.golden.clone()),
        }
    }
}

/// One line of JSON in which no text can close its element or open a comment.
pub(crate) fn json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("a run is plain data");
    json.replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026")
}
