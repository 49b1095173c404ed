//! Render passes as they are recorded and replayed: state, indirect draws, bundles and queries.

use rstest::rstest;
use wgpu::TextureFormat::{R32Uint, Rgba8Unorm};
use wgpu::{BindingResource, IndexFormat};

use crate::support::{FULL_SCREEN, Gpu};

/// Draws a point in the column that its vertex names, of 8, and writes 1 + its instance there.
const POINTS: &str = "
    struct Point { @builtin(position) position: vec4f, @location(0) @interpolate(flat) value: u32 }
    @vertex fn vertex(@location(0) column: u32, @builtin(instance_index) instance: u32) -> Point {
        return Point(vec4f((f32(column) + 0.5) / 4.0 - 1.0, 0.0, 0.5, 1.0), instance + 1u);
    }
    @fragment fn fragment(point: Point) -> @location(0) u32 { return point.value; }";

fn points(gpu: &Gpu) -> wgpu::RenderPipeline {
    const COLUMNS: &[Option<wgpu::VertexBufferLayout>] = &[Some(wgpu::VertexBufferLayout {
        array_stride: 4,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Uint32],
    })];
    gpu.render_pipeline(POINTS, R32Uint, |pipeline| {
        pipeline.vertex.buffers = COLUMNS;
        pipeline.primitive.topology = wgpu::PrimitiveTopology::PointList;
    })
}

/// The row that `record` draws, where vertex n lies in column n and index n is 7 − n.
fn row(gpu: &Gpu, record: impl FnOnce(&mut wgpu::RenderPass)) -> Vec<u32> {
    let target = gpu.texture([8, 1], R32Uint);
    let vertices = gpu.buffer(&[99u32, 0, 1, 2, 3, 4, 5, 6, 7]);
    let indices = gpu.buffer(&[99u16, 7, 6, 5, 4, 3, 2, 1, 0, 99]);
    gpu.render(&target, Default::default(), |pass| {
        pass.set_pipeline(&points(gpu));
        pass.set_vertex_buffer(0, vertices.slice(4..));
        pass.set_index_buffer(indices.slice(2..18), IndexFormat::Uint16);
        record(pass);
    });
    gpu.read_texture(&target)
}

#[test]
fn a_triangle_covers_the_pixels_on_its_side_of_the_diagonal() {
    let gpu = Gpu::builtin();
    let source = "
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
            return vec4f(array(vec2f(-1, -1), vec2f(1, -1), vec2f(-1, 1))[index], 0, 1);
        }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(1, 0.5, 0, 1); }";
    let target = gpu.texture([16, 16], Rgba8Unorm);
    gpu.render(&target, Default::default(), |pass| {
        pass.set_pipeline(&gpu.render_pipeline(source, Rgba8Unorm, |_| {}));
        pass.draw(0..3, 0..1);
    });
    let expected = (0..256).map(|n| if n % 16 < n / 16 { [255, 128, 0, 255] } else { [0; 4] });
    assert_eq!(gpu.read_texture::<[u8; 4]>(&target), Vec::from_iter(expected));
}

#[test]
fn a_textured_draw_filters_what_was_uploaded() {
    let gpu = Gpu::builtin();
    let fragment = "
        @group(0) @binding(0) var picture: texture_2d<f32>;
        @group(0) @binding(1) var linear: sampler;
        @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
            return textureSample(picture, linear, at.xy / vec2f(4, 1));
        }";
    let (picture, target) = (gpu.texture([2, 1], Rgba8Unorm), gpu.texture([4, 1], Rgba8Unorm));
    let texels = [0, 200, 8, 255, 100, 0, 8, 255];
    gpu.queue.write_texture(picture.as_image_copy(), &texels, Default::default(), picture.size());
    let linear =
        wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Linear, ..Default::default() };
    let (view, sampler) =
        (picture.create_view(&Default::default()), gpu.device.create_sampler(&linear));
    let pipeline = gpu.render_pipeline(&[FULL_SCREEN, fragment].concat(), Rgba8Unorm, |_| {});
    let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(&sampler)];
    gpu.render(&target, Default::default(), |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &gpu.group(&pipeline.get_bind_group_layout(0), &resources), &[]);
        pass.draw(0..3, 0..1);
    });
    let expected = [[0, 200, 8, 255], [25, 150, 8, 255], [75, 50, 8, 255], [100, 0, 8, 255]];
    assert_eq!(gpu.read_texture::<[u8; 4]>(&target), expected);
}

