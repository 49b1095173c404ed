//! The command as a user meets it: its exit status, its words and its files.

mod accept;
mod animation;
mod audit;
mod bake;
mod bake_light;
mod ci;
mod dumps;
mod explain;
mod flythrough;
mod galaxy;
mod goldens;
#[cfg(target_os = "linux")]
mod limits;
mod memory;
#[cfg(target_os = "linux")]
mod mishaps;
mod mutants;
mod played;
mod replay;
mod scenes;
mod ship;
mod usage;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_twinpass");

/// An empty folder to run in, on a machine that has no driver and is not CI.
struct Sandbox(TempDir);

struct Outcome {
    status: i32,
    /// Standard output, then standard error.
    text: String,
}

impl Sandbox {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Copies the files of a folder of the checkout.
    fn copy(&self, folder: &str, name: &str) {
        std::fs::create_dir(self.path(name)).unwrap();
        for entry in
            Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).read_dir().unwrap()
        {
            let entry = entry.unwrap();
            std::fs::copy(entry.path(), self.path(name).join(entry.file_name())).unwrap();
        }
    }

    fn edit(&self, name: &str, edit: impl FnOnce(String) -> String) {
        std::fs::write(self.path(name), edit(std::fs::read_to_string(self.path(name)).unwrap()))
            .unwrap();
    }

    /// `line` is split at spaces. Words before the first that has no `=` set variables.
    fn run(&self, line: &str) -> Outcome {
        self.start(Command::new(PROGRAM), line)
    }

    /// The same, from a shell's `script` that ends by running `"$@"`.
    #[cfg(target_os = "linux")]
    fn run_under(&self, script: &str, line: &str) -> Outcome {
        let mut shell = Command::new("bash");
        shell.args(["-c", script, "bash", PROGRAM]);
        self.start(shell, line)
    }

    fn start(&self, mut command: Command, line: &str) -> Outcome {
        let mut words = line.split(' ').peekable();
        command.current_dir(self.0.path()).env_remove("CI").env_remove("INSTA_UPDATE");
        command.env_remove("GITHUB_STEP_SUMMARY").env_remove("CARGO_TARGET_DIR");
        while let Some((key, value)) =
            words.next_if(|word| word.contains('=')).and_then(|it| it.split_once('='))
        {
            command.env(key, value);
        }
        command.args(words);
        if !line.contains("--adapter") {
            command.args(["--adapter", "none"]);
        }
        let output = command.output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let killed = || panic!("{}: {text}", output.status);
        Outcome { status: output.status.code().unwrap_or_else(killed), text }
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.path(name)).unwrap()).unwrap()
    }
}

impl Outcome {
    #[track_caller]
    fn expect(&self, status: i32, phrases: &[&str]) {
        let missing = phrases.iter().find(|phrase| !self.text.contains(**phrase));
        assert_eq!((self.status, missing), (status, None), "{}", self.text);
    }
}
