//! A 3D texture, written whole through dynamic offsets, then by the slice, and then loaded.

use twinpass::Gpu;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType, TextureFormat, TextureUsages};

use crate::support::{self, Draw};

const FORMAT: TextureFormat = TextureFormat::R32Uint;

const FILL: &str = "
    @group(0) @binding(0) var<uniform> slice: u32;
    @group(0) @binding(1) var fog: texture_storage_3d<r32uint, write>;
    @compute @workgroup_size(2, 2) fn fill(@builtin(local_invocation_id) id: vec3u) {
        textureStore(fog, vec3(id.xy, slice), vec4(10 * slice + 2 * id.y + id.x));
    }";

const SUM: &str = "
    @group(0) @binding(0) var fog: texture_3d<u32>;
    @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4(vec2f(vec2(i & 1, i >> 1)) * 4 - 1, 0, 1);
    }
    @fragment fn sum(@builtin(position) at: vec4f) -> @location(0) vec4u {
        let xy = vec2u(at.xy);
        return textureLoad(fog, vec3(xy, 1), 0) + textureLoad(fog, vec3(xy, 2), 0);
    }";

#[test]
fn slices_are_captured_and_replayed() {
    let gpu = Gpu::builtin();
    let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
    let volume = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: Some("volume"),
        size: wgpu::Extent3d { width: 2, height: 2, depth_or_array_layers: 3 },
        dimension: wgpu::TextureDimension::D3,
        ..support::descriptor(FORMAT, [2; 2], usage | TextureUsages::RENDER_ATTACHMENT)
    });
    let (view, total) =
        (&volume.create_view(&Default::default()), support::texture(&gpu, "", FORMAT, [2; 2]));
    let frame = gpu.capture(|| {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        fill(gpu.device(), view, &mut encoder);
        let load = wgpu::LoadOp::Clear(wgpu::Color { r: 100.0, ..wgpu::Color::BLACK });
        let (depth_slice, ops) = (Some(1), wgpu::Operations { load, ..Default::default() });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice,
                resolve_target: None,
                ops,
            })],
            ..Default::default()
        });
        gpu.queue().submit([encoder.finish()]);
        let (colour, resources) = (Some(&total), &[BindingResource::TextureView(view)]);
        Draw { label: "sum", wgsl: SUM, vertices: 3, colour, resources, depth: None }.submit(&gpu);
    });

    let words = |pass, name| {
        bytemuck::pod_collect_to_vec::<u8, u32>(&frame.output(pass, name).unwrap().bytes())
    };
    assert_eq!(words("compute", "volume"), [0, 0, 0, 0, 10, 11, 12, 13, 20, 21, 22, 23]);
    assert_eq!(frame.output("compute", "volume").unwrap().layers(), 3);
    assert_eq!(words("render", "volume layer 1"), [100; 4]);
    assert_eq!(words("sum", "colour"), [120, 121, 122, 123]);
    for gpu in support::gpus() {
        let replayed = frame.replay(&gpu).run().unwrap();
        assert_eq!(replayed.counts().differing(), 0, "{replayed}");
    }
}

/// Fills the second slice and the third.
fn fill(device: &wgpu::Device, view: &wgpu::TextureView, encoder: &mut wgpu::CommandEncoder) {
    let types = [
        BindingType::Buffer {
            ty: Default::default(),
            has_dynamic_offset: true,
            min_binding_size: None,
        },
        BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: FORMAT,
            view_dimension: wgpu::TextureViewDimension::D3,
        },
    ];
    let (label, visibility) = (None, wgpu::ShaderStages::COMPUTE);
    let entries = &[0, 1].map(|binding| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty: types[binding as usize],
        count: None,
    });
    let layout =
        &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
    let source = wgpu::ShaderSource::Wgsl(FILL.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(layout)],
            ..Default::default()
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = &device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label,
        contents: bytemuck::cast_slice(&[[1u32; 64], [2; 64]]),
        usage: wgpu::BufferUsages::UNIFORM,
    });
    let slice = wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(4) };
    let entries = &[(0, BindingResource::Buffer(slice)), (1, BindingResource::TextureView(view))]
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries });
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    for offset in [0, 256] {
        pass.set_bind_group(0, &group, &[offset]);
        pass.dispatch_workgroups(1, 1, 1);
    }
}
