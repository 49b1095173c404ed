//! What can be held to a golden, and its files.

use twinpass_picture::Picture;
use twinpass_store::{Contents, Files, Header, Output, Pass, Record};

use crate::texels::Origin;
use crate::{Capture, Error, Texels};

/// What an assertion was given.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// One texture or buffer.
    Texels(&'a Texels),
    /// Every pass of a frame.
    Capture(&'a Capture),
}

/// Lets the macro take either, by value or by reference.
#[diagnostic::on_unimplemented(
    message = "`assert_golden!` takes `Texels` or a `Capture`, not `{Self}`",
    note = "`Gpu::read`, `Gpu::read_buffer` and `Texels::from_bytes` give `Texels`"
)]
pub trait AsSubject {
    /// Borrows it.
    fn as_subject(&self) -> Subject<'_>;
}

impl AsSubject for Texels {
    fn as_subject(&self) -> Subject<'_> {
        Subject::Texels(self)
    }
}

impl AsSubject for Capture {
    fn as_subject(&self) -> Subject<'_> {
        Subject::Capture(self)
    }
}

impl<T: AsSubject> AsSubject for &T {
    fn as_subject(&self) -> Subject<'_> {
        T::as_subject(self)
    }
}

impl<'a> Subject<'a> {
    /// The driver that drew it, if one did.
    pub(super) fn driver(self) -> Option<&'a str> {
        match self {
            Self::Texels(Texels { origin: Origin::Driver(name), .. }) => Some(name),
            _ => None,
        }
    }

    /// Whether `files`, which have these contents, are whole and hold just its texels.
    pub(super) fn is_in(self, contents: &Contents, files: &Files, stem: &str) -> bool {
        match (self, contents) {
            (Self::Texels(texels), Contents::Picture(stored)) => texels.picture() == stored,
            (Self::Capture(capture), Contents::Capture(stored)) => {
                let ours = outputs(capture)
                    .map(|(pass, name, it)| (pass, Output::new(pass, name, it.picture())));
                ours.eq(stored.outputs().map(|(pass, output)| (&*pass.label, output.clone())))
                    && stored.outputs().all(|(_, output)| files.output(stem, output).is_ok())
            }
            _ => false,
        }
    }

    pub(super) fn files(self, stem: &str, header: &Header) -> Result<Files, Error> {
        match self {
            Self::Texels(texels) => Ok(Files::picture(stem, header, texels.picture())),
            Self::Capture(capture) => {
                let texels: Vec<_> = outputs(capture).map(|(.., texels)| texels).collect();
                if texels.is_empty() {
                    return Err(Error::Usage(
                        "no pass of the capture wrote anything: submit the frame inside it".into(),
                    ));
                }
                let pictures: Vec<&Picture> = texels.iter().map(Texels::picture).collect();
                Ok(Files::capture(stem, header, &record(capture), &pictures))
            }
        }
    }
}

pub(super) fn record(capture: &Capture) -> Record {
    let hex = |hash: u128| format!("{hash:032x}");
    let passes = capture.passes().iter().map(|pass| {
        let (label, fingerprint) = (pass.name(), pass.frozen.fingerprint());
        Pass {
            label: label.into(),
            shader: hex(fingerprint.shader),
            state: hex(fingerprint.state),
            uploads: fingerprint
                .uploads
                .into_iter()
                .map(|(name, hash)| (name, hex(hash)))
                .collect(),
            outputs: pass
                .outputs()
                .map(|(name, it)| Output::new(label, name, it.picture()))
                .collect(),
        }
    });
    Record { passes: passes.collect() }
}

/// Each output in order, after its pass's name and its own.
fn outputs(capture: &Capture) -> impl Iterator<Item = (&str, &str, Texels)> {
    let passes = capture.passes().iter();
    passes.flat_map(|pass| pass.outputs().map(move |(name, texels)| (pass.name(), name, texels)))
}
