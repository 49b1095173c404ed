//! Measurements side by side: each leg of one case, and two cases against each other.

use std::fmt;

use serde::Serialize;
use twinpass_frame::passes::PASSES;

use super::{Case, Measurement};

const HEADINGS: [&str; 5] = ["ms", "triangles", "reference", "builtin", "adapter"];

/// How long a case took, or a target of this name. It serialises as an entry of `--json`'s `cases`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Timing<Name = Case> {
    /// What was timed.
    pub name: Name,
    /// The width and height.
    pub size: [u32; 2],
    /// How many triangles the camera is given; in a case of shadows alone, the cascades.
    pub triangles: u64,
    /// The share of the pixels that opaque and masked surfaces cover.
    pub coverage: f64,
    /// On the reference.
    pub reference_ms: f64,
    /// On the built-in adapter, as one submission.
    pub builtin_ms: f64,
    /// On the driver with shipped shaders, as one submission, if there is a driver.
    pub adapter_ms: Option<f64>,
    /// Each pass by itself.
    pub passes: Vec<PassTiming>,
    /// The peak memory of the process that measured the reference, where that is known.
    pub reference_mib: Option<u64>,
    /// The same for the built-in adapter.
    pub builtin_mib: Option<u64>,
    /// The same for the driver.
    pub adapter_mib: Option<u64>,
}

/// How long one pass took.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PassTiming {
    /// The pass.
    pub name: &'static str,
    /// How many draws of meshes it has.
    pub draws: usize,
    /// How many triangles those have, counting each instance.
    pub triangles: u64,
    /// On the reference.
    pub reference_ms: f64,
    /// On the built-in adapter.
    pub builtin_ms: f64,
    /// On the driver, if there is one.
    pub adapter_ms: Option<f64>,
}

/// Two cases that differ in one thing only. It prints them pass against pass.
#[derive(Clone, Copy, Debug)]
pub struct Contrast<'a>([&'a Timing; 2]);

impl<Name> Timing<Name> {
    /// Sets one case's measurements side by side.
    pub fn new(
        name: Name,
        reference: &Measurement,
        builtin: &Measurement,
        adapter: Option<&Measurement>,
    ) -> Self {
        let passes = PASSES.iter().filter_map(|pass| {
            let [ours, builtin, adapter] = [Some(reference), Some(builtin), adapter]
                .map(|leg| leg?.passes.iter().find(|it| it.name == pass.name));
            Some(PassTiming {
                name: pass.name,
                draws: ours?.draws,
                triangles: ours?.triangles,
                reference_ms: ours?.median_ms,
                builtin_ms: builtin?.median_ms,
                adapter_ms: adapter.map(|it| it.median_ms),
            })
        });
        Self {
            name,
            size: reference.size,
            triangles: reference.triangles,
            coverage: reference.coverage,
            reference_ms: reference.whole_ms,
            builtin_ms: builtin.whole_ms,
            adapter_ms: adapter.map(|it| it.whole_ms),
            passes: passes.collect(),
            reference_mib: reference.peak_mib,
            builtin_mib: builtin.peak_mib,
            adapter_mib: adapter.and_then(|it| it.peak_mib),
        }
    }

    /// Each pass, then the whole if that is more.
    fn rows(&self) -> impl Iterator<Item = PassTiming> {
        let &Self { reference_ms, builtin_ms, adapter_ms, .. } = self;
        let (draws, triangles) = (0, 0);
        let all =
            PassTiming { name: "all", draws, triangles, reference_ms, builtin_ms, adapter_ms };
        self.passes.iter().cloned().chain((self.passes.len() > 1).then_some(all))
    }
}

impl<'a> Contrast<'a> {
    /// Every such pair among `timings`.
    pub fn all(timings: &'a [Timing]) -> Vec<Self> {
        let find = |case| timings.iter().find(|timing| timing.name == case);
        Case::PAIRS.iter().filter_map(|&[a, b]| Some(Self([find(a)?, find(b)?]))).collect()
    }
}

impl<Name: fmt::Display> fmt::Display for Timing<Name> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, size: [width, height], triangles, .. } = self;
        let percent = self.coverage * 100.0;
        writeln!(f, "{name}: {triangles} triangles over {percent:.0}% of {width}x{height}")?;

        let mut table = vec![HEADINGS.map(String::from)];
        table.extend(self.rows().map(|row| {
            let beside_adapter = |ours: f64| match row.adapter_ms {
                Some(theirs) => format!("{ours:.1} ({:.1}x)", theirs / ours),
                None => format!("{ours:.1}"),
            };
            [
                row.name.into(),
                if row.draws > 0 { row.triangles.to_string() } else { String::new() },
                beside_adapter(row.reference_ms),
                beside_adapter(row.builtin_ms),
                row.adapter_ms.map_or("skipped".into(), |theirs| format!("{theirs:.1}")),
            ]
        }));
        let [reference, builtin, adapter] =
            [self.reference_mib, self.builtin_mib, self.adapter_mib]
                .map(|peak| peak.map_or("-".into(), |it| it.to_string()));
        table.push(["peak MiB".into(), String::new(), reference, builtin, adapter]);
        write_table(f, &table)
    }
}

impl fmt::Display for Contrast<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.0;
        writeln!(f, "{} -> {}, with how many times less that is", first.name, second.name)?;

        let change =
            |digits, a: f64, b: f64| format!("{a:.digits$} -> {b:.digits$} ({:.1}x)", a / b);
        let mut table = vec![HEADINGS.map(String::from)];
        table.extend(first.rows().filter_map(|a| {
            let b = second.rows().find(|b| b.name == a.name)?;
            let triangles =
                (b.draws > 0).then(|| change(0, a.triangles as f64, b.triangles as f64));
            Some([
                a.name.into(),
                triangles.unwrap_or_default(),
                change(1, a.reference_ms, b.reference_ms),
                change(1, a.builtin_ms, b.builtin_ms),
                a.adapter_ms.zip(b.adapter_ms).map_or("skipped".into(), |(a, b)| change(1, a, b)),
            ])
        }));
        write_table(f, &table)
    }
}

/// Aligns the first column to the left, and the rest to the right.
fn write_table(f: &mut fmt::Formatter<'_>, rows: &[[String; 5]]) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    for row in rows {
        write!(f, "  {:1$}", row[0], width(0))?;
        for (column, cell) in row.iter().enumerate().skip(1) {
            write!(f, "   {cell:>0$}", width(column))?;
        }
        writeln!(f)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::PassMeasurement;
    use super::*;

    fn shadows(case: Case, triangles: u64, ms: f64) -> Timing {
        let leg = |median_ms| Measurement {
            whole_ms: median_ms,
            passes: vec![PassMeasurement { name: "shadow".into(), draws: 6, triangles, median_ms }],
            ..Measurement::default()
        };
        Timing::new(case, &leg(ms), &leg(2.0 * ms), None)
    }

    #[test]
    fn a_pair_is_set_side_by_side_only_when_both_ran() {
        let light = shadows(Case::ShipsShadowLight, 300, 2.0);
        let timings = [light, shadows(Case::ShipsShadowFull, 3000, 19.0)];
        assert!(Contrast::all(&timings[..1]).is_empty());
        let printed: Vec<_> = Contrast::all(&timings).iter().map(ToString::to_string).collect();
        let expected = "\
ships-shadow-full -> ships-shadow-light, with how many times less that is
  ms                 triangles            reference              builtin   adapter
  shadow   3000 -> 300 (10.0x)   19.0 -> 2.0 (9.5x)   38.0 -> 4.0 (9.5x)   skipped
";
        assert_eq!(printed, [expected]);
    }
}
