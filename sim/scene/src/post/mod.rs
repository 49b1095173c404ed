//! What happens to a picture between its lighting and its display.

mod dirt;
mod display;
mod exposure;
mod lens;
mod lut;
mod occlusion;
mod presets;
mod ranges;

pub use dirt::Dirt;
pub use display::{Bloom, Fxaa, Vignette};
pub use exposure::Exposure;
pub use lens::{DepthOfField, MotionBlur};
pub use lut::Lut;
pub(crate) use lut::Part;
pub use occlusion::Occlusion;
pub use presets::{Effect, Preset};

/// How many samples and levels the effects take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Quality {
    Low,
    #[default]
    Medium,
    High,
}

impl Quality {
    /// All of them.
    pub const ALL: &[Self] = &[Self::Low, Self::Medium, Self::High];

    /// Its name on the command line and in scene files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

/// A scene's post chain. The default has no effect switched on, which leaves the tone map alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Post {
    /// For all of the effects.
    pub quality: Quality,
    /// Screen-space ambient occlusion.
    pub occlusion: Option<Occlusion>,
    /// What is out of focus.
    pub depth_of_field: Option<DepthOfField>,
    /// What moves while the shutter is open.
    pub motion_blur: Option<MotionBlur>,
    /// Exposure that adapts, from the daylight's own.
    pub exposure: Option<Exposure>,
    /// The halo round bright things, and the dirt that it lights up.
    pub bloom: Option<Bloom>,
    /// Darker corners.
    pub vignette: Option<Vignette>,
    /// The grade of the finished picture.
    pub grading: Option<Lut>,
    /// Anti-aliasing of that picture.
    pub fxaa: Option<Fxaa>,
}
