//! Each format's conversions: loading, filtering, storing from a shader, and rendering.

use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::TextureFormatFeatureFlags as Flags;
use wgpu::{TextureAspect, TextureFormat, TextureSampleType, TextureUsages};

use super::{OPERANDS, Pair, Random, describe, evaluate, filled, floats, integers, linear};
use crate::support::{FULL_SCREEN, Gpu};

/// One texel for each case.
const SIZE: [u32; 3] = [16, 16, 1];
const PLACE: &str = "vec2u(i % 16, i / 16)";

fn name(format: TextureFormat) -> String {
    format!("{format:?}").to_lowercase()
}

fn scalar(format: TextureFormat) -> &'static str {
    match format.sample_type(None, None) {
        Some(TextureSampleType::Uint) => "u32",
        Some(TextureSampleType::Sint) => "i32",
        _ => "f32",
    }
}

fn numbers(format: TextureFormat, words: Vec<u32>) -> Vec<f64> {
    if scalar(format) == "f32" { floats(words) } else { integers(words) }
}

fn colour_formats(pair: &Pair, usage: TextureUsages) -> Vec<TextureFormat> {
    pair.formats(usage).into_iter().filter(TextureFormat::has_color_aspect).collect()
}

/// Every texel of a texture, as a shader loads it.
fn load(gpu: &Gpu, texture: &wgpu::Texture) -> Vec<f64> {
    let (format, view) = (texture.format(), texture.create_view(&Default::default()));
    let binding = format!("t: texture_2d<{}>", scalar(format));
    let body = format!("result = bitcast<vec4u>(textureLoad(t, {PLACE}, 0))");
    numbers(format, evaluate(gpu, &[&binding], &[TextureView(&view)], &body))
}

/// lavapipe approximates the sRGB curve, and truncates as it interpolates BC1 to BC5.
fn load_bound(format: TextureFormat) -> f64 {
    let curve = if format.is_srgb() { 0.31 / 255.0 } else { 0.0 };
    match format {
        TextureFormat::Bc4RSnorm | TextureFormat::Bc5RgSnorm => 2.0 / 127.0,
        _ if ("bc1".."bc6").contains(&name(format).as_str()) => 2.01 / 255.0 + curve,
        _ => curve,
    }
}

#[test]
fn loads_decode_alike() {
    Pair::check(|pair| {
        let words = Random(1).words(1024);
        for format in colour_formats(pair, TextureUsages::TEXTURE_BINDING) {
            let run = |gpu: &Gpu| load(gpu, &filled(gpu, &describe(format, SIZE, 1), &words));
            pair.agree(&format!("loading {format:?}"), load_bound(format), run);
        }
    });
}

#[test]
fn filtering_agrees_within_its_bound() {
    Pair::check(|pair| {
        for format in colour_formats(pair, TextureUsages::TEXTURE_BINDING) {
            // Floats are kept below 2, so that one bound serves. BC6H's reach 65,504.
            let (kept, bound) = match format {
                _ if scalar(format) != "f32" => continue,
                TextureFormat::Rg11b10Ufloat => (!(1 << 31 | 1 << 21 | 1 << 10), 1e-5),
                TextureFormat::Rgb9e5Ufloat => (!(1 << 31), 1e-5),
                TextureFormat::Bc6hRgbUfloat | TextureFormat::Bc6hRgbFloat => (!0, 0.01),
                _ if name(format).ends_with("float") => (!(1 << 30 | 1 << 14), 1e-5),
                _ if name(format).ends_with("8unorm") || format.is_compressed() => {
                    (!0, 2.0 / 255.0)
                }
                _ => (!0, 1e-5),
            };
            let words = Vec::from_iter(Random(2).words(2048).iter().map(|word| word & kept));
            pair.agree(&format!("filtering {format:?}"), bound + load_bound(format), |gpu| {
                let texture = filled(gpu, &describe(format, SIZE, 2), &words);
                let view = texture.create_view(&Default::default());
                let resources =
                    [TextureView(&view), Sampler(&gpu.device.create_sampler(&linear()))];
                let body = "result = bitcast<vec4u>(textureSampleLevel(t, s, a.xy, 0.25))";
                floats(evaluate(gpu, &["t: texture_2d<f32>", "s: sampler"], &resources, body))
            });
        }
    });
}

