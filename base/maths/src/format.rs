//! Texel formats, described as data.
//!
//! In memory a texel is one to four little-endian 32-bit words, laid out as WebGPU lays it out.
//! A texel of fewer than four bytes still takes a word, with zeros above it.

/// A texel format, under its WebGPU name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Format {
    R8Unorm,
    Rg8Unorm,
    Rgba8Unorm,
    Rgba8UnormSrgb,
    R16Float,
    Rg16Float,
    Rgba16Float,
    Rg11b10Ufloat,
    R32Uint,
    R32Float,
    Rg32Float,
    Rgba32Float,
    Depth32Float,
}

/// How a channel's bits stand for a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// 0 to 1 in 255 even steps.
    Unorm8,
    /// 0 to 1 in 255 steps along the sRGB curve.
    Srgb8,
    /// A float with five bits of exponent and this many of mantissa; signed if that is ten.
    SmallFloat(u32),
    /// An `f32`.
    Float,
    /// A `u32`.
    Uint,
}

/// Where one channel lies in a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    /// Which of the texel's words holds it.
    pub word: usize,
    /// Its lowest bit in that word.
    pub shift: u32,
    /// What its bits mean.
    pub encoding: Encoding,
}

impl Encoding {
    /// An IEEE 754 half.
    pub const HALF: Self = Self::SmallFloat(10);

    /// How many bits a channel takes.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        match self {
            Self::Unorm8 | Self::Srgb8 => 8,
            Self::HALF => 16,
            Self::SmallFloat(mantissa) => 5 + mantissa,
            Self::Float | Self::Uint => 32,
        }
    }
}

impl Channel {
    /// The channel's bits, shifted down to the lowest.
    #[inline(always)]
    pub const fn mask(self) -> u32 {
        u32::MAX >> (32 - self.encoding.bits())
    }

    /// The channel's bits in `texel`.
    pub const fn extract(self, texel: [u32; 4]) -> u32 {
        texel[self.word] >> self.shift & self.mask()
    }
}

const fn packed<const N: usize>(encodings: [Encoding; N]) -> [Channel; N] {
    let mut channels = [Channel { word: 0, shift: 0, encoding: Encoding::Uint }; N];
    let (mut index, mut bit) = (0, 0);
    while index < N {
        let encoding = encodings[index];
        channels[index] = Channel { word: bit as usize / 32, shift: bit % 32, encoding };
        bit += encoding.bits();
        index += 1;
    }
    channels
}

impl Format {
    /// The channels, red first.
    #[inline(always)]
    pub const fn channels(self) -> &'static [Channel] {
        use Encoding::{Float, SmallFloat, Srgb8, Uint, Unorm8};
        match self {
            Self::R8Unorm => &const { packed([Unorm8]) },
            Self::Rg8Unorm => &const { packed([Unorm8; 2]) },
            Self::Rgba8Unorm => &const { packed([Unorm8; 4]) },
            Self::Rgba8UnormSrgb => &const { packed([Srgb8, Srgb8, Srgb8, Unorm8]) },
            Self::R16Float => &const { packed([Encoding::HALF]) },
            Self::Rg16Float => &const { packed([Encoding::HALF; 2]) },
            Self::Rgba16Float => &const { packed([Encoding::HALF; 4]) },
            Self::Rg11b10Ufloat => &const { packed([SmallFloat(6), SmallFloat(6), SmallFloat(5)]) },
            Self::R32Uint => &const { packed([Uint]) },
            Self::R32Float | Self::Depth32Float => &const { packed([Float]) },
            Self::Rg32Float => &const { packed([Float; 2]) },
            Self::Rgba32Float => &const { packed([Float; 4]) },
        }
    }

    /// How many bytes a texel takes on a GPU.
    #[inline(always)]
    pub const fn bytes(self) -> usize {
        let channels = self.channels();
        let last = channels[channels.len() - 1];
        4 * last.word + (last.shift + last.encoding.bits()) as usize / 8
    }

    /// How many words a texel takes here.
    #[inline(always)]
    pub const fn words(self) -> usize {
        self.bytes().div_ceil(4)
    }
}
