//! The device, with its limits and its hook; and buffers that are checked against those limits.

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::{Error, Hook};

/// What everything is made with.
pub(crate) struct Context {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub hook: Box<dyn Hook>,
    /// The driver's compiled code, which an application may keep from run to run.
    pub pipeline_cache: Option<wgpu::PipelineCache>,
}

impl Context {
    /// A buffer of `items`, or of one zero if there are none: wgpu binds no empty buffer. `what`
    /// names its size in an error.
    pub fn buffer<T: Pod>(
        &self,
        what: &'static str,
        usage: BufferUsages,
        items: &[T],
    ) -> Result<wgpu::Buffer, Error> {
        let zero = [T::zeroed()];
        let contents = bytemuck::cast_slice(if items.is_empty() { &zero } else { items });
        Error::check(what, contents.len() as u64, self.limits.max_buffer_size)?;
        let size = (contents.len() as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: true };
        let buffer = self.device.create_buffer(&descriptor);
        // A device that is lost or full says so by its own callbacks. `create_buffer_init` would panic.
        if let Ok(mut mapped) = buffer.get_mapped_range_mut(..) {
            mapped.slice(..contents.len()).copy_from_slice(contents);
            drop(mapped);
            buffer.unmap();
        }
        Ok(buffer)
    }

    /// A [`buffer`](Self::buffer) that a shader sees whole, as an array.
    pub fn storage<T: Pod>(&self, what: &'static str, items: &[T]) -> Result<wgpu::Buffer, Error> {
        self.check_storage(what, size_of_val(items) as u64)?;
        self.buffer(what, BufferUsages::STORAGE, items)
    }

    pub fn check_storage(&self, what: &'static str, bytes: u64) -> Result<(), Error> {
        let limit = self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size);
        Error::check(what, bytes, limit)
    }

    pub fn uniforms<T: Pod>(&self, what: &'static str, items: &[T]) -> Result<Uniforms, Error> {
        let size = size_of::<T>();
        let stride =
            size.next_multiple_of(self.limits.min_uniform_buffer_offset_alignment as usize);
        let length = stride * items.len().max(1);
        Error::check(what, length as u64, self.limits.max_buffer_size.min(u32::MAX.into()))?;
        let mut bytes = vec![0_u8; length];
        for (place, item) in bytes.chunks_mut(stride).zip(items) {
            place[..size].copy_from_slice(bytemuck::bytes_of(item));
        }
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        Ok(Uniforms { buffer: self.buffer(what, usage, &bytes)?, size, stride })
    }
}

/// Structs that a shader sees one at a time, chosen by a dynamic offset.
pub(crate) struct Uniforms {
    buffer: wgpu::Buffer,
    size: usize,
    stride: usize,
}

impl Uniforms {
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    pub fn offset(&self, index: usize) -> wgpu::DynamicOffset {
        (index * self.stride) as u32
    }

    pub fn resource(&self) -> wgpu::BindingResource<'_> {
        let (buffer, size) = (&self.buffer, wgpu::BufferSize::new(self.size as u64));
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
    }
}
