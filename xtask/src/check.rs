//! The `check` command.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::{Value, json};
use twinpass::Error;
use twinpass_picture::dump::{self, Plane};
use twinpass_picture::holes::{self, Background};
use twinpass_picture::{FileError, checks};
use twinpass_store::{Attachment, Entry, Failure, Look, Verdict};

use crate::terminal::{bad, good, harmless};

/// How many holes are listed by their place.
const LISTED_HOLES: usize = 10;

#[derive(Subcommand)]
pub enum Check {
    /// Find cracks and pinholes: background with something drawn all round it
    Holes {
        #[command(flatten)]
        input: Input,
        /// The clear value, such as 1, 0.1,0.2,0.3, '#1a334d' or transparent [default: a guess]
        #[arg(long, value_name = "VALUE", value_parser = background, allow_hyphen_values = true)]
        background: Option<Background>,
        /// Take a gap of more pixels than this to be meant, as a ring's is
        #[arg(long, value_name = "N")]
        max_area: Option<usize>,
    },
    /// Find NaNs and infinities
    Finite(Input),
}

#[derive(Args)]
pub struct Input {
    /// A PNG or OpenEXR dump of depth, ids or colour
    file: PathBuf,
    /// The channel to examine, or `colour` [default: for holes, Z or else colour; otherwise all]
    #[arg(long, value_name = "NAME")]
    channel: Option<String>,
    /// Write report.html here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(check: &Check) -> Result<Value, Error> {
    match check {
        Check::Finite(input) => {
            let planes = input.read()?;
            let found = planes.iter().map(|plane| (plane, checks::not_finite(&plane.picture)));
            input.conclude("finite", found.collect(), Vec::new())
        }
        Check::Holes { input, background, max_area } => {
            let planes = input.read()?;
            let plane @ Plane { picture, .. } =
                planes.iter().find(|it| it.name == "Z").unwrap_or(&planes[0]);
            let taken = background.clone().unwrap_or_else(|| Background::guess(picture));
            let mut holes = holes::find(picture, &taken);
            holes.retain(|hole| max_area.is_none_or(|most| hole.len() <= most));

            let clear = picture.texels().filter(|&texel| taken.is(texel)).count();
            let advice = if background.is_some() { "" } else { "; --background gives another" };
            let mut notes =
                vec![format!("the background is {}, in {clear} pixels{advice}", spell(&taken))];
            notes.extend(holes.iter().take(LISTED_HOLES).map(|hole| {
                let [x, y] = picture.pixel(hole[0]);
                format!("a hole of {} at ({x}, {y})", pixels(hole.len()))
            }));
            let unlisted = holes.len().checked_sub(LISTED_HOLES).filter(|&it| it > 0);
            notes.extend(unlisted.map(|count| format!("and {count} more")));
            let mut result = input.conclude("holes", vec![(plane, holes.concat())], notes)?;
            let hole = |it: &Vec<_>| json!({ "pixel": picture.pixel(it[0]), "area": it.len() });
            result["holes"] = holes.iter().map(hole).collect();
            Ok(result)
        }
    }
}

impl Input {
    /// At least one plane.
    fn read(&self) -> Result<Vec<Plane>, FileError> {
        let mut planes = dump::read(&self.file)?;
        let Some(wanted) = &self.channel else { return Ok(planes) };
        let Some(place) = planes.iter().position(|it| it.name.eq_ignore_ascii_case(wanted)) else {
            let names = Vec::from_iter(planes.iter().map(|it| harmless(&it.name))).join(", ");
            return Err(FileError::new(
                &self.file,
                format!("it has no `{wanted}`; it has {names}"),
            ));
        };
        Ok(vec![planes.swap_remove(place)])
    }

    fn conclude(
        &self,
        check: &str,
        found: Vec<(&Plane, Vec<usize>)>,
        notes: Vec<String>,
    ) -> Result<Value, Error> {
        let count: usize = found.iter().map(|(_, places)| places.len()).sum();
        let failed = found.iter().position(|(_, places)| !places.is_empty());
        let first = failed.map(|at| (&found[at].0.name, found[at].0.picture.pixel(found[at].1[0])));
        let mut headline = format!("{check}: {} found", pixels(count));
        headline.extend(first.map(|(name, [x, y])| format!(", the first at ({x}, {y}) in {name}")));
        let details = notes.iter().fold(headline.clone(), |text, note| format!("{text}\n  {note}"));
        say!("{}\n{}", harmless(&details), if count == 0 { good("ok") } else { bad("FAILED") });

        if let Some(folder) = &self.out {
            let attachment =
                |(Plane { name, picture }, places): &(&Plane, Vec<usize>)| Attachment {
                    pass: name.clone(),
                    against: check.into(),
                    texels: picture.len() as u64,
                    differing: places.len() as u64,
                    unexplained: places.len() as u64,
                    first: places.first().map(|&index| picture.pixel(index)),
                    look: Look::of(name, picture.format),
                    actual: Some(picture.into()),
                    verdicts: Some(Verdict::pack(picture.size, &[(places, Verdict::Unexplained)])),
                    ..Attachment::default()
                };
            let entry = Entry {
                name: self.file.to_string_lossy().into(),
                failure: failed.map(|_| Failure { headline, details, first: failed, rerun: None }),
                attachments: found.iter().map(attachment).collect(),
                ..Entry::default()
            };
            crate::diff::write_report(folder, entry)?;
        }
        Ok(
            json!({ "ok": count == 0, "name": check, "value": count, "first": first.map(|it| it.1) }),
        )
    }
}

fn pixels(count: usize) -> String {
    format!("{count} pixel{}", if count == 1 { "" } else { "s" })
}

/// As `--background` takes it.
fn spell(background: &Background) -> String {
    match background {
        Background::Transparent => "transparent".into(),
        Background::Values(values) => {
            let spell = |&it: &f64| {
                if it.fract() == 0.0 { it.to_string() } else { (it as f32).to_string() }
            };
            Vec::from_iter(values.iter().map(spell)).join(",")
        }
    }
}

fn background(text: &str) -> Result<Background, &'static str> {
    let values: Option<Vec<f64>> = match text.trim().strip_prefix('#') {
        _ if text.trim().eq_ignore_ascii_case("transparent") => return Ok(Background::Transparent),
        Some(digits) if [6, 8].contains(&digits.len()) => {
            let byte = |start| u8::from_str_radix(digits.get(start..start + 2)?, 16).ok();
            (0..digits.len())
                .step_by(2)
                .map(|start| Some(f64::from(byte(start)?) / 255.0))
                .collect()
        }
        _ => text.split(',').map(|part| part.trim().parse().ok()).collect(),
    };
    let values = values.filter(|it| it.len() <= 4 && !it.iter().any(|value| value.is_nan()));
    values.map(Background::Values).ok_or("give up to four numbers, #RRGGBB or `transparent`")
}
