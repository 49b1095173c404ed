//! The store of accepted results: for each scene, two insta snapshots.
//!
//! `NAME.snap` is text, with one `key: value` to a line. `NAME-final.snap` is binary, and its PNG is
//! the first view's final picture. A run that differs leaves each beside the old with `.new` added.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use image::codecs::png::CompressionType;
use twinpass_frame::passes::{Attachment, FINAL};
use twinpass_picture::{Picture, export, files};
use twinpass_world::RULES;

use super::capture::Capture;
use super::settings::GOLDEN_SIZE;
use super::{Check, Saving, Target, View};
use crate::Error;

/// The version of the text's layout.
const FORMAT: u32 = 2;
/// The only checks that format 1 records. It has no savings either.
const FORMAT_1_CHECKS: [&str; 5] =
    ["prepass-agreement", "holes", "see-through", "finite", "origin-invariance"];
/// The version of the arithmetic: it changes when a right result changes its bits.
const ARITHMETIC: u32 = 1;
/// No golden's file is anywhere near this large, beside its picture's own texels.
const MAX_MIB: u64 = 16;

/// A scene's golden, as the two values to give to insta's macros.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Golden {
    /// Each attachment's hash, each check's value and each saving, for every view.
    pub text: String,
    /// The first view's final picture.
    pub png: Vec<u8>,
}

/// A golden's contents.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Record {
    lines: Vec<(String, String)>,
    pub picture: Option<Picture>,
}

impl Record {
    pub fn new(target: &Target, [width, height]: [u32; 2]) -> Self {
        let header = [
            ("format", FORMAT.to_string()),
            ("arithmetic", ARITHMETIC.to_string()),
            ("size", format!("{width}x{height}")),
        ];
        let rules = target.is_simulated().then(|| ("rules", RULES.to_string()));
        let lines = header.into_iter().chain(rules).map(|(key, value)| (key.into(), value));
        Self { lines: lines.collect(), picture: None }
    }

    /// Says when a played target's view is. It comes before the rest of the view, as its cause.
    pub fn add_moment(&mut self, View { view, tick, state, .. }: &View) {
        self.lines.push((key(*view, "tick"), tick.to_string()));
        self.lines.extend(state.iter().map(|state| (key(*view, "state"), state.clone())));
    }

    /// Whether it has this view at the same tick, and the world in another state then.
    pub fn has_another_state(&self, View { view, tick, state, .. }: &View) -> bool {
        let states = self.get(&key(*view, "state")).zip(state.as_deref());
        self.get(&key(*view, "tick")) == Some(&tick.to_string())
            && states.is_some_and(|(old, new)| old != new)
    }

    pub fn add_view(
        &mut self,
        view: usize,
        capture: &Capture,
        checks: &[Check],
        savings: &[Saving],
    ) {
        self.lines.extend(
            capture.iter().map(|(attachment, picture)| (key(view, attachment), picture.hash())),
        );
        self.lines
            .extend(checks.iter().map(|check| (key(view, check.name), check.value.to_string())));
        let saved = |it: &Saving| (key(view, format_args!("{} saves", it.name)), it.to_string());
        self.lines.extend(savings.iter().map(saved));
        if view == 0 {
            self.picture = Some(capture[FINAL].clone());
        }
    }

    pub fn hash(&self, view: usize, attachment: Attachment) -> Option<&str> {
        self.get(&key(view, attachment))
    }

    /// Whether any line has this value.
    pub fn mentions(&self, value: &str) -> bool {
        self.lines.iter().any(|(_, other)| other == value)
    }

    /// The lines that `stored` lacks or has otherwise; and with `whole`, those that only it has.
    pub fn changes_from(&self, stored: &Self, whole: bool) -> Vec<String> {
        let recorded = self.lines.iter().filter(|(key, _)| stored.has_room_for(key));
        let changed = recorded.filter_map(|(key, new)| match stored.get(key) {
            Some(old) if old == new => None,
            Some(old) => Some(format!("{key} was {old} and is {new}")),
            None => Some(format!("{key} is new")),
        });
        let gone = stored.lines.iter().filter(|(key, _)| whole && self.get(key).is_none());
        let mut changes: Vec<_> =
            changed.chain(gone.map(|(key, _)| format!("{key} is gone"))).collect();
        if self.picture.is_some() && self.picture != stored.picture {
            changes.push("the stored PNG is missing, or is not the final picture".into());
        }
        changes
    }

    /// Whether its format records this key. A golden of format 1 holds if all that it records does.
    fn has_room_for(&self, key: &str) -> bool {
        let name = key.rsplit(' ').next().unwrap_or(key);
        let is_attachment = name.contains('.');
        self.get("format") != Some("1")
            || is_attachment
            || ["arithmetic", "size"].iter().chain(&FORMAT_1_CHECKS).any(|it| *it == name)
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.lines.iter().find(|(other, _)| other == key).map(|(_, value)| &**value)
    }

    fn text(&self) -> String {
        self.lines.iter().map(|(key, value)| format!("{key}: {value}\n")).collect()
    }
}

fn key(view: usize, name: impl Display) -> String {
    format!("view {view} {name}")
}

/// Where one scene's golden is kept.
pub(super) struct Store {
    /// How the paths of its files begin.
    stem: PathBuf,
    size: [u32; 2],
    /// The test that hands it to insta, if one does.
    test: Option<&'static str>,
}

/// What to do with a result that differs from its golden: insta's own choice, by its own variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Update {
    No,
    Propose,
    Accept,
}

