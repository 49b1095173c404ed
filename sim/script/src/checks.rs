//! `[checks]` and `[budgets]`: what a scene is held to.

use std::time::Duration;

use serde::Deserialize;
use twinpass_studio::document::{Document, Spanned};

use crate::Result;
use crate::values::{Milliseconds, Strength, Whole};

/// The most that one view may cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "Allowances")]
pub struct Budgets {
    /// Of the triangles that its camera draws.
    pub triangles: Option<u64>,
    /// Of draw calls, in all passes.
    pub draws: Option<u64>,
    /// Of the memory that its frame uses.
    pub memory_bytes: Option<u64>,
    /// Of the time that a frame of a flythrough takes.
    pub frame: Option<Duration>,
    /// The percentile of its frames that must keep to that.
    pub frame_percentile: Option<u8>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Allowances {
    triangles: Option<u64>,
    draws: Option<u64>,
    memory_mib: Option<Strength>,
    frame_ms: Option<Milliseconds>,
    frame_percentile: Option<Whole<1, 100>>,
}

impl From<Allowances> for Budgets {
    fn from(allowances: Allowances) -> Self {
        let Allowances { triangles, draws, memory_mib, frame_ms, frame_percentile } = allowances;
        let memory_bytes = memory_mib.map(|it| (it.0 * f64::from(1 << 20)) as u64);
        let frame = frame_ms.map(|it| Duration::from_nanos((it.0 * 1e6).round() as u64));
        let frame_percentile = frame_percentile.map(|it| it.0 as u8);
        Self { triangles, draws, memory_bytes, frame, frame_percentile }
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    only: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    require: Vec<Spanned<String>>,
    #[serde(default)]
    skip: Vec<Spanned<String>>,
}

impl Choice {
    /// The checks to run if not all, and those that must find something to examine.
    pub fn resolve(
        &self,
        known: &[&str],
        document: &Document,
    ) -> Result<(Option<Vec<String>>, Vec<String>)> {
        let asked = Vec::from_iter(self.only.iter().flatten().chain(&self.require));
        for name in asked.iter().copied().chain(&self.skip) {
            document.choose(name, "check", known)?;
        }
        if let Some(name) = self.skip.iter().find(|name| asked.contains(name)) {
            let problem = format!("`{name}` is both asked for and skipped; remove one");
            return Err(document.error_at(name.span(), problem));
        }
        let is_asked = |name: &str| asked.iter().any(|it| it.get_ref() == name);
        let runs = |name: &str| match self.only {
            Some(_) => is_asked(name),
            None => self.skip.iter().all(|it| it.get_ref() != name),
        };
        let those = |test: &dyn Fn(&str) -> bool| {
            known.iter().filter(|name| test(name)).map(|&name| name.into()).collect()
        };
        let chooses = self.only.is_some() || !self.skip.is_empty();
        Ok((chooses.then(|| those(&runs)), those(&is_asked)))
    }
}
