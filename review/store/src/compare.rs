//! What differs between two versions of a golden, from their files alone.

use twinpass_picture::Picture;

use crate::contents::{Contents, Files, part};
use crate::record::{Output, SceneRecord, shape};
use crate::run::{Attachment, Entry, Failure, Look};

/// Every attachment of the two in order, with pictures of those that differ.
///
/// It fails if a texel differs, or a line of a scene's record, or if either is missing or damaged.
/// A pass whose shader or uploads changed and whose texels didn't is no failure.
pub fn compare(name: &str, stem: &str, old: &Files, new: &Files) -> Entry {
    let (old, new) = (Side::new(stem, old), Side::new(stem, new));
    let (old_slots, new_slots) = (old.slots(), new.slots());
    let pairs = paired(&old_slots, &new_slots);
    let found: Vec<_> = pairs.iter().map(|&[was, is]| attachment(&old, was, &new, is)).collect();
    let first = found.iter().position(|(_, change)| change.is_some());

    let mut lines = Vec::new();
    match (&old.contents, &new.contents) {
        (_, Contents::Damaged(damage)) => {
            lines.push(format!("the new golden is not whole: {damage}"))
        }
        (Contents::Damaged(damage), _) => lines.push(damage.clone()),
        (Contents::Missing, Contents::Missing) => {}
        (Contents::Missing, _) => lines.push("it is a new golden".into()),
        (_, Contents::Missing) => lines.push("the golden was removed".into()),
        (Contents::Lock(old), Contents::Lock(new)) => lines.extend(new.changes_from(old)),
        _ => lines.extend(found.iter().filter_map(|(it, change)| Some(line(it, change.as_ref()?)))),
    }
    // A new golden has no pass to blame.
    let first = first.filter(|_| !old_slots.is_empty() && !new_slots.is_empty());
    if let (Contents::Scene(old), Contents::Scene(new)) = (&old.contents, &new.contents) {
        lines.extend(other_lines(old, new));
    }
    let failure = (lines.first().cloned()).map(|headline| Failure {
        headline,
        details: lines.join("\n"),
        first,
        rerun: None,
    });
    let attachments = found.into_iter().map(|(attachment, _)| attachment).collect();
    Entry { name: name.into(), failure, attachments, ..Entry::default() }
}

/// One version of a golden.
struct Side<'a> {
    stem: &'a str,
    files: &'a Files,
    contents: Contents,
}

/// One attachment of one version.
struct Slot<'a> {
    /// The view, the pass and the attachment's name.
    key: (Option<usize>, &'a str, &'a str),
    /// Equal for equal texels.
    identity: String,
    /// How many texels it has, where the record says.
    size: Option<[u32; 2]>,
    texels: Texels<'a>,
}

