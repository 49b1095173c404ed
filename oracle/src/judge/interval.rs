//! The lane type that turns a twin into its own error analysis.
//!
//! Each operation holds every result that WGSL allows a driver, given any of its inputs. When a
//! comparison could go either way, the twin is run once for each way: see [`paths`].

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use twinpass_maths::lanes::{Mask, Real, each};

use super::paths;
use super::span::{Span, ULP};

#[derive(Clone, Copy, Debug)]
pub(super) struct Interval(pub [Span; 4]);

/// For each lane, whether it may be false and whether it may be true.
#[derive(Clone, Copy, Debug)]
pub(super) struct Maybe(pub [[bool; 2]; 4]);

impl Interval {
    fn map(self, operation: impl Fn(Span) -> Span) -> Self {
        Self(each(|lane| operation(self.0[lane])))
    }

    fn zip(self, other: Self, operation: impl Fn(Span, Span) -> Span) -> Self {
        Self(each(|lane| operation(self.0[lane], other.0[lane])))
    }

    /// Whether each lane's comparison may fail and may hold. The judged lane forks if it is open.
    #[inline(never)]
    fn compare(self, other: Self, outcomes: impl Fn(Span, Span) -> [bool; 2]) -> Maybe {
        let mut maybe = Maybe(each(|lane| outcomes(self.0[lane], other.0[lane])));
        if let Some(lane) = paths::lane().filter(|&lane| maybe.0[lane] == [true; 2])
            && let Some(outcome) = paths::fork()
        {
            maybe.0[lane] = [!outcome, outcome];
        }
        maybe
    }
}

/// A result as an `f32` may hold it: flushed to zero if tiny, and anything once it overflows.
#[inline(always)]
fn representable(Span { low, high }: Span) -> Span {
    let (least, most) = (f64::from(f32::MIN_POSITIVE), f64::from(f32::MAX));
    if low < -most || most < high {
        return Span::ANY;
    }
    Span {
        low: if (0.0..least).contains(&low) { 0.0 } else { low },
        high: if (0.0..least).contains(&-high) { 0.0 } else { high },
    }
}

/// A driver may regroup a sum, so its error is in proportion to its terms, not to its result.
#[inline(always)]
pub(super) fn sum(a: Span, b: Span) -> Span {
    (a + b).widened((a.magnitude() + b.magnitude()) * ULP)
}

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $bound:expr;)*) => {$(
        impl $operator for Interval {
            type Output = Self;
            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                let mut result = self;
                for (lane, &$b) in result.0.iter_mut().zip(&other.0) {
                    let $a = *lane;
                    *lane = representable($bound);
                }
                result
            }
        }
        impl $operator<f32> for Interval {
            type Output = Self;
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}

operators! {
    Add add |a, b| sum(a, b);
    Sub sub |a, b| sum(a, -b);
    Mul mul |a, b| (a * b).rounded(1.0);
    Div div |a, b| (a / b).rounded(2.5);
}

impl Neg for Interval {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(Neg::neg)
    }
}

impl Real for Interval {
    type Mask = Maybe;

    #[inline]
    fn splat(value: f32) -> Self {
        Self([Span::point(value); 4])
    }

    /// WGSL allows `1 / inverseSqrt(x)`.
    fn sqrt(self) -> Self {
        self.map(|x| x.map(f64::sqrt).rounded(4.5))
    }

    fn abs(self) -> Self {
        self.map(Span::abs)
    }

    fn floor(self) -> Self {
        self.map(|x| x.map(f64::floor))
    }

    fn exp2(self) -> Self {
        self.map(|x| representable(x.map(libm::exp2).rounded(3.0 + 2.0 * x.magnitude())))
    }

    fn log2(self) -> Self {
        self.map(|x| x.map(libm::log2).rounded(3.0).widened(4.0 * ULP))
    }

    fn lt(self, other: Self) -> Maybe {
        self.compare(other, |a, b| [a.high >= b.low, a.low < b.high])
    }

    fn le(self, other: Self) -> Maybe {
        !other.lt(self)
    }

    fn eq(self, other: Self) -> Maybe {
        self.compare(other, |a, b| [a != b || a.low < a.high, a.low <= b.high && b.low <= a.high])
    }

    fn select(mask: Maybe, yes: Self, no: Self) -> Self {
        Self(each(|lane| match mask.0[lane] {
            [false, _] => yes.0[lane],
            [true, false] => no.0[lane],
            [true, true] => yes.0[lane].hull(no.0[lane]),
        }))
    }

    // These two are continuous, so they need no fork.

    fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| Span::new(a.low.min(b.low), a.high.min(b.high)))
    }

    fn max(self, other: Self) -> Self {
        -(-self).min(-other)
    }
}

impl Not for Maybe {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(|[no, yes]| [yes, no]))
    }
}

impl BitAnd for Maybe {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(each(|lane| {
            [self.0[lane][0] || other.0[lane][0], self.0[lane][1] && other.0[lane][1]]
        }))
    }
}

impl BitOr for Maybe {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl Mask for Maybe {
    fn splat(value: bool) -> Self {
        Self([[!value, value]; 4])
    }

    fn any(self) -> bool {
        self.0.iter().any(|&[_, yes]| yes)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use twinpass_maths::portable::{mix, pow};

    use super::*;

    fn formula<F: Real>(a: F, b: F, c: F) -> F {
        mix(a / (b.abs() + 0.5), pow(c.abs() + 0.01, b), c.saturate())
            - (a * a + 1.0).sqrt().floor().max(b)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn a_bound_holds_the_exact_result_and_little_else(a in -9.0f32..9.0, b in -3.0f32..3.0, c in -2.0f32..2.0) {
            let bound = formula(Interval::splat(a), Interval::splat(b), Interval::splat(c)).0[0];
            prop_assert!(bound.contains(formula(a, b, c).into()));
            prop_assert!(bound.radius() < 1e-4 * (1.0 + bound.magnitude() + f64::from(pow(c.abs() + 0.01, b))));
        }
    }

    #[test]
    fn an_open_comparison_gives_each_branch_and_nothing_between() {
        let (x, [one, two, three]) =
            (Interval([Span::new(0.9, 1.1); 4]), [1.0, 2.0, 3.0].map(Interval::splat));
        let mut results = paths::branches(2, || {
            let certain = Interval::select(x.lt(two), three, x);
            Interval::select(x.lt(one), two, certain).0[2]
        });
        results.sort_by(|a, b| a.low.total_cmp(&b.low));
        assert_eq!(results, [Span::point(2), Span::point(3)]);
    }
}
