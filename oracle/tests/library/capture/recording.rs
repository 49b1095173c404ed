//! What a capture holds, and when there is none.

use std::panic::{AssertUnwindSafe, catch_unwind};

use twinpass::builtin::{Diagnostics, Options};
use twinpass::{Capture, Gpu, Part, Recorder};
use wgpu::TextureFormat;

use super::{Frame, open};
use crate::support::{Draw, texture};

const PLAIN: &str = "
    @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4(vec2f(vec2(i & 1, i >> 1)) * 4 - 1, 0.5, 1);
    }
    @fragment fn paint() -> @location(0) vec4f { return vec4(1.0); }";

fn capture() -> Capture {
    let gpu = Gpu::builtin();
    gpu.capture(|| drop(Frame::default().draw(&gpu)))
}

/// A pass of 64 × 64 texels of four bytes, into a texture of its own with no label.
fn draw(gpu: &Gpu, label: &str, wgsl: &str) {
    let colour = Some(&texture(gpu, "", TextureFormat::Rgba8Unorm, [64; 2]));
    Draw { label, wgsl, vertices: 3, colour, ..Default::default() }.submit(gpu);
}

fn names(frame: &Capture) -> Vec<&str> {
    frame.passes().iter().map(twinpass::Pass::name).collect()
}

#[test]
fn passes_and_outputs_are_named_by_their_labels() {
    let frame = capture();
    let line = |pass: &twinpass::Pass| {
        let outputs: Vec<_> = pass.outputs().map(|(name, _)| name).collect();
        format!("{}: {}", pass.name(), outputs.join(", "))
    };
    let samples = |name| [0, 1, 2, 3].map(|sample| format!("{name} sample {sample}")).join(", ");
    let [colour, depth, stencil] = ["samples", "z", "z stencil"].map(samples);
    assert_eq!(
        frame.passes().iter().map(line).collect::<Vec<_>>(),
        [
            "compute: launch, arguments, corners, noise",
            "shadow: shadows layer 0",
            "shadow #2: shadows layer 1",
            &format!("base: {colour}, {depth}, {stencil}"),
            &format!("shade: {colour}, picture, {depth}"),
            "halve: pyramid mip 1, tally",
            "halve #2: pyramid mip 2, tally",
        ]
    );
    assert_eq!(frame.passes()[0].size(), None);
    assert_eq!(frame.pass("halve #2").unwrap().size(), Some([8, 6]));
}

#[test]
fn outputs_are_what_an_unrecorded_frame_leaves() {
    let (frame, gpu) = (capture(), open(&twinpass::instance()));
    let drawn = Frame::default().draw(&gpu);
    for (pass, name, part) in [
        ("compute", "noise", Part::of(&drawn.noise)),
        ("shadow #2", "depth", Part::of(&drawn.shadows).layer(1)),
        ("shade", "resolve", Part::of(&drawn.picture)),
        ("halve", "colour", Part::of(&drawn.pyramid).mip(1)),
        ("halve #2", "pyramid mip 2", Part::of(&drawn.pyramid).mip(2)),
    ] {
        let output = frame.output(pass, name).unwrap();
        assert_eq!(output, gpu.read(part).unwrap(), "{pass}: {name}");
        assert!(output.bytes().chunks(4).any(|it| it != &output.bytes()[..4]), "{pass} is blank");
    }
    let corners = gpu.read_buffer(&drawn.corners, TextureFormat::R32Float).unwrap();
    assert_eq!(frame.output("compute", "corners").unwrap(), corners);
}

