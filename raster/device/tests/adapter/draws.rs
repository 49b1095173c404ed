//! What a draw does where drivers may differ: reads out of range, and outputs that are missing.

use rstest::rstest;
use wgpu::{PrimitiveTopology, TextureFormat};

use crate::support::{FULL_SCREEN, Gpu};

#[test]
fn an_attribute_outside_its_buffer_is_zero() {
    const BUFFERS: &[Option<wgpu::VertexBufferLayout>] = &[Some(wgpu::VertexBufferLayout {
        array_stride: 4,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Uint16],
    })];
    let source = "
        struct Point { @builtin(position) at: vec4f, @location(0) @interpolate(flat) value: vec2u }
        @vertex fn vertex(@builtin(instance_index) x: u32, @location(0) value: vec4u) -> Point {
            return Point(vec4f(f32(x) * 0.5 - 0.75, 0.0, 0.5, 1.0), value.xw);
        }
        @fragment fn fragment(point: Point) -> @location(0) vec2u { return point.value; }";
    let gpu = Gpu::builtin();
    let target = gpu.texture([4, 1], TextureFormat::Rg32Uint);
    let pipeline = gpu.render_pipeline(source, target.format(), |descriptor| {
        descriptor.vertex.buffers = BUFFERS;
        descriptor.primitive.topology = PrimitiveTopology::PointList;
    });
    gpu.render(&target, Default::default(), |pass| {
        pass.set_pipeline(&pipeline);
        // The second value ends the binding, half way through a word.
        pass.set_vertex_buffer(0, gpu.buffer(&[5u32, 6, 7, 8]).slice(..6));
        pass.set_index_buffer(
            gpu.buffer(&[0u32, 1, 2, 1 << 30]).slice(..),
            wgpu::IndexFormat::Uint32,
        );
        (0..4).for_each(|point| pass.draw_indexed(point..point + 1, 0, point..point + 1));
    });
    assert_eq!(gpu.read_texture::<[u32; 2]>(&target), [[5, 1], [6, 1], [0, 1], [0, 1]]);
}

/// Draws every triple of awkward corners, and gives the count of pixels that any of them reaches.
fn reached(topology: PrimitiveTopology, [x, y, width, height]: [f32; 4]) -> usize {
    let (huge, nan, infinity) = (f32::MAX, f32::NAN, f32::INFINITY);
    let corners = [
        [0.0; 4],
        [-0.5, -0.5, 0.5, 1.0],
        [0.5, 0.5, 0.5, 1.0],
        [1e30, -1e30, 0.5, 1.0],
        [-huge, huge, 0.5, 1.0],
        [huge; 4],
        [1.0, 1.0, 0.0, 1e-40],
        [0.5, -0.5, -0.5, -1.0],
        [nan, 0.0, 0.5, 1.0],
        [0.0, 0.0, 0.5, nan],
        [0.0, -infinity, 0.5, 1.0],
        [0.0, 0.0, infinity, infinity],
    ];
    let source = "
        @group(0) @binding(0) var<storage> corners: array<vec4f, 12>;
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
            return corners[index / 3 / vec3(1u, 12, 144)[index % 3] % 12];
        }
        @fragment fn fragment() -> @location(0) u32 { return 1; }";
    let gpu = Gpu::builtin();
    let target = gpu.texture([150, 70], TextureFormat::R32Uint);
    let pipeline =
        gpu.render_pipeline(source, target.format(), |it| it.primitive.topology = topology);
    let corners = gpu.buffer(&corners);
    let group = gpu.group(&pipeline.get_bind_group_layout(0), &[corners.as_entire_binding()]);
    gpu.render(&target, Default::default(), |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_viewport(x, y, width, height, 0.0, 1.0);
        pass.draw(0..3 * 12 * 12 * 12, 0..1);
    });
    gpu.read_texture::<u32>(&target).iter().filter(|&&it| it != 0).count()
}

#[rstest]
fn no_vertex_draws_beyond_its_viewport_or_into_an_empty_one(
    #[values(
        PrimitiveTopology::PointList,
        PrimitiveTopology::LineStrip,
        PrimitiveTopology::TriangleList
    )]
    topology: PrimitiveTopology,
) {
    assert!((1..=21 * 11).contains(&reached(topology, [120.0, 55.0, 21.0, 11.0])));
    for [width, height] in [[0.0, 0.0], [0.0, 40.0], [40.0, 0.0], [1e-30, 1e-30]] {
        assert_eq!(reached(topology, [10.0, 10.0, width, height]), 0, "{width} by {height}");
    }
}

/// wgpu lets a blend ask for an alpha that the shader doesn't give.
#[test]
fn a_missing_alpha_is_one() {
    const TARGETS: &[Option<wgpu::ColorTargetState>] = &[Some(wgpu::ColorTargetState {
        format: TextureFormat::R32Float,
        blend: Some(wgpu::BlendState::ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::ALL,
    })];
    let source =
        format!("{FULL_SCREEN} @fragment fn fragment() -> @location(0) f32 {{ return 3; }}");
    let gpu = Gpu::builtin();
    let target = gpu.texture([1, 1], TextureFormat::R32Float);
    let pipeline = gpu.render_pipeline(&source, target.format(), |descriptor| {
        descriptor.fragment.as_mut().unwrap().targets = TARGETS;
    });
    gpu.render(&target, Default::default(), |pass| {
        pass.set_pipeline(&pipeline);
        pass.draw(0..3, 0..1);
    });
    assert_eq!(gpu.read_texture::<f32>(&target), [3.0]);
}
