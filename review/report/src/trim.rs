//! Keeps a report small enough to upload and open, however much has failed.

use std::cmp::Reverse;

use twinpass_store::{Attachment, Entry};

/// How much of compressed pictures a report keeps. Base64 makes that a third more.
pub const PICTURES_LIMIT_BYTES: usize = 48 << 20;

/// What an attachment's pictures are worth to a reader, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Context,
    Consequence,
    FirstDivergence,
}

/// Drops pictures until the rest take at most `limit_bytes`: those of attachments that held, then
/// of those that failed after the first, and last those of first divergences; and the largest of
/// each kind first. Counts and proposals always stay.
pub fn trim(entries: &mut [Entry], limit_bytes: usize) {
    let mut pictured = Vec::new();
    for Entry { failure, attachments, .. } in entries {
        let first = failure.as_ref().and_then(|it| it.first);
        for (at, attachment) in attachments.iter_mut().enumerate() {
            let worth = match attachment.unexplained {
                _ if first == Some(at) => Worth::FirstDivergence,
                0 => Worth::Context,
                _ => Worth::Consequence,
            };
            pictured.extend((bytes(attachment) > 0).then_some((worth, attachment)));
        }
    }
    pictured.sort_by_key(|(worth, attachment)| (*worth, Reverse(bytes(attachment))));
    let mut total: usize = pictured.iter().map(|(_, attachment)| bytes(attachment)).sum();
    for (_, attachment) in pictured {
        if total <= limit_bytes {
            return;
        }
        total -= bytes(attachment);
        (attachment.expected, attachment.actual, attachment.verdicts) = (None, None, None);
        let before = attachment.note.take().map_or(String::new(), |note| note + " ");
        attachment.note =
            Some(before + "Its pictures were left out to keep the report small: rerun it alone.");
    }
}

fn bytes(Attachment { expected, actual, verdicts, .. }: &Attachment) -> usize {
    [expected, actual, verdicts].into_iter().flatten().map(|it| it.png.0.len()).sum()
}
