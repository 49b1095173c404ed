//! Filtering beyond the reference sampler's: cubes, volumes, offsets and gathers.
//!
//! Where both apply, this gives the reference sampler's bits, but it also lets an unfiltered texel
//! through untouched if that is an infinity or a negative zero.

use twinpass_maths::lanes::{Mask, Packed, Word, each};
use twinpass_maths::portable::fract;
use twinpass_maths::sampling::Filter;
use twinpass_maths::vector::{Vec3, Vec4};
use twinpass_raster::convert;
use twinpass_wgsl::filtering::{self, Face, Taps, blend, is_beyond};

use super::outlined;
use super::window::{Level, Shape, Window};
use crate::texel::Sampler;

/// What stays the same for every texel that one sample reads.
pub struct Lookup<'a, F: Packed> {
    pub window: &'a Window,
    pub words: &'a [u32],
    pub sampler: &'a Sampler,
    /// The texture's own number for the layer, or for a cube's first face.
    pub layer: F::Word,
    pub offset: [i32; 3],
    /// What each texel is compared with.
    pub reference: Option<F>,
}

impl<F: Packed> Lookup<'_, F> {
    /// Filters within levels and between them.
    #[inline(always)]
    pub fn filter(&self, at: Vec3<F>, lod: F) -> Vec4<F> {
        let Sampler { minify, magnify, mips, .. } = *self.sampler;
        let (minified, zero) = (lod.gt(F::splat(0.0)), F::splat(0.0));
        let linear = minified & F::Mask::splat(minify == Filter::Linear)
            | !minified & F::Mask::splat(magnify == Filter::Linear);
        let last = F::splat((self.window.levels - 1) as f32);
        let lod = filtering::among_levels(lod, last, F::Mask::splat(mips == Filter::Linear));

        let fine = self.within_level(at, lod.floor(), linear);
        let between = fract(lod).gt(zero);
        if !between.any() {
            return fine;
        }
        let coarse = self.within_level(at, (lod.floor() + 1.0).min(last), linear);
        blend(between, [fine, coarse], fract(lod))
    }

    /// One channel of each of the four texels around `at`, anticlockwise from the lower left.
    #[inline(always)]
    pub fn gather(&self, at: Vec3<F>, channel: usize) -> Vec4<F> {
        let (level, all) = (self.window.level::<F>(F::Word::splat(0)), F::Mask::splat(true));
        let (texels, _) = self.square(at, &level, self.layer, all, true);
        filtering::gather(texels, channel)
    }

    #[inline(always)]
    fn within_level(&self, at: Vec3<F>, level: F, linear: F::Mask) -> Vec4<F> {
        outlined!(F, {
            let level = self.window.level::<F>(level.to_int());
            if self.window.shape != Shape::Volume {
                return self.bilinear(at, &level, self.layer, linear);
            }
            let Taps { texels: [near, far], weight } = self.taps(at.z, 2, &level, linear, false);
            let near = self.bilinear(at, &level, near.to_int(), linear);
            if !linear.any() {
                return near;
            }
            blend(linear, [near, self.bilinear(at, &level, far.to_int(), linear)], weight)
        })
    }

    #[inline(always)]
    fn bilinear(
        &self,
        at: Vec3<F>,
        level: &Level<F::Word>,
        picture: F::Word,
        linear: F::Mask,
    ) -> Vec4<F> {
        outlined!(F, {
            if self.window.shape != Shape::Cube && !linear.any() {
                let x = self.taps(at.x, 0, level, linear, false).texels[0];
                let y = self.taps(at.y, 1, level, linear, false).texels[0];
                return self.read(level.index([x.to_int(), y.to_int(), picture]));
            }
            let (texels, weights) = self.square(at, level, picture, linear, false);
            filtering::blend_square(linear, texels, weights)
        })
    }

    /// The four texels around `at` in reading order, and the weights across and down.
    #[inline(always)]
    fn square(
        &self,
        at: Vec3<F>,
        level: &Level<F::Word>,
        picture: F::Word,
        linear: F::Mask,
        ordered: bool,
    ) -> ([Vec4<F>; 4], [F; 2]) {
        if self.window.shape == Shape::Cube {
            return outlined!(F, self.square_on_cube(at, level, linear));
        }
        outlined!(F, {
            let across = self.taps(at.x, 0, level, linear, ordered);
            let down = self.taps(at.y, 1, level, linear, ordered);
            let texels = each(
                #[inline(always)]
                |corner| {
                    let (x, y) = (across.texels[corner % 2], down.texels[corner / 2]);
                    self.read(level.index([x.to_int(), y.to_int(), picture]))
                },
            );
            (texels, [across.weight, down.weight])
        })
    }

    #[inline(always)]
    fn square_on_cube(
        &self,
        direction: Vec3<F>,
        level: &Level<F::Word>,
        linear: F::Mask,
    ) -> ([Vec4<F>; 4], [F; 2]) {
        let (face, side) = (Face::towards(direction), F::from_int(level.size[0]));
        let at = face.coordinates(direction);
        let (across, down) = (Taps::new(at.x, side, linear), Taps::new(at.y, side, linear));
        let (mut texels, mut missing) = ([Vec4::splat([0.0; 4]); 4], [F::Mask::splat(false); 4]);
        for corner in 0..4 {
            let (x, y) = (across.texels[corner % 2], down.texels[corner / 2]);
            let (x_beyond, y_beyond) = (is_beyond(x, side), is_beyond(y, side));
            let [x, y, layer] = if (x_beyond | y_beyond).any() {
                outlined!(F, face.across_edges([x, y], side))
            } else {
                [x.to_int(), y.to_int(), face.layer()]
            };
            texels[corner] = self.read(level.index([x, y, self.layer + layer]));
            missing[corner] = x_beyond & y_beyond;
        }
        if !self.window.format.is_integer() {
            filtering::fill_corner(&mut texels, missing);
        }
        (texels, [across.weight, down.weight])
    }

    /// Offsets and wraps one axis. Unless they must be `ordered`, a mirrored pair may be swapped.
    #[inline(always)]
    fn taps(
        &self,
        coordinate: F,
        axis: usize,
        level: &Level<F::Word>,
        linear: F::Mask,
        ordered: bool,
    ) -> Taps<F> {
        let (wrap, offset) = (self.sampler.wrap[axis], self.offset[axis]);
        let folded = filtering::fold(wrap, coordinate, F::Mask::splat(ordered || offset != 0));
        let size = F::from_int(level.size[axis]);
        let mut taps = Taps::new(folded, size, linear);
        for texel in &mut taps.texels {
            *texel = filtering::wrap_texel(wrap, *texel + offset as f32, size);
        }
        taps
    }

    /// A texel's value, or the result of comparing with it.
    #[inline(always)]
    fn read(&self, index: F::Word) -> Vec4<F> {
        outlined!(F, {
            let value = convert::fetch::<F>(self.window.format, self.words, index);
            let Some(reference) = self.reference else { return value };
            let holds = self.sampler.compare.test(reference, value.x);
            Vec4::all(F::select(holds, F::splat(1.0), F::splat(0.0)))
        })
    }
}
