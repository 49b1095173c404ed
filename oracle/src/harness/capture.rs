//! The attachments of one frame, from one leg.

use std::ops::{Index, IndexMut};

use twinpass_frame::passes::Attachment;
use twinpass_picture::Picture;

/// Pictures, in the order of the pass list. Indexing by one that isn't there panics.
#[derive(Clone, PartialEq)]
pub(super) struct Capture(Vec<(Attachment, Picture)>);

impl Capture {
    pub fn iter(&self) -> impl Iterator<Item = (Attachment, &Picture)> {
        self.0.iter().map(|(attachment, picture)| (*attachment, picture))
    }

    pub fn get(&self, attachment: Attachment) -> Option<&Picture> {
        self.0.iter().find(|(it, _)| *it == attachment).map(|(_, picture)| picture)
    }

    pub fn get_mut(&mut self, attachment: Attachment) -> Option<&mut Picture> {
        self.0.iter_mut().find(|(it, _)| *it == attachment).map(|(_, picture)| picture)
    }
}

impl FromIterator<(Attachment, Picture)> for Capture {
    fn from_iter<I: IntoIterator<Item = (Attachment, Picture)>>(pictures: I) -> Self {
        Self(pictures.into_iter().collect())
    }
}

impl Index<Attachment> for Capture {
    type Output = Picture;

    fn index(&self, attachment: Attachment) -> &Picture {
        self.get(attachment).expect("the attachment was captured")
    }
}

impl IndexMut<Attachment> for Capture {
    fn index_mut(&mut self, attachment: Attachment) -> &mut Picture {
        self.get_mut(attachment).expect("the attachment was captured")
    }
}