/// WGSL for a value that often lies outside the format's range.
fn value(format: TextureFormat) -> &'static str {
    match scalar(format) {
        "u32" => "(bitcast<vec4u>(a) * 0x9e3779b9u) >> vec4u(abs(b) * 32.0)",
        "i32" => "(bitcast<vec4i>(a) * 0x6e3779b9) >> vec4u(abs(b) * 32.0)",
        _ if name(format).ends_with("float") => "ldexp(a, vec4i(b * 20.0))",
        _ => "a * 1.25",
    }
}

#[test]
fn storage_textures_store_and_load_alike() {
    Pair::check(|pair| {
        for format in colour_formats(pair, TextureUsages::STORAGE_BINDING) {
            pair.agree(&format!("storing {format:?}"), 0.0, |gpu| {
                let usage = TextureUsages::STORAGE_BINDING;
                let descriptor =
                    wgpu::TextureDescriptor { usage, ..describe(format, [32, 32, 2], 2) };
                let view = gpu.device.create_texture(&descriptor).create_view(
                    &wgpu::TextureViewDescriptor { base_mip_level: 1, ..Default::default() },
                );
                let run = |access, body: String| {
                    let binding =
                        format!("t: texture_storage_2d_array<{}, {access}>", name(format));
                    evaluate(gpu, &[&binding], &[TextureView(&view)], &body)
                };
                run("write", format!("textureStore(t, {PLACE}, i % 2, {})", value(format)));
                let body = format!("result = bitcast<vec4u>(textureLoad(t, {PLACE}, i % 2))");
                numbers(format, run("read", body))
            });
        }
    });
}

/// A fragment shader in which `i`, `a` and `b` are as for [`evaluate`].
fn fragment(output: &str, value: &str) -> String {
    format!(
        "{FULL_SCREEN} {OPERANDS}
        @fragment fn fragment(@builtin(position) at: vec4f) -> {output} {{
            let i = u32(at.y) * 16 + u32(at.x); let a = operand(i); let b = operand(i + 256);
            return {value};
        }}"
    )
}

#[test]
fn colour_targets_store_alike() {
    Pair::check(|pair| {
        for format in colour_formats(pair, TextureUsages::RENDER_ATTACHMENT) {
            let source = fragment(&format!("@location(0) vec4<{}>", scalar(format)), value(format));
            // One step, for the two encodings that lavapipe doesn't round to nearest.
            let bound = match format {
                TextureFormat::Rgb10a2Unorm => 1.001 / 1023.0,
                _ => u8::from(format.is_srgb()).into(),
            };
            pair.agree(&format!("rendering {format:?}"), bound, |gpu| {
                let target = gpu.texture([16; 2], format);
                let pipeline = gpu.render_pipeline(&source, format, |_| {});
                gpu.render(&target, Default::default(), |pass| {
                    pass.set_pipeline(&pipeline);
                    pass.draw(0..3, 0..1);
                });
                if format.is_srgb() {
                    integers(gpu.read_texture::<u8>(&target))
                } else {
                    load(gpu, &target)
                }
            });
        }
    });
}

#[test]
fn blended_samples_resolve_alike() {
    let needed = Flags::BLENDABLE | Flags::MULTISAMPLE_X4 | Flags::MULTISAMPLE_RESOLVE;
    Pair::check(|pair| {
        for format in colour_formats(pair, TextureUsages::RENDER_ATTACHMENT) {
            let flags = |gpu: &Gpu| gpu.adapter.get_texture_format_features(format).flags;
            if (flags(&pair.ours) & flags(pair.theirs)).contains(needed) {
                let name = format!("resolving {format:?}");
                pair.agree(&name, 2.01 * widest_step(format), |gpu| {
                    load(gpu, &resolve(gpu, format))
                });
            }
        }
    });
}

/// Of a colour channel, between −1 and 1.
fn widest_step(format: TextureFormat) -> f64 {
    let steps = [
        ("srgb", 112),
        ("8unorm", 255),
        ("8snorm", 127),
        ("a2unorm", 1023),
        ("16unorm", 65_535),
        ("16snorm", 32_767),
        ("10ufloat", 64),
        ("16float", 2048),
        ("32float", 1 << 24),
    ];
    1.0 / f64::from(steps.iter().find(|(end, _)| name(format).ends_with(end)).unwrap().1)
}

