//! WGSL's texture functions on each kind of view. The texels are `f32`, which lavapipe filters in
//! floats, so a wrong texel or weight stands far above the bounds.

use rstest::rstest;
use wgpu::AddressMode::{ClampToEdge, MirrorRepeat, Repeat};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::TextureViewDimension::{self, Cube, CubeArray, D1, D2, D2Array, D3};
use wgpu::{FilterMode, MipmapFilterMode, TextureFormat, TextureUsages};

use super::{Pair, Random, describe, evaluate, filled, floats, integers, linear};
use crate::support::{FULL_SCREEN, Gpu};

/// A view of all but the first level and layer, where there are several, and its type in WGSL.
/// Red is the number of the level, and the other channels are noise.
fn noise(gpu: &Gpu, dimension: TextureViewDimension) -> (wgpu::TextureView, String) {
    let (size, levels, kind) = match dimension {
        D1 => ([13, 1, 1], 1, "1d"),
        D2 => ([52, 22, 2], 5, "2d"),
        D2Array => ([32, 16, 4], 5, "2d_array"),
        Cube => ([20, 20, 7], 4, "cube"),
        CubeArray => ([16, 16, 13], 5, "cube_array"),
        D3 => ([24, 10, 14], 4, "3d"),
    };
    let mut descriptor = describe(TextureFormat::Rgba32Float, size, levels);
    descriptor.dimension = dimension.compatible_texture_dimension();
    let (mut random, mut texels) = (Random(4), Vec::new());
    for level in 0..levels {
        let size = descriptor.mip_level_size(level).unwrap();
        for _ in 0..size.width * size.height * size.depth_or_array_layers {
            texels.push(level as f32);
            texels.extend([0; 3].map(|_| random.between(0.0, 1.0)));
        }
    }
    let view = wgpu::TextureViewDescriptor {
        dimension: Some(dimension),
        base_mip_level: u32::from(dimension != D1),
        base_array_layer: u32::from(!matches!(dimension, D1 | D3)),
        ..Default::default()
    };
    let texture = filled(gpu, &descriptor, bytemuck::cast_slice(&texels));
    (texture.create_view(&view), format!("t: texture_{kind}<f32>"))
}

fn samplers() -> [wgpu::SamplerDescriptor<'static>; 4] {
    let wrapping = |[address_mode_u, address_mode_v, address_mode_w]: [_; 3]| {
        wgpu::SamplerDescriptor { address_mode_u, address_mode_v, address_mode_w, ..linear() }
    };
    let (nearest, mipmap_filter) = (FilterMode::Nearest, MipmapFilterMode::Nearest);
    [
        wrapping([Repeat, MirrorRepeat, ClampToEdge]),
        wgpu::SamplerDescriptor {
            lod_min_clamp: 0.5,
            lod_max_clamp: 1.25,
            ..wrapping([MirrorRepeat, ClampToEdge, Repeat])
        },
        wgpu::SamplerDescriptor {
            mag_filter: nearest,
            mipmap_filter,
            ..wrapping([ClampToEdge, Repeat, MirrorRepeat])
        },
        wgpu::SamplerDescriptor {
            mag_filter: nearest,
            min_filter: nearest,
            ..wrapping([MirrorRepeat; 3])
        },
    ]
}

fn check(
    dimension: TextureViewDimension,
    samplers: &[wgpu::SamplerDescriptor],
    expression: &str,
    bound: f64,
) {
    Pair::check(|pair| {
        for (index, sampler) in samplers.iter().enumerate() {
            pair.agree(&format!("{expression} on {dimension:?}, sampler {index}"), bound, |gpu| {
                let ((view, binding), sampler) =
                    (noise(gpu, dimension), gpu.device.create_sampler(sampler));
                let body = format!("_ = s; result = bitcast<vec4u>(vec4f({expression}))");
                let resources = [TextureView(&view), Sampler(&sampler)];
                floats(evaluate(gpu, &[&binding, "s: sampler"], &resources, &body))
            });
        }
    });
}

