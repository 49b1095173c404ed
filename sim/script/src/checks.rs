//! `[checks]` and `[budgets]`: what a scene is held to.

use serde::Deserialize;
use twinpass_studio::document::{Document, Spanned};

use crate::Result;
use crate::values::Strength;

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
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Allowances {
    triangles: Option<u64>,
    draws: Option<u64>,
    memory_mib: Option<Strength>,
}

impl From<Allowances> for Budgets {
    fn from(Allowances { triangles, draws, memory_mib }: Allowances) -> Self {
        let memory_bytes = memory_mib.map(|it| (it.0 * f64::from(1 << 20)) as u64);
        Self { triangles, draws, memory_bytes }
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
