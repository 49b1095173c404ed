//! Dispatches, and every way of getting a value to a shader.

use rstest::rstest;
use wgpu::{BindingResource, BufferBindingType, BufferSize};

use crate::support::Gpu;

const COUNT: &str = "
    @group(0) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;
    @compute @workgroup_size(3) fn main(@builtin(num_workgroups) groups: vec3u) {
        atomicAdd(&counts[0], 1u);
        atomicMax(&counts[1], groups.x * 100u + groups.y * 10u + groups.z);
    }";

#[test]
fn each_dispatch_sees_what_the_last_one_wrote() {
    let gpu = Gpu::builtin();
    let source = "
        @group(0) @binding(0) var<storage, read_write> values: array<u32>;
        override factor: u32 = 2;
        @id(7) override offset: u32;
        @compute @workgroup_size(50) fn main(@builtin(global_invocation_id) id: vec3u) {
            values[id.x] = values[id.x] * factor + offset;
        }";
    let pipeline = gpu.compute_pipeline(source, None, &[("factor", 3.0), ("7", 1.0)]);
    let values = gpu.buffer(&Vec::from_iter(0..150u32));
    gpu.compute(&pipeline, &[&values], |pass| {
        pass.dispatch_workgroups(3, 1, 1);
        pass.dispatch_workgroups(2, 1, 1);
    });
    let expected = (0..150).map(|n| if n < 100 { n * 9 + 4 } else { n * 3 + 1 });
    assert_eq!(gpu.read_buffer::<u32>(&values), Vec::from_iter(expected));
}

#[rstest]
#[case::valid([4, 3, 2], [72, 432])]
#[case::empty([4, 0, 2], [0, 0])]
#[case::beyond_the_limit_so_wgpu_skips_it([65_536, 1, 1], [0, 0])]
fn an_indirect_dispatch_reads_its_size_when_it_runs(
    #[case] workgroups: [u32; 3],
    #[case] expected: [u32; 2],
) {
    let gpu = Gpu::builtin();
    let (counts, arguments) = (gpu.buffer(&[0u32; 2]), gpu.buffer(&[1u32; 4]));
    gpu.compute(&gpu.compute_pipeline(COUNT, None, &[]), &[&counts], |pass| {
        pass.dispatch_workgroups_indirect(&arguments, 4);
        gpu.queue.write_buffer(&arguments, 4, bytemuck::bytes_of(&workgroups));
    });
    assert_eq!(gpu.read_buffer::<u32>(&counts), expected);
}

#[test]
fn one_buffer_can_be_written_through_two_bindings() {
    let gpu = Gpu::builtin();
    let source = "
        @group(0) @binding(0) var<storage, read_write> low: array<u32>;
        @group(0) @binding(1) var<storage, read_write> high: array<u32>;
        @compute @workgroup_size(1) fn main() {
            low[1] = arrayLength(&low);
            high[1] = arrayLength(&high);
        }";
    let (pipeline, buffer) = (gpu.compute_pipeline(source, None, &[]), gpu.buffer(&[0u32; 69]));
    let halves = [buffer.slice(..12), buffer.slice(256..)].map(|half| half.try_into().unwrap());
    let group = gpu.group(&pipeline.get_bind_group_layout(0), &halves);
    gpu.compute(&pipeline, &[&buffer, &buffer], |pass| {
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    });
    let words = gpu.read_buffer::<u32>(&buffer);
    assert_eq!([words[1], words[65], words.iter().sum()], [3, 5, 8]);
}

