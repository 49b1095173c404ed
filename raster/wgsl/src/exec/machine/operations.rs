//! Runs operations one after another, on an accumulator that stays in the CPU's own registers.

use twinpass_maths::lanes::{Packed, Word, each};

use super::registers::{File, part};
use crate::exec::graph::{Operands, Operation, Source};
use crate::exec::{LANES, Lanes};

/// A batch is `VECTORS` vectors of `F`.
#[inline(always)]
pub fn run<F: Packed, const VECTORS: usize>(
    operations: &[Operation],
    mut file: File,
    scalars: &[u32],
) {
    const { assert!(VECTORS * F::LANES == LANES) };
    let mut held = [F::Word::splat(0); VECTORS];
    for operation in operations {
        let place = operation.places[0];
        match operation.sources[0] {
            Source::Register => held = load::<F, VECTORS>(file.whole(place)),
            Source::Scalar => held = [F::Word::splat(scalars[usize::from(place)]); VECTORS],
            Source::Ready => {}
        }
        let step = Accumulator { held: &mut held, operation, file: file.reborrow(), scalars };
        operation.op.evaluate::<F>(step);
        if operation.is_stored {
            store::<F, VECTORS>(held, file.reborrow().whole_mut(operation.result));
        }
    }
}

#[inline(always)]
fn load<F: Packed, const VECTORS: usize>(lanes: &Lanes) -> [F::Word; VECTORS] {
    each(
        #[inline(always)]
        |vector| F::load(&lanes[vector * F::LANES..]),
    )
}

#[inline(always)]
fn store<F: Packed, const VECTORS: usize>(words: [F::Word; VECTORS], lanes: &mut Lanes) {
    for (vector, &words) in words.iter().enumerate() {
        F::store(words, &mut lanes[vector * F::LANES..]);
    }
}

/// One operation, whose first word is `held` and whose result will be.
struct Accumulator<'a, F: Packed, const VECTORS: usize> {
    held: &'a mut [F::Word; VECTORS],
    operation: &'a Operation,
    file: File<'a>,
    scalars: &'a [u32],
}

/// Evaluates `$body` with a closure that gives each vector of an operand. It is compiled once for a
/// register and once for a scalar, so that neither copy has to ask again.
macro_rules! with_operand {
    ($step:ident[$index:literal], |$operand:ident| $body:expr) => {{
        let place = $step.operation.places[$index];
        if $step.operation.sources[$index] == Source::Scalar {
            let scalar = F::Word::splat($step.scalars[usize::from(place)]);
            let $operand = inline(
                #[inline(always)]
                move |_| scalar,
            );
            $body
        } else {
            let lanes = $step.file.whole(place);
            let $operand = inline(
                #[inline(always)]
                move |vector| F::load(&lanes[vector * F::LANES..]),
            );
            $body
        }
    }};
}

/// A closure can have an attribute only where it is an argument.
#[inline(always)]
fn inline<T>(closure: impl Fn(usize) -> T) -> impl Fn(usize) -> T {
    closure
}

/// Replaces each vector of the accumulator by an expression of it and its number.
macro_rules! update {
    ($step:ident, |$held:ident, $vector:ident| $new:expr) => {
        for ($vector, place) in $step.held.iter_mut().enumerate() {
            let $held = *place;
            *place = $new;
        }
    };
}

impl<F: Packed, const VECTORS: usize> Operands<F> for Accumulator<'_, F, VECTORS> {
    #[inline(always)]
    fn one(self, operation: impl Fn(F::Word) -> F::Word) {
        update!(self, |a, _at| operation(a));
    }

    #[inline(always)]
    fn two(self, operation: impl Fn(F::Word, F::Word) -> F::Word) {
        with_operand!(self[1], |b| update!(self, |a, at| operation(a, b(at))));
    }

    #[inline(always)]
    fn three(self, operation: impl Fn(F::Word, F::Word, F::Word) -> F::Word) {
        with_operand!(self[1], |b| {
            with_operand!(self[2], |c| update!(self, |a, at| operation(a, b(at), c(at))));
        });
    }

    /// It works on a copy. Were the accumulator's own address taken, it would live in memory.
    #[inline(always)]
    fn one_apart(self, operation: impl Fn(F::Word) -> F::Word) {
        let mut copy = [0; LANES];
        store::<F, VECTORS>(*self.held, &mut copy);
        F::outlined(
            #[inline(always)]
            || {
                for lanes in copy.chunks_exact_mut(F::LANES) {
                    F::store(operation(F::load(lanes)), lanes);
                }
            },
        );
        *self.held = load::<F, VECTORS>(&copy);
    }

    #[inline(always)]
    fn scalars(self, operation: impl Fn(u32, u32) -> u32) {
        let [mut a, mut b] = [[0; LANES]; 2];
        store::<F, VECTORS>(*self.held, &mut a);
        with_operand!(self[1], |vector| store::<F, VECTORS>(each(vector), &mut b));
        F::outlined(
            #[inline(always)]
            || {
                for (a, &b) in a.iter_mut().zip(&b) {
                    *a = operation(*a, b);
                }
            },
        );
        *self.held = load::<F, VECTORS>(&a);
    }

    #[inline(always)]
    fn compare(mut self, operation: impl Fn(F::Word, F::Word) -> F::Mask) {
        let mut mask = 0;
        with_operand!(self[1], |b| {
            for (at, &a) in self.held.iter().enumerate() {
                mask |= u64::from(F::bitmask(operation(a, b(at)))) << (at * F::LANES);
            }
        });
        self.file.set_mask(self.operation.result, mask);
    }

    #[inline(always)]
    fn select(self, keeps_where: bool) {
        let mask = self.file.mask(self.operation.places[2]);
        // Most branches go one way in a whole batch.
        match if keeps_where { mask } else { !mask } {
            u64::MAX => {}
            0 => with_operand!(self[1], |b| update!(self, |_a, at| b(at))),
            kept => with_operand!(self[1], |b| {
                update!(self, |a, at| F::Word::select(part::<F>(kept, at * F::LANES), a, b(at)));
            }),
        }
    }

    #[inline(always)]
    fn masks(mut self, operation: impl Fn([u64; 3]) -> u64) {
        let [a, b, c] = self.operation.places;
        let masks = [self.file.mask(a), self.file.mask(b), self.file.mask(c)];
        self.file.set_mask(self.operation.result, operation(masks));
    }
}
