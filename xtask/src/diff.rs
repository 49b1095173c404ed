//! The `diff` command.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use twinpass::Error;
use twinpass_picture::diff::{Bound, Difference, Flip};
use twinpass_picture::dump::{self, Plane};
use twinpass_picture::{Picture, export, files, lossless};
use twinpass_store::{Attachment, Entry, Explained, Failure, Look, Run, Verdict};

use crate::terminal::{bad, good, harmless};

#[derive(Args)]
pub struct Diff {
    /// The PNG or OpenEXR file that is right
    #[arg(value_name = "A")]
    expected: PathBuf,
    /// The one to compare with it
    #[arg(value_name = "B")]
    actual: PathBuf,
    /// Allow each channel of each texel to be this many of its format's steps off
    #[arg(long, value_name = "N", default_value_t = 0)]
    ulp: u64,
    /// Or to be this far off in value. A PNG's values run from 0 to 1
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = distance)]
    absolute: f64,
    /// Write report.html, difference.png and flip.png here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// What one plane of both files came to.
struct Compared {
    lines: Vec<String>,
    json: Value,
    attachment: Attachment,
    /// Pictures for `--out`, by name.
    pictures: Vec<(&'static str, Picture)>,
}

pub fn run(arguments: &Diff) -> Result<Value, Error> {
    let (expected, actual) = (dump::read(&arguments.expected)?, dump::read(&arguments.actual)?);
    let mut planes = Vec::new();
    for (name, pair) in pairs(&expected, &actual) {
        planes.push(match pair {
            [Some(expected), Some(actual)] if expected.size == actual.size => {
                arguments.compare(name, expected, actual)
            }
            _ => unlike(name, pair),
        });
    }
    let first = planes.iter().position(|it| it.attachment.unexplained > 0);
    let details =
        planes.iter().flat_map(|it| &it.lines).map(|it| format!("{it}\n")).collect::<String>();
    say!("{}", harmless(details.trim_end()));
    match first {
        None => say!("{}", good("ok")),
        Some(_) => say!("{}", bad("FAILED")),
    }

    // The plane that speaks for the files is the first that differs.
    let main = &planes[first.unwrap_or(0)];
    if let Some(folder) = &arguments.out {
        for (name, picture) in &main.pictures {
            files::write(&folder.join(name), &lossless::encode(picture).1)?;
        }
        let headline = main.lines[0].clone();
        let entry = Entry {
            name: arguments.actual.to_string_lossy().into(),
            failure: first.map(|_| Failure { headline, details, first, rerun: None }),
            attachments: planes.iter().map(|it| it.attachment.clone()).collect(),
            ..Entry::default()
        };
        write_report(folder, entry)?;
    }
    let mut result = main.json.clone();
    result["ok"] = first.is_none().into();
    result["planes"] = planes.into_iter().map(|it| it.json).collect();
    Ok(result)
}

/// Writes the report of one entry into a folder.
pub fn write_report(folder: &Path, entry: Entry) -> Result<(), Error> {
    let path = folder.join("report.html");
    twinpass_report::write_html(&path, &Run { entries: vec![entry], ..Run::default() })?;
    say!("report: {}", harmless(&path.to_string_lossy()));
    Ok(())
}

/// Planes of the same name. Where each file has just one, its name doesn't matter.
fn pairs<'a>(
    expected: &'a [Plane],
    actual: &'a [Plane],
) -> Vec<(&'a str, [Option<&'a Picture>; 2])> {
    if let ([expected], [actual]) = (expected, actual) {
        return vec![(&expected.name, [Some(&expected.picture), Some(&actual.picture)])];
    }
    let find = |planes: &'a [Plane], name: &str| {
        planes.iter().find(|it| it.name == name).map(|it| &it.picture)
    };
    let added = actual.iter().filter(|it| find(expected, &it.name).is_none());
    let pair =
        |Plane { name, .. }: &'a Plane| (&**name, [expected, actual].map(|it| find(it, name)));
    expected.iter().chain(added).map(pair).collect()
}

