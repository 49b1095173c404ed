//! Why a shader could not be pinned.

use naga::valid::ValidationError;
use naga::{ImageDimension, MathFunction, ShaderStage, Span, WithSpan};

/// Why [`pin`](crate::pin()) refused a module.
#[derive(Debug, thiserror::Error)]
pub enum PinError {
    /// The module fails naga's validation.
    #[error("the shader is invalid: {0}")]
    Invalid(#[from] Box<WithSpan<ValidationError>>),
    /// The module uses something whose result would still be the driver's own.
    #[error("cannot pin {construct}")]
    Unsupported {
        /// What it uses.
        construct: Construct,
        /// Where in the source.
        span: Span,
    },
    /// The module declares a name that pinning adds.
    #[error("`{0}` is a name that pinning adds: rename it, or pin the module only once")]
    ReservedName(&'static str),
}

impl PinError {
    /// The place in the source, if naga recorded one.
    pub fn span(&self) -> Option<Span> {
        match self {
            Self::Invalid(error) => error.spans().last().map(|&(span, _)| span),
            Self::Unsupported { span, .. } => span.is_defined().then_some(*span),
            Self::ReservedName(_) => None,
        }
    }
}

/// Something that cannot be pinned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant is")]
pub enum Construct {
    #[error("arithmetic on f{bits}: use f32")]
    FloatWidth { bits: u8 },
    #[error("a conversion between f32 and a {bits}-bit integer: go through i32 or u32")]
    IntegerWidth { bits: u8 },
    #[error("the built-in {0:?}, which WGSL doesn't have")]
    BuiltIn(MathFunction),
    #[error("a float operation that WGSL doesn't have")]
    Operator,
    #[error("inexact maths on an override outside a function: move it into one")]
    Initialiser,
    #[deprecated = "this is pinned, so it is never reported"]
    #[error("sampling a {0:?} texture: only 2D textures and their arrays are filtered")]
    Dimension(ImageDimension),
    #[deprecated = "this is pinned, so it is never reported"]
    #[error("a comparison sample: compare the results of textureLoad")]
    Compare,
    #[deprecated = "this is pinned, so it is never reported"]
    #[error("textureGather: use textureLoad")]
    Gather,
    #[deprecated = "this is pinned, so it is never reported"]
    #[error("a sample with an offset: add it to the coordinates")]
    Offset,
    #[deprecated = "this is pinned, so it is never reported"]
    #[error("textureSampleBaseClampToEdge: clamp the coordinates and use textureSampleLevel")]
    BaseClampToEdge,
    #[error("an external texture")]
    ExternalTexture,
    #[error("a binding array of textures or samplers")]
    BindingArray,
    #[error("a subgroup reduction or scan of floats, whose order is the driver's")]
    SubgroupArithmetic,
    #[error("atomic arithmetic on floats, whose order is the driver's")]
    AtomicArithmetic,
    #[error("ray tracing")]
    RayTracing,
    #[error("a cooperative matrix")]
    CooperativeMatrix,
    #[error("a forced early depth test, which would write the depth of culled triangles")]
    EarlyDepthTest,
    #[error("a {0:?} shader")]
    Stage(ShaderStage),
}

impl Construct {
    pub(super) fn at(self, span: Span) -> PinError {
        PinError::Unsupported { construct: self, span }
    }
}
