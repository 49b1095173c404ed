//! Joins the reports of a suite's shards, and proves that each shard is there once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use twinpass_picture::FileError;
use twinpass_store::{Run, Shard, artifact_files, extract, is_report};

use crate::{PICTURES_LIMIT_BYTES, Results, shard, trim};

/// Reads the JSON and HTML reports in these files, folders and zips, and joins them in the order of
/// their shards. A shard may be given in either form, or in both. Runs that weren't cut with
/// `--shard` are joined in the order given.
///
/// # Errors
/// If a path holds no report or a damaged one, or a shard is missing or repeated.
pub fn merge(paths: &[PathBuf]) -> Result<Results, FileError> {
    let mut parts: Vec<Part> = Vec::new();
    for path in paths {
        for part in read(path)? {
            match parts.iter_mut().find(|it| it.is_other_form_of(&part)) {
                Some(known) => known.complete_with(part),
                None => parts.push(part),
            }
        }
    }
    parts.sort_by_key(Part::shard);
    check_shards(&parts)?;
    check_names(&parts)?;

    let mut whole = Results::default();
    for Part { results: Results { run, scenes }, .. } in parts {
        add_new(&mut whole.run.adapters, run.adapters);
        add_new(&mut whole.run.unused, run.unused);
        whole.run.entries.extend(run.entries);
        whole.scenes.extend(scenes);
    }
    trim(&mut whole.run.entries, PICTURES_LIMIT_BYTES);
    Ok(whole)
}

/// One shard's results.
struct Part {
    source: String,
    form: Form,
    results: Results,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Json,
    Html,
    Both,
}

fn read(path: &Path) -> Result<Vec<Part>, FileError> {
    let mut parts = Vec::new();
    for (source, bytes) in artifact_files(path, &["json", "html"])? {
        let part = Part::parse(&source, &bytes);
        parts.extend(part.map_err(|cause| FileError::new(Path::new(&source), cause))?);
    }
    if parts.is_empty() {
        let cause = "it holds no report of Twinpass's: give what `--json` or `--report` wrote";
        return Err(FileError::new(path, cause));
    }
    Ok(parts)
}

impl Part {
    /// Nothing, if the file is someone else's.
    fn parse(source: &str, bytes: &[u8]) -> Result<Option<Self>, String> {
        let is_json = source.to_lowercase().ends_with(".json") || bytes.starts_with(b"{");
        let (form, results) = if is_json {
            (Form::Json, Results::from_json(bytes)?)
        } else {
            (Form::Html, is_report(bytes).then(|| extract(bytes)).transpose()?.map(Results::from))
        };
        let Some(results) = results else { return Ok(None) };
        match results.run.shards[..] {
            [] => {}
            [shard] => _ = shard::checked(shard)?,
            _ => return Err("it holds several shards: give each shard's own report".into()),
        }
        Ok(Some(Self { source: source.into(), form, results }))
    }

    fn shard(&self) -> Option<Shard> {
        self.results.run.shards.first().copied()
    }

    /// Whether the two are the JSON and the HTML of one run.
    fn is_other_form_of(&self, other: &Self) -> bool {
        fn verdicts(run: &Run) -> impl Iterator<Item = (&str, bool)> {
            run.entries.iter().map(|it| (&*it.name, it.failure.is_some()))
        }
        matches!((self.form, other.form), (Form::Json, Form::Html) | (Form::Html, Form::Json))
            && self.shard() == other.shard()
            && verdicts(&self.results.run).eq(verdicts(&other.results.run))
    }

    fn complete_with(&mut self, Self { form, results, .. }: Self) {
        match form {
            Form::Json => self.results.scenes = results.scenes,
            _ => self.results.run = results.run,
        }
        self.form = Form::Both;
    }

    fn refusal(&self, cause: String) -> FileError {
        FileError::new(Path::new(&self.source), cause)
    }

    fn description(&self) -> String {
        self.shard().map_or("a whole run".into(), |it| format!("shard {}/{}", it.index, it.count))
    }
}

/// `parts` are in order.
fn check_shards(parts: &[Part]) -> Result<(), FileError> {
    let count = |part: &Part| part.shard().map(|it| it.count);
    for (before, part) in parts.iter().zip(parts.iter().skip(1)) {
        let (it, source) = (part.description(), &before.source);
        if count(part) != count(before) {
            let other = before.description();
            return Err(part.refusal(format!("it is {it}, but {source} is {other}")));
        }
        if part.shard().is_some() && part.shard() == before.shard() {
            return Err(part.refusal(format!("{it} is repeated: it is also in {source}")));
        }
    }
    let Some((first, count)) = parts.first().and_then(|it| Some((it, count(it)?))) else {
        return Ok(());
    };
    let is_missing =
        |&index: &u32| !parts.iter().any(|it| it.shard() == Some(Shard { index, count }));
    let missing: Vec<_> =
        (1..=count).filter(is_missing).map(|it| format!("{it}/{count}")).collect();
    let missing = match &missing[..] {
        [] => return Ok(()),
        [one] => format!("shard {one} is"),
        _ => format!("shards {} are", missing.join(", ")),
    };
    Err(first.refusal(format!("it is {}, and {missing} missing", first.description())))
}

/// Shards that share a name were cut from different lists, so others may have been left out.
fn check_names(parts: &[Part]) -> Result<(), FileError> {
    let mut owners = HashMap::new();
    for (at, part) in parts.iter().enumerate() {
        for name in part.results.run.entries.iter().map(|it| &it.name) {
            let owner = *owners.entry(name).or_insert(at);
            if owner != at {
                let source = &parts[owner].source;
                return Err(part.refusal(format!(
                    "`{name}` is repeated: it is also in {source}. Give every shard the same targets"
                )));
            }
        }
    }
    Ok(())
}

fn add_new(known: &mut Vec<String>, more: Vec<String>) {
    for item in more {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}
