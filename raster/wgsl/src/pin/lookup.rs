//! The samples that the reference sampler doesn't take: comparisons, offsets, gathers, and every
//! shape but 2D. Step for step, they are the built-in adapter's.

use naga::{ImageDimension, TypeInner};
use twinpass_maths::lanes::{Exact, Mask as _, Real, Word as _};
use twinpass_maths::portable::fract;
use twinpass_maths::vector::{Vec3, Vec4};

use super::image::{FACES, Image, element};
use super::library::{Library, Typed};
use super::sampler::State;
use super::symbolic::{Float, Mask, Word, component};
use crate::filtering::{self, Face, Taps, blend, is_beyond};
use crate::lowering::Part;

/// A routine of a texture, its format's flag, a sampler and coordinates, and then of whichever it
/// has of a level of detail, an array index, an offset and a reference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lookup {
    /// As the shader declared it.
    pub dimension: ImageDimension,
    /// Without one it reads only the first level, for half of the code.
    pub has_lod: bool,
    pub has_index: bool,
    pub has_offset: bool,
    pub has_reference: bool,
    /// The channel.
    pub gather: Option<usize>,
    pub clamp_to_edge: bool,
}

impl Lookup {
    /// The components of the result. Only within a trace.
    pub fn trace(self, library: &mut Library, arguments: &[Typed]) -> Option<Vec<Part<Float>>> {
        let &[image, flag, sampler, at, ref rest @ ..] = arguments else { return None };
        let mut rest = rest.iter().copied();
        let [lod, index, offset, reference] =
            [self.has_lod, self.has_index, self.has_offset, self.has_reference]
                .map(|has| if has { rest.next() } else { None });

        let image = Image::new(library, image, Some(Mask(flag.node)));
        let layer = match (self.dimension, index) {
            (ImageDimension::Cube, Some(index)) => {
                Some(element(library, index, image.cubes()) * FACES)
            }
            (_, index) => index.map(|index| element(library, index, image.layers())),
        };
        let reference = reference.map(|reference| {
            let reference = Float::hide(reference.node);
            Float::select(Mask(flag.node), reference.saturate(), reference)
        });
        let offset = offset.map_or(Vec::new(), |offset| components(library, offset));
        let (sampler, extent) = (State::read(sampler.node), image.extent());
        let unit = Unit { lookup: self, image, extent, sampler, layer, offset, reference };

        let mut at = vector(library, at);
        if self.clamp_to_edge {
            at.x = filtering::off_the_edges(at.x, Float::from_int(extent[0]));
            at.y = filtering::off_the_edges(at.y, Float::from_int(extent[1]));
        }
        let colour = match self.gather {
            Some(channel) => unit.gather(at, channel),
            None => unit.filter(at, lod.map(|lod| Float::hide(lod.node))),
        };
        let part = |channel: Float| {
            if image.is_integer() { Part::Word(channel.to_bits()) } else { Part::Float(channel) }
        };
        Some(colour.to_array().map(part).to_vec())
    }
}

/// The level of detail, given a texture that was declared of this `dimension`, coordinates and
/// their two derivatives. Only within a trace.
pub(super) fn level_of_detail(
    library: &mut Library,
    dimension: ImageDimension,
    [image, at, dx, dy]: [Typed; 4],
) -> Float {
    let size = Vec3::from(Image::new(library, image, None).extent().map(Float::from_int));
    let mut sides = [dx, dy].map(|side| vector(library, side));
    if dimension == ImageDimension::Cube {
        let at = vector(library, at);
        let face = Face::towards(at);
        sides = sides.map(|side| face.derivative(at, side));
    }
    let [across, down] = sides.map(|side| side * size).map(|side| side.dot(side));
    across.max(down).log2() * 0.5
}

/// What stays the same for every texel that one sample reads.
struct Unit {
    lookup: Lookup,
    image: Image,
    extent: [Word; 3],
    sampler: State,
    /// In an array, the layer, or that of a cube's first face.
    layer: Option<Word>,
    /// For each axis that has one.
    offset: Vec<Word>,
    reference: Option<Float>,
}

/// One mip level, and how it is filtered.
struct Level {
    index: Word,
    size: [Float; 3],
    linear: Mask,
}

impl Unit {
    fn filter(&self, at: Vec3<Float>, lod: Option<Float>) -> Vec4<Float> {
        let State { magnify_linear, minify_linear, has_mips, mips_linear, .. } = self.sampler;
        let Some(lod) = lod else {
            return self.within_level(at, &self.first_level(magnify_linear));
        };
        let (minified, zero) = (lod.gt(Float::splat(0.0)), Float::splat(0.0));
        let linear = minified & minify_linear | !minified & magnify_linear;
        let last = Float::select(has_mips, Float::from_int(self.image.levels() - 1), zero);
        let lod = filtering::among_levels(lod, last, mips_linear);
        let colours = [lod.floor(), (lod.floor() + 1.0).min(last)]
            .map(|level| self.within_level(at, &self.level(level.to_int(), linear)));
        let weight = fract(lod);
        blend(weight.gt(zero), colours, weight)
    }

    fn gather(&self, at: Vec3<Float>, channel: usize) -> Vec4<Float> {
        let (texels, _) = self.square(at, &self.first_level(Mask::splat(true)));
        filtering::gather(texels, channel)
    }

