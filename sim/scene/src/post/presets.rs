//! Choosing effects by name: whole presets, and one effect at a time.

use super::{Dirt, Post};

/// Declares an enum whose variants have names that users type.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($(#[$about:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $type { $($(#[$about])* $variant,)* }

        impl $type {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name on the command line and in scene files.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

named! {
    /// A set of effects.
    Preset {
        /// Every effect.
        Campaign = "campaign",
        /// All but those that blur what a player must see: motion blur and depth of field.
        Multiplayer = "multiplayer",
        /// None: the tone map alone.
        Plain = "plain",
    }
}

named! {
    /// Something that can be switched off.
    Effect {
        /// Screen-space ambient occlusion.
        Occlusion = "occlusion",
        /// Bokeh from a thin lens.
        DepthOfField = "depth-of-field",
        /// Streaks along what moves.
        MotionBlur = "motion-blur",
        /// Exposure that adapts.
        Exposure = "exposure",
        /// Halos.
        Bloom = "bloom",
        /// The dirt that those halos light up.
        Dirt = "dirt",
        /// Darker corners.
        Vignette = "vignette",
        /// A look-up table.
        Grading = "grading",
        /// Anti-aliasing of the finished picture.
        Fxaa = "fxaa",
    }
}

impl Preset {
    /// Whether it switches `effect` on.
    pub fn has(self, effect: Effect) -> bool {
        match self {
            Self::Campaign => true,
            Self::Multiplayer => !matches!(effect, Effect::MotionBlur | Effect::DepthOfField),
            Self::Plain => false,
        }
    }
}

impl From<Preset> for Post {
    fn from(preset: Preset) -> Self {
        let mut post = Self::default();
        post.choose(preset);
        post
    }
}

impl Post {
    /// Leaves just the effects of `preset` on. Those that were on already keep their settings.
    pub fn choose(&mut self, preset: Preset) {
        Effect::ALL.iter().for_each(|&effect| self.switch(effect, preset.has(effect)));
    }

    /// Switches one effect on, with its default settings unless it has its own, or off.
    pub fn switch(&mut self, effect: Effect, on: bool) {
        fn set<T: Default>(settings: &mut Option<T>, on: bool) {
            *settings = on.then(|| settings.take().unwrap_or_default());
        }
        match effect {
            Effect::Occlusion => set(&mut self.occlusion, on),
            Effect::DepthOfField => set(&mut self.depth_of_field, on),
            Effect::MotionBlur => set(&mut self.motion_blur, on),
            Effect::Exposure => set(&mut self.exposure, on),
            Effect::Bloom => set(&mut self.bloom, on),
            Effect::Dirt => self.bloom.iter_mut().for_each(|it| set::<Dirt>(&mut it.dirt, on)),
            Effect::Vignette => set(&mut self.vignette, on),
            Effect::Grading => set(&mut self.grading, on),
            Effect::Fxaa => set(&mut self.fxaa, on),
        }
    }
}
