//! Views: some of a texture's levels and layers, to draw into or to bind.

use std::ops::Range;

use twinpass_maths::format::Format;

use super::format::{Aspect, texel_format};
use super::part::Part;
use super::plane::{Snapshot, Target};
use super::texture::{Texture, TextureDescriptor};
use super::unit::{Bound, Shape, Window};
use crate::wgt::{self, TextureViewDimension};

/// A handle to part of a texture, under a format that may differ from its own in being sRGB.
#[derive(Clone, Debug)]
pub struct View {
    pub texture: Texture,
    /// What the view was made from.
    pub descriptor: ViewDescriptor,
    /// By aspect.
    formats: [Option<Format>; 3],
    shape: Shape,
    levels: Range<u32>,
    layers: Range<u32>,
}

/// What a view is made from, as wgpu has validated it.
#[derive(Clone, Copy, Debug)]
pub struct ViewDescriptor {
    pub format: wgt::TextureFormat,
    pub dimension: TextureViewDimension,
    pub range: wgt::ImageSubresourceRange,
}

impl Texture {
    pub fn view(
        &self,
        format: wgt::TextureFormat,
        dimension: TextureViewDimension,
        range: &wgt::ImageSubresourceRange,
    ) -> View {
        let formats = Aspect::ALL.map(|aspect| match (range.aspect, aspect) {
            (wgt::TextureAspect::DepthOnly, Aspect::Stencil) => None,
            (wgt::TextureAspect::StencilOnly, Aspect::Depth) => None,
            _ => texel_format(format, aspect),
        });
        let shape = match dimension {
            TextureViewDimension::D3 => Shape::Volume,
            TextureViewDimension::Cube | TextureViewDimension::CubeArray => Shape::Cube,
            _ => Shape::Flat,
        };
        let levels = range.mip_range(self.descriptor.levels);
        let layers = match shape {
            Shape::Volume => 0..1,
            _ => range.layer_range(self.descriptor.size.depth_or_array_layers),
        };
        let descriptor = ViewDescriptor { format, dimension, range: *range };
        View { texture: self.clone(), descriptor, formats, shape, levels, layers }
    }
}

/// As an attachment, a view is its first level and layer, or one `slice` of a 3D level: a whole
/// picture for each sample in turn, in reading order, with [`Format::words`] words for each texel.
impl View {
    /// `None` if the view lacks the aspect.
    pub fn format(&self, aspect: Aspect) -> Option<Format> {
        self.formats[aspect as usize]
    }

    /// The width and height of the first level.
    pub fn size(&self) -> [u32; 2] {
        let [width, height, _] = self.texture.descriptor.level_size(self.levels.start);
        [width, height]
    }

    pub fn samples(&self) -> u32 {
        self.texture.descriptor.samples
    }

    /// The attachment's words, with no copy. Shaders may sample them meanwhile.
    pub fn read(&self, aspect: Aspect, slice: u32) -> Snapshot {
        self.texture.plane(aspect).read(self.attachment(aspect, slice))
    }

    /// Takes the attachment's words out until the target is dropped. Meanwhile the rest of the
    /// texture may be sampled or drawn into.
    pub fn target(&self, aspect: Aspect, slice: u32) -> Target {
        self.texture.plane(aspect).target(self.attachment(aspect, slice))
    }

    /// What a shader sees. Unless it is `writable` it is a snapshot: bind just before the work
    /// runs, and drop it straight after, or the next write must copy the texture.
    pub fn bind(&self, writable: bool) -> Bound {
        let (aspect, format) = self.bound_aspect();
        let plane = self.texture.plane(aspect);
        let starts = &plane.layout.starts[self.levels.start as usize..self.levels.end as usize];
        let window = Window {
            format,
            shape: self.shape,
            size: plane.layout.sizes[self.levels.start as usize],
            levels: starts.len() as u32,
            starts: std::array::from_fn(|level| starts.get(level).map_or(0, |it| it - starts[0])),
            first_layer: self.layers.start,
            layers: self.layers.len() as u32,
            samples: self.samples(),
        };
        Bound::new(window, plane, plane.layout.levels(self.levels.clone()), writable)
    }

    /// The same part of another texture of the same shape.
    pub fn onto(&self, texture: Texture) -> Self {
        Self { texture, ..self.clone() }
    }

    /// The attachment as a texture of its own, named for where it came from. Aspects that aren't
    /// `kept` are zeros.
    pub fn isolate(&self, slice: u32, kept: impl Fn(Aspect) -> bool) -> Self {
        let ([width, height], format) = (self.size(), self.descriptor.format);
        let texture = Texture::new(&TextureDescriptor {
            size: wgt::Extent3d { width, height, depth_or_array_layers: 1 },
            levels: 1,
            samples: self.samples(),
            dimension: wgt::TextureDimension::D2,
            format,
        });
        let name = self.part(self.bound_aspect().0, slice).name();
        let texture = texture.expect("it is no larger than one that exists").labelled(&name);
        for aspect in Aspect::ALL.into_iter().filter(|&it| self.format(it).is_some() && kept(it)) {
            texture.plane(aspect).fill(self.read(aspect, slice));
        }
        texture.view(format, TextureViewDimension::D2, &Default::default())
    }

    /// Replaces one aspect of an attachment that is the whole of its texture.
    pub fn fill(&self, aspect: Aspect, words: Snapshot) {
        self.texture.plane(aspect).fill(words);
    }

    /// One aspect of the attachment.
    pub fn part(&self, aspect: Aspect, slice: u32) -> Part<'_> {
        let layer = self.layers.start + slice;
        Part { texture: &self.texture, aspect, level: self.levels.start, layers: layer..layer + 1 }
    }

    /// What a shader sees, level by level.
    pub fn bound_parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.levels.clone().map(|level| {
            let whole = Part::level(&self.texture, self.bound_aspect().0, level);
            match self.shape {
                Shape::Volume => whole,
                _ => Part { layers: self.layers.clone(), ..whole },
            }
        })
    }

    /// How many levels it has.
    pub fn levels(&self) -> u32 {
        self.levels.len() as u32
    }

    /// The aspect that a shader sees.
    pub fn bound_aspect(&self) -> (Aspect, Format) {
        (Aspect::ALL.into_iter())
            .find_map(|aspect| Some((aspect, self.format(aspect)?)))
            .expect("a view has an aspect")
    }

    fn attachment(&self, aspect: Aspect, slice: u32) -> Range<usize> {
        self.part(aspect, slice).range()
    }
}
