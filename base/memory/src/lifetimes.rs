//! When each attachment is needed, and which can therefore take turns in the same memory.

use std::cmp::Reverse;

use twinpass_frame::Frame;
use twinpass_frame::passes::{Attachment, Extent, PASSES, Pass};

/// The passes through which one attachment must hold its texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifetime {
    /// Whose it is.
    pub attachment: Attachment,
    /// The [`Pass::number`] of the first.
    pub first: usize,
    /// That of the last; or the length of the pass list, if it outlasts the frame.
    pub last: usize,
    /// The [`Pass::bit`] of each pass that writes, tests or reads it.
    pub users: u64,
}

impl Lifetime {
    /// Whether it can still be read when the frame is done.
    pub fn is_kept(&self) -> bool {
        self.last == PASSES.len()
    }

    /// Whether the two need memory of their own. Those of one pass do even if a lifetime has been
    /// cut short, since a pass can't bind what it draws into.
    fn meets(&self, other: &Self) -> bool {
        self.first <= other.last && other.first <= self.last || self.users & other.users != 0
    }
}

/// The lifetime of each attachment of one frame, in the order that they are written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lifetimes(Vec<Lifetime>);

impl Lifetimes {
    /// The shortest: each from the pass that writes it to the last that reads or tests it. The
    /// picture that is shown is kept. So are each pane's own few numbers, for the next frame.
    pub fn of(frame: &Frame) -> Self {
        let touched = |pass: &Pass| {
            let all = frame.inputs(pass).chain(pass.depth.attachment()).chain(pass.outputs());
            (pass.bit(), Vec::from_iter(all))
        };
        let touched: Vec<_> = frame.passes().map(touched).collect();
        let lifetime = |attachment: Attachment| {
            let users = touched.iter().filter(|(_, all)| all.contains(&attachment));
            let users: u64 = users.map(|(bit, _)| bit).sum();
            let (first, last) = match attachment.writer().extent {
                Extent::Cells(_) => (0, PASSES.len()),
                _ => (users.trailing_zeros() as usize, users.ilog2() as usize),
            };
            Lifetime { attachment, first, last, users }
        };
        Self(frame.attachments().map(lifetime).collect()).keeping([frame.shown()])
    }

    /// The longest: every attachment is kept, so no memory is reused.
    pub fn whole(frame: &Frame) -> Self {
        Self::of(frame).keeping(frame.attachments())
    }

    /// The same, but with these attachments still there to be read when the frame is done. One
    /// that the frame lacks is passed over.
    #[must_use]
    pub fn keeping(mut self, attachments: impl IntoIterator<Item = Attachment>) -> Self {
        for kept in attachments {
            self.iter_mut()
                .filter(|it| it.attachment == kept)
                .for_each(|it| it.last = PASSES.len());
        }
        self
    }

    /// Each of them.
    pub fn iter(&self) -> impl Iterator<Item = &Lifetime> {
        self.0.iter()
    }

    /// Each of them, to change. A pass that reads an attachment after its `last` gets garbage.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Lifetime> {
        self.0.iter_mut()
    }

    /// The attachments whose memory is free once `pass` has run.
    pub fn ending_with(&self, pass: &Pass) -> impl Iterator<Item = Attachment> {
        let number = pass.number();
        self.iter().filter(move |it| it.last == number).map(|it| it.attachment)
    }

    /// Whether they are those of this frame's attachments.
    pub fn suit(&self, frame: &Frame) -> bool {
        self.iter().map(|it| it.attachment).eq(frame.attachments())
    }

    /// Groups the attachments that can take turns in one allocation. The first of a group is its
    /// host: it has the most `bytes`, and `can_host` each of the rest.
    ///
    /// The largest are placed first, each with the smallest host that has room. Among those of one
    /// size that goes by time, which colours an interval graph with the fewest colours.
    pub fn share(
        &self,
        bytes: impl Fn(Attachment) -> u64,
        can_host: impl Fn(Attachment, &Lifetime) -> bool,
    ) -> Vec<Vec<Lifetime>> {
        let (mut waiting, mut groups) = (self.0.clone(), Vec::<Vec<Lifetime>>::new());
        waiting.sort_by_cached_key(|it| (Reverse(bytes(it.attachment)), it.first));
        for guest in waiting {
            let has_room = |group: &&mut Vec<Lifetime>| {
                !group.iter().any(|it| it.meets(&guest)) && can_host(group[0].attachment, &guest)
            };
            match groups.iter_mut().rfind(has_room) {
                Some(group) => group.push(guest),
                None => groups.push(vec![guest]),
            }
        }
        groups
    }
}
