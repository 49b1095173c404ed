//! Runs WGSL on the CPU, [`LANES`] invocations at a time, with the same bits on every machine.
//!
//! | Step | When | Gives |
//! |---|---|---|
//! | [`compile`] | once for each pipeline | a [`Program`] and its [`Interface`] |
//! | [`Program::bind`] | once for each draw or dispatch | a [`Shader`], its uniform work done |
//! | [`Machine::bind`] | when a thread turns to that draw | registers to write inputs to |
//! | [`Machine::run`] | once for each batch | outputs, and the lanes that weren't discarded |
//!
//! A compute shader needs no machine: see [`Shader::dispatch`].
//!
//! ```
//! use twinpass_maths::lanes::Simd;
//! use twinpass_wgsl::exec::{Machine, Options, Stage, compile};
//!
//! let source = "@fragment fn main(@location(0) x: f32) -> @location(0) f32 { return exp2(x); }";
//! let module = naga::front::wgsl::parse_str(source)?;
//! let program = compile(&module, Stage::Fragment, "main", &[], &Options::default())?;
//! let [x, result] = [&program.interface().inputs[0], &program.interface().outputs[0]];
//!
//! let shader = program.bind(Simd::best(), &[], |_| None)?;
//! let mut machine = Machine::new(&shader);
//! machine.input(x.slots[0].unwrap()).fill(3f32.to_bits());
//! machine.run(u64::MAX, 0)?;
//! assert_eq!(machine.output(result.slots[0].unwrap())[63], 8f32.to_bits());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod diagnostic;
mod error;
mod folded;
mod graph;
mod interface;
mod machine;
mod program;
mod resource;
mod trace;
mod translate;

pub use diagnostic::{Diagnostic, Invocation, Problem};
pub use error::{BindError, CompileError, Feature};
pub use folded::{HostFolded, host_folded};
pub use interface::{
    Binding, BindingKind, BuiltIn, Interface, Interpolation, Kind, Role, Sampling, Slot, Stage,
    Variable,
};
pub use machine::{Machine, Shader};
pub use naga::Span;
pub use program::{Checks, ITERATION_LIMIT, Options, Outputs, Program, compile};
pub use resource::{Extent, Lod, Resource, Sample, Sampler, Texel, Texture};
pub use trace::{EVENTS_AT_EACH_END, Event, Happening, Site, Trace};

/// How many invocations run side by side. In a fragment shader they are sixteen 2×2 quads, each in
/// reading order. A set of lanes is a `u64` with the first lane lowest.
pub const LANES: usize = 64;

/// One scalar for each lane: the bits of an `f32`, `i32` or `u32`.
pub type Lanes = [u32; LANES];
