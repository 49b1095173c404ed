//! What the adapter advertises, its buffers, and its timestamps.

use wgpu::{BufferUsages, Features};

use crate::support::Gpu;

#[test]
fn the_adapter_is_webgpu_or_better() {
    let adapter = Gpu::builtin().adapter;
    assert!(adapter.get_downlevel_capabilities().is_webgpu_compliant());
    assert!(wgpu::Limits::defaults().check_limits(&adapter.limits()));
    assert_eq!(adapter.get_info().device_type, wgpu::DeviceType::Cpu);
}

#[test]
fn a_feature_that_it_lacks_is_refused_by_name() {
    let descriptor =
        wgpu::DeviceDescriptor { required_features: Features::SHADER_F16, ..Default::default() };
    let error = pollster::block_on(Gpu::builtin().adapter.request_device(&descriptor)).unwrap_err();
    assert!(error.to_string().contains("SHADER_F16"), "{error}");
}

#[test]
fn writes_copies_and_clears_touch_only_their_ranges_and_keep_their_order() {
    let gpu = Gpu::builtin();
    let (from, to) = (gpu.buffer(&[1u32, 2, 3, 4, 5]), gpu.buffer(&[9u32; 7]));
    gpu.queue.write_buffer(&from, 8, &30u32.to_le_bytes());
    gpu.submit(|encoder| {
        encoder.copy_buffer_to_buffer(&from, 4, &to, 8, 16);
        encoder.clear_buffer(&to, 16, Some(4));
        encoder.clear_buffer(&from, 12, None);
    });
    assert_eq!(gpu.read_buffer::<u32>(&to), [9, 9, 2, 30, 0, 5, 9]);
    assert_eq!(gpu.read_buffer::<u32>(&from), [1, 2, 30, 0, 0]);
}

#[test]
fn a_mapped_range_is_aligned_and_lands_at_its_offset() {
    let gpu = Gpu::builtin();
    let usage = BufferUsages::MAP_READ | BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 24, usage, mapped_at_creation: false };
    let buffer = gpu.device.create_buffer(&descriptor);
    let map = |mode| {
        buffer.map_async(mode, 8..16, Result::unwrap);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    };
    map(wgpu::MapMode::Write);
    buffer.get_mapped_range_mut(8..16).unwrap().copy_from_slice(&7u64.to_le_bytes());
    buffer.unmap();
    assert_eq!(gpu.read_buffer::<u64>(&buffer), [0, 7, 0]);
    map(wgpu::MapMode::Read);
    assert_eq!(bytemuck::cast_slice::<_, u64>(&buffer.get_mapped_range(8..16).unwrap()), [7]);
}

#[test]
fn timestamps_count_a_microsecond_each_in_the_order_recorded() {
    let gpu = Gpu::builtin();
    let descriptor =
        wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 4 };
    let (query_set, results) = (&gpu.device.create_query_set(&descriptor), gpu.buffer(&[0u64; 4]));
    gpu.submit(|encoder| {
        encoder.write_timestamp(query_set, 3);
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        });
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
        encoder.begin_compute_pass(&descriptor).write_timestamp(query_set, 2);
        encoder.resolve_query_set(query_set, 0..4, &results, 0);
    });
    assert_eq!(gpu.queue.get_timestamp_period(), 1.0);
    assert_eq!(gpu.read_buffer::<u64>(&results), [2000, 4000, 3000, 1000]);
}
