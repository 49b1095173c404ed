//! Creates resources and pipelines.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hal::DeviceError::OutOfMemory;
use twinpass_wgsl::exec;

use super::{Api, Buffer, Made, Nothing, Object};
use super::{hal, import, not_offered, nothing_to_do, plain, refuse, slice, wgt};
use crate::Options;
use crate::bindings::{Entry, Group};
use crate::buffer::QuerySet;
use crate::draw::{RenderState, VertexBuffer};
use crate::pipeline::{ComputePipeline, Refusal, RenderPipeline};
use crate::queue::Queue;
use crate::recorder::Recorder;
use crate::shader::{Module, Source, Stage};
use crate::texel::{self, Sampler, Texture, View};

type Layout = Object<Vec<wgt::BindGroupLayoutEntry>>;
type Shader = Object<Arc<Module>>;
type Linked<T> = Result<Object<T>, hal::PipelineError>;

impl hal::Device for Object<Options> {
    type A = Api;

    by_version! {
        30 => {
            unsafe fn create_buffer(&self, descriptor: &hal::BufferDescriptor) -> Made<Buffer> {
                Buffer::new(descriptor).ok_or(OutOfMemory)
            }

            fn tlas_instance_to_bytes(&self, _: hal::TlasInstance) -> Vec<u8> {
                refuse("tlas_instance_to_bytes")
            }
        }
        31 => {
            unsafe fn create_buffer(
                &self,
                descriptor: &hal::BufferDescriptor,
            ) -> Made<(Buffer, u64)> {
                Ok((Buffer::new(descriptor).ok_or(OutOfMemory)?, descriptor.size))
            }

            fn tlas_instance_to_bytes(&self, _: hal::TlasInstance, _: &mut Vec<u8>) {
                refuse("tlas_instance_to_bytes")
            }
        }
    }

    unsafe fn map_buffer(&self, buffer: &Buffer, range: Range<u64>) -> Made<hal::BufferMapping> {
        let ptr = buffer.0.address(range.start).ok_or(hal::DeviceError::Unexpected)?;
        Ok(hal::BufferMapping { ptr, is_coherent: true })
    }

    unsafe fn flush_mapped_ranges<I>(&self, _: &Buffer, _: I) {}

    unsafe fn invalidate_mapped_ranges<I>(&self, _: &Buffer, _: I) {}

    unsafe fn create_texture(&self, descriptor: &hal::TextureDescriptor) -> Made<Object<Texture>> {
        let texture = Texture::new(&texel::TextureDescriptor {
            size: plain(&descriptor.size),
            levels: descriptor.mip_level_count,
            samples: descriptor.sample_count,
            dimension: plain(&descriptor.dimension),
            format: plain(&descriptor.format),
        });
        // wgpu has checked the format against the features, which leaves only the size.
        let texture = texture.map_err(|_| OutOfMemory)?;
        Ok(Object(texture.labelled(descriptor.label.unwrap_or_default())))
    }

    unsafe fn create_texture_view(
        &self,
        texture: &Object<Texture>,
        descriptor: &hal::TextureViewDescriptor,
    ) -> Made<Object<Arc<View>>> {
        let hal::TextureViewDescriptor { format, dimension, range, .. } = descriptor;
        Ok(Object(Arc::new(texture.view(plain(format), plain(dimension), &plain(range)))))
    }

    unsafe fn create_sampler(&self, descriptor: &hal::SamplerDescriptor) -> Made<Object<Sampler>> {
        let [address_mode_u, address_mode_v, address_mode_w] = plain(&descriptor.address_modes);
        Ok(Object(Sampler::new(&crate::wgt::SamplerDescriptor {
            label: (),
            address_mode_u,
            address_mode_v,
            address_mode_w,
            mag_filter: plain(&descriptor.mag_filter),
            min_filter: plain(&descriptor.min_filter),
            mipmap_filter: plain(&descriptor.mipmap_filter),
            lod_min_clamp: descriptor.lod_clamp.start,
            lod_max_clamp: descriptor.lod_clamp.end,
            compare: plain(&descriptor.compare),
            anisotropy_clamp: descriptor.anisotropy_clamp,
            border_color: plain(&descriptor.border_color),
        })))
    }

    unsafe fn create_query_set(
        &self,
        descriptor: &wgt::QuerySetDescriptor<hal::Label>,
    ) -> Made<Object<QuerySet>> {
        Ok(Object(QuerySet::new(descriptor.count)))
    }