#[test]
fn an_output_is_as_its_own_pass_left_it() {
    let frame = capture();
    let tally = |pass| frame.output(pass, "tally").unwrap().values([0, 0]);
    assert_eq!([tally("halve"), tally("halve #2")], [[16.0 * 12.0], [16.0 * 12.0 + 8.0 * 6.0]]);

    // The second pass discards its samples, and draws nearer than the first in the middle.
    let at = |pass, name, pixel| frame.output(pass, name).unwrap().values(pixel);
    assert!(at("shade", "z sample 2", [17, 11]) < at("base", "z sample 2", [17, 11]));
    assert_ne!(at("shade", "samples sample 2", [17, 11]), at("base", "samples sample 2", [17, 11]));
    assert_eq!(at("shade", "samples sample 2", [0, 0]), [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(at("base", "z stencil sample 0", [0, 0]), [2.0]);
    assert_eq!(at("base", "z stencil sample 0", [17, 11]), [0.0]);
}

#[test]
fn names_stay_distinct_whatever_the_labels() {
    let gpu = Gpu::builtin();
    let labels = ["blur #2", "blur", "blur", "", "", "<é>"];
    let frame = gpu.capture(|| labels.iter().for_each(|label| draw(&gpu, label, PLAIN)));
    assert_eq!(names(&frame), ["blur #2", "blur", "blur #3", "render", "render #2", "<é>"]);
    assert_eq!(frame.passes()[0].outputs().next().unwrap().0, "colour");
}

#[test]
fn only_what_is_submitted_meanwhile_is_captured() {
    let gpu = Gpu::builtin();
    draw(&gpu, "before", PLAIN);
    let frame = gpu.capture(|| {
        std::thread::scope(|scope| drop(scope.spawn(|| draw(&gpu, "threaded", PLAIN))));
        gpu.read(&texture(&gpu, "", TextureFormat::Depth24Plus, [4; 2])).unwrap();
    });
    draw(&gpu, "after", PLAIN);
    assert_eq!(names(&frame), ["threaded"]);
}

#[test]
fn a_wrong_name_lists_the_right_ones() {
    let frame = capture();
    let error = frame.output("shadows", "depth").unwrap_err().to_string();
    assert!(error.contains("no pass called `shadows`: it has `compute`, `shadow`,"), "{error}");
    let error = frame.output("base", "depth").unwrap_err().to_string();
    assert!(error.contains("no output called `depth`: it has `samples sample 0`,"), "{error}");
}

#[test]
fn memory_is_limited_and_the_frame_is_still_drawn() {
    let recorder = Recorder::new().memory_limit(3 * 64 * 64 * 4);
    let (gpu, mut drawn) = (open(&recorder.instance()), None);
    let error = recorder.try_capture(|| {
        ["first", "second", "third"].iter().for_each(|label| draw(&gpu, label, PLAIN));
        drawn = Some(Frame::default().draw(&gpu));
    });
    let error = error.unwrap_err().to_string();
    assert!(error.contains("`third` takes the capture over its limit of 49152 bytes"), "{error}");
    let picture = gpu.read(&drawn.unwrap().picture).unwrap();
    assert_eq!(picture, capture().output("shade", "picture").unwrap());
}

#[test]
fn what_does_not_change_is_kept_once() {
    let recorder = Recorder::new().memory_limit(3 * 16384 + 100);
    let gpu = open(&recorder.instance());
    let source = texture(&gpu, "source", TextureFormat::Rgba8Unorm, [64; 2]);
    let (source, target) = (source.create_view(&Default::default()), [1; 2]);
    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 16384, usage, mapped_at_creation: false };
    let buffer = gpu.device().create_buffer(&descriptor);
    let wgsl = &(PLAIN.replace("vec4(1.0)", "textureLoad(source, vec2(0), 0) + lift")
        + "@group(0) @binding(0) var source: texture_2d<f32>;
           @group(0) @binding(1) var<uniform> lift: vec4f;");
    let resources = &[wgpu::BindingResource::TextureView(&source), buffer.as_entire_binding()];
    let passes = |changes: u8| {
        recorder.try_capture(|| {
            for pass in 0..8 {
                gpu.queue().write_buffer(&buffer, 0, &[pass.min(changes); 4]);
                let colour = Some(&texture(&gpu, "", TextureFormat::Rgba8Unorm, target));
                Draw { wgsl, vertices: 3, colour, resources, ..Default::default() }.submit(&gpu);
            }
        })
    };
    assert_eq!(passes(1).unwrap().passes().len(), 8);
    assert!(passes(2).is_err());
}

#[test]
fn misuse_is_explained_and_leaves_the_recorder_ready() {
    let recorder = Recorder::new();
    let gpu = open(&recorder.instance());
    let error = recorder.try_capture(|| {}).unwrap_err().to_string();
    assert!(error.contains("no pass was submitted"), "{error}");

    let outer = recorder.capture(|| {
        let error = recorder.try_capture(|| {}).unwrap_err().to_string();
        assert!(error.contains("already under way"), "{error}");
        draw(&gpu, "outer", PLAIN);
    });
    assert_eq!(names(&outer), ["outer"]);

    let panic = catch_unwind(AssertUnwindSafe(|| recorder.capture(|| drop(gpu.capture(|| {})))));
    let message = panic.unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains("use `Gpu::builtin`"), "{message}");
    assert_eq!(names(&recorder.capture(|| draw(&gpu, "again", PLAIN))), ["again"]);
}

#[test]
fn a_runaway_pass_is_named() {
    let options = Options::new().iteration_limit(8).report_to(&Diagnostics::new());
    let recorder = Recorder::with_options(options);
    let gpu = open(&recorder.instance());
    gpu.device().on_uncaptured_error(std::sync::Arc::new(drop));
    let wgsl =
        PLAIN.replace("return vec4(1.0);", "var x = 1.0; while x > 0 { x += 1; } return vec4(x);");
    let error = recorder.try_capture(|| draw(&gpu, "spin", &wgsl)).unwrap_err().to_string();
    assert!(error.contains("the pass `spin` was stopped"), "{error}");
}
