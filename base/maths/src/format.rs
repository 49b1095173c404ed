//! Texel formats, described as data.
//!
//! In memory a texel is one to four little-endian 32-bit words, laid out as WebGPU lays it out.
//! A texel of fewer than four bytes still takes a word, with zeros above it.

use Encoding::{
    Float, Mantissa9, Sint, SmallFloat, SmallSint, SmallUint, Snorm8, Snorm16, Srgb8, Uint, Unorm2,
    Unorm8, Unorm10, Unorm16,
};

macro_rules! formats {
    ($($name:ident: $channels:expr,)*) => {
        /// A texel format, under its WebGPU name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(missing_docs)]
        pub enum Format {
            $($name,)*
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The channels, red first.
            #[inline(always)]
            pub const fn channels(self) -> &'static [Channel] {
                match self {
                    $(Self::$name => &const { $channels },)*
                }
            }
        }
    };
}

formats! {
    R8Unorm: packed([Unorm8]),
    R8Snorm: packed([Snorm8]),
    R8Uint: packed([SmallUint(8)]),
    R8Sint: packed([SmallSint(8)]),
    Rg8Unorm: packed([Unorm8; 2]),
    Rg8Snorm: packed([Snorm8; 2]),
    Rg8Uint: packed([SmallUint(8); 2]),
    Rg8Sint: packed([SmallSint(8); 2]),
    Rgba8Unorm: packed([Unorm8; 4]),
    Rgba8UnormSrgb: packed([Srgb8, Srgb8, Srgb8, Unorm8]),
    Rgba8Snorm: packed([Snorm8; 4]),
    Rgba8Uint: packed([SmallUint(8); 4]),
    Rgba8Sint: packed([SmallSint(8); 4]),
    Bgra8Unorm: blue_first(packed([Unorm8; 4])),
    Bgra8UnormSrgb: blue_first(packed([Srgb8, Srgb8, Srgb8, Unorm8])),
    R16Unorm: packed([Unorm16]),
    R16Snorm: packed([Snorm16]),
    R16Uint: packed([SmallUint(16)]),
    R16Sint: packed([SmallSint(16)]),
    R16Float: packed([Encoding::HALF]),
    Rg16Unorm: packed([Unorm16; 2]),
    Rg16Snorm: packed([Snorm16; 2]),
    Rg16Uint: packed([SmallUint(16); 2]),
    Rg16Sint: packed([SmallSint(16); 2]),
    Rg16Float: packed([Encoding::HALF; 2]),
    Rgba16Unorm: packed([Unorm16; 4]),
    Rgba16Snorm: packed([Snorm16; 4]),
    Rgba16Uint: packed([SmallUint(16); 4]),
    Rgba16Sint: packed([SmallSint(16); 4]),
    Rgba16Float: packed([Encoding::HALF; 4]),
    R32Uint: packed([Uint]),
    R32Sint: packed([Sint]),
    R32Float: packed([Float]),
    Rg32Uint: packed([Uint; 2]),
    Rg32Sint: packed([Sint; 2]),
    Rg32Float: packed([Float; 2]),
    Rgba32Uint: packed([Uint; 4]),
    Rgba32Sint: packed([Sint; 4]),
    Rgba32Float: packed([Float; 4]),
    Rgb10a2Unorm: packed([Unorm10, Unorm10, Unorm10, Unorm2]),
    Rgb10a2Uint: packed([SmallUint(10), SmallUint(10), SmallUint(10), SmallUint(2)]),
    Rg11b10Ufloat: packed([SmallFloat(6), SmallFloat(6), SmallFloat(5)]),
    Rgb9e5Ufloat: packed([Mantissa9; 3]),
    Stencil8: packed([SmallUint(8)]),
    Depth16Unorm: packed([Unorm16]),
    Depth32Float: packed([Float]),
}

/// How a channel's bits stand for a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// 0 to 1 in 3 even steps.
    Unorm2,
    /// 0 to 1 in 255 even steps.
    Unorm8,
    /// 0 to 1 in 1,023 even steps.
    Unorm10,
    /// 0 to 1 in 65,535 even steps.
    Unorm16,
    /// −1 to 1 in two's complement, with 127 even steps each side of zero. −128 is −1 too.
    Snorm8,
    /// The same with 32,767 steps each side.
    Snorm16,
    /// 0 to 1 in 255 steps along the sRGB curve.
    Srgb8,
    /// A float with five bits of exponent and this many of mantissa; signed if that is ten.
    SmallFloat(u32),
    /// An `f32`.
    Float,
    /// An integer of nine bits, to be scaled by the exponent in the top five bits of its word.
    Mantissa9,
    /// An unsigned integer of this many bits, fewer than 32.
    SmallUint(u32),
    /// A `u32`.
    Uint,
    /// A two's complement integer of this many bits, fewer than 32.
    SmallSint(u32),
    /// An `i32`.
    Sint,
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

impl Format {
    /// How many bytes a texel takes on a GPU.
    #[inline(always)]
    pub const fn bytes(self) -> usize {
        let channels = self.channels();
        let last = channels[channels.len() - 1];
        4 * last.word + (last.shift + last.encoding.bits()).div_ceil(8) as usize
    }

    /// How many words a texel takes here.
    #[inline(always)]
    pub const fn words(self) -> usize {
        self.bytes().div_ceil(4)
    }

    /// Whether a shader sees the channels as `u32` or `i32`.
    #[inline(always)]
    pub const fn is_integer(self) -> bool {
        matches!(self.channels()[0].encoding, SmallUint(_) | Uint | SmallSint(_) | Sint)
    }
}

impl Encoding {
    /// An IEEE 754 half.
    pub const HALF: Self = SmallFloat(10);

    /// How many bits a channel takes.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        match self {
            Unorm2 => 2,
            Unorm8 | Snorm8 | Srgb8 => 8,
            Mantissa9 => 9,
            Unorm10 => 10,
            Unorm16 | Snorm16 | Self::HALF => 16,
            SmallFloat(mantissa) => 5 + mantissa,
            SmallUint(bits) | SmallSint(bits) => bits,
            Float | Uint | Sint => 32,
        }
    }

    /// The least and the greatest value of a normalised channel.
    #[inline(always)]
    pub const fn range(self) -> Option<[f32; 2]> {
        match self {
            Unorm2 | Unorm8 | Unorm10 | Unorm16 | Srgb8 => Some([0.0, 1.0]),
            Snorm8 | Snorm16 => Some([-1.0, 1.0]),
            _ => None,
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
    #[inline]
    pub const fn extract(self, texel: [u32; 4]) -> u32 {
        texel[self.word] >> self.shift & self.mask()
    }
}

const fn packed<const N: usize>(encodings: [Encoding; N]) -> [Channel; N] {
    let mut channels = [Channel { word: 0, shift: 0, encoding: Uint }; N];
    let (mut index, mut bit) = (0, 0);
    while index < N {
        let encoding = encodings[index];
        channels[index] = Channel { word: bit as usize / 32, shift: bit % 32, encoding };
        bit += encoding.bits();
        index += 1;
    }
    channels
}

const fn blue_first([first, green, third, alpha]: [Channel; 4]) -> [Channel; 4] {
    [third, green, first, alpha]
}
