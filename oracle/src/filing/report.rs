//! Keeps a project's `report.html` up to date, one entry at a time.
//!
//! A test can't know that it is the last, so each failure must leave a whole report. Writing that
//! afresh would cost the square of their number. Instead a new entry is appended and an old one is
//! overwritten with spaces, which an index beside the report makes possible.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use twinpass_picture::{FileError, files};
use twinpass_store::{Attachment, Entry, Failure, Project, Proposal, Run};

/// Any other index is a cache that missed, and the report is made again from the filed entries.
const VERSION: u32 = 1;

/// Files the entry of this name, or with `None` withdraws it. Gives the report's path.
pub(super) fn settle(
    project: &Project,
    name: &str,
    entry: Option<&Entry>,
) -> Result<PathBuf, FileError> {
    let [path, index_path] = ["report.html", "report.index"].map(|it| project.work().join(it));
    if entry.is_none() && !index_path.exists() {
        project.withdraw(name);
        return Ok(path);
    }
    let unwritable = |cause| files::unwritable(&path, cause);
    std::fs::create_dir_all(project.work()).map_err(unwritable)?;
    // The lock orders threads and processes alike, and ends with its holder.
    let mut lock =
        open(&index_path).and_then(|file| file.lock().map(|()| file)).map_err(unwritable)?;
    match entry {
        Some(entry) => project.file(entry)?,
        None => _ = project.withdraw(name),
    }

    let mut text = Vec::new();
    lock.read_to_end(&mut text).map_err(unwritable)?;
    let index = serde_json::from_slice::<Index>(&text).unwrap_or_default();
    if entry.is_none() && !index.rows.iter().any(|row| row.outline.name == name) {
        return Ok(path);
    }
    // If this process dies meanwhile, the next finds no index.
    lock.set_len(0).and_then(|()| lock.rewind()).map_err(unwritable)?;
    let mut report = Report { file: open(&path).map_err(unwritable)?, index };
    if report.is_worth_keeping() {
        let is_stale = |other: &str| other == name || !project.is_filed(other);
        report.erase(&is_stale).map_err(unwritable)?;
        entry.map_or(Ok(()), |entry| report.append(entry)).map_err(unwritable)?;
    } else {
        report.restart(&project.entries()?).map_err(unwritable)?;
    }
    if report.index.rows.is_empty() {
        drop(report);
        return std::fs::remove_file(&path).map(|()| path.clone()).map_err(unwritable);
    }
    report.finish(&mut lock).map_err(unwritable)?;
    Ok(path)
}

fn open(path: &std::path::Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)
}

/// Where each entry lies in the report.
#[derive(Default, Serialize, Deserialize)]
struct Index {
    version: u32,
    /// The report's length and time, which tell whether something else has written it since.
    stamp: Option<(u64, SystemTime)>,
    /// The bytes that hold entries, erased ones included.
    body: Range<u64>,
    rows: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
struct Row {
    bytes: Range<u64>,
    /// Enough of the entry for the report's list of them.
    outline: Entry,
}

struct Report {
    file: File,
    index: Index,
}

impl Report {
    /// Whether the index describes it, and at least half of it is still in use.
    fn is_worth_keeping(&self) -> bool {
        let Index { version, stamp, body, rows } = &self.index;
        let length = |bytes: &Range<u64>| bytes.end.saturating_sub(bytes.start);
        *version == VERSION
            && self.stamp().is_ok_and(|it| Some(it) == *stamp)
            && 2 * rows.iter().map(|row| length(&row.bytes)).sum::<u64>() >= length(body)
    }

    fn restart(&mut self, entries: &[Entry]) -> io::Result<()> {
        let [head, _] = page()?;
        self.file.write_all(head.as_bytes())?;
        let start = head.len() as u64;
        self.index = Index { version: VERSION, body: start..start, ..Index::default() };
        entries.iter().try_for_each(|entry| self.append(entry))
    }

    fn erase(&mut self, is_stale: &dyn Fn(&str) -> bool) -> io::Result<()> {
        for Row { bytes, .. } in self.index.rows.extract_if(.., |row| is_stale(&row.outline.name)) {
            // Its first byte ends the line before.
            self.file.seek(SeekFrom::Start(bytes.start + 1))?;
            self.file.write_all(&vec![b' '; (bytes.end - bytes.start - 1) as usize])?;
        }
        Ok(())
    }

    fn append(&mut self, entry: &Entry) -> io::Result<()> {
        let ([element, _], start) = (elements(vec![entry.clone()])?, self.index.body.end);
        self.file.seek(SeekFrom::Start(start))?;
        self.file.write_all(element.as_bytes())?;
        self.index.body.end += element.len() as u64;
        self.index.rows.push(Row { bytes: start..self.index.body.end, outline: outline(entry) });
        Ok(())
    }

    /// Writes the list of entries and the end of the page, and then the index.
    fn finish(mut self, index_file: &mut File) -> io::Result<()> {
        let [_, list] = elements(self.index.rows.iter().map(|row| row.outline.clone()).collect())?;
        let ending = list + &page()?[1];
        self.file.seek(SeekFrom::Start(self.index.body.end))?;
        self.file.write_all(ending.as_bytes())?;
        self.file.set_len(self.index.body.end + ending.len() as u64)?;
        // Windows may otherwise set the time when the file is closed.
        self.file.set_modified(SystemTime::now())?;
        self.index.stamp = Some(self.stamp()?);
        index_file.write_all(&serde_json::to_vec(&self.index)?)
    }

    fn stamp(&self) -> io::Result<(u64, SystemTime)> {
        self.file.metadata().and_then(|it| Ok((it.len(), it.modified()?)))
    }
}

/// The lines that embed these entries, and the last line, which lists them.
fn elements(entries: Vec<Entry>) -> io::Result<[String; 2]> {
    let mut bytes = Vec::new();
    twinpass_store::embed(&Run { entries, ..Run::default() }, &mut bytes)?;
    let mut text = String::from_utf8(bytes).map_err(io::Error::other)?;
    let list = text.split_off(text.trim_end().rfind('\n').unwrap_or(0));
    Ok([text, list])
}

/// What comes before a run's elements in a report, and what comes after.
fn page() -> io::Result<[String; 2]> {
    let ([_, list], html) = (elements(Vec::new())?, twinpass_report::html(&Run::default()));
    let (head, tail) = html.split_once(&list).expect("a report embeds its run");
    Ok([head.into(), tail.into()])
}

fn outline(entry: &Entry) -> Entry {
    let group = entry.group().map(|pass| Attachment { pass: pass.into(), ..Attachment::default() });
    let failure = |it: &Failure| Failure {
        headline: it.headline.clone(),
        first: Some(0),
        ..Failure::default()
    };
    let proposal = |it: &Proposal| Proposal { golden: it.golden.clone(), files: Vec::new() };
    Entry {
        name: entry.name.clone(),
        failure: entry.failure.as_ref().map(failure),
        attachments: group.into_iter().collect(),
        proposal: entry.proposal.as_ref().map(proposal),
        ..Entry::default()
    }
}
