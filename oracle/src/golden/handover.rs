//! Hands a changed golden to insta, and has its other files follow what insta does with the first.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use twinpass_store::{Files, Golden};

use super::{Place, Site, Subject, subject};
use crate::Error;

/// The arguments of one of insta's macros.
pub enum Snapshot {
    /// A capture's record.
    Text {
        /// The golden's stem.
        name: String,
        /// The record.
        text: String,
    },
    /// A lone picture.
    Binary {
        /// The golden's stem, and the picture's extension.
        name: String,
        /// The picture's file.
        bytes: Vec<u8>,
    },
}

/// What insta did with a difference.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub is_proposed: bool,
    pub is_accepted: bool,
    /// The test may go on, as it does under `cargo insta test`.
    pub is_excused: bool,
}

pub(super) fn hand_over(
    site: &Site,
    Place { golden, header, .. }: &Place,
    subject: Subject,
    [old, new]: [&Files; 2],
) -> Result<Outcome, Error> {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(golden.path().with_file_name(""));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.set_description(twinpass_store::description(&header.test));
    settings.set_comparator(Box::new(KnownToDiffer));
    let (stem, pending) = (golden.stem(), golden.path().with_extension("snap.new"));
    let snapshot = match subject {
        Subject::Capture(it) => {
            Snapshot::Text { name: stem.into(), text: subject::record(it).to_string() }
        }
        Subject::Texels(_) => {
            let stored =
                |extension| Some((extension, new.get(&format!("{stem}.snap.{extension}"))?));
            let (extension, bytes) =
                ["png", "exr"].into_iter().find_map(stored).expect("it has a picture");
            Snapshot::Binary { name: format!("{stem}.{extension}"), bytes: bytes.into() }
        }
    };

    // What an earlier run left must not pass for insta's answer. Where nothing is written it stays.
    let is_quiet = twinpass_store::Update::from_environment() == twinpass_store::Update::No;
    if !is_quiet {
        golden.withdraw();
    }
    let is_excused =
        catch_unwind(AssertUnwindSafe(|| settings.bind(|| (site.insta)(snapshot)))).is_ok();
    let is_proposed = !is_quiet && pending.exists();
    let is_accepted = is_excused && !is_proposed && golden.read()? != *old;
    if is_proposed {
        golden.propose(new)?;
    } else if is_accepted {
        golden.replace(new)?;
        mention(golden, new);
    }
    Ok(Outcome { is_proposed, is_accepted, is_excused })
}

/// Tells `cargo insta test --unreferenced` that a golden's snapshots are in use.
pub(super) fn mention(golden: &Golden, files: &Files) {
    let Some(list) = std::env::var_os("INSTA_SNAPSHOT_REFERENCES_FILE") else { return };
    let snapshots = files.names().filter(|name| name.ends_with(".snap"));
    let lines: String =
        snapshots.map(|it| format!("{}\n", golden.path().with_file_name(it).display())).collect();
    let file = std::fs::OpenOptions::new().append(true).create(true).open(&list);
    // To go on would let that command delete them.
    file.and_then(|mut file| file.write_all(lines.as_bytes()))
        .expect("insta's list can be written");
}

/// A record may be unchanged and one of its pictures damaged, so insta must not judge again.
struct KnownToDiffer;

impl insta::Comparator for KnownToDiffer {
    fn matches(&self, _: &insta::Snapshot, _: &insta::Snapshot) -> bool {
        false
    }

    fn dyn_clone(&self) -> Box<dyn insta::Comparator> {
        Box::new(Self)
    }
}
