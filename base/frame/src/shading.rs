//! The ways to light opaque and masked surfaces.

use crate::Frame;

/// Which passes light the opaque and masked surfaces. All share the BRDF, the lights and the shadows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shading {
    /// Materials go to a G-buffer, which full-screen passes light.
    #[default]
    Deferred,
    /// Each surface is lit as it is drawn.
    Forward,
    /// The same with four samples of coverage and depth to a pixel, which is shaded once.
    Msaa,
}

impl Shading {
    /// All of them.
    pub const ALL: &[Self] = &[Self::Deferred, Self::Forward, Self::Msaa];

    /// Its name on the command line and in scene files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Deferred => "deferred",
            Self::Forward => "forward",
            Self::Msaa => "msaa",
        }
    }
}

impl Frame {
    /// The same frame, lit another way.
    #[must_use]
    pub fn shaded(&self, shading: Shading) -> Self {
        let mut frame = self.clone();
        frame.effects.shading = shading;
        frame.update_views();
        frame
    }

    /// Whether it has a G-buffer.
    pub fn is_deferred(&self) -> bool {
        self.effects.shading == Shading::Deferred
    }
}
