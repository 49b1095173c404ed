//! The bloom pyramid: the lit image shrinks level by level, and then spreads back up.

use super::{Attachment, Extent, Pass, RADIANCE, Source, attachment};
use crate::Format;

/// The most levels that bloom can have.
pub const BLOOM_LEVELS: u32 = SHRUNK.len() as u32;

/// The lit image at half its size, at a quarter, and so on.
pub const SHRUNK: [Attachment; 6] = [
    level("shrink1"),
    level("shrink2"),
    level("shrink3"),
    level("shrink4"),
    level("shrink5"),
    level("shrink6"),
];

/// From the second level on, the mean of that level and all that are coarser.
const SPREAD: [Attachment; 4] =
    [level("spread2"), level("spread3"), level("spread4"), level("spread5")];

/// The light that the lens scatters onto a texel; then the share of its own that it loses.
pub const GLARE: Attachment = level("glare");

/// `Rg11b10Ufloat` would truncate a few per cent of the light away at each of a dozen stores.
const fn level(pass: &'static str) -> Attachment {
    attachment(pass, "colour", Format::Rgba16Float)
}

macro_rules! shrink {
    ($level:literal, $finer:expr) => {
        Pass {
            stem: "shrink",
            libraries: &["screen", "taps"],
            sources: &[Source { name: "finer", from: $finer }],
            colours: &[SHRUNK[$level - 1]],
            extent: Extent::Level($level),
            when: |frame| frame.effects.bloom_levels >= $level,
            ..Pass::named(SHRUNK[$level - 1].pass)
        }
    };
}

/// `$coarser` ends with the next level's spread, for a pyramid that goes on past that level.
macro_rules! spread {
    ($level:literal, $coarser:expr) => {
        Pass {
            stem: "spread",
            libraries: &["screen", "taps", "pyramid"],
            sources: &[
                Source { name: "own", from: &[SHRUNK[$level - 1]] },
                Source { name: "coarser", from: $coarser },
            ],
            colours: &[SPREAD[$level - 2]],
            extent: Extent::Level($level),
            when: |frame| frame.effects.bloom_levels > $level,
            ..Pass::named(SPREAD[$level - 2].pass)
        }
    };
}

pub(super) const SHRINK1_PASS: Pass = shrink!(1, RADIANCE.from);
pub(super) const SHRINK2_PASS: Pass = shrink!(2, &[SHRUNK[0]]);
pub(super) const SHRINK3_PASS: Pass = shrink!(3, &[SHRUNK[1]]);
pub(super) const SHRINK4_PASS: Pass = shrink!(4, &[SHRUNK[2]]);
pub(super) const SHRINK5_PASS: Pass = shrink!(5, &[SHRUNK[3]]);
pub(super) const SHRINK6_PASS: Pass = shrink!(6, &[SHRUNK[4]]);
pub(super) const SPREAD5_PASS: Pass = spread!(5, &[SHRUNK[5]]);
pub(super) const SPREAD4_PASS: Pass = spread!(4, &[SHRUNK[4], SPREAD[3]]);
pub(super) const SPREAD3_PASS: Pass = spread!(3, &[SHRUNK[3], SPREAD[2]]);
pub(super) const SPREAD2_PASS: Pass = spread!(2, &[SHRUNK[2], SPREAD[1]]);

pub(super) const GLARE_PASS: Pass = Pass {
    libraries: &["screen", "taps", "pyramid"],
    sources: &[
        Source { name: "own", from: &[SHRUNK[0]] },
        Source { name: "coarser", from: &[SHRUNK[1], SPREAD[0]] },
    ],
    table: Some(|frame| frame.effects.dirt.as_ref()),
    colours: &[GLARE],
    extent: Extent::Level(1),
    when: |frame| frame.effects.bloom_levels > 1,
    ..Pass::named("glare")
};
