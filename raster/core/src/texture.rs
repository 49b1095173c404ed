//! Textures in memory, for the filter in [`twinpass_maths::sampling`] to read.

use std::fmt;

use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Mask, Packed, Real, Word};
use twinpass_maths::sampling::{self, Sampler, Texels, srgb_to_linear, unorm8};
use twinpass_maths::vector::{Vec2, Vec4, vec2, vec4};

use crate::{Compare, MAX_SIZE, convert, outlined};

/// A mip-mapped array of 2D pictures, borrowed.
#[derive(Clone, Copy)]
pub struct Texture<'a> {
    format: Format,
    size: [u32; 2],
    layers: u32,
    levels: u32,
    /// The index of each level's first texel.
    starts: [u32; 16],
    words: &'a [u32],
}

impl<'a> Texture<'a> {
    /// A texture of as many levels as `words` holds. Each level has every layer in turn, each in
    /// reading order, and is half the size of the one before, rounding down.
    ///
    /// # Panics
    /// If a side is zero or above [`MAX_SIZE`], or `words` doesn't end where a level does.
    pub fn new(format: Format, size: [u32; 2], layers: u32, words: &'a [u32]) -> Self {
        assert!(size.iter().all(|side| (1..=MAX_SIZE).contains(side)), "{size:?} is out of range");
        assert!(words.len() <= i32::MAX as usize, "a texture's words are indexed in 31 bits");
        let mut texture = Self { format, size, layers, levels: 0, starts: [0; 16], words };
        let (mut texels, most_levels) = (0, size[0].max(size[1]).ilog2() + 1);
        while texels * format.words() < words.len() && texture.levels < most_levels {
            texture.starts[texture.levels as usize] = texels as u32;
            let [width, height] = texture.level_size(texture.levels);
            texels += width as usize * height as usize * layers as usize;
            texture.levels += 1;
        }
        assert!(texels > 0 && texels * format.words() == words.len(), "a level is incomplete");
        texture
    }

    /// The same, for a caller that already has the index of each level's first texel.
    #[inline(always)]
    pub fn with_levels(
        format: Format,
        size: [u32; 3],
        levels: (u32, [u32; 16]),
        words: &'a [u32],
    ) -> Self {
        let ([width, height, layers], (levels, starts)) = (size, levels);
        Self { format, size: [width, height], layers, levels, starts, words }
    }

    /// What the texels mean.
    pub fn format(&self) -> Format {
        self.format
    }

    /// How many mip levels there are.
    pub fn levels(&self) -> u32 {
        self.levels
    }

    /// The width and height of a level.
    pub fn level_size(&self, level: u32) -> [u32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    /// The words of one texel, padded with zeros. `layer` is clamped to those that there are.
    pub fn texel(&self, [x, y]: [u32; 2], layer: u32, level: u32) -> [u32; 4] {
        let [width, height] = self.level_size(level);
        let row = layer.min(self.layers - 1) * height + y;
        let index = self.starts[level as usize] + row * width + x;
        let words = &self.words[index as usize * self.format.words()..][..self.format.words()];
        std::array::from_fn(|word| words.get(word).copied().unwrap_or(0))
    }

    /// WGSL's `textureSampleLevel` or, with no `lod`, its `textureSample`. `layer` is clamped to
    /// those that there are.
    #[inline(always)]
    pub fn sample<F: Packed>(
        &self,
        sampler: Sampler,
        uv: Vec2<F>,
        layer: F::Word,
        lod: Option<F>,
    ) -> Vec4<F> {
        // With the usual sampler as a constant, the filter sheds a third of its addressing.
        let is_usual = sampler == Sampler::default();
        match self.format {
            Format::Rgba8Unorm if is_usual => self.filter_usually(Rgba8::<false>, uv, layer, lod),
            Format::Rgba8UnormSrgb if is_usual => {
                self.filter_usually(Rgba8::<true>, uv, layer, lod)
            }
            Format::Rgba8Unorm => self.filter(Rgba8::<false>, sampler, uv, layer, lod),
            Format::Rgba8UnormSrgb => self.filter(Rgba8::<true>, sampler, uv, layer, lod),
            _ => self.filter(AnyFormat, sampler, uv, layer, lod),
        }
    }

    /// The level that `textureSample` takes for these derivatives of its coordinates.
    #[inline(always)]
    pub fn level_of_detail<F: Packed>(&self, dx: Vec2<F>, dy: Vec2<F>) -> F {
        sampling::level_of_detail(
            &Layer { texture: self, layer: F::Word::splat(0), reader: AnyFormat },
            dx,
            dy,
        )
    }

    /// The alpha of WGSL's `textureSample` on the first layer, for a fraction of the work.
    #[inline(always)]
    pub fn sample_alpha<F: Packed>(&self, sampler: Sampler, uv: Vec2<F>) -> F {
        let layer = F::Word::splat(0);
        match self.format {
            Format::Rgba8Unorm | Format::Rgba8UnormSrgb => {
                outlined!(F, self.filter_in_line(Rgba8::<false>, sampler, uv, layer, None).w)
            }
            _ => self.filter(AnyFormat, sampler, uv, layer, None).w,
        }
    }

    /// WGSL's `textureSampleCompare`: the filtered share of the texels to which `depth` stands in
    /// the relation `compare`.
    #[inline(always)]
    pub fn sample_compare<F: Packed>(
        &self,
        sampler: Sampler,
        (compare, depth): (Compare, F),
        uv: Vec2<F>,
        layer: F::Word,
        lod: Option<F>,
    ) -> F {
        self.filter(Compared(compare, depth), sampler, uv, layer, lod).x
    }

    #[inline(always)]
    fn filter<F: Packed>(
        &self,
        reader: impl Reader<F>,
        sampler: Sampler,
        uv: Vec2<F>,
        layer: F::Word,
        lod: Option<F>,
    ) -> Vec4<F> {
        outlined!(F, self.filter_in_line(reader, sampler, uv, layer, lod))
    }

    #[inline(always)]
    fn filter_usually<F: Packed>(
        &self,
        reader: impl Reader<F>,
        uv: Vec2<F>,
        layer: F::Word,
        lod: Option<F>,
    ) -> Vec4<F> {
        outlined!(F, self.filter_in_line(reader, Sampler::default(), uv, layer, lod))
    }

    #[inline(always)]
    fn filter_in_line<F: Packed>(
        &self,
        reader: impl Reader<F>,
        sampler: Sampler,
        uv: Vec2<F>,
        layer: F::Word,
        lod: Option<F>,
    ) -> Vec4<F> {
        let layer = layer.max(F::Word::splat(0)).min(F::Word::splat(self.layers - 1));
        let texels = Layer { texture: self, layer, reader };
        let (dx, dy) = (vec2(uv.x.dpdx(), uv.y.dpdx()), vec2(uv.x.dpdy(), uv.y.dpdy()));
        let lod = match lod {
            Some(lod) => lod,
            None => sampling::level_of_detail(&texels, dx, dy),
        };
        sampling::sample(&texels, F::Word::splat(sampler.to_bits()), uv, lod)
    }
}

struct Layer<'a, F: Packed, R> {
    texture: &'a Texture<'a>,
    layer: F::Word,
    reader: R,
}

