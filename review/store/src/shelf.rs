//! Which files of a folder make up which golden, whether the folder is on disk or in a commit.

use std::collections::BTreeSet;

use twinpass_picture::FileError;

use crate::contents::Files;
use crate::names::{FINAL, FileName, PART};
use crate::snapshot::{Kind, Snapshot};

/// The snapshots' files in one folder.
pub(crate) trait Shelf {
    /// Their names, each of which is a [`FileName`].
    fn names(&self) -> &BTreeSet<String>;

    /// The bytes of one of those.
    fn load(&self, name: &str) -> Result<Vec<u8>, FileError>;

    /// The text of the file `name`, if it can be read.
    fn text(&self, name: &str) -> Option<Snapshot> {
        let bytes = self.names().contains(name).then(|| self.load(name).ok())??;
        Some(Snapshot::new(&bytes))
    }

    /// Whose `snapshot` is. What is pending speaks for one that is new or damaged.
    fn kind(&self, snapshot: &str) -> Kind {
        let name = FileName::text(snapshot);
        let texts = [name.accepted(), name.pending()].into_iter().filter_map(|it| self.text(&it));
        texts.map(|it| it.kind()).find(|it| *it != Kind::Unknown).unwrap_or(Kind::Unknown)
    }

    /// The stem of the golden that `snapshot` is part of. A name alone never decides, since anyone
    /// may keep insta snapshots in the same folder.
    fn owner<'a>(&self, snapshot: &'a str) -> Option<&'a str> {
        let capture = snapshot.split_once(PART).map(|(stem, _)| stem);
        let scene = || snapshot.strip_suffix(FINAL).filter(|it| self.kind(it) == Kind::Scene);
        match self.kind(snapshot) {
            Kind::Scene | Kind::Lock => Some(snapshot),
            Kind::Test => capture.or(Some(snapshot)),
            Kind::Foreign => scene(),
            Kind::Unknown => scene().or(capture.filter(|it| self.kind(it) == Kind::Test)),
        }
    }

    /// The stems of the goldens that have a file which is `wanted`.
    fn stems(&self, wanted: &dyn Fn(&str, FileName) -> bool) -> BTreeSet<&str> {
        let chosen = |name| FileName::parse(name).filter(|it| wanted(name, *it));
        let snapshots: BTreeSet<_> =
            self.names().iter().filter_map(|name| Some(chosen(name)?.snapshot)).collect();
        snapshots.into_iter().filter_map(|it| self.owner(it)).collect()
    }

    /// The files of the golden called `stem`, accepted and pending.
    fn owned(&self, stem: &str) -> Vec<FileName<'_>> {
        let alike = self.names().range(stem.to_owned()..).take_while(|it| it.starts_with(stem));
        let is_owned = |snapshot: &str| match snapshot.strip_prefix(stem) {
            Some("") => true,
            Some(rest) if rest == FINAL || rest.starts_with(PART) => {
                self.owner(snapshot) == Some(stem)
            }
            _ => false,
        };
        alike.filter_map(|it| FileName::parse(it)).filter(|it| is_owned(it.snapshot)).collect()
    }

    /// The golden as it was last accepted.
    fn stored(&self, stem: &str) -> Result<Files, FileError> {
        let names = self.owned(stem).into_iter().filter(|it| !it.is_pending);
        let files = names.map(FileName::accepted).map(|name| Ok((name.clone(), self.load(&name)?)));
        files.collect::<Result<_, _>>().map(Files)
    }

    /// The whole golden that its pending files would make of it, if it has any.
    fn proposed(&self, stem: &str) -> Result<Option<Files>, FileError> {
        let pending: Vec<_> = self.owned(stem).into_iter().filter(|it| it.is_pending).collect();
        if pending.is_empty() {
            return Ok(None);
        }
        let mut files = self.stored(stem)?;
        for name in pending {
            let mut bytes = self.load(&name.pending())?;
            if name.extension.is_none() {
                bytes = Snapshot::new(&bytes).without_its_line_number();
            }
            files.0.insert(name.accepted(), bytes);
        }
        Ok(Some(files.pruned(stem)))
    }
}
