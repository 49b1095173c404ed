//! A twin's attachments beside the pass's own.

use std::fmt;

use twinpass_device::tape;
use twinpass_picture::Picture;
use twinpass_store::{Entry, Failure};

use crate::capture::{self, Pass};
use crate::texels::Origin;
use crate::{Texels, filing};

/// What a twin drew, and whether the WGSL drew the same.
#[derive(Clone, Debug)]
#[must_use = "a twin fails a test only through `assert`"]
pub struct Comparison {
    pass: String,
    pairs: Vec<Pair>,
}

#[derive(Clone, Debug)]
struct Pair {
    name: String,
    twin: Picture,
    wgsl: Picture,
}

impl Comparison {
    pub(super) fn new(pass: &Pass, drawn: &[tape::Output]) -> Self {
        let pair = |wgsl: &tape::Output| {
            let twin = capture::picture(drawn.iter().find(|it| it.place == wgsl.place)?);
            Some(Pair { name: wgsl.name.clone(), twin, wgsl: capture::picture(wgsl) })
        };
        let pairs = pass.frozen.outputs.iter().filter_map(pair).collect();
        Self { pass: pass.name().into(), pairs }
    }

    /// Whether every bit is the same.
    pub fn holds(&self) -> bool {
        self.pairs.iter().all(|pair| pair.twin == pair.wgsl)
    }

    /// What the twin drew, under the names of the [pass's outputs](Pass::outputs).
    pub fn outputs(&self) -> impl Iterator<Item = (&str, Texels)> {
        self.pairs.iter().map(|Pair { name, twin, .. }| {
            (name.as_str(), Texels::new(twin.clone(), Origin::Exact).labelled(&self.pass, name))
        })
    }

    /// Fails the test if any bit differs, and shows both in the report.
    #[track_caller]
    pub fn assert(&self) {
        let first = self.pairs.iter().position(|pair| pair.twin != pair.wgsl);
        let attachment = |Pair { name, twin, wgsl }: &Pair| {
            filing::attachment(&self.pass, name, "twin", Some(twin), wgsl)
        };
        let entry = first.map(|_| {
            let details = self.to_string();
            let headline = details.lines().next().unwrap_or_default().into();
            Entry {
                failure: Some(Failure { headline, details, first, rerun: None }),
                attachments: self.pairs.iter().map(attachment).collect(),
                ..Entry::default()
            }
        });
        filing::conclude(&filing::name(&format!("twin of {}", self.pass)), entry);
    }
}

impl fmt::Display for Comparison {
    /// Each attachment that differs, with its first such texel. The twin's is the expected one.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.holds() { "equals" } else { "differs from" };
        write!(f, "the pass `{}` {verb} its twin", self.pass)?;
        for Pair { name, twin, wgsl } in &self.pairs {
            if let differing @ [first, ..] = &twin.differences(wgsl)[..] {
                write!(f, "\n  {name}: {} of {} texels differ", differing.len(), twin.len())?;
                write!(f, "\n    first at {}", filing::difference(twin, wgsl, *first))?;
            }
        }
        Ok(())
    }
}
