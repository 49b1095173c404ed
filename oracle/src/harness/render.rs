//! Writes one view's attachments as files.

use std::path::{Path, PathBuf};

use image::codecs::png::CompressionType;
use rayon::prelude::*;
use twinpass_frame::passes::FINAL;

use super::faults::{self, Planted};
use super::{Harness, Leg, Target};
use crate::{Error, export, files};

impl Harness {
    /// Draws one view of `target` on `leg`, by default the first, and writes `final.png` and a
    /// `PASS.ATTACHMENT.exr` for each attachment into `folder`. Gives their paths.
    ///
    /// # Errors
    /// If the leg can't run, or a file can't be written.
    pub fn render(
        &mut self,
        target: &Target,
        leg: Leg,
        folder: &Path,
    ) -> Result<Vec<PathBuf>, Error> {
        let (_, shot) = target.shots(&self.settings)?.swap_remove(0);
        let scene = faults::edit_scene(self.settings.fault, &target.scene)?;
        let planted = Planted::new(self.settings.fault, &scene);
        let mut capture = self.legs.capture_all(leg, &planted.frame(&shot, leg))?;
        planted.edit_capture(leg, &mut capture);
        let attachments: Vec<_> = capture.iter().collect();
        let exrs = attachments
            .par_iter()
            .map(|(name, picture)| (format!("{name}.exr"), export::exr(picture)));
        let png = rayon::iter::once(())
            .map(|()| ("final.png".into(), export::png(&capture[FINAL], CompressionType::Default)));
        let encoded: Vec<(String, _)> = png.chain(exrs).collect();
        encoded
            .into_iter()
            .map(|(name, bytes)| {
                let path = folder.join(name);
                files::write(&path, &bytes).map(|()| path)
            })
            .collect()
    }
}
