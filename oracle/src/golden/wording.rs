//! What a golden that doesn't hold says.

use twinpass_picture::Picture;
use twinpass_store::{Attachment, Contents, Entry, Failure, Files};

use super::{Outcome, Place, Subject, subject};
use crate::{Error, filing};

/// Adds to the store's account of a change: the golden, the blame, the first texel and what to do.
pub(super) fn describe(
    entry: &mut Entry,
    place: &Place,
    subject: Subject,
    (contents, old): (&Contents, &Files),
    outcome: Outcome,
) {
    let Entry { failure: Some(failure), attachments, .. } = entry else { return };
    let first = failure.first.map(|at| &attachments[at]);
    let mut lines = vec![format!("golden {} doesn't hold", path(place))];
    if let (Subject::Capture(capture), Contents::Capture(stored), Some(first)) =
        (subject, contents, first)
    {
        let record = subject::record(capture);
        let [was, is] =
            [stored, &record].map(|it| it.passes.iter().find(|it| it.label == first.pass));
        let is_damaged = was.zip(is).is_some_and(|(was, is)| was.outputs == is.outputs);
        let blame = match was.zip(is).map(|(was, is)| is.causes(was)) {
            _ if is_damaged => "its stored picture is damaged".into(),
            None if was.is_none() => "it is new".into(),
            None => "it is gone".into(),
            Some(causes) if causes.is_empty() => "its shader, uploads and state are as they were, \
                so look at what was drawn before the capture began"
                .into(),
            Some(causes) => causes.join(", and "),
        };
        lines.push(format!("the first changed pass is `{}`: {blame}", first.pass.escape_debug()));
    }
    let mut changes = failure.details.lines().map(|line| format!("  {line}"));
    lines.extend(changes.next());
    let texel = first.and_then(|it| first_texel(it, subject, contents, old, place.golden.stem()));
    lines.extend(texel.map(|texel| format!("    at {texel}")));
    lines.extend(changes);
    lines.push(advice(subject, outcome));
    failure.details = lines.join("\n");

    if let (Subject::Texels(texels), [attachment]) = (subject, &mut attachments[..])
        && let Some([pass, name]) = texels.label.clone()
    {
        let look = twinpass_store::Look::of(&name, texels.picture().format);
        *attachment = Attachment { pass, name, look, ..std::mem::take(attachment) };
    }
}

/// The entry of a golden that could not be compared or written.
pub(super) fn unusable(place: &Place, error: &Error) -> Entry {
    let details = format!("golden {} can't be used: {error}", path(place));
    let failure = Failure { headline: error.to_string(), details, ..Failure::default() };
    Entry { failure: Some(failure), ..Entry::default() }
}

fn path(Place { project, golden, .. }: &Place) -> String {
    project.relative(golden.path()).unwrap_or_else(|| golden.path().display().to_string())
}

fn first_texel(
    Attachment { pass, name, first, .. }: &Attachment,
    subject: Subject,
    contents: &Contents,
    old: &Files,
    stem: &str,
) -> Option<String> {
    let [x, y] = first.map(|it| it.map(|part| part as usize))?;
    let between = |expected: &Picture, actual: &Picture| {
        Some(filing::difference(expected, actual, y * actual.size[0] as usize + x))
    };
    match (subject, contents) {
        (Subject::Texels(texels), Contents::Picture(stored)) => between(stored, texels.picture()),
        (Subject::Capture(capture), Contents::Capture(stored)) => {
            let (_, output) =
                stored.outputs().find(|(of, it)| (&of.label, &it.name) == (pass, name))?;
            between(&old.output(stem, output).ok()?, capture.output(pass, name).ok()?.picture())
        }
        _ => None,
    }
}

fn advice(subject: Subject, outcome: Outcome) -> String {
    match subject.driver() {
        Some(driver) => format!(
            "these texels are from {driver}, and only the built-in adapter writes goldens: \
            to allow for a driver's rounding, use `Capture::replay`"
        ),
        None if outcome.is_proposed => {
            "if the change is right, accept it with `twinpass review` or `twinpass accept`".into()
        }
        None => "no golden was written: if the change is right, \
            give the report to `twinpass review` or `twinpass accept`"
            .into(),
    }
}
