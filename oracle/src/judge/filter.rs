//! Everything that a driver's texture unit may return for an uncertain coordinate.

use std::f64::consts::SQRT_2;
use std::sync::LazyLock;

use twinpass_maths::format::{Encoding, Format};
use twinpass_maths::lanes::{Bits, each};
use twinpass_maths::sampling::{Filter, Sampler, Wrap};
use twinpass_raster::{Texture, convert};

use super::span::{Colour, Span, greater, lesser};
use super::vectors::widely;

/// Weights have eight bits, in Direct3D and on every Vulkan driver that we know.
const WEIGHT_STEP: f64 = 1.0 / 256.0;
/// Coordinates may be 16-bit fractions of the texture, as SwiftShader's are.
const COORDINATE_STEP: f64 = 1.0 / 65536.0;
/// Vulkan allows four bits of level, and a piecewise linear logarithm is off by up to 0.09.
const LEVEL_ERROR: f64 = 1.0 / 16.0 + 0.09;
/// Trilinear filtering in 8-bit fixed point blends three times, and may drop a step each time.
const BLEND_ERROR: f64 = 3.0 / 255.0;
/// Direct3D allows sRGB decoding half a step; lavapipe's is off by up to 0.3.
const SRGB_ERROR: f64 = 0.5 / 255.0;
/// A footprint wider than this many texels is not searched, and may be any colour.
const MAX_FOOTPRINT: f64 = 16.0;

/// Bounds a sample of one layer at `uv`, at a level of detail within `lod`.
pub(super) fn bounds(
    texture: &Texture,
    sampler: Sampler,
    uv: [Span; 2],
    layer: u32,
    lod: Span,
) -> Colour {
    let (filtered, seen) = widely(
        #[inline(always)]
        || {
            let mut taps = Taps { texture, layer, wrap: sampler.wrap, uv, seen: Range::EMPTY };
            let mut filtered = Range::EMPTY;
            let ways = [(sampler.magnify, Span::point(0)), (sampler.minify, lod)];
            for ((filter, lod), is_taken) in ways.into_iter().zip([lod.low <= 0.0, lod.high > 0.0])
            {
                if is_taken {
                    filtered.join(taps.mips(filter, sampler.mips, lod));
                }
            }
            (filtered.spans(), taps.seen.spans())
        },
    );

    // However coarse the arithmetic, a blend stays among the texels that went into it.
    each(|part| match texture.format().channels().get(part).map(|channel| channel.encoding) {
        Some(Encoding::Srgb8) => filtered[part].widened(SRGB_ERROR).clamped(0.0, 1.0),
        Some(Encoding::Unorm8) => filtered[part]
            .widened(BLEND_ERROR)
            .clamped(seen[part].low, seen[part].high)
            .widened(COORDINATE_STEP),
        _ => filtered[part].widened(seen[part].radius() * WEIGHT_STEP).rounded(8.0),
    })
}

/// The level of detail, for coordinates that each change by these amounts across and down. Vulkan
/// lets a pixel's length in texels be anything from its longer component to √2 times their sum.
pub(super) fn level_of_detail(texture: &Texture, [u, v]: [[Span; 2]; 2]) -> Span {
    let [width, height] = texture.level_size(0).map(f64::from);
    let [across, down] = [0, 1].map(|axis| {
        let (u, v) = (u[axis].abs() * width, v[axis].abs() * height);
        Span::new(u.low.max(v.low), SQRT_2 * (u.high + v.high))
    });
    Span::new(across.low.max(down.low), across.high.max(down.high))
        .map(libm::log2)
        .widened(LEVEL_ERROR)
}

/// A value for each channel.
type Channels = [f64; 4];

/// The least and the greatest of some colours, with the ends apart so that each fills a vector.
#[derive(Clone, Copy)]
struct Range {
    low: Channels,
    high: Channels,
}

impl Range {
    const EMPTY: Self = Self { low: [f64::INFINITY; 4], high: [f64::NEG_INFINITY; 4] };

    /// A channel that is NaN may be anything.
    #[inline(always)]
    fn of(colour: Channels) -> Self {
        let end =
            |limit: f64| each(|part| if colour[part].is_nan() { limit } else { colour[part] });
        Self { low: end(f64::NEG_INFINITY), high: end(f64::INFINITY) }
    }

