//! A drawing pass of one frame: its draw calls, each with all the state that it needs.

use std::borrow::Cow;
use std::ops::Range;

use twinpass_frame::constants::SCREEN_TRIANGLE;
use twinpass_frame::passes::{Depth, Geometry, Pass};
use twinpass_frame::uniforms::Light;
use twinpass_frame::{Area, Draw, Frame, Sight};
use wgpu::DynamicOffset;

use crate::Error;
use crate::assets::MeshBuffers;
use crate::attachments::Attachments;
use crate::context::Uniforms;
use crate::interface::Binding;
use crate::pipelines::{Pipelines, Variant};
use crate::renderer::Preparation;

pub(crate) struct Draws {
    pass: &'static Pass,
    group: wgpu::BindGroup,
    corners: wgpu::Buffer,
    calls: Vec<Call>,
}

struct Call {
    pipeline: wgpu::RenderPipeline,
    place: Place,
    /// If none, it draws the triangle that covers the viewport.
    instances: Option<Instances>,
}

/// Where a call draws, and from which view.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    viewport: Area,
    scissor: Area,
    view: DynamicOffset,
    light: Option<DynamicOffset>,
}

struct Instances {
    mesh: MeshBuffers,
    material: wgpu::BindGroup,
    deform: wgpu::BindGroup,
    indices: u32,
    objects: Range<u32>,
}

impl Draws {
    pub fn prepare(from: &mut Preparation, pipelines: &mut Pipelines) -> Result<Self, Error> {
        const LIGHTS: &str = "the size in bytes of the frame's lights";
        let &mut Preparation { context, attachments, frame, .. } = from;
        let pass = pipelines.pass;
        let views: Vec<_> = sights(frame, pass).iter().map(|(sight, _)| sight.view).collect();
        let views = context.uniforms("the size in bytes of the frame's views", &views)?;
        let lights_if = |are_read: bool| -> Vec<Light> {
            let panes = frame.panes.iter().filter(|_| are_read);
            panes.flat_map(|it| &it.lamps).map(|it| it.light).collect()
        };
        let each_light = context.uniforms(LIGHTS, &lights_if(pass.geometry == Geometry::Lights))?;
        let all_lights = context.storage(LIGHTS, &lights_if(pass.lights_meshes()))?;

        pipelines.draw_into(pass.colours.iter().map(|&it| attachments.format(it)).collect());
        let calls = calls(from, pipelines, &views, &each_light)?;
        let (slides, slide_sampler) = from.assets.slides(context, frame.slides.as_ref())?;
        let upload = |entries: &[[f32; 4]]| context.storage("a table's size in bytes", entries);
        let table = match frame.table(pass) {
            Some(table) => from.assets.tables.get(table, || upload(&table.0))?.clone(),
            None => upload(&[])?,
        };
        let (baked, baked_sampler) = from.assets.baked(context, frame.effects.baked.as_ref())?;
        let group = pipelines.group_layout.bind(&context.device, |binding| match binding {
            Binding::Input(input) => attachments.input(frame, pass, input),
            // With no source written, the first is idle and its single texel stands in.
            Binding::Source(it) => {
                attachments.input(frame, pass, frame.source(pass, it).unwrap_or(it.from[0]))
            }
            Binding::Objects => from.objects.as_entire_binding(),
            Binding::Light => each_light.resource(),
            Binding::Lights => all_lights.as_entire_binding(),
            Binding::Table => table.as_entire_binding(),
            Binding::Slides => wgpu::BindingResource::TextureView(&slides),
            Binding::Baked(part) => wgpu::BindingResource::TextureView(&baked[part as usize]),
            Binding::BakedSampler => baked_sampler.resource(),
            Binding::SlideSampler => slide_sampler.resource(),
            _ => views.resource(),
        });
        let corners =
            context.buffer("a triangle's size", wgpu::BufferUsages::VERTEX, &SCREEN_TRIANGLE)?;
        Ok(Self { pass, group, corners, calls })
    }

    pub fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        attachments: &Attachments,
        target: &wgpu::TextureView,
    ) {
        let mut recorder = begin(self.pass, encoder, attachments, target);
        let mut last: Option<&Call> = None;
        for call @ Call { pipeline, place, instances } in &self.calls {
            if last.is_none_or(|it| it.pipeline != *pipeline) {
                recorder.set_pipeline(pipeline);
            }
            if last.is_none_or(|it| it.place != *place) {
                place.set(&mut recorder, &self.group);
            }
            match instances {
                Some(it) => it.draw(&mut recorder, last.and_then(|it| it.instances.as_ref())),
                None => {
                    if last.is_none() {
                        recorder.set_vertex_buffer(0, self.corners.slice(..));
                    }
                    recorder.draw(0..3, 0..1);
                }
            }
            last = Some(call);
        }
    }
}

impl Place {
    fn set(self, recorder: &mut wgpu::RenderPass, group: &wgpu::BindGroup) {
        let [[x, y], [width, height]] =
            [self.viewport.origin, self.viewport.size].map(|pair| pair.map(|it| it as f32));
        recorder.set_viewport(x, y, width, height, 0.0, 1.0);
        let Area { origin: [x, y], size: [width, height] } = self.scissor;
        recorder.set_scissor_rect(x, y, width, height);
        match self.light {
            Some(light) => recorder.set_bind_group(0, group, &[self.view, light]),
            None => recorder.set_bind_group(0, group, &[self.view]),
        }
    }
}