impl<F: Packed, R: Reader<F>> Texels<F> for Layer<'_, F, R> {
    #[inline(always)]
    fn size(&self) -> Vec2<F::Word> {
        vec2(F::Word::splat(self.texture.size[0]), F::Word::splat(self.texture.size[1]))
    }

    #[inline(always)]
    fn levels(&self) -> F::Word {
        F::Word::splat(self.texture.levels)
    }

    #[inline(always)]
    fn load(&self, x: F::Word, y: F::Word, level: F::Word) -> Vec4<F> {
        self.reader.read(self.texture, self.row(y, level) + x)
    }

    #[inline(always)]
    fn load_pair(&self, [left, right]: [F::Word; 2], y: F::Word, level: F::Word) -> [Vec4<F>; 2] {
        let row = self.row(y, level);
        self.reader.read_pair(self.texture, [row + left, row + right])
    }
}

impl<F: Packed, R: Reader<F>> Layer<'_, F, R> {
    /// The index of a row's first texel.
    #[inline(always)]
    fn row(&self, y: F::Word, level: F::Word) -> F::Word {
        let (size, one) = (self.size(), F::Word::splat(1));
        let (width, height) = (size.x.shr_each(level).max(one), size.y.shr_each(level).max(one));
        F::lookup(&self.texture.starts, level) + (self.layer * height + y) * width
    }
}

/// Turns a texel's index into the value that is filtered.
trait Reader<F: Packed> {
    fn read(&self, texture: &Texture, index: F::Word) -> Vec4<F>;

    #[inline(always)]
    fn read_pair(&self, texture: &Texture, [left, right]: [F::Word; 2]) -> [Vec4<F>; 2] {
        [self.read(texture, left), self.read(texture, right)]
    }
}

/// The formats of nearly every material, decoded in line.
struct Rgba8<const SRGB: bool>;

impl<const SRGB: bool> Rgba8<SRGB> {
    #[inline(always)]
    fn decode<F: Packed>(word: F::Word) -> Vec4<F> {
        let (red, green) = (unorm8(word & 0xff), unorm8(word >> 8 & 0xff));
        let (blue, alpha) = (unorm8(word >> 16 & 0xff), unorm8(word >> 24));
        if SRGB {
            vec4(srgb_to_linear(red), srgb_to_linear(green), srgb_to_linear(blue), alpha)
        } else {
            vec4(red, green, blue, alpha)
        }
    }
}

impl<F: Packed, const SRGB: bool> Reader<F> for Rgba8<SRGB> {
    #[inline(always)]
    fn read(&self, texture: &Texture, index: F::Word) -> Vec4<F> {
        Self::decode(F::gather(texture.words, index))
    }

    #[inline(always)]
    fn read_pair(&self, texture: &Texture, [left, right]: [F::Word; 2]) -> [Vec4<F>; 2] {
        let [first, next] = F::gather2(texture.words, left);
        let is_apart = (!right.eq(left + 1)).any();
        [
            Self::decode(first),
            Self::decode(if is_apart { F::gather(texture.words, right) } else { next }),
        ]
    }
}

struct AnyFormat;

impl<F: Packed> Reader<F> for AnyFormat {
    #[inline(always)]
    fn read(&self, texture: &Texture, index: F::Word) -> Vec4<F> {
        outlined!(F, convert::fetch(texture.format, texture.words, index))
    }
}

struct Compared<F>(Compare, F);

impl<F: Packed> Reader<F> for Compared<F> {
    #[inline(always)]
    fn read(&self, texture: &Texture, index: F::Word) -> Vec4<F> {
        let stored: Vec4<F> = AnyFormat.read(texture, index);
        Vec4::all(Real::select(self.0.test(self.1, stored.x), F::splat(1.0), F::splat(0.0)))
    }
}

impl fmt::Debug for Texture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { format, size: [width, height], layers, levels, .. } = self;
        write!(f, "Texture({format:?}, {width}×{height}×{layers}, {levels} levels)")
    }
}