#[test]
fn dynamic_offsets_go_by_binding_number_and_immediates_change_between_dispatches() {
    let gpu = Gpu::builtin();
    let source = "
        @group(0) @binding(0) var<storage, read_write> output: u32;
        @group(0) @binding(1) var<uniform> input: u32;
        var<immediate> line: vec2u;
        @compute @workgroup_size(1) fn main() { output = input * line.x + line.y; }";
    let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size: None },
        count: None,
    };
    let storage = BufferBindingType::Storage { read_only: false };
    let entries = &[entry(1, BufferBindingType::Uniform), entry(0, storage)];
    let group_layout = gpu
        .device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(&group_layout)],
        immediate_size: 8,
    });
    let pipeline = gpu.compute_pipeline(source, Some(&layout), &[]);
    let (output, input) = (gpu.buffer(&[0u32; 192]), gpu.buffer(&Vec::from_iter(0..256u32)));
    let word = |buffer, offset| {
        BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size: BufferSize::new(4) })
    };
    let group = gpu.group(&group_layout, &[word(&output, 0), word(&input, 256)]);
    let once = gpu.buffer(&[1u32; 3]);
    gpu.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_immediates(0, bytemuck::bytes_of(&[10u32, 1]));
        pass.set_bind_group(0, &group, &[512, 0]);
        pass.dispatch_workgroups(1, 1, 1);
        pass.set_bind_group(0, &group, &[0, 512]);
        // wgpu puts a dispatch of its own before this one, and then restores the state.
        pass.dispatch_workgroups_indirect(&once, 0);
        pass.set_immediates(4, bytemuck::bytes_of(&2u32));
        pass.set_bind_group(0, &group, &[256, 256]);
        pass.dispatch_workgroups(1, 1, 1);
    });
    let words = gpu.read_buffer::<u32>(&output);
    assert_eq!([words[0], words[64], words[128]], [1921, 1282, 641]);
}

#[test]
fn an_indirect_dispatch_beyond_the_limit_does_nothing() {
    let source = "@group(0) @binding(0) var<storage, read_write> output: u32;
        @compute @workgroup_size(1) fn main(@builtin(num_workgroups) count: vec3u) {
            output = count.y;
        }";
    let gpu = Gpu::builtin();
    let (pipeline, output) = (gpu.compute_pipeline(source, None, &[]), gpu.buffer(&[0u32]));
    for rows in [3, 1 << 16, u32::MAX] {
        let counts = gpu.buffer(&[1, rows, 1]);
        gpu.compute(&pipeline, &[&output], |pass| pass.dispatch_workgroups_indirect(&counts, 0));
        assert_eq!(gpu.read_buffer::<u32>(&output), [3]);
    }
}

#[test]
fn the_largest_workgroup_has_the_most_memory() {
    let gpu = Gpu::builtin();
    let limits = gpu.device.limits();
    let (size, words) = (
        limits.max_compute_invocations_per_workgroup,
        limits.max_compute_workgroup_storage_size / 4,
    );
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> output: array<u32>;
        var<workgroup> memory: array<u32, {words}>;
        @compute @workgroup_size({size}) fn main(@builtin(local_invocation_index) index: u32) {{
            memory[{words} - 1 - index] = index;
            workgroupBarrier();
            output[index] = memory[{words} - {size} + index];
        }}"
    );
    let output = gpu.buffer(&vec![0u32; size as usize]);
    let pipeline = gpu.compute_pipeline(&source, None, &[]);
    gpu.compute(&pipeline, &[&output], |pass| pass.dispatch_workgroups(1, 1, 1));
    assert_eq!(gpu.read_buffer::<u32>(&output), Vec::from_iter((0..size).rev()));
}

#[test]
fn a_shader_that_cannot_run_is_refused_with_its_line() {
    let gpu = Gpu::builtin();
    let source = "
        override length: u32;
        var<workgroup> memory: array<u32, length>;
        @compute @workgroup_size(1) fn main() { memory[0] = 1; }";
    let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Internal);
    gpu.compute_pipeline(source, None, &[("length", 0.0)]);
    let message = pollster::block_on(scope.pop()).unwrap().to_string();
    assert!(message.contains("override `length` needs"), "{message}");
    assert!(message.contains("test.wgsl:2: override length: u32;"), "{message}");
}
