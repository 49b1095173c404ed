//! Which test is running, by names that are the same under `cargo test` and nextest.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use twinpass_store::Project;

/// A name for something that this test asserts, which nothing else in the project has.
pub(crate) fn name(what: &str) -> String {
    let test = current().unwrap_or_else(|| "?".into());
    numbered(format!("{} {what}", qualified(&format!("{}::{test}", binary()))), " ")
}

/// The running test's path in its binary, an rstest's case included. libtest names the thread so.
pub(crate) fn current() -> Option<String> {
    let is_path = |name: &str| name.chars().all(|it| it.is_alphanumeric() || "_:#".contains(it));
    std::thread::current().name().filter(|&name| name != "main" && is_path(name)).map(Into::into)
}

/// `name` the first time that this process asks, and after that with 2, 3 and so on.
pub(crate) fn numbered(name: String, separator: &str) -> String {
    static TAKEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut candidate = name.clone();
    for number in 2.. {
        if taken.insert(candidate.clone()) {
            break;
        }
        candidate = format!("{name}{separator}{number}");
    }
    candidate
}

/// `name` after its package's folder, since two members of a workspace may have the same tests.
pub(crate) fn qualified(name: &str) -> String {
    let package = package();
    let folder = package.strip_prefix(project(&package).root()).unwrap_or(Path::new(""));
    folder.iter().map(|part| format!("{}/", part.display())).chain([name.into()]).collect()
}

/// The project that holds this package, unless insta's own variable names another.
pub(crate) fn project(package: &Path) -> Project {
    match std::env::var_os("INSTA_WORKSPACE_ROOT") {
        Some(root) => Project::at(Path::new(&root)),
        None => Project::find(package),
    }
}

/// The folder of the package under test. Both runners set the variable, and start there too.
pub(super) fn package() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| ".".into(), PathBuf::from)
}

/// The test binary's name, without the hash that cargo adds.
pub(crate) fn binary() -> String {
    let path = std::env::current_exe().unwrap_or_default();
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    name.rsplit_once('-').map_or(&*name, |(name, _)| name).into()
}
