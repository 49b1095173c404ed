//! What a pass reads of the passes before it.

use twinpass_frame::passes::{Attachment, Source};
use twinpass_raster::Image;

/// The attachments that a pass reads. One whose pass is idle is absent.
#[derive(Clone, Debug, Default)]
pub struct Inputs<'a> {
    /// Those that are textures.
    pub images: Vec<(Attachment, &'a Image)>,
    /// Those that are buffers, with their elements in order.
    pub buffers: Vec<(Attachment, &'a [[f32; 4]])>,
}

impl<'a> Inputs<'a> {
    /// An image whose pass may be idle.
    pub(crate) fn optional(&self, wanted: Attachment) -> Option<&'a Image> {
        self.images.iter().find(|(attachment, _)| *attachment == wanted).map(|&(_, image)| image)
    }

    /// An image that exists whenever its reader runs.
    pub(crate) fn image(&self, wanted: Attachment) -> &'a Image {
        self.optional(wanted).unwrap_or_else(|| panic!("the input {wanted} is missing"))
    }

    /// The image that a source stands for, if any of its passes ran before the reader.
    pub(crate) fn optional_source(&self, source: Source) -> Option<&'a Image> {
        source.from.iter().rev().find_map(|&it| self.optional(it))
    }

    /// The same for a source that exists whenever its reader runs.
    pub(crate) fn source(&self, source: Source) -> &'a Image {
        self.optional_source(source).unwrap_or_else(|| panic!("nothing made the {}", source.name))
    }

    /// A buffer, which is empty if its pass is idle.
    pub(crate) fn buffer(&self, wanted: Attachment) -> &'a [[f32; 4]] {
        let found = self.buffers.iter().find(|(attachment, _)| *attachment == wanted);
        found.map_or(&[], |&(_, elements)| elements)
    }
}
