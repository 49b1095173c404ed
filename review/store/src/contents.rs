//! One golden's files in memory, and what they hold.

use std::collections::BTreeMap;
use std::path::Path;

use twinpass_picture::{FileError, Format, Picture, export, lossless};

use crate::lock::Lock;
use crate::names::{EXTENSIONS, FINAL, FileName, PART};
use crate::record::{Output, Record, SceneRecord, shape};
use crate::snapshot::{self, Header, Kind, Snapshot};

/// The files of one golden, by the names that they have once it is accepted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files(pub(crate) BTreeMap<String, Vec<u8>>);

impl FromIterator<(String, Vec<u8>)> for Files {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

/// What a golden holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    /// There is none.
    Missing,
    /// One picture.
    Picture(Picture),
    /// Every pass of a frame. [`Files::output`] gives its pictures.
    Capture(Record),
    /// A scene's hashes and checks.
    Scene(SceneRecord),
    /// A scene's collision geometry.
    Lock(Lock),
    /// Nothing that can be compared with. This names the file and the cause.
    Damaged(String),
}

impl Files {
    /// The golden of one picture.
    pub fn picture(stem: &str, header: &Header, picture: &Picture) -> Self {
        let mut files = Self::default();
        files.add_picture(stem, header, picture);
        files
    }

    /// The golden of a frame, given a picture for each of the record's outputs, in order.
    pub fn capture(stem: &str, header: &Header, record: &Record, pictures: &[&Picture]) -> Self {
        assert_eq!(record.outputs().count(), pictures.len(), "each output has a picture");
        let mut files = Self::default();
        files.add(FileName::text(stem), format!("{}{record}", header.text(None)));
        for ((_, output), picture) in record.outputs().zip(pictures) {
            files.add_picture(&part(stem, output), header, picture);
        }
        files
    }

    /// The golden of a scene: the text of its record, and its final picture.
    pub fn scene(stem: &str, source: &str, text: &str, png: Vec<u8>) -> Self {
        let (mut files, picture) = (Self::default(), format!("{stem}{FINAL}"));
        let header = |extension| snapshot::header(&[("source", source)], extension);
        files.add(FileName::text(stem), header(None) + text);
        files.add(FileName::text(&picture), header(Some("png")));
        files.add(FileName::picture(&picture, "png"), png);
        files
    }

    /// With the bytes of `old` wherever they mean the same, so that neither a new encoder nor a
    /// checkout's line endings change a golden.
    #[must_use]
    pub fn keeping(mut self, old: &Self) -> Self {
        for (name, new) in &mut self.0 {
            let Some(old) = old.get(name).filter(|old| old != new) else { continue };
            let is_same = if name.ends_with(".snap") {
                Snapshot::new(old) == Snapshot::new(new)
            } else {
                lossless::decode(old).is_ok_and(|old| lossless::decode(new).ok() == Some(old))
            };
            if is_same {
                *new = old.into();
            }
        }
        self
    }

