//! Render targets in reading order, and the tile of them that a thread works on.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};
use twinpass_maths::format::Format;
use twinpass_maths::lanes::{Packed, share};
use twinpass_maths::vector::Vec4;

use crate::image::{self, PLANE_WORDS};
use crate::{MAX_COLOURS, MAX_SIZE, Rect, Rules, convert, outlined};

/// Everything that a pass draws into.
#[derive(Debug)]
pub struct Targets<'a> {
    /// The width and height of each.
    pub size: [u32; 2],
    /// How many samples a pixel has: 1 or 4.
    pub samples: u32,
    /// `Depth32Float` or `Depth16Unorm`.
    pub depth: Option<Target<'a>>,
    /// `Stencil8`.
    pub stencil: Option<Target<'a>>,
    /// By location.
    pub colours: Vec<Option<Target<'a>>>,
}

/// One picture for each sample in turn, each in reading order with [`Format::words`] to a texel.
#[derive(Debug)]
pub struct Target<'a> {
    /// What the texels mean.
    pub format: Format,
    /// The pictures.
    pub texels: Texels<'a>,
    /// The texel to fill them with first, or `None` to draw over what they hold.
    pub clear: Option<[u32; 4]>,
    /// One picture of the same format, which receives the mean of the samples.
    pub resolve: Option<&'a mut [u32]>,
}

/// A target's memory, and what the pass leaves in it.
#[derive(Debug)]
pub enum Texels<'a> {
    /// What was drawn.
    Stored(&'a mut [u32]),
    /// Anything.
    Discarded(&'a mut [u32]),
    /// What was there. The pass must neither clear it nor write to it.
    ReadOnly(&'a [u32]),
}

impl Targets<'_> {
    /// Tiles interleave in memory, so the threads share each picture whole.
    pub(super) fn share(&mut self) -> Shared<'_> {
        let Self { size, samples, depth, stencil, colours } = self;
        assert!(size.iter().all(|side| (1..=MAX_SIZE).contains(side)), "{size:?} is out of range");
        assert!([1, 4].contains(samples), "a pixel has 1 sample or 4, not {samples}");
        assert!(colours.len() <= MAX_COLOURS, "too many colour targets");
        let (pixels, samples) = (size[0] as usize * size[1] as usize, *samples as usize);
        let targets = [depth, stencil]
            .into_iter()
            .map(Option::as_mut)
            .map(|target| target.map(|target| Attachment::new(target, pixels, samples)));
        let colours = colours
            .iter_mut()
            .map(|target| target.as_mut().map(|target| Attachment::new(target, pixels, samples)));
        Shared { size: *size, samples, attachments: targets.chain(colours).collect() }
    }
}

/// [`Targets`], as the threads see them.
pub(super) struct Shared<'a> {
    pub size: [u32; 2],
    samples: usize,
    /// Depth, stencil, and then the colours.
    attachments: Vec<Option<Attachment<'a>>>,
}

struct Attachment<'a> {
    format: Format,
    clear: Option<[u32; 4]>,
    /// Whether the last of the pass's work is stored.
    kept: bool,
    /// One of these two is empty, and so is `resolve` if there is none.
    writable: &'a [AtomicU32],
    read_only: &'a [u32],
    resolve: &'a [AtomicU32],
}

impl<'a> Attachment<'a> {
    fn new(target: &'a mut Target, pixels: usize, samples: usize) -> Self {
        let (words, kept) =
            (pixels * target.format.words(), matches!(target.texels, Texels::Stored(_)));
        let (writable, read_only) = match &mut target.texels {
            Texels::Stored(words) | Texels::Discarded(words) => (share(words), &[][..]),
            Texels::ReadOnly(words) => (&[][..], *words),
        };
        assert_eq!(
            writable.len() + read_only.len(),
            words * samples,
            "a target has the wrong size"
        );
        let resolve = target.resolve.as_deref_mut().map_or(&[][..], share);
        assert!([0, words].contains(&resolve.len()), "a resolve target has the wrong size");
        Self { format: target.format, clear: target.clear, kept, writable, read_only, resolve }
    }
}

impl Shared<'_> {
    /// Whether a tile in which nothing is drawn must still be visited in such a wave.
    pub fn changes_everywhere(&self, first: bool, last: bool) -> bool {
        let mut attachments = self.attachments.iter().flatten();
        attachments.any(|it| first && it.clear.is_some() || last && !it.resolve.is_empty())
    }

    /// Fills `tile`, whose origin is set, as a pass's `first` wave or a later one finds it.
    pub fn load(&self, tile: &mut Tile, first: bool) {
        let area = Area::new(self.size, tile.origin);
        for (attachment, surface) in self.attachments.iter().zip(tile.surfaces()) {
            let Some(Attachment { format, clear, writable, read_only, .. }) = attachment else {
                continue;
            };
            for sample in 0..self.samples {
                let (planes, words) = (surface.sample(sample), format.words());
                match clear.filter(|_| first) {
                    Some(texel) => image::fill(planes, texel),
                    None if writable.is_empty() => {
                        area.load(words, sample, read_only, planes, |it| *it)
                    }
                    None => area.load(words, sample, writable, planes, |it| it.load(Relaxed)),
                }
            }
        }
    }

    /// Copies `tile` back, and resolves it after a pass's `last` wave.
    pub fn store<F: Packed>(&self, rules: Rules, tile: &mut Tile, last: bool) {
        let area = Area::new(self.size, tile.origin);
        for (attachment, surface) in self.attachments.iter().zip(tile.surfaces()) {
            let Some(Attachment { format, kept, writable, resolve, .. }) = attachment else {
                continue;
            };
            if !writable.is_empty() && (*kept || !last) {
                for sample in 0..self.samples {
                    area.store(format.words(), sample, surface.sample(sample), writable);
                }
            }
            if last && !resolve.is_empty() {
                surface.resolve::<F>(*format, rules, self.samples);
                area.store(format.words(), 0, surface.sample(0), resolve);
            }
        }
    }

    pub fn erase(&self) {
        let pictures = self.attachments.iter().flatten().flat_map(|it| [it.writable, it.resolve]);
        pictures.flatten().for_each(|word| word.store(0, Relaxed));
    }
}

