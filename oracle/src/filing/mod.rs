//! How a golden, a check, a replay or a twin fails a test, and shows in the project's report.

mod report;
pub(crate) mod test;

pub(crate) use test::name;
use twinpass_picture::Picture;
use twinpass_store::{Attachment, Entry, Look, Project};

/// Ends an assertion. An entry is filed for the report, and fails the test with its details.
/// `None` withdraws what an earlier run filed under this name.
#[track_caller]
pub(crate) fn conclude(name: &str, failed: Option<Entry>) {
    if let Some(message) = file(&test::project(&test::package()), name, failed) {
        panic!("{message}");
    }
}

/// The same, but gives the message to fail with.
pub(crate) fn file(project: &Project, name: &str, failed: Option<Entry>) -> Option<String> {
    let entry = failed.map(|entry| Entry { name: name.into(), ..entry });
    let filed = report::settle(project, name, entry.as_ref());
    let details = entry?.failure.map(|it| it.details).unwrap_or_default();
    Some(match filed {
        Ok(path) => format!("{}\nreport: {}", details.trim_end(), path.display()),
        Err(error) => format!("{}\nno report: {error}", details.trim_end()),
    })
}

/// One attachment beside what it should be, with every difference unexplained.
pub(crate) fn attachment(
    pass: &str,
    name: &str,
    against: &str,
    expected: Option<&Picture>,
    actual: &Picture,
) -> Attachment {
    let differing = match expected {
        Some(it) if (it.format, it.size) == (actual.format, actual.size) => it.differences(actual),
        Some(_) => (0..actual.len()).collect(),
        None => Vec::new(),
    };
    Attachment {
        pass: pass.into(),
        name: name.into(),
        against: against.into(),
        texels: actual.len() as u64,
        differing: differing.len() as u64,
        unexplained: differing.len() as u64,
        first: differing.first().map(|&index| actual.pixel(index)),
        look: Look::of(name, actual.format),
        expected: expected.filter(|_| !differing.is_empty()).map(Into::into),
        actual: Some(actual.into()),
        ..Attachment::default()
    }
}

/// The texel at this place in two pictures of one format and size, and how far apart they are.
pub(crate) fn difference(expected: &Picture, actual: &Picture, index: usize) -> String {
    let ([x, y], old, new) = (actual.pixel(index), expected.texel(index), actual.texel(index));
    format!("({x}, {y}): expected {old}, actual {new}, {}", old.distance_to(new))
}