impl Update {
    pub fn from_environment() -> Self {
        let on_ci = std::env::var("CI").is_ok_and(|value| !["", "0", "false"].contains(&&*value));
        match std::env::var("INSTA_UPDATE").as_deref() {
            Ok("always" | "1" | "force") => Self::Accept,
            Ok("new") => Self::Propose,
            Ok("no") => Self::No,
            _ if on_ci => Self::No,
            _ => Self::Propose,
        }
    }
}

impl Store {
    pub fn in_folder(folder: &Path, scene: &str) -> Self {
        Self { stem: folder.join(scene), size: GOLDEN_SIZE, test: Some("tests/goldens.rs") }
    }

    pub fn beside_a_file(stem: &Path, size: [u32; 2]) -> Self {
        Self { stem: stem.into(), size, test: None }
    }

    pub fn exists(&self) -> bool {
        self.path(".snap").exists()
    }

    /// What to do next, once `update` has been done.
    pub fn advice(&self, update: Update) -> Option<String> {
        Some(match (update, self.test) {
            (Update::No, _) => return None,
            (Update::Propose, Some(_)) => "if the change is right, accept it with \
                `cargo insta review`, or rerun every view with INSTA_UPDATE=always"
                .into(),
            (Update::Propose, None) => format!(
                "if the .new files beside {} are right, rerun every view with INSTA_UPDATE=always",
                self.path(".snap").display()
            ),
            (Update::Accept, _) => {
                "the golden has been rewritten: look at it, then run again".into()
            }
        })
    }

    pub fn path(&self, ending: &str) -> PathBuf {
        let mut path = self.stem.clone();
        path.as_mut_os_string().push(ending);
        path
    }

    /// `None` if there is no golden.
    pub fn read(&self) -> Result<Option<Record>, Error> {
        let path = self.path(".snap");
        let Some(bytes) = self.load(&path)? else { return Ok(None) };
        // insta's own reader takes a byte order mark for an older layout, so the header goes here.
        let text = String::from_utf8_lossy(&bytes);
        let body = text.lines().map(str::trim).skip(1).skip_while(|line| *line != "---").skip(1);
        let lines = body.filter(|line| !line.is_empty()).map(|line| {
            let (key, value) = line
                .split_once(':')
                .ok_or_else(|| Error::file(&path, format!("`{line}` is not `key: value`")))?;
            Ok((key.trim().into(), value.trim().into()))
        });
        let lines = lines.collect::<Result<_, Error>>()?;
        let picture = self
            .load(&self.path("-final.snap.png"))?
            .and_then(|png| export::from_png(&png, FINAL.format, self.size));

        let record = Record { lines, picture };
        for (key, known) in [("format", FORMAT), ("arithmetic", ARITHMETIC), ("rules", RULES)] {
            match record.get(key) {
                Some(version) if version.parse().is_ok_and(|it| (1..=known).contains(&it)) => {}
                Some(version) => {
                    let message = format!(
                        "its {key} is version {version}, and this Twinpass knows {known}: upgrade Twinpass"
                    );
                    return Err(Error::file(&path, message));
                }
                None if key == "rules" => {}
                None => {
                    return Err(Error::file(
                        &path,
                        format!("it names no {key}, so it is not a golden: restore or delete it"),
                    ));
                }
            }
        }
        Ok(Some(record))
    }

    /// `record` as files' contents. A stored PNG of the same picture keeps its bytes, so that a
    /// golden doesn't depend on the encoder.
    pub fn encode(&self, record: &Record) -> Golden {
        let picture = record.picture.as_ref().expect("a whole record has the first view");
        let stored = self.load(&self.path("-final.snap.png")).ok().flatten();
        let stored = stored.filter(|png| {
            export::from_png(png, picture.format, picture.size).as_ref() == Some(picture)
        });
        Golden {
            text: record.text(),
            png: stored.unwrap_or_else(|| export::png(picture, CompressionType::Best)),
        }
    }

    /// Writes the parts of `record` that differ from `stored`.
    pub fn write(
        &self,
        record: &Record,
        stored: Option<&Record>,
        update: Update,
    ) -> Result<(), Error> {
        let suffix = match update {
            Update::No => return Ok(()),
            Update::Propose => "snap.new",
            Update::Accept => "snap",
        };
        self.withdraw();
        let Golden { text, png } = self.encode(record);
        let header = format!("---\nsource: {}\n", self.test.unwrap_or("twinpass verify"));
        if stored.is_none_or(|stored| stored.picture != record.picture) {
            files::write(&self.path(&format!("-final.{suffix}.png")), &png)?;
            let metadata = format!("{header}extension: png\nsnapshot_kind: binary\n---\n");
            files::write(&self.path(&format!("-final.{suffix}")), metadata.as_bytes())?;
        }
        if stored.is_none_or(|stored| stored.lines != record.lines) {
            files::write(
                &self.path(&format!(".{suffix}")),
                format!("{header}---\n{text}").as_bytes(),
            )?;
        }
        Ok(())
    }

    /// Removes what an earlier run proposed.
    pub fn withdraw(&self) {
        for ending in [".snap.new", "-final.snap.new", "-final.snap.new.png"] {
            _ = std::fs::remove_file(self.path(ending));
        }
    }

    fn load(&self, path: &Path) -> Result<Option<Vec<u8>>, Error> {
        let limit_mib = MAX_MIB + ((4 * u64::from(self.size[0]) * u64::from(self.size[1])) >> 20);
        match path.metadata() {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Ok(metadata) if metadata.len() > limit_mib << 20 => {
                Err(Error::file(path, format!("it is above a golden's limit of {limit_mib} MiB")))
            }
            _ => std::fs::read(path).map(Some).map_err(|cause| Error::file(path, cause)),
        }
    }
}
