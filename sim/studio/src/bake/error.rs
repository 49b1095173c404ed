//! Why something can't be baked.

use crate::OverLimit;

/// Why something can't be baked. Its message names the subject or the option, and the mend.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BakeError {
    /// An option is out of range.
    #[error("{option} is {value}, and must be {range}")]
    Option {
        /// What it sets.
        option: &'static str,
        /// What it was given.
        value: f64,
        /// What it may be.
        range: &'static str,
    },
    /// The subjects are too much together.
    #[error(transparent)]
    Together(#[from] OverLimit),
    /// One subject is at fault.
    #[error("{name}: {defect}")]
    Subject {
        /// Its name.
        name: String,
        /// What is wrong with it.
        defect: Defect,
    },
}

/// What is wrong with one subject.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Defect {
    /// It has no clips.
    #[error("it has no animation to bake; export it with its clips")]
    Still,
    /// It has no triangles.
    #[error("it has no triangles to bake; export it with its mesh")]
    Bare,
    /// It is too large.
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    /// A vertex or a bone is too far out.
    #[error("a coordinate or a scale passes 1e9; scale the model down, and move it to the origin")]
    OutOfReach,
    /// A vertex is too far out for a per-vertex bake.
    #[error(
        "in the clip `{0}` a vertex is more than 65,504 from the origin, which a half float can't \
         hold; scale the model down, or bake its bones"
    )]
    BeyondHalves(String),
}
