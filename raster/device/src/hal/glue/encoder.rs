//! Records commands.

use std::ops::Range;
use std::sync::Arc;

use twinpass_raster::{Rect, Viewport};

use super::{Api, Buffer, Made, Nothing, Object, VertexBinding};
use super::{hal, not_offered, nothing_to_do, plain, refuse, slice, wgt};
use crate::bindings::Group;
use crate::buffer::{Query, QuerySet};
use crate::command::{
    Arguments, Attachments, Colour, Command, DepthStencil, DrawArguments, Operations, Transfer,
};
use crate::pipeline::{ComputePipeline, RenderPipeline};
use crate::recorder::Recorder;
use crate::texel::{Aspect, Corner, Texture, View};

type Queries = Object<QuerySet>;

impl hal::CommandEncoder for Object<Recorder> {
    type A = Api;

    unsafe fn begin_encoding(&mut self, _: hal::Label) -> Made<()> {
        Ok(())
    }

    unsafe fn discard_encoding(&mut self) {
        self.0.finish();
    }

    unsafe fn end_encoding(&mut self) -> Made<Object<Vec<Command>>> {
        Ok(Object(self.0.finish()))
    }

    unsafe fn reset_all<I>(&mut self, _: I) {}

    unsafe fn transition_buffers<'a, T>(&mut self, _: T)
    where
        T: Iterator<Item = hal::BufferBarrier<'a, Buffer>>,
    {
    }

    unsafe fn transition_textures<'a, T>(&mut self, _: T)
    where
        T: Iterator<Item = hal::TextureBarrier<'a, Object<Texture>>>,
    {
    }

    unsafe fn clear_buffer(&mut self, buffer: &Buffer, range: Range<u64>) {
        self.0.push(Command::Clear(buffer.0.slice(range.start, range.end - range.start)));
    }

    unsafe fn copy_buffer_to_buffer<T>(&mut self, from: &Buffer, to: &Buffer, regions: T)
    where
        T: Iterator<Item = hal::BufferCopy>,
    {
        for hal::BufferCopy { src_offset, dst_offset, size } in regions {
            let size = size.get();
            let (from, to) = (from.0.slice(src_offset, size), to.0.slice(dst_offset, size));
            self.0.push(Command::CopyBuffer { from, to });
        }
    }

    unsafe fn copy_buffer_to_texture<T>(&mut self, from: &Buffer, to: &Object<Texture>, regions: T)
    where
        T: Iterator<Item = hal::BufferTextureCopy>,
    {
        transfers(from, to, regions).for_each(|transfer| self.0.push(Command::Upload(transfer)));
    }

    unsafe fn copy_texture_to_buffer<T>(
        &mut self,
        from: &Object<Texture>,
        _: wgt::TextureUses,
        to: &Buffer,
        regions: T,
    ) where
        T: Iterator<Item = hal::BufferTextureCopy>,
    {
        transfers(to, from, regions).for_each(|transfer| self.0.push(Command::Download(transfer)));
    }

    unsafe fn copy_texture_to_texture<T>(
        &mut self,
        from: &Object<Texture>,
        _: wgt::TextureUses,
        to: &Object<Texture>,
        regions: T,
    ) where
        T: Iterator<Item = hal::TextureCopy>,
    {
        for hal::TextureCopy { src_base, dst_base, size } in regions {
            for (source, destination) in corners(&src_base).zip(corners(&dst_base)) {
                let (from, to) = ((from.0.clone(), source), (to.0.clone(), destination));
                self.0.push(Command::CopyTexture { from, to, size: extent(size) });
            }
        }
    }

    unsafe fn begin_query(&mut self, _: &Queries, _: u32) {
        self.0.rendering().begin_query();
    }

    unsafe fn end_query(&mut self, set: &Queries, index: u32) {
        self.0.rendering().end_query(set.query(index));
    }

    unsafe fn write_timestamp(&mut self, set: &Queries, index: u32) {
        self.0.push(Command::Timestamp(set.query(index)));
    }

    unsafe fn reset_queries(&mut self, set: &Queries, range: Range<u32>) {
        range.for_each(|index| self.0.push(Command::ResetQuery(set.query(index))));
    }

    unsafe fn copy_query_results(
        &mut self,
        set: &Queries,
        range: Range<u32>,
        buffer: &Buffer,
        offset: u64,
        stride: wgt::BufferSize,
    ) {
        for (index, offset) in range.zip((offset..).step_by(stride.get() as usize)) {
            let to = buffer.0.slice(offset, hal::QUERY_SIZE);
            self.0.push(Command::ResolveQuery { from: set.query(index), to });
        }
    }

    unsafe fn set_bind_group(
        &mut self,
        _: &Nothing,
        index: u32,
        group: &Object<Group>,
        dynamic_offsets: &[wgt::DynamicOffset],
    ) {
        self.0.bindings().set_group(index, group, dynamic_offsets);
    }

