//! How a replay finds its target again: a file by the way there from the replay, so that the two
//! can be moved together.

use std::path::{Component, Path, PathBuf};

use twinpass_world::replay::Source;

use crate::Error;
use crate::harness::Target;

/// What a replay that is written to `file` says of `target`.
pub(super) fn of(target: &Target, file: &Path) -> Result<Source, Error> {
    if target.is_built_in {
        return Ok(Source::BuiltIn(target.name().into()));
    }
    let path = Path::new(target.name());
    let to = in_real_folder(path);
    let way = way(real(file).parent().unwrap_or(file), &to).filter(|_| to.exists());
    way.map(Source::File)
        .ok_or_else(|| Error::file(path, "a replay can only name a file whose path is Unicode"))
}

/// Opens what the replay at `file` names.
pub(super) fn open(source: &Source, file: &Path) -> Result<Target, Error> {
    let missing = |name: &str| {
        let mend = "put it back, or give its place with --target";
        Error::file(file, format!("it was recorded from `{name}`, which isn't there; {mend}"))
    };
    match source {
        Source::BuiltIn(name) if Target::built_in().any(|it| it.0 == name) => Target::open(name),
        Source::BuiltIn(name) => Err(missing(name)),
        Source::File(way) => {
            let path = in_real_folder(&real(file).with_file_name(way));
            // The dot keeps a file from being taken for the built-in scene of its name.
            let short = path.strip_prefix(real(".".as_ref())).map(|it| Path::new(".").join(it));
            let path = short.unwrap_or(path);
            if path.is_file() { Target::open(path) } else { Err(missing(&path.to_string_lossy())) }
        }
    }
}

/// A target keeps its own name, even if that is a link, since its models are found from there.
fn in_real_folder(path: &Path) -> PathBuf {
    real(path.parent().unwrap_or(path)).join(path.file_name().unwrap_or_default())
}

/// `path` from the root, through no links. Its last components need not exist yet.
fn real(path: &Path) -> PathBuf {
    let mut real = std::env::current_dir().unwrap_or_default();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real.canonicalize().unwrap_or(real)
}

/// From one real path to another. Between drives there is no way but the whole of the second.
fn way(from: &Path, to: &Path) -> Option<String> {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return to.to_str().map(Into::into);
    }
    let up = from.components().skip(shared).map(|_| Some(".."));
    let down = to.components().skip(shared).map(|it| it.as_os_str().to_str());
    Some(up.chain(down).collect::<Option<Vec<_>>>()?.join("/"))
}
