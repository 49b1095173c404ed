//! Drawing any target another way: with other effects, at another quality or on another path.

use std::borrow::Cow;
use std::path::PathBuf;

pub use twinpass_frame::Shading;
use twinpass_scene::Scene;
use twinpass_scene::post::Lut;
pub use twinpass_scene::post::{Effect, Preset, Quality};

use crate::Error;

/// Changes to how a scene asks to be drawn. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Look {
    /// The effects to run. Those that the scene has already keep their settings.
    pub preset: Option<Preset>,
    /// How many samples and levels they take.
    pub quality: Option<Quality>,
    /// A `.cube` file to grade by.
    pub lut: Option<PathBuf>,
    /// The effects to leave out, whatever the rest says.
    pub without: Vec<Effect>,
    /// How opaque and masked surfaces are lit.
    pub shading: Option<Shading>,
}

/// A [`Look`] whose files have been read.
pub(super) struct Stylist<'a> {
    look: &'a Look,
    lut: Option<Lut>,
}

impl Look {
    pub(super) fn is_unchanged(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn load(&self) -> Result<Stylist<'_>, Error> {
        let lut = self.lut.as_deref().map(Lut::read).transpose().map_err(Error::input)?;
        Ok(Stylist { look: self, lut })
    }

    /// Each flag of the command line that gives it, with its value if it has one.
    pub(super) fn flags(&self) -> [(&'static str, Option<String>); 5] {
        let without = Vec::from_iter(self.without.iter().map(|it| it.name())).join(",");
        [
            (" --preset", self.preset.map(|it| it.name().into())),
            (" --quality", self.quality.map(|it| it.name().into())),
            (" --lut", self.lut.as_ref().map(|it| it.to_string_lossy().into_owned())),
            (" --without", Some(without).filter(|it| !it.is_empty())),
            (" --shading", self.shading.map(|it| it.name().into())),
        ]
    }
}

impl Stylist<'_> {
    pub fn styled<'s>(&self, mut scene: Cow<'s, Scene>) -> Cow<'s, Scene> {
        if self.look.is_unchanged() {
            return scene;
        }
        let (look, Scene { post, shading, .. }) = (self.look, scene.to_mut());
        look.preset.into_iter().for_each(|preset| post.choose(preset));
        post.quality = look.quality.unwrap_or(post.quality);
        post.grading = self.lut.clone().or(post.grading.take());
        look.without.iter().for_each(|&effect| post.switch(effect, false));
        *shading = look.shading.unwrap_or(*shading);
        scene
    }
}
