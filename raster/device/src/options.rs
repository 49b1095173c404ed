//! What a test can choose about the adapter.

use twinpass_maths::lanes::Simd;
use twinpass_wgsl::exec;

use crate::tape::Tape;
use crate::{Diagnostic, Diagnostics, hal};

/// Builds an instance of the built-in adapter. No option changes a bit of what it draws.
///
/// ```
/// use twinpass_device::{Check, Diagnostics, Options};
///
/// let diagnostics = Diagnostics::new();
/// let instance = Options::new().checks(Check::ALL).report_to(&diagnostics).instance();
/// // Render with `instance`, and then:
/// assert_eq!(diagnostics.take(), []);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) simd: Simd,
    checks: Vec<Check>,
    iteration_limit: u32,
    diagnostics: Option<Diagnostics>,
    pub(crate) tape: Option<Tape>,
}

/// Something to look out for, at some cost in speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// The first operation of each pass that makes a NaN or an infinity.
    NotFinite,
    /// The first index of each pass that is out of range.
    OutOfRange,
    /// A pipeline that tests depth `Equal` with a position that isn't `@invariant`.
    NotInvariant,
    /// A constant expression such as `sin(1.0)`, which naga works out with the host's maths.
    HostFolded,
}

impl Check {
    /// Every check.
    pub const ALL: &[Self] =
        &[Self::NotFinite, Self::OutOfRange, Self::NotInvariant, Self::HostFolded];
}

impl Options {
    /// The fastest instruction set, and no checks but the limit on loops.
    pub fn new() -> Self {
        Self {
            simd: Simd::best(),
            checks: Vec::new(),
            iteration_limit: exec::ITERATION_LIMIT,
            diagnostics: None,
            tape: None,
        }
    }

    /// Uses this instruction set.
    ///
    /// # Panics
    ///
    /// If this CPU lacks it.
    pub fn simd(self, simd: Simd) -> Self {
        assert!(simd.is_available(), "this CPU has no {simd}; choose from `Simd::available()`");
        Self { simd, ..self }
    }

    /// Makes these checks, and no others.
    pub fn checks(self, checks: &[Check]) -> Self {
        Self { checks: checks.to_vec(), ..self }
    }

    /// Stops a shader whose loop is still running after this many iterations.
    pub fn iteration_limit(self, iteration_limit: u32) -> Self {
        Self { iteration_limit, ..self }
    }

    /// Keeps every [`Diagnostic`] for the test to take. Without this, the wgpu call that meets one
    /// panics with its message, as wgpu does with an error that nothing captures.
    ///
    /// A problem that stops a submission then loses the device, so that nothing can read what was
    /// left half drawn.
    pub fn report_to(self, diagnostics: &Diagnostics) -> Self {
        Self { diagnostics: Some(diagnostics.clone()), ..self }
    }

    /// An instance whose one adapter is the built-in one.
    pub fn instance(self) -> wgpu::Instance {
        hal::v30::instance(self)
    }

    /// [`instance`](Self::instance) for wgpu 31.
    #[cfg(feature = "wgpu-31")]
    pub fn instance_31(self) -> wgpu31::Instance {
        hal::v31::instance(self)
    }

    pub(crate) fn with_tape(self, tape: Option<Tape>) -> Self {
        Self { tape, ..self }
    }

    pub(crate) fn checks_for(&self, check: Check) -> bool {
        self.checks.contains(&check)
    }

    pub(crate) fn executor(&self) -> exec::Options {
        let checks = exec::Checks {
            finite: self.checks_for(Check::NotFinite),
            bounds: self.checks_for(Check::OutOfRange),
        };
        exec::Options { checks, iteration_limit: self.iteration_limit, ..Default::default() }
    }

    pub(crate) fn report(&self, found: Vec<Diagnostic>) {
        match &self.diagnostics {
            Some(diagnostics) => diagnostics.extend(found),
            None if found.is_empty() => {}
            None => {
                let messages: Vec<_> = found.iter().map(Diagnostic::to_string).collect();
                panic!("{}", messages.join("\n"));
            }
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
