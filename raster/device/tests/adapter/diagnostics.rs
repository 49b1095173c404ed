//! Each diagnostic names its pass, its call, its invocation and its line, and only when asked.

use std::sync::mpsc;

use rstest::rstest;
use twinpass_device::{Check, Diagnostics, Options, Place, Problem};
use wgpu::TextureFormat::{Depth32Float, Rgba16Float};

use crate::support::Gpu;

/// Invocation 5 runs `statement`, on line 5, in the second of two dispatches.
fn dispatch(gpu: &Gpu, statement: &str) {
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> values: array<f32>;
        @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {{
            values[0] = 0.0;
            if id.x == 5 {{
                {statement}
            }}
        }}"
    );
    let (values, once) = (gpu.buffer(&[0f32; 3]), gpu.buffer(&[1u32; 3]));
    gpu.compute(&gpu.compute_pipeline(&source, None, &[]), &[&values], |pass| {
        pass.dispatch_workgroups_indirect(&once, 0);
        pass.dispatch_workgroups(2, 1, 1);
    });
}

/// The second of two draws runs `vertex` on line 3 at vertex 2, and `fragment` on line 7 at the
/// pixel (3, 1). Both can use `zero`.
fn draw(gpu: &Gpu, [vertex, fragment]: [&str; 2], depth_compare: wgpu::CompareFunction) {
    let source = format!(
        "struct Out {{ @builtin(position) at: vec4f, @location(0) zero: f32 }}
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> Out {{ var zero = f32(index / 8);
            if index == 2 {{ {vertex} }}
            return Out(vec4f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1, 0, 1), zero);
        }}
        @fragment fn fragment(in: Out) -> @location(0) vec4f {{ var zero = in.zero;
            if all(in.at.xy == vec2f(3.5, 1.5)) {{ {fragment} }}
            return vec4f(zero);
        }}"
    );
    let pipeline = gpu.render_pipeline(&source, Rgba16Float, |pipeline| {
        pipeline.label = Some("walls");
        pipeline.depth_stencil = Some(wgpu::DepthStencilState {
            format: Depth32Float,
            depth_write_enabled: Some(false),
            depth_compare: Some(depth_compare),
            stencil: Default::default(),
            bias: Default::default(),
        });
    });
    let view = &gpu.texture([8, 4], Depth32Float).create_view(&Default::default());
    let depth_ops = Some(wgpu::Operations::default());
    let depth = wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None };
    let rest = wgpu::RenderPassDescriptor {
        label: Some("scene"),
        depth_stencil_attachment: Some(depth),
        ..Default::default()
    };
    gpu.render(&gpu.texture([8, 4], Rgba16Float), rest, |pass| {
        pass.set_pipeline(&pipeline);
        pass.draw(4..5, 0..1);
        pass.draw(0..3, 4..5);
    });
}

fn draw_always(gpu: &Gpu, statements: [&str; 2]) {
    draw(gpu, statements, wgpu::CompareFunction::Always);
}

fn found(checks: &[Check], run: impl FnOnce(&Gpu)) -> Vec<twinpass_device::Diagnostic> {
    let diagnostics = Diagnostics::new();
    run(&Gpu::with(Options::new().checks(checks).iteration_limit(100).report_to(&diagnostics)));
    diagnostics.take()
}

/// `check` finds one thing, whose message starts with `start` and quotes `line`. Others don't.
fn check(check: Option<Check>, start: &str, line: u32, run: impl Fn(&Gpu)) {
    let [diagnostic] = &found(check.as_slice(), &run)[..] else { panic!("not one diagnostic") };
    let message = diagnostic.to_string();
    assert!(message.starts_with(start), "{message}");
    assert!(message.contains(&format!("\n  test.wgsl:{line}: ")), "{message}");
    if let Some(check) = check {
        let others = Vec::from_iter(Check::ALL.iter().copied().filter(|&other| other != check));
        assert_eq!(found(&others, run), []);
    }
}