    unsafe fn set_immediates(&mut self, _: &Nothing, offset_bytes: u32, words: &[u32]) {
        self.0.bindings().set_immediates(offset_bytes, words);
    }

    unsafe fn begin_render_pass(
        &mut self,
        pass: &hal::RenderPassDescriptor<Queries, Object<Arc<View>>>,
    ) -> Made<()> {
        let attachments = Attachments {
            size: [pass.extent.width, pass.extent.height],
            samples: pass.sample_count,
            colours: pass.color_attachments.iter().map(|slot| slot.as_ref().map(colour)).collect(),
            depth_stencil: pass.depth_stencil_attachment.as_ref().map(depth_stencil),
        };
        self.0.time_pass(timestamps(pass.timestamp_writes.as_ref()));
        self.0.begin_render_pass(pass.label.unwrap_or_default(), attachments);
        Ok(())
    }

    unsafe fn end_render_pass(&mut self) {
        self.0.end_pass();
    }

    unsafe fn set_render_pipeline(&mut self, pipeline: &Object<Arc<RenderPipeline>>) {
        self.0.rendering().pipeline = Some(Arc::clone(pipeline));
    }

    unsafe fn set_index_buffer(&mut self, binding: VertexBinding<'_>, format: wgt::IndexFormat) {
        self.0.rendering().indices = Some((slice(&binding), plain(&format)));
    }

    unsafe fn set_vertex_buffer(&mut self, slot: u32, binding: VertexBinding<'_>) {
        self.0.rendering().set_vertex_buffer(slot, slice(&binding));
    }

    unsafe fn set_viewport(&mut self, &hal::Rect { x, y, w, h }: &hal::Rect<f32>, z: Range<f32>) {
        let viewport = Viewport { origin: [x, y], size: [w, h], depth: [z.start, z.end] };
        self.0.rendering().dynamic.viewport = viewport;
    }

    unsafe fn set_scissor_rect(&mut self, &hal::Rect { x, y, w, h }: &hal::Rect<u32>) {
        self.0.rendering().dynamic.scissor = Rect { start: [x, y], end: [x + w, y + h] };
    }

    unsafe fn set_stencil_reference(&mut self, reference: u32) {
        self.0.rendering().dynamic.stencil_reference = reference;
    }

    unsafe fn set_blend_constants(&mut self, colour: &[f32; 4]) {
        self.0.rendering().dynamic.blend_constant = *colour;
    }

    unsafe fn draw(&mut self, first: u32, count: u32, first_instance: u32, instances: u32) {
        let arguments = DrawArguments { first, count, base_vertex: 0, first_instance, instances };
        self.0.draw(false, Arguments::Direct(arguments));
    }

    unsafe fn draw_indexed(
        &mut self,
        first: u32,
        count: u32,
        base_vertex: i32,
        first_instance: u32,
        instances: u32,
    ) {
        let arguments = DrawArguments { first, count, base_vertex, first_instance, instances };
        self.0.draw(true, Arguments::Direct(arguments));
    }

    unsafe fn draw_indirect(&mut self, buffer: &Buffer, offset: u64, draws: u32) {
        self.0.draw(false, indirect(buffer, offset, draws as usize * DrawArguments::words(false)));
    }

    unsafe fn draw_indexed_indirect(&mut self, buffer: &Buffer, offset: u64, draws: u32) {
        self.0.draw(true, indirect(buffer, offset, draws as usize * DrawArguments::words(true)));
    }

    unsafe fn begin_compute_pass(&mut self, pass: &hal::ComputePassDescriptor<Queries>) {
        self.0.time_pass(timestamps(pass.timestamp_writes.as_ref()));
        self.0.begin_compute_pass(pass.label.unwrap_or_default());
    }

    unsafe fn end_compute_pass(&mut self) {
        self.0.end_pass();
    }

    unsafe fn set_compute_pipeline(&mut self, pipeline: &Object<Arc<ComputePipeline>>) {
        self.0.computing().pipeline = Some(Arc::clone(pipeline));
    }

    unsafe fn dispatch_workgroups(&mut self, workgroups: [u32; 3]) {
        self.0.dispatch(Arguments::Direct(workgroups));
    }

    unsafe fn dispatch_workgroups_indirect(&mut self, buffer: &Buffer, offset: u64) {
        self.0.dispatch(indirect(buffer, offset, 3));
    }

    nothing_to_do! {
        fn insert_debug_marker(&mut Self, &str);
        fn begin_debug_marker(&mut Self, &str);
        fn end_debug_marker(&mut Self);
        fn place_acceleration_structure_barrier(&mut Self, hal::AccelerationStructureBarrier);
    }

    unsafe fn set_acceleration_structure_dependencies(_: &[&Object<Vec<Command>>], _: &[&Nothing]) {
    }

    unsafe fn build_acceleration_structures<'a, T>(&mut self, _: u32, _: T)
    where
        Api: 'a,
        T: IntoIterator<Item = hal::BuildAccelerationStructureDescriptor<'a, Buffer, Nothing>>,
    {
        refuse("build_acceleration_structures")
    }