    #[inline(always)]
    fn join(&mut self, other: Self) {
        self.low = each(|part| lesser(self.low[part], other.low[part]));
        self.high = each(|part| greater(self.high[part], other.high[part]));
    }

    #[inline(always)]
    fn spans(self) -> Colour {
        each(|part| Span::new(self.low[part], self.high[part]))
    }
}

#[inline(always)]
fn blend(a: Channels, b: Channels, weight: f64) -> Channels {
    each(|part| a[part] * (1.0 - weight) + b[part] * weight)
}

/// The part of a span that lies between two neighbouring whole numbers. What is linear between them
/// peaks at its ends.
struct Cell {
    /// Both are the same if the span is one whole number.
    sides: [i64; 2],
    /// The weight of the second side, at each end.
    weights: [f64; 2],
}

#[inline(always)]
fn cells(span: Span) -> impl Iterator<Item = Cell> {
    let (first, last) = (span.low.floor() as i64, span.high.ceil() as i64);
    (first..last.max(first + 1)).map(
        #[inline(always)]
        move |side| {
            let Span { low, high } = (span - Span::point(side as f64)).clamped(0.0, 1.0);
            Cell { sides: [side, last.min(side + 1)], weights: [low, high] }
        },
    )
}

struct Taps<'a> {
    texture: &'a Texture<'a>,
    layer: u32,
    wrap: [Wrap; 2],
    uv: [Span; 2],
    /// Every texel read.
    seen: Range,
}

impl Taps<'_> {
    #[inline(always)]
    fn mips(&mut self, filter: Filter, mips: Option<Filter>, lod: Span) -> Range {
        let lod = lod
            .clamped(0.0, if mips.is_some() { f64::from(self.texture.levels() - 1) } else { 0.0 });
        let lod = if mips == Some(Filter::Linear) { lod } else { lod.map(f64::round) };
        let (mut all, mut finer) = (Range::EMPTY, None::<Range>);
        for level in lod.low.floor() as u32..lod.high.ceil() as u32 + 1 {
            let coarser = self.level(filter, level);
            if let Some(finer) = finer.replace(coarser) {
                let weights = (lod - Span::point(level - 1)).clamped(0.0, 1.0);
                for weight in [weights.low, weights.high] {
                    let low = Range::of(blend(finer.low, coarser.low, weight)).low;
                    all.join(Range { low, ..Range::of(blend(finer.high, coarser.high, weight)) });
                }
            } else if lod.high == f64::from(level) {
                all = coarser;
            }
        }
        all
    }

    #[inline(always)]
    fn level(&mut self, filter: Filter, level: u32) -> Range {
        let size = self.texture.level_size(level);
        let (x, y) = (self.place(filter, 0, size[0]), self.place(filter, 1, size[1]));
        if !(x.high - x.low < MAX_FOOTPRINT && y.high - y.low < MAX_FOOTPRINT) {
            let any = match self.texture.format().channels()[0].encoding {
                Encoding::Unorm8 | Encoding::Srgb8 => Range { low: [0.0; 4], high: [1.0; 4] },
                _ => Range::of([f64::NAN; 4]),
            };
            self.seen.join(any);
            return any;
        }
        let mut all = Range::EMPTY;
        for down in cells(y) {
            for across in cells(x) {
                let mut texels = [[0.0; 4]; 4];
                for (at, texel) in texels.iter_mut().enumerate() {
                    let column = wrapped(self.wrap[0], across.sides[at % 2], size[0]);
                    let row = wrapped(self.wrap[1], down.sides[at / 2], size[1]);
                    let words = self.texture.texel([column, row], self.layer, level);
                    *texel = decode(self.texture.format(), words);
                    self.seen.join(Range::of(*texel));
                }
                for weight in across.weights {
                    let upper = blend(texels[0], texels[1], weight);
                    let lower = blend(texels[2], texels[3], weight);
                    all.join(Range::of(blend(upper, lower, down.weights[0])));
                    all.join(Range::of(blend(upper, lower, down.weights[1])));
                }
            }
        }
        all
    }

    /// Where a level of `size` is read along one axis, in texels from the first one's centre.
    #[inline(always)]
    fn place(&self, filter: Filter, axis: usize, size: u32) -> Span {
        let texels = self.uv[axis].rounded(2.0).widened(COORDINATE_STEP) * f64::from(size);
        // On a level one texel wide, every coordinate reads the same.
        let texels = if size == 1 { Span::point(0.5) } else { texels.widened(WEIGHT_STEP) };
        if filter == Filter::Linear { texels - Span::point(0.5) } else { texels.map(f64::floor) }
    }
}

