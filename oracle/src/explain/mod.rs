//! One pixel's history in a captured frame: what touched it, and what each line of WGSL gave.
//!
//! ```no_run
//! # fn draw() {}
//! # let gpu = twinpass::Gpu::builtin();
//! let frame = gpu.capture(draw);
//! let history = frame.explain([120, 64]);
//! println!("{history}");
//! let shaded = history.pass("lighting").unwrap().fragments[0].trace.as_ref().unwrap();
//! assert!(shaded.last("roughness").unwrap().numbers[0] > 0.0);
//! ```

mod follow;
mod listing;
mod reason;
mod text;

pub(crate) use follow::Inquiry;
pub(crate) use listing::Listing;
use serde::Serialize;
#[cfg(feature = "renderer")]
pub(crate) use text::plain;
use twinpass_picture::Texel;

use crate::{Capture, Error};

impl Capture {
    /// The history of the pixel at this column and row, from the top left, through every pass.
    ///
    /// The frame's size is that of the last pass that has this pixel. A pass of another size, such
    /// as a shadow map's, is only named: see [`explain_pass`](Self::explain_pass).
    #[must_use]
    pub fn explain(&self, pixel: [u32; 2]) -> Explanation {
        let sizes = self.passes().iter().flat_map(|pass| follow::sizes(&pass.frozen));
        let size = sizes.rev().find(|&size| follow::holds(size, pixel));
        let inquiry = Inquiry::new(pixel, size);
        inquiry.explanation(self.passes().iter().map(|pass| inquiry.follow(&pass.frozen)).collect())
    }

    /// The history of a pixel of one pass, whatever its size.
    ///
    /// # Errors
    /// If there is no such pass, or the pass has no such pixel.
    pub fn explain_pass(&self, pass: &str, pixel: [u32; 2]) -> Result<Explanation, Error> {
        let pass = &self.pass(pass)?.frozen;
        let inquiry = Inquiry::within(pass, pixel)?;
        Ok(inquiry.explanation(vec![inquiry.follow(pass)]))
    }

    /// What the invocation with this `global_invocation_id` did, in each dispatch of a compute pass
    /// that has it, up to sixteen.
    ///
    /// # Errors
    /// If there is no such pass or no such invocation, or its shader is too large to trace.
    pub fn explain_invocation(&self, pass: &str, id: [u32; 3]) -> Result<Vec<Invocation>, Error> {
        let invocations =
            Inquiry::new([0; 2], None).invocations(&self.pass(pass)?.frozen, id, None);
        match invocations {
            Ok(found) if !found.is_empty() => Ok(found),
            Ok(_) => {
                Err(Error::Usage(format!("no dispatch of `{pass}` has the invocation {id:?}")))
            }
            Err(cause) => Err(Error::Usage(format!("`{pass}` can't be traced: {cause}"))),
        }
    }
}

/// One pixel's history. It prints as text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Its column and row, from the top left.
    pub pixel: [u32; 2],
    /// The size of the passes that were followed. `None` if no pass has the pixel.
    pub size: Option<[u32; 2]>,
    /// In the order that they ran.
    pub passes: Vec<Pass>,
}

/// What one pass did to the pixel.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Pass {
    /// Its name in the capture.
    pub name: String,
    /// Every primitive that lies over the pixel, in the order drawn.
    pub fragments: Vec<Fragment>,
    /// Of a compute pass that writes a texture of this size, the invocations `(x, y, 0)`.
    pub invocations: Vec<Invocation>,
    /// Each output, before the pass and after it. There are none if the pass wasn't followed.
    pub outputs: Vec<Change>,
    /// What is left out, and why.
    pub notes: Vec<String>,
}

/// A triangle, a line or a point, at the pixel.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fragment {
    /// How many draws its pass has before its own. wgpu leaves out empty direct draws.
    pub draw: usize,
    /// The label of the pipeline.
    pub pipeline: String,
    /// Its `instance_index`.
    pub instance: u32,
    /// What the instance is, in one of Twinpass's own scenes.
    pub object: Option<String>,
    /// How many primitives its instance has before it.
    pub primitive: u32,
    /// Three, two or one.
    pub vertices: Vec<Vertex>,
    /// WGSL's `front_facing`.
    pub front_facing: bool,
    /// The samples that it covers, in a multisampled pass.
    pub samples: Vec<usize>,
    /// The depth that was tested, if it got so far in a pass that has depth.
    pub depth: Option<f32>,
    /// What became of it, or of the sample that got furthest.
    pub fate: Fate,
    /// Why, in words.
    pub reason: String,
    /// The place in [`Pass::fragments`] of the one by which all that it wrote had been replaced.
    pub overwritten_by: Option<usize>,
    /// What it changed.
    pub changes: Vec<Change>,
    /// Its fragment shader's run. One that an early test would stop is shaded all the same.
    pub trace: Option<Trace>,
}

