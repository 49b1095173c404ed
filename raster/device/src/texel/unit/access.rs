//! `textureLoad` and `textureStore`.

use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Mask, Packed, Word, each};
use twinpass_maths::vector::Vec4;
use twinpass_raster::{Rules, convert};
use twinpass_wgsl::exec::{Lanes, Texel};

use super::window::Window;
use super::{Batch, Part, outlined};

pub struct Load<'a> {
    pub window: &'a Window,
    pub words: &'a [u32],
    pub texel: &'a Texel<'a>,
    pub result: &'a mut [Lanes; 4],
}

impl Batch for Load<'_> {
    /// Where the format is a constant, decoding sheds its loop and its branches.
    #[inline(always)]
    fn run<F: Packed>(&mut self, part: Part) {
        match self.window.format {
            Format::R8Unorm => self.load::<F>(Format::R8Unorm, part),
            Format::Rg8Unorm => self.load::<F>(Format::Rg8Unorm, part),
            Format::Rgba8Unorm => self.load::<F>(Format::Rgba8Unorm, part),
            Format::Rgba16Float => self.load::<F>(Format::Rgba16Float, part),
            Format::Rgba32Float => self.load::<F>(Format::Rgba32Float, part),
            Format::Depth32Float => self.load::<F>(Format::Depth32Float, part),
            Format::Rg11b10Ufloat => self.load::<F>(Format::Rg11b10Ufloat, part),
            rarer => outlined!(F, self.load::<F>(rarer, part)),
        }
    }
}

impl Load<'_> {
    #[inline(always)]
    fn load<F: Packed>(&mut self, format: Format, part: Part) {
        let (index, inside) = locate::<F>(self.window, self.texel, part);
        let mut value = convert::fetch::<F>(format, self.words, index);
        if (!inside).any() {
            value = Vec4::select(inside, value, Vec4::splat([0.0; 4]));
        }
        part.put(value, self.result);
    }
}

pub struct Store<'a> {
    pub window: &'a Window,
    pub words: &'a mut [u32],
    pub texel: &'a Texel<'a>,
    pub value: [&'a Lanes; 4],
}

impl Batch for Store<'_> {
    #[inline(always)]
    fn run<F: Packed>(&mut self, part: Part) {
        let (index, inside) = locate::<F>(self.window, self.texel, part);
        let value: [F; 4] = each(
            #[inline(always)]
            |channel| part.floats(self.value[channel]),
        );
        let texels = convert::encode(self.window.format, Rules::default(), value.into());

        let (size, written) = (self.window.format.words(), part.live & F::bitmask(inside));
        let (mut indices, mut words) = ([0; 16], [0; 16]);
        F::store(index, &mut indices);
        for (place, &word) in texels[..size].iter().enumerate() {
            F::store(word, &mut words);
            for lane in (0..F::LANES).filter(|lane| written >> lane & 1 != 0) {
                self.words[indices[lane] as usize * size + place] = words[lane];
            }
        }
    }
}

/// Each texel's index and whether it exists. The index is zero where it doesn't.
#[inline(always)]
fn locate<F: Packed>(window: &Window, texel: &Texel, part: Part) -> (F::Word, F::Mask) {
    if texel.is_flat {
        let (x, y) = (part.words::<F>(texel.coordinates[0]), part.words::<F>(texel.coordinates[1]));
        let ([width, height, _], zero) = (window.size, F::Word::splat(0));
        let first = (window.first_layer << window.samples.trailing_zeros()) * height * width;
        let inside = !(x | y | (zero + (width - 1) - x) | (zero + (height - 1) - y)).lt(zero);
        return (F::Word::select(inside, y * width + x + first, zero), inside);
    }
    let [x, y, z] = each(
        #[inline(always)]
        |axis| part.words::<F>(texel.coordinates[axis]),
    );
    let (layer, sample) = (part.words::<F>(texel.layer), part.words::<F>(texel.sample));
    let mip = part.words::<F>(texel.level);
    let level = window.level::<F>(mip);

    let negative = (x | y | z | layer | sample | mip).lt(F::Word::splat(0));
    let inside = !negative
        & x.lt(level.size[0])
        & y.lt(level.size[1])
        & z.lt(level.size[2])
        & layer.lt(F::Word::splat(window.layers))
        & sample.lt(F::Word::splat(window.samples))
        & mip.lt(F::Word::splat(window.levels));
    let picture = ((layer + window.first_layer) << window.samples.trailing_zeros()) + sample + z;
    (F::Word::select(inside, level.index([x, y, picture]), F::Word::splat(0)), inside)
}
