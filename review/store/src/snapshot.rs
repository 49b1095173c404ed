//! The text of an insta snapshot: its header, whose it is, and what may have damaged it.
//!
//! insta's own reader stops at conflict markers and misreads a byte order mark, and those are the
//! files that most need recognising.

use serde::{Deserialize, Serialize};

/// The version of the layout of a test's goldens.
pub(crate) const VERSION: u32 = 1;
/// How the description of a test's golden begins.
const SIGNATURE: &str = "twinpass golden ";

/// Which test a golden belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The file that holds the assertion, as a path from the project's root.
    pub source: String,
    /// The test's full name, as `cargo test` prints it.
    pub test: String,
}

impl Header {
    /// The header of a text snapshot, or with an `extension`, the whole of a binary one's text.
    pub(crate) fn text(&self, extension: Option<&str>) -> String {
        let (source, description) = (self.source.replace('\\', "/"), description(&self.test));
        header(&[("source", &source), ("description", &description)], extension)
    }
}

/// The `description` that marks a snapshot as a golden of `test`, in the running program.
pub fn description(test: &str) -> String {
    let program = std::env::current_exe().unwrap_or_default();
    format!("{SIGNATURE}{VERSION} of {} {test}", crate::usage::target_name(&program))
}

/// A header of these fields.
pub(crate) fn header(fields: &[(&str, &str)], extension: Option<&str>) -> String {
    let binary = extension.map(|it| [("extension", it), ("snapshot_kind", "binary")]);
    let line = |(key, value): &(&str, &str)| {
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "_-./ ".contains(it);
        if value.starts_with(char::is_alphabetic) && value.chars().all(is_plain) {
            format!("{key}: {}\n", value.trim_end())
        } else {
            // A JSON string is a YAML one.
            format!("{key}: {}\n", serde_json::Value::from(*value))
        }
    };
    let lines: String = fields.iter().chain(binary.iter().flatten()).map(line).collect();
    format!("---\n{lines}---\n")
}

/// Whose a snapshot is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A test's golden, or one picture of it.
    Test,
    /// A scene's record.
    Scene,
    /// A [`Lock`](crate::Lock).
    Lock,
    /// Any other insta snapshot. A scene's picture is one, but for its name.
    Foreign,
    /// It is absent, or too damaged to tell.
    Unknown,
}

/// A `.snap` file, without a byte order mark or carriage returns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Snapshot(String);

impl Snapshot {
    pub fn new(bytes: &[u8]) -> Self {
        Self(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n"))
    }

    pub fn kind(&self) -> Kind {
        let has = |key: &str| self.0.lines().any(|line| line.trim_start().starts_with(key));
        if self.signature().is_some() {
            Kind::Test
        } else if crate::Lock::version(self).is_some() {
            Kind::Lock
        } else if ["format:", "arithmetic:", "size:"].into_iter().all(has) {
            Kind::Scene
        } else if self.0.lines().any(|line| line.trim_end() == "---") && has("source:") {
            Kind::Foreign
        } else {
            Kind::Unknown
        }
    }

    /// The version, the test target and the test that its description names.
    pub fn signature(&self) -> Option<(u32, String, String)> {
        let description = self.field("description")?;
        let mut words = description.strip_prefix(SIGNATURE)?.splitn(4, ' ');
        let version = words.next()?.parse().ok()?;
        let mut words = words.skip(1).map(String::from);
        Some((version, words.next().unwrap_or_default(), words.next().unwrap_or_default()))
    }

    /// One value of the header.
    pub fn field(&self, key: &str) -> Option<String> {
        let after_the_rule = self.0.lines().skip_while(|line| line.trim_end() != "---").skip(1);
        let mut header = after_the_rule.take_while(|line| line.trim_end() != "---");
        let value = header.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?.trim();
        Some(serde_json::from_str(value).unwrap_or_else(|_| value.trim_matches('\'').into()))
    }

    /// The lines after the header that aren't blank, trimmed.
    pub fn body(&self) -> impl Iterator<Item = &str> {
        let lines = self.0.lines().map(str::trim).skip(1);
        lines.skip_while(|line| *line != "---").skip(1).filter(|line| !line.is_empty())
    }

    /// As insta stores it once it is accepted, so that moving an assertion changes no golden.
    pub fn without_its_line_number(&self) -> Vec<u8> {
        let lines = self.0.split_inclusive('\n');
        lines.filter(|line| !line.starts_with("assertion_line:")).collect::<String>().into()
    }
}

/// What git has done to the file `name`, if it has left something else than what was stored.
pub(crate) fn damage(name: &str, bytes: &[u8]) -> Option<String> {
    if is_lfs_pointer(bytes) {
        return Some(format!("{name} is a Git LFS pointer: run `git lfs pull`"));
    }
    let is_text = name.ends_with(".snap");
    (is_text && has_conflict_markers(bytes)).then(|| format!("{name} has conflict markers"))
}

pub(crate) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs.")
}

pub(crate) fn has_conflict_markers(bytes: &[u8]) -> bool {
    let is_marker = |line: &str| {
        ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|it| line.starts_with(it))
    };
    Snapshot::new(bytes).0.lines().any(is_marker)
}
