//! Lists the built-in scenes' goldens, so that an installed program carries them.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    // `goldens` is a link, which `cargo package` follows. Git on Windows may leave it as a file.
    let folder = if Path::new("goldens").is_dir() { "goldens" } else { "../goldens" };
    println!("cargo::rerun-if-changed={folder}");

    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().display().to_string()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| name.ends_with(".snap") || name.ends_with(".snap.png"));
    names.sort();
    let file = |name: &String| {
        let path = variable("CARGO_MANIFEST_DIR").join(folder).join(name);
        format!("({name:?}, include_bytes!({path:?})),\n")
    };
    let files: String = names.iter().map(file).collect();
    fs::write(variable("OUT_DIR").join("goldens.rs"), format!("&[\n{files}]"))
}