    not_offered! {
        fn draw_indirect_count(&mut Self, &Buffer, u64, &Buffer, u64, u32);
        fn draw_indexed_indirect_count(&mut Self, &Buffer, u64, &Buffer, u64, u32);
        fn draw_mesh_tasks(&mut Self, u32, u32, u32);
        fn draw_mesh_tasks_indirect(&mut Self, &Buffer, u64, u32);
        fn draw_mesh_tasks_indirect_count(&mut Self, &Buffer, u64, &Buffer, u64, u32);
        fn begin_ray_tracing_pass(&mut Self, &hal::RayTracingPassDescriptor);
        fn end_ray_tracing_pass(&mut Self);
        fn set_ray_tracing_pipeline(&mut Self, &Nothing);
        fn trace_rays(&mut Self, [u32; 3], RayGroups, RayGroups, RayGroups);
        fn read_acceleration_structure_compact_size(&mut Self, &Nothing, &Buffer);
        fn copy_acceleration_structure_to_acceleration_structure(
            &mut Self, &Nothing, &Nothing, wgt::AccelerationStructureCopy
        );
    }

    by_version! {
        30 => {}
        31 => {
            not_offered! {
                fn trace_rays_indirect(&mut Self, &Buffer, u64, RayGroups, RayGroups, RayGroups);
            }
        }
    }
}

type RayGroups<'a> = hal::PipelineGroupData<'a, Buffer>;

fn indirect<T>(buffer: &Buffer, offset: u64, words: usize) -> Arguments<T> {
    Arguments::Indirect(buffer.0.slice(offset, 4 * words as u64))
}

fn extent(size: hal::CopyExtent) -> [u32; 3] {
    [size.width, size.height, size.depth]
}

/// Where a copy starts in each of the aspects that it touches.
fn corners(base: &hal::TextureCopyBase) -> impl Iterator<Item = Corner> + use<> {
    let &hal::TextureCopyBase { mip_level: level, array_layer, origin, aspect: touched } = base;
    let origin = [origin.x, origin.y, origin.z + array_layer];
    let aspects = [
        (hal::FormatAspects::COLOR, Aspect::Colour),
        (hal::FormatAspects::DEPTH, Aspect::Depth),
        (hal::FormatAspects::STENCIL, Aspect::Stencil),
    ];
    (aspects.into_iter().filter(move |&(flag, _)| touched.contains(flag)))
        .map(move |(_, aspect)| Corner { aspect, level, origin })
}

fn transfers(
    buffer: &Buffer,
    texture: &Texture,
    regions: impl Iterator<Item = hal::BufferTextureCopy>,
) -> impl Iterator<Item = Transfer> {
    regions.flat_map(move |region| {
        corners(&region.texture_base).map(move |corner| Transfer {
            buffer: buffer.0.whole(),
            layout: plain(&region.buffer_layout),
            texture: texture.clone(),
            corner,
            size: extent(region.size),
        })
    })
}

fn timestamps(writes: Option<&hal::PassTimestampWrites<Queries>>) -> [Option<Query>; 2] {
    let Some(writes) = writes else { return [None, None] };
    [writes.beginning_of_pass_write_index, writes.end_of_pass_write_index]
        .map(|index| Some(writes.query_set.query(index?)))
}

/// `LoadOp::DontCare` loads, which is as repeatable as anything else.
fn operations<T>(operations: hal::AttachmentOps, clear: T, read_only: bool) -> Operations<T> {
    Operations {
        clear: operations.contains(hal::AttachmentOps::LOAD_CLEAR).then_some(clear),
        store: operations.contains(hal::AttachmentOps::STORE) && !read_only,
    }
}

fn colour(attachment: &hal::ColorAttachment<Object<Arc<View>>>) -> Colour {
    let wgt::Color { r, g, b, a } = attachment.clear_value;
    Colour {
        view: Arc::clone(attachment.target.view),
        depth_slice: attachment.depth_slice,
        resolve: attachment.resolve_target.as_ref().map(|target| Arc::clone(target.view)),
        operations: operations(attachment.ops, crate::wgt::Color { r, g, b, a }, false),
    }
}

fn depth_stencil(attachment: &hal::DepthStencilAttachment<Object<Arc<View>>>) -> DepthStencil {
    let [depth_read_only, stencil_read_only] = by_version! {
        30 => { [!attachment.target.usage.contains(wgt::TextureUses::DEPTH_STENCIL_WRITE); 2] }
        31 => { [attachment.depth_read_only, attachment.stencil_read_only] }
    };
    let (depth, stencil) = attachment.clear_value;
    DepthStencil {
        view: Arc::clone(attachment.target.view),
        depth: operations(attachment.depth_ops, depth, depth_read_only),
        stencil: operations(attachment.stencil_ops, stencil, stencil_read_only),
    }
}
