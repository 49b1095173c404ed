//! The instance, its one adapter and what that advertises, and the queue.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use hal::TextureFormatCapabilities as Can;

use super::{Api, Made, Nothing, Object, hal, not_offered, nothing_to_do, plain, rwh, wgt};
use crate::Options;
use crate::bindings::{MAX_GROUPS, MAX_IMMEDIATE_BYTES};
use crate::buffer::unpoisoned;
use crate::command::{Command, MAX_VERTEX_BUFFERS};
use crate::queue::Queue;
use crate::texel::{self, Texture};

/// Serves as the instance too. The box only sets its type apart from the device's.
pub(in super::super) type Adapter = Object<Box<Options>>;

impl Adapter {
    pub(in super::super) fn new(options: Options) -> Self {
        Self(Box::new(options))
    }
}

fn features() -> wgt::Features {
    let formats =
        texel::FEATURES.iter_names().filter_map(|(name, _)| wgt::Features::from_name(name));
    formats.fold(wgt::Features::empty(), |all, feature| all | feature)
        | wgt::Features::CLEAR_TEXTURE
        | wgt::Features::DEPTH_CLIP_CONTROL
        | wgt::Features::IMMEDIATES
        | wgt::Features::INDIRECT_FIRST_INSTANCE
        | wgt::Features::MAPPABLE_PRIMARY_BUFFERS
        | wgt::Features::TIMESTAMP_QUERY
        | wgt::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS
        | wgt::Features::TIMESTAMP_QUERY_INSIDE_PASSES
}

/// WebGPU's defaults, raised to what a desktop GPU offers wherever that costs nothing.
fn limits() -> wgt::Limits {
    let limits = wgt::Limits {
        max_texture_array_layers: 2048,
        max_bind_groups: MAX_GROUPS as u32,
        max_vertex_buffers: MAX_VERTEX_BUFFERS as u32,
        max_immediate_size: MAX_IMMEDIATE_BYTES as u32,
        max_dynamic_uniform_buffers_per_pipeline_layout: 16,
        max_dynamic_storage_buffers_per_pipeline_layout: 16,
        max_sampled_textures_per_shader_stage: 64,
        max_samplers_per_shader_stage: 64,
        max_storage_buffers_per_shader_stage: 32,
        max_storage_textures_per_shader_stage: 32,
        max_uniform_buffers_per_shader_stage: 32,
        max_buffers_and_acceleration_structures_per_shader_stage: 80,
        max_buffer_size: 1 << 30,
        max_storage_buffer_binding_size: 1 << 30,
        max_color_attachment_bytes_per_sample: 128,
        max_compute_workgroup_storage_size: 32 << 10,
        max_compute_invocations_per_workgroup: 1024,
        max_compute_workgroup_size_x: 1024,
        max_compute_workgroup_size_y: 1024,
        ..wgt::Limits::defaults()
    };
    by_version! {
        30 => { limits }
        31 => {
            let buffers = limits.max_storage_buffers_per_shader_stage;
            let textures = limits.max_storage_textures_per_shader_stage;
            wgt::Limits {
                max_storage_buffers_in_vertex_stage: buffers,
                max_storage_buffers_in_fragment_stage: buffers,
                max_storage_textures_in_vertex_stage: textures,
                max_storage_textures_in_fragment_stage: textures,
                ..limits
            }
        }
    }
}

fn capabilities() -> hal::Capabilities {
    let limits = limits();
    let alignments = hal::Alignments {
        buffer_copy_offset: wgt::BufferSize::MIN.saturating_add(3),
        buffer_copy_pitch: wgt::BufferSize::MIN.saturating_add(3),
        uniform_bounds_check_alignment: wgt::BufferSize::MIN,
        raw_tlas_instance_size: 0,
        ray_tracing_scratch_buffer_alignment: 1,
        ray_tracing_pipeline_group_data_size: 1,
        ray_tracing_pipeline_group_data_alignment: 1,
        ray_tracing_pipeline_data_offset_alignment: 1,
    };
    let flags = wgt::DownlevelFlags::compliant() | wgt::DownlevelFlags::ANISOTROPIC_FILTERING;
    let downlevel = wgt::DownlevelCapabilities { flags, ..Default::default() };
    let cooperative_matrix_properties = Vec::new();
    by_version! {
        30 => { hal::Capabilities { limits, alignments, downlevel, cooperative_matrix_properties } }
        31 => {
            hal::Capabilities {
                limits,
                alignments,
                downlevel,
                cooperative_matrix_properties,
                ray_tracing_invocation_reorder_mode: wgt::RayTracingInvocationReorderMode::None,
            }
        }
    }
}

impl hal::Instance for Adapter {
    type A = Api;

    unsafe fn init(_: &hal::InstanceDescriptor<'_>) -> Result<Self, hal::InstanceError> {
        Ok(Self::new(Options::new()))
    }

