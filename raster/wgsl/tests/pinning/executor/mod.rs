//! The executor. Its float built-ins are held to their twins in [`crate::arithmetic`].

mod compute;
mod diagnostics;
mod generated;
mod generator;
mod grammar;
mod integers;
mod language;
mod refusals;
mod render;
mod textures;
mod traces;

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};
use twinpass_maths::lanes::{Simd, share};
use twinpass_wgsl::exec::{
    BindingKind, Diagnostic, Invocation, Options, Program, Resource, Stage, compile,
};

use crate::driver::parse;

type Outcome = Result<Vec<Diagnostic<Invocation>>, Diagnostic<Invocation>>;

/// Dispatches the entry point `compute` with `buffers` at bindings 0, 1, … of group 0. Asserts
/// that every instruction set, on one thread and on three, leaves the same bits.
#[track_caller]
pub fn run_everywhere(source: &str, buffers: &mut [Vec<u32>], workgroups: [u32; 3]) {
    let program = compiled(source, Stage::Compute, &Options::default());
    assert_eq!(dispatch_everywhere(&program, buffers, workgroups), Ok(vec![]), "{source}");
}

/// Compiles the entry point that is named after its stage.
#[track_caller]
fn compiled(source: &str, stage: Stage, options: &Options) -> Program {
    let name = format!("{stage:?}").to_lowercase();
    compile(&parse(source), stage, &name, &[], options)
        .unwrap_or_else(|e| panic!("{e:?}\n{source}"))
}

#[track_caller]
fn dispatch_everywhere(program: &Program, buffers: &mut [Vec<u32>], groups: [u32; 3]) -> Outcome {
    static POOLS: LazyLock<[ThreadPool; 2]> =
        LazyLock::new(|| [1, 3].map(|n| ThreadPoolBuilder::new().num_threads(n).build().unwrap()));
    let initial = buffers.to_vec();
    let outcome = POOLS[0].install(|| dispatch(program, Simd::best(), buffers, groups));
    for simd in Simd::available() {
        let mut again = initial.clone();
        let other = POOLS[1].install(|| dispatch(program, simd, &mut again, groups));
        assert!(again == buffers, "{simd} on three threads leaves other bits");
        assert_eq!(format!("{other:?}"), format!("{outcome:?}"), "{simd} on three threads");
    }
    outcome
}

fn dispatch(program: &Program, simd: Simd, buffers: &mut [Vec<u32>], groups: [u32; 3]) -> Outcome {
    let mut buffers: Vec<_> = buffers.iter_mut().map(Some).collect();
    let shader = program.bind(simd, &[], |binding| {
        let words = buffers[binding.binding as usize].take()?;
        let writable = binding.kind == BindingKind::WritableBuffer;
        Some(if writable {
            Resource::WritableBuffer(share(words))
        } else {
            Resource::Buffer(words)
        })
    });
    shader.unwrap().dispatch(groups)
}

/// How many invocations [`check`] runs: a whole batch and part of another.
const INVOCATIONS: u32 = 100;

/// Asserts that `declarations`, which define `fn answer(i: u32) -> u32`, compute `twin`. They may
/// read `numbers`, which holds 100, 101, … 115.
#[track_caller]
fn check(declarations: &str, twin: impl Fn(u32) -> u32) {
    let mut buffers = buffers();
    run_everywhere(&each_invocation(declarations), &mut buffers, [1; 3]);
    assert_eq!(buffers[0], (0..INVOCATIONS).map(twin).collect::<Vec<_>>(), "{declarations}");
}

fn buffers() -> [Vec<u32>; 2] {
    [vec![0; INVOCATIONS as usize], (100..116).collect()]
}

fn each_invocation(declarations: &str) -> String {
    format!(
        "{declarations}
        @group(0) @binding(0) var<storage, read_write> results: array<u32>;
        @group(0) @binding(1) var<storage> numbers: array<u32>;
        @compute @workgroup_size({INVOCATIONS})
        fn compute(@builtin(local_invocation_index) i: u32) {{ results[i] = answer(i); }}"
    )
}
