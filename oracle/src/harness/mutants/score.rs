//! What became of each mutant, as data and as text.

use std::fmt;

use serde::Serialize;

use super::{Mutant, Mutants};
use crate::harness::Leg;

/// The result of a hunt.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The driver of the shipped leg, if that ran.
    pub adapter: Option<String>,
    /// One for each leg that ran.
    pub legs: Vec<Tally>,
    /// One for each mutant, in order.
    pub mutants: Vec<Fate>,
}

/// How many mutants one leg has killed.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The leg.
    pub leg: Leg,
    /// How many it has killed.
    pub killed: usize,
    /// How many of those stopped an adapter, and so were never judged.
    pub stopped: usize,
    /// How many there are.
    pub mutants: usize,
}

/// What became of one mutant.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fate {
    /// The mutant.
    #[serde(flatten)]
    pub mutant: Mutant,
    /// The first failure on each leg that had one.
    pub kills: Vec<Kill>,
    /// The legs that had none.
    pub survives: Vec<Leg>,
    /// The command that tries it again by itself.
    pub rerun: String,
}

/// A view that fails with a mutant, and holds without it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Kill {
    /// The leg that fails.
    pub leg: Leg,
    /// The target's name.
    pub target: String,
    /// The view, from zero.
    pub view: usize,
    /// How it fails.
    pub cause: Cause,
}

/// How a view fails.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cause {
    /// A texel differs from the reference's, and no rule explains that.
    Texel {
        /// The pass that wrote it.
        pass: &'static str,
        /// Its attachment.
        attachment: &'static str,
        /// Its column and row.
        pixel: [u32; 2],
    },
    /// The check of this name is broken.
    Check(&'static str),
    /// An adapter gave up, as at an endless loop, with this message.
    Stopped(String),
}

/// How far a hunt has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The target that is being drawn.
    pub target: &'a str,
    /// Its view, from zero.
    pub view: usize,
    /// How many mutants have been tried on that view.
    pub tried: usize,
    /// How many are to be: those still alive that its passes can reach.
    pub to_try: usize,
    /// The kills so far.
    pub legs: &'a [Tally],
}

impl Tally {
    /// The share that it has killed, from 0 to 100. Of no mutants, none survives.
    pub fn percent(&self) -> f64 {
        if self.mutants == 0 { 100.0 } else { 100.0 * self.killed as f64 / self.mutants as f64 }
    }
}

impl fmt::Display for Mutants {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, sites, invalid, mutants, .. } = self;
        write!(f, "mutants: {} from {sites} sites, with seed {seed}", mutants.len())?;
        write!(f, "; not valid WGSL, and not counted: {invalid}")
    }
}

impl fmt::Display for Mutant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, before, after, .. } = self;
        match &**after {
            "" => write!(f, "{file}:{line}:{column}: `{before}` left out"),
            _ => write!(f, "{file}:{line}:{column}: `{before}` to `{after}`"),
        }
    }
}

impl fmt::Display for Score {
    /// Each survivor, or the one mutant whatever its fate; then each leg's tally.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown =
            self.mutants.iter().filter(|it| !it.survives.is_empty() || self.mutants.len() == 1);
        for Fate { mutant, kills, survives, rerun } in shown {
            writeln!(f, "{mutant}\n    {}", mutant.text)?;
            kills.iter().try_for_each(|kill| writeln!(f, "  {kill}"))?;
            if !survives.is_empty() {
                let legs = Vec::from_iter(survives.iter().map(|leg| leg.name()));
                writeln!(f, "  SURVIVES {}: {rerun}", legs.join(" and "))?;
            }
        }
        self.legs.iter().try_for_each(|tally| writeln!(f, "{tally}"))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { leg, killed, stopped, mutants } = self;
        // Rounded down, so that a figure which fails `--min` never looks as if it met it.
        let percent = (self.percent() * 10.0).floor() / 10.0;
        write!(f, "{leg}: {killed} of {mutants} killed ({percent:.1}%)")?;
        match stopped {
            0 => Ok(()),
            _ => write!(f, ", {stopped} of them by stopping an adapter"),
        }
    }
}

impl fmt::Display for Kill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "killed on {} by {}, view {}: {}", self.leg, self.target, self.view, self.cause)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Texel { pass, attachment, pixel: [x, y] } => {
                write!(f, "{pass}.{attachment} is wrong at ({x}, {y})")
            }
            Self::Check(name) => write!(f, "{name} is broken"),
            Self::Stopped(message) => f.write_str(message.lines().next().unwrap_or_default()),
        }
    }
}
