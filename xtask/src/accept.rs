//! `accept` and `reject`: deciding on changed goldens from a script.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use clap::Args;
use glob::{MatchOptions, Pattern};
use serde_json::{Value, json};
use twinpass::Error;
use twinpass_store::{Entry, Origin, Project, Proposal, Run, is_ci, read_artifact};

use crate::terminal::{harmless, notable};

#[derive(Args)]
pub struct Choice {
    /// Names, globs or paths of goldens; or a CI artifact: a report.html, or a folder or zip with
    /// some [default: every pending change]
    #[arg(value_name = "NAME|GLOB|ARTIFACT")]
    names: Vec<String>,
    /// Only the changes whose first changed pass this is
    #[arg(long, value_name = "PASS")]
    group: Vec<String>,
    /// List what is chosen, and write nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Accept,
    Reject,
}

/// An entry that proposes a golden.
#[derive(Clone, Copy)]
struct Change<'a> {
    entry: &'a Entry,
    proposal: &'a Proposal,
}

pub fn run(decision: Decision, choice: Choice) -> Result<Value, Error> {
    let decision = Some(decision).filter(|_| !choice.dry_run);
    if decision.is_some() && is_ci() {
        let why = "nothing is written when CI is set: accept the report on your own machine";
        return Err(Error::Usage(why.into()));
    }
    let project = Project::find(Path::new("."));
    let local = project.review()?;
    let pending = changes(&local);

    let is_artifact = |name: &&String| {
        let is_page = [".html", ".zip"].iter().any(|it| name.to_lowercase().ends_with(it));
        let is_there = Path::new(name).exists() && !name.contains(".snap");
        (is_page || is_there) && !pending.iter().any(selector(&project, name))
    };
    let (artifacts, names): (Vec<_>, Vec<_>) = choice.names.iter().partition(is_artifact);
    let mut reports = Vec::new();
    for path in &artifacts {
        reports.extend(read_artifact(Path::new(path))?.into_iter().map(|(_, run)| run));
    }
    let downloaded = Run::joined(reports);
    let (origin, offered) = match artifacts[..] {
        [] => (Origin::Pending, pending.clone()),
        _ => (Origin::Artifact, changes(&downloaded)),
    };

    let mut chosen = distinct(choose(&project, offered, &names, &choice.group)?)?;
    match decision {
        Some(Decision::Accept) => accept(&project, &chosen, origin)?,
        Some(Decision::Reject) => {
            // A report can't be changed. What it names is rejected here, if it is pending here.
            let is_named = |it: &Change| chosen.iter().any(|other| other.golden() == it.golden());
            chosen = pending.iter().copied().filter(is_named).collect();
            chosen.iter().try_for_each(|it| project.reject(it.proposal))?;
        }
        None => {}
    }
    // An artifact's proposal may have just mended what was listed as broken.
    let local = if decision.is_some() { &project.review()? } else { &local };
    Ok(tell(decision, &chosen, pending.len(), local))
}

fn changes(run: &Run) -> Vec<Change<'_>> {
    let entries = run.entries.iter();
    entries.filter_map(|entry| Some(Change { entry, proposal: entry.proposal.as_ref()? })).collect()
}

impl Change<'_> {
    fn golden(&self) -> &str {
        &self.proposal.golden
    }

    fn headline(&self) -> &str {
        self.entry.failure.as_ref().map_or("", |it| &it.headline)
    }
}

/// The changes that have one of the names, if any are given, and are in one of the groups, if any
/// are. A name that chooses nothing is a mistake, and stops the rest.
fn choose<'a>(
    project: &Project,
    mut changes: Vec<Change<'a>>,
    names: &[&String],
    groups: &[String],
) -> Result<Vec<Change<'a>>, Error> {
    let nothing =
        |what: String| Error::Usage(format!("no change {what}: `accept --dry-run` lists them"));
    let selectors: Vec<_> = names.iter().map(|name| selector(project, name)).collect();
    if let Some(idle) = selectors.iter().position(|it| !changes.iter().any(it)) {
        return Err(nothing(format!("is called `{}`", names[idle])));
    }
    changes.retain(|change| names.is_empty() || selectors.iter().any(|it| it(change)));

    let is_in = |change: &Change, group: &str| change.entry.group() == Some(group);
    if let Some(idle) = groups.iter().find(|group| !changes.iter().any(|it| is_in(it, group))) {
        return Err(nothing(format!("begins at the pass `{idle}`")));
    }
    changes.retain(|change| groups.is_empty() || groups.iter().any(|it| is_in(change, it)));
    Ok(changes)
}

