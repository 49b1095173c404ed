//! How far a driver's arithmetic may stray, as its user declares.

use std::fmt;

use twinpass_maths::format::Format;
use twinpass_picture::Texel;

/// How far each channel of a texel may be from its expected value. Any one of the limits will do.
///
/// ```
/// # use twinpass::Bound;
/// let bound = Bound::ulp(4).or_absolute(1e-3);
/// assert_eq!(bound.to_string(), "4 ULP or 0.001");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Bound {
    ulp: u32,
    absolute: f64,
    relative: f64,
}

impl Bound {
    /// No distance at all. The two zeros are equal, and so are all NaNs.
    pub const EXACT: Self = Self { ulp: 0, absolute: 0.0, relative: 0.0 };

    /// This many steps of the output's own format: last places of a float, 255ths of a byte.
    pub const fn ulp(steps: u32) -> Self {
        Self::EXACT.or_ulp(steps)
    }

    /// This difference between the values that a shader would read.
    pub const fn absolute(difference: f64) -> Self {
        Self::EXACT.or_absolute(difference)
    }

    /// This share of the expected value.
    pub const fn relative(share: f64) -> Self {
        Self::EXACT.or_relative(share)
    }

    /// Also allows what [`ulp`](Self::ulp) does.
    pub const fn or_ulp(self, steps: u32) -> Self {
        Self { ulp: steps, ..self }
    }

    /// Also allows what [`absolute`](Self::absolute) does.
    pub const fn or_absolute(self, difference: f64) -> Self {
        Self { absolute: difference, ..self }
    }

    /// Also allows what [`relative`](Self::relative) does.
    pub const fn or_relative(self, share: f64) -> Self {
        Self { relative: share, ..self }
    }

    pub(super) fn is_valid(self) -> bool {
        [self.absolute, self.relative].iter().all(|limit| limit.is_finite() && *limit >= 0.0)
    }

    pub(super) fn steps(self) -> u32 {
        self.ulp
    }

    /// Whether every channel of `actual` is this near to that of `expected`.
    pub(super) fn holds(self, expected: Texel, actual: Texel) -> bool {
        self.holds_between([expected.words; 2], actual)
    }

    /// The same, for any value from that of `low` to that of `high`.
    pub(super) fn holds_between(self, [low, high]: [[u32; 4]; 2], actual: Texel) -> bool {
        let [low, high] = [low, high].map(|words| Texel { words, ..actual });
        let ends = self.is_near(low, actual).zip(self.is_near(high, actual));
        let ranges = low.values().zip(high.values()).zip(actual.values());
        ends.zip(ranges).all(|((near_low, near_high), ((low, high), value))| {
            near_low || near_high || (low..=high).contains(&value)
        })
    }

    /// By channel.
    fn is_near(self, expected: Texel, actual: Texel) -> impl Iterator<Item = bool> {
        let values = expected.values().zip(actual.values());
        values.zip(expected.steps_to(actual)).map(move |((ours, theirs), steps)| {
            if !ours.is_finite() || !theirs.is_finite() {
                return ours == theirs || ours.is_nan() && theirs.is_nan();
            }
            (ours - theirs).abs() <= self.absolute.max(self.relative * ours.abs())
                || steps <= self.ulp.into()
        })
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [
            (self.ulp != 0).then(|| format!("{} ULP", self.ulp)),
            (self.absolute != 0.0).then(|| self.absolute.to_string()),
            (self.relative != 0.0).then(|| format!("{} of the value", self.relative)),
        ];
        let limits: Vec<_> = limits.into_iter().flatten().collect();
        f.write_str(&if limits.is_empty() { "exact".into() } else { limits.join(" or ") })
    }
}

/// The least range of texels, channel by channel, that holds both of these. NaN widens nothing.
pub(super) fn hull(
    format: Format,
    mut range: [[u32; 4]; 2],
    other: [[u32; 4]; 2],
) -> [[u32; 4]; 2] {
    for channel in format.channels() {
        let value = |words| Texel { format, words }.value(channel);
        let lower = value(other[0]) < value(range[0]);
        let higher = value(other[1]) > value(range[1]);
        for ((end, new), _) in range.iter_mut().zip(other).zip([lower, higher]).filter(|it| it.1) {
            let mask = channel.mask() << channel.shift;
            end[channel.word] = end[channel.word] & !mask | new[channel.word] & mask;
        }
    }
    range
}
