//! Just enough wgpu to run something on either adapter and read its result back.

use std::sync::LazyLock;

use bytemuck::Pod;
use twinpass_device::Options;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

/// A vertex shader whose first three vertices cover the target, counter-clockwise.
pub const FULL_SCREEN: &str = "
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.5, 1.0);
    }";

/// An open device, with every feature of the built-in adapter's that it has.
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn builtin() -> Self {
        Self::with(Options::new())
    }

    pub fn with(options: Options) -> Self {
        Self::open(builtin_adapter(options))
    }

    /// `None`, with a note that the test is skipped, on a machine without lavapipe.
    pub fn lavapipe() -> Option<&'static Self> {
        static LAVAPIPE: LazyLock<Option<Gpu>> = LazyLock::new(|| {
            let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
            let instance = wgpu::Instance::new(descriptor);
            let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::VULKAN));
            adapters.into_iter().find(|it| it.get_info().name.contains("llvmpipe")).map(Gpu::open)
        });
        if LAVAPIPE.is_none() {
            eprintln!("skipped: this test needs lavapipe");
        }
        LAVAPIPE.as_ref()
    }

    fn open(adapter: wgpu::Adapter) -> Self {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & builtin_adapter(Options::new()).features(),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { adapter, device, queue }
    }

    /// A buffer that can be put to any use but mapping.
    pub fn buffer<T: Pod>(&self, contents: &[T]) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(contents),
            usage: BufferUsages::COPY_SRC
                | BufferUsages::COPY_DST
                | BufferUsages::INDEX
                | BufferUsages::INDIRECT
                | BufferUsages::QUERY_RESOLVE
                | BufferUsages::STORAGE
                | BufferUsages::UNIFORM
                | BufferUsages::VERTEX,
        })
    }

    /// A 2D texture to render to, sample and copy.
    pub fn texture(&self, [width, height]: [u32; 2], format: TextureFormat) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::COPY_SRC
                | TextureUsages::COPY_DST
                | TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        })
    }

    /// A module labelled `test.wgsl`.
    pub fn module(&self, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some("test.wgsl"), source };
        self.device.create_shader_module(descriptor)
    }

    /// The module's one compute entry point. Without a layout, wgpu derives one.
    pub fn compute_pipeline(
        &self,
        source: &str,
        layout: Option<&wgpu::PipelineLayout>,
        constants: &[(&str, f64)],
    ) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout,
            module: &self.module(source),
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                ..Default::default()
            },
            cache: None,
        })
    }

    /// The module's one vertex and one fragment entry point, with `edit`'s changes to the defaults.
    pub fn render_pipeline(
        &self,
        source: &str,
        target: TextureFormat,
        edit: impl FnOnce(&mut wgpu::RenderPipelineDescriptor),
    ) -> wgpu::RenderPipeline {
        let (module, targets) = (&self.module(source), &[Some(target.into())]);
        let (entry_point, options) = (None, wgpu::PipelineCompilationOptions::default);
        let mut descriptor = wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point,
                compilation_options: options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point,
                compilation_options: options(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        };
        edit(&mut descriptor);
        self.device.create_render_pipeline(&descriptor)
    }

    /// Binds `resources` from binding 0 on.
    pub fn group(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[BindingResource],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// Submits a compute pass labelled `work`, with `pipeline` set and `buffers` in group 0.
    pub fn compute(
        &self,
        pipeline: &wgpu::ComputePipeline,
        buffers: &[&wgpu::Buffer],
        record: impl FnOnce(&mut wgpu::ComputePass),
    ) {
        let resources: Vec<_> = buffers.iter().map(|buffer| buffer.as_entire_binding()).collect();
        let group = self.group(&pipeline.get_bind_group_layout(0), &resources);
        self.submit(|encoder| {
            let descriptor =
                wgpu::ComputePassDescriptor { label: Some("work"), ..Default::default() };
            let mut pass = encoder.begin_compute_pass(&descriptor);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[]);
            record(&mut pass);
        });
    }

    /// Submits a render pass that clears `target` to zero, and is otherwise as `rest` says.
    pub fn render(
        &self,
        target: &wgpu::Texture,
        rest: wgpu::RenderPassDescriptor,
        record: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let view = &target.create_view(&Default::default());
        let ops = wgpu::Operations::default();
        let colour =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..rest };
        self.submit(|encoder| record(&mut encoder.begin_render_pass(&descriptor)));
    }

    pub fn read_buffer<T: Pod>(&self, buffer: &wgpu::Buffer) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.read_back(buffer.size(), |encoder, staging| {
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, None);
        }))
    }

    /// The first level of a texture with one aspect, without padding.
    pub fn read_texture<T: Pod>(&self, texture: &wgpu::Texture) -> Vec<T> {
        self.read_aspect(texture, wgpu::TextureAspect::All, 0)
    }

    /// Every layer or slice of one level of one aspect, without padding.
    pub fn read_aspect<T: Pod>(
        &self,
        texture: &wgpu::Texture,
        aspect: wgpu::TextureAspect,
        mip_level: u32,
    ) -> Vec<T> {
        let format = texture.format();
        let size =
            texture.size().mip_level_size(mip_level, texture.dimension()).physical_size(format);
        let (block_width, block_height) = format.block_dimensions();
        let row = size.width / block_width * format.block_copy_size(Some(aspect)).unwrap();
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let rows = size.height / block_height;
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch),
            rows_per_image: Some(rows),
        };
        let bytes = u64::from(pitch * rows * size.depth_or_array_layers);
        let padded = self.read_back(bytes, |encoder, buffer| {
            let source =
                wgpu::TexelCopyTextureInfo { aspect, mip_level, ..texture.as_image_copy() };
            encoder.copy_texture_to_buffer(
                source,
                wgpu::TexelCopyBufferInfo { buffer, layout },
                size,
            );
        });
        let rows: Vec<_> = padded.chunks(pitch as usize).map(|it| &it[..row as usize]).collect();
        bytemuck::pod_collect_to_vec(&rows.concat())
    }

    fn read_back(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Vec<u8> {
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let staging = self.device.create_buffer(&descriptor);
        self.submit(|encoder| copy(encoder, &staging));
        let (sender, mapped) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        // On a shared device, another thread's poll may be the one that calls back.
        mapped.recv().unwrap().unwrap();
        staging.get_mapped_range(..).unwrap().to_vec()
    }
}

fn builtin_adapter(options: Options) -> wgpu::Adapter {
    pollster::block_on(options.instance().request_adapter(&Default::default())).unwrap()
}
