//! Every format and texture function, against lavapipe. docs/formats.md states the bounds.

mod copies;
mod formats;
mod functions;

use wgpu::util::DeviceExt;
use wgpu::{BindingResource, TextureDimension, TextureFormat, TextureUsages};

use crate::support::Gpu;

#[rustfmt::skip]
pub const FORMATS: [TextureFormat; 63] = {
    use TextureFormat::*;
    [
        R8Unorm, R8Snorm, R8Uint, R8Sint, Rg8Unorm, Rg8Snorm, Rg8Uint, Rg8Sint,
        Rgba8Unorm, Rgba8UnormSrgb, Rgba8Snorm, Rgba8Uint, Rgba8Sint, Bgra8Unorm, Bgra8UnormSrgb,
        R16Unorm, R16Snorm, R16Uint, R16Sint, R16Float,
        Rg16Unorm, Rg16Snorm, Rg16Uint, Rg16Sint, Rg16Float,
        Rgba16Unorm, Rgba16Snorm, Rgba16Uint, Rgba16Sint, Rgba16Float,
        R32Uint, R32Sint, R32Float, Rg32Uint, Rg32Sint, Rg32Float,
        Rgba32Uint, Rgba32Sint, Rgba32Float,
        Rgb10a2Unorm, Rgb10a2Uint, Rg11b10Ufloat, Rgb9e5Ufloat,
        Stencil8, Depth16Unorm, Depth24Plus, Depth24PlusStencil8, Depth32Float,
        Depth32FloatStencil8,
        Bc1RgbaUnorm, Bc1RgbaUnormSrgb, Bc2RgbaUnorm, Bc2RgbaUnormSrgb, Bc3RgbaUnorm,
        Bc3RgbaUnormSrgb, Bc4RUnorm, Bc4RSnorm, Bc5RgUnorm, Bc5RgSnorm,
        Bc6hRgbUfloat, Bc6hRgbFloat, Bc7RgbaUnorm, Bc7RgbaUnormSrgb,
    ]
};

/// The built-in adapter and lavapipe, where there is one.
struct Pair {
    ours: Gpu,
    theirs: &'static Gpu,
    /// Reported together when the test ends.
    failures: Vec<String>,
}

impl Pair {
    fn check(test: impl FnOnce(&mut Self)) {
        let Some(theirs) = Gpu::lavapipe() else { return };
        let mut pair = Self { ours: Gpu::builtin(), theirs, failures: Vec::new() };
        test(&mut pair);
        assert!(pair.failures.is_empty(), "{}", pair.failures.join("\n"));
    }

    /// Those that both adapters can put to this use.
    fn formats(&self, usage: TextureUsages) -> Vec<TextureFormat> {
        let has = |gpu: &Gpu, format: TextureFormat| {
            gpu.device.features().contains(format.required_features())
                && gpu.adapter.get_texture_format_features(format).allowed_usages.contains(usage)
        };
        let shared = FORMATS.into_iter().filter(|&it| has(&self.ours, it) && has(self.theirs, it));
        let shared = Vec::from_iter(shared);
        assert!(shared.len() > 30, "only {shared:?} can be compared");
        shared
    }

    /// Holds the two adapters' numbers to within `bound` of each other. NaN matches NaN.
    fn agree(&mut self, name: &str, bound: f64, run: impl Fn(&Gpu) -> Vec<f64>) {
        let (ours, theirs) = (run(&self.ours), run(self.theirs));
        assert!(ours.len() == theirs.len() && ours.iter().any(|&it| it != ours[0]), "{name}");
        let error = |at: &usize| match (ours[*at], theirs[*at]) {
            (a, b) if a == b || a.is_nan() && b.is_nan() => 0.0,
            (a, b) => (a - b).abs().min(f64::INFINITY),
        };
        let worst = (0..ours.len()).max_by(|a, b| error(a).total_cmp(&error(b))).unwrap();
        if error(&worst) > bound {
            let (ours, theirs) = (ours[worst], theirs[worst]);
            self.failures.push(format!("{name}: number {worst} is {ours}, not {theirs}"));
        }
    }
}

/// A seeded stream of numbers.
pub struct Random(pub u64);

impl Random {
    pub fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 ^ self.0 >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) as u32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.word() >> 8) as f32 / (1 << 24) as f32)
    }

    pub fn words(&mut self, count: u32) -> Vec<u32> {
        (0..count).map(|_| self.word()).collect()
    }
}

/// A 2D texture or an array, to copy and to sample.
fn describe(
    format: TextureFormat,
    size: [u32; 3],
    levels: u32,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] },
        mip_level_count: levels,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::COPY_SRC | TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

/// A texture of the first of `words`, level by level.
fn filled(gpu: &Gpu, descriptor: &wgpu::TextureDescriptor, words: &[u32]) -> wgpu::Texture {
    let (order, bytes) = (wgpu::util::TextureDataOrder::MipMajor, bytemuck::cast_slice(words));
    gpu.device.create_texture_with_data(&gpu.queue, descriptor, order, bytes)
}

/// How many times a shader evaluates its expression.
const CASES: u32 = 256;

/// WGSL for a seeded vector of numbers from −1 to 1.
const OPERANDS: &str = "
    fn operand(seed: u32) -> vec4f {
        var bits = (vec4u(4u * seed) + vec4u(1, 2, 3, 4)) * 0x9e3779b9u;
        bits = (bits ^ (bits >> vec4u(15))) * 0x85ebca6bu;
        return (vec4f((bits ^ (bits >> vec4u(13))) >> vec4u(18)) - 8191.5) / 8192.0;
    }";

/// Runs `body` in a compute shader for each case `i`, with random vectors `a` and `b`. `bindings`
/// declares a name and a type for each of `resources`. Gives what `body` assigns to `result`.
fn evaluate(gpu: &Gpu, bindings: &[&str], resources: &[BindingResource], body: &str) -> Vec<u32> {
    let declare = |(index, binding)| format!("@group(0) @binding({index}) var {binding};");
    let source = format!(
        "{OPERANDS} {}
        @group(0) @binding(0) var<storage, read_write> results: array<vec4u>;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let i = id.x; let a = operand(i); let b = operand(i + {CASES}); var result = vec4u();
            {body};
            results[i] = result;
        }}",
        String::from_iter((1..).zip(bindings).map(declare)),
    );
    let (pipeline, results) =
        (gpu.compute_pipeline(&source, None, &[]), gpu.buffer(&[[0u32; 4]; CASES as usize]));
    let resources = [&[results.as_entire_binding()], resources].concat();
    let group = gpu.group(&pipeline.get_bind_group_layout(0), &resources);
    gpu.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(CASES / 64, 1, 1);
    });
    gpu.read_buffer(&results)
}

fn floats(words: Vec<u32>) -> Vec<f64> {
    words.into_iter().map(|bits| f32::from_bits(bits).into()).collect()
}

fn integers<T: Into<f64>>(words: Vec<T>) -> Vec<f64> {
    words.into_iter().map(Into::into).collect()
}

/// Trilinear and repeating.
fn linear() -> wgpu::SamplerDescriptor<'static> {
    wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        address_mode_w: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    }
}

#[test]
fn the_listed_formats_are_those_that_the_adapter_offers() {
    let adapter = Gpu::builtin().adapter;
    let offers = |format| !adapter.get_texture_format_features(format).allowed_usages.is_empty();
    assert!(FORMATS.into_iter().all(offers));
    let others = [TextureFormat::R64Uint, TextureFormat::NV12, TextureFormat::Etc2Rgb8Unorm];
    assert!(!others.into_iter().any(offers));
}