/// One tile of every target, laid out as an [`Image`](crate::Image)'s is.
#[derive(Default)]
pub(super) struct Tile {
    /// Its first pixel.
    pub origin: [u32; 2],
    pub depth: Surface,
    pub stencil: Surface,
    pub colours: [Surface; MAX_COLOURS],
}

impl Tile {
    pub fn make_room(&mut self, targets: &Shared) {
        for (index, surface) in self.surfaces().enumerate() {
            let attachment = targets.attachments.get(index).and_then(Option::as_ref);
            surface.format = attachment.map(|it| it.format);
            surface.words = surface.format.map_or(0, Format::words);
            let planes = surface.planes.len().max(surface.words * targets.samples);
            surface.planes.resize(planes, Plane::zeroed());
        }
    }

    fn surfaces(&mut self) -> impl Iterator<Item = &mut Surface> {
        [&mut self.depth, &mut self.stencil].into_iter().chain(&mut self.colours)
    }
}

/// One tile of one target.
#[derive(Default)]
pub(super) struct Surface {
    /// `None` if the pass has no such target.
    pub format: Option<Format>,
    words: usize,
    planes: Vec<Plane>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Plane([u32; PLANE_WORDS]);

impl Surface {
    /// A sample's planes, one for each word of a texel.
    #[inline(always)]
    pub fn sample(&mut self, sample: usize) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.planes[sample * self.words..][..self.words])
    }

    /// Leaves the mean of the samples, summed in order, in place of the first.
    fn resolve<F: Packed>(&mut self, format: Format, rules: Rules, samples: usize) {
        outlined!(F, {
            for start in (0..PLANE_WORDS).step_by(F::LANES) {
                let (offsets, mut sum) =
                    ([0, 4, 8, 12].map(|it| it + start as u32), Vec4::splat([0.0; 4]));
                for sample in 0..samples {
                    let texels = image::load_texels::<F>(self.sample(sample), &offsets);
                    sum = sum + convert::decode::<F>(format, texels);
                }
                let mean = (sum * F::splat(1.0 / samples as f32)).to_array();
                for (index, plane) in self.sample(0).chunks_exact_mut(PLANE_WORDS).enumerate() {
                    F::store(
                        convert::encode_word(format, rules, &mean, index),
                        &mut plane[start..],
                    );
                }
            }
        });
    }
}

/// The part of a picture that one tile covers.
struct Area {
    size: [usize; 2],
    pixels: Rect,
}

impl Area {
    fn new(size: [u32; 2], origin: [u32; 2]) -> Self {
        Self {
            size: size.map(|side| side as usize),
            pixels: image::whole_tile(origin).within(size),
        }
    }

    fn load<T>(
        &self,
        words: usize,
        sample: usize,
        pictures: &[T],
        planes: &mut [u32],
        read: impl Fn(&T) -> u32,
    ) {
        self.visit(words, sample, pictures, |word, place| planes[place] = read(word));
    }

    fn store(&self, words: usize, sample: usize, planes: &[u32], pictures: &[AtomicU32]) {
        self.visit(words, sample, pictures, |word, place| word.store(planes[place], Relaxed));
    }

    /// Calls `visit` with each word of a sample's picture, and its place in a tile's planes.
    #[inline(always)]
    fn visit<T>(&self, words: usize, sample: usize, pictures: &[T], visit: impl FnMut(&T, usize)) {
        match words {
            1 => self.visit_texels::<T, 1>(sample, pictures, visit),
            2 => self.visit_texels::<T, 2>(sample, pictures, visit),
            _ => self.visit_texels::<T, 4>(sample, pictures, visit),
        }
    }

    #[inline(always)]
    fn visit_texels<T, const WORDS: usize>(
        &self,
        sample: usize,
        pictures: &[T],
        mut visit: impl FnMut(&T, usize),
    ) {
        let ([width, height], Rect { start: [left, top], end: [right, bottom] }) =
            (self.size, self.pixels);
        let mut texel = |words: &[T; WORDS], place: usize| {
            (0..WORDS).for_each(|plane| visit(&words[plane], plane * PLANE_WORDS + place));
        };
        for y in top..bottom {
            let row = &pictures.as_chunks::<WORDS>().0[(sample * height + y as usize) * width..];
            let (blocks, rest) = row[left as usize..right as usize].as_chunks::<4>();
            let mut start = image::offset([0, y - top]) as usize;
            for block in blocks {
                (0..4)
                    .for_each(|x| texel(&block[x], start + image::offset([x as u32, 0]) as usize));
                start += 16;
            }
            for (x, words) in (0..).zip(rest) {
                texel(words, start + image::offset([x, 0]) as usize);
            }
        }
    }
}