    unsafe fn create_bind_group_layout(
        &self,
        descriptor: &hal::BindGroupLayoutDescriptor,
    ) -> Made<Layout> {
        Ok(Object(descriptor.entries.to_vec()))
    }

    unsafe fn create_bind_group(
        &self,
        group: &hal::BindGroupDescriptor<
            Layout,
            Buffer,
            Object<Sampler>,
            Object<Arc<View>>,
            Nothing,
        >,
    ) -> Made<Object<Group>> {
        let entry = |&hal::BindGroupEntry { binding, resource_index, .. }| {
            let index = resource_index as usize;
            let view = || Arc::clone(group.textures[index].view);
            let entry = match group.layout.iter().find(|layout| layout.binding == binding)?.ty {
                wgt::BindingType::Buffer { ty, has_dynamic_offset, .. } => Entry::Buffer {
                    slice: slice(&group.buffers[index]),
                    writable: ty == wgt::BufferBindingType::Storage { read_only: false },
                    dynamic: has_dynamic_offset,
                },
                wgt::BindingType::Sampler(_) => Entry::Sampler(group.samplers[index].0),
                wgt::BindingType::Texture { .. } => {
                    Entry::Texture { view: view(), writable: false }
                }
                wgt::BindingType::StorageTexture { access, .. } => {
                    let writable = access != wgt::StorageTextureAccess::ReadOnly;
                    Entry::Texture { view: view(), writable }
                }
                _ => return None,
            };
            Some((binding, entry))
        };
        let entries = group.entries.iter().map(entry).collect::<Option<_>>();
        Ok(Object(Group::new(entries.ok_or(hal::DeviceError::Unexpected)?)))
    }

    /// Shaders find their resources by group and binding, so a layout has nothing to add.
    unsafe fn create_pipeline_layout(
        &self,
        _: &hal::PipelineLayoutDescriptor<Layout>,
    ) -> Made<Nothing> {
        Ok(Object(()))
    }

    unsafe fn create_shader_module(
        &self,
        _: &hal::ShaderModuleDescriptor,
        shader: hal::ShaderInput,
    ) -> Result<Shader, hal::ShaderError> {
        let hal::ShaderInput::Naga(shader) = shader else {
            refuse("create_shader_module_passthrough")
        };
        let source = shader.debug_source.as_ref().map(|source| Source {
            label: source.file_name.to_string(),
            text: source.source_code.to_string(),
        });
        let module = import(shader, source.map(Arc::new)).map_err(hal::ShaderError::Compilation)?;
        self.report(module.check(self));
        Ok(Object(Arc::new(module)))
    }

    unsafe fn create_render_pipeline(
        &self,
        descriptor: &hal::RenderPipelineDescriptor<Nothing, Shader, Nothing>,
    ) -> Linked<Arc<RenderPipeline>> {
        let hal::VertexProcessor::Standard { vertex_buffers, vertex_stage } =
            &descriptor.vertex_processor
        else {
            refuse("create_mesh_pipeline")
        };
        let vertex_buffer = |layout: &hal::VertexBufferLayout| VertexBuffer {
            stride: layout.array_stride,
            step_mode: plain(&layout.step_mode),
            attributes: layout.attributes.iter().map(plain).collect(),
        };
        let state = RenderState {
            vertex_buffers: vertex_buffers
                .iter()
                .map(|slot| slot.as_ref().map(vertex_buffer))
                .collect(),
            primitive: plain(&descriptor.primitive),
            depth_stencil: plain(&descriptor.depth_stencil),
            multisample: plain(&descriptor.multisample),
            colours: descriptor.color_targets.iter().map(plain).collect(),
        };
        let (vertex, fragment) =
            (stage(vertex_stage), descriptor.fragment_stage.as_ref().map(stage));
        let label = descriptor.label.unwrap_or_default();
        linked(RenderPipeline::new(label, &vertex, fragment.as_ref(), state, self))
    }

    unsafe fn create_compute_pipeline(
        &self,
        descriptor: &hal::ComputePipelineDescriptor<Nothing, Shader, Nothing>,
    ) -> Linked<Arc<ComputePipeline>> {
        let label = descriptor.label.unwrap_or_default();
        linked(ComputePipeline::new(label, &stage(&descriptor.stage), self))
    }

