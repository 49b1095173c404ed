//! Records the passes that a queue runs, each frozen with what it read and what it wrote.
//!
//! A [`Pass`] stands alone: it can be run again any number of times, here or on a driver, whatever
//! has happened since to the buffers and textures that it used.

mod fingerprint;
mod freeze;
mod ledger;
mod output;
mod pass;
mod ranges;
mod recording;
mod reissue;
mod work;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

pub use fingerprint::Fingerprint;
pub use output::{Output, Place};
pub use pass::Pass;
use recording::Recording;
pub use reissue::{Issued, Reissue};
pub(crate) use work::Work;

use crate::Options;
use crate::buffer::unpoisoned;
use crate::command::Command;
use crate::queue::{Queue, Verdict};

/// Records every queue of the instances that it is attached to. Clones share one recording.
#[derive(Clone, Default)]
pub struct Tape(Arc<Mutex<Option<Recording>>>);

/// Why there is no recording.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A recording was started inside another.
    #[error("a capture is already under way; give each test an adapter of its own")]
    Busy,
    /// The passes need too much memory.
    #[error("the pass `{pass}` takes the capture over its limit of {limit_bytes} bytes")]
    Memory {
        /// The first that didn't fit.
        pass: String,
        /// The limit.
        limit_bytes: usize,
    },
    /// The adapter gave up on a pass.
    #[error("the pass `{pass}` was stopped: {reason}")]
    Stopped {
        /// Its name.
        pass: String,
        /// The adapter's diagnostic.
        reason: String,
    },
}

impl Tape {
    /// `options`, with instances that this tape can record.
    pub fn attach(&self, options: Options) -> Options {
        options.with_tape(Some(self.clone()))
    }

    /// The passes that are submitted while `work` runs, if they fit in `limit_bytes`.
    pub fn capture(&self, limit_bytes: usize, work: &mut dyn FnMut()) -> Result<Vec<Pass>, Error> {
        /// Ends the recording, even if `work` panics.
        struct Stop<'a>(&'a Tape);

        impl Drop for Stop<'_> {
            fn drop(&mut self) {
                *self.0.lock() = None;
            }
        }

        match &mut *self.lock() {
            Some(_) => return Err(Error::Busy),
            idle => *idle = Some(Recording::new(limit_bytes)),
        }
        let _stop = Stop(self);
        work();
        self.lock().as_mut().map_or(Ok(Vec::new()), Recording::finish)
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.lock().is_some()
    }

    /// Runs `command` on `queue`, taking note of it.
    pub(crate) fn record(&self, queue: &mut Queue, command: &Command) -> Verdict {
        match &mut *self.lock() {
            Some(recording) => recording.run(queue, command),
            None => queue.run(command),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Recording>> {
        unpoisoned(self.0.lock())
    }
}

impl fmt::Debug for Tape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Tape")
    }
}

/// `name`, or else the first of `name #2`, `name #3` and so on that isn't `taken`.
fn distinct(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while taken(&candidate) {
        number += 1;
        candidate = format!("{name} #{number}");
    }
    candidate
}

/// A resource's label, unless it has none.
fn label_or(label: &str, otherwise: &str) -> String {
    if label.is_empty() { otherwise } else { label }.to_owned()
}
