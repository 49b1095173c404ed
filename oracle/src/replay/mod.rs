//! Runs each captured pass on a driver with the same inputs, and judges what it leaves.
//!
//! The built-in adapter draws the pass again under the driver's probed rules. A texel within its
//! [`Bound`] of that is settled. For the rest, the pixel's history is followed with the driver's
//! `allowance`, which gives some `accounts` of it, and the `judge` looks for one that holds all of
//! the pixel's attachments.

mod accounts;
mod allowance;
mod bound;
mod judge;
mod outcome;
mod seams;
mod shading;

use std::collections::HashMap;
use std::fmt;

pub use bound::Bound;
pub use outcome::{Counts, Judged, Replayed};
use twinpass_device::Diagnostic;
use twinpass_device::tape::{self, Place};
use twinpass_raster::Rules;

use self::allowance::Allowance;
use self::judge::{Exhibit, Trial};
use crate::capture::{self, Capture};
use crate::{Error, Gpu};

impl Capture {
    /// Prepares to run each pass on `gpu`, with the inputs that it had on the built-in adapter.
    ///
    /// ```no_run
    /// # use twinpass::{Bound, Capture, Gpu};
    /// # fn test(frame: Capture) -> Result<(), twinpass::Error> {
    /// let driver = Gpu::driver("lavapipe")?;
    /// frame.replay(&driver).pinned().run()?.assert();
    /// frame.replay(&driver).bound_all(Bound::ulp(2)).bound("lighting", Bound::absolute(0.01)).run()?.assert();
    /// # Ok(()) }
    /// ```
    pub fn replay(&self, gpu: &Gpu) -> Replay<'_> {
        let gpu = gpu.clone();
        Replay { capture: self, gpu, pinned: false, bounds: Vec::new(), faults: Faults::default() }
    }
}

/// A replay that is yet to [`run`](Self::run).
///
/// An output takes the narrowest declaration that covers it, and is exact if there is none. One of
/// integers, such as ids or a stencil, is exact unless it is named.
#[must_use]
pub struct Replay<'a> {
    capture: &'a Capture,
    gpu: Gpu,
    pinned: bool,
    bounds: Vec<(Scope, Bound)>,
    faults: Faults<'a>,
}

/// What a bound is declared for.
#[derive(Debug)]
enum Scope {
    All,
    Pass(String),
    Output(String, String),
}

/// What tests of the judge do to the driver's side.
#[derive(Default)]
struct Faults<'a> {
    shaders: Option<&'a dyn Fn(&mut naga::Module)>,
    outputs: Option<&'a OutputFault<'a>>,
}

/// Is given the names of a pass and an output, and the words that the driver left in that.
type OutputFault<'a> = dyn Fn(&str, &str, &mut [u32]) + 'a;

impl<'a> Replay<'a> {
    /// Pins the shaders' arithmetic and filtering, so that the driver has nothing to choose.
    pub fn pinned(self) -> Self {
        Self { pinned: true, ..self }
    }

    /// Declares a bound for every pass.
    pub fn bound_all(self, bound: Bound) -> Self {
        self.declare(Scope::All, bound)
    }

    /// Declares a bound for one pass.
    pub fn bound(self, pass: &str, bound: Bound) -> Self {
        self.declare(Scope::Pass(pass.into()), bound)
    }

    /// Declares a bound for one output of one pass, with all its samples.
    pub fn bound_output(self, pass: &str, output: &str, bound: Bound) -> Self {
        self.declare(Scope::Output(pass.into(), output.into()), bound)
    }

    /// Edits each shader on its way to the driver, to test the judge.
    #[doc(hidden)]
    pub fn with_shader_fault(mut self, fault: &'a dyn Fn(&mut naga::Module)) -> Self {
        self.faults.shaders = Some(fault);
        self
    }

    /// Edits what the driver leaves, to test the judge.
    #[doc(hidden)]
    pub fn with_output_fault(mut self, fault: &'a OutputFault<'a>) -> Self {
        self.faults.outputs = Some(fault);
        self
    }

