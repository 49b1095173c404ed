//! Hands a batch's texture calls to the [`Texture`](crate::exec::Texture), one call for each.

use std::array::from_fn;

use twinpass_maths::lanes::Packed;

use super::Shader;
use super::memory::Journal;
use super::registers::File;
use crate::exec::graph::{Call, Level, Sampling};
use crate::exec::{LANES, Lanes, Lod, Sample, Texel};

pub fn load<F: Packed>(
    call: &Call,
    file: File,
    shader: &Shader,
    channels: &mut Channels,
    binding: usize,
    is_flat: bool,
) {
    let mask = file.mask(call.operands[0]);
    let texel = Texel { is_flat, ..texel(operands(call, &file)) };
    shader.texture(binding).load(shader.simd, &texel, mask, &mut channels.0);
    channels.deliver::<F>(call, file);
}

pub fn sample<F: Packed>(
    call: &Call,
    file: File,
    shader: &Shader,
    channels: &mut Channels,
    sampling: &Sampling,
) {
    let mask = file.mask(call.operands[0]);
    let [u, v, w, layer, reference, level, x0, x1, x2, y0, y1, y2] = operands(call, &file);
    let lod = match sampling.level {
        Level::Implicit => Lod::Implicit,
        Level::Bias => Lod::Bias(level),
        Level::Zero => Lod::Zero,
        Level::Exact => Lod::Level(level),
        Level::Gradient => Lod::Gradient { x: [x0, x1, x2], y: [y0, y1, y2] },
    };
    let sample = Sample {
        sampler: shader.sampler(sampling.sampler),
        coordinates: [u, v, w],
        layer,
        lod,
        offset: sampling.offset,
        reference: sampling.compares.then_some(reference),
        gather: sampling.gather,
        clamp_to_edge: sampling.clamp_to_edge,
    };
    shader.texture(sampling.texture).sample(shader.simd, &sample, mask, &mut channels.0);
    channels.deliver::<F>(call, file);
}

pub fn store(
    call: &Call,
    file: &File,
    shader: &Shader,
    journal: Option<&mut Journal>,
    binding: usize,
) {
    let operands = operands(call, file).map(|lanes| *lanes);
    let store = TexelStore { binding, mask: file.mask(call.operands[0]), operands };
    match journal {
        Some(journal) => journal.texels.push(store),
        None => store.replay(shader),
    }
}

/// One batch's `textureStore`.
pub struct TexelStore {
    binding: usize,
    mask: u64,
    operands: [Lanes; 10],
}

impl TexelStore {
    pub fn replay(&self, shader: &Shader) {
        let [place @ .., r, g, b, a] = self.operands.each_ref();
        shader.texture(self.binding).store(shader.simd, &texel(place), self.mask, [r, g, b, a]);
    }
}

/// Where a texture leaves its answer, which can't go straight to registers that it is reading.
#[repr(align(64))]
pub struct Channels([Lanes; 4]);

impl Default for Channels {
    fn default() -> Self {
        Self([[0; LANES]; 4])
    }
}

impl Channels {
    fn deliver<F: Packed>(&self, call: &Call, mut file: File) {
        F::outlined(
            #[inline(always)]
            || {
                for (channel, &result) in self.0.iter().zip(&call.results) {
                    *file.reborrow().whole_mut(result) = *channel;
                }
            },
        );
    }
}

/// The words that follow the mask.
fn operands<'a, const N: usize>(call: &Call, file: &'a File) -> [&'a Lanes; N] {
    from_fn(|index| file.whole(call.operands[index + 1]))
}

fn texel([x, y, z, layer, level, sample]: [&Lanes; 6]) -> Texel<'_> {
    Texel { coordinates: [x, y, z], layer, level, sample, is_flat: false }
}