    /// Only wgpu-hal can make its error, so the refusal comes later: no adapter suits the surface.
    unsafe fn create_surface(
        &self,
        _: rwh::RawDisplayHandle,
        _: rwh::RawWindowHandle,
    ) -> Result<Nothing, hal::InstanceError> {
        Ok(Object(()))
    }

    unsafe fn enumerate_adapters(&self, _: Option<&Nothing>) -> Vec<hal::ExposedAdapter<Api>> {
        let info = wgt::AdapterInfo {
            name: "Twinpass".into(),
            driver: env!("CARGO_PKG_NAME").into(),
            driver_info: env!("CARGO_PKG_VERSION").into(),
            ..wgt::AdapterInfo::new(wgt::DeviceType::Cpu, <Api as hal::Api>::VARIANT)
        };
        let (adapter, features) = (Self(self.0.clone()), features());
        vec![hal::ExposedAdapter { adapter, info, features, capabilities: capabilities() }]
    }
}

impl hal::Adapter for Adapter {
    type A = Api;

    unsafe fn open(
        &self,
        _: wgt::Features,
        _: &wgt::Limits,
        _: &wgt::MemoryHints,
    ) -> Made<hal::OpenDevice<Api>> {
        let options = Options::clone(self);
        let queue = Object(Mutex::new(Queue::new(options.clone())));
        Ok(hal::OpenDevice { device: Object(options), queue })
    }

    unsafe fn texture_format_capabilities(&self, format: wgt::TextureFormat) -> Can {
        let can = texel::capabilities(plain(&format));
        let storage = Can::STORAGE_READ_ONLY | Can::STORAGE_WRITE_ONLY | Can::STORAGE_READ_WRITE;
        let table = [
            (can.sample, Can::SAMPLED | Can::COPY_SRC | Can::COPY_DST),
            (can.filter, Can::SAMPLED_LINEAR),
            (can.storage, storage),
            (can.colour, Can::COLOR_ATTACHMENT),
            (can.blend, Can::COLOR_ATTACHMENT_BLEND),
            (can.depth_stencil, Can::DEPTH_STENCIL_ATTACHMENT),
            (can.multisample, Can::MULTISAMPLE_X4),
            (can.resolve, Can::MULTISAMPLE_RESOLVE),
        ];
        table.into_iter().filter_map(|(able, flags)| able.then_some(flags)).collect()
    }

    unsafe fn surface_capabilities(&self, _: &Nothing) -> Option<hal::SurfaceCapabilities> {
        None
    }

    unsafe fn get_presentation_timestamp(&self) -> wgt::PresentationTimestamp {
        wgt::PresentationTimestamp::INVALID_TIMESTAMP
    }

    /// Commands run one after another, so every use is ordered.
    fn get_ordered_buffer_usages(&self) -> wgt::BufferUses {
        wgt::BufferUses::all()
    }

    fn get_ordered_texture_usages(&self) -> wgt::TextureUses {
        wgt::TextureUses::INCLUSIVE | wgt::TextureUses::EXCLUSIVE
    }
}

impl hal::Queue for Object<Mutex<Queue>> {
    type A = Api;

    unsafe fn submit(
        &self,
        buffers: &[&Object<Vec<Command>>],
        _: &[&Object<Texture>],
        (fence, value): (&Object<AtomicU64>, hal::FenceValue),
    ) -> Made<()> {
        let commands = buffers.iter().flat_map(|buffer| buffer.iter());
        unpoisoned(self.lock()).submit(commands).map_err(|_| hal::DeviceError::Lost)?;
        fence.store(value, Ordering::Release);
        Ok(())
    }

    unsafe fn wait_for_idle(&self) -> Made<()> {
        Ok(())
    }

    unsafe fn get_timestamp_period(&self) -> f32 {
        1.0
    }

    by_version! {
        30 => {
            not_offered! {
                fn present(&Self, &Nothing, Object<Texture>) -> Result<(), hal::SurfaceError>;
            }
        }
        31 => {
            not_offered! {
                fn present(&Self, &Nothing, Object<Texture>, &[wgt::Rect<u32>])
                    -> Result<(), hal::SurfaceError>;
            }
        }
    }
}

impl hal::Surface for Nothing {
    type A = Api;

    nothing_to_do! {
        fn unconfigure(&Self, &Object<Options>);
        fn discard_texture(&Self, Object<Texture>);
    }

    not_offered! {
        fn configure(&Self, &Object<Options>, &hal::SurfaceConfiguration)
            -> Result<(), hal::SurfaceError>;
        fn acquire_texture(&Self, Option<Duration>, &Object<AtomicU64>)
            -> Result<hal::AcquiredSurfaceTexture<Api>, hal::SurfaceError>;
    }
}