#[rstest]
#[case(D1, "textureSampleLevel(t, s, a.x * 2, 0)")]
#[case(D2, "textureSampleLevel(t, s, a.xy * 2, b.x * 4)")]
#[case(D2, "textureSampleLevel(t, s, a.xy * 2, b.x * 4, vec2(7, -3))")]
#[case(D2, "textureSampleBaseClampToEdge(t, s, a.xy * 2)")]
#[case(D2, "textureGather(1, t, s, a.xy * 2)")]
#[case(D2Array, "textureSampleLevel(t, s, a.xy * 2, i32(b.y * 5), b.x * 4)")]
#[case(D2Array, "textureGather(2, t, s, a.xy * 2, i % 3, vec2(-8, 2))")]
#[case(Cube, "textureSampleLevel(t, s, a.xyz, b.x * 3)")]
#[case(Cube, "textureGather(3, t, s, a.xyz)")]
#[case(CubeArray, "textureSampleLevel(t, s, a.xyz, i % 2, b.x * 4)")]
#[case(D3, "textureSampleLevel(t, s, a.xyz * 2, b.x * 3)")]
#[case(D3, "textureSampleLevel(t, s, a.xyz * 2, b.x * 3, vec3(1, -2, 5))")]
fn samples_agree(#[case] dimension: TextureViewDimension, #[case] expression: &str) {
    check(dimension, &samplers(), expression, 2e-5);
}

/// Red gives the level of detail away. lavapipe's logarithm is piecewise linear.
#[rstest]
#[case(D2, "textureSampleGrad(t, s, a.xy, b.xy / 4, b.zw / 8).r")]
#[case(Cube, "textureSampleGrad(t, s, a.xyz, b.xyz / 4, b.wzy / 8).r")]
#[case(D3, "textureSampleGrad(t, s, a.xyz, b.xyz / 4, b.wzy / 8).r")]
fn gradients_choose_about_the_same_level(
    #[case] dimension: TextureViewDimension,
    #[case] expression: &str,
) {
    check(dimension, &[linear()], expression, 0.05);
}

/// lavapipe 22.3 gives a whole vector of lanes the size of one level, so neighbours ask alike.
#[rstest]
#[case(D1, "textureLoad(t, i % 13, 0) + f32(textureDimensions(t))")]
#[case(D2Array, "textureLoad(t, vec2(i % 4, i / 4 % 2), i % 3, i / 8 % 3)")]
#[case(D2Array, "vec4(textureDimensions(t, i / 64), textureNumLayers(t), textureNumLevels(t))")]
#[case(CubeArray, "vec4(textureDimensions(t, i / 64), textureNumLayers(t), textureNumLevels(t))")]
#[case(D3, "textureLoad(t, vec3(i % 6, i / 6 % 2, i / 12 % 3), i / 36 % 2)")]
#[case(D3, "vec4(textureDimensions(t, i / 128), textureNumLevels(t))")]
fn loads_and_sizes_agree(#[case] dimension: TextureViewDimension, #[case] expression: &str) {
    check(dimension, &[linear()], expression, 0.0);
}

/// Drivers each filter anisotropically in their own way, so this holds ours to its rule alone.
#[test]
fn anisotropy_keeps_the_level_of_the_short_side() {
    let gpu = &Gpu::builtin();
    let level = |anisotropy_clamp| {
        let sampler =
            gpu.device.create_sampler(&wgpu::SamplerDescriptor { anisotropy_clamp, ..linear() });
        let (view, binding) = noise(gpu, D2Array);
        // The footprint is eight texels by one.
        let body = "result = bitcast<vec4u>(
            textureSampleGrad(t, s, a.xy, 0, vec2(0.5, 0), vec2(0, 0.125)))";
        floats(evaluate(
            gpu,
            &[&binding, "s: sampler"],
            &[TextureView(&view), Sampler(&sampler)],
            body,
        ))[0]
    };
    assert_eq!([1, 2, 16].map(level), [4.0, 3.0, 1.0]);
}

/// Draws `source` over `target`, with `resources` bound.
fn draw(gpu: &Gpu, source: &str, target: &wgpu::TextureView, resources: &[wgpu::BindingResource]) {
    let (format, count) = (target.texture().format(), target.texture().sample_count());
    let pipeline = gpu.render_pipeline(&format!("{FULL_SCREEN} {source}"), format, |it| {
        it.multisample.count = count
    });
    let group = gpu.group(&pipeline.get_bind_group_layout(0), resources);
    let colour = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    gpu.submit(|encoder| {
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    });
}

const SAMPLED: &str = "
    @group(0) @binding(0) var t: texture_2d<f32>;
    @group(0) @binding(1) var s: sampler;";

