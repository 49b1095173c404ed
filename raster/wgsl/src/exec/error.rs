//! Why a shader could not be compiled or bound.

use naga::valid::ValidationError;
use naga::{Span, WithSpan};

use super::{Binding, Stage};

/// Why [`compile`](super::compile) refused an entry point.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CompileError {
    /// The module fails naga's validation.
    #[error("the shader is invalid: {0}")]
    Invalid(#[from] Box<WithSpan<ValidationError>>),
    /// The module has no such entry point.
    #[error("the shader has no {stage:?} entry point called `{name}`")]
    NoEntryPoint {
        /// The stage that was asked for.
        stage: Stage,
        /// The name that was asked for.
        name: String,
    },
    /// A value was given for an override that the module doesn't declare.
    #[error("the shader has no override `{0}`; one that has an @id goes by that number")]
    UnknownOverride(String),
    /// An override has no value, or one that won't do.
    #[error("override `{name}` needs {needs}")]
    Override {
        /// The override's name.
        name: String,
        /// What it needs.
        needs: &'static str,
        /// Its declaration.
        span: Span,
    },
    /// The entry point uses something outside WGSL's core.
    #[error("the executor doesn't support {feature}")]
    Unsupported {
        /// What it uses.
        feature: Feature,
        /// Where in the source.
        span: Span,
    },
    /// The entry point passes one of the executor's limits.
    #[error("the shader needs more than {limit} {what}")]
    TooLarge {
        /// What it needs too many of.
        what: &'static str,
        /// How many it may have.
        limit: u32,
        /// Where it passed the limit, if at one place.
        span: Span,
    },
}

impl CompileError {
    /// The place in the source, which is undefined if there isn't one.
    pub fn span(&self) -> Span {
        match self {
            Self::Invalid(error) => error.spans().last().map_or(Span::UNDEFINED, |&(span, _)| span),
            Self::NoEntryPoint { .. } | Self::UnknownOverride(_) => Span::UNDEFINED,
            Self::Override { span, .. }
            | Self::Unsupported { span, .. }
            | Self::TooLarge { span, .. } => *span,
        }
    }
}

/// Something outside WGSL's core.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant is")]
pub enum Feature {
    #[error("{bits}-bit numbers: use f32, i32 or u32")]
    Width { bits: u8 },
    #[error("the built-in value {0:?}")]
    BuiltIn(naga::BuiltIn),
    #[error("an operation that WGSL doesn't have")]
    Operation,
    #[error("dual-source blending")]
    DualSource,
    #[error("per-vertex or per-primitive inputs")]
    Interpolation,
    #[error("a forced early depth test")]
    EarlyDepthTest,
    #[error("atomics on floats or textures")]
    Atomic,
    #[error("subgroup operations")]
    Subgroups,
    #[error("binding arrays")]
    BindingArray,
    #[error("external textures")]
    ExternalTexture,
    #[error("ray tracing, mesh shading or cooperative matrices")]
    Extension,
}

/// [`Program::bind`](super::Program::bind) wasn't given what a binding needs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{}` needs a {:?} at @group({}) @binding({})", .0.name, .0.kind, .0.group, .0.binding)]
pub struct BindError(pub Binding);