#[rstest]
#[case(
    Some(Check::NotFinite),
    "values[1] = 1 / values[2];",
    "an operation on finite numbers gave inf"
)]
#[case(Some(Check::OutOfRange), "values[id.x] = 1;", "index 5 is out of range for a length of 3")]
#[case(None, "while values[2] == 0 { values[1] += 1; }", "a loop was still running after 100 ")]
fn in_a_dispatch(#[case] asked: Option<Check>, #[case] statement: &str, #[case] problem: &str) {
    let start = format!("pass \"work\", dispatch 1, invocation (5, 0, 0): {problem}");
    check(asked, &start, 5, |gpu| dispatch(gpu, statement));
}

#[rstest]
#[case(Some(Check::NotFinite), "zero = zero / zero;", "an operation on finite numbers gave NaN")]
#[case(Some(Check::OutOfRange), "zero = vec2f(zero)[i32(zero) - 1];", "index -1 is out of range")]
#[case(None, "while zero < 1 { zero *= 2; }", "a loop was still running after 100 ")]
fn in_a_draw(#[case] asked: Option<Check>, #[case] statement: &str, #[case] problem: &str) {
    let start = |place| format!("pass \"scene\", draw 1 (pipeline \"walls\"), {place}: {problem}");
    check(asked, &start("vertex 2 of instance 4"), 3, |gpu| draw_always(gpu, [statement, ""]));
    check(asked, &start("pixel (3, 1)"), 7, |gpu| draw_always(gpu, ["", statement]));
}

#[test]
fn depth_equal_wants_an_invariant_position() {
    let start = "pass \"scene\", draw 0 (pipeline \"walls\"): depth is tested for Equal";
    let run = |gpu: &Gpu| draw(gpu, ["", ""], wgpu::CompareFunction::Equal);
    check(Some(Check::NotInvariant), start, 1, run);
}

#[test]
fn a_constant_that_the_host_folds_is_flagged() {
    let start = "naga works out this constant `sin`";
    check(Some(Check::HostFolded), start, 5, |gpu| dispatch(gpu, "values[1] = sin(1.0);"));
}

#[test]
fn sound_shaders_give_nothing() {
    assert_eq!(found(Check::ALL, |gpu| dispatch(gpu, "values[1] = sin(values[2]);")), []);
    assert_eq!(found(Check::ALL, |gpu| draw_always(gpu, ["zero *= 2;", "zero += 1;"])), []);
}

#[test]
fn a_diagnostic_can_be_taken_apart() {
    let found = found(Check::ALL, |gpu| dispatch(gpu, "values[id.x] = 1;")).remove(0);
    assert_eq!(found.problem, Problem::OutOfRange { index: 5, length: 3 });
    assert_eq!(found.place, Some(Place::Invocation([5, 0, 0])));
    assert_eq!(found.line.unwrap().text, "values[id.x] = 1;");
}

#[test]
#[should_panic = "dispatch 1, invocation (5, 0, 0): a loop was still running"]
fn by_default_an_endless_loop_panics_in_submit() {
    dispatch(&Gpu::builtin(), "loop { if values[2] > 0 { break; } }");
}

#[test]
fn a_stopped_submission_loses_the_device_so_that_nothing_reads_its_results() {
    found(&[], |gpu| {
        let (sender, lost) = mpsc::channel();
        gpu.device.set_device_lost_callback(move |reason, _| sender.send(reason).unwrap());
        let usage = wgpu::BufferUsages::MAP_READ;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
        let buffer = gpu.device.create_buffer(&descriptor);
        dispatch(gpu, "loop { if values[2] > 0 { break; } }");
        assert_eq!(lost.try_recv(), Ok(wgpu::DeviceLostReason::Unknown));

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        assert_eq!(mapped.try_recv(), Ok(Err(wgpu::BufferAsyncError)));
    });
}
