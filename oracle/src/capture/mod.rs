//! A frame of any wgpu renderer, recorded pass by pass on the built-in adapter.

mod pin;
mod recorder;
mod reissue;

use std::fmt;
use std::sync::Arc;

pub use pin::{Pinned, pin};
pub use recorder::Recorder;
pub(crate) use reissue::reissue;
use twinpass_device::tape::{self, Place};
use twinpass_picture::Picture;

use crate::texels::Origin;
use crate::{Error, Texels};

/// Every render and compute pass of a frame, each with all that it read and wrote. Clones share
/// them, and nothing that the renderer does later changes them.
///
/// [`Gpu::capture`](crate::Gpu::capture) and [`Recorder::capture`] make one.
#[derive(Clone)]
pub struct Capture {
    passes: Arc<[Pass]>,
}

/// One pass of a [`Capture`].
#[derive(Clone)]
pub struct Pass {
    pub(crate) frozen: tape::Pass,
}

impl Capture {
    /// The passes, in the order that they ran. There is at least one.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// The pass with this [name](Pass::name).
    pub fn pass(&self, name: &str) -> Result<&Pass, Error> {
        self.passes.iter().find(|pass| pass.name() == name).ok_or_else(|| {
            let names = list(self.passes.iter().map(Pass::name));
            Error::Usage(format!("the capture has no pass called `{name}`: it has {names}"))
        })
    }

    /// One [output](Pass::output) of one pass.
    pub fn output(&self, pass: &str, name: &str) -> Result<Texels, Error> {
        self.pass(pass)?.output(name)
    }
}

impl Pass {
    /// Its label. A pass with none takes that of its first pipeline, or else is `render` or
    /// `compute`. A second `blur` is `blur #2`.
    pub fn name(&self) -> &str {
        &self.frozen.name
    }

    /// The width and height of its attachments. A compute pass has none.
    pub fn size(&self) -> Option<[u32; 2]> {
        self.frozen.size()
    }

    /// What it wrote, even if it then discarded that: colours, depth, stencil, and then storage.
    ///
    /// Each is named by its texture's or buffer's label, followed where need be by which part it
    /// is, as in `bloom mip 2`, `shadows layer 1` or `scene sample 3`.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, Texels)> {
        self.frozen.outputs.iter().map(|output| (output.name.as_str(), self.texels(output)))
    }

    /// The output with this name. Whatever its label, an attachment of one sample also answers to
    /// `colour`, `colour 1` and so on, `resolve`, `depth` or `stencil`.
    pub fn output(&self, name: &str) -> Result<Texels, Error> {
        let outputs = || self.frozen.outputs.iter();
        let is_lone = |place| self.frozen.samples() == 1 || matches!(place, Place::Resolve { .. });
        let found = (outputs().find(|output| output.name == name))
            .or_else(|| outputs().find(|it| is_lone(it.place) && it.place.role() == name));
        found.map(|output| self.texels(output)).ok_or_else(|| {
            let (pass, names) = (self.name(), list(outputs().map(|output| output.name.as_str())));
            Error::Usage(format!("the pass `{pass}` has no output called `{name}`: it has {names}"))
        })
    }

    fn texels(&self, output: &tape::Output) -> Texels {
        let texels = match output.place {
            Place::Buffer { .. } => {
                let bytes = bytemuck::cast_slice(&output.words()[..output.count]);
                Texels::of_buffer(bytes, output.format, Origin::Exact)
            }
            _ => Texels::new(picture(output), Origin::Exact).stacked(output.layers),
        };
        texels.labelled(self.name(), &output.name)
    }
}

impl fmt::Debug for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.passes()).finish()
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.frozen.fmt(f)
    }
}

pub(crate) fn picture(output: &tape::Output) -> Picture {
    Picture { format: output.format, size: output.size, words: output.words().to_vec() }
}

fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let quoted: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    if quoted.is_empty() { "none".into() } else { quoted.join(", ") }
}