/// The texel that stands for this one of a row or column of `size`.
#[inline(always)]
fn wrapped(wrap: Wrap, index: i64, size: u32) -> u32 {
    let size = i64::from(size);
    (match wrap {
        _ if (0..size).contains(&index) => index,
        Wrap::Repeat => index.rem_euclid(size),
        Wrap::Mirror => index.rem_euclid(2 * size).min(2 * size - 1 - index.rem_euclid(2 * size)),
        Wrap::Clamp => index.clamp(0, size - 1),
    }) as u32
}

/// A texel's value. The formats of every material are looked up.
#[inline(always)]
fn decode(format: Format, words: [u32; 4]) -> Channels {
    static BYTES: LazyLock<[[f64; 256]; 2]> = LazyLock::new(|| {
        let value = |encoding, byte| convert::decode_channel::<f32>(encoding, Bits(byte)).into();
        [Encoding::Unorm8, Encoding::Srgb8].map(|it| each(|byte| value(it, byte as u32)))
    });
    let ([linear, srgb], [r, g, b, a]) = (&*BYTES, words[0].to_le_bytes().map(usize::from));
    match format {
        Format::Rgba8Unorm => [linear[r], linear[g], linear[b], linear[a]],
        Format::Rgba8UnormSrgb => [srgb[r], srgb[g], srgb[b], linear[a]],
        _ => decode_slowly(format, words),
    }
}

#[inline(never)]
fn decode_slowly(format: Format, words: [u32; 4]) -> Channels {
    convert::decode::<f32>(format, words.map(Bits)).to_array().map(f64::from)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use twinpass_maths::lanes::{Quad, Real};
    use twinpass_maths::vector::Vec2;

    use super::*;

    fn samplers() -> impl Strategy<Value = Sampler> {
        let wrap = || select(&[Wrap::Repeat, Wrap::Mirror, Wrap::Clamp]);
        let filter = || select(&[Filter::Nearest, Filter::Linear]);
        ([wrap(), wrap()], filter(), filter(), proptest::option::of(filter()))
            .prop_map(|(wrap, magnify, minify, mips)| Sampler { wrap, magnify, minify, mips })
    }

    /// A start, a width, and a share of the way across.
    fn spans(widest: f32) -> impl Strategy<Value = (Span, f32)> {
        (-1.0f32..3.0, 0.0..widest, 0.0f32..1.0).prop_map(|(low, width, share)| {
            (Span::new(low.into(), (low + width).into()), low + width * share)
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn a_bound_holds_each_sample_within_its_spans(
            texels in proptest::collection::vec(0.0f32..1.0, 8 * 4 + 4 * 2 + 2 + 1),
            sampler in samplers(),
            [(across, u), (down, v), (levels, lod)] in [spans(0.4), spans(0.4), spans(2.0)],
        ) {
            let texture = Texture::new(Format::R32Float, [8, 4], 1, bytemuck::cast_slice(&texels));
            let (uv, layer) = (Vec2::<Quad>::splat([u, v]), Quad([Bits(0); 4]));
            let sample = texture.sample(sampler, uv, layer, Some(Real::splat(lod))).x.0[0].into();
            prop_assert!(bounds(&texture, sampler, [across, down], 0, levels)[0].contains(sample));

            let sampler = Sampler { magnify: Filter::Linear, minify: Filter::Linear, ..sampler };
            let bound = bounds(&texture, sampler, [u, v].map(Span::point), 0, Span::point(lod))[0];
            prop_assert!(bound.radius() < 4.0 * WEIGHT_STEP, "{bound:?}");
        }
    }

    #[test]
    fn only_a_footprint_that_reaches_a_nan_may_be_anything() {
        let texels = [0.25, 0.25, 0.25, f32::NAN];
        let texture = Texture::new(Format::R32Float, [4, 1], 1, bytemuck::cast_slice(&texels));
        let at = |u: f64| {
            bounds(&texture, Sampler::default(), [u, 0.5].map(Span::point), 0, Span::point(0))[0]
        };
        assert_eq!([at(0.5), at(0.7)], [Span::point(0.25).rounded(8.0), Span::ANY]);
    }
}