/// What became of a fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fate {
    /// It lies before the near plane or beyond the far one.
    Clipped,
    /// It faces the way that is culled.
    Culled,
    /// The pixel is outside its scissor rectangle.
    Scissored,
    /// Its shader discarded it.
    Discarded,
    /// A sample mask, or alpha to coverage, left it out.
    Masked,
    /// It failed the stencil test.
    FailedStencil,
    /// It failed the depth test.
    FailedDepth,
    /// It passed every test, and replaced what was there.
    Written,
    /// It passed every test, and was blended.
    Blended,
}

/// A corner of a primitive.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Vertex {
    /// Its `vertex_index`.
    pub index: u32,
    /// In clip space.
    pub position: [f32; 4],
    /// Its vertex shader's run.
    pub trace: Option<Trace>,
}

/// One invocation of a compute shader. It prints as text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Invocation {
    /// How many dispatches its pass has before its own.
    pub dispatch: usize,
    /// The label of the pipeline.
    pub pipeline: String,
    /// Its `global_invocation_id`.
    pub id: [u32; 3],
    /// Its run.
    pub trace: Option<Trace>,
}

/// One output's texel, before and after a fragment or a pass.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The output's name in its pass.
    pub output: String,
    /// `None` for a resolve target, and for storage.
    pub before: Option<Value>,
    /// What the shader gave, if that was blended.
    pub source: Option<Value>,
    /// What was left.
    pub after: Value,
}

/// A texel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Value {
    /// Its channels, red first, and then its bits.
    pub text: String,
    /// Its channels, exactly.
    pub numbers: Vec<f64>,
}

/// One run of a shader. It prints as text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trace {
    /// The function that ran.
    pub entry_point: String,
    /// In order. Of more than 2,000, the first and the last 1,000 are kept.
    pub steps: Vec<Step>,
}

/// A value that a line of WGSL gave. A struct takes a step for each member.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The label of the shader module.
    pub module: String,
    /// Counted from 1. `None` if wgpu was given the shader in another form than WGSL.
    pub line: Option<u32>,
    /// The line itself, without its indentation.
    pub text: String,
    /// How many calls lie between it and the entry point.
    pub depth: u32,
    /// What happened.
    pub kind: StepKind,
    /// What has the value, such as `out.normal`, `lights[2].colour` or `albedo at (0.5, 0.25)`.
    pub name: String,
    /// The value, in digits that give back its bits. Empty if there is none.
    pub value: String,
    /// Its scalars, a matrix's by columns, up to 64. `true` is 1.
    pub numbers: Vec<f64>,
}

/// What a [`Step`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StepKind {
    /// A function was given an argument.
    Argument,
    /// A `let` was given its value.
    Let,
    /// A variable, a buffer or a texel was written.
    Store,
    /// A buffer or a texture was read.
    Read,
    /// A derivative was taken.
    Derivative,
    /// An `if` or a loop tested its `condition`, or a `switch` its `selector`.
    Branch,
    /// The function of this name was called.
    Call,
    /// A function returned its `result`.
    Return,
    /// The fragment was discarded, which ends its trace.
    Discard,
    /// So many steps are left out here.
    Omitted,
}

impl Explanation {
    /// The pass of this name.
    pub fn pass(&self, name: &str) -> Option<&Pass> {
        self.passes.iter().find(|pass| pass.name == name)
    }

    /// The same history with no traces, which is far shorter to read.
    #[must_use]
    pub fn without_wgsl(mut self) -> Self {
        for pass in &mut self.passes {
            pass.invocations.iter_mut().for_each(|invocation| invocation.trace = None);
            for fragment in &mut pass.fragments {
                fragment.trace = None;
                fragment.vertices.iter_mut().for_each(|vertex| vertex.trace = None);
            }
        }
        self
    }
}

impl Fate {
    /// Whether the fragment passed every test.
    pub fn lived(self) -> bool {
        matches!(self, Self::Written | Self::Blended)
    }
}

impl Trace {
    /// The last step that gave `name` a value.
    pub fn last(&self, name: &str) -> Option<&Step> {
        self.steps.iter().rfind(|step| step.name == name && step.kind != StepKind::Call)
    }
}

impl Value {
    pub(crate) fn of(texel: Texel) -> Self {
        Self { text: texel.to_string(), numbers: texel.values().collect() }
    }
}
