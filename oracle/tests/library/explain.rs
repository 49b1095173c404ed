//! A pixel's history, and its WGSL's values by line.

use twinpass::explain::{Explanation, Fate, StepKind, Trace};
use twinpass::{Capture, Gpu};
use wgpu::TextureFormat::{Depth24PlusStencil8, Depth32Float, Rgba16Float, Rgba32Float};
use wgpu::util::DeviceExt;

use crate::support::{Draw, descriptor, texture};

const SIZE: [u32; 2] = [8, 8];

/// Five triangles over the whole target, of which the third discards.
const LAYERS: &str = "\
struct Layer { @builtin(position) position: vec4f, @location(0) @interpolate(flat) number: u32 }

@vertex fn place(@builtin(vertex_index) index: u32) -> Layer {
    let corner = array(vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0))[index % 3];
    let depth = array(0.5, 0.75, 0.125, 0.25, -0.5)[index / 3];
    return Layer(vec4(corner, depth, 1.0), index / 3);
}

@fragment fn paint(in: Layer) -> @location(0) vec4f {
    if in.number == 2 {
        discard;
    }
    return vec4(f32(in.number) + 1.0);
}";

/// Gives `paint` a triangle over half of the target, whose `uv` is the position over eight.
const HALF: &str = "
struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f, @location(1) spare: f32 }

@vertex fn place(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2(f32(index & 1), f32(index >> 1));
    return Corner(vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.5, 1.0), uv, uv.x * 16.0);
}";

fn layers(gpu: &Gpu, label: &str, size: [u32; 2]) {
    let (colour, depth) =
        (texture(gpu, "colour", Rgba16Float, size), texture(gpu, "depth", Depth32Float, size));
    let (colour, depth) = (Some(&colour), Some(&depth));
    Draw { label, wgsl: LAYERS, vertices: 15, colour, depth, resources: &[] }.submit(gpu);
}

/// One pass, `half`, with this fragment shader. Its lines come first in the module.
fn half(gpu: &Gpu, paint: &str, resources: &[wgpu::BindingResource]) -> Capture {
    let (colour, wgsl) = (texture(gpu, "colour", Rgba32Float, SIZE), &format!("{paint}{HALF}"));
    let draw =
        Draw { label: "half", wgsl, vertices: 3, colour: Some(&colour), depth: None, resources };
    gpu.capture(|| draw.submit(gpu))
}

fn only_trace(history: &Explanation) -> &Trace {
    let [fragment] = &history.passes[0].fragments[..] else { panic!("{history}") };
    fragment.trace.as_ref().unwrap()
}

/// Each step as `LINE:DEPTH NAME VALUE`.
fn steps(trace: &Trace) -> Vec<String> {
    let words = trace.steps.iter().map(|it| (it.line.unwrap_or(0), it.depth, &it.name, &it.value));
    words
        .map(|(line, depth, name, value)| format!("{line}:{depth} {name} {value}").trim().into())
        .collect()
}

#[track_caller]
fn says(text: &impl ToString, phrases: &[&str]) {
    let text = text.to_string();
    assert_eq!(phrases.iter().find(|it| !text.contains(**it)), None, "{text}");
}

#[test]
fn each_fragment_has_its_fate_and_the_reason() {
    let gpu = Gpu::builtin();
    let history = gpu.capture(|| layers(&gpu, "layers", SIZE)).explain([5, 2]);
    let pass = history.pass("layers").unwrap();
    let fates =
        pass.fragments.iter().map(|it| (it.primitive, it.fate, it.depth, it.overwritten_by));
    assert_eq!(
        fates.collect::<Vec<_>>(),
        [
            (0, Fate::Written, Some(0.5), Some(3)),
            (1, Fate::FailedDepth, Some(0.75), None),
            (2, Fate::Discarded, Some(0.125), None),
            (3, Fate::Written, Some(0.25), None),
            (4, Fate::Clipped, None, None),
        ]
    );
    let left = pass.outputs.iter().map(|it| (&*it.output, &it.after.numbers[..]));
    assert_eq!(left.collect::<Vec<_>>(), [("colour", &[4.0; 4][..]), ("depth", &[0.25])]);
    let last_corner = pass.fragments[3].vertices[2].trace.as_ref().unwrap();
    assert_eq!(last_corner.last("result.position").unwrap().numbers, [-1.0, 3.0, 0.25, 1.0]);

    says(&history, &["layers:5  let depth = array(", "depth = 0.125"]);
    let brief = history.without_wgsl();
    says(
        &brief,
        &[
            "triangle 1 of vertices 3, 4, 5",
            "its depth 0.75 fails Less against the stored 0.5",
            "its shader came to the `discard` at layers:11",
            "depth   (0.5) -> (0.25)",
            "overwritten by #3",
        ],
    );
    assert!(!brief.to_string().contains("let depth"), "{brief}");
}

