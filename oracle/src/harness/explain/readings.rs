//! One pixel of each attachment on each leg, and how it stands against the reference's.

use std::fmt;

use serde::Serialize;
use twinpass_frame::passes::{Attachment, Formats};
use twinpass_picture::Texel;
use twinpass_store::Verdict;

use crate::Error;
use crate::explain::Value;
use crate::harness::capture::Capture;
use crate::harness::compare::Judge;
use crate::harness::takes::Take;
use crate::harness::{Harness, Leg};

/// One attachment's texel, on each leg that ran.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Readings {
    /// The pass that wrote it.
    pub pass: &'static str,
    /// Its name in that pass.
    pub attachment: &'static str,
    /// The reference's comes first.
    pub legs: Vec<Reading>,
}

/// One leg's texel.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The leg.
    pub leg: Leg,
    /// What it holds.
    pub value: Value,
    /// How that compares with the reference.
    pub standing: Standing,
}

/// How a leg's texel compares with the reference's. The four rules are those of
/// [`Explained`](crate::harness::Explained).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Standing {
    /// It has the same bits.
    Equal,
    /// It is what the reference gives under the driver's rules, from this leg's earlier passes.
    Follows,
    /// The centre lies within snapping of an edge.
    Edge,
    /// Two surfaces tie in depth.
    Tie,
    /// A threshold lies within the error of its input.
    Threshold,
    /// The value is within the error of its arithmetic.
    Bound,
    /// No rule accounts for it, so `verify` fails.
    Unexplained,
}

impl Harness {
    /// Runs every leg that can run, and reads `pixel` in each of `attachments`. Also gives all
    /// that the builtin leg drew.
    pub(super) fn read_legs(
        &mut self,
        take: &Take,
        attachments: &[Attachment],
        pixel: [u32; 2],
    ) -> Result<(Vec<Readings>, Capture), Error> {
        let row = |it: &Attachment| Readings { pass: it.pass, attachment: it.name, legs: vec![] };
        let (mut rows, mut builtin) = (Vec::from_iter(attachments.iter().map(row)), None);
        let mut reference = Vec::new();
        for &leg in Leg::ALL {
            if !self.legs.can_run(leg) {
                continue;
            }
            let mut capture = self.legs.capture_all(leg, &take.planted.frame(take.shot, leg))?;
            take.planted.edit_capture(leg, &mut capture);
            let texels: Vec<_> = attachments.iter().map(|&it| texel(&capture, it, pixel)).collect();
            if leg == Leg::Reference {
                reference.clone_from(&texels);
            }
            let rulings = self.rulings(take, leg, &capture, pixel)?;
            for (place, (row, &texel)) in rows.iter_mut().zip(&texels).enumerate() {
                let ruling = rulings.iter().flatten().find(|it| it.0 == attachments[place]);
                let standing = match ruling.map(|&(_, verdict)| verdict) {
                    Some(Verdict::Unexplained) => Standing::Unexplained,
                    _ if texel == reference[place] => Standing::Equal,
                    Some(Verdict::Same) => Standing::Follows,
                    Some(Verdict::Edge) => Standing::Edge,
                    Some(Verdict::Tie) => Standing::Tie,
                    Some(Verdict::Threshold) => Standing::Threshold,
                    Some(Verdict::Bound) => Standing::Bound,
                    _ => Standing::Unexplained,
                };
                row.legs.push(Reading { leg, value: Value::of(texel), standing });
            }
            if leg == Leg::Builtin {
                builtin = Some(capture);
            }
        }
        Ok((rows, builtin.expect("the builtin leg always runs")))
    }

    /// What the judge says of the pixel. `None` on a leg that must be exact.
    fn rulings(
        &mut self,
        take: &Take,
        leg: Leg,
        capture: &Capture,
        pixel: [u32; 2],
    ) -> Result<Option<Rulings>, Error> {
        if matches!(leg, Leg::Reference | Leg::Builtin) {
            return Ok(None);
        }
        let (driver, renderer) = self.legs.renderer(leg)?;
        let formats = renderer.formats();
        if leg == Leg::Pinned && driver.is_lavapipe && formats == Formats::Listed {
            return Ok(None);
        }
        let mut judge = Judge::new(self.settings.simd, driver.profile()?, formats);
        let frame = take.planted.frame(take.shot, Leg::Reference);
        Ok(Some(judge.compare_pixel(&frame, capture, pixel)))
    }
}

type Rulings = Vec<(Attachment, Verdict)>;

fn texel(capture: &Capture, attachment: Attachment, [x, y]: [u32; 2]) -> Texel {
    let picture = &capture[attachment];
    picture.texel(y as usize * picture.size[0] as usize + x as usize)
}

/// A line for each attachment, and under it one for each leg that differs. Then the verdict.
pub(super) fn tabulate(f: &mut fmt::Formatter<'_>, rows: &[Readings]) -> fmt::Result {
    let name = |row: &Readings| format!("{}.{}", row.pass, row.attachment);
    let legs: Vec<_> =
        rows.iter().take(1).flat_map(|it| &it.legs).map(|it| it.leg.name()).collect();
    writeln!(f, "on the legs {}", legs.join(", "))?;
    let width = rows.iter().map(|row| name(row).len()).max().unwrap_or(0);
    for row in rows {
        let differing: Vec<_> =
            row.legs.iter().filter(|it| it.standing != Standing::Equal).collect();
        let whose = if differing.is_empty() { "all" } else { "reference" };
        writeln!(f, "  {:width$}  {whose:9}  {}", name(row), row.legs[0].value.text)?;
        for Reading { leg, value, standing } in differing {
            writeln!(f, "  {:width$}  {leg:9}  {}  {standing}", "", value.text)?;
        }
    }
    let first = |is_wanted: fn(Standing) -> bool| {
        rows.iter().find_map(|row| {
            let Reading { leg, standing, .. } =
                row.legs.iter().find(|it| is_wanted(it.standing))?;
            Some(format!("{} on the {leg} leg: {standing}", name(row)))
        })
    };
    match (first(|it| it != Standing::Equal), first(|it| it == Standing::Unexplained)) {
        (None, _) => writeln!(f, "no leg differs"),
        (Some(differing), Some(wrong)) if differing != wrong => {
            writeln!(f, "first that differs: {differing}\nfirst that fails: {wrong}")
        }
        (Some(differing), _) => writeln!(f, "first that differs: {differing}"),
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Equal => "equal",
            Self::Follows => "follows from its inputs and the driver's rules",
            Self::Edge => "explained by the edge rule",
            Self::Tie => "explained by the tie rule",
            Self::Threshold => "explained by the threshold rule",
            Self::Bound => "explained by the bound rule",
            Self::Unexplained => "UNEXPLAINED",
        })
    }
}
