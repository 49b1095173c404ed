//! One recorded pass, frozen.

use std::collections::HashMap;
use std::fmt;

use super::{Fingerprint, Output, Place, Work};
use crate::buffer::Buffer;
use crate::{Diagnostic, Options};

/// A render or compute pass, with all that it read as it was just before, and all that it wrote.
#[derive(Clone)]
pub struct Pass {
    /// Its label, made distinct from those of the passes before it.
    pub name: String,
    /// Colours, each followed by its resolve; then depth, stencil, and storage in order of use.
    pub outputs: Vec<Output>,
    /// Other passes share its buffers, so run only what [`thaw`](Self::thaw) gives.
    pub(crate) work: Work,
    /// Those of the adapter that ran it.
    pub(crate) options: Options,
    pub(super) fingerprint: Fingerprint,
    pub(super) origins: Vec<(Place, (usize, usize))>,
}

impl Pass {
    /// The width and height of its attachments. A compute pass has none.
    pub fn size(&self) -> Option<[u32; 2]> {
        self.work.render().map(|pass| pass.attachments.size)
    }

    /// How many samples each texel of its attachments has.
    pub fn samples(&self) -> u32 {
        self.work.render().map_or(1, |pass| pass.attachments.samples)
    }

    /// Digests of what decided its outputs, other than earlier passes.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint.clone()
    }

    /// The numbers of the earlier pass, and of its output, with which this attachment starts.
    /// `None` if the pass clears it, or if it came from outside the recording.
    pub fn origin(&self, place: Place) -> Option<(usize, usize)> {
        self.origins.iter().find(|(loaded, _)| *loaded == place).map(|&(_, origin)| origin)
    }

    /// The same pass, but with these words in attachments that it loads. Its `outputs` stay as
    /// they were recorded.
    ///
    /// # Panics
    ///
    /// If some words aren't one picture of their attachment's size and format.
    pub fn starting_with(&self, contents: &[(Place, &[u32])]) -> Self {
        let work = self.work.copy(&mut Buffer::clone);
        for attached in work.attachments() {
            for (sample, place) in attached.places().enumerate() {
                if let Some((_, words)) = contents.iter().find(|(given, _)| *given == place) {
                    let mut all = attached.view.target(attached.aspect, 0);
                    let length = all.len() / attached.view.samples() as usize;
                    all[sample * length..][..length].copy_from_slice(words);
                }
            }
        }
        Self { work, ..self.clone() }
    }

    /// Runs it again, and gives what it then wrote.
    pub fn rerun(&self) -> Result<Vec<Output>, Box<Diagnostic>> {
        let work = self.thaw();
        work.run(&self.options)?;
        Ok(work.outputs())
    }

    /// The work, with a copy of its own of whatever it may write.
    pub(crate) fn thaw(&self) -> Work {
        let mut copies = HashMap::new();
        for buffer in self.work.uses().filter_map(|used| used.written_buffer()) {
            copies.entry(buffer.buffer.identity()).or_insert_with(|| buffer.buffer.fork());
        }
        self.work.copy(&mut |buffer| copies.get(&buffer.identity()).unwrap_or(buffer).clone())
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pass").field("name", &self.name).field("outputs", &self.outputs).finish()
    }
}
