//! Issues a frozen pass again, with the same inputs, through wgpu's own API on any device.

mod encode;
mod fill;
mod programs;
mod resources;

use std::ops::Range;

use self::resources::Resources;
use super::output::Memory;
use super::{Pass, Work};
use crate::texel::Aspect;

/// How to reissue a pass. The default is as it ships.
#[derive(Clone, Copy, Default)]
pub struct Reissue<'a> {
    /// Whether its shaders are pinned, with all that that asks of the pipeline. Compressed textures
    /// are then decoded beforehand.
    pub pinned: bool,
    /// Alters each shader module first, as a test does to plant a fault.
    pub edit: Option<&'a dyn Fn(&mut naga::Module)>,
}

/// Where a device has some of a pass's outputs. Whatever it is can be copied from.
#[derive(Debug)]
pub enum Issued {
    /// An output for each sample. `Depth24Plus` has become `Depth32Float`, as the built-in adapter
    /// holds it, wherever the device allows.
    Texture {
        /// The texture.
        texture: wgpu::Texture,
        /// Whether they are its stencil, and not its colour or depth.
        stencil: bool,
        /// The mip level.
        level: u32,
        /// The layers or slices that are stacked in the output.
        layers: Range<u32>,
    },
    /// One output.
    Buffer {
        /// The buffer.
        buffer: wgpu::Buffer,
        /// Those that the output starts with.
        bytes: Range<usize>,
    },
}

impl Pass {
    /// Submits the pass to `queue`, and says where its outputs will be, in their order.
    ///
    /// What the device refuses goes to its error handler, as with any other call.
    ///
    /// # Errors
    ///
    /// The reason, if the pass can't be pinned, or needs what the device lacks.
    pub fn reissue(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        how: &Reissue,
    ) -> Result<Vec<Issued>, String> {
        let resources = Resources::upload(&self.work, device, queue, how.pinned)?;
        let mut encoder = device.create_command_encoder(&Default::default());
        match &self.work {
            Work::Render(pass) => encode::render(pass, &resources, how, &mut encoder)?,
            Work::Compute(pass) => encode::compute(pass, &resources, how, &mut encoder)?,
        }
        queue.submit([encoder.finish()]);

        let issued = self.work.targets().into_iter().map(|target| match target.memory {
            Memory::Texture(part) => Issued::Texture {
                texture: resources.texture(part.texture).clone(),
                stencil: part.aspect == Aspect::Stencil,
                level: part.level,
                layers: part.layers,
            },
            Memory::Buffer(slice) => {
                Issued::Buffer { buffer: resources.buffer(&slice).clone(), bytes: slice.bytes }
            }
        });
        Ok(issued.collect())
    }
}