/// Whether `name` is a change's name or its golden's, a glob of either, or a path to its files.
fn selector(project: &Project, name: &str) -> impl Fn(&Change) -> bool + use<> {
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let (name, path) = (name.to_owned(), project.relative(Path::new(name)));
    let globs: Vec<_> = [Some(&name), path.as_ref()].into_iter().flatten().cloned().collect();
    let globs: Vec<_> = globs.iter().filter_map(|it| Pattern::new(it).ok()).collect();
    move |change| {
        let (golden, file) = (change.golden(), Path::new(change.golden()));
        let bare = [file.file_stem(), file.file_name()].map(|it| it.and_then(|it| it.to_str()));
        let mut known_as = bare.into_iter().flatten().chain([&*change.entry.name, golden]);
        let leads_to_it = |path: &String| {
            let accepted = path.replace(".snap.new", ".snap");
            let is_file = |name: &str| file.with_file_name(name) == Path::new(&accepted);
            file.starts_with(path) || change.proposal.files.iter().any(|it| is_file(&it.name))
        };
        known_as.any(|it| it == name || globs.iter().any(|glob| glob.matches_with(it, options)))
            || path.as_ref().is_some_and(leads_to_it)
    }
}

/// One change for each golden. Several runners of a CI matrix may propose the same one.
fn distinct(changes: Vec<Change>) -> Result<Vec<Change>, Error> {
    let mut distinct = Vec::<Change>::new();
    for change in changes {
        match distinct.iter().find(|it| it.golden() == change.golden()) {
            None => distinct.push(change),
            Some(first) if first.proposal.agrees_with(change.proposal) => {}
            Some(_) => {
                let why = "the reports propose different goldens: give only one of them";
                return Err(Error::Usage(format!("{}: {why}", change.golden())));
            }
        }
    }
    Ok(distinct)
}

/// Writes nothing unless every change can be accepted.
fn accept(project: &Project, changes: &[Change], origin: Origin) -> Result<(), Error> {
    changes.iter().try_for_each(|it| project.check(it.proposal).map(drop))?;
    Ok(changes.iter().try_for_each(|it| project.accept(it.proposal, origin))?)
}

/// Prints the changes by first changed pass, and what else needs attention.
fn tell(decision: Option<Decision>, changes: &[Change], pending: usize, local: &Run) -> Value {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for change in changes {
        groups.entry(change.entry.group()).or_default().push(change);
    }
    let line = |name: &str, text: &str| harmless(&format!("  {name}: {text}")).replace('\n', " ");
    for (group, changes) in &groups {
        match group {
            Some(pass) => say!("first changed pass {}:", notable(&harmless(pass))),
            None => say!("no first changed pass:"),
        }
        changes.iter().for_each(|it| say!("{}", line(&it.entry.name, it.headline())));
    }

    let others = local.entries.iter().filter(|it| it.proposal.is_none());
    let others: Vec<_> = others.filter_map(|it| Some((&it.name, it.failure.as_ref()?))).collect();
    if !others.is_empty() {
        say!("with nothing to accept:");
    }
    others.iter().for_each(|(name, it)| say!("{}", line(name, &it.headline)));
    local.unused.iter().for_each(|it| say!("nothing uses {}", harmless(it)));
    let (count, noun) = (changes.len(), if changes.len() == 1 { "change" } else { "changes" });
    match decision {
        _ if count + pending == 0 => say!("nothing is pending"),
        Some(Decision::Accept) => say!("accepted {count} {noun}"),
        Some(Decision::Reject) => say!("rejected {count} {noun}"),
        None => say!("{count} {noun}, and nothing written"),
    }

    let change = |it: &Change| {
        let (name, group) = (&it.entry.name, it.entry.group());
        json!({ "name": name, "golden": it.golden(), "group": group, "headline": it.headline() })
    };
    let others = others.iter().map(|(name, it)| json!({ "name": name, "headline": it.headline }));
    json!({
        "ok": true,
        "decision": decision.map(|it| if it == Decision::Accept { "accepted" } else { "rejected" }),
        "changes": changes.iter().map(change).collect::<Value>(),
        "failures": others.collect::<Value>(),
        "unused": local.unused,
    })
}
