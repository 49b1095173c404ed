//! Each lane operation, at each SIMD level that this CPU has, against the scalar path.

use std::marker::PhantomData;

use twinpass_maths::lanes::{Bits, Exact, Kernel, Mask, Packed, Quad, Real, Simd, Wide, Word};
use twinpass_maths::portable::*;

use crate::values::{Random, canonical, edge_values};

/// Declares a test for each expression of three floats, or of their bits as three words.
macro_rules! operations {
    (|$x:ident, $y:ident, $z:ident, $a:ident, $b:ident, $c:ident|
     $($name:ident: $result:expr;)*) => {$(
        #[test]
        fn $name() {
            struct This;
            impl Operation for This {
                #[inline(always)]
                #[allow(unused_variables, reason = "few operations take every operand")]
                fn apply<F: Packed>([$a, $b, $c]: [F::Word; 3]) -> F::Word {
                    let ($x, $y, $z) = (F::from_bits($a), F::from_bits($b), F::from_bits($c));
                    $result
                }
            }
            check::<This>();
        }
    )*};
}

operations! { |x, y, z, a, b, c|
    add: float(x + y);
    subtract: float(x - y);
    multiply: float(x * y);
    divide: float(x / y);
    constants: float((x + 0.1) * 0.3 / 0.7 - 0.9);
    products_are_not_fused: float(x * y + z);
    fma: float(x.fma(y, z));
    negate: (-x).to_bits();
    abs: x.abs().to_bits();
    sqrt: float(x.sqrt());
    recip: float(x.recip());
    floor: float(x.floor());
    round: float(x.round());
    min: x.min(y).to_bits();
    max: x.max(y).to_bits();
    clamp: x.clamp(y, z).to_bits();
    saturate: x.saturate().to_bits();
    select: F::select(x.lt(y), y, z).to_bits();
    comparisons: flags::<F, 5>([x.lt(y), x.le(y), x.eq(y), x.ge(y), x.gt(y)]);
    logic: flags::<F, 4>([x.lt(y) & y.lt(z), x.lt(y) | y.lt(z), !x.lt(y), Mask::splat(true)]);
    bitmask_round_trip: flags::<F, 1>([F::from_bitmask(F::bitmask(x.lt(y)))]);
    dpdx: float(x.dpdx());
    dpdy: float(x.dpdy());
    outlined: float(F::outlined(#[inline(always)] || x * y));

    word_arithmetic: a * b + c - a;
    word_logic: a & b | b ^ c;
    word_constants: (((a + 7) * 0x9e37_79b9 - 3) & 0xffff_0fff | 0x100) ^ 5;
    shifts: (a << 5) ^ (b >> 31) ^ c.shr_signed(9) ^ a.shr_signed(0);
    shift_each: a.shr_each(b & 31);
    word_comparisons: flags::<F, 2>([a.lt(b), a.eq(b)]);
    word_min: a.min(b);
    word_max: a.max(b);
    from_int: F::from_int(a).to_bits();
    to_int: to_i32(x) ^ to_u32(y);
    lookup: F::lookup(&std::array::from_fn(|index| 1000 + index as u32), a);

    exponential: float(x.exp2()) ^ float(y.log2()) ^ float(pow(z, x));
    circular: float(sin(x)) ^ float(cos(y)) ^ float(atan2(z, x));
    hyperbolic: float(tanh(x)) ^ float(asinh(y));
    exponents: float(ldexp(x, b.shr_signed(23))) ^ frexp(z).1;
    halves: to_f16(x) ^ float(from_f16::<F>(b >> 16));
}

#[test]
fn gathers_give_zero_past_the_end() {
    #[derive(Clone, Copy)]
    struct Gather<'a>(&'a [u32], [u32; 16]);
    impl Kernel for Gather<'_> {
        type Output = [[u32; 16]; 5];
        #[inline(always)]
        fn run<F: Wide>(self) -> Self::Output {
            let (words, index) = (self.0, F::load(&self.1));
            let [x, y, z, w] = F::gather4(words, index);
            assert_eq!(F::gather2(words, index).map(lanes::<F>), [x, y].map(lanes::<F>));
            [F::gather(words, index), x, y, z, w].map(lanes::<F>)
        }
    }

    let mut random = Random(4);
    let memory: Vec<u32> = (1..=200).collect();
    for length in [0, 1, 3, 4, 5, 100] {
        // What follows the slice is not zero, so a read past its end shows.
        let words = &memory[..length as usize];
        let near = (0..6).map(|back| (length + 1u32).wrapping_sub(back));
        for (stray, lane) in near.chain([0, 1 << 30, 1 << 31, u32::MAX - 2]).zip(0..) {
            let mut index = [(); 16].map(|()| random.word() % length.saturating_sub(3).max(1));
            index[lane * 7 % 16] = stray;
            let at = |index: u32, part: u64| {
                let place = usize::try_from(u64::from(index) + part).ok();
                place.and_then(|place| words.get(place)).copied().unwrap_or(0)
            };
            let expected = [0, 0, 1, 2, 3].map(|part| index.map(|index| at(index, part)));
            check_kernel(Gather(words, index), expected);

            let first = Quad::load(&index);
            let [x, y, z, w] = Quad::gather4(words, first);
            assert_eq!(Quad::gather2(words, first), [x, y]);
            let scalar = [Quad::gather(words, first), x, y, z, w].map(|part| part.0);
            assert_eq!(scalar, expected.map(|[a, b, c, d, ..]| [a, b, c, d].map(Bits)));
        }
    }
}