/// Where a slot's texels are.
enum Texels<'a> {
    Decoded(&'a Picture),
    Output(&'a Output),
    Final(&'a SceneRecord),
    OnlyHashed,
}

impl<'a> Side<'a> {
    fn new(stem: &'a str, files: &'a Files) -> Self {
        let contents = files.contents(stem).unwrap_or_else(|it| Contents::Damaged(it.to_string()));
        Self { stem, files, contents }
    }

    fn slots(&self) -> Vec<Slot<'_>> {
        match &self.contents {
            Contents::Missing | Contents::Damaged(_) | Contents::Lock(_) => Vec::new(),
            Contents::Picture(picture) => vec![Slot {
                key: (None, "", ""),
                identity: format!("{} {}", shape(picture), picture.hash()),
                size: Some(picture.size),
                texels: Texels::Decoded(picture),
            }],
            Contents::Capture(record) => (record.outputs())
                .map(|(pass, output)| Slot {
                    key: (None, &pass.label, &output.name),
                    identity: format!("{} {}", output.shape, output.hash),
                    size: output.size(),
                    texels: Texels::Output(output),
                })
                .collect(),
            Contents::Scene(scene) => (scene.lines.iter())
                .filter_map(|(key, hash)| {
                    let (view, pass, name) = SceneRecord::attachment(key)?;
                    let is_final = key == scene.final_key();
                    Some(Slot {
                        key: (Some(view), pass, name),
                        identity: hash.clone(),
                        size: scene.size(),
                        texels: if is_final { Texels::Final(scene) } else { Texels::OnlyHashed },
                    })
                })
                .collect(),
        }
    }

    /// The error says why a picture that should be there isn't.
    fn picture(&self, slot: &Slot) -> Result<Option<Picture>, String> {
        match slot.texels {
            Texels::Decoded(picture) => Ok(Some(picture.clone())),
            Texels::Output(output) => self.files.output(self.stem, output).map(Some),
            Texels::Final(scene) => self.files.final_picture(self.stem, scene).map(Some),
            Texels::OnlyHashed => Ok(None),
        }
    }

    /// The file that has yet to be decoded for a slot, if there is one.
    fn encoded(&self, slot: &Slot) -> Option<&[u8]> {
        match slot.texels {
            Texels::Output(output) => self.files.picture_bytes(&part(self.stem, output)),
            Texels::Final(_) => {
                self.files.picture_bytes(&[self.stem, crate::names::FINAL].concat())
            }
            Texels::Decoded(_) | Texels::OnlyHashed => None,
        }
    }

    fn pass(&self, label: &str) -> Option<&crate::Pass> {
        let Contents::Capture(record) = &self.contents else { return None };
        record.passes.iter().find(|it| it.label == label)
    }
}

/// The old and the new of each attachment, in the new order, with one that is gone where it was.
fn paired<'a>(old: &'a [Slot<'a>], new: &'a [Slot<'a>]) -> Vec<[Option<&'a Slot<'a>>; 2]> {
    let mut pairs: Vec<_> = new.iter().map(|it| [None, Some(it)]).collect();
    let mut next = 0;
    for slot in old {
        match pairs.iter().position(|[_, new]| new.is_some_and(|it| it.key == slot.key)) {
            Some(place) => (pairs[place][0], next) = (Some(slot), place + 1),
            None => {
                pairs.insert(next, [Some(slot), None]);
                next += 1;
            }
        }
    }
    pairs
}

/// One attachment, and how it has changed if it has.
fn attachment(
    old: &Side,
    was: Option<&Slot>,
    new: &Side,
    is: Option<&Slot>,
) -> (Attachment, Option<String>) {
    let Slot { key: (view, pass, name), size, .. } = *is.or(was).expect("a pair has one or both");
    let mut attachment = Attachment {
        pass: pass.into(),
        name: name.into(),
        view,
        against: "golden".into(),
        texels: size.map_or(0, |[width, height]| u64::from(width) * u64::from(height)),
        ..Attachment::default()
    };
    let both = was.zip(is);
    let is_same = both.is_some_and(|(was, is)| was.identity == is.identity);
    if is_same && both.is_some_and(|(was, is)| old.encoded(was) == new.encoded(is)) {
        return (attachment, None);
    }

    let decoded = |side: &Side, slot: Option<&Slot>| slot.map_or(Ok(None), |it| side.picture(it));
    let (expected, actual) = (decoded(old, was), decoded(new, is));
    attachment.differing = attachment.texels;
    let mut change = match (&expected, &actual) {
        (Err(damage), _) | (_, Err(damage)) => damage.clone(),
        _ if is_same => return (Attachment { differing: 0, ..attachment }, None),
        _ if was.is_none() => "it is new".into(),
        _ if is.is_none() => "it is gone".into(),
        (Ok(Some(expected)), Ok(Some(actual))) => locate(expected, actual, &mut attachment),
        _ => "its hash changed, and the golden doesn't hold its texels".into(),
    };
    if let Some((was, is)) = old.pass(pass).zip(new.pass(pass)) {
        change.extend(is.causes(was).iter().map(|cause| format!("; {cause}")));
    }
    let (expected, actual) = (expected.unwrap_or_default(), actual.unwrap_or_default());
    if let Some(picture) = actual.as_ref().or(expected.as_ref()) {
        attachment.look = Look::of(if name.is_empty() { new.stem } else { name }, picture.format);
    }
    attachment.unexplained = attachment.differing;
    attachment.note = Some(change.clone());
    attachment.expected = expected.as_ref().map(Into::into);
    attachment.actual = actual.as_ref().map(Into::into);
    (attachment, Some(change))
}

/// Counts the texels that differ, and finds the first.
fn locate(expected: &Picture, actual: &Picture, attachment: &mut Attachment) -> String {
    if (expected.format, expected.size) != (actual.format, actual.size) {
        return format!("it was {} and is {}", shape(expected), shape(actual));
    }
    let places = expected.differences(actual);
    attachment.differing = places.len() as u64;
    attachment.first = places.first().map(|&it| actual.pixel(it));
    let count = format!("{} of {} texels differ", places.len(), actual.len());
    match attachment.first {
        Some([x, y]) => format!("{count}, the first at ({x}, {y})"),
        None => count,
    }
}

fn line(Attachment { pass, name, view, .. }: &Attachment, change: &str) -> String {
    match view {
        _ if pass.is_empty() => change.into(),
        Some(view) => format!("{pass}.{name}, view {view}: {change}"),
        None => format!("{pass}.{name}: {change}"),
    }
}

/// The changes to a scene's checks, savings and states.
fn other_lines(old: &SceneRecord, new: &SceneRecord) -> Vec<String> {
    let is_other = |(key, _): &&(String, String)| SceneRecord::attachment(key).is_none();
    let changed = new.lines.iter().filter(is_other).filter_map(|(key, is)| match old.get(key) {
        Some(was) if was == is => None,
        Some(was) => Some(format!("{key} was {was} and is {is}")),
        None => Some(format!("{key} is new")),
    });
    let gone = old.lines.iter().filter(is_other).filter(|(key, _)| new.get(key).is_none());
    changed.chain(gone.map(|(key, _)| format!("{key} is gone"))).collect()
}
