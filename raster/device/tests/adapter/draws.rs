//! What a draw does where drivers may differ: reads out of range, and outputs that are missing.

use wgpu::TextureFormat;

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
        descriptor.primitive.topology = wgpu::PrimitiveTopology::PointList;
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
