//! Everything that a driver's texture unit may return for an uncertain coordinate.

use std::f64::consts::SQRT_2;
use std::sync::LazyLock;

use twinpass_maths::format::{Encoding, Format};
use twinpass_maths::lanes::{Bits, each};
use twinpass_maths::sampling::{Filter, Sampler, Wrap};
use twinpass_raster::{Texture, convert};

use super::span::{Colour, Span, hull, lesser};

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
    let magnified = (lod.low <= 0.0).then_some((sampler.magnify, Span::point(0)));
    let minified = (lod.high > 0.0).then_some((sampler.minify, lod));
    let mut taps = Taps { texture, layer, wrap: sampler.wrap, uv, seen: None };
    let filtered = magnified
        .into_iter()
        .chain(minified)
        .map(|(filter, lod)| taps.mips(filter, sampler.mips, lod));
    let (filtered, seen) = (filtered.reduce(hull), taps.seen);
    let (Some(filtered), Some(seen)) = (filtered, seen) else { return [Span::ANY; 4] };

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

#[inline(always)]
fn blend(a: Colour, b: Colour, weight: f64) -> Colour {
    each(|part| a[part] * (1.0 - weight) + b[part] * weight)
}

/// The least colour that holds `value` at the ends of `span`, which isn't negative, and at the
/// integers between. A piecewise linear function peaks at one of these.
#[inline(always)]
fn over(span: Span, value: impl Fn(f64) -> Colour) -> Colour {
    let (mut all, mut place) = (value(span.low), span.low);
    while place < span.high {
        place = lesser(f64::from(place as u32 + 1), span.high);
        all = hull(all, value(place));
    }
    all
}

/// `value.floor()`, which is a call where a CPU need not have SSE4.
#[inline(always)]
fn floor(value: f64) -> i64 {
    value as i64 - i64::from((value as i64 as f64) > value)
}

struct Taps<'a> {
    texture: &'a Texture<'a>,
    layer: u32,
    wrap: [Wrap; 2],
    uv: [Span; 2],
    /// The range of every texel read.
    seen: Option<Colour>,
}

impl Taps<'_> {
    fn mips(&mut self, filter: Filter, mips: Option<Filter>, lod: Span) -> Colour {
        let lod = lod
            .clamped(0.0, if mips.is_some() { f64::from(self.texture.levels() - 1) } else { 0.0 });
        let lod = if mips == Some(Filter::Linear) { lod } else { lod.map(f64::round) };
        let first = lod.low.floor();
        let levels: Vec<_> =
            (first as u32..=lod.high.ceil() as u32).map(|it| self.level(filter, it)).collect();
        let at = |lod: f64| {
            blend(
                levels[(lod.floor() - first) as usize],
                levels[(lod.ceil() - first) as usize],
                lod - lod.floor(),
            )
        };
        over(lod, at)
    }

    fn level(&mut self, filter: Filter, level: u32) -> Colour {
        let size = self.texture.level_size(level);
        let [x, y] = each(|axis| {
            let texels =
                self.uv[axis].rounded(2.0).widened(COORDINATE_STEP) * f64::from(size[axis]);
            // On a level one texel wide, every coordinate reads the same.
            let texels =
                if size[axis] == 1 { Span::point(0.5) } else { texels.widened(WEIGHT_STEP) };
            if filter == Filter::Linear {
                texels - Span::point(0.5)
            } else {
                texels.map(f64::floor)
            }
        });
        if !(x.high - x.low < MAX_FOOTPRINT && y.high - y.low < MAX_FOOTPRINT) {
            let is_normalised = matches!(
                self.texture.format().channels()[0].encoding,
                Encoding::Unorm8 | Encoding::Srgb8
            );
            return self.saw([if is_normalised { Span::new(0.0, 1.0) } else { Span::ANY }; 4]);
        }
        let (first, last) = ([floor(x.low), floor(y.low)], [-floor(-x.high), -floor(-y.high)]);
        let width = (last[0] - first[0] + 1) as usize;
        let (format, mut footprint) = (self.texture.format(), Vec::with_capacity(4 * width));
        for row in first[1]..last[1] + 1 {
            let row = wrapped(self.wrap[1], row, size[1]);
            for column in first[0]..last[0] + 1 {
                let place = [wrapped(self.wrap[0], column, size[0]), row];
                let texel = decode(format, self.texture.texel(place, self.layer, level));
                self.saw(each(|part| Span::point(texel[part])));
                footprint.push(texel);
            }
        }
        let (x, y) = (x - Span::point(first[0] as f64), y - Span::point(first[1] as f64));
        let bilinear = |x: f64, y: f64| {
            let across = |row: usize| between(x, |column| footprint[row * width + column]);
            let blended = between(y, across);
            each(|part| Span::point(blended[part]))
        };
        over(y, |y| over(x, |x| bilinear(x, y)))
    }

    #[inline]
    fn saw(&mut self, colour: Colour) -> Colour {
        self.seen = Some(self.seen.map_or(colour, |seen| hull(seen, colour)));
        colour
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

/// The blend of the values at the whole numbers on each side of `place`, which isn't negative.
#[inline(always)]
fn between(place: f64, value: impl Fn(usize) -> [f64; 4]) -> [f64; 4] {
    let whole = place as u32;
    let (before, weight) = (value(whole as usize), place - f64::from(whole));
    if weight == 0.0 {
        return before;
    }
    let after = value(whole as usize + 1);
    each(|part| before[part] * (1.0 - weight) + after[part] * weight)
}

/// A texel's value. The formats of every material are looked up.
fn decode(format: Format, words: [u32; 4]) -> [f64; 4] {
    static BYTES: LazyLock<[[f64; 256]; 2]> = LazyLock::new(|| {
        let value = |encoding, byte| convert::decode_channel::<f32>(encoding, Bits(byte)).into();
        [Encoding::Unorm8, Encoding::Srgb8].map(|it| each(|byte| value(it, byte as u32)))
    });
    let ([linear, srgb], [r, g, b, a]) = (&*BYTES, words[0].to_le_bytes().map(usize::from));
    match format {
        Format::Rgba8Unorm => [linear[r], linear[g], linear[b], linear[a]],
        Format::Rgba8UnormSrgb => [srgb[r], srgb[g], srgb[b], linear[a]],
        _ => convert::decode::<f32>(format, words.map(Bits)).to_array().map(f64::from),
    }
}
