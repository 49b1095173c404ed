//! Reads textures and buffers back from an adapter, once all submitted work is done.

use twinpass_frame::passes::BUFFER_WIDTH;
use twinpass_maths::format::Format;
use twinpass_picture::Picture;

use super::Driver;
use crate::Error;

/// The most that is copied at a time, so that the largest picture fits the least limit on a buffer.
const BAND_BYTES: u32 = 64 << 20;

impl Driver {
    /// The texels of `texture`, which has this format.
    pub fn read(&self, texture: &wgpu::Texture, format: Format) -> Result<Picture, Error> {
        let size = [texture.width(), texture.height()];
        self.read_bands(format, size, |encoder, Band { top, height, stride }, buffer| {
            let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::Extent3d { width: size[0], height, depth_or_array_layers: 1 },
            );
        })
    }

    /// The elements of `source`, which have this format, as a picture [`BUFFER_WIDTH`] across.
    pub fn read_buffer(&self, source: &wgpu::Buffer, format: Format) -> Result<Picture, Error> {
        let rows = source.size() / (u64::from(BUFFER_WIDTH) * format.bytes() as u64);
        self.read_bands(format, [BUFFER_WIDTH, rows as u32], |encoder, band, buffer| {
            let bytes = |rows| u64::from(rows) * u64::from(band.stride);
            encoder.copy_buffer_to_buffer(source, bytes(band.top), buffer, 0, bytes(band.height));
        })
    }

    /// `copy` records the copy of one band to the start of a buffer.
    fn read_bands(
        &self,
        format: Format,
        size @ [width, height]: [u32; 2],
        copy: impl Fn(&mut wgpu::CommandEncoder, Band, &wgpu::Buffer),
    ) -> Result<Picture, Error> {
        let bytes = format.bytes();
        let stride = (width * bytes as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        // Depth can only be copied whole, and the largest just fits.
        let rows =
            if format == Format::Depth32Float { height } else { (BAND_BYTES / stride).min(height) };
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size: u64::from(stride * rows),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut words = Vec::with_capacity(width as usize * height as usize * format.words());
        for top in (0..height).step_by(rows as usize) {
            let band = Band { top, height: rows.min(height - top), stride };
            let mut encoder = self.device.create_command_encoder(&Default::default());
            copy(&mut encoder, band, &buffer);
            self.queue.submit([encoder.finish()]);
            buffer.map_async(wgpu::MapMode::Read, .., drop);
            self.finish()?;

            let mapped = buffer.get_mapped_range(..).map_err(|error| self.error(error))?;
            for row in mapped.chunks(stride as usize).take(band.height as usize) {
                let row = &row[..width as usize * bytes];
                match bytes {
                    1 => words.extend(row.iter().map(|&byte| u32::from(byte))),
                    2 => words.extend(
                        row.as_chunks().0.iter().map(|&it| u32::from(u16::from_le_bytes(it))),
                    ),
                    _ => words.extend(row.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it))),
                }
            }
            drop(mapped);
            buffer.unmap();
        }
        Ok(Picture { format, size, words })
    }
}

/// Some rows of a picture.
#[derive(Clone, Copy)]
struct Band {
    top: u32,
    height: u32,
    /// From one row of the copy to the next, in bytes.
    stride: u32,
}