#[test]
fn a_trace_follows_calls_branches_and_loops_by_line() {
    let paint = "@group(0) @binding(0) var<storage> weights: array<f32>;
        fn halved(x: f32) -> f32 { return x / 2.0; }
        @fragment fn paint(in: Corner) -> @location(0) vec4f {
            let column = u32(in.position.x);
            var total = vec4f(); let count = column;
            for (var i = 0u; i < count; i++) {
                total[i] += weights[i];
            }
            for (var k = 0; k < 1; k++) {}
            if column > 1 && total.x < 0.0 { total.w = 9.0; } else { total.w = halved(total.y); }
            return total;
        }";
    let gpu = Gpu::builtin();
    let weights = gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: [3f32, 5.0, 7.0].map(f32::to_le_bytes).as_flattened(),
        usage: wgpu::BufferUsages::STORAGE,
    });
    let frame = half(&gpu, &paint.replace('\n', "\r\n"), &[weights.as_entire_binding()]);
    let history = frame.explain([2, 1]);
    let expected = [
        "3:0 in.position (2.5, 1.5, 0.5, 1.0)",
        // Nothing reads these two, so the real run never interpolated them.
        "3:0 in.uv (0.3125, 0.1875)",
        "3:0 in.spare 5.0",
        "4:0 column 2",
        "6:0 condition true",
        "7:0 weights[0] 3.0",
        "7:0 total[0] 3.0",
        "6:0 i 1",
        "6:0 condition true",
        "7:0 weights[1] 5.0",
        "7:0 total[1] 5.0",
        "6:0 i 2",
        "6:0 condition false",
        "9:0 condition true",
        "9:0 k 1",
        "9:0 condition false",
        "10:0 condition false",
        "10:0 halved",
        "2:1 x 5.0",
        "2:1 result 2.5",
        "10:0 total.w 2.5",
        "11:0 result (3.0, 5.0, 0.0, 2.5)",
    ];
    assert_eq!(steps(only_trace(&history)), expected);
    assert_eq!(
        only_trace(&history).last("column").unwrap().text,
        "let column = u32(in.position.x);"
    );
}

#[test]
fn derivatives_and_mip_levels_are_those_of_the_real_run_even_on_an_edge() {
    let paint = "@group(0) @binding(0) var levels: texture_2d<f32>;
        @group(0) @binding(1) var trilinear: sampler;
        @fragment fn paint(in: Corner) -> @location(0) vec4f {
            let bent = in.uv * in.uv.yx * 3.0;
            return vec4(textureSample(levels, trilinear, bent).x, dpdxFine(bent.x), fwidth(bent));
        }";
    let gpu = Gpu::builtin();
    let mips = wgpu::TextureDescriptor {
        mip_level_count: 5,
        ..descriptor(wgpu::TextureFormat::R8Unorm, [16, 16], wgpu::TextureUsages::TEXTURE_BINDING)
    };
    let texels: Vec<_> = (0..5).flat_map(|level| vec![level * 50; 256 >> (2 * level)]).collect();
    let levels =
        gpu.device().create_texture_with_data(gpu.queue(), &mips, Default::default(), &texels);
    let mipmap_filter = wgpu::MipmapFilterMode::Linear;
    let sampler = gpu
        .device()
        .create_sampler(&wgpu::SamplerDescriptor { mipmap_filter, ..Default::default() });
    let view = levels.create_view(&Default::default());
    let bound =
        [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
    let frame = half(&gpu, paint, &bound);

    let (drawn, mut samples) = (frame.output("half", "colour").unwrap(), Vec::new());
    // Each lane of a quad; and a pixel whose three neighbours are helpers.
    for pixel in [[2, 2], [3, 2], [2, 3], [3, 3], [4, 2]] {
        let history = frame.explain(pixel);
        let trace = only_trace(&history);
        assert_eq!(trace.last("result").unwrap().numbers, drawn.values(pixel), "{history}");
        let sample = trace.steps.iter().find(|it| it.name.starts_with("levels at (")).unwrap();
        assert_eq!(trace.last("dpdx").unwrap().numbers, [drawn.values(pixel)[1]]);
        samples.push(sample.numbers[0]);
    }
    assert!(samples.iter().all(|&it| it > 0.0) && samples[0] != samples[4], "{samples:?}");
    says(&frame.explain([7, 7]), &["nothing is drawn here", "unchanged"]);
}

#[test]
fn a_long_trace_keeps_both_its_ends() {
    let paint = "@fragment fn paint(in: Corner) -> @location(0) vec4f {
        var n = 0u;
        while n < u32(in.position.x) * 5000 { n++; }
        return vec4(f32(n));
    }";
    let history = half(&Gpu::builtin(), paint, &[]).explain([1, 0]);
    let steps = &only_trace(&history).steps;
    // Three inputs, two steps for each iteration, the last condition and the result.
    assert_eq!((steps.len(), steps[1000].kind), (2001, StepKind::Omitted));
    assert_eq!(steps[1000].numbers, [f64::from(3 + 2 * 5000 + 2 - 2000)]);
    assert_eq!(steps[2000].numbers, [5000.0; 4]);
    says(&history, &["8005 steps left out"]);
}

