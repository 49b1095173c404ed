//! Why one model can't be divided by another.

use std::fmt;

/// Why one model can't be divided by another. Its message has the figure and the mend.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Mismatch {
    /// The surfaces are apart nearly everywhere.
    #[error(
        "the models don't match: at their best fit, the median distance from the {side} model to \
         the other is {:.2}% of the length, and the limit is {}%; give two copies of one ship",
        .share * 100.0, .limit * 100.0
    )]
    Apart {
        /// The model that was measured from.
        side: Side,
        /// The median distance, as a share of the length.
        share: f64,
        /// The most that it may be.
        limit: f64,
    },
    /// One model has much that the other lacks.
    #[error(
        "the models don't match: at their best fit, {:.1}% of the {side} model's surface lies over \
         {}% of the length from the other, and the limit is {}%; give two whole copies of one \
         ship, neither of them mirrored",
        .share * 100.0, .gap * 100.0, .limit * 100.0
    )]
    Unmatched {
        /// The model that has it.
        side: Side,
        /// Its share of that model's area.
        share: f64,
        /// The most that it may be.
        limit: f64,
        /// How far from the other model it is at least, as a share of the length.
        gap: f64,
    },
    /// A model has nothing to align.
    #[error("the {0} model has no triangle with an area; export it with its mesh")]
    Bare(Side),
    /// A triangle is nowhere.
    #[error(
        "triangle {triangle} of the {side} model has a corner that is missing or not finite; \
         export it again"
    )]
    Corner {
        /// The model that has it.
        side: Side,
        /// Its number.
        triangle: usize,
    },
    /// The split model's triangles and their parts aren't one to one.
    #[error("the split model has {triangles} triangles, but parts are given for {parts}")]
    PartCount {
        /// How many parts were given.
        parts: usize,
        /// How many were needed.
        triangles: usize,
    },
}

/// One of the two models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The one that is kept.
    Painted,
    /// The one that says where the parts are.
    Split,
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Painted => "painted",
            Self::Split => "split",
        })
    }
}
