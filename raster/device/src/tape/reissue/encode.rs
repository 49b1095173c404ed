//! A frozen pass's commands, in wgpu's own terms. Indirect ones become direct.

use twinpass_raster::{Rect, Viewport};

use super::Reissue;
use super::programs::{Programs, Stage};
use super::resources::Resources;
use crate::command::{Attachments, ComputePass, Draw, DrawArguments, Operations, RenderPass};
use crate::draw::Dynamic;
use crate::pinned;
use crate::pipeline::RenderPipeline;
use crate::tape::work::Call;
use crate::texel::Aspect;

pub(super) fn render(
    frozen: &RenderPass,
    resources: &Resources,
    how: &Reissue,
    encoder: &mut wgpu::CommandEncoder,
) -> Result<(), String> {
    let mut pass = begin(&frozen.label, &frozen.attachments, resources, encoder);
    let mut programs = Programs::new(resources, how);
    for run in frozen.draws.chunk_by(|a, b| Call::from(a).identity() == Call::from(b).identity()) {
        let call = Call::from(&run[0]);
        let (pipeline, groups) = programs.prepare(call, &|layout, stages| {
            link(&run[0].pipeline, resources, how.pinned, layout, stages)
        })?;
        pass.set_pipeline(&pipeline);
        (0..).zip(&groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        if !call.immediates().is_empty() {
            pass.set_immediates(0, call.immediates());
        }
        run.iter().for_each(|recorded| draw(recorded, resources, &mut pass));
    }
    Ok(())
}

pub(super) fn compute(
    frozen: &ComputePass,
    resources: &Resources,
    how: &Reissue,
    encoder: &mut wgpu::CommandEncoder,
) -> Result<(), String> {
    let label = Some(frozen.label.as_str());
    let mut pass =
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
    let mut programs = Programs::new(resources, how);
    for dispatch in &frozen.dispatches {
        let call = Call::from(dispatch);
        let (pipeline, groups) = programs.prepare(call, &|layout, stages| {
            resources.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&dispatch.pipeline.label),
                layout: Some(layout),
                module: &stages[0].module,
                entry_point: Some(stages[0].entry_point),
                compilation_options: stages[0].options(),
                cache: None,
            })
        })?;
        pass.set_pipeline(&pipeline);
        (0..).zip(&groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        if !call.immediates().is_empty() {
            pass.set_immediates(0, call.immediates());
        }
        let [x, y, z] = dispatch.read_workgroups();
        pass.dispatch_workgroups(x, y, z);
    }
    Ok(())
}

fn begin<'a>(
    label: &str,
    attachments: &Attachments,
    resources: &Resources,
    encoder: &'a mut wgpu::CommandEncoder,
) -> wgpu::RenderPass<'a> {
    let colours = attachments.colours.iter().map(|colour| {
        let colour = colour.as_ref()?;
        let resolve = colour.resolve.as_ref().map(|view| resources.attachment(view));
        Some((resources.attachment(&colour.view), resolve, operations(colour.operations)))
    });
    let colours: Vec<_> = colours.collect();
    let colours = colours.iter().map(|colour| {
        let (view, resolve, ops) = colour.as_ref()?;
        let resolve_target = resolve.as_ref();
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops: *ops })
    });
    let both = attachments.depth_stencil.as_ref().map(|it| (it, resources.attachment(&it.view)));
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &colours.collect::<Vec<_>>(),
        depth_stencil_attachment: both.as_ref().map(|(both, view)| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: both.view.format(Aspect::Depth).map(|_| operations(both.depth)),
                stencil_ops: both.view.format(Aspect::Stencil).map(|_| operations(both.stencil)),
            }
        }),
        ..Default::default()
    })
}

fn operations<T>(frozen: Operations<T>) -> wgpu::Operations<T> {
    let load = frozen.clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
    wgpu::Operations { load, store: wgpu::StoreOp::Store }
}

fn draw(recorded: &Draw, resources: &Resources, pass: &mut wgpu::RenderPass) {
    let mut all = recorded.read_arguments();
    all.retain(|arguments| arguments.count > 0 && arguments.instances > 0);
    if all.is_empty() {
        return;
    }
    let Dynamic { viewport, scissor, blend_constant, stencil_reference } = recorded.dynamic;
    let Viewport { origin: [x, y], size: [width, height], depth: [near, far] } = viewport;
    pass.set_viewport(x, y, width, height, near, far);
    let Rect { start: [left, top], end: [right, bottom] } = scissor;
    pass.set_scissor_rect(left, top, right - left, bottom - top);
    let [r, g, b, a] = blend_constant.map(f64::from);
    pass.set_blend_constant(wgpu::Color { r, g, b, a });
    pass.set_stencil_reference(stencil_reference);
    for (slot, slice) in recorded.vertex_slices() {
        pass.set_vertex_buffer(slot as u32, resources.slice(slice));
    }
    if let Some((slice, format)) = &recorded.indices {
        pass.set_index_buffer(resources.slice(slice), *format);
    }
    for DrawArguments { first, count, base_vertex, first_instance, instances } in all {
        let [elements, instances] = [[first, count], [first_instance, instances]]
            .map(|[first, count]| first..first.saturating_add(count));
        match recorded.indices {
            Some(_) => pass.draw_indexed(elements, base_vertex, instances),
            None => pass.draw(elements, instances),
        }
    }
}

fn link(
    RenderPipeline { label, state, .. }: &RenderPipeline,
    resources: &Resources,
    is_pinned: bool,
    layout: &wgpu::PipelineLayout,
    stages: &[Stage],
) -> wgpu::RenderPipeline {
    let buffers = state.vertex_buffers.iter().map(|slot| {
        slot.as_ref().map(|buffer| wgpu::VertexBufferLayout {
            array_stride: buffer.stride,
            step_mode: buffer.step_mode,
            attributes: &buffer.attributes,
        })
    });
    let buffers: Vec<_> = buffers.collect();
    let descriptor = wgpu::RenderPipelineDescriptor {
        label: Some(label),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module: &stages[0].module,
            entry_point: Some(stages[0].entry_point),
            compilation_options: stages[0].options(),
            buffers: &buffers,
        },
        fragment: stages.get(1).map(|stage| wgpu::FragmentState {
            module: &stage.module,
            entry_point: Some(stage.entry_point),
            compilation_options: stage.options(),
            targets: &state.colours,
        }),
        primitive: state.primitive,
        depth_stencil: (state.depth_stencil.clone())
            .map(|it| wgpu::DepthStencilState { format: resources.format(it.format), ..it }),
        multisample: state.multisample,
        multiview_mask: None,
        cache: None,
    };
    match is_pinned {
        true => pinned::render_pipeline(resources.device, descriptor),
        false => resources.device.create_render_pipeline(&descriptor),
    }
}
