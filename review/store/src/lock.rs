//! A lock: the golden that holds a scene's collision geometry against accidental edits.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use crate::contents::Files;
use crate::names::FileName;
use crate::snapshot::{self, Snapshot};

/// The version of a lock's layout, and of how its shapes are hashed.
const VERSION: u32 = 1;
/// How a lock's description begins. Its version follows.
const SIGNATURE: &str = "twinpass collision lock ";
/// Follows a scene's stem in the name of its lock.
const ENDING: &str = "-collision";
/// The `source` of the lock of a file, which lies beside it.
const OF_A_FILE: &str = "twinpass audit";
const OF_A_BUILT_IN: &str = "a built-in scene";

/// A set of shapes. Only their hashes are held: their order and their words may change freely.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lock {
    /// Sorted, so that a file's lines keep their places.
    shapes: Vec<Locked>,
}

/// One shape of a [`Lock`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Locked {
    /// What it is called. Others may be called the same.
    pub name: String,
    /// Its size and place, in words and on one line.
    pub outline: String,
    /// Of its geometry, with no space in it.
    pub hash: String,
}

impl Lock {
    /// The lock of these shapes.
    pub fn new(mut shapes: Vec<Locked>) -> Self {
        shapes.sort();
        Self { shapes }
    }

    /// The name of the `.snap` file that locks the scene whose own files begin with `stem`.
    pub fn file_name(stem: &str) -> String {
        FileName::text(&format!("{stem}{ENDING}")).accepted()
    }

    /// Its shapes, by name.
    pub fn shapes(&self) -> &[Locked] {
        &self.shapes
    }

    /// One hash of all its shapes.
    pub fn hash(&self) -> String {
        let mut hashes = Vec::from_iter(self.shapes.iter().map(|it| &*it.hash));
        hashes.sort_unstable();
        format!("{:032x}", xxh3_128(hashes.join(" ").as_bytes()))
    }

    /// A line for each shape that is new, gone or changed since `old`. A shape that is gone and a
    /// new one of the same name are taken for one that changed.
    pub fn changes_from(&self, old: &Self) -> Vec<String> {
        let mut gone = BTreeMap::<&str, VecDeque<&Locked>>::new();
        old.without(self).for_each(|it| gone.entry(&it.name).or_default().push_back(it));
        let change = |Locked { name, outline, .. }: &Locked| match gone
            .get_mut(&**name)
            .and_then(VecDeque::pop_front)
        {
            Some(was) if was.outline == *outline => format!("{name} has other corners: {outline}"),
            Some(was) => format!("{name} was {}; and is {outline}", was.outline),
            None => format!("{name} is new: {outline}"),
        };
        let mut lines = Vec::from_iter(self.without(old).map(change));
        let gone = gone.into_values().flatten();
        lines.extend(gone.map(|it| format!("{} is gone: {}", it.name, it.outline)));
        lines
    }

    /// As the one file of the golden called `stem`.
    pub fn files(&self, stem: &str, is_built_in: bool) -> Files {
        let source = if is_built_in { OF_A_BUILT_IN } else { OF_A_FILE };
        let description = format!("{SIGNATURE}{VERSION}");
        let header = snapshot::header(&[("source", source), ("description", &description)], None);
        Files::from_iter([(FileName::text(stem).accepted(), format!("{header}{self}").into())])
    }

    /// The shapes that `other` lacks, or has fewer of.
    fn without<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Locked> {
        let mut counts = BTreeMap::<&str, usize>::new();
        other.shapes.iter().for_each(|it| *counts.entry(&it.hash).or_default() += 1);
        self.shapes.iter().filter(move |it| {
            counts.get_mut(&*it.hash).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        })
    }

    /// The error says what is wrong with it.
    pub(crate) fn parse(text: &Snapshot) -> Result<Self, String> {
        let mut lines = text.body();
        let hash = lines.next().and_then(|it| it.strip_prefix("hash:")).ok_or("it has no hash")?;
        let shape = |line: &str| {
            let (hash, rest) = line.split_once(char::is_whitespace)?;
            let (name, outline) = rest.rsplit_once(':')?;
            let name = serde_json::from_str(name).ok()?;
            Some(Locked { name, outline: outline.trim().into(), hash: hash.into() })
        };
        let shapes = lines.map(|it| shape(it).ok_or_else(|| format!("`{it}` is not a shape")));
        let lock = Self::new(shapes.collect::<Result<_, _>>()?);
        if lock.hash() != hash.trim() {
            return Err("its hash is not that of its shapes, so it was cut short or edited".into());
        }
        Ok(lock)
    }

    /// The version of the lock that `text` is, if it is one.
    pub(crate) fn version(text: &Snapshot) -> Option<u32> {
        text.field("description")?.strip_prefix(SIGNATURE)?.parse().ok()
    }

    /// Why this Twinpass may neither read nor replace `text`, if it is a later one's lock.
    pub(crate) fn refusal(text: &Snapshot) -> Option<String> {
        let version = Self::version(text).filter(|&it| it > VERSION)?;
        Some(format!(
            "it is of version {version}, and this Twinpass knows {VERSION}: upgrade Twinpass"
        ))
    }

    /// The stem of what the lock called `stem` belongs to, and whether that is a file beside it.
    pub(crate) fn subject<'a>(stem: &'a str, text: &Snapshot) -> Option<(&'a str, bool)> {
        Self::version(text)?;
        Some((stem.strip_suffix(ENDING)?, text.field("source")? == OF_A_FILE))
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "hash: {}", self.hash())?;
        self.shapes.iter().try_for_each(|Locked { name, outline, hash }| {
            writeln!(f, "{hash} {}: {outline}", serde_json::Value::from(&**name))
        })
    }
}