#[test]
fn a_pass_of_another_size_is_named_and_can_be_asked_for() {
    let gpu = Gpu::builtin();
    let frame = gpu.capture(|| {
        layers(&gpu, "shadow\u{1b}[2J", [32, 16]);
        layers(&gpu, "main", SIZE);
    });
    let history = frame.explain([1, 1]);
    assert_eq!(history.passes.iter().map(|it| it.fragments.len()).collect::<Vec<_>>(), [0, 5]);
    says(&history, &["of 8x8", "pass shadow\\u{1b}[2J\n  not followed: it is 32x16"]);

    let shadow = frame.explain_pass(frame.passes()[0].name(), [31, 15]).unwrap();
    assert_eq!((shadow.size, shadow.passes[0].fragments.len()), (Some([32, 16]), 5));
    assert!(!shadow.to_string().contains('\u{1b}'));
    says(&frame.explain([40, 0]), &["no pass has the pixel (40, 0)"]);
    says(
        &frame.explain_pass("main", [8, 0]).unwrap_err(),
        &["no pixel (8, 0) in `main`, which is 8x8"],
    );
    says(&frame.explain_pass("mian", [0, 0]).unwrap_err(), &["mian"]);
    says(&frame.explain_invocation("main", [0; 3]).unwrap_err(), &["no dispatch of `main`"]);
}

