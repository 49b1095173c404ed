//! Each kind of sample, under many samplers, replayed pinned against the built-in adapter's bits.

use rstest::rstest;
use twinpass::{Capture, Gpu};
use wgpu::TextureFormat::{
    self, Depth16Unorm, Depth32Float, Rgba8Sint, Rgba8UnormSrgb, Rgba16Float,
};
use wgpu::TextureViewDimension::{self, Cube, CubeArray, D1, D2, D2Array, D3};
use wgpu::util::DeviceExt;
use wgpu::{SamplerBindingType, TextureSampleType, TextureUsages};

use crate::support::{self, Draw};

/// Each sampler draws a band of this size.
const BAND: [u32; 2] = [32, 16];
const SAMPLERS: u32 = 9;

/// Shipped, more pixels must differ than those with a NaN.
#[rstest]
#[case::shadow_map(D2, Depth32Float, "textureSampleCompareLevel(t, s, at.xy, depth)")]
#[case::cascades(D2Array, Depth16Unorm, "textureSampleCompare(t, s, at.xy, n, depth, vec2(-1, 7))")]
#[case::offset(D2, Rgba16Float, "textureSampleBias(t, s, at.xy, depth, vec2(0, -8))")]
#[case::no_offset(D2, Rgba16Float, "textureSampleLevel(t, s, at.xy, 0, vec2(0))")]
#[case::clamped(D2, Rgba8UnormSrgb, "textureSampleBaseClampToEdge(t, s, at.xy / 3)")]
#[case::ramp(D1, Rgba8UnormSrgb, "textureSample(t, s, at.x)")]
#[case::volume(D3, Rgba16Float, "textureSample(t, s, at, vec3(1, 0, -2))")]
#[case::environment(Cube, Rgba16Float, "textureSample(t, s, at)")]
#[case::point_lights(CubeArray, Depth16Unorm, "textureSampleCompareLevel(t, s, at, n, depth)")]
fn filtering_is_exact_only_when_pinned(
    #[case] dimension: TextureViewDimension,
    #[case] format: TextureFormat,
    #[case] sample: &str,
) {
    let frame = Case { dimension, format, sample }.capture();
    for gpu in exact_gpus() {
        assert_exact(&frame, &gpu);
        if !gpu.is_builtin() {
            let shipped = frame.replay(&gpu).run().unwrap();
            assert_ne!(shipped.counts().differing(), 0, "{shipped}");
        }
    }
}

#[rstest]
#[case::colour(D2Array, Rgba8UnormSrgb, "textureGather(1, t, s, at.xy, u32(n))")]
#[case::comparison(D2, Depth16Unorm, "textureGatherCompare(t, s, at.xy, depth, vec2(3, -2))")]
#[case::integers(CubeArray, Rgba8Sint, "textureGather(2, t, s, at, textureNumLayers(t) / 2 - 1)")]
#[case::depth(Cube, Depth16Unorm, "textureGather(t, s, at)")]
fn gathers_are_exact_when_pinned(
    #[case] dimension: TextureViewDimension,
    #[case] format: TextureFormat,
    #[case] sample: &str,
) {
    let frame = Case { dimension, format, sample }.capture();
    exact_gpus().for_each(|gpu| assert_exact(&frame, &gpu));
}

fn exact_gpus() -> impl Iterator<Item = Gpu> {
    support::gpus().filter(|gpu| gpu.is_builtin() || gpu.name().contains("lavapipe"))
}

#[track_caller]
fn assert_exact(frame: &Capture, gpu: &Gpu) {
    let pinned = frame.replay(gpu).pinned().run().unwrap();
    assert_eq!(pinned.counts().differing(), 0, "{pinned}");
}

#[derive(Clone, Copy)]
struct Case<'a> {
    dimension: TextureViewDimension,
    format: TextureFormat,
    /// Of the texture `t` and the sampler `s`. It may use `at`, `depth` and the index `n`.
    sample: &'a str,
}

const COMMON: &str = "
    fn hash(at: vec2u) -> vec4u {
        let mixed = (at.x * 7919 + at.y * 104729 + 1) * vec4(0x9e3779b1u, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f);
        return ((mixed ^ (mixed >> vec4(15u))) * 0x2c1b3c6du) >> vec4(16u);
    }
    @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4(vec2f(vec2(i & 1, i >> 1)) * 4 - 1, 0.5, 1);
    }";

