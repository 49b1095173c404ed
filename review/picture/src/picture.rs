//! One attachment's texels, captured from any leg.

use std::fmt;

use twinpass_maths::format::{Channel, Encoding, Format};
use twinpass_maths::lanes::Bits;
use twinpass_raster::{Image, convert};

/// Pictures are compared this many words at a time, since most are the same.
const RUN_WORDS: usize = 256;

/// Texels in reading order, [`Format::words`] words for each.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    /// How a texel's words are laid out.
    pub format: Format,
    /// The width and the height.
    pub size: [u32; 2],
    /// The texels.
    pub words: Vec<u32>,
}

/// One texel of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texel {
    /// How its words are laid out.
    pub format: Format,
    /// Its words, and then zeros.
    pub words: [u32; 4],
}

impl Picture {
    /// How many texels it has.
    #[expect(clippy::len_without_is_empty, reason = "no texture is empty")]
    pub fn len(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// The column and row of the texel at this place in reading order.
    #[inline]
    pub fn pixel(&self, index: usize) -> [u32; 2] {
        [index as u32 % self.size[0], index as u32 / self.size[0]]
    }

    /// The texel at this place in reading order.
    #[inline]
    pub fn texel(&self, index: usize) -> Texel {
        let count = self.format.words();
        let words = &self.words[index * count..][..count];
        let word = |at: usize| words.get(at).copied().unwrap_or(0);
        Texel { format: self.format, words: [word(0), word(1), word(2), word(3)] }
    }

    /// Every texel, in reading order.
    pub fn texels(&self) -> impl Iterator<Item = Texel> {
        (0..self.len()).map(|index| self.texel(index))
    }

    /// The places at which any bit differs.
    pub fn differences(&self, other: &Self) -> Vec<usize> {
        assert_eq!((self.format, self.size), (other.format, other.size));
        let (words, mut places) = (self.format.words(), Vec::new());
        let runs = self.words.chunks(RUN_WORDS).zip(other.words.chunks(RUN_WORDS));
        for (run, (ours, theirs)) in runs.enumerate().filter(|(_, (a, b))| a != b) {
            let differing = (0..ours.len()).filter(|&at| ours[at] != theirs[at]);
            places.extend(differing.map(|at| (run * RUN_WORDS + at) / words));
        }
        places.dedup();
        places
    }

    /// XXH3-128 of the words, little-endian, in hexadecimal.
    pub fn hash(&self) -> String {
        format!("{:032x}", xxhash_rust::xxh3::xxh3_128(self.bytes()))
    }

    /// The words, little-endian.
    pub fn bytes(&self) -> &[u8] {
        const { assert!(cfg!(target_endian = "little"), "wgpu has no big-endian target") };
        bytemuck::cast_slice(&self.words)
    }

    /// The same texels, in the rasterizer's tiles.
    pub fn to_image(&self) -> Image {
        Image::from_rows(self.format, self.size, &self.words)
    }
}

impl From<&Image> for Picture {
    fn from(image: &Image) -> Self {
        Self { format: image.format(), size: image.size(), words: image.to_rows() }
    }
}

impl Texel {
    /// One channel as a number. An `f64` holds every encoding exactly.
    #[inline(always)]
    pub fn value(self, channel: &Channel) -> f64 {
        // With the encoding a constant, these three take a few instructions and no table of jumps.
        match channel.encoding {
            Encoding::Float => self.decode(&Channel { encoding: Encoding::Float, ..*channel }),
            Encoding::HALF => self.decode(&Channel { encoding: Encoding::HALF, ..*channel }),
            Encoding::Unorm8 => self.decode(&Channel { encoding: Encoding::Unorm8, ..*channel }),
            _ => self.decode_any(channel),
        }
    }

    #[inline(never)]
    fn decode_any(self, channel: &Channel) -> f64 {
        self.decode(channel)
    }

    #[inline(always)]
    fn decode(self, channel: &Channel) -> f64 {
        match (channel.encoding, channel.extract(self.words)) {
            (Encoding::Float, bits) => f32::from_bits(bits).into(),
            (Encoding::Uint | Encoding::SmallUint(_), bits) => bits.into(),
            (encoding @ (Encoding::Sint | Encoding::SmallSint(_)), bits) => {
                (convert::decode_channel::<f32>(encoding, Bits(bits)).to_bits() as i32).into()
            }
            (Encoding::Mantissa9, _) => {
                let colour = convert::decode::<f32>(self.format, self.words.map(Bits));
                colour.to_array()[channel.shift as usize / 9].into()
            }
            (encoding, bits) => convert::decode_channel::<f32>(encoding, Bits(bits)).into(),
        }
    }

    /// Each channel as a number, red first.
    #[inline]
    pub fn values(self) -> impl Iterator<Item = f64> {
        self.format.channels().iter().map(move |channel| self.value(channel))
    }

    /// For each channel, how many of the format's values lie from this one's to `other`'s: ULP, in
    /// a float. The two zeros are one apart, and a NaN is `u64::MAX` from anything but a NaN.
    pub fn steps_to(self, other: Self) -> impl Iterator<Item = u64> {
        self.format.channels().iter().map(move |channel| {
            match [self, other].map(|texel| texel.value(channel).is_nan()) {
                [false, false] => self.rank(channel).abs_diff(other.rank(channel)),
                [true, true] => {
                    u64::from(channel.extract(self.words) != channel.extract(other.words))
                }
                _ => u64::MAX,
            }
        })
    }

    /// The most [steps](Self::steps_to) in any channel, in words.
    pub fn distance_to(self, other: Self) -> String {
        let is_float =
            self.format.channels()[0].encoding.range().is_none() && !self.format.is_integer();
        match self.steps_to(other).max().unwrap_or(0) {
            u64::MAX => "one is NaN".into(),
            steps if is_float => format!("{steps} ULP apart"),
            1 => "1 step apart".into(),
            steps => format!("{steps} steps apart"),
        }
    }

    /// A channel's place among all the values that it can hold.
    fn rank(self, channel: &Channel) -> i64 {
        let (bits, sign) = (channel.extract(self.words), channel.mask() / 2 + 1);
        match channel.encoding {
            Encoding::Float | Encoding::HALF if bits & sign != 0 => -1 - i64::from(bits ^ sign),
            Encoding::Snorm8 | Encoding::Snorm16 | Encoding::SmallSint(_) | Encoding::Sint => {
                (bits ^ sign).into()
            }
            // Each exponent adds its upper half of the mantissas.
            Encoding::Mantissa9 => {
                let spare = (self.words[0] >> 27).min(if bits == 0 {
                    31
                } else {
                    bits.leading_zeros() - 23
                });
                i64::from(((self.words[0] >> 27) - spare) << 8) + (i64::from(bits) << spare)
            }
            _ => bits.into(),
        }
    }
}

impl fmt::Display for Texel {
    /// The values, then the bits.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = |channel: &Channel| match channel.encoding {
            Encoding::Unorm8 | Encoding::Srgb8 => format!("{}/255", channel.extract(self.words)),
            Encoding::Uint => channel.extract(self.words).to_string(),
            _ => format!("{:?}", self.value(channel) as f32),
        };
        let values: Vec<_> = self.format.channels().iter().map(value).collect();
        write!(f, "({}) 0x", values.join(", "))?;
        let digits = 2 * self.format.bytes().min(4);
        self.words[..self.format.words()]
            .iter()
            .rev()
            .try_for_each(|word| write!(f, "{word:0digits$x}"))
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({:?}, {:?}, {})", self.format, self.size, self.hash())
    }
}
