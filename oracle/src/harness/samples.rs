//! Multisampled attachments as pictures: each pixel's four samples are 2×2 texels.

use twinpass_frame::Shading;
use twinpass_frame::passes::Attachment;
use twinpass_picture::Picture;
use twinpass_raster::{MAX_SIZE, samples};

/// Refuses a frame whose samples would make too large a picture.
pub(super) fn check_size(shading: Shading, [width, height]: [u32; 2]) -> Result<(), String> {
    let most = MAX_SIZE / 2;
    if shading == Shading::Msaa && width.max(height) > most {
        return Err(format!("the size is {width}x{height}; with MSAA each side is at most {most}"));
    }
    Ok(())
}

/// The picture of an attachment, given one in which any samples lie one below another.
pub(super) fn interleaved(attachment: Attachment, stacked: Picture) -> Picture {
    if attachment.writer().samples() == 1 {
        return stacked;
    }
    let (format, [width, height]) = (stacked.format, [stacked.size[0], stacked.size[1] / 4]);
    let mut words = Vec::with_capacity(stacked.words.len());
    for texel in (0..2 * height).flat_map(|row| (0..2 * width).map(move |column| [column, row])) {
        let ([x, y], sample) = samples::held_by(texel);
        let index = (sample * height as usize + y as usize) * width as usize + x as usize;
        words.extend_from_slice(&stacked.words[index * format.words()..][..format.words()]);
    }
    Picture { format, size: [2 * width, 2 * height], words }
}
