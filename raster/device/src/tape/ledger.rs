//! Which bytes and pictures the recorded passes made, followed through copies.
//!
//! All the rest is an upload. Where a copy mixes the two in one picture, the picture counts as an
//! upload, so that no change from the CPU goes unseen.

use std::collections::HashMap;
use std::ops::Range;

use super::output::{Memory, Target};
use super::ranges::Ranges;
use crate::buffer::{Buffer, Slice};
use crate::command::{Command, Transfer};
use crate::texel::{Aspect, Corner, Part, Texture};

/// Each entry keeps its resource alive, so that no other takes its identity.
#[derive(Default)]
pub(super) struct Ledger {
    buffers: HashMap<usize, (Buffer, Ranges)>,
    pictures: HashMap<(usize, Aspect, u32, u32), (Texture, Made)>,
}

/// A picture that came from the recorded passes.
#[derive(Clone, Copy)]
pub(super) struct Made {
    /// The numbers of the pass and of the output that its first sample equals, if there is one.
    pub origin: Option<(usize, usize)>,
}

impl Ledger {
    /// `None` if the first picture of `part` is an upload.
    pub fn made(&self, part: &Part) -> Option<Made> {
        self.pictures.get(&part.identity()).map(|&(_, made)| made)
    }

    /// The bytes of `slice` that are no upload.
    pub fn made_bytes(&self, slice: &Slice) -> impl Iterator<Item = Range<usize>> {
        let known = self.buffers.get(&slice.buffer.identity());
        known.into_iter().flat_map(|(_, made)| made.within(slice.bytes.clone()))
    }

    /// Credits the pass with this number with its targets.
    pub fn credit(&mut self, pass: usize, targets: &[Target]) {
        let mut output = 0;
        for Target { memory, .. } in targets {
            match memory {
                Memory::Texture(part) => {
                    let origin = (part.layers.len() == 1).then_some((pass, output));
                    self.set(part, Some(Made { origin }));
                }
                Memory::Buffer(slice) => self.ranges(&slice.buffer).insert(slice.bytes.clone()),
            }
            output += memory.samples() as usize;
        }
    }

    /// Takes note of a command that is no pass.
    pub fn follow(&mut self, command: &Command) {
        match command {
            Command::Clear(slice) => self.forget(slice),
            Command::CopyBuffer { from, to } => {
                let moved = |byte: usize| byte - from.bytes.start + to.bytes.start;
                let made: Vec<_> = self.made_bytes(from).collect();
                self.forget(to);
                for bytes in made {
                    self.ranges(&to.buffer).insert(moved(bytes.start)..moved(bytes.end));
                }
            }
            Command::ResolveQuery { to, .. } => self.ranges(&to.buffer).insert(to.bytes.clone()),
            Command::Upload(transfer @ Transfer { texture, corner, size, .. }) => {
                let source = transfer.span();
                let is_made = self.made_bytes(&source).next() == Some(source.bytes.clone());
                for picture in touched(texture, corner, *size).each() {
                    self.overwrite(&picture, *size, is_made.then_some(Made { origin: None }));
                }
            }
            Command::Download(transfer @ Transfer { texture, corner, size, .. }) => {
                let to = transfer.span();
                self.forget(&to);
                if touched(texture, corner, *size).each().all(|it| self.made(&it).is_some()) {
                    self.ranges(&to.buffer).insert(to.bytes);
                }
            }
            Command::CopyTexture { from, to, size } => {
                let sources = touched(&from.0, &from.1, *size).each();
                for (source, picture) in sources.zip(touched(&to.0, &to.1, *size).each()) {
                    let is_whole = source.size() == [size[0], size[1]];
                    let made = self.made(&source).map(|it| it.origin.filter(|_| is_whole));
                    self.overwrite(&picture, *size, made.map(|origin| Made { origin }));
                }
            }
            Command::ResetQuery(_)
            | Command::Timestamp(_)
            | Command::Render(_)
            | Command::Compute(_) => {}
        }
    }

    /// Says where every picture of `part` now comes from.
    pub fn set(&mut self, part: &Part, made: Option<Made>) {
        for picture in part.each() {
            match made {
                Some(made) => {
                    self.pictures.insert(picture.identity(), (part.texture.clone(), made))
                }
                None => self.pictures.remove(&picture.identity()),
            };
        }
    }

    /// A box of this `size` was copied into `picture`.
    fn overwrite(&mut self, picture: &Part, size: [u32; 3], source: Option<Made>) {
        let made = match picture.size() == [size[0], size[1]] {
            true => source,
            false => source.and(self.made(picture)).map(|_| Made { origin: None }),
        };
        self.set(picture, made);
    }

    fn forget(&mut self, slice: &Slice) {
        if let Some((_, made)) = self.buffers.get_mut(&slice.buffer.identity()) {
            made.remove(&slice.bytes);
        }
    }

    fn ranges(&mut self, buffer: &Buffer) -> &mut Ranges {
        let entry = self.buffers.entry(buffer.identity());
        &mut entry.or_insert_with(|| (buffer.clone(), Ranges::default())).1
    }
}

impl Transfer {
    /// The buffer, from the first byte that is copied to the last.
    fn span(&self) -> Slice {
        let bytes = self.texture.span(self.corner, self.size, self.layout);
        Slice { buffer: self.buffer.buffer.clone(), bytes }
    }
}

/// The pictures that a copy touches.
fn touched<'a>(texture: &'a Texture, corner: &Corner, [.., layers]: [u32; 3]) -> Part<'a> {
    let &Corner { aspect, level, origin: [.., first] } = corner;
    Part { texture, aspect, level, layers: first..first + layers }
}
