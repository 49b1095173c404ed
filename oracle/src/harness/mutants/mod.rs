//! Measures the judge: alters the shaders in one place at a time, and sees what `verify` lets by.
//!
//! ```
//! use twinpass::harness::mutants::{Mutants, Options};
//! use twinpass::harness::{Leg, Settings, Target};
//!
//! let mut options = Options::default();
//! (options.count, options.only) = (2, vec!["tonemap".into()]);
//! let mutants = Mutants::draw(Settings::default(), &options)?;
//! let score = mutants.hunt([Target::open("cube")], &[Leg::Builtin], |_| {})?;
//! println!("{score}");
//! # Ok::<(), twinpass::Error>(())
//! ```

mod checks;
mod hunt;
mod reach;
mod sample;
mod score;
mod sites;
mod tokens;
mod trial;

use std::path::Path;

pub use score::{Cause, Fate, Kill, Progress, Score, Tally};
use serde::Serialize;
use twinpass_frame::passes::PASSES;
use twinpass_gpu::{Shaders, Shipped};

use super::{Settings, Target, write_atomically};
use crate::Error;

/// The built-in scenes that reach the most code for the least work. They are tried first.
const RICHEST: [&str; 7] =
    ["glassworks", "patterns", "puppet", "lamp-room", "materials", "troupe", "cubes-afar"];
/// Those that take the longest, which are left for the few mutants that get so far.
const LARGEST: [&str; 7] = ["patrol", "lights", "dogfight", "city", "sortie", "ships", "crowd"];

/// Which mutants to make.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many, each from another site. There are fewer if the sites run out.
    pub count: usize,
    /// The same seed draws the same mutants from the same shaders.
    pub seed: u64,
    /// If not empty, the files, lines, sites and mutants to draw from, such as `brdf.wgsl`,
    /// `brdf:20`, `brdf:20:26` or a whole [`Mutant::id`].
    pub only: Vec<String>,
    /// Which share of those to keep, from 1, and of how many.
    pub shard: [usize; 2],
}

impl Default for Options {
    fn default() -> Self {
        Self { count: 300, seed: 0, only: Vec::new(), shard: [1, 1] }
    }
}

/// Valid shaders that differ from the renderer's in one place.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mutant {
    /// Its file's stem, its line, its column and which of that site's changes it is: `brdf:20:26:1`.
    pub id: String,
    /// The path of its file.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// What it alters.
    pub kind: Kind,
    /// The text that it replaces.
    pub before: String,
    /// What it puts there.
    pub after: String,
    /// The line, unaltered.
    pub text: String,
    #[serde(skip)]
    stem: &'static str,
    #[serde(skip)]
    function: Option<String>,
    #[serde(skip)]
    edit: sites::Edit,
}

/// What a mutant alters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// An operator, a negation or a call of a built-in function.
    Operation,
    /// A literal, or one use of a named constant.
    Constant,
    /// One of `<`, `<=`, `>`, `>=`, `==` and `!=`.
    Comparison,
}

/// A sample of mutants.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Mutants {
    /// What it was drawn with.
    pub seed: u64,
    /// How many sites it was drawn from.
    pub sites: usize,
    /// How many changes were drawn and thrown away, since they weren't valid WGSL.
    pub invalid: usize,
    /// By file, line and column.
    pub mutants: Vec<Mutant>,
    #[serde(skip)]
    settings: Settings,
    #[serde(skip)]
    shaders: Shaders,
    /// Each pass's, unaltered.
    #[serde(skip)]
    modules: Vec<naga::Module>,
}

impl Mutants {
    /// Draws them from the shaders that `settings` name. It needs no adapter.
    ///
    /// # Errors
    /// If those shaders aren't valid, or `options` name no mutant.
    pub fn draw(settings: Settings, options: &Options) -> Result<Self, Error> {
        let refuse = |message: &str| Err(Error::Usage(message.into()));
        let [shard, shards] = options.shard;
        if settings.fault.is_some() {
            return refuse("a mutant is a fault of its own; leave out `--fault`");
        }
        if !(1..=shards).contains(&shard) {
            return refuse(&format!("there is no shard {shard} of {shards}; they count from 1"));
        }
        let shaders = match &settings.shaders {
            Some(folder) => Shaders::read(folder).map_err(Error::input)?,
            None => Shaders::default(),
        };
        let modules = PASSES.iter().map(|pass| shaders.compile(pass, &Shipped));
        let modules = modules.collect::<Result<Vec<_>, _>>().map_err(Error::input)?;
        let sample::Sample { mutants, sites, invalid } = sample::draw(&shaders, &modules, options)?;
        if mutants.is_empty() {
            return refuse(&format!(
                "no mutant was drawn; changes that aren't valid WGSL: {invalid}"
            ));
        }
        let mut mutants = Vec::from_iter(mutants.into_iter().skip(shard - 1).step_by(shards));
        mutants.sort_by_key(|it| (it.stem, it.line, it.column));
        Ok(Self { seed: options.seed, sites, invalid, mutants, settings, shaders, modules })
    }

    /// The name of every built-in scene, in the order that kills mutants soonest.
    pub fn scenes() -> Vec<&'static str> {
        let is_ordinary = |name: &&str| !RICHEST.contains(name) && !LARGEST.contains(name);
        let ordinary = Target::built_in().map(|(name, _)| name).filter(is_ordinary);
        RICHEST.into_iter().chain(ordinary).chain(LARGEST).collect()
    }

    /// Writes one of them into `folder`, as a copy of the shaders that `--shaders` can read.
    ///
    /// # Errors
    /// If a file can't be written, or `folder` is where the shaders came from.
    pub fn write(&self, mutant: &Mutant, folder: &Path) -> Result<(), Error> {
        let path = |stem| folder.join(stem).with_extension("wgsl");
        let [own, other] =
            [self.shaders.path(mutant.stem), path(mutant.stem)].map(std::fs::canonicalize);
        if own.is_ok_and(|own| other.is_ok_and(|other| own == other)) {
            return Err(Error::file(folder, "it holds the unaltered shaders; name another folder"));
        }
        let shaders = mutant.apply(&self.shaders);
        shaders.files().try_for_each(|(stem, text)| write_atomically(&path(stem), text.as_bytes()))
    }
}
