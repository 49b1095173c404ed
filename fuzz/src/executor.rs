//! The target that is a shader. Each entry point must give the same bits with vectors as it does on
//! the scalar path with every check on, which keeps the compiler from many of its short cuts.

use std::panic::catch_unwind;
use std::path::Path;

use naga::{Module, ShaderStage};
use twinpass_maths::lanes::{Simd, share};
use twinpass_wgsl::exec::{
    BindingKind, Checks, Extent, Kind, Lanes, Machine, Options, Program, Resource, Sample, Shader,
    Stage, Texel, Texture, compile,
};

const BUFFER_WORDS: usize = 1024;

pub fn run(bytes: &[u8], _: &Path) -> bool {
    // What naga's parser does with nonsense is naga's affair.
    let parse = || naga::front::wgsl::parse_str(str::from_utf8(bytes).ok()?).ok();
    let Ok(Some(module)) = catch_unwind(parse) else { return false };
    let mut ran = false;
    for entry in &module.entry_points {
        let stage = match entry.stage {
            ShaderStage::Vertex => Stage::Vertex,
            ShaderStage::Fragment => Stage::Fragment,
            _ => Stage::Compute,
        };
        let [fast, plain] = [(Simd::best(), false), (Simd::Scalar, true)].map(|(simd, on)| {
            results(&module, stage, &entry.name, simd, Checks { finite: on, bounds: on })
        });
        if let (Some(fast), Some(plain)) = (fast, plain) {
            assert!(fast == plain, "`{}` gives other bits with vectors", entry.name);
            ran = true;
        }
    }
    ran
}

/// Its outputs and then its buffers, unless it is refused or runs away.
fn results(
    module: &Module,
    stage: Stage,
    name: &str,
    simd: Simd,
    checks: Checks,
) -> Option<Vec<u32>> {
    let options = Options { checks, iteration_limit: 200, ..Options::default() };
    let program = compile(module, stage, name, &[], &options).ok()?;
    let constants = Vec::from_iter((0..BUFFER_WORDS).map(word));
    let mut writable = constants.clone();
    let shared = share(&mut writable);
    let shader = program.bind(simd, &constants[..16], |binding| {
        Some(match binding.kind {
            BindingKind::Buffer => Resource::Buffer(&constants),
            BindingKind::WritableBuffer => Resource::WritableBuffer(shared),
            BindingKind::Texture => Resource::Texture(&Echo),
            BindingKind::Sampler => Resource::Sampler(&()),
        })
    });
    let shader = shader.expect("each binding has a resource of its kind");
    let outputs = match stage {
        Stage::Compute => shader.dispatch([2, 1, 1]).ok().map(|_| Vec::new())?,
        _ => run_batch(&program, &shader)?,
    };
    Some([outputs, writable].concat())
}

fn run_batch(program: &Program, shader: &Shader) -> Option<Vec<u32>> {
    let (interface, mut machine) = (program.interface(), Machine::new(shader));
    for (number, slot) in interface.inputs.iter().flat_map(|it| &it.slots).enumerate() {
        if let Some(slot) = *slot {
            *machine.input(slot) = std::array::from_fn(|lane| word(64 * number + lane));
        }
    }
    let kept = machine.run(0x0123_4567_89ab_cdef, 0).ok()?;
    let mut words = vec![kept as u32, (kept >> 32) as u32];
    for output in &interface.outputs {
        // All NaNs are equal in an output.
        let is_nan = |word| output.kind == Kind::Float && f32::from_bits(word).is_nan();
        for lanes in output.slots.iter().flatten().map(|&slot| machine.output(slot)) {
            let lanes = (0..64).filter(|lane| kept >> lane & 1 == 1).map(|lane| lanes[lane]);
            words.extend(lanes.map(|word| if is_nan(word) { u32::MAX } else { word }));
        }
    }
    Some(words)
}

/// Small integers, ordinary floats and awkward ones, in no order.
fn word(index: usize) -> u32 {
    const AWKWARD: [u32; 6] = [0x7fc0_1234, 0xff80_0001, 0x7f80_0000, 1 << 31, 0x7f7f_ffff, !0];
    match xxhash_rust::xxh3::xxh3_64(&(index as u32).to_le_bytes()) as usize {
        hash if hash % 8 == 0 => AWKWARD[hash / 8 % AWKWARD.len()],
        hash if hash % 8 < 4 => (hash / 8 % 12) as u32,
        hash => ((hash / 8 % 4096) as f32 / 512.0 - 4.0).to_bits(),
    }
}

/// A texture whose texel is where it was asked for.
struct Echo;

impl Texture for Echo {
    fn extent(&self) -> Extent {
        Extent { size: [8, 4, 2], levels: 3, layers: 2, samples: 1 }
    }

    fn load(&self, _: Simd, texel: &Texel<'_>, _: u64, result: &mut [Lanes; 4]) {
        *result = [*texel.coordinates[0], *texel.coordinates[1], *texel.layer, *texel.level];
    }

    fn store(&self, _: Simd, _: &Texel<'_>, _: u64, _: [&Lanes; 4]) {}

    fn sample(&self, _: Simd, sample: &Sample<'_>, _: u64, result: &mut [Lanes; 4]) {
        // A real texture doesn't show which NaN it was given.
        let [u, v, w] =
            sample.coordinates.map(|lanes| lanes.map(|it| f32::from_bits(it).max(-9.0).to_bits()));
        *result = [u, v, w, u];
    }
}
