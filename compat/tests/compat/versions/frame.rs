//! One frame that crosses most of the adapter, written against whichever wgpu is `super::api`.

use api::util::{BufferInitDescriptor, DeviceExt};
use api::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use super::api;

const SIDE: u32 = 64;
const COLOUR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth24PlusStencil8;

/// The texels of frame.wgsl.
pub fn draw(instance: &api::Instance, constants: &[(&str, f64)]) -> Vec<u8> {
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let (place, shade) = pipelines(&device, constants);

    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let corners = buffer(&[0; 24 * 16], BufferUsages::STORAGE | BufferUsages::VERTEX);
    let arguments = buffer(&[0; 16], BufferUsages::STORAGE | BufferUsages::INDIRECT);
    let workgroups = buffer(&[2u32, 1, 1].map(u32::to_le_bytes).concat(), BufferUsages::INDIRECT);
    let texels =
        buffer(&[0; (SIDE * SIDE * 8) as usize], BufferUsages::COPY_DST | BufferUsages::MAP_READ);

    let picture = texture(&device, TextureFormat::Bgra8UnormSrgb, 1, TextureUsages::COPY_DST);
    let stripes = Vec::from_iter((0..SIDE * SIDE * 4).map(|n| (n * 7 % 251) as u8));
    let rows = |bytes| api::TexelCopyBufferLayout {
        bytes_per_row: Some(SIDE * bytes),
        ..Default::default()
    };
    queue.write_texture(picture.as_image_copy(), &stripes, rows(4), picture.size());
    let sampler = device.create_sampler(&api::SamplerDescriptor {
        address_mode_u: api::AddressMode::Repeat,
        address_mode_v: api::AddressMode::MirrorRepeat,
        min_filter: api::FilterMode::Linear,
        lod_max_clamp: f32::INFINITY,
        ..Default::default()
    });
    let group = |layout, [first, second]: [BindingResource; 2]| {
        let entries = &[(0, first), (1, second)]
            .map(|(binding, resource)| api::BindGroupEntry { binding, resource });
        device.create_bind_group(&api::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries,
        })
    };
    let view = |texture: &api::Texture| texture.create_view(&Default::default());
    let mut encoder = device.create_command_encoder(&Default::default());

    let mut pass = encoder.begin_compute_pass(&Default::default());
    let resources = [corners.as_entire_binding(), arguments.as_entire_binding()];
    pass.set_pipeline(&place);
    pass.set_bind_group(0, &group(place.get_bind_group_layout(0), resources), &[]);
    pass.dispatch_workgroups_indirect(&workgroups, 0);
    drop(pass);

    let attachment = TextureUsages::RENDER_ATTACHMENT;
    let resolved = texture(&device, COLOUR, 1, attachment | TextureUsages::COPY_SRC);
    let mut pass = encoder.begin_render_pass(&api::RenderPassDescriptor {
        color_attachments: &[Some(api::RenderPassColorAttachment {
            view: &view(&texture(&device, COLOUR, 4, attachment)),
            depth_slice: None,
            resolve_target: Some(&view(&resolved)),
            ops: api::Operations {
                load: api::LoadOp::Clear(api::Color::BLUE),
                ..Default::default()
            },
        })],
        depth_stencil_attachment: Some(api::RenderPassDepthStencilAttachment {
            view: &view(&texture(&device, DEPTH, 4, attachment)),
            depth_ops: Some(Default::default()),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    let resources =
        [BindingResource::TextureView(&view(&picture)), BindingResource::Sampler(&sampler)];
    pass.set_pipeline(&shade);
    pass.set_bind_group(0, &group(shade.get_bind_group_layout(0), resources), &[]);
    pass.set_vertex_buffer(0, corners.slice(..));
    pass.draw_indirect(&arguments, 0);
    drop(pass);

    let destination = api::TexelCopyBufferInfo { buffer: &texels, layout: rows(8) };
    encoder.copy_texture_to_buffer(resolved.as_image_copy(), destination, resolved.size());
    encoder.map_buffer_on_submit(&texels, api::MapMode::Read, .., Result::unwrap);
    queue.submit([encoder.finish()]);
    device.poll(api::PollType::wait_indefinitely()).unwrap();
    texels.get_mapped_range(..).unwrap().to_vec()
}

fn texture(
    device: &api::Device,
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> api::Texture {
    device.create_texture(&texture_descriptor! {
        label: None,
        size: api::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: api::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    })
}

fn pipelines(
    device: &api::Device,
    constants: &[(&str, f64)],
) -> (api::ComputePipeline, api::RenderPipeline) {
    let source = api::ShaderSource::Wgsl(include_str!("frame.wgsl").into());
    let module = &device.create_shader_module(api::ShaderModuleDescriptor { label: None, source });
    let options = || api::PipelineCompilationOptions { constants, ..Default::default() };
    let place = device.create_compute_pipeline(&api::ComputePipelineDescriptor {
        label: Some("place"),
        layout: None,
        module,
        entry_point: None,
        compilation_options: options(),
        cache: None,
    });
    let buffers = &[Some(api::VertexBufferLayout {
        array_stride: 16,
        step_mode: api::VertexStepMode::Vertex,
        attributes: &api::vertex_attr_array![0 => Float32x4],
    })];
    let targets = &[Some(api::ColorTargetState {
        blend: Some(api::BlendState::ALPHA_BLENDING),
        ..COLOUR.into()
    })];
    let shade = device.create_render_pipeline(&api::RenderPipelineDescriptor {
        label: Some("shade"),
        layout: None,
        vertex: api::VertexState {
            module,
            entry_point: None,
            compilation_options: options(),
            buffers,
        },
        fragment: Some(api::FragmentState {
            module,
            entry_point: None,
            compilation_options: options(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: Some(api::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(api::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: api::MultisampleState { count: 4, ..Default::default() },
        multiview_mask: None,
        cache: None,
    });
    (place, shade)
}
