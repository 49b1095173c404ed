//! What every file has round its contents: a version, and a mark at its end.
//!
//! TOML that is cut at the end of a line is still TOML, and so is a number that has lost its last
//! digits. Only something that must come last can show that nothing is missing.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Document, DocumentError, Kind, nearest, printable};

/// How deep arrays and tables may lie within each other.
const MOST_DEPTH: usize = 16;

/// Checks the envelope and takes it out of `root`. The version comes first, since a later release
/// may change all the rest.
pub fn open(
    root: &mut Spanned<DeTable>,
    kind: Kind,
    document: &Document,
) -> Result<(), DocumentError> {
    let root = root.get_mut();
    take_version(root, kind, document)?;
    take_end(root, document)?;
    root.values().try_for_each(|value| check_value(value, 1, document))
}

fn take_version(root: &mut DeTable, kind: Kind, document: &Document) -> Result<(), DocumentError> {
    let Kind { name, version: newest, .. } = kind;
    let Some(version) = root.remove("version") else {
        let keys = Vec::from_iter(root.keys().map(|key| key.get_ref().as_ref()));
        let typed = nearest("version", &keys).filter(|it| strsim::osa_distance(it, "version") < 3);
        return Err(match root.keys().find(|key| Some(key.get_ref().as_ref()) == typed) {
            Some(key) => {
                document.error_at(key.span(), super::unknown("key", key.get_ref(), &["version"]))
            }
            None => document.error(format!(
                "it has no `version`, so it is cut short or isn't a {name}; \
                 a {name} starts with `version = {newest}`"
            )),
        });
    };
    let integer = version.get_ref().as_integer();
    let problem = match integer.and_then(|it| u64::from_str_radix(it.as_str(), it.radix()).ok()) {
        Some(number) if number > u64::from(newest) => format!(
            "it is in version {number} of the {name} format, and this release reads {newest}; \
             upgrade Twinpass"
        ),
        Some(1..) => return Ok(()),
        _ => format!("`version` must be a whole number from 1; write `version = {newest}`"),
    };
    Err(document.error_at(version.span(), problem))
}

fn take_end(root: &mut DeTable, document: &Document) -> Result<(), DocumentError> {
    let Some(end) = root.remove("end") else {
        let problem = "it is cut short: it stops here, with no `[end]`; copy it again or, \
                       if nothing is missing, add `[end]` as its last line";
        let last = document.text.trim_end().len();
        return Err(document.error_at(last..last, problem));
    };
    match end.get_ref().as_table().map(|table| table.keys().next()) {
        Some(None) => Ok(()),
        Some(Some(key)) => Err(document.error_at(
            key.span(),
            format!(
                "unknown key `{}` after `[end]`, which holds nothing; move it into its own table",
                printable(key.get_ref())
            ),
        )),
        None => Err(document.error_at(end.span(), "`end` is written `[end]`, on the last line")),
    }
}

fn check_value(
    value: &Spanned<DeValue>,
    depth: usize,
    document: &Document,
) -> Result<(), DocumentError> {
    let refuse = |problem: String| Err(document.error_at(value.span(), problem));
    let inner = |it| check_value(it, depth + 1, document);
    match value.get_ref() {
        _ if depth > MOST_DEPTH => refuse(format!("values are nested over {MOST_DEPTH} deep")),
        DeValue::Float(it) if !it.as_str().parse().is_ok_and(f32::is_finite) => {
            refuse(format!("{} isn't a finite 32-bit number", printable(it.as_str())))
        }
        DeValue::Array(array) => array.iter().try_for_each(inner),
        DeValue::Table(table) => table.values().try_for_each(inner),
        _ => Ok(()),
    }
}
