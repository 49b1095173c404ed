//! The uniform that takes a sampler's place: how it is written, and how a shader reads it.

use twinpass_maths::lanes::{Real, Word as _};
use twinpass_maths::sampling::{Filter, Sampler, Wrap};

use super::body::Node;
use super::symbolic::{Float, Mask, Word, component};

/// What to bind in place of a sampler: [`Sampler::to_bits`], the comparison, the wrap along `w`,
/// and a spare word. Zeros after the first word make one that never passes and clamps `w`.
///
/// `passes` is the comparison, of a reference and a texel. Only their order may matter to it.
pub fn sampler_words(plain: Sampler, wrap_w: Wrap, passes: impl Fn(f32, f32) -> bool) -> [u32; 4] {
    let orders = [(BELOW, -1.0), (EQUAL, 0.0), (ABOVE, 1.0), (UNORDERED, f32::NAN)];
    let passing = orders.into_iter().filter(|&(_, reference)| passes(reference, 0.0));
    [plain.to_bits(), passing.map(|(order, _)| order).sum(), wrapping(0, wrap_w).to_bits(), 0]
}

// How a reference may stand to a texel.
const BELOW: u32 = 1;
const EQUAL: u32 = 2;
const ABOVE: u32 = 4;
const UNORDERED: u32 = 8;

/// The sampler that sets no bit.
const BARE: Sampler = Sampler {
    wrap: [Wrap::Clamp; 2],
    magnify: Filter::Nearest,
    minify: Filter::Nearest,
    mips: None,
};

/// [`sampler_words`], in the shader. Only within a trace.
pub(super) struct State {
    pub magnify_linear: Mask,
    pub minify_linear: Mask,
    pub has_mips: Mask,
    pub mips_linear: Mask,
    /// Whether each axis repeats, and whether it mirrors.
    wraps: [[Mask; 2]; 3],
    passing: Word,
}

impl State {
    pub fn read(uniform: Node) -> Self {
        let [plain, passing, third] = [0, 1, 2].map(|index| Word(component(uniform, index)));
        let wraps = [(plain, 0), (plain, 1), (third, 0)].map(|(word, axis)| {
            [Wrap::Repeat, Wrap::Mirror].map(|wrap| includes(word, wrapping(axis, wrap)))
        });
        Self {
            magnify_linear: includes(plain, Sampler { magnify: Filter::Linear, ..BARE }),
            minify_linear: includes(plain, Sampler { minify: Filter::Linear, ..BARE }),
            has_mips: includes(plain, Sampler { mips: Some(Filter::Nearest), ..BARE }),
            mips_linear: includes(plain, Sampler { mips: Some(Filter::Linear), ..BARE }),
            wraps,
            passing,
        }
    }

    /// The `value` for whichever wrap this axis has.
    pub fn by_wrap(&self, axis: usize, value: impl Fn(Wrap) -> Float) -> Float {
        let [repeats, mirrors] = self.wraps[axis];
        let other = Float::select(mirrors, value(Wrap::Mirror), value(Wrap::Clamp));
        Float::select(repeats, value(Wrap::Repeat), other)
    }

    /// 1 if the comparison passes, and 0 if not.
    pub fn compare(&self, reference: Float, texel: Float) -> Float {
        let mut order = Word::splat(UNORDERED);
        order = Word::select(reference.lt(texel), Word::splat(BELOW), order);
        order = Word::select(reference.eq(texel), Word::splat(EQUAL), order);
        order = Word::select(reference.gt(texel), Word::splat(ABOVE), order);
        let fails = (self.passing & order).eq(Word::splat(0));
        Float::select(fails, Float::splat(0.0), Float::splat(1.0))
    }
}

fn wrapping(axis: usize, wrap: Wrap) -> Sampler {
    let mut sampler = BARE;
    sampler.wrap[axis] = wrap;
    sampler
}

/// Whether `word` has every bit that `sampler` sets.
fn includes(word: Word, sampler: Sampler) -> Mask {
    let bits = sampler.to_bits();
    (word & bits).eq(Word::splat(bits))
}
