//! [`assert_golden!`](crate::assert_golden): texels held to the snapshots beside their test.
//!
//! Twinpass compares texels, since equal ones may be encoded as other bytes. A difference then goes
//! to insta, whose settings say whether it is proposed, accepted or only reported.

mod handover;
mod site;
mod subject;
mod wording;

use handover::Outcome;
pub use handover::Snapshot;
use site::Place;
pub use site::Site;
pub use subject::{AsSubject, Subject};
use twinpass_store::{Entry, Update};

use crate::{Error, filing};

/// Holds [`Texels`](crate::Texels), or every pass of a [`Capture`](crate::Capture), to a golden in
/// `snapshots/` beside the test's file. One changed bit fails.
///
/// ```no_run
/// # fn test(depth: twinpass::Texels, frame: twinpass::Capture) {
/// twinpass::assert_golden!(depth);
/// twinpass::assert_golden!("after resizing", frame);
/// # }
/// ```
///
/// The golden is named after the test, an rstest's case included, and then by the name if one is
/// given. Repeats are numbered. A result that differs is left beside its golden for
/// `twinpass review` or `cargo insta review`, as `INSTA_UPDATE` and `CI` allow. Texels from a
/// driver are only compared.
#[macro_export]
macro_rules! assert_golden {
    (@named $name:expr, $value:expr) => {
        $crate::__private::assert_golden(
            &$crate::__private::Site {
                package: ::core::env!("CARGO_MANIFEST_DIR"),
                file: ::core::file!(),
                module: ::core::module_path!(),
                // insta's macros find the workspace from the crate in which they are expanded.
                insta: |snapshot| match snapshot {
                    $crate::__private::Snapshot::Text { name, text } => {
                        $crate::__private::insta::assert_snapshot!(name, text);
                    }
                    $crate::__private::Snapshot::Binary { name, bytes } => {
                        $crate::__private::insta::assert_binary_snapshot!(&name, bytes);
                    }
                },
            },
            $name,
            $crate::__private::AsSubject::as_subject(&$value),
        )
    };
    ($value:expr $(,)?) => {
        $crate::assert_golden!(@named ::core::option::Option::None, $value)
    };
    ($name:expr, $value:expr $(,)?) => {
        $crate::assert_golden!(
            @named ::core::option::Option::Some(::core::convert::AsRef::<str>::as_ref(&$name)),
            $value
        )
    };
}

/// What the macro calls.
#[track_caller]
pub fn assert_golden(site: &Site, name: Option<&str>, subject: Subject) {
    let place = site.place(name);
    let (failed, outcome) = match settle(site, &place, subject) {
        Ok(settled) => settled,
        Err(error) => (Some(wording::unusable(&place, &error)), Outcome::default()),
    };
    place.project.mark_used(&place.golden, &place.header, failed.is_none());
    match filing::file(&place.project, &place.name, failed) {
        Some(message) if outcome.is_excused => eprintln!("{message}"),
        Some(message) => panic!("{message}"),
        None => {}
    }
}

/// Compares, and writes what may be written. Gives the entry of a golden that doesn't hold.
fn settle(site: &Site, place: &Place, subject: Subject) -> Result<(Option<Entry>, Outcome), Error> {
    let Place { project, golden, header, name } = place;
    let (old, stem) = (golden.read()?, golden.stem());
    handover::mention(golden, &old);
    let contents = old.contents(stem).map_err(|error| Error::file(golden.path(), error.cause))?;
    let may_write = subject.driver().is_none();
    let accepts = may_write && Update::from_environment() == Update::Accept;
    let held = || {
        if may_write && Update::from_environment() != Update::No {
            golden.withdraw();
        }
        Ok((None, Outcome::default()))
    };
    // Encoding is the slow part, and a golden that holds needs none.
    if !accepts && subject.is_in(&contents, &old, stem) {
        return held();
    }
    let new = subject.files(stem, header)?.keeping(&old);
    if accepts {
        // Not by insta, which would write the files one by one.
        if new != old {
            golden.replace(&new)?;
            eprintln!("updated golden {}", golden.path().display());
        }
        handover::mention(golden, &new);
        return held();
    }
    let mut entry = twinpass_store::compare(name, stem, &old, &new);
    if entry.failure.is_none() {
        return held();
    }
    let mut outcome = Outcome::default();
    if may_write {
        outcome = handover::hand_over(site, place, subject, [&old, &new])?;
        entry.proposal = project.proposal(golden, &new);
    }
    if outcome.is_accepted {
        return held();
    }
    wording::describe(&mut entry, place, subject, (&contents, &old), outcome);
    Ok((Some(entry), outcome))
}
