//! From where an assertion stands to its golden's name and files.

use std::path::Path;

use twinpass_store::{Golden, Header, Project, safe_name};

use super::Snapshot;
use crate::filing::test;

/// The most that [`safe_name`] gives, which leaves room for a folder in Windows' paths.
const MAX_STEM_BYTES: usize = 80;

/// Where an assertion stands.
pub struct Site {
    /// Its package's folder.
    pub package: &'static str,
    /// Its file, from the workspace's root.
    pub file: &'static str,
    /// Its module's path.
    pub module: &'static str,
    /// Makes insta's own assertion there.
    pub insta: fn(Snapshot),
}

/// One golden, and whose it is.
pub(super) struct Place {
    pub project: Project,
    pub golden: Golden,
    pub header: Header,
    /// What a report calls it.
    pub name: String,
}

impl Site {
    /// The place of the running test's next golden of this name.
    #[track_caller]
    pub(super) fn place(&self, name: Option<&str>) -> Place {
        let (settings, test) = (insta::Settings::clone_current(), test::current());
        assert!(
            test.is_some() || name.is_some(),
            "this thread is not a test's own, so its golden needs a name: assert_golden!(\"NAME\", …)"
        );
        let owner = match &test {
            Some(test) => format!("{}::{test}", self.module.split("::").next().unwrap_or_default()),
            None => self.module.into(),
        };
        let parts: Vec<_> =
            [Some(&*owner), name, settings.snapshot_suffix()].into_iter().flatten().collect();
        let mut stem = parts.iter().map(|it| safe_name(it)).collect::<Vec<_>>().join("-");
        if stem.len() > MAX_STEM_BYTES {
            stem = safe_name(&parts.join(" "));
        }
        let mut name = test::qualified(&parts.join(" "));
        // Other threads run in no fixed order, so there one name is one golden.
        if test.is_some() {
            (stem, name) = (test::numbered(stem, "-"), test::numbered(name, " "));
        }

        let project = test::project(Path::new(self.package));
        let source = project.root().join(self.file);
        let folder = source.with_file_name("").join(settings.snapshot_path());
        let header = Header {
            source: project.relative(&source).unwrap_or_else(|| self.file.into()),
            test: test.unwrap_or_default(),
        };
        Place { project, golden: Golden::at(folder.join(stem + ".snap")), header, name }
    }
}