    /// Runs and judges every pass. A difference is not an error: see [`Replayed::assert`].
    ///
    /// # Errors
    /// If a bound names a pass or an output that the capture lacks, a shader can't be pinned, or
    /// the driver refuses a pass.
    pub fn run(self) -> Result<Replayed, Error> {
        self.validate()?;
        let driver = &self.gpu.driver;
        let rules = match self.gpu.is_builtin() {
            true => Rules::default(),
            false => driver.guarded(|| driver.profile())?.rules,
        };
        let (mut judged, mut depths) = (Vec::new(), HashMap::new());
        for (number, pass) in self.capture.passes().iter().map(|it| &it.frozen).enumerate() {
            let origins = (0..pass.samples()).map(|sample| pass.origin(Place::Depth { sample }));
            let prepass = origins.map(|origin| depths.get(&origin?)).collect::<Option<Vec<_>>>();
            let exhibits = self.try_pass(pass, rules, prepass.unwrap_or_default())?;
            judged.extend(Judged::all(pass, &exhibits));

            let is_depth = |(_, it): &(usize, Exhibit)| matches!(it.place, Place::Depth { .. });
            let written = exhibits.into_iter().enumerate().filter(is_depth);
            depths.extend(written.map(|(output, exhibit)| ((number, output), exhibit)));
        }
        Ok(Replayed::new(self.gpu.name(), self.pinned, judged))
    }

    fn declare(mut self, scope: Scope, bound: Bound) -> Self {
        self.bounds.push((scope, bound));
        self
    }

    fn validate(&self) -> Result<(), Error> {
        for (scope, bound) in &self.bounds {
            if !bound.is_valid() {
                return Err(Error::Usage(format!("the bound `{bound}` is negative or not finite")));
            }
            let (Scope::Pass(name) | Scope::Output(name, _)) = scope else { continue };
            let pass = self.capture.pass(name)?;
            if let Scope::Output(_, output) = scope
                && !pass.frozen.outputs.iter().any(|it| is_called(it, output))
            {
                // It has no such output either, and lists those that it has.
                pass.output(output)?;
            }
        }
        Ok(())
    }

    fn bound_of(&self, pass: &str, output: &tape::Output) -> Bound {
        let narrowness = |scope: &Scope| match scope {
            Scope::Output(of, name) => (of == pass && is_called(output, name)).then_some(2),
            _ if output.format.is_integer() => None,
            Scope::Pass(name) => (name == pass).then_some(1),
            Scope::All => Some(0),
        };
        let covering =
            self.bounds.iter().filter_map(|(scope, bound)| Some((narrowness(scope)?, *bound)));
        covering.max_by_key(|&(narrowness, _)| narrowness).map_or(Bound::EXACT, |(_, bound)| bound)
    }

    /// `prepass` is the earlier depth that the pass loads, by sample. Each side starts with its own,
    /// since one rasterizer's depth doesn't equal another's.
    fn try_pass(
        &self,
        pass: &tape::Pass,
        rules: Rules,
        prepass: Vec<&Exhibit>,
    ) -> Result<Vec<Exhibit>, Error> {
        let [ours, theirs] = [0, 1].map(|side| {
            let start =
                prepass.iter().map(|it| (it.place, &[&it.expected, &it.actual][side].words[..]));
            pass.starting_with(&start.collect::<Vec<_>>())
        });
        let how = tape::Reissue { pinned: self.pinned, edit: self.faults.shaders };
        let actual = capture::reissue(&theirs, &self.gpu, &how)?;
        let stopped = |diagnostic: Box<Diagnostic>| Error::Input(diagnostic);
        let expected = match rules == Rules::default() {
            true => pass.outputs.clone(),
            false => ours.outputs_under(rules).map_err(stopped)?,
        };

        let exhibit = |(output, mut actual): (&tape::Output, twinpass_picture::Picture)| {
            if let Some(fault) = self.faults.outputs {
                fault(&pass.name, &output.name, &mut actual.words);
            }
            let bound = self.bound_of(&pass.name, output);
            Exhibit::new(output.place, bound, capture::picture(output), actual)
        };
        let mut exhibits: Vec<_> = expected.iter().zip(actual).map(exhibit).collect();
        let mirrors_samples = self.gpu.name().contains("SwiftShader") && pass.samples() > 1;
        let allowance = Allowance { rules, pinned: self.pinned, mirrors_samples, thorough: true };
        Trial { pass: &ours, allowance, prepass }.judge(&mut exhibits).map_err(stopped)?;
        Ok(exhibits)
    }
}

/// Whether an output has this name, or is a sample of the attachment that has.
fn is_called(output: &tape::Output, name: &str) -> bool {
    output
        .name
        .strip_prefix(name)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(" sample "))
}

impl fmt::Debug for Replay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { gpu, pinned, bounds, .. } = self;
        let mut fields = f.debug_struct("Replay");
        fields.field("gpu", gpu).field("pinned", pinned).field("bounds", bounds).finish()
    }
}
