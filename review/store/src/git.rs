//! What git knows of a project's goldens: how a branch has changed them, and which are unmerged.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use twinpass_picture::FileError;

use crate::compare::compare;
use crate::folder::{Folder, limit_mib};
use crate::names::FileName;
use crate::project::Project;
use crate::run::Run;
use crate::shelf::Shelf;
use crate::snapshot::is_lfs_pointer;

impl Project {
    /// Each golden that was added, changed or removed since this branch left `revision`, committed
    /// or not. Those that `revision` itself has changed since then are left out.
    pub fn changes_since(&self, revision: &str) -> Result<Run, FileError> {
        let fail = |cause: String| FileError::new(self.root(), cause);
        let base = self.merge_base(revision).map_err(fail)?;
        let list = |arguments: &[&str]| self.git(arguments).map(|it| by_folder(&it)).map_err(fail);
        let mut changed =
            list(&["diff", "--name-only", "--no-renames", "--relative", "-z", &base, "--"])?;
        for (folder, names) in list(&["ls-files", "--others", "--exclude-standard", "-z"])? {
            changed.entry(folder).or_default().extend(names);
        }
        let mut at_base = list(&["ls-tree", "-r", "--name-only", "-z", &base])?;
        let objects = RefCell::new(Objects::open(self).map_err(|it| fail(cannot_run(&it)))?);

        let mut entries = Vec::new();
        for (folder, changed) in changed {
            let names = at_base.remove(&folder).unwrap_or_default();
            let prefix = format!("{base}:./{folder}");
            let old = Committed { project: self, objects: &objects, prefix, names };
            let new = Folder::read(&self.root().join(&folder))?;
            let is_changed = |name: &str, _: FileName| changed.contains(name);
            for stem in old.stems(&is_changed).union(&new.stems(&is_changed)) {
                let name = format!("{folder}{stem}.snap");
                entries.push(compare(&name, stem, &old.stored(stem)?, &new.stored(stem)?));
            }
        }
        entries.retain(|it| it.failure.is_some());
        Ok(Run { entries, ..Run::default() })
    }

    /// The snapshots' files that a merge has left for the user to resolve.
    pub(crate) fn unmerged(&self) -> BTreeSet<PathBuf> {
        let paths = self.git(&["diff", "--name-only", "--diff-filter=U", "--relative", "-z"]);
        let paths = paths.unwrap_or_default();
        String::from_utf8_lossy(&paths)
            .split_terminator('\0')
            .map(|it| self.root().join(it))
            .collect()
    }

    fn merge_base(&self, revision: &str) -> Result<String, String> {
        let line = |arguments: &[&str]| {
            self.git(arguments).map(|it| String::from_utf8_lossy(&it).trim().to_owned())
        };
        let hint = match &*line(&["rev-parse", "--is-shallow-repository"])? {
            "true" => {
                ". This clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
            }
            _ => "",
        };
        let commit = format!("{revision}^{{commit}}");
        let commit = line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])
            .map_err(|_| format!("git knows no revision `{revision}`{hint}"))?;
        line(&["merge-base", &commit, "HEAD"])
            .map_err(|_| format!("`{revision}` and HEAD have no commit in common{hint}"))
    }

    /// What git prints, or why it failed.
    fn git(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        let output = self.git_command(arguments).output().map_err(|it| cannot_run(&it))?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(format!("git says: {}", String::from_utf8_lossy(&output.stderr).trim()))
        }
    }

    fn git_command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.arg("--no-optional-locks").args(arguments).current_dir(self.root());
        command
    }
}

fn cannot_run(cause: &io::Error) -> String {
    format!("cannot run git: {cause}")
}

/// The accepted snapshots' files in a list from git. A folder ends in `/`, unless it is the root.
fn by_folder(paths: &[u8]) -> BTreeMap<String, BTreeSet<String>> {
    let mut folders = BTreeMap::<_, BTreeSet<_>>::new();
    // `git cat-file --batch` takes a name to a line.
    for path in String::from_utf8_lossy(paths).split('\0').filter(|it| !it.contains('\n')) {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |it| it + 1));
        if FileName::parse(name).is_some_and(|it| !it.is_pending) {
            folders.entry(folder.into()).or_default().insert(name.into());
        }
    }
    folders
}

/// One folder of a commit.
struct Committed<'a> {
    project: &'a Project,
    objects: &'a RefCell<Objects>,
    /// With a file's name after it, this names the file to git.
    prefix: String,
    names: BTreeSet<String>,
}

impl Shelf for Committed<'_> {
    fn names(&self) -> &BTreeSet<String> {
        &self.names
    }

    fn load(&self, name: &str) -> Result<Vec<u8>, FileError> {
        let object = format!("{}{name}", self.prefix);
        let bytes = self.objects.borrow_mut().read(&object, limit_mib(name));
        let bytes = bytes.map_err(|cause| FileError::new(Path::new(&object), cause))?;
        let fetched = || self.project.git(&["cat-file", "--filters", &object]).ok();
        Ok(is_lfs_pointer(&bytes).then(fetched).flatten().unwrap_or(bytes))
    }
}

/// One `git cat-file`, which serves every file.
struct Objects {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    fn open(project: &Project) -> io::Result<Self> {
        let mut command = project.git_command(&["cat-file", "--batch"]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().expect("it was piped"));
        Ok(Self { process, answers })
    }

    fn read(&mut self, object: &str, limit_mib: u64) -> io::Result<Vec<u8>> {
        let questions = self.process.stdin.as_mut().expect("it was piped");
        questions.write_all(format!("{object}\n").as_bytes())?;
        // The answer is `HASH blob SIZE`, the bytes and a line feed.
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        let size = line.trim_end().rsplit(' ').next().and_then(|it| it.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other("git cannot read it"))?;
        if size > limit_mib << 20 {
            io::copy(&mut self.answers.by_ref().take(size + 1), &mut io::sink())?;
            return Err(io::Error::other(format!("it is above the limit of {limit_mib} MiB")));
        }
        let mut bytes = vec![0; size as usize + 1];
        self.answers.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.process.wait();
    }
}
