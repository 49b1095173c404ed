//! What a twin reads, as intervals: buffers, images and textures.

use std::ops::RangeInclusive;

use twinpass_maths::format::Encoding;
use twinpass_maths::lanes::{Bits, Quad, each};
use twinpass_maths::sampling::Sampler;
use twinpass_maths::vector::{Vec2, Vec4};
use twinpass_raster::{Image, Lane, Texture, convert};

use super::interval::{Interval, sum};
use super::span::{Colour, Span, hull};
use super::{filter, paths};

/// A coordinate that may be more whole numbers than this isn't tried at each.
const MAX_CHOICES: f64 = 4.0;

impl Lane for Interval {
    type Stored = Quad;
    type Pixel = [[u32; 2]; 4];

    const IS_EXACT: bool = false;

    #[inline]
    fn from_stored(value: Quad) -> Self {
        Self::from_fn(|lane| Span::point(value.0[lane]))
    }

    fn uint(value: Quad<Bits>) -> Self {
        Self::from_fn(|lane| Span::point(value.0[lane].0))
    }

    fn whole(self) -> Self {
        let mut wholes: [Span; 4] = each(|lane| self.lane(lane).map(f64::floor));
        if let Some(whole) = paths::lane().map(|lane| &mut wholes[lane]) {
            while whole.low < whole.high && whole.high - whole.low < MAX_CHOICES {
                match paths::fork() {
                    Some(true) => whole.low += 1.0,
                    Some(false) => whole.high = whole.low,
                    None => break,
                }
            }
        }
        Self::from_fn(|lane| wholes[lane])
    }

    fn texel_number(self) -> Quad<Bits> {
        Quad(each(|lane| Bits(self.lane(lane).low as u32)))
    }

    #[inline]
    fn derivatives(self) -> [Self; 2] {
        let along =
            |step: usize| Self::from_fn(|at| sum(self.lane(at | step), -self.lane(at & !step)));
        [along(1), along(2)]
    }

    #[inline(never)]
    fn texel(image: &Image, pixel: Self::Pixel) -> Vec4<Self> {
        let texels = pixel.map(|it| load(image, it));
        each::<_, 4>(|part| Self::from_fn(|lane| texels[lane][part])).into()
    }

    #[inline(never)]
    fn texel_at(image: &Image, at: Vec2<Self>) -> Vec4<Self> {
        judged(|lane| load_any(image, choices(image, at, lane, 1), [0, 0])).into()
    }

    #[inline(never)]
    fn load_texel(image: &Image, [columns, rows]: [Quad<Bits>; 2]) -> Vec4<Self> {
        judged(|lane| load(image, [columns.0[lane].0, rows.0[lane].0])).into()
    }

    #[inline(never)]
    fn depths_at(image: &Image, corner: Vec2<Self>) -> [[Self; 4]; 4] {
        each(|row| {
            judged(|lane| {
                let corners = choices(image, corner, lane, 4);
                each(|column| load_any(image, corners.clone(), [column as u32, row as u32])[0])
            })
        })
    }

    #[inline(never)]
    fn sample(texture: &Texture, sampler: Sampler, uv: Vec2<Self>) -> Vec4<Self> {
        // The level of detail may come from either row of the quad, and either column.
        let either = |change: Self| change.lane(0).hull(change.lane(3));
        let changes = uv.to_array().map(|coordinate| coordinate.derivatives().map(either));
        let lod = filter::level_of_detail(texture, changes);
        judged(|lane| filter::bounds(texture, sampler, [uv.x.lane(lane), uv.y.lane(lane)], 0, lod))
            .into()
    }

    #[inline(never)]
    fn sample_layer(texture: &Texture, sampler: Sampler, uv: Vec2<Self>, layer: u32) -> Vec4<Self> {
        let lod = Span::point(0);
        judged(|lane| {
            filter::bounds(texture, sampler, [uv.x.lane(lane), uv.y.lane(lane)], layer, lod)
        })
        .into()
    }
}

/// Bounds the judged lane alone. What a neighbour reads matters only to a dependent read.
fn judged(bounds: impl Fn(usize) -> [Span; 4]) -> [Interval; 4] {
    let mut parts = [Interval::all(Span::ANY); 4];
    for lane in paths::lane().map_or(0..4, |lane| lane..lane + 1) {
        parts.iter_mut().zip(bounds(lane)).for_each(|(part, bound)| part.set(lane, bound));
    }
    parts
}

/// The columns and the rows at which a square of this side may start, once clamped to `image`.
fn choices(image: &Image, at: Vec2<Interval>, lane: usize, side: u32) -> [RangeInclusive<u32>; 2] {
    [0, 1].map(|axis| {
        let last = image.size()[axis].saturating_sub(side);
        let Span { low, high } = at.to_array()[axis].lane(lane).clamped(0.0, last.into());
        low as u32..=high as u32
    })
}

/// Holds the texel at `offset` from any of these columns and rows.
fn load_any(image: &Image, [columns, rows]: [RangeInclusive<u32>; 2], offset: [u32; 2]) -> Colour {
    if [&columns, &rows].iter().any(|it| f64::from(it.end() - it.start()) >= MAX_CHOICES) {
        return [Span::ANY; 4];
    }
    let pixels = rows.flat_map(|y| columns.clone().map(move |x| [x + offset[0], y + offset[1]]));
    pixels.map(|pixel| load(image, pixel)).reduce(hull).unwrap_or([Span::ANY; 4])
}

fn load(image: &Image, pixel: [u32; 2]) -> Colour {
    let texel = convert::decode::<f32>(image.format(), image.texel(pixel).map(Bits));
    // A driver may divide a normalised integer, or multiply it. A float is read as it is.
    let encoding = image.format().channels()[0].encoding;
    let is_float = matches!(encoding, Encoding::Float | Encoding::HALF | Encoding::SmallFloat(_));
    texel.to_array().map(|part| Span::point(part).rounded(if is_float { 0.0 } else { 1.0 }))
}