    fn first_level(&self, linear: Mask) -> Level {
        Level { index: Word::splat(0), size: self.extent.map(Float::from_int), linear }
    }

    fn level(&self, index: Word, linear: Mask) -> Level {
        let side = |side: Word| Float::from_int(side.shr_each(index).max(Word::splat(1)));
        Level { index, size: self.extent.map(side), linear }
    }

    fn within_level(&self, at: Vec3<Float>, level: &Level) -> Vec4<Float> {
        let linear = level.linear;
        if self.lookup.dimension != ImageDimension::D3 {
            let (texels, weights) = self.square(at, level);
            let blends = self.reference_blends().map_or(linear, |blends| blends | linear);
            return filtering::blend_square(blends, texels, weights);
        }
        let [across, down, deep] = [0, 1, 2].map(|axis| self.taps(at, axis, level));
        let slices = deep.texels.map(|slice| {
            let texels = self.read_square([across, down], Some(slice), level);
            filtering::blend_square(linear, texels, [across.weight, down.weight])
        });
        blend(linear, slices, deep.weight)
    }

    /// Whether the adapter leaves this sample to the reference sampler, which blends even a nearest
    /// texel with itself. That shows only in an infinity or a negative zero.
    fn reference_blends(&self) -> Option<Mask> {
        (self.lookup.dimension != ImageDimension::Cube).then(|| {
            let filters = self.sampler.magnify_linear | self.sampler.minify_linear;
            self.offset.iter().fold(filters, |all, offset| all & offset.eq(Word::splat(0)))
        })
    }

    /// The four texels around `at` in reading order, and the weights across and down.
    fn square(&self, at: Vec3<Float>, level: &Level) -> ([Vec4<Float>; 4], [Float; 2]) {
        if self.lookup.dimension == ImageDimension::Cube {
            return self.square_on_cube(at, level);
        }
        let taps = [0, 1].map(|axis| self.taps(at, axis, level));
        (self.read_square(taps, None, level), taps.map(|taps| taps.weight))
    }

    fn square_on_cube(&self, at: Vec3<Float>, level: &Level) -> ([Vec4<Float>; 4], [Float; 2]) {
        let (face, side) = (Face::towards(at), level.size[0]);
        let taps = face.coordinates(at).to_array().map(|at| Taps::new(at, side, level.linear));
        let corners = corners(taps);
        let mut texels = corners.map(|corner| {
            let [x, y, face] = face.across_edges(corner, side);
            self.read(&[x, y], Some(self.layer.map_or(face, |first| first + face)), level)
        });
        if !self.image.is_integer() {
            let missing = corners.map(|[x, y]| is_beyond(x, side) & is_beyond(y, side));
            filtering::fill_corner(&mut texels, missing);
        }
        (texels, taps.map(|taps| taps.weight))
    }

    /// Offsets and wraps one axis.
    fn taps(&self, at: Vec3<Float>, axis: usize, level: &Level) -> Taps<Float> {
        let (offset, size) = (self.offset.get(axis), level.size[axis]);
        let signed = match (self.lookup.gather, offset) {
            (None, Some(offset)) => !offset.eq(Word::splat(0)),
            (gather, _) => Mask::splat(gather.is_some()),
        };
        let coordinate = at.to_array()[axis];
        let folded = self.sampler.by_wrap(axis, |wrap| filtering::fold(wrap, coordinate, signed));
        let Taps { texels, weight } = Taps::new(folded, size, level.linear);
        let texels = texels.map(|texel| {
            let moved = offset.map_or(texel, |&offset| texel + Float::from_int(offset));
            self.sampler.by_wrap(axis, |wrap| filtering::wrap_texel(wrap, moved, size))
        });
        Taps { texels, weight }
    }

    fn read_square(
        &self,
        taps: [Taps<Float>; 2],
        slice: Option<Float>,
        level: &Level,
    ) -> [Vec4<Float>; 4] {
        corners(taps).map(|corner| {
            let at: Vec<_> = corner.into_iter().chain(slice).map(Float::to_int).collect();
            self.read(&at, self.layer, level)
        })
    }

    /// A texel's value, or the result of comparing with it.
    fn read(&self, at: &[Word], layer: Option<Word>, level: &Level) -> Vec4<Float> {
        let texel = self.image.load(at, layer.map(Word::signed), level.index);
        let compare = |reference| Vec4::all(self.sampler.compare(reference, texel.x));
        self.reference.map_or(texel, compare)
    }
}

/// The columns and rows of four texels in reading order.
fn corners([across, down]: [Taps<Float>; 2]) -> [[Float; 2]; 4] {
    std::array::from_fn(|corner| [across.texels[corner % 2], down.texels[corner / 2]])
}

/// The bits of a scalar, or of each component of a vector.
fn components(library: &Library, value: Typed) -> Vec<Word> {
    match library.module.types[value.ty].inner {
        TypeInner::Vector { size, .. } => {
            (0..size as usize).map(|axis| Word::from_any(component(value.node, axis))).collect()
        }
        _ => vec![Word::from_any(value.node)],
    }
}

/// Coordinates, padded with zeros.
fn vector(library: &Library, value: Typed) -> Vec3<Float> {
    let given = components(library, value);
    [0, 1, 2]
        .map(|axis| given.get(axis).map_or(Float::splat(0.0), |&it| Float::from_bits(it)))
        .into()
}