    /// Whether there is no golden.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names of its files, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The bytes of one file.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(Vec::as_slice)
    }

    /// Each file that a merge or Git LFS has left unreadable, by name.
    pub fn damage(&self) -> Option<String> {
        let all: Vec<_> = self.0.iter().filter_map(|it| snapshot::damage(it.0, it.1)).collect();
        (!all.is_empty()).then(|| all.join("; "))
    }

    /// What the golden called `stem` holds.
    ///
    /// # Errors
    /// If it must not be replaced: it is of a newer version, or is some other snapshot.
    pub fn contents(&self, stem: &str) -> Result<Contents, FileError> {
        let name = FileName::text(stem).accepted();
        let Some(bytes) = self.get(&name) else { return Ok(Contents::Missing) };
        let text = Snapshot::new(bytes);
        refuse_to_replace(&name, &text)?;
        let contents = match (self.damage(), text.kind(), text.field("extension")) {
            (Some(damage), ..) => Err(damage),
            (_, Kind::Test, Some(_)) => self.decode(stem).map(Contents::Picture),
            (_, Kind::Test, None) => Record::parse(&text)
                .map(Contents::Capture)
                .map_err(|line| format!("{name} is damaged at `{line}`")),
            (_, Kind::Scene, _) => SceneRecord::parse(bytes)
                .map(Contents::Scene)
                .map_err(|cause| format!("{name} is damaged: {cause}")),
            (_, Kind::Lock, _) => Lock::parse(&text)
                .map(Contents::Lock)
                .map_err(|cause| format!("{name} is damaged: {cause}")),
            _ => Err(format!("{name} is damaged: it has no golden's header")),
        };
        Ok(contents.unwrap_or_else(Contents::Damaged))
    }

    /// One picture of a capture. The error names its file.
    pub fn output(&self, stem: &str, output: &Output) -> Result<Picture, String> {
        let snapshot = part(stem, output);
        let picture = self.decode(&snapshot)?;
        if picture.hash() != output.hash || shape(&picture) != output.shape {
            let name = self.picture_name(&snapshot).unwrap_or_default();
            return Err(format!("{name} is not the picture that {stem}.snap records"));
        }
        Ok(picture)
    }

    /// A scene's picture. The error names its file.
    pub(crate) fn final_picture(&self, stem: &str, scene: &SceneRecord) -> Result<Picture, String> {
        let name = FileName::picture(&format!("{stem}{FINAL}"), "png").accepted();
        let png = self.get(&name).ok_or_else(|| format!("{name} is missing"))?;
        (scene.size().and_then(|size| export::from_png(png, Format::Rgba8Unorm, size)))
            .filter(|picture| Some(&*picture.hash()) == scene.get(scene.final_key()))
            .ok_or_else(|| format!("{name} is not the picture that {stem}.snap records"))
    }

    /// Only the files that the record calls for, without those of outputs that it no longer has.
    pub(crate) fn pruned(mut self, stem: &str) -> Self {
        let text = Snapshot::new(self.get(&FileName::text(stem).accepted()).unwrap_or_default());
        let mut snapshots = vec![stem.to_owned()];
        match (text.kind(), Record::parse(&text)) {
            (Kind::Scene, _) => snapshots.push(format!("{stem}{FINAL}")),
            (Kind::Test, Ok(it)) => snapshots.extend(it.outputs().map(|(_, it)| part(stem, it))),
            (Kind::Lock, _) => {}
            _ => return self,
        }
        let names = |it: &String| [Some(FileName::text(it).accepted()), self.picture_name(it)];
        let wanted: Vec<_> = snapshots.iter().flat_map(names).flatten().collect();
        self.0.retain(|name, _| wanted.contains(name));
        self
    }

    /// Refuses files that aren't one whole golden and nothing else, as a killed test may leave.
    pub(crate) fn check_whole(&self, stem: &str) -> Result<(), String> {
        match self.contents(stem).map_err(|error| error.to_string())? {
            Contents::Missing => return Err(format!("{stem}.snap is missing")),
            Contents::Damaged(damage) => return Err(damage),
            Contents::Picture(_) | Contents::Lock(_) => {}
            Contents::Scene(scene) => drop(self.final_picture(stem, &scene)?),
            Contents::Capture(record) => {
                record.outputs().try_for_each(|(_, it)| self.output(stem, it).map(drop))?;
            }
        }
        let pruned = self.clone().pruned(stem);
        let stranger = self.0.keys().find(|name| pruned.get(name).is_none());
        stranger.map_or(Ok(()), |name| Err(format!("{name} is no part of {stem}.snap")))
    }

    /// Whether only the snapshots' headers differ, if anything does.
    pub(crate) fn holds_the_same_as(&self, other: &Self) -> bool {
        let is_same = |((name, ours), theirs): ((&String, &Vec<u8>), &Vec<u8>)| {
            ours == theirs
                || name.ends_with(".snap")
                    && Snapshot::new(ours).body().eq(Snapshot::new(theirs).body())
        };
        self.0.keys().eq(other.0.keys()) && self.0.iter().zip(other.0.values()).all(is_same)
    }

    /// The bytes of the picture of a binary snapshot.
    pub(crate) fn picture_bytes(&self, snapshot: &str) -> Option<&[u8]> {
        self.get(&self.picture_name(snapshot)?)
    }

    fn picture_name(&self, snapshot: &str) -> Option<String> {
        let text = Snapshot::new(self.get(&FileName::text(snapshot).accepted())?);
        let extension = text.field("extension").filter(|it| EXTENSIONS.contains(&&**it))?;
        Some(FileName::picture(snapshot, &extension).accepted())
    }

    fn decode(&self, snapshot: &str) -> Result<Picture, String> {
        let name = self.picture_name(snapshot);
        let name =
            name.ok_or_else(|| format!("{snapshot}.snap is missing, or names no picture"))?;
        let bytes = self.get(&name).ok_or_else(|| format!("{name} is missing"))?;
        lossless::decode(bytes).map_err(|cause| format!("{name} is damaged: {cause}"))
    }

    fn add(&mut self, name: FileName, bytes: impl Into<Vec<u8>>) {
        self.0.insert(name.accepted(), bytes.into());
    }

    fn add_picture(&mut self, snapshot: &str, header: &Header, picture: &Picture) {
        let (extension, bytes) = lossless::encode(picture);
        self.add(FileName::text(snapshot), header.text(Some(extension)));
        self.add(FileName::picture(snapshot, extension), bytes);
    }
}

/// The snapshot that holds one picture of a capture.
pub(crate) fn part(stem: &str, output: &Output) -> String {
    format!("{stem}{PART}{}", output.part)
}

/// Fails if the file `name` is not this version's to judge or to replace.
pub(crate) fn refuse_to_replace(name: &str, text: &Snapshot) -> Result<(), FileError> {
    let known = snapshot::VERSION;
    let cause = match text.signature() {
        Some((version, ..)) if version > known => {
            format!("it is of version {version}, and this Twinpass knows {known}: upgrade Twinpass")
        }
        _ if text.kind() == Kind::Foreign => {
            "it is a snapshot that Twinpass didn't write: give the golden another name".into()
        }
        _ => match Lock::refusal(text) {
            Some(cause) => cause,
            None => return Ok(()),
        },
    };
    Err(FileError::new(Path::new(name), cause))
}
