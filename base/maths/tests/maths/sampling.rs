//! The sampler against Vulkan's description of one, written out in `f64` and integers.

use rstest::rstest;
use twinpass_maths::lanes::Bits;
use twinpass_maths::sampling::Filter::{Linear, Nearest};
use twinpass_maths::sampling::Wrap::{Clamp, Mirror, Repeat};
use twinpass_maths::sampling::*;
use twinpass_maths::vector::{Vec2, Vec4, vec2};

use crate::values::{Random, edge_values};

#[rstest]
fn filtering_matches_the_model(
    #[values([16, 16], [37, 11], [1, 5])] size: [u32; 2],
    #[values(None, Some(Nearest), Some(Linear))] mips: Option<Filter>,
) {
    let mut random = Random(6);
    let texture = Texture::new(size, || random.between(0.0, 1.0));
    for sampler in samplers(mips) {
        for _ in 0..300 {
            // On a grid, where ties between texels and between levels are common and not blurred.
            let [u, v, lod] =
                [3.0, 3.0, 7.0].map(|end| (random.between(-end, end) * 256.0).round() / 256.0);
            // Half a step off it, since mirroring a tie may take the other texel.
            let nudge = |wrap| if wrap == Mirror { 1.0 / 512.0 } else { 0.0 };
            let uv = [u + nudge(sampler.wrap[0]), v + nudge(sampler.wrap[1])];
            let found = sample(&texture, Bits(sampler.to_bits()), uv.into(), lod).to_array();
            for (channel, found) in found.into_iter().enumerate() {
                let expected = texture.model(sampler, uv.map(f64::from), lod.into(), channel);
                let error = (f64::from(found) - expected).abs();
                assert!(error < 3e-7, "{error} at {uv:?}, level {lod}, with {sampler:?}");
            }
        }
    }
}

/// [`Texture::load`] panics out of range.
#[test]
fn a_flat_colour_stays_flat_at_any_coordinate_and_level() {
    let (texture, edges) = (Texture::new([37, 11], || 0.3), edge_values());
    for sampler in [None, Some(Nearest), Some(Linear)].into_iter().flat_map(samplers) {
        for (&x, &lod) in edges.iter().flat_map(|x| edges.iter().map(move |lod| (x, lod))) {
            let found = sample(&texture, Bits(sampler.to_bits()), vec2(x, -x), lod);
            assert_eq!(found, Vec4::all(0.3), "at {x}, level {lod}, with {sampler:?}");
        }
    }
}

#[test]
fn the_level_follows_the_longer_side_of_the_footprint() {
    let (texture, mut random) = (Texture::new([37, 11], || 0.0), Random(7));
    for _ in 0..1000 {
        let [dx, dy] = [(); 2].map(|()| [(); 2].map(|()| random.between(-0.3, 0.3)));
        let texels = |[u, v]: [f32; 2]| libm::hypot(f64::from(u) * 37.0, f64::from(v) * 11.0);
        let expected = libm::log2(texels(dx).max(texels(dy)));
        let found = level_of_detail(&texture, dx.into(), dy.into());
        assert!((f64::from(found) - expected).abs() < 1e-6, "{found}, not {expected}");
    }
    assert_eq!(level_of_detail(&texture, Vec2::all(0.0), Vec2::all(0.0)), f32::NEG_INFINITY);
}

#[test]
fn every_srgb_byte_decodes_to_within_a_hundredth_of_a_step() {
    let decode = |byte| srgb_to_linear(unorm8::<f32>(Bits(byte)));
    for byte in 0..=255 {
        let encoded = f64::from(byte) / 255.0;
        let curve = libm::pow((encoded + 0.055) / 1.055, 2.4);
        let expected = if encoded <= 0.04045 { encoded / 12.92 } else { curve };
        assert!((f64::from(decode(byte)) - expected).abs() < 0.01 / 255.0, "at {byte}");
    }
    assert!((0..255).all(|byte| decode(byte) < decode(byte + 1)));
    assert_eq!([decode(0), decode(255)], [0.0, 1.0]);
}

fn samplers(mips: Option<Filter>) -> impl Iterator<Item = Sampler> {
    (0..36).map(move |index| Sampler {
        wrap: [index % 3, index / 3 % 3].map(|wrap| [Repeat, Mirror, Clamp][wrap]),
        magnify: [Nearest, Linear][index / 9 % 2],
        minify: [Nearest, Linear][index / 18],
        mips,
    })
}

/// Texels by level, row and column.
struct Texture(Vec<Vec<Vec<[f32; 4]>>>);

impl Texture {
    fn new(size: [u32; 2], mut channel: impl FnMut() -> f32) -> Self {
        let level = |level: u32| {
            let [width, height] = size.map(|side| (side >> level).max(1));
            let row = |_| (0..width).map(|_| [(); 4].map(|()| channel())).collect();
            (0..height).map(row).collect()
        };
        Self((0..=size[0].max(size[1]).ilog2()).map(level).collect())
    }

    fn model(&self, sampler: Sampler, [u, v]: [f64; 2], lod: f64, channel: usize) -> f64 {
        let filter = if lod > 0.0 { sampler.minify } else { sampler.magnify };
        let levels = match sampler.mips {
            None => vec![(0, 1.0)],
            Some(mips) => weights(lod + 0.5, self.0.len(), mips, Clamp),
        };
        let mut sum = 0.0;
        for (level, of_level) in levels {
            let rows = &self.0[level];
            let (width, height) = (rows[0].len(), rows.len());
            for (y, of_row) in weights(v * height as f64, height, filter, sampler.wrap[1]) {
                for (x, of_column) in weights(u * width as f64, width, filter, sampler.wrap[0]) {
                    sum += of_level * of_row * of_column * f64::from(rows[y][x][channel]);
                }
            }
        }
        sum
    }
}

/// Which of `count` cells contribute at `position`, and how much. Cell `i` is centred on `i + ½`.
fn weights(position: f64, count: usize, filter: Filter, wrap: Wrap) -> Vec<(usize, f64)> {
    let count = count as i64;
    let cell = |position: f64| {
        let index = position.floor() as i64;
        (match wrap {
            Repeat => index.rem_euclid(count),
            Mirror => index.rem_euclid(2 * count).min((-1 - index).rem_euclid(2 * count)),
            Clamp => index.clamp(0, count - 1),
        }) as usize
    };
    let second = (position - 0.5).rem_euclid(1.0);
    match filter {
        Nearest => vec![(cell(position), 1.0)],
        Linear => vec![(cell(position - 0.5), 1.0 - second), (cell(position + 0.5), second)],
    }
}

impl Texels<f32> for Texture {
    fn size(&self) -> Vec2<Bits> {
        vec2(self.0[0][0].len(), self.0[0].len()).map(|side| Bits(side as u32))
    }

    fn levels(&self) -> Bits {
        Bits(self.0.len() as u32)
    }

    fn load(&self, x: Bits, y: Bits, level: Bits) -> Vec4<f32> {
        self.0[level.0 as usize][y.0 as usize][x.0 as usize].into()
    }
}
