//! Draws mutants from the sites, so that each site is as likely as any other.

use naga::TypeInner;
use twinpass_frame::passes::{PASSES, Pass};
use twinpass_gpu::{Shaders, Shipped};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::sites::{self, Edit, Names, Site};
use super::{Mutant, Options};
use crate::Error;
use crate::harness::no_such;

/// What was drawn, and from how much.
pub(super) struct Sample {
    pub mutants: Vec<Mutant>,
    pub sites: usize,
    pub invalid: usize,
}

/// Takes sites in the order of their hashes, and from each the first valid mutant in such an order.
/// So a larger count only adds to a sample, and an edit to one file leaves the others' draws alone.
pub(super) fn draw(
    shaders: &Shaders,
    modules: &[naga::Module],
    options: &Options,
) -> Result<Sample, Error> {
    let names = names(modules);
    // Only a check runs the stand-in for double-floats, and on one leg.
    let is_drawn =
        |stem: &str| PASSES.iter().any(|it| it.stem == stem || it.libraries.contains(&stem));
    let mut sites: Vec<_> = (shaders.files().filter(|(stem, _)| is_drawn(stem)))
        .flat_map(|(stem, source)| {
            sites::sites(source, &names)
                .into_iter()
                .map(move |site| mutants(shaders, stem, source, &site))
        })
        .collect();
    narrow(&mut sites, shaders, &options.only)?;

    let lot = |text: &str| xxh3_64_with_seed(text.as_bytes(), options.seed);
    sites.sort_by_cached_key(|it| lot(it[0].id.rsplit_once(':').unwrap_or_default().0));
    let mut sample = Sample { mutants: Vec::new(), sites: sites.len(), invalid: 0 };
    for mut site in sites {
        if sample.mutants.len() == options.count {
            break;
        }
        site.sort_by_cached_key(|it| lot(&it.id));
        let valid = site.iter().position(|it| it.is_valid(shaders));
        sample.invalid += valid.unwrap_or(site.len());
        sample.mutants.extend(valid.map(|place| site.swap_remove(place)));
    }
    Ok(sample)
}

impl Mutant {
    /// `shaders`, with its one change.
    pub(super) fn apply(&self, shaders: &Shaders) -> Shaders {
        let mut shaders = shaders.clone();
        if let Some(source) = shaders.file_mut(self.stem) {
            source.replace_range(self.edit.range.clone(), &self.edit.text);
        }
        shaders
    }

    /// Whether its file is part of this pass's module.
    pub(super) fn is_in(&self, pass: &Pass) -> bool {
        pass.stem == self.stem || pass.libraries.contains(&self.stem)
    }

    fn is_valid(&self, shaders: &Shaders) -> bool {
        let shaders = self.apply(shaders);
        PASSES.iter().filter(|it| self.is_in(it)).all(|it| shaders.compile(it, &Shipped).is_ok())
    }
}

fn names(modules: &[naga::Module]) -> Names {
    let mut names = Names::new();
    for module in modules {
        let constants = module.constants.iter().map(|(_, it)| (&it.name, it.ty, false));
        let overrides = module.overrides.iter().map(|(_, it)| (&it.name, it.ty, true));
        for (name, ty, is_override) in constants.chain(overrides) {
            if let (Some(name), TypeInner::Scalar(scalar)) = (name, &module.types[ty].inner) {
                names.insert(name.clone(), (scalar.kind, is_override));
            }
        }
    }
    names
}

fn mutants(shaders: &Shaders, stem: &'static str, source: &str, site: &Site) -> Vec<Mutant> {
    let line_start = source[..site.start].rfind('\n').map_or(0, |it| it + 1);
    let line = source[..line_start].matches('\n').count() + 1;
    let column = source[line_start..site.start].chars().count() + 1;
    let on_one_line = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let mutant = |(edit, number): (&Edit, usize)| Mutant {
        id: format!("{stem}:{line}:{column}:{number}"),
        file: shaders.path(stem).display().to_string(),
        line,
        column,
        kind: site.kind,
        before: on_one_line(&source[edit.range.clone()]),
        after: on_one_line(&edit.text),
        text: source[line_start..].lines().next().unwrap_or_default().trim().into(),
        stem,
        function: site.function.clone(),
        edit: edit.clone(),
    };
    site.edits.iter().zip(1..).map(mutant).collect()
}

/// Keeps the mutants whose ids begin with any of `only`, if there are any of those.
fn narrow(sites: &mut Vec<Vec<Mutant>>, shaders: &Shaders, only: &[String]) -> Result<(), Error> {
    let stems = Vec::from_iter(shaders.files().map(|(stem, _)| stem));
    let mut prefixes = Vec::new();
    for text in only {
        let name = text.rsplit(['/', '\\']).next().unwrap_or_default().trim();
        let prefix = name.to_lowercase().replace(".wgsl", "") + ":";
        let stem = prefix.split(':').next().unwrap_or_default();
        if !stems.contains(&stem) {
            return Err(Error::Usage(no_such("shader", stem, &stems)));
        }
        if !sites.iter().flatten().any(|it| it.is_under(&prefix)) {
            return Err(Error::Usage(format!(
                "there is no mutant at `{text}`; `--list --only {stem}` shows that file's"
            )));
        }
        prefixes.push(prefix);
    }
    if !prefixes.is_empty() {
        sites.retain_mut(|site| {
            site.retain(|mutant| prefixes.iter().any(|it| mutant.is_under(it)));
            !site.is_empty()
        });
    }
    Ok(())
}

impl Mutant {
    /// `prefix` ends in a colon.
    fn is_under(&self, prefix: &str) -> bool {
        self.id.starts_with(prefix) || Some(&*self.id) == prefix.strip_suffix(':')
    }
}