impl Instances {
    fn new(from: &mut Preparation, draw: &Draw) -> Result<Self, Error> {
        let Preparation { context, assets, frame, .. } = from;
        let (objects, count) = (draw.objects.clone(), frame.objects.len());
        Error::require(objects.end as usize <= count, || {
            format!("a draw's instances are {objects:?}, but there are only {count} objects")
        })?;
        Ok(Self {
            mesh: assets.mesh(context, &draw.mesh)?,
            material: assets.material(context, &draw.material)?,
            deform: assets.deform(context, &draw.deform)?,
            indices: draw.mesh.indices.len() as u32,
            objects,
        })
    }

    /// Sets only what differs from the `last` that were drawn.
    fn draw(&self, recorder: &mut wgpu::RenderPass, last: Option<&Self>) {
        if last.is_none_or(|it| it.material != self.material) {
            recorder.set_bind_group(1, &self.material, &[]);
        }
        if last.is_none_or(|it| it.deform != self.deform) {
            recorder.set_bind_group(2, &self.deform, &[]);
        }
        if last.is_none_or(|it| it.mesh != self.mesh) {
            recorder.set_vertex_buffer(0, self.mesh.positions.slice(..));
            recorder.set_vertex_buffer(1, self.mesh.attributes.slice(..));
            recorder.set_index_buffer(self.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        }
        recorder.draw_indexed(0..self.indices, 0, self.objects.clone());
    }
}

/// The calls of a pass, but for those that can draw nothing.
fn calls(
    from: &mut Preparation,
    pipelines: &mut Pipelines,
    views: &Uniforms,
    lights: &Uniforms,
) -> Result<Vec<Call>, Error> {
    let (context, frame, pass) = (from.context, from.frame, pipelines.pass);
    let size =
        pass.outputs().find(|_| pass.samples() == 1).map_or(frame.size, |it| frame.size_of(it));
    let (whole, mut calls) = (Area { origin: [0; 2], size }, Vec::new());
    let mut add = |place: Place, mut variant: Variant, instances| {
        variant.baked = frame.effects.baked.is_some() && pass.shows_baked_light();
        if is_visible(place.viewport, whole)? && is_visible(place.scissor, whole)? {
            calls.push(Call { pipeline: pipelines.render(context, variant), place, instances });
        }
        Ok(())
    };
    let mut light_offsets = (0..).map(|index| lights.offset(index));
    for (index, (sight, draws)) in sights(frame, pass).into_iter().enumerate() {
        let viewport = match pass.geometry {
            Geometry::Panes => frame.area(pass, index),
            _ => sight.area,
        };
        let place = Place { viewport, scissor: viewport, view: views.offset(index), light: None };
        let is_lit = pass.geometry == Geometry::Lights || pass.lights_meshes();
        let lamps = if is_lit { &*frame.panes[index].lamps } else { &[] };
        match pass.geometry {
            Geometry::Panes | Geometry::Screen => add(place, Variant::default(), None)?,
            Geometry::Lights => {
                for (number, lamp) in lamps.iter().enumerate() {
                    let place =
                        Place { scissor: lamp.scissor, light: light_offsets.next(), ..place };
                    add(place, Variant::of_lamp(pass, lamp, number), None)?;
                }
            }
            _ => {
                for draw in draws.iter().filter(|it| it.triangles() > 0) {
                    let instances = Instances::new(from, draw)?;
                    add(place, Variant::of_draw(pass, draw, lamps), Some(instances))?;
                }
            }
        }
    }
    Ok(calls)
}

/// Each place that `pass` looks from, with the meshes that it draws there.
fn sights<'a>(frame: &'a Frame, pass: &Pass) -> Vec<(Cow<'a, Sight>, &'a [Draw])> {
    let panes = frame.panes.iter().map(|it| (Cow::Borrowed(&it.sight), &[][..]));
    match pass.geometry {
        Geometry::Lights | Geometry::Panes => panes.collect(),
        Geometry::Screen => {
            panes.chain(frame.margins().into_iter().map(|it| (Cow::Owned(it), &[][..]))).collect()
        }
        _ => frame.draws(pass).into_iter().map(|(it, draws)| (Cow::Borrowed(it), draws)).collect(),
    }
}

/// Whether `area` has a pixel. If it has, they must all lie in `whole`.
fn is_visible(area: Area, whole: Area) -> Result<bool, Error> {
    let fits = |axis: usize| area.origin[axis].saturating_add(area.size[axis]) <= whole.size[axis];
    Error::require(area.pixels() == 0 || fits(0) && fits(1), || {
        let (Area { origin: [x, y], size: [width, height] }, [right, bottom]) = (area, whole.size);
        format!(
            "an area of {width}x{height} at ({x}, {y}) overhangs its target of {right}x{bottom}"
        )
    })?;
    Ok(area.pixels() > 0)
}

fn begin<'a>(
    pass: &Pass,
    encoder: &'a mut wgpu::CommandEncoder,
    attachments: &Attachments,
    target: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let colour = |&attachment| {
        Some(wgpu::RenderPassColorAttachment {
            view: attachments.view(attachment).unwrap_or(target),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations::default(),
        })
    };
    let clears = matches!(pass.depth, Depth::Write(_));
    let load = if clears { wgpu::LoadOp::Clear(0.0) } else { wgpu::LoadOp::Load };
    let depth = pass.depth.attachment().and_then(|depth| attachments.view(depth));
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(pass.name),
        color_attachments: &pass.colours.iter().map(colour).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