#[test]
fn masks_drive_compression_and_stores() {
    const VALUES: [u32; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];
    /// Two quads share a place, where the later must win.
    const OFFSETS: [u32; 4] = [9, 0, 4, 9];

    #[derive(Clone, Copy)]
    struct Masked(u32);
    impl Kernel for Masked {
        type Output = (u32, bool, Vec<u32>, [u32; 14], [u32; 16]);
        #[inline(always)]
        fn run<F: Wide>(self) -> Self::Output {
            let (value, mask) = (F::load(&VALUES), F::from_bitmask(self.0));
            let (mut packed, mut memory) = (vec![0; 16], [0; 14]);
            F::compress(value, mask, &mut packed);
            packed.truncate(self.0.count_ones() as usize);
            F::store_quads(value, self.0, &mut memory, &OFFSETS);
            let reloaded = lanes::<F>(F::load_quads(&memory, &OFFSETS));
            (F::bitmask(mask), mask.any(), packed, memory, reloaded)
        }
    }

    let place = |lane: usize| OFFSETS[lane / 4] as usize + lane % 4;
    for bits in 0..=0xffff {
        let set = || (0..16).filter(|lane| bits >> lane & 1 != 0);
        let mut memory = [0; 14];
        set().for_each(|lane| memory[place(lane)] = VALUES[lane]);
        let packed = set().map(|lane| VALUES[lane]).collect();
        let reloaded = std::array::from_fn(|lane| memory[place(lane)]);
        check_kernel(Masked(bits), (bits, bits != 0, packed, memory, reloaded));
    }
}

#[test]
fn masks_drive_expansion_and_stores_in_place() {
    #[derive(Clone, Copy)]
    struct Masked(u32);
    impl Kernel for Masked {
        type Output = [u32; 16];
        #[inline(always)]
        fn run<F: Wide>(self) -> [u32; 16] {
            let (mask, mut memory) = (F::from_bitmask(self.0), [99; 16]);
            let counting: [u32; 16] = std::array::from_fn(|at| at as u32);
            F::store_where(F::expand(&counting, mask), mask, &mut memory);
            memory
        }
    }
    for bits in 0..=0xffff_u32 {
        let rank = |lane: usize| (bits & ((1 << lane) - 1)).count_ones();
        let expected = std::array::from_fn(|at| if bits >> at & 1 != 0 { rank(at) } else { 99 });
        check_kernel(Masked(bits), expected);
    }
}

#[test]
fn halves_are_multiplied_with_their_signs() {
    #[derive(Clone, Copy)]
    struct Dot([[u32; 16]; 2]);
    impl Kernel for Dot {
        type Output = [u32; 16];
        #[inline(always)]
        fn run<F: Wide>(self) -> [u32; 16] {
            lanes::<F>(F::dot_halves(F::load(&self.0[0]), F::load(&self.0[1])))
        }
    }
    let mut random = Random(6);
    let [a, b] = [(); 2].map(|()| [(); 16].map(|()| random.word()));
    let product = |a: u32, b: u32| i32::from(a as i16) * i32::from(b as i16);
    let dot = |at: usize| (product(a[at], b[at]) + product(a[at] >> 16, b[at] >> 16)) as u32;
    check_kernel(Dot([a, b]), std::array::from_fn(dot));
}

#[test]
fn only_neighbours_in_bounds_are_gathered_as_pairs() {
    #[derive(Clone, Copy)]
    struct Pairs<const WORDS: usize>([u32; 16]);
    impl<const WORDS: usize> Kernel for Pairs<WORDS> {
        type Output = Option<[[u32; 16]; WORDS]>;
        #[inline(always)]
        fn run<F: Wide>(self) -> Self::Output {
            let words = Vec::from_iter(100..160);
            F::gather_pairs::<WORDS>(&words, F::load(&self.0)).map(|it| it.map(lanes::<F>))
        }
    }
    fn check<const WORDS: usize>() {
        let (step, last) = (WORDS as u32, 60 - 2 * WORDS as u32);
        let from = |first: u32| {
            let starts = [7, 0, 31, 31, first, 2, 50, 13];
            std::array::from_fn(|lane| starts[lane / 2].wrapping_add(lane as u32 % 2 * step))
        };
        let expected = std::array::from_fn(|word| from(last).map(|at| 100 + at + word as u32));
        check_kernel(Pairs::<WORDS>(from(last)), Some(expected));
        let mut apart = from(last);
        apart[13] += 1;
        for index in [from(last + 1), from(step.wrapping_neg()), apart] {
            check_kernel(Pairs::<WORDS>(index), None);
        }
    }
    check::<1>();
    check::<2>();
}

