//! Every attachment of one frame, from one leg.

use std::ops::{Index, IndexMut};

use twinpass_frame::passes::{self, Attachment};

use crate::picture::Picture;

/// One picture for each of the pass list's attachments, in its order.
pub(super) struct Capture(Vec<Picture>);

impl Capture {
    pub fn try_from_fn<E>(
        picture: impl FnMut(Attachment) -> Result<Picture, E>,
    ) -> Result<Self, E> {
        passes::attachments().map(picture).collect::<Result<_, _>>().map(Self)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Attachment, &Picture)> {
        passes::attachments().zip(&self.0)
    }
}

fn place(attachment: Attachment) -> usize {
    passes::attachments().position(|it| it == attachment).expect("it is in the pass list")
}

impl Index<Attachment> for Capture {
    type Output = Picture;

    fn index(&self, attachment: Attachment) -> &Picture {
        &self.0[place(attachment)]
    }
}

impl IndexMut<Attachment> for Capture {
    fn index_mut(&mut self, attachment: Attachment) -> &mut Picture {
        &mut self.0[place(attachment)]
    }
}
