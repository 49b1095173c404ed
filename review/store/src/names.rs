//! The names of a golden's files.

use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

/// Joins a capture's stem to the name of one of its pictures.
pub(crate) const PART: char = '@';
/// Follows a scene's stem in the name of its picture.
pub(crate) const FINAL: &str = "-final";
/// What a picture's file may end in.
pub(crate) const EXTENSIONS: [&str; 2] = ["png", "exr"];

/// With a part and `.snap.new.png` it leaves 125 of Windows' 260 characters for the folder.
const MAX_STEM_BYTES: usize = 80;
const MAX_PART_BYTES: usize = 40;

/// `name` as the stem of a file that every file system takes.
///
/// The result is lower-case ASCII, which no file system folds or normalises. Wherever that loses
/// anything, a hash of `name` keeps it apart from other names.
pub fn safe_name(name: &str) -> String {
    shortened(name, MAX_STEM_BYTES)
}

/// The same for one output of one pass.
pub(crate) fn part_name(pass: &str, output: &str) -> String {
    // Otherwise `a::b`'s `c` would be `a`'s `b::c`.
    let split = if pass.contains(':') { format!(" {}", pass.len()) } else { String::new() };
    shortened(&format!("{pass}::{output}{split}"), MAX_PART_BYTES)
}

fn shortened(name: &str, max_bytes: usize) -> String {
    let mut plain = String::new();
    for letter in name.replace("::", "__").nfkd().filter(char::is_ascii) {
        if letter.is_ascii_alphanumeric() || letter == '_' {
            plain.push(letter.to_ascii_lowercase());
        } else if !plain.is_empty() && !plain.ends_with('-') {
            plain.push('-');
        }
    }
    if plain.replace("__", "::") == name && plain.len() <= max_bytes && !is_reserved(&plain) {
        return plain;
    }
    let hash = format!("{:08x}", xxh3_64(name.as_bytes()) as u32);
    plain.truncate(max_bytes - hash.len() - 1);
    match plain.trim_end_matches('-') {
        "" => hash,
        plain => format!("{plain}-{hash}"),
    }
}

/// Windows keeps these for devices, whatever extension follows.
fn is_reserved(stem: &str) -> bool {
    let numbered = matches!(stem.as_bytes(), [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit]
        if digit.is_ascii_digit());
    numbered || ["", "con", "prn", "aux", "nul"].contains(&stem)
}

/// A name for a file of the work folder that stands for `key`.
pub(crate) fn keyed(key: &str) -> String {
    format!("{:016x}.json", xxh3_64(key.as_bytes()))
}

/// A file's name as insta makes it: `SNAPSHOT.snap[.new][.EXTENSION]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FileName<'a> {
    pub snapshot: &'a str,
    pub is_pending: bool,
    /// A picture has one, and the text beside it has none.
    pub extension: Option<&'a str>,
}

impl<'a> FileName<'a> {
    /// `None` if it isn't such a name, or isn't one component of a path.
    pub fn parse(name: &'a str) -> Option<Self> {
        let picture = name.rsplit_once('.').filter(|(_, ending)| EXTENSIONS.contains(ending));
        let (rest, extension) = picture.map_or((name, None), |(rest, it)| (rest, Some(it)));
        let accepted = rest.strip_suffix(".new");
        let snapshot = accepted.unwrap_or(rest).strip_suffix(".snap")?;
        let leads_elsewhere = |it: char| std::path::is_separator(it) || cfg!(windows) && it == ':';
        (!snapshot.is_empty() && !snapshot.contains(leads_elsewhere)).then_some(Self {
            snapshot,
            is_pending: accepted.is_some(),
            extension,
        })
    }

    pub fn text(snapshot: &'a str) -> Self {
        Self { snapshot, is_pending: false, extension: None }
    }

    pub fn picture(snapshot: &'a str, extension: &'a str) -> Self {
        Self { extension: Some(extension), ..Self::text(snapshot) }
    }

    /// Its name once it is accepted.
    pub fn accepted(self) -> String {
        self.spelt(".snap")
    }

    /// Its name while it waits for review.
    pub fn pending(self) -> String {
        self.spelt(".snap.new")
    }

    fn spelt(self, ending: &str) -> String {
        match self.extension {
            Some(extension) => format!("{}{ending}.{extension}", self.snapshot),
            None => format!("{}{ending}", self.snapshot),
        }
    }
}
