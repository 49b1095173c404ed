//! The lane type that turns a twin into its own error analysis.
//!
//! Each operation holds every result that WGSL allows a driver, given any of its inputs. When a
//! comparison could go either way, the twin is run once for each way: see [`paths`].

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use twinpass_maths::lanes::{Mask, Real, each};

use super::paths;
use super::span::{Span, ULP, greater, lesser};

/// A span for each pixel of a quad. The ends are kept apart so that arithmetic, which is most of the
/// judge's time, compiles to vector instructions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    low: [f64; 4],
    high: [f64; 4],
}

/// For each lane, whether it may be false and whether it may be true.
#[derive(Clone, Copy, Debug)]
pub(super) struct Maybe(pub [[bool; 2]; 4]);

impl Interval {
    #[inline(always)]
    pub fn from_fn(span: impl Fn(usize) -> Span) -> Self {
        let mut interval = Self { low: [0.0; 4], high: [0.0; 4] };
        for lane in 0..4 {
            interval.set(lane, span(lane));
        }
        interval
    }

    #[inline(always)]
    pub fn all(span: Span) -> Self {
        Self { low: [span.low; 4], high: [span.high; 4] }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Span {
        Span { low: self.low[lane], high: self.high[lane] }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, span: Span) {
        (self.low[lane], self.high[lane]) = (span.low, span.high);
    }

    fn map(self, operation: impl Fn(Span) -> Span) -> Self {
        Self::from_fn(|lane| operation(self.lane(lane)))
    }

    fn zip(self, other: Self, operation: impl Fn(Span, Span) -> Span) -> Self {
        Self::from_fn(|lane| operation(self.lane(lane), other.lane(lane)))
    }

    /// Whether each lane's comparison may fail and may hold. The judged lane forks if it is open.
    #[inline(never)]
    fn compare(self, other: Self, outcomes: impl Fn(Span, Span) -> [bool; 2]) -> Maybe {
        let mut maybe = Maybe(each(|lane| outcomes(self.lane(lane), other.lane(lane))));
        if let Some(lane) = paths::lane().filter(|&lane| maybe.0[lane] == [true; 2])
            && let Some(outcome) = paths::fork()
        {
            maybe.0[lane] = [!outcome, outcome];
        }
        maybe
    }
}

/// A result as an `f32` may hold it: flushed to zero if tiny, and anything once it overflows or if
/// an end is NaN. Here and in what makes the ends, a branch would keep the lanes out of vectors.
#[inline(always)]
fn representable([low, high]: [f64; 2]) -> Span {
    let (least, most) = (f64::from(f32::MIN_POSITIVE), f64::from(f32::MAX));
    let fits = (-most <= low) & (high <= most);
    let low = if (0.0 <= low) & (low < least) { 0.0 } else { low };
    let high = if (high <= 0.0) & (-least < high) { 0.0 } else { high };
    Span {
        low: if fits { low } else { Span::ANY.low },
        high: if fits { high } else { Span::ANY.high },
    }
}

/// The ends of [`sum`], which may be NaN.
#[inline(always)]
fn sum_ends(a: Span, b: Span) -> [f64; 2] {
    let error = (a.magnitude() + b.magnitude()) * ULP;
    [a.low + b.low - error, a.high + b.high + error]
}

/// The ends of a product that is rounded by so many last places. They too may be NaN.
#[inline(always)]
fn product_ends(x: Span, y: Span, ulps: f64) -> [f64; 2] {
    let [a, b, c, d] = [x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high];
    // Zero times infinity is NaN, which taking the least may lose. This keeps it, and adds nothing.
    let low = lesser(lesser(a, c), lesser(b, d)) + (a + b + c + d) * 0.0;
    let high = greater(greater(a, c), greater(b, d));
    [low - low.abs() * ulps * ULP, high + high.abs() * ulps * ULP]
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
                for lane in 0..4 {
                    let ($a, $b) = (self.lane(lane), other.lane(lane));
                    result.set(lane, representable($bound));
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
    Add add |a, b| sum_ends(a, b);
    Sub sub |a, b| sum_ends(a, -b);
    Mul mul |a, b| product_ends(a, b, 1.0);
    Div div |a, b| product_ends(a, b.recip(), 2.5);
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
        Self::all(Span::point(value))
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
        self.map(|x| {
            let Span { low, high } = x.map(libm::exp2).rounded(3.0 + 2.0 * x.magnitude());
            representable([low, high])
        })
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
        Self::from_fn(|lane| match mask.0[lane] {
            [false, _] => yes.lane(lane),
            [true, false] => no.lane(lane),
            [true, true] => yes.lane(lane).hull(no.lane(lane)),
        })
    }

    // These two are continuous, so they need no fork.

    fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| Span { low: lesser(a.low, b.low), high: lesser(a.high, b.high) })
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
            let bound = formula(Interval::splat(a), Interval::splat(b), Interval::splat(c)).lane(0);
            prop_assert!(bound.contains(formula(a, b, c).into()));
            prop_assert!(bound.radius() < 1e-4 * (1.0 + bound.magnitude() + f64::from(pow(c.abs() + 0.01, b))));
        }
    }

    #[test]
    fn arithmetic_with_no_branch_is_that_of_spans() {
        let (tiny, huge) = (1e-25, 3e38);
        let ends = [f64::NEG_INFINITY, -huge, -1.5, -tiny, 0.0, tiny, 0.3, huge, f64::INFINITY];
        let spans = ends.iter().flat_map(|&low| ends.map(|high| Span::new(low, high)));
        for (a, b) in spans.clone().flat_map(|a| spans.clone().map(move |b| (a, b))) {
            let (x, y) = (Interval::all(a), Interval::all(b));
            let plain = [sum(a, b), sum(a, -b), (a * b).rounded(1.0), (a / b).rounded(2.5)];
            assert_eq!(
                [x + y, x - y, x * y, x / y].map(|it| it.lane(3)),
                plain.map(|it| representable([it.low, it.high])),
                "{a:?} and {b:?}"
            );
        }
    }

    #[test]
    fn a_tiny_result_may_be_flushed_and_a_huge_one_is_anything() {
        assert_eq!(representable([1e-50, 1e-45]), Span::new(0.0, 1e-45));
        assert_eq!(representable([-1e-45, -1e-50]), Span::new(-1e-45, 0.0));
        assert_eq!([[1.0, 4e38], [-4e38, 1.0], [f64::NAN, 1.0]].map(representable), [Span::ANY; 3]);
    }

    #[test]
    fn an_open_comparison_gives_each_branch_and_nothing_between() {
        let (x, [one, two, three]) =
            (Interval::all(Span::new(0.9, 1.1)), [1.0, 2.0, 3.0].map(Interval::splat));
        let mut results = paths::branches(2, || {
            let certain = Interval::select(x.lt(two), three, x);
            Interval::select(x.lt(one), two, certain).lane(2)
        });
        results.sort_by(|a, b| a.low.total_cmp(&b.low));
        assert_eq!(results, [Span::point(2), Span::point(3)]);
    }
}
