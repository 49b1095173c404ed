//! `textureSample` and its kin: the level of detail, anisotropy, and which filter does the rest.

use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Mask, Packed, Wide, Word, each};
use twinpass_maths::portable::ceil;
use twinpass_maths::sampling::{self, Filter};
use twinpass_maths::vector::{Vec3, Vec4, vec2, vec3};
use twinpass_raster::Texture;
use twinpass_wgsl::exec::{LANES, Lanes, Lod, Sample};
use twinpass_wgsl::filtering::{BIAS_RANGE, Face, off_the_edges};

use super::filter::Lookup;
use super::window::{Shape, Window};
use super::{Batch, Part, outlined, put};
use crate::texel::Sampler;

/// How far a footprint's aspect ratio may pass an integer without earning another sample. Rounding
/// alone would otherwise double the work on a surface that faces the camera.
const ASPECT_SLACK: f32 = 1.0 / 64.0;

pub struct Sampling<'a> {
    window: &'a Window,
    words: &'a [u32],
    sample: &'a Sample<'a>,
    sampler: &'a Sampler,
    /// The view and the sampler as the reference takes them, if that can do the filtering.
    plain: Option<(Texture<'a>, sampling::Sampler)>,
    result: &'a mut [Lanes; 4],
}

/// A pixel as it falls on the texture.
struct Footprint<F> {
    lod: F,
    /// How many samples to spread over it, and the change in the coordinates from end to end.
    spread: Option<(F, Vec3<F>)>,
}

impl<'a> Sampling<'a> {
    pub fn new(
        window: &'a Window,
        words: &'a [u32],
        sample: &'a Sample<'a>,
        result: &'a mut [Lanes; 4],
    ) -> Self {
        let sampler: &Sampler = sample.sampler.downcast_ref().expect("this adapter's own sampler");
        let is_plain = window.shape == Shape::Flat
            && sample.offset == [0; 3]
            && sample.gather.is_none()
            && [sampler.magnify, sampler.minify].contains(&Filter::Linear);
        let Window { format, size, levels, starts, .. } = *window;
        let texture = || Texture::with_levels(format, size, (levels, starts), words);
        let plain = is_plain.then(|| (texture(), sampler.plain()));
        Self { window, words, sample, sampler, plain, result }
    }

    #[inline(always)]
    fn lookup<F: Packed>(&self, part: Part) -> Lookup<'a, F> {
        let Self { window, words, sampler, sample, .. } = *self;
        let last = F::Word::splat(window.elements() - 1);
        let element = part.words::<F>(sample.layer).max(F::Word::splat(0)).min(last);
        let mut reference = None;
        if let Some(lanes) = sample.reference {
            let (depth, is_unorm) =
                (part.floats::<F>(lanes), window.format == Format::Depth16Unorm);
            reference = Some(if is_unorm { depth.saturate() } else { depth });
        }
        let layer = element * window.faces() + window.first_layer;
        Lookup { window, words, sampler, layer, offset: sample.offset, reference }
    }

    #[inline(always)]
    fn footprint<F: Packed>(&self, at: Vec3<F>, part: Part) -> Footprint<F> {
        let Sampler { magnify, minify, anisotropy, lod: [least, most], .. } = *self.sampler;
        let is_moot = self.window.levels == 1 && magnify == minify && anisotropy == 1;
        let Footprint { mut lod, spread } = match self.sample.lod {
            _ if is_moot => return Footprint { lod: F::splat(0.0), spread: None },
            Lod::Zero => Footprint { lod: F::splat(0.0), spread: None },
            Lod::Level(level) => Footprint { lod: part.floats(level), spread: None },
            Lod::Gradient { x, y } => self.measure(at, [vector(part, x), vector(part, y)]),
            Lod::Implicit | Lod::Bias(_) => {
                let dx = vec3(at.x.dpdx(), at.y.dpdx(), at.z.dpdx());
                self.measure(at, [dx, vec3(at.x.dpdy(), at.y.dpdy(), at.z.dpdy())])
            }
        };
        if let Lod::Bias(bias) = self.sample.lod {
            lod = lod
                + part.floats::<F>(bias).clamp(F::splat(BIAS_RANGE[0]), F::splat(BIAS_RANGE[1]));
        }
        Footprint { lod: lod.clamp(F::splat(least), F::splat(most)), spread }
    }

    /// The Vulkan specification's "Scale Factor Operation", with the footprint's sides as its axes.
    #[inline(always)]
    fn measure<F: Packed>(&self, at: Vec3<F>, [dx, dy]: [Vec3<F>; 2]) -> Footprint<F> {
        let (mut across, mut down) = (dx, dy);
        if self.window.shape == Shape::Cube {
            let face = Face::towards(at);
            (across, down) = outlined!(F, (face.derivative(at, dx), face.derivative(at, dy)));
        }
        let size = Vec3::splat(self.window.size.map(|side| side as f32));
        let (across, down) = (across * size, down * size);
        let (across, down) = (across.dot(across), down.dot(down));
        let (long, short) = (across.max(down), across.min(down));
        if self.sampler.anisotropy == 1 {
            return Footprint { lod: long.log2() * 0.5, spread: None };
        }
        // Samples less than a texel apart would add nothing.
        let most = F::splat(self.sampler.anisotropy.into());
        let aspect = (long / short.max(F::splat(1.0))).sqrt().clamp(F::splat(1.0), most);
        let spread = (ceil(aspect - ASPECT_SLACK), Vec3::select(across.gt(down), dx, dy));
        Footprint { lod: (long / (aspect * aspect)).log2() * 0.5, spread: Some(spread) }
    }

    /// The mean of `count` samples, each at the middle of its share of `span`.
    #[inline(always)]
    fn anisotropic<F: Packed>(
        &self,
        lookup: &Lookup<F>,
        (at, lod): (Vec3<F>, F),
        (count, span): (F, Vec3<F>),
    ) -> Vec4<F> {
        let (mut taken, mut mean) = (F::splat(0.0), Vec4::splat([0.0; 4]));
        while taken.lt(count).any() {
            let place = at + span * ((taken + 0.5) / count - 0.5);
            let colour = self.filter(lookup, Vec3::select(count.eq(F::splat(1.0)), at, place), lod);
            // A running mean, unlike a sum, keeps a flat colour exactly flat.
            mean = Vec4::select(taken.lt(count), mean + (colour - mean) / (taken + 1.0), mean);
            taken = taken + 1.0;
        }
        mean
    }

    #[inline(always)]
    fn filter<F: Packed>(&self, lookup: &Lookup<F>, at: Vec3<F>, lod: F) -> Vec4<F> {
        let Some((texture, sampler)) = &self.plain else {
            return outlined!(F, lookup.filter(at, lod));
        };
        let uv = vec2(at.x, at.y);
        let Some(depth) = lookup.reference else {
            return texture.sample(*sampler, uv, lookup.layer, Some(lod));
        };
        let test = (self.sampler.compare, depth);
        Vec4::all(texture.sample_compare(*sampler, test, uv, lookup.layer, Some(lod)))
    }
}

