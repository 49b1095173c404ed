//! An audit in words.

use std::fmt::{self, Display, Formatter};

use super::assets::{Entry, User};
use super::collision::{Collision, State};
use super::density::{Densities, Outlier};
use super::inventory::Kind;
use super::merging::Candidate;
use super::scales::Stretched;
use super::{AssetUse, Audit};

/// How many lines of a list are printed, and how many names on one line, unless all are asked for.
const HEAD: (usize, usize) = (8, 4);

impl Display for Audit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { name, non_uniform_scales: scales, merge_candidates: candidates, .. } = self;
        let (instances, verdict) =
            (count(self.instances, "instance"), if self.ok { "ok" } else { "FAILED" });
        writeln!(f, "{name}: {verdict} ({instances}, {})", count(self.triangles, "triangle"))?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "  warning: {warning}"))?;

        match scales.iter().map(|it| it.instances).sum() {
            0 => writeln!(f, "  non-uniform scales: none")?,
            all => writeln!(f, "  non-uniform scales: {}", count(all, "instance"))?,
        }
        list(f, scales)?;

        match &self.texel_density {
            None => writeln!(f, "  texel density: no texture is spread over a surface")?,
            Some(Densities { surfaces, median_texels_per_m, outliers }) => {
                let (median, surfaces) =
                    (figure(*median_texels_per_m), count(*surfaces, "surface"));
                let found = count(outliers.len(), "outlier");
                writeln!(
                    f,
                    "  texel density: a median of {median} a metre on {surfaces}; {found}"
                )?;
                list(f, outliers)?;
            }
        }

        match candidates.iter().map(|it| it.meshes.len() - 1).sum::<usize>() {
            0 => writeln!(f, "  merging: no candidates")?,
            draws => {
                let (found, draws) = (count(candidates.len(), "candidate"), count(draws, "draw"));
                writeln!(f, "  merging: {found}, to save {draws} in each pass")?;
            }
        }
        list(f, candidates)?;

        match &self.collision {
            None => writeln!(f, "  collision geometry: none"),
            Some(collision) => collision.fmt(f),
        }
    }
}

impl Display for Stretched {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { mesh, ratio, .. } = self;
        let how = if ratio.is_finite() { format!("{}:1", figure(*ratio)) } else { "flat".into() };
        let shear = if self.sheared { " and sheared" } else { "" };
        let (scale, worst) = (size(self.scale), worst(self.instances, self.position));
        write!(f, "mesh {mesh}: {how}, scaled {scale}{shear}, {worst}")
    }
}

impl Display for Outlier {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { mesh, texture, times_median, .. } = self;
        let (times, way) = match *times_median {
            times @ ..1.0 => (figure(times.recip()), "coarser"),
            times => (figure(times), "finer"),
        };
        let (density, worst) = (figure(self.texels_per_m), worst(self.instances, self.position));
        write!(f, "mesh {mesh}, texture {texture}: {density} a metre, {times} times {way}, {worst}")
    }
}

impl Display for Candidate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { material, meshes, .. } = self;
        let (size, place) = (size(self.size_m), place(self.centre));
        let (draws, triangles) = (meshes.len(), count(self.triangles, "triangle"));
        write!(f, "material {material}: {draws} draws of {triangles} in {size} m at {place}: ")?;
        series(f, meshes)
    }
}

impl Display for Collision {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { hash, lock, .. } = self;
        write!(f, "  collision geometry: {}, hash {hash}: ", count(self.shapes.len(), "shape"))?;
        match self.state {
            State::Locked => writeln!(f, "as locked by {lock}"),
            State::Unlocked => writeln!(f, "not locked"),
            State::Missing => writeln!(f, "{lock} is missing"),
            State::Changed => writeln!(f, "it differs from {lock}"),
            State::Damaged => writeln!(f, "{lock} can't be read"),
        }?;
        list(f, &self.changes)?;
        list(f, self.advice.as_slice())
    }
}

impl Display for AssetUse {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "assets, with each scene's instances:")?;
        for entries in self.entries().chunk_by(|a, b| a.kind == b.kind) {
            let kind = match entries[0].kind {
                Kind::Mesh => "meshes",
                Kind::Material => "materials",
                Kind::Texture => "textures",
                Kind::Bake => "baked clips",
                Kind::Slides => "slides",
                Kind::Table => "tables",
            };
            let shared = entries.iter().filter(|it| it.scenes.len() > 1).count();
            write!(f, "  {kind}: {}, of which scenes share {shared}", entries.len())?;
            let spare = |it: &&Entry| it.scenes.iter().map(|by| (by.copies - 1) * it.bytes).sum();
            match entries.iter().map::<u64, _>(spare).sum() {
                0 => writeln!(f)?,
                wasted => writeln!(f, "; {} in copies within a scene", bytes(wasted))?,
            }
            list(f, entries)?;
        }
        Ok(())
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &Vec::from_iter(&self.names)[..] {
            [] => f.write_str(&self.id),
            names => series(f, names),
        }?;
        match self.bytes {
            0 => write!(f, " ({}): ", self.about),
            all => write!(f, " ({}, {}): ", self.about, bytes(all)),
        }?;
        series(f, &self.scenes)
    }
}

impl Display for User {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} x{}", self.name, self.instances)?;
        if self.copies > 1 { write!(f, " in {} copies", self.copies) } else { Ok(()) }
    }
}

/// One to a line.
fn list(f: &mut Formatter<'_>, items: &[impl Display]) -> fmt::Result {
    let shown = if f.alternate() { items.len() } else { items.len().min(HEAD.0) };
    for item in &items[..shown] {
        f.write_str("    ")?;
        item.fmt(f)?;
        writeln!(f)?;
    }
    match items.len() - shown {
        0 => Ok(()),
        more => writeln!(f, "    and {more} more, which --all lists"),
    }
}

/// All on one line.
fn series(f: &mut Formatter<'_>, items: &[impl Display]) -> fmt::Result {
    let shown = if f.alternate() { items.len() } else { items.len().min(HEAD.1) };
    f.write_str(&Vec::from_iter(items[..shown].iter().map(ToString::to_string)).join(", "))?;
    match items.len() - shown {
        0 => Ok(()),
        more => write!(f, " and {more} more"),
    }
}

fn worst(instances: u64, position: [f64; 3]) -> String {
    match instances {
        1 => format!("at {}", place(position)),
        _ => format!("at {}, the worst of {instances}", place(position)),
    }
}

pub(super) fn count<T: Display + PartialEq + From<u8>>(count: T, noun: &str) -> String {
    format!("{count} {noun}{}", if count == T::from(1) { "" } else { "s" })
}

fn bytes(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KiB", figure(bytes as f64 / 1024.0)),
        _ => format!("{} MiB", figure(bytes as f64 / 1024.0 / 1024.0)),
    }
}

/// To three significant digits, or a whole number if that is more.
fn figure(value: f64) -> String {
    let decimals = (2.0 - libm::log10(value.abs()).floor()).clamp(0.0, 12.0);
    rounded(value, decimals as usize)
}

pub(super) fn size(sides: [f64; 3]) -> String {
    sides.map(|side| rounded(side, 3)).join(" x ")
}

/// To the millimetre.
pub(super) fn place(position: [f64; 3]) -> String {
    format!("({})", position.map(|it| rounded(it, 3)).join(", "))
}

/// With no zeros at its end, and no sign on zero.
fn rounded(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    (text.parse().unwrap_or(value) + 0.0).to_string()
}