/// Adds random colours to a grey, in three samples of each four.
fn resolve(gpu: &Gpu, format: TextureFormat) -> wgpu::Texture {
    let module = gpu.module(&fragment("@location(0) vec4f", "vec4(a.rgb * 0.7, 0)"));
    let one = wgpu::BlendFactor::One;
    let add = wgpu::BlendComponent { src_factor: one, dst_factor: one, ..Default::default() };
    let blend = Some(wgpu::BlendState { color: add, alpha: add });
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState { count: 4, mask: 0b1011, ..Default::default() },
        multiview_mask: None,
        cache: None,
    });
    let usage = TextureUsages::RENDER_ATTACHMENT;
    let samples = wgpu::TextureDescriptor { sample_count: 4, usage, ..describe(format, SIZE, 1) };
    let (samples, target) = (gpu.device.create_texture(&samples), gpu.texture([16; 2], format));
    let load = wgpu::LoadOp::Clear(wgpu::Color { r: 0.2, g: 0.2, b: 0.2, a: 1.0 });
    let colour = wgpu::RenderPassColorAttachment {
        view: &samples.create_view(&Default::default()),
        depth_slice: None,
        resolve_target: Some(&target.create_view(&Default::default())),
        ops: wgpu::Operations { load, ..Default::default() },
    };
    gpu.submit(|encoder| {
        let descriptor =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        pass.set_pipeline(&pipeline);
        pass.draw(0..3, 0..1);
    });
    target
}

#[test]
fn depth_targets_store_and_compare_alike() {
    Pair::check(|pair| {
        let formats = pair.formats(TextureUsages::RENDER_ATTACHMENT);
        for format in formats.into_iter().filter(TextureFormat::has_depth_aspect) {
            pair.agree(&format!("{format:?}"), 1e-5, |gpu| {
                let aspect = TextureAspect::DepthOnly;
                let view = draw_depth(gpu, format)
                    .create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() });
                let compare = Some(wgpu::CompareFunction::LessEqual);
                let sampler =
                    gpu.device.create_sampler(&wgpu::SamplerDescriptor { compare, ..linear() });
                let body = format!(
                    "result = bitcast<vec4u>(vec4f(
                        textureLoad(t, {PLACE}, 0),
                        textureSampleCompareLevel(t, s, b.xy, abs(b.z)),
                        textureSampleCompareLevel(t, s, b.xy, abs(b.z), vec2(3, -8)),
                        dot(textureGatherCompare(t, s, b.xy, abs(b.z)), vec4f(1, 2, 4, 8))))"
                );
                let bindings = ["t: texture_depth_2d", "s: sampler_comparison"];
                floats(evaluate(gpu, &bindings, &[TextureView(&view), Sampler(&sampler)], &body))
            });
        }
    });
}

fn draw_depth(gpu: &Gpu, format: TextureFormat) -> wgpu::Texture {
    let colour = gpu.texture([16; 2], TextureFormat::R8Unorm);
    let source = fragment("Output", "Output(a, abs(a.x))")
        + "struct Output { @location(0) colour: vec4f, @builtin(frag_depth) depth: f32 }";
    let pipeline = gpu.render_pipeline(&source, colour.format(), |descriptor| {
        descriptor.depth_stencil = Some(wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        });
    });
    let depth = gpu.texture([16; 2], format);
    let depth_stencil_attachment = Some(wgpu::RenderPassDepthStencilAttachment {
        view: &depth.create_view(&Default::default()),
        depth_ops: Some(Default::default()),
        stencil_ops: format.has_stencil_aspect().then(Default::default),
    });
    let rest = wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() };
    gpu.render(&colour, rest, |pass| {
        pass.set_pipeline(&pipeline);
        pass.draw(0..3, 0..1);
    });
    depth
}

#[test]
fn a_stencil_aspect_loads_as_integers() {
    Pair::check(|pair| {
        let formats = pair.formats(TextureUsages::TEXTURE_BINDING);
        for format in formats.into_iter().filter(TextureFormat::has_stencil_aspect) {
            pair.agree(&format!("{format:?}"), 0.0, |gpu| {
                let (texture, aspect) = (gpu.texture([16; 2], format), TextureAspect::StencilOnly);
                gpu.queue.write_texture(
                    wgpu::TexelCopyTextureInfo { aspect, ..texture.as_image_copy() },
                    bytemuck::cast_slice(&Random(3).words(64)),
                    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(16), ..Default::default() },
                    texture.size(),
                );
                let view = texture
                    .create_view(&wgpu::TextureViewDescriptor { aspect, ..Default::default() });
                let body = format!("result.x = textureLoad(t, {PLACE}, 0).x");
                integers(evaluate(gpu, &["t: texture_2d<u32>"], &[TextureView(&view)], &body))
            });
        }
    });
}
