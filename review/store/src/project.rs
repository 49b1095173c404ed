//! The tree that holds goldens, and the folder in which Twinpass works for it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::contents::Files;
use crate::golden::Golden;
use crate::journal::STAGING;
use crate::names::{FileName, keyed};
use crate::run::Proposal;
use crate::update::is_ci;

/// No golden is looked for below this many folders.
const MAX_DEPTH: usize = 32;

/// A cargo workspace, a git checkout or a plain folder.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    work: PathBuf,
    pub(crate) is_ci: bool,
}

impl Project {
    /// The project that `start` lies in: its cargo workspace, or else its package, its git
    /// checkout, or `start` itself.
    pub fn find(start: &Path) -> Self {
        let start = resolved(start);
        let checkout = || start.ancestors().find(|it| it.join(".git").exists());
        Self::at(workspace(&start).or_else(checkout).unwrap_or(&start))
    }

    /// The project whose root this is.
    pub fn at(root: impl AsRef<Path>) -> Self {
        let root = resolved(root.as_ref());
        let variable = |name| std::env::var_os(name).filter(|it| !it.is_empty());
        let target = variable("CARGO_TARGET_DIR").or_else(|| variable("CARGO_BUILD_TARGET_DIR"));
        let work = root.join(target.unwrap_or("target".into())).join("twinpass");
        Self { root, work, is_ci: is_ci() }
    }

    /// With another work folder.
    #[must_use]
    pub fn with_work(self, work: impl AsRef<Path>) -> Self {
        Self { work: resolved(work.as_ref()), ..self }
    }

    /// As if `CI` were set or not, whatever the environment says.
    #[must_use]
    pub fn with_ci(self, is_ci: bool) -> Self {
        Self { is_ci, ..self }
    }

    /// Its topmost folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// `twinpass` in cargo's target folder. It may be deleted at will.
    pub fn work(&self) -> &Path {
        &self.work
    }

    /// `files` as the next version of `golden`, unless that lies outside the project.
    pub fn proposal(&self, golden: &Golden, files: &Files) -> Option<Proposal> {
        Some(Proposal::new(self.relative(golden.path())?, files))
    }

    /// `path` from the root, with `/` between its parts, unless it lies outside the project.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let path = resolved(path.parent()?).join(path.file_name()?);
        let parts = path.strip_prefix(&self.root).ok()?.iter().map(|it| it.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// A folder of the work folder that no other project shares, as they may share a target folder.
    pub(crate) fn own(&self, name: &str) -> PathBuf {
        let folder = self.work.join(name);
        if self.work.starts_with(&self.root) {
            return folder;
        }
        folder.join(keyed(&self.root.to_string_lossy())).with_extension("")
    }

    /// Each folder that has snapshots, apart from those of builds, hidden folders and other projects.
    pub(crate) fn folders(&self) -> BTreeSet<PathBuf> {
        let is_searched = |entry: &DirEntry| {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
            let is_apart = || {
                name.starts_with('.') && name != STAGING
                    || name == "node_modules"
                    || path == self.work
                    || ["CACHEDIR.TAG", ".git"].iter().any(|it| path.join(it).exists())
                    || path.join("Cargo.toml").exists() && workspace(path) != Some(&self.root)
            };
            entry.depth() == 0 || !entry.file_type().is_dir() || !is_apart()
        };
        let is_ours = |name: &str| name == STAGING || FileName::parse(name).is_some();
        let entries = WalkDir::new(&self.root).max_depth(MAX_DEPTH).min_depth(1).into_iter();
        (entries.filter_entry(is_searched).flatten())
            .filter(|it| it.file_name().to_str().is_some_and(is_ours))
            .filter_map(|it| it.path().parent().map(Path::to_owned))
            .collect()
    }
}

/// The root that cargo would find from `start`.
fn workspace(start: &Path) -> Option<&Path> {
    let package = start.ancestors().find(|it| it.join("Cargo.toml").is_file())?;
    let holds_it = |folder: &&Path| {
        let text = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        let manifest: toml::Table = text.trim_start_matches('\u{feff}').parse().unwrap_or_default();
        manifest.get("workspace").is_some_and(|workspace| {
            let lists = |key| {
                let paths =
                    workspace.get(key).and_then(toml::Value::as_array).into_iter().flatten();
                paths.filter_map(toml::Value::as_str).any(|it| package.starts_with(folder.join(it)))
            };
            !lists("exclude") || lists("members")
        })
    };
    package.ancestors().find(holds_it).or(Some(package))
}

/// `path` from the top of the file system, through any links, though its end may not exist yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let found = path.ancestors().find_map(|it| Some((it.canonicalize().ok()?, it)));
    let Some((real, existing)) = found else { return path };
    // Windows' verbatim form confuses git, and readers.
    let plain = real.to_str().and_then(|it| it.strip_prefix(r"\\?\"));
    let mut real = plain.filter(|it| !it.starts_with("UNC")).map_or(real.clone(), PathBuf::from);
    for part in path.components().skip(existing.components().count()) {
        match part {
            Component::ParentDir => _ = real.pop(),
            part => real.push(part),
        }
    }
    real
}
