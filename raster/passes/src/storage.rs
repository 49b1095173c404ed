//! The memory behind the reference's attachments. An image's is plain words, so a dead one can
//! host a later one of any format and size that fits.

use std::sync::OnceLock;

use twinpass_frame::passes::{self, Attachment, Formats};
use twinpass_frame::{Format, Frame};
use twinpass_memory::{Lifetime, Lifetimes};
use twinpass_raster::Image;

/// How many bytes a [`Reference`](crate::Reference) with these `formats` allocates for the
/// attachments of `frame`.
pub fn attachment_bytes(frame: &Frame, formats: Formats, lifetimes: &Lifetimes) -> u64 {
    let groups = groups(frame, formats, lifetimes);
    groups.iter().map(|group| bytes(group[0].attachment, frame, formats)).sum()
}

pub(crate) struct Storage {
    formats: Formats,
    /// For each attachment of the pass list, in order, the memory that it hosts.
    held: Vec<Option<Held>>,
    /// If memory is being reused: for each, the place of its host in that list.
    hosts: Option<Vec<usize>>,
}

pub(crate) enum Held {
    Image(Image),
    /// The elements in order, as shaders read them; and as a picture, once that is asked for.
    Buffer(Vec<[f32; 4]>, OnceLock<Image>),
}

impl Storage {
    pub fn new(formats: Formats) -> Self {
        Self { formats, held: passes::attachments().map(|_| None).collect(), hosts: None }
    }

    /// Allocates what `frame` needs if its attachments take turns, and frees the rest.
    pub fn share(&mut self, frame: &Frame, lifetimes: &Lifetimes) {
        let groups = groups(frame, self.formats, lifetimes);
        // The old go before the new come.
        for (attachment, held) in passes::attachments().zip(&mut self.held) {
            let is_host = groups.iter().any(|group| group[0].attachment == attachment);
            held.take_if(|it| !is_host || it.bytes() != bytes(attachment, frame, self.formats));
        }
        let mut hosts = Vec::from_iter(0..self.held.len());
        for group in &groups {
            group.iter().for_each(|it| hosts[place(it.attachment)] = place(group[0].attachment));
        }
        self.hosts = Some(hosts);
        groups.iter().for_each(|group| self.make_room(group[0].attachment, frame));
    }

    /// From now on each attachment has memory of its own.
    pub fn separate(&mut self) {
        if self.hosts.is_some() {
            *self = Self::new(self.formats);
        }
    }

    pub fn get(&self, attachment: Attachment) -> Option<&Held> {
        self.held[self.host(attachment)].as_ref()
    }

    pub fn slot(&mut self, attachment: Attachment) -> &mut Option<Held> {
        let host = self.host(attachment);
        &mut self.held[host]
    }

    /// Gives an attachment the size and the format that `frame` needs. If it had others, it is made
    /// anew; or in shared memory, it holds whatever was there.
    pub fn make_room(&mut self, attachment: Attachment, frame: &Frame) {
        let (format, size) = (frame.format_of(attachment, self.formats), frame.size_of(attachment));
        let is_shared = self.hosts.is_some();
        match self.slot(attachment) {
            Some(held) if held.is(format, size) => {}
            Some(Held::Image(image)) if is_shared => image.recast(format, size),
            slot => {
                *slot = None;
                *slot = Some(match attachment.is_buffer() {
                    true => Held::Buffer(vec![[0.0; 4]; texels(size)], OnceLock::new()),
                    false => Held::Image(Image::new(format, size)),
                });
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        self.held.iter().flatten().map(Held::bytes).sum()
    }

    fn host(&self, attachment: Attachment) -> usize {
        let own = place(attachment);
        self.hosts.as_ref().map_or(own, |hosts| hosts[own])
    }
}

impl Held {
    pub fn fill(&mut self, word: u32) {
        match self {
            Self::Image(image) => image.fill_words(word),
            Self::Buffer(elements, picture) => {
                picture.take();
                elements.fill([f32::from_bits(word); 4]);
            }
        }
    }

    fn is(&self, format: Format, size: [u32; 2]) -> bool {
        match self {
            Self::Image(image) => (image.format(), image.size()) == (format, size),
            Self::Buffer(elements, _) => elements.len() == texels(size),
        }
    }

    fn bytes(&self) -> u64 {
        match self {
            Self::Image(image) => image.held_bytes() as u64,
            Self::Buffer(elements, _) => size_of_val(&**elements) as u64,
        }
    }
}

/// The attachments that take turns. A buffer's elements aren't laid out in tiles, so it stays apart.
fn groups(frame: &Frame, formats: Formats, lifetimes: &Lifetimes) -> Vec<Vec<Lifetime>> {
    let can_host =
        |host: Attachment, it: &Lifetime| !host.is_buffer() && !it.attachment.is_buffer();
    lifetimes.share(|it| bytes(it, frame, formats), can_host)
}

fn bytes(attachment: Attachment, frame: &Frame, formats: Formats) -> u64 {
    let (format, size) = (frame.format_of(attachment, formats), frame.size_of(attachment));
    match attachment.is_buffer() {
        true => (texels(size) * format.bytes()) as u64,
        false => Image::bytes_for(format, size) as u64,
    }
}

fn texels([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize
}

fn place(wanted: Attachment) -> usize {
    passes::attachments().position(|it| it == wanted).expect("it is in the pass list")
}