#[test]
fn each_draw_keeps_the_state_that_it_was_recorded_with() {
    let gpu = Gpu::builtin();
    let drawn = row(&gpu, |pass| {
        pass.draw(0..1, 0..1);
        pass.draw_indexed(0..2, -1, 1..2);
        pass.set_scissor_rect(2, 0, 2, 1);
        pass.draw(0..8, 2..3);
        pass.set_scissor_rect(0, 0, 8, 1);
        pass.set_vertex_buffer(0, gpu.buffer(&[7u32]).slice(..));
        pass.draw(0..1, 3..4);
    });
    assert_eq!(drawn, [1, 0, 3, 3, 0, 2, 2, 4]);
}

#[rstest]
#[case::plain(false, &[2, 1, 3, 4], [0, 0, 0, 5, 5, 0, 0, 0])]
#[case::several(false, &[1, 1, 0, 0, 2, 3, 6, 0], [1, 0, 0, 0, 0, 0, 3, 3])]
#[case::indexed(true, &[2, 1, 1, -2, 6], [0, 0, 0, 7, 7, 0, 0, 0])]
#[case::past_the_vertices_so_wgpu_skips_it(false, &[9, 1, 0, 0], [0; 8])]
#[case::past_the_indices_so_wgpu_skips_it(true, &[2, 1, 7, 0, 0], [0; 8])]
fn indirect_draws_read_their_arguments(
    #[case] indexed: bool,
    #[case] words: &[i32],
    #[case] expected: [u32; 8],
) {
    let gpu = Gpu::builtin();
    let arguments = gpu.buffer(&[&[99], words].concat());
    let drawn = row(&gpu, |pass| match indexed {
        true => pass.multi_draw_indexed_indirect(&arguments, 4, words.len() as u32 / 5),
        false => pass.multi_draw_indirect(&arguments, 4, words.len() as u32 / 4),
    });
    assert_eq!(drawn, expected);
}

#[test]
fn a_bundle_draws_among_the_passes_own_draws() {
    let gpu = Gpu::builtin();
    let (pipeline, vertices) = (points(&gpu), gpu.buffer(&[1u32, 6]));
    let mut bundle =
        gpu.device.create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
            color_formats: &[Some(R32Uint)],
            sample_count: 1,
            ..Default::default()
        });
    bundle.set_pipeline(&pipeline);
    bundle.set_vertex_buffer(0, vertices.slice(..));
    bundle.draw(0..2, 1..2);
    let bundle = bundle.finish(&Default::default());
    let drawn = row(&gpu, |pass| {
        pass.draw(0..3, 0..1);
        pass.execute_bundles([&bundle]);
    });
    assert_eq!(drawn, [1, 2, 1, 0, 0, 0, 2, 0]);
}

#[test]
fn an_occlusion_query_counts_the_samples_of_its_own_draws() {
    let gpu = Gpu::builtin();
    let descriptor =
        wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Occlusion, count: 3 };
    let (queries, results) = (gpu.device.create_query_set(&descriptor), gpu.buffer(&[9u64; 3]));
    let twice = gpu.buffer(&[1u32, 1, 0, 0, 2, 1, 0, 0]);
    let rest =
        wgpu::RenderPassDescriptor { occlusion_query_set: Some(&queries), ..Default::default() };
    gpu.render(&gpu.texture([8, 1], R32Uint), rest, |pass| {
        pass.set_pipeline(&points(&gpu));
        pass.set_vertex_buffer(0, gpu.buffer(&[0u32, 1, 2, 3, 99]).slice(..));
        pass.multi_draw_indirect(&twice, 0, 2);
        pass.begin_occlusion_query(2);
        pass.draw(0..5, 0..1);
        pass.multi_draw_indirect(&twice, 0, 2);
        pass.end_occlusion_query();
        pass.begin_occlusion_query(0);
        pass.end_occlusion_query();
        pass.draw(0..4, 0..1);
        pass.begin_occlusion_query(1);
        pass.draw(0..1, 0..2);
        pass.end_occlusion_query();
    });
    gpu.submit(|encoder| encoder.resolve_query_set(&queries, 0..3, &results, 0));
    assert_eq!(gpu.read_buffer::<u64>(&results), [0, 2, 7]);
}

#[test]
fn a_texture_can_be_cleared_outside_a_pass() {
    let gpu = Gpu::builtin();
    let (target, ones) = (gpu.texture([2, 1], R32Uint), [1; 8]);
    gpu.queue.write_texture(target.as_image_copy(), &ones, Default::default(), target.size());
    gpu.submit(|encoder| encoder.clear_texture(&target, &Default::default()));
    assert_eq!(gpu.read_texture::<u32>(&target), [0, 0]);
}
