//! Compiles an entry point: [`translate`] to a graph, prune it, and give it registers.

use naga::Module;
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::graph::{Action, Code, Step};
use super::translate::{Port, Translation, translate};
use super::{CompileError, Interface, Slot, Stage, Variable};

/// Compiles one entry point of `module`. An override is named by its `@id` if it has one.
///
/// # Errors
///
/// If `module` is invalid, an override has no fitting value, or the entry point uses a
/// [`Feature`](super::Feature) outside WGSL's core.
pub fn compile(
    module: &Module,
    stage: Stage,
    entry_point: &str,
    overrides: &[(&str, f64)],
    options: &Options,
) -> Result<Program, CompileError> {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(module).map_err(Box::new)?;
    let Translation { mut graph, inputs, outputs, kept, mut interface, memory } =
        translate(module, &info, (stage, entry_point), overrides, options)?;

    let mut results: Vec<_> = outputs.iter().flat_map(|port| port.values.clone()).collect();
    results.push(kept);
    // A variant leaves a loop to the other one, unless it needs something from it.
    graph.prune(&mut results, options.outputs == Outputs::All);
    interface.bindings = graph.keep_used(interface.bindings);
    interface.needs_quads = graph.actions().any(Action::needs_quads);
    interface.has_side_effects = graph.actions().any(Action::has_side_effects);

    let (code, places) = graph.allocate(&results)?;
    let slot = |value| places.of(value).map(|place| Slot(place.into()));
    let variable = |port: &Port, slots| Variable { role: port.role, kind: port.kind, slots };
    let input = |port: &Port| variable(port, port.values.iter().copied().map(slot).collect());
    interface.inputs = inputs.iter().map(input).collect();
    let mut slots = results.iter().copied().map(slot);
    let output = |port: &Port| variable(port, slots.by_ref().take(port.values.len()).collect());
    interface.outputs = outputs.iter().map(output).collect();

    let kept = places.of(results[results.len() - 1]).expect("a result has a register");
    Ok(Program { interface, code, kept, memory, iteration_limit: options.iteration_limit })
}

/// An entry point as a flat list of operations on whole batches.
pub struct Program {
    pub(super) interface: Interface,
    pub(super) code: Code,
    /// The mask register that ends up with the lanes that weren't discarded.
    pub(super) kept: u16,
    pub(super) memory: MemorySizes,
    pub(super) iteration_limit: u32,
}

impl Program {
    /// What it takes, gives and touches.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// How many steps it has, not counting those that run once for each draw.
    pub fn steps(&self) -> usize {
        let others = self.code.steps.iter().filter(|step| !matches!(step, Step::Run(_)));
        self.code.operations.len() + others.count()
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Program").field("interface", &self.interface).finish_non_exhaustive()
    }
}

/// How much memory a program has of its own, in words.
#[derive(Clone, Copy, Default)]
pub(super) struct MemorySizes {
    /// For each invocation.
    pub scratch: u32,
    pub workgroup: u32,
}

/// How many times a loop may go round by default, counting the loops inside it.
pub const ITERATION_LIMIT: u32 = 1 << 22;

/// How to compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Which of a vertex shader's outputs are wanted.
    pub outputs: Outputs,
    /// What to watch for.
    pub checks: Checks,
    /// How many times a loop may go round, counting the loops inside it.
    pub iteration_limit: u32,
    /// Whether it can give a [`Trace`](super::Trace). It then keeps every input and every value
    /// that has a name, and is slow.
    pub trace: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            outputs: Outputs::All,
            checks: Checks::default(),
            iteration_limit: ITERATION_LIMIT,
            trace: false,
        }
    }
}

/// A choice of outputs. Whatever only the others need is left out of the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outputs {
    /// Every output.
    #[default]
    All,
    /// Only `@builtin(position)`.
    Position,
    /// Everything else.
    Varyings,
}

/// The diagnostics that are off unless asked for. None of them changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checks {
    /// Report [`Problem::NotFinite`](super::Problem::NotFinite).
    pub finite: bool,
    /// Report [`Problem::OutOfRange`](super::Problem::OutOfRange).
    pub bounds: bool,
}
