//! The store of accepted results: for each scene, two insta snapshots.
//!
//! `NAME.snap` is text, with one `key: value` to a line. `NAME-final.snap` is binary, and its PNG is
//! the first view's final picture. A run that differs leaves each beside the old with `.new` added.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use image::codecs::png::CompressionType;
use twinpass_frame::passes::{Attachment, FINAL};
use twinpass_picture::{FileError, Picture, export};
pub(super) use twinpass_store::Update;
use twinpass_store::{Files, Project, Proposal, SCENE_FILE_SOURCE, SceneRecord};
use twinpass_world::RULES;

use super::capture::Capture;
use super::settings::GOLDEN_SIZE;
use super::{Check, Saving, Settings, Target, View};
use crate::Error;

/// The version of the text's layout.
const FORMAT: u32 = 2;
/// The only checks that format 1 records. It has no savings either.
const FORMAT_1_CHECKS: [&str; 5] =
    ["prepass-agreement", "holes", "see-through", "finite", "origin-invariance"];
/// The version of the arithmetic: it changes when a right result changes its bits.
const ARITHMETIC: u32 = 1;
/// How the name of a golden's picture ends.
const PICTURE: &str = "-final.snap.png";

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
            self.picture = capture.iter().last().map(|(_, shown)| shown.clone());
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
    /// Its files, if the program carries them. They can't then be changed.
    carried: Option<Files>,
}

impl Store {
    pub fn built_in(Settings { goldens, carried_goldens, .. }: &Settings, scene: &str) -> Self {
        let is_ours = |name: &str| {
            name.strip_prefix(scene).is_some_and(|it| [".snap", PICTURE].contains(&it))
        };
        let files = carried_goldens.iter().filter(|(name, _)| is_ours(name));
        let files = files.map(|&(name, bytes)| (name.into(), bytes.into()));
        let carried = (!carried_goldens.is_empty()).then(|| files.collect());
        Self {
            stem: goldens.join(scene),
            size: GOLDEN_SIZE,
            test: Some("tests/goldens.rs"),
            carried,
        }
    }

    pub fn beside_a_file(stem: &Path, size: [u32; 2]) -> Self {
        Self { stem: stem.into(), size, test: None, carried: None }
    }

    pub fn can_change(&self) -> bool {
        self.carried.is_none()
    }

    pub fn exists(&self) -> bool {
        // One that can't be read is there, and `read` says what is wrong with it.
        self.stored().map_or(true, |files| files.get(&self.file_name(".snap")).is_some())
    }

    /// What to do next, once `update` has been done.
    pub fn advice(&self, update: Update) -> Option<String> {
        Some(match (update, self.test) {
            (Update::No, _) => return None,
            (Update::Propose, test) => format!(
                "look at the change to {} with `{program} review`, and if it is right, accept it \
                there, with `{program} accept`, or {}",
                self.path(".snap").display(),
                test.map_or(
                    "by rerunning with INSTA_UPDATE=always",
                    |_| "with `cargo insta review`"
                ),
                program = super::settings::program(),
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

    /// `None` if there is no golden, or if it has [`damage`](Self::damage).
    pub fn read(&self) -> Result<Option<Record>, Error> {
        let (path, files) = (self.path(".snap"), self.stored()?);
        let text = files.get(&self.file_name(".snap")).filter(|_| files.damage().is_none());
        let Some(text) = text else { return Ok(None) };
        let SceneRecord { lines } =
            SceneRecord::parse(text).map_err(|cause| Error::file(&path, cause))?;
        let picture = (files.get(&self.file_name(PICTURE)))
            .and_then(|png| export::from_png(png, FINAL.format, self.size));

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

    /// The files that a merge or Git LFS has left unreadable, by name. Accepting replaces them.
    pub fn damage(&self) -> Option<String> {
        self.stored().ok()?.damage()
    }

    /// `record` as files' contents. A stored PNG of the same picture keeps its bytes, so that a
    /// golden doesn't depend on the encoder.
    pub fn encode(&self, record: &Record) -> Golden {
        let picture = record.picture.as_ref().expect("a whole record has the first view");
        let files = self.stored().unwrap_or_default();
        let stored = files.get(&self.file_name(PICTURE)).filter(|png| {
            export::from_png(png, picture.format, picture.size).as_ref() == Some(picture)
        });
        Golden {
            text: record.text(),
            png: stored.map_or_else(|| export::png(picture, CompressionType::Best), Vec::from),
        }
    }

    /// `record` as the next golden, unless that lies outside `project`. Nothing is written.
    pub fn proposal(&self, project: &Project, record: &Record) -> Option<Proposal> {
        project.proposal(&self.golden(), &self.files(record))
    }

    /// Proposes `record`, or makes it the golden.
    pub fn write(&self, record: &Record, update: Update) -> Result<(), Error> {
        match update {
            Update::No => Ok(()),
            Update::Propose => Ok(self.golden().propose(&self.files(record))?),
            Update::Accept => Ok(self.golden().replace(&self.files(record))?),
        }
    }

    /// Removes what an earlier run proposed.
    pub fn withdraw(&self) {
        if self.can_change() {
            self.golden().withdraw();
        }
    }

    fn files(&self, record: &Record) -> Files {
        let (golden, Golden { text, png }) = (self.golden(), self.encode(record));
        Files::scene(golden.stem(), self.test.unwrap_or(SCENE_FILE_SOURCE), &text, png)
            .keeping(&golden.read().unwrap_or_default())
    }

    fn stored(&self) -> Result<Files, FileError> {
        self.carried.clone().map_or_else(|| self.golden().read(), Ok)
    }

    fn golden(&self) -> twinpass_store::Golden {
        twinpass_store::Golden::at(self.path(".snap"))
    }

    fn file_name(&self, ending: &str) -> String {
        format!("{}{ending}", self.golden().stem())
    }
}
