//! Why a renderer can't be built, or can't draw a frame.

use std::path::PathBuf;

/// Why a renderer can't be built, or can't draw a frame.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A shader file can't be read.
    #[error("{}: {cause}; the folder must be a whole copy of gpu/shaders", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: std::io::Error,
    },
    /// A shader doesn't compile, or the [`Hook`](crate::Hook) refused it.
    #[error("{place}: {message}")]
    Shader {
        /// The file, with the line and column where they are known.
        place: String,
        /// What is wrong there.
        message: String,
    },
    /// The target would apply gamma a second time.
    #[error("{0:?} is sRGB, but the tone map encodes gamma itself; pass a view that is not sRGB")]
    SrgbTarget(wgpu::TextureFormat),
    /// The frame needs more than the device has.
    #[error("{what} is {needed}, and the device's limit is {limit}")]
    Limit {
        /// The quantity.
        what: &'static str,
        /// How much of it the frame needs.
        needed: u64,
        /// How much there is.
        limit: u64,
    },
    /// The device can't add lights up in the frame's `light_format`.
    #[error("the device can't blend into {0:?}; set the frame's `light_format` to Rgba16Float")]
    LightFormat(wgpu::TextureFormat),
    /// The frame's parts don't fit together.
    #[error("the frame is malformed: {0}")]
    Malformed(String),
}

impl Error {
    pub(crate) fn check(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed <= limit { Ok(()) } else { Err(Self::Limit { what, needed, limit }) }
    }

    pub(crate) fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Malformed(otherwise())) }
    }
}