impl Diff {
    fn compare(&self, name: &str, expected: &Picture, actual: &Picture) -> Compared {
        let bound = Bound { steps: self.ulp, absolute: self.absolute };
        let (formats, flip) = ([expected.format, actual.format], Flip::new(expected, actual));
        let Difference { expected, actual, differing, beyond, worst } =
            &Difference::new(expected, actual, bound);
        let at = |index| {
            let ([x, y], [a, b]) =
                (actual.pixel(index), [expected, actual].map(|it| it.texel(index)));
            format!("at ({x}, {y}): expected {a}, actual {b}, {}", a.distance_to(b))
        };

        let mut lines =
            vec![format!("{name}: {} of {} texels differ", differing.len(), actual.len())];
        if bound != Bound::default() {
            lines[0] += &format!(", {} beyond the bound", beyond.len());
        }
        if let [a, b] = formats
            && a != b
        {
            lines.push(format!("  {a:?} and {b:?} are compared as {:?}", actual.format));
        }
        lines.extend(beyond.first().map(|&index| format!("  first {}", at(index))));
        let other = worst.filter(|(_, index)| beyond.first() != Some(index));
        lines.extend(other.map(|(_, index)| format!("  worst {}", at(index))));
        lines.push(match &flip {
            Ok(Flip { is_hdr, mean, max, .. }) => {
                format!(
                    "  FLIP {mean:.6} ({}; {max:.6} at worst)",
                    if *is_hdr { "HDR" } else { "LDR" }
                )
            }
            Err(reason) => format!("  FLIP has no score: {reason}"),
        });

        let mismatch = |&index: &usize| {
            let [expected, found] = [expected, actual].map(|it| it.texel(index).to_string());
            json!({ "pixel": actual.pixel(index), "expected": expected, "actual": found })
        };
        let json = json!({
            "name": name,
            "texels": actual.len(),
            "differing": differing.len(),
            "unexplained": beyond.len(),
            "first": beyond.first().map(mismatch),
            "max_ulp": worst.map_or(0, |(steps, _)| steps),
            "flip": flip.as_ref().ok().map(|it| it.mean),
            "flip_max": flip.as_ref().ok().map(|it| it.max),
        });
        let mut attachment = Attachment {
            differing: differing.len() as u64,
            unexplained: beyond.len() as u64,
            explained: Explained {
                bound: (differing.len() - beyond.len()) as u64,
                ..Explained::default()
            },
            first: beyond.first().map(|&index| actual.pixel(index)),
            ..blank(name, actual)
        };
        let mut pictures = Vec::new();
        if self.out.is_some() {
            let verdicts = [(&differing[..], Verdict::Bound), (beyond, Verdict::Unexplained)];
            attachment.verdicts = Some(Verdict::pack(actual.size, &verdicts));
            [attachment.expected, attachment.actual] =
                [expected, actual].map(|it| Some((&**it).into()));
            pictures.push(("difference.png", export::difference(expected, actual, beyond)));
            pictures.extend(flip.map(|it| ("flip.png", it.map)));
        }
        Compared { lines, json, attachment, pictures }
    }
}

/// A plane that one file lacks, or has at another size.
fn unlike(name: &str, pair @ [expected, actual]: [Option<&Picture>; 2]) -> Compared {
    let size = |it: Option<&Picture>| {
        it.map_or("missing".into(), |it| format!("{}x{}", it.size[0], it.size[1]))
    };
    let line = format!("{name}: its size is {} in A and {} in B", size(expected), size(actual));
    let either = actual.or(expected).expect("a file has it");
    let all = either.len() as u64;
    let [expected, actual] = pair.map(|it| it.map(Into::into));
    Compared {
        json: json!({ "name": name, "texels": all, "differing": all, "unexplained": all, "flip": null }),
        attachment: Attachment {
            differing: all,
            unexplained: all,
            expected,
            actual,
            ..blank(name, either)
        },
        lines: vec![line],
        pictures: Vec::new(),
    }
}

fn blank(name: &str, picture: &Picture) -> Attachment {
    Attachment {
        pass: name.into(),
        against: "A".into(),
        texels: picture.len() as u64,
        look: Look::of(name, picture.format),
        ..Attachment::default()
    }
}

fn distance(text: &str) -> Result<f64, &'static str> {
    let distance = text.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    distance.ok_or("give a number that is zero or more, such as 0.001")
}