#[test]
fn derivatives_choose_about_the_same_level() {
    let source = format!(
        "{SAMPLED}
        @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec2f {{
            let uv = at.xy * at.xy * vec2(0.004, 0.003);
            return vec2(textureSample(t, s, uv).r, textureSampleBias(t, s, uv, -0.75).r);
        }}"
    );
    Pair::check(|pair| {
        pair.agree("implicit levels", 0.05, |gpu| {
            let (target, (view, _)) =
                (gpu.texture([32; 2], TextureFormat::Rg32Float), noise(gpu, D2));
            let resources = [TextureView(&view), Sampler(&gpu.device.create_sampler(&linear()))];
            draw(gpu, &source, &target.create_view(&Default::default()), &resources);
            floats(gpu.read_texture(&target))
        });
    });
}

#[test]
fn each_level_is_drawn_from_the_one_before_through_an_srgb_view() {
    let source = format!(
        "{SAMPLED}
        @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {{
            return textureSample(t, s, at.xy * 2 / vec2f(textureDimensions(t)));
        }}"
    );
    Pair::check(|pair| {
        pair.agree("the mip chain", 1.0, |gpu| {
            let (srgb, mut descriptor) = (
                TextureFormat::Rgba8UnormSrgb,
                describe(TextureFormat::Rgba8Unorm, [16, 16, 2], 3),
            );
            descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
            descriptor.view_formats = &[TextureFormat::Rgba8UnormSrgb];
            let (texture, sampler) = (
                filled(gpu, &descriptor, &Random(5).words(1024)),
                gpu.device.create_sampler(&linear()),
            );
            let view = |base_mip_level, format| {
                texture.create_view(&wgpu::TextureViewDescriptor {
                    format,
                    dimension: Some(D2),
                    base_mip_level,
                    mip_level_count: Some(1),
                    base_array_layer: 1,
                    ..Default::default()
                })
            };
            for level in 1..3 {
                let resources = [TextureView(&view(level - 1, Some(srgb))), Sampler(&sampler)];
                draw(gpu, &source, &view(level, None), &resources);
            }
            integers(
                (0..3)
                    .flat_map(|it| gpu.read_aspect::<u8>(&texture, Default::default(), it))
                    .collect(),
            )
        });
    });
}

#[test]
fn each_sample_of_a_multisampled_texture_loads() {
    let source = "
        @group(0) @binding(0) var<uniform> scale: f32;
        @fragment fn fragment(@builtin(position) at: vec4f, @builtin(sample_index) index: u32)
            -> @location(0) vec4f { return vec4(floor(at.xy), f32(index), 1) * scale; }";
    Pair::check(|pair| {
        pair.agree("the samples", 0.0, |gpu| {
            let view = gpu.device.create_texture(&wgpu::TextureDescriptor {
                sample_count: 4,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                ..describe(TextureFormat::Rgba16Float, [8, 8, 1], 1)
            });
            let view = view.create_view(&Default::default());
            draw(gpu, source, &view, &[gpu.buffer(&[0.5f32]).as_entire_binding()]);
            let body = "let count = textureNumSamples(t);
                result = bitcast<vec4u>(textureLoad(t, vec2(i / count % 8, i / 32), i % count))";
            floats(evaluate(gpu, &["t: texture_multisampled_2d<f32>"], &[TextureView(&view)], body))
        });
    });
}

#[test]
fn a_shader_reads_back_what_it_stores_in_a_volume() {
    Pair::check(|pair| {
        pair.agree("the volume", 0.0, |gpu| {
            let mut descriptor = describe(TextureFormat::R32Uint, [8, 8, 4], 1);
            descriptor.dimension = wgpu::TextureDimension::D3;
            descriptor.usage |= TextureUsages::STORAGE_BINDING;
            let texture = filled(gpu, &descriptor, &Random(6).words(256));
            let body = "let at = vec3(i % 8, i / 8 % 8, i / 64);
                textureStore(t, at, textureLoad(t, at) + i);
                result = textureLoad(t, at)";
            let (binding, view) = (
                "t: texture_storage_3d<r32uint, read_write>",
                texture.create_view(&Default::default()),
            );
            let loaded = evaluate(gpu, &[binding], &[TextureView(&view)], body);
            integers([loaded, gpu.read_texture(&texture)].concat())
        });
    });
}
