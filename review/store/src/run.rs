//! What a run found, as plain data. Every kind of report is made from this, and the HTML one holds it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use twinpass_picture::{Format, Picture, export};

use crate::contents::Files;

/// The results of `verify`, of a crate's tests, or of several shards together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The drivers that it ran on.
    pub adapters: Vec<String>,
    /// The shards that it holds. With none, it is a whole run.
    pub shards: Vec<Shard>,
    /// Each scene or snapshot.
    pub entries: Vec<Entry>,
    /// The goldens that nothing used, as paths from the project's root.
    pub unused: Vec<String>,
}

impl Run {
    /// All that `runs` hold, as one.
    pub fn joined(runs: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for Self { adapters, shards, entries, unused } in runs {
            all.adapters.extend(adapters);
            all.shards.extend(shards);
            all.entries.extend(entries);
            all.unused.extend(unused);
        }
        for names in [&mut all.adapters, &mut all.unused] {
            names.sort();
            names.dedup();
        }
        all
    }
}

/// One of the parts into which a suite was cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    /// Which part, from 1.
    pub index: u32,
    /// How many there are.
    pub count: u32,
}

/// One scene, snapshot, check or replay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its name, which is the user's text.
    pub name: String,
    /// How long it took.
    pub seconds: f64,
    /// Absent if it held.
    pub failure: Option<Failure>,
    /// What did not run, each with the reason.
    pub skipped: Vec<[String; 2]>,
    /// Its attachments in the order of their passes, view by view and leg by leg.
    pub attachments: Vec<Attachment>,
    /// What its golden would become.
    pub proposal: Option<Proposal>,
}

impl Entry {
    /// The first pass that changed. A lone picture and a new golden have none.
    pub fn group(&self) -> Option<&str> {
        let first = self.attachments.get(self.failure.as_ref()?.first?)?;
        Some(&*first.pass).filter(|it| !it.is_empty())
    }
}

/// Why an entry failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// The cause, in one line.
    pub headline: String,
    /// All that the terminal said.
    pub details: String,
    /// The first divergence, as a place in the entry's attachments. Its pass is the entry's group.
    pub first: Option<usize>,
    /// The command that repeats it.
    pub rerun: Option<String>,
}

/// One attachment of one pass, beside what it should be.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// The pass's label.
    pub pass: String,
    /// Its name in that pass. A lone snapshot has none.
    pub name: String,
    /// The view, where there are several.
    pub view: Option<usize>,
    /// `golden`, a leg, an adapter, `twin` or a check.
    pub against: String,
    /// How many texels it has.
    pub texels: u64,
    /// How many differ.
    pub differing: u64,
    /// How many of those no rule accounts for.
    pub unexplained: u64,
    /// The rest, by rule.
    pub explained: Explained,
    /// The first unexplained texel, where it is known.
    pub first: Option<[u32; 2]>,
    /// Something to know, such as that its shader changed, or why a picture is missing.
    pub note: Option<String>,
    /// How to show it at first.
    pub look: Look,
    /// What it should hold. A new golden has none, nor has a hash whose texels aren't at hand.
    pub expected: Option<Packed>,
    /// What it holds. Its size and format may differ from the expected ones.
    pub actual: Option<Packed>,
    /// Each texel's [`Verdict`], as `R8Uint`. Without it, every difference is unexplained.
    pub verdicts: Option<Packed>,
}

/// How many differing texels each rule accounts for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is a `Verdict`")]
pub struct Explained {
    pub edge: u64,
    pub tie: u64,
    pub threshold: u64,
    pub bound: u64,
}

/// What became of one texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Verdict {
    /// No bit differs.
    Same,
    /// No rule accounts for it, or a check found it.
    Unexplained,
    /// Its centre lies within snapping of an edge.
    Edge,
    /// Two surfaces tie in depth.
    Tie,
    /// A threshold lies within the error of its input.
    Threshold,
    /// It is within the error of its arithmetic.
    Bound,
}

impl Verdict {
    /// A picture of verdicts, from the places that have each. A later one overrules an earlier.
    pub fn pack(size: [u32; 2], places: &[(&[usize], Self)]) -> Packed {
        let mut words = vec![Self::Same as u32; size[0] as usize * size[1] as usize];
        for &(places, verdict) in places {
            places.iter().for_each(|&index| words[index] = verdict as u32);
        }
        (&Picture { format: Format::R8Uint, size, words }).into()
    }
}

/// What an attachment's numbers stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    /// A colour from 0 to 1.
    #[default]
    Colour,
    /// Linear light, of any strength.
    Hdr,
    /// Depth, either way round.
    Depth,
    /// A direction, from −1 to 1.
    Normal,
    /// A name, whose neighbours mean nothing.
    Id,
}

impl Look {
    /// A guess, from an attachment's name and format.
    pub fn of(name: &str, format: Format) -> Self {
        use twinpass_maths::format::Encoding::{Float, Mantissa9, SmallFloat, Snorm8, Snorm16};
        let name = name.to_lowercase();
        let is_called = |words: &[&str]| words.iter().any(|word| name.contains(word));
        match (format, format.channels()[0].encoding) {
            (Format::Depth16Unorm | Format::Depth32Float, _) => Self::Depth,
            _ if format.is_integer() => Self::Id,
            (Format::R32Float, _) if is_called(&["depth"]) => Self::Depth,
            (_, Snorm8 | Snorm16) => Self::Normal,
            (_, Float | SmallFloat(_)) if is_called(&["normal", "tangent"]) => Self::Normal,
            (_, Float | SmallFloat(_) | Mantissa9) => Self::Hdr,
            _ => Self::Colour,
        }
    }
}

/// A picture with every bit kept, compressed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Packed {
    /// Its format's WebGPU name, such as `Rgba16Float`.
    pub format: String,
    /// The width and the height.
    pub size: [u32; 2],
    /// Each word as one RGBA pixel, as [`export::png`] writes them.
    pub png: Bytes,
}

impl From<&Picture> for Packed {
    fn from(picture: &Picture) -> Self {
        let png = Bytes(export::png(picture, export::CompressionType::Fast));
        Self { format: format!("{:?}", picture.format), size: picture.size, png }
    }
}

/// A whole new golden.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    /// The golden's `.snap` file, as a path from the project's root with `/` between its parts.
    pub golden: String,
    /// Its files, all of which lie beside that one.
    pub files: Vec<ProposedFile>,
}

impl Proposal {
    /// Whether the two hold the same, whatever their snapshots' headers say.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.to_files().holds_the_same_as(&other.to_files())
    }

    pub(crate) fn new(golden: String, files: &Files) -> Self {
        let files = files.0.clone().into_iter();
        let files = files.map(|(name, bytes)| ProposedFile { name, bytes: Bytes(bytes) });
        Self { golden, files: files.collect() }
    }

    pub(crate) fn to_files(&self) -> Files {
        Files(self.files.iter().map(|it| (it.name.clone(), it.bytes.0.clone())).collect())
    }
}

/// One file of a proposal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProposedFile {
    /// Its name once it is accepted.
    pub name: String,
    /// What it holds.
    pub bytes: Bytes,
}

/// Bytes, which are Base64 in JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        BASE64_STANDARD.decode(text).map(Self).map_err(serde::de::Error::custom)
    }
}
