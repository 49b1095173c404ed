//! Writes a run of ticks as one animated PNG, a frame at a time.

use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use twinpass_frame::passes::EXPOSURE;
use twinpass_picture::files;
use twinpass_world::TICKS_PER_SECOND;

use super::takes::Cue;
use super::{Harness, Leg, Settings, Target};
use crate::Error;

/// Ten minutes, if no tick is skipped.
const MOST_FRAMES: u64 = 36_000;
/// Four bytes each, before they are compressed: a minute at 1920×1080 has 7.5 billion.
const MOST_PIXELS: u64 = 10_000_000_000;

impl Harness {
    /// Draws one camera of `target` on `leg`, by default the first, at one in `every` of `ticks`.
    /// Writes `animation.png` into `folder`: a lossless APNG that loops in real time. Gives its path.
    /// An adaptive exposure goes on from each frame to the next.
    ///
    /// # Errors
    /// If there are no frames or too many, the leg can't run, or the file can't be written.
    pub fn animate(
        &mut self,
        target: &Target,
        leg: Leg,
        ticks: Range<u64>,
        every: u16,
        folder: &Path,
    ) -> Result<PathBuf, Error> {
        let settings = Settings { captures: false, ..self.settings.clone() };
        let size = target.size(&settings);
        let frames = count_frames(&ticks, every, size).map_err(Error::Usage)?;
        let camera = target.cues(&settings)?[0];
        let cues = Vec::from_iter(ticks.step_by(every.into()).map(|tick| Cue { tick, ..camera }));

        let path = folder.join("animation.png");
        let unwritable = |cause| Error::from(files::unwritable(&path, cause));
        files::stream(&path, |file| {
            let mut film = start(BufWriter::new(file), size, frames, every).map_err(unwritable)?;
            let (mut exposures, step_s) = (Vec::new(), f32::from(every) / TICKS_PER_SECOND as f32);
            target.film(&cues, &settings, |take| {
                let mut frame = take.planted.frame(take.shot, leg);
                frame.adapt_exposure(&exposures, step_s);
                let capture =
                    self.legs.capture_kept(leg, &frame, &take.planted.lifetimes(&frame))?;
                let scales = capture.get(EXPOSURE).into_iter().flat_map(|it| &it.words);
                exposures = scales.copied().map(f32::from_bits).collect();
                film.write_image_data(capture[frame.shown()].bytes()).map_err(unwritable)
            })?;
            film.finish().map_err(unwritable)
        })?;
        Ok(path)
    }
}

fn count_frames(ticks: &Range<u64>, every: u16, [width, height]: [u32; 2]) -> Result<u32, String> {
    if every == 0 {
        return Err("the step between an animation's frames must be at least 1 tick".into());
    }
    let most = MOST_FRAMES.min(MOST_PIXELS / (u64::from(width) * u64::from(height)));
    match ticks.end.saturating_sub(ticks.start).div_ceil(every.into()) {
        0 => Err(format!("there is no tick in {ticks:?}: its end is left out, so must be later")),
        frames if frames > most => Err(format!(
            "{ticks:?} makes {frames} frames, and at {width}x{height} an animation may have \
             {most}: take fewer ticks, or skip some with --every"
        )),
        frames => Ok(frames as u32),
    }
}

/// Writes what comes before the first frame.
fn start<W: Write>(
    file: W,
    [width, height]: [u32; 2],
    frames: u32,
    ticks_per_frame: u16,
) -> Result<png::Writer<W>, png::EncodingError> {
    const FOR_EVER: u32 = 0;
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::Eight);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_animated(frames, FOR_EVER)?;
    encoder.set_frame_delay(ticks_per_frame, TICKS_PER_SECOND as u16)?;
    encoder.write_header()
}
