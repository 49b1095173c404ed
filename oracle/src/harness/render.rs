//! Writes one view's attachments as files.

use std::path::{Path, PathBuf};

use image::codecs::png::CompressionType;
use rayon::prelude::*;
use twinpass_picture::{export, files};

use super::capture::Capture;
use super::{Harness, Leg, Target};
use crate::Error;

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
        let (first, mut paths) = (&target.cues(&self.settings)?[..1], Vec::new());
        target.film(first, &self.settings, |take| {
            let mut capture = self.legs.capture_all(leg, &take.planted.frame(take.shot, leg))?;
            take.planted.edit_capture(leg, &mut capture);
            for (name, bytes) in encode(&capture) {
                let path = folder.join(name);
                files::write(&path, &bytes)?;
                paths.push(path);
            }
            Ok(())
        })?;
        Ok(paths)
    }
}

/// The name and the contents of each file.
fn encode(capture: &Capture) -> Vec<(String, Vec<u8>)> {
    let attachments: Vec<_> = capture.iter().collect();
    let exrs =
        attachments.par_iter().map(|(name, picture)| (format!("{name}.exr"), export::exr(picture)));
    let png = (attachments.last().into_par_iter())
        .map(|(_, shown)| ("final.png".into(), export::png(shown, CompressionType::Default)));
    png.chain(exrs).collect()
}
