//! Draws a case through wgpu.

use wgpu::{LoadOp, Operations, StoreOp, TextureAspect, TextureFormat, VertexStepMode};

use super::case::{Case, Dynamic};
use super::reader::{Picture, Reader};
use super::shader;
use crate::support::Gpu;

/// What a case leaves.
#[derive(PartialEq)]
pub struct Rendering {
    pub pictures: Vec<Picture>,
    /// The occlusion query of each draw.
    pub passed: Vec<u64>,
}

pub fn render(reader: &Reader, case: &Case) -> Rendering {
    let (gpu, samples) = (reader.gpu, case.multisample.count);
    let texture = |format: TextureFormat, sample_count| {
        gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: case.size[0],
                height: case.size[1],
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[format.remove_srgb_suffix()],
        })
    };
    let colours = case.colours.iter().map(|colour| {
        let (format, resolved) = colour.as_ref().map(|it| (it.state.format, it.resolved))?;
        Some((texture(format, samples), resolved.then(|| texture(format, 1))))
    });
    let colours: Vec<_> = colours.collect();
    let depth_stencil = case.depth_stencil.as_ref().map(|state| texture(state.format, samples));
    let passed = draw(gpu, case, &colours, depth_stencil.as_ref());

    let mut pictures = Vec::new();
    for (location, textures) in colours.iter().enumerate() {
        for texture in
            textures.iter().flat_map(|(drawn, resolved)| [drawn].into_iter().chain(resolved))
        {
            pictures.push(Picture {
                location: Some(location),
                ..reader.read(texture, TextureAspect::All)
            });
        }
    }
    for aspect in [TextureAspect::DepthOnly, TextureAspect::StencilOnly] {
        let texture =
            depth_stencil.iter().find(|it| it.format().aspect_specific_format(aspect).is_some());
        pictures.extend(texture.map(|texture| reader.read(texture, aspect)));
    }
    Rendering { pictures, passed }
}

fn pipeline(gpu: &Gpu, case: &Case) -> wgpu::RenderPipeline {
    let (module, extra) = (&gpu.module(&shader::source(case)), &case.geometry.extra);
    let layout = |array_stride, step_mode, attributes| {
        Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
    };
    let buffers = &[
        layout(
            32,
            VertexStepMode::Vertex,
            &const { wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4] }[..],
        ),
        layout(16, VertexStepMode::Instance, &const { wgpu::vertex_attr_array![2 => Float32x4] }),
        layout(extra.stride, extra.step_mode, std::slice::from_ref(&extra.attribute)),
    ];
    let targets: &Vec<_> =
        &case.colours.iter().map(|it| it.as_ref().map(|it| it.state.clone())).collect();
    let (entry_point, options) = (None, wgpu::PipelineCompilationOptions::default);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point, compilation_options: options(), buffers },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options: options(),
            targets,
        }),
        primitive: case.primitive,
        depth_stencil: case.depth_stencil.clone(),
        multisample: case.multisample,
        multiview_mask: None,
        cache: None,
    })
}

/// Each of `colours` comes with its resolve target. Gives the results of the occlusion queries.
fn draw(
    gpu: &Gpu,
    case: &Case,
    colours: &[Option<(wgpu::Texture, Option<wgpu::Texture>)>],
    depth_stencil: Option<&wgpu::Texture>,
) -> Vec<u64> {
    let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
    let views = colours
        .iter()
        .map(|it| it.as_ref().map(|(drawn, resolved)| (view(drawn), resolved.as_ref().map(view))));
    let (views, depth_view): (Vec<_>, _) = (views.collect(), depth_stencil.map(view));
    let format = depth_stencil.map(wgpu::Texture::format);
    let descriptor =
        wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Occlusion, count: 2 };
    let (queries, results) = (gpu.device.create_query_set(&descriptor), gpu.buffer(&[0u64; 2]));
    let pipeline = pipeline(gpu, case);

    gpu.submit(|encoder| {
        let passes: &[&[usize]] = if case.two_passes { &[&[0], &[1]] } else { &[&[0, 1]] };
        for draws in passes {
            let clears = draws[0] == 0;
            let colours = views.iter().zip(&case.colours).map(|(views, colour)| {
                let ((view, resolved), colour) = views.as_ref().zip(colour.as_ref())?;
                let (resolve_target, ops) = (resolved.as_ref(), operations(clears, colour.clear));
                Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: None,
                    resolve_target,
                    ops,
                })
            });
            let depth_stencil = depth_view.as_ref().zip(format).map(|(view, format)| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: format
                        .has_depth_aspect()
                        .then(|| operations(clears, case.clear_depth)),
                    stencil_ops: format
                        .has_stencil_aspect()
                        .then(|| operations(clears, case.clear_stencil)),
                }
            });
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &colours.collect::<Vec<_>>(),
                depth_stencil_attachment: depth_stencil,
                occlusion_query_set: Some(&queries),
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            draws.iter().for_each(|&index| record(gpu, case, index, &mut pass));
        }
        encoder.resolve_query_set(&queries, 0..2, &results, 0);
    });
    gpu.read_buffer(&results)
}

fn operations<T>(clears: bool, value: T) -> Operations<T> {
    Operations {
        load: if clears { LoadOp::Clear(value) } else { LoadOp::Load },
        store: StoreOp::Store,
    }
}

fn record(gpu: &Gpu, case: &Case, index: usize, pass: &mut wgpu::RenderPass) {
    let Dynamic { viewport, scissor, blend_constant, stencil_reference } = case.draws[index];
    pass.set_viewport(viewport[0], viewport[1], viewport[2], viewport[3], viewport[4], viewport[5]);
    pass.set_scissor_rect(scissor[0], scissor[1], scissor[2], scissor[3]);
    pass.set_blend_constant(blend_constant);
    pass.set_stencil_reference(stencil_reference);

    let (geometry, span) = (&case.geometry, &case.geometry.draws[index]);
    pass.set_vertex_buffer(0, gpu.buffer(&geometry.positions).slice(..));
    pass.set_vertex_buffer(1, gpu.buffer(&geometry.shifts).slice(..));
    pass.set_vertex_buffer(2, gpu.buffer(&geometry.extra_words).slice(..));
    pass.begin_occlusion_query(index as u32);
    if let Some((format, indices)) = &geometry.indices {
        let buffer = match format {
            wgpu::IndexFormat::Uint16 => {
                gpu.buffer(&indices.iter().map(|&it| it as u16).collect::<Vec<_>>())
            }
            wgpu::IndexFormat::Uint32 => gpu.buffer(indices),
        };
        pass.set_index_buffer(buffer.slice(..), *format);
        pass.draw_indexed(span.elements.clone(), span.base_vertex, span.instances.clone());
    } else {
        pass.draw(span.elements.clone(), span.instances.clone());
    }
    pass.end_occlusion_query();
}