    unsafe fn create_command_encoder(
        &self,
        _: &hal::CommandEncoderDescriptor<Object<Mutex<Queue>>>,
    ) -> Made<Object<Recorder>> {
        Ok(Object(Recorder::default()))
    }

    unsafe fn create_fence(&self) -> Made<Object<AtomicU64>> {
        Ok(Object(AtomicU64::new(0)))
    }

    unsafe fn get_fence_value(&self, fence: &Object<AtomicU64>) -> Made<hal::FenceValue> {
        Ok(fence.load(Ordering::Acquire))
    }

    /// A submission has finished by the time that anyone knows its number, unless it was stopped.
    unsafe fn wait(
        &self,
        fence: &Object<AtomicU64>,
        value: u64,
        _: Option<Duration>,
    ) -> Made<bool> {
        (fence.load(Ordering::Acquire) >= value).then_some(true).ok_or(hal::DeviceError::Lost)
    }

    unsafe fn start_graphics_debugger_capture(&self) -> bool {
        false
    }

    fn get_internal_counters(&self) -> wgt::HalCounters {
        wgt::HalCounters::default()
    }

    fn check_if_oom(&self) -> Made<()> {
        Ok(())
    }

    nothing_to_do! {
        fn unmap_buffer(&Self, &Buffer);
        fn add_raw_buffer(&Self, &Buffer);
        fn add_raw_texture(&Self, &Object<Texture>);
        fn stop_graphics_debugger_capture(&Self);
        fn destroy_buffer(&Self, Buffer);
        fn destroy_texture(&Self, Object<Texture>);
        fn destroy_texture_view(&Self, Object<Arc<View>>);
        fn destroy_sampler(&Self, Object<Sampler>);
        fn destroy_query_set(&Self, Object<QuerySet>);
        fn destroy_bind_group_layout(&Self, Layout);
        fn destroy_bind_group(&Self, Object<Group>);
        fn destroy_pipeline_layout(&Self, Nothing);
        fn destroy_shader_module(&Self, Shader);
        fn destroy_render_pipeline(&Self, Object<Arc<RenderPipeline>>);
        fn destroy_compute_pipeline(&Self, Object<Arc<ComputePipeline>>);
        fn destroy_ray_tracing_pipeline(&Self, Nothing);
        fn destroy_pipeline_cache(&Self, Nothing);
        fn destroy_acceleration_structure(&Self, Nothing);
        fn destroy_fence(&Self, Object<AtomicU64>);
    }

    not_offered! {
        fn create_pipeline_cache(&Self, &hal::PipelineCacheDescriptor)
            -> Result<Nothing, hal::PipelineCacheError>;
        fn create_ray_tracing_pipeline(
            &Self,
            &hal::RayTracingPipelineDescriptor<Nothing, Shader, Nothing>
        ) -> Linked<()>;
        fn get_raytracing_pipeline_group_data(&Self, &Nothing, Range<u32>) -> Made<Vec<u8>>;
        fn create_acceleration_structure(&Self, &hal::AccelerationStructureDescriptor)
            -> Made<Nothing>;
        fn get_acceleration_structure_build_sizes(
            &Self,
            &hal::GetAccelerationStructureBuildSizesDescriptor<Buffer>
        ) -> hal::AccelerationStructureBuildSizes;
        fn get_acceleration_structure_device_address(&Self, &Nothing) -> wgt::BufferAddress;
    }
}

fn stage<'a>(stage: &hal::ProgrammableStage<'a, Shader>) -> Stage<'a> {
    let applied = stage.module.overrides.iter().map(|(name, value)| (name, value));
    let given = stage.constants.iter().chain(applied);
    let mut constants: Vec<_> = given.map(|(name, &value)| (name.as_str(), value)).collect();
    constants.sort_by_key(|&(name, _)| name);
    Stage { module: stage.module, entry_point: stage.entry_point, constants }
}

fn linked<T>(pipeline: Result<T, Refusal>) -> Linked<Arc<T>> {
    pipeline.map(|pipeline| Object(Arc::new(pipeline))).map_err(|Refusal { stage, reason }| {
        let stage = match stage {
            exec::Stage::Vertex => wgt::ShaderStages::VERTEX,
            exec::Stage::Fragment => wgt::ShaderStages::FRAGMENT,
            exec::Stage::Compute => wgt::ShaderStages::COMPUTE,
        };
        hal::PipelineError::Linkage(stage, format!("the built-in adapter can't run this: {reason}"))
    })
}
