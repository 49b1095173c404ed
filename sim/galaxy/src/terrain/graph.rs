//! A planet's noise graph: each layer shapes a source, gates it by what earlier layers left in the
//! registers, and adds it to the height.

use twinpass_frame::uniforms::{
    CRATER_SOURCE, LATITUDE_SOURCE, Layer, REGISTERS, RIDGE_SHAPE, SCRAMBLE, STEP_SHAPE, STRIDE_X,
    STRIDE_Y, STRIDE_Z,
};
use twinpass_maths::lanes::Word;
use twinpass_maths::precise::Precise;

/// A place in a layer's lattice.
#[derive(Clone, Copy)]
struct Place<N: Precise> {
    /// The cell's first corner, times the strides.
    key: [N::Word; 3],
    within: [N; 3],
}

/// A hash of one word. Its high bits are the best mixed.
#[inline(always)]
pub fn scramble<W: Word>(word: W) -> W {
    let once = (word ^ (word >> 15)) * SCRAMBLE;
    (once ^ (once >> 13)) * SCRAMBLE
}

#[inline(always)]
pub fn affine<N: Precise>(value: N, gain: f32, bias: f32) -> N {
    value * N::real(gain) + N::real(bias)
}

#[inline(always)]
pub fn square<N: Precise>([x, y, z]: [N; 3]) -> N {
    x * x + y * y + z * z
}

/// `whole` times a power of two.
#[inline(always)]
pub fn steps<N: Precise>(whole: N::Word, step: f32) -> N {
    N::from_whole(whole).scaled(Word::splat(step.to_bits()))
}

#[inline(always)]
fn blend<N: Precise>(start: N, end: N, share: N) -> N {
    start + (end - start) * share
}

#[inline(always)]
fn place_in<P: Precise, N: Precise<Word = P::Word> + From<P>>(
    layer: &Layer,
    up: [P; 3],
) -> Place<N> {
    let (column, x) = affine(up[0], layer.frequency, layer.offset).parts();
    let (row, y) = affine(up[1], layer.frequency, layer.offset).parts();
    let (slice, z) = affine(up[2], layer.frequency, layer.offset).parts();
    Place {
        key: [column * STRIDE_X, row * STRIDE_Y, slice * STRIDE_Z],
        within: [N::from(x), N::from(y), N::from(z)],
    }
}

/// Perlin's quintic, which has no step in its second derivative.
#[inline(always)]
fn ease<N: Precise>(t: N) -> N {
    t * t * t * (affine(t, 6.0, -15.0) * t + N::real(10.0))
}

/// The bits of ±½ or ±1, by two bits of a hash.
#[inline(always)]
fn steepness<W: Word>(bits: W) -> W {
    (bits & 0x8080_0000) | 0x3f00_0000
}

/// The plane through one corner of a cell, at this offset from it.
#[inline(always)]
fn ramp<N: Precise>(key: N::Word, x: N, y: N, z: N) -> N {
    let bits = scramble(key);
    x.scaled(steepness(bits)) + y.scaled(steepness(bits << 1)) + z.scaled(steepness(bits << 2))
}

#[inline(always)]
fn noise<N: Precise>(seed: u32, Place { key: first, within: a }: Place<N>) -> N {
    let next = [first[0] + STRIDE_X, first[1] + STRIDE_Y, first[2] + STRIDE_Z];
    let b = [a[0] - N::real(1.0), a[1] - N::real(1.0), a[2] - N::real(1.0)];
    let (across, down) = (ease(a[0]), ease(a[1]));
    let mut faces = [a[2], b[2]];
    for (face, key) in faces.iter_mut().zip([first[2] ^ seed, next[2] ^ seed]) {
        let (z, upper, lower) = (*face, key ^ first[1], key ^ next[1]);
        *face = blend(
            blend(
                ramp(upper ^ first[0], a[0], a[1], z),
                ramp(upper ^ next[0], b[0], a[1], z),
                across,
            ),
            blend(
                ramp(lower ^ first[0], a[0], b[1], z),
                ramp(lower ^ next[0], b[0], b[1], z),
                across,
            ),
            down,
        );
    }
    blend(faces[0], faces[1], ease(a[2]))
}

/// From a crater's centre, which one byte of a hash puts within an eighth of its cell's.
#[inline(always)]
fn off_centre<N: Precise>(within: N, bits: N::Word) -> N {
    within - steps((bits & 0xff) + 384, 1.0 / 1024.0)
}

/// Each cell holds one ball, whose skirt stays inside it. The ground cuts it anywhere, so sizes vary.
#[inline(always)]
fn crater<N: Precise>(seed: u32, Place { key, within: [x, y, z] }: Place<N>) -> N {
    let bits = scramble(key[0] ^ key[1] ^ key[2] ^ seed);
    let offset = [off_centre(x, bits), off_centre(y, bits >> 8), off_centre(z, bits >> 16)];
    let smallness = N::from_whole(bits >> 26);
    // The square of the distance, in the ball's radii.
    let out = square(offset) * (smallness + N::real(17.0));
    let skirt = (N::real(2.2) - out).positive();
    let (rim, bowl) = (skirt * skirt * N::real(0.14), out - N::real(0.8));
    (rim - (rim - bowl).positive()) * affine(smallness, -0.0085, 1.0)
}

#[inline(always)]
fn source<P: Precise, N: Precise<Word = P::Word> + From<P>>(layer: &Layer, up: [P; 3]) -> N {
    if layer.source == LATITUDE_SOURCE {
        return N::from(up[1]);
    }
    let place = place_in(layer, up);
    if layer.source == CRATER_SOURCE { crater(layer.seed, place) } else { noise(layer.seed, place) }
}

#[inline(always)]
fn shaped<N: Precise>(layer: &Layer, value: N) -> N {
    match layer.shape {
        RIDGE_SHAPE => {
            let crest = affine(value.magnitude(), -layer.sharpness, 1.0).positive();
            crest * crest
        }
        STEP_SHAPE => {
            let t = affine(value, layer.sharpness, 0.5).saturated();
            t * t * affine(t, -2.0, 3.0)
        }
        _ => value,
    }
}

/// The height in metres in a direction from the planet's centre, and the registers as they are left.
/// Only finding a cell needs all the bits of `P`. A picture of the ground can do the rest in fewer.
#[inline(always)]
pub fn graph<P: Precise, N: Precise<Word = P::Word> + From<P>>(
    layers: &[Layer],
    up: [P; 3],
) -> (N, [N; REGISTERS as usize]) {
    let (mut height, mut registers) = (N::real(0.0), [N::real(0.0); REGISTERS as usize]);
    for layer in layers {
        let gate =
            affine(registers[layer.gate as usize], layer.gate_gain, layer.gate_bias).saturated();
        let mut value = N::real(0.0);
        if gate.is_positive() {
            value = (shaped(layer, source::<P, N>(layer, up)) * gate).if_positive(gate);
        }
        height = height + value * N::real(layer.height_m);
        let register = &mut registers[layer.into as usize];
        *register = *register * N::real(layer.keep) + value * N::real(layer.feed);
    }
    (height, registers)
}
