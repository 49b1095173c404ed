//! A run as Markdown, for the summary of a GitHub Actions step.
//!
//! Users' text appears only inside code, where no markup, link, mention or emoji is recognised.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use twinpass_picture::{FileError, files};
use twinpass_store::{Entry, Run};

use crate::text::legible;

/// GitHub drops the whole of a step's summary if it is larger.
const LIMIT_BYTES: usize = 1 << 20;
/// How much of a name or a headline is shown.
const LINE_CHARACTERS: usize = 300;
/// How much of one failure's details is.
const DETAILS_CHARACTERS: usize = 8000;
const CUT: &str =
    "\nThe rest is left out, to stay within GitHub's limit. The HTML report has it.\n\n";

/// Adds the [`summary`] of `run` to the file at `path`, in the room that is left there.
pub fn append_summary(path: &Path, run: &Run) -> Result<(), FileError> {
    let append = || {
        let mut file = OpenOptions::new().create(true).append(true).open(path)?;
        let used = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
        file.write_all(summary(run, LIMIT_BYTES.saturating_sub(used)).as_bytes())
    };
    append().map_err(|cause| files::unwritable(path, cause))
}

/// The verdict, then the failures by first changed pass, then the rest, in at most `room_bytes`.
pub fn summary(run: &Run, room_bytes: usize) -> String {
    let mut text = String::new();
    for block in blocks(run) {
        if text.len() + block.len() + CUT.len() > room_bytes {
            return if text.is_empty() { text } else { text + CUT };
        }
        text += &block;
    }
    text
}

/// The most needed first. The text may end after any of them.
fn blocks(run: &Run) -> Vec<String> {
    let (failed, held): (Vec<_>, Vec<_>) = run.entries.iter().partition(|it| it.failure.is_some());
    let mut blocks = vec![heading(run, failed.len())];
    for (group, entries) in gather(failed.iter().map(|&entry| (entry.group(), entry))) {
        blocks.push(match group {
            Some(pass) => format!("\n### First changed pass: {}\n\n", code(pass)),
            None => "\n### No pass to blame\n\n".into(),
        });
        blocks.extend(entries.into_iter().filter_map(|Entry { name, failure, .. }| {
            Some(format!("- {}: {}\n", code(name), code(&failure.as_ref()?.headline)))
        }));
    }
    blocks.extend(section("Skipped", skipped(&run.entries)));
    let unused = run.unused.iter().map(|path| format!("- {}\n", code(path)));
    blocks.extend(section("Goldens that nothing uses", unused));
    blocks.extend(failed.iter().filter_map(|entry| details(entry)));
    if !held.is_empty() {
        let line = |it: &&Entry| format!("- {}, in {:.1} s\n", code(&it.name), it.seconds);
        blocks.push(folded(
            &format!("{} held", held.len()),
            &String::from_iter(held.iter().map(line)),
        ));
    }
    blocks
}

fn heading(run: &Run, failed: usize) -> String {
    let verdict = match (failed, run.entries.len()) {
        (_, 0) => "✅ Twinpass: nothing failed".into(),
        (0, all) => format!("✅ Twinpass: {all} of {all} held"),
        (_, all) if failed == all => format!("❌ Twinpass: {failed} failed"),
        (_, all) => format!("❌ Twinpass: {failed} of {all} failed"),
    };
    let shards = run.shards.iter().map(|it| format!(", in shard {}/{}", it.index, it.count));
    let adapters = run.adapters.iter().map(|name| format!("\nOn {}.\n", code(name)));
    format!("\n## {verdict}{}\n{}", String::from_iter(shards), String::from_iter(adapters))
}

/// One line for each reason.
fn skipped(entries: &[Entry]) -> impl Iterator<Item = String> {
    let skips = entries.iter().flat_map(|entry| &entry.skipped).map(|[what, why]| (why, what));
    gather(skips).into_iter().map(|(why, whats)| {
        let whats = gather(whats.into_iter().map(|what| (what, ()))).into_iter();
        let counted = whats.map(|(what, times)| format!("{} ×{}", code(what), times.len()));
        format!("- {}: {}\n", Vec::from_iter(counted).join(", "), code(why))
    })
}

/// `lines` under a title, or nothing.
fn section(title: &str, lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = lines.collect();
    if let Some(first) = lines.first_mut() {
        first.insert_str(0, &format!("\n### {title}\n\n"));
    }
    lines
}

fn details(entry: &Entry) -> Option<String> {
    let text = shortened(entry.failure.as_ref()?.details.trim_end(), DETAILS_CHARACTERS);
    let fence = "`".repeat(longest_backticks(&text).max(2) + 1);
    // A summary element holds HTML, not Markdown.
    let name = one_line(&entry.name);
    let title = format!("<code>{}</code>", quick_xml::escape::escape(&name));
    Some(folded(&title, &format!("{fence}text\n{text}\n{fence}\n")))
}

fn folded(title: &str, body: &str) -> String {
    format!("\n<details><summary>{title}</summary>\n\n{body}\n</details>\n")
}

/// A code span that `text` can't close.
fn code(text: &str) -> String {
    let text = one_line(text);
    let fence = "`".repeat(longest_backticks(&text) + 1);
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn one_line(text: &str) -> String {
    shortened(text, LINE_CHARACTERS).replace('\n', r"\n")
}

fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => legible(&text[..end]) + "…",
        None => legible(text),
    }
}

fn longest_backticks(text: &str) -> usize {
    text.split(|it| it != '`').map(str::len).max().unwrap_or(0)
}

/// The values of each key, with the keys in the order that they first come.
fn gather<K: PartialEq, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(other, _)| *other == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}
