//! What a run can be asked to do differently.

use std::path::{Path, PathBuf};

use twinpass_raster::MAX_SIZE;

use super::{Fault, Look, Simd};
use crate::Error;

/// The size at which goldens are kept, unless a scene file gives its own.
pub(super) const GOLDEN_SIZE: [u32; 2] = [640, 360];

/// How to run. Threads come from the current rayon pool.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The driver for the pinned and shipped legs.
    pub adapter: Adapter,
    /// The width and height, each from 1 to 8192. By default, 640×360, or a scene file's or a
    /// benchmark's own.
    pub size: Option<[u32; 2]>,
    /// One of a target's views, counting from zero, in place of all of them.
    pub view: Option<usize>,
    /// The tick to draw, at 60 a second.
    pub tick: u64,
    /// Whether a played target's views are its own captures while `tick` is 0, as by default. At any
    /// other tick, or without this, they are its cameras at that tick.
    pub captures: bool,
    /// The clip that a target's animated models play, in place of their own.
    pub clip: Option<String>,
    /// Changes to how each target asks to be drawn. With any, no golden applies.
    pub look: Look,
    /// A file of baked light to draw each target with, in place of its own. No golden then applies.
    pub light: Option<PathBuf>,
    /// The instruction set of the reference and the built-in adapter.
    pub simd: Simd,
    /// A copy of `gpu/shaders` to use in place of the built-in one.
    pub shaders: Option<PathBuf>,
    /// A fault to plant.
    pub fault: Option<Fault>,
    /// The folder of the built-in scenes' goldens. By default, the checkout's.
    pub goldens: PathBuf,
    /// The files of those goldens, by name, for a program that carries its own. If there are any,
    /// they stand in for that folder, and no change to them is proposed.
    pub carried_goldens: &'static [(&'static str, &'static [u8])],
    /// Whether to hold the reference's attachments to the goldens and do nothing else: no check runs,
    /// nor any other leg, and no change is proposed.
    pub goldens_only: bool,
    /// The folder for the cache and for pictures of failures. By default, `target/twinpass`.
    pub work: PathBuf,
}

/// Which driver to use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Adapter {
    /// The best one present, if any.
    Best,
    /// The best one with this in its name, which must be present.
    Named(String),
    /// None: the legs that need one are skipped.
    None,
}

impl Default for Settings {
    fn default() -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let around = here.ancestors().find(is_checkout);
        // An installed program may still have the checkout that it was built from. One in cargo's
        // cache is not the user's to change.
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).parent().filter(is_checkout);
        let built_in = built_in.filter(|root| !root.join(".cargo-ok").exists());
        let relative = |root: &Path| root.strip_prefix(&here).unwrap_or(root).to_owned();
        Self {
            adapter: Adapter::Best,
            size: None,
            view: None,
            tick: 0,
            captures: true,
            clip: None,
            look: Look::default(),
            light: None,
            simd: Simd::best(),
            shaders: None,
            fault: None,
            goldens: relative(around.or(built_in).unwrap_or(&here)).join("goldens"),
            carried_goldens: &[],
            goldens_only: false,
            work: relative(around.unwrap_or(&here)).join("target").join("twinpass"),
        }
    }
}

fn is_checkout(folder: &&Path) -> bool {
    ["gpu/shaders", "xtask"].iter().all(|it| folder.join(it).is_dir())
}

impl Settings {
    /// Whether the folder of goldens is that of a checkout of Twinpass.
    pub fn has_checkout(&self) -> bool {
        self.goldens.parent().filter(is_checkout).is_some()
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        match self.size {
            Some([width, height])
                if ![width, height].iter().all(|it| (1..=MAX_SIZE).contains(it)) =>
            {
                Err(Error::Usage(format!(
                    "the size is {width}x{height}; each side must be from 1 to {MAX_SIZE}"
                )))
            }
            _ if !self.simd.is_available() => {
                Err(Error::Usage(format!("this CPU has no {}", self.simd)))
            }
            _ => Ok(()),
        }
    }

    /// Whether a run makes all that a golden records.
    pub(super) fn is_whole(&self) -> bool {
        self.view.is_none() && !self.goldens_only
    }

    /// The size of a picture that has none of its own.
    pub(super) fn size(&self) -> [u32; 2] {
        self.size.unwrap_or(GOLDEN_SIZE)
    }

    /// The tick that was asked for, in place of a target's own.
    pub(super) fn chosen_tick(&self) -> Option<u64> {
        (self.tick != 0 || !self.captures).then_some(self.tick)
    }

    /// The command that repeats a target or one view of it, ready to paste into a shell.
    pub(super) fn rerun(&self, target: &str, view: Option<usize>) -> String {
        self.command("verify", target, view)
    }

    /// The same for any command that takes a target.
    pub(super) fn command(&self, verb: &str, target: &str, view: Option<usize>) -> String {
        self.repeat(format!("{} {verb} {}", program(), target_word(target)), view)
    }

    /// `command`, with each option that these settings need.
    pub(super) fn repeat(&self, mut command: String, view: Option<usize>) -> String {
        let (usual, text) = (Self::default(), |path: &Path| path.to_string_lossy().into_owned());
        let options = [
            (" --view", view.map(|view| view.to_string())),
            (" --tick", self.chosen_tick().map(|tick| tick.to_string())),
            (" --clip", self.clip.clone()),
            (" --size", self.size.map(|[width, height]| format!("{width}x{height}"))),
            (" --simd", (self.simd != usual.simd).then(|| self.simd.to_string())),
            (" --light", self.light.as_deref().map(text)),
            (" --shaders", self.shaders.as_deref().map(text)),
            (" --goldens", (self.goldens != usual.goldens).then(|| text(&self.goldens))),
            (" --fault", self.fault.map(|fault| fault.to_string())),
            (
                " --adapter",
                match &self.adapter {
                    Adapter::Best => None,
                    Adapter::Named(part) => Some(part.clone()),
                    Adapter::None => Some("none".into()),
                },
            ),
        ];
        for (flag, value) in options.into_iter().chain(self.look.flags()) {
            let Some(value) = value else { continue };
            command += &format!("{flag} {}", shell_word(&value));
        }
        command
    }
}

/// How the command line was started, for a command that the user is to run next.
pub(super) fn program() -> &'static str {
    let through_cargo = std::env::var_os("CARGO_PKG_NAME")
        .is_some_and(|it| it.to_string_lossy().starts_with("twinpass"));
    if through_cargo { "cargo xtask" } else { "twinpass" }
}

/// A target's name as one word of a command, which is not taken for an option.
pub(super) fn target_word(target: &str) -> String {
    shell_word(&if target.starts_with('-') { format!("./{target}") } else { target.into() })
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|it| it.is_ascii_alphanumeric() || "-_./".contains(it));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