impl Batch for Sampling<'_> {
    /// The commonest sample of all. Its lanes are first closed up, so that no filter runs half empty.
    #[inline(always)]
    fn run_together<F: Wide>(&mut self, mask: u64) -> bool {
        let (
            Sample { lod, reference, clamp_to_edge, coordinates: [u, v, _], .. },
            Some((texture, sampler)),
        ) = (*self.sample, &self.plain)
        else {
            return false;
        };
        let is_common = matches!(lod, Lod::Implicit) && reference.is_none() && !clamp_to_edge;
        if !(is_common && self.sampler.anisotropy == 1 && self.window.layers == 1) {
            return false;
        }
        let ([least, most], layer) = (self.sampler.lod, F::Word::splat(self.window.first_layer));
        // The coordinates and the level go in, and the channels come out in their place.
        let (mut rows, mut count) = ([[0; LANES + 16]; 4], 0);
        for part in Part::all::<F>(mask) {
            let (u, v, live) =
                (part.floats::<F>(u), part.floats::<F>(v), F::from_bitmask(part.live));
            let lod = texture.level_of_detail(vec2(u.dpdx(), v.dpdx()), vec2(u.dpdy(), v.dpdy()));
            F::compress(u.to_bits(), live, &mut rows[0][count..]);
            F::compress(v.to_bits(), live, &mut rows[1][count..]);
            F::compress(
                lod.clamp(F::splat(least), F::splat(most)).to_bits(),
                live,
                &mut rows[2][count..],
            );
            count += part.live.count_ones() as usize;
        }
        // Stray lanes would send the last vector down the filter's slow paths.
        for row in &mut rows[..3] {
            F::store(F::Word::splat(row[count.max(1) - 1]), &mut row[count..]);
        }
        for first in (0..count).step_by(16) {
            let [u, v, lod] = each(
                #[inline(always)]
                |row| F::from_bits(F::load(&rows[row][first..])),
            );
            put(texture.sample(*sampler, vec2(u, v), layer, Some(lod)), &mut rows, first);
        }
        let mut first = 0;
        for part in Part::all::<F>(mask) {
            for (row, channel) in rows.iter().zip(&mut *self.result) {
                F::store(
                    F::expand(&row[first..], F::from_bitmask(part.live)),
                    &mut channel[part.first..],
                );
            }
            first += part.live.count_ones() as usize;
        }
        true
    }

    #[inline(always)]
    fn run<F: Packed>(&mut self, part: Part) {
        let (lookup, mut at) = (self.lookup::<F>(part), vector::<F>(part, self.sample.coordinates));
        if self.sample.clamp_to_edge {
            let [width, height, _] = self.window.size;
            at.x = off_the_edges(at.x, F::splat(width as f32));
            at.y = off_the_edges(at.y, F::splat(height as f32));
        }
        let colour = if let Some(channel) = self.sample.gather {
            lookup.gather(at, channel)
        } else {
            match self.footprint(at, part) {
                Footprint { lod, spread: None } => self.filter(&lookup, at, lod),
                Footprint { lod, spread: Some((count, span)) } => {
                    let count = F::select(F::from_bitmask(part.live), count, F::splat(1.0));
                    outlined!(F, self.anisotropic(&lookup, (at, lod), (count, span)))
                }
            }
        };
        part.put(colour, self.result);
    }
}

#[inline(always)]
fn vector<F: Packed>(part: Part, [x, y, z]: [&Lanes; 3]) -> Vec3<F> {
    vec3(part.floats(x), part.floats(y), part.floats(z))
}