#[test]
fn interleaving_transposes() {
    #[derive(Clone, Copy)]
    struct Interleave;
    impl Kernel for Interleave {
        type Output = [u32; 64];
        #[inline(always)]
        fn run<F: Wide>(self) -> [u32; 64] {
            let first = F::load(&std::array::from_fn::<_, 16, _>(|lane| 4 * lane as u32));
            let mut words = [0; 64];
            F::store_interleaved([first, first + 1, first + 2, first + 3], &mut words);
            words
        }
    }
    check_kernel(Interleave, std::array::from_fn(|index| index as u32));
}

#[test]
fn a_quad_is_in_reading_order() {
    let quad = Quad([1.0, 2.0, 4.0, 8.0]);
    assert_eq!((quad.dpdx().0, quad.dpdy().0), ([1.0, 1.0, 4.0, 4.0], [3.0, 6.0, 3.0, 6.0]));
    assert_eq!(Quad::bitmask(quad.lt(Real::splat(3.0))), 0b0011);
}

#[test]
fn levels_are_parsed_from_their_names() {
    for simd in Simd::available() {
        assert_eq!(simd.to_string().parse(), Ok(simd));
    }
    assert!("mmx".parse::<Simd>().unwrap_err().contains("scalar"));
}

trait Operation {
    fn apply<F: Packed>(operands: [F::Word; 3]) -> F::Word;
}

/// Applies `O` along three columns of operands.
struct Apply<'a, O>(&'a [Vec<u32>; 3], PhantomData<O>);

impl<O: Operation> Apply<'_, O> {
    #[inline(always)]
    fn on<F: Packed>(self) -> Vec<u32> {
        let [a, b, c] = self.0;
        let mut results = vec![0; a.len()];
        for at in (0..a.len()).step_by(F::LANES) {
            let operands = [F::load(&a[at..]), F::load(&b[at..]), F::load(&c[at..])];
            F::store(O::apply::<F>(operands), &mut results[at..]);
        }
        results
    }
}

impl<O: Operation> Kernel for Apply<'_, O> {
    type Output = Vec<u32>;
    #[inline(always)]
    fn run<F: Wide>(self) -> Vec<u32> {
        self.on::<F>()
    }
}

#[track_caller]
fn check<O: Operation>() {
    let columns = operands();
    let apply = || Apply::<O>(&columns, PhantomData);
    let expected = apply().on::<Quad>();
    for simd in vector_levels() {
        let found = simd.dispatch(apply()).unwrap();
        for (at, (found, expected)) in found.iter().zip(&expected).enumerate() {
            let operands = columns.each_ref().map(|column| f32::from_bits(column[at]));
            assert!(found == expected, "{simd}: {found:#x}, not {expected:#x}, for {operands:?}");
        }
    }
}

#[track_caller]
fn check_kernel<K: Kernel<Output: PartialEq + std::fmt::Debug> + Copy>(
    kernel: K,
    expected: K::Output,
) {
    for simd in vector_levels() {
        assert_eq!(simd.dispatch(kernel).as_ref(), Some(&expected), "{simd}");
    }
}

fn vector_levels() -> impl Iterator<Item = Simd> {
    Simd::available().filter(|&simd| simd != Simd::Scalar)
}

/// Every triple of edge values, then random bits, then random floats of like size.
fn operands() -> [Vec<u32>; 3] {
    let (edges, mut random) = (edge_values(), Random(5));
    let triples = edges.len().pow(3).next_multiple_of(16);
    [0, 1, 2].map(|digit| {
        let edge = |index: usize| edges[index / edges.len().pow(digit) % edges.len()].to_bits();
        let mut column: Vec<_> = (0..triples).map(edge).collect();
        column.extend((0..4096).map(|_| random.word()));
        column.extend((0..4096).map(|_| random.between(-8.0, 8.0).to_bits()));
        column
    })
}

#[inline(always)]
fn float<F: Exact>(x: F) -> F::Word {
    F::Word::select(x.eq(x), x.to_bits(), Word::splat(canonical(f32::NAN)))
}

#[inline(always)]
fn flags<F: Exact, const N: usize>(masks: [F::Mask; N]) -> F::Word {
    let mut word = F::Word::splat(0);
    for mask in masks {
        word = F::Word::select(mask, word << 1 | 1, word << 1);
    }
    word
}

#[inline(always)]
fn lanes<F: Wide>(word: F::Word) -> [u32; 16] {
    let mut lanes = [0; 16];
    F::store(word, &mut lanes);
    lanes
}
