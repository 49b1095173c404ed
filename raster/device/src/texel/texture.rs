//! A texture: a plane for each aspect, and one more for compressed blocks.

use std::sync::Arc;

use twinpass_raster::MAX_SIZE;

use super::blocks::{self, Codec};
use super::format::{Aspect, capabilities, texel_format};
use super::plane::{Plane, Snapshot};
use crate::wgt;

/// A handle to a texture's memory. Clones share it.
#[derive(Clone, Debug)]
pub struct Texture {
    pub descriptor: TextureDescriptor,
    pub label: Arc<str>,
    /// By aspect. Compressed texels are held here decoded, ready to sample.
    planes: [Option<Arc<Plane>>; 3],
    /// Compressed texels as they were written, one block for each of the plane's texels.
    pub(super) blocks: Option<(Codec, Arc<Plane>)>,
}

/// What a texture is made from, as wgpu has validated it.
#[derive(Clone, Copy, Debug)]
pub struct TextureDescriptor {
    pub size: wgt::Extent3d,
    pub levels: u32,
    pub samples: u32,
    pub dimension: wgt::TextureDimension,
    pub format: wgt::TextureFormat,
}

/// Why a texture can't be made.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Error {
    #[error("the built-in adapter has no {0:?}; use an uncompressed or a BC format")]
    Format(wgt::TextureFormat),
    #[error("a texture of {0:?} is beyond the memory, 8 GiB, or {MAX_SIZE} texels a side")]
    Size(wgt::Extent3d),
}

impl Texture {
    /// A texture of zeros.
    pub fn new(descriptor: &TextureDescriptor) -> Result<Self, Error> {
        let TextureDescriptor { size, levels, format, .. } = *descriptor;
        if !capabilities(format).sample {
            return Err(Error::Format(format));
        }
        if size.width.max(size.height) > MAX_SIZE {
            return Err(Error::Size(size));
        }
        let plane = |format, side: u32| {
            let sizes = (0..levels).map(|level| descriptor.level_size(level));
            let sizes =
                sizes.map(|[x, y, pictures]| [x.div_ceil(side), y.div_ceil(side), pictures]);
            Plane::new(format, sizes).map(Arc::new).ok_or(Error::Size(size))
        };
        let [colour, depth, stencil] = Aspect::ALL
            .map(|aspect| texel_format(format, aspect).map(|held| plane(held, 1)).transpose());
        let blocks = match Codec::of(format) {
            Some(codec) => Some((codec, plane(codec.opaque(), blocks::SIDE)?)),
            None => None,
        };
        let planes = [colour?, depth?, stencil?];
        Ok(Self { descriptor: *descriptor, label: Arc::default(), planes, blocks })
    }

    pub fn labelled(self, label: &str) -> Self {
        Self { label: label.into(), ..self }
    }

    /// Tells one texture from another for as long as both live.
    pub fn identity(&self) -> usize {
        self.planes.iter().flatten().next().map_or(0, |plane| Arc::as_ptr(plane).addr())
    }

    /// Another texture, with what this one now holds. Nothing is copied until either is written.
    pub fn fork(&self) -> Self {
        let fork = |plane: &Arc<Plane>| Arc::new(plane.fork());
        Self {
            planes: self.planes.each_ref().map(|plane| plane.as_ref().map(fork)),
            blocks: self.blocks.as_ref().map(|(codec, plane)| (*codec, fork(plane))),
            ..self.clone()
        }
    }

    /// All the memory that a fork would keep.
    pub fn memory(&self) -> impl Iterator<Item = Snapshot> {
        let blocks = self.blocks.iter().map(|(_, plane)| plane);
        self.planes.iter().flatten().chain(blocks).map(|plane| plane.whole())
    }

    pub(super) fn plane(&self, aspect: Aspect) -> &Arc<Plane> {
        self.planes[aspect as usize].as_ref().expect("wgpu names only aspects that a texture has")
    }
}

impl TextureDescriptor {
    /// A level's width, height and number of pictures.
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        let size = self.size.mip_level_size(level, self.dimension);
        [size.width, size.height, size.depth_or_array_layers * self.samples]
    }
}
