//! How a filter reads around a texel. A tap is clamped to its own pane, so that no effect crosses a
//! split screen's border.

use twinpass_frame::uniforms::View;
use twinpass_maths::lanes::Word;
use twinpass_maths::vector::{Vec2, Vec4, vec2};
use twinpass_raster::{Fragment, Image, Index, Lane};

/// WGSL's `vec2i`: a column and a row that are the same on every driver.
#[derive(Clone, Copy)]
pub(crate) struct Texel<F: Lane>(pub [Index<F>; 2]);

impl<F: Lane> Texel<F> {
    /// The one that a fragment or an invocation writes.
    #[inline(always)]
    pub fn of(&Fragment { position, .. }: &Fragment<F>) -> Self {
        Self([position.x.texel_number(), position.y.texel_number()])
    }

    /// `self + step`.
    #[inline(always)]
    pub fn moved(self, [across, down]: [i32; 2]) -> Self {
        Self([self.0[0] + across as u32, self.0[1] + down as u32])
    }

    /// `self << vec2(levels)`: its first texel in a finer picture.
    #[inline(always)]
    pub fn finer(self, levels: u32) -> Self {
        Self([self.0[0] << levels, self.0[1] << levels])
    }

    /// `self >> vec2(levels)`: the texel that holds it in a coarser picture.
    #[inline(always)]
    pub fn coarser(self, levels: u32) -> Self {
        Self([self.0[0].shr_signed(levels), self.0[1].shr_signed(levels)])
    }
}

/// One pane of a picture.
#[derive(Clone, Copy)]
pub(crate) struct Taps<'a> {
    image: &'a Image,
    bounds: [i32; 4],
}

impl<'a> Taps<'a> {
    pub fn new(image: &'a Image, view: &View, level: u32) -> Self {
        Self { image, bounds: view.bounds[level as usize] }
    }

    /// The nearest texel of the pane.
    #[inline(always)]
    pub fn inside<F: Lane>(&self, Texel([x, y]): Texel<F>) -> [Index<F>; 2] {
        let [left, top, right, bottom] = self.bounds.map(i32::cast_unsigned);
        [
            x.max(Word::splat(left)).min(Word::splat(right)),
            y.max(Word::splat(top)).min(Word::splat(bottom)),
        ]
    }

    #[inline(always)]
    pub fn tap<F: Lane>(&self, at: Texel<F>) -> Vec4<F> {
        F::load_texel(self.image, self.inside(at))
    }

    /// `tap` at `vec2i(floor(place))`, for a place that arithmetic gave.
    #[inline(always)]
    pub fn tap_at<F: Lane>(&self, place: Vec2<F>) -> Vec4<F> {
        let [left, top, right, bottom] = self.bounds.map(|it| it as f32);
        let column = place.x.clamp(F::splat(left), F::splat(right + 0.5)).whole();
        let row = place.y.clamp(F::splat(top), F::splat(bottom + 0.5)).whole();
        F::texel_at(self.image, vec2(column, row))
    }
}
