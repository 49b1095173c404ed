//! Reads textures and buffers back from an adapter, once all submitted work is done.
//!
//! What can be copied is copied. The rest is [loaded](load) by a shader.

mod buffer;
mod load;
mod part;

pub use part::Part;
use part::Planes;
use twinpass_picture::Picture;
use wgpu::TextureUsages;

use super::Driver;
use crate::Error;
use crate::texels::extend_words;

/// The most that is read at a time, so that the largest picture fits the least limit on a buffer.
const BAND_BYTES: u32 = 64 << 20;
/// It begins as wgpu's own labels do, so that a capture leaves a reading pass out too.
const LABEL: Option<&str> = Some("(wgpu internal) Twinpass read-back");

impl Driver {
    /// The texels of the first mip level of `texture`.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Picture, Error> {
        Ok(self.read_part(texture.into())?.0)
    }

    /// The texels of `part`, and how many layers and samples lie one below another in them.
    pub fn read_part(&self, part: Part) -> Result<(Picture, u32), Error> {
        let (planes, usage) = (part.planes()?, part.texture.usage());
        let words = self.guarded(|| {
            if usage.contains(TextureUsages::COPY_SRC) && planes.can_be_copied() {
                self.copy(&planes)
            } else if usage.contains(TextureUsages::TEXTURE_BINDING) {
                self.load(&planes)
            } else if usage.contains(TextureUsages::COPY_SRC) {
                self.load(&Planes { texture: &self.loadable_copy(&planes), ..planes.clone() })
            } else if usage.contains(TextureUsages::STORAGE_BINDING) {
                self.load(&planes)
            } else {
                Err(Error::Usage(format!(
                    "a {:?} texture whose only usage is {} can't be read: add TextureUsages::COPY_SRC",
                    part.texture.format(),
                    usage.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(" | ")
                )))
            }
        })?;
        let ([width, height], count) = (planes.size, planes.count());
        Ok((Picture { format: planes.format, size: [width, height * count], words }, count))
    }

    fn copy(&self, planes: &Planes) -> Result<Vec<u32>, Error> {
        let &Planes { texture, mip_level, aspect, format, size: [width, height], .. } = planes;
        let row_bytes = width * format.bytes() as u32;
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        // Depth and stencil can only be copied whole.
        let is_whole = texture.format().is_depth_stencil_format();
        let rows = if is_whole { height } else { (BAND_BYTES / stride).min(height) };
        let staging = &self.staging(u64::from(stride) * u64::from(rows));
        let mut words = Vec::with_capacity(planes.words());
        for z in planes.layers.clone() {
            for y in (0..height).step_by(rows as usize) {
                let (origin, height) = (wgpu::Origin3d { x: 0, y, z }, rows.min(height - y));
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(stride),
                    ..Default::default()
                };
                let mut encoder = self.device.create_command_encoder(&Default::default());
                encoder.copy_texture_to_buffer(
                    wgpu::TexelCopyTextureInfo { texture, mip_level, origin, aspect },
                    wgpu::TexelCopyBufferInfo { buffer: staging, layout },
                    wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                );
                self.queue.submit([encoder.finish()]);
                self.map(staging, &mut |bytes| {
                    for row in bytes.chunks(stride as usize).take(height as usize) {
                        extend_words(&mut words, format, &row[..row_bytes as usize]);
                    }
                })?;
            }
        }
        Ok(words)
    }

    /// A texture that a shader may load, with the same texels in this mip level.
    fn loadable_copy(&self, &Planes { texture, mip_level, .. }: &Planes) -> wgpu::Texture {
        let mut usage = TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING;
        usage.set(TextureUsages::RENDER_ATTACHMENT, texture.sample_count() > 1);
        let copy = self.device.create_texture(&wgpu::TextureDescriptor {
            label: LABEL,
            size: texture.size(),
            mip_level_count: mip_level + 1,
            sample_count: texture.sample_count(),
            dimension: texture.dimension(),
            format: texture.format(),
            usage,
            view_formats: &[],
        });
        let size = texture.size().mip_level_size(mip_level, texture.dimension());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            wgpu::TexelCopyTextureInfo { mip_level, ..copy.as_image_copy() },
            size.physical_size(texture.format()),
        );
        self.queue.submit([encoder.finish()]);
        copy
    }

    fn module(&self, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: LABEL, source })
    }

    /// Binds `resources` in order.
    fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: &Vec<_> = &(0..).zip(resources.iter().cloned()).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: LABEL, layout, entries })
    }

    fn staging(&self, size: u64) -> wgpu::Buffer {
        self.scratch(size, wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ)
    }

    fn scratch(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: LABEL, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    /// Shows `buffer` to `look`, once all submitted work is done.
    fn map(&self, buffer: &wgpu::Buffer, look: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let (sender, receiver) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.finish()?;
        // Where threads share a device, another's poll may still be making the call.
        let mapped = receiver.recv().map_err(|error| self.error(error))?;
        mapped.map_err(|error| self.error(error))?;
        look(&buffer.get_mapped_range(..).map_err(|error| self.error(error))?);
        buffer.unmap();
        Ok(())
    }
}