#[test]
fn culling_scissors_stencil_blending_and_samples_are_told_apart() {
    let gpu = Gpu::builtin();
    let device = gpu.device();
    let paint = "@fragment fn paint() -> @location(0) vec4f { return vec4(0.5, 0.0, 0.0, 0.5); }";
    let source = wgpu::ShaderSource::Wgsl(format!("{paint}{HALF}").into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let pipeline = |cull_mode, compare, mask| {
        let face = wgpu::StencilFaceState { compare, ..Default::default() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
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
                targets: &[Some(wgpu::ColorTargetState { blend, ..Rgba16Float.into() })],
            }),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: Depth24PlusStencil8,
                depth_write_enabled: Some(false),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: wgpu::StencilState {
                    front: face,
                    back: face,
                    read_mask: 255,
                    write_mask: 0,
                },
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: 4, mask, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    };
    let [colour, stencil] = [Rgba16Float, Depth24PlusStencil8].map(|format| {
        let single = descriptor(format, SIZE, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let texture = device.create_texture(&wgpu::TextureDescriptor { sample_count: 4, ..single });
        texture.create_view(&Default::default())
    });
    let resolved = texture(&gpu, "resolved", Rgba16Float, SIZE).create_view(&Default::default());
    let frame = gpu.capture(|| {
        use wgpu::CompareFunction::{Always, Equal};
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &colour,
                depth_slice: None,
                resolve_target: Some(&resolved),
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &stencil,
                depth_ops: Some(Default::default()),
                stencil_ops: Some(Default::default()),
            }),
            ..Default::default()
        });
        pass.set_stencil_reference(6);
        let back = Some(wgpu::Face::Back);
        let draws = [(back, Always, !0, 8, 10), (None, Always, !0, 3, 1), (None, Equal, !0, 8, 1)];
        let more = [(None, Always, 0, 8, 1), (None, Always, !0, 8, 2)];
        for (cull, compare, mask, scissor, instances) in draws.into_iter().chain(more) {
            pass.set_pipeline(&pipeline(cull, compare, mask));
            pass.set_scissor_rect(0, 0, scissor, 8);
            pass.draw(0..3, 0..instances);
        }
        drop(pass);
        gpu.queue().submit([encoder.finish()]);
    });

    // The triangle's long edge crosses this pixel from corner to corner.
    let history = frame.explain([4, 3]).without_wgsl();
    let pass = &history.passes[0];
    let fates = pass.fragments[9..].iter().map(|it| (it.draw, it.instance, it.fate));
    assert_eq!(
        fates.collect::<Vec<_>>(),
        [
            (0, 9, Fate::Culled),
            (1, 0, Fate::Scissored),
            (2, 0, Fate::FailedStencil),
            (3, 0, Fate::Masked),
            (4, 0, Fate::Blended),
            (4, 1, Fate::Blended),
        ]
    );
    assert_eq!(pass.fragments[14].samples, [0, 2]);
    let resolved = pass.outputs.iter().find(|it| it.output == "resolved").unwrap();
    assert_eq!(resolved.after.numbers, [0.375, 0.0, 0.0, 0.375]);
    says(
        &history,
        &[
            "culled: it is a back face",
            "and 2 more: culled",
            "the scissor has columns 0..3 and rows 0..8",
            "the reference 6 fails Equal against the stored 0",
            "(0.5, 0.0, 0.0, 0.5) with (0.5, 0.0, 0.0, 0.5) -> (0.75, 0.0, 0.0, 0.75)",
        ],
    );
}

#[test]
fn an_invocation_sees_what_came_before_it() {
    let wgsl = "@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
        @group(0) @binding(1) var picture: texture_storage_2d<r32uint, write>;
        var<workgroup> tickets: array<u32, 100>;
        @compute @workgroup_size(10, 10)
        fn queue(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) i: u32) {
            let ticket = atomicAdd(&count, 1u);
            tickets[i] = ticket;
            workgroupBarrier();
            textureStore(picture, id.xy, vec4(tickets[99 - i]));
        }";
    let gpu = Gpu::builtin();
    let device = gpu.device();
    let (label, source) = (Some("queue"), wgpu::ShaderSource::Wgsl(wgsl.into()));
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let (contents, usage) = (&[0; 4], wgpu::BufferUsages::STORAGE);
    let count = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents,
        usage,
    });
    let storage =
        descriptor(wgpu::TextureFormat::R32Uint, [20, 10], wgpu::TextureUsages::STORAGE_BINDING);
    let view = device.create_texture(&storage).create_view(&Default::default());
    let entries = &[
        wgpu::BindGroupEntry { binding: 0, resource: count.as_entire_binding() },
        wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&view) },
    ];
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries });
    let frame = gpu.capture(|| {
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        [2, 1, 2].into_iter().for_each(|across| pass.dispatch_workgroups(across, 1, 1));
        drop(pass);
        gpu.queue().submit([encoder.finish()]);
    });

    // It is the 74th of the second workgroup, which the second dispatch lacks.
    let invocations = frame.explain_invocation("queue", [13, 7, 0]).unwrap();
    let seen = invocations.iter().map(|invocation| {
        let value = |name| invocation.trace.as_ref().unwrap().last(name).unwrap().numbers[0];
        (invocation.dispatch, value("ticket"), value("tickets[26]"), value("picture at (13, 7)"))
    });
    assert_eq!(seen.collect::<Vec<_>>(), [(0, 173.0, 126.0, 126.0), (2, 473.0, 426.0, 426.0)]);
    let history = frame.explain([13, 7]);
    assert_eq!(history.passes[0].outputs[0].after.numbers, [426.0]);
    says(&history, &["dispatch 2 of \"queue\", invocation (13, 7, 0)", "ticket = 473"]);
    says(&frame.explain_invocation("queue", [20, 0, 0]).unwrap_err(), &["[20, 0, 0]"]);
}
