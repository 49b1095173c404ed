//! What the adapter tells a test, in the test's own terms: labels, pixels and lines of WGSL.

use std::fmt;
use std::sync::{Arc, Mutex};

use twinpass_wgsl::exec;

use crate::buffer::unpoisoned;

/// Where an instance leaves its diagnostics. Clones share one list.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics(Arc<Mutex<Vec<Diagnostic>>>);

impl Diagnostics {
    /// An empty list, to give to [`Options::report_to`](crate::Options::report_to).
    pub fn new() -> Self {
        Self::default()
    }

    /// Everything found since the last call, oldest first.
    pub fn take(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut *unpoisoned(self.0.lock()))
    }

    pub(crate) fn extend(&self, found: Vec<Diagnostic>) {
        unpoisoned(self.0.lock()).extend(found);
    }
}

/// A problem, and where it arose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What happened.
    pub problem: Problem,
    /// The draw or dispatch, unless the problem was found on reading the shader.
    pub call: Option<Call>,
    /// The first invocation that met it, unless it concerns them all.
    pub place: Option<Place>,
    /// The WGSL, unless wgpu was given the shader in another form.
    pub line: Option<Line>,
}

/// Something that a driver would pass over in silence, or hang on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// See [`Check::NotFinite`](crate::Check::NotFinite).
    #[error("an operation on finite numbers gave {value}")]
    NotFinite {
        /// What it gave.
        value: f32,
    },
    /// See [`Check::OutOfRange`](crate::Check::OutOfRange).
    #[error("index {index} is out of range for a length of {length}")]
    OutOfRange {
        /// The index, negative if it was a negative `i32`.
        index: i64,
        /// How many elements there are.
        length: u32,
    },
    /// See [`Check::NotInvariant`](crate::Check::NotInvariant).
    #[error(
        "depth is tested for Equal, but a driver may compute this position differently in each \
         pipeline; mark it `@invariant`"
    )]
    NotInvariant,
    /// See [`Check::HostFolded`](crate::Check::HostFolded).
    #[error(
        "naga works out this constant `{function}` with the host's maths, whose last bits vary; \
         write the number, or pass the argument through a `var`"
    )]
    HostFolded {
        /// The built-in's name.
        function: &'static str,
    },
    /// A loop was stopped, and the submission with it.
    #[error(
        "a loop was still running after {limit} iterations; check its exit condition, or raise \
         `Options::iteration_limit`"
    )]
    IterationLimit {
        /// The limit that it passed.
        limit: u32,
    },
    /// The adapter could not run a command that wgpu accepted, and the submission was stopped.
    #[error("the built-in adapter can't run this: {reason}")]
    Unsupported {
        /// What stood in the way.
        reason: String,
    },
}

/// One draw or dispatch. A label that wasn't given is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// The label of its pass.
    pub pass: String,
    /// How many draws or dispatches the pass has before it. wgpu leaves out empty direct draws.
    pub index: usize,
    /// The label of its pipeline.
    pub pipeline: String,
    /// Whether it is a dispatch.
    pub compute: bool,
}

/// One invocation of a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// In a vertex shader.
    Vertex {
        /// Its `vertex_index`.
        index: u32,
        /// Its `instance_index`.
        instance: u32,
    },
    /// In a fragment shader: the column and the row.
    Pixel([u32; 2]),
    /// In a compute shader: its `global_invocation_id`.
    Invocation([u32; 3]),
}

/// One line of WGSL.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The label of the shader module.
    pub module: String,
    /// Counted from 1.
    pub number: u32,
    /// The line itself, without its indentation.
    pub text: String,
}

impl From<exec::Problem> for Problem {
    fn from(problem: exec::Problem) -> Self {
        match problem {
            exec::Problem::NotFinite { value } => Self::NotFinite { value },
            exec::Problem::OutOfRange { index, length } => Self::OutOfRange { index, length },
            exec::Problem::IterationLimit { limit } => Self::IterationLimit { limit },
        }
    }
}

impl std::error::Error for Diagnostic {}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.call, &self.place) {
            (Some(call), Some(place)) => write!(f, "{call}, {place}: ")?,
            (Some(call), None) => write!(f, "{call}: ")?,
            (None, _) => {}
        }
        write!(f, "{}", self.problem)?;
        self.line.iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.pass.as_str() {
            "" => write!(f, "unlabelled pass")?,
            pass => write!(f, "pass \"{pass}\"")?,
        }
        write!(f, ", {} {}", if self.compute { "dispatch" } else { "draw" }, self.index)?;
        match self.pipeline.as_str() {
            "" => Ok(()),
            pipeline => write!(f, " (pipeline \"{pipeline}\")"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vertex { index, instance } => write!(f, "vertex {index} of instance {instance}"),
            Self::Pixel([x, y]) => write!(f, "pixel ({x}, {y})"),
            Self::Invocation([x, y, z]) => write!(f, "invocation ({x}, {y}, {z})"),
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.module, self.number, self.text)
    }
}
