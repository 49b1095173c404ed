//! Whole pictures of a texture, which is the grain at which a capture follows its contents.

use std::ops::Range;

use super::format::Aspect;
use super::plane::Snapshot;
use super::texture::Texture;

/// Some layers, or 3D slices, of one level of one aspect, with all their samples.
#[derive(Clone, Debug)]
pub struct Part<'a> {
    pub texture: &'a Texture,
    pub aspect: Aspect,
    pub level: u32,
    pub layers: Range<u32>,
}

impl<'a> Part<'a> {
    /// Every layer of a level.
    pub fn level(texture: &'a Texture, aspect: Aspect, level: u32) -> Self {
        let [.., pictures] = texture.descriptor.level_size(level);
        Self { texture, aspect, level, layers: 0..pictures / texture.descriptor.samples }
    }

    /// Each of its layers alone.
    pub fn each(&self) -> impl Iterator<Item = Self> + use<'a> {
        let whole = self.clone();
        self.layers.clone().map(move |layer| Self { layers: layer..layer + 1, ..whole })
    }

    /// The width and height of each picture.
    pub fn size(&self) -> [u32; 2] {
        let [width, height, _] = self.texture.descriptor.level_size(self.level);
        [width, height]
    }

    /// A picture for each sample of each layer in turn. Compressed texels come decoded.
    pub fn words(&self) -> Snapshot {
        self.texture.plane(self.aspect).read(self.range())
    }

    /// The texture's label, and then which part this is. It is empty if the label is.
    pub fn name(&self) -> String {
        let mut name = self.texture.label.to_string();
        if name.is_empty() {
            return name;
        }
        if self.texture.descriptor.levels > 1 {
            name += &format!(" mip {}", self.level);
        }
        if self.layers != Self::level(self.texture, self.aspect, self.level).layers {
            name += &match (self.layers.start, self.layers.end - 1) {
                (first, last) if first == last => format!(" layer {first}"),
                (first, last) => format!(" layers {first}-{last}"),
            };
        }
        name
    }

    /// Tells its first picture from every other, for as long as the texture lives.
    pub fn identity(&self) -> (usize, Aspect, u32, u32) {
        (self.texture.identity(), self.aspect, self.level, self.layers.start)
    }

    pub(super) fn range(&self) -> Range<usize> {
        let ([width, height], samples) = (self.size(), self.texture.descriptor.samples);
        let texels = width * height * samples * self.layers.len() as u32;
        let first = [0, 0, self.layers.start * samples];
        self.texture.plane(self.aspect).layout.run(self.level, first, texels)
    }
}