/// Each quad is scattered by its own amount, to reach every level. Some pixels fall just on an
/// edge, and a few have a NaN. The result is bits, so that zeros of two signs differ.
const SHADE: &str = "
    @fragment fn shade(@builtin(position) position: vec4f) -> @location(0) vec4u {
        let own = hash(vec2u(position.xy));
        let quad = hash(vec2u(position.xy) / 2 + 999);
        let scatter = (vec3f(own.xyz) / 65536 - 0.5) * f32(1u << (quad.w % 8)) / 32;
        var at = vec3f(quad.xyz) / 16384 - 2 + scatter;
        at = select(at, round(at * 2) / 2, own.w % 8 == 0);
        let nan = bitcast<f32>(0x7fc00000 | own.w);
        at.x = select(at.x, nan, own.w % 257 == 0);
        let depth = select(f32(own.w % 7) / 4 - 0.25, nan, own.w % 251 == 0);
        let bits = bitcast<vec4u>(look(image, filtering, at, depth, i32(own.w % 5) - 1));
        return select(bits, vec4(1), is_float & ((bits & vec4(0x7fffffff)) > vec4(0x7f800000)));
    }";

impl Case<'_> {
    fn capture(self) -> Capture {
        let gpu = Gpu::builtin();
        let (device, view) = (gpu.device(), self.texture(&gpu));
        let (layout, pipeline) = self.pipeline(device);
        let [width, height] = BAND;
        let size = [width, height * SAMPLERS];
        let target = support::texture(&gpu, "samples", TextureFormat::Rgba32Uint, size);

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        for band in 0..SAMPLERS {
            let sampler = device.create_sampler(&self.sampler(band as usize));
            let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
            let entries = &[
                entry(0, wgpu::BindingResource::TextureView(&view)),
                entry(1, wgpu::BindingResource::Sampler(&sampler)),
            ];
            let group = wgpu::BindGroupDescriptor { label: None, layout: &layout, entries };
            pass.set_bind_group(0, &device.create_bind_group(&group), &[]);
            pass.set_scissor_rect(0, band * height, width, height);
            pass.draw(0..3, 0..1);
        }
        drop(pass);
        gpu.capture(|| _ = gpu.queue().submit([encoder.finish()]))
    }

    fn sample_type(self) -> TextureSampleType {
        self.format.sample_type(None, None).unwrap()
    }

    fn sampler_type(self) -> SamplerBindingType {
        match self.sample_type() {
            _ if self.sample.contains("Compare") => SamplerBindingType::Comparison,
            TextureSampleType::Float { .. } => SamplerBindingType::Filtering,
            _ => SamplerBindingType::NonFiltering,
        }
    }

    /// Between them they have every mix of filters, each wrap on each axis, and each comparison.
    fn sampler(self, index: usize) -> wgpu::SamplerDescriptor<'static> {
        use wgpu::AddressMode::{ClampToEdge, MirrorRepeat, Repeat};
        use wgpu::CompareFunction::*;
        use wgpu::{FilterMode, MipmapFilterMode};
        let wrap = |turn: usize| [Repeat, MirrorRepeat, ClampToEdge][turn % 3];
        let filters = self.sampler_type() != SamplerBindingType::NonFiltering;
        let linear = |bit: usize| usize::from(filters && index & bit == 0);
        let compare =
            [Less, NotEqual, Equal, Never, Greater, GreaterEqual, Always, Less, LessEqual];
        wgpu::SamplerDescriptor {
            address_mode_u: wrap(index),
            address_mode_v: wrap(index / 3),
            address_mode_w: wrap(index + index / 3 + 1),
            mag_filter: [FilterMode::Nearest, FilterMode::Linear][linear(1)],
            min_filter: [FilterMode::Nearest, FilterMode::Linear][linear(2)],
            mipmap_filter: [MipmapFilterMode::Nearest, MipmapFilterMode::Linear][linear(4)],
            lod_max_clamp: if index == 8 { 0.0 } else { 32.0 },
            compare: (self.sampler_type() == SamplerBindingType::Comparison)
                .then_some(compare[index]),
            ..Default::default()
        }
    }

    /// It is so small that most samples cross an edge. An array's view leaves out its start.
    fn texture(self, gpu: &Gpu) -> wgpu::TextureView {
        if self.format == Depth32Float {
            return drawn_depth(gpu);
        }
        let ([width, height, depth_or_array_layers], base_array_layer) = match self.dimension {
            D1 => ([7, 1, 1], 0),
            D2 => ([7, 3, 1], 0),
            D2Array => ([7, 3, 4], 1),
            D3 => ([5, 3, 6], 0),
            Cube => ([5, 5, 6], 0),
            CubeArray => ([5, 5, 18], 6),
        };
        let descriptor = wgpu::TextureDescriptor {
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: if self.dimension == D1 { 1 } else { 3 },
            dimension: self.dimension.compatible_texture_dimension(),
            ..support::descriptor(self.format, [1; 2], TextureUsages::TEXTURE_BINDING)
        };
        // The ends of a depth's range, and a half's negative zero and infinity, come often.
        let texel = |index: u32| match (index.pow(2).wrapping_mul(0x9e37_79b1) >> 16) as u16 {
            random if self.format == Depth16Unorm => [0, 0xffff, random][usize::from(random % 3)],
            random if random % 17 == 0 => 0x8000,
            random if random % 101 == 0 => 0x7c00,
            random => random,
        };
        let bytes: Vec<_> = (0..4096).map(texel).flat_map(u16::to_le_bytes).collect();
        let (device, order) = (gpu.device(), Default::default());
        let texture = device.create_texture_with_data(gpu.queue(), &descriptor, order, &bytes);
        texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(self.dimension),
            base_array_layer,
            ..Default::default()
        })
    }

    fn wgsl(self) -> String {
        let shape = match self.dimension {
            D1 => "1d",
            D2 => "2d",
            D2Array => "2d_array",
            D3 => "3d",
            Cube => "cube",
            CubeArray => "cube_array",
        };
        let (texture, result) = match self.sample_type() {
            TextureSampleType::Depth => (format!("texture_depth_{shape}"), "vec4f"),
            TextureSampleType::Sint => (format!("texture_{shape}<i32>"), "vec4i"),
            _ => (format!("texture_{shape}<f32>"), "vec4f"),
        };
        let compares = self.sampler_type() == SamplerBindingType::Comparison;
        let sampler = if compares { "sampler_comparison" } else { "sampler" };
        let (sample, is_float) = (self.sample, result == "vec4f");
        format!(
            "@group(0) @binding(0) var image: {texture};
            @group(0) @binding(1) var filtering: {sampler};
            const is_float = vec4({is_float});
            fn look(t: {texture}, s: {sampler}, at: vec3f, depth: f32, n: i32) -> {result} {{
                return {result}({sample});
            }}
            {COMMON} {SHADE}"
        )
    }

    fn pipeline(self, device: &wgpu::Device) -> (wgpu::BindGroupLayout, wgpu::RenderPipeline) {
        let (label, visibility) = (None, wgpu::ShaderStages::FRAGMENT);
        let entry =
            |binding, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let (sample_type, view_dimension) = (self.sample_type(), self.dimension);
        let entries = &[
            entry(
                0,
                wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false },
            ),
            entry(1, wgpu::BindingType::Sampler(self.sampler_type())),
        ];
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let source = wgpu::ShaderSource::Wgsl(self.wgsl().into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&layout)],
                ..Default::default()
            })),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(TextureFormat::Rgba32Uint.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        (layout, pipeline)
    }
}

/// Nothing can be copied into float depth. Its values are quarters, as the references are.
fn drawn_depth(gpu: &Gpu) -> wgpu::TextureView {
    let wgsl = &format!(
        "{COMMON}
        struct Filled {{ @location(0) colour: vec4f, @builtin(frag_depth) depth: f32 }}
        @fragment fn fill(@builtin(position) at: vec4f) -> Filled {{
            return Filled(at, f32(hash(vec2u(at.xy)).x % 5) / 4);
        }}"
    );
    let [colour, depth] = [TextureFormat::R8Unorm, Depth32Float]
        .map(|format| support::texture(gpu, "", format, [7, 3]));
    let (colour, view) = (Some(&colour), depth.create_view(&Default::default()));
    Draw { wgsl, vertices: 3, colour, depth: Some(&depth), ..Default::default() }.submit(gpu);
    view
}
